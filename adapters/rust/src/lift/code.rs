//! Short ways to write the intermediate form, and how Rust's values are held in it.
//!
//! An `Option` is `None` or the value. A `Result` is a pair: `None` or the error, and the value or `None`.

use claimant_contract::{BigInt, Code, Operation, Relation, Value};

/// What starts the name of an error class, which goes on to list the names that the runner gives it.
pub const RAISE: &str = "raise ";

pub fn int(value: impl Into<BigInt>) -> Code {
    Code::Literal(Value::Int(value.into()))
}

pub fn float(value: f64) -> Code {
    Code::Literal(value.into())
}

pub fn truth(holds: bool) -> Code {
    Code::Literal(holds.into())
}

pub fn text(text: &str) -> Code {
    Code::Literal(text.into())
}

/// Also the unit value.
pub fn none() -> Code {
    Code::Literal(Value::None)
}

pub fn unary(operation: Operation, operand: &Code) -> Code {
    Code::Apply(operation, vec![operand.clone()])
}

pub fn binary(a: &Code, operation: Operation, b: &Code) -> Code {
    Code::Apply(operation, vec![a.clone(), b.clone()])
}

pub fn compare(a: &Code, relation: Relation, b: &Code) -> Code {
    Code::compare(a.clone(), relation, b.clone())
}

pub fn and(a: Code, b: Code) -> Code {
    Code::And(Box::new([a, b]))
}

pub fn or(a: Code, b: Code) -> Code {
    Code::Or(Box::new([a, b]))
}

pub fn member(tuple: &Code, at: usize) -> Code {
    binary(tuple, Operation::Index, &int(at))
}

pub fn is_none(value: &Code) -> Code {
    unary(Operation::IsNothing, value)
}

pub fn ok(value: Code) -> Code {
    Code::Tuple(vec![none(), value])
}

pub fn err(error: Code) -> Code {
    Code::Tuple(vec![error, none()])
}

pub fn raise(types: &str) -> Code {
    Code::Raise(vec![format!("{RAISE}{types}")], Vec::new())
}

pub fn panic() -> Code {
    raise("panic Panic")
}

pub fn panic_if(condition: Code, otherwise: Code) -> Code {
    Code::branch(condition, panic(), otherwise)
}

/// Runs `first` for its effect.
pub fn after(first: Code, value: Code) -> Code {
    Code::Block(vec![first, value])
}

/// The parts of the code, at one remove.
pub fn parts(code: &Code) -> Vec<&Code> {
    match code {
        Code::Literal(_) | Code::Local(_) | Code::Global(_) | Code::Break | Code::Continue => Vec::new(),
        Code::Tuple(parts)
        | Code::List(parts)
        | Code::Apply(_, parts)
        | Code::Block(parts)
        | Code::Raise(_, parts)
        | Code::Unsupported(_, parts)
        | Code::Call { arguments: parts, .. } => parts.iter().collect(),
        Code::Record(fields) => fields.iter().map(|(_, value)| value).collect(),
        Code::Compare(first, links) => links.iter().map(|(_, it)| it).chain([&**first]).collect(),
        Code::And(parts) | Code::Or(parts) | Code::Each(_, parts) => parts.iter().collect(),
        Code::If(parts) | Code::While(parts) => parts.iter().collect(),
        Code::Assign(_, value) | Code::Unpack(_, value) | Code::Return(value) => vec![value],
    }
}

/// Whether any of the conditions holds. They are joined as a balanced tree, which keeps the code shallow.
pub fn any(mut conditions: Vec<Code>) -> Code {
    if conditions.len() < 2 {
        return conditions.pop().unwrap_or(truth(false));
    }
    let later = conditions.split_off(conditions.len() / 2);
    or(any(conditions), any(later))
}
