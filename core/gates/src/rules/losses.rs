//! Signs that a swallowed failure costs something.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Breadth, Literal};

use super::code::{Call, Code};
use super::silent_failure::Swallowed;
use super::words::{Vocabulary, words};

const READS: Vocabulary = Vocabulary("open read");
pub const PARSES: Vocabulary = Vocabulary("parse load loads deserialize");
const SETTINGS: Vocabulary = Vocabulary("config configuration settings");
pub const SAVES: Vocabulary = Vocabulary("save persist commit upload charge");
pub const SERVICES: Vocabulary = Vocabulary("requests httpx axios api db database client");
/// What is asked of a service, where it changes something.
const CHANGES: Vocabulary = Vocabulary("post put patch update delete create insert write set");
const COMMANDS: Vocabulary = Vocabulary("request send exec execute run call invoke publish submit dispatch");
/// The most statements that are still one thing to do.
const MOST_STEPS: usize = 2;
/// About a line of code, in nodes.
const STEP_NODES: usize = 32;
/// So much code can fail in more ways than its author had in mind.
const MANY_NODES: usize = 4 * STEP_NODES;

/// The call whose failure loses what is saved, or makes what is stored look absent.
pub fn data_at_stake<'a>(
    code: &Code<'a>,
    handler: &Swallowed<'a>,
    calls: &[Call<'a>],
    default: Option<Literal>,
) -> Option<Call<'a>> {
    let is_broad = handler.breadth == Breadth::Everything;
    let is_remote = |call: &Call<'a>| {
        let is_awaited = call.node.parent().is_some_and(|outer| matches!(code.act(outer), Act::Await(_)));
        let is_waited_for = is_awaited || call.node == handler.guarded;
        call.receiver_text().split('.').take(2).any(|part| SERVICES.has(part.trim_matches('_')))
            || matches!(call.name, "fetch" | "urlopen")
            || is_waited_for && Vocabulary("fetch").starts(call.name)
    };
    let saves = |call: &Call<'a>| {
        SAVES.starts(call.name)
            || call.name.starts_with("write") && Vocabulary("file text bytes").is_in(call.name)
            || is_remote(call) && CHANGES.starts(call.name)
    };
    let reads = calls.iter().any(|call| READS.starts(call.name) || call.name == "getItem");
    let is_short = code.is_main_work(handler.attempt());
    calls.iter().copied().find(|call| {
        reads
            && PARSES.starts(call.name)
            && (default.is_some() && (is_broad || is_short)
                || is_broad && is_short && is_plain(code, handler))
            || is_broad && saves(call)
            || is_broad && is_remote(call) && default.is_some() && (is_short || !is_assigned(code, handler))
    })
}

/// Whether it takes any error of several steps, or of the function's main work.
pub fn is_blanket<'a>(
    code: &Code<'a>,
    handler: &Swallowed<'a>,
    calls: &[Call<'a>],
    default: Option<Literal>,
) -> bool {
    let steps = code.statements(handler.guarded).len();
    let is_work = match default {
        // With nothing returned in its place, a value is only sought.
        None if returns_within(code, handler.guarded) => false,
        None => {
            // Steps that only set variables leave them with the values that they had.
            let has_effect = code
                .within(handler.guarded)
                .any(|(node, act)| matches!(act, Act::Discard(_)) && code.call(code.deed(node)).is_some());
            has_effect && handler.guarded.subtree().len() > MANY_NODES
                || code.is_main_work(handler.attempt()) && owner(code, handler).is_some()
        }
        // Null, or a no, can say that something failed.
        Some(Literal::Null | Literal::Undefined | Literal::Bool(_)) => false,
        Some(_) => steps > 1 && code.is_main_work(handler.attempt()),
    };
    handler.breadth == Breadth::Everything
        && matches!(code.act(handler.guarded), Act::Block)
        && is_work
        && !calls.is_empty()
        && !code.within(handler.body).any(|(_, act)| matches!(act, Act::Jump))
}

