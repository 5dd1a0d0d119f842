//! Tests that assert only a type, or that there is something.

use claimant_syntax::Node;
use claimant_syntax::cases::TestCase;
use claimant_syntax::conduct::{Act, Assertion, Expectation, Literal};
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::checks::assertions;
use super::code::{Call, Code};
use super::outline::{Kind, Returns};
use super::results::{DATA, STAMPS, Source, Work, has_written_inputs, is_volatile};
use super::words::{Id, PREDICATES, Vocabulary, id, module_name};
use super::world::{Place, World};
use super::{Gate, Mode, Note};

pub const GATE: Gate = Gate {
    name: "pin-values",
    default: Mode::Warn,
    summary: "A test that asserts a type or truthiness, and never a value",
    help: "assert the value that you expect",
    explanation: r#"Reports a test in which every assertion says only that a result is truthy, is not null, or
has some type, though the value could have been written down: it comes of inputs that the test spells out, or is
plain data that a few of the project's functions work out, and those do not read the clock, draw at random or
ask what the machine has installed.

Such a test passes for almost any wrong answer.

One assertion of a value is enough. The class of an error pins a value, and so do a comparison, a flag, the
answer of a predicate or a search, presence where another test expects absence, and the choice of one class
among several. It leaves alone ids, representations, versions, what a dependency gives, tests that assert through
a helper or define a stand-in, long scenarios, tests of speed, a comment that says that the value varies, and
tests whose title says that something is accepted, does not throw, or is bytes or Unicode.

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
    Vocabulary("get find search fullmatch exec test any all some every hasattr getattr issubclass once repr");
const VERDICTS: Vocabulary = Vocabulary("try validate verify check match query");
const FRESH: Vocabulary = Vocabulary("id uuid fd fileno");
const HANDOUTS: Vocabulary = Vocabulary("get find lookup create");
/// A test that makes more calls than this, outside its assertions, checks that they all succeed.
const MOST_STEPS: usize = 6;
/// What a file of more functions than this hands out is a collaborator, and finding it is the point.
const MOST_NEIGHBOURS: usize = 20;
/// The title of a test whose point is that nothing fails, or whether text is encoded.
const MODEST: Vocabulary = Vocabulary(
    "smoke throw throws throwing raise raises crash crashing survives accept accepts allow allows repr byte bytes bytestring unicode",
);
/// A comment with one of these says why the value cannot be known.
const DISCLAIMERS: Vocabulary = Vocabulary("depends depending varies vary nondeterministic unpredictable");
const SPEED: Vocabulary = Vocabulary("perf performance bench benchmark benchmarks stress");
/// The title of a test whose point may be a type.
const TYPES: Vocabulary = Vocabulary(
    "type types instance str string int integer bool boolean array list dict new iterator generator",
);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WeakTest {
    /// One for each assertion.
    checks: Vec<Check>,
    /// Whether it spells out what it gives to some call.
    has_inputs: bool,
    /// What it calls without a receiver, or on itself.
    helpers: Vec<Id>,
    note: Note,
}

/// An assertion about the result of a function.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Check {
    function: Id,
    called: Called,
    /// It is an ordinary function, given written inputs. That is all there is to go by if it is not here.
    is_plain_call: bool,
    /// If the project does not define it, it is a dependency's.
    is_from_package: bool,
    /// Its inputs are written down, or the assertion names a built-in type, so the result is no mere handle.
    is_spelt: bool,
    /// It asks an object for another, by a key or as a factory.
    is_handout: bool,
    part: Part,
    asks: Asks,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Called {
    Alone,
    OnAnImport,
    OnAnObject,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Part {
    Whole,
    /// A field whose name is that of data.
    Data,
    OtherField,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
enum Asks {
    /// That there is something, or something of a built-in type.
    Shape,
    /// That the whole result is truthy, which is all there is to a yes or a no.
    Truth,
    Class(Id),
}

/// What the other tests of a file show.
#[derive(Default)]
struct Siblings<'a> {
    /// The functions and fields of which a test expects a yes or a no.
    flags: HashSet<(&'a str, &'a str)>,
    /// Those of which a test expects nothing.
    optional: HashSet<(&'a str, &'a str)>,
    /// The fields of which a test expects a number or a text.
    pinned: HashSet<&'a str>,
    /// Whether any of them expects a value.
    compare: bool,
}

pub fn examine(code: &Code) -> Vec<WeakTest> {
    let cases = code.cases.iter().filter(|case| !case.is_skipped);
    let cases: Vec<_> =
        cases.filter_map(|case| Some((case, case.body?, assertions(code, case.body?)))).collect();
    let is_weak = |(_, it): &(Node, Assertion)| {
        !it.is_negated
            && matches!(it.expects, Expectation::Truthy | Expectation::Present | Expectation::Type(_))
    };
    let suspects: Vec<_> =
        cases.iter().filter(|(.., all)| !all.is_empty() && all.iter().all(is_weak)).collect();
    let mut siblings = Siblings::default();
    for (_, body, asserted) in cases.iter().filter(|_| !suspects.is_empty()) {
        for (_, assertion) in asserted {
            siblings.compare |= matches!(assertion.expects, Expectation::Equal(_) | Expectation::Is(_));
            let source = || assertion.subject.map(|subject| Source::of(code, *body, subject));
            match (assertion.expects, assertion.is_negated) {
                (Expectation::Is(Literal::Number(_) | Literal::Text(_)), false) => {
                    siblings.pinned.extend(source().map(|source| source.field));
                }
                (Expectation::Truthy, true) | (Expectation::Is(Literal::Bool(_)), _) => {
                    siblings.flags.extend(source().map(Source::names));
                }
                (Expectation::Present, true) => siblings.optional.extend(source().map(Source::names)),
                _ => {}
            }
        }
    }
    suspects
        .iter()
        .filter_map(|(case, body, asserted)| weak(code, case, *body, asserted, &siblings))
        .collect()
}

fn weak<'a>(
    code: &Code<'a>,
    case: &TestCase<'a>,
    body: Node<'a>,
    asserted: &[(Node<'a>, Assertion<'a>)],
    siblings: &Siblings,
) -> Option<WeakTest> {
    let is_asserted = |call: &Call| asserted.iter().any(|(node, _)| node.contains(call.node));
    let steps: Vec<_> = code.calls_in(body).filter(|call| !is_asserted(call)).take(MOST_STEPS + 1).collect();
    let last = asserted.last()?.0;
    let is_scenario = steps.len() > MOST_STEPS || steps.iter().any(|call| call.node.id() > last.id());
    let checks_otherwise = steps.iter().any(|call| ASSERTERS.starts(call.name))
        || code.within(body).any(|(_, act)| match act {
            Act::Function { name, .. } => !name.is_empty(),
            _ => matches!(act, Act::If { .. } | Act::Raise(_) | Act::Handler { .. } | Act::Class { .. }),
        });
    let has_inputs = code
        .calls_in(body)
        .any(|call| code.conduct.assertion(call.node).is_none() && has_written_inputs(code, body, call));
    let only_types = asserted.iter().all(|(_, assertion)| matches!(assertion.expects, Expectation::Type(_)));
    let is_modest = MODEST.is_in(&case.name)
        || SPEED.is_in(&case.name)
        || code
            .comments_on(body.span().line.saturating_sub(1), body.span().end_line)
            .any(|it| DISCLAIMERS.is_in(it))
        || only_types && (!has_inputs || siblings.compare) && TYPES.is_in(&case.name);
    // Presence is the point where there can be absence.
    let is_contrasted = |(_, assertion): &(Node<'a>, Assertion<'a>)| {
        let asked = assertion.subject.filter(|_| !matches!(assertion.expects, Expectation::Type(_)));
        asked.map(|subject| Source::of(code, body, subject)).is_some_and(|source| {
            siblings.flags.contains(&source.names()) || siblings.optional.contains(&source.names())
        })
    };
    if is_scenario || checks_otherwise || is_modest || asserted.iter().all(is_contrasted) {
        return None;
    }
    let checks = asserted.iter().map(|(_, assertion)| check(code, body, *assertion, siblings, has_inputs));
    let helpers = steps
        .iter()
        .filter(|call| call.receiver.is_none_or(|receiver| matches!(code.act(receiver), Act::This)));
    let class = code.class_of(body).and_then(|class| code.name(class));
    let note = Note {
        line: case.own_line(),
        subject: class.into_iter().chain([case.name.as_str()]).collect::<Vec<_>>().join("."),
        message: format!("`{}` asserts only a type or that there is something, and never a value", case.name),
    };
    let helpers = helpers.map(|call| id(call.name)).collect();
    Some(WeakTest { checks: checks.collect::<Option<_>>()?, has_inputs, helpers, note })
}

/// None if the assertion may pin a value.
fn check<'a>(
    code: &Code<'a>,
    test: Node<'a>,
    assertion: Assertion<'a>,
    siblings: &Siblings,
    has_inputs: bool,
) -> Option<Check> {
    let subject = code.bare(assertion.subject?);
    let Source { call, field } = Source::of(code, test, subject);
    let call = call.filter(|_| !code.name(subject).is_some_and(|name| ERRORS.ends(name)))?;
    let part = match field {
        "" => Part::Whole,
        _ if (DATA.ends(field) || siblings.pinned.contains(field)) && !STAMPS.ends(field) => Part::Data,
        _ => Part::OtherField,
    };
    // What is made afresh cannot be written down, and of bytes the point is that they are not text.
    let is_stamp = field.is_empty()
        && (FRESH.ends(call.name) || code.name(subject).is_some_and(|name| FRESH.ends(name)));
    let is_installed = call.arguments().next().is_none() && Vocabulary("version").is_in(call.name);
    if is_stamp
        || is_installed
        || is_volatile(call.name) && field.is_empty()
        || matches!(assertion.expects, Expectation::Type(Some(class)) if class.text() == "bytes")
    {
        return None;
    }
    let is_question = SEARCHES.has(call.name) || VERDICTS.starts(call.name) || PREDICATES.starts(call.name);
    let is_plain = |class: Node<'a>| {
        let mut names = code.within(class).filter_map(|(node, _)| code.name(node));
        !matches!(code.act(class), Act::This) && names.all(|name| code.conduct.is_plain_type(name))
    };
    let asks = match assertion.expects {
        Expectation::Type(Some(class)) if !is_plain(class) => {
            Asks::Class(id(code.name(class).filter(|_| field.is_empty())?))
        }
        Expectation::Truthy | Expectation::Present if field.is_empty() && is_question => return None,
        Expectation::Truthy if field.is_empty() => Asks::Truth,
        // Any other field may be a flag.
        Expectation::Truthy if part != Part::Data && !STAMPS.ends(field) => return None,
        _ => Asks::Shape,
    };
    let is_written = has_written_inputs(code, test, call);
    let is_plain_call = call.receiver.is_none()
        && call.name.starts_with(char::is_lowercase)
        && is_written
        && is_only_called(code, call);
    let import = code.import_of(call.callee_text());
    let is_from_package = !import.is_empty() && ![" .", "'.", "\"."].iter().any(|it| import.contains(it));
    // What is called with nothing is spelt out by the steps before it.
    let is_prepared = has_inputs && call.arguments().next().is_none();
    let is_spelt = is_written || is_prepared || matches!(assertion.expects, Expectation::Type(_));
    let called = match call.receiver {
        None => Called::Alone,
        Some(receiver) if code.is_imported(receiver.text()) => Called::OnAnImport,
        Some(_) => Called::OnAnObject,
    };
    let is_handout = called == Called::OnAnObject && field.is_empty() && HANDOUTS.starts(call.name);
    Some(Check {
        function: id(call.name),
        is_handout,
        called,
        is_plain_call,
        is_from_package,
        is_spelt,
        part,
        asks,
    })
}

