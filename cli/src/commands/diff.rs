//! `claimant diff`.

use claimant_claims::diff::diff;
use claimant_workspace::conclusion::Conclusion;

use super::Context;
use crate::report;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  claimant diff              since the last commit
  claimant diff origin/main  since a branch")]
pub struct Args {
    /// The commit, branch or tag to compare the working tree with
    #[arg(value_name = "REV", default_value = "HEAD")]
    revision: String,
}

impl Args {
    pub fn run(&self, context: &Context<'_>) -> anyhow::Result<Conclusion> {
        let (diff, revision) = (diff(&context.workspace, context.adapters, &self.revision)?, &self.revision);
        report::with_findings(
            context,
            || report::diff::text(&diff, revision),
            || report::diff::json(&diff, revision),
            || vec![diff.findings()],
        )?;
        Ok(Conclusion::passed_if(!diff.has_losses()))
    }
}
