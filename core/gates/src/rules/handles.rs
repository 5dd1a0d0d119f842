//! What becomes of the value that a call returns.

use std::iter::successors;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Purpose, Resource};

use super::code::{Code, DEPTH};
use super::words::RELEASES;

pub enum Fate<'a> {
    /// Nothing keeps it, though it may be used on the way.
    Dropped,
    /// It is given to this variable or member.
    Stored(Node<'a>),
    /// It is released, or other code has it now.
    Settled,
}

/// What becomes of a handle where it is made, or where a variable that holds it is mentioned.
pub fn fate<'a>(code: &Code<'a>, node: Node<'a>, resource: &Resource) -> Fate<'a> {
    // Adding a listener gives the same handle back.
    let chained =
        |node: &Node<'a>| Some(code.call_on(*node).filter(|it| matches!(it.name, "on" | "once"))?.node);
    let node = successors(Some(node), chained).take(DEPTH).last().unwrap_or(node);
    let (user, whole) = code.user(node);
    if let Some(call) = code.call_given(node) {
        let is_borrowed = code.purpose(call) == Some(Purpose::Borrow);
        return if is_borrowed { Fate::Dropped } else { Fate::Settled };
    }
    match code.act(user) {
        Act::Member { name, .. } if resource.releases.contains(&name) || RELEASES.starts(name) => {
            Fate::Settled
        }
        // A method that is passed on, or that takes a callback, keeps its object in use.
        Act::Member { .. } if code.call_given(user).is_some() => Fate::Settled,
        Act::Assign { target, value, .. } if value == whole => match code.act(target) {
            Act::Name | Act::Member { .. } => Fate::Stored(target),
            _ if target.subtree().len() == 1 => Fate::Stored(target),
            _ => Fate::Settled,
        },
        Act::Discard(_)
        | Act::Member { .. }
        | Act::Loop { .. }
        | Act::Assign { .. }
        | Act::Comparison
        | Act::Not(_) => Fate::Dropped,
        Act::If { condition, .. } if condition == whole => Fate::Dropped,
        _ => Fate::Settled,
    }
}

/// Whether any mention of a variable in `scope` releases what it holds, or hands it on.
pub fn is_settled<'a>(code: &Code<'a>, scope: Node<'a>, variable: Node<'a>, resource: &Resource) -> bool {
    code.mentions(scope, variable).any(|mention| !matches!(fate(code, mention, resource), Fate::Dropped))
}

/// Whether the variable is declared in the function that it is assigned in, as far as its file shows.
pub fn is_local<'a>(code: &Code<'a>, variable: Node<'a>) -> bool {
    let is_outer = |mention: Node<'a>| {
        code.function_of(mention).is_none_or(|function| {
            function.contains(variable) && Some(function) != code.function_of(variable)
        })
    };
    matches!(code.act(variable), Act::Name)
        && code.function_of(variable).is_some()
        && !code.mentions(code.root, variable).any(is_outer)
}