/// Whether the function does little else, and does not take the step for each of several things.
pub fn is_undivided<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    code.is_main_work(handler.attempt())
        && !code.around_locally(handler.guarded).any(|(_, act)| matches!(act, Act::Loop { .. }))
}

fn returns_within<'a>(code: &Code<'a>, block: Node<'a>) -> bool {
    code.within(block).any(|(_, act)| matches!(act, Act::Return(Some(_))))
}

pub fn returns_value<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let function = code.function_of(handler.guarded);
    code.within(function.unwrap_or(code.root)).any(|(node, act)| {
        matches!(act, Act::Return(Some(_)))
            && code.function_of(node) == function
            && !handler.node.contains(node)
    })
}

/// Whether what is guarded reads a file that matters, writes data out, or hands data to something that it waits for.
pub fn transfers<'a>(code: &Code<'a>, handler: &Swallowed<'a>, calls: &[Call<'a>]) -> bool {
    let has = |verbs: Vocabulary| calls.iter().any(|call| verbs.starts(call.name) || verbs.ends(call.name));
    let sends = |call: &Call<'a>| {
        let is_awaited = call.node.parent().is_some_and(|outer| matches!(code.act(outer), Act::Await(_)));
        let is_output = call.name == "write"
            || handler.breadth == Breadth::Everything
                && (is_awaited || Vocabulary("send").starts(call.name))
                && is_plain(code, handler)
                && !returns_within(code, handler.guarded);
        is_output && call.arguments().any(|given| code.literal(given).is_none())
    };
    let loads = has(READS)
        && handler.guarded.subtree().len() <= MOST_STEPS * STEP_NODES
        && (has(PARSES)
            || SETTINGS.is_in(&code.place(handler.node))
            || has(Vocabulary("open"))
                && code.is_main_work(handler.attempt())
                && code.statements(handler.body).is_empty());
    matches!(code.act(handler.guarded), Act::Block) && (loads || calls.iter().any(sends))
}

/// Whether it takes any error of a request or a command that the function waits for.
pub fn awaits_work<'a>(code: &Code<'a>, handler: &Swallowed<'a>, calls: &[Call<'a>]) -> bool {
    let is_awaited = |call: &Call<'a>| {
        call.node.parent().is_some_and(|outer| matches!(code.act(outer), Act::Await(_)))
            && code.function_of(call.node) == code.function_of(handler.guarded)
            && call.arguments().next().is_some()
            && (COMMANDS.starts(call.name) || CHANGES.starts(call.name))
    };
    let is_optional = code.function_of(handler.guarded).is_some_and(
        |function| matches!(code.act(function), Act::Function { returns, .. } if is_optional(returns)),
    );
    handler.breadth == Breadth::Everything
        && matches!(code.act(handler.guarded), Act::Block)
        && !is_optional
        && !code.within(handler.body).any(|(_, act)| matches!(act, Act::Jump))
        && calls.iter().any(is_awaited)
}

fn is_optional(declared: &str) -> bool {
    words(declared).count() > 1 && Vocabulary("none optional null undefined").is_in(declared)
}

/// Whether what is guarded only fetches a value for the code after it.
fn is_assigned<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    matches!(code.act(handler.guarded), Act::Block)
        && !code.within(handler.guarded).any(|(_, act)| matches!(act, Act::Return(_)))
}

/// Whether what is guarded is a line or two, which the function always runs.
fn is_plain<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let steps = code.statements(handler.guarded).len();
    let mut inside_and_around = code.within(handler.guarded).chain(code.around_locally(handler.guarded));
    steps <= MOST_STEPS
        && handler.guarded.subtree().len() <= MOST_STEPS * STEP_NODES
        && !inside_and_around.any(|(_, act)| matches!(act, Act::If { .. } | Act::Function { .. }))
}

/// The function or the file whose work it is. A function inside another is only a side step of that.
fn owner<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> Option<Node<'a>> {
    let Some(function) = code.function_of(handler.guarded) else { return Some(code.root) };
    (code.name(function).is_some() && code.function_of(function).is_none()).then_some(function)
}

