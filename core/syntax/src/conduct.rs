//! What code does, in terms that no language owns. The gates judge it.

use crate::Node;

/// Each question is about one node and its neighbours, or about the language's libraries.
pub trait Conduct: Send + Sync {
    /// It is asked once of every named node, so it must be quick.
    fn act<'a>(&self, node: Node<'a>) -> Act<'a>;

    /// What a node of a test asserts.
    fn assertion<'a>(&self, node: Node<'a>) -> Option<Assertion<'a>>;

    /// The part that a function or a class plays.
    fn role(&self, definition: Node) -> Role;

    fn purpose(&self, callee: &Callee) -> Option<Purpose>;

    /// What a call acquires.
    fn resource(&self, callee: &Callee) -> Option<&'static Resource>;

    /// What it means to catch an error of this class.
    fn breadth(&self, class: &str) -> Breadth;

    /// Whether the name is of a built-in type, such as that of every list.
    fn is_plain_type(&self, _name: &str) -> bool {
        false
    }

    /// Whether the name is of a type that is chosen for fractions, and is not just called `float`.
    fn is_float_type(&self, _name: &str) -> bool {
        false
    }

    /// Whether a collection with nothing in it fails a test of truth.
    fn is_empty_falsy(&self) -> bool {
        false
    }

    /// Whether to assign to this name makes a variable of the function that it is in.
    fn declares(&self, _target: Node) -> bool {
        false
    }

    /// Whether the name is of an object that lives as long as the program.
    fn is_everlasting(&self, _name: &str) -> bool {
        false
    }
}

