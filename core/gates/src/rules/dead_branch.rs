//! Conditions that an earlier guard on the same variable, or their own wording, has already decided.

use std::iter::successors;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Assertion, Expectation, Literal};
use foldhash::HashMap;

use super::changes::may_change;
use super::code::{Code, DEPTH};
use super::conditions::{Aspect, Atom, Condition, Reader, Test, Topic};
use super::decisions::{Domain, decide};
use super::misphrasings::misphrasings;
use super::words::{Vocabulary, brief};
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "dead-branch",
    default: Mode::Warn,
    summary: "A condition that an earlier guard on the same variable has decided",
    help: "reorder or correct the conditions, or remove the one that decides nothing",
    explanation: r#"Reports a condition that can go only one way, given the guards, loops and assertions before
it and around it: ranges, lengths, equality, membership, types, null and truthiness. It also reports one that
decides itself, such as `kind != "a" or kind != "b"`, `kind == "a" or "b"` or `len(items) < 0`, and a `case` that
repeats an earlier one.

A branch never runs. Often two tests are in the wrong order, or one names the wrong variable.

It leaves alone a variable that may have changed in between: by assignment, in a loop, in a closure, or, for a
field or a global, during any call or wait. It allows for NaN where the function deals in floats, for a last
branch that spells out the only case left, for a spare clause, for a field's guard that is repeated word for
word, and for a second check that strands no code, or only a default or an alarm. Examples and documentation are
not judged.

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

/// A condition, and the outcome that it has had.
type Guard<'c, 'a> = (&'c Condition<'a>, bool);

/// Each decided test, with its finding.
pub fn examine<'a>(code: &Code<'a>, constants: &HashMap<&'a str, Option<f64>>) -> Vec<(Node<'a>, Note)> {
    let reader = Reader { code, constants };
    let (mut read, mut found) = (HashMap::default(), misphrasings(code));
    for (choice, act) in code.source() {
        let condition = match act {
            Act::If { condition, .. } | Act::Loop { condition: Some(condition), .. } => condition,
            Act::Return(Some(value)) if is_test(code, value) => value,
            _ => continue,
        };
        // What a loop tests is expected to change.
        let guards = if matches!(act, Act::Loop { .. }) { Vec::new() } else { guards(code, choice) };
        for node in guards.iter().map(|(guard, _)| *guard).chain([condition]) {
            read.entry(node.id()).or_insert_with(|| reader.read(node));
        }
        let guards: Vec<_> = guards.iter().map(|(guard, held)| (&read[&guard.id()], *held)).collect();
        let asked = &read[&condition.id()];
        found.extend(self_decided(code, asked).or_else(|| {
            topics(asked, &guards).into_iter().find_map(|topic| decided(code, choice, asked, topic, &guards))
        }));
    }
    found
}

fn is_test<'a>(code: &Code<'a>, value: Node<'a>) -> bool {
    matches!(code.act(code.bare(value)), Act::Comparison | Act::Logic { .. } | Act::Not(_))
}

/// What both the condition and some guard test.
fn topics<'a>(asked: &Condition<'a>, guards: &[Guard<'_, 'a>]) -> Vec<Topic<'a>> {
    let (asked, mut topics): (Vec<_>, _) = (asked.atoms().collect(), Vec::new());
    for known in guards.iter().flat_map(|(guard, _)| guard.atoms()) {
        for atom in asked.iter().filter(|atom| atom.topic.subject == known.topic.subject) {
            let shared = [atom.topic, known.topic].into_iter().find(|it| atom.is_on(*it) && known.is_on(*it));
            topics.extend(shared.filter(|topic| !topics.contains(topic)));
        }
    }
    topics
}

/// The conditions that have held or failed on the way to a node, nearest first.
fn guards<'a>(code: &Code<'a>, node: Node<'a>) -> Vec<(Node<'a>, bool)> {
    let (mut guards, mut inner) = (Vec::new(), node);
    for (outer, act) in code.around_locally(node) {
        let earlier = successors(inner.previous(), |node| node.previous()).take(DEPTH);
        match act {
            Act::Block | Act::Case(_) => {
                earlier.for_each(|statement| add_passed(code, code.deed(statement), &mut guards));
            }
            Act::If { condition, then } if inner == then => guards.push((condition, true)),
            Act::If { condition, then } if inner != condition => {
                let links = earlier.take_while(|link| *link != then && *link != condition);
                guards.extend(links.filter_map(|link| match code.act(link) {
                    Act::If { condition, .. } => Some((condition, false)),
                    _ => None,
                }));
                guards.push((condition, false));
            }
            Act::Loop { condition: Some(condition), .. }
                if condition.id() < inner.id() && matches!(code.act(inner), Act::Block) =>
            {
                guards.push((condition, true));
            }
            Act::Logic { left, is_and, right } if inner == right => guards.push((left, is_and)),
            _ => {}
        }
        inner = outer;
    }
    guards
}

