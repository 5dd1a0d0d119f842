//! `spec touched` and `spec review`.

use serde_json::json;

use super::*;

const LEDGER: &str = ".proofspec/reviews.jsonl";
const TOTALS: &str = "b5a6f7112cbf";

fn fetch(repo: &Repo) -> Json {
    repo.json(&["spec", "touched", "--requirement", TOTALS]).exits(0).json.clone()
}

fn judge(repo: &Repo, key: &str, words: &str) -> crate::support::Run {
    repo.run(&[vec!["spec", "review", key], words.split(' ').collect()].concat())
}

#[test]
fn keys_are_proofspecs_and_a_review_settles_only_what_it_judged() {
    let repo = cart();
    repo.remove("tests").commit().git(&["branch", "-M", "live"]).git(&["checkout", "-qb", "topic"]);
    repo.write_bytes("tests/cart.test.ts", CART_TEST.replace('\n', "\r\n").as_bytes());
    let other =
        "// Capability: cli\n// Requirement: A command says which scenarios a change touched\n// Scenario: s";
    repo.write("tests/cli.test.ts", &format!("{other}\nit('a', f)"));
    repo.run(&["spec", "touched"])
        .shows(1, &[r#"{"kind":"summary","base":""#, "891ce322a64d", r#""unmatched":0}"#]);
    let fetched = fetch(repo.remove("tests/cli.test.ts"));
    assert_eq!(
        fetched["spec"],
        json!({"file": "specs/cart.md", "line": 1, "description": "The cart SHALL sum its lines."})
    );
    assert_eq!(
        rows(&fetched["scenarios"], &["key", "from", "to", "changed", "reviewed"]),
        ["704313393592 3 11 both"]
    );

    for (words, reason) in [
        ("--verdict ok --by ada", "must cite"),
        ("--verdict ok --by ada --proves 8", "not part of"),
        ("--verdict ok --proves 10", "who made it"),
        ("--verdict gap --by ada", "needs a note"),
        ("--verdict fine --by ada", "--verdict ok"),
    ] {
        judge(&repo, "704313393592", words).shows(2, &[reason]);
    }
    judge(&repo, TOTALS, "--verdict gap --note no --by ada").shows(2, &["no scenario with the key"]);
    assert!(!repo.exists(LEDGER));
    let line = judge(&repo, "704313393592", "--verdict ok --proves 10 --by ada").stdout;
    let start = r#"{"key":"704313393592","capability":"cart","requirement":"Totals add up","scenario":"An empty cart is free","verdict":"ok","cites":{"line":10,"source":"  expect(total([])).toBe(0)"},"by":"ada","at":""#;
    assert_eq!(line.strip_prefix(start).map(str::len), Some("2026-08-24T04:56:15.243Z\"}\n".len()), "{line}");
    assert_eq!(repo.read(LEDGER), line);
    repo.run(&["spec", "touched", "--format", "text"]).shows(0, &["1 touched, 0 unjudged"]);
    repo.replace("specs/cart.md", "SHALL", "MAY")
        .run(&["spec", "touched", "--format", "github"])
        .shows(1, &["line=3"]);

    repo.commit().remove("tests/cart.test.ts").write("tests/keep.txt", "");
    judge(&repo, "b176300d2691", "--since HEAD --verdict ok --by ada --proves 10").shows(2, &["is gone"]);
    judge(&repo, "b176300d2691", "--since HEAD --verdict ok --by ada").shows(0, &[r#""verdict":"ok","by""#]);
    repo.run(&["spec", "touched", "--since", "HEAD"]).shows(0, &[r#""scenarios":0,"gone":1,"pending":0"#]);
    repo.replace(LEDGER, "\"ok\",\"by\":\"ada\"", "\"ok\",\"by\":\"\"")
        .run(&["spec", "touched"])
        .shows(2, &["reviews.jsonl:2"]);
    repo.remove(LEDGER)
        .write(&format!("{LEDGER}/folder"), "")
        .run(&["spec", "touched"])
        .shows(2, &["cannot read"]);
}

#[test]
fn only_the_blocks_whose_lines_were_written_or_cut_are_touched() {
    let repo = cart();
    let file = "tests/test_é b.py";
    let text = "
        import cart
        # GIVEN a cart
        def test_a():
            made = cart.make()
            @@First
            assert made.one

            @@Last
            assert made.two
            assert made.three";
    tagged(&repo, file, text);
    repo.commit().git(&["config", "diff.context", "9"]).git(&["config", "diff.external", "false"]);
    repo.git(&["config", "color.diff", "always"]).git(&["config", "diff.mnemonicPrefix", "true"]);
    let touched = || rows(&fetch(&repo)["scenarios"], &["scenario", "changed"]);
    repo.replace(file, "    assert made.three\n", "").replace(file, "import cart", "import shop as cart");
    assert_eq!(touched(), ["Last proof"]);
    let unmatched = repo.json(&["spec", "touched", "--unmatched"]).json;
    assert_eq!(
        unmatched["lines"],
        json!([{"file": file, "from": 3, "to": 3, "source": "import shop as cart"}])
    );
    repo.replace(file, "a cart", "any cart");
    assert_eq!(touched(), ["First claim", "Last both"]);
    assert_eq!(rows(&fetch(&repo)["scenarios"][0]["proof"], &["from", "to"]), ["5 6", "10 11"]);

    // A renamed file is new, and none of its scenarios is gone.
    repo.commit().git(&["mv", file, "tests/test_c.py"]);
    repo.run(&["spec", "touched"]).shows(1, &[r#""scenarios":2,"gone":0"#]);
}

#[test]
fn the_reviews_of_two_branches_merge_and_a_shallow_clone_says_what_to_do() {
    let repo = cart();
    repo.run(&["spec", "touched"]).shows(2, &["is not a git repository"]);
    repo.remove("tests").commit().git(&["branch", "-M", "main"]);
    for branch in ["one", "two"] {
        repo.git(&["checkout", "-qb", branch, "main"]).write("tests/cart.test.ts", CART_TEST);
        judge(&repo, "704313393592", &format!("--verdict drift --note no --by {branch}")).shows(0, &[]);
        repo.commit();
    }
    repo.git(&["merge", "-q", "--no-edit", "one"]).run(&["spec", "touched"]).shows(0, &[]);
    assert_eq!(repo.read(LEDGER).lines().count(), 2);
    repo.git(&["clone", "-q", "--depth=1", &format!("file://{}", repo.root.display()), "shallow"]);
    repo.run(&["-C", "shallow", "spec", "touched"]).shows(2, &["shallow clone", "git fetch --unshallow"]);
}
