//! Tests that assert only a type, or that there is something.

use claimant_syntax::Node;
use claimant_syntax::cases::TestCase;
use claimant_syntax::conduct::{Act, Assertion, Expectation, Literal};
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::checks::{assertions, origin};
use super::code::{Call, Code};
use super::outline::{Kind, Returns};
use super::words::{Id, PREDICATES, Vocabulary, id, is_upper_case, words};
use super::world::World;
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "pin-values",
    default: Mode::Warn,
    summary: "A test that asserts a type or truthiness, and never a value",
    help: "assert the value that you expect",
    explanation: r#"Reports a test in which every assertion says only that a result is truthy, is not null, or
has some type.

Such a test passes for almost any wrong answer.

One assertion of a value is enough. The class of an error pins a value, and so do a comparison, the answer of
a predicate, the choice of one class from a family, and the success of a search. It leaves alone tests that
assert through a helper, values that differ from run to run, long scenarios whose point is that they get to
the end, and tests whose title or comments say that they only check a type, or that something loads or does
not throw. A field counts if its name is that of data, or if another test of the file pins its value.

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
const SEARCHES: Vocabulary =
    Vocabulary("get find search match fullmatch closest exec test any all some every");
const VERDICTS: Vocabulary = Vocabulary("try validate verify check match query");
const PRODUCERS: Vocabulary =
    Vocabulary("create make build parse load compute calculate format render generate convert fetch to");
const DATA: Vocabulary = Vocabulary(
    "id name email url token date price amount value data result total items text body title length size \
     count info status code message output content",
);
/// They differ between runs or releases, so there is no value to pin.
const VOLATILE: Vocabulary = Vocabulary("version random uuid now timestamp pid");
/// A test that makes more calls than this, outside its assertions, checks that they all succeed.
const MOST_STEPS: usize = 5;
/// The title of a test whose point is that something works at all, or which type it has.
const MODEST: Vocabulary = Vocabulary(
    "smoke throw throws throwing raise raises crash crashing exports exported exposes importable exists \
     integers bytes bytestring unicode iterator generator regression boolean",
);
/// A comment in a test that only has to run.
const SURVIVAL: Vocabulary = Vocabulary("smoke raise raises throw throws crash regression regresses doesn");
const TYPES: Vocabulary = Vocabulary("type types typed instance subclass byte cast casts always factory");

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
    let cases = code.cases.iter().filter(|case| !case.is_skipped);
    let cases: Vec<_> =
        cases.filter_map(|case| Some((case, case.body?, assertions(code, case.body?)))).collect();
    // Where a test expects nothing from a function, that it gives something is an answer too.
    let (mut optional, mut pinned) = (HashSet::default(), HashSet::default());
    for (_, body, asserted) in &cases {
        pinned.extend(asserted.iter().filter_map(|(_, assertion)| pinned_name(code, *assertion)));
        let denials =
            asserted.iter().map(|(_, assertion)| *assertion).filter(|assertion| assertion.is_negated);
        optional.extend(denials.filter_map(|denial| question(code, *body, denial)));
    }
    cases
        .iter()
        .filter_map(|(case, body, asserted)| weak(code, case, *body, asserted, &optional, &pinned))
        .collect()
}

/// The field or the function that an assertion shows to have a value that can be written down.
fn pinned_name<'a>(code: &Code<'a>, assertion: Assertion<'a>) -> Option<&'a str> {
    let is_written = match assertion.expects {
        Expectation::Is(literal) => matches!(literal, Literal::Number(_) | Literal::Text(_)),
        Expectation::Equal(expected) => matches!(code.act(expected), Act::Collection),
        _ => false,
    };
    source_name(code, code.bare(assertion.subject.filter(|_| is_written)?))
}

/// The function or the field that a value comes from.
fn source_name<'a>(code: &Code<'a>, value: Node<'a>) -> Option<&'a str> {
    match code.act(value) {
        Act::Member { name, .. } => Some(name),
        _ => Some(code.call(value)?.name),
    }
}

/// Whether a test says that its point is a type, or that nothing fails.
fn is_modest<'a>(code: &Code<'a>, case: &TestCase<'a>, body: Node<'a>, only_types: bool) -> bool {
    let first = case.node.span().line;
    let last = first + case.node.text().matches('\n').count() as u32;
    let mut prose = code.comments_on(first, last).chain(code.documentation(body));
    MODEST.is_in(&case.name)
        || only_types && TYPES.is_in(&case.name)
        || prose.any(|text| SURVIVAL.is_in(text) || only_types && TYPES.is_in(text))
}

/// A function, and whether it is asked if its result is there or if it is true.
type Question<'a> = (&'a str, bool);

fn question<'a>(code: &Code<'a>, test: Node<'a>, assertion: Assertion<'a>) -> Option<Question<'a>> {
    let asks_presence = match assertion.expects {
        Expectation::Present => true,
        Expectation::Truthy => false,
        _ => return None,
    };
    Some((source_name(code, origin(code, test, assertion.subject?))?, asks_presence))
}

