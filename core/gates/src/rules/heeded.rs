//! Whether the code that asks for a value allows for getting nothing.

use std::iter::successors;

use claimant_syntax::Node;
use claimant_syntax::conduct::Act;

use super::code::{Call, Code};
use super::outline::sorted;
use super::words::{Id, id};

/// How many statements later a result may be first used.
const MOST_STATEMENTS: usize = 3;

/// The names of the functions whose callers may allow for it, sorted.
pub fn heeded<'a>(code: &Code<'a>) -> Vec<Id> {
    // A function often wraps another of the same name.
    let is_wrapped =
        |call: &Call<'a>| code.function_of(call.node).and_then(|it| code.name(it)) == Some(call.name);
    let calls = code.calls.iter().filter(|call| !is_wrapped(call) && !is_trusted(code, call.node));
    sorted(calls.map(|call| id(call.name)).collect())
}

/// Whether a result is dropped, or is first used as if it were sure to be there.
pub fn is_trusted<'a>(code: &Code<'a>, call: Node<'a>) -> bool {
    let user = code.user(call).0;
    let is_used = |value| is_needed(code, value) || code.call_given(value).is_some();
    match code.act(user) {
        Act::Discard(_) => true,
        Act::Assign { target, .. } => {
            let later = successors(user.parent().and_then(Node::next), |step| step.next());
            let mut uses = later.take(MOST_STATEMENTS).flat_map(|step| code.mentions(step, target));
            uses.next().is_some_and(is_used)
        }
        _ => is_used(call),
    }
}

/// Whether null would raise an error here.
pub fn is_needed<'a>(code: &Code<'a>, value: Node<'a>) -> bool {
    let (user, whole) = code.user(value);
    let is_guarded = whole.next().is_some_and(|sign| sign.text().starts_with('?'));
    match code.act(user) {
        Act::Member { .. } | Act::Index { .. } | Act::Loop { condition: None, .. } => !is_guarded,
        Act::Arithmetic { operator, .. } => operator != "??",
        _ => false,
    }
}
