//! Names, and calls of functions and variants.

use std::f64::consts;

use claimant_contract::Code;
use claimant_syntax::Node;

use super::body::{Body, Read, Typed, first, named, part};
use super::code::{after, err, float, int, member, none, ok, text};
use super::patterns::{inside, succeeded};
use super::types::{Former, Integer, Ty};
use crate::model::{Certain, Kind, Namespace, Written};
use crate::syntax::nodes::segments;

fn standard_constant(path: &str) -> Option<Typed> {
    let (owner, name) = path.split_once("::")?;
    let double = |value| Some((float(value), Ty::Float));
    match (Ty::primitive(owner)?, name) {
        (Ty::Int(ty), "MIN") => Some((int(ty.min()), Ty::Int(ty))),
        (Ty::Int(ty), "MAX") => Some((int(ty.max()), Ty::Int(ty))),
        (Ty::Int(ty), "BITS") => Some((int(ty.bits), Ty::Int(Integer::U32))),
        (Ty::Float, "MIN") => double(f64::MIN),
        (Ty::Float, "MAX") => double(f64::MAX),
        (Ty::Float, "EPSILON") => double(f64::EPSILON),
        (Ty::Float, "consts::PI") => double(consts::PI),
        (Ty::Float, "consts::TAU") => double(consts::TAU),
        (Ty::Float, "consts::E") => double(consts::E),
        _ => None,
    }
}

