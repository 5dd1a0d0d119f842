//! What to call a function with where its annotations do not say. A guess may find a difference, but proves nothing.

use claimant_contract::{Bounds, Domain, Items, Length, Parameter, Passing, Value};
use claimant_inputs::{is_rest, unresolved};
use claimant_syntax::pin::Pinner;
use indexmap::IndexSet;

use crate::check::equiv::layout::slot_of;
use crate::check::lab::Lab;
use crate::keys::last_name;

const MAX_TEST_FILES: usize = 4;
const MAX_EXAMPLES: usize = 40;

/// The literal arguments of one call, by the position of their parameter.
pub type Example = Vec<Option<Value>>;

pub struct Guesser<'a> {
    pub lab: &'a Lab<'a>,
    pub pinner: &'a dyn Pinner,
    /// All the values that the examples hold.
    pub seen: IndexSet<Value>,
}

pub fn is_known(domain: &Domain) -> bool {
    unresolved(domain).is_none() && !matches!(domain, Domain::Custom(_))
}

impl Guesser<'_> {
    /// How the project's tests call something of this name. A method's receiver is not among the arguments.
    pub fn examples(&mut self, name: &str, parameters: &[Parameter], receivers: usize) -> Vec<Example> {
        let (syntax, name) = (&self.lab.adapter.syntax, last_name(name));
        let tests = self.lab.catalog.index.sources(syntax.name());
        let mut examples = IndexSet::new();
        for (file, source) in
            tests.filter(|(file, source)| syntax.is_test(file) && source.contains(name)).take(MAX_TEST_FILES)
        {
            let Some(tree) = syntax.parse(file, source) else { continue };
            for call in
                tree.root().subtree().filter_map(|node| self.pinner.call(node)).filter(|it| it.name == name)
            {
                let mut example = vec![None; parameters.len()];
                for (at, (keyword, given)) in call.arguments.into_iter().enumerate() {
                    slot_of(parameters, at + receivers, keyword)
                        .into_iter()
                        .for_each(|slot| example[slot] = self.pinner.literal(given));
                }
                examples.insert(example);
            }
        }
        examples.truncate(MAX_EXAMPLES);
        for value in examples.iter().flatten().flatten() {
            value.any(&mut |part| {
                self.seen.insert(part.clone());
                false
            });
        }
        examples.into_iter().collect()
    }

    /// Gives a domain to each parameter that lacks one, unless it can be left out and nothing suggests one. Where its
    /// type cannot be read, only what the project itself passes is known to fit.
    pub fn complete(&mut self, parameters: &mut [Parameter], examples: &[Example], is_typed: bool) {
        for (at, parameter) in parameters.iter_mut().enumerate() {
            if let Some(Domain::Instance { class, parameters, .. }) = &mut parameter.domain {
                let examples = self.examples(&class.name, parameters, 0);
                self.complete(parameters, &examples, is_typed);
            }
            if parameter.domain.as_ref().is_some_and(is_known) {
                continue;
            }
            let default =
                parameter.default.iter().flatten().filter(|it| !matches!(it, Value::None | Value::Undefined));
            let given: IndexSet<_> =
                examples.iter().filter_map(|it| it[at].as_ref()).chain(default).collect();
            let is_needed = !parameter.optional && !is_rest(parameter);
            parameter.domain = if parameter.domain.as_ref().map_or(!is_typed, is_open) {
                like(given.into_iter()).or_else(|| is_needed.then(anything))
            } else {
                let given =
                    (!given.is_empty()).then(|| Domain::Literals(given.into_iter().cloned().collect()));
                union(parameter.domain.iter().filter_map(filled).chain(given))
            };
        }
    }
}

fn anything() -> Domain {
    like_any(&[0.into(), "".into(), Value::List([0.into()].into())])
}

/// Whether any value has this type. A type parameter without a bound comes by its name, such as `T` or `_KT`.
fn is_open(domain: &Domain) -> bool {
    let Domain::Unresolved(written) = domain else { return false };
    let name = written.trim_start_matches('_').trim_end_matches("_co");
    matches!(name, "any" | "unknown" | "Any")
        || (name.len() <= 2 && name.bytes().all(|letter| letter.is_ascii_uppercase()))
}

/// The part of a domain that can be drawn once its open types are guessed.
fn filled(domain: &Domain) -> Option<Domain> {
    let items = |items: &Items| Some(Box::new(Items { item: filled(&items.item)?, length: items.length }));
    let field = |field: &Parameter| match field.domain.as_ref().and_then(filled) {
        None if !field.optional => None,
        domain => Some(Parameter { domain, ..field.clone() }),
    };
    Some(match domain {
        _ if is_known(domain) => domain.clone(),
        _ if is_open(domain) => like_any(&[0.into(), "".into()]),
        Domain::List(of) => Domain::List(items(of)?),
        Domain::Set(of) => Domain::Set(items(of)?),
        Domain::Sequence(of) => Domain::Sequence(items(of)?),
        Domain::Tuple(members) => Domain::Tuple(members.iter().map(filled).collect::<Option<_>>()?),
        Domain::Union(members) => union(members.iter().filter_map(filled))?,
        Domain::Record(fields) => Domain::Record(fields.iter().map(field).collect::<Option<_>>()?),
        Domain::Dict { key, value, length } => {
            Domain::Dict { key: filled(key)?.into(), value: filled(value)?.into(), length: *length }
        }
        Domain::As { flavor, domain } => {
            Domain::As { flavor: flavor.clone(), domain: filled(domain)?.into() }
        }
        _ => return None,
    })
}

fn union(members: impl Iterator<Item = Domain>) -> Option<Domain> {
    let mut members = Vec::from_iter(members.collect::<IndexSet<_>>());
    if members.len() > 1 { Some(Domain::Union(members)) } else { members.pop() }
}

fn like_any(values: &[Value]) -> Domain {
    like(values.iter()).unwrap_or(Domain::Int(Bounds::default()))
}

/// The values of the same kinds as these. None if there are none.
fn like<'v>(values: impl Iterator<Item = &'v Value>) -> Option<Domain> {
    let items = |items: &[Value]| Box::new(Items { item: like_any(items), length: Length::default() });
    let kind = |value: &Value| match value {
        Value::Bool(_) => Domain::Literals(vec![false.into(), true.into()]),
        Value::Int(_) => Domain::Int(Bounds {
            min: Some((-1_000_000_000).into()),
            max: Some(1_000_000_000.into()),
            ..Bounds::default()
        }),
        Value::Float(_) => Domain::Float { bounds: Bounds::default(), nan: false, infinite: false },
        Value::Str(_) => Domain::Str { length: Length::default(), alphabet: None, regex: None },
        Value::Bytes(_) => Domain::Bytes(Length::default()),
        Value::List(members) => Domain::List(items(members)),
        Value::Set(members) => Domain::Set(items(members)),
        Value::Tuple(members) => Domain::Tuple(members.chunks(1).map(like_any).collect()),
        Value::Dict(entries) if entries.iter().all(|(key, _)| matches!(key, Value::Str(_))) => {
            Domain::Record(entries.iter().filter_map(field).collect())
        }
        other => Domain::Literals(vec![other.clone()]),
    };
    union(values.map(kind))
}

fn field((key, value): &(Value, Value)) -> Option<Parameter> {
    let Value::Str(name) = key else { return None };
    let domain = like([value].into_iter());
    Some(Parameter {
        name: name.to_utf8()?,
        passing: Passing::Either,
        domain,
        optional: false,
        default: None,
    })
}
