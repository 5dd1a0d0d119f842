//! The types that are understood, and the inference of those that are not written.

use claimant_contract::BigInt;

use crate::model::{Certain, Kind, Namespace, Program, Type};

const MAX_ALIASES: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub struct Integer {
    pub signed: bool,
    pub bits: u32,
}

impl Integer {
    pub const I32: Self = Self { signed: true, bits: 32 };
    pub const U32: Self = Self { signed: false, bits: 32 };
    pub const USIZE: Self = Self { signed: false, bits: usize::BITS };

    pub fn named(name: &str) -> Option<Self> {
        let (sign, width) = name.split_at_checked(1).filter(|(sign, _)| matches!(*sign, "i" | "u"))?;
        let bits = match width {
            "size" => usize::BITS,
            "8" | "16" | "32" | "64" | "128" => width.parse().ok()?,
            _ => return None,
        };
        Some(Self { signed: sign == "i", bits })
    }

    pub fn min(self) -> BigInt {
        if self.signed { -(BigInt::from(1) << (self.bits - 1)) } else { 0.into() }
    }

    pub fn max(self) -> BigInt {
        (BigInt::from(1) << (self.bits - u32::from(self.signed))) - 1
    }

    pub fn holds(self, value: &BigInt) -> bool {
        (self.min()..=self.max()).contains(value)
    }
}

