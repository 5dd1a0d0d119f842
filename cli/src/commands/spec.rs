//! `claimant spec`.

use std::path::PathBuf;

use claimant_mutation::record_coverage;
use claimant_spec::impact::{self, Question};
use claimant_spec::review::{Judgement, review};
use claimant_spec::touched::touched;
use claimant_spec::{Folders, Spec};
use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::wording::counted;
use clap::CommandFactory;

use super::Context;
use crate::args::Format;
use crate::progress::Bar;
use crate::report::spec::{self as report, Output};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  claimant spec check                    Fail if the tests and specs/*.md disagree
  claimant spec write                    Record in specs/*.md what the tests prove
  claimant spec touched --format text    List the promises that this branch touched
  claimant spec review KEY --verdict ok --proves 42 --by ada
  claimant spec impact --since HEAD      List the scenarios and claims that uncommitted code reaches")]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,

    /// A folder of capability files; may be repeated [default: specs]
    #[arg(long, value_name = "DIR", global = true)]
    specs: Vec<String>,

    /// A folder of tests; may be repeated [default: tests, and the usual test files anywhere]
    #[arg(long, value_name = "DIR", global = true)]
    tests: Vec<String>,

    /// The same as `--format json`
    #[arg(long, global = true)]
    json: bool,

    /// Indent JSON
    #[arg(long, global = true)]
    pretty: bool,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Compare the tagged tests with the capability files
    Check {
        /// Show the whole tree as well
        #[arg(long)]
        tree: bool,
    },
    /// Record in the capability files what the tests prove
    Write,
    /// Write the spec as Markdown pages
    Render {
        /// The folder for the pages
        #[arg(long, value_name = "DIR", default_value = "build")]
        out: String,
    },
    /// List the promises whose tests changed, and fail until each is reviewed; answers in JSON by default
    Touched(Touched),
    /// Record a judgement of one promise that changed
    Review(Review),
    /// List the scenarios and claims that changed source reaches
    Impact(Impact),
}

#[derive(clap::Args)]
struct Base {
    /// The commit to compare with [default: where HEAD left the default branch]
    #[arg(long, value_name = "REV")]
    since: Option<String>,
}

#[derive(clap::Args)]
struct Touched {
    #[command(flatten)]
    base: Base,

    /// Show all that is needed to judge one requirement of the list
    #[arg(long, value_name = "KEY", conflicts_with = "unmatched")]
    requirement: Option<String>,

    /// Show the changed lines that belong to no scenario
    #[arg(long)]
    unmatched: bool,
}

/// What is missing is refused by the core, so that the reason goes where ProofSpec prints it.
#[derive(clap::Args)]
struct Review {
    /// The scenario's key, from `touched --requirement`
    #[arg(default_value = "", hide_default_value = true)]
    key: String,

    /// The test does what is claimed (ok), proves less (gap), or proves something else (drift)
    #[arg(long, value_name = "ok|gap|drift", default_value = "", hide_default_value = true)]
    verdict: String,

    /// Who judged it
    #[arg(long, value_name = "WHO", default_value = "", hide_default_value = true)]
    by: String,

    /// For `ok`: the line that proves the claim
    #[arg(long, value_name = "LINE")]
    proves: Option<u32>,

    /// For `gap` and `drift`: what is wrong
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    note: Option<String>,

    #[command(flatten)]
    base: Base,
}

#[derive(clap::Args)]
struct Impact {
    #[command(flatten)]
    base: Base,

    /// Follow callers this far [default: show 4, and search all; with --graph, 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(..=1000))]
    depth: Option<u16>,

    /// Walk this call graph, and not the one of claimant's index
    #[arg(long, value_name = "FILE")]
    graph: Option<PathBuf>,

    /// Names a project of ProofSpec's outside indexer, for which claimant's own index stands in
    #[arg(long = "project", value_name = "ID", conflicts_with = "graph", hide = true)]
    _project: Option<String>,

    /// List only the scenarios whose tests ran the change in this recording
    #[arg(long, value_name = "FILE")]
    coverage: Option<PathBuf>,

    /// First run the tests and make the recording [default file: .proofspec-coverage.jsonl]
    #[arg(long)]
    record: bool,
}

impl Args {
    pub fn run(&self, context: &Context<'_>) -> anyhow::Result<Conclusion> {
        let Some(command) = &self.command else { return usage() };
        let chosen = self.chosen(context.format_is_chosen.then_some(context.format));
        let usual = if matches!(command, Command::Touched(_)) { Format::Json } else { Format::Text };
        let output = Output { format: chosen.unwrap_or(usual), pretty: self.pretty };
        self.answer(command, context, output)
    }

    /// Says why it could not run, whether or not the workspace could be opened.
    pub fn refuse(&self, format: Option<Format>, error: anyhow::Error) -> anyhow::Result<Conclusion> {
        Output { format: self.chosen(format).unwrap_or_default(), pretty: self.pretty }.refuse(error)?;
        Ok(Conclusion::CouldNotRun)
    }

    fn chosen(&self, format: Option<Format>) -> Option<Format> {
        format.or(self.json.then_some(Format::Json))
    }

    fn answer(&self, command: &Command, context: &Context<'_>, output: Output) -> anyhow::Result<Conclusion> {
        let folders = Folders { specs: self.specs.clone(), tests: self.tests.clone() };
        let spec = &Spec::load(&context.workspace, context.adapters, &folders)?;
        match command {
            Command::Check { tree } => {
                report::check::print(context, output, spec, *tree)?;
                return Ok(Conclusion::passed_if(spec.passes()));
            }
            Command::Write => output.written(&claimant_spec::write(spec)?)?,
            Command::Render { out } => {
                output.written(&claimant_spec::render(spec, &context.workspace.start, out)?)?
            }
            Command::Touched(args) => return args.run(context, output, spec, &folders),
            Command::Review(args) => args.run(context, output, spec)?,
            Command::Impact(args) => args.run(context, output, spec)?,
        }
        Ok(Conclusion::Passed)
    }
}

fn usage() -> anyhow::Result<Conclusion> {
    let mut claimant = crate::args::Args::command();
    claimant.build();
    let help = claimant.find_subcommand_mut("spec").map(|spec| spec.render_help().to_string());
    crate::report::write(&help.unwrap_or_default())?;
    Ok(Conclusion::Passed)
}

impl Touched {
    fn run(
        &self,
        context: &Context<'_>,
        output: Output,
        spec: &Spec,
        folders: &Folders,
    ) -> anyhow::Result<Conclusion> {
        let touched = touched(spec, context.adapters, self.base.since.as_deref())?;
        // A command that is offered must see what this one saw.
        let mut flags = Vec::from_iter(self.base.since.iter().map(|_| ("--since", &touched.base)));
        flags.extend(folders.specs.iter().map(|folder| ("--specs", folder)));
        flags.extend(folders.tests.iter().map(|folder| ("--tests", folder)));
        let flags: String =
            flags.iter().map(|(flag, value)| format!(" {flag} {}", report::quoted(value))).collect();
        if let Some(key) = &self.requirement {
            report::touched::requirement(output, &touched.base, touched.requirement(key)?, &flags)?;
        } else if self.unmatched {
            report::touched::unmatched(output, &touched)?;
        } else {
            report::touched::summary(context, output, spec, &touched, &flags)?;
            return Ok(Conclusion::passed_if(touched.pending() == 0));
        }
        Ok(Conclusion::Passed)
    }
}

impl Review {
    fn run(&self, context: &Context<'_>, output: Output, spec: &Spec) -> anyhow::Result<()> {
        let touched = touched(spec, context.adapters, self.base.since.as_deref())?;
        let Self { key, verdict, by, proves, note, .. } = self;
        let said = Judgement { key, verdict, by, proves: *proves, note: note.as_deref() };
        let review = review(spec, &touched, said)?;
        output.print(|| serde_json::json!(review).to_string() + "\n", || &review)
    }
}

impl Impact {
    fn run(&self, context: &Context<'_>, output: Output, spec: &Spec) -> anyhow::Result<()> {
        let wider = spec.wider_workspace(&context.workspace, context.adapters)?;
        let (workspace, adapters) = (wider.as_ref().unwrap_or(&context.workspace), context.adapters);
        let usual = || {
            let named = std::env::var_os("PROOFSPEC_COVERAGE").filter(|file| !file.is_empty());
            named.map_or_else(|| spec.root().join(impact::COVERAGE_FILE), PathBuf::from)
        };
        let coverage = self.coverage.clone().or_else(|| self.record.then(usual));
        let [graph, coverage] =
            [self.graph.clone(), coverage].map(|file| Some(context.workspace.start.join(file?)));
        if let Some(path) = coverage.as_ref().filter(|_| self.record) {
            let count = impact::record(spec, workspace, adapters, path, || {
                let recordings = record_coverage(workspace, adapters, &Bar::default())?;
                Ok(recordings.into_iter().map(|it| (it.project, it.survey)).collect())
            })?;
            eprintln!("recorded {} in {}", counted(count, "test"), path.display());
        }
        let question = Question {
            since: self.base.since.as_deref(),
            depth: self.depth.map(usize::from),
            graph: graph.as_deref(),
            coverage: coverage.as_deref(),
        };
        let impact = impact::impact(spec, workspace, adapters, question)?;
        output.print(|| report::impact::text(&impact), || &impact)
    }
}
