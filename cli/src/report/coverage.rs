//! Claim coverage as text: a table of modules, the functions that it misses, and the totals.

use std::fmt::Write;

use claimant_claims::coverage::{Counted, Coverage, Module, Tally};
use claimant_workspace::wording::counted;

use super::style::{BAD, BOLD, DIM, DOUBTFUL, GOOD, paint, printable};

const COLUMNS: [&str; 5] = ["functions", "claimed", "covered", "claims", "adjudicated"];
const BAR: usize = 10;
const MAX_NAME_WIDTH: usize = 60;

pub fn text(coverage: &Coverage) -> String {
    let mut out = table(coverage);
    missed(&mut out, coverage, "Without claims", |function| function.claims == 0);
    missed(&mut out, coverage, "Claimed, with nothing adjudicated", |function| {
        function.claims > 0 && function.adjudicated == 0
    });
    out.push('\n');
    for file in &coverage.unreadable {
        let _ = writeln!(
            out,
            "{} {} does not parse, so some of its functions may not be counted",
            paint(DOUBTFUL, "note:"),
            printable(file)
        );
    }
    out + &totals(coverage)
}

fn table(coverage: &Coverage) -> String {
    let mut rows = Vec::new();
    for project in &coverage.projects {
        let is_named = coverage.projects.len() > 1;
        rows.extend(is_named.then(|| (printable(&project.project), BOLD, &project.totals)));
        let name = |module: &Module| printable(module.module.as_deref().unwrap_or("(not in the sources)"));
        let indent = if is_named { "  " } else { "" };
        rows.extend(
            project
                .modules
                .iter()
                .map(|module| (format!("{indent}{}", name(module)), Default::default(), &module.totals)),
        );
    }
    let width = rows.iter().map(|(name, ..)| name.chars().count()).max().unwrap_or(0).min(MAX_NAME_WIDTH);
    let mut out = paint(DIM, format!("{:width$}  {}", "", COLUMNS.join("  "))) + "\n";
    for (name, style, tally) in rows {
        let counts = [tally.functions, tally.claimed, tally.covered, tally.claims, tally.adjudicated];
        let cells: String = counts
            .iter()
            .zip(COLUMNS)
            .map(|(count, column)| format!("  {count:>0$}", column.len()))
            .collect();
        let filled = BAR * tally.covered / tally.functions;
        let bar = paint(GOOD, "━".repeat(filled)) + &paint(DIM, "─".repeat(BAR - filled));
        let _ = writeln!(
            out,
            "{}{cells}  {bar} {:>5.1}%",
            paint(style, format!("{name:width$}")),
            tally.percent()
        );
    }
    out
}

fn missed(out: &mut String, coverage: &Coverage, title: &str, is_listed: impl Fn(&Counted) -> bool) {
    let modules = coverage.projects.iter().flat_map(|project| &project.modules);
    let listed: Vec<_> =
        modules.flat_map(|module| &module.functions).filter(|function| is_listed(function)).collect();
    let Some(width) = listed.iter().map(|function| function.key.chars().count().min(MAX_NAME_WIDTH)).max()
    else {
        return;
    };
    let _ = writeln!(out, "\n{}", paint(BOLD, title));
    for Counted { key, file, line, .. } in listed {
        let _ = writeln!(out, "  {:width$}  {}", printable(key), paint(DIM, format!("{file}:{line}")));
    }
}

fn totals(coverage: &Coverage) -> String {
    let Tally { functions, covered, claims, adjudicated, supported, proven, holds, refuted, .. } =
        coverage.totals;
    let Tally { unsettled, stale, never_checked, .. } = coverage.totals;
    let others = [(unsettled, "unsettled"), (stale, "stale"), (never_checked, "never checked")];
    let others: Vec<_> = others
        .iter()
        .filter(|(count, _)| *count > 0)
        .map(|(count, what)| format!("{count} {what}"))
        .collect();
    let others =
        if others.is_empty() { String::new() } else { format!("; {}", paint(DOUBTFUL, others.join(", "))) };
    let gate = match coverage.min {
        Some(min) if coverage.passed => format!(", which meets the minimum of {min}%"),
        Some(min) => format!(", {}", paint(BAD, format!("below the minimum of {min}%"))),
        None => String::new(),
    };
    format!(
        "{adjudicated} of {} adjudicated, as recorded: {supported} supported ({proven} proven, {holds} holds), {refuted} refuted{others}\n\
         {}: {covered} of {} with an adjudicated claim{gate}\n",
        counted(claims, "claim"),
        paint(BOLD, format!("{}% covered", coverage.percent)),
        counted(functions, "function"),
    )
}
