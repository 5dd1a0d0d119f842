//! The page as a person meets it. `visit.cjs` drives the browser, and holds what is asserted of the page.

use serde_json::json;

use super::{Served, careless, ledger};
use crate::support::{Repo, Run, checkout};

/// It would end the data's element, ask for a picture, and turn the text after it round.
const HOSTILE: &str = "</script><!--<img src=x onerror=alert(1)>\u{202e}";

/// Something for every view, with hostile text in source, claims, file names and the spec.
fn shop() -> Repo {
    let repo = Repo::with_engines();
    repo.write(".gitignore", "node_modules\n__pycache__");
    repo.write(
        "fees.py",
        &format!("def fee(cents: int) -> int:\n    # {HOSTILE}\n    return 0 if cents >= 75 else 5"),
    );
    repo.write("old.py", "def one() -> int:\n    return 1");
    repo.write("shop/<img src=x>.py", "def two():\n    return 2");
    repo.write("specs/fees.md", &format!("### Requirement: Small orders pay\n\n{HOSTILE}"));
    let tags = format!("# Requirement: Small orders pay\n# Scenario: One cent\n# THEN {HOSTILE}");
    let test = "def test_small():\n    assert fee(1) == 5";
    repo.write("test_fees.py", &format!("# Capability: fees\nfrom fees import fee\n\n{tags}\n{test}"));
    repo.claims(&[
        ("fees.fee::is_free", &format!("f(cents) == 0 or '{HOSTILE}' == ''"), "domain: {cents: [0, 99]}"),
        ("old.one::is_one", "f() == 1", ""),
    ]);
    repo.verify().has(&[("is_free", "falsified")]).supports(&["is_one"]);
    let repo = careless(repo);
    repo.replace("old.py", "1", "2");
    repo.run(&["grade", "fees.py"]).shows(0, &["survived"]);
    repo
}

fn ten_thousand_claims() -> Repo {
    let hundred = |text: &dyn Fn(u32) -> String| String::from_iter((0..100).map(text));
    let claims = hundred(&|n| format!("    - {{name: c{n:02}, statement: f() < {n}}}\n"));
    let repo = Repo::new();
    repo.write("many.py", &hundred(&|n| format!("def f{n:02}() -> int:\n    return 1\n")));
    repo.write("many.claims.yaml", &hundred(&|n| format!("many.f{n:02}:\n  claims:\n{claims}")));
    repo
}

#[test]
fn every_view_shows_its_text_as_text_and_the_keyboard_triages() {
    let (repo, empty, large) = (shop(), Repo::new(), ten_thousand_claims());
    let [exported, empty_page, large_page] = [&repo, &empty, &large].map(|repo| {
        repo.run(&["dashboard", "--out", "../page.html"]).shows(0, &[]);
        repo.root.with_file_name("page.html")
    });
    let served = Served::from(&repo);

    let pages = json!({"served": served.url, "exported": exported, "empty": empty_page, "large": large_page});
    let mut visit = repo.program("node");
    visit.arg(checkout().join("cli/tests/it/dashboard/visit.cjs")).arg(pages.to_string());
    Run::from(visit.output().unwrap()).shows(0, &["visited"]);

    let decisions = ledger(&repo);
    let made: Vec<_> =
        decisions.iter().map(|it| (it["op"].as_str().unwrap(), it["reason"].as_str())).collect();
    let expected = [
        ("approve", None),
        ("deny", Some("<b>not now</b>")),
        ("undo", None),
        ("deny", Some("later")),
        ("sign-off", Some("read")),
        ("reopen", None),
    ];
    assert_eq!(made, expected);
}
