//! Which of a listener and what it listens to lives longer, as far as one file shows.

use std::iter::successors;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Role};

use super::checks::origin;
use super::code::{Call, Code};
use super::words::Vocabulary;

/// What emits one of these is about to take its listeners with it.
pub const LAST_EVENTS: Vocabulary = Vocabulary(
    "close closed end exit finish error abort load loaded unload beforeunload pagehide disconnect dispose \
     down disconnected disposed destroyed",
);
pub const CALLBACKS: Vocabulary = Vocabulary("register listener handler observer callback watcher");
/// Given one of these, a stream ties the subscription to it.
const SUBSCRIBERS: Vocabulary = Vocabulary("subscriber sub observer subject destination sink");
/// They take over the disposal of what they are given.
const KEEPERS: Vocabulary = Vocabulary("register push add own track");
const STARTUP: Vocabulary = Vocabulary("main bootstrap install");
const PROGRAMS: Vocabulary = Vocabulary("application plugin");
const TEARDOWNS: Vocabulary = Vocabulary("dispose destroy close teardown ngondestroy onmoduledestroy");
const MAKERS: Vocabulary = Vocabulary("create make build new open spawn connect");
/// They hand out what was there before.
const LOOKUPS: Vocabulary = Vocabulary("get use inject find query require resolve instance");
const ATTACHING: Vocabulary =
    Vocabulary("attach bind start mount connect listen subscribe open watch enable activate track");
/// Many come and go on one of these, and it stays.
const HUBS: Vocabulary = Vocabulary("bus emitter events store hub dispatcher broker source target");

/// Whether what is set up here is meant to last as long as the program.
pub fn is_for_life<'a>(code: &Code<'a>, node: Node<'a>) -> bool {
    let Some(class) = code.class_of(node) else {
        return code.named_function_of(node).is_none_or(|(_, name)| STARTUP.starts(name));
    };
    let is_single = code.conduct.role(class) == Role::Singleton
        || code.name(class).is_some_and(|name| PROGRAMS.ends(name));
    is_single && !has_teardown(code, class)
}

pub fn has_teardown<'a>(code: &Code<'a>, class: Node<'a>) -> bool {
    code.within(class).any(|(_, act)| matches!(act, Act::Function { name, .. } if TEARDOWNS.has(name)))
}

/// A value, and each object that it is read or called through.
fn path<'a>(code: &Code<'a>, value: Node<'a>) -> impl Iterator<Item = Node<'a>> {
    successors(Some(code.bare(value)), |node| match code.act(*node) {
        Act::Member { object, .. } | Act::Call { callee: object, .. } => Some(code.bare(object)),
        _ => None,
    })
}

/// Whether a value is put among those that are disposed of together.
pub fn is_registered<'a>(code: &Code<'a>, value: Node<'a>) -> bool {
    code.call_given(value).is_some_and(|keeper| {
        KEEPERS.has(keeper.name.trim_start_matches('_'))
            && keeper.arguments().count() == 1
            && keeper.receiver.is_some_and(|it| {
                matches!(code.act(it), Act::This)
                    || Vocabulary("dispose disposables disposers subscriptions").is_in(it.text())
            })
    })
}

/// Whether a subscription is chained to another, waits for its source to complete, or is to something that a
/// callback was handed, which comes and goes with its listeners.
pub fn ends_with_source<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    let scope = code.class_of(call.node).or(code.function_of(call.node)).unwrap_or(code.root);
    let given = |argument: Node<'a>| match code.act(code.bare(argument)) {
        Act::Assign { value, .. } => value,
        _ => argument,
    };
    let is_subscriber = |argument: Node<'a>| match code.call(origin(code, scope, argument)) {
        Some(maker) => maker.name != "bind" && !CALLBACKS.ends(maker.name) || SUBSCRIBERS.ends(maker.name),
        None => code.name(argument).is_some_and(|name| SUBSCRIBERS.ends(name)),
    };
    let awaits_completion = |argument: Node<'a>| {
        matches!(code.act(argument), Act::Collection)
            && argument.named_children().any(|entry| match code.act(entry) {
                Act::Pair { key, .. } => key == "complete",
                _ => code.name(entry) == Some("complete"),
            })
    };
    let is_handed = |source: Node<'a>| {
        code.around(call.node).any(|(function, _)| {
            code.call_given(function).is_some() && code.has_parameter(function, source.text())
        })
    };
    call.name == "subscribe"
        && call.arguments().take(1).any(|it| is_subscriber(given(it)) || awaits_completion(it))
        || call.receiver.and_then(|receiver| path(code, receiver).last()).is_some_and(is_handed)
}

