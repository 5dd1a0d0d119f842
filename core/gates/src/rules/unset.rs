//! Variables that a swallowed failure leaves without a value.

use claimant_syntax::Node;
use claimant_syntax::conduct::Act;

use super::code::Code;
use super::heeded::is_needed;
use super::swallowed::Swallowed;

/// How many of a block's variables are followed, and through how large a function.
const MOST_TARGETS: usize = 4;
const MOST_NODES: usize = 4000;

/// A variable that only the guarded block sets, and that the code after it needs.
pub fn unset<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> Option<&'a str> {
    let (body, _) = handler
        .function(code)
        .filter(|(body, _)| handler.is_empty() && body.subtree().len() <= MOST_NODES)?;
    let recovers = |clause| {
        clause != handler.node && matches!(code.act(clause), Act::Handler { body, .. } if !code.leaves(body))
    };
    if handler.attempt.children().any(recovers) {
        return None;
    }
    let steps = code.statements(handler.guarded).into_iter();
    let targets = steps.filter_map(|step| match code.act(code.deed(step)) {
        Act::Assign { target, value, .. } if code.literal(value).is_none() => Some(target),
        _ => None,
    });
    let mut variables = targets.filter(|it| matches!(code.act(*it), Act::Name)).take(MOST_TARGETS);
    let (function, block) = (body.parent()?, handler.attempt.parent()?);
    let is_missed = |variable: &Node<'a>| {
        let outside = code.mentions(function, *variable).filter(|it| !handler.attempt.contains(*it));
        let (before, after): (Vec<_>, Vec<_>) = outside.partition(|it| it.id() < variable.id());
        after.first().filter(|next| block.contains(**next)).is_some_and(|&next| match before[..] {
            [] => is_read(code, next, block),
            // It is declared with no value, which only does harm when something is taken from it.
            [declared]
                if body.contains(declared) && declared.field() == "name" && !code.is_assigned(declared) =>
            {
                code.function_of(next) == Some(function) && is_needed(code, next)
            }
            _ => false,
        })
    };
    variables.find(is_missed).map(Node::text)
}

/// Whether a variable that no scope declares is read here, outside any other attempt.
fn is_read<'a>(code: &Code<'a>, mention: Node<'a>, block: Node<'a>) -> bool {
    let mut around = code.around(mention).take_while(|(outer, _)| *outer != block);
    let is_safe = around.any(|(outer, act)| match act {
        Act::Assign { target, .. } => target.contains(mention),
        Act::Loop { over, .. } => over.is_some_and(|over| mention.id() < over.id()),
        _ => outer.children().any(|it| matches!(code.act(it), Act::Handler { .. })),
    });
    !is_safe && code.mentions(code.root, mention).all(|it| code.function_of(it).is_some())
}
