//! Which of a listener and what it listens to lives longer, as far as one file shows.

use std::iter::successors;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Role};

use super::code::{Call, Code};
use super::words::Vocabulary;

/// What emits one of these is about to take its listeners with it.
pub const LAST_EVENTS: Vocabulary = Vocabulary(
    "close closed end exit finish error abort load loaded unload beforeunload pagehide disconnect dispose \
     down",
);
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

/// Whether the owner is, or made, what it listens to, so that the two go together.
pub fn is_own<'a>(code: &Code<'a>, owner: Node<'a>, call: Call<'a>) -> bool {
    let Some(receiver) = call.receiver else { return false };
    let step = |node: &Node<'a>| match code.act(*node) {
        Act::Member { object, .. } | Act::Call { callee: object, .. } => Some(code.bare(object)),
        _ => None,
    };
    let path: Vec<_> = successors(Some(code.bare(receiver)), step).collect();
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
    let makes_it =
        |(_, act)| matches!(act, Act::Assign { target, value, .. } if is_on_path(target) && is_got(value));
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
