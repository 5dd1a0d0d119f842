//! `claimant doctor`.

use std::fmt::Write;

use claimant_ci::doctor::examine;
use claimant_claims::doctor::{Checkup, Health, conclusion};
use claimant_workspace::conclusion::Conclusion;

use super::Context;
use crate::report;
use crate::report::style::{BAD, BOLD, DOUBTFUL, GOOD, paint, printable};

pub fn run(context: &Context<'_>) -> anyhow::Result<Conclusion> {
    let checkups = examine(&context.workspace, context.adapters);
    report::print(context.format, || text(&checkups), || serde_json::json!({"checks": checkups}))?;
    Ok(conclusion(&checkups))
}

fn text(checkups: &[Checkup]) -> String {
    let width = checkups.iter().map(|checkup| checkup.subject.len()).max().unwrap_or(0);
    let mut out = String::new();
    for of_project in checkups.chunk_by(|one, other| one.project == other.project) {
        let _ = writeln!(out, "{}", paint(BOLD, &of_project[0].project));
        for Checkup { subject, health, detail, .. } in of_project {
            let mark = match health {
                Health::Good => paint(GOOD, "✓"),
                Health::Lacking => paint(DOUBTFUL, "-"),
                Health::Broken => paint(BAD, "✗"),
            };
            let detail = printable(detail).replace('\n', &format!("\n{:1$}", "", width + 6));
            let _ = writeln!(out, "  {mark} {subject:width$}  {detail}");
        }
    }
    out
}
