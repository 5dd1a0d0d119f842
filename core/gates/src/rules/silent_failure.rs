//! Handlers that make a failure look like success, or like absence.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Breadth, Literal, Purpose};

use super::code::{Call, Code};
use super::words::{PREDICATES, RELEASES, Vocabulary, brief, words};
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "silent-failure",
    default: Mode::Warn,
    summary: "An empty handler, a swallowed rejection, or a handler that only returns a default",
    help: "catch only the error that you expect, and report or raise the rest",
    explanation: r#"Reports a handler that does nothing, or only returns a default such as null or an empty
list, when it catches everything, or catches a fault in reading, writing or sending data.

A broken system then looks healthy, and corrupt data looks like no data.

It judges what is guarded and how much is caught. Where data is at stake, no comment but a waiver excuses a
handler. It leaves alone errors that are answers (a missing key, file or optional import), predicates, parsers
that declare an optional result, functions named like `try_parse` or `load_or_none`, best-effort cleanup, an
attempt that is followed by another, a side step that moves no data and has a fallback or a comment, input that
is turned away before the real work, and examples.

Bad:

```typescript
export function loadOrders(path: string): Order[] {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch {
    return [];
  }
}
```

Good:

```typescript
export function loadOrders(path: string): Order[] {
  try {
    return JSON.parse(readFileSync(path, "utf8"));
  } catch (error) {
    if (isMissingFile(error)) return [];
    throw error;
  }
}
```"#,
};

/// They say that a function may come back with nothing.
const TENTATIVE: Vocabulary = Vocabulary(
    "try or if safe safely maybe attempt silent silently quiet quietly optional ignore suppress probe \
     detect guess repr inspect",
);
/// Data is lost when one of these fails unnoticed.
const WRITES: Vocabulary =
    Vocabulary("write dump save send post put commit insert upload store persist publish charge");
/// Data is taken to be absent when one of these does.
const LOADS: Vocabulary = Vocabulary("load loads fetch request urlopen download process sync");
/// They do what a function is there for.
const WORK: Vocabulary = Vocabulary(
    "run execute apply dispatch handle handler process start create update compile migrate authenticate",
);
/// More calls than this are no side step.
const MOST_SIDE_CALLS: usize = 3;
/// In words.
const SHORTEST_REASON: usize = 5;
const READS: Vocabulary = Vocabulary("open read query execute");
const PARSES: Vocabulary = Vocabulary("parse load loads deserialize");
const SERVICES: Vocabulary = Vocabulary("requests httpx axios api db database");
/// A function with one of these in its name runs once something has ended or failed, or only gives a sign of life.
const AFTERMATHS: Vocabulary = Vocabulary(
    "close closed shutdown exit cleanup error exception lost wake wakeup ping heartbeat keepalive ack",
);
const CACHES: Vocabulary = Vocabulary("cache cached");
const PLATFORMS: Vocabulary = Vocabulary("os sys platform signal locale ctypes curses navigator intl object");
/// Failing is how these say no.
const PROBES: Vocabulary = Vocabulary("validate verify can is isinstance url resolve access stat getattr");
/// A failure of these loses nothing that the program needs.
const INCIDENTAL: Vocabulary = Vocabulary(
    "log logger console stdout stderr print debug warn require import focus play chmod chown utime setlocale library \
     history telemetry analytics",
);
/// They get ahead of work that will be done again.
const SPECULATIVE: Vocabulary = Vocabulary("prefetch preload warm");

struct Swallowed<'a> {
    node: Node<'a>,
    guarded: Node<'a>,
    body: Node<'a>,
    breadth: Breadth,
}

pub fn examine(code: &Code) -> Vec<Note> {
    let handlers = code.source().filter_map(|(node, act)| {
        let Act::Handler { guarded, caught, body } = act else { return None };
        let classes = caught
            .into_iter()
            .flat_map(Node::subtree)
            .filter(|class| !matches!(code.act(code.user(*class).0), Act::Member { .. }));
        let breadth =
            classes.filter_map(|class| code.name(class)).map(|class| code.conduct.breadth(class)).max();
        Some(Swallowed { node, guarded, body, breadth: breadth.unwrap_or(Breadth::Everything) })
    });
    let rescues = code.calls.iter().filter_map(|call| rescue(code, *call));
    handlers.chain(rescues).filter_map(|handler| judge(code, &handler)).collect()
}

