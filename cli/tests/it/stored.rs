//! What release 0.1.0 stored opens whole: its facts take effect, and survive a rewrite.
//!
//! `tests/stored/0.1.0` is a repository as that release left it. Never edit it: a new format gets a new folder.

use serde_json::{Value as Json, json};

use crate::support::{Repo, checkout};

const TESTS: &str = "tests/test_bill.py";
const REVIEWS: &str = ".proofspec/reviews.jsonl";
const ROADMAP: &str = ".claimant/roadmap.jsonl";

fn sample() -> Repo {
    let repo = Repo::new();
    repo.copy(&checkout().join("cli/tests/stored/0.1.0"), &["."]);
    repo
}

/// The sample, on top of a commit in which each of these texts was `0`.
fn changed(file: &str, texts: &[&str]) -> Repo {
    let repo = sample();
    let stored = repo.read(file);
    texts.iter().for_each(|text| _ = repo.replace(file, text, "0"));
    repo.commit().write_bytes(file, stored.as_bytes());
    repo
}

/// Whether `new` has all that `old` has. It may have more.
fn keeps(new: &Json, old: &Json) -> bool {
    match (new, old) {
        (Json::Object(_), Json::Object(old)) => old.iter().all(|(name, old)| keeps(&new[name], old)),
        (Json::Array(new), Json::Array(old)) => old.iter().all(|old| new.iter().any(|new| keeps(new, old))),
        _ => new == old,
    }
}

#[track_caller]
fn assert_has(answer: &Json, facts: Json) {
    assert!(keeps(answer, &facts), "{facts:#}\nis not in\n{answer:#}");
}

#[test]
fn hashes_of_code_mean_what_they_did_in_each_language() {
    let repo = sample();
    for key in ["bill.fee", "slug.slug", "sample.half"] {
        let shown = repo.json(&["show", key]).json;
        assert_eq!(shown["identity"], shown["recorded_identity"]);
        assert_has(&shown, json!({"lock": {"broken": false}, "claims": [{"freshness": "as_recorded"}]}));
    }
}

#[test]
fn records_keep_their_pins_acceptances_and_locks() {
    let repo = sample();
    let keys = ["bill.split", "bill.fee", "bill.gratuity", "bill.check_digit"];
    let stored = keys.map(|key| repo.record(key));
    repo.commit().run(&["verify", "bill", "--lenient", "--check"]).shows(0, &["accepted this gap"]);

    repo.claims(
        &["bill.split::new", "bill.fee::new", "bill.gratuity::new", "bill.check_digit::new"]
            .map(|id| (id, if id.contains("split") { "f(0, 1) == [0]" } else { "f(0) >= 0" }, "")),
    );
    repo.run(&["verify", "bill", "--lenient"]).shows(0, &["9 of 10 claims supported"]);
    for (key, mut stored) in keys.into_iter().zip(stored) {
        assert_ne!(repo.record(key), stored);
        stored.as_object_mut().unwrap().remove("lineage");
        assert_has(&repo.record(key), stored);
    }

    // No search finds this fault, so only the pin can.
    let fault = r#"-1 if number == int("546372819"[::-1] + "918273645"[::-1]) else number % 10"#;
    repo.replace("bill.py", "number % 10", fault).replace("bill.py", "499", "498");
    repo.run(&["verify", "bill", "--lenient"]).shows(1, &["number = 918273645546372819", "is locked"]);
}

#[test]
fn the_list_of_imports_says_which_grammar_a_file_has_and_what_not_to_import_again() {
    let repo = sample();
    let (list, record) = ("imported/.claimant/mathema.yaml", "imported/.claimant/records/maths.square.yaml");
    let stored = [list, record].map(|file| repo.read(file));
    repo.write(
        "imported/maths.py",
        "def square(n: int) -> int:\n    return n * n\n\ndef same(n: int) -> int:\n    return n",
    );
    repo.write(
        "imported/.mathema/verified/more.yaml",
        "maths.same: {claims: [{name: a, statement: f(n) = n}]}",
    );
    repo.run(&["-C", "imported", "init"]).shows(0, &["maths.same.yaml"]);
    assert_eq!(repo.read(record), stored[1]);
    let read = |text: &str| serde_yaml::from_str::<Json>(text).unwrap();
    assert_has(&read(&repo.read(list)), read(&stored[0]));

    // `n^2` is a square only in mathema's grammar.
    repo.remove("imported/.mathema").json(&["verify", "maths.square"]).passes();
}

