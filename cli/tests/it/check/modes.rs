//! Modes, by gate and by path, and what is selected.

use serde_json::json;

use super::{Finds, check, strict, swallowing};
use crate::support::Repo;

#[test]
fn only_a_blocking_gate_fails_and_the_last_path_rule_wins() {
    let repo = Repo::new();
    repo.write("app.py", &swallowing("store"));
    repo.write("old/a.py", &swallowing("store")).write("old/new/b.py", &swallowing("store"));
    repo.write("web/package.json", "{}").write("web/c.ts", "// TODO: the rest\nexport const c = 1;");
    let warned = [
        "app.py:4 warn silent-failure",
        "old/a.py:4 warn silent-failure",
        "old/new/b.py:4 warn silent-failure",
    ];
    check(&repo, &[]).finds(0, &[&warned[..], &["web/c.ts:1 warn vestigial"]].concat());

    repo.write(
        "claimant.yaml",
        "
        gates:
          silent-failure: block
          vestigial: {mode: off, paths: {'*.rs': block}}
          paths:
            old/: off
            old/new/**: {silent-failure: warn}
        ",
    );
    check(&repo, &[]).finds(1, &["app.py:4 block silent-failure", warned[2]]);
    check(&repo, &["old"]).finds(0, &[warned[2]]);
    check(&repo, &["--gate", "vestigial"]).finds(0, &["web/c.ts:1 warn vestigial"]);
    repo.run(&["check"])
        .shows(1, &["app.py:4: block[silent-failure]", "4 │ except Exception:", "1 blocking finding"]);
    repo.run(&["check", "--format", "quickfix"]).shows(1, &["app.py:4:E:", "old/new/b.py:4:W:"]);

    let status = repo.json(&["status"]).json;
    let mode = |name: &str| {
        status["gates"].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()["mode"].clone()
    };
    let names = ["no-op-paths", "silent-failure", "vestigial", "trace-requirements", "pin-values"];
    assert_eq!(names.map(mode), ["block", "block", "off", "off", "warn"]);
    assert_eq!(status["paths"][1], json!({"path": "old/", "gate": null, "mode": "off"}));
    repo.run(&["status"]).shows(0, &["old/new/**", "baseline is empty"]);
}

#[test]
fn what_is_unknown_or_matches_nothing_is_an_error() {
    let repo = strict();
    repo.run(&["check"]).shows(2, &["no source file"]);
    repo.write("app.py", "x = 1").write("notes/a.txt", "text");
    repo.run(&["check", "notes"]).shows(2, &["no source file to check in notes"]);
    repo.run(&["check", "missing.py"]).shows(2, &["missing.py"]);
    repo.run(&["check", "--gate", "vestigal"]).shows(2, &["did you mean `vestigial`"]);
    repo.run(&["check", "--explain", "vestigal"]).shows(2, &["did you mean `vestigial`"]);
    repo.run(&["check", "--staged"]).shows(2, &["needs a git repository"]);
    for (settings, complaint) in [
        ("silent-failures: block", "did you mean `silent-failure`"),
        ("vestigial: blok", "did you mean `block`"),
        ("vestigial:", "a mode is empty"),
        ("vestigial: {files: a.md}", "has no field `files`"),
        ("paths: {old/: {cohesian: off}}", "did you mean `cohesion`"),
        ("paths: {'!old/': off}", "can match no path"),
        ("trace-requirements: {pattern: '('}", "not a regular expression"),
    ] {
        repo.write("claimant.yaml", &format!("gates:\n  {settings}"));
        repo.run(&["check"]).shows(2, &["claimant.yaml:2", complaint]);
    }
    repo.run(&["status"]).shows(2, &["claimant.yaml:2"]);
}

#[test]
fn requirements_come_from_the_documents_that_are_named() {
    let repo = Repo::new();
    repo.write(
        "docs/requirements.md",
        "REQ-1: it adds, in UTF-8\nREQ-2: it rounds\nUnlike REQ-2, story S7 is vague",
    );
    repo.write("test_sum.py", "def test_adds():\n    \"\"\"REQ-1\"\"\"\n    assert 1 + 1 == 2");
    check(&repo, &[]).finds(0, &[]);
    check(&repo, &["--gate", "trace-requirements"])
        .finds(0, &["docs/requirements.md:2 warn trace-requirements"]);
    repo.write("sum.test.js", "test('REQ-2: it rounds', () => { assert.equal(round(1.5), 2); }).timeout(5);");
    check(&repo, &["--gate", "trace-requirements"]).finds(0, &[]);
    repo.write(
        "claimant.yaml",
        r"gates: {trace-requirements: {files: docs/, pattern: 'story (?<id>S\d+)', mode: block}}",
    );
    check(&repo, &[]).finds(1, &["docs/requirements.md:3 block trace-requirements"]);
    repo.remove("docs");
    repo.run(&["check"]).shows(2, &["no requirement to trace"]);
}
