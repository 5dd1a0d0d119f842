//! Resources that their owner takes and never gives back.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Hold, Literal, Resource, Role};
use serde::{Deserialize, Serialize};

use super::code::{Call, Code};
use super::disposable_leak::{is_stream, names_topic};
use super::exits::bypass;
use super::handles::{Fate, fate, is_field, is_lent, is_local, settlements};
use super::inverses::{acquires, kept_for_ever};
use super::lifetimes::{
    Life, SETUP, STOPS, has_inverse, has_stop, is_done_once, is_set_up, is_short, is_teardown, life, owner,
};
use super::listeners::left_listening;
use super::outline::sorted;
use super::suspicion::Suspicion;
use super::words::{Id, RELEASES, Vocabulary, brief, id};
use super::world::World;
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "cover-the-mirror",
    default: Mode::Warn,
    summary: "A listener, timer, lock or connection that its owner never releases",
    help: "add the inverse, and test that it undoes this",
    explanation: r#"Reports a class or a module that takes a listener, a timer, a lock, a connection, a worker or a
watcher, and nowhere releases that same resource. It also reports a lock that an early exit leaves taken, and a
`subscribe`, an `acquire` or an `open` of your own that has no inverse.

What is set up and never taken down piles up with every instance, and outlives what it was for.

It matches the resource and not the name, so a `start` that `hide` undoes is fine. It needs a sign that the
owner goes first: it is an effect or a component, has a teardown or the opposite method, keeps the handle in a
field, removes the listeners beside this one, or tries to remove this one with another function. An owner that
shows no end is reported only if nothing in the project uses it, since those who do use it cannot undo it. What
the project itself sets up is taken to be for good, as are the listeners of a large object that is made once. It
also leaves alone collections, queues and codecs, and listeners on something that the owner made or that ends by
itself.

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

/// What a library that the adapter does not know hands out.
const TAKEN: Resource = Resource { noun: "resource", hold: Hold::Handle, releases: &[] };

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
    suspicion: Suspicion,
}

pub fn examine(code: &Code) -> Holdings {
    let mut unreleased: Vec<_> = code
        .calls
        .iter()
        .filter_map(|call| held(code, *call).or_else(|| locked_on_exit(code, *call)))
        .collect();
    // Several listeners that one function adds to one thing are one omission.
    unreleased.dedup_by(|later, earlier| later.suspicion.note.subject == earlier.suspicion.note.subject);
    for found in code.source().filter_map(|(node, act)| one_way(code, node, act)) {
        if !unreleased
            .iter()
            .any(|held| held.suspicion.note.subject.starts_with(&found.suspicion.note.subject))
        {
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
    let is_taken = || call.name.starts_with(char::is_lowercase) && acquires(call.name);
    let resource = code.resource(call).or_else(|| is_taken().then_some(&TAKEN))?;
    let (is_outlived, holder) = match fate(code, call.node, resource) {
        Fate::Dropped => {
            let lock = call.receiver.filter(|_| resource.hold == Hold::Lock && !is_brief(code, call));
            (left_loose(code, call, resource)?, lock)
        }
        Fate::Stored(target) => (left_in(code, target, call, resource)?, Some(target)),
        Fate::Settled => return None,
    };
    if !is_outlived && life(code, call.node) == Life::Program {
        return None;
    }
    let (what, class) =
        (brief(call.callee_text()), code.class_of(call.node).and_then(|class| code.name(class)));
    let place = class.map_or("this module".into(), |name| format!("`{name}`"));
    let message = format!("nothing in {place} releases the {} from `{what}`", resource.noun);
    let suspicion = Suspicion::new(code, call.node, is_outlived, code.note(call.node, &what, message))?;
    let member = holder
        .filter(|holder| !is_local(code, *holder))
        .map(|holder| id(code.name(holder).unwrap_or(holder.text())));
    Some(Held { class: class.map(id), member, suspicion })
}

/// A lock that its function releases, but not on every way out.
fn locked_on_exit<'a>(code: &Code<'a>, call: Call<'a>) -> Option<Held> {
    let resource = code.resource(call).filter(|it| it.hold == Hold::Lock)?;
    let lock = call.receiver.filter(|_| matches!(code.act(code.user(call.node).0), Act::Discard(_)))?;
    let is_release = |it: &Node<'a>| match code.act(code.user(*it).0) {
        Act::Member { name, .. } => resource.releases.contains(&name),
        _ => false,
    };
    let releases: Vec<_> = code.mentions(code.function_of(lock)?, lock).filter(is_release).collect();
    let neglect = bypass(code, lock, &releases)?;
    let what = brief(call.callee_text());
    let note = code.note(call.node, &what, format!("the lock from `{what}` {neglect}"));
    Some(Held { class: None, member: None, suspicion: Suspicion::new(code, call.node, true, note)? })
}

