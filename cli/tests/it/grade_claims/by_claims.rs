//! Grading with claims alone.

use super::{mutant, mutants, mutants_of, mutated};
use crate::support::{Repo, Verified};

fn grade(repo: &Repo, more: &[&str]) -> Verified {
    let graded = repo.json(&[&["grade", "--by", "claims", "--no-lessons"], more].concat());
    graded.exits(0);
    graded
}

/// Each mutant is killed if and only if `verify` fails on it.
fn agrees_with_verify(repo: &Repo, file: &str) -> Verified {
    let (graded, source) = (grade(repo, &["--operator", "pdd"]), repo.read(file));
    assert!(!repo.exists(".claimant/records"));
    for mutant in mutants(&graded) {
        repo.write_bytes(file, mutated(&source, mutant).as_bytes());
        let verified = repo.json(&["verify", "--check", "--force"]);
        let is_refuted = verified.all().iter().any(|claim| claim["stance"] == "refuted");
        assert_eq!(mutant["outcome"] == "killed", is_refuted, "{mutant}");
    }
    graded
}

#[test]
fn python_outcomes_are_those_of_verify() {
    let repo = Repo::new();
    repo.write(
        "shop.py",
        r#"
        FREE = 5000

        def _base(grams: int) -> int:
            return 300 + grams // 100

        def fee(cents: int, grams: int) -> int:
            if cents >= FREE:
                return 0
            return _base(grams)

        def twice(x: int) -> int:
            return x + x
        "#,
    );
    repo.claims(&[
        ("fee::free", "(f(cents, grams) == 0) == (cents >= 5000)", "domain: {grams: nat}"),
        ("twice::steady", "f(x) == f(x)", ""),
    ]);
    let graded = agrees_with_verify(&repo, "shop.py");
    assert_eq!(mutant(&graded, "fee", ">")["cause"], "shop.fee::free");
    assert!(mutants_of(&graded, "FREE").iter().all(|it| it["outcome"] == "killed"));
    assert!(mutants_of(&graded, "_base").iter().any(|it| it["outcome"] == "killed"));
    assert!(mutants_of(&graded, "twice").iter().all(|it| it["outcome"] == "survived"));
}

#[test]
fn typescript_outcomes_are_those_of_verify() {
    let repo = Repo::new();
    repo.write("limit.ts", "export const cap = (x: number): number => (x > 10 ? 10 : x + 0);");
    repo.write(
        "use.ts",
        "import { cap } from './limit';\nexport const capped = (x: number): number => cap(x);",
    );
    repo.claims(&[("capped::is_min", "f(x) == min(x, 10)", "domain: {x: 'int[-50, 50]'}")]);
    let graded = agrees_with_verify(&repo, "limit.ts");
    assert_eq!(mutant(&graded, "cap", ">=")["outcome"], "survived");
    assert_eq!(mutant(&graded, "cap", "11")["outcome"], "killed");
}

#[test]
fn loops_imports_unreached_lines_and_state() {
    let repo = Repo::new();
    repo.write(
        "m.py",
        r#"
        import math

        SHARE = 6 // 1
        math.loads = getattr(math, "loads", "") + "x"

        def settle(n: int) -> int:
            while n > 0:
                n = n - 1
            return n

        def sign(n: int) -> int:
            if n < 0:
                return n * 7
            return n + len(math.loads)

        def unclaimed(n: int) -> int:
            return n + 1
        "#,
    );
    repo.claims(&[
        ("settle::ends", "f(n) <= n", "domain: {n: 'int[0, 40]'}"),
        ("sign::once", "abs(f(n) - n) <= 1 or f(n) == 7 * n", "domain: {n: 'int[5, 50]'}"),
    ]);
    let graded = grade(&repo, &["--jobs", "1", "--operator", "pdd"]);
    assert_eq!(mutant(&graded, "settle", "+")["outcome"], "timeout");
    assert!(mutants_of(&graded, "unclaimed").iter().all(|it| it["outcome"] == "uncovered"));
    assert_eq!(mutant(&graded, "sign", "/")["outcome"], "uncovered");
    // It would be killed if what an earlier import did to a library module had lasted.
    assert_eq!(mutant(&graded, "sign", "<=")["outcome"], "survived");
}

#[test]
fn a_falsified_claim_or_none_at_all_stops_it() {
    let repo = Repo::new();
    repo.write("m.py", "def inc(x: int) -> int:\n    return x + 1");
    repo.run(&["grade", "--by", "claims"]).shows(2, &["there are no claims"]);
    repo.claims(&[("inc::falls", "f(x) < x", "")]);
    repo.run(&["grade", "--by", "claims"]).shows(2, &["`m.inc::falls` is falsified on the unchanged code"]);
}

#[test]
fn a_project_without_claims_is_uncovered_beside_one_with_them() {
    let repo = Repo::new();
    repo.write("m.py", "def one() -> int:\n    return 1").claims(&[("m.one::is_one", "f() == 1", "")]);
    repo.write("bare/pyproject.toml", "").write("bare/n.py", "def two() -> int:\n    return 2");
    let graded = grade(&repo, &[]);
    assert!(mutants_of(&graded, "one").iter().all(|it| it["outcome"] == "killed"));
    assert!(mutants_of(&graded, "two").iter().all(|it| it["outcome"] == "uncovered"));
}
