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
list, where the code shows that the failure matters:

- Stored data is read and parsed, or a service is asked, and the caller gets the default.
- Something is saved, to a file, a database or a service.
- A function hands its own argument on, and goes on as if that had worked.
- A short function with no branches is there to do one thing, and swallows any failure of it.
- Any error at all of several steps, or of a function's main work, is dropped with no comment to say why.
- So is the failure to read a configuration, to write or send data, or of a call that is waited for.

A broken system then looks healthy, and corrupt data looks like no data.

In the other cases only a waiver excuses a handler. It leaves alone a single side step, errors that are
answers (a missing key, file or optional import), functions that say whether they succeeded or are named like
`try_parse` or `load_or_none`, lookups that declare an optional result, cleanup, caches, an attempt that is
followed by another, and examples.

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
    "try or if safe safely maybe attempt silent silently quiet quietly optional ignore suppress effort \
     probe detect guess check repr inspect",
);
/// A function with one of these in its name runs once something has ended or failed.
const AFTERMATHS: Vocabulary = Vocabulary("close closed shutdown exit cleanup error exception lost");
/// What these handle can be made again.
const CACHES: Vocabulary = Vocabulary("cache cached prefetch preload warm");
const DIAGNOSTICS: Vocabulary = Vocabulary("debug log logger console print telemetry ping");
/// They ask for something that may just not be on offer here, and failing is how they say no.
const PROBES: Vocabulary = Vocabulary(
    "os sys platform signal locale ctypes curses navigator window document stdout stderr require import url \
     stat lstat access mkdir getattr setattr validate verify ensure",
);
const READS: Vocabulary = Vocabulary("open read");
const PARSES: Vocabulary = Vocabulary("parse load loads deserialize");
const SETTINGS: Vocabulary = Vocabulary("config configuration settings");
const SAVES: Vocabulary = Vocabulary("save persist commit upload charge");
const SERVICES: Vocabulary = Vocabulary("requests httpx axios api db database client");
/// What is asked of a service, where it changes something.
const CHANGES: Vocabulary = Vocabulary("post put patch update delete create insert write set");
/// The most statements that are still one thing to do.
const MOST_STEPS: usize = 2;
/// About a line of code, in nodes.
const STEP_NODES: usize = 32;

struct Swallowed<'a> {
    node: Node<'a>,
    guarded: Node<'a>,
    body: Node<'a>,
    breadth: Breadth,
}

impl<'a> Swallowed<'a> {
    /// What is guarded, together with its handlers.
    fn attempt(&self) -> Node<'a> {
        self.guarded.ancestors().find(|outer| outer.contains(self.node)).unwrap_or(self.guarded)
    }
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
    let is_voided = call.node.previous().is_some_and(|operator| operator.kind() == "void");
    let swallowed = Swallowed { node: handler, guarded, body, breadth: Breadth::Everything };
    (!is_kept && !is_turn && !is_voided).then_some(swallowed)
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
    let at_stake = data_at_stake(code, handler, &calls, literal);
    // Where success returns nothing either, null tells the caller nothing.
    let is_mute = literal
        .is_none_or(|it| matches!(it, Literal::Null | Literal::Undefined) && !returns_value(code, handler));
    let matters = at_stake.is_some()
        || default.is_none() && handler.breadth == Breadth::Everything && passes_argument(code, handler)
        || is_the_job(code, handler, &calls, literal)
        || !gives_reason(code, handler)
            && (is_blanket(code, handler, &calls, literal.filter(|_| !is_mute))
                || is_mute && transfers(code, handler, &calls));
    if handler.breadth == Breadth::Answer
        || !matters
        || is_best_effort(code, handler, &calls)
        || is_answer(code, handler, literal)
        || default.is_none() && is_retried(code, handler)
    {
        return None;
    }
    let is_chained = |call: &Call<'a>| call.receiver.is_some_and(|receiver| code.call(receiver).is_some());
    let telling = at_stake.or(calls.iter().copied().find(|call| !is_chained(call)));
    let what = brief(telling.map_or(handler.guarded.text(), Call::callee_text));
    let message = match default {
        Some((text, _)) => format!("a failure of `{what}` is turned into `{text}`, and nothing reports it"),
        None => format!("a failure of `{what}` is swallowed"),
    };
    Some(code.note(handler.node, &what, message))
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