/// If a call whose value is dropped leaves something held, whether its owner is seen to end before that does.
fn left_loose<'a>(code: &Code<'a>, call: Call<'a>, resource: &Resource) -> Option<bool> {
    let is_in_view = || matches!(life(code, call.node), Life::Effect | Life::View);
    match resource.hold {
        // A view's dropped subscription, or one to a stream, is for `disposable-leak`.
        Hold::Listener if call.name == "subscribe" && !names_topic(code, call) && is_in_view() => None,
        Hold::Listener if is_stream(code, call) => None,
        Hold::Listener => left_listening(code, call, resource),
        _ if code.call_on(call.node).is_some() => None,
        Hold::Lock => is_left_locked(code, call, resource).then_some(true),
        Hold::Running if is_in_view() => Some(true),
        Hold::Running => is_set_up(code, call.node).then(|| life(code, call.node) == Life::Ends),
        Hold::Handle => None,
    }
}

/// The same, for a call whose value is kept in a field or a variable.
fn left_in<'a>(code: &Code<'a>, target: Node<'a>, call: Call<'a>, resource: &Resource) -> Option<bool> {
    let (class, is_field) = (code.class_of(call.node), is_field(code, target));
    let is_variable = matches!(code.act(target), Act::Name);
    let is_judged = match resource.hold {
        Hold::Handle => is_field && class.is_some(),
        Hold::Listener => is_field && call.name == "subscribe",
        Hold::Running if life(code, call.node) == Life::Effect => true,
        Hold::Running | Hold::Lock => is_field || is_variable,
    };
    if !is_judged {
        return None;
    }
    let is_forgotten = is_field && is_forgotten(code, class.unwrap_or(code.root), target);
    let has_end = matches!(life(code, call.node), Life::Effect | Life::View | Life::Ends)
        || class.is_some_and(|class| has_stop(code, class));
    let is_outlived = is_forgotten
        || has_end
            && (resource.hold == Hold::Handle && has_inverse(code, call.node)
                || !is_done_once(code, call.node));
    let is_heir = class.is_some_and(|class| matches!(code.act(class), Act::Class { bases: Some(_), .. }));
    // A handle is put in a field so that it can be given back.
    let is_meant_to_end = is_field
        && class.is_some()
        && life(code, call.node) != Life::Program
        && !(resource.hold == Hold::Handle && is_for_good(code, call, resource));
    // What makes a handle takes it along when it is destroyed.
    let is_destroyed = |it| code.call_on(it).is_some_and(|end| matches!(end.name, "destroy" | "term"));
    if call.receiver.is_some_and(|maker| code.mentions(class.unwrap_or(code.root), maker).any(is_destroyed)) {
        return None;
    }
    // Its file may release it from outside its class.
    let is_released_outside = |other: &Call<'a>| {
        resource.releases.contains(&other.name)
            && other.receiver.is_some_and(|it| {
                matches!(code.act(it), Act::Member { object, name }
                    if Some(name) == code.name(target) && !matches!(code.act(object), Act::This))
            })
    };
    if is_field && code.calls.iter().any(is_released_outside) {
        return None;
    }
    // A child may be signalled, or waited for, by its id.
    let gives_id = |it| matches!(code.act(code.user(it).0), Act::Member { name: "pid", .. });
    if is_field && code.mentions(class.unwrap_or(code.root), target).any(gives_id) {
        return None;
    }
    if settlements(code, target, resource)
        .into_iter()
        .any(|it| !(is_field && is_outlived && is_lent(code, it)))
    {
        return None;
    }
    match resource.hold {
        // An observer goes with the element that it watches, and an heir is often that element.
        Hold::Running if call.name.ends_with("Observer") && !is_outlived && (is_heir || !is_field) => None,
        // It goes off once, so only an owner that keeps it, and ends, has to cancel it.
        Hold::Running if call.name == "Timer" && !(is_outlived && is_field) => None,
        // Its own callback may stop it.
        Hold::Running => (!code.calls_in(call.node).any(|it| resource.releases.contains(&it.name)))
            .then_some(is_outlived || is_meant_to_end),
        Hold::Listener => Some(left_listening(code, call, resource)? || is_outlived),
        Hold::Lock => (is_object(code, target) || is_left_locked(code, call, resource))
            .then_some(is_outlived || !is_field),
        Hold::Handle if is_forgotten || is_outlived && !resource.releases.is_empty() => Some(true),
        // A base class may close the handles that its heirs open.
        Hold::Handle if resource.releases.is_empty() => (!is_heir).then_some(false),
        Hold::Handle => (!is_heir && is_meant_to_end).then_some(true),
    }
}

