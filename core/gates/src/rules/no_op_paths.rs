//! Conditional cleanup that no test shows to keep anything.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Assertion, Expectation, Literal, Purpose, Relation};
use serde::{Deserialize, Serialize};

use super::checks::{assertions, origin};
use super::code::{Call, Code, DEPTH};
use super::outline::Kind;
use super::words::{Vocabulary, words};
use super::world::{Place, World};
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "no-op-paths",
    default: Mode::Block,
    summary: "Conditional cleanup with no test that anything is kept",
    help: "add a test in which the condition is not met, and assert that what was there still is",
    explanation: r#"Reports a function that prunes, evicts, expires or purges under a condition, when no test
that reaches it, directly or through its callers, asserts that something is still there afterwards or that
nothing was removed.

Tests of cleanup tend to check that the stale entry goes. They still pass when everything goes. Where
one condition triggers the whole cleanup, a test that is seen to meet it does not count.

It judges assertions, not titles. It leaves alone cleanup that has no condition, that only asks whether the thing
to remove exists, what kind of file it is or which mode is set, or that removes nothing, and examples, fixtures
and scripts. Where other code calls it by a route that cannot be followed from any test, the tests of its module
count.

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
const REMOVERS: Vocabulary =
    Vocabulary("remove delete clear clean drop discard flush invalidate abort cancel close pop");
const STALE: Vocabulary = Vocabulary(
    "up if expired stale old oldest older idle unused dead inactive outdated completed finished orphans orphaned excess",
);
const QUALIFIERS: Vocabulary = Vocabulary("maybe do run auto try perform check and");
const REMOVALS: Vocabulary = Vocabulary(
    "pop popitem popleft remove delete del discard clear splice shift unlink rm rmtree rmdir truncate drain \
     evict drop",
);
const FILE_REMOVALS: Vocabulary = Vocabulary("unlink rm rmtree rmdir");
const EXISTENCE: Vocabulary = Vocabulary("has exists contains includes hasattr isinstance get empty len");
/// They only pick how to remove it.
const FILE_KINDS: Vocabulary = Vocabulary("isfile isdir isdirectory islink issymlink issymboliclink");
const AGES: Vocabulary = Vocabulary("now age mtime ctime cutoff expiry expires expiration ttl");
const SIZES: Vocabulary = Vocabulary("len length size index idx");
const STATES: Vocabulary = Vocabulary("expired stale idle full dead done closed alive active");

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cleanup {
    unit: u32,
    removal: Removal,
    /// One condition decides whether anything goes at all.
    is_triggered: bool,
    note: Note,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Removal {
    /// Whatever it returns is what it removed.
    InPlace,
    /// It returns what it keeps, and changes nothing.
    Selection,
}

/// What a test asserts once the cleanup has run.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Shown {
    pub asserts: bool,
    something_kept: bool,
    empty_result: bool,
    full_result: bool,
    /// It cleans up once, and expects less than it put in.
    shrinks: bool,
    /// It cleans up something new, and expects that to be empty still.
    idles: bool,
}

impl Shown {
    /// Of a test whose expectations cannot be read, and so has the benefit of the doubt.
    pub fn unread() -> Self {
        Self { something_kept: true, full_result: true, ..Self::default() }
    }
}

fn is_cleanup(name: &str) -> bool {
    let mut rest = words(name).skip_while(|word| QUALIFIERS.has(word));
    let Some(verb) = rest.next() else { return false };
    // Alone, `trim` is of text.
    CLEANUPS.has(verb)
        || verb == "trim" && rest.next().is_some()
        || REMOVERS.has(verb)
            && rest.take_while(|word| !word.eq_ignore_ascii_case("by")).any(|word| STALE.has(word))
}

/// Whether its name says only that it removes, and its loop that age decides.
fn clears_by_age<'a>(code: &Code<'a>, name: &str, body: Node<'a>) -> bool {
    let is_age = |node: Node<'a>| {
        code.links(node).any(|(_, relation, _)| relation.is_ordering())
            && AGES.is_in(node.text())
            && code.around_locally(node).any(|(_, act)| matches!(act, Act::Loop { .. }))
    };
    REMOVERS.starts(name)
        && code.within(body).any(|(node, act)| matches!(act, Act::Comparison) && is_age(node))
}