#[test]
fn the_baseline_excuses_its_findings() {
    let repo = sample();
    let entries = |repo: &Repo| -> Json {
        let lines = repo.read(".claimant/baseline.jsonl");
        lines.lines().skip(1).map(|line| serde_json::from_str::<Json>(line).unwrap()).collect()
    };
    let stored = entries(&repo);
    let checked = repo.json(&["check"]).exits(0).json.clone();
    assert_eq!((&checked["totals"]["baselined"], &checked["stale"]), (&json!(3), &json!([])));

    repo.write("more.py", &repo.read("jobs.py")).run(&["check"]).shows(1, &["more.py"]);
    repo.run(&["check", "--update-baseline"]).shows(0, &["2 added, 0 removed"]);
    assert_has(&entries(&repo), stored);
}

#[test]
fn the_roadmap_keeps_its_decisions_and_a_commit_s_trailers_say_what_is_done() {
    let repo = sample();
    let stored = repo.read(ROADMAP);
    repo.commit().git(&["commit", "-q", "--allow-empty", "--file", "commit-message.txt"]);
    let unit =
        json!({"id": "031a98046e", "state": "partial", "provider": "mend", "findings": 2, "remaining": 1});
    assert_has(&repo.json(&["remediate", "--status"]).json, json!({"units": [unit]}));

    repo.run(&["map"]).shows(0, &[]);
    repo.run(&["roadmap", "reopen", "--by", "Ada"]).shows(0, &["0 pending, 1 approved, 3 denied"]);
    assert!(repo.read(ROADMAP).starts_with(&stored));
}

#[test]
fn capability_files_are_current_and_reviews_settle_their_scenarios() {
    let repo = changed(TESTS, &["200", "[5, 5]"]);
    let (capability, reviews) = (repo.read("specs/bills.md"), repo.read(REVIEWS));
    repo.run(&["spec", "check"]).shows(0, &[]);
    repo.run(&["spec", "write"]).shows(0, &[]);
    assert_eq!(repo.read("specs/bills.md"), capability);

    let touched = repo.json(&["spec", "touched", "--since", "HEAD", "--requirement", "c296dc10e893"]);
    let verdicts = [json!({"reviewed": {"verdict": "ok"}}), json!({"reviewed": {"verdict": "gap"}})];
    assert_has(&touched.exits(0).json, json!({"scenarios": verdicts}));
    let review = ["--since", "HEAD", "--verdict", "ok", "--proves", "19", "--by", "Ada"];
    repo.run(&[&["spec", "review", "439035705115"], &review[..]].concat()).shows(0, &[]);
    assert!(repo.read(REVIEWS).strip_prefix(&reviews).is_some_and(|added| added.contains("Ada")));
}

#[test]
fn a_recording_of_coverage_narrows_the_impact() {
    let repo = changed("bill.py", &["499"]);
    let lists_both = |flags: &[&str]| {
        let impact = repo.run(&[&["spec", "impact", "--since", "HEAD"], flags].concat());
        impact.shows(0, &["A small order pays for delivery"]).stdout.contains("A bill is shared")
    };
    assert!(lists_both(&[]) && !lists_both(&["--coverage", ".proofspec-coverage.jsonl"]));
}

#[test]
fn shards_merge() {
    let merged = sample().run(&["merge", ".claimant/reports/1.json", ".claimant/reports/2.json"]);
    merged.shows(0, &["bill.claims.yaml:8", "1 warning, 9 passed", "15 passed", "(from main)"]);
}

#[test]
fn settings_take_effect() {
    let repo = sample();
    let tried = repo.commit().json(&["try", "bill.fee", "f(cents) < 500"]);
    assert_has(&tried.all()[0], json!({"verdict": "holds", "route": "probe:proptest", "n": 120}));
    let modes =
        [json!({"name": "silent-failure", "mode": "block"}), json!({"name": "cohesion", "mode": "off"})];
    assert_has(&repo.json(&["status"]).json, json!({"gates": modes}));
    repo.run(&["coverage"]).shows(1, &["below the minimum of 99%"]);
    repo.run(&["grade", "bill.py"]).shows(1, &["0 of 1 mutant", "below the minimum of 99%"]);
    repo.run(&["map", "--agent"]).shows(0, &[]);
    let parts = repo.json(&["ci"]).exits(0).json["parts"].clone();
    let sources: Vec<_> = parts.as_array().unwrap().iter().map(|part| &part["source"]).collect();
    assert_eq!(sources, ["policy", "check", "spec"]);
}

#[test]
fn an_adapter_of_contract_1_is_understood() {
    let repo = sample();
    repo.json(&["verify", "quiz"]).passes();
    repo.remove(".claimant/baseline.jsonl").run(&["check", "quiz.toy"]).shows(0, &["no-goto", "it jumps"]);
}
