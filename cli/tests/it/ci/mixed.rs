//! Several projects in one run, whole and in shards.

// Capability: ci

use std::collections::BTreeSet;
use std::os::unix::fs::symlink;

use super::{findings, lines, on_a_branch, outside_ci, says, sharded};
use crate::starlark::with_starlark;
use crate::support::{Repo, Verified};

/// The first folder of each file that has an error.
fn failing(run: &Verified) -> BTreeSet<&str> {
    let errors = findings(run).filter(|finding| finding["severity"] == "error");
    errors
        .map(|it| it["place"]["file"].as_str().and_then(|file| file.split('/').next()).unwrap_or("?"))
        .collect()
}

// Requirement: One verdict for a mixed repository
// Scenario: A break fails its own project
// GIVEN Python, TypeScript, Rust and plugin projects
// WHEN a commit breaks each in turn
// THEN that project alone fails, whole and sharded
#[test]
fn a_breaking_commit_fails_exactly_its_own_project() {
    let repo = outside_ci(with_starlark());
    let sources = [
        ("service", "pyproject.toml", "", "sums.py", "def twice(n: int) -> int:\n    return 2 * n"),
        ("web", "package.json", "{}", "src/sums.ts", "export const twice = (n: number) => 2 * n;"),
        (
            "engine",
            "Cargo.toml",
            "[package]\nname = \"engine\"\nversion = \"0.1.0\"\nedition = \"2021\"",
            "src/lib.rs",
            "pub fn twice(n: i32) -> i32 { 2 * n }",
        ),
        ("rules", ".claimant/records/.keep", "", "sums.star", "def twice(n: int) -> int:\n    return 2 * n"),
    ];
    for (project, manifest, settings, file, source) in sources {
        let claims =
            "twice: {claims: [{name: doubles, statement: 'f(n) == n + n', domain: {n: 'int[0, 40]'}}]}";
        repo.write(&format!("{project}/{manifest}"), settings)
            .write(&format!("{project}/{file}"), source)
            .write(&format!("{project}/sums.claims.yaml"), claims);
    }
    repo.verify().passes();
    let clean = repo.commit().json(&["ci"]);
    assert_eq!(clean.exits(0).json["parts"][1]["passed"].as_array().unwrap().len(), 4, "{:#}", clean.json);

    for (project, _, _, file, _) in sources {
        repo.git(&["checkout", "-qb", project, "trunk"])
            .replace(&format!("{project}/{file}"), "2 * n", "3 * n")
            .commit();
        let (whole, merged) = (repo.json(&["ci"]), sharded(&repo, 3));
        assert_eq!(failing(whole.exits(1)), BTreeSet::from([project]), "{:#}", whole.json);
        assert_eq!(merged.exits(1).json, whole.json);
    }
}

