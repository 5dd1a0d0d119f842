//! The baseline hides what it lists, and nothing else.

// Capability: check

use super::{Finds, check, strict, swallowing};

const BASELINE: &str = ".claimant/baseline.jsonl";

// Requirement: Old code can adopt the gates
// Scenario: The baseline holds old findings
// GIVEN a baseline of the present findings
// WHEN a fault is added
// THEN only that one fails
#[test]
fn only_new_findings_fail() {
    let repo = strict();
    repo.write("app.py", &swallowing("store"));
    repo.run(&["check", "--update-baseline"]).shows(0, &["holds 1 finding (1 added, 0 removed)"]);
    let written = repo.read(BASELINE);
    assert!(
        written.starts_with("{\"version\":1}\n{\"file\":\"app.py\",\"gate\":\"silent-failure\""),
        "{written}"
    );
    repo.run(&["status"]).shows(0, &["holds 1 finding"]);

    let moved =
        format!("import os\n\n\n{}", swallowing("store").replace("save(path)", "save( path )  # Twice."));
    repo.write_bytes("app.py", moved.replace("    ", "\t").replace('\n', "\r\n").as_bytes());
    assert_eq!(check(&repo, &[]).finds(0, &[]).json["totals"]["baselined"], 1);

    let twice = swallowing("store") + swallowing("store").split_once('\n').unwrap().1;
    repo.write("app.py", &twice).write("copy.py", &swallowing("store"));
    check(&repo, &[]).finds(1, &["app.py:8 block silent-failure", "copy.py:4 block silent-failure"]);
    assert_eq!(repo.read(BASELINE), written);
}

#[test]
fn a_stale_entry_is_reported_and_a_sure_rename_is_followed() {
    let repo = strict();
    repo.write("app.py", &swallowing("store"));
    check(&repo, &["--update-baseline"]).finds(0, &[]);
    repo.write("app.py", &swallowing("send"));
    assert_eq!(
        check(&repo, &[]).finds(1, &["app.py:4 block silent-failure"]).json["stale"][0]["file"],
        "app.py"
    );
    repo.write("app.py", "x = 1");
    repo.run(&["check"]).shows(0, &["the baseline lists 1 finding no longer there"]);

    repo.remove("app.py").write("one.py", &swallowing("store"));
    assert_eq!(check(&repo, &[]).finds(0, &[]).json["stale"], serde_json::json!([]));
    repo.write("other.py", &swallowing("store"));
    check(&repo, &[]).finds(1, &["one.py:4 block silent-failure", "other.py:4 block silent-failure"]);
    repo.remove("other.py").write("lib/app.py", &swallowing("store"));
    check(&repo, &[]).finds(1, &["one.py:4 block silent-failure"]);
}

#[test]
fn an_update_keeps_what_it_did_not_look_at() {
    let repo = strict();
    repo.write("a.py", &swallowing("store"))
        .write("api/pyproject.toml", "")
        .write("api/b.py", &swallowing("send"));
    check(&repo, &["--update-baseline"]).finds(0, &[]);
    let both = repo.read(BASELINE);
    check(&repo, &["-C", "api"]).finds(0, &[]);
    repo.write("a.py", "x = 1").write("c.py", &swallowing("load"));
    for narrowed in [&["-C", "api"][..], &["api"], &["--gate", "vestigial"]] {
        check(&repo, &[narrowed, &["--update-baseline"]].concat()).finds(0, &[]);
        assert_eq!(repo.read(BASELINE), both);
    }
    repo.run(&["check", "--update-baseline"]).shows(0, &["(1 added, 1 removed)"]);

    repo.write_bytes(BASELINE, format!("\u{feff}{}", repo.read(BASELINE).replace('\n', "\r\n")).as_bytes());
    check(&repo, &[]).finds(0, &[]);
    repo.write(BASELINE, "{\"version\":2}");
    repo.run(&["check"]).shows(2, &["version 2", "upgrade"]);
    repo.write(BASELINE, "{\"version\":1}\n<<<<<<< HEAD");
    repo.run(&["check"]).shows(2, &["baseline.jsonl:2"]);
}