#[derive(Clone, PartialEq)]
pub enum Ty {
    Int(Integer),
    Float,
    Bool,
    /// `String` or `&str`.
    Text,
    Enum(usize),
    Built(Former, Vec<Ty>),
    Variable(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Former {
    Tuple,
    Array,
    Option,
    Result,
}

impl Ty {
    pub const UNIT: Self = Self::Built(Former::Tuple, Vec::new());

    pub fn option(inner: Self) -> Self {
        Self::Built(Former::Option, vec![inner])
    }

    pub fn primitive(name: &str) -> Option<Self> {
        match name {
            "f64" => Some(Self::Float),
            "bool" => Some(Self::Bool),
            _ => Integer::named(name).map(Self::Int),
        }
    }

    /// Whether `Some` of it can be the value itself, as it is in a statement.
    pub fn is_never_none(&self) -> bool {
        match self {
            Self::Built(Former::Tuple, members) => members.len() > 1,
            Self::Built(former, _) => *former != Former::Option,
            other => !matches!(other, Self::Variable(_)),
        }
    }

    /// A type that is written in the module, if it is understood.
    pub fn written(program: &Program, module: usize, written: &Type) -> Option<Self> {
        Self::behind_aliases(program, module, written, 0)
    }

    fn behind_aliases(program: &Program, module: usize, written: &Type, aliases: usize) -> Option<Self> {
        let one = |inner: &Type| Self::behind_aliases(program, module, inner, aliases);
        let each = |types: &[Type]| types.iter().map(one).collect::<Option<Vec<_>>>();
        let (path, arguments) = match written {
            Type::Path(path, arguments) => (path, each(arguments)?),
            Type::Reference { exclusive: false, target, .. } => {
                return one(target).filter(|it| *it == Self::Text);
            }
            Type::Array(item, _) => return Some(Self::Built(Former::Array, vec![one(item)?])),
            Type::Tuple(members) => return Some(Self::Built(Former::Tuple, each(members)?)),
            _ => return None,
        };
        match (program.certainly(module, path, Namespace::Types)?, &arguments[..]) {
            (Certain::Standard(name), _) => match (&*name, &arguments[..]) {
                ("str" | "String", []) => Some(Self::Text),
                ("Option", [inner]) if inner.is_never_none() => Some(Self::Built(Former::Option, arguments)),
                ("Result" | "result::Result", [_, _]) => Some(Self::Built(Former::Result, arguments)),
                (name, []) => Self::primitive(name),
                _ => None,
            },
            (Certain::Item(item), []) => match &program.items[item].kind {
                Kind::Alias(target) if aliases < MAX_ALIASES => {
                    Self::behind_aliases(program, program.items[item].module, &target.parsed, aliases + 1)
                }
                _ => Self::of_enum(program, item),
            },
            _ => None,
        }
    }

    pub fn of_enum(program: &Program, item: usize) -> Option<Self> {
        let Kind::Data(data) = &program.items[item].kind else { return None };
        let is_enum = data.variants.iter().all(|variant| !variant.name.is_empty());
        let is_plain =
            program.items[item].is_as_written && !data.is_generic && !program.has_own_conduct(item);
        (is_enum && is_plain).then_some(Self::Enum(item))
    }
}

/// What an unsuffixed literal is known to be, which is also what it is if nothing says more.
#[derive(Clone, Copy, PartialEq)]
pub enum Literal {
    Integer,
    Float,
}

#[derive(Clone)]
enum Slot {
    Free(Option<Literal>),
    Bound(Ty),
}

/// Code is read twice. The first reading solves the variables; the second meets them in the same order, solved.
#[derive(Default)]
pub struct Inference {
    slots: Vec<Slot>,
    next: usize,
    pub is_solved: bool,
}

impl Inference {
    pub fn fresh(&mut self, literal: Option<Literal>) -> Ty {
        if self.next == self.slots.len() {
            self.slots.push(Slot::Free(literal));
        }
        self.next += 1;
        Ty::Variable(self.next - 1)
    }

    /// Ends the first reading, and says how many variables it met.
    pub fn solve(&mut self) -> usize {
        for slot in &mut self.slots {
            match slot {
                Slot::Free(Some(Literal::Integer)) => *slot = Slot::Bound(Ty::Int(Integer::I32)),
                Slot::Free(Some(Literal::Float)) => *slot = Slot::Bound(Ty::Float),
                _ => {}
            }
        }
        self.is_solved = true;
        std::mem::take(&mut self.next)
    }

    pub fn met(&self) -> usize {
        self.next
    }

    /// The type, with all that is known of its variables.
    pub fn known(&self, ty: &Ty) -> Ty {
        match ty {
            Ty::Variable(at) if let Slot::Bound(bound) = &self.slots[*at] => self.known(bound),
            Ty::Built(former, parts) => Ty::Built(*former, parts.iter().map(|it| self.known(it)).collect()),
            other => other.clone(),
        }
    }

    /// Whether the two can be one type.
    pub fn unify(&mut self, a: &Ty, b: &Ty) -> bool {
        match (self.known(a), self.known(b)) {
            (a, b) if a == b => true,
            (Ty::Variable(a), Ty::Variable(b)) => {
                self.bind(a, Ty::Variable(b)) || self.bind(b, Ty::Variable(a))
            }
            (Ty::Variable(at), other) | (other, Ty::Variable(at)) => self.bind(at, other),
            (Ty::Built(one, a), Ty::Built(other, b)) if one == other && a.len() == b.len() => {
                a.iter().zip(&b).all(|(a, b)| self.unify(a, b))
            }
            _ => false,
        }
    }

    fn bind(&mut self, at: usize, ty: Ty) -> bool {
        let fits = match (&self.slots[at], &ty) {
            (Slot::Free(None), _) => !holds_variable(&ty, at),
            (Slot::Free(Some(Literal::Integer)), Ty::Int(_))
            | (Slot::Free(Some(Literal::Float)), Ty::Float) => true,
            (Slot::Free(own), Ty::Variable(other)) => {
                matches!(&self.slots[*other], Slot::Free(its) if its == own)
            }
            _ => false,
        };
        if fits {
            self.slots[at] = Slot::Bound(ty);
        }
        fits
    }
}

fn holds_variable(ty: &Ty, at: usize) -> bool {
    matches!(ty, Ty::Built(_, parts) if parts.iter().any(|it| holds_variable(it, at)))
        || *ty == Ty::Variable(at)
}
