//! Each gate with its mode, and the paths where that differs.

use claimant_gates::policy::{PathRule, mode_name};
use claimant_gates::rules::Mode;
use claimant_gates::status::{Standing, Status};
use claimant_workspace::wording::counted;

use super::style_of;
use crate::report::style::{BOLD, DIM, paint, printable};

pub fn text(status: &Status<'_>) -> String {
    let names = status.gates.iter().chain(&status.upkeep).map(|standing| standing.gate.name.len());
    let width = names.max().unwrap_or(0);
    let row = |Standing { gate, mode, baselined }: &Standing<'_>| {
        let notes = gate.adapter.map(|adapter| format!(" (from `{adapter}`)")).unwrap_or_default()
            + &if *baselined > 0 { format!(" ({baselined} in the baseline)") } else { String::new() };
        format!(
            "  {:width$}  {}  {}{}",
            gate.name,
            painted(*mode),
            printable(gate.summary),
            paint(DIM, notes)
        )
    };
    let mut lines = vec![paint(BOLD, "Gates")];
    lines.extend(status.gates.iter().map(row));
    lines.push(paint(BOLD, "\nOn every run"));
    lines.extend(status.upkeep.iter().map(row));
    if !status.paths.is_empty() {
        lines.push(paint(BOLD, "\nBy path, where the last that applies wins"));
    }
    lines.extend(status.paths.iter().map(|PathRule { path, gate, mode }| {
        format!(
            "  {:width$}  {}  {}",
            gate.as_deref().unwrap_or("every gate"),
            painted(*mode),
            printable(&path.text)
        )
    }));
    lines.push(match status.baseline {
        0 => "\nThe baseline is empty; `claimant check --update-baseline` accepts today's findings.\n".into(),
        held => format!("\nThe baseline holds {}.\n", counted(held, "finding")),
    });
    lines.join("\n")
}

fn painted(mode: Mode) -> String {
    paint(style_of(mode), format!("{:5}", mode_name(mode)))
}
