//! What a language's nodes mean to the hasher. Each question is about one node and its neighbours.

use std::borrow::Cow;

use claimant_contract::Value;

use crate::Node;

pub trait Notation {
    fn shape<'a>(&self, node: Node<'a>) -> Shape<'a>;

    /// The scope that the node's children are in, if it makes one.
    fn opens(&self, node: Node) -> Option<ScopeKind>;

    /// Whether the node belongs to the scope around the one that it is written in, as a function's name does.
    fn is_outside(&self, node: Node) -> bool;

    /// How the node, a name or a pattern of names, is bound. `inherited` is the answer for its parent.
    fn binding(&self, node: Node, inherited: Option<Binding>) -> Option<Binding>;

    /// The local names that the node lets the program depend on.
    fn exposes<'a>(&self, node: Node<'a>) -> Option<Exposure<'a>>;

    /// The name of the member that the node's parent reads from it.
    fn member_read<'a>(&self, node: Node<'a>) -> Option<&'a str>;

    /// The dotted names that the node refers to in some other way than by a variable.
    fn mentions(&self, node: Node) -> Vec<String>;

    fn operation<'a>(&self, node: Node<'a>) -> Option<Operation<'a>>;

    /// A computed number as the language would hold it.
    fn number(&self, exact: Value) -> Value {
        exact
    }

    /// Whether the node's value, if it is a string, is a regular expression.
    fn is_pattern(&self, node: Node) -> bool;

    /// Whether the node is a bare name that stands for a string, as a key may.
    fn is_bare_key(&self, _node: Node) -> bool {
        false
    }
}

/// What a node adds to a hash.
pub enum Shape<'a> {
    /// Nothing.
    Ignored,
    /// Nothing to `form`, though the names in it are references.
    Annotation,
    /// Only its children.
    Transparent,
    /// A variable.
    Name,
    /// A variable that is also a key.
    Shorthand,
    /// The name of a member of the enclosing class, which may be the definition's own.
    Member,
    Literal(Value),
    /// This text, and not its children.
    Atom(Cow<'a, str>),
    /// This label around its children.
    Labelled(Cow<'a, str>),
}

impl<'a> Shape<'a> {
    /// The shape of a node that needs no special care.
    pub fn plain(node: Node<'a>) -> Self {
        if node.subtree().len() == 1 {
            Self::Atom(node.text().into())
        } else {
            Self::Labelled(node.kind().into())
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ScopeKind {
    Function,
    /// A function's body, where that is hidden from the parameters' defaults.
    Body,
    /// Hoisted bindings pass through it.
    Block,
    /// Its names are attributes, and are hidden from the scopes inside it.
    Class,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    Local,
    Parameter,
    /// In the nearest scope that is not a block.
    Hoisted,
    /// A local whose spelling matters, such as an import.
    Spelled,
    /// In this scope the name is the module's.
    Global,
    /// In this scope the name is an enclosing function's.
    Enclosing,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Exposure<'a> {
    Everything,
    /// The parameters of this name, in the functions that the code may be calling.
    Keyword(&'a str),
    AnyKeyword,
}

/// An expression whose value follows from its operands'.
pub enum Operation<'a> {
    Same(Node<'a>),
    Negate(Node<'a>),
    Binary(Node<'a>, &'a str, Node<'a>),
}
