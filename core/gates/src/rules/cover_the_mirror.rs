//! Resources that their owner takes and never gives back.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Hold, Literal, Resource, Role};
use serde::{Deserialize, Serialize};

use super::code::{Call, Code};
use super::handles::{Fate, fate, is_local, is_settled};
use super::lifetimes::{
    LAST_EVENTS, ends_with_source, has_teardown, is_for_life, is_given, is_global, is_own, is_set_up,
    only_listens,
};
use super::outline::sorted;
use super::words::{Id, RELEASES, Vocabulary, brief, id, words};
use super::world::World;
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "cover-the-mirror",
    default: Mode::Warn,
    summary: "A listener, timer, lock or connection that its owner never releases",
    help: "add the inverse, and test that it undoes this",
    explanation: r#"Reports a class or a module that takes a listener, a timer, a lock, a connection or a
watcher, and nowhere releases that same resource. It also reports a `subscribe`, an `acquire` or an `open` of
your own that has no inverse.

What is set up and never taken down piles up with every instance, and outlives what it was for.

It matches the resource and not the name, so a `start` that `hide` undoes is fine. It leaves alone
collections, queues and codecs, listeners on something that the owner made or that ends by itself, and what is
set up for the life of the program or of a command, or in an example.

Bad:

```typescript
export class Clock {
  start() {
    this.timer = setInterval(() => this.tick(), 1000);
  }
}
```

Good:

```typescript
export class Clock {
  start() {
    this.timer = setInterval(() => this.tick(), 1000);
  }
  hide() {
    clearInterval(this.timer);
  }
}
```"#,
};

/// They end, or last as long as the program, and their listeners with them.
const STREAMS: Vocabulary = Vocabulary(
    "stream req request res response child proc process stdin stdout stderr app server router program",
);
const ACQUISITIONS: Vocabulary = Vocabulary("acquire lock open connect");
const RESOURCES: Vocabulary = Vocabulary("lock connection session channel socket");
const REMOVALS: Vocabulary = Vocabulary("delete discard pop splice shift filter reset drop free");
/// What a library that the adapter does not know hands out.
const TAKEN: Resource = Resource { noun: "resource", hold: Hold::Handle, releases: &[] };
const STOPS: Vocabulary = Vocabulary("stop close shutdown dispose");
const SETUP: Vocabulary = Vocabulary("init initialize setup register configure");

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Holdings {
    unreleased: Vec<Held>,
    /// The members that something is released through, which may be another file's. Sorted.
    released: Vec<Id>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Held {
    class: Option<Id>,
    member: Option<Id>,
    note: Note,
}

pub fn examine(code: &Code) -> Holdings {
    let mut unreleased: Vec<_> = code.calls.iter().filter_map(|call| held(code, *call)).collect();
    // Several listeners that one function adds to one thing are one omission.
    unreleased.dedup_by(|later, earlier| later.note.subject == earlier.note.subject);
    for found in code.source().filter_map(|(node, act)| one_way(code, node, act)) {
        if !unreleased.iter().any(|held| held.note.subject.starts_with(&found.note.subject)) {
            unreleased.push(found);
        }
    }
    let on_members = code.calls.iter().flat_map(|call| {
        call.receiver.into_iter().chain(call.arguments().take(1)).map(|it| (call.name, code.act(it)))
    });
    let released = on_members.filter_map(|(method, act)| match act {
        Act::Member { name, .. } if RELEASES.starts(method) || method == "wait" => Some(id(name)),
        _ => None,
    });
    Holdings { unreleased, released: sorted(released.collect()) }
}

fn held<'a>(code: &Code<'a>, call: Call<'a>) -> Option<Held> {
    let resource =
        code.resource(call).or_else(|| Vocabulary("connect acquire").starts(call.name).then_some(&TAKEN))?;
    let class = code.class_of(call.node);
    let owner = class.unwrap_or(code.root);
    let (is_unreleased, holder) = match (resource.hold, fate(code, call.node, resource)) {
        (Hold::Lock, _) => {
            (is_left_locked(code, owner, call, resource), call.receiver.filter(|_| !is_brief(code, call)))
        }
        (Hold::Listener, Fate::Dropped) => {
            (outlives(code, class, call) && !is_removed(code, owner, call, resource), None)
        }
        (Hold::Listener, Fate::Stored(target)) => {
            let is_subscription = call.name == "subscribe" && is_field(code, target);
            (
                is_subscription
                    && !is_kept_well(code, target, resource)
                    && !is_removed(code, owner, call, resource),
                Some(target),
            )
        }
        (Hold::Running, Fate::Dropped) => {
            (code.call_on(call.node).is_none() && is_set_up(code, call.node), None)
        }
        (hold, Fate::Stored(target)) => {
            // A base class may close the handles that its heirs open, unless they see to their own end.
            let stops = |(_, act)| matches!(act, Act::Function { name, .. } if STOPS.ends(name));
            let is_left_to_base = matches!(code.act(owner), Act::Class { bases: Some(_), .. })
                && (resource.releases.is_empty() || !code.within(owner).any(stops));
            let is_owned = match hold {
                Hold::Running => is_field(code, target) || matches!(code.act(target), Act::Name),
                _ => is_field(code, target) && !is_left_to_base,
            };
            (is_owned && !is_kept_well(code, target, resource), Some(target))
        }
        _ => return None,
    };
    if !is_unreleased || resource.hold != Hold::Lock && is_for_life(code, call.node) {
        return None;
    }
    let (what, class) = (brief(call.callee_text()), class.and_then(|class| code.name(class)));
    let place = class.map_or("this module".into(), |name| format!("`{name}`"));
    let note = code.note(
        call.node,
        &what,
        format!("nothing in {place} releases the {} from `{what}`", resource.noun),
    );
    let member = holder
        .filter(|holder| !is_local(code, *holder))
        .map(|holder| id(code.name(holder).unwrap_or(holder.text())));
    Some(Held { class: class.map(id), member, note })
}

