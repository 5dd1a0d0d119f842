//! What hangs on a comparison with a limit, when the two sides are equal.

use std::iter::successors;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal};
use serde::{Deserialize, Serialize};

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
/// These show a value to a developer, and nothing relies on where they cut it.
const DISPLAYS: Vocabulary = Vocabulary("repr log debug");
/// A branch that speaks of one of these turns something away.
const REFUSALS: Vocabulary = Vocabulary("error errors reject fail invalid too exceeds exceeded");
/// A function of up to about a dozen lines, in nodes.
const SHORT: usize = 160;
/// A body or a branch of up to about half a dozen.
pub const BRIEF: usize = 90;

/// What one step across a limit changes, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Stake {
    /// How the work is done or shown.
    Tuning,
    /// What a short function does next, cuts short, or makes of the time. Only its own tests show that it matters.
    Step,
    /// What a short function gives or keeps.
    Result,
    /// Whether there is another try.
    Retries,
    /// Whether something is turned away with an error.
    Refusal,
}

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
        let user = |node| code.around(node).find(|(_, act)| !is_part(act));
        let (first, act) = user(self.comparison)?;
        // A flag that is read once stands for the comparison.
        if let (Act::Assign { target, .. }, Some(function)) = (act, code.function_of(first))
            && let [reading] = code.mentions(function, target).take(2).collect::<Vec<_>>()[..]
            && reading.id() > first.id()
        {
            return user(reading);
        }
        Some((first, act))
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
                let deeds = code.statements(then).into_iter().map(|statement| code.deed(statement));
                match deeds.filter(|deed| !logs(code, *deed)).collect::<Vec<_>>()[..] {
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

    pub fn stake(self, code: &Code<'a>) -> Stake {
        let (Some(function), Some((user, act))) = (code.function_of(self.comparison), self.user(code)) else {
            return Stake::Tuning;
        };
        let name = code.name(self.limit).unwrap_or_default();
        let parts = self.parts(code, function);
        let calls = |names: Vocabulary| {
            parts.iter().any(|part| code.call(*part).is_some_and(|call| names.is_in(call.name)))
        };
        let (whole, function_name) = code.named_function_of(self.comparison).unwrap_or((function, ""));
        let (raises, is_short) = (raises(code, user, act), whole.subtree().len() <= SHORT);
        if calls(MEASURES) || gathers(code, whole, self.quantity) && !raises {
            Stake::Tuning
        } else if !calls(CLOCKS) && (raises || self.reports(code, act)) {
            Stake::Refusal
        } else if DISPLAYS.is_in(function_name) || parts.iter().any(|part| is_coordinate(code, *part)) {
            Stake::Tuning
        } else if is_short && !calls(CLOCKS) && gives(code, user, act) && !saturates(code, act) {
            let cuts = whole
                .subtree()
                .filter_map(|part| code.sliced(part))
                .any(|text| code.mentions(self.quantity, text).next().is_some());
            if cuts || function_name.is_empty() { Stake::Step } else { Stake::Result }
        } else if !calls(CLOCKS) && RETRIES.is_in(name) {
            Stake::Retries
        } else if self.is_the_point(code) && !saturates(code, act) {
            Stake::Step
        } else {
            Stake::Tuning
        }
    }

    /// Whether its function does little but apply the limit.
    pub fn is_the_point(self, code: &Code<'a>) -> bool {
        let named = code.named_function_of(self.comparison).map(|(function, _)| function);
        let function = named.or(code.function_of(self.comparison)).map(|function| code.act(function));
        matches!(function, Some(Act::Function { body, .. }) if body.subtree().len() <= BRIEF)
    }

    pub fn is_of_a_length(self, code: &Code<'a>) -> bool {
        let parts = code.function_of(self.comparison).map(|function| self.parts(code, function));
        parts.into_iter().flatten().any(|part| code.is_length(part))
    }

    /// The nodes of the quantity, with its variables replaced by their values, and theirs in turn.
    fn parts(self, code: &Code<'a>, function: Node<'a>) -> Vec<Node<'a>> {
        let widen = |parts: Vec<Node<'a>>| -> Vec<_> {
            parts.into_iter().flat_map(|part| origin(code, function, part).subtree()).take(SHORT).collect()
        };
        widen(widen(self.quantity.subtree().take(SHORT).collect()))
    }

    /// Whether a short branch hands an error to its caller: it speaks of one, or returns words about the limit.
    fn reports(self, code: &Code<'a>, act: Act<'a>) -> bool {
        let Act::If { then, .. } = act else { return false };
        let tells = |deed: Node<'a>| {
            let mut leaves = deed.subtree().filter(|part| part.subtree().len() == 1);
            let quotes = |it| code.around_locally(it).any(|(_, act)| matches!(act, Act::Interpolation));
            leaves.any(|leaf| REFUSALS.is_in(leaf.text()))
                || matches!(code.act(deed), Act::Return(_)) && code.mentions(deed, self.limit).any(quotes)
        };
        let mut deeds = code.statements(then).into_iter().map(|statement| code.deed(statement));
        then.subtree().len() <= BRIEF
            && !code.within(then).any(|(_, act)| matches!(act, Act::If { .. }))
            && !then
                .subtree()
                .any(|part| code.sliced(part).is_some() && code.mentions(part, self.limit).next().is_some())
            && !resets(code, then, self.quantity)
            && deeds.any(|deed| !logs(code, deed) && tells(deed))
    }
}

