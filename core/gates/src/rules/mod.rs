//! The gates themselves. Each file is examined alone, and then all are judged together.

mod boundary_tests;
mod changes;
mod checks;
mod cleanups;
pub mod code;
mod cohesion;
mod conditions;
mod cover_the_mirror;
mod dead_branch;
mod decisions;
mod disposable_leak;
mod doctests;
mod excuses;
mod exits;
mod handles;
mod heeded;
mod inverses;
mod kinship;
mod lifetimes;
mod listeners;
mod losses;
mod markers;
mod misphrasings;
mod no_op_paths;
mod outline;
mod pin_values;
mod reach;
mod reasons;
mod remarks;
mod resource_leak;
mod results;
mod silent_failure;
mod slips;
mod sources;
mod stakes;
mod survivors;
mod suspicion;
mod swallowed;
mod trace_requirements;
mod unset;
mod vestigial;
mod weak_checks;
pub mod words;
mod world;

use std::collections::{BTreeMap, BTreeSet};

use claimant_contract::Span;
use claimant_syntax::{Language, Modules, Tree};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use self::code::Code;
use self::words::Vocabulary;
use self::world::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    Off,
    Warn,
    Block,
}

pub struct Gate {
    pub name: &'static str,
    pub default: Mode,
    /// What it reports, in a line.
    pub summary: &'static str,
    /// What to do about a finding.
    pub help: &'static str,
    /// Markdown without headings: what, why, what it leaves alone, and a bad and a good example.
    pub explanation: &'static str,
}

pub const GATES: &[Gate] = &[
    no_op_paths::GATE,
    boundary_tests::GATE,
    dead_branch::GATE,
    cover_the_mirror::GATE,
    disposable_leak::GATE,
    silent_failure::GATE,
    vestigial::GATE,
    trace_requirements::GATE,
    pin_values::GATE,
    cohesion::GATE,
    resource_leak::GATE,
];

/// All that the gates keep of one file. It depends on the file's name and text alone, and is cached.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Facts {
    outline: outline::Outline,
    cleanups: Vec<cleanups::Cleanup>,
    limits: boundary_tests::Limits,
    dead_branches: Vec<Note>,
    holdings: cover_the_mirror::Holdings,
    dropped: Vec<disposable_leak::Dropped>,
    silences: silent_failure::Silences,
    vestiges: vestigial::Vestiges,
    labels: String,
    weak_tests: Vec<pin_values::WeakTest>,
    split: Option<Note>,
    leaks: Vec<Note>,
}

/// An alarm, before its gate and its file are added.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Note {
    line: u32,
    subject: String,
    message: String,
}

pub fn examine(language: &dyn Language, file: &str, tree: &Tree<'_>) -> Facts {
    let Some(conduct) = language.conduct() else { return Facts::default() };
    let code = &Code::new(conduct, tree, language.test_cases(file, tree), language.is_test(file));
    let (outline, homes) = outline::outline(code);
    let constants = boundary_tests::constants(code);
    let (dead, dead_branches): (Vec<_>, _) = dead_branch::examine(code, &constants).into_iter().unzip();
    Facts {
        outline,
        cleanups: cleanups::examine(code, &homes),
        limits: boundary_tests::examine(code, &homes, &constants, &dead),
        dead_branches,
        holdings: cover_the_mirror::examine(code),
        dropped: disposable_leak::examine(code),
        silences: silent_failure::examine(code),
        vestiges: vestigial::examine(code),
        labels: trace_requirements::examine(code),
        weak_tests: pin_values::examine(code),
        split: cohesion::examine(code, file),
        leaks: resource_leak::examine(code),
    }
}

/// One file of the workspace.
pub struct Examined<'a> {
    /// Its project's path from the workspace's root with a slash at the end, or nothing for the root.
    pub project: &'a str,
    /// From its project's root.
    pub file: &'a str,
    pub language: &'a dyn Language,
    /// Its language's view of its project.
    pub modules: &'a dyn Modules,
    pub facts: &'a Facts,
}

impl Examined<'_> {
    /// From the workspace's root.
    fn path(&self) -> String {
        [self.project, self.file].concat()
    }

    fn is_product(&self) -> bool {
        is_product(self.project) && is_product(self.file)
    }

    /// Whether it is product code that users run, and no fixture or script of the project's own.
    fn is_shipped(&self) -> bool {
        const ANYWHERE: Vocabulary = Vocabulary("scripts fixtures testdata test tests testing testsuite");
        const AT_THE_TOP: Vocabulary = Vocabulary("script tools contrib extra dev lab ci");
        let is_inside = self.file.rsplit('/').skip(1).any(|folder| ANYWHERE.ends(folder))
            || self.file.split_once('/').is_some_and(|(top, _)| AT_THE_TOP.has(top));
        // A fixture or a script may be a project of its own.
        let is_apart = self.project.split_once('/').is_some_and(|(top, _)| ANYWHERE.has(top));
        self.is_product() && !is_inside && !is_apart && !self.file.starts_with("setup.")
    }
}

