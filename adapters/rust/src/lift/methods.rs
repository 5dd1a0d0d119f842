//! The methods of numbers, `Option` and `Result`.
//!
//! Those that take `self` by value are found before any trait's, once the receiver's type is known.

use claimant_contract::Code;
use claimant_contract::Operation::*;
use claimant_contract::Relation::{Equal, Greater, Less, LessOrEqual};
use claimant_syntax::Node;

use super::body::{Body, Read, Typed, named, part};
use super::code::{after, binary, compare, err, float, int, none, ok, panic, panic_if, unary};
use super::integers::Overflow;
use super::patterns::{inside, succeeded};
use super::types::{Former, Integer, Ty};

/// Pure methods of `f64` that take and give only that type, and have no counterpart in the intermediate form.
const UNLIFTED: &str = "cbrt cos exp hypot ln log10 log2 mul_add powf signum sin sqrt tan";
const FAMILIES: [(&str, Overflow); 3] =
    [("checked_", Overflow::GivesNone), ("wrapping_", Overflow::Wraps), ("saturating_", Overflow::Saturates)];

fn unknown(name: &str) -> String {
    format!("the method `{name}`")
}

impl Body<'_> {
    pub fn method(&mut self, callee: Node, arguments: &[Node]) -> Read {
        let (receiver, name) = (part(callee, "value")?, part(callee, "field")?.text());
        match (name, arguments) {
            _ if self.program.is_trait_method(name) => {
                Err(format!("`{name}`, which may be a trait's method"))
            }
            ("to_string" | "to_owned", []) if receiver.kind() == "string_literal" => {
                Ok(self.expression(receiver))
            }
            ("into", []) => {
                let ((value, from), target) = (self.known_already(receiver, callee)?, self.any_type());
                Ok((self.conversion(value, &from, &target, callee), target))
            }
            ("contains", &[item]) if item.kind() == "reference_expression" => self.contains(receiver, item),
            // They are those of `Ord`, even for a literal whose type is still open.
            ("min" | "max" | "clamp", _) => {
                let receiver = self.expression(receiver);
                self.apply(name, receiver, arguments)
            }
            _ => {
                let receiver = self.known_already(receiver, callee)?;
                self.apply(name, receiver, arguments)
            }
        }
    }

    fn contains(&mut self, range: Node, item: Node) -> Read {
        let (start, end, is_inclusive, ty) = self.range(range).map_err(|_| unknown("contains"))?;
        let value = self.expect(part(item, "value")?, &ty);
        let code = self.once_known(&ty, |body, ty| {
            body.with(vec![start, end, value], |_, held| {
                let below = if is_inclusive { LessOrEqual } else { Less };
                let links = vec![(LessOrEqual, held[2].clone()), (below, held[1].clone())];
                let is_number = matches!(ty, Ty::Int(_) | Ty::Float);
                is_number.then(|| Code::Compare(Box::new(held[0].clone()), links)).ok_or_else(|| named(range))
            })
        });
        Ok((code, Ty::Bool))
    }

    pub fn apply(&mut self, name: &str, (receiver, ty): Typed, arguments: &[Node]) -> Read {
        let known = self.types.known(&ty);
        if let Ty::Built(former @ (Former::Option | Former::Result), parts) = known {
            return self.unwrapping(name, receiver, (former, &parts[0]), arguments);
        }
        let takes = match name {
            "powi" => Ty::Int(Integer::I32),
            _ if name.ends_with("pow") => Ty::Int(Integer::U32),
            _ => ty.clone(),
        };
        let gives = match (name, known) {
            ("abs_diff" | "unsigned_abs", Ty::Int(ty)) => Ty::Int(Integer { signed: false, ..ty }),
            _ if name.starts_with("is_") => Ty::Bool,
            _ if name.starts_with("checked_") => Ty::option(ty.clone()),
            _ => ty.clone(),
        };
        let mut operands = vec![receiver];
        for &argument in arguments {
            let (operand, its) = self.expression(argument);
            if !self.types.unify(&its, &takes) {
                return Err(unknown(name));
            }
            operands.push(operand);
        }
        // What is not understood is named in the first reading, before the types that it spoils are.
        let held = vec![int(0); operands.len()];
        if !matches!(self.types.known(&ty), Ty::Variable(_))
            && of_number(&self.types.known(&ty), name, &held).is_none()
        {
            return Err(unknown(name));
        }
        let code = self.once_known(&ty, |body, ty| {
            body.with(operands, |_, held| of_number(&ty, name, held).ok_or_else(|| unknown(name)))
        });
        Ok((code, gives))
    }

    fn unwrapping(
        &mut self,
        name: &str,
        receiver: Code,
        (former, inner): (Former, &Ty),
        arguments: &[Node],
    ) -> Read {
        let (held, value) = self.hold(receiver);
        let (is_good, content) = (succeeded(&value, former), inside(&value, former, inner));
        let (code, ty) = match (name, arguments, former) {
            ("is_some", [], Former::Option) | ("is_ok", [], Former::Result) => (is_good, Ty::Bool),
            ("is_none", [], Former::Option) | ("is_err", [], Former::Result) => {
                (unary(Not, &is_good), Ty::Bool)
            }
            ("unwrap", [], _) => (Code::branch(is_good, content, panic()), inner.clone()),
            ("expect", [message], _) if message.kind() == "string_literal" => {
                (Code::branch(is_good, content, panic()), inner.clone())
            }
            ("unwrap_or", &[default], _) => {
                let default = self.expect(default, inner);
                let (evaluated, default) = self.hold(default);
                (after(evaluated, Code::branch(is_good, content, default)), inner.clone())
            }
            ("ok_or", &[error], Former::Option) => {
                let (error, ty) = self.error(error)?;
                let (evaluated, error) = self.hold(error);
                let code = after(evaluated, Code::branch(is_good, ok(content), err(error)));
                (code, Ty::Built(Former::Result, vec![inner.clone(), ty]))
            }
            ("ok", [], Former::Result) if inner.is_never_none() => {
                (Code::branch(is_good, content, none()), Ty::option(inner.clone()))
            }
            _ => return Err(unknown(name)),
        };
        Ok((after(held, code), ty))
    }
}

