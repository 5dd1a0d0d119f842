//! What becomes of the value that a call returns.

use std::iter::successors;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Hold, Purpose, Resource};

use super::code::{Call, Code, DEPTH};
use super::words::{RELEASES, Vocabulary};

/// They undo something that was done with a handle, and leave it open.
const TIDYING: Vocabulary = Vocabulary("rollback off");
/// They take over the disposal of what they are given.
pub const KEEPERS: Vocabulary = Vocabulary("push append add register enter track own");
/// They describe a handle, and give no hold on it.
const DETAILS: Vocabulary = Vocabulary("name filename path mode closed pid returncode");
/// A function whose name starts with one of these is done with a handle when it returns.
const BORROWERS: Vocabulary = Vocabulary("read write load dump parse copy hash print");
const PIPES: Vocabulary = Vocabulary("stdin stdout stderr");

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
    let argument = if matches!(code.act(user), Act::Pair { .. }) { user } else { node };
    if let Some(call) = code.call_given(argument) {
        let is_borrowed = code.purpose(call) == Some(Purpose::Borrow)
            || resource.hold == Hold::Handle && borrows(code, call, whole, resource);
        return if is_borrowed { Fate::Dropped } else { Fate::Settled };
    }
    match code.act(user) {
        // A method that is named and not called does nothing.
        Act::Member { .. } if matches!(code.act(code.user(user).0), Act::Discard(_)) => Fate::Dropped,
        // A socket that is shut down is still open.
        Act::Member { name: "shutdown", .. } if resource.noun == "socket" => Fate::Dropped,
        Act::Member { name, .. }
            if resource.releases.contains(&name)
                || RELEASES.starts(name)
                    && !TIDYING.starts(name)
                    && (resource.hold != Hold::Handle || name != "clear") =>
        {
            Fate::Settled
        }
        // A promise of a handle gives it to the next step.
        Act::Member { name: "then", .. } => Fate::Settled,
        // A method that is passed on, or that takes a callback, keeps its object in use.
        Act::Member { name, .. } if code.call_given(user).is_some() && !DETAILS.has(name) => Fate::Settled,
        // So does one of its pipes that is kept.
        Act::Member { name, .. }
            if PIPES.has(name)
                && matches!(code.act(code.user(user).0), Act::Return(_) | Act::Assign { .. }) =>
        {
            Fate::Settled
        }
        Act::Assign { target, value, .. } if value == whole => match code.act(target) {
            Act::Name | Act::Member { .. } => Fate::Stored(target),
            _ if target.subtree().len() == 1 => Fate::Stored(target),
            Act::Index { .. } => Fate::Settled,
            // Of a pair, it is the first, but a stream is closed through its writer.
            _ => target
                .named_children()
                .nth(usize::from(resource.noun == "stream"))
                .filter(|it| matches!(code.act(*it), Act::Name))
                .map_or(Fate::Settled, Fate::Stored),
        },
        Act::Index { object } if object == whole && !user.text().ends_with("[0]") => Fate::Dropped,
        Act::Logic { left, is_and: true, .. } if left == whole => Fate::Dropped,
        Act::Discard(_)
        | Act::Member { .. }
        | Act::Loop { .. }
        | Act::Assign { .. }
        | Act::Comparison
        | Act::Not(_) => Fate::Dropped,
        Act::If { condition, .. } if condition == whole => Fate::Dropped,
        // It is only declared here.
        Act::Other if whole.field() == "name" => Fate::Dropped,
        _ => Fate::Settled,
    }
}

