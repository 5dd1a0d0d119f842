//! Tests that assert only a type, or that there is something.

use claimant_syntax::Node;
use claimant_syntax::cases::TestCase;
use claimant_syntax::conduct::{Act, Assertion, Expectation};
use serde::{Deserialize, Serialize};

use super::checks::assertions;
use super::code::{Call, Code};
use super::outline::{Kind, sorted};
use super::results::{EXPECTED, has_written_inputs};
use super::slips::slip;
use super::weak_checks::{Check, Siblings, Verdict};
use super::words::{Id, Vocabulary, brief, id, module_name};
use super::world::World;
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "pin-values",
    default: Mode::Warn,
    summary: "A test that asserts a type or truthiness, and never a value",
    help: "assert the value that you expect",
    explanation: r#"Reports a test that asserts a type or truthiness where it could assert a value:

- Every assertion says only that a result is truthy, is not null or has some type, though the value
  could be written down. A little of the project's code works it out from the test's inputs, and does not read the
  clock, draw at random or ask what the machine has installed.
- Every assertion is of that kind, and the test never reads its `expected`.
- The expected value stands where the message belongs, as in `assert len(rows), 4` or `assertTrue(name, "Ada")`,
  and so is never compared. This is reported whatever else the test asserts.

Such an assertion passes for almost any wrong answer.

One assertion of a value is enough. The class of an error pins a value, and so do a comparison, a flag, the
answer of a predicate and the choice of one class among several. It leaves alone ids, versions, what a dependency or much
code gives, tests that assert through a helper or define a stand-in, long scenarios, tests of speed, and tests whose
title says that something is accepted or does not throw.

Bad:

```typescript
test("totals the cart", () => {
  const total = computeTotal([2, 3]);
  expect(total).toBeDefined();
  expect(typeof total).toBe("number");
});
```

Good:

```typescript
test("totals the cart", () => {
  expect(computeTotal([2, 3])).toBe(5);
});
```"#,
};

const ASSERTERS: Vocabulary = Vocabulary("assert expect verify check ensure compare");
/// A test that makes more calls than this, outside its assertions, checks that they all succeed.
const MOST_STEPS: usize = 6;
/// The title of a test whose point is that nothing fails, or whether text is encoded.
const MODEST: Vocabulary = Vocabulary(
    "smoke throw throws throwing raise raises crash crashing survives accept accepts allow allows repr byte bytes bytestring unicode",
);
const SPEED: Vocabulary = Vocabulary("perf performance bench benchmark benchmarks stress");

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WeakTest {
    /// One for each assertion, or none if the test itself shows that it meant to compare.
    checks: Vec<Check>,
    /// What it calls without a receiver, or on itself.
    helpers: Vec<Id>,
    /// All that it calls.
    steps: Vec<Id>,
    note: Note,
}

impl WeakTest {
    fn evident(note: Note) -> Self {
        Self { checks: Vec::new(), helpers: Vec::new(), steps: Vec::new(), note }
    }
}

type Asserted<'a> = [(Node<'a>, Assertion<'a>)];

pub fn examine(code: &Code) -> Vec<WeakTest> {
    let cases = code.cases.iter().filter(|case| !case.is_skipped);
    let cases: Vec<_> =
        cases.filter_map(|case| Some((case, case.body?, assertions(code, case.body?)))).collect();
    let is_weak = |(_, it): &(Node, Assertion)| {
        !it.is_negated
            && matches!(it.expects, Expectation::Truthy | Expectation::Present | Expectation::Type(_))
    };
    let mut siblings = None;
    let mut found = Vec::new();
    for (case, body, asserted) in cases.iter().filter(|(.., all)| all.iter().any(is_weak)) {
        if let Some((assertion, value)) = slip(code, *body) {
            let (line, value) = (assertion.span().line, brief(value.text()));
            let fault = format!(
                "asserts only truthiness on line {line}: `{value}` is the message, and is not compared"
            );
            found.push(WeakTest::evident(note(code, case, &fault)));
        } else if asserted.iter().all(is_weak) {
            let all = cases.iter().flat_map(|(_, body, all)| all.iter().map(|(_, it)| (*body, *it)));
            found.extend(weak(code, case, asserted, siblings.get_or_insert_with(|| Siblings::of(code, all))));
        }
    }
    found
}

