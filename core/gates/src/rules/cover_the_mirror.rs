//! Resources that their owner takes and never gives back.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Hold, Literal, Resource};
use serde::{Deserialize, Serialize};

use super::code::{Call, Code};
use super::disposable_leak::{STARTUP, is_own};
use super::handles::{Fate, fate, is_local, is_settled};
use super::outline::sorted;
use super::words::{Id, RELEASES, Vocabulary, brief, id, words};
use super::world::World;
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "cover-the-mirror",
    default: Mode::Warn,
    summary: "A listener, timer, lock or connection that its owner never releases",
    help: "add the inverse, and test that it undoes this",
    explanation: r#"Reports a class or a module that takes a listener, a timer, a lock, a connection or a watcher, and nowhere releases
that same resource. It also reports a `subscribe`, an `acquire` or an `open` of your own that has no inverse.

What is set up and never taken down piles up with every instance, and outlives what it was for.

It matches the resource and not the name, so a `start` that `hide` undoes is fine. It leaves alone collections,
queues and codecs, listeners on something that the owner made or that ends by itself, and what is set up once for the
life of the program.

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

/// What emits one of these is about to take its listeners with it.
const LAST_EVENTS: Vocabulary =
    Vocabulary("close end exit finish error abort load loaded unload beforeunload disconnect");
const STREAMS: Vocabulary =
    Vocabulary("stream req request res response child proc stdin stdout stderr app server router program");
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
    let one_way = code.source().filter_map(|(node, act)| one_way(code, node, act));
    let one_way: Vec<_> = one_way
        .filter(|found| !unreleased.iter().any(|held| held.note.subject.starts_with(&found.note.subject)))
        .collect();
    unreleased.extend(one_way);
    let releases = code.calls.iter().filter(|call| RELEASES.starts(call.name) || call.name == "wait");
    let members = releases.flat_map(|call| call.receiver.into_iter().chain(call.arguments().take(1)));
    let released = members.filter_map(|member| {
        if let Act::Member { name, .. } = code.act(member) { Some(id(name)) } else { None }
    });
    Holdings { unreleased, released: sorted(released.collect()) }
}

fn held<'a>(code: &Code<'a>, call: Call<'a>) -> Option<Held> {
    let resource = code.resource(call)?;
    let class = code.class_of(call.node);
    let function = code.named_function_of(call.node).map(|(_, name)| name);
    let is_for_life = class.is_none()
        && function
            .is_none_or(|name| STARTUP.starts(name) || SETUP.starts(name) && resource.hold == Hold::Listener);
    if is_for_life {
        return None;
    }
    let owner = class.unwrap_or(code.root);
    let member = match (resource.hold, fate(code, call.node, resource)) {
        (Hold::Lock, fate) => {
            let is_released = code.within(code.root).any(|(node, act)| matches!(act, Act::Member { object, name } if resource.releases.contains(&name) && (!owner.contains(node) || is_alike(code, object, call))));
            let is_taken =
                matches!(code.act(code.user(call.node).0), Act::Discard(_)) && matches!(fate, Fate::Dropped);
            (is_taken
                && !is_released
                && !matches!(code.act(call.receiver?), Act::This)
                && !Vocabulary("limiter bucket throttle").is_in(call.receiver_text()))
            .then_some(call.receiver)?
        }
        (_, Fate::Settled) => return None,
        (Hold::Listener, Fate::Stored(target)) if call.name == "subscribe" => {
            (matches!(code.act(target), Act::Member { .. })
                && !is_kept_well(code, target, resource)
                && !is_removed(code, owner, call, resource))
            .then_some(Some(target))?
        }
        (Hold::Listener, Fate::Dropped) => {
            (outlives(code, class, call) && !is_removed(code, owner, call, resource)).then_some(None)?
        }
        (Hold::Running, Fate::Dropped) => code.call_on(call.node).is_none().then_some(None)?,
        (Hold::Running | Hold::Handle, Fate::Stored(target)) => {
            let is_field = matches!(code.act(target), Act::Member { object, .. } if matches!(code.act(object), Act::This))
                || code.function_of(target).is_none();
            let is_owned =
                is_field || resource.hold == Hold::Running && matches!(code.act(target), Act::Name);
            (is_owned && !is_kept_well(code, target, resource)).then_some(Some(target))?
        }
        _ => return None,
    };
    let what = brief(call.callee_text());
    let owner_name = class.and_then(|class| code.name(class));
    let place = owner_name.map_or("this module".into(), |name| format!("`{name}`"));
    let event = call
        .arguments()
        .next()
        .filter(|first| matches!(code.literal(*first), Some(Literal::Text(_))))
        .map_or("", Node::text);
    let note = code.note(
        call.node,
        &format!("{what} {event}"),
        format!("nothing in {place} releases the {} from `{what}`", resource.noun),
    );
    let member = member
        .filter(|member| !is_local(code, *member))
        .map(|member| id(code.name(member).unwrap_or(member.text())));
    Some(Held { class: owner_name.map(id), member, note })
}

