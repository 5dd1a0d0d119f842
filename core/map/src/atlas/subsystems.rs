//! The folders of the product, each with what it needs, where it is entered and its traps.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use claimant_contract::DefinitionKind;
use claimant_workspace::problem::Place;
use claimant_workspace::wording::counted;
use foldhash::HashMap;

use super::{Atlas, Spot};
use crate::item::{Class, Item};
use crate::map::{Dependency, EntryPoint, File, Subsystem, Trap};
use crate::risk;

const MOST_ENTRY_POINTS: usize = 8;

/// Why a definition is an entry point, the best reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Way<'a> {
    Started,
    UsedFrom(Reverse<usize>),
    OfferedBy(&'a str),
    Unused,
}

pub fn subsystem_of(file: &str) -> &str {
    file.rsplit_once('/').map_or(".", |(folder, _)| folder)
}

/// Those of `files`, the riskiest first.
pub fn subsystems(atlas: &Atlas, files: &[File], items: &[Item]) -> Vec<Subsystem> {
    let mut members = BTreeMap::<_, Vec<_>>::new();
    for file in files.iter().filter(|file| !file.is_test) {
        members
            .entry(file.subsystem.as_str())
            .or_default()
            .extend(atlas.position(&file.path).map(|at| (at, file)));
    }
    let (mut entries, mut traps) = (entry_points(atlas), HashMap::<_, Vec<_>>::default());
    for item in items.iter().filter(|item| matches!(item.class, Class::Trap | Class::SilentFailure)) {
        let (rule, message) = (item.finding.rule.clone(), item.finding.message.clone());
        let trap = Trap { rule, message, place: Place::new(&item.file, item.line) };
        traps.entry(subsystem_of(&item.file)).or_default().push(trap);
    }
    let subsystem = |(name, members): (&str, Vec<(usize, &File)>)| {
        let commits = members.iter().flat_map(|(_, file)| atlas.churn.of_file(&file.path));
        Subsystem {
            name: name.to_owned(),
            files: members.len(),
            lines: members.iter().map(|(_, file)| file.lines).sum(),
            churn: BTreeSet::from_iter(commits).len(),
            risk: risk::rounded(members.iter().map(|(_, file)| file.risk).sum()),
            depends_on: dependencies(atlas, members.iter().map(|(at, _)| *at)),
            entry_points: entries.remove(name).unwrap_or_default(),
            traps: traps.remove(name).unwrap_or_default(),
        }
    };
    let mut subsystems: Vec<_> = members.into_iter().map(subsystem).collect();
    subsystems.sort_by(|one, other| other.risk.total_cmp(&one.risk));
    subsystems
}

fn dependencies(atlas: &Atlas, members: impl Iterator<Item = usize>) -> Vec<Dependency> {
    let mut found = BTreeMap::new();
    for at in members {
        let path = &atlas.sheets[at].path;
        for (other, line) in &atlas.links[at].needs {
            let name = subsystem_of(&atlas.sheets[*other].path);
            let first =
                || Dependency { subsystem: name.to_owned(), imports: 0, place: Place::new(path, *line) };
            if name != subsystem_of(path) {
                found.entry(name).or_insert_with(first).imports += 1;
            }
        }
    }
    found.into_values().collect()
}

/// By subsystem.
fn entry_points(atlas: &Atlas) -> HashMap<&str, Vec<EntryPoint>> {
    let mut ways = BTreeMap::new();
    for (spot, way) in ways_in(atlas) {
        let (sheet, definition) = (&atlas.sheets[spot.sheet], spot.definition(&atlas.sheets));
        let is_code = matches!(definition.kind, DefinitionKind::Function | DefinitionKind::Class);
        if is_code && !sheet.is_test {
            ways.entry(spot).and_modify(|best: &mut Way<'_>| *best = way.min(*best)).or_insert(way);
        }
    }
    let mut ranked: Vec<_> = ways.into_iter().map(|(spot, way)| (way, spot)).collect();
    ranked.sort_unstable();
    let mut entries = HashMap::<_, Vec<_>>::default();
    for (way, spot) in ranked {
        let sheet = &atlas.sheets[spot.sheet];
        let listed = entries.entry(subsystem_of(&sheet.path)).or_default();
        if listed.len() < MOST_ENTRY_POINTS {
            let why = match way {
                Way::Started => "runs when its file is started".to_owned(),
                Way::UsedFrom(Reverse(files)) => {
                    format!("used by {} of other subsystems", counted(files, "file"))
                }
                Way::OfferedBy(file) => format!("exported by {file}"),
                Way::Unused => "public, in a file that nothing here imports".to_owned(),
            };
            let place = Place::new(&sheet.path, spot.definition(&atlas.sheets).span.line);
            listed.push(EntryPoint { key: sheet.key(spot.part), why, place });
        }
    }
    entries
}

fn ways_in(atlas: &Atlas) -> Vec<(Spot, Way<'_>)> {
    let mut ways: Vec<_> = atlas.offered().map(|(spot, sheet)| (spot, Way::OfferedBy(&sheet.path))).collect();
    let mut users = HashMap::<Spot, usize>::default();
    for (at, (sheet, links)) in atlas.sheets.iter().zip(&atlas.links).enumerate().filter(|it| !it.1.0.is_test)
    {
        let is_abroad =
            |spot: &&Spot| subsystem_of(&atlas.sheets[spot.sheet].path) != subsystem_of(&sheet.path);
        let used = links.parts.iter().flatten().chain(&links.on_load).chain(&links.on_start);
        for spot in BTreeSet::from_iter(used.filter(|_| sheet.is_product).filter(is_abroad)) {
            *users.entry(*spot).or_default() += 1;
        }
        let unguarded = links.on_load.iter().filter(|_| sheet.used_by == 0);
        let started = links.on_start.iter().chain(unguarded).filter(|spot| spot.sheet == at);
        ways.extend(started.map(|spot| (*spot, Way::Started)));
        let definitions = sheet.sketch.index.definitions.iter().enumerate().filter(|_| sheet.used_by == 0);
        for (part, definition) in definitions {
            let way = if definition.name == "main" { Way::Started } else { Way::Unused };
            let is_public = !definition.private && !definition.name.contains('.');
            ways.extend((way == Way::Started || is_public).then_some((Spot { sheet: at, part }, way)));
        }
    }
    ways.extend(users.into_iter().map(|(spot, files)| (spot, Way::UsedFrom(Reverse(files)))));
    ways
}