/// Adds what is known once a statement has run and has not left.
fn add_passed<'a>(code: &Code<'a>, statement: Node<'a>, guards: &mut Vec<(Node<'a>, bool)>) {
    if let Some(Assertion { subject: Some(subject), expects: Expectation::Truthy, is_negated }) =
        code.conduct.assertion(statement)
    {
        guards.push((subject, !is_negated));
    }
    for link in successors(Some(statement), |link| otherwise(code, *link)).take(DEPTH) {
        let Act::If { condition, then } = code.act(link) else { return };
        if !code.leaves(then) {
            guards.extend(otherwise(code, link).filter(|arm| code.leaves(*arm)).map(|_| (condition, true)));
            return;
        }
        guards.push((condition, false));
    }
}

/// The arm, or the next choice, that runs when a choice's condition fails.
fn otherwise<'a>(code: &Code<'a>, choice: Node<'a>) -> Option<Node<'a>> {
    let is_alternative = |choice: Node<'a>, part: Node<'a>| matches!(code.act(choice), Act::If { condition, then } if part != condition && part != then);
    let own = choice.named_children().find(|part| is_alternative(choice, *part));
    let arm = own
        .or_else(|| choice.next().filter(|_| choice.parent().is_some_and(|it| is_alternative(it, choice))))?;
    Some(if matches!(code.act(arm), Act::Other) { arm.first_named().unwrap_or(arm) } else { arm })
}

/// The outcome that the guards leave, allowing for NaN if the function deals in floats.
fn outcome<'a>(
    code: &Code<'a>,
    atom: &Atom<'a>,
    topic: Topic,
    known: &[Guard],
    asked: &Condition,
) -> Option<bool> {
    // A property that is falsy may be missing.
    let may_be_missing = || {
        let conditions = known.iter().map(|(guard, _)| *guard).chain([asked]);
        conditions.flat_map(|it| it.atoms_on(topic)).any(|it| it.test == Test::Truthy)
    };
    let is_length = topic.aspect == Aspect::Value && code.is_length(atom.subject);
    if topic.aspect == Aspect::Length || is_length && !may_be_missing() {
        return decide(topic, Domain::Lengths, known, asked);
    }
    let outcome = decide(topic, Domain::Any, known, asked)?;
    let function = code.function_of(atom.node).unwrap_or(code.root);
    let has_floats = || {
        FLOATS.is_in(function.text())
            || function.subtree().any(|node| code.conduct.is_float_type(node.text()))
    };
    (decide(topic, Domain::Floats, known, asked).is_some() || !has_floats()).then_some(outcome)
}

/// Two comparisons in one condition that cannot both hold, or cannot both fail.
fn self_decided<'a>(code: &Code<'a>, asked: &Condition<'a>) -> Option<(Node<'a>, Note)> {
    asked.all().find_map(|joint| {
        let Condition::Joint { parts, .. } = joint else { return None };
        let (last, before) = parts.split_last()?;
        last.atoms().filter(|later| later.test != Test::Truthy).find_map(|later| {
            let earlier =
                before.iter().flat_map(|it| it.atoms_on(later.topic)).find(|it| it.node != later.node)?;
            let outcome = outcome(code, later, later.topic, &[], joint)?;
            let both = code.around(later.node).find(|(outer, _)| outer.contains(earlier.node))?.0;
            let message = format!("`{}` is always {outcome}", brief(both.text()));
            (!may_change(code, earlier, later))
                .then(|| (later.node, code.note(later.node, &brief(later.node.text()), message)))
        })
    })
}

fn decided<'a>(
    code: &Code<'a>,
    choice: Node<'a>,
    asked: &Condition<'a>,
    topic: Topic<'a>,
    guards: &[Guard<'_, 'a>],
) -> Option<(Node<'a>, Note)> {
    let (atom, last) = (asked.atoms_on(topic).next()?, asked.atoms_on(topic).last()?);
    let mut known = guards.to_vec();
    known.retain(|(guard, _)| guard.atoms_on(topic).next().is_some());
    outcome(code, atom, topic, &known, asked)?;
    known.retain(|(guard, _)| guard.atoms_on(topic).all(|earlier| !may_change(code, earlier, last)));
    let (needed, passes) = (0..=known.len())
        .find_map(|count| Some((count, outcome(code, atom, topic, &known[..count], asked)?)))?;
    let (guard, held) = known[needed.checked_sub(1)?];
    let decider = guard.atoms_on(topic).next()?;
    let restates = decide(topic, Domain::Any, &[(asked, passes)], guard) == Some(held);
    if (Decided { choice, asked: atom, decider, passes, restates, is_last_case: needed > 1 })
        .is_harmless(code)
    {
        return None;
    }
    let (Act::If { condition, .. } | Act::Return(Some(condition))) = code.act(choice) else { return None };
    let message = format!(
        "`{}` is always {passes} here, after `{}` on line {}",
        brief(code.bare(condition).text()),
        brief(decider.node.text()),
        decider.node.span().line
    );
    Some((atom.node, code.note(atom.node, &brief(atom.node.text()), message)))
}

