//! `claimant accept`.

use anyhow::{Context as _, bail};
use claimant_claims::accept::{Decision, Signature, Successor, accept};
use claimant_workspace::conclusion::Conclusion;

use super::Context;
use super::terms::TermsArgs;
use crate::report;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  claimant accept fee::free_from_75 --as superseded --note 'The limit is now 80'
  claimant accept old_fee::is_flat --as historical --note 'Fees are gone'")]
pub struct Args {
    /// The function, or the function and the claim. FOLDER:: before it names the project
    #[arg(value_name = "KEY[::CLAIM]")]
    key: String,

    /// The claim, if the function has several
    claim: Option<String>,

    /// What is decided
    #[arg(long = "as", value_enum, value_name = "DECISION")]
    kind: Kind,

    /// Why
    #[arg(long, visible_alias = "why", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    note: String,

    /// Who decides [default: git's user.name]
    #[arg(long, value_name = "NAME")]
    by: Option<String>,

    /// The claim that takes its place [default: what is now declared under its name]
    #[arg(long, value_name = "CLAIM", conflicts_with = "statement")]
    with: Option<String>,

    /// The statement of a new claim that takes its place
    #[arg(long, allow_hyphen_values = true)]
    statement: Option<String>,

    #[command(flatten, next_help_heading = "With --statement")]
    terms: TermsArgs,

    /// With --as moved: the function's new key
    #[arg(long, value_name = "KEY", help_heading = "Options")]
    to: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Kind {
    /// A refuted claim was wrong, and a corrected one takes its place
    Discovery,
    /// An unknown claim's gap is taken on until its code changes
    Risk,
    /// Another claim takes its place
    Superseded,
    /// It no longer applies
    Historical,
    /// The function has another key
    Moved,
    #[value(hide = true)]
    Bug,
}

impl Args {
    pub fn run(&self, context: &Context<'_>) -> anyhow::Result<Conclusion> {
        let successor = match (&self.with, &self.statement) {
            (Some(name), _) => Successor::Named(name.clone()),
            (_, Some(statement)) => Successor::Stated(Box::new(self.terms.terms(statement)?)),
            _ if !self.terms.is_empty() => {
                bail!("a new claim's domain, premise or tolerance needs its --statement")
            }
            _ => Successor::Edited,
        };
        let decision = match self.kind {
            Kind::Discovery => Decision::Discovery(successor),
            Kind::Superseded => Decision::Superseded(successor),
            _ if !matches!(successor, Successor::Edited) => {
                bail!("--with and --statement go with --as discovery or superseded")
            }
            Kind::Risk => Decision::Risk,
            Kind::Historical => Decision::Historical,
            Kind::Moved => Decision::Moved(self.to.clone().context("--as moved needs --to KEY")?),
            Kind::Bug => {
                bail!("a bug cannot be accepted: fix the function, and its counterexample stays as a pin")
            }
        };
        let id =
            self.claim.as_ref().map_or_else(|| self.key.clone(), |claim| format!("{}::{claim}", self.key));
        let signature = Signature { by: self.by.clone(), note: self.note.clone() };
        report::done(context, &accept(&context.workspace, context.adapters, &id, &decision, &signature)?)
    }
}
