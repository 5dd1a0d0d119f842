//! `claimant remediate`.

use claimant_remediation::{Options, no_sign_off, remediate, status};
use claimant_workspace::conclusion::Conclusion;

use super::Context;
use crate::progress::Bar;
use crate::report;

const EXAMPLES: &str = "Examples:
  claimant remediate                    pin what the signed-off units leave untested; it needs no model
  claimant remediate --provider agent   hand what is left to a command from claimant.yaml
  claimant remediate --status           where each unit stands
  git merge claimant/remediate          take the fixes, once you have read them";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Try only these units [default: all that are signed off]
    #[arg(value_name = "UNIT")]
    units: Vec<String>,

    /// What makes the fixes [default: `provider` under `remediate` in claimant.yaml, else `builtin`]
    #[arg(long, value_name = "NAME")]
    provider: Option<String>,

    /// Also try the units at which this provider has fallen short before
    #[arg(long)]
    retry: bool,

    /// Show where each unit stands, and try nothing
    #[arg(long, conflicts_with_all = ["units", "provider", "retry"])]
    status: bool,
}

impl Args {
    pub fn run(&self, context: &Context<'_>) -> anyhow::Result<Conclusion> {
        let status = if self.status {
            status(&context.workspace)?.ok_or_else(no_sign_off)?
        } else {
            let options =
                Options { units: self.units.clone(), provider: self.provider.clone(), retry: self.retry };
            remediate(&context.workspace, context.adapters, &options, &Bar::default())?
        };
        report::print(context.format, || report::remediate::text(&status), || &status)?;
        Ok(status.conclusion())
    }
}
