//! The project's own `subscribe`, `acquire` and `open`, and whether anything undoes them.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal, Role};

use super::code::Code;
use super::handles::is_field;
use super::words::{RELEASES, Vocabulary, words};

const LISTENERS: Vocabulary = Vocabulary("listener observer subscriber");
const ACQUISITIONS: Vocabulary = Vocabulary("acquire lock open connect");
const RESOURCES: Vocabulary = Vocabulary("lock connection session channel socket");
const REMOVALS: Vocabulary = Vocabulary("delete discard pop splice shift filter reset drop free");

pub fn acquires(name: &str) -> bool {
    ACQUISITIONS.starts(name) && words(name).nth(1).is_none_or(|noun| RESOURCES.has(noun))
}

/// Where a function keeps the subscriber or the resource that it takes, when nothing beside it gives that back.
pub fn kept_for_ever<'a>(code: &Code<'a>, function: Node<'a>, act: Act<'a>) -> Option<Node<'a>> {
    let Act::Function { name, body, returns } = act else { return None };
    let takes_listener = Vocabulary("subscribe watch").starts(name)
        || Vocabulary("add attach register").starts(name) && LISTENERS.ends(name)
        || matches!(name, "attach" | "on")
            && LISTENERS.0.split(' ').any(|noun| code.has_parameter(function, noun));
    let takes_resource = acquires(name);
    if !takes_listener && !takes_resource || code.function_of(function).is_some() {
        return None;
    }
    let class = code.class_of(function);
    let owner = class.unwrap_or(code.root);
    let store = store(code, body, takes_resource)?;
    // To connect may be only to log in or to build a graph, and to open only to show.
    let holds = |value| {
        code.call(value).is_some_and(|call| {
            code.resource(call).is_some() || acquires(call.name) || RESOURCES.ends(call.name)
        }) || code.literal(value) == Some(Literal::Bool(true)) && code.statements(body).len() == 1
    };
    let is_held = matches!(code.act(code.user(store).0), Act::Assign { value, .. } if holds(value));
    if Vocabulary("connect open").has(name) && !is_held {
        return None;
    }
    let is_inverse = |name: &str| RELEASES.starts(name) || REMOVALS.starts(name);
    let reaches_store = |node: Node<'a>| {
        let scope = code.named_function_of(node).map_or(owner, |(function, _)| function);
        code.within(scope).any(|(other, _)| code.name(other) == code.name(store))
    };
    let is_undone = code.within(owner).any(|(node, act)| match act {
        Act::Function { name, .. } => {
            code.class_of(node) == class && (is_inverse(name) || name.starts_with('['))
        }
        // To take from a free list is part of acquiring.
        Act::Call { .. } => code.call(node).is_some_and(|call| {
            is_inverse(call.name)
                && !(takes_resource && body.contains(node) && REMOVALS.starts(call.name))
                && reaches_store(node)
        }),
        // A weak collection lets go by itself.
        Act::Assign { target, value, .. }
            if code.name(target) == code.name(store)
                && code.call(value).is_some_and(|it| it.name.starts_with("Weak")) =>
        {
            true
        }
        Act::Delete => reaches_store(node),
        Act::Yield => body.contains(node),
        Act::Assign { target, .. } if target.text() == store.text() && !body.contains(node) => {
            code.function_of(node).is_some_and(|setter| code.conduct.role(setter) != Role::Constructor)
        }
        Act::Class { bases, .. } => node == owner && bases.is_some(),
        _ => false,
    });
    let hands_back = takes_listener && code.within(body).any(|(_, act)| {
        matches!(act, Act::Return(Some(value)) if !matches!(code.act(value), Act::This | Act::Literal(_)))
    }) || returns.contains("=>");
    (!is_undone && !hands_back).then_some(store)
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
            let keeps = |name| matches!(name, "push" | "append" | "add" | "set" | "insert");
            code.call(node).filter(|call| keeps(call.name) || takes_resource && call.name == "pop")?.receiver
        }
        Act::Assign { target, value, .. } if takes_resource && is_taken(value) => Some(target),
        Act::Assign { target, value, .. } => (matches!(code.act(target), Act::Index { .. })
            || matches!(code.act(value), Act::Collection))
        .then_some(target),
        _ => None,
    });
    changed.find_map(|store| store.subtree().find(is_lasting))
}
