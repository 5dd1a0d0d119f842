//! Handlers that make a failure look like success, or like absence.

use claimant_contract::Span;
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

It leaves alone errors that are answers (a missing key, file or optional import), predicates and functions
named like `try_parse` or `load_or_none`, best-effort cleanup, an attempt that is followed by another, input
that is turned away before the real work, and a handler with a comment that gives a reason.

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
     detect guess",
);
/// Data is lost, or taken to be absent, when one of these fails unnoticed.
const TRANSFERS: Vocabulary = Vocabulary(
    "write load loads dump save send post put fetch request urlopen commit insert upload download store \
     persist publish charge process sync",
);
const READS: Vocabulary = Vocabulary("open read query execute");
const SERVICES: Vocabulary = Vocabulary("requests httpx http api db database");
/// Failing is how these say no.
const PROBES: Vocabulary = Vocabulary("validate verify can is isinstance url resolve access stat getattr");
/// A failure of these loses nothing that the program needs.
const INCIDENTAL: Vocabulary = Vocabulary(
    "log logger console print debug warn require import focus play chmod chown utime setlocale library \
     history telemetry analytics",
);
/// They get ahead of work that will be done again.
const SPECULATIVE: Vocabulary = Vocabulary("prefetch preload");
/// A comment near a handler that has one of these is there to explain it.
const EXCUSES: Vocabulary = Vocabulary(
    "intentionally deliberately effort unhandled uncaught forget harmless optional care skip fallback \
     malformed",
);
/// A comment of these words alone gives no reason.
const FILLER: Vocabulary = Vocabulary(
    "ignore ignored ignoring swallow swallowed swallows silent silently error errors exception exceptions \
     failure failures the a an any all it this is to do nothing no op noop empty here just pass on and for \
     now we skip handle later catch oops",
);
const DIRECTIVES: Vocabulary = Vocabulary("claimant pdd todo fixme noqa pragma pylint eslint nosec istanbul");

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
    // A promise that is kept has others to hear of its failure.
    let scope = code.function_of(call.node).unwrap_or(code.root);
    let is_kept = code.call(guarded).is_none()
        && (!matches!(code.act(guarded), Act::Name) || code.mentions(scope, guarded).count() != 1);
    (!is_kept).then_some(Swallowed { node: handler, guarded, body, breadth: Breadth::Everything })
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
        || default.is_none() && is_retried(code, handler)
        || is_explained(code, handler);
    let telling = calls
        .iter()
        .rev()
        .find(|call| TRANSFERS.starts(call.name))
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
    let transfers =
        calls.iter().any(|call| TRANSFERS.starts(call.name) || SERVICES.ends(call.receiver_text()));
    let reads = calls.iter().any(|call| READS.starts(call.name));
    let waits = code.within(handler.guarded).any(|(_, act)| matches!(act, Act::Await(_)));
    let is_action = |call: &Call<'a>| {
        call.receiver.is_none()
            && !code.conduct.is_plain_type(call.name)
            && matches!(code.act(code.user(call.node).0), Act::Discard(_))
    };
    let names_class = matches!(code.act(handler.node), Act::Handler { caught: Some(_), .. });
    // A default that is returned before the real work turns bad input away.
    let screens_input = handler.guarded.parent().and_then(Node::next).is_some_and(Node::is_named)
        && matches!(code.act(handler.guarded), Act::Block);
    match (handler.breadth, default) {
        (Breadth::Answer, _) => false,
        (Breadth::Fault, Some(Literal::Empty)) => transfers || reads,
        (Breadth::Fault, None) => transfers || calls.iter().any(is_action),
        (Breadth::Fault, _) => transfers,
        (Breadth::Everything, Some(Literal::Bool(_))) if !names_class => transfers,
        (Breadth::Everything, Some(_)) if screens_input => transfers || reads || waits,
        (Breadth::Everything, _) => !calls.is_empty() || matches!(code.act(handler.guarded), Act::Name),
    }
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
    outermost.peek().is_some() && outermost.all(is_minor)
        || takes_down
        || calls.iter().any(|call| SPECULATIVE.starts(call.name))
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
    tells_outcome || PREDICATES.starts(function) || PREDICATES.ends(function) || TENTATIVE.is_in(function)
}

/// Whether success leaves the function or the loop, so that failure goes on to another attempt or to an error.
fn is_retried<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let Some(attempt) = handler.guarded.parent().filter(|attempt| attempt.contains(handler.node)) else {
        return false;
    };
    let ends_on_success = code
        .within(attempt)
        .any(|(node, act)| matches!(act, Act::Return(_) | Act::Jump) && !handler.node.contains(node));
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

fn is_explained<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let said = |first, last| {
        code.comments_on(first, last).filter(|comment| !DIRECTIVES.starts(comment)).flat_map(words)
    };
    let Span { line, end_line } = handler.node.span();
    said(line, end_line).filter(|word| !FILLER.has(word)).count() >= 2
        || said(handler.guarded.span().line.saturating_sub(5), end_line + 1).any(|word| EXCUSES.has(word))
}
