//! A file's functions, tests and classes, with the names that each uses.

use claimant_syntax::Node;
use claimant_syntax::conduct::{Act, Literal, Role};
use serde::{Deserialize, Serialize};

use super::checks::origin;
use super::code::Code;
use super::doctests::doctest;
use super::words::{Id, Vocabulary, id, number_id};
use super::{boundary_tests, disposable_leak, results, survivors};

/// It runs for every test of its file.
const FIXTURES: Vocabulary = Vocabulary("set setup before");

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Outline {
    /// The first holds what is in no other.
    pub units: Vec<Unit>,
    /// The names in its imports, and the words of the paths there. Sorted.
    pub imported: Vec<Id>,
    /// Each class, once for each of its bases.
    pub bases: Vec<(Id, Id)>,
    pub classes: Vec<Id>,
}

/// A named function, a test, or a variable that tests share.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Unit {
    /// What other code says to use it. For a constructor, that is its class.
    pub name: Option<Id>,
    pub class: Option<Id>,
    pub kind: Kind,
    pub returns: Returns,
    /// How many nodes a function's body has.
    pub size: u32,
    /// Test code lists every name in it, and other code those that it may be calling. Sorted.
    pub mentions: Box<[Id]>,
    /// The numbers in test code, and the lengths of its texts and lists. Sorted.
    pub numbers: Box<[Id]>,
    pub shows: survivors::Shown,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    #[default]
    Source,
    Test,
    /// Code that tests use.
    Support,
    Skipped,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Returns {
    #[default]
    Nothing,
    Bool,
    Disposable,
    /// A field, a global or an inherited method's answer as it stands, which may be a flag or a collaborator.
    Stored,
    /// A number, a text or a collection.
    Data,
    /// A collection that it writes out, or an object that it fills from what it is given.
    Record,
    Value,
}

impl Unit {
    pub fn mentions(&self, name: Id) -> bool {
        self.mentions.binary_search(&name).is_ok()
    }
}

/// The outline, and the unit that each node is in.
pub fn outline(code: &Code) -> (Outline, Vec<u32>) {
    let kind = if code.is_test(code.root) { Kind::Support } else { Kind::Source };
    let mut outline = Outline { units: vec![Unit { kind, ..Unit::default() }], ..Outline::default() };
    let mut homes: Vec<u32> = Vec::with_capacity(code.root.subtree().len());
    let mut uses = vec![(Vec::new(), Vec::new())];
    let mut cases = code.cases.iter().peekable();
    let (mut import, mut doctests) = (None, Vec::new());
    for (node, act) in code.within(code.root) {
        let mut home = node.parent().map_or(0, |parent| homes[parent.id()] as usize);
        let unit = match cases.next_if(|case| case.node.id() <= node.id()) {
            Some(case) if case.is_skipped => Some(Unit { kind: Kind::Skipped, ..Unit::default() }),
            Some(case) => Some(Unit {
                kind: Kind::Test,
                shows: survivors::shown(code, node, &case.name),
                ..Unit::default()
            }),
            None if home == 0 || outline.units[home].kind == Kind::Source => unit(code, node, act),
            None => None,
        };
        if let Some(unit) = unit {
            // A function may call those that are defined in it.
            uses[home].0.extend(unit.name.filter(|_| home != 0));
            home = outline.units.len();
            outline.units.push(unit);
            uses.push(Default::default());
        }
        homes.push(home as u32);
        let (mentions, numbers) = &mut uses[home];
        let is_test = outline.units[home].kind != Kind::Source;
        match act {
            Act::Import => {
                import = Some(node);
                let after = node.parent().and_then(Node::next);
                let is_optional = after.is_some_and(|next| matches!(code.act(next), Act::Handler { .. }));
                mentions.extend(is_optional.then_some(id(results::MACHINE)));
                let parts =
                    node.text().split(|letter: char| !letter.is_alphanumeric() && !"_-".contains(letter));
                outline.imported.extend(parts.filter(|part| !part.is_empty()).map(id));
            }
            _ if !is_test && results::reads_the_machine(code, node) => mentions.push(id(results::MACHINE)),
            Act::Nothing => doctests.extend(doctest(node)),
            Act::Class { name, bases } => {
                let bases = bases.into_iter().flat_map(Node::subtree).filter_map(|base| code.name(base));
                outline.bases.extend(bases.filter(|base| *base != "object").map(|base| (id(name), id(base))));
                outline.classes.push(id(name));
            }
            _ if import.is_some_and(|import| import.contains(node)) => {}
            Act::Name | Act::Member { .. } if is_test || may_be_called(code, node) => {
                mentions.extend(code.name(node).map(id));
            }
            Act::Literal(Literal::Text(_)) | Act::Pair { .. } | Act::Collection if is_test => {
                numbers.extend(boundary_tests::written_length(code, node));
                mentions.extend(boundary_tests::replaced_constant(code, node).map(id));
            }
            Act::Literal(Literal::Number(_)) | Act::Negative(_) | Act::Arithmetic { .. } if is_test => {
                numbers.extend(code.number(node).map(number_id));
            }
            _ => {}
        }
    }
    for (unit, (mentions, numbers)) in outline.units.iter_mut().zip(uses) {
        (unit.mentions, unit.numbers) = (sorted(mentions).into(), sorted(numbers).into());
    }
    outline.units.extend(doctests);
    outline.imported = sorted(outline.imported);
    (outline, homes)
}