/// Whether a call only reads or writes a handle: by its code, if that is in this file, or else by its name.
fn borrows<'a>(code: &Code<'a>, call: Call<'a>, handle: Node<'a>, resource: &Resource) -> bool {
    let is_own = call.receiver.is_none_or(|receiver| matches!(code.act(receiver), Act::This));
    let definition = code.source().filter(|_| is_own).find_map(|(function, act)| match act {
        Act::Function { name, body, .. } if name == call.name => Some((function, body)),
        _ => None,
    });
    let Some((function, body)) = definition else {
        return BORROWERS.starts(call.name) && !RELEASES.is_in(call.name);
    };
    let parameters = function.child("parameters").into_iter().flat_map(Node::named_children);
    let mut names = parameters
        .filter_map(|it| code.within(it).find(|(_, act)| matches!(act, Act::Name | Act::This)))
        .filter(|(_, act)| matches!(act, Act::Name));
    let position = call.arguments().position(|given| given == handle);
    position.and_then(|at| names.nth(at)).is_some_and(|(parameter, _)| {
        // It is followed no further than this.
        let only_uses = |mention| match code.call_given(mention) {
            Some(next) => code.purpose(next) == Some(Purpose::Borrow),
            None => {
                code.call_on(mention).is_some_and(|used| !matches!(used.name, "on" | "once"))
                    && matches!(fate(code, mention, resource), Fate::Dropped)
            }
        };
        code.mentions(body, parameter).all(only_uses)
    })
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
        && (code.conduct.declares(variable) || !code.mentions(code.root, variable).any(is_outer))
}

/// Whether it is a field of the object, or a variable of the module.
pub fn is_field<'a>(code: &Code<'a>, target: Node<'a>) -> bool {
    match code.act(target) {
        Act::Member { object, .. } => matches!(code.act(object), Act::This),
        _ => code.function_of(target).is_none(),
    }
}

/// Each place that releases what a field or a variable holds, or hands it on.
pub fn settlements<'a>(code: &Code<'a>, target: Node<'a>, resource: &Resource) -> Vec<Node<'a>> {
    let scope = code
        .function_of(target)
        .filter(|_| is_local(code, target))
        .or(code.class_of(target))
        .unwrap_or(code.root);
    let name = code.name(target).unwrap_or(target.text());
    // A field may be declared bare, and used through its object. What is called may just share its name.
    let is_it = |(node, act): &(Node<'a>, Act<'a>)| match *act {
        Act::Member { .. } if !is_field(code, target) && matches!(code.act(target), Act::Member { .. }) => {
            node.text() == target.text()
        }
        Act::Member { object, name: other } if other == name => {
            matches!(code.act(object), Act::This)
                || !code.is_imported(object.text()) && code.call(code.user(*node).0).is_none()
        }
        // A field that is chosen by a computed name may be any.
        Act::Index { object } => matches!(code.act(object), Act::This) && is_field(code, target),
        _ => matches!(act, Act::Name) && node.text() == target.text(),
    };
    let mentions = code.within(scope).filter(is_it).map(|(node, _)| node);
    mentions.filter(|it| !matches!(fate(code, *it, resource), Fate::Dropped)).collect()
}

/// Whether a field is handed out only to be used, in the course of its owner's work.
pub fn is_lent<'a>(code: &Code<'a>, field: Node<'a>) -> bool {
    // What is built around it can close it only if the owner closes something.
    let closes =
        code.calls_in(code.class_of(field).unwrap_or(code.root)).any(|call| RELEASES.is_in(call.name));
    let takes_over = |(node, act): (Node<'a>, Act<'a>)| match act {
        Act::Member { .. } => node == code.user(field).0 && code.call_given(node).is_none(),
        Act::Assign { target, value, .. } => closes && is_field(code, target) || code.call(value).is_none(),
        Act::Managed => true,
        _ => code.call(node).is_some_and(|call| {
            closes && call.name.starts_with(char::is_uppercase)
                || KEEPERS.starts(call.name)
                || RELEASES.is_in(call.name)
        }),
    };
    !code.around_locally(field).take(4).any(takes_over)
        && !RELEASES.is_in(code.user(field).0.text())
        && code.named_function_of(field).is_some_and(|(_, name)| !RELEASES.is_in(name))
}
