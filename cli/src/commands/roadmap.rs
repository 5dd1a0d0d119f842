//! `claimant roadmap`.

use claimant_map::roadmap::{Decision, State, decide, load};
use claimant_workspace::conclusion::Conclusion;
use clap::Subcommand;

use super::Context;
use crate::report::{self, map::roadmap as text};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  claimant roadmap                                       each unit and its state
  claimant roadmap show 3f9a                             one unit's findings; an id may be cut short
  claimant roadmap approve 3f9a 81c2
  claimant roadmap deny --pending --reason 'Not this quarter'
  claimant roadmap sign-off                              freeze it for `claimant remediate`

Decisions are appended to .claimant/roadmap.jsonl, which is to be committed.")]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,

    /// Who decides [default: git's user.name]
    #[arg(long, value_name = "NAME", global = true)]
    by: Option<String>,
}

#[derive(Clone, Subcommand)]
enum Command {
    /// List the units in the order of work [default]
    List,
    /// Show a unit with its findings
    Show { unit: String },
    /// List the ledger's entries, oldest first
    Log,
    /// Approve units for fixing
    Approve {
        #[command(flatten)]
        units: Units,
        /// Why
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
    /// Decide that units are not to be fixed
    Deny {
        #[command(flatten)]
        units: Units,
        /// Why
        #[arg(long, value_name = "TEXT")]
        reason: String,
    },
    /// Change a unit's title, note or scope
    Edit {
        unit: String,
        /// What it is called, also in the commit of its fix
        #[arg(long, value_name = "TEXT")]
        title: Option<String>,
        /// What the fixer should know; '' removes it
        #[arg(long, value_name = "TEXT")]
        note: Option<String>,
        /// What a fix may change besides the unit's files and tests; '' removes it
        #[arg(long, value_name = "GLOB", num_args = 1..)]
        scope: Option<Vec<String>>,
    },
    /// Put a unit at another place in the order of work
    Move {
        unit: String,
        /// The first is 1
        position: usize,
    },
    /// Move some of a unit's findings to a new unit
    Split {
        unit: String,
        /// Their fingerprints or their functions [default: each function gets its own unit]
        #[arg(value_name = "FINDING")]
        findings: Vec<String>,
        /// What the new unit is called
        #[arg(long, value_name = "TEXT")]
        title: Option<String>,
    },
    /// Replace units with one, keeping or dropping each of their findings
    Refactor {
        #[arg(value_name = "UNIT", required = true)]
        units: Vec<String>,
        /// What the new unit is called
        #[arg(long, value_name = "TEXT")]
        title: String,
        /// Fingerprints, functions, or units for the rest of their findings
        #[arg(long, value_name = "FINDING", num_args = 1.., value_delimiter = ',')]
        keep: Vec<String>,
        /// The same, for what is left out
        #[arg(long, value_name = "FINDING", num_args = 1.., value_delimiter = ',')]
        drop: Vec<String>,
        /// Why, which is needed to drop a finding
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
    /// Take back a decision, with an entry that says so
    Undo {
        /// As `log` shows it [default: the latest that is in force]
        entry: Option<String>,
    },
    /// Freeze the approved units, once none is pending
    #[command(visible_alias = "signoff")]
    SignOff {
        /// Why
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
    /// Withdraw the sign-off, so that the roadmap can change
    Reopen {
        /// Why
        #[arg(long, value_name = "TEXT")]
        reason: Option<String>,
    },
}

#[derive(Clone, clap::Args)]
#[group(required = true, multiple = false)]
struct Units {
    #[arg(value_name = "UNIT")]
    ids: Vec<String>,

    /// Every unit that is pending
    #[arg(long, alias = "all")]
    pending: bool,
}

impl Args {
    pub fn run(&self, context: &Context<'_>) -> anyhow::Result<Conclusion> {
        let Context { workspace, adapters, format, .. } = context;
        let present = || load(workspace, adapters);
        let ids = |Units { ids, pending }| -> anyhow::Result<_> {
            Ok(if pending {
                present()?.in_state(State::Pending).map(|it| it.unit.id.clone()).collect()
            } else {
                ids
            })
        };
        let decision = match self.command.clone().unwrap_or(Command::List) {
            Command::List => return show(context, &present()?, text::list),
            Command::Show { unit } => return show(context, present()?.find(&unit)?, text::unit),
            Command::Log => return show(context, present()?.history.as_slice(), text::log),
            Command::Approve { units, reason } => Decision::Approve { units: ids(units)?, reason },
            Command::Deny { units, reason } => Decision::Deny { units: ids(units)?, reason },
            Command::Edit { unit, title, note, scope } => Decision::Edit { unit, title, note, scope },
            Command::Move { unit, position } => Decision::Move { unit, to: position },
            Command::Split { unit, findings, title } => Decision::Split { unit, findings, title },
            Command::Refactor { units, title, keep, drop, reason } => {
                Decision::Refactor { units, title, keep, drop, reason }
            }
            Command::Undo { entry } => Decision::Undo { entry },
            Command::SignOff { reason } => Decision::SignOff { reason },
            Command::Reopen { reason } => Decision::Reopen { reason },
        };
        let roadmap = decide(workspace, adapters, decision, self.by.as_deref())?;
        report::print(*format, || text::decided(&roadmap), || &roadmap)?;
        Ok(Conclusion::Passed)
    }
}

fn show<T: serde::Serialize + ?Sized>(
    context: &Context<'_>,
    shown: &T,
    text: fn(&T) -> String,
) -> anyhow::Result<Conclusion> {
    report::print(context.format, || text(shown), || shown).map(|()| Conclusion::Passed)
}