/// Whether all that is guarded is a call, made for its effect, that is given a parameter of the function.
pub fn passes_argument<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let [step] = code.statements(handler.guarded)[..] else { return false };
    let Some((call, owner)) = code.call(code.deed(step)).zip(owner(code, handler)) else { return false };
    let is_effect = matches!(code.act(step), Act::Discard(_))
        || matches!(code.act(code.user(handler.attempt()).0), Act::Discard(_));
    is_effect
        && is_plain(code, handler)
        && call.arguments().any(|given| code.has_parameter(owner, given.text()))
}

/// Whether a short function is there to do what is guarded, so that its caller takes it to be done.
pub fn is_the_job<'a>(
    code: &Code<'a>,
    handler: &Swallowed<'a>,
    calls: &[Call<'a>],
    default: Option<Literal>,
) -> bool {
    let Some(owner) = owner(code, handler) else { return false };
    let (body, returns) = match code.act(owner) {
        Act::Function { body, returns, .. } => (body, returns),
        _ => (owner, ""),
    };
    if !code.is_main_work(handler.attempt()) {
        return false;
    }
    let is_whole = code.statements(body).len() == 1;
    // Null can say that something failed. An empty list cannot be told from a true answer.
    if default == Some(Literal::Empty) && handler.breadth == Breadth::Everything && is_whole {
        return !calls.is_empty();
    }
    if !is_plain(code, handler) || code.within(body).any(|(_, act)| matches!(act, Act::If { .. })) {
        return false;
    }
    let is_optional = is_optional(returns);
    if handler.breadth == Breadth::Fault {
        // To name the error is to expect it, as from a conversion. It is hidden only if it stops real work.
        let is_work = |call: &Call<'a>| {
            SAVES.starts(call.name)
                || default.is_some() && READS.starts(call.name) && call.name != "read"
                || Vocabulary("load fetch").starts(call.name)
                || SERVICES.ends(call.receiver_text())
                || call.name == "write" && call.arguments().all(|given| code.literal(given).is_none())
        };
        let is_deed = passes_argument(code, handler) && calls.iter().all(|call| call.receiver.is_none());
        let is_sought = is_optional || default.is_none() && returns_value(code, handler);
        return is_whole && !is_sought && (is_deed || calls.iter().any(is_work));
    }
    let takes_in = |call: &Call<'a>| {
        (PARSES.starts(call.name) || READS.starts(call.name) && !is_optional)
            && code.call_given(call.node).is_none()
    };
    let delegates = |call: &Call<'a>| {
        call.receiver.is_none_or(|receiver| {
            code.call(receiver).is_none() && call.arguments().all(|given| code.name(given).is_some())
        })
    };
    let picks = |(_, act)| match act {
        Act::Return(Some(value)) => code.call(value).is_none() && code.calls_in(value).next().is_some(),
        _ => false,
    };
    let digs = !calls.iter().all(delegates) || code.within(handler.guarded).any(picks);
    // A lookup may have no answer: its type says so, or it digs for one. Broken data is still not absent data.
    let is_lookup = match default {
        Some(Literal::Null | Literal::Undefined) => is_optional || digs,
        None => is_optional || digs && returns_value(code, handler),
        Some(Literal::Text(_)) => !calls.iter().all(delegates),
        _ => false,
    };
    // A value that is only refined, as in `name = decode(name)`, or that was set before, is its own fallback.
    let refines = code.within(handler.guarded).any(|(_, act)| {
        let Act::Assign { target, value, .. } = act else { return false };
        let is_fallback =
            |it: Node<'a>| value.contains(it) || it.id() < handler.guarded.id() && code.is_assigned(it);
        code.mentions(body, target).any(is_fallback)
    });
    // To read or set a property is to ask whether it is there, and a call on the object alone is housekeeping.
    let computes = code.within(handler.guarded).any(|(node, act)| match act {
        Act::Call { .. } => is_whole || code.within(node).any(|(_, act)| matches!(act, Act::Name)),
        Act::Name => node == handler.guarded,
        _ => is_whole && matches!(act, Act::Index { .. } | Act::Arithmetic { .. }),
    });
    computes && !refines && (!is_lookup || calls.iter().any(takes_in))
}