pub fn examine(code: &Code, homes: &[u32]) -> Vec<Cleanup> {
    let cleanups = code.source().filter_map(|(node, act)| {
        let Act::Function { name, body, .. } = act else { return None };
        let removal = (is_cleanup(name) || clears_by_age(code, name, body)).then(|| removal(code, name, body))??;
        let is_triggered = code.statements(body).into_iter().any(|statement| {
            matches!(code.act(code.deed(statement)), Act::If { condition, .. } if decides(code, condition, ""))
        });
        let message = format!("no test shows that `{}` keeps what it should not remove", code.place(node));
        Some(Cleanup { unit: homes[node.id()], removal, is_triggered, note: code.note(node, "", message) })
    });
    cleanups.collect()
}

/// How the code removes things under a condition, if it does.
fn removal<'a>(code: &Code<'a>, name: &str, body: Node<'a>) -> Option<Removal> {
    let filter = code.within(body).map(|(node, _)| node).find(|node| is_filter(code, *node));
    let is_filtered = |value: Node<'a>| {
        filter.is_some_and(|filter| {
            origin(code, body, value).contains(filter)
                || gathered(code, filter).any(|list| list == value.text())
        })
    };
    let mut selects = filter.is_some() && !matches!(code.act(body), Act::Block);
    for (node, act) in code.within(body) {
        let removes = match act {
            // To drop a field is to edit a record, and not to thin out a collection.
            Act::Delete => !node.named_children().all(|it| matches!(code.act(it), Act::Member { .. })),
            Act::Call { .. } if is_filter(code, node) => {
                matches!(code.act(code.user(node).0), Act::Discard(_))
            }
            Act::Call { .. } => code.call(node).is_some_and(|call| {
                if call.receiver.is_some() { REMOVALS } else { FILE_REMOVALS }.starts(call.name)
            }),
            Act::Assign { target, value, .. } if matches!(code.act(target), Act::Name) => {
                let is_own = code
                    .mentions(body, target)
                    .any(|other| other.id() < node.id() && code.is_assigned(other));
                is_filtered(value) && code.mentions(value, target).next().is_some() && !is_own
            }
            Act::Assign { target, value, .. } => {
                let forgets =
                    code.literal(value) == Some(Literal::Null) && Vocabulary("expire evict").starts(name);
                forgets || is_filtered(value) || shortens(code, target, value)
            }
            _ => false,
        };
        selects |= matches!(act, Act::Return(Some(value)) if is_filtered(value));
        selects |= matches!(act, Act::Return(Some(value)) if is_tail(code, value) && is_conditional(code, body, node));
        let follows_filter = filter.is_some_and(|filter| filter.id() < node.id() || node.contains(filter));
        if removes && (follows_filter || is_conditional(code, body, node)) {
            return Some(Removal::InPlace);
        }
    }
    (selects && !Vocabulary("trim").starts(name)).then_some(Removal::Selection)
}

fn is_filter<'a>(code: &Code<'a>, node: Node<'a>) -> bool {
    match code.act(node) {
        Act::Filter(condition) => decides(code, condition, ""),
        Act::If { condition, then } => gathered(code, then).next().is_some() && decides(code, condition, ""),
        Act::Call { .. } => code.call(node).is_some_and(|call| {
            // These only pass over what is missing.
            let is_compacting =
                call.arguments().next().is_some_and(|test| matches!(test.text(), "Boolean" | "None"));
            code.purpose(call) == Some(Purpose::Filter) && !is_compacting
        }),
        _ => false,
    }
}

/// Whether it is a range of a collection, and not one item.
fn is_tail<'a>(code: &Code<'a>, value: Node<'a>) -> bool {
    code.sliced(value).is_some() && (code.call(value).is_some() || value.text().contains(':'))
}

/// The collections that something is added to.
fn gathered<'a>(code: &Code<'a>, node: Node<'a>) -> impl Iterator<Item = &'a str> {
    code.calls_in(node).filter(|call| matches!(call.name, "append" | "push" | "add")).map(Call::receiver_text)
}

/// Whether a collection is replaced by nothing, or by a part of itself.
fn shortens<'a>(code: &Code<'a>, target: Node<'a>, value: Node<'a>) -> bool {
    code.literal(value) == Some(Literal::Empty)
        || code.sliced(value).is_some_and(|whole| whole.text() == target.text())
}

