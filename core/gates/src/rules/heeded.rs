//! The functions whose callers ask whether they gave anything.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal};

use super::code::Code;
use super::outline::sorted;
use super::words::{Id, id};

/// Their names, sorted.
pub fn heeded<'a>(code: &Code<'a>) -> Vec<Id> {
    let is_heeded = |call: Node<'a>| match code.act(code.user(call).0) {
        Act::Assign { target, .. } => {
            let statement = code.user(call).0.parent();
            statement.and_then(Node::next).is_some_and(|next| match code.act(code.deed(next)) {
                Act::If { condition, .. } => code.mentions(condition, target).any(|it| is_tested(code, it)),
                _ => false,
            })
        }
        _ => is_tested(code, call),
    };
    sorted(code.calls.iter().filter(|call| is_heeded(call.node)).map(|call| id(call.name)).collect())
}

fn is_tested<'a>(code: &Code<'a>, value: Node<'a>) -> bool {
    let (user, whole) = code.user(value);
    match code.act(user) {
        Act::If { condition, .. } => condition == whole,
        Act::Logic { left, .. } => left == whole,
        Act::Not(_) => true,
        _ => code
            .links(user)
            .any(|(.., right)| matches!(code.literal(right), Some(Literal::Null | Literal::Undefined))),
    }
}
