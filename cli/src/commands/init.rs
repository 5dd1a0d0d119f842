//! `claimant init`.

use claimant_claims::init::init;
use claimant_gates::setup::{install_hooks, write_constitution};
use claimant_map::skills;
use claimant_spec::Spec;
use claimant_workspace::conclusion::Conclusion;

use super::Context;
use crate::report::{self, init::Outcome};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  claimant init                          find the projects, and adopt their property tests
  claimant init --hook --constitution    also check each commit, and write the rules down
  claimant init --agents                 also teach coding agents the method")]
pub struct Args {
    /// Install a pre-commit hook that runs `check --staged` and, if there is a living spec, a pre-push hook that
    /// runs `spec touched`
    #[arg(long)]
    hook: bool,

    /// Write the rules that the gates enforce, for people and agents, to .claimant/constitution.md
    #[arg(long)]
    constitution: bool,

    /// Install skills for coding agents in .claude/skills, and point to them from AGENTS.md
    #[arg(long)]
    agents: bool,
}

impl Args {
    pub fn run(&self, context: &Context<'_>) -> anyhow::Result<Conclusion> {
        let Context { workspace, adapters, format, .. } = context;
        let initialised = init(workspace, adapters)?;
        let constitution = self.constitution.then(|| write_constitution(workspace, adapters)).transpose()?;
        let install = || install_hooks(workspace, Spec::exists(workspace));
        let hooks = self.hook.then(install).transpose()?.unwrap_or_default();
        let agents = self.agents.then(|| skills::install(workspace)).transpose()?.unwrap_or_default();
        let outcome = Outcome { initialised, hooks, constitution, agents };
        report::print(*format, || report::init::render(&outcome), || &outcome)?;
        Ok(Conclusion::Passed)
    }
}
