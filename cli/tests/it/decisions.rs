//! `try`, `accept` and `lock`.

use serde_json::json;

use crate::support::{Repo, Run};

const SOURCE: &str = "LIMIT = 100\n\ndef cap(n: int) -> int:\n    return min(n, LIMIT)";

fn with_claim(statement: &str, fields: &str) -> Repo {
    let repo = Repo::new();
    repo.write("m.py", SOURCE).claims(&[("m.cap::claim", statement, fields)]).verify();
    repo
}

fn accept(repo: &Repo, args: &[&str]) -> Run {
    repo.run(&[&["accept", "--by=a reviewer", "--note=for a reason"], args].concat())
}

#[test]
fn try_checks_without_recording() {
    let repo = Repo::new();
    repo.write("m.py", SOURCE).json(&["try", "cap", "f(n) == n", "-d", "n=[0, 100]"]).passes();
    repo.json(&["try", "cap", "-f(n) == -n", "--premise", "n % 2 == 0"])
        .exits(1)
        .refutes("try", json!({"n": 102}));
    repo.json(&["try", "cup", "f(n) == n"]).exits(1).says("try", "did you mean `m.cap`");
    repo.run(&["try", "cap", "f(n) == n", "-d", "n=int[9, 1]"]).shows(2, &["domain of `n`"]);
    assert!(!repo.exists(".claimant"));
}

#[test]
fn a_successor_takes_the_pins_and_replays_those_in_its_domain() {
    let repo = with_claim("f(n) == n", "");
    repo.claims(&[("m.cap::claim", "f(n) == n", "domain: {n: [0, 100]}")]);
    accept(&repo, &["m.cap::claim", "--as=superseded"]).shows(0, &[]);
    repo.verify().passes();
    repo.json(&["verify", "--force"]).passes();
    let record = repo.record("m.cap");
    let (old, new) = (&record["superseded"][0], &record["claims"][0]);
    assert_eq!(
        [&old["verdict"], &old["accepted"]["by"], &old["accepted"]["note"]],
        ["falsified", "a reviewer", "for a reason"]
    );
    assert_eq!((&new["pins"], &old["accepted"]["form"]), (&json!([{"n": 101}]), &record["identity"]["form"]));
}

#[test]
fn a_discovery_needs_a_corrected_claim_and_links_the_two() {
    let repo = with_claim("f(n) == n", "");
    accept(&repo, &["cap", "--as=discovery"]).shows(2, &["nothing takes the place"]);
    accept(&repo, &["cap", "claim", "--as=discovery", "--statement=f(n) == min(n, 100)"]).shows(0, &[]);
    let verified = repo.verify();
    assert_eq!(verified.passes().all().len(), 1);
    assert!(verified.json["notices"][0]["message"].as_str().unwrap().contains("retired as discovery"));
    let record = repo.record("m.cap");
    assert_eq!(record["discoveries"][0]["superseded_by"], "claim_corrected");
    assert_eq!(
        (&record["claims"][0]["supersedes"], &record["claims"][0]["witness"]),
        (&json!("claim"), &json!({"n": 101}))
    );
    accept(&repo, &["cap::claim_corrected", "--as=discovery", "--statement=f(n) <= n"])
        .shows(2, &["no counterexample"]);
}

#[test]
fn a_bug_cannot_be_accepted() {
    let repo = with_claim("f(n) <= 100", "");
    repo.replace("m.py", "100", "200").verify().has(&[("claim", "invalidated")]);
    repo.replace(".claimant/records/m.cap.yaml", "    pins:", "    accepted: false\n    pins:");
    let records = repo.records();
    for decision in [&["--as=risk"][..], &["--as=bug"], &["--as=discovery", "--statement=f(n) <= 200"]] {
        accept(&repo, &[&["cap"], decision].concat()).shows(2, &["a bug cannot be accepted"]);
    }
    assert_eq!(repo.records(), records);
}

#[test]
fn an_accepted_gap_passes_when_lenient_until_its_code_changes() {
    let repo = with_claim("f(n) == n", "premise: n != n");
    accept(&repo, &["cap", "--as=risk"]).shows(0, &[]);
    repo.replace("m.py", "\ndef", "\n# A comment moves nothing.\ndef");
    repo.json(&["verify", "--lenient"]).exits(0).has(&[("claim", "skipped:unknown_but_accepted")]);
    repo.verify().exits(1);
    repo.replace("m.py", "100", "99")
        .json(&["verify", "--lenient"])
        .exits(1)
        .has(&[("claim", "unknown:vacuous")]);
    let row = &repo.record("m.cap")["claims"][0];
    assert_eq!((&row["accepted"], &row["acceptance_history"][0]["as"]), (&json!(null), &json!("risk")));
}