/// The call whose failure loses what is saved, or makes what is stored look absent.
fn data_at_stake<'a>(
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
            && (default.is_some() || is_broad && is_short && is_plain(code, handler))
            || is_broad && saves(call)
            || is_broad && is_remote(call) && default.is_some() && (is_short || !is_assigned(code, handler))
    })
}

/// Whether it takes any error of several steps, or of the function's main work.
fn is_blanket<'a>(
    code: &Code<'a>,
    handler: &Swallowed<'a>,
    calls: &[Call<'a>],
    default: Option<Literal>,
) -> bool {
    let steps = code.statements(handler.guarded).len();
    let is_work = match default {
        None => steps > 1 || code.is_main_work(handler.attempt()) && owner(code, handler).is_some(),
        // Null can say that something failed.
        Some(Literal::Null | Literal::Undefined) => false,
        Some(_) => steps > 1 && code.is_main_work(handler.attempt()),
    };
    handler.breadth == Breadth::Everything
        && matches!(code.act(handler.guarded), Act::Block)
        && is_work
        && !calls.is_empty()
        && !code.within(handler.body).any(|(_, act)| matches!(act, Act::Jump))
}

fn returns_value<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let function = code.function_of(handler.guarded);
    code.within(function.unwrap_or(code.root)).any(|(node, act)| {
        matches!(act, Act::Return(Some(_)))
            && code.function_of(node) == function
            && !handler.node.contains(node)
    })
}

fn gives_reason<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let lines = handler.node.span();
    code.comments_on(lines.line, lines.end_line).any(|comment| comment.contains(char::is_alphabetic))
}

/// Whether what is guarded reads a file that matters, writes data out, or hands data to something that it waits for.
fn transfers<'a>(code: &Code<'a>, handler: &Swallowed<'a>, calls: &[Call<'a>]) -> bool {
    let has = |verbs: Vocabulary| calls.iter().any(|call| verbs.starts(call.name) || verbs.ends(call.name));
    let sends = |call: &Call<'a>| {
        let is_awaited = call.node.parent().is_some_and(|outer| matches!(code.act(outer), Act::Await(_)));
        let is_output = call.name == "write"
            || handler.breadth == Breadth::Everything && (is_awaited || Vocabulary("send").starts(call.name));
        is_output && call.arguments().any(|given| code.literal(given).is_none())
    };
    let loads = has(READS)
        && (has(PARSES) || SETTINGS.is_in(&code.place(handler.node)) || code.is_main_work(handler.attempt()));
    matches!(code.act(handler.guarded), Act::Block) && (loads || calls.iter().any(sends))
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
fn passes_argument<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let [step] = code.statements(handler.guarded)[..] else { return false };
    let Some((call, owner)) = code.call(code.deed(step)).zip(owner(code, handler)) else { return false };
    let is_effect = matches!(code.act(step), Act::Discard(_))
        || matches!(code.act(code.user(handler.attempt()).0), Act::Discard(_));
    is_effect
        && is_plain(code, handler)
        && call.arguments().any(|given| code.has_parameter(owner, given.text()))
}

