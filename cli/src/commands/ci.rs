//! `claimant ci` and `claimant merge`.

use std::path::PathBuf;

use claimant_ci::merge::merge;
use claimant_ci::report::Report;
use claimant_ci::run::{Check, Options, run};
use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::files::write_atomically;
use claimant_workspace::problem::Problem;
use claimant_workspace::shard::Shard;
use clap::ValueEnum;

use super::Context;
use crate::args::Format;
use crate::progress::Bar;
use crate::report::{self, ci, findings};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  claimant ci                                         all that the repository has configured
  claimant ci --format github --report sarif=found.sarif
  claimant ci --shard 2/4 --report json=shard-2.json  one share, for `claimant merge`")]
pub struct Args {
    /// Compare with this branch or commit [default: the target of the pull request, else the default branch]
    #[arg(long, visible_alias = "since", value_name = "REV")]
    base: Option<String>,

    /// Run only these: policy, verify, check, spec, grade
    #[arg(long, value_name = "CHECK", value_delimiter = ',')]
    only: Vec<Check>,

    /// Do only the I-th of N shares of the work
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,

    #[command(flatten)]
    outputs: Outputs,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  claimant merge shard-*.json
  claimant merge shard-*.json --format github --report junit=claimant.xml")]
pub struct MergeArgs {
    /// The JSON report of each shard of `claimant ci`
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,

    #[command(flatten)]
    outputs: Outputs,
}

#[derive(clap::Args)]
struct Outputs {
    /// Also write the result to a file in that format; may be repeated
    #[arg(long = "report", value_name = "FORMAT=FILE", value_parser = format_and_file)]
    reports: Vec<(Format, PathBuf)>,
}

fn format_and_file(text: &str) -> Result<(Format, PathBuf), String> {
    let parts = text.split_once('=').filter(|(_, file)| !file.is_empty());
    let (format, file) = parts.ok_or("write it as FORMAT=FILE, such as sarif=claimant.sarif")?;
    Ok((Format::from_str(format, true).map_err(|_| format!("there is no format `{format}`"))?, file.into()))
}

impl Args {
    pub fn run(&self, context: &Context<'_>) -> anyhow::Result<Conclusion> {
        let options = Options { base: self.base.clone(), only: self.only.clone(), shard: self.shard };
        self.outputs.write(context, &run(&context.workspace, context.adapters, &options, &Bar::default())?)
    }
}

impl MergeArgs {
    pub fn run(&self, context: &Context<'_>) -> anyhow::Result<Conclusion> {
        self.outputs.write(context, &merge(&context.workspace, &self.files)?)
    }
}

impl Outputs {
    fn write(&self, context: &Context<'_>, result: &Report) -> anyhow::Result<Conclusion> {
        report::with_findings(context, || ci::text(result), || ci::json(result), || result.findings())?;
        for (format, file) in &self.reports {
            let text = match findings::render(*format, &context.workspace, || result.findings()) {
                Some(rendered) => rendered,
                None if *format == Format::Text => {
                    anstream::adapter::strip_str(&ci::text(result)).to_string()
                }
                None => serde_json::to_string_pretty(&ci::json(result))? + "\n",
            };
            let path = context.workspace.start.join(file);
            // It is written by replacing, which must not befall a link or a device such as /dev/stdout.
            if path.symlink_metadata().is_ok_and(|metadata| !metadata.is_file()) {
                let problem = Problem::new(format!("{} is not a plain file", file.display()));
                return Err(problem.help("`--format` chooses what goes to stdout").into());
            }
            write_atomically(&path, text.as_bytes())?;
        }
        Ok(result.conclusion())
    }
}