fn rescue<'a>(code: &Code<'a>, call: Call<'a>) -> Option<Swallowed<'a>> {
    let (guarded, handler) = (call.receiver?, call.arguments().last()?);
    let body = match code.act(handler) {
        Act::Function { body, .. } => body,
        _ => Some(handler).filter(|handler| code.name(*handler).is_some_and(is_noop))?,
    };
    // A chain that goes on has a use for the default.
    if code.purpose(call)? != Purpose::Rescue
        || code.call_on(call.node).is_some_and(|next| next.name == "then")
    {
        return None;
    }
    // To drop the result as well is to ask only when it ends.
    if code.call(guarded).is_some_and(|before| before.arguments().any(|it| is_noop(it.text()))) {
        return None;
    }
    // A promise that is kept has others to hear of its failure.
    let scope = code.function_of(call.node).unwrap_or(code.root);
    let is_kept = code.call(guarded).is_none()
        && (!matches!(code.act(guarded), Act::Name) || code.mentions(scope, guarded).count() != 1);
    // What is stored unawaited is there to be waited on, however it ends.
    let (user, whole) = code.user(call.node);
    let is_turn = whole == call.node && matches!(code.act(user), Act::Assign { .. });
    (!is_kept && !is_turn).then_some(Swallowed { node: handler, guarded, body, breadth: Breadth::Everything })
}

fn is_noop(name: &str) -> bool {
    name.eq_ignore_ascii_case("noop")
}

fn judge<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> Option<Note> {
    let default = match code.statements(handler.body)[..] {
        [] => None,
        [only] => match code.act(code.deed(only)) {
            Act::Return(None) => None,
            Act::Jump if handler.breadth == Breadth::Everything => None,
            Act::Return(Some(value)) => Some(default(code, value)?),
            _ if is_noop(only.text()) => None,
            _ => Some(default(code, code.deed(only))?),
        },
        _ => return None,
    };
    let calls: Vec<_> = code.calls_in(handler.guarded).collect();
    let literal = default.map(|(_, literal)| literal);
    let is_innocent = !is_serious(code, handler, &calls, literal)
        || is_best_effort(code, handler, &calls)
        || is_answer(code, handler, literal)
        || is_declared(code, handler, literal)
        || rejects_input(code, handler, literal)
        || default.is_none() && is_retried(code, handler);
    let telling = calls
        .iter()
        .rev()
        .find(|call| WRITES.starts(call.name) || LOADS.starts(call.name))
        .or(calls.iter().find(|call| !is_chained(code, **call)));
    let what = brief(telling.map_or(handler.guarded.text(), |call| call.callee_text()));
    let message = match default {
        Some((text, _)) => format!("a failure of `{what}` is turned into `{text}`, and nothing reports it"),
        None => format!("a failure of `{what}` is swallowed"),
    };
    (!is_innocent).then(|| code.note(handler.node, &what, message))
}

/// Whether it is called on what another call returns.
fn is_chained<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    call.receiver.is_some_and(|receiver| code.call(receiver).is_some())
}