#[test]
fn the_gap_of_an_unwritten_function_lapses_when_it_is_written() {
    let repo = Repo::new();
    repo.write("m.py", SOURCE)
        .claims(&[("m.floor::claim", "f(n) >= 0", "")])
        .json(&["verify", "--lenient"])
        .exits(1);
    accept(&repo, &["m.floor", "--as=risk"]).shows(0, &[]);
    repo.json(&["verify", "--lenient"]).exits(0);
    repo.write("m.py", "def floor(n: int) -> int:\n    return n")
        .json(&["verify", "--lenient"])
        .refutes("claim", json!({"n": -1}));
}

#[test]
fn an_orphan_is_moved_or_made_historical() {
    for (decision, kept) in [(&["--as=moved", "--to=clamp"][..], "m.clamp"), (&["--as=historical"], "m.cap")]
    {
        let repo = with_claim("f(n) == n", "");
        repo.remove("all.claims.yaml")
            .write("m.py", "def clamp(n: int) -> int:\n    return n")
            .run(&["verify"])
            .shows(1, &["--as moved"]);
        accept(&repo, &[&["m.cap"], decision].concat()).shows(0, &[]);
        repo.run(&["verify"]).shows(0, &[]);
        assert!(
            repo.records().len() == 1
                && repo.read(&format!(".claimant/records/{kept}.yaml")).contains("n: 101")
        );
    }
}

#[test]
fn a_locked_function_keeps_its_form() {
    let repo = with_claim("f(n) <= 100", "");
    repo.write("other.py", "def unclaimed(): return 1");
    for key in ["cap", "unclaimed"] {
        repo.run(&["lock", key, "--by=a reviewer"]).shows(0, &["locked"]);
    }
    repo.replace("m.py", "return", "# Why.\n    return").verify().passes();
    repo.replace("other.py", "1", "2").replace("m.py", "min(n, LIMIT)", "min(LIMIT, n)");
    for _ in 0..2 {
        repo.run(&["verify", "--lenient"]).shows(1, &["`m.cap` is locked", "`other.unclaimed` is locked"]);
    }
    repo.run(&["lock", "cap", "--by=a reviewer"]).shows(0, &[]);
    repo.run(&["lock", "unclaimed", "--remove"]).shows(0, &[]);
    repo.verify().passes();
    assert_eq!(repo.records().len(), 1);
}

#[test]
fn a_bare_acceptance_passes_nothing_and_lapses_with_its_code() {
    let repo = with_claim("f(n) == n", "");
    repo.replace(".claimant/records/m.cap.yaml", "    pins:", "    accepted: a reviewer\n    pins:");
    repo.json(&["verify", "--lenient"]).exits(1);
    assert_eq!(repo.record("m.cap")["claims"][0]["accepted"], "a reviewer");
    repo.replace("m.py", "100", "99").verify();
    assert_eq!(repo.record("m.cap")["claims"][0]["acceptance_history"], json!(["a reviewer"]));
}

#[test]
fn a_key_that_two_projects_have_is_told_apart_by_its_claim_or_its_folder() {
    let repo = Repo::new();
    for (folder, own) in [(".", "of_root"), ("api", "of_api")] {
        let claims = ["both", own].map(|name| format!("{{name: {name}, statement: 'f(1) == 1'}}")).join(", ");
        repo.write(&format!("{folder}/pyproject.toml"), "").write(&format!("{folder}/m.py"), SOURCE);
        repo.write(&format!("{folder}/m.claims.yaml"), &format!("m.cap: {{claims: [{claims}]}}"));
    }
    repo.verify().passes();
    let retired = || {
        ["", "api/"]
            .map(|at| repo.read(&format!("{at}.claimant/records/m.cap.yaml")).matches("for a reason").count())
    };
    accept(&repo, &["m.cap::both", "--as=historical"]).shows(2, &["`.::m.cap::both` or `api::m.cap::both`"]);
    accept(&repo, &["m.cap::of_api", "--as=historical"]).shows(0, &[]);
    assert_eq!(retired(), [0, 1]);
    accept(&repo, &[".::m.cap::both", "--as=historical"]).shows(0, &[]);
    assert_eq!(retired(), [1, 1]);
    accept(&repo, &["api::cap", "both", "--as=historical"]).shows(0, &[]);
    assert_eq!(retired(), [1, 2]);
    repo.run(&["show", ".::m.cap"]).shows(0, &["of_root"]);
    repo.json(&["try", "api::cap", "f(2) == 2"]).passes();
    repo.run(&["try", "cap::of_root", "f(2) == 2"]).shows(2, &["names a claim"]);
}
