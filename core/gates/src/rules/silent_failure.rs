//! Handlers that make a failure look like success, or like absence.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Breadth, Literal, Purpose};
use serde::{Deserialize, Serialize};

use super::code::{Call, Code};
use super::excuses::{
    gives_reason, is_answer, is_best_effort, is_dealt_with, is_expected_to_fail, is_explained, is_probe,
    is_retried,
};
use super::heeded::heeded;
use super::losses::{
    PARSES, SAVES, awaits_work, data_at_stake, is_blanket, is_the_job, is_undivided, passes_argument,
    returns_value, transfers,
};
use super::words::{Id, brief, id};
use super::world::World;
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

A sentence that says why excuses a handler, unless stored data is parsed or saved: then only a waiver does. It
leaves alone a side step, errors that are answers (a missing key, file or optional import, a text that is no URL),
a null that is documented or that a caller tests for, a block that only decides on a warning, functions that say
whether they succeeded or are named like `try_parse` or `load_or_none`, lookups that declare an optional result, a
failure that the next lines deal with, cleanup, caches, metrics, questions about the machine, an attempt that is
followed by another, and examples, fixtures and scripts.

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

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Silences {
    found: Vec<Silence>,
    heeded: Vec<Id>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Silence {
    /// The function that answers null on failure. That is no silence if a caller tests for it.
    answerer: Option<Id>,
    note: Note,
}

pub struct Swallowed<'a> {
    pub node: Node<'a>,
    pub guarded: Node<'a>,
    pub body: Node<'a>,
    pub breadth: Breadth,
}

impl<'a> Swallowed<'a> {
    /// What is guarded, together with its handlers.
    pub fn attempt(&self) -> Node<'a> {
        self.guarded.ancestors().find(|outer| outer.contains(self.node)).unwrap_or(self.guarded)
    }
}

pub fn examine(code: &Code) -> Silences {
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
    let found = handlers.chain(rescues).filter_map(|handler| silence(code, &handler)).collect();
    Silences { found, heeded: heeded(code) }
}

pub fn judge<'a>(world: &World<'a>, file: u32) -> impl Iterator<Item = Note> {
    let is_heeded = move |name: Id| {
        (0..).zip(&world.files).any(|(other, it)| {
            it.facts.silences.heeded.binary_search(&name).is_ok() && world.imports(other, file)
        })
    };
    let found = world.files[file as usize].facts.silences.found.iter();
    found.filter(move |it| !it.answerer.is_some_and(is_heeded)).map(|it| it.note.clone())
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

fn silence<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> Option<Silence> {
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
    let is_null = literal.is_none_or(|it| matches!(it, Literal::Null | Literal::Undefined));
    // Where success returns nothing either, null tells the caller nothing.
    let is_mute = literal.is_none() || is_null && !returns_value(code, handler);
    let has_reason = gives_reason(code, handler);
    let is_central =
        default.is_none() && handler.breadth == Breadth::Everything && passes_argument(code, handler)
            || is_the_job(code, handler, &calls, literal);
    let drops_work = is_null && awaits_work(code, handler, &calls);
    let is_careless = is_blanket(code, handler, &calls, literal.filter(|_| !is_mute))
        || is_mute && transfers(code, handler, &calls)
        || drops_work;
    // A reason may excuse a side step, but not the whole of a function's work.
    let is_unexcused =
        is_central && (!has_reason || is_undivided(code, handler)) || is_careless && !has_reason;
    // To give up on failed work without a word is not to deal with it.
    let gives_up = drops_work && code.leaves(handler.body);
    let is_handled = (is_mute || !is_central) && !gives_up && is_dealt_with(code, handler);
    let matters = at_stake.is_some() || is_unexcused && !is_handled;
    if handler.breadth == Breadth::Answer
        || !matters
        || is_explained(code, handler)
            && !at_stake.is_some_and(|call| PARSES.starts(call.name) || SAVES.starts(call.name))
        || is_best_effort(code, handler, &calls)
        || at_stake.is_none() && is_expected_to_fail(&calls)
        || is_answer(code, handler, literal)
        || default.is_none() && (is_retried(code, handler) || is_probe(code, handler))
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
    let answers = is_null && at_stake.is_none() && returns_value(code, handler);
    let answerer = code.named_function_of(handler.node).filter(|_| answers);
    let is_documented = answerer.is_some_and(|(function, _)| {
        matches!(code.act(function), Act::Function { body, .. } if code.documentation(body).is_some_and(|it| it.contains("None")))
    });
    let answerer = answerer.map(|(_, name)| id(name));
    (!is_documented).then(|| Silence { answerer, note: code.note(handler.node, &what, message) })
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
