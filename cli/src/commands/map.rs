//! `claimant map`.

use std::path::PathBuf;

use claimant_map::sweep::Options;
use claimant_map::{draw, draw_with_agent};
use claimant_workspace::conclusion::Conclusion;

use super::Context;
use crate::progress::Bar;
use crate::report;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  claimant map                     where the risk is; it runs none of your code
  claimant map src/cart --grade    one folder, with the mutants that its tests miss
  claimant map --all               every unit, subsystem and trap

Then decide on the units with `claimant roadmap`.")]
pub struct Args {
    /// Map only these files and folders
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Run the tests against mutants first [default: use the results that still stand]
    #[arg(long)]
    grade: bool,

    /// Run the command under `map: {agent: ...}` in claimant.yaml, and show what it proposes
    #[arg(long)]
    agent: bool,

    /// Show everything, and not just the riskiest
    #[arg(long)]
    all: bool,
}

impl Args {
    pub fn run(&self, context: &Context<'_>) -> anyhow::Result<Conclusion> {
        let options = Options { paths: self.paths.clone(), grade: self.grade };
        let draw = if self.agent { draw_with_agent } else { draw };
        let map = draw(&context.workspace, context.adapters, &options, &Bar::default())?;
        report::with_findings(
            context,
            || report::map::text(&map, self.all),
            || &map,
            || vec![map.findings()],
        )?;
        Ok(Conclusion::Passed)
    }
}
