//! Signs that a swallowed failure is meant, or is dealt with.

use std::iter::successors;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal};

use super::code::{Call, Code};
use super::losses::{DIAGNOSTICS, Loss};
use super::reasons::{gives_reason, is_acknowledged};
use super::swallowed::{Swallowed, default};
use super::words::{PREDICATES, RELEASES, Vocabulary, words};

/// They say that a function may come back with nothing.
const TENTATIVE: Vocabulary = Vocabulary(
    "try or if safe safely maybe attempt silent silently quiet quietly optional ignore suppress effort \
     probe detect guess check",
);
/// A function with one of these in its name runs once something has ended or failed.
const AFTERMATHS: Vocabulary = Vocabulary("close closed shutdown exit cleanup error exception lost");
/// What these handle can be made again.
const CACHES: Vocabulary = Vocabulary("cache cached prefetch preload warm");
/// These watch the program, and must never stop it.
const INSTRUMENTS: Vocabulary = Vocabulary("telemetry metric metrics statsd tracer analytics");
/// A block with one of these expects that a path may not be there.
const WALKS: Vocabulary = Vocabulary("stat lstat access readdir opendir listdir scandir readlink");
/// So many calls show what a block is about.
const FIRST_CALLS: usize = 2;
/// An error so few statements after a handler shows that the guarded step was part of giving up.
const LAST_STEPS: usize = 2;

pub fn is_excused<'a>(code: &Code<'a>, handler: &Swallowed<'a>, loss: Loss) -> bool {
    let is_meant = match loss {
        Loss::Unset(_) => return gives_reason(code, handler),
        Loss::Step | Loss::Blanket => is_acknowledged(code, handler) && !handler.is_whole(code),
        Loss::Stored => rejects_shape(code, handler),
        Loss::Job => is_declared_optional(code, handler) && !handler.calls.iter().any(is_parse),
        _ => false,
    };
    // Any two words pass for a reason, so where data is lost it takes a waiver, which is counted and checked.
    let loses_data = matches!(loss, Loss::Change | Loss::Stored);
    is_meant
        || !loses_data && gives_reason(code, handler)
        || is_best_effort(code, handler)
        || is_expected(code, handler)
        || tells_outcome(code, handler)
        || is_dealt_with(code, handler)
        || is_retried(code, handler)
}

/// Whether it gives null or false on purpose, for a caller to test.
pub fn gives_answer<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let falls_off = handler.is_empty() && handler.attempt.next().is_none_or(|it| !it.is_named());
    !handler.is_plausible()
        && handler.returns_value(code)
        && (!falls_off || is_declared_optional(code, handler))
}

fn is_declared_optional<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    handler.function(code).is_some_and(|(_, returns)| {
        words(returns).count() > 1 && Vocabulary("none optional null undefined").is_in(returns)
    })
}

/// Whether data of the wrong shape is given the same default as data that does not parse.
fn rejects_shape<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let Some((text, _)) = handler.default else { return false };
    let Some(parse) = handler.calls.iter().find(|call| is_parse(call)) else { return false };
    code.within(handler.guarded).any(|(node, act)| {
        matches!(act, Act::Return(Some(value)) if node.id() > parse.node.id() && value.text() == text)
    })
}

fn is_parse(call: &Call) -> bool {
    matches!(call.name, "parse" | "loads")
}

/// Whether the function is one that the program can do without, or that cleans up.
fn is_best_effort<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let function = code.named_function_of(handler.node).map_or("", |(_, name)| name);
    let starts_with = |block, topic: Vocabulary| {
        code.calls_in(block).take(FIRST_CALLS).any(|call| {
            let names = call.receiver.into_iter().chain(call.arguments()).filter_map(|node| code.name(node));
            names.chain([call.name]).any(|name| topic.is_in(name))
        })
    };
    let main = handler.function(code).filter(|_| code.is_main_work(handler.attempt));
    code.around_locally(handler.attempt).any(|(_, act)| matches!(act, Act::Handler { .. } | Act::Finally))
        || TENTATIVE.is_in(function)
        || AFTERMATHS.is_in(function)
        || DIAGNOSTICS.is_in(function)
        || is_aside(&code.place(handler.node))
        || starts_with(main.map_or(handler.guarded, |(body, _)| body), INSTRUMENTS)
        || handler.is_brief() && starts_with(handler.guarded, CACHES)
        || RELEASES.starts(function) && !Vocabulary("remove cancel").starts(function)
}

/// Whether a file, a class or a function of this name is one that the program can do without.
pub fn is_aside(name: &str) -> bool {
    CACHES.is_in(name) || INSTRUMENTS.is_in(name)
}

