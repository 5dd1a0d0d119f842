//! The gates themselves. Each file is examined alone, and then all are judged together.

use std::collections::BTreeSet;

use claimant_contract::Span;
use claimant_syntax::{Language, Modules, Tree};
use serde::{Deserialize, Serialize};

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
    /// Markdown without headings: what, why, what it leaves alone, and a bad and a good example.
    pub explanation: &'static str,
}

pub const GATES: &[Gate] = &[];

/// All that the gates keep of one file. It depends on the file's name and text alone, and is cached.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Facts {}

pub fn examine(_language: &dyn Language, _file: &str, _tree: &Tree<'_>) -> Facts {
    Facts::default()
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

pub fn judge(_files: &[Examined<'_>], _evidence: &Evidence) -> Vec<Alarm> {
    Vec::new()
}
