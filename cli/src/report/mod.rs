//! Reporters: results as text for people, or as JSON for programs.

pub mod adapter;
pub mod badge;
pub mod brief;
pub mod check;
pub mod ci;
pub mod coverage;
pub mod diff;
pub mod equiv;
pub mod error;
pub mod failure;
pub mod findings;
pub mod grade;
pub mod init;
pub mod json;
pub mod map;
pub mod profile;
mod reach;
pub mod remediate;
pub mod spec;
pub mod style;
pub mod suggest;
mod text;
pub mod wording;

use std::io::{ErrorKind, Write};

use claimant_claims::report::Report;
use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::finding::Findings;

use crate::args::Format;
use crate::commands::Context;

/// Writes a result to stdout, in the format that was asked for.
pub fn print<J: serde::Serialize>(
    format: Format,
    text: impl FnOnce() -> String,
    json: impl FnOnce() -> J,
) -> anyhow::Result<()> {
    match format {
        Format::Json => write(&(serde_json::to_string_pretty(&json())? + "\n")),
        Format::JsonLine => write(&(serde_json::to_string(&json())? + "\n")),
        _ => quietly(anstream::stdout().lock().write_all(text().as_bytes())),
    }
}

/// The same for a result that has findings, and so can be asked for in any format.
pub fn with_findings<J: serde::Serialize>(
    context: &Context<'_>,
    text: impl FnOnce() -> String,
    json: impl FnOnce() -> J,
    findings: impl FnOnce() -> Vec<Findings>,
) -> anyhow::Result<()> {
    match findings::render(context.format, &context.workspace, findings) {
        Some(rendered) => write(&rendered),
        None => print(context.format, text, json),
    }
}

/// Writes to stdout, byte for byte.
pub fn write(output: &str) -> anyhow::Result<()> {
    quietly(std::io::stdout().lock().write_all(output.as_bytes()))
}

fn quietly(written: std::io::Result<()>) -> anyhow::Result<()> {
    match written {
        // The reader has seen enough, and the exit code still tells the result.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written?),
    }
}

pub fn claims(context: &Context<'_>, report: &Report, lenient: bool) -> anyhow::Result<()> {
    with_findings(
        context,
        || text::render(&context.workspace, report, lenient),
        || json::claims(report, lenient),
        || vec![report.findings(lenient)],
    )
}

/// Says what a command that changes records has done.
pub fn done(context: &Context<'_>, message: &str) -> anyhow::Result<Conclusion> {
    print(context.format, || style::printable(message) + "\n", || serde_json::json!({"done": message}))?;
    Ok(Conclusion::Passed)
}
