//! Where a value in a test comes from, and whether the test could have written it down.

use std::iter::successors;

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal};
use foldhash::HashMap;

use super::checks::origin;
use super::code::{Call, Code, DEPTH};
use super::words::{Id, PREDICATES, Vocabulary, id};
use super::world::{Place, World};

/// It ends the name of a field that holds data which follows from the inputs.
pub const DATA: Vocabulary = Vocabulary(
    "name title label email url slug text body message content output price amount total balance age score \
     value data result items length size count status code info type kind path op method host port",
);
/// It ends the name of a field that holds data which is often made afresh.
pub const STAMPS: Vocabulary = Vocabulary("id token date time at");
/// It starts the name of a variable that holds the right answer.
pub const EXPECTED: Vocabulary = Vocabulary("expected exp want wanted desired");
/// Whether they find anything is their answer.
const SEARCHES: Vocabulary = Vocabulary(
    "get find search fullmatch exec test any all some every hasattr getattr issubclass once repr startswith endswith",
);
const VERDICTS: Vocabulary = Vocabulary("try validate verify check match query");
const PLAIN: Vocabulary = Vocabulary("int float str number string list dict decimal");
const DATA_MAKERS: Vocabulary = Vocabulary(
    "join split format strip trim lower upper tolowercase touppercase sorted sum round str int float",
);
/// What they give differs from run to run, or from machine to machine.
const VOLATILE: &str = "random randint randrange choice choices shuffle urandom token_hex token_urlsafe gensalt \
    randomBytes randomUUID getRandomValues uuid uuid1 uuid4 uuidv4 v4 nanoid now utcnow today time monotonic \
    getpid getenv getcwd cwd gethostname strerror which find_spec uname cpu_count homedir expanduser";
/// It stands among the mentions of a function that reads the clock or the environment, or tries an import.
pub const MACHINE: &str = "machine?";
/// So many functions are followed to see what a result depends on.
const MOST_FUNCTIONS: usize = 12;
/// About two hundred lines and about twenty, in nodes.
const SMALL: u32 = 2000;
const SIMPLE: u32 = 200;

/// A call, and the part of its result that is meant. `field` is empty for the whole.
#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub call: Option<Call<'a>>,
    pub field: &'a str,
}

/// What a file's variables and fields are given outside its tests, as in a `setUp`.
pub struct Setup<'a>(HashMap<&'a str, Node<'a>>);

impl<'a> Setup<'a> {
    pub fn of(code: &Code<'a>) -> Self {
        let mut cases = code.cases.iter().filter_map(|case| case.body).peekable();
        let given = code.within(code.root).filter_map(|(node, act)| {
            let Act::Assign { target, value, .. } = act else { return None };
            while cases.next_if(|body| body.id() < node.id() && !body.contains(node)).is_some() {}
            cases.peek().is_none_or(|body| !body.contains(node)).then(|| (target.text(), code.bare(value)))
        });
        Self(given.collect())
    }

    pub fn binds(&self, variable: Node<'a>) -> bool {
        self.0.contains_key(variable.text())
    }

    fn value(&self, variable: Node<'a>) -> Option<Node<'a>> {
        self.0.get(variable.text()).copied()
    }
}

impl<'a> Source<'a> {
    /// Follows a value back through variables, fields, items and lengths.
    pub fn of(code: &Code<'a>, setup: &Setup<'a>, test: Node<'a>, mut value: Node<'a>) -> Self {
        let (mut call, mut field) = (None, None);
        for _ in 0..DEPTH {
            value = code.bare(value);
            let set_up = || setup.value(value).map(|earlier| (earlier, None));
            let step = match (code.act(value), code.call(value)) {
                (_, Some(it)) if code.is_length(value) => {
                    it.arguments().next().map(|whole| (whole, Some("length")))
                }
                (_, Some(it)) if matches!(it.name, "bool" | "Boolean") => {
                    it.arguments().next().map(|same| (same, None))
                }
                (Act::Member { object, .. }, _) if matches!(code.act(object), Act::This) => set_up(),
                (Act::Member { object, name }, _) => Some((object, Some(name))),
                (Act::Index { object }, _) => Some((object, Some(key(code, value)))),
                (Act::Name, _) => binding(code, test, value).or_else(set_up),
                (_, found) => {
                    call = found;
                    None
                }
            };
            let Some((earlier, part)) = step else { break };
            (value, field) = (earlier, field.or(part));
        }
        Self { call, field: field.unwrap_or_default() }
    }