fn is_field<'a>(code: &Code<'a>, target: Node<'a>) -> bool {
    match code.act(target) {
        Act::Member { object, .. } => matches!(code.act(object), Act::This),
        _ => code.function_of(target).is_none(),
    }
}

/// Whether a lock is taken for the length of the next statement, which has a last step, so no other owner frees it.
fn is_brief<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    let next = code.user(call.node).0.next();
    next.is_some_and(|next| next.children().any(|part| matches!(code.act(part), Act::Finally)))
}

fn is_left_locked<'a>(code: &Code<'a>, owner: Node<'a>, call: Call<'a>, resource: &Resource) -> bool {
    let Some(lock) = call.receiver.filter(|lock| !matches!(code.act(*lock), Act::This)) else { return false };
    // Two fields of one class can be told apart. A variable may be another name for any lock.
    let may_be_it = |other: Node<'a>| {
        other.text() == lock.text()
            || (!is_brief(code, call) || code.function_of(other) == code.function_of(lock))
                && (!owner.contains(other)
                    || [other, lock].iter().any(|it| matches!(code.act(*it), Act::Name)))
    };
    let releases = |(_, act)| match act {
        Act::Member { object, name } => resource.releases.contains(&name) && may_be_it(object),
        _ => false,
    };
    matches!(code.act(code.user(call.node).0), Act::Discard(_))
        && !Vocabulary("limiter bucket throttle").is_in(lock.text())
        && !code.within(code.root).any(releases)
}

fn is_kept_well<'a>(code: &Code<'a>, target: Node<'a>, resource: &Resource) -> bool {
    let scope = code
        .function_of(target)
        .filter(|_| is_local(code, target))
        .or(code.class_of(target))
        .unwrap_or(code.root);
    let name = code.name(target).unwrap_or(target.text());
    // A field may be declared bare, and used through its object.
    let mut spellings = code
        .within(scope)
        .filter(|(_, act)| matches!(act, Act::Member { name: other, .. } if *other == name));
    is_settled(code, scope, target, resource)
        || spellings.any(|(member, _)| {
            !matches!(fate(code, member, resource), Fate::Dropped)
                || matches!(code.act(code.user(member).0), Act::Call { .. })
        })
}

/// Whether what a listener is added to may well live longer than the listener's owner.
fn outlives<'a>(code: &Code<'a>, class: Option<Node<'a>>, call: Call<'a>) -> bool {
    let Some(target) = call.receiver else { return false };
    let awaits_end = |call: Call<'a>| {
        call.arguments().count() > 1 && call.arguments().take(1).any(|event| LAST_EVENTS.ends(event.text()))
    };
    // A helper listens to its first argument, and a subscription that is waited for is no listener.
    let is_helper = matches!(code.act(target), Act::Name)
        && call.arguments().nth(2).is_some_and(|it| matches!(code.act(it), Act::Function { .. }))
        && call.arguments().take(1).all(|first| code.literal(first).is_none());
    if awaits_end(call)
        || is_helper
        || code.call_on(call.node).is_some_and(|next| next.name == "then")
        || ends_with_source(code, call)
        || call.arguments().skip(2).any(|options| Vocabulary("once signal").is_in(options.text()))
    {
        return false;
    }
    let is_everlasting = code.conduct.is_everlasting(target.text());
    let is_stream = STREAMS.ends(target.text());
    let owner = class.or(code.function_of(call.node)).unwrap_or(code.root);
    let ends =
        || code.calls_in(owner).any(|other| other.receiver_text() == target.text() && awaits_end(other));
    match class {
        Some(class) if is_everlasting => !is_stream || has_teardown(code, class),
        _ if is_stream => false,
        Some(class) => {
            !ends()
                && !is_own(code, class, call)
                && (is_given(code, class, target) || has_teardown(code, class) && is_global(code, target))
        }
        None if is_everlasting => {
            code.named_function_of(call.node).is_some_and(|(_, name)| !SETUP.starts(name))
        }
        None => only_listens(code, call) && !ends(),
    }
}

