//! How findings are swept up, carved and ranked.

use super::{answer, findings, ids, list, swallowing, text, three_units};
use crate::support::Repo;

#[test]
fn used_and_changed_code_without_evidence_comes_first_though_no_gate_fires() {
    let repo = Repo::new();
    let source = |n: u32| format!("def rate(x):\n    if x:\n        return x * {n}\n    return 0");
    repo.write("hot é.py", &source(0)).write("hot.py", &source(0)).write("cold.py", &source(0));
    repo.write("safe.py", &source(0))
        .write("test_safe.py", "import safe\n\ndef test():\n    assert safe.rate(0) == 0");
    for user in ["u", "v", "w"] {
        repo.write(&format!("{user}.py"), "import hot, safe");
    }
    repo.commit();
    for n in 1..4 {
        repo.write("hot.py", &source(n)).write("safe.py", &source(n)).write("hot é.py", &source(n)).commit();
    }
    repo.run(&["check"]).shows(0, &[]);
    let map = answer(&repo, &["map"]);
    let files: Vec<_> = list(&map["units"]).iter().map(|unit| text(&unit["files"][0])).collect();
    assert_eq!(files, ["hot.py", "hot é.py", "cold.py"]);
    let reasons: Vec<_> = list(&map["units"][0]["reasons"]).iter().map(text).collect();
    let churn = "changed in 3 of the last 3 commits";
    assert_eq!(
        reasons,
        ["1 untested function", "used by 3 files", churn, "no test, claim or grade reaches the file"]
    );
    repo.run(&["map"]).shows(0, &["Test rate in hot.py", "3 findings in 3 units, from 8 files"]);
    repo.run(&["map", "--format", "quickfix"]).shows(0, &["hot.py:1:"]);
}

#[test]
fn the_map_is_the_same_whatever_the_cache_the_jobs_or_the_baseline_and_runs_nothing() {
    let repo = three_units();
    repo.write("conftest.py", "open('ran', 'w').close()")
        .write("a.claims.yaml", "a.one: {claims: [{name: n, statement: 'f(x) == x'}]}");
    let map = |jobs| {
        repo.run(&["map", "--format", "json", "--jobs", jobs]).shows(0, &["silent-failure"]).stdout.clone()
    };
    let cold = map("1");
    assert_eq!(map("4"), cold);
    repo.run(&["check", "--update-baseline"]).shows(0, &[]);
    assert_eq!(map("2"), cold);
    repo.remove(".claimant/cache");
    assert_eq!(map("4"), cold);
    assert!(!repo.exists("ran"));
}

#[test]
fn a_large_file_is_split_along_its_functions_and_ids_survive_edits() {
    let repo = Repo::new();
    let functions: Vec<_> = (0..40).map(|n| swallowing(&format!("job_{n}"))).collect();
    let mending = |functions: &[String]| {
        let map = answer(repo.write("jobs.py", &functions.concat()), &["map"]);
        assert!(list(&map["units"]).iter().all(|unit| list(&unit["findings"]).len() <= 12), "{map:#}");
        assert_eq!(findings(&map).filter(|it| it["source"] == "gates").count(), 40);
        let mut ids = ids(&map);
        ids.sort();
        ids
    };
    let before = mending(&functions);
    assert!(before.len() >= 8, "{before:?}");
    let moved: Vec<_> = functions.iter().map(|function| format!("# A remark.\r\n\r\n{function}")).collect();
    assert_eq!(mending(&moved), before);
}

#[test]
fn a_failed_stage_is_recorded_and_the_others_go_on() {
    let repo = three_units();
    repo.write("bad.claims.yaml", "a.one: [").write("broken.py", "def (");
    let map = answer(&repo, &["map"]);
    let stages =
        list(&map["stages"]).iter().map(|it| format!("{} {}", text(&it["source"]), text(&it["state"])));
    assert_eq!(
        Vec::from_iter(stages),
        ["gates ran", "claims failed", "spec idle", "mutation idle", "atlas ran"]
    );
    assert_eq!(findings(&map).count(), 7);
    repo.write("claimant.yaml", "gates: {no-such-gate: warn}");
    repo.run(&["map"]).shows(0, &["✗ gates", "no-such-gate", "✗ claims", "bad.claims.yaml", "✓ atlas"]);
}

#[test]
fn paths_narrow_the_map_and_nothing_to_map_is_an_error() {
    let repo = three_units();
    let map = answer(&repo, &["map", "b.py"]);
    assert_eq!((ids(&map).len(), findings(&map).count()), (1, 2));
    assert_eq!(ids(&map)[0], ids(&answer(&repo, &["map", "."]))[1]);
    repo.write("docs/a.md", "").run(&["map", "docs"]).shows(2, &["there is no source file to map in docs"]);
    repo.run(&["map", "nowhere"]).shows(2, &["cannot open nowhere"]);
    Repo::new().run(&["map"]).shows(2, &["there is no source file to map"]);
}