fn logs<'a>(code: &Code<'a>, deed: Node<'a>) -> bool {
    let last = if let Act::Logic { right, .. } = code.act(deed) { right } else { deed };
    code.call(last)
        .is_some_and(|call| LOGGERS.is_in(call.callee_text()) || call.receiver_text().ends_with("log"))
}

fn raises<'a>(code: &Code<'a>, user: Node<'a>, act: Act<'a>) -> bool {
    matches!(ending(code, user, act), Some(Act::Raise(_)))
}

/// Whether the comparison picks a value. One that picks between two ways of working only tunes the work.
fn gives<'a>(code: &Code<'a>, user: Node<'a>, act: Act<'a>) -> bool {
    match act {
        // A choice that is not a statement is a value.
        Act::If { .. }
            if !matches!(code.act(code.user(user).0), Act::Block | Act::If { .. } | Act::Other) =>
        {
            true
        }
        Act::If { then, .. } => match code.statements(then)[..] {
            [only] => matches!(code.act(code.deed(only)), Act::Return(_) | Act::Assign { .. }),
            [.., last] => matches!(code.act(last), Act::Return(Some(_))),
            [] => false,
        },
        // A block gives its last expression, in some languages.
        _ => matches!(act, Act::Return(_) | Act::Function { .. } | Act::Filter(_) | Act::Block),
    }
}

/// Whether the branch returns another limit, which is the end of the scale that the function converts to.
fn saturates<'a>(code: &Code<'a>, act: Act<'a>) -> bool {
    let Act::If { then, .. } = act else { return false };
    code.within(then).any(|(_, act)| {
        matches!(act, Act::Return(Some(value)) if code.name(value).is_some_and(|it| is_upper_case(it) && BOUNDS.is_in(it)))
    })
}

fn is_coordinate<'a>(code: &Code<'a>, node: Node<'a>) -> bool {
    let is_compound = |name| matches!(code.act(node), Act::Member { .. }) || words(name).nth(1).is_some();
    code.name(node).is_some_and(|name| AXES.ends(name) && is_compound(name))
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

/// Whether a branch puts the quantity right, and goes on.
fn resets<'a>(code: &Code<'a>, branch: Node<'a>, quantity: Node<'a>) -> bool {
    !code.leaves(branch) && code.mentions(branch, quantity).any(|mention| code.is_assigned(mention))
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
        Act::Assign { target, value, .. } if target.text() == other.text() && is_either(value) => {
            return true;
        }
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
