//! Mutants as text: a diff for each that was missed, a table of files, and the score.

use std::fmt::Write;

use anstyle::{AnsiColor, Style};
use claimant_mutation::graded::{Graded, LineCoverage, Pinning, Totals, Tried};
use claimant_mutation::mutant::{Fate, Outcome};
use claimant_mutation::prove::Proved;
use claimant_workspace::wording::counted;

use crate::report::style::{ACCENT, BAD, BOLD, DIM, DOUBTFUL, GOOD, abridged, paint, printable};

const REMOVED: Style = AnsiColor::Red.on_default();
const COLUMNS: [&str; 6] = ["mutants", "noticed", "survived", "uncovered", "  lines", "  score"];
const MAX_NAME_WIDTH: usize = 60;
const MAX_DIFF_LINES: usize = 6;

pub fn graded(graded: &Graded) -> String {
    let mut out = String::new();
    for tried in &graded.mutants {
        let outcome = tried.outcome();
        if outcome == Outcome::Survived || (outcome == Outcome::Uncovered && tried.difference().is_some()) {
            let _ = writeln!(out, "{}\n{}", heading(tried, outcome.name()), diff(tried));
        }
    }
    out += &by_line(graded, Outcome::Uncovered, "Never run");
    out += &by_line(graded, Outcome::Error, "Could not be tried");
    if !graded.mutants.is_empty() {
        out += &table(graded);
    }
    out.extend(graded.pinning.as_ref().map(pinning));
    out + &by_judge(&graded.mutants) + &totals(graded)
}

pub fn proved(proved: &Proved) -> String {
    let mut out = String::new();
    let loose: Vec<_> = proved.limits.iter().filter(|limit| !limit.is_pinned()).collect();
    for limit in &loose {
        let why = match limit.tried.fate() {
            Fate { outcome: Outcome::Survived, .. } => "nothing notices the flip".to_owned(),
            Fate { cause, .. } => cause.unwrap_or_else(|| "nothing runs it".to_owned()),
        };
        let title = format!("`{}` is not pinned", limit.threshold.limit);
        let advice = paint(ACCENT, limit.advice());
        let _ = writeln!(
            out,
            "{}\n{}  {}: {advice}\n",
            heading(&limit.tried, &title),
            diff(&limit.tried),
            printable(&why)
        );
    }
    let all = proved.limits.len();
    let summary = format!("{} of {} pinned", all - loose.len(), counted(all, "limit"));
    let suppressed =
        if proved.suppressed > 0 { format!(", {} suppressed", proved.suppressed) } else { String::new() };
    format!("{out}{}{suppressed}\n", paint(if loose.is_empty() { GOOD } else { BAD }, summary))
}

/// Such as `75.0% (3 of 4 mutants noticed)`.
pub fn score(totals: &Totals) -> String {
    let share = percent(totals.noticed(), totals.scored());
    format!("{share} ({} of {} noticed)", totals.noticed(), counted(totals.scored(), "mutant"))
}

/// Rounded down, so that it never flatters.
fn percent(part: usize, whole: usize) -> String {
    (1000 * part).checked_div(whole).map_or("-".into(), |tenths| format!("{:.1}%", tenths as f64 / 10.0))
}

fn heading(tried: &Tried, title: &str) -> String {
    let details = format!("{} {}", tried.mutant.mutation.operator, tried.mutant.id);
    format!("{} {} {}", paint(BOLD, tried.place()), paint(BAD, title), paint(DIM, details))
}

/// Its lines before and after, and then what tells the two apart.
fn diff(tried: &Tried) -> String {
    let (source, mutation, lines) =
        (&tried.mutant.subject.source, &tried.mutant.mutation, tried.lines_around());
    let changed = [
        &source[lines.start..mutation.start as usize],
        &mutation.replacement,
        &source[mutation.end as usize..lines.end],
    ]
    .concat();
    let original = &source[lines];
    let margin = &original[..original.len() - original.trim_start().len()];
    let mut out = String::new();
    for (sign, style, text) in [('-', REMOVED, original), ('+', GOOD, &changed)] {
        let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        for line in lines.iter().take(MAX_DIFF_LINES) {
            let _ = writeln!(
                out,
                "  {}",
                paint(style, format!("{sign} {}", abridged(line.strip_prefix(margin).unwrap_or(line))))
            );
        }
        if lines.len() > MAX_DIFF_LINES {
            let _ = writeln!(
                out,
                "  {}",
                paint(DIM, format!("{sign} … {}", counted(lines.len() - MAX_DIFF_LINES, "more line")))
            );
        }
    }
    if let Some(difference) = tried.difference() {
        for line in difference.assertion.lines() {
            let _ = writeln!(out, "  {}", paint(ACCENT, line));
        }
        let _ =
            writeln!(out, "  {}", paint(DIM, format!("the mutant {}", abridged(&difference.mutant_does))));
    }
    out
}

