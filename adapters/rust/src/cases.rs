//! The tests of a Rust file.

use claimant_contract::Span;
use claimant_syntax::cases::TestCase;
use claimant_syntax::{Node, Tree};

use crate::syntax::nodes::{self, attributes};
use crate::syntax::properties;

/// How the path of an attribute that makes a test ends: `#[test]`, `#[tokio::test]`, `#[rstest]`.
const MARKERS: [&str; 6] = ["test", "rstest", "test_case", "proptest", "quickcheck", "wasm_bindgen_test"];

pub fn test_cases<'t>(_file: &str, tree: &'t Tree<'_>) -> Vec<TestCase<'t>> {
    let functions = tree.root().subtree().filter(|node| node.kind() == "function_item");
    let in_macros = properties::tests(tree.root()).into_iter().filter_map(property);
    let mut cases: Vec<_> = functions.filter_map(function).chain(in_macros).collect();
    cases.sort_by_key(|case| case.span.line);
    cases
}

fn function(item: Node<'_>) -> Option<TestCase<'_>> {
    attributes(item).find(|attribute| MARKERS.contains(&name_in(attribute.text())))?;
    let body = item.child("body")?;
    let mut holders = [item].into_iter().chain(item.ancestors().filter(|outer| outer.kind() == "mod_item"));
    Some(TestCase {
        name: nodes::name_of(item)?.to_owned(),
        node: item,
        span: span_of(item),
        body: Some(body),
        statements: nodes::items(body).map(span_of).collect(),
        is_skipped: holders.any(|holder| attributes(holder).any(|it| switches_off(it.text()))),
        caveat: None,
    })
}

/// A function in a `proptest!` block is only tokens, so its body stands for it.
fn property(test: properties::Test<'_>) -> Option<TestCase<'_>> {
    let [_, body] = test.code[..] else { return None };
    test.marker.iter().find(|part| name_in(part.text()) == "test")?;
    let line = test.marker.iter().map(|part| part.span().line).min()?;
    let opens_statement = |token: &Node| token.previous().is_some_and(|it| matches!(it.kind(), "{" | ";"));
    let starts: Vec<_> = body.children().filter(|it| opens_statement(it) || it.kind() == "}").collect();
    let statement =
        |pair: &[Node]| Some(Span { end_line: pair[1].previous()?.span().end_line, ..pair[0].span() });
    Some(TestCase {
        name: test.name.text().to_owned(),
        node: body,
        span: Span { line, ..body.span() },
        body: Some(body),
        statements: starts.windows(2).filter_map(statement).collect(),
        is_skipped: test.marker.iter().any(|part| switches_off(part.text())),
        caveat: None,
    })
}

fn span_of(item: Node) -> Span {
    Span { line: attributes(item).last().unwrap_or(item).span().line, ..item.span() }
}

/// The last segment of an attribute's path.
fn name_in(attribute: &str) -> &str {
    let path = attribute.trim_start_matches(['#', '[']).split(['(', '=', ']']).next().unwrap_or_default();
    path.rsplit("::").next().unwrap_or_default().trim()
}

fn switches_off(attribute: &str) -> bool {
    name_in(attribute) == "ignore" || matches!(attribute, "#[cfg(any())]" | "#[cfg(false)]")
}
