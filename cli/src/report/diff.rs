//! The changes since a revision, worst first.

use std::fmt::Write;

use anstyle::Style;
use claimant_claims::diff::{Change, Diff, Kind};
use claimant_workspace::wording::counted;
use serde::Serialize;

use super::failure::input_line;
use super::json::Input;
use super::style::{ACCENT, BAD, BOLD, DIM, DOUBTFUL, GOOD, paint, printable};
use super::wording::{self, short, signed};

const LABEL_WIDTH: usize = 10;

#[derive(Serialize)]
pub struct Changes<'a> {
    revision: &'a str,
    commit: &'a str,
    changes: Vec<WithInputs<'a>>,
    lost: usize,
    unreadable: &'a [String],
    passed: bool,
}

#[derive(Serialize)]
struct WithInputs<'a> {
    #[serde(flatten)]
    change: &'a Change,
    inputs: Vec<Input<'a>>,
}

pub fn json<'a>(diff: &'a Diff, revision: &'a str) -> Changes<'a> {
    let changes = diff
        .changes
        .iter()
        .map(|change| WithInputs { change, inputs: change.inputs.iter().map(Input).collect() });
    Changes {
        revision,
        commit: &diff.commit,
        changes: changes.collect(),
        lost: losses(diff),
        unreadable: &diff.unreadable,
        passed: !diff.has_losses(),
    }
}

fn losses(diff: &Diff) -> usize {
    diff.changes.iter().filter(|change| change.is_loss).count()
}

pub fn text(diff: &Diff, revision: &str) -> String {
    let mut out = String::new();
    for changes in diff.changes.chunk_by(|one, other| one.kind == other.kind) {
        let (title, style) = title(changes[0].kind);
        let _ = writeln!(out, "{}", paint(style.bold(), title));
        changes.iter().for_each(|change| account(&mut out, change));
        out.push('\n');
    }
    let since = format!("since {} {}", printable(revision), paint(DIM, format!("({})", short(&diff.commit))));
    for problem in &diff.unreadable {
        let _ = writeln!(
            out,
            "{} not compared, as it could not be read at that revision: {}",
            paint(DOUBTFUL, "note:"),
            printable(problem)
        );
    }
    let summary = match (diff.changes.len(), losses(diff)) {
        (0, _) => format!("nothing to review {since}"),
        (count, 0) => format!("{} {since}, {}", counted(count, "change"), paint(GOOD.bold(), "nothing lost")),
        (count, lost) => {
            format!("{} {since}, {}", counted(count, "change"), paint(BAD, format!("{lost} lost")))
        }
    };
    out + &summary + "\n"
}

fn title(kind: Kind) -> (&'static str, Style) {
    match kind {
        Kind::SupportLost => ("Support lost", BAD),
        Kind::ClaimDeleted => ("Claims deleted", BAD),
        Kind::ClaimRetired => ("Claims retired", BAD),
        Kind::ClaimChanged => ("Claims changed", DOUBTFUL),
        Kind::VerdictChanged => ("Verdicts changed", BOLD),
        Kind::ClaimAdded => ("Claims added", BOLD),
        Kind::PinsRemoved => ("Pins removed", BAD),
        Kind::AcceptanceAdded => ("Acceptances added", DOUBTFUL),
        Kind::AcceptanceRemoved => ("Acceptances removed", DOUBTFUL),
        Kind::LockRemoved => ("Locks removed", DOUBTFUL),
        Kind::LockAdded => ("Locks added", BOLD),
        Kind::FormMoved => ("Implementations changed behind the same interface", DOUBTFUL),
        Kind::SigMoved => ("Interfaces changed", DOUBTFUL),
        Kind::FunctionRemoved => ("Functions removed", DOUBTFUL),
        Kind::FunctionAdded => ("Functions written", BOLD),
        Kind::ReachChanged => ("Changed through other code", DOUBTFUL),
        Kind::Moved => ("Moved", BOLD),
        Kind::UnclaimedChanged => ("Changed, with no claims", BOLD),
    }
}

fn account(out: &mut String, change: &Change) {
    let name =
        change.claim.as_ref().map_or_else(|| change.key.clone(), |claim| format!("{}::{claim}", change.key));
    let _ =
        writeln!(out, "  {}  {}", paint(BOLD, name), paint(DIM, format!("{}:{}", change.file, change.line)));
    for line in [change.detail.clone()].into_iter().chain(change.signed.as_ref().map(signed)) {
        let _ = writeln!(out, "    {}", printable(&line).replace('\n', "\n    "));
    }
    let mut part = |sign: &str, style: Style, label: &str, text: &str| {
        let text = text.replace('\n', &format!("\n{:1$}", "", LABEL_WIDTH + 7));
        let _ = writeln!(
            out,
            "    {} {} {}",
            paint(style, sign),
            paint(ACCENT, format!("{label:LABEL_WIDTH$}")),
            paint(style, text)
        );
    };
    let [before, after] =
        [&change.before, &change.after].map(|side| side.as_ref().map(wording::parts).unwrap_or_default());
    let (kept, added): (Vec<_>, Vec<_>) = after.iter().partition(|it| before.contains(it));
    kept.iter().for_each(|(label, text)| part(" ", Style::new(), label, text));
    before.iter().filter(|it| !after.contains(it)).for_each(|(label, text)| part("-", BAD, label, text));
    added.iter().for_each(|(label, text)| part("+", GOOD, label, text));
    let (sign, label) = if change.kind == Kind::PinsRemoved { ("-", "pin") } else { (" ", "fails at") };
    change.inputs.iter().for_each(|input| part(sign, Style::new(), label, &input_line(input)));
}
