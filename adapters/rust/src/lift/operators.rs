//! Literals, operators and casts. Every type that is understood has the language's own operators.

use claimant_contract::{Code, Operation, Relation, Value};
use claimant_syntax::Node;

use super::body::{Body, Read, first, named, part};
use super::code::{after, and, binary, compare, float, int, none, or, truth, unary};
use super::integers::Overflow;
use super::types::{Former, Literal, Ty};
use crate::model::Kind;
use crate::syntax::literals::{split_suffix, value};

fn is_number(node: Node) -> bool {
    matches!(node.kind(), "integer_literal" | "float_literal")
}

impl Body<'_> {
    pub fn literal(&mut self, node: Node, is_negated: bool) -> Read {
        let (literal, kind) = match value(node) {
            _ if node.kind() == "boolean_literal" => return Ok((truth(node.text() == "true"), Ty::Bool)),
            // The compiler reads a line break in a string as one character, however it is written.
            Some(text @ Value::Str(_)) if node.text().starts_with('"') && !node.text().contains('\r') => {
                return Ok((Code::Literal(text), Ty::Text));
            }
            Some(Value::Int(it)) if is_number(node) => {
                (int(if is_negated { -it } else { it }), Literal::Integer)
            }
            Some(Value::Float(it)) => (float(if is_negated { -it.0 } else { it.0 }), Literal::Float),
            _ => return Err(named(node)),
        };
        let ty = match split_suffix(node.text()).1 {
            "" => self.types.fresh(Some(kind)),
            suffix => Ty::primitive(suffix).ok_or_else(|| named(node))?,
        };
        let code = self.once_known(&ty, |_, ty| match (&literal, ty) {
            (Code::Literal(Value::Int(it)), Ty::Int(ty)) if ty.holds(it) => Ok(literal),
            (Code::Literal(Value::Float(_)), Ty::Float) => Ok(literal),
            _ => Err(format!("{}, which does not fit its type", named(node))),
        });
        Ok((code, ty))
    }

    pub fn unary(&mut self, node: Node) -> Read {
        let (operand, is_minus) = (first(node)?, node.has("-"));
        if is_minus && is_number(operand) {
            return self.literal(operand, true);
        }
        let (value, ty) = self.expression(operand);
        let code = self.once_known(&ty, |_, ty| match ty {
            Ty::Int(ty) if is_minus => Ok(ty.fit(unary(Operation::Negate, &value), Overflow::Panics)),
            Ty::Float if is_minus => Ok(unary(Operation::Negate, &value)),
            Ty::Int(ty) if node.has("!") => Ok(ty.complement(&value)),
            Ty::Bool if node.has("!") => Ok(unary(Operation::Not, &value)),
            _ => Err(named(node)),
        });
        Ok((code, ty))
    }

    pub fn binary(&mut self, node: Node) -> Read {
        let operator = part(node, "operator")?.text();
        let ((a, ty), (b, other)) =
            (self.operand(part(node, "left")?)?, self.expression(part(node, "right")?));
        if let Some(relation) = Relation::spelt(operator) {
            return Ok((self.comparison((a, ty), relation, (b, other)), Ty::Bool));
        }
        self.join_operands(operator, &ty, &other);
        let code = match operator {
            "&&" => and(a, b),
            "||" => or(a, b),
            _ => self.once_known(&ty, |body, ty| {
                body.with(vec![a, b], |_, held| operate(operator, &ty, held).ok_or_else(|| named(node)))
            }),
        };
        Ok((code, ty))
    }

    fn join_operands(&mut self, operator: &str, left: &Ty, right: &Ty) {
        if !matches!(operator, "<<" | ">>") {
            self.unify(left, right);
        }
    }

    pub fn comparison(&mut self, (a, ty): (Code, Ty), relation: Relation, (b, other): (Code, Ty)) -> Code {
        self.unify(&ty, &other);
        self.once_known(&ty, |body, ty| {
            let is_equality = matches!(relation, Relation::Equal | Relation::NotEqual);
            let is_ordered = matches!(ty, Ty::Int(_) | Ty::Float | Ty::Bool);
            let is_understood = is_ordered || (is_equality && body.is_held_whole(&ty));
            is_understood
                .then(|| Code::compare(a, relation, b))
                .ok_or("a comparison of compound values".into())
        })
    }

    /// Whether the intermediate form holds all of a value of the type. It drops the details of errors.
    pub fn is_held_whole(&self, ty: &Ty) -> bool {
        match ty {
            Ty::Built(former, parts) => {
                *former != Former::Result && parts.iter().all(|it| self.is_held_whole(it))
            }
            Ty::Enum(item) => matches!(&self.program.items[*item].kind,
                Kind::Data(data) if data.variants.iter().all(|variant| variant.fields.is_empty())),
            other => !matches!(other, Ty::Variable(_)),
        }
    }

    pub fn assignment(&mut self, node: Node) -> Read {
        let target = part(node, "left")?;
        if target.kind() == "tuple_expression" {
            let (locals, types) =
                target.named_children().map(|it| self.place(it)).collect::<Read<(Vec<_>, Vec<_>)>>()?;
            let value = self.expect(part(node, "right")?, &Ty::Built(Former::Tuple, types));
            return Ok((after(Code::Unpack(locals, Box::new(value)), none()), Ty::UNIT));
        }
        let (local, ty) = self.place(target)?;
        let (mut value, other) = self.expression(part(node, "right")?);
        let operator = node.child("operator").map_or("", |it| it.text().trim_end_matches('='));
        self.join_operands(operator, &ty, &other);
        if !operator.is_empty() {
            // With primitive types, the right side is evaluated before the left is read.
            value = self.once_known(&ty, |body, ty| {
                body.with(vec![value], |_, held| {
                    operate(operator, &ty, &[Code::Local(local.clone()), held[0].clone()])
                        .ok_or_else(|| named(node))
                })
            });
        }
        Ok((after(Code::assign(local, value), none()), Ty::UNIT))
    }

    fn place(&self, target: Node) -> Read<(String, Ty)> {
        match self.local(target.text()) {
            Some((Code::Local(local), ty)) => Ok((local, ty)),
            _ => Err(format!("an assignment to {}", named(target))),
        }
    }

    pub fn cast(&mut self, node: Node) -> Read {
        let (mut operand, target) = (part(node, "value")?, self.written(part(node, "type")?));
        let (value, from) = self.operand(operand)?;
        // A literal takes the type that it is cast to, if it can.
        while matches!(operand.kind(), "parenthesized_expression" | "unary_expression") {
            operand = first(operand)?;
        }
        if is_number(operand) {
            self.types.unify(&from, &target);
        }
        Ok((self.conversion(value, &from, &target, node), target))
    }

    /// What `as` does. The standard conversions between numbers do the same.
    pub fn conversion(&mut self, value: Code, from: &Ty, target: &Ty, node: Node) -> Code {
        self.once_known(target, |body, target| {
            let converted = match (body.types.known(from), target) {
                (from, Ty::Int(target)) => target.cast(value, &from),
                (Ty::Int(_) | Ty::Float | Ty::Bool, Ty::Float) => Some(unary(Operation::ToFloat, &value)),
                (Ty::Bool, Ty::Bool) | (Ty::Text, Ty::Text) => Some(value),
                _ => None,
            };
            converted.ok_or_else(|| named(node))
        })
    }
}

