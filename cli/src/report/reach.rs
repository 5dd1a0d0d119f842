//! The lines of a claimed function that no input reached.

use std::fmt::Write;

use claimant_claims::report::{Checked, Report};
use claimant_workspace::wording::counted;

use super::style::{DOUBTFUL, paint, printable};

const MAX_NOTES: usize = 10;

/// `no input reached code on lines 3, 7-9`, for lines in order.
pub fn unreached(lines: &[u32]) -> String {
    let spell = |run: &[u32]| match run {
        [first, .., last] => format!("{first}-{last}"),
        _ => run[0].to_string(),
    };
    let runs: Vec<_> = lines.chunk_by(|line, next| line + 1 == *next).map(spell).collect();
    format!("no input reached code on line{} {}", if lines.len() == 1 { "" } else { "s" }, runs.join(", "))
}

/// For a run too long to list: a note for each function with lines that none of its claims reached.
pub fn notes(report: &Report) -> String {
    let shared = |claims: &[Checked]| {
        let mut lines = claims[0].ruling.unreached.clone();
        lines.retain(|line| claims.iter().all(|checked| checked.ruling.unreached.contains(line)));
        (!lines.is_empty()).then(|| format!("{}: {}", printable(&claims[0].key), unreached(&lines)))
    };
    let functions =
        report.claims.chunk_by(|one, other| (&one.project, &one.key) == (&other.project, &other.key));
    let mut notes: Vec<_> = functions.filter_map(shared).collect();
    if notes.len() > MAX_NOTES {
        let more = counted(notes.drain(MAX_NOTES..).count(), "more function");
        notes.push(format!("`--format json` has the unreached lines of {more}"));
    }
    notes.iter().fold(String::new(), |mut out, note| {
        let _ = writeln!(out, "{} {note}", paint(DOUBTFUL, "note:"));
        out
    })
}
