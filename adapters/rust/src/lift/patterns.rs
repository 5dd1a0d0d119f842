//! Patterns, each as a condition that also assigns the names that it binds.

use claimant_contract::{Code, Operation, Relation};
use claimant_syntax::Node;

use super::body::{Body, Read, assigns, first, named, part};
use super::code::{after, and, any, is_none, member, truth, unary};
use super::types::{Former, Ty};
use crate::model::{Certain, Kind};

/// What `Some` or `Ok` holds, where it is known to be that.
pub fn inside(wrapped: &Code, former: Former, inner: &Ty) -> Code {
    let held = if former == Former::Result { member(wrapped, 1) } else { wrapped.clone() };
    if inner.is_never_none() { unary(Operation::Present, &held) } else { held }
}

/// Whether it is `Some` or `Ok`.
pub fn succeeded(wrapped: &Code, former: Former) -> Code {
    if former == Former::Result {
        is_none(&member(wrapped, 0))
    } else {
        unary(Operation::Not, &is_none(wrapped))
    }
}

impl Body<'_> {
    pub fn matching(&mut self, node: Node) -> Read {
        let (value, ty) = self.expression(part(node, "value")?);
        let ((held, value), result) = (self.hold(value), self.any_type());
        let (block, mut arms) = (part(node, "body")?, Vec::new());
        self.nested(block, |body| {
            for arm in block.named_children() {
                if let Some(attribute) = arm.children().find(|it| it.kind().ends_with("attribute_item")) {
                    return Err(named(attribute));
                }
                arms.push(body.scoped(|body| {
                    let head = part(arm, "pattern")?;
                    let mut taken = body.pattern(head.children().next().unwrap_or(head), &value, &ty)?;
                    if let Some(guard) = head.child("condition") {
                        // A guard is run again for each alternative that matches.
                        if assigns(guard) {
                            return Err("a guard that assigns".to_owned());
                        }
                        taken = and(taken, body.condition(guard)?);
                    }
                    Ok((taken, body.expect(part(arm, "value")?, &result)))
                })?);
            }
            Ok(())
        })?;
        // Some arm is always taken, so the last one's pattern is run only for the names that it binds.
        let (last, otherwise) = arms.pop().ok_or_else(|| named(node))?;
        let chain = arms
            .into_iter()
            .rfold(after(last, otherwise), |rest, (taken, value)| Code::branch(taken, value, rest));
        Ok((after(held, chain), result))
    }

    /// Evaluates the value and holds it against the pattern.
    pub fn test(&mut self, pattern: Node, value: Code, ty: &Ty) -> Read<Code> {
        let (held, value) = self.hold(value);
        Ok(after(held, self.pattern(pattern, &value, ty)?))
    }

    /// Declares the name, and gives its local. A name that is a constant or a variant would not be bound.
    pub fn binding(&mut self, name: Node, ty: &Ty) -> Read<String> {
        match self.meaning(name) {
            _ if name.kind() != "identifier" => return Err(named(name)),
            Ok(Certain::Absent) => {}
            Ok(Certain::Item(item)) if matches!(self.program.items[item].kind, Kind::Function(_)) => {}
            // Only a function or a module of the standard library has such a name.
            Ok(Certain::Standard(_)) if name.text().starts_with(char::is_lowercase) => {}
            _ => drop(self.object(format!("{}, which may be a constant", named(name)))),
        }
        Ok(self.declare(name.text(), ty.clone()))
    }

    fn pattern(&mut self, node: Node, value: &Code, ty: &Ty) -> Read<Code> {
        self.nested(node, |body| body.read_pattern(node, value, ty))
    }

    fn read_pattern(&mut self, node: Node, value: &Code, ty: &Ty) -> Read<Code> {
        let parts =
            || node.children().filter(|it| (it.is_named() || it.kind() == "_") && it.field() != "type");
        match node.kind() {
            "_" => Ok(truth(true)),
            "mut_pattern" => self.pattern(parts().last().unwrap_or(node), value, ty),
            "identifier" if !self.is_constant(node) => {
                Ok(after(Code::assign(self.binding(node, ty)?, value.clone()), truth(true)))
            }
            "captured_pattern" => {
                let bound = Code::assign(self.binding(first(node)?, ty)?, value.clone());
                Ok(after(bound, self.pattern(parts().last().unwrap_or(node), value, ty)?))
            }
            "or_pattern" => {
                let names = || node.subtree().filter(|it| it.kind() == "identifier" && it.field().is_empty());
                if names().any(|name| name.parent_kind() != "scoped_identifier" && !self.is_constant(name)) {
                    return Err("alternatives that bind a name".into());
                }
                parts().map(|it| self.pattern(it, value, ty)).collect::<Read<_>>().map(any)
            }
            "tuple_pattern" if parts().count() == 1 && !node.has(",") => {
                self.pattern(parts().next().unwrap_or(node), value, ty)
            }
            "tuple_pattern" => {
                let members: Vec<_> = parts().map(|_| self.any_type()).collect();
                self.unify(ty, &Ty::Built(Former::Tuple, members.clone()));
                parts().zip(&members).enumerate().try_fold(truth(true), |all, (at, (inner, ty))| {
                    Ok(and(all, self.pattern(inner, &member(value, at), ty)?))
                })
            }
            "tuple_struct_pattern" => match parts().collect::<Vec<_>>()[..] {
                [inner] => self.wrapper(node, inner, value, ty),
                _ => Err(named(node)),
            },
            "range_pattern" => {
                let below = if node.has("..") { Relation::Less } else { Relation::LessOrEqual };
                parts().try_fold(truth(true), |all, end| {
                    let relation = if end.previous().is_none() { Relation::GreaterOrEqual } else { below };
                    Ok(and(all, self.against(end, relation, value, ty)?))
                })
            }
            _ => self.against(node, Relation::Equal, value, ty),
        }
    }

    /// One that a glob would bring in may be private, and the name is then free to be bound.
    fn is_constant(&self, name: Node) -> bool {
        match self.meaning(name) {
            Ok(Certain::Item(item)) => {
                matches!(self.program.items[item].kind, Kind::Constant(_))
                    && self.program.spells_out(self.module, name.text())
            }
            Ok(Certain::Variant(..)) => self.program.spells_out(self.module, name.text()),
            Ok(Certain::Standard(path)) => path == "None",
            _ => false,
        }
    }

    fn against(&mut self, node: Node, relation: Relation, value: &Code, ty: &Ty) -> Read<Code> {
        let constant = match node.kind() {
            "negative_literal" => self.literal(first(node)?, true)?,
            "identifier" | "scoped_identifier" => self.global(node)?,
            _ => self.literal(node, false)?,
        };
        if self.meaning(node) == Ok(Certain::Standard("None".into())) {
            self.unify(ty, &constant.1);
            return Ok(is_none(value));
        }
        Ok(self.comparison((value.clone(), ty.clone()), relation, constant))
    }

    /// `Some(inner)`, `Ok(inner)` or `Err(_)`.
    fn wrapper(&mut self, node: Node, inner: Node, value: &Code, ty: &Ty) -> Read<Code> {
        let Certain::Standard(variant) = self.meaning(part(node, "type")?)? else { return Err(named(node)) };
        let held = self.any_type();
        let (former, parts) = match (&*variant, inner.kind()) {
            ("Some", _) => (Former::Option, vec![held.clone()]),
            ("Ok", _) | ("Err", "_") => (Former::Result, vec![held.clone(), self.any_type()]),
            _ => return Err(named(node)),
        };
        self.unify(ty, &Ty::Built(former, parts));
        if variant == "Err" {
            return Ok(unary(Operation::Not, &succeeded(value, former)));
        }
        let content = inside(value, former, &self.types.known(&held));
        Ok(and(succeeded(value, former), self.pattern(inner, &content, &held)?))
    }
}
