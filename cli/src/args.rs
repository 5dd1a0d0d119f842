//! The command line.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use claimant_workspace::problem::Problem;
use clap::{Parser, Subcommand, ValueEnum};

use crate::commands;

/// Checks claims about functions, and keeps the evidence.
///
/// Exits with 0 if everything passed, 1 if it found something, and 2 if it could not run.
#[derive(Parser)]
#[command(name = "claimant", version)]
pub struct Args {
    /// Run as if started in DIR
    #[arg(short = 'C', value_name = "DIR", default_value = ".", global = true, hide_default_value = true)]
    pub directory: PathBuf,

    /// How results are written to stdout [default: text]
    #[arg(long, value_enum, global = true)]
    pub format: Option<Format>,

    /// How many pieces of work run at once [default: one for each core]
    #[arg(long, short, value_name = "N", global = true)]
    pub jobs: Option<NonZeroUsize>,

    #[command(subcommand)]
    pub command: Command,
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    /// Findings as `file:line:E: message`, for an editor
    Quickfix,
    /// Findings as the Language Server Protocol's diagnostics
    Diagnostics,
    /// Findings as SARIF 2.1.0
    Sarif,
    /// Findings as JUnit XML
    Junit,
    /// Findings as annotations of GitHub Actions
    Github,
    /// Findings as a summary for a pull request
    Markdown,
    /// JSON on one line, for a stream of results.
    #[value(skip)]
    JsonLine,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find the projects, adopt their property tests, and import what mathema has recorded
    Init(commands::init::Args),
    /// Check claims, and bring their records up to date
    Verify(commands::verify::Args),
    /// Check one statement without recording it
    Try(commands::try_claim::Args),
    /// Propose claims, try them, and show which survive and which expose a crash
    Suggest(commands::suggest::Args),
    /// Compare two implementations, on the same inputs and on each other's claims
    Equiv(commands::equiv::Args),
    /// Show a function's claims, evidence and history, as recorded
    Show(commands::show::Args),
    /// Count the functions that have adjudicated claims
    Coverage(commands::coverage::Args),
    /// List what a reviewer must read since a revision, worst first
    Diff(commands::diff::Args),
    /// Record a person's decision about a claim
    Accept(commands::accept::Args),
    /// Make `verify` fail when a function's form moves
    Lock(commands::lock::Args),
    /// Change the code in small ways, and count how many the tests or claims notice
    Grade(commands::grade::Args),
    /// Flip each comparison with a limit, and name the limits that no test pins
    Prove(commands::prove::Args),
    /// Run the gates over the source and its tests
    Check(commands::check::Args),
    /// Show each gate and its mode
    Status(commands::status::Args),
    /// Keep the test suite as the living spec
    Spec(commands::spec::Args),
    /// Find where the risk is, and carve it into units that can be reviewed
    Map(commands::map::Args),
    /// Approve, deny, reshape and sign off the units of the map
    Roadmap(commands::roadmap::Args),
    /// Fix each approved unit in a worktree, and keep the fixes that pass
    Remediate(commands::remediate::Args),
    /// Show claims, mutants, findings, the spec and the roadmap on one page
    Dashboard(commands::dashboard::Args),
    /// Run every check that the repository has, over all its projects, with one report
    Ci(commands::ci::Args),
    /// Join the reports of all the shards of `ci`
    Merge(commands::ci::MergeArgs),
    /// Serve an editor, by the Language Server Protocol on stdin and stdout
    #[command(after_help = "Examples:
  claimant lsp  the command to give an editor")]
    Lsp {
        /// Changes nothing. Some editors pass it to every server.
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Serve a coding agent, by the Model Context Protocol on stdin and stdout
    #[command(after_help = "Examples:
  claimant mcp             the command to give an agent
  claimant -C service mcp  for one project of several")]
    Mcp,
    /// List, write or test the adapters that teach claimant a language
    #[command(subcommand)]
    #[command(after_help = "Examples:
  claimant adapter list
  claimant adapter new lua
  claimant adapter test lua")]
    Adapter(commands::adapter::Command),
    /// Show what each project's checks would run with, and what is missing
    #[command(after_help = "Examples:
  claimant doctor
  claimant doctor --format json")]
    Doctor,
    /// Write a script with which a shell completes commands and flags
    Completions(commands::completions::Args),
    /// Run a WASM plugin as an adapter, on descriptors 3 and 4
    #[command(hide = true)]
    WasmHost(commands::wasm_host::Args),
}

impl Args {
    /// Refuses a format for findings where there are none, before any work is done.
    pub fn check_format(&self) -> Result<(), Problem> {
        use Command::{Check, Ci, Diff, Grade, Map, Merge, Prove, Spec, Try, Verify};
        let has_findings = matches!(
            self.command,
            Verify(_)
                | Try(_)
                | Diff(_)
                | Grade(_)
                | Prove(_)
                | Check(_)
                | Spec(_)
                | Ci(_)
                | Merge(_)
                | Map(_)
        );
        if has_findings || matches!(self.format, None | Some(Format::Text | Format::Json)) {
            return Ok(());
        }
        Err(Problem::new("that format is for findings, and this command has none")
            .help("use `--format text` or `--format json`"))
    }
}
