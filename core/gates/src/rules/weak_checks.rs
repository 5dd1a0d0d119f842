//! Whether an assertion of a type or of truthiness passes over a value that the test could have written down.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Assertion, Expectation, Literal};
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use super::code::{Call, Code};
use super::outline::{Kind, Returns};
use super::results::{DATA, STAMPS, Setup, Source, Work, has_written_inputs, is_question, is_volatile};
use super::words::{Id, Vocabulary, id};
use super::world::{Place, World};

const ERRORS: Vocabulary = Vocabulary("error err exception exc errors warning");
const FRESH: Vocabulary = Vocabulary("id uuid fd fileno");

/// The last of these among a test's assertions decides for the test.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// There may be no value to write down.
    Unknown,
    Misses,
    /// It may say all there is to say, as of a flag.
    Pins,
}

/// What the tests of a file share, and what they expect of each function and field.
pub struct Siblings<'a> {
    pub setup: Setup<'a>,
    /// A no, or nothing.
    denied: HashSet<(&'a str, &'a str)>,
    /// A number, a text or a collection.
    pinned: HashSet<(&'a str, &'a str)>,
    pinned_fields: HashSet<&'a str>,
}

impl<'a> Siblings<'a> {
    pub fn of(code: &Code<'a>, asserted: impl Iterator<Item = (Node<'a>, Assertion<'a>)>) -> Self {
        let setup = Setup::of(code);
        let (mut denied, mut pinned) = <(HashSet<_>, HashSet<_>)>::default();
        for (test, assertion) in asserted {
            let expected = match (assertion.expects, assertion.is_negated) {
                (Expectation::Is(Literal::Number(_) | Literal::Text(_)), false) => &mut pinned,
                (Expectation::Equal(value), false) if matches!(code.act(value), Act::Collection) => {
                    &mut pinned
                }
                (Expectation::Truthy | Expectation::Present, true)
                | (Expectation::Is(Literal::Bool(_)), _) => &mut denied,
                _ => continue,
            };
            expected.extend(assertion.subject.map(|subject| Source::of(code, &setup, test, subject).names()));
        }
        let pinned_fields = pinned.iter().map(|(_, field)| *field).collect();
        Self { setup, denied, pinned, pinned_fields }
    }
}

