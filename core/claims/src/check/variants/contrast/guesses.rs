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

    /// Gives a domain to each parameter that lacks one, unless it can be left out and nothing suggests one.
    pub fn complete(&mut self, parameters: &mut [Parameter], examples: &[Example]) {
        for (at, parameter) in parameters.iter_mut().enumerate() {
            if let Some(Domain::Instance { class, parameters, .. }) = &mut parameter.domain {
                let examples = self.examples(&class.name, parameters, 0);
                self.complete(parameters, &examples);
            }
            if parameter.domain.as_ref().is_some_and(is_known) {
                continue;
            }
            let default =
                parameter.default.iter().flatten().filter(|it| !matches!(it, Value::None | Value::Undefined));
            let like = like(examples.iter().filter_map(|example| example[at].as_ref()).chain(default));
            let is_needed = !parameter.optional && !is_rest(parameter);
            let anything = || like_any(&[0.into(), "".into(), Value::List([0.into()].into())]);
            parameter.domain = like.or_else(|| is_needed.then(anything));
        }
    }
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
    let mut kinds = Vec::from_iter(values.map(kind).collect::<IndexSet<_>>());
    if kinds.len() > 1 { Some(Domain::Union(kinds)) } else { kinds.pop() }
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
