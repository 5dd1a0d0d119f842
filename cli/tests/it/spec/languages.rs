//! One tree over the tests of every language, and over claims.

use super::*;

/// Scenarios are titled by what should be found of them.
#[test]
fn each_languages_tests_prove_unless_they_are_switched_off() {
    let repo = Repo::new();
    repo.write("specs/cart.md", CART_SPEC);
    tagged(
        &repo,
        "web/src/cart.spec.js",
        "
        import { test as check } from 'node:test'
        describe.skip('a', () => {
          @@skipped group
          it('b', f)
        })
        @@skipped todo
        it.todo('c')
        @@skipped x
        xit('d', f)
        @@skipped option
        check('e', { skip: 'why' }, () => {})
        @@skipped by itself
        check('f', t => { t.skip() })
        @@ok conditional
        it.skipIf(windows).each([1])('g', { skip: false }, n => { stream.skip() })
        @@doubtful js
        it.fails('h', f)",
    );
    tagged(&repo, "web/__tests__/only.ts", "it.only('a', f)\n@@doubtful beside only\nit('b', f)");
    tagged(
        &repo,
        "api/cart_test.py",
        "
        import pytest, unittest
        from pytest import mark
        @@ok decorated
        @mark.skipif(WINDOWS, reason='')
        async def test_a(): pass
        @mark.skip
        @@skipped among decorators
        def test_b(): pass
        @unittest.skip('why')
        class Off(unittest.TestCase):
            @@skipped class
            def test_c(self): pass
        class TestOn:
            def test_d(self):
                @@ok first block
                assert a
                @@ok second block
                assert b
            @@doubtful py
            @pytest.mark.xfail
            def test_e(self): pass
            @@doubtful replaced
            def test_f(self): pass
            def test_f(self): pass
        class CartChecks:
            @@doubtful uncollected
            def test_g(self): pass",
    );
    tagged(
        &repo,
        "api/test_off.py",
        "import pytest\npytestmark = [pytest.mark.skip]\n@@skipped module\ndef test_a(): pass",
    );
    tagged(
        &repo,
        "engine/src/lib.rs",
        "
        #[cfg(test)]
        mod tests {
            @@ok rust
            #[tokio::test]
            async fn a() {}
            #[test]
            @@skipped rust
            #[ignore = \"slow\"]
            fn b() {}
            #[test]
            fn c() {
                @@ok rust block
                assert!(true);
            }
            proptest! {
                @@ok property
                #[test]
                fn d(n in 0..9) { assert!(n < 9); }
            }
        }",
    );
    repo.run(&["spec", "write"]).shows(0, &[]);
    let check = repo.json(&["spec", "check", "--tree"]);
    let found = rows(&check.exits(1).json["findings"], &["kind", "scenario"]);
    let is_expected = |row: &String| {
        ["skipped-test skipped", "doubtful-test doubtful"].iter().any(|it| row.starts_with(it))
    };
    assert!(found.iter().all(is_expected) && found.len() == 14, "{found:#?}");
    assert_eq!(
        (&check.json["totals"]["scenarios"], &check.json["totals"]["proven"]),
        (&21.into(), &12.into())
    );
}

#[test]
fn a_claim_proves_its_scenario_only_while_it_stands() {
    let repo = Repo::new();
    repo.write("specs/cart.md", CART_SPEC)
        .write("cart.py", "def total(a: int, b: int) -> int:\n    return a + b");
    tagged(
        &repo,
        "cart.claims.yaml",
        "
        total:
          claims:
            @@Any order
            - name: commutes
              statement: f(a, b) == f(b, a)
              trials: 40",
    );
    repo.run(&["spec", "write"]).shows(0, &[]);
    repo.run(&["spec", "check"])
        .shows(1, &["cart.claims.yaml:8 proves nothing, as its claim has never been checked"]);
    repo.verify().passes();
    repo.run(&["spec", "check"]).shows(0, &["pass"]);
    repo.run(&["spec", "render"]).shows(0, &[]);
    assert!(repo.read("build/cart.md").contains("Claim `commutes` of `cart.total`, on record as **holds**."));
    repo.commit().replace("cart.py", "a + b", "a - b");
    repo.run(&["spec", "check"]).shows(1, &["its claim is stale: the function has changed"]);
    repo.run(&["spec", "impact"]).shows(0, &["· Any order", "cart.total::commutes  cart.claims.yaml:8"]);
    repo.verify().exits(1);
    repo.run(&["spec", "render"]).shows(0, &[]);
    assert!(repo.read("build/cart.md").contains("_Unproven — its claim is invalidated._"));
    repo.replace("cart.claims.yaml", "40", "41").run(&["spec", "touched"]).shows(1, &["\"pending\":1"]);
}
