//! Checking claims without recording them.

use claimant_workspace::config::Config;
use claimant_workspace::problem::{Place, Problem};
use claimant_workspace::progress::Progress;
use claimant_workspace::project::Workspace;

use crate::catalog::{Catalog, Function};
use crate::check::{Answer, Checker, Reuse, Task};
use crate::claim::Claim;
use crate::keys::Target;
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

/// The function that a key names, claimed or not, and its project. A key that no project defines is taken for an
/// installed function, or one not written yet, of the project that claims it or else of the root.
pub fn find_function<'c, 'w>(
    catalogs: &'c [Catalog<'w>],
    key: &str,
) -> Result<(&'c Catalog<'w>, Function), Problem> {
    let mut found = Vec::new();
    for catalog in catalogs {
        let (full, target) = catalog.keys().resolve(key)?;
        let by_suffix =
            || catalog.functions.values().filter(|function| function.key.ends_with(&format!(".{key}")));
        match (catalog.functions.get(&full), target) {
            (Some(claimed), _) => found.push((catalog, claimed.clone())),
            (None, Target::Elsewhere(_)) => {
                found.extend(by_suffix().map(|function| (catalog, function.clone())))
            }
            (None, target) => found.push((catalog, Function::new(&full, target, Place::default()))),
        }
    }
    if found.len() > 1 {
        let named: Vec<_> = found
            .iter()
            .map(|(catalog, function)| format!("`{}` in {}", function.key, catalog.project.name))
            .collect();
        let problem = Problem::new(format!("`{key}` is ambiguous: it names {}", named.join(" and ")));
        return Err(problem.help("write the full key, or pick the project with -C"));
    }
    found.pop().map_or_else(
        || Ok((&catalogs[0], Function::new(key, catalogs[0].keys().resolve(key)?.1, Place::default()))),
        Ok,
    )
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