fn weak<'a>(
    code: &Code<'a>,
    case: &TestCase<'a>,
    body: Node<'a>,
    asserted: &[(Node<'a>, Assertion<'a>)],
    optional: &HashSet<Question>,
    pinned: &HashSet<&str>,
) -> Option<WeakTest> {
    let is_contrasted =
        |assertion| question(code, body, assertion).is_some_and(|asked| optional.contains(&asked));
    if asserted.iter().all(|(_, assertion)| is_contrasted(*assertion)) {
        return None;
    }
    let conditions = asserted.iter().map(|(_, assertion)| weakness(code, body, *assertion, pinned));
    let conditions = conditions.collect::<Option<Vec<_>>>().filter(|conditions| !conditions.is_empty())?;
    let is_asserted = |call: &Call| asserted.iter().any(|(node, _)| node.contains(call.node));
    let calls: Vec<_> = code.calls_in(body).filter(|call| !is_asserted(call)).collect();
    let fails_by_itself =
        code.within(body).any(|(_, act)| matches!(act, Act::Raise(_) | Act::Handler { .. }));
    let last = asserted.last()?.0;
    let is_scenario = calls.len() > MOST_STEPS || calls.iter().any(|call| call.node.id() > last.id());
    let only_types = asserted.iter().all(|(_, assertion)| matches!(assertion.expects, Expectation::Type(_)));
    if is_scenario
        || fails_by_itself
        || calls.iter().any(|call| ASSERTERS.starts(call.name))
        || is_modest(code, case, body, only_types)
    {
        return None;
    }
    let helpers = calls
        .iter()
        .filter(|call| call.receiver.is_none_or(|receiver| matches!(code.act(receiver), Act::This)));
    let class = code.class_of(body).and_then(|class| code.name(class));
    let definition = code
        .named_function_of(body)
        .map(|(function, _)| function)
        .filter(|function| case.node.contains(*function));
    let note = Note {
        line: definition.unwrap_or(case.node).span().line,
        subject: class.into_iter().chain([case.name.as_str()]).collect::<Vec<_>>().join("."),
        message: format!("`{}` asserts only a type or that there is something, and never a value", case.name),
    };
    Some(WeakTest { conditions, helpers: helpers.map(|call| id(call.name)).collect(), note })
}

/// Whether all that a function of this name is asked is yes or no, found or not.
fn is_question(name: &str) -> bool {
    let is_query = words(name).nth(1).is_some_and(|word| Vocabulary("by all element").has(word));
    is_query || SEARCHES.has(name.trim_start_matches('_')) || VERDICTS.starts(name) || PREDICATES.starts(name)
}

/// When the assertion is weak. None if it pins a value.
fn weakness<'a>(
    code: &Code<'a>,
    test: Node<'a>,
    assertion: Assertion<'a>,
    pinned: &HashSet<&str>,
) -> Option<Condition> {
    let written = code.bare(assertion.subject.filter(|_| !assertion.is_negated)?);
    let is_error = |node| code.name(node).is_some_and(|name| ERRORS.ends(name));
    let subject = origin(code, test, written);
    let source = code.call(subject).map(|call| call.name).or(code.name(subject));
    match (assertion.expects, code.call(subject), code.act(subject)) {
        _ if is_error(written) || source.is_some_and(|name| VOLATILE.ends(name)) => None,
        // The type of a constant, or the class of a collaborator, is all that there is to say of it.
        (Expectation::Type(_), _, Act::Name) if is_upper_case(subject.text()) => None,
        (Expectation::Type(Some(class)), _, Act::Member { .. } | Act::Index { .. })
            if !code.conduct.is_plain_type(class.text()) =>
        {
            None
        }
        (Expectation::Type(Some(class)), ..)
            if matches!(code.act(class), Act::Call { .. } | Act::Index { .. }) =>
        {
            None
        }
        // That a class can be made at all is the point.
        (Expectation::Type(Some(class)), Some(call), _)
            if [call.receiver_text(), call.callee_text()].contains(&class.text()) =>
        {
            None
        }
        (Expectation::Type(class), ..) => match class.and_then(|class| code.name(class)) {
            Some(name) if ERRORS.ends(name) => None,
            Some(name) if !code.conduct.is_plain_type(name) => Some(Condition::StandsAlone(id(name))),
            _ => Some(Condition::Always),
        },
        // With no key, it fetches a result and does not search.
        (Expectation::Present, Some(call), _)
            if call.arguments().next().is_none() && pinned.contains(call.name) =>
        {
            Some(Condition::Always)
        }
        (_, Some(call), _) if is_question(call.name) => None,
        (Expectation::Present, Some(_), _) | (Expectation::Present, _, Act::Index { .. }) => {
            Some(Condition::Always)
        }
        (Expectation::Truthy, Some(call), _) => {
            let by_name = PRODUCERS.starts(call.name) || call.name.starts_with(char::is_uppercase);
            Some(Condition::Produces { function: id(call.name), by_name })
        }
        // Whether any other field is set, or is true, is often the whole question.
        (Expectation::Present | Expectation::Truthy, _, Act::Member { name, .. }) => {
            (DATA.ends(name) || pinned.contains(name)).then_some(Condition::Always)
        }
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
            if meant.peek().is_none() {
                by_name
            } else {
                meant.all(|unit| unit.kind == Kind::Source && unit.returns == Returns::Value)
            }
        }
    };
    let asserts = move |helper: &Id| {
        world.definitions_known(file, *helper).any(|unit| unit.kind == Kind::Support && unit.shows.asserts)
    };
    let weak = world.files[file as usize].facts.weak_tests.iter();
    weak.filter(move |test| test.conditions.iter().all(holds) && !test.helpers.iter().any(asserts))
        .map(|test| test.note.clone())
}
