//! Where the thing that is listened to comes from, and so whether it outlives the listener's owner.

use std::iter::successors;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Role};

use super::checks::origin;
use super::code::{Call, Code};
use super::handles::{KEEPERS, is_field};
use super::lifetimes::{ATTACHING, Life, SETUP, effect, life, owner, returns_undoing};
use super::words::{RELEASES, Vocabulary};

/// What emits one of these is about to take its listeners with it.
pub const LAST_EVENTS: Vocabulary = Vocabulary(
    "close closed end exit finish error abort load loaded readystatechange unload beforeunload pagehide disconnect dispose \
     down disconnected disposed destroyed destroy detached shutdown sigint sigterm",
);
pub const CALLBACKS: Vocabulary = Vocabulary("register listener handler observer callback watcher");
/// Given one of these, a stream ties the subscription to it.
const SUBSCRIBERS: Vocabulary = Vocabulary("subscriber sub observer subject destination sink");
const DISPOSALS: Vocabulary = Vocabulary("dispose disposables disposers subscriptions subscription subs");
/// They give a view of their receiver.
const DERIVING: Vocabulary = Vocabulary("pipe select as on observe listen");
/// They hand out what was there before.
const LOOKUPS: Vocabulary = Vocabulary("get find query resolve match");
/// A stream that goes through one of these ends by itself, or with its subscriber.
const FINITE: Vocabulary = Vocabulary("take first until once");
/// A framework makes one of these for each view.
const PER_VIEW: Vocabulary = Vocabulary("route ref element el host form control state memo");
const STEPS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// The owner made it or ends it, or it ends by itself.
    Passing,
    /// It lasts as long as the program.
    Global,
    /// The owner was built around it.
    Given,
    Unknown,
}

pub fn source<'a>(code: &Code<'a>, call: Call<'a>) -> Source {
    let owner = owner(code, call.node);
    let Some(receiver) = call.receiver else {
        return if code.is_imported(call.name) { Source::Global } else { Source::Unknown };
    };
    if is_finite(code, receiver) || is_tied(code, owner, call) || is_ended(code, owner, receiver) {
        return Source::Passing;
    }
    // All that an effect did not make is still there when it runs again.
    if let Some(effect) = effect(code, call.node) {
        return if is_made_in(code, effect, call, receiver) { Source::Passing } else { Source::Given };
    }
    // A stream that is asked for by a call is often a single answer.
    let is_answer = call.name == "subscribe"
        && path(code, receiver)
            .take_while(|part| code.call(*part).is_some() || is_callee(code, *part))
            .filter_map(|part| code.call(part))
            .any(|link| LOOKUPS.starts(link.name) && !derives(link.name));
    if is_answer || awaits_completion(code, call) {
        Source::Passing
    } else {
        trace(code, owner, receiver, STEPS)
    }
}

/// Whether an effect makes what it listens to, or is handed it by a callback. A stream works for as long as it
/// has a subscriber, so only a new object counts there.
fn is_made_in<'a>(code: &Code<'a>, effect: Node<'a>, call: Call<'a>, receiver: Node<'a>) -> bool {
    let makes = |maker: Call<'a>| {
        maker.name.starts_with(char::is_uppercase)
            || call.name != "subscribe" && !LOOKUPS.starts(maker.name) && !derives(maker.name)
    };
    let is_handed = |name: Node<'a>| {
        code.around(name)
            .take_while(|(outer, _)| *outer != effect)
            .any(|(outer, _)| code.has_parameter(outer, name.text()))
    };
    let earlier = |value: &Node<'a>| {
        let root = path(code, *value).last()?;
        Some(origin(code, effect, root)).filter(|origin| *origin != root)
    };
    let mut parts = successors(Some(receiver), earlier).take(STEPS).flat_map(|value| path(code, value));
    parts.any(|part| code.call(part).is_some_and(makes) || is_handed(part) || is_finite(code, part))
}

fn derives(method: &str) -> bool {
    DERIVING.starts(method) || Vocabulary("instance").ends(method)
}

fn is_callee<'a>(code: &Code<'a>, node: Node<'a>) -> bool {
    matches!(code.act(code.user(node).0), Act::Call { .. })
}

