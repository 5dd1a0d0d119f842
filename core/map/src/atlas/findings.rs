//! The atlas's own findings: traps, and functions that nothing vouches for.

use claimant_workspace::finding::{Finding, Severity};
use claimant_workspace::problem::Place;
use claimant_workspace::wording::counted;

use super::cycles::cycles;
use super::sketch::length;
use super::traps::Note;
use super::{Atlas, Sheet, subsystem_of};
use crate::item::{Class, Item, Source};

/// A function this short, with no decision or calculation in it, only passes things on.
const TRIVIAL_LINES: usize = 6;
const MOST_FILES_NAMED: usize = 6;

impl Atlas {
    pub fn findings(&self) -> Vec<Item> {
        let mut items = self.import_cycles();
        for sheet in self.sheets.iter().filter(|sheet| sheet.is_product && sheet.is_sound()) {
            let effects = sheet.sketch.effects.iter().filter(|_| sheet.is_imported);
            items.extend(sheet.sketch.traps.iter().chain(effects).map(|note| sheet.item(note, Class::Trap)));
            items.extend(sheet.functions().filter_map(|at| sheet.unvouched(at)));
        }
        items
    }

    fn import_cycles(&self) -> Vec<Item> {
        let loads = |at: usize| {
            let (sheet, loads) = (&self.sheets[at], self.links[at].loads.iter());
            loads.filter(move |(other, line)| sheet.is_product && !self.names_own_package(at, *other, *line))
        };
        let edges: Vec<Vec<_>> =
            (0..self.sheets.len()).map(|at| loads(at).map(|it| it.0).collect()).collect();
        let item = |(size, way): (usize, Vec<usize>)| {
            let first = &self.sheets[way[0]];
            let paths = way[1..].iter().take(MOST_FILES_NAMED).map(|at| self.sheets[*at].path.as_str());
            let more = (way.len() > MOST_FILES_NAMED + 1).then_some("…");
            let others = paths.chain(more).collect::<Vec<_>>().join(" → ");
            let knot =
                if size > way.len() { format!("; {size} files are tied together") } else { String::new() };
            let note = Note {
                rule: "import-cycle",
                line: loads(way[0]).find(|(other, _)| *other == way[1]).map_or(1, |(_, line)| *line),
                subject: String::new(),
                message: format!("this file imports itself through {others}{knot}"),
                help: "move what they share into a file of its own, so that the order of loading cannot matter",
            };
            first.item(&note, Class::Trap)
        };
        cycles(&edges).into_iter().map(item).collect()
    }

    /// Whether the line takes no name from the package that the file is in, which is being loaded anyway.
    fn names_own_package(&self, at: usize, other: usize, line: u32) -> bool {
        let (sheet, other) = (&self.sheets[at], &self.sheets[other]);
        let is_inside = sheet.module.strip_prefix(&other.module).is_some_and(|rest| rest.starts_with('.'));
        is_inside
            && sheet.path.starts_with(subsystem_of(&other.path))
            && sheet.sketch.loads.iter().all(|(import, at)| *at != line || import.name.is_none())
    }
}

impl Sheet {
    fn item(&self, note: &Note, class: Class) -> Item {
        let place = Place::new(&self.path, note.line);
        let finding =
            Finding::new(Severity::Note, note.rule, Some(place), &note.subject, note.message.clone());
        Item::new(finding.help(note.help), Source::Atlas, class)
    }

    fn unvouched(&self, at: usize) -> Option<Item> {
        let (definition, part) = (&self.sketch.index.definitions[at], &self.sketch.parts[at]);
        let is_trivial = part.decisions == 0 && !part.computes && length(definition) <= TRIVIAL_LINES;
        if self.vouched[at] || is_trivial && self.used_by < 3 {
            return None;
        }
        let size = counted(length(definition), "line");
        let decisions = counted(part.decisions as usize, "decision");
        let note = Note {
            rule: "no-evidence",
            line: definition.span.line,
            subject: definition.name.clone(),
            message: format!("no test, claim or grade reaches `{}` ({size}, {decisions})", definition.name),
            help: "write a test of what it does today, or see what `claimant suggest` proposes for it",
        };
        let item = self.item(&note, Class::NoEvidence);
        Some(Item { risk: crate::risk::of_unvouched(part.decisions, is_trivial), ..item })
    }
}
