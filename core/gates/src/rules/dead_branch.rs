//! Conditions that an earlier guard on the same variable has already decided.

use std::iter::successors;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Assertion, Expectation, Literal, Purpose, Relation};
use foldhash::HashMap;

use super::code::{Code, DEPTH};
use super::decisions::{Test, decide};
use super::words::{Vocabulary, brief, is_upper_case};
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "dead-branch",
    default: Mode::Warn,
    summary: "A condition that an earlier guard on the same variable has decided",
    help: "reorder or correct the conditions, or remove the one that decides nothing",
    explanation: r#"Reports a condition that can go only one way, given the guards and assertions before it and
around it: ranges, lengths, equality, null and truthiness.

Either a branch never runs, or a check checks nothing. Often two tests are in the wrong order, or one names
the wrong variable.

It leaves alone a variable that may have changed in between: by assignment, in a loop, in a closure, or, for a
field or a global, during any call or wait. It allows for NaN where the function deals in floats, for a
last branch that spells out the only case left, and for a redundant clause or a second check that strands no
code. Examples and documentation are not judged.

Bad:

```python
def discount(total):
    if total > 100:
        return 5
    if total > 500:
        return 20
    return 0
```

Good:

```python
def discount(total):
    if total > 500:
        return 20
    if total > 100:
        return 5
    return 0
```"#,
};

const FLOATS: Vocabulary = Vocabulary("nan isnan float");

/// One test of one variable, and the answer that it is known, or asked, to have.
#[derive(Clone, Copy)]
struct Atom<'a> {
    node: Node<'a>,
    subject: Node<'a>,
    /// The variable or the member that the subject is, or is the length of.
    variable: Node<'a>,
    /// The variable that it is compared with.
    bound: Option<Node<'a>>,
    test: Test<'a>,
    holds: bool,
}

struct Reader<'c, 'a> {
    code: &'c Code<'a>,
    constants: &'c HashMap<&'a str, Option<f64>>,
    /// What follows from each condition's having failed or held.
    implied: HashMap<(usize, bool), Vec<Atom<'a>>>,
}

/// Each decided condition, with its finding.
pub fn examine<'a>(code: &Code<'a>, constants: &HashMap<&'a str, Option<f64>>) -> Vec<(Node<'a>, Note)> {
    let mut reader = Reader { code, constants, implied: HashMap::default() };
    let mut found = Vec::new();
    for (choice, act) in code.source() {
        let (Act::If { condition, .. } | Act::Return(Some(condition))) = act else { continue };
        let mut asked = reader.atoms(condition, None);
        // A value that is returned is not thereby tested.
        asked.retain(|atom| matches!(act, Act::If { .. }) || atom.test != Test::Truthy);
        found.extend(asked.into_iter().find_map(|atom| reader.judge(choice, atom)));
    }
    found
}