/// An assertion about the result of a function.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Check {
    function: Id,
    called: Called,
    inputs: Inputs,
    /// It is an ordinary function, given written inputs. That is all there is to go by if it is not here.
    is_plain_call: bool,
    /// If the project does not define it, it is a dependency's.
    is_from_package: bool,
    /// It has the name of a predicate or a search.
    is_question: bool,
    /// Another test writes this very result down.
    is_pinned_nearby: bool,
    /// Another test expects that there is none, so that presence may be the point.
    is_contrasted: bool,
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
enum Inputs {
    Written,
    /// It takes none, and the test spells out what it gives to the steps before.
    Prepared,
    /// They are empty, or come from a fixture or from the steps before.
    Supplied,
    None,
    Unseen,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Part {
    Whole,
    /// A field that has the name of data, or that another test writes down.
    Data,
    /// An id or a time, which may be made afresh.
    Stamp,
    /// It may be a flag or a collaborator.
    OtherField,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
enum Asks {
    Presence,
    /// That it is truthy, which is all there is to a yes or a no.
    Truth,
    BuiltInType,
    Class(Id),
}

impl Check {
    /// None if the assertion may pin a value.
    pub fn of<'a>(
        code: &Code<'a>,
        test: Node<'a>,
        assertion: Assertion<'a>,
        siblings: &Siblings<'a>,
        has_inputs: bool,
    ) -> Option<Self> {
        let setup = &siblings.setup;
        let source = Source::of(code, setup, test, assertion.subject?);
        let name = code.name(code.bare(assertion.subject?)).unwrap_or_default();
        let call = source.call.filter(|_| !ERRORS.ends(name))?;
        let part = match source.field {
            "" => Part::Whole,
            field if STAMPS.ends(field) => Part::Stamp,
            field if DATA.ends(field) || siblings.pinned_fields.contains(field) => Part::Data,
            _ => Part::OtherField,
        };
        let makes_an_id = FRESH.ends(call.name) && !Vocabulary("by").is_in(call.name);
        let is_installed = call.arguments().next().is_none() && Vocabulary("version").is_in(call.name);
        if is_installed || part == Part::Whole && (makes_an_id || FRESH.ends(name) || is_volatile(call.name))
        {
            return None;
        }
        let is_plain = |class: Node<'a>| {
            let mut names = code.within(class).filter_map(|(node, _)| code.name(node));
            !matches!(code.act(class), Act::This) && names.all(|name| code.conduct.is_plain_type(name))
        };
        let asks = match assertion.expects {
            // Of bytes the point is that they are not text.
            Expectation::Type(Some(class)) if class.text() == "bytes" => return None,
            Expectation::Type(Some(class)) if !is_plain(class) => {
                Asks::Class(id(code.name(class).filter(|_| part == Part::Whole)?))
            }
            Expectation::Type(_) => Asks::BuiltInType,
            Expectation::Truthy if part == Part::OtherField => return None,
            Expectation::Truthy => Asks::Truth,
            _ => Asks::Presence,
        };
        let called = match call.receiver {
            None => Called::Alone,
            Some(receiver) if code.is_imported(receiver.text()) => Called::OnAnImport,
            Some(_) => Called::OnAnObject,
        };
        let is_written = |call| has_written_inputs(code, setup, test, call);
        let is_fixture =
            |it: Node<'a>| code.function_of(test).is_some_and(|test| code.has_parameter(test, it.text()));
        let maker = || Source::of(code, setup, test, call.receiver?).call;
        let inputs = match call.arguments().next() {
            Some(_) if is_written(call) => Inputs::Written,
            Some(first) if has_inputs || is_fixture(first) || code.literal(first).is_some() => {
                Inputs::Supplied
            }
            Some(_) => Inputs::Unseen,
            None if has_inputs || maker().is_some_and(is_written) => Inputs::Prepared,
            None => Inputs::None,
        };
        let import = code.import_of(call.callee_text());
        Some(Self {
            function: id(call.name),
            called,
            inputs,
            is_plain_call: called == Called::Alone
                && call.name.starts_with(char::is_lowercase)
                && inputs == Inputs::Written
                && !is_variable(code, setup, test, call),
            is_from_package: !import.is_empty() && ![" .", "'.", "\"."].iter().any(|it| import.contains(it)),
            is_question: is_question(call.name),
            is_pinned_nearby: siblings.pinned.contains(&source.names()),
            is_contrasted: siblings.denied.contains(&source.names()),
            part,
            asks,
        })
    }

    /// `steps` are all that the test calls.
    pub fn verdict(self, world: &World, file: u32, steps: &[Id]) -> Verdict {
        let meant = self.definitions(world, file);
        let is_constructor = if meant.is_empty() {
            world.stands_alone(self.function)
        } else {
            meant.iter().all(|place| world.unit(*place).class == Some(self.function))
        };
        let misses = if is_constructor {
            self.misses_a_field(&Work::of(world, file, &meant, steps), steps)
        } else if meant.is_empty() {
            self.misses_unseen()
        } else {
            self.misses_a_result(world, &meant, &Work::of(world, file, &meant, steps))
        };
        match misses {
            None => Verdict::Pins,
            Some(true) => Verdict::Misses,
            Some(false) => Verdict::Unknown,
        }
    }

    fn definitions(self, world: &World, file: u32) -> Vec<Place> {
        let fits = |place: &Place| {
            self.called != Called::Alone
                || world.unit(*place).class.is_none_or(|class| class == self.function)
        };
        let mut meant: Vec<_> = world.places_known(file, self.function).filter(fits).collect();
        // The import may be of a package that passes the function on.
        if meant.is_empty() && self.called != Called::OnAnObject {
            meant.extend(world.places(self.function).filter(fits));
        }
        meant
    }

    fn is_spelt(self) -> bool {
        matches!(self.inputs, Inputs::Written | Inputs::Prepared)
    }