fn is_conditional<'a>(code: &Code<'a>, body: Node<'a>, removal: Node<'a>) -> bool {
    let refuses = |then: Node<'a>| code.within(then).any(|(_, act)| matches!(act, Act::Raise(_)));
    let earlier = code.within(body).take_while(|(node, _)| *node != removal);
    let mut conditions = earlier.filter_map(|(node, act)| match act {
        Act::If { condition, then } if node.contains(removal) || code.leaves(then) && !refuses(then) => {
            Some(condition)
        }
        Act::Loop { condition, .. } if node.contains(removal) && !code.counts_turns(node) => condition,
        _ => None,
    });
    conditions.any(|condition| decides(code, condition, removal.text()))
}

/// Whether a condition tells what goes from what stays: it is asked of each item, or it is about age or size.
fn decides<'a>(code: &Code<'a>, condition: Node<'a>, removal: &str) -> bool {
    let (function, name) = code.named_function_of(condition).unwrap_or((code.root, ""));
    let mut around = code.around(condition).take_while(|(node, _)| *node != function);
    let is_of_each =
        around.any(|(_, act)| matches!(act, Act::Loop { .. } | Act::Filter(_) | Act::Function { .. }));
    let is_measure = |node: Node<'a>| is_of_each || SIZES.is_in(node.text()) || STATES.is_in(node.text());
    // Taking something down is called cleaning up too, and what that asks is no measure.
    let may_take_down = Vocabulary("cleanup up").ends(name);
    let is_threshold = |side: Node<'a>, other: Node<'a>| match code.literal(side) {
        Some(Literal::Null | Literal::Undefined) => false,
        Some(Literal::Number(bound)) => bound > 0.0 || bound == 0.0 && !SIZES.is_in(other.text()),
        _ => true,
    };
    let compares = |(left, relation, right): (Node<'a>, Relation, Node<'a>)| match relation {
        Relation::In | Relation::InstanceOf => false,
        Relation::NotIn => is_of_each && !removal.contains(right.text()),
        _ if !relation.is_ordering() && !is_measure(left) && !is_measure(right) => false,
        _ => is_threshold(left, right) && is_threshold(right, left),
    };
    code.within(condition).any(|(node, act)| match act {
        Act::Comparison => code.links(node).any(compares),
        Act::Call { .. } if !matches!(code.act(code.user(node).0), Act::Comparison | Act::Member { .. }) => {
            code.call(node).is_some_and(|call| {
                !EXISTENCE.is_in(call.name) && !FILE_KINDS.has(&call.name.replace('_', ""))
            }) && (!may_take_down || is_measure(node))
        }
        Act::Name => STATES.ends(node.text()),
        Act::Member { name, .. } => STATES.ends(name) && !removal.contains(node.text()),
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
    let once = cleanup.filter(|_| code.calls_in(test).filter(|call| is_cleanup(call.name)).count() == 1);
    let supplied = once.map(|cleanup| supplied(code, test, cleanup));
    let mut shown = Shown::default();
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

pub fn judge<'a>(world: &World<'a>, file: u32) -> impl Iterator<Item = Note> {
    let examined = world.files[file as usize];
    let is_tested = move |cleanup: &Cleanup| {
        let keeps = |shown: Shown| {
            let result =
                if cleanup.removal == Removal::Selection { shown.full_result } else { shown.empty_result };
            let kept = shown.something_kept || result;
            if cleanup.is_triggered { kept && !shown.shrinks || shown.idles } else { kept }
        };
        let place = Place { file, unit: cleanup.unit };
        let is_called = || {
            let mut users = world.unit(place).name.into_iter().flat_map(|name| world.uses(name));
            users.any(|user| world.unit(user).kind == Kind::Source)
        };
        let module_keeps = || {
            let users = (0..).zip(&world.files).filter(|(other, _)| world.imports(*other, file));
            let mut units = users.flat_map(|(_, user)| &user.facts.outline.units);
            units.any(|unit| unit.kind == Kind::Test && keeps(unit.shows))
        };
        world.is_reached(place, |test| keeps(test.shows))
            || is_called() && !world.is_reached(place, |_| true) && module_keeps()
    };
    let untested = examined.facts.cleanups.iter().filter(move |cleanup| !is_tested(cleanup));
    untested.map(|cleanup| cleanup.note.clone())
}
