//! What the gates found, each finding with its line of source.

pub mod status;

use anstyle::Style;
use claimant_gates::baseline;
use claimant_gates::catalogue::Listed;
use claimant_gates::policy::mode_name;
use claimant_gates::report::{GateFinding, Report, Rewritten};
use claimant_gates::rules::Mode;
use claimant_workspace::wording::counted;
use serde_json::json;

use super::style::{ACCENT, BAD, BOLD, DIM, DOUBTFUL, GOOD, abridged, paint, printable};
use crate::args::Format;

const MAX_STALE_LISTED: usize = 5;

/// What blocks comes last, where a terminal leaves it in view.
pub fn text(report: &Report) -> String {
    let in_mode = |mode| report.findings.iter().filter(move |found| found.mode == mode);
    let mut lines: Vec<_> = in_mode(Mode::Warn).chain(in_mode(Mode::Block)).map(finding).collect();
    lines.extend(stale(report));
    lines.extend(report.notes.iter().map(|note| format!("{} {}", paint(ACCENT, "note:"), printable(note))));
    if let Some(Rewritten { entries, added, removed }) = report.baseline {
        let held = counted(entries, "finding");
        lines.push(format!("{} holds {held} ({added} added, {removed} removed); commit it", baseline::FILE));
    }
    lines.extend(by_gate(report));
    lines.push(summary(report));
    lines.join("\n") + "\n"
}

pub fn explain(format: Format, gate: &Listed<'_>) -> anyhow::Result<()> {
    let Listed { name, default, summary, explanation, .. } = *gate;
    let text = || {
        let (name, default) = (paint(BOLD, name), mode_name(default));
        format!(
            "{name}: {}\nDefault mode: {default}\n\n{}\n",
            printable(summary),
            printable(explanation.trim())
        )
    };
    super::print(
        format,
        text,
        || json!({"name": name, "default": default, "summary": summary, "explanation": explanation}),
    )
}

fn style_of(mode: Mode) -> Style {
    match mode {
        Mode::Block => BAD,
        Mode::Warn => DOUBTFUL,
        Mode::Off => DIM,
    }
}

fn finding(GateFinding { mode, alarm, code, .. }: &GateFinding) -> String {
    let place = paint(BOLD, format!("{}:{}:", alarm.file, alarm.line));
    let label = paint(style_of(*mode), format!("{}[{}]", mode_name(*mode), alarm.gate));
    let mut text = format!("{place} {label} {}\n", printable(&alarm.message));
    if let Some(code) = code.as_ref().filter(|code| !code.is_empty()) {
        text += &format!("{} {}\n", paint(DIM, format!("{:>6} │", alarm.line)), printable(&abridged(code)));
    }
    if let Some(help) = &alarm.help {
        text += &format!("   {} {}\n", paint(ACCENT, "help:"), printable(help));
    }
    text
}

fn stale(report: &Report) -> Vec<String> {
    if report.stale.is_empty() {
        return Vec::new();
    }
    let heading = format!(
        "{} the baseline lists {} no longer there; `claimant check --update-baseline` drops what is stale",
        paint(ACCENT, "note:"),
        counted(report.stale.len(), "finding")
    );
    let entries =
        report.stale.iter().map(|it| paint(DIM, format!("  {}: {}: {}", it.file, it.gate, it.subject)));
    let more = report.stale.len().saturating_sub(MAX_STALE_LISTED);
    let more = (more > 0).then(|| paint(DIM, format!("  and {more} more")));
    [heading].into_iter().chain(entries.take(MAX_STALE_LISTED)).chain(more).collect()
}

fn by_gate(report: &Report) -> Option<String> {
    let count = |gate: &String| report.findings.iter().filter(|found| found.alarm.gate == *gate).count();
    let counts = report.gates.iter().map(|gate| (gate, count(gate))).filter(|(_, count)| *count > 0);
    let counts: Vec<_> = counts.map(|(gate, count)| format!("{gate} {count}")).collect();
    (!counts.is_empty()).then(|| paint(DIM, format!("{}; `--explain GATE` says more", counts.join(", "))))
}

fn summary(Report { totals, left_out, .. }: &Report) -> String {
    let verdict = match (totals.block, totals.warn) {
        (0, 0) => paint(GOOD, "✓ no new findings"),
        (0, warn) => paint(DOUBTFUL, format!("✓ {}, none blocking", counted(warn, "warning"))),
        (block, warn) => {
            paint(BAD, format!("✗ {}, {}", counted(block, "blocking finding"), counted(warn, "warning")))
        }
    };
    let set_aside = [
        (totals.baselined, "in the baseline"),
        (totals.earlier, "older than this change"),
        (totals.waived, "waived"),
    ];
    let mut parts = vec![format!("{verdict} in {}", counted(totals.files, "file"))];
    parts.extend(
        set_aside.iter().filter(|(count, _)| *count > 0).map(|(count, why)| format!("{count} {why}")),
    );
    if !left_out.is_empty() {
        let kinds: Vec<_> =
            left_out.iter().map(|(why, count)| counted(*count, &format!("{why} file"))).collect();
        parts.push(format!("left out {}", kinds.join(", ")));
    }
    parts.join("; ")
}
