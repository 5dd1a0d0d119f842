//! The assertions of Jest, Vitest, Chai, AVA, tap and `node:assert`.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Assertion, Expectation, Literal};

pub fn assertion(node: Node<'_>) -> Option<Assertion<'_>> {
    if !matches!(node.kind(), "call_expression" | "member_expression")
        || matches!(node.field(), "object" | "function")
    {
        return None;
    }
    // The chain's names, last first, down to the `expect(...)` or the plain name that it starts from.
    let mut names = Vec::new();
    let mut link = node.child("function").unwrap_or(node);
    while link.kind() == "member_expression" {
        names.push(link.child("property")?.text());
        link = link.child("object")?;
    }
    let mut arguments = node.child("arguments").into_iter().flat_map(Node::named_children);
    let first = arguments.next();
    let is_expect = link.child("function").is_some_and(|callee| callee.text().starts_with("expect"));
    let (subject, expected) = match link.text() {
        _ if is_expect => (link.child("arguments")?.first_named(), first),
        _ if names.contains(&"should") => (Some(link).filter(|_| names.last() == Some(&"should")), first),
        "assert" | "t" if node.kind() == "call_expression" => (first, arguments.next()),
        _ => return None,
    };
    let (expects, is_negated) = match names.first() {
        _ if names.contains(&"rejects") => (Expectation::Raises, false),
        Some(&("plan" | "end" | "test" | "teardown" | "after" | "pass")) => return None,
        Some(matcher) => expectation(matcher, expected),
        None if link.text() == "assert" => (Expectation::Truthy, false),
        None => return None,
    };
    Some(Assertion {
        subject,
        expects,
        is_negated: is_negated != names.iter().skip(1).any(|name| *name == "not"),
    })
}

/// What a matcher expects, and whether it expects the opposite.
fn expectation<'a>(matcher: &str, expected: Option<Node<'a>>) -> (Expectation<'a>, bool) {
    let equal = match expected {
        Some(any) if any.text().starts_with("expect.any(") => {
            Expectation::Type(any.child("arguments").and_then(Node::first_named))
        }
        Some(any) if any.text() == "expect.anything()" => Expectation::Present,
        _ => expected.map_or(Expectation::Other, Expectation::Equal),
    };
    match matcher {
        "toBeTruthy" | "ok" | "truthy" | "isOk" | "assert" => (Expectation::Truthy, false),
        "toBeFalsy" | "notOk" | "falsy" | "isNotOk" => (Expectation::Truthy, true),
        "toBeDefined" | "exist" | "exists" | "isDefined" | "isNotNull" => (Expectation::Present, false),
        "toBeUndefined" | "toBeNull" | "undefined" | "null" | "isUndefined" | "isNull" => {
            (Expectation::Present, true)
        }
        "toBeInstanceOf" | "instanceOf" | "instanceof" => (Expectation::Type(expected), false),
        // A function has no value to compare.
        _ if expected.is_some_and(|kind| kind.text().trim_matches(['"', '\'']) == "function")
            && matches!(matcher, "toBeTypeOf" | "typeOf" | "a") =>
        {
            (Expectation::Other, false)
        }
        "toBeTypeOf" | "typeOf" | "a" | "an"
            if expected.is_some_and(|kind| {
                matches!(kind.text().trim_matches(['"', '\'']), "null" | "undefined")
            }) =>
        {
            (Expectation::Present, true)
        }
        "toBeTypeOf" | "typeOf" | "a" | "an" | "isString" | "isNumber" | "isArray" | "isObject" => {
            (Expectation::Type(None), false)
        }
        "toBe" | "toEqual" | "toStrictEqual" | "toHaveLength" | "equal" | "equals" | "eql" | "is"
        | "same" | "strictEqual" | "deepEqual" | "deepStrictEqual" | "lengthOf" => (equal, false),
        "notEqual" | "notStrictEqual" | "notDeepEqual" | "not" => (equal, true),
        "true" | "isTrue" => (Expectation::Is(Literal::Bool(true)), false),
        "false" | "isFalse" => (Expectation::Is(Literal::Bool(false)), false),
        "empty" | "isEmpty" => (Expectation::Is(Literal::Empty), false),
        "toContain" | "toContainEqual" | "toHaveProperty" | "include" | "contain" => {
            (Expectation::Contains, false)
        }
        "toHaveBeenCalledTimes" if expected.is_some_and(|times| times.text() == "0") => {
            (Expectation::Called, true)
        }
        _ if matcher.contains("Called") || matcher.starts_with("called") => (Expectation::Called, false),
        _ if matcher.starts_with("toThrow") || matcher.starts_with("throw") => (Expectation::Raises, false),
        _ => (Expectation::Other, false),
    }
}