/// A value, and each object that it is read or called through.
fn path<'a>(code: &Code<'a>, value: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    successors(Some(code.bare(value)), |node| match code.act(*node) {
        Act::Member { object, .. } | Act::Index { object } | Act::Call { callee: object, .. } => {
            Some(code.bare(object))
        }
        _ => None,
    })
}

pub fn is_finite<'a>(code: &Code<'a>, stream: Node<'a>) -> bool {
    code.calls_in(stream)
        .any(|link| FINITE.starts(link.name) || FINITE.ends(link.name) || LAST_EVENTS.ends(link.name))
}

fn trace<'a>(code: &Code<'a>, owner: Node<'a>, value: Node<'a>, steps: usize) -> Source {
    let Some(steps) = steps.checked_sub(1) else { return Source::Unknown };
    if is_finite(code, value) {
        return Source::Passing;
    }
    for part in path(code, value) {
        match code.act(part) {
            Act::Call { .. } => {
                let Some(call) = code.call(part).filter(|it| !derives(it.name)) else {
                    continue;
                };
                return match (call.name, call.arguments().next()) {
                    ("interval", _) => Source::Global,
                    ("fromEvent", Some(target)) => trace(code, owner, target, steps),
                    ("inject", Some(token)) => given(code, token.text(), token),
                    (name, _) if Vocabulary("use").starts(name) && name != "use" => given(code, name, part),
                    // A part goes with the whole.
                    (name, _) if LOOKUPS.starts(name) => {
                        match call.receiver.map(|it| trace(code, owner, it, steps)) {
                            Some(Source::Passing) => Source::Passing,
                            _ => Source::Unknown,
                        }
                    }
                    _ => Source::Passing,
                };
            }
            Act::Member { object, name }
                if matches!(code.act(object), Act::This) && !is_callee(code, part) =>
            {
                return field(code, owner, name, steps);
            }
            Act::Name => return variable(code, owner, part, steps),
            Act::This => return Source::Passing,
            _ => {}
        }
    }
    Source::Unknown
}

fn field<'a>(code: &Code<'a>, class: Node<'a>, name: &str, steps: usize) -> Source {
    let found = code.within(class).filter_map(|(node, act)| match act {
        Act::Assign { target, value, .. }
            if code.name(target).unwrap_or(target.text()) == name && is_field(code, target) =>
        {
            Some(trace(code, class, value, steps))
        }
        Act::Function { .. } if code.conduct.role(node) == Role::Constructor => parameter(code, node, name),
        Act::Call { callee, .. } if callee.text() == "inject" => {
            let declaration = node.parent()?.parent()?;
            declaration.named_children().any(|part| part.text() == name).then_some(Source::Given)
        }
        _ => None,
    });
    found.min().unwrap_or(if name == "props" { Source::Given } else { Source::Unknown })
}

fn variable<'a>(code: &Code<'a>, owner: Node<'a>, name: Node<'a>, steps: usize) -> Source {
    for function in successors(code.function_of(name), |function| code.function_of(*function)).take(STEPS * 2)
    {
        let values = code.within(function).filter_map(|(_, act)| match act {
            Act::Assign { target, value, .. } if target.text() == name.text() => Some(value),
            Act::Assign { target, value, .. }
                if target.named_children().any(|it| it.text() == name.text()) =>
            {
                Some(value).filter(|_| !matches!(code.act(target), Act::Member { .. } | Act::Index { .. }))
            }
            _ => None,
        });
        let assigned = values.take(STEPS).map(|value| match code.act(value) {
            // It is a field that was unpacked, if it is not another name for the object.
            Act::This if code.user(value).0.first_named().is_some_and(|it| it.text() != name.text()) => {
                field(code, owner, name.text(), steps)
            }
            _ => trace(code, owner, value, steps),
        });
        if let Some(source) = assigned.chain(parameter(code, function, name.text())).min() {
            return source;
        }
    }
    let is_outer = |mention| code.function_of(mention).is_none();
    let is_read = |mention| matches!(code.act(code.user(mention).0), Act::Member { .. });
    let is_global = code.conduct.is_everlasting(name.text())
        || code.mentions(code.root, name).any(is_outer)
        || code.mentions(code.root, name).all(is_read);
    if is_global { Source::Global } else { Source::Unknown }
}

