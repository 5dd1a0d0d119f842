//! Listeners that are added by a call, and have to be removed by another.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal, Resource};

use super::code::{Call, Code};
use super::handles::is_field;
use super::lifetimes::{
    ATTACHING, Life, SETUP, effect, has_inverse, is_done_once, is_set_up, is_short, is_sole, life, owner,
};
use super::sources::{LAST_EVENTS, Source, source};
use super::words::{RELEASES, Vocabulary, is_upper_case};

/// They end, or last as long as the program, and their listeners with them.
const STREAMS: Vocabulary = Vocabulary(
    "stream req request res response child proc process stdin stdout stderr app server router program",
);
/// Many come and go on one of these, and it stays.
const HUBS: Vocabulary = Vocabulary("bus emitter events store hub dispatcher broker source target");

/// Nothing, if the listener is removed or goes with its source. Otherwise, whether its owner is seen to end first.
pub fn left_listening<'a>(code: &Code<'a>, call: Call<'a>, resource: &Resource) -> Option<bool> {
    let target = call.receiver.filter(|_| resource.releases != ["dispose"] && !ends_itself(code, call))?;
    let attempts = removals(code, call, resource);
    if attempts.iter().any(|removal| !misses(code, call, *removal)) {
        return None;
    }
    let source = Some(source(code, call)).filter(|source| *source != Source::Passing)?;
    let life = life(code, call.node);
    let is_everlasting = code.conduct.is_everlasting(target.text());
    let sees_it_end = !is_everlasting
        && code
            .calls_in(owner(code, call.node))
            .any(|other| is_same_target(code, call, other) && awaits_end(other));
    let is_outlived = match (life, source) {
        _ if !attempts.is_empty() => true,
        // In a long function of a page's script, nothing shows that it runs twice.
        (Life::Ends | Life::Unknown | Life::Program, _)
            if code.class_of(call.node).is_none()
                && source != Source::Global
                && !is_short(code, call.node) =>
        {
            return None;
        }
        _ if removes_its_like(code, call, resource) => true,
        (Life::Effect, _) => true,
        (Life::Ends, Source::Global | Source::Given) if has_inverse(code, call.node) => true,
        _ if is_sole(code, call.node) => return None,
        _ if is_done_once(code, call.node) => false,
        (Life::View, Source::Global | Source::Given) => true,
        _ if sees_it_end || STREAMS.ends(target.text()) || !is_set_up(code, call.node) => return None,
        (Life::Ends, Source::Global | Source::Given) => true,
        // A listener is given a name so that it can be removed.
        _ => has_inverse(code, call.node) && call.arguments().skip(1).any(|it| is_field(code, it)),
    };
    let function = code.named_function_of(call.node).map_or("", |(_, name)| name);
    let is_shared =
        is_everlasting || call.name == "subscribe" || HUBS.ends(target.text()) || ATTACHING.starts(function);
    let may_stay = match code.class_of(call.node) {
        Some(_) => is_shared || source == Source::Global || life == Life::Ends,
        None => is_shared && !SETUP.starts(function),
    };
    (is_outlived || may_stay).then_some(is_outlived)
}

/// The calls in its class or its file that seem meant to remove a listener.
fn removals<'a>(code: &Code<'a>, call: Call<'a>, resource: &Resource) -> Vec<Call<'a>> {
    let removes = |other: &Call<'a>| {
        let is_on_target = is_same_target(code, call, *other);
        // A target may have several names, unless both are of objects that are always there.
        let is_elsewhere = [call, *other].iter().all(|it| code.conduct.is_everlasting(it.receiver_text()));
        let is_alike = || {
            let listener = call.arguments().take(2).last().map(Node::text);
            other.arguments().any(|it| Some(it.text()) == listener)
                || other.arguments().count() == 1
                    && other.arguments().map(Node::text).eq(call.arguments().take(1).map(Node::text))
        };
        if resource.releases.contains(&other.name) {
            is_on_target || !is_elsewhere && is_alike()
        } else {
            is_on_target && RELEASES.starts(other.name) && !code.conduct.is_everlasting(call.receiver_text())
                || other.name == call.name && is_unset(code, *other)
        }
    };
    let class = code.class_of(call.node);
    let scope = effect(code, call.node).map_or(class.unwrap_or(code.root), |effect| owner(code, effect));
    let calls = code.calls_in(scope).filter(removes);
    calls
        .filter(|other| {
            (class.is_some() || code.class_of(other.node).is_none()) && may_be_same_event(code, call, *other)
        })
        .collect()
}

