//! What hangs on a comparison with a limit, when the two sides are equal.

use std::iter::successors;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal};

use super::checks::origin;
use super::code::Code;
use super::words::{Vocabulary, is_upper_case, words};

/// A constant with one of these in its name says that it is a limit.
pub const BOUNDS: Vocabulary =
    Vocabulary("max min maximum minimum limit threshold cap capacity quota most least");
const RETRIES: Vocabulary = Vocabulary("retries retry attempts tries reconnects redirects");
const LOGGERS: Vocabulary = Vocabulary("log logger logging console print warnings debug warn");
/// No test can stop one of these at the limit.
const CLOCKS: Vocabulary = Vocabulary("now time monotonic counter hrtime");
/// What these calls give varies smoothly, and so does a coordinate.
const MEASURES: Vocabulary = Vocabulary("abs hypot sqrt distance random");
const AXES: Vocabulary = Vocabulary("x y");
/// One more or less of these changes nothing that a caller relies on.
const PLUMBING: Vocabulary = Vocabulary(
    "buffer log logged logging repr display preview cache scrollback timeout id chunk window \
     resolution backoff bit code distance",
);
/// A branch that speaks of one of these turns something away.
const REFUSALS: Vocabulary = Vocabulary("error errors reject fail invalid abort too exceeds exceeded");
/// A function of up to about a dozen lines, in nodes. Its limit is what it is about.
const SHORT: usize = 160;

#[derive(Clone, Copy)]
pub struct Bound<'a> {
    pub comparison: Node<'a>,
    pub limit: Node<'a>,
    /// What is held against the limit.
    pub quantity: Node<'a>,
}

impl<'a> Bound<'a> {
    /// The code that acts on the answer.
    fn user(self, code: &Code<'a>) -> Option<(Node<'a>, Act<'a>)> {
        let is_part = |act: &Act| matches!(act, Act::Same(_) | Act::Logic { .. } | Act::Not(_));
        code.around(self.comparison).find(|(_, act)| !is_part(act))
    }

    /// Whether flipping the comparison would change anything that a test could see.
    pub fn is_observable(self, code: &Code<'a>) -> bool {
        let Self { comparison, limit, quantity } = self;
        // Sets are compared for inclusion.
        let is_set = code.call(quantity).is_some_and(|call| call.name == "set");
        if code.function_of(comparison).is_none() || code.literal(quantity).is_some() || is_set {
            return false;
        }
        match self.user(code) {
            Some((node, Act::Loop { .. })) => !code.counts_turns(node) || RETRIES.is_in(limit.text()),
            Some((node, Act::If { then, .. })) => {
                let logs =
                    |deed: &Node<'a>| code.call(*deed).is_some_and(|call| LOGGERS.is_in(call.callee_text()));
                let deeds = code.statements(then).into_iter().map(|statement| code.deed(statement));
                match deeds.filter(|deed| !logs(deed)).collect::<Vec<_>>()[..] {
                    [] => then.next().is_some(),
                    [first, _, ..] if !matches!(code.act(first), Act::Assign { .. }) => true,
                    [first, ..] => !clamps(code, node, first, limit, quantity),
                }
            }
            Some((node, _)) => {
                code.conduct.assertion(node).is_none()
                    || code.is_main_work(node) && BOUNDS.is_in(limit.text())
            }
            None => true,
        }
    }

    /// Whether the limit is a rule that callers meet: it turns something away, or settles a short function.
    pub fn is_rule(self, code: &Code<'a>) -> bool {
        let (Some(function), Some((user, act))) = (code.function_of(self.comparison), self.user(code)) else {
            return false;
        };
        let widen = |parts: Vec<(Node<'a>, Act<'a>)>| -> Vec<_> {
            let origins = parts.into_iter().map(|(part, _)| origin(code, function, part));
            origins.flat_map(|part| code.within(part)).take(SHORT).collect()
        };
        // The quantity, with its variables replaced by their values, and theirs in turn.
        let parts = widen(widen(code.within(self.quantity).take(SHORT).collect()));
        let calls = |names: Vocabulary| {
            parts.iter().any(|(part, _)| code.call(*part).is_some_and(|call| names.ends(call.name)))
        };
        let is_coordinate = |(part, act): &(Node<'a>, Act<'a>)| {
            let is_compound = |name| matches!(act, Act::Member { .. }) || words(name).nth(1).is_some();
            code.name(*part).is_some_and(|name| AXES.ends(name) && is_compound(name))
        };
        // It is the function's input, its object's state or its own tally, and not a reading of the world.
        let is_own = parts.iter().any(|(part, act)| match act {
            Act::Name => code.has_parameter(function, part.text()) || is_item(code, *part),
            _ => matches!(act, Act::This) || code.number(*part) == Some(0.0),
        });
        let whole = code.named_function_of(self.comparison).map_or(function, |(named, _)| named);
        let name = self.limit.text();
        let function_name = code.name(whole).unwrap_or_default();
        // Tests cannot choose what a private function is given.
        let is_named = code.name(self.limit).is_some_and(is_upper_case) && !function_name.starts_with('_')
            || BOUNDS.is_in(name);
        let is_plumbing = PLUMBING.is_in(name) || Vocabulary("repr log debug").is_in(function_name);
        let settles = whole.subtree().len() <= SHORT && is_named && picks_a_value(code, whole, user, act);
        let is_counted = parts.iter().any(|(part, _)| code.is_length(*part));
        let turns_away = match (act, ending(code, user, act)) {
            (_, Some(Act::Raise(_))) => true,
            _ if is_plumbing || gathers(code, whole, self.quantity) => return false,
            (Act::If { then, .. }, _) if refuses(code, then) && !resets(code, then, self.quantity) => true,
            (Act::If { .. }, Some(Act::Return(value))) if is_counted && BOUNDS.is_in(name) => {
                settles || value.is_none_or(|value| code.literal(value).is_some())
            }
            _ => RETRIES.is_in(name),
        };
        let is_exact = !calls(MEASURES) && !parts.iter().any(is_coordinate);
        !calls(CLOCKS) && (turns_away || settles && (is_own || is_counted) && is_exact)
    }
}