/// Whether a short function is there to do what is guarded, so that its caller takes it to be done.
fn is_the_job<'a>(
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
        return true;
    }
    if !is_plain(code, handler) || code.within(body).any(|(_, act)| matches!(act, Act::If { .. })) {
        return false;
    }
    if handler.breadth == Breadth::Fault {
        // To name the error is to expect it, as from a conversion. It is hidden only if it stops real work.
        let is_work = |call: &Call<'a>| {
            SAVES.starts(call.name)
                || default.is_some() && READS.starts(call.name)
                || Vocabulary("load fetch").starts(call.name)
                || SERVICES.ends(call.receiver_text())
                || call.name == "write" && call.arguments().all(|given| code.literal(given).is_none())
        };
        let is_deed = passes_argument(code, handler) && calls.iter().all(|call| call.receiver.is_none());
        return is_whole && (is_deed || calls.iter().any(is_work));
    }
    let is_optional = words(returns).count() > 1 && Vocabulary("none optional null undefined").is_in(returns);
    let takes_in = |call: &Call<'a>| {
        [READS, PARSES].iter().any(|verbs| verbs.starts(call.name)) && code.call_given(call.node).is_none()
    };
    let delegates = |call: &Call<'a>| {
        call.receiver.is_none_or(|receiver| {
            code.call(receiver).is_none() && call.arguments().all(|given| code.name(given).is_some())
        })
    };
    // A lookup may have no answer: its type says so, or it digs for one. Broken data is still not absent data.
    let is_lookup = match default {
        Some(Literal::Null | Literal::Undefined) => is_optional || !calls.iter().all(delegates),
        None => is_optional,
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

/// Whether the program can do without what is guarded.
fn is_best_effort<'a>(code: &Code<'a>, handler: &Swallowed<'a>, calls: &[Call<'a>]) -> bool {
    let is_minor = |call: &Call<'a>| {
        let head = words(call.callee_text()).next().unwrap_or_default();
        let is_release = RELEASES.starts(call.name) || call.name == "delete";
        is_release && !SERVICES.ends(call.receiver_text())
            || Vocabulary("close stop").is_in(call.name) || call.name == "flush" && calls.len() > 1
            || PROBES.has(head)
            || PROBES.starts(call.name)
            || PROBES.ends(call.receiver_text())
            || DIAGNOSTICS.is_in(call.callee_text())
            // A browser may refuse its storage, but what was stored should parse.
            || call.name.ends_with("Item") && Vocabulary("storage").ends(call.receiver_text())
    };
    let mut outermost = calls.iter().filter(|call| code.call_given(call.node).is_none()).peekable();
    let is_unwinding =
        code.around_locally(handler.node).any(|(_, act)| matches!(act, Act::Handler { .. } | Act::Finally));
    let function = code.named_function_of(handler.node).map_or("", |(_, name)| name);
    let is_refillable = CACHES.is_in(&code.place(handler.node))
        || handler.guarded.subtree().filter_map(|node| code.name(node)).any(|name| CACHES.is_in(name));
    outermost.peek().is_some() && outermost.all(is_minor)
        || is_unwinding
        || is_refillable
        || AFTERMATHS.is_in(function)
        || DIAGNOSTICS.has(function)
        || Vocabulary("debug").is_in(function)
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
        (_, Some(Literal::Bool(_))) => code.call(value).is_some_and(|call| call.name.starts_with("is")),
        _ => false,
    };
    let scope = code.function_of(handler.guarded).unwrap_or(handler.guarded);
    let tells_outcome = code.within(scope).any(|(node, act)| match act {
        Act::Return(Some(value)) | Act::Function { body: value, .. } => {
            is_opposite(value) && (default.is_some() || handler.guarded.contains(node))
        }
        _ => false,
    });
    // A service that refuses gets the same answer as one that cannot be reached.
    let is_foreseen = default == Some(Literal::Null)
        && code.within(handler.guarded).any(|(_, act)| {
            let Act::If { condition, then } = act else { return false };
            Vocabulary("ok status").is_in(condition.text())
                && code
                    .within(then)
                    .any(|(_, act)| matches!(act, Act::Return(Some(it)) if code.literal(it) == default))
        });
    let is_predicate = matches!(code.act(scope), Act::Function { returns, .. } if returns.trim_start_matches([':', ' ']).starts_with("bool"));
    tells_outcome
        || is_foreseen
        || is_predicate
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