/// Whether some step fails in the ordinary course of things.
fn is_expected<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let asks_machine = code.within(handler.guarded).any(|(_, act)| match act {
        Act::Literal(Literal::Text(path)) => path.starts_with("/proc/") || path.starts_with("/sys/"),
        _ => matches!(act, Act::Import),
    });
    let is_abortable = |call: &Call<'a>| {
        call.arguments().any(|given| code.name(given).is_some_and(|name| Vocabulary("signal").ends(name)))
    };
    // To throw is their only way to say that a text is not of their kind.
    let recognises = |call: &Call<'a>| Vocabulary("url urlparse regexp").has(call.name);
    // What is being taken down may well be gone already.
    let ends =
        |call: &Call<'a>| Vocabulary("close aclose kill terminate destroy disconnect").starts(call.name);
    let has = |name| handler.calls.iter().any(|call| call.name == name);
    asks_machine
        || handler.calls.iter().any(is_abortable)
        || handler.calls.iter().any(|call| WALKS.starts(call.name))
        || handler.is_brief() && handler.calls.iter().any(recognises) && !has("fetch")
        || handler.calls.last().is_some_and(ends) && !has("open") && !has("commit")
}

/// Whether failing is one of the outcomes that the function is there to tell apart.
fn tells_outcome<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let function = code.named_function_of(handler.node).map_or("", |(_, name)| name);
    let scope = code.function_of(handler.guarded).unwrap_or(handler.guarded);
    let is_verdict = |value: Node<'a>| match code.act(code.bare(value)) {
        Act::Comparison | Act::Not(_) | Act::Logic { is_and: true, .. } | Act::Literal(Literal::Bool(_)) => {
            true
        }
        Act::Member { name, .. } => name == "ok",
        _ => code.call(value).is_some_and(|call| PREDICATES.starts(call.name)),
    };
    let says_no = matches!(handler.default, Some((_, Literal::Bool(_))));
    let gives_verdict = code.within(scope).any(|(node, act)| match act {
        Act::Return(Some(value)) => {
            is_verdict(value) && !handler.node.contains(node) && (says_no || handler.guarded.contains(node))
        }
        Act::Function { body, .. } => says_no && is_verdict(body) && !handler.node.contains(node),
        _ => false,
    });
    let is_declared =
        handler.function(code).is_some_and(|(_, returns)| Vocabulary("bool boolean").ends(returns));
    gives_verdict
        || is_declared && (says_no || handler.is_empty() && code.leaves(handler.guarded))
        || PREDICATES.starts(function)
        || PREDICATES.ends(function)
}

/// Whether the code goes another way after a failure: it skips what follows, tests what it did not get, or is
/// about to fail anyway.
fn is_dealt_with<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let has_else = handler.node.next().is_some_and(|clause| clause.text().starts_with("else"));
    let Some(next) = handler.attempt.next().filter(|next| next.is_named()) else { return has_else };
    let tests_result = |(_, act)| match (act, code.act(code.deed(next))) {
        (Act::Assign { target, .. }, Act::If { condition, .. }) => code
            .mentions(condition, target)
            .any(|it| !matches!(code.act(code.user(it).0), Act::Member { .. })),
        _ => false,
    };
    let later = successors(Some(next), |step| step.next());
    // Some frameworks also raise to redirect.
    let is_error = |step| {
        matches!(code.act(code.deed(step)), Act::Raise(_))
            && code.calls_in(step).next().is_some_and(|made| Vocabulary("error exception").ends(made.name))
    };
    let fails_anyway = || later.take(LAST_STEPS).any(is_error);
    has_else || handler.goes_on && (code.within(handler.guarded).any(tests_result) || fails_anyway())
}

/// Whether success leaves the function or the loop, so that failure goes on to another attempt or to an error.
fn is_retried<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let attempt = handler.attempt;
    let ends_on_success = code.leaves(handler.guarded)
        || code.within(attempt).any(|(node, act)| match act {
            // It only cuts the work short.
            Act::Return(None) if handler.guarded.contains(node) => false,
            Act::Return(_) | Act::Jump => !handler.node.contains(node),
            _ => false,
        });
    let outer = code.around_locally(attempt).take(2).map(|(node, _)| node);
    let mut next =
        [attempt].into_iter().chain(outer).filter_map(|node| node.next().filter(|next| next.is_named()));
    let gives_up = |node| match code.act(node) {
        Act::Return(value) => value.is_none_or(|value| default(code, value).is_some()),
        _ => false,
    };
    let is_looped = code.around_locally(attempt).any(|(_, act)| matches!(act, Act::Loop { .. }));
    handler.default.is_none() && ends_on_success && (is_looped || next.any(|node| !gives_up(node)))
}
