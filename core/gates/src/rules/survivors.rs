//! What a test shows to be left after a cleanup.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Assertion, Expectation, Literal};
use serde::{Deserialize, Serialize};

use super::checks::{assertions, origin};
use super::cleanups::{SIZES, is_cleanup};
use super::code::{Code, DEPTH};
use super::words::has_stem;

/// How the words start that a test of cleanup is likely to have in its title.
const TOPICS: [&str; 17] = [
    "prun",
    "evict",
    "expir",
    "purg",
    "sweep",
    "reap",
    "stale",
    "trim",
    "old",
    "ttl",
    "retention",
    "recent",
    "orphan",
    "idle",
    "limit",
    "exceed",
    "clean",
];

/// What a test asserts once the cleanup has run.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Shown {
    pub asserts: bool,
    pub speaks_of_cleanup: bool,
    pub calls_cleanup: bool,
    something_kept: bool,
    empty_result: bool,
    full_result: bool,
    /// It cleans up once, and expects less than it put in.
    shrinks: bool,
    /// It cleans up something new, and expects that to be empty still.
    idles: bool,
    /// It puts several in, and counts fewer removals than that.
    spares: bool,
}

impl Shown {
    /// Of a test whose expectations cannot be read, and so has the benefit of the doubt.
    pub fn unread() -> Self {
        Self { something_kept: true, full_result: true, ..Self::default() }
    }

    /// Whether it shows that a cleanup keeps something. Where one condition triggers the whole cleanup, what is
    /// left after that is met shows nothing.
    pub fn keeps(self, returns_what_it_keeps: bool, is_triggered: bool) -> bool {
        let kept =
            self.something_kept || if returns_what_it_keeps { self.full_result } else { self.empty_result };
        if is_triggered { kept && !self.shrinks || self.idles } else { kept || self.spares }
    }
}

/// What a test shows, from the first call that looks like cleanup if it makes one.
pub fn shown<'a>(code: &Code<'a>, test: Node<'a>, title: &str) -> Shown {
    let cleanup = code.calls_in(test).find(|call| is_cleanup(call.name)).map(|call| call.node);
    let is_result = |subject: Node<'a>| {
        let mut parts = subject.subtree().take(16).map(|part| origin(code, test, part));
        cleanup.is_some() && parts.any(|part| code.call(part).is_some_and(|call| is_cleanup(call.name)))
    };
    let once = cleanup.filter(|_| code.calls_in(test).filter(|call| is_cleanup(call.name)).count() == 1);
    let supplied = once.map(|cleanup| supplied(code, test, cleanup));
    let speaks_of_cleanup = TOPICS.iter().any(|topic| has_stem(title, topic));
    let mut shown = Shown { speaks_of_cleanup, calls_cleanup: cleanup.is_some(), ..Shown::default() };
    for (node, assertion) in assertions(code, test) {
        shown.asserts = true;
        // A callback runs later than it is written.
        let precedes = |cleanup: Node<'a>| {
            node.id() < cleanup.id()
                && !node.contains(cleanup)
                && code.function_of(node).is_none_or(|function| function.contains(cleanup))
        };
        if cleanup.is_some_and(precedes) {
            continue;
        }
        let (found, is_of_result) = (finds_something(assertion), assertion.subject.is_some_and(is_result));
        if let Some(supplied) = supplied {
            let size = expected_size(code, assertion);
            let removals = match assertion.expects {
                Expectation::Called => Some(1),
                Expectation::Is(Literal::Number(count)) if is_of_result => Some(count as usize),
                _ => size.filter(|_| is_of_result),
            };
            shown.spares |= removals.is_some_and(|count| 0 < count && count < supplied);
            shown.idles |= supplied == 0 && size == Some(0);
            shown.shrinks |= size.is_some_and(|size| size < supplied && (size > 0 || !is_of_result))
                || found == Some(false) && matches!(assertion.expects, Expectation::Contains);
        }
        match (found, is_of_result) {
            (Some(true), true) => shown.full_result = true,
            (Some(false), true) => shown.empty_result = true,
            (Some(true), false) => shown.something_kept = true,
            _ => {}
        }
    }
    shown
}

/// How many items a test is seen to put in before it cleans up: its longest list, or its most repeated call.
fn supplied<'a>(code: &Code<'a>, test: Node<'a>, cleanup: Node<'a>) -> usize {
    let end = cleanup.id() + cleanup.subtree().len();
    let before = || {
        code.within(test).take_while(move |(node, _)| node.id() < end).filter(|(node, _)| *node != cleanup)
    };
    let steps = || {
        let statements = before().filter(|(_, act)| matches!(act, Act::Discard(_)));
        statements.filter_map(|(node, _)| code.call(code.deed(node))).filter(|call| call.node != cleanup)
    };
    let lists = before().filter_map(|(node, act)| match act {
        Act::Collection
            if code.call_given(node).is_none_or(|call| steps().all(|step| step.node != call.node)) =>
        {
            // A record is one item, or options. A table is what a field, or the cleanup, is given.
            let is_table = match code.act(code.user(node).0) {
                Act::Assign { target, .. } if matches!(code.act(target), Act::Name) => {
                    code.call(cleanup).and_then(|call| call.arguments().next()).map(Node::text)
                        == Some(target.text())
                }
                act => matches!(act, Act::Assign { .. }),
            };
            let is_record =
                !is_table && node.named_children().any(|item| matches!(code.act(item), Act::Pair { .. }));
            Some(if is_record { 1 } else { node.named_children().count() })
        }
        Act::Assign { target, .. } if !matches!(code.act(target), Act::Name) => Some(1),
        _ => None,
    });
    let repeats = steps()
        .take(DEPTH)
        .map(|call| steps().filter(|other| other.callee_text() == call.callee_text()).count());
    lists.chain(repeats).max().unwrap_or(0)
}

/// How many items an assertion expects there to be.
fn expected_size<'a>(code: &Code<'a>, assertion: Assertion<'a>) -> Option<usize> {
    let is_size = assertion.subject.is_some_and(|subject| SIZES.is_in(subject.text()));
    match assertion.expects {
        _ if assertion.is_negated => None,
        Expectation::Is(Literal::Empty) => Some(0),
        Expectation::Is(Literal::Number(size)) if is_size => Some(size as usize),
        Expectation::Equal(list) if matches!(code.act(list), Act::Collection) => {
            Some(list.named_children().count())
        }
        _ => None,
    }
}

/// Whether the assertion is that something is there, or that nothing is.
fn finds_something(assertion: Assertion) -> Option<bool> {
    let is_there = match assertion.expects {
        Expectation::Raises => return None,
        Expectation::Called => return assertion.is_negated.then_some(true),
        Expectation::Is(literal) => {
            !matches!(literal, Literal::Empty | Literal::Bool(false) | Literal::Number(0.0))
        }
        _ => true,
    };
    Some(is_there != assertion.is_negated)
}
