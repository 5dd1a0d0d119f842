//! Conditional cleanup that no test shows to keep anything.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Assertion, Expectation, Literal, Purpose, Relation};
use serde::{Deserialize, Serialize};

use super::checks::{assertions, origin};
use super::code::Code;
use super::words::{Vocabulary, words};
use super::world::{Place, World};
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "no-op-paths",
    default: Mode::Block,
    summary: "Conditional cleanup with no test that anything is kept",
    help: "add a test in which the condition is not met, and assert that what was there still is",
    explanation: r#"Reports a function that prunes, evicts, expires or purges under a condition, when no test that reaches it,
directly or through its callers, asserts that something is still there afterwards or that nothing was removed.

Tests of cleanup tend to check that the stale entry goes. They still pass when everything goes.

It judges assertions, not titles. It leaves alone cleanup that has no condition, that only asks whether the thing
to remove exists, or that removes nothing.

Bad:

```python
def prune(sessions, now):
    for key, expiry in list(sessions.items()):
        if expiry < now:
            del sessions[key]

def test_prune():
    sessions = {"old": 1}
    prune(sessions, now=5)
    assert sessions == {}
```

Good:

```python
def prune(sessions, now):
    for key, expiry in list(sessions.items()):
        if expiry < now:
            del sessions[key]

def test_prune():
    sessions = {"old": 1, "live": 9}
    prune(sessions, now=5)
    assert sessions == {"live": 9}
```"#,
};

const CLEANUPS: Vocabulary = Vocabulary("prune evict expire purge sweep reap cleanup gc vacuum");
/// These clean up only when the name goes on to say what is stale.
const REMOVERS: Vocabulary = Vocabulary("remove delete clear clean drop discard trim flush invalidate");
const STALE: Vocabulary =
    Vocabulary("up if expired stale old oldest older idle unused dead inactive outdated orphans orphaned");
const QUALIFIERS: Vocabulary = Vocabulary("maybe do run auto try perform check and");
const REMOVALS: Vocabulary = Vocabulary(
    "pop popitem popleft remove delete del discard clear splice shift unlink rm rmtree rmdir truncate drain evict",
);
const EXISTENCE: Vocabulary = Vocabulary("has exists contains includes isfile isdir hasattr isinstance get");

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cleanup {
    unit: u32,
    /// It returns what it keeps, and changes nothing.
    is_pure: bool,
    note: Note,
}

/// What a test asserts once the cleanup has run.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Shown {
    pub asserts: bool,
    something_kept: bool,
    empty_result: bool,
    full_result: bool,
}

fn is_cleanup(name: &str) -> bool {
    let mut rest = words(name).skip_while(|word| QUALIFIERS.has(word));
    rest.next()
        .is_some_and(|verb| CLEANUPS.has(verb) || REMOVERS.has(verb) && rest.any(|word| STALE.has(word)))
}

pub fn examine(code: &Code, homes: &[u32]) -> Vec<Cleanup> {
    let cleanups = code.source().filter_map(|(node, act)| {
        let Act::Function { name, body, .. } = act else { return None };
        let is_pure = is_cleanup(name).then(|| removal(code, body))??;
        let message = format!("no test shows that `{}` keeps what it should not remove", code.place(node));
        Some(Cleanup { unit: homes[node.id()], is_pure, note: code.note(node, "", message) })
    });
    cleanups.collect()
}

/// Whether the code only selects what to keep, if it removes anything under a condition.
fn removal<'a>(code: &Code<'a>, body: Node<'a>) -> Option<bool> {
    let is_filter = |node, act| match act {
        Act::Filter(condition) => decides(code, condition, ""),
        Act::Call { .. } => code.call(node).is_some_and(|call| code.purpose(call) == Some(Purpose::Filter)),
        _ => false,
    };
    let first_filter = code.within(body).find(|(node, act)| is_filter(*node, *act)).map(|(node, _)| node);
    let filters =
        |value: Node<'a>| first_filter.is_some_and(|filter| origin(code, body, value).contains(filter));
    let mut is_selection = first_filter.is_some() && !matches!(code.act(body), Act::Block);
    for (node, act) in code.within(body) {
        let removes = match act {
            Act::Delete => true,
            Act::Call { .. } => code.call(node).is_some_and(|call| {
                let is_in_place =
                    is_filter(node, act) && matches!(code.act(code.user(node).0), Act::Discard(_));
                is_in_place || call.receiver.is_some() && REMOVALS.starts(call.name) && !is_cleanup(call.name)
            }),
            Act::Assign { target, value, .. } if !matches!(code.act(target), Act::Name) => {
                code.literal(value) == Some(Literal::Empty)
                    || filters(value)
                    || code.mentions(value, target).any(|old| {
                        matches!(code.act(code.user(old).0), Act::Index { .. })
                            || code.call_on(old).is_some_and(|call| call.name == "slice")
                    })
            }
            Act::Assign { target, value, .. } => {
                filters(value) && code.mentions(value, target).next().is_some()
            }
            Act::Return(Some(value)) => {
                is_selection |= filters(value);
                false
            }
            _ => false,
        };
        let is_selected =
            || first_filter.is_some_and(|filter| filter.id() < node.id() + node.subtree().len());
        if removes && (is_selected() || is_conditional(code, body, node)) {
            return Some(false);
        }
    }
    is_selection.then_some(true)
}