    /// The same for every assertion about the same thing.
    pub fn names(self) -> (&'a str, &'a str) {
        (self.call.map_or("", |call| call.name), self.field)
    }
}

fn key<'a>(code: &Code<'a>, index: Node<'a>) -> &'a str {
    match index.named_children().last().and_then(|key| code.literal(key)) {
        Some(Literal::Text(key)) => key,
        Some(Literal::Number(_)) => "items",
        _ => "?",
    }
}

/// What a variable was last taken from, and the part of that which it is.
fn binding<'a>(code: &Code<'a>, test: Node<'a>, name: Node<'a>) -> Option<(Node<'a>, Option<&'a str>)> {
    let binds = |target: Node<'a>| {
        !matches!(code.act(target), Act::Member { .. } | Act::Index { .. })
            && code.mentions(target, name).next().is_some()
    };
    let earlier = code.within(test).take_while(|(node, _)| *node != name);
    let bindings = earlier.filter_map(|(node, act)| match act {
        Act::Assign { target, value, .. } if binds(target) && !value.contains(name) => {
            Some((value, Some(name.text()).filter(|text| *text != target.text())))
        }
        Act::Loop { over: Some(over), .. } if node.first_named().is_some_and(binds) => {
            Some((over, Some("items")))
        }
        _ => None,
    });
    bindings.last()
}

/// Whether the name is of a predicate or a search.
pub fn is_question(function: &str) -> bool {
    SEARCHES.has(function) || VERDICTS.starts(function) || PREDICATES.starts(function)
}

pub fn is_volatile(function: &str) -> bool {
    VOLATILE.split(' ').any(|name| name == function)
}

/// Whether it is the environment, or a date made out of nothing.
pub fn reads_the_machine<'a>(code: &Code<'a>, node: Node<'a>) -> bool {
    match code.act(node) {
        Act::Member { object, name } => matches!((name, object.text()), ("environ", _) | ("env", "process")),
        Act::Call { callee, .. } => {
            callee.text() == "Date" && code.call(node).is_some_and(|call| call.arguments().next().is_none())
        }
        _ => false,
    }
}

/// Whether the test spells out an argument of a call.
pub fn has_written_inputs<'a>(code: &Code<'a>, setup: &Setup<'a>, test: Node<'a>, call: Call<'a>) -> bool {
    let value_of = |argument: Node<'a>| {
        let value = if let Act::Pair { value, .. } = code.act(argument) { value } else { argument };
        // What a test does not set, its file may.
        let value = origin(code, test, value);
        setup.value(value).unwrap_or(value)
    };
    let is_literal = |value: Node<'a>| {
        code.literal(value).is_some_and(|literal| !matches!(literal, Literal::Null | Literal::Empty))
            || matches!(code.act(value), Act::Collection)
            || value.named_children().any(|part| matches!(code.act(part), Act::Interpolation))
    };
    let is_record = |made: Call<'a>| {
        made.name.starts_with(char::is_uppercase)
            && made.arguments().next().is_some()
            && made.arguments().map(value_of).all(is_literal)
    };
    let is_written = |value: Node<'a>| {
        is_literal(value) || code.call(value).is_some_and(is_record) || is_from_table(code, test, value)
    };
    call.arguments().map(value_of).any(is_written)
}

/// Whether it names a column of the table that the test is run for.
fn is_from_table<'a>(code: &Code<'a>, test: Node<'a>, value: Node<'a>) -> bool {
    let heads = |call: Call<'a>| {
        call.name == "parametrize"
            && call.arguments().take(1).any(|names| names.text().contains(value.text()))
    };
    let feeds = |(function, _)| {
        code.has_parameter(function, value.text())
            && code.call_given(function).is_some_and(|call| Vocabulary("each").is_in(call.callee_text()))
    };
    let decorators = successors(code.function_of(test).and_then(Node::previous), |node| node.previous());
    matches!(code.act(value), Act::Name)
        && (code.around(test).any(feeds)
            || decorators.take(4).filter_map(|it| code.call(it.first_named()?)).any(heads))
}

/// Whether all that a function returns is fields or globals, with no sign that they hold data.
pub fn are_stored<'a>(code: &Code<'a>, function: Node<'a>, returned: &[Node<'a>]) -> bool {
    let is_stored = |value: &Node<'a>| {
        code.name(*value).is_some_and(|name| !DATA.ends(name) && !code.has_parameter(function, name))
            && origin(code, function, *value) == *value
    };
    !returned.is_empty() && returned.iter().all(is_stored)
}

