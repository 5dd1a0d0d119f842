//! `claimant lock`.

use claimant_claims::accept::Signature;
use claimant_claims::lock::lock;
use claimant_workspace::conclusion::Conclusion;

use super::Context;
use crate::report;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  claimant lock checksum --note 'Stored data depends on it'
  claimant lock checksum --remove")]
pub struct Args {
    /// The function's key, or a unique end of it
    key: String,

    /// Unlock it
    #[arg(long, conflicts_with_all = ["note", "by"])]
    remove: bool,

    /// Why it must not change
    #[arg(long, visible_alias = "why")]
    note: Option<String>,

    /// Who locks it [default: git's user.name]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
}

impl Args {
    pub fn run(&self, context: &Context<'_>) -> anyhow::Result<Conclusion> {
        let signature = Signature { by: self.by.clone(), note: self.note.clone().unwrap_or_default() };
        report::done(
            context,
            &lock(&context.workspace, context.adapters, &self.key, (!self.remove).then_some(&signature))?,
        )
    }
}