    /// Judges the state of an object that the test makes. Like the next two, it is None if that may pin a value.
    fn misses_a_field(self, work: &Work, steps: &[Id]) -> Option<bool> {
        match (self.asks, self.part) {
            (Asks::Class(_), _) | (_, Part::OtherField) => None,
            (_, Part::Data) => {
                let is_used = steps.iter().any(|step| *step != self.function && work.has(*step));
                Some((self.is_spelt() || is_used) && work.is_simple())
            }
            _ => Some(false),
        }
    }

    /// Judges the result of a function that the project does not define.
    fn misses_unseen(self) -> Option<bool> {
        match self.asks {
            _ if self.is_from_package => None,
            Asks::Class(_) => None,
            Asks::Truth if !self.is_plain_call => None,
            Asks::Truth | Asks::Presence if self.is_question && self.part == Part::Whole => None,
            _ => Some(self.is_plain_call && !self.is_contrasted),
        }
    }

    /// Judges by what the project's function returns, and by how much it does.
    fn misses_a_result(self, world: &World, meant: &[Place], work: &Work) -> Option<bool> {
        let units = || meant.iter().map(|place| world.unit(*place));
        let returns = |kinds: &[Returns]| units().all(|unit| kinds.contains(&unit.returns));
        let is_record = returns(&[Returns::Record]);
        let is_data = returns(&[Returns::Data, Returns::Record]);
        let is_value = returns(&[Returns::Data, Returns::Record, Returns::Value]);
        match (self.asks, self.part) {
            (Asks::Truth, Part::Whole) if self.is_question || self.is_contrasted && !is_data => return None,
            (Asks::Truth, Part::Whole) if !is_value && !self.is_pinned_nearby => return None,
            (Asks::Class(_), _) if self.called == Called::OnAnObject => return None,
            (Asks::Class(class), _) if !(self.is_spelt() && work.makes_only(class)) => return None,
            _ => {}
        }
        let is_whole = self.part == Part::Whole;
        // A test's own helper may stand in for anything, unless it is seen to work a value out.
        let is_product =
            units().all(|unit| unit.kind == Kind::Source) || is_whole && returns(&[Returns::Data]);
        // What a record is given is there to compare, whatever else in it varies.
        let is_steady = !work.is_volatile()
            || self.is_spelt() && work.is_simple() && (self.part == Part::Data || is_whole && is_record);
        let is_at_hand = match (self.inputs, self.part) {
            (Inputs::Unseen, _) => false,
            (Inputs::Supplied, _) => is_whole && is_data && work.is_simple() && !self.is_contrasted,
            // Of a fixed text, such as a template, there is little to say but its type.
            (Inputs::None, _)
                if self.asks == Asks::BuiltInType && self.called != Called::OnAnObject && !is_record =>
            {
                false
            }
            (Inputs::None, _) => is_whole && is_data && work.is_simple() && !self.is_pinned_nearby,
            (_, Part::Stamp | Part::OtherField) => {
                (is_record || is_value && self.asks == Asks::BuiltInType) && work.is_simple()
            }
            _ if work.is_simple() => is_value || returns(&[Returns::Bool]),
            (Inputs::Written, Part::Whole) => {
                let is_computed = returns(&[Returns::Data]) && self.called != Called::OnAnObject;
                work.is_small() && (self.is_pinned_nearby || is_computed && !self.is_contrasted)
            }
            _ => work.is_small() && self.is_pinned_nearby && !self.is_contrasted,
        };
        Some(is_product && is_steady && is_at_hand)
    }
}

/// Whether the callee is a variable of the test or of its file, which may hold anything.
fn is_variable<'a>(code: &Code<'a>, setup: &Setup<'a>, test: Node<'a>, call: Call<'a>) -> bool {
    let is_called = |name: Node<'a>| code.call(code.user(name).0).is_some();
    let scope = code.function_of(test).unwrap_or(test);
    !code.is_imported(call.callee_text())
        && call
            .node
            .first_named()
            .is_none_or(|callee| setup.binds(callee) || !code.mentions(scope, callee).all(is_called))
}