/// Whether a release is of what the call took, or of something that cannot be told from it.
fn is_alike<'a>(code: &Code<'a>, object: Node<'a>, call: Call<'a>) -> bool {
    object.text() == call.receiver_text()
        || [Some(object), call.receiver].iter().flatten().any(|it| matches!(code.act(*it), Act::Name))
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
    let target = call.receiver_text();
    let event = call.arguments().next().map_or("", Node::text);
    let has_options = call.arguments().skip(2).any(|options| Vocabulary("once signal").is_in(options.text()));
    if has_options || LAST_EVENTS.ends(event) && call.arguments().count() > 1 {
        return false;
    }
    if code.conduct.is_everlasting(target) {
        return class.is_some() || target != "process";
    }
    let Some(class) = class else { return false };
    let ends = code.calls_in(class).any(|other| {
        other.receiver_text() == target
            && other.arguments().count() > 1
            && other.arguments().next().is_some_and(|event| LAST_EVENTS.ends(event.text()))
    });
    let is_plain = call.receiver.is_some_and(|receiver| code.calls_in(receiver).next().is_none());
    is_plain && !ends && !STREAMS.ends(target) && !is_own(code, class, call) && is_given(code, class, call)
}

/// Whether the receiver came from outside the class: as a parameter, a field set from one, or an import.
fn is_given<'a>(code: &Code<'a>, class: Node<'a>, call: Call<'a>) -> bool {
    let Some(receiver) = call.receiver else { return false };
    let name = code.name(receiver).unwrap_or_default().trim_start_matches(['_', '#']);
    let is_parameter = |(node, act): (Node<'a>, Act<'a>)| {
        let heading = code.function_of(node).map(|function| (function, code.act(function)));
        matches!(act, Act::Name)
            && node.text() == name
            && matches!(heading, Some((function, Act::Function { body, .. })) if !body.contains(node) && code.function_of(function).is_none())
    };
    code.is_imported(receiver.text()) || code.within(class).any(is_parameter)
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
    let verb = words(name).next()?;
    let takes_listener = Vocabulary("subscribe watch").has(verb)
        || Vocabulary("add attach").has(verb) && Vocabulary("listener observer subscriber").ends(name);
    let takes_resource = Vocabulary("acquire lock open connect").has(verb)
        && words(name)
            .nth(1)
            .is_none_or(|noun| Vocabulary("lock connection session channel socket").has(noun));
    if !takes_listener && !takes_resource || code.function_of(function).is_some() {
        return None;
    }
    let class = code.class_of(function);
    let owner = class.unwrap_or(code.root);
    let store = code.within(body).find_map(|(node, act)| {
        match act {
            Act::Call { .. } => {
                code.call(node)
                    .filter(|call| matches!(call.name, "push" | "append" | "add" | "set" | "insert"))?
                    .receiver
            }
            Act::Assign { target, value, .. }
                if takes_resource
                    && (code.call(value).is_some() || code.literal(value) == Some(Literal::Bool(true))) =>
            {
                Some(target)
            }
            _ => None,
        }
        .and_then(|store| {
            store.subtree().find(|part| match code.act(*part) {
                Act::Member { object, .. } => matches!(code.act(object), Act::This),
                Act::Name => {
                    class.is_none()
                        && code.mentions(code.root, *part).any(|other| code.function_of(other).is_none())
                }
                _ => false,
            })
        })
    })?;
    let is_inverse = |name: &str| {
        RELEASES.starts(name)
            || Vocabulary("delete discard pop splice shift filter reset drop free").starts(name)
    };
    let is_undone = code.within(owner).any(|(node, act)| match act {
        Act::Function { name, .. } => is_inverse(name) || name.starts_with('['),
        Act::Call { .. } => code.call(node).is_some_and(|call| is_inverse(call.name)),
        Act::Assign { target, .. } => {
            target.text() == store.text()
                && !body.contains(node)
                && code.function_of(node).is_some_and(|setter| {
                    code.conduct.role(setter) != claimant_syntax::conduct::Role::Constructor
                })
        }
        Act::Delete => true,
        _ => false,
    });
    let has_bases = matches!(code.act(owner), Act::Class { bases: Some(_), .. });
    let hands_back = code.within(body).any(|(_, act)| matches!(act, Act::Return(Some(value)) if !matches!(code.act(value), Act::This | Act::Literal(_))));
    let message = format!(
        "`{}` has no inverse: nothing gives back what it keeps in `{}`",
        code.place(function),
        store.text()
    );
    (!is_undone && !has_bases && !hands_back).then(|| Held {
        class: class.and_then(|class| code.name(class)).map(id),
        member: code.name(store).map(id),
        note: code.note(function, "", message),
    })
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