/// For each file, the lines of the mutants with this outcome, and the first cause that is given.
fn by_line(graded: &Graded, outcome: Outcome, title: &str) -> String {
    let mutants: Vec<_> = graded.mutants.iter().filter(|tried| tried.outcome() == outcome).collect();
    let mut out = String::new();
    for file in mutants.chunk_by(|one, other| one.file == other.file) {
        let mut lines: Vec<_> = file.iter().map(|tried| tried.mutant.span.line).collect();
        lines.dedup();
        let range = |run: &[u32]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        let ranges: Vec<_> = lines.chunk_by(|line, next| line + 1 == *next).map(range).collect();
        let cause = file.iter().find_map(|tried| tried.fate().cause);
        let cause = cause.map(|cause| format!("  {}", paint(DIM, abridged(&cause)))).unwrap_or_default();
        let _ = writeln!(out, "  {}:{}{cause}", printable(&file[0].file), ranges.join(", "));
    }
    if out.is_empty() { out } else { format!("{}\n{out}\n", paint(BOLD, title)) }
}

fn table(graded: &Graded) -> String {
    let rows = graded.totals_by_file();
    let width = rows.iter().map(|(file, _)| file.chars().count()).max().unwrap_or(0).min(MAX_NAME_WIDTH);
    let mut out = paint(DIM, format!("{:width$}  {}", "", COLUMNS.join("  "))) + "\n";
    for (file, totals) in rows {
        let counts = [totals.scored(), totals.noticed(), totals.survived, totals.uncovered]
            .map(|count| count.to_string());
        let lines = graded.lines.get(file).copied().unwrap_or_default();
        let shares = [percent(lines.covered, lines.executable), percent(totals.noticed(), totals.scored())];
        let cells = counts.iter().chain(&shares).zip(COLUMNS);
        let cells: String = cells.map(|(cell, column)| format!("  {cell:>0$}", column.len())).collect();
        let _ = writeln!(out, "{:width$}{cells}", printable(file));
    }
    out + "\n"
}

fn pinning(pinning: &Pinning) -> String {
    let mut out = String::new();
    for (file, tests) in &pinning.written {
        let _ =
            writeln!(out, "Wrote {} to {}, for you to review.", counted(*tests, "test"), paint(BOLD, file));
    }
    for (file, why) in &pinning.refused {
        let _ = writeln!(out, "{} {}", paint(DOUBTFUL, format!("Did not write {file}:")), printable(why));
    }
    match pinning.score_before.filter(|_| !pinning.written.is_empty()) {
        Some(before) => {
            out + &format!("Without the new tests the score was {:.1}%.\n", (before * 1000.0).floor() / 10.0)
        }
        None if pinning.refused.is_empty() => {
            out + "No test was pinned: that takes a survivor, and a call that tells it from the original.\n"
        }
        None => out + "No test was pinned.\n",
    }
}

/// What each judge catches, if both were asked.
fn by_judge(mutants: &[Tried]) -> String {
    let noticed = |tried: &Tried| {
        Some((tried.by_tests.as_ref()?.outcome.is_noticed(), tried.by_claims.as_ref()?.outcome.is_noticed()))
    };
    let scored = mutants.iter().filter(|tried| tried.outcome().is_noticed() || tried.outcome().is_missed());
    let verdicts: Vec<_> = scored.filter_map(noticed).collect();
    if verdicts.is_empty() {
        return String::new();
    }
    let [both, tests, claims, neither] = [(true, true), (true, false), (false, true), (false, false)]
        .map(|kind| verdicts.iter().filter(|verdict| **verdict == kind).count());
    format!(
        "Noticed by both: {both}; by the tests alone: {tests}; by the claims alone: {claims}; by neither: {neither}\n"
    )
}

fn totals(graded: &Graded) -> String {
    let totals = graded.totals();
    let counts = [
        (totals.killed, "killed"),
        (totals.timeout, "timed out"),
        (totals.survived, "survived"),
        (totals.uncovered, "uncovered"),
        (totals.equivalent, "equivalent"),
        (totals.error, "could not be tried"),
    ];
    let counts = counts.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}"));
    let counts = Vec::from_iter(counts).join(", ");
    let mut out =
        counted(graded.mutants.len(), "mutant") + if counts.is_empty() { "" } else { ": " } + &counts;
    for (count, what) in
        [(graded.suppressed.len(), "more suppressed"), (graded.reused, "known from an earlier run")]
    {
        out.extend((count > 0).then(|| paint(DIM, format!("; {count} {what}"))));
    }
    if totals.scored() == 0 {
        return out + "\nThere is nothing to score.\n";
    }
    let gate = match graded.min {
        Some(min) if totals.meets(graded.min) => format!(", which meets the minimum of {min}%"),
        Some(min) => format!(", {}", paint(BAD, format!("below the minimum of {min}%"))),
        None => String::new(),
    };
    let lines = |it: LineCoverage| format!("; line coverage {}", percent(it.covered, it.executable));
    let lines = graded.line_coverage().map(lines).unwrap_or_default();
    format!("{out}\n{}{gate}{lines}\n", paint(BOLD, format!("Score {}", score(&totals))))
}
