//! Subscriptions whose only means of cancelling is thrown away.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal};
use serde::{Deserialize, Serialize};

use super::checks::origin;
use super::code::{Call, Code};
use super::handles::{is_field, is_local};
use super::lifetimes::{Life, is_set_up, is_short, life, owner};
use super::outline::Returns;
use super::sources::{CALLBACKS, LAST_EVENTS, Source, is_finite, is_registered, source};
use super::suspicion::Suspicion;
use super::words::{Id, RELEASES, Vocabulary, brief, id, words};
use super::world::World;
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "disposable-leak",
    default: Mode::Warn,
    summary: "A returned disposable that is thrown away",
    help: "keep what it returns, and dispose of it when the subscriber is done",
    explanation: r#"Reports a call that returns the means to cancel a subscription, when that is dropped, or
put in a variable that is never used. It knows `subscribe`, `onDid…` and `onWill…`, the editor's `register…`,
the project's own functions that return a disposable, its `on…`, `watch…`, `create…` and the like that return an
unsubscribing function, and the events of a class that keeps its other subscriptions.

The listener can then never be removed. It keeps its owner alive, and goes on running after the owner is gone.

It needs a sign that the subscriber goes first: an effect, a component, or a class with a teardown, that
subscribes to something global or given to it. A subscriber that shows no end is reported only if nothing in the
project uses it, since those who do use it cannot undo it. What the project itself sets up, or does in an entry
point, is taken to be for good. It also leaves alone subscriptions that end by themselves, and those to
something that the subscriber made, inherits or disposes of, or that a callback was handed.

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
const SUBSCRIBING: Vocabulary = Vocabulary("on subscribe listen watch observe register start");
/// These are so common as methods that only a function that stands alone is looked at.
const MAKING: Vocabulary = Vocabulary("connect create schedule");
/// An argument of such a name says what to subscribe to, and is no callback.
const TOPICS: Vocabulary = Vocabulary("topic topics channel channels id name key user email plan");
const HANDLING: Vocabulary = Vocabulary("set on handle update render");

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Dropped {
    function: Id,
    /// It is a stream's `subscribe`, whatever the project defines under that name.
    is_stream: bool,
    /// By convention, a function of this name returns a disposable.
    is_conventional: bool,
    suspicion: Suspicion,
}

/// Whether a function that declares this type, and returns these values, returns a disposable.
pub fn is_disposable<'a>(code: &Code<'a>, function: Node<'a>, declared: &str, values: &[Node<'a>]) -> bool {
    let disposes = |name: &str| matches!(name, "dispose" | "unsubscribe");
    let has_disposal = |class: &str| {
        class.starts_with(char::is_uppercase)
            && (code.defines("dispose") || code.defines("unsubscribe"))
            && code.source().any(|(node, act)| {
                matches!(act, Act::Function { name, .. } if disposes(name))
                    && code.class_of(node).and_then(|it| code.name(it)) == Some(class)
            })
    };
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
            _ => code.call(value).is_some_and(|call| {
                let undoing = call.arguments().next().and_then(|it| code.name(it));
                DISPOSABLES.is_in(call.callee_text())
                    || call.name == "Subscription"
                    || has_disposal(call.name)
                    || call.name == "partial" && undoing.is_some_and(|it| RELEASES.starts(it))
            }),
        }
    };
    let declared = declared.trim_matches([':', ' ', '"']);
    let declared = declared.strip_prefix("Promise<").and_then(|it| it.strip_suffix('>')).unwrap_or(declared);
    // A function that is returned may be anything, so its maker's name must say that it subscribes.
    let is_named_for_it = code.name(function).is_some_and(|name| subscribes(name) || MAKING.starts(name));
    let is_object = |value: &Node<'a>| {
        let value = origin(code, function, *value);
        matches!(code.act(value), Act::Collection)
            || code.call(value).is_some_and(|it| it.name.starts_with(char::is_uppercase))
    };
    DISPOSABLES.ends(declared)
        || is_named_for_it && declared == "Subscription"
        || values.iter().any(|value| (is_named_for_it || is_object(value)) && undoes(value))
}

