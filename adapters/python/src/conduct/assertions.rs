//! The assertions of `assert`, pytest, unittest and mock.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Assertion, Expectation};

pub fn assertion(node: Node<'_>) -> Option<Assertion<'_>> {
    match node.kind() {
        "assert_statement" => {
            Some(Assertion { subject: node.first_named(), expects: Expectation::Truthy, is_negated: false })
        }
        "call" => called(node),
        _ => None,
    }
}

fn called(call: Node<'_>) -> Option<Assertion<'_>> {
    let callee = call.first_named()?;
    let name = callee.child("attribute").unwrap_or(callee).text();
    let mut arguments = call.child("arguments")?.named_children();
    let (subject, second) = (arguments.next(), arguments.next());
    let (expects, is_negated) = match name {
        "assertTrue" | "assert_" => (Expectation::Truthy, false),
        "assertFalse" => (Expectation::Truthy, true),
        "assertIsNotNone" => (Expectation::Present, false),
        "assertIsNone" => (Expectation::Present, true),
        "assertIsInstance" => (Expectation::Type(second), false),
        "assertIn" => (Expectation::Contains, false),
        "assertNotIn" => (Expectation::Contains, true),
        "assertNotEqual" | "assertIsNot" => (Expectation::Equal(second?), true),
        "assert_not_called" | "assert_not_awaited" => (Expectation::Called, true),
        "raises" | "warns" | "deprecated_call" | "fail" => (Expectation::Raises, false),
        _ if !name.starts_with("assert") => return None,
        _ if name.starts_with("assertRaises") => (Expectation::Raises, false),
        _ if name.starts_with("assert_called") => (Expectation::Called, false),
        _ if name == "assertIs"
            || name.ends_with("Equal") && !name.contains("Less") && !name.contains("Greater") =>
        {
            (second.map_or(Expectation::Other, Expectation::Equal), false)
        }
        _ => (Expectation::Other, false),
    };
    Some(Assertion { subject, expects, is_negated })
}