/// Whether the file does nothing with the callee but import it and call it, so that it is no variable.
fn is_only_called<'a>(code: &Code<'a>, call: Call<'a>) -> bool {
    let is_called = |name: Node<'a>| code.call(code.user(name).0).is_some();
    code.is_imported(call.callee_text())
        || call.node.first_named().is_some_and(|callee| code.mentions(code.root, callee).all(is_called))
}

/// Whether the check misses a value that is at hand. None if it may pin one.
fn misses_a_value(world: &World, file: u32, check: Check, has_inputs: bool) -> Option<bool> {
    let Check { function, part, asks, .. } = check;
    let fits = |place: &Place| {
        check.called != Called::Alone || world.unit(*place).class.is_none_or(|class| class == function)
    };
    let mut meant: Vec<_> = world.places_known(file, function).filter(fits).collect();
    // The import may be of a package that passes the function on.
    if meant.is_empty() && check.called != Called::OnAnObject {
        meant.extend(world.places(function).filter(fits));
    }
    let units = || meant.iter().map(|place| world.unit(*place));
    let is_record = if meant.is_empty() {
        world.stands_alone(function)
    } else {
        units().all(|unit| unit.class == Some(function))
    };
    match asks {
        Asks::Class(_) if is_record || meant.is_empty() => return None,
        // The other fields of a new object are its collaborators.
        _ if is_record => return (part != Part::OtherField).then_some(part == Part::Data && has_inputs),
        _ if meant.is_empty() && check.is_from_package => return None,
        Asks::Truth if meant.is_empty() => return check.is_plain_call.then_some(true),
        Asks::Shape if meant.is_empty() => return Some(check.is_plain_call),
        _ => {}
    }
    let computes = |returns: &[Returns]| {
        units().all(|unit| unit.kind == Kind::Source && returns.contains(&unit.returns))
    };
    let work = Work::of(world, meant.clone());
    let is_weak = match asks {
        Asks::Shape => true,
        Asks::Truth => computes(&[Returns::Data, Returns::Value]),
        Asks::Class(class) => has_inputs && work.is_small() && work.makes_only(class),
    };
    let is_large =
        |place: &Place| world.files[place.file as usize].facts.outline.units.len() > MOST_NEIGHBOURS;
    let is_collaborator = check.is_handout && meant.iter().any(is_large);
    let is_free_function = units().all(|unit| unit.class.is_none());
    let is_data = match part {
        _ if check.is_spelt && work.is_direct() && !is_collaborator => {
            computes(&[Returns::Data, Returns::Value, Returns::Bool])
        }
        _ if is_free_function
            && check.is_spelt
            && has_inputs
            && part != Part::OtherField
            && computes(&[Returns::Data]) =>
        {
            true
        }
        _ if !work.is_small() => false,
        _ if check.is_spelt && has_inputs && part != Part::Data => computes(&[Returns::Data]),
        Part::Whole => computes(&[Returns::Data]),
        Part::Data => computes(&[Returns::Data, Returns::Value]),
        Part::OtherField => false,
    };
    is_weak.then(|| is_data && (part == Part::Data || !work.is_volatile()))
}

pub fn judge<'a>(world: &World<'a>, file: u32) -> impl Iterator<Item = Note> {
    let asserts = move |helper: &Id| {
        world.definitions_known(file, *helper).any(|unit| unit.kind == Kind::Support && unit.shows.asserts)
    };
    let is_timing = SPEED.is_in(module_name(world.files[file as usize].file));
    let is_at_fault = move |test: &&WeakTest| {
        let misses = test.checks.iter().map(|check| misses_a_value(world, file, *check, test.has_inputs));
        misses.collect::<Option<Vec<_>>>().is_some_and(|misses| misses.contains(&true))
            && !is_timing
            && !test.helpers.iter().any(asserts)
    };
    world.files[file as usize].facts.weak_tests.iter().filter(is_at_fault).map(|test| test.note.clone())
}
