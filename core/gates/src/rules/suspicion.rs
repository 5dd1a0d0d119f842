//! Leaks that count only if their owner is there for others to use, and is not part of a program's own wiring.

use claimant_syntax::Node;
use claimant_syntax::conduct::Act;
use serde::{Deserialize, Serialize};

use super::Note;
use super::code::Code;
use super::lifetimes::owner;
use super::outline::Kind;
use super::words::{Id, Vocabulary, id};
use super::world::World;

/// A file that imports this many of its project's others puts a program together.
const ENTRY_IMPORTS: usize = 3;

/// A finding, and what would excuse it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Suspicion {
    unless_used: Option<Offered>,
    pub note: Note,
}

/// An owner that shows no end. If the project itself sets it up, that is taken to be for good. If it is there for
/// others to use, they have no way to undo it.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Offered {
    name: Id,
    /// Whether its name alone tells that it is meant.
    is_distinct: bool,
    /// Whoever imports its file has it, under any name.
    is_default: bool,
    /// To extend a class of the project is to plug into it.
    bases: Vec<Id>,
}

impl Suspicion {
    /// Nothing, if the owner is not seen to be outlived, and is not there for others to use either.
    pub fn new<'a>(code: &Code<'a>, node: Node<'a>, is_outlived: bool, note: Note) -> Option<Self> {
        let unless_used = if is_outlived { None } else { Some(offered(code, owner(code, node))?) };
        Some(Self { unless_used, note })
    }

    pub fn stands(&self, world: &World, file: u32) -> bool {
        let Some(owner) = &self.unless_used else { return true };
        let mut others = (0..world.files.len() as u32).filter(|other| *other != file);
        let is_entry =
            others.clone().filter(|other| world.imports(file, *other)).nth(ENTRY_IMPORTS - 1).is_some();
        let uses_it = |other: u32| {
            let outline = &world.files[other as usize].facts.outline;
            let calls_it = || outline.units.iter().any(|unit| unit.mentions(owner.name));
            outline.units.first().is_some_and(|top| top.kind == Kind::Source)
                && (outline.imported.binary_search(&owner.name).is_ok()
                    || owner.is_default && world.imports(other, file)
                    || owner.bases.iter().any(|base| outline.classes.contains(base))
                    || (owner.is_distinct || world.imports(other, file)) && calls_it())
        };
        !is_entry && !others.any(uses_it)
    }
}

/// A definition at the top of its file, which the file does nothing with but export.
fn offered<'a>(code: &Code<'a>, owner: Node<'a>) -> Option<Offered> {
    let name = code.name(owner).filter(|name| *name != "exports")?;
    let is_export = |target: Node<'a>| Vocabulary("exports").is_in(target.text());
    let is_inner = |(_, act)| match act {
        Act::Assign { target, .. } => matches!(code.act(target), Act::Member { .. }) && !is_export(target),
        _ => matches!(act, Act::Function { .. } | Act::Call { .. } | Act::Collection),
    };
    let is_use = |user: Node<'a>| {
        code.around(user).any(|(_, act)| match act {
            Act::Assign { target, value, .. } => value.contains(user) && !is_export(target),
            Act::Class { bases, .. } => bases.is_some_and(|bases| bases.contains(user)),
            _ => matches!(act, Act::Call { .. }),
        })
    };
    let names = code.within(code.root).filter(|(node, act)| matches!(act, Act::Name) && node.text() == name);
    let mut users = names.map(|(node, _)| node).filter(|it| !owner.contains(*it) && !code.is_test(*it));
    if code.around(owner).any(is_inner) || users.any(is_use) {
        return None;
    }
    let bases = if let Act::Class { bases, .. } = code.act(owner) { bases } else { None };
    let bases =
        bases.into_iter().flat_map(Node::subtree).filter_map(|base| code.name(base)).map(id).collect();
    let is_default = owner.previous().is_some_and(|keyword| keyword.kind() == "default");
    Some(Offered { name: id(name), is_default, is_distinct: name.contains(char::is_uppercase), bases })
}