/// Whether a handle seems meant to serve as long as its owner: it is made on first need, is made to be shared,
/// or is one of the many things that a constructor sets up.
fn is_for_good<'a>(code: &Code<'a>, call: Call<'a>, resource: &Resource) -> bool {
    let is_built = code.function_of(call.node).is_some_and(|it| code.conduct.role(it) == Role::Constructor);
    is_done_once(code, call.node)
        || matches!(resource.noun, "pool" | "session")
        || is_built
            && !code.is_main_work(call.node)
            && !(resource.noun == "connection" && is_short(code, call.node))
}

/// Whether a method empties the field, or deals with it on the way out, and so was meant to release what it holds.
fn is_forgotten<'a>(code: &Code<'a>, owner: Node<'a>, field: Node<'a>) -> bool {
    code.mentions(owner, field).any(|mention| {
        let is_emptied = matches!(code.act(code.user(mention).0), Act::Assign { value, .. }
            if matches!(code.literal(value), Some(Literal::Null | Literal::Undefined)));
        code.named_function_of(mention).is_some_and(|(function, name)| {
            let is_start = code.conduct.role(function) == Role::Constructor
                || SETUP.starts(name)
                || function.contains(field);
            !is_start && (is_emptied || STOPS.starts(name) || is_teardown(name.trim_matches('_')))
        })
    })
}

/// Whether a variable holds something with methods, and not just the answer whether a lock was free.
fn is_object<'a>(code: &Code<'a>, variable: Node<'a>) -> bool {
    code.mentions(owner(code, variable), variable).any(|mention| code.call_on(mention).is_some())
}

/// Whether a lock is taken for the length of the next statement, which has a last step, so no other owner frees it.
fn is_brief<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    let next = code.user(call.node).0.next();
    next.is_some_and(|next| next.children().any(|part| matches!(code.act(part), Act::Finally)))
}

fn is_left_locked<'a>(code: &Code<'a>, call: Call<'a>, resource: &Resource) -> bool {
    let owner = code.class_of(call.node).unwrap_or(code.root);
    let Some(lock) = call.receiver.filter(|lock| !matches!(code.act(*lock), Act::This)) else { return false };
    // A field of a class that has no family is neither another class's lock nor the module's.
    let stands_alone = |class| matches!(code.act(class), Act::Class { bases: None, .. });
    let is_anothers = |other: Node<'a>| {
        is_field(code, other)
            && code.class_of(other).is_some_and(|class| class != owner && stands_alone(class))
            && (stands_alone(owner) && is_field(code, lock)
                || owner == code.root && !lock.text().contains('.'))
    };
    // Two fields can be told apart. A variable may be another name for any lock.
    let may_be_it = |other: Node<'a>| {
        !is_anothers(other)
            && (other.text() == lock.text()
                || (!is_brief(code, call) || code.function_of(other) == code.function_of(lock))
                    && (!(owner.contains(other) || is_field(code, other) && is_field(code, lock))
                        || [other, lock].iter().any(|it| matches!(code.act(*it), Act::Name))))
    };
    // Another function that takes the lock before it releases it gives back only its own hold.
    let is_paired = |other: Node<'a>| {
        code.function_of(other).filter(|it| !it.contains(lock)).is_some_and(|function| {
            let mut takers = code.calls_in(function).filter(|it| it.name == call.name);
            takers.any(|it| it.receiver_text() == other.text() && it.node.id() < other.id())
        })
    };
    let releases = |(_, act)| match act {
        Act::Member { object, name } => {
            resource.releases.contains(&name) && may_be_it(object) && !is_paired(object)
        }
        _ => false,
    };
    !Vocabulary("limiter bucket throttle").is_in(lock.text()) && !code.within(code.root).any(releases)
}

fn one_way<'a>(code: &Code<'a>, function: Node<'a>, act: Act<'a>) -> Option<Held> {
    let store = kept_for_ever(code, function, act)?;
    let (place, kept) = (code.place(function), store.text());
    let message = format!("`{place}` has no inverse: nothing gives back what it keeps in `{kept}`");
    let suspicion = Suspicion::new(code, function, true, code.note(function, "", message))?;
    let class = code.class_of(function).and_then(|class| code.name(class));
    Some(Held { class: class.map(id), member: code.name(store).map(id), suspicion })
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
    unreleased
        .filter(move |held| held.suspicion.stands(world, file) && !is_released(held))
        .map(|held| held.suspicion.note.clone())
}
