//! A source file in the intermediate form that proofs read: what each top-level name is, what it uses, and what
//! its functions compute.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{Passing, Value};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct LiftedFile {
    pub globals: BTreeMap<String, Global>,
    /// Why none of its names can be relied on.
    pub doubt: Option<Doubt>,
    /// The attributes that it assigns, on what may be another module. `owner.*` stands for any of that owner's.
    pub patched: BTreeSet<String>,
    /// The names and attributes whose value it may change in place, or hands to code that may.
    pub escaping: BTreeSet<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Global {
    pub kind: GlobalKind,
    /// Every name from outside itself that its definition uses.
    pub uses: Vec<Use>,
    /// Why it may be impure, whatever it uses.
    pub doubt: Option<Doubt>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum GlobalKind {
    Import {
        renamed: bool,
    },
    /// A name for this literal.
    Literal(Value),
    /// A name for a container that is built right there, so that no other name holds it.
    Table,
    /// A name for any other expression.
    Computed,
    Class,
    Function(Routine),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Doubt {
    /// What follows the name in a sentence: `is decorated`.
    pub what: String,
    /// Whether it is certain to be impure, rather than not known to be pure.
    pub certain: bool,
}

impl Doubt {
    pub fn unsure(what: impl Into<String>) -> Self {
        Self { what: what.into(), certain: false }
    }

    pub fn impure(what: impl Into<String>) -> Self {
        Self { what: what.into(), certain: true }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Use {
    /// A name and the attributes that are read from it.
    pub path: Vec<String>,
    pub role: Role,
    /// Whether the last attribute is harmless if what holds it turns out to be plain data.
    pub harmless_member: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Role {
    /// It is called, or is given to a built-in to call.
    Called,
    /// It is asked whether it holds something.
    Searched,
    Read,
}

/// What an adapter knows of one of its language's own functions or classes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Builtin {
    Performs(Operation),
    /// Pure, with no counterpart in the intermediate form.
    Pure,
    Impure,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Routine {
    pub semantics: Semantics,
    pub parameters: Vec<Formal>,
    pub body: Code,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Semantics {
    /// That of the portable grammar: unbounded integers beside doubles, and booleans that count as 0 and 1.
    Portable,
    /// Every number is a double, containers are equal by identity, and what is left out is `undefined`.
    Doubles,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Formal {
    pub name: String,
    pub passing: Passing,
    pub default: Option<Code>,
}

/// An expression or a statement. Operands are evaluated from left to right.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    Literal(Value),
    Local(String),
    /// The path of one of the definition's uses.
    Global(Vec<String>),
    Tuple(Vec<Code>),
    List(Vec<Code>),
    Record(Vec<(Value, Code)>),
    Apply(Operation, Vec<Code>),
    /// A chain of comparisons, which stops at the first that fails.
    Compare(Box<Code>, Vec<(Relation, Code)>),
    Call {
        callee: Vec<String>,
        arguments: Vec<Code>,
        keywords: Vec<(String, Code)>,
    },
    /// The first operand if it is false, else the second.
    And(Box<[Code; 2]>),
    /// The first operand if it is true, else the second.
    Or(Box<[Code; 2]>),
    /// A condition, and what follows if it holds and if it does not.
    If(Box<[Code; 3]>),
    /// Its value is the one assigned.
    Assign(String, Box<Code>),
    /// Assigns the items of a sequence, which must be as many.
    Unpack(Vec<String>, Box<Code>),
    /// Its value is that of the last.
    Block(Vec<Code>),
    /// A condition, a body, and a step that follows the body or a `continue`.
    While(Box<[Code; 3]>),
    /// Runs the second with the name bound to each item of the first.
    Each(String, Box<[Code; 2]>),
    Break,
    Continue,
    Return(Box<Code>),
    /// Raises the error class at this path, once the operands have been evaluated.
    Raise(Vec<String>, Vec<Code>),
    /// What has no counterpart here, as a noun phrase, and the parts of it that do.
    Unsupported(String, Vec<Code>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Relation {
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    /// Sameness with `None`, `undefined` or a boolean.
    Is,
    IsNot,
    In,
    NotIn,
}

impl Relation {
    /// The one that the portable grammar spells so.
    pub fn spelt(operator: &str) -> Option<Self> {
        Some(match operator {
            "<" => Self::Less,
            "<=" => Self::LessOrEqual,
            ">" => Self::Greater,
            ">=" => Self::GreaterOrEqual,
            "==" => Self::Equal,
            "!=" => Self::NotEqual,
            "is" => Self::Is,
            "is not" => Self::IsNot,
            "in" => Self::In,
            "not in" => Self::NotIn,
            _ => return None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    /// It has the sign of the divisor.
    Modulo,
    /// It has the sign of the dividend.
    Remainder,
    DivMod,
    Power,
    Negate,
    Plus,
    ShiftLeft,
    ShiftRight,
    BitAnd,
    BitOr,
    Not,
    Truth,
    Min,
    Max,
    Sum,
    Abs,
    Sign,
    Floor,
    Ceil,
    Truncate,
    RoundHalfEven,
    RoundHalfUp,
    ToFloat,
    IsInteger,
    IsSafeInteger,
    IsFinite,
    IsNan,
    /// Whether it is `None` or `undefined`.
    IsNothing,
    Index,
    Length,
    Range,
    /// Turns its operands into text that is never looked at, such as an error's message.
    Spell,
    /// The first operand, which must be of the second's kind: a boolean, an integer, a float or a string.
    OfKind,
    /// Its operand, which is known not to be `None` here.
    Present,
    /// Discards the input, as an argument that lies outside its parameter's type does.
    Discard,
}

impl Code {
    pub fn nothing() -> Self {
        Self::Block(Vec::new())
    }

    pub fn unsupported(what: impl Into<String>) -> Self {
        Self::Unsupported(what.into(), Vec::new())
    }

    pub fn assign(name: impl Into<String>, value: Self) -> Self {
        Self::Assign(name.into(), Box::new(value))
    }

    pub fn branch(condition: Self, then: Self, otherwise: Self) -> Self {
        Self::If(Box::new([condition, then, otherwise]))
    }

    pub fn compare(left: Self, relation: Relation, right: Self) -> Self {
        Self::Compare(Box::new(left), vec![(relation, right)])
    }
}
