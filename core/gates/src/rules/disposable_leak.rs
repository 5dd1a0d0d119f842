//! Subscriptions whose only means of cancelling is thrown away.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal};
use serde::{Deserialize, Serialize};

use super::checks::origin;
use super::code::{Call, Code};
use super::outline::Returns;
use super::words::{Id, RELEASES, Vocabulary, brief, id, words};
use super::world::World;
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "disposable-leak",
    default: Mode::Warn,
    summary: "A returned disposable that is thrown away",
    help: "keep what it returns, and dispose of it when the subscriber is done",
    explanation: r#"Reports a call that returns the means to cancel a subscription, when that is dropped, or put in a variable that
is never used. It knows `subscribe`, `onDid…` and `onWill…`, and the project's own functions that return a
disposable or an unsubscribing function.

The listener can then never be removed. It keeps its owner alive, and goes on running after the owner is gone.

It leaves alone subscriptions that end by themselves, those to something that the subscriber made and so outlives,
those that the owner cancels in another way, and those made once as a program starts.

Bad:

```typescript
export class Badge {
  show(store: Store) {
    store.subscribe((state) => this.draw(state));
  }
}
```

Good:

```typescript
export class Badge {
  show(store: Store) {
    this.subscription = store.subscribe((state) => this.draw(state));
  }
  hide() {
    this.subscription.unsubscribe();
  }
}
```"#,
};

const DISPOSABLES: Vocabulary =
    Vocabulary("disposable idisposable disposer unsubscribe unsubscriber unlisten");
const SUBSCRIBING: Vocabulary = Vocabulary("on subscribe listen watch observe register add");
/// A stream that goes through one of these ends by itself.
const FINITE: Vocabulary = Vocabulary("take first until once http of timer post get put delete request");
/// What these set up lasts as long as the program.
pub const STARTUP: Vocabulary = Vocabulary("main bootstrap install");

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dropped {
    function: Id,
    /// By convention, a function of this name returns a disposable.
    is_conventional: bool,
    note: Note,
}

/// Whether a function that declares this type, and returns these values, returns a disposable.
pub fn is_disposable<'a>(code: &Code<'a>, function: Node<'a>, declared: &str, values: &[Node<'a>]) -> bool {
    let disposes = |name: &str| matches!(name, "dispose" | "unsubscribe");
    let undoes = |value: &Node<'a>| {
        let is_nested = |(node, act): &(Node<'a>, Act<'a>)| {
            matches!(act, Act::Function { name, .. } if *name == value.text()) && *node != function
        };
        let value = code
            .within(function)
            .find(is_nested)
            .map_or_else(|| origin(code, function, *value), |(nested, _)| nested);
        match code.act(value) {
            Act::Function { body, .. } => code.within(body).any(|(node, act)| {
                matches!(act, Act::Delete | Act::Filter(_))
                    || code.call(node).is_some_and(|call| {
                        RELEASES.starts(call.name)
                            || matches!(call.name, "delete" | "splice" | "filter" | "discard")
                    })
            }),
            Act::Collection => value.named_children().any(|entry| match code.act(entry) {
                Act::Pair { key, .. } => disposes(key),
                _ => code.name(entry).is_some_and(disposes),
            }),
            _ => code
                .call(value)
                .is_some_and(|call| DISPOSABLES.is_in(call.callee_text()) || call.name == "Subscription"),
        }
    };
    let declared = declared.trim_matches([':', ' ', '"']);
    code.name(function).is_some_and(|name| SUBSCRIBING.starts(name))
        && (DISPOSABLES.ends(declared) || declared == "Subscription" || values.iter().any(undoes))
}

pub fn examine(code: &Code) -> Vec<Dropped> {
    code.calls
        .iter()
        .filter(|call| SUBSCRIBING.starts(call.name))
        .filter_map(|call| dropped(code, *call))
        .collect()
}

