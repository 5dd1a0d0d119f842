//! Gathers what every check has to say, and knows where each of them looked.

use std::path::PathBuf;

use claimant_languages::Adapters;
use claimant_workspace::progress::Progress;
use claimant_workspace::project::Workspace;
use serde::{Deserialize, Serialize};

use crate::item::{Item, Source};

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// From the folder that claimant was started in. They narrow what is reported and graded, never what is read.
    pub paths: Vec<PathBuf>,
    /// Runs the project's tests against mutants. Without it no user code runs, and only standing results count.
    pub grade: bool,
}

pub struct Sweep {
    /// By file and line.
    pub items: Vec<Item>,
    pub stages: Vec<Stage>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    pub source: Source,
    pub state: StageState,
    pub findings: usize,
    /// Why it was idle, or failed.
    pub detail: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StageState {
    Ran,
    /// It had nothing to read.
    Idle,
    Failed,
}

/// What a sweep says of a finding of an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    Found,
    /// Its stage looked there again, and does not find it.
    Gone,
    /// Its stage did not look: it failed, its gate is off, the file does not parse, or no grade stands.
    Unknown,
}

/// A stage that fails is recorded, and the others go on.
pub fn sweep(
    _workspace: &Workspace,
    _adapters: &Adapters,
    _options: &Options,
    _progress: &dyn Progress,
) -> anyhow::Result<Sweep> {
    anyhow::bail!("the sweep is not built yet")
}

impl Sweep {
    pub fn presence(&self, item: &Item) -> Presence {
        if self.items.iter().any(|it| it.id() == item.id()) { Presence::Found } else { Presence::Unknown }
    }
}
