//! Records: their shape, their memory, and when their bytes may change.

// Capability: verify

use serde_json::json;

use crate::support::Repo;

const SOURCE: &str = r#"
    LIMIT = 100

    def cap(n: int) -> int:
        """Holds a count to the limit.

        More detail.
        """
        result = min(n, LIMIT)
        return result
"#;
const RECORD: &str = ".claimant/records/m.cap.yaml";

fn with_claim(statement: &str, fields: &str) -> Repo {
    let repo = Repo::new();
    repo.write("m.py", SOURCE).claims(&[("m.cap::bounded", statement, fields)]).verify();
    repo
}

#[test]
fn a_record_has_the_verified_shape() {
    let fields = "domain: {n: nat}, premise: n > 3, tolerance: 1e-6, route: probe, meta: {ticket: 7}, authored: {by: a team, at: 2026-01-05}";
    let record = with_claim("f(n) <= 100", fields).record("m.cap");
    assert_eq!(record["intent"], "Holds a count to the limit.");
    assert_eq!((&record["signature"], &record["grammar"]), (&json!("(n: int) -> int"), &json!("claimant/1")));
    assert_eq!(
        (&record["lineage"]["CDD_spec_version"], &record["reasoning"][0]["basis"]),
        (&json!("0.2.0"), &json!("documented"))
    );
    assert!(record["identity"]["form"].is_string() && record["identity"]["sig"].is_string());
    assert_eq!(record["dependencies"][0]["key"], "m.LIMIT");
    let row = &record["claims"][0];
    let expected = json!({"statement": "f(n) <= 100", "domain": {"n": "nat"}, "premise": "n > 3", "tolerance": 1e-6, "meta": {"ticket": 7}});
    expected.as_object().unwrap().iter().for_each(|(field, value)| assert_eq!(&row[field], value));
    assert_eq!((&row["verdict"], &row["route"]), (&json!("holds"), &json!("probe:proptest")));
    assert_eq!(
        row["authored"],
        json!({"by": "a team", "at": "2026-01-05", "surface": "claims-file", "ref": "all.claims.yaml", "route": "probe"})
    );
}

#[test]
fn bytes_change_only_when_a_fact_does() {
    let mut repo = with_claim("f(n) <= 100", "route: probe");
    let records = repo.records();
    repo.replace("m.py", "result", "capped").replace(
        "m.py",
        "LIMIT = 100",
        "# A comment.\n\nLIMIT = (100)\ndef other(): pass",
    );
    repo.replace("all.claims.yaml", "f(n) <= 100", "(f( n )<=100)");
    repo.set_env("VIRTUAL_ENV", crate::support::tools().join(".venv").to_str().unwrap());
    for flags in [&["--check"][..], &["--force"], &["--seed=9", "--trials=77"]] {
        repo.json(&[&["verify"], flags].concat()).passes();
        assert_eq!(repo.records(), records);
    }
}

// Requirement: Evidence is kept
// Scenario: A regression leaves a pin
// GIVEN a supported claim
// WHEN its function is broken and then mended
// THEN it is invalidated in between, and the witness stays
#[test]
fn a_regression_is_invalidated_until_it_is_mended_and_its_witness_is_kept() {
    let repo = with_claim("f(n) <= 100", "");
    repo.replace("m.py", "LIMIT = 100", "LIMIT = 200");
    for _ in 0..2 {
        repo.json(&["verify", "--lenient", "--force"])
            .exits(1)
            .has(&[("bounded", "invalidated")])
            .refutes("bounded", json!({"n": 101}));
        assert_eq!(
            repo.record("m.cap")["claims"][0]["meta"],
            json!({"previous_verdict": "holds", "regressed_to": "falsified"})
        );
    }
    repo.replace("m.py", "LIMIT = 200", "LIMIT = 99").verify().passes();
    let row = &repo.record("m.cap")["claims"][0];
    assert_eq!(
        (&row["pins"], &row["counterexample"], &row["meta"]),
        (&json!([{"n": 101}]), &json!(null), &json!(null))
    );
}

#[test]
fn pins_are_replayed_first() {
    let repo = with_claim("f(n) <= 100", "");
    repo.replace(RECORD, "    counterexample: null", "    pins: [{n: 48611977}]");
    repo.replace("m.py", "return result", "return 101 if str(n)[::-1] == '77' + '911' + '684' else result");
    repo.verify().refutes("bounded", json!({"n": 48611977}));
}