#[test]
fn a_change_is_followed_into_the_packages_that_use_it() {
    let repo = outside_ci(Repo::new());
    repo.write("package.json", r#"{"workspaces": ["rates", "shop"]}"#)
        .write(".gitignore", "node_modules/")
        .write("rates/package.json", r#"{"name": "rates", "main": "index.ts"}"#)
        .write("rates/index.ts", "export const RATE = 2;")
        .write("shop/package.json", r#"{"name": "shop", "dependencies": {"rates": "*"}}"#)
        .write("shop/cart.ts", "import { RATE } from 'rates';\nexport const total = (n: number) => RATE * n;")
        .write(
            "shop/cart.claims.yaml",
            "total: {claims: [{name: doubles, statement: 'f(n) == 2 * n', domain: {n: [0, 9]}}]}",
        )
        .write("node_modules/.keep", "");
    symlink("../rates", repo.root.join("node_modules/rates")).unwrap();
    repo.verify().passes();
    repo.commit().git(&["checkout", "-qb", "change"]).replace("rates/index.ts", "2", "3").commit();
    assert_eq!(failing(repo.json(&["ci"]).exits(1)), BTreeSet::from(["shop"]));
}

// Requirement: One verdict for a mixed repository
// Scenario: A broken project hides no other
// GIVEN one project that cannot be read and one with a false claim
// WHEN `ci` runs
// THEN both are reported
#[test]
fn a_broken_project_hides_no_other() {
    let repo = on_a_branch();
    repo.write("other/pyproject.toml", "")
        .write("other/all.claims.yaml", "a: [")
        .replace("fees.py", "max", "min");
    let run = repo.json(&["ci"]);
    assert_eq!(failing(run.exits(2)), BTreeSet::from(["all.claims.yaml", "other"]));
    says(
        &run,
        &["error could-not-run", "error invalidated: fees.fee::never_negative is invalidated at cents = "],
    );
    repo.run(&["ci"]).shows(2, &["other/all.claims.yaml:", "✗ verify", "could not run whole"]);
}

#[test]
fn it_writes_no_record_and_says_which_are_behind() {
    let repo = on_a_branch();
    let records = repo.records();
    let run = repo.replace("fees.py", "// 10", "// 20").json(&["ci"]);
    says(run.exits(0), &["warning record: .claimant/records/fees.fee.yaml is out of date"]);
    assert_eq!(repo.records(), records);
}

#[test]
fn changed_code_is_graded_as_a_whole_and_the_spec_is_checked() {
    let repo = outside_ci(Repo::with_engines());
    let test = "
        # Capability: fees
        from fees import fee
        # Requirement: Fees
        # Scenario: A tenth
        # THEN it is a tenth
        def test_tenth():
            assert fee(100) == 10
    ";
    repo.write("claimant.yaml", "grade: {min: 75, operators: [num-offbyone]}")
        .write(".gitignore", "node_modules")
        .write("fees.py", "UNTOUCHED = 1\ndef fee(cents):\n    return cents // 10")
        .write("test_fees.py", test)
        .write("specs/fees.md", "### Requirement: Fees\n\nThere SHALL be a fee.");
    repo.run(&["spec", "write"]).shows(0, &[]);
    repo.commit().git(&["checkout", "-qb", "change"]);
    repo.replace(
        "fees.py",
        "    return cents // 10",
        "    if cents > 900:\n        return 90\n    return (cents // 10)",
    );
    repo.replace("test_fees.py", "A tenth", "One tenth").commit();

    let whole = repo.json(&["ci"]);
    says(
        whole.exits(1),
        &["error score: 1 of the 3 mutants", "error scenario-added", "warning num-offbyone"],
    );
    assert_eq!(lines(sharded(&repo, 2).exits(1)), lines(&whole));
    repo.replace("claimant.yaml", "75", "30").json(&["ci", "--only", "grade,verify"]).exits(0);
}

#[test]
fn merge_wants_every_shard_of_one_commit() {
    let repo = on_a_branch();
    sharded(&repo, 2).exits(0);
    let merge = |files: &[&str]| repo.run(&[&["merge"], files].concat());
    let [first, second] = ["../shard 1.json", "../shard 2.json"];
    merge(&[second]).shows(2, &["shard 1/2 is missing"]);
    merge(&[first, first]).shows(2, &["both of shard 1"]);
    merge(&[first, "fees.py"]).shows(2, &["fees.py:1", "no report of `ci`"]);

    let again = |shard| repo.run(&["ci", "--shard", shard, "--report", "json=../shard 2.json"]);
    again("2/3").shows(0, &[]);
    merge(&[first, second]).shows(2, &["different numbers of shards"]);
    repo.replace("fees.py", "// 10", "// 20");
    again("2/2").shows(0, &[]);
    merge(&[first, second]).shows(2, &["different uncommitted edits"]);
    repo.commit();
    again("2/2").shows(0, &[]);
    merge(&[first, second]).shows(2, &["different commits"]);
}
