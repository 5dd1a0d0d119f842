//! `claimant suggest`.

use std::num::NonZeroUsize;

use claimant_claims::suggest::{DEFAULT_LIMIT, Options, suggest};
use claimant_workspace::conclusion::Conclusion;

use super::Context;
use super::verify::SearchArgs;
use crate::progress::Bar;
use crate::report;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  claimant suggest src/cart.py      propose claims for one file
  claimant suggest inflection       or for an installed package
  claimant suggest pricing --write  keep those that survive")]
pub struct Args {
    /// A function, a module, a file or folder, or an installed package [default: the projects' public functions]
    #[arg(value_name = "KEY|PATH")]
    selectors: Vec<String>,

    /// Add the claims that survive to claims/suggested.yaml, and verify them
    #[arg(long)]
    write: bool,

    /// The most functions to try [default: 100]
    #[arg(long, value_name = "N")]
    limit: Option<NonZeroUsize>,

    #[command(flatten)]
    search: SearchArgs,
}

impl Args {
    pub fn run(&self, context: &Context<'_>) -> anyhow::Result<Conclusion> {
        let options = Options {
            selectors: self.selectors.clone(),
            write: self.write,
            effort: self.search.effort(),
            limit: self.limit.map_or(DEFAULT_LIMIT, usize::from),
        };
        let suggestions = suggest(&context.workspace, context.adapters, &options, &Bar::default())?;
        let text = || report::suggest::text(&context.workspace, &suggestions, &options);
        report::print(context.format, text, || report::suggest::json(&suggestions))?;
        Ok(suggestions.conclusion(&options))
    }
}
