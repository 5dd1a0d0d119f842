//! Choosing mutants, reusing their outcomes, and reporting them.

use std::collections::BTreeSet;

use serde_json::{Value as Json, json};

use super::{grade, mutants, outcomes};
use crate::support::{Repo, Verified};

/// Its tests are a line of shell, so that no interpreter starts. They notice a change to `A`, and the canary.
fn constants() -> Repo {
    let repo = Repo::new();
    repo.write("claimant.yaml", "tests: {command: sh check.sh}")
        .write("check.sh", "grep -q 'A = 1' m.py")
        .write("m.py", "A = 1\nB = 2\n\ndef f():\n    return 3");
    repo
}

fn ids(graded: &Verified) -> BTreeSet<String> {
    mutants(graded).iter().map(|mutant| mutant["id"].to_string()).collect()
}

#[test]
fn an_outcome_is_reused_only_while_nothing_has_changed() {
    let mut repo = constants();
    repo.write("vendor/v.py", "A = 1").write("made.py", "# @generated\nA = 1");
    let reused = |repo: &Repo, args| grade(repo, args).json["reused"].as_u64().unwrap();
    assert_eq!((reused(&repo, &[]), reused(&repo, &[]), reused(&repo, &["--force"])), (0, 4, 0));
    assert_eq!(repo.json(&["coverage"]).json["grade"]["by_tests"]["score"], 0.25);
    repo.run(&["coverage"]).shows(0, &["Graded by tests: 25.0% (1 of 4 mutants noticed)"]);
    for file in ["check.sh", ".hidden", "data/ignored.txt"] {
        repo.write(".gitignore", "data").write(file, "grep -q 'B = 2' m.py");
        assert_eq!(repo.json(&["coverage"]).json["grade"], Json::Null);
        assert_eq!(reused(&repo, &[]), 0, "{file}");
    }
    repo.set_env("ANYTHING", "1");
    assert_eq!(repo.json(&["coverage"]).json["grade"]["by_tests"]["score"], 0.25);
    assert_eq!((reused(&repo, &[]), reused(&repo, &["--test-command", "sh ./check.sh"])), (0, 0));

    repo.claims(&[("m.f::three", "f() == 3", "")]);
    grade(&repo, &[]);
    repo.run(&["show", "m.f"])
        .shows(0, &["Graded by tests: 0.0% (0 of 2 mutants noticed)", "survived `3` becomes `4`"]);
}

#[test]
fn ids_survive_edits_and_shards_and_since_divide_the_mutants() {
    let repo = constants();
    let all = ids(&grade(repo.commit(), &[]));
    let shards = ["1/2", "2/2"].map(|shard| ids(&grade(&repo, &["--shard", shard])));
    assert!(shards[0].is_disjoint(&shards[1]) && &shards[0] | &shards[1] == all && all.len() == 4);
    assert!(mutants(grade(&repo, &["--shard", "9/9", "--min", "100"]).exits(0)).is_empty());
    assert!(mutants(grade(&repo, &["--since", "HEAD"]).exits(0)).is_empty());

    repo.replace("m.py", "B = 2\n", "C = 3\nB = 2\n");
    assert!(ids(&grade(&repo, &[])).is_superset(&all));
    assert_eq!(outcomes(&grade(&repo, &["--since", "HEAD"])), ["m.py:2 survived"]);
}

#[test]
fn since_leaves_out_what_only_moved_or_changed_on_the_other_branch() {
    let repo = constants();
    repo.write("old.py", "C = 3").commit().git(&["checkout", "-qb", "theirs"]);
    repo.replace("m.py", "B = 2", "B = 5").commit().git(&["checkout", "-qb", "ours", "HEAD~"]);
    repo.git(&["mv", "old.py", "new.py"]);
    assert!(mutants(grade(&repo, &["--since", "theirs", "--min", "100"]).exits(0)).is_empty());
}

