//! One file for each command: its arguments, its call into the core, and its report.

pub mod accept;
pub mod adapter;
pub mod check;
pub mod ci;
pub mod completions;
pub mod coverage;
pub mod dashboard;
pub mod diff;
mod doctor;
pub mod equiv;
pub mod grade;
pub mod init;
pub mod lock;
pub mod map;
pub mod prove;
pub mod remediate;
pub mod roadmap;
pub mod show;
pub mod spec;
pub mod status;
pub mod suggest;
mod terms;
pub mod try_claim;
pub mod verify;
pub mod wasm_host;
mod watch;

use claimant_external::Answers;
use claimant_languages::Adapters;
use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::project::Workspace;

use crate::args::{Args, Command, Format};
use crate::registry::Registry;
use crate::report;

/// What every command starts from.
pub struct Context<'a> {
    pub workspace: Workspace,
    pub adapters: &'a Adapters,
    pub format: Format,
    /// False if `format` is only the default.
    pub format_is_chosen: bool,
}

impl<'a> Context<'a> {
    pub fn open(args: &Args, adapters: &'a Adapters) -> anyhow::Result<Self> {
        Ok(Self {
            workspace: Workspace::open(&args.directory, &adapters.conventions())?,
            adapters,
            format: args.format.unwrap_or_default(),
            format_is_chosen: args.format.is_some(),
        })
    }
}

pub fn run(args: &Args) -> anyhow::Result<Conclusion> {
    args.check_format()?;
    match &args.command {
        Command::Adapter(adapter) => adapter.run(&args.directory, args.format.unwrap_or_default()),
        Command::Completions(completions) => completions.run(),
        Command::Lsp { .. } => crate::lsp::serve(&args.directory).map(|()| Conclusion::Passed),
        Command::Mcp => crate::mcp::serve(&args.directory).map(|()| Conclusion::Passed),
        // A watch opens the workspace for each run, and outlives one that does not open.
        Command::Verify(verify) if verify.watch => watch::run(args, verify),
        Command::Spec(spec) => with_adapters(args, |adapters| run_in_workspace(args, adapters))
            .or_else(|error| spec.refuse(args.format, error)),
        _ => with_adapters(args, |adapters| run_in_workspace(args, adapters)),
    }
}

/// No answer is whole if an adapter failed on the way to it.
fn with_adapters(
    args: &Args,
    work: impl FnOnce(&Adapters) -> anyhow::Result<Conclusion>,
) -> anyhow::Result<Conclusion> {
    let adapters = Registry::load(&args.directory, Answers::Cached)?.adapters;
    let concluded = work(&adapters);
    for fault in adapters.faults() {
        report::error::print(&anyhow::anyhow!("{fault}"), Format::Text);
    }
    concluded.map(|conclusion| adapters.fault().map_or(conclusion, |_| Conclusion::CouldNotRun))
}

fn run_in_workspace(args: &Args, adapters: &Adapters) -> anyhow::Result<Conclusion> {
    let context = Context::open(args, adapters)?;
    match &args.command {
        Command::Init(init) => init.run(&context),
        Command::Verify(verify) => verify.run(&context),
        Command::Try(try_claim) => try_claim.run(&context),
        Command::Suggest(suggest) => suggest.run(&context),
        Command::Equiv(equiv) => equiv.run(&context),
        Command::Show(show) => show.run(&context),
        Command::Coverage(coverage) => coverage.run(&context),
        Command::Diff(diff) => diff.run(&context),
        Command::Accept(accept) => accept.run(&context),
        Command::Lock(lock) => lock.run(&context),
        Command::Grade(grade) => grade.run(&context),
        Command::Prove(prove) => prove.run(&context),
        Command::Check(check) => check.run(&context),
        Command::Status(status) => status.run(&context),
        Command::Spec(spec) => spec.run(&context),
        Command::Map(map) => map.run(&context),
        Command::Roadmap(roadmap) => roadmap.run(&context),
        Command::Remediate(remediate) => remediate.run(&context),
        Command::Dashboard(dashboard) => dashboard.run(&context),
        Command::Ci(ci) => ci.run(&context),
        Command::Merge(merge) => merge.run(&context),
        Command::Doctor => doctor::run(&context),
        Command::Adapter(_)
        | Command::Completions(_)
        | Command::Lsp { .. }
        | Command::Mcp
        | Command::WasmHost(_) => unreachable!("it runs before the workspace is opened"),
    }
}