/// A choice that goes only one way.
struct Decided<'c, 'a> {
    choice: Node<'a>,
    asked: &'c Atom<'a>,
    decider: &'c Atom<'a>,
    passes: bool,
    /// It asks just what the guard asked.
    restates: bool,
    /// It takes several guards to rule out the other cases.
    is_last_case: bool,
}

impl<'a> Decided<'_, 'a> {
    /// Whether the test only spells out, for the reader, what is already so.
    fn is_harmless(&self, code: &Code<'a>) -> bool {
        let Self { choice, asked, decider, passes, restates, is_last_case } = *self;
        let Act::If { condition, then } = code.act(choice) else { return !asked.test.is_ordering() };
        let is_statement = matches!(code.act(then), Act::Block | Act::Discard(_)) || code.leaves(then);
        if !is_statement && (asked.test.is_presence() || restates && self.is_precaution(code, then)) {
            return true;
        }
        let only = |arm, kind: fn(&Code<'a>, Node<'a>) -> bool| {
            code.statements(arm).into_iter().all(|statement| kind(code, code.deed(statement)))
        };
        let gives_default =
            |arm| asked.test.is_presence() && !code.statements(arm).is_empty() && only(arm, is_default);
        if !passes {
            let only_narrows = asked.test.is_presence() && only(then, is_bare_exit) && self.is_nested(code);
            return gives_default(then)
                || only_narrows
                || self.is_spare_clause(code, condition)
                || self.repeats_guard_of_field(code);
        }
        // The last case of two variables is spelt out, since not all values are in order.
        if asked.other.is_some() && asked.test != decider.test {
            return true;
        }
        // A choice among names keeps its catch-all for the names to come.
        if is_last_case && matches!(asked.test, Test::Against(_, Literal::Text(_))) {
            return true;
        }
        let after = || choice.next().filter(|next| next.is_named() && code.leaves(then) && !is_last_case);
        match otherwise(code, choice).or_else(after) {
            Some(stranded) => only(stranded, is_alarm) || gives_default(stranded),
            // A looser bound inside a tighter one is seldom meant.
            None => !asked.test.is_ordering() || restates || is_last_case || !self.is_nested(code),
        }
    }

    /// Whether a choice of two values protects a use of its subject, or is a detail of something larger.
    fn is_precaution(&self, code: &Code<'a>, then: Node<'a>) -> bool {
        let is_name = |node: &Node| matches!(code.act(*node), Act::Name | Act::Member { .. });
        let mut names = self.asked.subject.subtree().filter(is_name);
        names.any(|name| code.mentions(then, name).next().is_some())
            || self.passes && !matches!(code.act(code.user(self.choice).0), Act::Return(_))
    }

    /// Another thread may change a field, and nothing is lost by a copy of its guard.
    fn repeats_guard_of_field(&self, code: &Code<'a>) -> bool {
        matches!(code.act(self.asked.subject), Act::Member { .. })
            && self.guard(code).is_some_and(|guard| guard.text() == self.choice.text())
    }

    /// Whether an early exit has settled that a value is there, and one clause of several asks again.
    fn is_spare_clause(&self, code: &Code<'a>, condition: Node<'a>) -> bool {
        let is_early_exit = |guard: Node<'a>| {
            !guard.contains(self.choice)
                && guard.parent().is_some_and(|it| matches!(code.act(it), Act::Block))
        };
        self.asked.test.is_presence()
            && matches!(code.act(code.bare(condition)), Act::Logic { is_and: true, .. })
            && self.guard(code).is_some_and(is_early_exit)
    }

    fn guard(&self, code: &Code<'a>) -> Option<Node<'a>> {
        code.around(self.decider.node).find(|(_, act)| matches!(act, Act::If { .. })).map(|(guard, _)| guard)
    }

    fn is_nested(&self, code: &Code<'a>) -> bool {
        code.around_locally(self.choice).any(|(_, act)| {
            matches!(act, Act::If { condition, then }
                if condition.contains(self.decider.node) && then.contains(self.choice))
        })
    }
}

/// Whether it only says that it should not have been reached.
fn is_alarm<'a>(code: &Code<'a>, deed: Node<'a>) -> bool {
    matches!(code.act(deed), Act::Raise(_)) || code.conduct.assertion(deed).is_some()
}

fn is_bare_exit<'a>(code: &Code<'a>, deed: Node<'a>) -> bool {
    matches!(code.act(deed), Act::Return(None) | Act::Jump)
}

/// Whether it gives a variable an empty value.
fn is_default<'a>(code: &Code<'a>, deed: Node<'a>) -> bool {
    let Act::Assign { value, .. } = code.act(deed) else { return false };
    matches!(code.literal(value), Some(Literal::Empty | Literal::Null | Literal::Text("")))
}