impl Body<'_> {
    /// What a path means, leaving locals aside.
    pub fn meaning(&self, path: Node) -> Read<Certain> {
        let is_shadowed = self.constants.iter().any(|name| name == path.text());
        let is_plain = !is_shadowed && !path.text().starts_with("::") && !path.text().contains('<');
        let meaning =
            is_plain.then(|| self.program.certainly(self.module, &segments(path), Namespace::Values));
        meaning.flatten().ok_or_else(|| format!("{}, whose meaning is not certain", named(path)))
    }

    pub fn name(&mut self, node: Node) -> Read {
        self.local(node.text()).map_or_else(|| self.global(node), Ok)
    }

    pub fn global(&mut self, node: Node) -> Read {
        let found = match self.meaning(node)? {
            Certain::Standard(path) if path == "None" => Some((none(), Ty::option(self.any_type()))),
            Certain::Standard(path) => standard_constant(&path),
            Certain::Item(item) => super::type_of_constant(self.program, item)
                .map(|ty| (super::call(self.program, item, Vec::new()), ty)),
            Certain::Variant(data, at) => {
                self.program.member(data, at).map(Code::Literal).zip(Ty::of_enum(self.program, data))
            }
            Certain::Module(_) | Certain::Absent => None,
        };
        found.ok_or_else(|| named(node))
    }

    pub fn call(&mut self, node: Node) -> Read {
        let (callee, list) = (part(node, "function")?, part(node, "arguments")?);
        let arguments: Vec<_> = self.nested(list, |_| Ok(list.named_children().collect()))?;
        if callee.kind() == "field_expression" {
            return self.method(callee, &arguments);
        }
        let unknown = || format!("a call of {}", named(callee));
        if self.local(callee.text()).is_some() || !callee.kind().ends_with("identifier") {
            return Err(unknown());
        }
        let program = self.program;
        match self.meaning(callee)? {
            Certain::Item(item) if let Kind::Function(function) = &program.items[item].kind => {
                let passed = self.pass(&arguments, item, &function.parameters).ok_or_else(unknown)?;
                let returns = function.returns.as_ref().map_or(Some(Ty::UNIT), |it| self.declared(item, it));
                Ok((super::call(program, item, passed), returns.ok_or_else(unknown)?))
            }
            // Only its name is kept, since such a variant is understood only as an error.
            Certain::Variant(item, at) if let Kind::Data(data) = &program.items[item].kind => {
                let passed = self.pass(&arguments, item, &data.variants[at].fields).ok_or_else(unknown)?;
                let code = after(Code::Block(passed), text(&data.variants[at].name));
                Ok((code, Ty::of_enum(program, item).ok_or_else(unknown)?))
            }
            Certain::Standard(path) => self.standard(&path, &arguments, node)?.ok_or_else(unknown),
            _ => Err(unknown()),
        }
    }

    fn declared(&self, item: usize, written: &Written) -> Option<Ty> {
        Ty::written(self.program, self.program.items[item].module, &written.parsed)
    }

    fn pass(
        &mut self,
        arguments: &[Node],
        item: usize,
        parameters: &[(String, Written)],
    ) -> Option<Vec<Code>> {
        let types: Vec<_> =
            parameters.iter().map(|(_, it)| self.declared(item, it)).collect::<Option<_>>()?;
        (types.len() == arguments.len())
            .then(|| arguments.iter().zip(&types).map(|(&argument, ty)| self.expect(argument, ty)).collect())
    }

    fn standard(&mut self, path: &str, arguments: &[Node], call: Node) -> Read<Option<Typed>> {
        Ok(Some(match (path.split_once("::").unwrap_or(("", path)), arguments) {
            (("", "Some"), &[inner]) => {
                let (value, ty) = self.expression(inner);
                let code = self
                    .once_known(&ty, |_, ty| ty.is_never_none().then_some(value).ok_or_else(|| named(call)));
                (code, Ty::option(ty))
            }
            (("", "Ok"), &[inner]) => {
                let (value, ty) = self.expression(inner);
                (ok(value), Ty::Built(Former::Result, vec![ty, self.any_type()]))
            }
            (("", "Err"), &[inner]) => {
                let (error, ty) = self.error(inner)?;
                (err(error), Ty::Built(Former::Result, vec![self.any_type(), ty]))
            }
            (("String", "from"), &[inner]) => (self.expect(inner, &Ty::Text), Ty::Text),
            (("cmp", name @ ("min" | "max")), &[receiver, other]) => {
                let receiver = self.expression(receiver);
                self.apply(name, receiver, &[other])?
            }
            ((owner, name), &[inner, ref others @ ..]) if let Some(ty) = Ty::primitive(owner) => {
                if name != "from" {
                    let receiver = self.expect(inner, &ty);
                    return self.apply(name, (receiver, ty), others).map(Some);
                }
                let (value, from) = self.known_already(inner, call)?;
                (self.conversion(value, &from, &ty, call), ty)
            }
            _ => return Ok(None),
        }))
    }

    /// An operand whose type picks the code that runs, so that it must not be left to later inference.
    pub fn known_already(&mut self, node: Node, call: Node) -> Read {
        let (value, ty) = self.expression(node);
        match self.types.known(&ty) {
            Ty::Variable(_) => Err(named(call)),
            ty => Ok((value, ty)),
        }
    }

    /// What stands for an error: never `None`, and a variant or its name if the error is an enum.
    pub fn error(&mut self, node: Node) -> Read {
        if node.kind() == "macro_invocation" && self.standard_macro(node)? == "format" {
            return Ok((after(self.with_arguments(node, Self::message)?, text("")), Ty::Text));
        }
        let (error, ty) = self.expression(node);
        let is_enum = matches!(self.types.known(&ty), Ty::Enum(_));
        Ok((if is_enum { error } else { after(error, text("")) }, ty))
    }

    /// The error must have the type that is returned, or a conversion of the user's would run.
    pub fn question_mark(&mut self, node: Node) -> Read {
        let (value, ty) = self.known_already(first(node)?, node)?;
        let Ty::Built(former @ (Former::Option | Former::Result), parts) = ty else {
            return Err(named(node));
        };
        let mut returned = parts.clone();
        returned[0] = self.any_type();
        let is_open = parts.get(1).is_some_and(|error| matches!(self.types.known(error), Ty::Variable(_)));
        if is_open || !self.types.unify(&self.returns.clone(), &Ty::Built(former, returned)) {
            return Err(format!("the conversion of an error in {}", named(node)));
        }
        let (held, value) = self.hold(value);
        let failure = if former == Former::Result { err(member(&value, 0)) } else { none() };
        let content = inside(&value, former, &self.types.known(&parts[0]));
        let code = Code::branch(succeeded(&value, former), content, Code::Return(Box::new(failure)));
        Ok((after(held, code), parts[0].clone()))
    }
}
