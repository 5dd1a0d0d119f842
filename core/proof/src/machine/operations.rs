//! Each operation of the intermediate form, on values of any kind.

use claimant_contract::{BigInt, MAX_SAFE_INTEGER, Operation, Relation, Value};
use num_traits::{ToPrimitive, Zero};

use super::Machine;
use crate::symbolic::{Atom, Container, Symbolic};
use crate::term::{FALSE, Sort, TRUE, Term};

const MAX_PLACES: u32 = 12;
const NOT_A_NUMBER: &str = "arithmetic on what is not a number";
/// A language may refuse to write out an integer of thousands of digits.
const MAX_SPELT_BITS: u32 = 2000;

impl Machine<'_> {
    pub fn apply(&mut self, operation: Operation, operands: &[Symbolic]) -> Symbolic {
        use Operation::*;
        match (operation, operands) {
            (Not | Truth, [value]) => {
                let truth = self.truth(value);
                Atom::Bool(if operation == Not { self.terms.not(truth) } else { truth }).into()
            }
            (IsNothing | IsInteger | IsSafeInteger | IsFinite | IsNan, [value]) => {
                Atom::Bool(self.holds(value, &mut |machine, atom| machine.classify(operation, atom))).into()
            }
            (Min | Max | Sum, [items]) if !self.doubles() => {
                self.cases(items, &mut |machine, atom| match atom {
                    Atom::Items(Container::List | Container::Tuple, items) => {
                        machine.reduce(operation, items)
                    }
                    _ => machine.escape("a loop over a collection"),
                })
            }
            (Min | Max, _) => self.reduce(operation, operands),
            (Spell, _) => self.spell(operands),
            (Discard, []) => self.discard(),
            (OfKind, [value, sample]) => {
                self.cases(value, &mut |machine, atom| machine.of_kind(atom, sample))
            }
            (Present, [value]) => {
                let present = value.0.iter().filter(|(_, atom)| *atom != Atom::Fixed(Value::None));
                let present = present.map(|(condition, atom)| (*condition, atom.clone().into()));
                Symbolic::join(present.collect(), &mut self.terms)
            }
            (Range, _) => {
                self.range(operands).unwrap_or_else(|| self.escape("a range that is not of plain integers"))
            }
            (Length, [value]) => self.cases(value, &mut Self::length),
            (Index, [container, key]) => self.cases(container, &mut |machine, atom| machine.index(atom, key)),
            (
                Negate | Plus | Abs | Sign | ToFloat | Floor | Ceil | Truncate | RoundHalfEven | RoundHalfUp,
                [value],
            ) => self.numbers(value, &mut |machine, number| machine.unary(operation, number)),
            // On two booleans they give a boolean.
            (BitAnd | BitOr, [a, b])
                if [a, b].iter().all(|side| side.0.iter().any(|it| matches!(it.1, Atom::Bool(_)))) =>
            {
                self.escape("a bit operation on booleans")
            }
            (
                Add | Subtract | Multiply | Divide | FloorDivide | Modulo | Remainder | DivMod | Power,
                [a, b],
            )
            | (ShiftLeft | ShiftRight | BitAnd | BitOr, [a, b]) => self.numbers(a, &mut |machine, a| {
                machine.numbers(b, &mut |machine, b| machine.arithmetic(operation, a, b))
            }),
            (RoundHalfEven, [value, places]) => self.numbers(value, &mut |machine, number| {
                machine.numbers(places, &mut |machine, places| machine.round_to_places(number, places))
            }),
            _ => self.escape("a built-in with optional arguments"),
        }
    }

    fn numbers(&mut self, value: &Symbolic, work: &mut dyn FnMut(&mut Self, Term) -> Symbolic) -> Symbolic {
        self.cases(value, &mut |machine, atom| match machine.number(atom) {
            Some(number) => work(machine, number),
            None => machine.escape(NOT_A_NUMBER),
        })
    }

    /// An integer passes for a float.
    fn of_kind(&mut self, atom: &Atom, sample: &Symbolic) -> Symbolic {
        match (atom, sample.only()) {
            (&(Atom::Int(number) | Atom::Float(number)), Some(Atom::Float(_))) => {
                Atom::Float(self.float(number)).into()
            }
            (Atom::Bool(_), Some(Atom::Bool(_)))
            | (Atom::Int(_), Some(Atom::Int(_)))
            | (Atom::Fixed(Value::Str(_)), Some(Atom::Fixed(Value::Str(_)))) => atom.clone().into(),
            _ => self.escape("an argument of another type than its parameter"),
        }
    }

    fn classify(&mut self, operation: Operation, atom: &Atom) -> Term {
        match (operation, atom) {
            (Operation::IsNothing, Atom::Fixed(Value::None | Value::Undefined)) => TRUE,
            (Operation::IsNothing, Atom::Opaque) => self.undecided(NOT_A_NUMBER),
            (Operation::IsNothing, _) => FALSE,
            (Operation::IsNan | Operation::IsFinite, &(Atom::Int(number) | Atom::Float(number))) => {
                self.float(number);
                if operation == Operation::IsNan { FALSE } else { TRUE }
            }
            (_, &(Atom::Int(number) | Atom::Float(number))) => {
                self.is_whole(number, operation == Operation::IsSafeInteger)
            }
            _ => self.undecided(NOT_A_NUMBER),
        }
    }

    pub fn is_whole(&mut self, number: Term, and_safe: bool) -> Term {
        let floor = self.floor(number);
        let safe = if and_safe { self.terms.is_within(floor, MAX_SAFE_INTEGER) } else { TRUE };
        let whole = self.terms.equal(number, floor);
        self.terms.and(whole, safe)
    }

    pub fn floor(&mut self, number: Term) -> Term {
        if self.terms.sort(number) == Sort::Int { number } else { self.terms.floor(number, 1) }
    }

    fn unary(&mut self, operation: Operation, number: Term) -> Symbolic {
        let terms = &mut self.terms;
        let result = match operation {
            Operation::Negate => terms.negate(number),
            Operation::Abs | Operation::Sign => {
                let (zero, one, minus_one) = (terms.zero_like(number), terms.int(1), terms.int(-1));
                let (negative, positive, none) =
                    (terms.less(number, zero), terms.less(zero, number), terms.int(0));
                let unless_positive = terms.choose(negative, minus_one, none);
                let result = if operation == Operation::Abs {
                    terms.abs(number)
                } else {
                    terms.choose(positive, one, unless_positive)
                };
                self.note_edge(number, zero);
                result
            }
            Operation::ToFloat => self.float(number),
            _ if operation == Operation::Plus || terms.sort(number) == Sort::Int => number,
            _ => {
                let rounded = self.round(operation, number, 1);
                return self.result(rounded);
            }
        };
        self.exact(result)
    }

    /// The double nearest to the decimal that the number rounds to.
    fn round_to_places(&mut self, number: Term, places: Term) -> Symbolic {
        let places =
            self.terms.integer(places).and_then(ToPrimitive::to_u32).filter(|&places| places <= MAX_PLACES);
        let Some(scale) = places.map(|places| 10i64.pow(places)) else {
            return self.escape("rounding to a number of digits that is not a small constant");
        };
        if self.terms.sort(number) == Sort::Int {
            return self.exact(number);
        }
        let (units, scale) = (self.round(Operation::RoundHalfEven, number, scale), self.terms.int(scale));
        let rounded = self.terms.quotient(units, scale);
        self.result(rounded)
    }

    /// A rounding to the nearest is of the float times `scale`.
    fn round(&mut self, operation: Operation, float: Term, scale: i64) -> Term {
        let terms = &mut self.terms;
        let negated = terms.negate(float);
        if matches!(operation, Operation::RoundHalfUp | Operation::RoundHalfEven) {
            let (halves, one, two, four) =
                (terms.floor(float, 2 * scale), terms.int(1), terms.int(2), terms.int(4));
            let next = terms.add(halves, one);
            let up = terms.floor_divide(next, two);
            // Halfway above an even number, twice the float is whole and leaves 1 when divided by 4.
            let (opposite, rest) = (terms.floor(negated, 2 * scale), terms.modulo(halves, four));
            let gap = terms.add(halves, opposite);
            let (is_whole, above_even) = (terms.is_zero(gap), terms.equal(rest, one));
            let (goes_down, down) = (terms.and(is_whole, above_even), terms.subtract(up, one));
            return if operation == Operation::RoundHalfUp { up } else { terms.choose(goes_down, down, up) };
        }
        let (floor, opposite) = (terms.floor(float, 1), terms.floor(negated, 1));
        let (ceiling, negative) = (terms.negate(opposite), terms.is_negative(float));
        match operation {
            Operation::Floor => floor,
            Operation::Ceil => ceiling,
            _ => terms.choose(negative, ceiling, floor),
        }
    }

    /// The least, the greatest or the sum. Of equal items, the first wins.
    pub fn reduce(&mut self, operation: Operation, items: &[Symbolic]) -> Symbolic {
        let has_float = items.iter().flat_map(|item| &item.0).any(|(_, atom)| matches!(atom, Atom::Float(_)));
        if operation == Operation::Sum {
            self.escape_if(
                if has_float { TRUE } else { FALSE },
                "a sum of floats, whose rounding depends on the version",
            );
            let zero = Atom::Int(self.terms.int(0)).into();
            return items.iter().fold(zero, |sum, item| self.apply(Operation::Add, &[sum, item.clone()]));
        }
        let mut items = items.to_vec();
        if self.doubles() {
            let all_float = items.iter().any(|item| matches!(item.only(), Some(Atom::Float(_))));
            let conversion = if all_float { Operation::ToFloat } else { Operation::Plus };
            items = items.into_iter().map(|item| self.apply(conversion, &[item])).collect();
        }
        let beats = if operation == Operation::Min { Relation::Less } else { Relation::Greater };
        let best = items.into_iter().reduce(|best, item| {
            let is_better = self.relate(beats, &item, &best, None);
            Symbolic::choose(is_better, item, best, &mut self.terms)
        });
        best.unwrap_or_else(|| self.escape("the least or greatest of nothing"))
    }

    fn spell(&mut self, operands: &[Symbolic]) -> Symbolic {
        for (condition, atom) in operands.iter().flat_map(|operand| &operand.0) {
            let is_plain = match atom {
                Atom::Int(number) => self.terms.is_within(*number, BigInt::from(1) << MAX_SPELT_BITS),
                Atom::Bool(_) | Atom::Float(_) | Atom::Fixed(_) => TRUE,
                _ => FALSE,
            };
            let fails = self.terms.and_not(*condition, is_plain);
            self.escape_if(fails, "a message that holds a collection or an unbounded integer");
        }
        Symbolic::opaque()
    }

    fn range(&mut self, operands: &[Symbolic]) -> Option<Symbolic> {
        let int =
            |operand: &Symbolic| if let Some(Atom::Int(int)) = operand.only() { Some(*int) } else { None };
        let (zero, one) = (self.terms.int(0), self.terms.int(1));
        let parts = match *operands.iter().map(int).collect::<Option<Vec<_>>>()? {
            [stop] => [zero, stop, one],
            [start, stop] => [start, stop, one],
            [start, stop, step] if self.terms.integer(step).is_some_and(|step| !step.is_zero()) => {
                [start, stop, step]
            }
            _ => return None,
        };
        Some(Atom::Range(parts).into())
    }

    fn length(&mut self, atom: &Atom) -> Symbolic {
        let length = match atom {
            Atom::Items(_, items) => items.len(),
            Atom::Fields(fields) => fields.len(),
            Atom::Fixed(Value::Str(text)) => text.len(),
            _ => return self.escape("the length of what is not a small collection"),
        };
        Atom::Int(self.terms.int(length)).into()
    }

    fn index(&mut self, container: &Atom, key: &Symbolic) -> Symbolic {
        let is_int = key.0.iter().all(|(_, atom)| matches!(atom, Atom::Int(_)));
        let entries: Vec<(Value, &Symbolic)> = match container {
            Atom::Items(Container::Set, _) => Vec::new(),
            Atom::Items(..) if self.doubles() && key.only() == Some(&Atom::Fixed("length".into())) => {
                return self.length(container);
            }
            Atom::Items(_, items) if is_int => {
                let from_end = (-(items.len() as i64)..0).zip(items.iter()).filter(|_| !self.doubles());
                (0..).zip(items.iter()).chain(from_end).map(|(at, item)| (at.into(), item)).collect()
            }
            Atom::Fields(fields) => fields.iter().map(|(key, value)| (key.clone(), value)).collect(),
            _ => Vec::new(),
        };
        let mut options = Vec::new();
        for (candidate, value) in entries {
            let candidate = self.literal(&candidate);
            options.push((self.relate(Relation::Equal, key, &candidate, None), value.clone()));
        }
        let found = self.terms.any(options.iter().map(|(condition, _)| *condition));
        let missing = self.terms.not(found);
        self.escape_if(missing, "an index, key or field that may be missing");
        Symbolic::join(options, &mut self.terms)
    }
}
