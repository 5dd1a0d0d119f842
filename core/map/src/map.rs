//! The map, as plain data. Paths are from the workspace's root.

use claimant_workspace::problem::Place;
use serde::{Deserialize, Serialize};

use crate::item::Class;
use crate::sweep::Stage;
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
    /// The sum of the risks of its findings.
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
        rationale: String,
    },
}
