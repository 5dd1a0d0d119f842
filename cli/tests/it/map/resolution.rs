//! A unit is resolved only if what found its findings has looked again.

use super::{answer, decide, findings, remapped, three_units};
use crate::support::Repo;

#[test]
fn a_gate_that_did_not_look_resolves_nothing() {
    let repo = three_units();
    decide(&repo, &["approve", "--pending"]);
    let open = ["a.py 3 approved", "b.py 2 approved", "c.py 1 approved"];
    for config in ["gates: {silent-failure: off}", "gates: {nonsense: off}", "exclude: [c.py]"] {
        assert_eq!(remapped(repo.write("claimant.yaml", config), &[]), open, "{config}");
    }
    repo.remove("claimant.yaml").replace("c.py", "pass", "raise (");
    assert!(remapped(&repo, &[]).contains(&"c.py 1 approved".into()));
    repo.replace("c.py", "raise (", "raise");
    assert_eq!(remapped(&repo, &["a.py"]), open);
    assert_eq!(remapped(&repo, &[])[2], "c.py 1 resolved");
    repo.run(&["map"]).shows(0, &["1 unit of the roadmap resolved"]);
    assert_eq!(remapped(repo.replace("c.py", "raise", "pass"), &[]), open);
}

#[test]
fn a_refuted_claim_is_resolved_only_by_support() {
    let repo = Repo::new();
    repo.write("half.py", "def half(n):\n    return n // 2 + 1");
    repo.claims(&[("half.half::no_more", "f(n) <= n", "domain: {n: 'int[0, 9]'}")]).verify().exits(1);
    let map = answer(&repo, &["map"]);
    let refuted = &map["units"][0]["findings"][0];
    assert!(refuted["file"] == "half.py" && refuted["counterexample"] == "n = 0", "{refuted:#}");
    decide(&repo, &["approve", "--pending"]);
    assert_eq!(remapped(repo.replace("half.py", " + 1", ""), &[]), ["half.py 1 approved"; 2]);
    repo.verify().passes();
    assert_eq!(remapped(&repo, &[]), ["half.py 1 resolved"; 2]);
}

#[test]
fn a_stale_or_partial_grade_resolves_no_mutant() {
    let repo = Repo::new();
    repo.write("age.py", "def is_adult(age):\n    return age >= 18");
    let test = r#"
        import unittest
        from age import is_adult

        class Age(unittest.TestCase):
            def test_adult(self):
                self.assertEqual([is_adult(5), is_adult(30)], [False, True])
        "#;
    repo.write("test_age.py", test);
    let graded = answer(&repo, &["map", "--grade"]);
    let flip = findings(&graded).find(|it| it["rule"] == "cmp-boundary").unwrap();
    assert!(flip["mutant"]["replacement"] == ">" && flip["key"] == "age.is_adult", "{flip:#}");
    assert!(flip["mutant"]["assertion"].as_str().unwrap().contains("is_adult(18)"), "{flip:#}");
    assert_eq!(answer(&repo, &["map"]), graded);
    decide(&repo, &["approve", "--pending"]);

    let state = |args| Vec::from_iter(remapped(&repo, args).iter().map(|it| it.ends_with("resolved")));
    repo.replace("test_age.py", "(5)", "(17)").replace("test_age.py", "(30)", "(18)");
    assert_eq!(state(&[]), [false]);
    repo.run(&["roadmap"]).shows(0, &["approved", "not looked for again"]);
    repo.run(&["grade", "--operator", "return-undefined"]).shows(0, &[]);
    assert_eq!(state(&[]), [false]);
    assert_eq!(state(&["--grade"]), [true]);
}