/// Whether it is reached through a name that the file only reads, and so was there before any of its objects.
pub fn is_global<'a>(code: &Code<'a>, value: Node<'a>) -> bool {
    path(code, value).last().is_some_and(|head| {
        matches!(code.act(head), Act::Name)
            && code
                .mentions(code.root, head)
                .all(|it| matches!(code.act(code.user(it).0), Act::Member { .. }))
    })
}

/// Whether it is started by code that is there to set something up, and not in the course of a longer command.
pub fn is_set_up<'a>(code: &Code<'a>, node: Node<'a>) -> bool {
    let Some(function) = code.function_of(node) else { return false };
    let is_effect =
        code.call_given(function).is_some_and(|hook| Vocabulary("effect mount mounted").ends(hook.name));
    is_effect
        || code.is_main_work(node)
        || code.class_of(node).is_some() && code.function_of(function).is_none()
        || code.named_function_of(node).is_some_and(|(_, name)| ATTACHING.starts(name))
}

/// Whether the owner is, or made, what it listens to, so that the two go together.
pub fn is_own<'a>(code: &Code<'a>, owner: Node<'a>, call: Call<'a>) -> bool {
    let Some(receiver) = call.receiver else { return false };
    let path: Vec<_> = path(code, receiver).collect();
    let is_made = |value| {
        code.call(value)
            .is_some_and(|maker| maker.name.starts_with(char::is_uppercase) || MAKERS.starts(maker.name))
    };
    let is_got = |value| code.call(value).is_some_and(|maker| !LOOKUPS.starts(maker.name));
    let is_on_path = |target: Node<'a>| {
        let is_field = code.function_of(target).is_none();
        path.iter()
            .any(|part| part.text() == target.text() || is_field && code.name(*part) == Some(target.text()))
    };
    let makes_it = |(node, act): (Node<'a>, Act<'a>)| match act {
        Act::Assign { target, value, .. } => is_on_path(target) && is_got(value),
        Act::Member { .. } => node.text() == receiver.text() && is_registered(code, node),
        // A parameter's default.
        Act::Name if code.name(receiver) == Some(node.text()) => {
            let default = node.parent().and_then(|parameter| parameter.named_children().last());
            default.is_some_and(|it| is_made(it) && it.previous().is_some_and(|sign| sign.kind() == "="))
        }
        _ => false,
    };
    matches!(code.act(receiver), Act::This)
        || path.iter().copied().any(is_made)
        || code.within(owner).any(makes_it)
}

/// Whether a class was handed the receiver in order to use it for a while, or imports it.
pub fn is_given<'a>(code: &Code<'a>, class: Node<'a>, receiver: Node<'a>) -> bool {
    let name = code.name(receiver).unwrap_or_default().trim_start_matches(['_', '#']);
    // What a class with no end of its own is built around usually goes when it does.
    let is_set_up = code.named_function_of(receiver).is_some_and(|(function, method)| {
        code.conduct.role(function) == Role::Constructor || ATTACHING.starts(method)
    });
    let may_stay = HUBS.ends(name) || is_set_up && has_teardown(code, class);
    let takes_it = |(function, act): (Node<'a>, Act<'a>)| {
        let Act::Function { name: method, .. } = act else { return false };
        (may_stay || ATTACHING.starts(method))
            && (code.conduct.role(function) == Role::Constructor
                || ATTACHING.starts(method)
                || Vocabulary("init register").starts(method))
            && code.has_parameter(function, name)
    };
    code.is_imported(receiver.text()) || code.within(class).any(takes_it)
}

/// Whether a function outside any class is there to listen to something that is not its own.
pub fn only_listens<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    code.named_function_of(call.node).is_some_and(|(function, name)| {
        (HUBS.ends(call.receiver_text())
            || ATTACHING.starts(name) && code.has_parameter(function, call.receiver_text()))
            && code.function_of(function).is_none()
            && code.is_main_work(call.node)
            && !is_own(code, function, call)
    })
}