/// What a parameter holds, if the function has one of this name.
fn parameter<'a>(code: &Code<'a>, function: Node<'a>, name: &str) -> Option<Source> {
    let Act::Function { body, .. } = code.act(function) else { return None };
    let mut heading = code.within(function).take_while(|(node, _)| *node != body);
    let (found, _) = heading.find(|(node, act)| matches!(act, Act::Name) && node.text() == name)?;
    let has_more = found.next().is_some_and(|sign| sign.text().starts_with([':', '=', '?']));
    let declaration = found.parent().filter(|_| has_more).unwrap_or(found);
    let has_default = declaration.named_children().last().is_some_and(|last| code.call(last).is_some());
    let is_attaching = code.class_of(function).is_some()
        && code.name(function).is_some_and(|it| ATTACHING.has(it) || SETUP.has(it))
        || returns_undoing(code, function);
    let is_built = code.conduct.role(function) == Role::Constructor;
    // What a callback is handed comes and goes with its listeners.
    Some(if has_default || code.call_given(function).is_some() {
        Source::Passing
    } else if is_built && life(code, function) == Life::View {
        given(code, name, declaration)
    } else if is_built || is_attaching {
        Source::Given
    } else {
        Source::Unknown
    })
}

/// What is injected is shared, unless it is made for this one owner.
fn given<'a>(code: &Code<'a>, name: &str, declaration: Node<'a>) -> Source {
    let is_provided = |(_, act)| match act {
        Act::Pair { key: "providers", value } => {
            code.within(declaration).any(|(part, _)| code.mentions(value, part).next().is_some())
        }
        _ => false,
    };
    if PER_VIEW.ends(name) || code.source().any(is_provided) { Source::Passing } else { Source::Given }
}

/// Whether a value is put among those that are disposed of together.
pub fn is_registered<'a>(code: &Code<'a>, value: Node<'a>) -> bool {
    code.call_given(value).is_some_and(|keeper| {
        KEEPERS.has(keeper.name.trim_start_matches('_'))
            && keeper.receiver.is_some_and(|it| match code.act(it) {
                Act::This => keeper.arguments().count() == 1 && !matches!(keeper.name, "push" | "add"),
                _ => DISPOSALS.is_in(it.text()),
            })
    })
}

/// Whether the owner takes down what it listens to, or something that holds it.
fn is_ended<'a>(code: &Code<'a>, owner: Node<'a>, receiver: Node<'a>) -> bool {
    let bare = |name: &'a str| name.trim_start_matches(['_', '#']);
    let names: Vec<_> = path(code, receiver).filter_map(|part| code.name(part)).map(bare).collect();
    let ends_it = |(node, _): (Node<'a>, Act<'a>)| {
        code.name(node).is_some_and(|name| names.contains(&bare(name)) && !code.conduct.is_everlasting(name))
            && (is_registered(code, node)
                || matches!(
                    code.act(code.user(node).0),
                    Act::Member { name: "close" | "destroy" | "dispose", .. }
                )
                || code.call_on(node).is_some_and(|call| {
                    RELEASES.has(call.name) && !Vocabulary("off unsubscribe remove").has(call.name)
                        || matches!(call.name, "complete" | "remove") && call.arguments().next().is_none()
                }))
    };
    code.within(owner).any(ends_it)
}

/// Whether a subscription is chained to another.
fn is_tied<'a>(code: &Code<'a>, owner: Node<'a>, call: Call<'a>) -> bool {
    let Some(first) = call.arguments().next().filter(|_| call.name == "subscribe") else { return false };
    let first = if let Act::Assign { value, .. } = code.act(code.bare(first)) { value } else { first };
    match code.call(origin(code, owner, first)) {
        Some(maker) => {
            let wraps = maker.arguments().take(1).any(|it| matches!(code.act(it), Act::Function { .. }));
            maker.name != "bind" && !wraps && !CALLBACKS.ends(maker.name) || SUBSCRIBERS.ends(maker.name)
        }
        None => code.name(first).is_some_and(|name| SUBSCRIBERS.ends(name)),
    }
}

fn awaits_completion<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    let observer = call.arguments().take(1).filter(|it| matches!(code.act(*it), Act::Collection));
    observer.flat_map(Node::named_children).any(|entry| match code.act(entry) {
        Act::Pair { key, .. } => key == "complete",
        _ => code.name(entry) == Some("complete"),
    })
}