pub fn examine<'a>(code: &Code<'a>) -> Vec<Dropped> {
    // Any function of the project may return one. In a long caller, its name must suggest that.
    let may_make = |call: Call<'a>| {
        MAKING.starts(call.name)
            || matches!(code.act(code.user(call.node).0), Act::Discard(_))
                && (code.is_imported(call.name) || code.defines(call.name))
                && is_short(code, call.node)
    };
    let calls = code.calls.iter().filter(|call| {
        subscribes(call.name) || call.receiver.is_none() && may_make(**call) || is_known(code, **call)
    });
    calls.filter_map(|call| dropped(code, *call)).collect()
}

/// Whether it is of a library's function that returns a disposable.
fn is_known<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    code.resource(call).is_some_and(|resource| resource.releases == ["dispose"])
}

fn dropped<'a>(code: &Code<'a>, call: Call<'a>) -> Option<Dropped> {
    let is_dropped = match code.act(code.user(call.node).0) {
        Act::Discard(_) => true,
        Act::Assign { target, .. } => {
            is_local(code, target) && code.mentions(code.function_of(target)?, target).next().is_none()
        }
        _ => false,
    };
    if !is_dropped || ends_anyway(code, call) {
        return None;
    }
    let (life, source) = (life(code, call.node), source(code, call));
    let is_inherited = source == Source::Unknown
        && call.receiver.is_some_and(|stream| stream.text().ends_with('$') && is_field(code, stream))
        && code
            .class_of(call.node)
            .is_some_and(|it| matches!(code.act(it), Act::Class { bases: Some(_), .. }));
    if life == Life::Program || source == Source::Passing || is_inherited {
        return None;
    }
    let kept: Vec<_> = code.calls_in(owner(code, call.node)).filter(|it| is_kept(code, *it)).collect();
    let keeps_its_like = kept.iter().any(|other| other.receiver_text() == call.receiver_text());
    let is_outlived = match (life, source) {
        // Commands and the like are registered for as long as their program runs.
        _ if Vocabulary("register").starts(call.name) && !CALLBACKS.ends(call.name) => life == Life::Effect,
        (Life::Effect, _) | (Life::View, Source::Global | Source::Given) => true,
        (Life::Ends, Source::Global | Source::Given) => is_set_up(code, call.node) || !kept.is_empty(),
        (Life::View | Life::Ends, _) => keeps_its_like || is_anothers_stream(code, call),
        _ => false,
    };
    let what = brief(call.callee_text());
    let note = code.note(call.node, &what, format!("the disposable that `{what}` returns is thrown away"));
    let suspicion = Suspicion::new(code, call.node, is_outlived, note)?;
    let is_conventional =
        is_conventional(code, call) || is_event(code, call) && kept.iter().any(|it| is_event(code, *it));
    Some(Dropped { function: id(call.name), is_stream: is_stream(code, call), is_conventional, suspicion })
}

/// Whether it subscribes to what is piped, or is named as a stream is by convention.
pub fn is_stream<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    let is_piped = call.receiver.and_then(|it| code.call(it)).is_some_and(|it| it.name == "pipe");
    call.name == "subscribe" && (is_piped || call.receiver_text().ends_with('$'))
}

/// A stream that a class inherits is its own. One that it reaches through a field is not.
fn is_anothers_stream<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    call.receiver.is_some_and(|stream| stream.text().ends_with('$') && !is_field(code, stream))
}

/// Whether it is a subscription that its owner takes care to end.
fn is_kept<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    let is_stored = matches!(code.act(code.user(call.node).0), Act::Assign { .. });
    subscribes(call.name)
        && (is_registered(code, call.node)
            || is_conventional(code, call)
                && (is_stored || call.receiver.is_some_and(|it| is_finite(code, it))))
}

fn is_event<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    words(call.name).count() > 1
        && Vocabulary("on").starts(call.name)
        && call.receiver.is_some_and(|receiver| !matches!(code.act(receiver), Act::This))
        && call.arguments().last().is_some_and(|last| matches!(code.act(last), Act::Function { .. }))
}

