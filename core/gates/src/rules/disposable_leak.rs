//! Subscriptions whose only means of cancelling is thrown away.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Role};
use serde::{Deserialize, Serialize};

use super::checks::origin;
use super::code::{Call, Code};
use super::handles::is_local;
use super::lifetimes::{
    CALLBACKS, LAST_EVENTS, ends_with_source, has_teardown, is_for_life, is_own, is_registered,
};
use super::outline::Returns;
use super::words::{Id, RELEASES, Vocabulary, brief, id, words};
use super::world::World;
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "disposable-leak",
    default: Mode::Warn,
    summary: "A returned disposable that is thrown away",
    help: "keep what it returns, and dispose of it when the subscriber is done",
    explanation: r#"Reports a call that returns the means to cancel a subscription, when that is dropped, or
put in a variable that is never used. It knows `subscribe`, `onDid…` and `onWill…`, the project's own
functions that return a disposable or an unsubscribing function, and the events of a class that registers its
other subscriptions for disposal.

The listener can then never be removed. It keeps its owner alive, and goes on running after the owner is gone.

It leaves alone subscriptions that end by themselves, those to something that the subscriber made or
disposes of, or that a callback was handed, those that the owner cancels in another way, and those made once
as a program starts. A subscriber object that is passed in can cancel by itself.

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
const SUBSCRIBING: Vocabulary = Vocabulary("on subscribe listen watch observe");
/// A stream that goes through one of these ends by itself.
const FINITE: Vocabulary = Vocabulary("take first until once http of timer post get put delete request");
const DERIVING: Vocabulary = Vocabulary("pipe select as on watch observe listen");
/// An argument of such a name says what to subscribe to, and is no callback.
const TOPICS: Vocabulary = Vocabulary("topic topics channel channels id name key user email plan");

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
    code.name(function).is_some_and(subscribes)
        && (DISPOSABLES.ends(declared) || declared == "Subscription" || values.iter().any(undoes))
}

pub fn examine(code: &Code) -> Vec<Dropped> {
    code.calls.iter().filter(|call| subscribes(call.name)).filter_map(|call| dropped(code, *call)).collect()
}

fn dropped<'a>(code: &Code<'a>, call: Call<'a>) -> Option<Dropped> {
    let is_dropped = match code.act(code.user(call.node).0) {
        Act::Discard(_) => true,
        Act::Assign { target, .. } => {
            is_local(code, target) && code.mentions(code.function_of(target)?, target).next().is_none()
        }
        _ => false,
    };
    let owner = code.class_of(call.node).or(code.function_of(call.node))?;
    if !is_dropped || is_for_life(code, call.node) || ends_anyway(code, owner, call) {
        return None;
    }
    let is_conventional = is_conventional(code, call) || breaks_habit(code, call);
    // An object with no end of its own is wired up for good.
    let is_wiring = code.function_of(call.node).is_some_and(|it| code.conduct.role(it) == Role::Constructor);
    if !is_conventional && is_wiring && !has_teardown(code, owner) {
        return None;
    }
    let what = brief(call.callee_text());
    let note = code.note(call.node, &what, format!("the disposable that `{what}` returns is thrown away"));
    Some(Dropped { function: id(call.name), is_conventional, note })
}

/// Whether it listens to an event, in a class that registers what its other such calls return.
fn breaks_habit<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    let is_event = |call: Call<'a>| {
        words(call.name).count() > 1
            && Vocabulary("on").starts(call.name)
            && call.receiver.is_some_and(|receiver| matches!(code.act(receiver), Act::Member { .. }))
            && call.arguments().last().is_some_and(|last| matches!(code.act(last), Act::Function { .. }))
    };
    is_event(call)
        && code.class_of(call.node).is_some_and(|class| {
            code.calls_in(class).any(|other| is_event(other) && is_registered(code, other.node))
        })
}

/// Commands, routes and the like are registered for life, so other verbs count only with a callback for their object.
fn subscribes(name: &str) -> bool {
    SUBSCRIBING.starts(name) || Vocabulary("add register").starts(name) && CALLBACKS.ends(name)
}

/// Whether any function that is named and called like this returns a disposable.
fn is_conventional<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    let arguments: Vec<_> = call.arguments().collect();
    if let [on, tense, ..] = words(call.name).collect::<Vec<_>>()[..] {
        // A third argument collects the disposable.
        return on == "on" && Vocabulary("did will").has(tense) && arguments.len() < 3;
    }
    let is_awaited = code.user(call.node).1 != call.node;
    let takes_callback = match arguments[..] {
        [first, ..] if matches!(code.act(first), Act::Function { .. }) => true,
        [only] => code.literal(only).is_none() && !code.name(only).is_some_and(|name| TOPICS.ends(name)),
        _ => false,
    };
    call.name == "subscribe" && call.receiver.is_some() && takes_callback && !is_awaited
}

/// Whether the subscription ends without the disposable.
fn ends_anyway<'a>(code: &Code<'a>, owner: Node<'a>, call: Call<'a>) -> bool {
    let cancels = |other: Call<'a>| {
        other.receiver.is_some()
            && other.receiver_text() == call.receiver_text()
            && RELEASES.starts(other.name)
    };
    let mut links = call.receiver.into_iter().flat_map(|receiver| code.calls_in(receiver));
    let mut later = call.arguments().skip(1).filter_map(|argument| code.name(argument));
    // A stream that a call makes, and not one that it derives, is often a single answer.
    let is_fresh = |link: Call<'a>| !DERIVING.starts(link.name) && link.receiver.is_some();
    // A callback that tidies up after the very thing that has closed.
    let buries = |receiver| {
        LAST_EVENTS.is_in(call.name)
            && call.arguments().any(|it| code.mentions(it, receiver).next().is_some())
    };
    code.calls_in(owner).any(cancels)
        || ends_with_source(code, call)
        || call.name == "subscribe" && call.receiver.and_then(|it| code.call(it)).is_some_and(is_fresh)
        || call.receiver.is_some_and(buries)
        || Vocabulary("token").ends(call.receiver_text())
        || links.any(|link| FINITE.starts(link.name) || FINITE.ends(link.receiver_text()))
        || later.any(|name| Vocabulary("dispose disposables subscriptions").ends(name))
        || LAST_EVENTS.ends(call.name)
        || CALLBACKS.ends(call.name) && LAST_EVENTS.is_in(call.name)
        || is_own(code, owner, call)
}

pub fn judge<'a>(world: &World<'a>, file: u32) -> impl Iterator<Item = Note> {
    let is_disposable = move |dropped: &&Dropped| {
        let mut known = world.definitions_known(file, dropped.function).peekable();
        let mut all = world.definitions(dropped.function).peekable();
        match (known.peek(), all.peek()) {
            (Some(_), _) => known.all(|unit| unit.returns == Returns::Disposable),
            (None, Some(_)) => dropped.is_conventional && all.any(|unit| unit.returns != Returns::Nothing),
            (None, None) => dropped.is_conventional,
        }
    };
    world.files[file as usize].facts.dropped.iter().filter(is_disposable).map(|dropped| dropped.note.clone())
}
