//! `status`: the gates, their modes, and the size of the baseline.

use claimant_languages::Adapters;
use claimant_workspace::problem::Problem;
use claimant_workspace::project::Workspace;
use serde::Serialize;

use crate::baseline::Baseline;
use crate::catalogue::{Catalogue, Listed};
use crate::policy::{PathRule, Policy};
use crate::requirements::RequirementSource;
use crate::rules::Mode;

#[derive(Serialize)]
pub struct Status<'a> {
    pub gates: Vec<Standing<'a>>,
    /// Those that guard the run itself.
    pub upkeep: Vec<Standing<'a>>,
    pub paths: Vec<PathRule>,
    pub requirements: RequirementSource,
    /// How many findings the baseline holds.
    pub baseline: usize,
}

#[derive(Serialize)]
pub struct Standing<'a> {
    #[serde(flatten)]
    pub gate: Listed<'a>,
    pub mode: Mode,
    pub baselined: usize,
}

pub fn status<'a>(workspace: &Workspace, adapters: &'a Adapters) -> Result<Status<'a>, Problem> {
    let catalogue = Catalogue::of(adapters);
    let Policy { modes, paths, requirements } = Policy::of(&workspace.config, &catalogue)?;
    let Baseline(entries) = Baseline::read(&Baseline::home(workspace))?;
    let standing = |gate: Listed<'a>| Standing {
        mode: modes[gate.name],
        baselined: entries.iter().filter(|entry| entry.gate == gate.name).count(),
        gate,
    };
    let (upkeep, gates) = catalogue.0.into_iter().map(standing).partition(|it| it.gate.is_upkeep());
    Ok(Status { gates, upkeep, paths, requirements, baseline: entries.len() })
}
