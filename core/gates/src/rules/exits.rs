//! Paths through a function that pass by its release.

use std::iter::successors;

use claimant_syntax::Node;
use claimant_syntax::conduct::Act;

use super::code::Code;
use super::lifetimes::is_short;
use super::words::brief;

/// How a function can end with `held` still taken, in words that follow its name. `settlements` are the places
/// that release it or hand it on.
pub fn bypass<'a>(code: &Code<'a>, held: Node<'a>, settlements: &[Node<'a>]) -> Option<String> {
    let function = code.function_of(held)?;
    let is_put_off = |place: &Node<'a>| {
        code.function_of(*place) != Some(function)
            || code.around_locally(*place).any(|(_, act)| matches!(act, Act::Finally))
    };
    if settlements.iter().any(is_put_off) {
        return None;
    }
    let start = statement(code, held)?;
    let exit =
        early_exit(code, start, held, settlements).or_else(|| replacement(code, start, held, settlements));
    exit.map(|exit| format!("is not released before `{}`", brief(exit.text()))).or_else(|| {
        is_conditional(code, start, held, settlements).then(|| "is released on only one path".into())
    })
}

/// A later statement that gives the variable a new value, while nothing has been done about the old one.
fn replacement<'a>(
    code: &Code<'a>,
    start: Node<'a>,
    held: Node<'a>,
    settlements: &[Node<'a>],
) -> Option<Node<'a>> {
    successors(start.next(), |step| step.next())
        .take_while(|step| !settlements.iter().any(|place| step.contains(*place)))
        .find(|step| {
            matches!(code.act(code.deed(*step)), Act::Assign { target, value, .. }
                if target.text() == held.text() && code.call(value).is_some() && code.mentions(value, held).next().is_none())
        })
}

/// Whether what is always taken has one release, in a handler or in a branch that asks nothing about it.
fn is_conditional<'a>(code: &Code<'a>, start: Node<'a>, held: Node<'a>, settlements: &[Node<'a>]) -> bool {
    let [place] = *settlements else { return false };
    let is_always_taken =
        matches!(code.act(code.user(held).0), Act::Assign { value, .. } if code.call(value).is_some());
    let is_release = code.call_on(place).is_some_and(|it| it.name == "close");
    let branch = statement(code, place).and_then(Node::parent).and_then(Node::parent);
    is_always_taken
        && is_release
        && is_short(code, held)
        && branch.is_some_and(|branch| match code.act(branch) {
            Act::If { condition, .. } => {
                branch.parent() == start.parent() && code.mentions(condition, held).next().is_none()
            }
            Act::Handler { .. } => branch.parent().and_then(Node::parent) == start.parent(),
            _ => false,
        })
}

/// A `return`, or a guard's `raise`, between `start` and the plain statement that gives back what it takes.
fn early_exit<'a>(
    code: &Code<'a>,
    start: Node<'a>,
    held: Node<'a>,
    settlements: &[Node<'a>],
) -> Option<Node<'a>> {
    let steps = successors(start.next(), |step| step.next());
    let last = steps.clone().find(|step| {
        matches!(code.act(*step), Act::Discard(_))
            && settlements.iter().any(|place| statement(code, *place) == Some(*step))
    })?;
    let is_guard = |step: Node<'a>, raise: Node<'a>| matches!(code.act(step), Act::If { then, .. } if then == raise || raise.parent() == Some(then));
    // What is settled in a branch that leaves is still held after that branch.
    let is_settled_by = |exit: Node<'a>, place: Node<'a>| {
        let branch = statement(code, place).and_then(Node::parent);
        (start.id()..exit.id() + exit.subtree().len()).contains(&place.id())
            && branch.is_none_or(|branch| branch.contains(exit) || !code.leaves(branch))
    };
    // A test of the handle itself asks whether there is anything to give back.
    let is_empty_handed = |exit: Node<'a>| {
        code.around_locally(exit).any(|(_, act)| {
            matches!(act, Act::If { condition, .. } if code.mentions(condition, held).any(|it| {
                matches!(code.act(code.user(it).0), Act::Not(_) | Act::Comparison)
            }))
        })
    };
    let exits = steps.take_while(|step| *step != last).flat_map(|step| {
        code.within(step).filter_map(move |(node, act)| match act {
            Act::Return(_) => Some(node),
            Act::Raise(_) => is_guard(step, node).then_some(node),
            _ => None,
        })
    });
    exits
        .filter(|exit| code.function_of(*exit) == code.function_of(held))
        .find(|exit| !is_empty_handed(*exit) && !settlements.iter().any(|place| is_settled_by(*exit, *place)))
}

fn statement<'a>(code: &Code<'a>, node: Node<'a>) -> Option<Node<'a>> {
    let mut outer = code.around_locally(node).map(|(outer, _)| outer);
    outer.find(|it| it.parent().is_some_and(|parent| matches!(code.act(parent), Act::Block)))
}
