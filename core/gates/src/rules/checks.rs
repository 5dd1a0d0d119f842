//! What the assertions of a test say, however they are spelt.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Assertion, Expectation, Literal, Purpose, Relation};

use super::code::{Code, DEPTH};

/// Every assertion in a node. One that joins several conditions comes as several.
pub fn assertions<'a>(code: &Code<'a>, node: Node<'a>) -> Vec<(Node<'a>, Assertion<'a>)> {
    let mut found = Vec::new();
    for node in node.subtree().filter(|node| node.is_named()) {
        let mut pending: Vec<_> = code.conduct.assertion(node).into_iter().collect();
        while let Some(assertion) = pending.pop() {
            match simpler(code, assertion).filter(|_| pending.len() < DEPTH) {
                Some(parts) => pending.extend(parts),
                None => found.push((node, assertion)),
            }
        }
    }
    found
}

/// The same assertion, with a level of its subject's or its expectation's syntax taken off.
fn simpler<'a>(code: &Code<'a>, assertion: Assertion<'a>) -> Option<Vec<Assertion<'a>>> {
    let subject = code.bare(assertion.subject?);
    let of = |subject, expects, is_opposite: bool| Assertion {
        subject: Some(subject),
        expects,
        is_negated: assertion.is_negated != is_opposite,
    };
    let purpose = code.call(subject).and_then(|call| code.purpose(call));
    let is_condition =
        purpose == Some(Purpose::TypeTest) || matches!(code.act(subject), Act::Comparison | Act::Not(_));
    let part = match (assertion.expects, code.act(subject)) {
        (Expectation::Equal(name), Act::TypeOf) => {
            let operand = subject.first_named()?;
            match code.literal(name) {
                Some(Literal::Text("undefined")) => of(operand, Expectation::Present, true),
                // A function has no value to compare.
                Some(Literal::Text("function")) => of(operand, Expectation::Other, false),
                _ => of(operand, Expectation::Type(None), false),
            }
        }
        (Expectation::Equal(class), _) if purpose == Some(Purpose::TypeOf) => {
            of(code.call(subject)?.arguments().next()?, Expectation::Type(Some(class)), false)
        }
        (Expectation::Equal(expected), _) => match (code.literal(expected), code.literal(subject)) {
            (Some(literal), _) => of(subject, Expectation::Is(literal), false),
            (None, Some(literal)) => of(expected, Expectation::Is(literal), false),
            (None, None) => return None,
        },
        (Expectation::Is(Literal::Null | Literal::Undefined), _) => of(subject, Expectation::Present, true),
        (Expectation::Is(Literal::Bool(holds)), _) if is_condition => {
            of(subject, Expectation::Truthy, !holds)
        }
        (Expectation::Truthy, Act::Not(inner)) => of(inner, Expectation::Truthy, true),
        (Expectation::Truthy, Act::Logic { left, right, .. }) => {
            return Some(vec![of(left, Expectation::Truthy, false), of(right, Expectation::Truthy, false)]);
        }
        (Expectation::Truthy, Act::Comparison) => match code.links(subject).next()? {
            (left, Relation::Equal | Relation::Identical, right) => {
                of(left, Expectation::Equal(right), false)
            }
            (left, Relation::Unequal | Relation::Distinct, right) => {
                of(left, Expectation::Equal(right), true)
            }
            (_, Relation::In, right) => of(right, Expectation::Contains, false),
            (_, Relation::NotIn, right) => of(right, Expectation::Contains, true),
            (left, Relation::InstanceOf, right) => of(left, Expectation::Type(Some(right)), false),
            (left, ..) => of(left, Expectation::Other, false),
        },
        (Expectation::Truthy, _) if purpose == Some(Purpose::TypeTest) => {
            let mut arguments = code.call(subject)?.arguments();
            of(arguments.next()?, Expectation::Type(arguments.next()), false)
        }
        _ => return None,
    };
    Some(vec![part])
}

/// What a local variable was last given before it is read here. Anything else is itself.
pub fn origin<'a>(code: &Code<'a>, scope: Node<'a>, node: Node<'a>) -> Node<'a> {
    let node = code.bare(node);
    if !matches!(code.act(node), Act::Name) {
        return node;
    }
    let earlier = code.within(scope).take_while(|(other, _)| *other != node);
    let values = earlier.filter_map(|(_, act)| match act {
        Act::Assign { target, value, .. } if target.text() == node.text() => Some(value),
        _ => None,
    });
    values.last().map_or(node, |value| code.bare(value))
}