/// Whether what is guarded, and what is caught, leave room for a fault to hide.
fn is_serious<'a>(
    code: &Code<'a>,
    handler: &Swallowed<'a>,
    calls: &[Call<'a>],
    default: Option<Literal>,
) -> bool {
    let any =
        |verbs: Vocabulary| calls.iter().any(|call| verbs.starts(call.name) && call.name != "postMessage");
    let is_remote = calls.iter().any(|call| SERVICES.ends(call.receiver_text()));
    let transfers = is_remote || any(WRITES) || any(LOADS);
    let restores = any(PARSES) && (any(READS) || calls.iter().any(|call| call.name == "getItem"));
    let attempt = attempt(handler);
    // With a branch for success, one kind of failure is the other outcome.
    let has_else = attempt.named_children().last().is_some_and(|last| {
        matches!(code.act(handler.node), Act::Handler { .. })
            && !matches!(code.act(last), Act::Handler { .. } | Act::Finally)
    });
    if handler.breadth == Breadth::Fault && has_else && !transfers {
        return false;
    }
    if !code.is_main_work(attempt) {
        // A longer function can do without a side step, unless data is at stake. A cache can be filled again.
        let is_at_stake = match handler.breadth {
            Breadth::Everything => {
                restores
                    || is_remote
                    || any(WRITES)
                    || any(Vocabulary("fetch load"))
                    || default.is_none() && is_unexplained(code, handler, calls)
            }
            Breadth::Fault => restores && default.is_some(),
            Breadth::Answer => false,
        };
        return is_at_stake && !calls.iter().any(|call| CACHES.is_in(call.callee_text()));
    }
    let names_class = matches!(code.act(handler.node), Act::Handler { caught: Some(_), .. });
    // A default that is returned before the real work turns bad input away.
    let screens_input =
        attempt.next().is_some_and(Node::is_named) && matches!(code.act(handler.guarded), Act::Block);
    let is_followed = attempt.next().is_some_and(|next| code.calls_in(next).next().is_some());
    match (handler.breadth, default) {
        (Breadth::Answer, _) => false,
        _ if restores => true,
        (Breadth::Fault, Some(Literal::Empty)) => transfers || any(READS),
        (Breadth::Fault, None) => {
            transfers || calls.iter().any(|call| is_action(code, *call)) && remark(code, handler) < 2
        }
        (Breadth::Fault, _) => transfers,
        (Breadth::Everything, Some(Literal::Bool(_))) if !names_class => transfers,
        (Breadth::Everything, _) if transfers || any(READS) || any(PARSES) => true,
        (Breadth::Everything, _) if remark(code, handler) >= SHORTEST_REASON => false,
        (Breadth::Everything, Some(_)) if screens_input => waits(code, handler),
        (Breadth::Everything, None) if is_followed && calls.len() > 2 || is_seen_to(code, attempt, calls) => {
            false
        }
        (Breadth::Everything, _) => {
            !calls.iter().all(|call| asks_the_platform(code, *call))
                || matches!(code.act(handler.guarded), Act::Name)
        }
    }
}

fn is_action<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    call.receiver.is_none()
        && !code.conduct.is_plain_type(call.name)
        && matches!(code.act(code.user(call.node).0), Act::Discard(_))
}

fn waits<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    code.within(handler.guarded).any(|(_, act)| matches!(act, Act::Await(_)))
}

/// How many words the longest remark in a handler has. A label or a tool's directive is no remark.
fn remark<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> usize {
    let first = handler.node.span().line;
    let last = first + handler.node.text().matches('\n').count() as u32;
    let remarks = code.comments_on(first, last).filter(|comment| !comment.contains(['=', ':']));
    remarks.map(|comment| words(comment).count()).max().unwrap_or(0)
}

/// Whether a handler drops the failure of real work, with no value to fall back on and no word of why.
fn is_unexplained<'a>(code: &Code<'a>, handler: &Swallowed<'a>, calls: &[Call<'a>]) -> bool {
    let scope = code.function_of(handler.guarded).unwrap_or(code.root);
    let has_fallback = |(_, act)| {
        matches!(act, Act::Assign { target, .. } if code.mentions(scope, target)
            .any(|other| !handler.guarded.contains(other) && code.is_assigned(other)))
    };
    let is_work = waits(code, handler)
        || calls
            .iter()
            .any(|call| WORK.starts(call.name) || is_action(code, *call) && !call.name.starts_with("set"))
        || calls.iter().filter(|call| !asks_the_platform(code, **call)).count() > MOST_SIDE_CALLS;
    matches!(code.act(handler.node), Act::Handler { .. })
        && is_work
        && remark(code, handler) < 2
        && !code.within(handler.guarded).any(has_fallback)
}

/// Whether the work is marked as left to run by itself, or is the file's own and deals with its own failures.
fn is_seen_to<'a>(code: &Code<'a>, attempt: Node<'a>, calls: &[Call<'a>]) -> bool {
    let handles = |(function, act): (Node<'a>, Act<'a>)| {
        matches!((act, calls), (Act::Function { name, .. }, [only]) if name == only.name)
            && code.within(function).any(|(_, act)| matches!(act, Act::Handler { .. }))
    };
    let is_voided = attempt.previous().is_some_and(|operator| operator.kind() == "void");
    is_voided || code.call(attempt).is_some() && code.source().any(handles)
}