/// Whether a file, named from its project's root, is the kind of code that tests are written for.
pub fn is_product(file: &str) -> bool {
    const ASIDES: Vocabulary =
        Vocabulary("bench benchmark benchmarks demo demos doc docs examples playground");
    !file.rsplit('/').skip(1).any(|folder| ASIDES.has(folder))
}

/// What is known from beyond the source. Paths are from the workspace's root.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// The files and lines of comparisons, and whether a test or a claim noticed when the boundary was flipped.
    pub boundaries: Vec<(String, u32, bool)>,
    pub claims: Vec<SupportedClaim>,
    pub requirements: Vec<Requirement>,
    /// The names and ids of the requirements that a scenario of the living spec proves.
    pub traced: BTreeSet<String>,
}

#[derive(Clone, Debug)]
pub struct SupportedClaim {
    /// Where the claimed function is.
    pub file: String,
    pub span: Span,
    /// Its statement and premise.
    pub statement: String,
}

#[derive(Clone, Debug)]
pub struct Requirement {
    /// Such as `REQ-12`, or a requirement's name in the living spec.
    pub id: String,
    pub file: String,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Alarm {
    pub gate: String,
    /// From the workspace's root.
    pub file: String,
    pub line: u32,
    /// Tells it from the gate's other alarms in the file, as far as names and code can. It holds no line number.
    pub subject: String,
    pub message: String,
    pub help: Option<String>,
}

pub fn judge(files: &[Examined<'_>], evidence: &Evidence) -> Vec<Alarm> {
    // Tests may be in another project than the code that they test, but not in another language.
    let mut languages = BTreeMap::<_, Vec<_>>::new();
    files.iter().for_each(|file| languages.entry(file.language.name()).or_default().push(file));
    let mut alarms = trace_requirements::judge(files, evidence);
    let worlds = languages.into_par_iter().map(|(_, files)| World::new(files));
    alarms.par_extend(worlds.flat_map_iter(|world| judge_language(&world, evidence)));
    alarms
        .sort_by(|one, other| (&one.file, one.line, &one.gate).cmp(&(&other.file, other.line, &other.gate)));
    alarms
}

fn judge_language(world: &World, evidence: &Evidence) -> Vec<Alarm> {
    let files = (0..world.files.len() as u32).into_par_iter();
    let (limits, mut alarms): (_, Vec<_>) = rayon::join(
        || boundary_tests::judge(world, evidence),
        || files.flat_map_iter(|file| judge_file(world, file)).collect(),
    );
    alarms.extend(limits.into_iter().map(|(file, note)| alarm(world, &boundary_tests::GATE, file, note)));
    alarms
}

fn alarm(world: &World, gate: &Gate, file: u32, Note { line, subject, message }: Note) -> Alarm {
    let (file, help) = (world.files[file as usize].path(), Some(gate.help.into()));
    Alarm { gate: gate.name.into(), file, line, subject, message, help }
}

fn judge_file(world: &World, file: u32) -> Vec<Alarm> {
    let (examined, mut alarms) = (world.files[file as usize], Vec::new());
    let mut raise = |gate: &Gate, notes: &mut dyn Iterator<Item = Note>| {
        alarms.extend(notes.map(|note| alarm(world, gate, file, note)));
    };
    raise(&pin_values::GATE, &mut pin_values::judge(world, file));
    if examined.is_product() {
        raise(&vestigial::GATE, &mut vestigial::judge(world, file));
        raise(&dead_branch::GATE, &mut examined.facts.dead_branches.iter().cloned());
    }
    if examined.is_shipped() {
        raise(&resource_leak::GATE, &mut examined.facts.leaks.iter().cloned());
        raise(&no_op_paths::GATE, &mut no_op_paths::judge(world, file));
        raise(&cover_the_mirror::GATE, &mut cover_the_mirror::judge(world, file));
        raise(&disposable_leak::GATE, &mut disposable_leak::judge(world, file));
        raise(&silent_failure::GATE, &mut silent_failure::judge(world, file));
        raise(&cohesion::GATE, &mut examined.facts.split.iter().cloned());
    }
    alarms
}
