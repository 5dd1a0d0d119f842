//! From the map to a higher grade, with no model.

use super::*;
use crate::support::checkout;

#[test]
fn the_example_is_mapped_signed_off_pinned_merged_and_mapped_again() {
    let repo = Repo::new();
    let example = checkout().join("examples/shop/service");
    for file in [
        "pyproject.toml",
        "src/shop/__init__.py",
        "src/shop/pricing.py",
        "src/shop/shipping.py",
        "claims/pricing.yaml",
    ] {
        repo.write_bytes(file, &std::fs::read(example.join(file)).unwrap());
    }
    repo.write(
        "tests/test_shop.py",
        "
        import unittest

        from shop.pricing import discounted, format_cents, instalments, parse_cents
        from shop.shipping import fee


        class Shop(unittest.TestCase):
            def test_prices(self):
                self.assertEqual(discounted(1000, 10), 900)
                self.assertEqual(instalments(10, 2), [5, 5])
                self.assertEqual(parse_cents(format_cents(150)), 150)

            def test_fee(self):
                self.assertEqual(fee(10000), 0)
        ",
    );
    repo.write("claimant.yaml", "solver: off").run(&["verify"]).shows(0, &[]);
    repo.commit();
    let score = || repo.json(&["grade"]).json["score"].as_f64().unwrap();
    sign_off(&repo, &["map", "--grade"], |finding| finding["source"] == "mutation");
    let before = score();

    let status = repo.json(&["remediate"]).json;
    let units = status["units"].as_array().unwrap();
    assert!(units.iter().all(|unit| unit["commit"].is_string()), "{status:#}");
    assert_eq!(status["ahead"], units.len());
    let changed = git(&repo, &["diff", "--name-only", &format!("..{BRANCH}")]);
    assert_eq!(changed, "tests/test_shop_pricing_pinned.py\ntests/test_shop_shipping_pinned.py");

    repo.git(&["merge", "-q", BRANCH]).run(&["map", "--grade"]);
    let after = score();
    assert!(before < 0.7 && after > 0.9, "{before} to {after}");
    let roadmap = repo.json(&["roadmap"]).json;
    let is_resolved = |unit: &Json| {
        roadmap["units"]
            .as_array()
            .unwrap()
            .iter()
            .any(|it| it["id"] == unit["id"] && it["state"] == "resolved")
    };
    assert!(units.iter().any(is_resolved), "{roadmap:#}");
    assert!(
        units.iter().all(|unit| is_resolved(unit) == (unit["state"] == "committed")),
        "{status:#}\n{roadmap:#}"
    );
    assert_eq!(repo.json(&["remediate", "--status"]).json["units"][0]["merged"], true);
}
