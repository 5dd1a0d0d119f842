//! Checking claims without recording them.

use claimant_workspace::config::Config;
use claimant_workspace::progress::Progress;
use claimant_workspace::project::Workspace;

use crate::catalog::{Catalog, Function};
use crate::check::{Answer, Checker, Reuse, Task};
use crate::claim::Claim;
use crate::report::Checked;

#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    pub trials: Option<usize>,
    pub seed: Option<u64>,
}

impl Effort {
    pub fn config(self, workspace: &Workspace) -> Config {
        Config { seed: self.seed.unwrap_or(workspace.config.seed), ..workspace.config.clone() }
    }
}

/// What each claim's verdict would be if it had no history. No record or ruling is read or written.
pub fn run(
    workspace: &Workspace,
    catalog: &Catalog<'_>,
    claims: &[(&Function, &Claim)],
    effort: Effort,
    progress: &dyn Progress,
) -> Vec<Checked> {
    let config = effort.config(workspace);
    let task = |&(function, claim)| {
        Task::new(catalog, function, claim, &catalog.reach(function), None, &config, effort.trials)
    };
    let tasks: Vec<_> = claims.iter().map(task).collect();
    let answers = Checker { workspace, config: &config, reuse: Reuse::default(), progress }.run(&tasks);
    let checked = |(&(function, claim), Answer { ruling, rerun }): (&(&Function, &Claim), _)| Checked {
        rerun,
        ..Checked::unrecorded(catalog, function, claim.clone(), ruling)
    };
    claims.iter().zip(answers).map(checked).collect()
}
