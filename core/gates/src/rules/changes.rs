//! Whether what one test has read may have changed before a later test reads it.

use std::iter::successors;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal, Purpose, Relation};

use super::code::{Call, Code};
use super::conditions::{Aspect, Atom, Test};
use super::words::{PREDICATES, Vocabulary};

/// They start the names of methods that only read a text or a collection.
const READERS: Vocabulary =
    Vocabulary("starts ends startswith endswith lower upper strip trim isdigit isalpha");
const CASES: Vocabulary = Vocabulary("lower upper");

/// Whether a call only answers a question about what it is given.
pub fn is_query<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    let has_argument = call.arguments().next().is_some();
    matches!(code.purpose(call), Some(Purpose::Length | Purpose::TypeTest | Purpose::TypeOf))
        || call.receiver.is_some() && (READERS.starts(call.name) || CASES.is_in(call.name))
        || has_argument && PREDICATES.starts(call.name)
}

/// A variable or a member that a test reads, and what can change the answer.
struct Watched<'a> {
    variable: Node<'a>,
    /// Code that does not name it can reach it.
    is_shared: bool,
    /// The answer depends on what is in it, and not just on which value it is.
    is_content: bool,
}

pub fn may_change<'a>(code: &Code<'a>, earlier: &Atom<'a>, later: &Atom<'a>) -> bool {
    let function = code.function_of(later.node).unwrap_or(code.root);
    let is_content = reads_content(code, earlier) || reads_content(code, later);
    let read = [later.subject].into_iter().chain(later.other).flat_map(Node::subtree);
    read.filter(|node| is_variable(code, *node)).any(|variable| {
        let is_shared =
            !is_private(code, function, variable) || is_content && is_alias(code, function, variable);
        let watched = Watched { variable, is_shared, is_content };
        between(code, function, earlier.node, later.node)
            .any(|node| watched.is_changed_by(code, node, later.node))
    })
}

fn reads_content<'a>(code: &Code<'a>, atom: &Atom<'a>) -> bool {
    let is_plain = matches!(code.act(atom.subject), Act::Name | Act::Member { .. } | Act::TypeOf);
    let looks_inside = |(_, act)| matches!(act, Act::Index { .. } | Act::Call { .. });
    !is_plain
        || code.within(atom.subject).any(looks_inside)
        || match (atom.topic.aspect, atom.test) {
            (Aspect::Membership(_), _) => true,
            (Aspect::Excess(_), Test::Against(relation, _)) => {
                matches!(relation, Relation::Equal | Relation::Unequal)
            }
            (_, Test::Against(_, literal)) => literal == Literal::Empty,
            (_, Test::Truthy) => code.conduct.is_empty_falsy(),
        }
}

/// Whether it is the whole of a path, such as `order.total`, and not what is called or a class to test for.
fn is_variable<'a>(code: &Code<'a>, node: Node<'a>) -> bool {
    let is_callee = |node: Node<'a>| matches!(code.act(code.user(node).0), Act::Call { .. });
    let is_class = code.call_given(node).is_some_and(|call| {
        code.purpose(call) == Some(Purpose::TypeTest) && call.arguments().next() != Some(node)
    });
    let user = code.user(node).0;
    matches!(code.act(node), Act::Name | Act::This | Act::Member { .. })
        && !is_callee(node)
        && !is_class
        && (!matches!(code.act(user), Act::Member { .. }) || is_callee(user))
}

/// Whether the variable is the function's own, and no function inside it mentions it.
fn is_private<'a>(code: &Code<'a>, function: Node<'a>, variable: Node<'a>) -> bool {
    let is_declared = || {
        code.has_parameter(function, variable.text())
            || code.mentions(function, variable).next().is_some_and(|first| code.is_assigned(first))
    };
    matches!(code.act(variable), Act::Name)
        && is_declared()
        && code.mentions(function, variable).all(|other| code.function_of(other) == Some(function))
}

/// Whether it is another name for a field, whose owner may fill or empty it.
fn is_alias<'a>(code: &Code<'a>, function: Node<'a>, variable: Node<'a>) -> bool {
    code.mentions(function, variable).any(|mention| {
        matches!(code.act(code.user(mention).0), Act::Assign { target, value, .. }
            if target == mention && matches!(code.act(value), Act::Member { .. }))
    })
}

/// The nodes that may run after one test and before another.
fn between<'a>(
    code: &Code<'a>,
    function: Node<'a>,
    earlier: Node<'a>,
    later: Node<'a>,
) -> impl Iterator<Item = Node<'a>> {
    let end = |node: Node| node.id() + node.subtree().len();
    let repeats = |(node, act): &(Node, Act)| matches!(act, Act::Loop { .. }) && !node.contains(earlier);
    let outermost_loop = code.around_locally(later).filter(repeats).last().map(|(node, _)| node);
    let last = outermost_loop.map_or(later.id(), end);
    let is_passed_by = move |arm: Node<'a>| {
        let is_its_choice = |choice: &Node| matches!(code.act(*choice), Act::If { then, .. } if then == arm);
        let Some(choice) = arm.parent().filter(is_its_choice).filter(|_| !arm.contains(later)) else {
            return false;
        };
        let chain = choice.parent().filter(|it| matches!(code.act(*it), Act::If { .. })).unwrap_or(choice);
        let returns =
            code.statements(arm).last().is_some_and(|it| matches!(code.act(code.deed(*it)), Act::Return(_)));
        returns
            || outermost_loop.is_none()
                && (chain.contains(later) || choice.contains(earlier) && code.leaves(arm))
    };
    let mut resume = 0;
    let after = function.subtree().skip(end(earlier) - function.id());
    after.take_while(move |node| node.id() < last).filter(move |node| {
        if node.id() >= resume && is_passed_by(*node) {
            resume = end(*node);
        }
        node.id() >= resume
    })
}

impl<'a> Watched<'a> {
    fn is_changed_by(&self, code: &Code<'a>, node: Node<'a>, later: Node<'a>) -> bool {
        match code.act(node) {
            Act::Call { .. } => {
                self.is_shared
                    && !node.contains(later)
                    && !code.call(node).is_some_and(|it| is_query(code, it))
            }
            Act::Await(_) | Act::Yield | Act::Managed => self.is_shared || self.is_content,
            Act::Assign { target, .. } => self.is_shared && !matches!(code.act(target), Act::Name),
            Act::Name | Act::Member { .. } => {
                let mut path = successors(Some(self.variable), |part| match code.act(*part) {
                    Act::Member { object, .. } => Some(object),
                    _ => None,
                });
                path.any(|part| part.text() == node.text()) && !self.only_reads(code, node)
            }
            _ => false,
        }
    }

    fn only_reads(&self, code: &Code<'a>, mention: Node<'a>) -> bool {
        if let Some(call) = code.call_on(mention).or_else(|| code.call_given(mention)) {
            return !self.is_content || is_query(code, call);
        }
        let user = code.user(mention).0;
        match code.act(user) {
            Act::Comparison
            | Act::Not(_)
            | Act::TypeOf
            | Act::Logic { .. }
            | Act::If { .. }
            | Act::Arithmetic { .. }
            | Act::Negative(_)
            | Act::Interpolation
            | Act::Return(_) => true,
            Act::Member { .. } | Act::Index { .. } => {
                let is_copied =
                    matches!(code.act(code.user(user).0), Act::Assign { value, .. } if value == user);
                !self.is_content || is_copied || self.only_reads(code, user)
            }
            Act::Assign { target, .. } => !target.contains(mention) && !self.is_content,
            _ => false,
        }
    }
}