fn operate(operator: &str, ty: &Ty, operands: &[Code]) -> Option<Code> {
    let [a, b] = operands else { return None };
    let arithmetic = [
        ("+", "add", Operation::Add),
        ("-", "sub", Operation::Subtract),
        ("*", "mul", Operation::Multiply),
        ("/", "div", Operation::Divide),
        ("%", "rem", Operation::Remainder),
    ];
    let arithmetic = arithmetic.into_iter().find(|(sign, ..)| *sign == operator);
    Some(match (ty, operator) {
        (Ty::Int(ty), "<<") => ty.shift(a, Operation::ShiftLeft, b),
        (Ty::Int(ty), ">>") => ty.shift(a, Operation::ShiftRight, b),
        (Ty::Int(ty), "&") => ty.mask(a, b),
        (Ty::Int(ty), "|") => ty.without_shared(a, b, 1),
        (Ty::Int(ty), "^") => ty.without_shared(a, b, 2),
        (Ty::Int(ty), _) => ty.operate(arithmetic?.1, operands, Overflow::Panics)?,
        (Ty::Float, "/" | "%") => Code::branch(
            compare(b, Relation::Equal, &float(0.0)),
            Code::unsupported("a division of a float by zero"),
            binary(a, arithmetic?.2, b),
        ),
        (Ty::Float, _) => binary(a, arithmetic?.2, b),
        (Ty::Bool, "&") => and(a.clone(), b.clone()),
        (Ty::Bool, "|") => or(a.clone(), b.clone()),
        (Ty::Bool, "^") => compare(a, Relation::NotEqual, b),
        _ => return None,
    })
}