/// Whether a function that touches no stored data gives the same default on purpose, for input that is no good.
fn rejects_input<'a>(code: &Code<'a>, handler: &Swallowed<'a>, default: Option<Literal>) -> bool {
    let scope = code.function_of(handler.guarded).unwrap_or(handler.guarded);
    let is_given_too = |(node, act): (Node<'a>, Act<'a>)| {
        matches!(act, Act::Literal(literal) if Some(literal) == default)
            && matches!(code.act(code.user(node).0), Act::Return(_) | Act::If { .. } | Act::Logic { .. })
    };
    code.within(handler.guarded).any(is_given_too) && !code.calls_in(scope).any(touches_data)
}

fn touches_data(call: Call) -> bool {
    [READS, WRITES, LOADS].iter().any(|verbs| verbs.starts(call.name)) && call.name != "loads"
        || call.name == "getItem"
        || SERVICES.ends(call.receiver_text())
}

/// Whether the function's own heading says that it answers so, or it wraps any function in order not to throw.
fn is_declared<'a>(code: &Code<'a>, handler: &Swallowed<'a>, default: Option<Literal>) -> bool {
    let Some(function) = code.function_of(handler.guarded) else { return false };
    let Act::Function { returns, .. } = code.act(function) else { return false };
    let is_answer = match default {
        Some(Literal::Bool(_)) => Vocabulary("bool boolean").is_in(returns),
        Some(Literal::Null | Literal::Undefined) => {
            words(returns).count() > 1 && Vocabulary("none optional null undefined").is_in(returns)
        }
        _ => false,
    };
    let wraps = |outer: Node<'a>| {
        code.name(function).is_some()
            && code.calls_in(handler.guarded).all(|call| code.has_parameter(outer, call.callee_text()))
    };
    is_answer && !waits(code, handler) && !code.calls_in(function).any(touches_data)
        || code.function_of(function).is_some_and(wraps)
}

/// What is guarded, together with its handlers.
fn attempt<'a>(handler: &Swallowed<'a>) -> Node<'a> {
    handler.guarded.ancestors().find(|outer| outer.contains(handler.node)).unwrap_or(handler.guarded)
}

/// Whether it asks for something that may just not be on offer here.
fn asks_the_platform<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    let head = call.receiver_text().split('.').next().unwrap_or_default();
    code.conduct.is_everlasting(head)
        || PLATFORMS.has(head)
        || call.name.starts_with("get") && call.arguments().next().is_none()
}

/// The value as it is written, if it is one that says nothing.
fn default<'a>(code: &Code<'a>, value: Node<'a>) -> Option<(&'a str, Literal<'a>)> {
    let literal = code.literal(value).filter(|literal| match literal {
        Literal::Text(text) => text.is_empty(),
        Literal::Number(number) => [0.0, -1.0].contains(number),
        _ => true,
    });
    Some((code.bare(value).text(), literal?))
}

fn is_best_effort<'a>(code: &Code<'a>, handler: &Swallowed<'a>, calls: &[Call<'a>]) -> bool {
    let is_minor = |call: &Call<'a>| {
        RELEASES.starts(call.name)
            || call.name == "delete"
            || Vocabulary("close valid").is_in(call.name)
            || PROBES.starts(call.name)
            || INCIDENTAL.is_in(call.callee_text())
    };
    let mut outermost = calls.iter().filter(|call| code.call_given(call.node).is_none()).peekable();
    let takes_down = calls.iter().any(|call| Vocabulary("close stop").starts(call.name))
        && !calls.iter().any(|call| READS.starts(call.name) || call.name == "save");
    // A browser may refuse its storage, but what was stored should parse.
    let is_preference = Vocabulary("storage").is_in(handler.guarded.text())
        && calls.iter().any(|call| call.name.ends_with("Item"))
        && !calls.iter().any(|call| matches!(call.name, "parse" | "stringify"));
    let is_unwinding =
        code.around_locally(handler.node).any(|(_, act)| matches!(act, Act::Handler { .. } | Act::Finally));
    let function = code.named_function_of(handler.node).map_or("", |(_, name)| name);
    let is_refillable = CACHES.is_in(&code.place(handler.node))
        && (handler.breadth == Breadth::Fault || calls.iter().any(|call| call.name == "setItem"));
    // A fixed byte that is written to a pipe is a signal, and no data.
    let nudges = handler.breadth == Breadth::Fault
        && matches!(calls, [only] if only.name == "write" && only.arguments().last().and_then(|it| code.literal(it))
            .is_some_and(|it| matches!(it, Literal::Text(text) if text.len() == 1 || text.starts_with('\\'))));
    outermost.peek().is_some() && outermost.all(is_minor)
        || is_refillable
        || nudges
        || takes_down
        || calls.iter().any(|call| SPECULATIVE.starts(call.name) || matches!(call.name, "URL" | "require"))
        || AFTERMATHS.is_in(function)
        || is_preference
        || is_unwinding
        || RELEASES.starts(function) && !Vocabulary("remove cancel").starts(function)
        || code.within(handler.guarded).any(|(_, act)| matches!(act, Act::Import))
}