fn is_removed<'a>(code: &Code<'a>, owner: Node<'a>, call: Call<'a>, resource: &Resource) -> bool {
    let event = |call: Call<'a>| call.arguments().next().and_then(|first| code.literal(first));
    code.calls_in(owner).any(|other| {
        let is_same_target =
            other.receiver.and_then(|it| code.name(it)) == call.receiver.and_then(|it| code.name(it));
        if resource.releases.contains(&other.name) {
            event(other).is_none() || event(call).is_none() || event(other) == event(call)
        } else {
            is_same_target && RELEASES.starts(other.name)
        }
    })
}

/// A function of the project's own that takes a subscriber or a resource, when nothing beside it gives that back.
fn one_way<'a>(code: &Code<'a>, function: Node<'a>, act: Act<'a>) -> Option<Held> {
    let Act::Function { name, body, .. } = act else { return None };
    let takes_listener = Vocabulary("subscribe watch").starts(name)
        || Vocabulary("add attach").starts(name) && Vocabulary("listener observer subscriber").ends(name);
    let takes_resource =
        ACQUISITIONS.starts(name) && words(name).nth(1).is_none_or(|noun| RESOURCES.has(noun));
    if !takes_listener && !takes_resource || code.function_of(function).is_some() {
        return None;
    }
    let class = code.class_of(function);
    let owner = class.unwrap_or(code.root);
    let store = store(code, body, takes_resource)?;
    // To connect one thing to a list of others is to build a graph.
    if Vocabulary("connect").starts(name) && !code.is_assigned(store) {
        return None;
    }
    let is_inverse = |name: &str| RELEASES.starts(name) || REMOVALS.starts(name);
    let is_undone = code.within(owner).any(|(node, act)| match act {
        Act::Function { name, .. } => is_inverse(name) || name.starts_with('['),
        // To take from a free list is part of acquiring.
        Act::Call { .. } => code.call(node).is_some_and(|call| {
            is_inverse(call.name) && !(takes_resource && body.contains(node) && REMOVALS.starts(call.name))
        }),
        Act::Yield => body.contains(node),
        Act::Assign { target, .. } if target.text() == store.text() && !body.contains(node) => {
            code.function_of(node).is_some_and(|setter| code.conduct.role(setter) != Role::Constructor)
        }
        _ => matches!(act, Act::Delete | Act::Class { bases: Some(_), .. }),
    });
    let message = format!(
        "`{}` has no inverse: nothing gives back what it keeps in `{}`",
        code.place(function),
        store.text()
    );
    let hands_back = takes_listener && code.within(body).any(|(_, act)| {
        matches!(act, Act::Return(Some(value)) if !matches!(code.act(value), Act::This | Act::Literal(_)))
    });
    (!is_undone && !hands_back).then(|| Held {
        class: class.and_then(|class| code.name(class)).map(id),
        member: code.name(store).map(id),
        note: code.note(function, "", message),
    })
}

/// The field, or the variable of the module, in which a function keeps what it takes.
fn store<'a>(code: &Code<'a>, body: Node<'a>, takes_resource: bool) -> Option<Node<'a>> {
    let is_lasting = |part: &Node<'a>| match code.act(*part) {
        Act::Member { .. } => is_field(code, *part),
        Act::Name => {
            code.class_of(body).is_none()
                && !code.is_imported(part.text())
                && code.mentions(code.root, *part).any(|other| code.function_of(other).is_none())
        }
        _ => false,
    };
    let is_taken = |value| code.call(value).is_some() || code.literal(value) == Some(Literal::Bool(true));
    let mut changed = code.within(body).filter_map(|(node, act)| match act {
        Act::Call { .. } => {
            code.call(node)
                .filter(|call| matches!(call.name, "push" | "append" | "add" | "set" | "insert"))?
                .receiver
        }
        Act::Assign { target, value, .. } if takes_resource && is_taken(value) => Some(target),
        _ => None,
    });
    changed.find_map(|store| store.subtree().find(is_lasting))
}

pub fn judge<'a>(world: &World<'a>, file: u32) -> impl Iterator<Item = Note> {
    let is_released = move |held: &Held| {
        let releases = |other: u32| {
            held.member.is_some_and(|member| {
                world.files[other as usize].facts.holdings.released.binary_search(&member).is_ok()
            })
        };
        let has_family = held.class.is_some_and(|class| !world.stands_alone(class));
        (0..world.files.len() as u32).any(|other| {
            releases(other)
                && if other == file {
                    has_family
                } else {
                    world.imports(other, file) || has_family && world.imports(file, other)
                }
        })
    };
    let unreleased = world.files[file as usize].facts.holdings.unreleased.iter();
    unreleased.filter(move |held| !is_released(held)).map(|held| held.note.clone())
}
