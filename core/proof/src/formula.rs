//! A claim as terms over its variables, and the check that those terms compute what the real code does.

mod twins;

use claimant_contract::{Domain, Failure, Outcome, Symbol, Value};
use claimant_grammar::{Binding, Expr, Scope};

pub use self::twins::Twins;
use crate::machine::{Edge, Escape, Limits, Machine};
use crate::purity::World;
use crate::shape::Shape;
use crate::statement::{Made, Reader};
use crate::term::{FALSE, Scalar, Term, Terms, Valuation};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// A millisecond or two on average.
    Brief,
    /// For a claim that asks to be proven.
    Thorough,
}

pub struct Question<'a> {
    pub assertion: &'a Expr,
    pub premise: Option<&'a Expr>,
    pub scope: &'a Scope,
    pub variables: &'a [(String, Domain)],
    /// Whether an argument may be converted on its way into a call.
    pub converts: bool,
    pub effort: Effort,
}

pub struct Formula {
    pub(crate) terms: Terms,
    /// Absent for a variable whose domain is not lifted.
    pub(crate) shapes: Vec<Option<Shape>>,
    pub(crate) passes: Term,
    /// Where it neither passes nor is discarded.
    pub(crate) fails: Term,
    /// Where it fails, or the terms may not be faithful.
    pub(crate) unproven: Term,
    pub(crate) escapes: Vec<Escape>,
    pub(crate) edges: Vec<Edge>,
    pub(crate) effort: Effort,
    calls: Vec<Made>,
}

/// The code that a path starts with, and how many of its names are left over.
pub(crate) fn symbol_of(scope: &Scope, path: &[&str]) -> Option<(Symbol, usize)> {
    match scope.resolve(path)? {
        (length, Binding::Function(symbol)) => {
            let names: Vec<_> =
                [symbol.name.as_str()].into_iter().chain(path[length..].iter().copied()).collect();
            Some((Symbol { name: names.join("."), ..symbol.clone() }, 0))
        }
        (length, Binding::Constant(symbol)) => Some((symbol.clone(), path.len() - length)),
        (_, Binding::Variable(_)) => None,
    }
}

impl Question<'_> {
    /// All the code that it names.
    pub fn symbols(&self) -> Vec<Symbol> {
        let mentions = [self.assertion].into_iter().chain(self.premise).flat_map(claimant_grammar::mentions);
        let named = mentions
            .filter_map(|it| symbol_of(self.scope, &it.path.iter().map(String::as_str).collect::<Vec<_>>()));
        named.map(|(symbol, _)| symbol).collect()
    }
}

impl Formula {
    pub fn new(question: &Question<'_>, world: &World<'_>) -> Self {
        let limits = match question.effort {
            Effort::Brief => Limits { terms: 3000, turns: 40 },
            Effort::Thorough => Limits { terms: 40_000, turns: 256 },
        };
        let mut machine = Machine::new(world, limits);
        let (mut shapes, mut inputs) = (Vec::new(), Vec::new());
        for (name, domain) in question.variables {
            let (shape, input) =
                Shape::of(domain, question.scope.sequences_alike, &mut machine.terms).unzip();
            inputs.push(input.unwrap_or_else(|| machine.escape(&format!("the domain of `{name}`"))));
            shapes.push(shape);
        }
        if question.converts {
            machine.escape("the type of a parameter");
        }
        let mut reader = Reader { scope: question.scope, inputs, calls: Vec::new() };
        let (discarded, passes) = reader.judge(&mut machine, question.premise, question.assertion);
        let Machine { mut terms, escapes, edges, raises, .. } = machine;
        let unmade = raises.iter().filter(|raise| raise.discards).map(|raise| raise.condition);
        let fine = terms.any([discarded, passes].into_iter().chain(unmade));
        let fails = terms.not(fine);
        let unproven = terms.any(escapes.iter().map(|escape| escape.condition).chain([fails]));
        Self {
            terms,
            shapes,
            passes,
            fails,
            unproven,
            escapes,
            edges,
            effort: question.effort,
            calls: reader.calls,
        }
    }

