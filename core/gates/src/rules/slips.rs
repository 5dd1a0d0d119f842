//! Assertions of truthiness that were meant to compare: the expected value stands where the message belongs.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Expectation, Literal, Purpose};

use super::checks::origin;
use super::code::Code;
use super::results::{DATA, EXPECTED, is_question};
use super::words::{Vocabulary, words};

const MESSAGES: Vocabulary = Vocabulary("msg message reason hint help error err fail failure failed missing");

/// The first such assertion of a test, with the value that it does not compare.
pub fn slip<'a>(code: &Code<'a>, test: Node<'a>) -> Option<(Node<'a>, Node<'a>)> {
    test.subtree().filter(|node| node.is_named()).find_map(|node| {
        let assertion = code.conduct.assertion(node).filter(|it| !it.is_negated)?;
        let subject = assertion.subject?;
        if !matches!(assertion.expects, Expectation::Truthy | Expectation::Present) {
            return None;
        }
        // Options may follow a function that is to be polled.
        if matches!(code.act(subject), Act::Function { .. }) {
            return None;
        }
        let beside = subject.next().filter(|comma| comma.kind() == ",").and_then(Node::next);
        let of_matcher = || {
            let matcher = code.call(node).filter(|it| matches!(it.name, "toBeTruthy" | "toBeDefined"))?;
            matcher.arguments().next()
        };
        let message = beside.filter(|it| it.is_named()).or_else(of_matcher)?;
        is_expected_value(code, test, code.bare(subject), code.bare(message)).then_some((node, message))
    })
}

fn is_expected_value<'a>(code: &Code<'a>, test: Node<'a>, subject: Node<'a>, message: Node<'a>) -> bool {
    let names = |node: Node<'a>| code.within(node).filter_map(|(part, _)| code.name(part));
    let (asked, given) = (code.name(subject).unwrap_or_default(), code.name(message).unwrap_or_default());
    // What names a part of the subject is there to explain a failure.
    if is_condition(code, origin(code, test, subject)) || names(subject).any(|name| name == message.text()) {
        return false;
    }
    match (code.literal(subject), code.literal(message)) {
        (Some(literal), other) => matches!(literal, Literal::Text(_)) && other.is_none(),
        (_, Some(Literal::Number(_) | Literal::Empty | Literal::Bool(false))) => true,
        (_, Some(Literal::Text(text))) => {
            let is_echo =
                words(text).any(|word| words(subject.text()).any(|it| it.eq_ignore_ascii_case(word)));
            (DATA.ends(asked) || code.call(subject).is_some())
                && !text.contains(' ')
                && !is_echo
                && !MESSAGES.is_in(text)
        }
        _ if matches!(code.act(message), Act::Collection) => names(message).next().is_none(),
        _ if given.is_empty() || MESSAGES.ends(given) => false,
        _ => {
            let is_text = matches!(code.literal(origin(code, code.root, message)), Some(Literal::Text(_)));
            given == asked && message.text() != subject.text()
                || EXPECTED.starts(given) != EXPECTED.starts(asked)
                || given.starts_with(char::is_uppercase) && !is_text
        }
    }
}

/// Whether it is a yes or a no, so that its truth is all there is to assert.
fn is_condition<'a>(code: &Code<'a>, value: Node<'a>) -> bool {
    matches!(
        code.act(value),
        Act::Comparison | Act::Not(_) | Act::Logic { .. } | Act::Literal(Literal::Bool(_))
    ) || code
        .call(value)
        .is_some_and(|call| is_question(call.name) || code.purpose(call) == Some(Purpose::TypeTest))
}