/// Whether failing is one of the outcomes that the function is there to tell apart.
fn is_answer<'a>(code: &Code<'a>, handler: &Swallowed<'a>, default: Option<Literal>) -> bool {
    let function = code.named_function_of(handler.node).map_or("", |(_, name)| name);
    let is_opposite = |value: Node<'a>| match (code.act(code.bare(value)), default) {
        (Act::Comparison | Act::Not(_) | Act::Logic { .. }, Some(Literal::Bool(_))) => true,
        (Act::Member { name, .. }, Some(Literal::Bool(_))) => name == "ok",
        (Act::Literal(Literal::Bool(said)), _) => {
            default.map_or(said, |default| default == Literal::Bool(!said))
        }
        _ => false,
    };
    let scope = if default.is_some() { code.function_of(handler.guarded) } else { None };
    let tells_outcome = code.within(scope.unwrap_or(handler.guarded)).any(|(_, act)| match act {
        Act::Return(Some(value)) | Act::Function { body: value, .. } => is_opposite(value),
        _ => false,
    });
    let concludes = attempt(handler).next().is_some_and(|next| {
        matches!(code.act(next), Act::Return(Some(value)) if matches!(code.act(value), Act::Comparison))
    });
    tells_outcome
        || concludes
        || PREDICATES.starts(function)
        || PREDICATES.ends(function)
        || TENTATIVE.is_in(function)
}

/// Whether success leaves the function or the loop, so that failure goes on to another attempt or to an error.
fn is_retried<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let Some(attempt) = handler.guarded.parent().filter(|attempt| attempt.contains(handler.node)) else {
        return false;
    };
    let ends_on_success = code.leaves(handler.guarded)
        || code.within(attempt).any(|(node, act)| match act {
            // It only cuts the work short.
            Act::Return(None) if handler.guarded.contains(node) => false,
            Act::Return(_) | Act::Jump => !handler.node.contains(node),
            _ => false,
        });
    // The same call, unguarded, shows that this one is meant to be optional.
    let scope = code.function_of(attempt).unwrap_or(code.root);
    let is_guarded = |call: Call<'a>| {
        let mut followers = code.around_locally(call.node).filter_map(|(outer, _)| outer.next());
        followers.any(|next| matches!(code.act(next), Act::Handler { .. }))
    };
    let is_repeated = |call: Call<'a>| {
        let mut later = code.calls_in(scope).filter(|other| other.node.id() > handler.node.id());
        later.any(|other| other.node.text() == call.node.text() && !is_guarded(other))
    };
    if code.calls_in(handler.guarded).take(1).any(is_repeated) {
        return true;
    }
    let outer = code.around_locally(attempt).take(2).map(|(node, _)| node);
    let mut next =
        [attempt].into_iter().chain(outer).filter_map(|node| node.next().filter(|next| next.is_named()));
    let gives_up = |node| match code.act(node) {
        Act::Return(value) => value.is_none_or(|value| default(code, value).is_some()),
        _ => false,
    };
    let is_looped = code.around_locally(attempt).any(|(_, act)| matches!(act, Act::Loop { .. }));
    ends_on_success && (is_looped || next.any(|node| !gives_up(node)))
}
