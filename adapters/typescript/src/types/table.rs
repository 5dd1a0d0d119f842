//! What one file declares, kept after its syntax tree is gone. No name in it is resolved yet.

use std::collections::HashMap;
use std::sync::Arc;

use claimant_contract::{Domain, Value};

/// The path that holds a module's exports. `export =` and `module.exports =` declare the path itself.
pub(super) const EXPORTS: &str = "<exports>";

/// Declarations by dotted path. One path may hold overloads, merged interfaces, or a value and a type.
pub(super) type Table = HashMap<String, Vec<Entry>>;

pub(super) fn join(owner: &str, name: &str) -> String {
    if owner.is_empty() { name.to_owned() } else { format!("{owner}.{name}") }
}

pub(super) struct Entry {
    /// The namespace where the names inside the declaration are looked up first.
    pub namespace: Arc<str>,
    pub declaration: Declaration,
}

pub(super) enum Declaration {
    Function(Function),
    Class(Class),
    Variable(Variable),
    /// An alias, or one of an interface's declarations.
    Type(Vec<Generic>, Type),
    /// A member has no value here if it is computed at run time.
    Enum(Vec<(String, Option<Value>)>),
    EnumMember(Option<Value>),
    Namespace,
    /// Another name for something: an import, an export, `const g = f`.
    Link(Reference),
    /// `export *`, from this specifier.
    Star(String),
}

pub(super) struct Function {
    pub signature: Arc<Signature>,
    pub has_body: bool,
    pub on_instance: bool,
}

pub(super) struct Class {
    pub generics: Vec<Generic>,
    pub base: Option<Type>,
    pub constructors: Vec<Function>,
    /// False if its constructor is private or protected.
    pub public_constructor: bool,
    pub is_abstract: bool,
}

pub(super) struct Variable {
    pub annotation: Option<Type>,
    pub value: Expression,
    pub constant: bool,
    pub on_instance: bool,
}

/// A dotted name, in the current scope or among the exports of `module`.
#[derive(Clone)]
pub(super) struct Reference {
    pub module: Option<String>,
    pub path: Vec<String>,
}

impl Reference {
    pub fn local(name: &str) -> Self {
        Self { module: None, path: vec![name.to_owned()] }
    }

    pub fn exports_of(module: &str) -> Self {
        Self { module: Some(module.to_owned()), path: Vec::new() }
    }

    pub fn member(mut self, name: &str) -> Self {
        self.path.push(name.to_owned());
        self
    }

    /// The name, if it is a single identifier.
    pub fn identifier(&self) -> Option<&str> {
        match (&self.module, self.path.as_slice()) {
            (None, [name]) => Some(name),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub(super) struct Type {
    pub text: Arc<str>,
    pub form: Arc<Form>,
}

impl Type {
    pub fn new(text: &str, form: Form) -> Self {
        Self { text: text.into(), form: Arc::new(form) }
    }

    pub fn any() -> Self {
        Self::new("any", Form::Opaque)
    }

    pub fn unresolved(&self) -> Domain {
        Domain::Unresolved(self.text.to_string())
    }
}

pub(super) enum Form {
    Known(Domain),
    Opaque,
    Name(Reference, Vec<Type>),
    TypeOf(Reference),
    /// What the compiler infers for a parameter with this default.
    Inferred(Expression),
    Array(Type),
    Tuple(Vec<(Arity, Type)>),
    Union(Vec<Type>),
    Intersection(Vec<Type>),
    /// An interface's bases and then its body. Later members replace earlier ones.
    Extension(Vec<Type>),
    Object(Members),
    KeyOf(Type),
    Index(Type, Type),
    Mapped(Mapped),
    /// Fixed texts, and the types between them.
    Template(Vec<String>, Vec<Type>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Arity {
    Required,
    Optional,
    Rest,
}

impl Arity {
    pub fn optional_if(optional: bool) -> Self {
        if optional { Self::Optional } else { Self::Required }
    }
}

#[derive(Default)]
pub(super) struct Members {
    pub fields: Vec<Field>,
    /// The key and value of each index signature.
    pub indexes: Vec<(Type, Type)>,
    pub calls: Vec<Arc<Signature>>,
    /// Whether it has a member that plain data cannot: a computed key or a construct signature.
    pub exotic: bool,
}

impl Members {
    pub fn is_empty(&self) -> bool {
        self.fields.is_empty() && self.indexes.is_empty() && self.calls.is_empty() && !self.exotic
    }
}

pub(super) struct Field {
    pub name: String,
    pub optional: bool,
    pub annotation: Type,
}

pub(super) struct Mapped {
    pub variable: String,
    pub keys: Type,
    pub value: Type,
    /// `?` is true and `-?` is false.
    pub optional: Option<bool>,
}

#[derive(Clone)]
pub(super) struct Generic {
    pub name: String,
    pub constraint: Option<Type>,
    pub default: Option<Type>,
}

pub(super) struct Signature {
    pub generics: Vec<Generic>,
    pub parameters: Vec<Formal>,
    pub returns: Option<Type>,
}

pub(super) struct Formal {
    pub name: String,
    /// What a rest parameter such as `...[a, b]` calls each of its places.
    pub places: Vec<Option<String>>,
    pub arity: Arity,
    pub annotation: Option<Type>,
    pub default: Option<Expression>,
}

/// As much of an expression as can be known without running it.
#[derive(Clone)]
pub(super) enum Expression {
    Literal(Value),
    Array(Vec<Expression>),
    Object(Vec<(String, Expression)>),
    Name(Reference),
    AsConst(Box<Expression>),
    As(Box<Expression>, Type),
    Opaque,
}

impl Variable {
    /// Its annotation, or the type that its value is asserted to have.
    pub fn stated_type(&self) -> Option<&Type> {
        match &self.value {
            Expression::As(_, asserted) if self.annotation.is_none() => Some(asserted),
            _ => self.annotation.as_ref(),
        }
    }
}

/// The path of the links to other modules' interfaces that this one adds to, in `declare module` blocks.
pub(super) const AUGMENTED: &str = "<augmented>";
