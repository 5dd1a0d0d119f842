//! `spec check` and `spec write`, on what ProofSpec reads.

use serde_json::json;

use super::*;

#[test]
fn a_spec_that_agrees_passes_and_is_left_alone() {
    let repo = cart();
    let block = "<!-- scenarios: generated -->\n- \"An empty cart is free\" → tests/cart.test.ts\n<!-- /scenarios -->";
    assert_eq!(repo.read("specs/cart.md"), format!("{CART_SPEC}\n{block}\n"));
    // Neither a fixture nor an example with a spec of its own belongs to it.
    repo.write("tests/fixtures/other.ts", &CART_TEST.replace("cart", "other"));
    repo.write("example/specs/cart.md", CART_SPEC).write("example/tests/cart.test.ts", CART_TEST);
    assert_eq!(repo.run(&["spec", "check"]).shows(0, &[]).stdout, "pass\n");
    assert_eq!(repo.run(&["spec", "check", "--json"]).stdout, "{\"status\":\"pass\",\"findings\":[]}\n");
    assert_eq!(repo.run(&["spec", "--pretty", "write", "--json"]).stdout, "{\n  \"changed\": []\n}\n");
    repo.run(&["spec", "check", "--tree"]).shows(0, &["1 capability, 1 requirement, 1 scenario, 1 proven"]);
    repo.run(&["spec"]).shows(0, &["Usage: claimant spec"]);
    assert!(!repo.exists(".claimant"));
}

#[test]
fn drift_is_reported_in_proofspecs_order_and_shape() {
    let repo = cart();
    let extra =
        "- \"Lost\" → tests/lost.test.ts\n<!-- /scenarios -->\n### Requirement: Bare\n### Requirement: Bare";
    repo.replace("specs/cart.md", "<!-- /scenarios -->", extra).remove("tests/cart.test.ts");
    repo.write("tests/moved.test.ts", CART_TEST).write("tests/twin.test.ts", CART_TEST);
    repo.write(
        "tests/odd.test.ts",
        "// Capability: cart\n// Scenario: \u{ff5e}\n// Requirement: New\nit('a', f)",
    );
    repo.write("tests/orphan.test.ts", &CART_TEST.replace("Capability", "No"));
    repo.write("tests/untagged.test.ts", "// AND so on\nit('a', f)");
    tagged(&repo, "tests/late.test.ts", "@@\u{ff5e}\nit('a', f)\n@@😀\nit('b', f)");
    assert_eq!(
        findings(&repo),
        [
            "unreadable and-step",
            "no-capability An empty cart is free",
            "duplicate-scenario An empty cart is free",
            "unknown-requirement \u{ff5e}",
            "uncovered-requirement",
            "scenario-added \u{ff5e}",
            "scenario-added 😀",
            "scenario-added \u{ff5e}",
            "scenario-removed Lost",
            "scenario-moved An empty cart is free",
            "no-steps \u{ff5e}",
            "duplicate-requirement",
        ]
    );
    let moved = r#"{"kind":"scenario-moved","capability":"cart","requirement":"Totals add up","scenario":"An empty cart is free","from":"tests/cart.test.ts","to":"tests/moved.test.ts","line":9}"#;
    repo.run(&["spec", "check", "--json"]).shows(1, &["{\"status\":\"fail\"", moved]);
    repo.run(&["spec", "check", "--format", "quickfix"]).shows(
        1,
        &[
            "tests/moved.test.ts:9:E: cart › Totals add up › An empty cart is free: claimed by",
            "tests/moved.test.ts:9:E: cart › Totals add up › An empty cart is free: recorded against",
            "specs/cart.md:7:E: cart › Totals add up › Lost:",
            "specs/cart.md:9:E: cart › Bare: declared, but no test proves it\n",
            "specs/cart.md:10:W: cart › Bare:",
        ],
    );
    let diagnostics = repo.run(&["spec", "check", "--format", "diagnostics"]).stdout;
    let diagnostic = &serde_json::from_str::<Json>(&diagnostics).unwrap()["diagnostics"][9];
    assert_eq!(
        rows(&json!([diagnostic]), &["severity", "source", "code", "file"]),
        ["1 proofspec scenario-moved tests/moved.test.ts"]
    );
    assert_eq!(diagnostic["range"]["start"], json!({"line": 8, "character": 0}));
    repo.run(&["spec", "check", "--format", "github"]).shows(1, &["::error file=tests/moved.test.ts,line=9"]);
}