#[test]
fn support_lost_in_another_way_invalidates_only_changed_code() {
    let mut repo = Repo::new();
    let source =
        format!("import os\nassert not os.environ.get('BROKEN')\n{}", SOURCE.replace("\n    ", "\n"));
    repo.write("m.py", &source).claims(&[("m.cap::bounded", "f(n) <= 100", "")]).verify().passes();
    let records = repo.records();
    repo.set_env("BROKEN", "1");
    repo.json(&["verify", "--lenient"]).exits(1).has(&[("bounded", "skipped:import")]);
    assert_eq!(repo.records(), records);
    repo.replace("m.py", "LIMIT = 100", "LIMIT = 99").verify().has(&[("bounded", "invalidated")]);
    assert_eq!(repo.record("m.cap")["claims"][0]["meta"]["regressed_to"], "skipped:import");
}

#[test]
fn a_deleted_claim_comes_back_if_it_was_ever_adjudicated() {
    let repo = Repo::new();
    repo.write("m.py", SOURCE).claims(&[
        ("m.cap::true", "f(n) <= 100", ""),
        ("m.cap::false", "f(n) == n", "domain: {n: nat}"),
        ("m.cap::broken", "f(", ""),
    ]);
    repo.verify();
    let verified = repo.remove("all.claims.yaml").verify();
    assert_eq!(verified.supports(&["true"]).refutes("false", json!({"n": 101})).all().len(), 2);
    assert_eq!(repo.record("m.cap")["claims"].as_array().unwrap().len(), 2);
}

// Requirement: Evidence is kept
// Scenario: A judged claim cannot be quietly changed
// GIVEN a claim that was supported or refuted
// WHEN it is reworded
// THEN `verify` asks for an acceptance and writes nothing
#[test]
fn changing_an_adjudicated_claim_needs_acceptance_and_changes_no_file() {
    let repo = with_claim("f(n) == n", "domain: {n: 'int[0, 500]'}");
    let records = repo.records();
    for (statement, fields) in [
        ("f(n) <= n", "domain: {n: 'int[0, 500]'}"),
        ("f(n) == n", "domain: {n: 'int[0, 100]'}"),
        ("f(n) == n", "domain: {n: 'int[1, 900]'}"),
        ("f(n) == n", "domain: {n: 'int[0, 500]'}, premise: n < 50"),
        ("f(n) == n", "domain: {n: 'int[0, 500]'}, tolerance: 1000"),
    ] {
        repo.claims(&[("m.cap::bounded", statement, fields), ("m.cap::other", "f(n) <= 100", "")]);
        repo.run(&["verify"])
            .shows(2, &["all.claims.yaml:3", "claimant accept m.cap::bounded --as superseded"]);
        assert_eq!(repo.records(), records);
    }
    repo.claims(&[("m.cap::bounded", "f(n) == n", "domain: {n: int}")])
        .verify()
        .has(&[("bounded", "falsified")]);
    assert_eq!(repo.record("m.cap")["claims"][0]["domain"]["n"], "int");
}

#[test]
fn an_annotation_may_change_only_if_every_pin_stays_inside() {
    let repo = with_claim("f(n) == n", "");
    repo.replace("m.py", "n: int", "n: int | bool").verify().has(&[("bounded", "falsified")]);
    repo.replace("m.py", "n: int | bool", "n: bool").run(&["verify"]).shows(2, &["--as superseded"]);
}

#[test]
fn a_draft_and_an_unadjudicated_claim_can_be_edited() {
    let repo = with_claim("f(n) == m", "");
    repo.claims(&[("m.cap::bounded", "f(n) == n", "")])
        .git(&["init", "-q"])
        .verify()
        .has(&[("bounded", "falsified")]);
    repo.claims(&[("m.cap::bounded", "f(n) <= n", "domain: {n: nat}")]).verify().passes();
    repo.commit().claims(&[("m.cap::bounded", "f(n) <= n", "")]).verify().passes();
    // The uncommitted, wider claim still answers for the committed one.
    repo.claims(&[("m.cap::bounded", "f(n) <= n", "domain: {n: [0, 5]}")])
        .run(&["verify"])
        .shows(2, &["--as superseded"]);
}

#[test]
fn a_record_follows_its_function_and_an_orphan_fails() {
    let repo = with_claim("f(n) == n", "");
    repo.remove("m.py").remove("all.claims.yaml").write("limits.py", &SOURCE.replace("def cap", "def clamp"));
    repo.verify().refutes("limits.clamp::bounded", json!({"n": 101}));
    assert_eq!(repo.records().keys().collect::<Vec<_>>(), ["limits.clamp.yaml"]);
    repo.write("limits.py", "def other(): pass")
        .json(&["verify", "--lenient"])
        .exits(1)
        .says("bounded", "no longer exists");
    assert_eq!(repo.record("limits.clamp")["claims"][0]["pins"], json!([{"n": 101}]));
}

