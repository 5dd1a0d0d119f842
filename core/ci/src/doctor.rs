//! `doctor`: whether each check would accept its settings, and then what each project would run with.

use claimant_claims::doctor::{self, Checkup, Health};
use claimant_gates::catalogue::Catalogue;
use claimant_gates::policy::Policy;
use claimant_languages::Adapters;
use claimant_spec::Homes;
use claimant_workspace::problem::Problem;
use claimant_workspace::project::Workspace;

use crate::run::Settings;

pub fn examine(workspace: &Workspace, adapters: &Adapters) -> Vec<Checkup> {
    let config = &workspace.config;
    let refusals = [
        Policy::of(config, &Catalogue::of(adapters)).err(),
        claimant_mutation::Settings::read(config).err(),
        Homes::find(workspace).err(),
        Settings::read(config).err(),
    ];
    let broken = |problem: Problem| Checkup {
        project: ".".into(),
        subject: "settings".into(),
        health: Health::Broken,
        detail: problem.to_string(),
    };
    let settings = claimant_mutation::Settings::read(config).unwrap_or_default();
    let projects = doctor::examine(workspace, adapters, |project, adapter| {
        claimant_mutation::test_runner(workspace, adapters, &settings, project, adapter)
    });
    refusals.into_iter().flatten().map(broken).chain(projects).collect()
}
