//! The inputs that both sides are given: a variable for each pair of parameters, its domain, and the pins that fit.

use claimant_contract::{Call, Domain, Items, Parameter, Passing, Symbol, Value};
use claimant_grammar::Argument;
use claimant_inputs::{describe, is_rest, of_parameter, unresolved, why_undrawable};
use claimant_workspace::problem::did_you_mean;

use super::LABELS;
use super::carry::all_inside;
use super::layout::{Arguments, absence, parameters_of, partners, rest_of, slot_of};
use super::overlap::{common, union, within_doubles};
use super::sides::Side;
use crate::check::binding::Usage;
use crate::check::domains::{admit, resolve_one};
use crate::check::session::Session;
use crate::check::{Ruling, Task};
use crate::verdict::Verdict;

pub struct Variable {
    pub name: String,
    pub domain: Domain,
    pub source: Source,
}

/// Where a variable's domain came from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Source {
    Stated,
    Annotations,
    /// Only the side at this position has one.
    Annotation(usize),
    Claims,
}

/// A parameter of each side, which get the same argument.
struct Pair {
    name: String,
    parameters: [Parameter; 2],
    /// Each one's position in its signature. None for a rest parameter.
    slots: [Option<usize>; 2],
    /// Whether its value is a list of arguments.
    spread: bool,
}

pub struct Pairing {
    pairs: Vec<Pair>,
    signatures: [Vec<Parameter>; 2],
    /// The parameters that only one side has, and that are never given.
    pub left_out: Vec<String>,
}

fn bad_domain(name: &str, why: String) -> Box<Ruling> {
    Ruling::because(Verdict::BAD_DOMAIN, why)
        .advise(format!("state one, as in --domain '{name}=int[0, 100]'"))
}