fn dropped<'a>(code: &Code<'a>, call: Call<'a>) -> Option<Dropped> {
    let function = code.function_of(call.node)?;
    let is_dropped = match code.act(code.user(call.node).0) {
        Act::Discard(_) => true,
        Act::Assign { target, .. } => {
            matches!(code.act(target), Act::Name) && code.mentions(code.root, target).next().is_none()
        }
        _ => false,
    };
    let arguments: Vec<_> = call.arguments().collect();
    let is_callback = |node: &Node<'a>| {
        matches!(
            code.act(*node),
            Act::Function { .. } | Act::Name | Act::Member { .. } | Act::Call { .. } | Act::Collection
        )
    };
    if !is_dropped
        || !arguments.iter().any(is_callback)
        || code.named_function_of(call.node).is_some_and(|(_, name)| STARTUP.starts(name))
    {
        return None;
    }
    let is_event = words(call.name).nth(1).is_some_and(|word| Vocabulary("did will").has(word))
        && Vocabulary("on").starts(call.name);
    let has_topic = matches!(code.literal(arguments[0]), Some(Literal::Text(_)));
    let is_data = |node: Node<'a>| {
        code.name(node).is_some_and(|name| {
            Vocabulary("topic topics channel channels id name key user email plan").ends(name)
        })
    };
    let is_stream = call.name == "subscribe"
        && call.receiver.is_some()
        && !has_topic
        && !is_data(arguments[0])
        && code.user(call.node).1 == call.node;
    // A third argument collects the disposable.
    let is_conventional = is_event && arguments.len() < 3
        || is_stream && arguments.len() == 1
        || is_stream && matches!(code.act(arguments[0]), Act::Function { .. });
    let owner = code.class_of(call.node).unwrap_or(function);
    let is_cancelled = code.calls_in(owner).any(|other| {
        other.receiver_text() == call.receiver_text()
            && other.receiver.is_some()
            && RELEASES.starts(other.name)
            && !matches!(other.name, "clear" | "remove")
    });
    let is_finite = call.receiver.is_some_and(|receiver| {
        code.calls_in(receiver).any(|link| FINITE.starts(link.name) || FINITE.ends(link.receiver_text()))
    });
    let is_collected = arguments.iter().skip(1).any(|argument| {
        code.name(*argument).is_some_and(|name| Vocabulary("disposables subscriptions").ends(name))
    });
    if is_cancelled || is_finite || is_collected || is_own(code, owner, call) {
        return None;
    }
    let what = brief(call.callee_text());
    let note = code.note(call.node, &what, format!("the disposable that `{what}` returns is thrown away"));
    Some(Dropped { function: id(call.name), is_conventional, note })
}

/// Whether the owner made what it listens to, so that the two go together.
pub fn is_own<'a>(code: &Code<'a>, owner: Node<'a>, call: Call<'a>) -> bool {
    let Some(receiver) = call.receiver else { return false };
    let path = std::iter::successors(Some(code.bare(receiver)), |node| match code.act(*node) {
        Act::Member { object, .. } | Act::Call { callee: object, .. } => Some(code.bare(object)),
        _ => None,
    });
    let path: Vec<_> = path.collect();
    let is_made = |value: Node<'a>| {
        code.call(value).is_some_and(|maker| {
            maker.name.starts_with(char::is_uppercase)
                || Vocabulary("create make build new open spawn connect").starts(maker.name)
        })
    };
    let is_self = matches!(code.act(receiver), Act::This);
    is_self || path.iter().any(|part| is_made(*part)) || code.within(owner).any(|(_, act)| {
        let names = |target: Node<'a>, part: &Node<'a>| part.text() == target.text() || code.function_of(target).is_none() && code.name(*part) == Some(target.text());
        matches!(act, Act::Assign { target, value, .. } if path.iter().any(|part| names(target, part)) && is_made(value))
    })
}

pub fn judge<'a>(world: &World<'a>, file: u32) -> impl Iterator<Item = Note> {
    let leaks = world.files[file as usize].facts.dropped.iter().filter(move |dropped| {
        let mut meant = world.definitions_known(file, dropped.function).peekable();
        match meant.peek() {
            Some(_) => meant.all(|unit| unit.returns == Returns::Disposable),
            None => {
                let mut all = world.definitions(dropped.function).peekable();
                if all.peek().is_none() {
                    dropped.is_conventional
                } else {
                    dropped.is_conventional && all.any(|unit| unit.returns != Returns::Nothing)
                }
            }
        }
    });
    leaks.map(|dropped| dropped.note.clone())
}
