//! `claimant check`.

use std::path::PathBuf;

use claimant_evidence::check;
use claimant_gates::catalogue::Catalogue;
use claimant_gates::check::{Extent, Request};
use claimant_workspace::conclusion::Conclusion;

use super::Context;
use crate::args::Format;
use crate::report;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  claimant check                          every gate that is on, over all languages
  claimant check src --gate vestigial     one gate, in one folder
  claimant check --since origin/main      only what this branch brings
  claimant check --update-baseline        accept today's findings, so that only new ones fail
  claimant check --explain pin-values     what a gate reports, and why

To waive a finding, write `claimant-ignore[GATE]: reason` in a comment on or above its line.")]
pub struct Args {
    /// Report only on these files and folders
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// Run only this gate, as `warn` if it is off; may be repeated
    #[arg(long = "gate", value_name = "NAME", value_delimiter = ',')]
    gates: Vec<String>,

    /// Report only what the working tree has brought since REV
    #[arg(long, value_name = "REV", group = "extent")]
    since: Option<String>,

    /// Report only what the next commit would bring, reading git's index and not the working tree
    #[arg(long, group = "extent")]
    staged: bool,

    /// Write today's findings to .claimant/baseline.jsonl, so that only new ones are reported
    #[arg(long, group = "extent")]
    update_baseline: bool,

    /// Say what a gate reports and why, with examples
    #[arg(long, value_name = "GATE", conflicts_with_all = ["extent", "paths", "gates"])]
    explain: Option<String>,
}

impl Args {
    pub fn run(&self, context: &Context<'_>) -> anyhow::Result<Conclusion> {
        let Context { workspace, adapters, format, .. } = context;
        if let Some(name) = &self.explain {
            report::check::explain(*format, Catalogue::of(adapters).find(name)?)?;
            return Ok(Conclusion::Passed);
        }
        let extent = match &self.since {
            Some(revision) => Extent::Since(revision.clone()),
            None if self.staged => Extent::Staged,
            None if self.update_baseline => Extent::IntoBaseline,
            None => Extent::Whole,
        };
        let request = Request {
            paths: self.paths.clone(),
            gates: self.gates.clone(),
            extent,
            quote: *format == Format::Text,
        };
        let found = check(workspace, adapters, &request)?;
        report::with_findings(
            context,
            || report::check::text(&found),
            || &found,
            || vec![found.to_findings()],
        )?;
        Ok(found.conclusion())
    }
}