fn of_number(ty: &Ty, name: &str, operands: &[Code]) -> Option<Code> {
    match (ty, name, operands) {
        (Ty::Int(_) | Ty::Float, "min", [a, b]) => Some(binary(a, Min, b)),
        (Ty::Int(_) | Ty::Float, "max", [a, b]) => Some(binary(a, Max, b)),
        (Ty::Int(_) | Ty::Float, "clamp", [a, low, high]) => {
            Some(panic_if(compare(low, Greater, high), binary(&binary(a, Max, low), Min, high)))
        }
        (Ty::Int(ty), ..) => of_integer(*ty, name, operands),
        (Ty::Float, ..) => of_float(name, operands),
        _ => None,
    }
}

fn of_integer(ty: Integer, name: &str, operands: &[Code]) -> Option<Code> {
    if let Some((name, overflow)) =
        FAMILIES.iter().find_map(|(start, it)| Some((name.strip_prefix(start)?, *it)))
    {
        return ty.operate(name, operands, overflow);
    }
    let zero = int(0);
    Some(match (name, operands) {
        ("abs" | "pow" | "div_euclid" | "rem_euclid", _) => ty.operate(name, operands, Overflow::Panics)?,
        ("abs_diff", [a, b]) => unary(Abs, &binary(a, Subtract, b)),
        ("unsigned_abs", [a]) if ty.signed => unary(Abs, a),
        ("signum", [a]) if ty.signed => unary(Sign, a),
        ("is_negative", [a]) if ty.signed => compare(a, Less, &zero),
        ("is_positive", [a]) if ty.signed => compare(a, Greater, &zero),
        ("div_ceil", [a, b]) if !ty.signed => {
            panic_if(compare(b, Equal, &zero), unary(Negate, &binary(&unary(Negate, a), FloorDivide, b)))
        }
        _ => return None,
    })
}

fn of_float(name: &str, operands: &[Code]) -> Option<Code> {
    let whole = |rounding, a: &Code| unary(ToFloat, &unary(rounding, a));
    Some(match (name, operands) {
        ("abs", [a]) => unary(Abs, a),
        ("floor", [a]) => whole(Floor, a),
        ("ceil", [a]) => whole(Ceil, a),
        ("trunc", [a]) => whole(Truncate, a),
        ("round", [a]) => {
            let below = unary(Negate, &unary(RoundHalfUp, &unary(Negate, a)));
            unary(ToFloat, &Code::branch(compare(a, Less, &float(0.0)), below, unary(RoundHalfUp, a)))
        }
        ("is_nan", [a]) => unary(IsNan, a),
        ("is_finite", [a]) => unary(IsFinite, a),
        _ if name == "powi" || UNLIFTED.split(' ').any(|known| known == name) => {
            Code::unsupported(unknown(name))
        }
        _ => return None,
    })
}
