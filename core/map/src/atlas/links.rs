//! What one file's names and imports mean, among the workspace's files.

use std::collections::BTreeMap;

use claimant_contract::DefinitionKind;
use claimant_syntax::Index;
use foldhash::{HashMap, HashSet};

use super::sketch::Uses;
use super::{Sheet, Spot};

#[derive(Default)]
pub struct Links {
    /// What each of its definitions uses.
    pub parts: Vec<Vec<Spot>>,
    pub on_load: Vec<Spot>,
    pub on_start: Vec<Spot>,
    pub in_tests: Vec<Spot>,
    /// What it imports only for others to take.
    pub passed_on: Vec<Spot>,
    /// The files that run because it does, each with the line that asks for it.
    pub loads: Vec<(usize, u32)>,
    /// The other files that its code needs, inline tests aside, each with the first line that does.
    pub needs: BTreeMap<usize, u32>,
}

pub struct Linker<'a> {
    pub sheets: &'a [Sheet],
    pub index: &'a Index,
    /// The sheets of the index's project, by their paths in it.
    pub positions: &'a HashMap<&'a str, usize>,
}

impl<'a> Linker<'a> {
    pub fn link(&self, at: usize) -> Links {
        let (sheet, mut links) = (&self.sheets[at], Links::default());
        let (sketch, mut known) = (&sheet.sketch, HashMap::default());
        let mut resolve = |uses: &'a Uses, is_needed: bool| -> Vec<Spot> {
            let spots = uses.names.iter().filter_map(|(name, line)| {
                let spot = (*known.entry(name.as_str()).or_insert_with(|| self.meaning(sheet, name)))?;
                if is_needed {
                    links
                        .needs
                        .entry(spot.sheet)
                        .and_modify(|first| *first = *line.min(first))
                        .or_insert(*line);
                }
                Some(spot)
            });
            spots.collect()
        };
        let parts = sketch.parts.iter().map(|part| resolve(&part.uses, true)).collect();
        let (on_load, on_start) = (resolve(&sketch.on_load, true), resolve(&sketch.on_start, true));
        let in_tests = resolve(&sketch.in_tests, sheet.is_test);

        let used: HashSet<_> = known.keys().filter_map(|name| name.split('.').next()).collect();
        let locals = sketch.index.imports.iter().filter_map(|import| import.local.as_deref());
        let passed_on = locals.filter(|local| !sheet.is_test && !used.contains(local));
        let passed_on = passed_on.filter_map(|local| self.meaning(sheet, local)).collect();
        self.add_loads(at, &mut links);
        links.needs.remove(&at);
        Links { parts, on_load, on_start, in_tests, passed_on, ..links }
    }

    fn meaning(&self, sheet: &Sheet, dotted: &str) -> Option<Spot> {
        let (file, part) = self.index.position_from(sheet.inside(), dotted)?;
        let spot = Spot { sheet: *self.positions.get(file)?, part };
        // A file that could not be read for its sketch may have been read since.
        (part < self.sheets[spot.sheet].sketch.parts.len()).then_some(spot)
    }

    fn add_loads(&self, at: usize, links: &mut Links) {
        let sheet = &self.sheets[at];
        for (import, line) in &sheet.sketch.loads {
            let loaded = self.index.imported(sheet.inside(), import);
            let Some(&other) = loaded.and_then(|file| self.positions.get(file.as_str())) else { continue };
            links.needs.entry(other).and_modify(|first| *first = *line.min(first)).or_insert(*line);
            let is_type = |spot: Spot| spot.definition(self.sheets).kind == DefinitionKind::Type;
            let is_erased =
                import.local.as_ref().and_then(|local| self.meaning(sheet, local)).is_some_and(is_type);
            if other != at && !is_erased {
                links.loads.push((other, *line));
            }
        }
    }
}