#[test]
fn suppressions_need_a_reason_and_are_counted_apart() {
    let repo = constants();
    repo.replace("m.py", "B = 2", "B = 2  # claimant-ignore[mutation]: only a hint").replace(
        "m.py",
        "    return",
        "    # claimant-ignore[return-undefined]: unused\n    return",
    );
    let graded = grade(&repo, &[]);
    assert_eq!(outcomes(&graded), ["m.py:1 killed", "m.py:6 survived"]);
    assert_eq!(graded.json["suppressed"][0]["reason"], "only a hint");
    repo.replace("m.py", ": only a hint", "").run(&["grade"]).shows(2, &["m.py:2", "gives no reason"]);
}

#[test]
fn reports_show_each_survivor_and_only_a_minimum_fails_the_run() {
    let repo = constants();
    repo.run(&["grade", "--no-lessons", "--min", "25", "--stryker", "../report.json"]).shows(
        0,
        &["m.py:2 survived num-offbyone", "- B = 2\n  + B = 3", "Score 25.0% (1 of 4 mutants noticed)"],
    );
    let report: Json = serde_json::from_str(&repo.read("../report.json")).unwrap();
    let first = &report["files"]["m.py"]["mutants"][0];
    assert_eq!(
        first["location"],
        json!({"start": {"line": 1, "column": 5}, "end": {"line": 1, "column": 6}})
    );
    assert_eq!(first["status"], "Killed");
    repo.replace("claimant.yaml", "tests:", "grade: {min: 26%}\ntests:");
    repo.run(&["grade", "--no-lessons"]).shows(1, &["below the minimum of 26%"]);
    repo.run(&["grade", "--no-lessons", "--format", "quickfix"]).shows(1, &["m.py:2:", "`2` becomes `3`"]);
}

#[test]
fn bad_input_is_refused_with_what_to_do() {
    let repo = constants();
    repo.run(&["grade", "--operator", "eq-flop"]).shows(2, &["no operator `eq-flop`", "eq-flip"]);
    repo.run(&["grade", "--operator", "pdd", "m.py"]).shows(2, &["put paths before `--operator`"]);
    repo.run(&["grade", "missing.py"]).shows(2, &["cannot open missing.py"]);
    repo.run(&["grade", "check.sh"]).shows(2, &["nothing to mutate in check.sh"]);
    repo.run(&["grade", "--since", "HEAD"]).shows(2, &["needs a git repository"]);
    repo.write("bad/syntax.py", "A = 1\ndef f(:")
        .run(&["grade"])
        .shows(2, &["bad/syntax.py:2", "does not parse"]);
    repo.replace("claimant.yaml", "tests:", "grade: {exclude: [bad/]}\ntests:");
    assert_eq!(mutants(&grade(&repo, &[])).len(), 4);
    repo.write("claimant.yaml", "tests: {comand: x}")
        .run(&["grade"])
        .shows(2, &["claimant.yaml:1", "`command`"]);
}

#[test]
fn each_project_and_language_is_graded_by_the_tests_that_can_reach_it() {
    let repo = Repo::with_engines();
    repo.write("claimant.yaml", "tests: {framework: unittest}")
        .write("m.py", "A = 1")
        .write(
            "test_m.py",
            "import m, unittest\nclass T(unittest.TestCase):\n  def test(self): assert m.A == 1",
        )
        .write("static/untested.rs", "const A: u8 = 1;")
        .write("lib/package.json", "{}")
        .write("lib/index.js", "exports.rate = 2;")
        .write("app/package.json", r#"{"scripts": {"test": "node --test"}}"#)
        .write(
            "app/a.test.js",
            "require('node:test')('rate', () => require('assert').equal(require('../lib').rate, 2));",
        );
    let expected = ["m.py:1 killed", "static/untested.rs:1 uncovered", "lib/index.js:1 killed"];
    assert_eq!(outcomes(&grade(&repo, &["--operator", "pdd"])), expected);
}
