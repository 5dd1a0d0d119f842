//! What claims, mutants and the living spec show counts, while it is about the present code.

use super::{Finds, check};
use crate::support::Repo;

const CART: &str = "MAX_ITEMS = 10\n\ndef is_full(count: int) -> bool:\n    return count >= MAX_ITEMS";
const UNTESTED: &str = "cart.py:4 warn boundary-tests";

#[test]
fn a_supported_claim_pins_a_limit_until_it_is_stale() {
    let repo = Repo::new();
    repo.write("cart.py", CART).claims(&[("cart.is_full::at_ten", "f(count) == (count >= 10)", "")]);
    check(&repo, &[]).finds(0, &[UNTESTED]);
    repo.verify().passes();
    check(&repo, &[]).finds(0, &[]);
    repo.replace("cart.py", ">=", ">");
    check(&repo, &[]).finds(0, &[UNTESTED]);
}

#[test]
fn a_killed_mutant_pins_a_limit_until_it_is_stale() {
    let repo = Repo::new();
    repo.write("cart.py", CART).claims(&[("cart.is_full::past_nine", "f(count) == (count > 9)", "")]);
    repo.verify().passes();
    check(&repo, &[]).finds(0, &[UNTESTED]);
    repo.json(&["grade", "--by", "claims"]).exits(0);
    check(&repo, &[]).finds(0, &[]);
    repo.replace("cart.py", "= 10", "= 12");
    check(&repo, &[]).finds(0, &[UNTESTED]);
}

#[test]
fn a_scenario_traces_its_requirement() {
    let repo = Repo::new();
    repo.write("claimant.yaml", "gates: {trace-requirements: block}");
    repo.write(
        "specs/cart.md",
        "
        ### Requirement: REQ-1 It adds
        ### Requirement: REQ-2 It rounds
        ### Requirement: It refunds
        ",
    );
    repo.write(
        "tests/cart.test.ts",
        "
        // Capability: cart

        // Requirement: REQ-1 It adds
        // Scenario: Two prices
        it('sums', () => {
          // WHEN two prices are added
          // THEN the total is their sum
          expect(1 + 2).toBe(3);
        });
        ",
    );
    let untraced = ["specs/cart.md:2 block trace-requirements", "specs/cart.md:3 block trace-requirements"];
    check(&repo, &[]).finds(1, &untraced);
    repo.commit().run(&["init", "--hook"]).shows(0, &["pre-push"]);
    assert!(repo.read(".git/hooks/pre-push").contains("spec touched"));
}
