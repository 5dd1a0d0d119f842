//! `claimant remediate`.

use claimant_workspace::conclusion::Conclusion;

use super::Context;

#[derive(clap::Args)]
pub struct Args {}

impl Args {
    pub fn run(&self, _context: &Context<'_>) -> anyhow::Result<Conclusion> {
        anyhow::bail!("`remediate` is not built yet")
    }
}
