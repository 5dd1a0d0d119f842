//! Integers of a fixed width, in terms of unbounded ones. Overflow checks are on in a harness, so overflow panics.
//!
//! An operand may be read several times, so each must be a literal or a local.

use claimant_contract::Operation::{self, *};
use claimant_contract::Relation::{Equal, GreaterOrEqual, Less, LessOrEqual};
use claimant_contract::{BigInt, Code};

use super::code::{after, and, binary, compare, int, none, or, panic, panic_if, truth, unary};
use super::types::{Integer, Ty};

/// It holds an exact result just until that has been fitted to its type.
const EXACT: &str = "exact result";

#[derive(Clone, Copy, PartialEq)]
pub enum Overflow {
    Panics,
    Wraps,
    Saturates,
    GivesNone,
}

impl Integer {
    pub fn contains(self, value: &Code) -> Code {
        Code::Compare(
            Box::new(int(self.min())),
            vec![(LessOrEqual, value.clone()), (LessOrEqual, int(self.max()))],
        )
    }

    pub fn fit(self, exact: Code, overflow: Overflow) -> Code {
        let (value, low) = (Code::Local(EXACT.into()), int(self.min()));
        let outside = match overflow {
            Overflow::Saturates => return binary(&binary(&exact, Max, &low), Min, &int(self.max())),
            Overflow::Panics => panic(),
            Overflow::GivesNone => none(),
            Overflow::Wraps => {
                let modulus = int(BigInt::from(1) << self.bits);
                binary(&binary(&binary(&value, Subtract, &low), Modulo, &modulus), Add, &low)
            }
        };
        after(Code::assign(EXACT, exact), Code::branch(self.contains(&value), value, outside))
    }

    /// An operation that has `checked_` and like forms, by the name that follows those.
    pub fn operate(self, name: &str, operands: &[Code], overflow: Overflow) -> Option<Code> {
        let exact = match (name, operands) {
            ("add", [a, b]) => binary(a, Add, b),
            ("sub", [a, b]) => binary(a, Subtract, b),
            ("mul", [a, b]) => binary(a, Multiply, b),
            ("pow", [a, b]) => power(a, b),
            ("neg", [a]) if self.signed || overflow != Overflow::Saturates => unary(Negate, a),
            ("abs", [a]) if self.signed => unary(Abs, a),
            ("div" | "rem" | "div_euclid" | "rem_euclid", [a, b]) => {
                return self.divide(name, a, b, overflow);
            }
            _ => return None,
        };
        Some(self.fit(exact, overflow))
    }

    fn divide(self, name: &str, a: &Code, b: &Code, overflow: Overflow) -> Option<Code> {
        let refusal = match overflow {
            Overflow::Panics => panic(),
            Overflow::GivesNone => none(),
            Overflow::Wraps | Overflow::Saturates => return None,
        };
        let (zero, size) = (int(0), unary(Abs, b));
        let negated_if =
            |of: &Code, value: Code| Code::branch(compare(of, Less, &zero), unary(Negate, &value), value);
        let exact = match name {
            "div" | "div_euclid" if !self.signed => binary(a, FloorDivide, b),
            _ if !self.signed => binary(a, Modulo, b),
            "div" => negated_if(b, negated_if(a, binary(&unary(Abs, a), FloorDivide, &size))),
            "div_euclid" => negated_if(b, binary(a, FloorDivide, &size)),
            "rem" => binary(a, Remainder, b),
            _ => binary(a, Modulo, &size),
        };
        let overflows = if self.signed {
            and(compare(b, Equal, &int(-1)), compare(a, Equal, &int(self.min())))
        } else {
            truth(false)
        };
        Some(Code::branch(or(compare(b, Equal, &zero), overflows), refusal, exact))
    }

    /// Bits that are shifted out are lost, but a shift by the whole width panics.
    pub fn shift(self, a: &Code, direction: Operation, places: &Code) -> Code {
        let shifted = if matches!(places, Code::Literal(_)) {
            binary(a, direction, places)
        } else {
            let powers = Code::List((0..self.bits).map(|place| int(BigInt::from(1) << place)).collect());
            binary(
                a,
                if direction == ShiftLeft { Multiply } else { FloorDivide },
                &binary(&powers, Index, places),
            )
        };
        let is_too_far = or(compare(places, Less, &int(0)), compare(places, GreaterOrEqual, &int(self.bits)));
        panic_if(
            is_too_far,
            if direction == ShiftLeft { self.fit(shifted, Overflow::Wraps) } else { shifted },
        )
    }

    pub fn complement(self, a: &Code) -> Code {
        binary(&int(self.min() + self.max()), Subtract, a)
    }

    /// `a & b`, where the machine needs a mask that is a constant and not negative.
    pub fn mask(self, a: &Code, b: &Code) -> Code {
        let cleared = binary(a, Subtract, &binary(a, BitAnd, &self.complement(b)));
        if self.signed {
            Code::branch(compare(b, Less, &int(0)), cleared, binary(a, BitAnd, b))
        } else {
            binary(a, BitAnd, b)
        }
    }

    /// `a | b` counts the bits that they share once, and `a ^ b` not at all.
    pub fn without_shared(self, a: &Code, b: &Code, times: u8) -> Code {
        binary(&binary(a, Add, b), Subtract, &binary(&int(times), Multiply, &self.mask(a, b)))
    }

    pub fn cast(self, value: Code, from: &Ty) -> Option<Code> {
        Some(match from {
            Ty::Int(from) if self.holds(&from.min()) && self.holds(&from.max()) => value,
            Ty::Int(_) => self.fit(value, Overflow::Wraps),
            Ty::Float => self.fit(unary(Truncate, &value), Overflow::Saturates),
            Ty::Bool => Code::branch(value, int(1), int(0)),
            _ => return None,
        })
    }
}

/// The machine takes only a constant exponent, so a few small ones are tried in turn.
fn power(base: &Code, exponent: &Code) -> Code {
    const TRIED: u8 = 20;
    let general = binary(base, Power, exponent);
    let tried = (0..=TRIED).rev().filter(|_| !matches!(exponent, Code::Literal(_)));
    tried.fold(general, |others, times| {
        Code::branch(compare(exponent, Equal, &int(times)), binary(base, Power, &int(times)), others)
    })
}
