//! What is checked does not depend on the folder that a command starts in.

use super::{lines, outside_ci, says};
use crate::support::Repo;

const CAPABILITY: &str = "
    ### Requirement: Sums
    <!-- scenarios: generated -->
    - \"Empty\" → tests/test_sum.py
    <!-- /scenarios -->
";
const TEST: &str = "
    # Capability: cart

    # Requirement: Sums
    # Scenario: Empty
    # THEN it is zero
    def test_empty():
        assert sum([]) == 0
";

/// The root has a spec, and so has the project `app`.
fn with_specs() -> Repo {
    let repo = outside_ci(Repo::new());
    for project in [".", "app"] {
        repo.write(&format!("{project}/pyproject.toml"), "")
            .write(&format!("{project}/specs/cart.md"), CAPABILITY)
            .write(&format!("{project}/tests/test_sum.py"), TEST);
    }
    repo.commit();
    repo
}

#[test]
fn every_spec_is_checked_from_any_folder() {
    let repo = with_specs();
    assert_eq!(lines(repo.json(&["ci"]).exits(0)), [""; 0]);
    for file in ["tests/test_sum.py", "app/tests/test_sum.py"] {
        repo.replace(file, "Empty", "Void");
        for folder in [".", "tests"] {
            repo.run(&["-C", folder, "ci"]).shows(1, &[&format!("error[scenario-added] {file}:6")]);
        }
        repo.replace(file, "Void", "Empty");
    }
    repo.write_bytes("specs/notes.md", b"caf\xe9").replace("tests/test_sum.py", "Empty", "Void");
    assert_ne!(repo.run(&["ci"]).code, 0);
}

#[test]
fn the_map_and_the_dashboard_read_every_spec_too() {
    let repo = with_specs();
    repo.replace("app/tests/test_sum.py", "Empty", "Void");
    repo.run(&["map", "--format", "quickfix"]).shows(0, &["app/tests/test_sum.py:6"]);
    repo.run(&["dashboard", "--out", "../page.html"]).shows(0, &[]);
    let page = repo.read("../page.html");
    assert!(page.contains(r#""file":"specs/cart.md""#) && page.contains(r#""file":"app/specs/cart.md""#));
}

#[test]
fn an_empty_grade_section_asks_for_a_grade() {
    let parts = with_specs().write("claimant.yaml", "grade:").json(&["ci"]).json["parts"].take();
    assert_eq!(parts.as_array().unwrap().last().unwrap()["source"], "grade");
}

#[test]
fn a_spec_may_move_and_is_missed_when_it_goes() {
    let repo = with_specs();
    let policy = || repo.json(&["ci", "--only", "policy"]);
    repo.git(&["mv", "app", "shop"]);
    assert_eq!(lines(&policy()), [""; 0]);
    repo.git(&["mv", "shop/specs", "shop/old"]);
    says(policy().exits(0), &["warning scenario-dropped: cart › Sums loses the scenario \"Empty\""]);
}

#[test]
fn shards_are_of_one_folder_and_are_merged_from_any() {
    let repo = with_specs();
    repo.write("lib/pyproject.toml", "").write("app/bad.py", "def (").commit();
    let shard = |folder: &str, index: usize| {
        let report = format!("json={}/../{index}.json", repo.root.display());
        repo.run(&["-C", folder, "ci", "--shard", &format!("{index}/2"), "--report", &report]);
    };
    let merge = || repo.run(&["-C", "lib", "merge", "../../1.json", "../../2.json", "--format", "github"]);
    shard("app", 1);
    shard(".", 2);
    merge().shows(2, &["are of different folders"]);
    shard("app", 2);
    merge().shows(1, &["::error file=app/bad.py,"]);
}

#[test]
fn verifying_no_claims_and_nothing_else_is_no_pass() {
    let repo = with_specs();
    repo.run(&["ci", "--only", "verify"]).shows(2, &["there is no claim to verify"]);
    repo.run(&["ci", "--only", "verify", "--shard", "1/2"]).shows(0, &[]);
}

#[test]
fn doctor_names_each_setting_that_a_check_would_refuse() {
    let repo = Repo::new();
    repo.write("claimant.yaml", "gates: {bogus: block}\ngrade: {min: 800}\nspec: {x: 1}\nci: {skip: [x]}");
    let places = ["claimant.yaml:1", "claimant.yaml:2", "claimant.yaml:3", "claimant.yaml:4"];
    repo.run(&["doctor"]).shows(1, &places);
}