impl<'a> Reader<'_, 'a> {
    /// What follows from a condition's having this outcome. With none, every test in it.
    fn atoms(&self, condition: Node<'a>, outcome: Option<bool>) -> Vec<Atom<'a>> {
        let code = self.code;
        let (mut atoms, mut pending) = (Vec::new(), vec![(condition, outcome.unwrap_or(true))]);
        while let Some((node, holds)) = pending.pop().filter(|_| atoms.len() < DEPTH) {
            match code.act(node) {
                Act::Same(inner) => pending.push((inner, holds)),
                Act::Not(inner) => pending.push((inner, !holds)),
                Act::Logic { left, is_and, right } if outcome.is_none() || is_and == holds => {
                    pending.extend([(right, holds), (left, holds)]);
                }
                Act::Comparison if outcome.is_none() || holds || code.links(node).count() == 1 => {
                    atoms.extend(code.links(node).filter_map(|link| self.compared(node, link, holds)));
                }
                Act::Name | Act::Member { .. } => atoms.extend(self.variable(node).map(|variable| Atom {
                    node,
                    subject: node,
                    variable,
                    bound: None,
                    test: Test::Truthy,
                    holds,
                })),
                _ => {}
            }
        }
        atoms
    }

    fn compared(
        &self,
        node: Node<'a>,
        link: (Node<'a>, Relation, Node<'a>),
        holds: bool,
    ) -> Option<Atom<'a>> {
        let is_fixed = |side: Node<'a>| {
            self.code.literal(side).is_some() || self.code.name(side).is_some_and(is_upper_case)
        };
        let (subject, relation, other) = match link {
            (_, Relation::In | Relation::NotIn | Relation::InstanceOf, _) => return None,
            (left, relation, right) if is_fixed(left) && !is_fixed(right) => {
                (right, mirrored(relation), left)
            }
            link => link,
        };
        let constant = || self.constants.get(other.text()).copied().flatten().filter(|_| is_fixed(other));
        let (test, bound) = match self.code.literal(other).or_else(|| constant().map(Literal::Number)) {
            Some(Literal::Empty) => return None,
            Some(literal) => (Test::Against(relation, literal), None),
            None => (
                Test::AgainstName(relation, other.text()),
                Some(self.variable(other)?).filter(|_| !is_fixed(other)),
            ),
        };
        Some(Atom { node, subject, variable: self.variable(subject)?, bound, test, holds })
    }

    fn variable(&self, subject: Node<'a>) -> Option<Node<'a>> {
        let code = self.code;
        let variable = match code.call(subject) {
            Some(call) if code.purpose(call) == Some(Purpose::Length) => {
                call.receiver.or(call.arguments().next())?
            }
            _ => subject,
        };
        matches!(code.act(self.path(variable).last()?), Act::Name | Act::This).then_some(variable)
    }

    /// A member, and each object that it is read through.
    fn path(&self, variable: Node<'a>) -> impl Iterator<Item = Node<'a>> {
        successors(Some(variable), |node| match self.code.act(*node) {
            Act::Member { object, .. } => Some(object),
            _ => None,
        })
    }

    /// The conditions that have held or failed on the way to a node, nearest first.
    fn guards(&self, node: Node<'a>) -> Vec<(Node<'a>, bool)> {
        let code = self.code;
        let (mut guards, mut inner) = (Vec::new(), node);
        for (outer, act) in code.around_locally(node) {
            let is_chain = matches!(act, Act::If { condition, then } if inner != condition && inner != then);
            if is_chain || matches!(act, Act::Block) {
                for earlier in successors(inner.previous(), |node| node.previous()).take(DEPTH) {
                    if matches!(act, Act::If { condition, .. } if condition == earlier) {
                        break;
                    }
                    if let Act::If { condition, then } = code.act(code.deed(earlier))
                        && (code.leaves(then)
                            || is_chain && !matches!(act, Act::If { then, .. } if then == earlier))
                    {
                        guards.push((condition, false));
                    } else if let Some(Assertion {
                        subject: Some(subject),
                        expects: Expectation::Truthy,
                        is_negated,
                    }) = code.conduct.assertion(code.deed(earlier))
                    {
                        guards.push((subject, !is_negated));
                    }
                }
            }
            match act {
                Act::If { condition, then } if inner != condition => guards.push((condition, inner == then)),
                Act::Logic { left, is_and, right } if inner == right => guards.push((left, is_and)),
                _ => {}
            }
            inner = outer;
        }
        guards
    }

    fn judge(&mut self, choice: Node<'a>, asked: Atom<'a>) -> Option<(Node<'a>, Note)> {
        let code = self.code;
        let function = code.function_of(choice).unwrap_or(code.root);
        let mut known = Vec::new();
        for (guard, outcome) in self.guards(asked.node) {
            if !self.implied.contains_key(&(guard.id(), outcome)) {
                self.implied.insert((guard.id(), outcome), self.atoms(guard, Some(outcome)));
            }
            let is_alike = |atom: &&Atom| {
                atom.subject.text() == asked.subject.text() && atom.test.name() == asked.test.name()
            };
            known.extend(self.implied[&(guard.id(), outcome)].iter().filter(is_alike).copied());
        }
        let answer = |known: &[Atom], may_be_nan| {
            // A property that is falsy may be missing.
            let may_be_missing = code.call(asked.subject).is_none()
                && known.iter().any(|atom| atom.test == Test::Truthy && !atom.holds);
            let is_length = asked.test.name().is_none() && code.is_length(asked.subject) && !may_be_missing;
            let given = is_length.then_some((Test::Against(Relation::AtLeast, Literal::Number(0.0)), true));
            let known: Vec<_> = known.iter().map(|atom| (atom.test, atom.holds)).chain(given).collect();
            decide(&known, asked.test, may_be_nan)
        };
        if known.is_empty() {
            return None;
        }
        answer(&known, false)?;
        known.retain(|guard| {
            ![asked.variable]
                .into_iter()
                .chain(asked.bound)
                .any(|it| self.may_change(function, guard.node, asked, it))
        });
        let may_be_nan = asked.subject == asked.variable
            && (FLOATS.is_in(function.text())
                || function.subtree().any(|node| code.conduct.is_float_type(node.text())));
        let outcome = answer(&known, may_be_nan)?;
        let decider = known[(0..known.len()).find(|last| answer(&known[..=*last], may_be_nan).is_some())?];
        if self.is_harmless(choice, asked, decider, outcome) {
            return None;
        }
        // Of `!user`, it is the whole that reads as true or false.
        let (shown, outcome) = match code.user(asked.node).0 {
            whole if matches!(code.act(whole), Act::Not(_)) => (whole, !outcome),
            _ => (asked.node, outcome),
        };
        let (text, earlier) = (brief(asked.node.text()), brief(decider.node.text()));
        let message = format!(
            "`{}` is always {outcome} here, after `{earlier}` on line {}",
            brief(shown.text()),
            decider.node.span().line
        );
        Some((asked.node, code.note(asked.node, &text, message)))
    }

    /// Whether the test only spells out, for the reader, what is already so.
    fn is_harmless(&self, choice: Node<'a>, asked: Atom<'a>, decider: Atom<'a>, outcome: bool) -> bool {
        let code = self.code;
        let passes = outcome == asked.holds;
        let above = |node| code.around(node).take_while(move |(outer, _)| *outer != choice);
        let is_negated = |node| above(node).filter(|(_, act)| matches!(act, Act::Not(_))).count() % 2 == 1;
        let mut joints = above(asked.node).filter_map(|(joint, act)| match act {
            Act::Logic { is_and, .. } => Some(is_and != is_negated(joint)),
            _ => None,
        });
        // Two bounds that overlap are seldom both meant.
        let is_range = matches!(asked.test, Test::Against(..)) && asked.test.is_ordering();
        match joints.next() {
            // `low <= x < high` after `x < low` restates a range, and `x and x is not None` a null check.
            _ if code.links(asked.node).count() > 1 => outcome,
            // A spare alternative leaves the others to decide.
            Some(true) => passes || joints.any(|is_and| !is_and),
            Some(false) => !passes,
            None if !is_range && !self.strands_code(choice, asked.test, passes) => true,
            // The last case of two variables is spelt out, since not all values are in order.
            None if passes && asked.test != decider.test && asked.bound.is_some() => true,
            None => passes && self.is_last_case(choice, decider.node),
        }
    }

    /// Whether a choice that goes only one way leaves code that never runs. The arm for a missing value is a default.
    fn strands_code(&self, choice: Node<'a>, test: Test, passes: bool) -> bool {
        let code = self.code;
        let Act::If { then, .. } = code.act(choice) else { return false };
        let is_statement = matches!(code.act(then), Act::Block | Act::Discard(_)) || code.leaves(then);
        let is_followed = |node: Node<'a>| node.next().is_some_and(Node::is_named);
        (is_statement || !is_presence(test))
            && (!passes || is_followed(then) || code.leaves(then) && is_followed(choice))
    }

    /// Whether a choice ends the chain that a guard is in, with nothing left to run if it should fail.
    fn is_last_case(&self, choice: Node<'a>, guard: Node<'a>) -> bool {
        let code = self.code;
        let is_chained = code.around(choice).any(|(chain, act)| {
            matches!(act, Act::If { then, .. } if chain.contains(guard) && !then.contains(choice))
        });
        is_chained
            && matches!(code.act(choice), Act::If { then, .. } if then.next().is_none())
            && choice.next().is_none()
    }

    /// Whether anything that runs between a guard and a later test may change the variable.
    fn may_change(&self, function: Node<'a>, guard: Node<'a>, asked: Atom<'a>, variable: Node<'a>) -> bool {
        let code = self.code;
        let loops = code
            .around_locally(asked.node)
            .filter(|(node, act)| matches!(act, Act::Loop { .. }) && !node.contains(guard));
        let last = loops.last().map_or(asked.node.id(), |(node, _)| node.id() + node.subtree().len());
        let is_shared = !matches!(code.act(variable), Act::Name) || !self.is_private(function, variable);
        let is_content = asked.subject != asked.variable
            || !asked.test.is_ordering() && !matches!(asked.test, Test::Against(..));
        let mut skipped: Option<Node> = None;
        for (node, act) in code
            .within(function)
            .skip(guard.id() + guard.subtree().len() - function.id())
            .take_while(|(node, _)| node.id() < last)
        {
            if skipped.is_some_and(|skipped| skipped.contains(node)) {
                continue;
            }
            let choice = node
                .parent()
                .filter(|parent| matches!(code.act(*parent), Act::If { then, .. } if then == node));
            let is_passed_by =
                |choice: Node<'a>| choice.contains(asked.node) || choice.contains(guard) && code.leaves(node);
            if !node.contains(asked.node) && choice.is_some_and(is_passed_by) && last == asked.node.id() {
                skipped = Some(node);
                continue;
            }
            let changes = match act {
                Act::Call { .. } => is_shared && !node.contains(asked.node) && self.variable(node).is_none(),
                Act::Await(_) | Act::Yield | Act::Managed => is_shared || is_content,
                Act::Assign { target, .. } => is_shared && !matches!(code.act(target), Act::Name),
                Act::Name | Act::Member { .. } => {
                    self.path(variable).any(|part| part.text() == node.text())
                        && !self.only_reads(node, variable, is_content)
                }
                _ => false,
            };
            if changes {
                return true;
            }
        }
        false
    }

    /// Whether the variable is the function's own, and no function inside it mentions it.
    fn is_private(&self, function: Node<'a>, variable: Node<'a>) -> bool {
        let code = self.code;

        let is_declared = code.has_parameter(function, variable.text())
            || code.mentions(function, variable).next().is_some_and(|first| code.is_assigned(first));
        is_declared
            && code.mentions(function, variable).all(|other| code.function_of(other) == Some(function))
    }

    fn only_reads(&self, mention: Node<'a>, variable: Node<'a>, is_content: bool) -> bool {
        let code = self.code;
        if let Some(call) = code.call_on(mention).or_else(|| code.call_given(mention)) {
            return !is_content && call.receiver.is_none_or(|receiver| receiver != mention)
                || code.purpose(call) == Some(Purpose::Length);
        }
        match code.act(code.user(mention).0) {
            Act::Comparison
            | Act::Not(_)
            | Act::Logic { .. }
            | Act::If { .. }
            | Act::Arithmetic { .. }
            | Act::Negative(_)
            | Act::Interpolation
            | Act::Return(_) => true,
            Act::Member { .. } => !is_content || mention.text() != variable.text(),
            Act::Assign { target, .. } => !target.contains(mention) && !is_content,
            _ => false,
        }
    }
}

/// Whether a test only asks if there is a value.
fn is_presence(test: Test) -> bool {
    matches!(test, Test::Truthy | Test::Against(_, Literal::Null | Literal::Undefined))
}

/// The relation with its operands swapped.
fn mirrored(relation: Relation) -> Relation {
    match relation {
        Relation::Less => Relation::Greater,
        Relation::AtMost => Relation::AtLeast,
        Relation::Greater => Relation::Less,
        Relation::AtLeast => Relation::AtMost,
        symmetric => symmetric,
    }
}
