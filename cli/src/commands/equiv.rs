//! `claimant equiv`.

use claimant_claims::check::equiv::{self, Question};
use claimant_workspace::conclusion::Conclusion;

use super::Context;
use super::terms::TermsArgs;
use super::verify::SearchArgs;
use crate::progress::Bar;
use crate::report;

#[derive(clap::Args)]
#[command(mut_arg("grammar", |grammar| grammar.hide(true)))]
#[command(after_help = "Examples:
  claimant equiv slug.old slug.new  two functions
  claimant equiv total@main total   before and after a refactoring")]
pub struct Args {
    /// One function, as [FOLDER::]KEY[@REVISION]
    a: String,

    /// The other
    b: String,

    #[command(flatten)]
    terms: TermsArgs,

    #[command(flatten)]
    search: SearchArgs,
}

impl Args {
    pub fn run(&self, context: &Context<'_>) -> anyhow::Result<Conclusion> {
        let terms = self.terms.terms("")?;
        anyhow::ensure!(
            terms.is_portable(),
            "`equiv` takes no --grammar: its premise is in the portable one"
        );
        let question = Question { sides: [&self.a, &self.b], terms, effort: self.search.effort() };
        let compared = equiv::run(&context.workspace, context.adapters, &question, &Bar::default())?;
        let premise = question.terms.premise.as_deref();
        report::print(
            context.format,
            || report::equiv::text(&compared, premise),
            || report::equiv::json(&compared),
        )?;
        Ok(compared.conclusion())
    }
}