    /// The input at a point. Variables that are not lifted get their values from `filler`.
    pub(crate) fn input(&self, point: &[Scalar], filler: &[Value]) -> Option<Vec<Value>> {
        let is_admitted =
            self.terms.variables.iter().zip(point).all(|(variable, value)| variable.admits(value));
        let value = |(at, shape): (usize, &Option<Shape>)| {
            shape.as_ref().map_or_else(|| filler.get(at).cloned(), |shape| shape.value(point))
        };
        self.shapes.iter().enumerate().map(value).collect::<Option<_>>().filter(|_| is_admitted)
    }

    /// A point in the domain, as near to zero as may be.
    pub(crate) fn origin(&self) -> Vec<Scalar> {
        self.terms
            .variables
            .iter()
            .map(|variable| variable.nearest_to(self.terms.sort(variable.term), 0.0))
            .collect()
    }

    /// The first construct that is not lifted faithfully at these values.
    pub(crate) fn escape_at(&self, values: &[Scalar]) -> Option<usize> {
        self.escapes.iter().position(|escape| values[escape.condition.0].is_true())
    }

    pub(crate) fn not_lifted(&self, escape: usize) -> String {
        format!("{} is not lifted", self.escapes[escape].construct)
    }

    /// Whether some variables are not lifted, so that solved inputs must borrow values for them.
    pub fn needs_fillers(&self) -> bool {
        self.shapes.iter().any(Option::is_none) && !self.terms.variables.is_empty()
    }

    pub(crate) fn is_trivial(&self) -> bool {
        self.unproven == FALSE
    }

    pub fn agreement(&self) -> Agreement<'_> {
        let mut roots = vec![self.passes, self.fails];
        roots.extend(self.escapes.iter().map(|escape| escape.condition));
        for call in &self.calls {
            roots.extend(call.raises.iter().map(|raise| raise.condition).chain([call.reached]));
            call.result.gather(&mut roots);
        }
        let always = self.escapes.first().filter(|escape| escape.condition == crate::term::TRUE);
        let objection = always.map(|_| self.not_lifted(0));
        Agreement {
            formula: self,
            valuation: Valuation::new(&self.terms, roots),
            point: self.origin(),
            objection,
        }
    }
}

/// Compares the formula with each input that was really run.
pub struct Agreement<'a> {
    formula: &'a Formula,
    valuation: Valuation<'a>,
    point: Vec<Scalar>,
    /// Why no proof can be had, once an input has shown that.
    pub objection: Option<String>,
}

impl Agreement<'_> {
    /// The input either `passed` or was discarded, and `outcomes` are those of its calls to functions, in order.
    pub fn check(&mut self, input: &[Value], passed: bool, outcomes: &[Outcome]) {
        if self.objection.is_some() {
            return;
        }
        let formula = self.formula;
        let locate = |(shape, value): (&Option<Shape>, _)| {
            shape.as_ref().is_some_and(|it| it.locate(value, &formula.terms, &mut self.point))
        };
        let is_located = formula.shapes.iter().zip(input).all(locate);
        self.objection = match is_located.then(|| self.valuation.at(&self.point)).flatten() {
            None => Some("an input is beyond what is lifted".to_owned()),
            Some(values) => {
                formula.escape_at(values).map(|escape| formula.not_lifted(escape)).or_else(|| {
                    let mut made = formula.calls.iter().filter(|call| values[call.reached.0].is_true());
                    let agrees = outcomes
                        .iter()
                        .all(|outcome| made.next().is_some_and(|call| comes_to(call, values, outcome)))
                        && made.next().is_none()
                        && values[formula.passes.0].is_true() == passed
                        && !values[formula.fails.0].is_true();
                    (!agrees).then(|| "the lifted form disagrees with the real code".to_owned())
                })
            }
        };
    }
}

fn comes_to(call: &Made, values: &[Scalar], outcome: &Outcome) -> bool {
    match (call.raises.iter().find(|raise| values[raise.condition.0].is_true()), outcome) {
        (None, Ok(result)) => call.result.matches(values, result),
        (Some(raise), Err(Failure::Unbuilt(_))) => raise.discards,
        (Some(raise), Err(Failure::Raised(raised))) if !raise.discards => {
            raised.accident.is_none() && raise.types.iter().all(|it| raised.types.contains(it))
        }
        _ => false,
    }
}
