//! The `claimant` binary: arguments in, reports out. All policy lives in the core.

mod args;
mod commands;
mod dashboard;
mod lsp;
mod mcp;
mod progress;
mod registry;
mod report;

use std::process::ExitCode;

use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::shutdown;
use clap::Parser;

use crate::args::{Args, Command};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// Statements and values are walked recursively, within their stated limits.
const WORKER_STACK: usize = 16 * 1024 * 1024;

fn main() -> ExitCode {
    let args = Args::parse();
    let concluded = run(&args);
    shutdown::clean_up();
    ExitCode::from(match concluded {
        Ok(Conclusion::Passed) => 0,
        Ok(Conclusion::Failed) => 1,
        Ok(Conclusion::CouldNotRun) => 2,
        Err(error) => {
            report::error::print(&error, args.format.unwrap_or_default());
            2
        }
    })
}

fn run(args: &Args) -> anyhow::Result<Conclusion> {
    // A host opens no descriptor before it has taken its own, and leaves signals to its supervisor.
    if let Command::WasmHost(host) = &args.command {
        return host.run();
    }
    shutdown::handle_interrupts()?;
    let threads = rayon::ThreadPoolBuilder::new()
        .num_threads(args.jobs.map_or(0, usize::from))
        .stack_size(WORKER_STACK);
    threads.build()?.install(|| commands::run(args))
}