fn is_conditional<'a>(code: &Code<'a>, body: Node<'a>, removal: Node<'a>) -> bool {
    let mut earlier = code.within(body).take_while(|(node, _)| *node != removal);
    earlier.any(|(node, act)| match act {
        Act::If { condition, then } => {
            let gathers = || code.calls_in(then).any(|call| matches!(call.name, "append" | "push" | "add"));
            (node.contains(removal) || code.leaves(then) || gathers())
                && decides(code, condition, removal.text())
        }
        Act::Loop { condition: Some(condition), .. } => {
            node.contains(removal) && !code.counts_turns(node) && decides(code, condition, removal.text())
        }
        _ => false,
    })
}

/// Whether a condition asks more than whether there is something to remove.
fn decides<'a>(code: &Code<'a>, condition: Node<'a>, removal: &str) -> bool {
    code.within(condition).any(|(node, act)| match act {
        Act::Comparison => code.links(node).any(|(left, relation, right)| match relation {
            Relation::In | Relation::InstanceOf => false,
            Relation::NotIn => !removal.contains(right.text()),
            _ => [left, right].iter().all(|side| match code.literal(*side) {
                Some(Literal::Null | Literal::Undefined) => false,
                Some(Literal::Number(bound)) => {
                    bound > 0.0
                        || !Vocabulary("len length size index").is_in(node.text()) && relation.is_ordering()
                }
                _ => true,
            }),
        }),
        Act::Call { .. } => code.call(node).is_some_and(|call| {
            let is_tested = matches!(
                code.act(code.user(node).0),
                Act::If { .. } | Act::Filter(_) | Act::Not(_) | Act::Logic { .. } | Act::Loop { .. }
            );
            is_tested && !EXISTENCE.is_in(call.name) && !Vocabulary("empty len").ends(call.name)
        }),
        Act::Member { name, .. } => {
            STALE.is_in(name) && !removal.contains(node.text())
                || Vocabulary("done closed alive active").ends(name)
        }
        _ => false,
    })
}

/// What a test shows, from the first call that looks like cleanup if it makes one.
pub fn shown<'a>(code: &Code<'a>, test: Node<'a>) -> Shown {
    let cleanup = code.calls_in(test).find(|call| is_cleanup(call.name)).map(|call| call.node);
    let is_result = |subject: Node<'a>| {
        let mut parts = subject.subtree().take(16).map(|part| origin(code, test, part));
        cleanup.is_some() && parts.any(|part| code.call(part).is_some_and(|call| is_cleanup(call.name)))
    };
    let mut shown = Shown::default();
    for (node, assertion) in assertions(code, test) {
        shown.asserts = true;
        if cleanup.is_some_and(|cleanup| node.id() < cleanup.id() && !node.contains(cleanup)) {
            continue;
        }
        match (finds_something(assertion), assertion.subject.is_some_and(is_result)) {
            (Some(true), true) => shown.full_result = true,
            (Some(false), true) => shown.empty_result = true,
            (Some(true), false) => shown.something_kept = true,
            _ => {}
        }
    }
    shown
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

pub fn judge<'a>(world: &World<'a>, file: u32) -> impl Iterator<Item = Note> {
    let untested = world.files[file as usize].facts.cleanups.iter().filter(move |cleanup| {
        !world.is_reached(Place { file, unit: cleanup.unit }, |test| {
            test.shows.something_kept
                || if cleanup.is_pure { test.shows.full_result } else { test.shows.empty_result }
        })
    });
    untested.map(|cleanup| cleanup.note.clone())
}