#[test]
fn check_writes_nothing_and_fails_on_a_stale_record() {
    let repo = Repo::new();
    repo.write("m.py", SOURCE)
        .claims(&[("m.cap::bounded", "f(n) <= 100", "")])
        .run(&["verify", "--check"])
        .shows(1, &["out of date"]);
    assert!(!repo.exists(".claimant"));
    repo.verify();
    repo.run(&["verify", "--check"]).shows(0, &[]);
    let records = repo.records();
    repo.replace("m.py", "min(n, LIMIT)", "min(LIMIT, n)")
        .run(&["verify", "--check"])
        .shows(1, &["m.cap.yaml is out of date"]);
    assert_eq!(repo.records(), records);
}

#[test]
fn another_tools_record_is_rechecked_and_what_is_unknown_survives() {
    let repo = Repo::new();
    repo.write("m.py", SOURCE).write(
        RECORD,
        r#"
        m.cap:
          grammar: claimant/1
          colour: green
          identity: {form: abc, sig: def, tier: 2}
          claims:
            - {name: bounded, statement: f(n) <= 50, verdict: holds, authored: old.yaml, counterexample: "n = 9", score: [1, 2]}
            - {name: odd, statement: f(n) <= 100, verdict: "fuzzed:elsewhere", route: telepathy}
            - {name: note_without_statement, verdict: proven}
          lineage: {CDD_spec_version: 0.1.0, host: other}
        "#,
    );
    repo.verify().has(&[("bounded", "invalidated")]).supports(&["odd"]);
    let record = repo.record("m.cap");
    assert_eq!(
        (&record["colour"], &record["identity"]["tier"], &record["lineage"]["host"]),
        (&json!("green"), &json!(2), &json!("other"))
    );
    let row = &record["claims"][0];
    assert_eq!(
        (&row["score"], &row["authored"]["ref"], &row["earlier_counterexamples"]),
        (&json!([1, 2]), &json!("old.yaml"), &json!(["n = 9"]))
    );
    assert_eq!(record["claims"][2]["name"], "note_without_statement");
}

#[test]
fn two_runs_at_once_lose_nothing() {
    let repo = Repo::new();
    repo.write("m.py", SOURCE).claims(&[("m.cap::one", "f(n) == n", ""), ("m.cap::two", "f(n) >= 0", "")]);
    let runs = ["m.cap::one", "m.cap::two"]
        .map(|id| repo.command(&["verify", id]).stdout(std::process::Stdio::null()).spawn().unwrap());
    assert_eq!(runs.map(|mut run| run.wait().unwrap().code()), [Some(1); 2]);
    assert_eq!(repo.record("m.cap")["claims"].as_array().unwrap().len(), 2);
}

#[test]
fn records_mean_the_same_under_both_versions_of_yaml() {
    let repo = Repo::new();
    repo.write("m.py", "def ok(s: str, x: float):\n    return True");
    let fields = "domain: {s: '{\"no\"}', x: 'float[1e-9, 1e-9]'}, tolerance: 1e-9";
    repo.claims(&[("m.ok::fine", "f(s, x)", fields)]).verify().passes();
    let texts = [
        "yes",
        "Off",
        "2020-01-01",
        "2001-12-14 21:59:43 -5",
        "1_000",
        "1:30",
        "=",
        "<<",
        "0b1",
        "a\u{2028} b\n",
    ];
    let unknown = json!({"texts": texts, "on": [1e-9, 1e300, -2.5e30, 0.5]});
    let huge = ["123456789012345678901234567890".to_owned(), "9".repeat(400)].join(", ");
    let added = format!(
        "  x-own: {}\n  x-huge: [{huge}]\n  identity:",
        unknown.to_string().replace('\u{2028}', "\\u2028")
    );
    let file = ".claimant/records/m.ok.yaml";
    repo.replace(file, "  identity:", &added).replace("m.py", "True", "False").verify().exits(1);

    // JSON has no dates, so a timestamp that is not text fails here.
    let script = "import json, sys, yaml\n\
        record = yaml.safe_load(open(sys.argv[1], encoding='utf-8'))['m.ok']\n\
        print(record.pop('x-huge')); print(json.dumps(record))";
    let python = crate::support::tools().join(".venv/bin/python");
    let run: crate::support::Run =
        repo.program(python.to_str().unwrap()).args(["-c", script, file]).output().unwrap().into();
    let (integers, record) = run.shows(0, &[]).stdout.split_once('\n').unwrap();
    let record: serde_json::Value = serde_json::from_str(record).unwrap();
    assert_eq!((integers, &record["x-own"]), (&*format!("[{huge}]"), &unknown));
    let claim = &record["claims"][0];
    assert_eq!((&claim["pins"], &claim["tolerance"]), (&json!([{"s": "no", "x": 1e-9}]), &json!(1e-9)));
    repo.verify().refutes("fine", json!({"s": "no", "x": 1e-9}));
}
