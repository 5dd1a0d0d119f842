//! The assertion macros. Their arguments are tokens, and not expressions.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Assertion, Expectation, Literal};

pub fn assertion(node: Node<'_>) -> Option<Assertion<'_>> {
    let name = node.child("macro").filter(|_| node.kind() == "macro_invocation")?.text();
    if !name.contains("assert") {
        return None;
    }
    let tokens = node.child_of_kind("token_tree")?;
    let inside: Vec<_> = tokens.children().skip(1).filter(|token| token.next().is_some()).collect();
    let mut arguments = inside.split(|token| token.kind() == ",");
    let first = arguments.next()?;
    let spelt = |tokens: &[Node]| tokens.iter().map(|token| token.text()).collect::<String>();
    let (expects, is_opposite) = if name.ends_with("assert_eq") {
        match spelt(arguments.next()?).as_str() {
            "0" => (Expectation::Is(Literal::Number(0.0)), false),
            "None" => (Expectation::Present, true),
            "[]" | "vec![]" => (Expectation::Is(Literal::Empty), false),
            _ => (Expectation::Other, false),
        }
    } else {
        match spelt(first).rsplit('.').next()? {
            "is_some()" => (Expectation::Present, false),
            "is_none()" => (Expectation::Present, true),
            "is_empty()" => (Expectation::Is(Literal::Empty), false),
            call if call.starts_with("contains") => (Expectation::Contains, false),
            _ => (Expectation::Other, false),
        }
    };
    let is_negated = is_opposite != (first.first()?.kind() == "!");
    // Only `name.method()` and `name(...).method()` have a subject that one token names.
    let subject = first.first().copied().filter(|_| first.len() <= 5);
    Some(Assertion { subject, expects, is_negated })
}
