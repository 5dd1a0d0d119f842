//! `claimant verify`.

use claimant_claims::trial::Effort;
use claimant_claims::verify::{Options, verify};
use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::config::MAX_TRIALS;
use claimant_workspace::shard::Shard;

use super::Context;
use crate::progress::Bar;
use crate::report;

#[derive(Clone, clap::Args)]
#[command(after_help = "Examples:
  claimant verify                           every claim of every project
  claimant verify pricing.discounted        one function
  claimant verify --check                   fail if a record is out of date
  claimant verify --trials 100000 --seed 7  a deeper search, for a nightly run")]
pub struct Args {
    /// A function's key or part of one, KEY::CLAIM, or a file or folder [default: every claim]
    #[arg(value_name = "KEY|PATH")]
    selectors: Vec<String>,

    /// Let skipped claims and accepted risks pass
    #[arg(long)]
    lenient: bool,

    /// Run every claim again, even if nothing that it depends on has changed
    #[arg(long)]
    pub force: bool,

    #[command(flatten)]
    search: SearchArgs,

    /// Leave out supported claims that no change since REV can reach
    #[arg(long, value_name = "REV")]
    since: Option<String>,

    /// Check only the I-th of N shares of the claims
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Write nothing, and fail if a record is out of date
    #[arg(long)]
    check: bool,

    /// Run again whenever a file changes
    #[arg(long)]
    pub watch: bool,
}

/// For every command that searches for inputs.
#[derive(Clone, clap::Args)]
pub struct SearchArgs {
    /// How many inputs each claim is tried on [default: 1000]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=MAX_TRIALS as i64))]
    trials: Option<u32>,

    /// Where the search for inputs starts [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl SearchArgs {
    pub fn effort(&self) -> Effort {
        Effort { trials: self.trials.map(|trials| trials as usize), seed: self.seed }
    }
}

impl Args {
    pub fn run(&self, context: &Context<'_>) -> anyhow::Result<Conclusion> {
        let options = Options {
            selectors: self.selectors.clone(),
            force: self.force,
            check: self.check,
            effort: self.search.effort(),
            since: self.since.clone(),
            shard: self.shard,
        };
        let verified = verify(&context.workspace, context.adapters, &options, &Bar::default())?;
        report::claims(context, &verified, self.lenient)?;
        Ok(verified.conclusion(self.lenient))
    }
}