pub fn sorted(mut ids: Vec<Id>) -> Vec<Id> {
    ids.sort_unstable();
    ids.dedup();
    ids
}

fn may_be_called<'a>(code: &Code<'a>, node: Node<'a>) -> bool {
    match (code.act(node), code.act(code.user(node).0)) {
        (_, Act::Call { .. }) => true,
        (Act::Member { object, .. }, Act::Member { .. }) if matches!(code.act(object), Act::This) => false,
        (Act::Member { object, .. }, _) => matches!(code.act(object), Act::This),
        (_, Act::Pair { .. } | Act::Collection) => true,
        _ => code.call_given(node).is_some(),
    }
}

fn unit<'a>(code: &Code<'a>, node: Node<'a>, act: Act<'a>) -> Option<Unit> {
    match act {
        Act::Function { name, body, returns } if !name.is_empty() => {
            let class = code.class_of(node).and_then(|class| code.name(class)).map(id);
            let is_named = !matches!(code.conduct.role(node), Role::Constructor | Role::Implicit);
            let returns = result(code, node, body, returns);
            let unit = Unit {
                name: if is_named { Some(id(name)) } else { class },
                class,
                returns,
                size: body.subtree().len() as u32,
                ..Unit::default()
            };
            Some(if code.is_test(node) {
                let shows = survivors::shown(code, node, name);
                Unit {
                    name: unit.name.filter(|_| !FIXTURES.starts(name)),
                    kind: Kind::Support,
                    shows,
                    ..unit
                }
            } else {
                unit
            })
        }
        Act::Assign { target, value, .. } if code.is_test(node) && code.function_of(node).is_none() => {
            let name = code.name(target).filter(|_| !matches!(code.act(value), Act::Function { .. }))?;
            Some(Unit { name: Some(id(name)), kind: Kind::Support, ..Unit::default() })
        }
        _ => None,
    }
}

fn result<'a>(code: &Code<'a>, function: Node<'a>, body: Node<'a>, declared: &str) -> Returns {
    let returned = code.within(body).filter_map(|(node, act)| match act {
        Act::Return(value) if code.function_of(node) == Some(function) => value,
        _ => None,
    });
    let implied = Some(body).filter(|body| !matches!(code.act(*body), Act::Block));
    let values: Vec<_> = returned.chain(implied).map(|value| code.bare(value)).collect();
    if disposable_leak::is_disposable(code, function, declared, &values) {
        Returns::Disposable
    } else if Vocabulary("bool boolean is").is_in(declared)
        || values.iter().any(|value| is_verdict(code, *value))
        || values.last().is_some_and(|value| is_verdict(code, origin(code, function, *value)))
    {
        Returns::Bool
    } else if values.is_empty() && (declared.is_empty() || Vocabulary("void none").is_in(declared)) {
        Returns::Nothing
    } else if results::are_relayed(code, &values) {
        Returns::Stored
    } else if results::are_records(code, function, &values) {
        Returns::Record
    } else if results::are_data(code, function, declared, &values) {
        Returns::Data
    } else if results::are_stored(code, function, &values) {
        Returns::Stored
    } else {
        Returns::Value
    }
}

fn is_verdict<'a>(code: &Code<'a>, value: Node<'a>) -> bool {
    const TESTS: Vocabulary =
        Vocabulary("bool boolean any all some every test isinstance starts startswith ends endswith");
    match code.act(value) {
        Act::Literal(Literal::Bool(_)) | Act::Comparison | Act::Not(_) | Act::Logic { is_and: true, .. } => {
            true
        }
        Act::Logic { left, .. } => matches!(code.act(left), Act::Comparison | Act::Not(_)),
        Act::If { .. } => {
            value.named_children().any(|part| matches!(code.act(part), Act::Literal(Literal::Bool(_))))
        }
        _ => code.call(value).is_some_and(|call| results::is_question(call.name) || TESTS.starts(call.name)),
    }
}
