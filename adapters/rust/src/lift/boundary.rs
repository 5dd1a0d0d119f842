//! What the runner does around a call that a statement makes: it converts the arguments, and raises an `Err`.

use claimant_contract::{Code, Operation, Relation};

use super::code::{
    after, any, binary, compare, float, int, is_none, member, none, raise, text, truth, unary,
};
use super::patterns::{inside, succeeded};
use super::types::{Former, Ty};
use crate::model::{Kind, Program};

/// What starts the name of an enum's first member, which goes on to give the enum's position.
pub const MEMBER: &str = "member ";
const RESULT: &str = "result";

/// The value as a parameter of the type has it. None if the type cannot be passed.
pub fn admitted(program: &Program, value: &Code, ty: &Ty) -> Option<Code> {
    let of_kind = |sample| binary(value, Operation::OfKind, &sample);
    let misfit = || Code::unsupported("an argument of another type than its parameter");
    Some(match ty {
        Ty::Int(ty) => Code::branch(
            ty.contains(&of_kind(int(0))),
            of_kind(int(0)),
            Code::Apply(Operation::Discard, Vec::new()),
        ),
        Ty::Float => of_kind(float(0.0)),
        Ty::Bool => of_kind(truth(false)),
        Ty::Text => of_kind(text("")),
        Ty::Enum(item) => {
            let members =
                variants(program, *item).map(|(at, _)| program.member(*item, at).map(Code::Literal));
            let is_one =
                members.map(|member| Some(compare(value, Relation::Is, &member?))).collect::<Option<_>>()?;
            Code::branch(any(is_one), value.clone(), misfit())
        }
        Ty::Built(Former::Option, inner) => Code::branch(
            is_none(value),
            none(),
            admitted(program, &unary(Operation::Present, value), &inner[0])?,
        ),
        Ty::Built(Former::Tuple, members) if !members.is_empty() => {
            let each = members.iter().enumerate().map(|(at, ty)| admitted(program, &member(value, at), ty));
            let unpacked = Code::Unpack(vec!["member".into(); members.len()], Box::new(value.clone()));
            after(unpacked, Code::Tuple(each.collect::<Option<_>>()?))
        }
        Ty::Built(Former::Array, _) => Code::unsupported("an array as an argument"),
        Ty::Built(..) | Ty::Variable(_) => return None,
    })
}

/// What a statement gets from the call.
pub fn delivered(program: &Program, call: Code, ty: &Ty) -> Code {
    let Ty::Built(Former::Result, parts) = ty else { return shown(program, call, ty) };
    let (result, error) = (Code::Local(RESULT.into()), member(&Code::Local(RESULT.into()), 0));
    let mut raised = raise("Err");
    if let Ty::Enum(item) = parts[1] {
        let class = &program.items[item].name;
        raised = raise(&format!("Err {class}"));
        // A variant that is left out is only known by fewer names, which proves less.
        for (at, name) in variants(program, item).take(32) {
            let is_it = match program.member(item, at) {
                Some(member) => compare(&error, Relation::Is, &Code::Literal(member)),
                None => compare(&error, Relation::Equal, &text(name)),
            };
            raised = Code::branch(is_it, raise(&format!("Err {class} {name}")), raised);
        }
    }
    let value = shown(program, inside(&result, Former::Result, &parts[0]), &parts[0]);
    after(Code::assign(RESULT, call), Code::branch(succeeded(&result, Former::Result), value, raised))
}

fn shown(program: &Program, value: Code, ty: &Ty) -> Code {
    match ty {
        // An array of bytes equals more than a list does.
        Ty::Built(Former::Array, item) => {
            after(shown(program, value, &item[0]), Code::unsupported("an array as a result"))
        }
        Ty::Built(_, parts) => parts.iter().fold(value, |value, part| shown(program, value, part)),
        // Naming a member tells the prover that a statement could call the enum's methods.
        Ty::Enum(item) if variants(program, *item).next().is_some() => {
            after(Code::Global(vec![format!("{MEMBER}{item}")]), value)
        }
        _ => value,
    }
}

fn variants(program: &Program, item: usize) -> impl Iterator<Item = (usize, &str)> {
    let variants = if let Kind::Data(data) = &program.items[item].kind { &data.variants[..] } else { &[] };
    variants.iter().map(|variant| variant.name.as_str()).enumerate()
}
