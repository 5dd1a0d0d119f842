//! What `remediate` prints.

use anstyle::Style;
use claimant_remediation::state::{Kind, Reason, State, Status, UnitStatus};
use claimant_workspace::wording::counted;

use super::style::{ACCENT, BAD, BOLD, DIM, DOUBTFUL, GOOD, abridged, paint, printable};

const MAX_REASONS: usize = 6;
const SHORT_COMMIT: usize = 10;

/// In the order of the summary.
const LOOKS: [(State, &str, &str, Style); 7] = [
    (State::Committed, "✓", "committed", GOOD),
    (State::Gone, "✓", "already gone", GOOD),
    (State::Partial, "◐", "partly fixed", DOUBTFUL),
    (State::NeedsPerson, "✗", "for a person", BAD),
    (State::Error, "!", "could not run", BAD),
    (State::InProgress, "…", "in progress", ACCENT),
    (State::Pending, "·", "pending", DIM),
];

pub fn text(status: &Status) -> String {
    let mut lines: Vec<_> = status.units.iter().flat_map(unit).collect();
    let tally = |&(state, _, name, style): &(State, &str, &str, Style)| {
        Some(status.count(state))
            .filter(|count| *count > 0)
            .map(|count| paint(style, format!("{count} {name}")))
    };
    let tallies = Vec::from_iter(LOOKS.iter().filter_map(tally)).join(", ");
    lines.push(format!("\n{}: {tallies}", counted(status.units.len(), "unit")));
    lines.extend(status.notes.iter().map(|note| format!("{} {}", paint(DOUBTFUL, "note:"), printable(note))));
    if status.ahead > 0 {
        let (branch, commits) = (&status.branch, counted(status.ahead, "commit"));
        lines.push(format!(
            "{branch} has {commits} to read: `git log -p ..{branch}`, then `git merge {branch}`"
        ));
    }
    lines.join("\n") + "\n"
}

fn unit(unit: &UnitStatus) -> Vec<String> {
    let (_, mark, name, style) = LOOKS.iter().find(|it| it.0 == unit.state).expect("every state has a look");
    let mut lines = vec![format!(
        "{} {} {}",
        paint(*style, format!("{mark} {name:13}")),
        paint(BOLD, &unit.id),
        printable(&unit.title)
    )];
    let mut details = Vec::new();
    if let Some(commit) = &unit.commit {
        let removed = unit.findings.saturating_sub(unit.remaining);
        let (findings, merged) =
            (counted(unit.findings, "finding"), if unit.merged { ", merged" } else { "" });
        details.push(paint(DIM, format!("{commit:.SHORT_COMMIT$}{merged}: {removed} of {findings} gone")));
    }
    details.extend(unit.reasons.iter().take(MAX_REASONS).map(reason));
    if unit.reasons.len() > MAX_REASONS {
        details.push(paint(
            DIM,
            format!("and {} more, which `--format json` lists", unit.reasons.len() - MAX_REASONS),
        ));
    }
    details.extend(
        unit.caveats.iter().map(|caveat| format!("{} {}", paint(DOUBTFUL, "note:"), printable(caveat))),
    );
    details.extend(unit.patch.iter().map(|patch| format!("{} {}", paint(DIM, "patch:"), printable(patch))));
    let log = unit.log.iter().filter(|_| unit.reasons.iter().any(|reason| reason.kind == Kind::Provider));
    details.extend(log.map(|log| format!("{} {}", paint(DIM, "log:"), printable(log))));
    lines.extend(details.iter().map(|detail| format!("    {}", detail.replace('\n', "\n    "))));
    lines
}

fn reason(Reason { kind, message }: &Reason) -> String {
    let label = match kind {
        Kind::Provider | Kind::CouldNotRun => return printable(&abridged(message)),
        Kind::OutOfScope => "out of scope:",
        Kind::Weakens => "weakens:",
        Kind::Breaks => "breaks:",
        Kind::Remains => "remains:",
    };
    format!("{} {}", paint(DIM, label), printable(&abridged(message)))
}
