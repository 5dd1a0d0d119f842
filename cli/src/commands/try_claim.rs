//! `claimant try`.

use claimant_claims::catalog::Catalog;
use claimant_claims::claim::Claim;
use claimant_claims::report::Report;
use claimant_claims::trial;
use claimant_workspace::conclusion::Conclusion;

use super::Context;
use super::terms::TermsArgs;
use super::verify::SearchArgs;
use crate::progress::Bar;
use crate::report;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  claimant try discounted '0 <= f(cents, pct) <= cents' -d cents=nat -d 'pct=int[0, 100]'
  claimant try slugify 'f(f(text)) == f(text)'")]
pub struct Args {
    /// The function's key, or a unique end of it
    key: String,

    /// What is claimed, with the function as `f`
    #[arg(allow_hyphen_values = true)]
    statement: String,

    #[command(flatten)]
    terms: TermsArgs,

    #[command(flatten)]
    search: SearchArgs,
}

impl Args {
    pub fn run(&self, context: &Context<'_>) -> anyhow::Result<Conclusion> {
        let claim = Claim::inline("try", self.terms.terms(&self.statement)?);
        let catalogs = Catalog::load_all(&context.workspace, context.adapters)?;
        let (catalog, function) = claimant_claims::address::find_function(&catalogs, &self.key)?;
        let claims = trial::run(
            &context.workspace,
            catalog,
            &[(&function, &claim)],
            self.search.effort(),
            &Bar::default(),
        );
        let tried = Report { claims, notices: Vec::new() };
        report::claims(context, &tried, false)?;
        Ok(tried.conclusion(false))
    }
}
