//! Handlers that make a failure look like success, or like absence.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Breadth, Literal, Purpose};

use super::code::{Call, Code};
use super::excuses::{
    gives_reason, is_answer, is_best_effort, is_dealt_with, is_expected_to_fail, is_retried,
};
use super::words::{Vocabulary, brief, words};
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
- Any error at all of a long block, or of a function's main work, is dropped with no comment to say why.
- So is the failure to read a configuration, to write or send data, or of a call that is waited for.

A broken system then looks healthy, and corrupt data looks like no data.

Where data is at stake, or the step is all that a function does, only a waiver excuses a handler. It leaves
alone a side step, errors that are answers (a missing key, file or optional import, a text that is no URL),
functions that say whether they succeeded or are named like `try_parse` or `load_or_none`, lookups that declare
an optional result, a failure that the next lines deal with, cleanup, caches, metrics, questions about the
machine, an attempt that is followed by another, and examples, fixtures and scripts.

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

const READS: Vocabulary = Vocabulary("open read");
pub const PARSES: Vocabulary = Vocabulary("parse load loads deserialize");
const SETTINGS: Vocabulary = Vocabulary("config configuration settings");
const SAVES: Vocabulary = Vocabulary("save persist commit upload charge");
pub const SERVICES: Vocabulary = Vocabulary("requests httpx axios api db database client");
/// What is asked of a service, where it changes something.
const CHANGES: Vocabulary = Vocabulary("post put patch update delete create insert write set");
/// The most statements that are still one thing to do.
const MOST_STEPS: usize = 2;
/// About a line of code, in nodes.
const STEP_NODES: usize = 32;
/// So much code can fail in more ways than its author had in mind.
const MANY_NODES: usize = 4 * STEP_NODES;

pub struct Swallowed<'a> {
    pub node: Node<'a>,
    pub guarded: Node<'a>,
    pub body: Node<'a>,
    breadth: Breadth,
}

impl<'a> Swallowed<'a> {
    /// What is guarded, together with its handlers.
    pub fn attempt(&self) -> Node<'a> {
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
    let has_reason = gives_reason(code, handler);
    let is_central =
        default.is_none() && handler.breadth == Breadth::Everything && passes_argument(code, handler)
            || is_the_job(code, handler, &calls, literal);
    let is_careless = is_blanket(code, handler, &calls, literal.filter(|_| !is_mute))
        || is_mute && transfers(code, handler, &calls);
    // A reason may excuse a side step, but not the whole of a function's work.
    let is_unexcused =
        is_central && (!has_reason || is_undivided(code, handler)) || is_careless && !has_reason;
    let is_handled = (is_mute || !is_central) && is_dealt_with(code, handler);
    let matters = at_stake.is_some() || is_unexcused && !is_handled;
    if handler.breadth == Breadth::Answer
        || !matters
        || is_best_effort(code, handler, &calls)
        || at_stake.is_none() && is_expected_to_fail(&calls)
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
pub fn default<'a>(code: &Code<'a>, value: Node<'a>) -> Option<(&'a str, Literal<'a>)> {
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
            && (default.is_some() && (is_broad || is_short)
                || is_broad && is_short && is_plain(code, handler))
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
fn is_undivided<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    code.is_main_work(handler.attempt())
        && !code.around_locally(handler.guarded).any(|(_, act)| matches!(act, Act::Loop { .. }))
}

fn returns_within<'a>(code: &Code<'a>, block: Node<'a>) -> bool {
    code.within(block).any(|(_, act)| matches!(act, Act::Return(Some(_))))
}

fn returns_value<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let function = code.function_of(handler.guarded);
    code.within(function.unwrap_or(code.root)).any(|(node, act)| {
        matches!(act, Act::Return(Some(_)))
            && code.function_of(node) == function
            && !handler.node.contains(node)
    })
}

/// Whether what is guarded reads a file that matters, writes data out, or hands data to something that it waits for.
fn transfers<'a>(code: &Code<'a>, handler: &Swallowed<'a>, calls: &[Call<'a>]) -> bool {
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
        return !calls.is_empty();
    }
    if !is_plain(code, handler) || code.within(body).any(|(_, act)| matches!(act, Act::If { .. })) {
        return false;
    }
    let is_optional = words(returns).count() > 1 && Vocabulary("none optional null undefined").is_in(returns);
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
