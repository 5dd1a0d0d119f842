//! Tests that assert only a type, or that there is something.

use claimant_syntax::Node;
use claimant_syntax::cases::TestCase;
use claimant_syntax::conduct::{Act, Assertion, Expectation};
use serde::{Deserialize, Serialize};

use super::checks::{assertions, origin};
use super::code::Code;
use super::outline::{Kind, Returns};
use super::words::{Id, PREDICATES, Vocabulary, id};
use super::world::World;
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "pin-values",
    default: Mode::Warn,
    summary: "A test that asserts a type or truthiness, and never a value",
    help: "assert the value that you expect",
    explanation: r#"Reports a test in which every assertion says only that a result is truthy, is not null, or has some type.

Such a test passes for almost any wrong answer.

One assertion of a value is enough. The class of an error pins a value, and so do a comparison, the answer of a
predicate, the choice of one class from a family, and the success of a search. It leaves alone tests that assert
through a helper, and those whose title says that they only check that something loads or does not throw.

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
const ERRORS: Vocabulary = Vocabulary("error err exception exc errors warning");
/// Whether they find anything is their answer.
const SEARCHES: Vocabulary = Vocabulary(
    "find search match fullmatch query lookup closest by exec test any all some every validate verify check",
);
const PRODUCERS: Vocabulary =
    Vocabulary("create make build parse load compute calculate format render generate convert fetch to");
const DATA: Vocabulary =
    Vocabulary("id name value data result total items text body title length size count");
const SMOKE: Vocabulary =
    Vocabulary("smoke throw throws throwing raise raises crash crashing exports exported exposes importable");

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WeakTest {
    /// All must hold for the test to be weak.
    conditions: Vec<Condition>,
    /// What it calls without a receiver, or on itself.
    helpers: Vec<Id>,
    note: Note,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Condition {
    Always,
    /// The function gives a value, and not a yes or a no. `by_name` is the answer if it is not the project's.
    Produces {
        function: Id,
        by_name: bool,
    },
    /// The class is not one of a family.
    StandsAlone(Id),
}

pub fn examine(code: &Code) -> Vec<WeakTest> {
    code.cases.iter().filter(|case| !case.is_skipped).filter_map(|case| weak(code, case)).collect()
}

fn weak<'a>(code: &Code<'a>, case: &TestCase<'a>) -> Option<WeakTest> {
    let body = case.body?;
    let asserted = assertions(code, body);
    let conditions =
        asserted.iter().map(|(_, assertion)| weakness(code, body, *assertion)).collect::<Option<Vec<_>>>()?;
    let is_assertion = |call: Node| {
        asserted.iter().any(|(node, _)| node.bytes().start == call.bytes().start && node.contains(call))
    };
    let calls: Vec<_> = code.calls_in(body).filter(|call| !is_assertion(call.node)).collect();
    let raises = code.within(body).any(|(_, act)| matches!(act, Act::Raise(_) | Act::Handler { .. }));
    let delegates = calls.iter().any(|call| {
        ASSERTERS.starts(call.name)
            && !asserted.iter().any(|(node, _)| node.contains(call.node))
            && (call.receiver.is_some() || !call.name.starts_with("check"))
    });
    if conditions.is_empty() || raises || delegates || SMOKE.is_in(&case.name) {
        return None;
    }
    let own = calls
        .iter()
        .filter(|call| call.receiver.is_none_or(|receiver| matches!(code.act(receiver), Act::This)));
    let message =
        format!("`{}` asserts only a type or that there is something, and never a value", case.name);
    let class = code.class_of(body).and_then(|class| code.name(class));
    let subject = class.into_iter().chain([case.name.as_str()]).collect::<Vec<_>>().join(".");
    let line = code
        .function_of(body)
        .filter(|function| case.node.contains(*function) && code.name(*function).is_some())
        .unwrap_or(case.node)
        .span()
        .line;
    Some(WeakTest {
        conditions,
        helpers: own.map(|call| id(call.name)).collect(),
        note: Note { line, subject, message },
    })
}

/// When the assertion is weak. None if it pins a value.
fn weakness<'a>(code: &Code<'a>, test: Node<'a>, assertion: Assertion<'a>) -> Option<Condition> {
    let written = code.bare(assertion.subject.filter(|_| !assertion.is_negated)?);
    let subject = origin(code, test, written);
    let call = code.call(subject);
    if code.name(written).is_some_and(|name| ERRORS.ends(name)) {
        return None;
    }
    match assertion.expects {
        Expectation::Type(None) => Some(Condition::Always),
        Expectation::Type(Some(class)) => match code.name(class) {
            Some(name) if ERRORS.ends(name) => None,
            Some(name) if !code.conduct.is_plain_type(name) => Some(Condition::StandsAlone(id(name))),
            _ => Some(Condition::Always),
        },
        _ if call.is_some_and(|call| SEARCHES.is_in(call.name) || PREDICATES.starts(call.name)) => None,
        Expectation::Present => match (call, code.act(subject)) {
            // Whether a key or a field is set is often the whole question.
            (Some(call), _) => (call.name != "get").then_some(Condition::Always),
            (_, Act::Member { name, .. }) => DATA.ends(name).then_some(Condition::Always),
            _ => None,
        },
        Expectation::Truthy => match (call, code.act(subject)) {
            (Some(call), _) if call.name == "get" => None,
            (Some(call), _) => {
                let by_name = PRODUCERS.starts(call.name) || call.name.starts_with(char::is_uppercase);
                Some(Condition::Produces { function: id(call.name), by_name })
            }
            (_, Act::Member { name, .. }) => DATA.ends(name).then_some(Condition::Always),
            _ => None,
        },
        _ => None,
    }
}

pub fn judge<'a>(world: &World<'a>, file: u32) -> impl Iterator<Item = Note> {
    let holds = move |condition: &Condition| match *condition {
        Condition::Always => true,
        Condition::StandsAlone(class) => world.stands_alone(class),
        Condition::Produces { function, by_name } => {
            let mut meant =
                world.definitions(function).filter(|unit| unit.class != Some(function)).peekable();
            if meant.peek().is_none() { by_name } else { meant.all(|unit| unit.returns == Returns::Value) }
        }
    };
    let asserts = move |helper: &Id| {
        world.definitions_known(file, *helper).any(|unit| unit.kind == Kind::Support && unit.shows.asserts)
    };
    let weak = world.files[file as usize].facts.weak_tests.iter();
    weak.filter(move |test| test.conditions.iter().all(holds) && !test.helpers.iter().any(asserts))
        .map(|test| test.note.clone())
}
