//! Two versions of one function as a formula, which fails wherever they do not do exactly the same.

use claimant_contract::{Domain, Reference, Semantics, Symbol, Value};

use super::{Effort, Formula};
use crate::machine::{Limits, Machine};
use crate::purity::{Meaning, World};
use crate::shape::Shape;
use crate::statement::Made;
use crate::symbolic::{Atom, Container, Symbolic, is_same};
use crate::term::{FALSE, TRUE, Term, Terms, Valuation};

pub struct Twins<'a> {
    pub symbol: &'a Symbol,
    /// The domain of each argument, with its keyword if it is passed by name.
    pub arguments: &'a [(Option<&'a str>, &'a Domain)],
    /// The code that each version reaches.
    pub worlds: [&'a World<'a>; 2],
    pub doubles_only: bool,
}

impl Formula {
    /// Terms hold neither NaN nor the sign of a zero, nor the text of an error. Wherever one of those could tell the
    /// two apart, the formula has an escape or fails.
    pub fn of_twins(twins: &Twins<'_>) -> Self {
        let mut machine = Machine::new(twins.worlds[0], Limits { terms: 6000, turns: 40 });
        let (mut shapes, mut positional, mut named) = (Vec::new(), Vec::new(), Vec::new());
        for &(keyword, domain) in twins.arguments {
            let (shape, input) = Shape::of(domain, twins.doubles_only, &mut machine.terms).unzip();
            let input = input.unwrap_or_else(|| machine.escape("the type of a parameter"));
            shapes.push(shape);
            match keyword {
                Some(keyword) => named.push((keyword, input)),
                None => positional.push(input),
            }
        }
        let [(first, said), (second, says)] = twins.worlds.map(|world| {
            machine.world = world;
            machine.set_guard(TRUE);
            let result = match world.meaning(&Reference::Symbol(twins.symbol.clone())) {
                Some(Meaning::Routine { file, routine }) => {
                    let result = machine.enter(file, routine, positional.clone(), named.clone());
                    machine.set_guard(TRUE);
                    let hides_zeros = routine.semantics == Semantics::Doubles;
                    machine.escape_if(if hides_zeros { TRUE } else { FALSE }, "the sign of a zero");
                    result
                }
                _ => machine.escape("the function"),
            };
            let raises = std::mem::take(&mut machine.raises);
            (Made { reached: TRUE, raises, result }, std::mem::take(&mut machine.messages))
        });
        let raises =
            |call: &Made| call.raises.iter().map(|it| (it.condition, it.types.clone())).collect::<Vec<_>>();
        let raise_alike = raises(&first) == raises(&second) && said == says;
        machine.escape_if(if raise_alike { FALSE } else { TRUE }, "a changed way to an error");

        let Machine { mut terms, escapes, edges, .. } = machine;
        let same = same(&first.result, &second.result, &mut terms);
        let passes = terms.any(first.raises.iter().map(|raise| raise.condition).chain([same]));
        let fails = terms.not(passes);
        let unproven = terms.any(escapes.iter().map(|escape| escape.condition).chain([fails]));
        let (effort, calls) = (Effort::Brief, vec![first, second]);
        Self { terms, shapes, passes, fails, unproven, escapes, edges, effort, calls }
    }

    /// Whether each way to raise is taken by one of the inputs. Only running it shows what an error says.
    pub fn raises_all_ways(&self, inputs: &[&[Value]]) -> bool {
        let raises = self.calls.iter().flat_map(|call| &call.raises);
        let mut unseen: Vec<_> = raises.map(|raise| raise.condition).collect();
        let (mut valuation, mut point) = (Valuation::new(&self.terms, unseen.clone()), self.origin());
        for input in inputs {
            let is_located = self.shapes.iter().zip(*input).all(|(shape, value)| {
                shape.as_ref().is_some_and(|shape| shape.locate(value, &self.terms, &mut point))
            });
            if let Some(values) = is_located.then(|| valuation.at(&point)).flatten() {
                unseen.retain(|condition| !values[condition.0].is_true());
            }
        }
        unseen.is_empty()
    }
}

/// Where two values are of one type and cannot be told apart.
fn same(a: &Symbolic, b: &Symbolic, terms: &mut Terms) -> Term {
    let mut cases = Vec::new();
    for ((here, a), (there, b)) in a.0.iter().flat_map(|a| b.0.iter().map(move |b| (a, b))) {
        let (both, alike) = (terms.and(*here, *there), same_atom(a, b, terms));
        cases.push(terms.and(both, alike));
    }
    terms.any(cases)
}

fn same_atom(a: &Atom, b: &Atom, terms: &mut Terms) -> Term {
    let all = |pairs: Vec<(&Symbolic, &Symbolic)>, terms: &mut Terms| {
        pairs.into_iter().fold(TRUE, |all, (a, b)| {
            let alike = same(a, b, terms);
            terms.and(all, alike)
        })
    };
    match (a, b) {
        (&Atom::Bool(a), &Atom::Bool(b)) => {
            let unless = terms.not(b);
            terms.choose(a, b, unless)
        }
        (&Atom::Int(a), &Atom::Int(b)) => terms.equal(a, b),
        (&Atom::Float(a), &Atom::Float(b)) => {
            let (equal, is_zero) = (terms.equal(a, b), terms.is_zero(a));
            terms.and_not(equal, is_zero)
        }
        (Atom::Fixed(a), Atom::Fixed(b)) if is_same(a, b) => TRUE,
        (Atom::Items(kind, a), Atom::Items(other, b))
            if kind == other && *kind != Container::Set && a.len() == b.len() =>
        {
            all(a.iter().zip(b.iter()).collect(), terms)
        }
        (Atom::Fields(a), Atom::Fields(b)) if a.iter().map(|it| &it.0).eq(b.iter().map(|it| &it.0)) => {
            all(a.iter().zip(b.iter()).map(|(a, b)| (&a.1, &b.1)).collect(), terms)
        }
        _ => FALSE,
    }
}