/// Whether all that a function returns is the answer of a method that its class gets from elsewhere.
pub fn are_relayed<'a>(code: &Code<'a>, returned: &[Node<'a>]) -> bool {
    let is_relayed = |value: &Node<'a>| {
        code.call(*value).is_some_and(|call| {
            call.receiver.is_some_and(|receiver| matches!(code.act(receiver), Act::This))
                && !code.defines(call.name)
        })
    };
    !returned.is_empty() && returned.iter().all(is_relayed)
}

/// Whether all that a function returns is collections, or new objects that hold its parameters as they came.
pub fn are_records<'a>(code: &Code<'a>, function: Node<'a>, returned: &[Node<'a>]) -> bool {
    let is_record = |value: &Node<'a>| {
        let value = origin(code, function, *value);
        let is_made = code.call(value).is_some_and(|call| call.name.starts_with(char::is_uppercase));
        let mut names = code.within(value).take(DEPTH).filter(|(_, act)| matches!(act, Act::Name));
        matches!(code.act(value), Act::Collection)
            || is_made && names.any(|(name, _)| code.has_parameter(function, name.text()))
    };
    !returned.is_empty() && returned.iter().take(8).all(is_record)
}

/// Whether a function can be seen to return a number, a text or a collection, and not some object.
pub fn are_data<'a>(code: &Code<'a>, function: Node<'a>, declared: &str, returned: &[Node<'a>]) -> bool {
    let is_data = |value: &Node<'a>| {
        let value = origin(code, function, *value);
        matches!(code.act(value), Act::Arithmetic { .. } | Act::Collection)
            || code.literal(value).is_some_and(|it| !matches!(it, Literal::Null | Literal::Undefined))
            || value
                .named_children()
                .any(|part| matches!(code.act(part), Act::Interpolation | Act::Loop { .. }))
            || code.call(value).is_some_and(|call| DATA_MAKERS.has(call.name))
    };
    PLAIN.is_in(declared) || declared.ends_with("[]") || returned.iter().take(8).any(is_data)
}

/// What a test runs: some functions, and the nearest of the project's that they call.
pub struct Work<'w, 'a> {
    world: &'w World<'a>,
    functions: Vec<Place>,
}

impl<'w, 'a> Work<'w, 'a> {
    /// A method's answer depends on its constructor, and on the other `steps` of the test.
    pub fn of(world: &'w World<'a>, file: u32, meant: &[Place], steps: &[Id]) -> Self {
        let mut work = Self { world, functions: Vec::new() };
        let classes = meant.iter().filter_map(|place| world.unit(*place).class);
        work.take_in(meant.iter().copied());
        work.take_in(classes.chain(steps.iter().copied()).flat_map(|name| world.places_known(file, name)));
        for at in 0..MOST_FUNCTIONS {
            let Some(&caller) = work.functions.get(at) else { break };
            let names = world.unit(caller).mentions.iter();
            work.take_in(names.flat_map(|name| world.places_known(caller.file, *name)));
        }
        work
    }

    fn take_in(&mut self, places: impl Iterator<Item = Place>) {
        for place in places {
            if self.functions.len() > MOST_FUNCTIONS {
                break;
            } else if !self.functions.contains(&place) {
                self.functions.push(place);
            }
        }
    }

    fn is_within(&self, nodes: u32) -> bool {
        self.functions.len() <= MOST_FUNCTIONS
            && self.functions.iter().map(|place| self.world.unit(*place).size).sum::<u32>() <= nodes
    }

    /// Whether a reader could follow all of it.
    pub fn is_small(&self) -> bool {
        self.is_within(SMALL)
    }

    /// Whether what it gives follows from its inputs at a glance, whatever kind of thing that is.
    pub fn is_simple(&self) -> bool {
        self.is_within(SIMPLE)
    }

    pub fn has(&self, function: Id) -> bool {
        self.functions.iter().any(|place| self.world.unit(*place).name == Some(function))
    }

    fn mentions(&self) -> impl Iterator<Item = Id> {
        self.functions.iter().flat_map(|place| self.world.unit(*place).mentions.iter().copied())
    }

    pub fn is_volatile(&self) -> bool {
        let volatile: Vec<_> = VOLATILE.split(' ').chain([MACHINE]).map(id).collect();
        self.mentions().any(|name| volatile.contains(&name))
    }

    /// Whether it makes this class and no rival, so that the class says nothing of the result.
    pub fn makes_only(&self, class: Id) -> bool {
        let mut made = self.mentions().filter(|name| self.world.stands_alone(*name)).peekable();
        self.is_simple() && made.peek().is_some() && made.all(|name| name == class)
    }
}