fn subscribes(name: &str) -> bool {
    SUBSCRIBING.starts(name) || Vocabulary("add attach").starts(name) && CALLBACKS.ends(name)
}

/// Whether any function that is named and called like this returns a disposable.
fn is_conventional<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    let arguments: Vec<_> = call.arguments().collect();
    if is_known(code, call) {
        return true;
    }
    if let ["on", tense, ..] = words(call.name).collect::<Vec<_>>()[..] {
        // A third argument collects the disposable.
        // What is given a record, or may be absent, is a callback that is being called.
        let is_callback = arguments.iter().take(1).any(|it| matches!(code.act(*it), Act::Collection))
            || call.node.children().any(|part| part.text() == "?.");
        return Vocabulary("did will").has(tense) && matches!(arguments.len(), 1 | 2) && !is_callback;
    }
    let is_awaited = code.user(call.node).1 != call.node;
    let takes_callback = !arguments.is_empty() && !names_topic(code, call);
    // A function that stands alone has no object to be told to stop.
    let is_alone = call.receiver.is_none()
        && Vocabulary("subscribe").starts(call.name)
        && life(code, call.node) == Life::Effect;
    (is_alone || call.name == "subscribe" && call.receiver.is_some() && takes_callback) && !is_awaited
}

/// Whether a subscription's first argument says what to subscribe to, and is no callback.
pub fn names_topic<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    call.arguments().next().is_some_and(|first| {
        let is_followed =
            call.arguments().nth(1).is_some() && !matches!(code.act(first), Act::Function { .. });
        is_followed
            || code.literal(first).is_some()
            || code.name(first).is_some_and(|name| TOPICS.ends(name) && !HANDLING.starts(name))
    })
}

/// Whether the subscription ends without the disposable.
fn ends_anyway<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    let cancels = |other: Call<'a>| {
        let undoing = if other.receiver.is_some() { RELEASES } else { Vocabulary("unsubscribe") };
        other.receiver_text() == call.receiver_text() && undoing.starts(other.name)
    };
    let mut later = call.arguments().skip(1).filter_map(|argument| code.name(argument));
    // A callback that tidies up after the very thing that has closed.
    let buries = |receiver| {
        LAST_EVENTS.is_in(call.name)
            && call.arguments().any(|it| code.mentions(it, receiver).next().is_some())
    };
    // An emitter's `on` returns the emitter.
    call.name == "on" && code.is_imported("EventEmitter")
        || call.name == "subscribe"
            && (call.arguments().next().is_none() || LAST_EVENTS.ends(call.receiver_text()))
        || LAST_EVENTS.ends(call.name)
        || call
            .arguments()
            .any(|it| matches!(code.literal(it), Some(Literal::Text("unload" | "beforeunload"))))
        || CALLBACKS.ends(call.name) && LAST_EVENTS.is_in(call.name)
        || Vocabulary("token").ends(call.receiver_text())
        || later.any(|name| Vocabulary("dispose disposables subscriptions").ends(name))
        || call.receiver.is_some_and(buries)
        || code.calls_in(owner(code, call.node)).any(cancels)
}

pub fn judge<'a>(world: &World<'a>, file: u32) -> impl Iterator<Item = Note> {
    let is_disposable = move |dropped: &&Dropped| {
        let mut known = world.definitions_known(file, dropped.function).peekable();
        let mut all = world.definitions(dropped.function).peekable();
        match (known.peek(), all.peek()) {
            _ if dropped.is_stream => true,
            (Some(_), _) => known.all(|unit| unit.returns == Returns::Disposable),
            (None, Some(_)) => dropped.is_conventional && all.any(|unit| unit.returns != Returns::Nothing),
            (None, None) => dropped.is_conventional,
        }
    };
    let dropped = world.files[file as usize].facts.dropped.iter().filter(is_disposable);
    dropped.filter(move |it| it.suspicion.stands(world, file)).map(|it| it.suspicion.note.clone())
}