/// Whether another function removes a listener that is added beside this one, to the same thing.
fn removes_its_like<'a>(code: &Code<'a>, call: Call<'a>, resource: &Resource) -> bool {
    let Some(method) = code.function_of(call.node) else { return false };
    let is_later = |removal: &Call<'a>| {
        removal.arguments().count() > 1
            && is_same_target(code, call, *removal)
            && code.function_of(removal.node) != Some(method)
    };
    let mut others =
        code.calls_in(method).filter(|other| other.name == call.name && is_same_target(code, call, *other));
    others.any(|other| removals(code, other, resource).iter().any(is_later))
}

fn is_same_target<'a>(code: &Code<'a>, one: Call<'a>, other: Call<'a>) -> bool {
    one.receiver.and_then(|it| code.name(it)) == other.receiver.and_then(|it| code.name(it))
}

/// Whether null is given for the listener, which is how d3 removes one.
fn is_unset<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    call.arguments().nth(1).and_then(|listener| code.literal(listener)) == Some(Literal::Null)
}

fn awaits_end(call: Call) -> bool {
    call.arguments().count() > 1 && call.arguments().take(1).any(|event| LAST_EVENTS.ends(event.text()))
}

fn ends_itself<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    // A helper listens to its first argument, and a subscription that is waited for is no listener.
    let is_helper = call.arguments().take(1).all(|first| code.literal(first).is_none())
        && call.arguments().nth(2).is_some_and(|third| {
            code.literal(third).is_none() && !matches!(code.act(third), Act::Collection | Act::This)
        });
    awaits_end(call)
        || call.name == "subscribe" && LAST_EVENTS.ends(call.receiver_text())
        || is_helper && !has_inverse(code, call.node)
        || code.user(call.node).1 != call.node
        || call.arguments().all(|argument| code.literal(argument).is_some())
        || is_unset(code, call)
        || code.call_on(call.node).is_some_and(|next| next.name == "then")
        || call.arguments().skip(2).any(|options| {
            Vocabulary("once signal").is_in(options.text())
                || matches!(code.act(options), Act::Name | Act::Member { .. })
        })
}

fn may_be_same_event<'a>(code: &Code<'a>, one: Call<'a>, other: Call<'a>) -> bool {
    let event = |call: Call<'a>| {
        let is_fixed = |first: &Node<'a>| match code.act(*first) {
            Act::Member { object, .. } => object.text().starts_with(char::is_uppercase),
            act => matches!(act, Act::Literal(_)) || is_upper_case(first.text()),
        };
        call.arguments().next().filter(is_fixed).map(|it| it.text().trim_matches(['"', '\'', '`']))
    };
    event(one).zip(event(other)).is_none_or(|(one, other)| one == other)
}

/// Whether a removal names something other than what was added, and so does nothing.
fn misses<'a>(code: &Code<'a>, call: Call<'a>, removal: Call<'a>) -> bool {
    let (Some(added), Some(removed)) = (call.arguments().nth(1), removal.arguments().nth(1)) else {
        return false;
    };
    let is_new = |listener: Node<'a>| {
        matches!(code.act(listener), Act::Function { name: "", .. })
            || code.call(listener).is_some_and(|it| it.name == "bind")
    };
    // What removes itself by name, or is also added bare, is no wrapper's listener.
    let is_wrapped = is_new(added)
        && !added.contains(removal.node)
        && code.mentions(added, removed).any(|it| code.call_given(it).is_none())
        && code
            .mentions(owner(code, call.node), removed)
            .filter_map(|it| code.call_given(it))
            .all(|it| it.name == removal.name);
    let captures = |call: Call<'a>| match call.arguments().nth(2) {
        Some(phase) => code.literal(phase).map(|it| it == Literal::Bool(true)),
        None => Some(false),
    };
    let is_other_phase = removal.name == "removeEventListener"
        && captures(call).zip(captures(removal)).is_some_and(|(one, other)| one != other);
    let is_alias = |(_, act)| {
        matches!(act, Act::Assign { target, value, .. }
            if [target, value].iter().all(|it| [added.text(), removed.text()].contains(&it.text())))
    };
    let is_other_method = added.text() != removed.text()
        && [added, removed]
            .iter()
            .all(|it| matches!(code.act(*it), Act::Member { .. }) && is_field(code, *it))
        && [call, removal]
            .iter()
            .all(|it| it.arguments().next().is_some_and(|event| code.literal(event).is_some()))
        && !code.within(owner(code, call.node)).any(is_alias);
    is_new(removed) || is_wrapped || is_other_phase || is_other_method
}