fn weak<'a>(
    code: &Code<'a>,
    case: &TestCase<'a>,
    asserted: &Asserted<'a>,
    siblings: &Siblings<'a>,
) -> Option<WeakTest> {
    let (body, last) = (case.body?, asserted.last()?.0);
    let is_asserted = |call: &Call| asserted.iter().any(|(node, _)| node.contains(call.node));
    let steps: Vec<_> = code.calls_in(body).filter(|call| !is_asserted(call)).collect();
    let checks_otherwise = steps.iter().any(|call| ASSERTERS.starts(call.name))
        || code.within(body).any(|(_, act)| match act {
            Act::Function { name, .. } => !name.is_empty(),
            _ => matches!(act, Act::If { .. } | Act::Raise(_) | Act::Handler { .. } | Act::Class { .. }),
        });
    if checks_otherwise {
        return None;
    }
    let is_own = |call: &&Call| call.receiver.is_none_or(|receiver| matches!(code.act(receiver), Act::This));
    let helpers = steps.iter().filter(is_own).map(|call| id(call.name)).collect();
    if let Some(name) = unread_expectation(code, body) {
        let note = note(code, case, &format!("never reads `{name}`, and asserts no value"));
        return Some(WeakTest { helpers, ..WeakTest::evident(note) });
    }
    let is_scenario = steps.len() > MOST_STEPS || steps.iter().any(|call| call.node.id() > last.id());
    if is_scenario || MODEST.is_in(&case.name) || SPEED.is_in(&case.name) {
        return None;
    }
    let calls = || code.calls_in(body).filter(|call| code.conduct.assertion(call.node).is_none());
    let has_inputs = calls().any(|call| has_written_inputs(code, &siblings.setup, body, call));
    let checks = asserted.iter().map(|(_, it)| Check::of(code, body, *it, siblings, has_inputs));
    Some(WeakTest {
        checks: checks.collect::<Option<_>>()?,
        helpers,
        steps: sorted(calls().map(|call| id(call.name)).collect()),
        note: note(code, case, "asserts only a type or that there is something, and never a value"),
    })
}

/// A variable or a parameter that is named for the right answer, and that the test does nothing with.
fn unread_expectation<'a>(code: &Code<'a>, body: Node<'a>) -> Option<&'a str> {
    let test = code.function_of(body).unwrap_or(body);
    let is_unread = |name: &Node<'a>| {
        EXPECTED.starts(name.text())
            && !name.text().starts_with('_')
            && (code.is_assigned(*name) || !body.contains(*name) && code.has_parameter(test, name.text()))
            && test.text().matches(name.text()).nth(1).is_none()
    };
    let names = code.within(test).filter(|(_, act)| matches!(act, Act::Name));
    names.map(|(name, _)| name).find(is_unread).map(Node::text)
}

fn note<'a>(code: &Code<'a>, case: &TestCase<'a>, fault: &str) -> Note {
    let class = case.body.and_then(|body| code.class_of(body)).and_then(|class| code.name(class));
    let subject = class.into_iter().chain([case.name.as_str()]).collect::<Vec<_>>().join(".");
    Note { line: case.own_line(), subject, message: format!("`{}` {fault}", case.name) }
}

pub fn judge<'a>(world: &World<'a>, file: u32) -> impl Iterator<Item = Note> {
    let asserts = move |helper: &Id| {
        world.definitions_known(file, *helper).any(|unit| unit.kind == Kind::Support && unit.shows.asserts)
    };
    let is_timing = SPEED.is_in(module_name(world.files[file as usize].file));
    let is_at_fault = move |test: &&WeakTest| {
        let strongest = test.checks.iter().map(|check| check.verdict(world, file, &test.steps)).max();
        strongest.is_none_or(|verdict| verdict == Verdict::Misses && !is_timing)
            && !test.helpers.iter().any(asserts)
    };
    world.files[file as usize].facts.weak_tests.iter().filter(is_at_fault).map(|test| test.note.clone())
}