#[derive(Clone, Copy)]
pub enum Act<'a> {
    Other,
    /// A statement that does nothing, or a string that stands as documentation.
    Nothing,
    Name,
    /// The object whose method this is.
    This,
    Member {
        object: Node<'a>,
        name: &'a str,
    },
    Index {
        object: Node<'a>,
    },
    Literal(Literal<'a>),
    /// A list, a table or a record that has something in it.
    Collection,
    /// A named argument, or an entry of a record.
    Pair {
        key: &'a str,
        value: Node<'a>,
    },
    /// It has the value of this node, as parentheses and casts do.
    Same(Node<'a>),
    /// Other code may run before it goes on, with this node's value.
    Await(Node<'a>),
    /// It hands a value out, and other code runs.
    Yield,
    Not(Node<'a>),
    Negative(Node<'a>),
    TypeOf,
    Logic {
        left: Node<'a>,
        is_and: bool,
        right: Node<'a>,
    },
    /// Its children are operands, with an operator between each two. See [`Relation::spelt`].
    Comparison,
    Arithmetic {
        left: Node<'a>,
        operator: &'a str,
        right: Node<'a>,
    },
    /// A value that is written into a string.
    Interpolation,
    Call {
        callee: Node<'a>,
        arguments: Option<Node<'a>>,
    },
    Assign {
        target: Node<'a>,
        value: Node<'a>,
        is_constant: bool,
    },
    Delete,
    /// A statement that computes this node and drops the value.
    Discard(Node<'a>),
    /// What is acquired in it is released when its scope ends.
    Managed,
    Block,
    /// Any other children that hold code run when the condition fails.
    If {
        condition: Node<'a>,
        then: Node<'a>,
    },
    /// An arm of a switch, which is taken whenever the subject matches this label.
    Case(Node<'a>),
    /// The condition of a comprehension.
    Filter(Node<'a>),
    Loop {
        condition: Option<Node<'a>>,
        over: Option<Node<'a>>,
    },
    Return(Option<Node<'a>>),
    Raise(Option<Node<'a>>),
    /// It leaves a loop, or a turn of one.
    Jump,
    Handler {
        guarded: Node<'a>,
        caught: Option<Node<'a>>,
        body: Node<'a>,
    },
    Finally,
    /// `name` is empty if it has none, and so is `returns` if no type is declared.
    Function {
        name: &'a str,
        body: Node<'a>,
        returns: &'a str,
    },
    Class {
        name: &'a str,
        bases: Option<Node<'a>>,
    },
    /// The definition of a type that has no code.
    Type {
        name: &'a str,
    },
    Import,
    /// An imported name, and what the file calls it.
    Alias {
        original: &'a str,
        local: &'a str,
    },
    /// Part of a source file that only tests are built with.
    Tests,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Literal<'a> {
    Null,
    /// A second kind of null, where there is one.
    Undefined,
    Bool(bool),
    Number(f64),
    Text(&'a str),
    /// A collection with nothing in it.
    Empty,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Greater,
    AtLeast,
    /// It may convert its operands.
    Equal,
    Unequal,
    Identical,
    Distinct,
    In,
    NotIn,
    InstanceOf,
}

impl Relation {
    pub fn spelt(operator: &str) -> Option<Self> {
        Some(match operator {
            "<" => Self::Less,
            "<=" => Self::AtMost,
            ">" => Self::Greater,
            ">=" => Self::AtLeast,
            "==" => Self::Equal,
            "!=" => Self::Unequal,
            "===" | "is" => Self::Identical,
            "!==" | "is not" => Self::Distinct,
            "in" => Self::In,
            "not in" => Self::NotIn,
            "instanceof" => Self::InstanceOf,
            _ => return None,
        })
    }

    pub fn is_ordering(self) -> bool {
        matches!(self, Self::Less | Self::AtMost | Self::Greater | Self::AtLeast)
    }
}

impl<'a> Act<'a> {
    /// A numeral, with any separators and a prefix for its base.
    pub fn number(numeral: &str) -> Self {
        let digits = numeral.replace('_', "");
        let whole = |radix| u128::from_str_radix(&digits[2..], radix).ok().map(|value| value as f64);
        let value = match digits.get(..2) {
            Some("0x" | "0X") => whole(16),
            Some("0o" | "0O") => whole(8),
            Some("0b" | "0B") => whole(2),
            _ => digits.parse().ok(),
        };
        value.map_or(Self::Other, |value| Self::Literal(Literal::Number(value)))
    }

    pub fn collection(node: Node) -> Self {
        if node.first_named().is_some() { Self::Collection } else { Self::Literal(Literal::Empty) }
    }

    /// A node with the fields `left`, `operator` and `right`.
    pub fn binary(node: Node<'a>) -> Option<Self> {
        let (left, operator, right) =
            (node.child("left")?, node.child("operator")?.kind(), node.child("right")?);
        Some(match operator {
            "&&" | "and" => Self::Logic { left, is_and: true, right },
            "||" | "or" => Self::Logic { left, is_and: false, right },
            _ if Relation::spelt(operator).is_some() => Self::Comparison,
            _ => Self::Arithmetic { left, operator, right },
        })
    }
}

#[derive(Clone, Copy)]
pub struct Assertion<'a> {
    pub subject: Option<Node<'a>>,
    pub expects: Expectation<'a>,
    pub is_negated: bool,
}

#[derive(Clone, Copy)]
pub enum Expectation<'a> {
    Truthy,
    /// It is not null.
    Present,
    /// It is of this class, or of a type that is spelt in some other way.
    Type(Option<Node<'a>>),
    Equal(Node<'a>),
    /// It is this literal.
    Is(Literal<'a>),
    Contains,
    Called,
    Raises,
    Other,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Ordinary,
    Constructor,
    /// The language calls it, without its name being written.
    Implicit,
    /// A class of which a framework makes one object for the whole program.
    Singleton,
    /// It is declared for others to implement.
    Abstract,
}

/// What a call names.
pub struct Callee<'a> {
    pub name: &'a str,
    /// The code before the name, or nothing.
    pub receiver: &'a str,
    /// The statement that imports the first name of the two, or nothing.
    pub import: &'a str,
    pub arguments: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// It says whether its first argument is of the class that is its second.
    TypeTest,
    TypeOf,
    Length,
    /// It selects the items that pass a test.
    Filter,
    /// Its last argument handles a failure of its receiver.
    Rescue,
    /// It drops the errors that it names, in the block that it heads.
    Suppress,
    /// It uses a handle, and neither keeps nor closes it.
    Borrow,
    /// It makes an empty collection, if it is given nothing.
    Empty,
    /// It is, or raises, the error that says that code is missing.
    Unimplemented,
    /// It says that code is still to be written.
    Unfinished,
}

pub struct Resource {
    /// What it is called in a message.
    pub noun: &'static str,
    pub hold: Hold,
    /// The calls that give it back.
    pub releases: &'static [&'static str],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hold {
    /// The call returns a handle, such as a file.
    Handle,
    /// The call starts something that runs until it is stopped, such as a timer.
    Running,
    /// The call's receiver keeps a callback.
    Listener,
    /// The call's receiver is taken.
    Lock,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Breadth {
    /// An ordinary answer, such as that a key is absent.
    Answer,
    /// A kind of fault.
    Fault,
    Everything,
}
