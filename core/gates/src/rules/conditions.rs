//! A condition as a formula of simple tests.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal, Purpose, Relation};
use foldhash::HashMap;

use super::changes::is_query;
use super::code::{Code, DEPTH};
use super::words::is_upper_case;

/// A longer expression, in nodes, is not followed from one test to another.
const LONGEST_SUBJECT: usize = 64;
/// A condition of more nodes is not read.
const LONGEST_CONDITION: usize = 400;
/// The most items of a list that stands for a comparison with each.
const MOST_OPTIONS: usize = 12;

pub enum Condition<'a> {
    Unknown,
    Atom(Atom<'a>),
    Not(Box<Self>),
    Joint {
        is_and: bool,
        parts: Vec<Self>,
        /// The same as one test, which may be repeated word for word.
        whole: Option<Atom<'a>>,
    },
}

#[derive(Clone, Copy)]
pub struct Atom<'a> {
    pub node: Node<'a>,
    pub topic: Topic<'a>,
    pub test: Test<'a>,
    /// What it reads.
    pub subject: Node<'a>,
    pub other: Option<Node<'a>>,
    /// It is a test of truth, in a language where that also tests the length.
    tests_length: bool,
}

/// One unknown value. Only tests on the same topic bear on each other.
#[derive(Clone, Copy, PartialEq)]
pub struct Topic<'a> {
    pub subject: &'a str,
    pub aspect: Aspect<'a>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Aspect<'a> {
    Value,
    Length,
    /// How far it is above this other expression.
    Excess(&'a str),
    /// Which member of this enumeration it is.
    Variant(&'a str),
    /// Whether it is in this collection or class.
    Membership(&'a str),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Test<'a> {
    Truthy,
    Against(Relation, Literal<'a>),
}

impl Test<'_> {
    pub fn is_ordering(self) -> bool {
        matches!(self, Self::Against(relation, _) if relation.is_ordering())
    }

    /// Whether it only asks if there is a value.
    pub fn is_presence(self) -> bool {
        matches!(self, Self::Truthy | Self::Against(_, Literal::Null | Literal::Undefined))
    }
}

impl Atom<'_> {
    pub fn is_on(&self, topic: Topic) -> bool {
        self.topic.subject == topic.subject
            && (self.topic.aspect == topic.aspect || self.tests_length && topic.aspect == Aspect::Length)
    }
}

impl<'a> Condition<'a> {
    /// It and every condition in it, in source order.
    pub fn all(&self) -> impl Iterator<Item = &Self> {
        let (mut first, mut pending) = (Some(self), Vec::new());
        std::iter::from_fn(move || {
            let next = first.take().or_else(|| pending.pop())?;
            match next {
                Self::Not(inner) => first = Some(inner),
                Self::Joint { parts, .. } => pending.extend(parts.iter().rev()),
                _ => {}
            }
            Some(next)
        })
    }

    pub fn atoms(&self) -> impl Iterator<Item = &Atom<'a>> {
        self.all().filter_map(|part| match part {
            Self::Atom(atom) | Self::Joint { whole: Some(atom), .. } => Some(atom),
            _ => None,
        })
    }

    pub fn atoms_on(&self, topic: Topic) -> impl Iterator<Item = &Atom<'a>> {
        self.atoms().filter(move |atom| atom.is_on(topic))
    }

    fn negated_if(self, is_negated: bool) -> Self {
        if is_negated { Self::Not(Box::new(self)) } else { self }
    }
}

pub struct Reader<'c, 'a> {
    pub code: &'c Code<'a>,
    pub constants: &'c HashMap<&'a str, Option<f64>>,
}

impl<'a> Reader<'_, 'a> {
    pub fn read(&self, node: Node<'a>) -> Condition<'a> {
        if node.subtree().len() > LONGEST_CONDITION { Condition::Unknown } else { self.part(node, DEPTH) }
    }

    fn part(&self, node: Node<'a>, depth: usize) -> Condition<'a> {
        let Some(depth) = depth.checked_sub(1) else { return Condition::Unknown };
        match self.code.act(node) {
            Act::Same(inner) => self.part(inner, depth),
            Act::Not(inner) => self.part(inner, depth).negated_if(true),
            Act::Logic { left, is_and, right } => Condition::Joint {
                is_and,
                parts: vec![self.part(left, depth), self.part(right, depth)],
                whole: self.atom(node, node, Aspect::Value, Test::Truthy, None),
            },
            Act::Comparison => {
                let links = self.code.links(node).map(|link| self.compared(node, link));
                let mut parts: Vec<_> = links.map(|link| link.unwrap_or(Condition::Unknown)).collect();
                match parts.len() {
                    0 | 1 => parts.pop().unwrap_or(Condition::Unknown),
                    _ => Condition::Joint { is_and: true, parts, whole: None },
                }
            }
            _ => self
                .atom(node, node, Aspect::Value, Test::Truthy, None)
                .map_or(Condition::Unknown, Condition::Atom),
        }
    }

    fn compared(&self, node: Node<'a>, link: (Node<'a>, Relation, Node<'a>)) -> Option<Condition<'a>> {
        let code = self.code;
        // The more fixed side goes on the right, so that `a < b` and `b > a` are one test.
        let fixity = |side: Node<'a>| (code.literal(side).is_some(), self.is_constant(side), side.text());
        let (subject, relation, other) = match link {
            (item, relation @ (Relation::In | Relation::NotIn | Relation::InstanceOf), set) => {
                return Some(self.membership(node, item, set)?.negated_if(relation == Relation::NotIn));
            }
            (left, relation, right) if fixity(left) > fixity(right) => (right, mirrored(relation), left),
            link => link,
        };
        let constant =
            || self.constants.get(other.text()).copied().flatten().filter(|_| self.is_constant(other));
        let (aspect, literal, other) =
            match (code.literal(other).or_else(|| constant().map(Literal::Number)), code.act(other)) {
                (Some(literal @ Literal::Number(_)), _) => (Aspect::Value, literal, None),
                (Some(literal), _) if literal != Literal::Empty && !relation.is_ordering() => {
                    (Aspect::Value, literal, None)
                }
                (None, Act::Member { object, name })
                    if self.is_constant(other) && !relation.is_ordering() =>
                {
                    (Aspect::Variant(object.text()), Literal::Text(name), None)
                }
                _ => (
                    Aspect::Excess(other.text()),
                    Literal::Number(0.0),
                    Some(other).filter(|it| !self.is_constant(*it)),
                ),
            };
        self.atom(node, subject, aspect, Test::Against(relation, literal), other).map(Condition::Atom)
    }

    fn membership(&self, node: Node<'a>, item: Node<'a>, set: Node<'a>) -> Option<Condition<'a>> {
        let code = self.code;
        let is_fixed = |option: Node<'a>| code.literal(option).is_some() || self.is_constant(option);
        if matches!(code.act(set), Act::Collection)
            && set.named_children().count() <= MOST_OPTIONS
            && set.named_children().all(is_fixed)
        {
            let parts =
                set.named_children().map(|option| self.compared(node, (item, Relation::Equal, option)));
            return Some(Condition::Joint {
                is_and: false,
                parts: parts.collect::<Option<_>>()?,
                whole: None,
            });
        }
        self.atom(node, item, Aspect::Membership(set.text()), Test::Truthy, Some(set)).map(Condition::Atom)
    }

    fn atom(
        &self,
        node: Node<'a>,
        subject: Node<'a>,
        aspect: Aspect<'a>,
        test: Test<'a>,
        other: Option<Node<'a>>,
    ) -> Option<Atom<'a>> {
        let code = self.code;
        if !self.is_repeatable(subject) || other.is_some_and(|other| !self.is_repeatable(other)) {
            return None;
        }
        let measure = code.call(subject).filter(|call| code.purpose(*call) == Some(Purpose::Length));
        let topic = match measure.and_then(|call| call.receiver.or(call.arguments().next())) {
            Some(measured) if aspect == Aspect::Value => {
                Topic { subject: measured.text(), aspect: Aspect::Length }
            }
            _ => Topic { subject: subject.text(), aspect },
        };
        let tests_length = test == Test::Truthy && aspect == Aspect::Value && code.conduct.is_empty_falsy();
        Some(Atom { node, topic, test, subject, other, tests_length })
    }

    /// Whether it gives the same value again, while its variables stay as they are.
    fn is_repeatable(&self, node: Node<'a>) -> bool {
        let code = self.code;
        node.subtree().len() <= LONGEST_SUBJECT
            && code.within(node).all(|(part, act)| match act {
                Act::Call { .. } => code.call(part).is_some_and(|call| is_query(code, call)),
                Act::Await(_) | Act::Yield | Act::Assign { .. } | Act::Function { .. } | Act::Delete => false,
                _ => !matches!(part.kind(), "++" | "--" | "+=" | "-="),
            })
    }

    fn is_constant(&self, node: Node<'a>) -> bool {
        let is_capitalised = |name: &str| name.starts_with(char::is_uppercase);
        match self.code.act(node) {
            Act::Member { object, name } => {
                is_upper_case(name)
                    || is_capitalised(name) && self.code.name(object).is_some_and(is_capitalised)
            }
            _ => self.code.name(node).is_some_and(is_upper_case),
        }
    }
}

/// The relation with its operands swapped.
fn mirrored(relation: Relation) -> Relation {
    match relation {
        Relation::Less => Relation::Greater,
        Relation::AtMost => Relation::AtLeast,
        Relation::Greater => Relation::Less,
        Relation::AtLeast => Relation::AtMost,
        symmetric => symmetric,
    }
}
