//! The page about the gates is made from their own explanations.

use claimant_gates::catalogue::{Catalogue, Listed};
use claimant_gates::policy::mode_name;
use claimant_languages::Adapters;

use crate::support::{Repo, checkout};

const OPENING: &str =
    "<!-- Generated from core/gates. To bring it up to date, run the tests with UPDATE_DOCS=1. -->
# The gates

[`check`](check.md) runs them, and `claimant check --explain GATE` prints a section of this page.

| Gate | Default | Reports |
|---|---|---|
";

#[test]
fn the_page_is_current() {
    let none = Adapters(Vec::new());
    let Catalogue(gates) = Catalogue::of(&none);
    let row = |it: &Listed<'_>| {
        format!("| [`{0}`](#{0}) | {1} | {2} |\n", it.name, mode_name(it.default), it.summary)
    };
    let section = |it: &Listed<'_>| format!("\n## {}\n\n{}\n", it.name, it.explanation.trim());
    let page: String = [OPENING.to_owned()]
        .into_iter()
        .chain(gates.iter().map(row))
        .chain(gates.iter().map(section))
        .collect();
    let path = checkout().join("docs/gates.md");
    if std::env::var_os("UPDATE_DOCS").is_some() {
        std::fs::write(&path, &page).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == page, "run the tests with UPDATE_DOCS=1");
    Repo::new().run(&["check", "--explain", gates[0].name]).shows(0, &[gates[0].explanation.trim()]);
}