/// Whether the comparison decides a result. One that chooses between two ways of working only tunes the work.
fn picks_a_value<'a>(code: &Code<'a>, function: Node<'a>, user: Node<'a>, act: Act<'a>) -> bool {
    match act {
        Act::If { then, .. } => {
            let is_plain =
                !code.within(then).any(|(_, act)| matches!(act, Act::Call { .. } | Act::If { .. }));
            let gives = code.leaves(then) || !matches!(code.act(then), Act::Block);
            is_plain && (gives || code.statements(then).len() == 1) || function.subtree().len() <= SHORT / 2
        }
        Act::Function { .. } => true,
        _ => code.is_main_work(user),
    }
}

/// Whether the quantity is the length of a list that the function is filling, so that the limit only says when to stop.
fn gathers<'a>(code: &Code<'a>, function: Node<'a>, quantity: Node<'a>) -> bool {
    let additions = code.calls_in(function).filter(|call| matches!(call.name, "push" | "append"));
    let mut lists = additions.filter_map(|call| call.receiver);
    lists.any(|list| {
        matches!(code.act(list), Act::Name)
            && !code.has_parameter(function, list.text())
            && code.mentions(quantity, list).next().is_some()
            && code.mentions(function, list).any(|it| code.is_assigned(it))
    })
}

/// Whether a short branch with no choice of its own speaks of an error.
fn refuses<'a>(code: &Code<'a>, branch: Node<'a>) -> bool {
    let mut leaves = branch.subtree().filter(|part| part.subtree().len() == 1);
    branch.subtree().len() <= SHORT / 2
        && !code.within(branch).any(|(_, act)| matches!(act, Act::If { .. }))
        && leaves.any(|leaf| REFUSALS.is_in(leaf.text()))
}

/// Whether a branch puts the quantity right, and goes on.
fn resets<'a>(code: &Code<'a>, branch: Node<'a>, quantity: Node<'a>) -> bool {
    !code.leaves(branch) && code.mentions(branch, quantity).any(|mention| code.is_assigned(mention))
}

/// Whether it is the variable of a loop, or of a comprehension, that it stands in.
fn is_item<'a>(code: &Code<'a>, name: Node<'a>) -> bool {
    code.around_locally(name).any(|(outer, act)| match act {
        Act::Loop { over: Some(_), .. } => outer.first_named().is_some_and(|item| item.text() == name.text()),
        _ => matches!(act, Act::Filter(_)),
    })
}

/// The last thing that the branch of a choice does, or the raise that is its only alternative.
fn ending<'a>(code: &Code<'a>, choice: Node<'a>, act: Act<'a>) -> Option<Act<'a>> {
    let Act::If { then, .. } = act else { return None };
    let last = |block| code.statements(block).last().map(|statement| code.act(code.deed(*statement)));
    let otherwise = match choice.named_children().last().filter(|part| *part != then) {
        Some(clause) => clause.named_children().last(),
        None => choice.next().filter(|_| code.leaves(then)),
    };
    otherwise.and_then(last).filter(|act| matches!(act, Act::Raise(_))).or(last(then))
}

/// Whether the branch only brings the value to the limit, where it already is when the two are equal.
fn clamps<'a>(code: &Code<'a>, choice: Node<'a>, deed: Node<'a>, limit: Node<'a>, other: Node<'a>) -> bool {
    let is_either = |node: Node<'a>| [limit.text(), other.text()].contains(&code.bare(node).text());
    let result = match code.act(deed) {
        Act::Assign { target, value, .. } if target.text() == other.text() => return is_either(value),
        Act::Assign { value, .. } | Act::Return(Some(value)) => value,
        _ => deed,
    };
    let is_outcome = |node: Node<'a>| {
        !deed.contains(node)
            && matches!(
                code.act(code.user(node).0),
                Act::Return(_) | Act::If { .. } | Act::Block | Act::Assign { .. }
            )
    };
    let mut other_ways = successors(Some(choice), |node| node.next()).take(4).flat_map(Node::subtree);
    let cuts = code.sliced(result).is_some() && code.mentions(result, limit).next().is_some();
    // What is worked out from the limit, such as the excess over it, meets the other branch there.
    let is_worked_from = !matches!(code.act(deed), Act::Raise(_) | Act::Call { .. })
        && code.mentions(result, limit).any(|it| !matches!(code.act(code.user(it).0), Act::Return(_)))
        && !code.within(result).any(|(_, act)| {
            matches!(act, Act::Literal(Literal::Text(_)) | Act::Interpolation | Act::Pair { .. })
        });
    cuts || is_worked_from || is_either(result) && other_ways.any(|node| is_either(node) && is_outcome(node))
}
