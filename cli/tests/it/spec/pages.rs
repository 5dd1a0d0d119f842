//! `spec render`.

use super::*;

#[test]
fn pages_show_each_recorded_scenario_with_its_proof() {
    let repo = cart();
    repo.replace("specs/cart.md", "<!-- /", "- \"Lost\" → tests/lost.test.ts\n<!-- /");
    let pages =
        ["index.md", "spec.md", "cart.md", "tests/cart.test.ts.md"].map(|page| format!("build/{page}"));
    assert_eq!(rows(&repo.json(&["spec", "render"]).json["changed"], &[]).len(), pages.len());
    let [index, whole, capability, code] = pages.map(|page| repo.read(&page));
    let steps = "- **GIVEN** an empty cart\n- **WHEN** it is totalled\n- **THEN** the total is zero";
    let body = format!(
        "## Requirement: Totals add up\n\nThe cart SHALL sum its lines.\n\n### Scenario: An empty cart is free\n\n\
         [tests/cart.test.ts:9](tests/cart.test.ts#an-empty-cart-is-free)\n\n{steps}\n\n### Scenario: Lost\n\n_Unproven"
    );
    assert!(
        capability.starts_with("---\ntitle: cart\n---\n\n<!--") && capability.contains(&body),
        "{capability}"
    );
    assert!(whole.contains(&format!("## cart\n\n{}", body.replace("## ", "### "))), "{whole}");
    assert!(index.contains("(spec.md)") && index.contains("- [cart](cart.md)"), "{index}");
    assert!(code.contains(&format!("`tests/cart.test.ts:9`\n\n{steps}\n\n```ts\nit(\"is free\"")), "{code}");
}

#[test]
fn text_stays_text_and_pages_stay_in_their_folder() {
    let repo = Repo::new();
    repo.write("app/specs/cart.md", &format!("{CART_SPEC}<script>go()</script>\n\n~~~"));
    repo.write("app/specs/a: b.md", "").write("app/specs/index.md", "");
    tagged(&repo, "tests/a (1).test.ts", "@@<img src=x> *bold*\nit('a', () => f(/*\n```\n*/))");
    let run = |args: &[&str]| repo.run(&[&["-C", "app", "spec", "--tests", "../tests"], args].concat());
    run(&["write"]).shows(0, &[]);
    run(&["render"]).shows(0, &["build/index.capability.md", "build/_up/tests/a (1).test.ts.md"]);
    let page = repo.read("app/build/cart.md");
    for text in [
        "&lt;script>go()&lt;/script>",
        "&#126;~~",
        "&lt;img src=x> \\*bold\\*",
        "(_up/tests/a%20%281%29.test.ts#",
    ] {
        assert!(page.contains(text), "{text} is not in {page}");
    }
    assert!(repo.read("app/build/_up/tests/a (1).test.ts.md").contains("````ts\n"));
    assert!(repo.read("app/build/a: b.md").starts_with("---\ntitle: \"a: b\"\n"));
    run(&["render", "--out", "specs"]).shows(2, &["among the capability files"]);
    repo.remove("app/build/_up");
    std::os::unix::fs::symlink(&repo.root, repo.root.join("app/build/_up")).unwrap();
    run(&["render"]).shows(2, &["a link leads out"]);
}