impl Pairing {
    /// `stated` names the variables that have a stated domain.
    pub fn new(sides: &[Side<'_>; 2], stated: &[&str]) -> Result<Self, Box<Ruling>> {
        let signatures = sides.each_ref().map(|side| parameters_of(&side.subject));
        let [ours, theirs] = &signatures;
        let partners = partners(ours, theirs);
        let unpaired =
            (0..theirs.len()).filter(|at| !partners.contains(&Some(*at))).map(|at| [None, Some(at)]);
        let (mut pairs, mut left_out) = (Vec::new(), Vec::new());
        for slots in partners.iter().enumerate().map(|(at, partner)| [Some(at), *partner]).chain(unpaired) {
            let side = usize::from(slots[0].is_none());
            let own = &signatures[side][slots[side].unwrap_or_default()];
            let parameter = |side: usize| {
                slots[side].map(|at| &signatures[side][at]).or_else(|| rest_of(&signatures[side]))
            };
            match (parameter(0), parameter(1)) {
                _ if own.passing == Passing::Rest => {}
                (Some(our), Some(their))
                    if !is_rest(own) && (!slots.contains(&None) || own.passing != Passing::Keyword) =>
                {
                    pairs.push(Pair {
                        name: own.name.clone(),
                        parameters: [our.clone(), their.clone()],
                        slots,
                        spread: false,
                    });
                }
                _ if own.optional || is_rest(own) => {
                    left_out.push(format!("`{}` of {}", own.name, LABELS[side]))
                }
                _ => {
                    let why = format!(
                        "{} needs `{}`, and {} has no parameter for it",
                        LABELS[side],
                        own.name,
                        LABELS[1 - side]
                    );
                    return Err(Ruling::because(Verdict::BAD_STATEMENT, why)
                        .advise("compare it through a function that passes one"));
                }
            }
        }
        let is_known = sides.each_ref().map(|side| side.subject.description.parameters.is_some());
        match [rest_of(ours), rest_of(theirs)] {
            [Some(our), Some(their)] => {
                let pair = |name: &str, spread| Pair {
                    name: name.to_owned(),
                    parameters: [our.clone(), their.clone()],
                    slots: [None; 2],
                    spread,
                };
                if is_known == [false; 2] && !stated.is_empty() {
                    pairs.extend(stated.iter().map(|name| pair(name, false)));
                } else {
                    pairs.push(pair(if is_known[0] { &our.name } else { &their.name }, true));
                }
            }
            rests => {
                let unused =
                    |side: &usize| is_known[*side] && pairs.iter().all(|pair| pair.slots[*side].is_some());
                let unused = (0..2)
                    .filter(unused)
                    .filter_map(|side| Some(format!("`{}` of {}", rests[side]?.name, LABELS[side])));
                left_out.extend(unused);
            }
        }
        let pairing = Self { pairs, signatures, left_out };
        stated.iter().try_for_each(|name| pairing.position(name).map(drop))?;
        Ok(pairing)
    }

    /// The variable with this name on either side.
    pub fn position(&self, name: &str) -> Result<usize, Box<Ruling>> {
        let own = self.pairs.iter().position(|pair| pair.name == name);
        own.or_else(|| self.pairs.iter().position(|pair| pair.parameters[1].name == name)).ok_or_else(|| {
            let names: Vec<_> = self.pairs.iter().map(|pair| pair.name.as_str()).collect();
            let why =
                format!("the two functions share no parameter `{name}`{}", did_you_mean(name, names.clone()));
            Ruling::because(Verdict::BAD_DOMAIN, why)
                .advise(format!("they are compared on ({})", names.join(", ")))
        })
    }

    /// The call of the first side's function, under the given symbol, on this input.
    pub fn call(&self, symbol: &Symbol, input: &[Value]) -> Call {
        let mut arguments = Arguments::of(&self.signatures[0]);
        for (pair, value) in self.pairs.iter().zip(input) {
            match (pair.slots[0], value.bare()) {
                (Some(at), _) => arguments.placed[at] = Some(value.clone().into()),
                (None, Value::List(items) | Value::Tuple(items)) if pair.spread => {
                    arguments.further.extend(items.iter().cloned().map(Into::into));
                }
                (None, _) => arguments.further.push(value.clone().into()),
            }
        }
        arguments.call(symbol)
    }

    /// What the first side calls an argument.
    pub fn name_of(&self, position: usize, keyword: Option<&str>) -> String {
        let slot = slot_of(&self.signatures[0], position, keyword);
        slot.map_or_else(|| format!("argument {}", position + 1), |at| self.signatures[0][at].name.clone())
    }

    /// `session` is the first side's, and `task` holds the stated domains.
    pub fn variables(
        &self,
        sides: &[Side<'_>; 2],
        session: &mut Session<'_>,
        task: &Task<'_>,
    ) -> Result<Vec<Variable>, Box<Ruling>> {
        let variable = |(at, pair): (usize, &Pair)| {
            let stated = task.terms().domain.keys().find(|name| self.position(name).ok() == Some(at));
            let (mut domain, source) = match (stated, pair.annotated()) {
                (Some(name), annotated) => {
                    let domain = annotated
                        .ok()
                        .flatten()
                        .map(|(domain, _)| domain)
                        .or_else(|| pair.parameters[0].domain.clone());
                    let usage = Usage {
                        akin_to: Some(Parameter { domain, ..pair.parameters[0].clone() }),
                        ..Usage::default()
                    };
                    (resolve_one(session, task, &sides[0].subject, name, &usage)?, Source::Stated)
                }
                (None, Ok(Some((domain, source)))) if unresolved(&domain).is_none() => (domain, source),
                (None, annotated) => match self.claimed(sides, at) {
                    Some(domain) => (domain, Source::Claims),
                    None => return Err(annotated.err().unwrap_or_else(|| pair.untyped())),
                },
            };
            if (0..2)
                .any(|side| sides[side].lab.dialect.doubles_only && !has_integer_type(&pair.parameters[side]))
            {
                within_doubles(&mut domain);
            }
            // Each side then takes its own default.
            let optional =
                source != Source::Stated && pair.parameters.iter().all(|parameter| parameter.optional);
            let parameter =
                Parameter { domain: Some(domain.clone()), optional, ..pair.parameters[0].clone() };
            Ok(Variable {
                name: pair.name.clone(),
                domain: of_parameter(&parameter).unwrap_or(domain),
                source,
            })
        };
        self.pairs.iter().enumerate().map(variable).collect()
    }

    /// For each call of its function in a claim, the claim's variable that is passed as each of ours.
    fn uses<'t>(&'t self, side: usize, task: &'t Task<'_>) -> Vec<Vec<Option<&'t str>>> {
        let Some(Ok(statement)) = &task.statement else {
            return vec![self.pairs.iter().map(|pair| Some(pair.parameters[side].name.as_str())).collect()];
        };
        let calls =
            statement.mentions.iter().filter(|mention| statement.means_subject(&mention.path, task.function));
        let passed = |arguments: &'t Vec<Argument>, pair: &Pair| {
            let is_it = |(position, argument): &(usize, &Argument)| match pair.slots[side] {
                None => pair.spread && argument.starred,
                slot => {
                    !argument.starred
                        && slot == slot_of(&self.signatures[side], *position, argument.keyword.as_deref())
                }
            };
            arguments.iter().enumerate().find(is_it).and_then(|(_, argument)| argument.variable.as_deref())
        };
        calls
            .flat_map(|mention| &mention.call)
            .map(|call| self.pairs.iter().map(|pair| passed(call, pair)).collect())
            .collect()
    }

    /// All that the two sides' claims state for a variable.
    fn claimed(&self, sides: &[Side<'_>; 2], variable: usize) -> Option<Domain> {
        let mut domains = Vec::new();
        for (at, side) in sides.iter().enumerate() {
            let mut session = Session::new(side.lab, false);
            for task in &side.tasks {
                let names = self.uses(at, task).into_iter().filter_map(|names| names[variable]);
                let stated = names.filter(|name| task.terms().domain.contains_key(*name));
                domains.extend(stated.filter_map(|name| {
                    resolve_one(&mut session, task, &side.subject, name, &Usage::default()).ok()
                }));
            }
        }
        union(domains)
    }

    /// The inputs on which either side's claims have failed.
    pub fn pins(&self, sides: &[Side<'_>; 2], variables: &[Variable]) -> Vec<Vec<Value>> {
        let mut inputs = Vec::new();
        for (side, task) in (0..2).flat_map(|side| sides[side].tasks.iter().map(move |task| (side, task))) {
            for (names, pin) in
                self.uses(side, task).iter().flat_map(|names| task.pins.iter().map(move |pin| (names, pin)))
            {
                let value = |((name, pair), variable): ((&Option<&str>, &Pair), &Variable)| {
                    let pinned = pin.values.iter().find(|(pinned, _)| Some(pinned.as_str()) == *name);
                    let pinned = pinned.map(|(_, value)| value.clone()).filter(|value| !value.is_absent());
                    admit(&variable.domain, &pinned.unwrap_or_else(|| absence(&pair.parameters[0])))
                };
                let input: Option<Vec<_>> = names.iter().zip(&self.pairs).zip(variables).map(value).collect();
                inputs.extend(input.filter(|input| !inputs.contains(input)));
            }
        }
        inputs
    }
}

impl Pair {
    /// What its annotations admit, if it has any.
    fn annotated(&self) -> Result<Option<(Domain, Source)>, Box<Ruling>> {
        let annotations = self
            .parameters
            .each_ref()
            .map(|it| it.domain.as_ref().filter(|it| !matches!(it, Domain::Unresolved(_))));
        let (domain, source) = match annotations {
            [None, None] => return Ok(None),
            [Some(only), None] => (only.clone(), Source::Annotation(0)),
            [None, Some(only)] => (only.clone(), Source::Annotation(1)),
            [Some(ours), Some(theirs)] => {
                let apart = || {
                    format!(
                        "`{}` is {} in A and {} in B, and no values are known to fit both",
                        self.name,
                        describe(ours),
                        describe(theirs)
                    )
                };
                (common(ours, theirs).ok_or_else(|| bad_domain(&self.name, apart()))?, Source::Annotations)
            }
        };
        let list_of = |item| Domain::List(Box::new(Items { item, length: Default::default() }));
        Ok(Some((if self.spread { list_of(domain) } else { domain }, source)))
    }

    fn untyped(&self) -> Box<Ruling> {
        let why = match self.parameters.iter().find_map(|it| why_undrawable(it.domain.as_ref()?)) {
            Some(why) => format!("`{}` has no domain: {why}", self.name),
            None => format!("`{}` has no domain, and no annotation or claim to take one from", self.name),
        };
        bad_domain(&self.name, why)
    }
}

/// Where all plain numbers are doubles, only a flavored integer is of a type that holds any.
fn has_integer_type(parameter: &Parameter) -> bool {
    let is_one =
        |domain: &Domain| matches!(domain, Domain::As { domain, .. } if matches!(**domain, Domain::Int(_)));
    parameter.domain.iter().flat_map(all_inside).any(is_one)
}
