//! What a change does to the checks themselves.

// Capability: ci

use super::{lines, on_a_branch, says};

const SWALLOWS: &str = "
    def load(path):
        try:
            return open(path).read()
        except Exception:
            pass
";

// Requirement: A change cannot quietly loosen a check
// Scenario: A deleted claim fails
// GIVEN a recorded claim at the base
// WHEN it is deleted with its record
// THEN `ci` fails
#[test]
fn deleting_a_claim_with_its_record_fails() {
    let repo = on_a_branch();
    repo.remove(".claimant/records");
    says(
        repo.json(&["ci"]).exits(0),
        &["warning support-lost: fees.fee::never_negative: holds → its record is deleted"],
    );
    let run = repo.remove("all.claims.yaml").commit().json(&["ci"]);
    says(
        run.exits(1),
        &["error claim-deleted: fees.fee::never_negative: was holds; deleted, with its record"],
    );
}

#[test]
fn so_does_hiding_both_by_configuration() {
    let repo = on_a_branch();
    repo.write("claimant.yaml", "exclude: [all.claims.yaml]").remove(".claimant/records");
    says(
        repo.json(&["ci"]).exits(1),
        &["error claim-deleted", "warning setting-changed: `exclude` is set to [all.claims.yaml]"],
    );
    repo.write("claimant.yaml", "ci: {skip: [policy]}")
        .run(&["ci"])
        .shows(2, &["claimant.yaml:1", "cannot be skipped"]);
}

#[test]
fn a_retirement_passes_and_is_shown() {
    let repo = on_a_branch();
    repo.remove("all.claims.yaml");
    repo.run(&[
        "accept",
        "fees.fee::never_negative",
        "--as",
        "historical",
        "--by",
        "Ada",
        "--note",
        "refunds",
    ])
    .shows(0, &[]);
    says(repo.json(&["ci"]).exits(0), &["warning claim-retired: fees.fee::never_negative"]);
}

// Requirement: A change cannot quietly loosen a check
// Scenario: A way past a gate is shown
// GIVEN a finding that blocks
// WHEN its gate is lowered, or it is baselined or waived
// THEN `ci` passes and says which
#[test]
fn each_way_past_a_gate_is_shown() {
    let repo = on_a_branch();
    repo.write("claimant.yaml", "gates: {silent-failure: block}\ntrials: 500")
        .commit()
        .git(&["branch", "-f", "trunk"]);
    says(repo.write("store.py", SWALLOWS).json(&["ci"]).exits(1), &["error silent-failure"]);

    repo.write(
        "claimant.yaml",
        "gates: {silent-failure: block, paths: {store.py: {silent-failure: off}}}\ntrials: 5",
    );
    let lowered = "warning gate-lowered: the gate `silent-failure` goes from block to off in store.py";
    says(repo.json(&["ci"]).exits(0), &[lowered, "warning setting-changed: `trials` goes from 500 to 5"]);
    let text = repo.run(&["ci"]).stdout;
    assert!(text.starts_with("policy\n") && text.contains("! policy"), "{text}");

    repo.git(&["checkout", "claimant.yaml"]).run(&["check", "--update-baseline"]).shows(0, &[]);
    says(
        repo.json(&["ci"]).exits(0),
        &["warning baseline-grown: the baseline grows by 1, for `silent-failure` in store.py"],
    );

    repo.remove(".claimant/baseline.jsonl").replace(
        "store.py",
        "pass",
        "pass  # claimant-ignore[silent-failure]: optional",
    );
    says(
        repo.json(&["ci"]).exits(0),
        &["warning waiver-added: a new `claimant-ignore` waives silent-failure: optional"],
    );
}

#[test]
fn an_innocent_change_shows_nothing_and_a_committed_cache_fails() {
    let repo = on_a_branch();
    assert_eq!(lines(repo.write("notes.md", "Fees are a tenth.").commit().json(&["ci"]).exits(0)), [""; 0]);
    says(repo.git(&["add", "-f", ".claimant/cache"]).json(&["ci"]).exits(1), &["error cache-committed"]);
}

#[test]
fn so_is_a_file_that_is_kept_from_the_gates() {
    let repo = on_a_branch();
    for file in ["vendor/old.py", "marked.py", "banner.py", "ignored.py", "built/made.py"] {
        repo.write(file, "A = 1");
    }
    repo.write("made.py", "# @generated\nA = 1").commit().git(&["branch", "-f", "trunk"]);
    repo.write(".gitattributes", "marked.py linguist-vendored")
        .write("banner.py", "# @generated\nA = 1")
        .write(".gitignore", "ignored.py\nnew.py")
        .write("built/pyvenv.cfg", "")
        .write("new.py", SWALLOWS)
        .git(&["add", "-f", "new.py"])
        .write("vendor/old.py", "A = 2")
        .write("made.py", "# @generated\nA = 2");
    assert_eq!(
        lines(repo.json(&["ci", "--only", "policy"]).exits(0)),
        [
            "banner.py unchecked, as generated",
            "built/made.py unchecked, as installed or built",
            "ignored.py and 1 more unchecked, as ignored",
            "marked.py unchecked, as vendored",
        ]
        .map(|rest| format!("warning file-left-out: the change leaves {rest}"))
    );
}

#[test]
fn a_project_is_compared_with_the_settings_that_applied_to_it() {
    let repo = on_a_branch();
    repo.write("claimant.yaml", "gates: {paths: {app/: {silent-failure: block}}}")
        .write("app/pyproject.toml", "")
        .write("app/store.py", SWALLOWS)
        .commit()
        .git(&["branch", "-f", "trunk"]);
    let lowered = ["warning gate-lowered: the gate `silent-failure` goes from block to warn"];
    let policy = || repo.json(&["-C", "app", "ci", "--only", "policy"]);
    repo.write("app/claimant.yaml", &repo.read("claimant.yaml"));
    says(&policy(), &lowered);
    repo.remove("app/claimant.yaml").remove("claimant.yaml");
    says(&policy(), &lowered);
}
