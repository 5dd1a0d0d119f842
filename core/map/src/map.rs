//! The map, as plain data. Paths are from the workspace's root.

use claimant_workspace::finding::Findings;
use claimant_workspace::problem::Place;
use serde::{Deserialize, Serialize};

use crate::atlas::{Sheet, subsystem_of, subsystems};
use crate::carve::carve;
use crate::item::{Class, Item};
use crate::risk;
use crate::roadmap::Decided;
use crate::sweep::{Presence, Stage, Sweep};
use crate::unit::Unit;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Map {
    /// The riskiest first. Each finding is in one of them.
    pub units: Vec<Unit>,
    /// The riskiest first.
    pub subsystems: Vec<Subsystem>,
    /// Every source file that was mapped, by path.
    pub files: Vec<File>,
    pub stages: Vec<Stage>,
    /// The files and folders that it was narrowed to, if any.
    pub paths: Vec<String>,
    /// How many commits were read for churn.
    pub commits: usize,
    /// The fingerprints of the roadmap's findings that were looked for again, and are gone.
    pub gone: Vec<String>,
    /// The ids of the roadmap's units whose findings are all gone.
    pub resolved: Vec<String>,
    /// What an agent suggests. Nothing else in the map depends on it.
    pub proposals: Vec<Proposal>,
    /// Why the agent's other suggestions were turned down.
    pub rejected: Vec<String>,
}

/// A folder of source files.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subsystem {
    /// Its path, or `.`.
    pub name: String,
    pub files: usize,
    pub lines: usize,
    /// How many commits changed it.
    pub churn: usize,
    pub risk: f64,
    pub depends_on: Vec<Dependency>,
    pub entry_points: Vec<EntryPoint>,
    pub traps: Vec<Trap>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dependency {
    pub subsystem: String,
    /// How many pairs of files import one from the other.
    pub imports: usize,
    /// The first of them.
    #[serde(flatten)]
    pub place: Place,
}

/// Where the rest of the code, or the outside, comes in.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EntryPoint {
    pub key: String,
    /// Such as `used by 3 files of other subsystems`.
    pub why: String,
    #[serde(flatten)]
    pub place: Place,
}

/// A finding that whoever reads the code should know of first.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trap {
    pub rule: String,
    pub message: String,
    #[serde(flatten)]
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct File {
    pub path: String,
    pub subsystem: String,
    pub is_test: bool,
    /// Its size.
    pub lines: usize,
    /// Of all its findings together.
    pub risk: f64,
    pub findings: usize,
    /// How many commits changed it.
    pub churn: usize,
    /// How many files, tests aside, import it.
    pub used_by: usize,
    /// From 0 to 1: the share of its functions' lines that a test, a claim or a grade vouches for.
    pub evidence: f64,
    /// From 0 to 1: its mutation score, if one still stands.
    pub grade: Option<f64>,
}

/// What an agent suggests. It is only ever shown.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "proposed", rename_all = "snake_case")]
pub enum Proposal {
    Note {
        file: String,
        line: u32,
        text: String,
    },
    /// `finding` is a fingerprint.
    Class {
        finding: String,
        class: Class,
        rationale: String,
    },
    Drop {
        finding: String,
        #[serde(default)]
        rationale: String,
    },
}

impl Map {
    pub(crate) fn of(sweep: Sweep, decided: &Decided) -> Self {
        let is_gone = |item: &Item| sweep.presence(item) == Presence::Gone;
        let gone = decided.units().flat_map(|unit| &unit.findings).filter(|item| is_gone(item));
        let gone = gone.map(|item| item.id().to_owned()).collect();
        let resolved = decided.units().filter(|unit| unit.findings.iter().all(is_gone));
        let resolved = resolved.map(|unit| unit.id.clone()).collect();
        let sheets = sweep.atlas.sheets.iter().filter(|sheet| sweep.holds(&sheet.path));
        let files: Vec<_> = sheets.map(|sheet| File::of(sheet, &sweep)).collect();

        let Sweep { items, stages, atlas, paths, grades, .. } = sweep;
        let context = |file: &str| {
            let reasons = |sheet| risk::reasons(&atlas, sheet, grades.get(file).copied());
            atlas.sheet(file).map(reasons).unwrap_or_default()
        };
        let (subsystems, commits) = (subsystems(&atlas, &files, &items), atlas.churn.commits);
        let units = carve(items, context);
        // Its many small parts need not be freed before the answer is given.
        rayon::spawn(|| drop(atlas));
        Self { units, subsystems, files, stages, paths, commits, gone, resolved, ..Self::default() }
    }

    /// The riskiest first.
    pub fn findings(&self) -> Findings {
        let found = self.units.iter().flat_map(|unit| &unit.findings).map(|item| item.finding.clone());
        Findings { source: "map".into(), found: found.collect(), passed: Vec::new() }
    }
}

impl File {
    fn of(sheet: &Sheet, sweep: &Sweep) -> Self {
        let from_here = &sweep.items[sweep.items.partition_point(|item| item.file < sheet.path)..];
        let own = &from_here[..from_here.partition_point(|item| item.file == sheet.path)];
        Self {
            path: sheet.path.clone(),
            subsystem: subsystem_of(&sheet.path).to_owned(),
            is_test: sheet.is_test,
            lines: sheet.lines(),
            risk: risk::of_all(own),
            findings: own.len(),
            churn: sweep.atlas.churn.of_file(&sheet.path).len(),
            used_by: sheet.used_by,
            evidence: risk::rounded(sheet.evidence()),
            grade: sweep.grades.get(&sheet.path).copied(),
        }
    }
}
