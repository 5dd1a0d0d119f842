//! Inputs that tell survivors from the original, and proofs that none does.

use serde_json::Value as Json;

use super::{mutant, mutants, mutants_of};
use crate::support::Repo;

#[track_caller]
fn assertion(mutant: &Json) -> &str {
    mutant["difference"]["assertion"].as_str().unwrap_or_else(|| panic!("no lesson: {mutant}"))
}

#[test]
fn only_a_proof_makes_a_mutant_equivalent() {
    let repo = Repo::with_engines();
    repo.write(
        "m.py",
        r#"
        import random

        def cap(x: int, hi: int) -> int:
            if x > hi:
                return hi
            return x

        def checked(x: int, hi: int) -> int:
            if hi == 0:
                raise ValueError(f"no room for {x}")
            return hi if x > hi else x

        def flag(a: bool, b: bool) -> bool:
            return a != b and a > b

        def real(x: float, hi: float) -> float:
            return hi if x > hi else x

        def kind(x: int) -> float:
            return 7.0 if x > 7 else x

        def rare(x: int, y: int) -> int:
            return 1 if 3 * x - 7 * y > 123456789 else 0

        def said(x: int) -> int:
            if x > 41:
                raise ValueError("high")
            if x == 41:
                raise ValueError("edge")
            return x

        def untyped(x, hi):
            return hi if x > hi else x

        def chance(x: int) -> int:
            return random.randrange(1000) + (x if x > 0 else 0)
        "#,
    );
    repo.write(
        "test_m.py",
        r#"
        from m import *

        def test_all():
            cap(1, 5), checked(1, 5), flag(True, False), real(1.0, 5.0), kind(1), rare(0, 0), said(1)
            untyped(1, 5), chance(1)
        "#,
    );
    let graded = repo.json(&["grade", "--operator", "cmp-boundary"]);
    let equivalent = mutants(&graded).iter().filter(|it| it["outcome"] == "equivalent");
    assert_eq!(equivalent.map(|it| &it["key"]).collect::<Vec<_>>(), ["m.cap", "m.checked", "m.flag"]);
    assert_eq!(assertion(mutant(&graded, "kind", ">=")), r#"assert repr(kind(7)) == "7""#);
    assert!(assertion(mutant(&graded, "rare", ">=")).ends_with("== 0"));
    assert!(
        assertion(mutant(&graded, "said", ">=")).ends_with("said(41)\nassert str(raised.value) == \"edge\"")
    );
    assert!(mutants_of(&graded, "chance")[0]["difference"].is_null());
}

#[test]
fn a_function_that_exits_on_some_inputs_still_teaches_on_the_others() {
    let repo = Repo::with_engines();
    repo.write(
        "m.py",
        r#"
        import sys

        def port(n: int) -> bool:
            if n < 0:
                sys.exit(2)
            return n > 1023

        def main(n: int) -> None:
            sys.exit(n > 5)
        "#,
    );
    repo.write(
        "test_m.py",
        "import pytest\nfrom m import *\ndef test_all():\n    port(1)\n    pytest.raises(SystemExit, main, 1)",
    );
    let graded = repo.json(&["grade", "--operator", "cmp-boundary"]);
    assert_eq!(assertion(mutant(&graded, "port", ">=")), "assert port(1023) is False");
    let exiting = mutant(&graded, "main", ">=");
    assert!(exiting["outcome"] == "survived" && exiting["difference"].is_null(), "{exiting}");
}

#[test]
fn private_code_constants_and_methods_are_reached_through_public_calls() {
    let repo = Repo::with_engines();
    repo.write(
        "shop.py",
        r#"
        LIMIT = 250

        def _heavy(grams):
            return grams > LIMIT

        def band(grams):
            return "heavy" if _heavy(grams) else "light"

        class Cart:
            def __init__(self, cents: int):
                self.cents = cents

            def is_free(self) -> bool:
                return self.cents >= 4999

            def add(self, cents: int) -> None:
                self.cents = self.cents + cents
        "#,
    );
    repo.write(
        "tests/test_shop.py",
        r#"
        import unittest
        import shop

        class TestShop(unittest.TestCase):
            def test_runs(self):
                self.assertEqual(shop.band(3), 'light')
                shop.Cart(1).is_free(), shop.Cart(1).add(2)
        "#,
    );
    let graded = repo.json(&["grade", "--operator", "pdd"]);
    assert_eq!(assertion(mutant(&graded, "_heavy", ">=")), "self.assertEqual(band(250), 'light')");
    assert_eq!(assertion(mutant(&graded, "LIMIT", "251")), "self.assertEqual(band(251), 'heavy')");
    assert_eq!(assertion(mutant(&graded, "is_free", ">")), "self.assertIs(Cart(4999).is_free(), True)");
    let added = assertion(mutant(&graded, "add", "-"));
    assert_eq!(added, "given = Cart(0)\ngiven.add(1)\nself.assertEqual(given.cents, 1)");
}
