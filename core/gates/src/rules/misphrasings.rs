//! Choices that their own wording decides, whatever has come before them.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal, Relation};
use foldhash::HashMap;

use super::Note;
use super::code::Code;
use super::words::brief;

/// Each such test, with its finding.
pub fn misphrasings<'a>(code: &Code<'a>) -> Vec<(Node<'a>, Note)> {
    let mut cases = HashMap::default();
    let found = code.source().filter_map(|(node, act)| {
        let (test, verdict) = match act {
            Act::Logic { left, is_and: false, right } if has_bare_option(code, left, right) => {
                (node, "is always true".to_owned())
            }
            Act::Comparison => (node, format!("is always {}", sign_of_length(code, node)?)),
            Act::Case(label) if code.calls_in(label).next().is_none() => {
                let first = *cases.entry((node.parent()?.id(), label.text())).or_insert(node);
                if first == node || falls_into(first, node) {
                    return None;
                }
                (label, format!("is never chosen here, after the same case on line {}", first.span().line))
            }
            _ => return None,
        };
        let text = brief(test.text());
        Some((test, code.note(test, &text, format!("`{text}` {verdict}"))))
    });
    found.collect()
}

/// Whether one side of an `or` is a literal that was meant to be compared, as in `kind == "a" or "b"`.
fn has_bare_option<'a>(code: &Code<'a>, left: Node<'a>, right: Node<'a>) -> bool {
    let left = if let Act::Logic { is_and: false, right: last, .. } = code.act(left) { last } else { left };
    let is_rival = |option| match (code.literal(option), code.literal(right)) {
        (Some(Literal::Text(one)), Some(Literal::Text(other))) => one != other && !other.is_empty(),
        (Some(Literal::Number(one)), Some(Literal::Number(other))) => one != other && other != 0.0,
        _ => false,
    };
    let is_equality = |relation| matches!(relation, Relation::Equal | Relation::Identical);
    code.links(left).any(|(_, relation, option)| is_equality(relation) && is_rival(option))
        || matches!(code.literal(left), Some(Literal::Text(text)) if !text.is_empty())
            && code.links(right).any(|(_, relation, _)| relation == Relation::In)
}

/// The outcome of a comparison that asks whether a length is negative, or is not.
fn sign_of_length<'a>(code: &Code<'a>, comparison: Node<'a>) -> Option<bool> {
    let (length, relation, bound) = code.links(comparison).next()?;
    let outcome = match relation {
        Relation::Less => false,
        Relation::AtLeast => true,
        _ => return None,
    };
    // A `length` may be a field like any other, which is being validated.
    let may_be_field = matches!(code.act(length), Act::Member { object, .. }
        if matches!(code.act(object), Act::This) || !matches!(code.act(code.user(comparison).0), Act::If { .. }));
    (code.number(bound) == Some(0.0) && code.is_length(length) && !may_be_field).then_some(outcome)
}

/// Whether only empty cases lie between two, so that both lead to the same code.
fn falls_into(first: Node, later: Node) -> bool {
    let mut cases = std::iter::successors(Some(first), |case| case.next()).take_while(|case| *case != later);
    cases.all(|case| case.named_children().nth(1).is_none())
}
