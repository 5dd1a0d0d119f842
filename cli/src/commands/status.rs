//! `claimant status`.

use claimant_gates::status::status;
use claimant_workspace::conclusion::Conclusion;

use super::Context;
use crate::report;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  claimant status

Modes are set in claimant.yaml, for example:
  gates:
    silent-failure: block
    cohesion: off
    paths:
      legacy/: {silent-failure: warn}")]
pub struct Args {}

impl Args {
    pub fn run(&self, context: &Context<'_>) -> anyhow::Result<Conclusion> {
        let status = status(&context.workspace, context.adapters)?;
        report::print(context.format, || report::check::status::text(&status), || &status)?;
        Ok(Conclusion::Passed)
    }
}
