//! `claimant grade`.

use std::path::PathBuf;

use claimant_mutation::grade::{By, Options, grade};
use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::config::parse_percent;
use claimant_workspace::files::write_atomically;
use claimant_workspace::shard::Shard;
use clap::builder::{NonEmptyStringValueParser, PossibleValuesParser, TypedValueParser};

use super::Context;
use crate::progress::Bar;
use crate::report;
use crate::report::grade::{json, stryker, text};

const EXAMPLES: &str = "Examples:
  claimant grade src/cart.py               what would its tests miss?
  claimant grade --since main --min 80     grade only the changed lines, and fail below 80%
  claimant grade --by both                 show what neither the tests nor the claims catch
  claimant grade --pin src/cart.py         write tests that kill the survivors
  claimant grade --test-command 'make test'";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    scope: ScopeArgs,

    /// Make only these kinds of change; `pdd` names the nine of Proof-Driven Development [default: all]
    #[arg(long = "operator", visible_alias = "operators", value_name = "NAME", num_args = 1.., value_delimiter = ',')]
    operators: Vec<String>,

    /// Fail if a smaller share of the mutants is noticed
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    min: Option<f64>,

    /// Write tests of today's behaviour that kill the survivors, for review
    #[arg(long, conflicts_with = "no_lessons")]
    pin: bool,

    /// Also write the result in the format that Stryker's viewers read
    #[arg(long, value_name = "FILE.json", value_parser = json_file)]
    stryker: Option<PathBuf>,
}

/// For every command that tries mutants.
#[derive(clap::Args)]
pub struct ScopeArgs {
    /// Mutate only these files and folders [default: every source file]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// What is asked to notice the mutants
    #[arg(long, default_value = "tests", value_parser = judges())]
    by: By,

    /// Run only the tests in these files and folders
    #[arg(long, value_name = "PATH", num_args = 1..)]
    tests: Vec<PathBuf>,

    /// Run the tests with this shell command, which is slower but serves any framework
    #[arg(long, value_name = "COMMAND", conflicts_with = "tests", value_parser = NonEmptyStringValueParser::new())]
    test_command: Option<String>,

    /// Mutate only the lines that have changed since REV
    #[arg(long, value_name = "REV")]
    since: Option<String>,

    /// Try only the I-th of N shares of the mutants
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    /// Try every mutant again, even if nothing has changed
    #[arg(long)]
    force: bool,

    /// Do not search for inputs that tell survivors from the original, or for proofs that none does
    #[arg(long)]
    no_lessons: bool,
}

fn judges() -> impl TypedValueParser<Value = By> {
    PossibleValuesParser::new(["tests", "claims", "both"]).map(|name| match name.as_str() {
        "tests" => By::Tests,
        "claims" => By::Claims,
        _ => By::Both,
    })
}

/// `--stryker src/cart.py` is more likely a slip than a wish to replace that file.
fn json_file(text: &str) -> Result<PathBuf, &'static str> {
    text.ends_with(".json").then(|| text.into()).ok_or("the report's name must end in .json")
}

impl ScopeArgs {
    pub fn options(&self) -> Options {
        Options {
            paths: self.paths.clone(),
            by: self.by,
            tests: self.tests.clone(),
            test_command: self.test_command.clone(),
            since: self.since.clone(),
            shard: self.shard,
            force: self.force,
            no_lessons: self.no_lessons,
            ..Options::default()
        }
    }
}

impl Args {
    pub fn run(&self, context: &Context<'_>) -> anyhow::Result<Conclusion> {
        let options = Options {
            operators: self.operators.clone(),
            min: self.min,
            pin: self.pin,
            ..self.scope.options()
        };
        let graded = grade(&context.workspace, context.adapters, &options, &Bar::default())?;
        if let Some(file) = &self.stryker {
            let report = stryker::report(&graded);
            write_atomically(&context.workspace.start.join(file), &serde_json::to_vec(&report)?)?;
        }
        report::with_findings(
            context,
            || text::graded(&graded),
            || json::graded(&graded),
            || vec![graded.findings()],
        )?;
        Ok(graded.conclusion())
    }
}
