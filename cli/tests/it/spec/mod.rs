//! `spec`: the test suite as the living spec.

mod check;
mod editor;
mod impact;
mod languages;
mod pages;
mod review;

use serde_json::Value as Json;

use crate::support::Repo;

const CART_SPEC: &str = "### Requirement: Totals add up\n\nThe cart SHALL sum its lines.\n";
const CART_TEST: &str = r#"// Capability: cart

// Requirement: Totals add up
// Scenario: An empty cart is free
// GIVEN an empty cart
// WHEN it is totalled
// THEN the total
//      is zero
it("is free", () => {
  expect(total([])).toBe(0)
})
"#;

/// One scenario, recorded.
fn cart() -> Repo {
    let repo = Repo::new();
    repo.write("specs/cart.md", CART_SPEC).write("tests/cart.test.ts", CART_TEST);
    repo.run(&["spec", "write"]).shows(0, &["wrote 1 file(s):\n  specs/cart.md\n"]);
    repo
}

/// Writes a file in which each `@@TITLE` line stands for the tags of a scenario of the cart.
fn tagged(repo: &Repo, file: &str, text: &str) {
    let mark = if file.ends_with(".py") || file.ends_with(".yaml") { "#" } else { "//" };
    let expand = |line: &str| match line.split_once("@@") {
        Some((indent, title)) => {
            ["Requirement: Totals add up", &format!("Scenario: {title}"), "THEN it holds"]
                .map(|comment| format!("{indent}{mark} {comment}\n"))
                .concat()
        }
        None => format!("{line}\n"),
    };
    let text: String = repo.write(file, text).read(file).lines().map(expand).collect();
    repo.write_bytes(file, format!("{mark} Capability: cart\n\n{text}").as_bytes());
}

/// For each item of a list, the fields that it has among these, joined by spaces.
fn rows(list: &Json, fields: &[&str]) -> Vec<String> {
    let text = |value: &Json| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let row =
        |item: &Json| Vec::from_iter(fields.iter().filter_map(|&field| item.get(field)).map(text)).join(" ");
    list.as_array().unwrap_or_else(|| panic!("not a list: {list}")).iter().map(row).collect()
}

fn findings(repo: &Repo) -> Vec<String> {
    rows(&repo.json(&["spec", "check"]).json["findings"], &["kind", "reason", "scenario"])
}
