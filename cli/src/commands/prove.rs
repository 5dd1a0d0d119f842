//! `claimant prove`.

use claimant_mutation::prove::prove;
use claimant_workspace::conclusion::Conclusion;

use super::Context;
use super::grade::ScopeArgs;
use crate::progress::Bar;
use crate::report;
use crate::report::grade::{json, text};

const EXAMPLES: &str = "Examples:
  claimant prove                   is each limit tested at its very value?
  claimant prove --since main      only the comparisons that have changed";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    scope: ScopeArgs,
}

impl Args {
    pub fn run(&self, context: &Context<'_>) -> anyhow::Result<Conclusion> {
        let proved = prove(&context.workspace, context.adapters, &self.scope.options(), &Bar::default())?;
        report::with_findings(
            context,
            || text::proved(&proved),
            || json::proved(&proved),
            || vec![proved.findings()],
        )?;
        Ok(proved.conclusion())
    }
}