#[test]
fn a_file_that_cannot_be_read_fails_the_check_and_stops_a_write() {
    let repo = cart();
    let before = repo.read("specs/cart.md");
    repo.replace("tests/cart.test.ts", "total([])", "total([)");
    tagged(&repo, "tests/mixed.test.ts", "// Capability: two\n@@A\nit('a', () => {\n  @@B\n  f()\n})");
    let found = findings(&repo);
    assert_eq!(
        found[..3],
        ["unreadable syntax-error", "unreadable second-capability", "unreadable mixed-placement"]
    );
    let refused = repo.run(&["spec", "write", "--json"]);
    refused.shows(2, &["{\"error\":\"cannot write: tests/cart.test.ts:10 ", "(and 2 more)"]);
    assert_eq!((repo.read("specs/cart.md"), refused.stderr), (before, String::new()));
    assert!(
        repo.run(&["spec", "check", "--tests", "nowhere"])
            .shows(2, &[])
            .stdout
            .starts_with("nowhere could not")
    );
    repo.remove("tests").run(&["spec", "check"]).shows(2, &["tests could not be read"]);
    repo.remove("specs").run(&["spec", "check"]).shows(2, &["specs could not be read"]);
}

#[test]
fn tags_that_prove_nothing_are_named_and_keep_their_entries() {
    let repo = cart();
    tagged(
        &repo,
        "tests/loose.spec.tsx",
        "
        const real = await vi.importActual<typeof import('./a')>('./a')
        @@On one line
        it('a', () => { expect(<b />).toBe(1) })
        @@Above a group
        describe('b', () => {
          it('c', () => {
            if (x) {
              @@Nested
              f()
            }
          })
        })
        // Scenario: Half
        it('d', f)
        const text = `
        @@In a string
        `",
    );
    repo.replace("tests/cart.test.ts", "\nit(", "\n\nit(").run(&["spec", "write"]).shows(0, &[]);
    let strays = ["An empty cart is free", "Above a group", "Nested", "Half"]
        .map(|title| format!("stray-tag {title}"));
    assert_eq!(
        findings(&repo),
        [&["scenario-removed An empty cart is free".to_owned()], &strays[..]].concat()
    );
    repo.remove("tests/loose.spec.tsx").write("tests/cart.test.ts", &CART_TEST.replace(": cart", ": carts"));
    repo.run(&["spec", "write"]).shows(0, &[]);
    repo.run(&["spec", "check"])
        .shows(1, &["tests/cart.test.ts:1: the capability `carts` has no file; did you mean `cart`?"]);
}

#[test]
fn a_capability_file_keeps_its_line_endings_and_its_mark() {
    let repo = cart();
    let written = repo.read("specs/cart.md");
    for ending in ["\r\n", "\r"] {
        let saved = |text: &str| format!("\u{feff}{}", text.replace('\n', ending));
        repo.write_bytes("specs/cart.md", saved(CART_SPEC).as_bytes());
        repo.write_bytes("tests/cart.test.ts", saved(CART_TEST).as_bytes());
        repo.run(&["spec", "write"]).shows(0, &["wrote 1"]);
        assert_eq!(repo.read("specs/cart.md"), saved(&written));
        assert!(findings(&repo).is_empty());
    }
}

#[test]
fn configured_folders_hold_from_anywhere_below() {
    let repo = Repo::new();
    repo.write("claimant.yaml", "spec: {specs: [docs, more], tests: [web/checks, api]}");
    repo.write("docs/cart.md", CART_SPEC).write("more/later.md", CART_SPEC).write("web/package.json", "{}");
    repo.write("web/checks/cart.test.ts", CART_TEST).write("other/cart.test.ts", CART_TEST);
    tagged(&repo, "api/test_a.py", "@@Served\ndef test_a(): pass");
    repo.run(&["-C", "web", "spec", "write"]).shows(0, &["docs/cart.md", "more/later.md"]);
    assert!(repo.read("docs/cart.md").contains("→ web/checks/cart.test.ts\n- \"Served\" → api/test_a.py\n"));
    assert!(findings(&repo).is_empty());
    repo.run(&["spec", "check", "--tests", "./api/", "--tests", "other"])
        .shows(1, &["now proven at other/cart"]);
}
