//! A run's claims as text: a line for each, an account of each that is not supported, and the totals.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use claimant_claims::report::{Checked, Report};
use claimant_claims::verdict::Verdict;
use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::config::EMBEDDED_ENGINE;
use claimant_workspace::project::Workspace;
use claimant_workspace::runtime::Runtime;
use claimant_workspace::wording::counted;

use super::style::{BAD, BOLD, DIM, DOUBTFUL, GOOD, look, paint, printable};
use super::{failure, reach};

/// Past this many claims, a line for each supported one would bury the others.
const MAX_LISTED: usize = 40;
const MAX_NAME_WIDTH: usize = 72;

pub fn render(workspace: &Workspace, report: &Report, lenient: bool) -> String {
    let mut out = if report.claims.len() <= MAX_LISTED { list(report) } else { reach::notes(report) };
    let mut explained = BTreeSet::new();
    for checked in report.claims.iter().filter(|checked| !checked.verdict.is_supported()) {
        // A missing interpreter or a broken module is one fault, however many claims it stops.
        let is_shared = [Verdict::ENVIRONMENT, Verdict::BAD_IMPORT].contains(&checked.verdict);
        if !is_shared || explained.insert((&checked.project, &checked.ruling.reason)) {
            let _ = writeln!(out, "{}", failure::render(workspace, checked));
        }
    }
    for notice in &report.notices {
        let label = if notice.fails { paint(BAD, "error:") } else { paint(DOUBTFUL, "note:") };
        let place =
            notice.place.as_ref().map(|place| format!("{}: ", paint(BOLD, place))).unwrap_or_default();
        let _ = writeln!(out, "{label} {place}{}", printable(&notice.message));
    }
    let is_embedded = |checked: &Checked| {
        let ruling = &checked.ruling;
        let have_engines =
            [claimant_python::PythonRuntime.language(), claimant_typescript::NodeRuntime.language()];
        ruling.route.as_ref().is_some_and(|route| route.ends_with(EMBEDDED_ENGINE))
            && ruling.subject.as_ref().is_none_or(|subject| have_engines.contains(&&*subject.language))
    };
    if workspace.config.engines.is_empty() && report.claims.iter().any(is_embedded) {
        let note = "the embedded proptest drew inputs where the project has no Hypothesis or fast-check";
        let _ = writeln!(out, "{} {note}", paint(DOUBTFUL, "note:"));
    }
    let liftable = report.claims.iter().filter(|checked| checked.ruling.lacks_solver).count();
    if liftable > 0 {
        let claims = counted(liftable, "more claim");
        let note = format!(
            "z3 is not installed; with it (`pip install z3-solver`), {claims} could be tried for a proof"
        );
        let _ = writeln!(out, "{} {note}", paint(DOUBTFUL, "note:"));
    }
    out + &totals(workspace, report, lenient)
}

fn list(report: &Report) -> String {
    let title = |checked: &Checked| printable(&format!("{}::{}", checked.key, checked.claim.name));
    let width = report
        .claims
        .iter()
        .map(|checked| title(checked).chars().count())
        .max()
        .unwrap_or(0)
        .min(MAX_NAME_WIDTH);
    let mut out = String::new();
    for claims in report.claims.chunk_by(|one, other| one.project == other.project) {
        if claims[0].project != "." {
            let _ = writeln!(out, "{}", paint(BOLD, &claims[0].project));
        }
        for checked in claims {
            let (mark, style) = look(&checked.verdict);
            let inputs = counted(checked.ruling.n, "input");
            let evidence = match checked.ruling.route.as_deref() {
                _ if !checked.verdict.is_supported() => String::new(),
                Some("derive:smt") if checked.verdict == Verdict::PROVEN => " by z3".into(),
                _ if checked.verdict == Verdict::PROVEN => format!(" on its whole domain, {inputs}"),
                _ => format!(" on {inputs}"),
            };
            let source = if checked.declared { "" } else { ", from its record" };
            let (verdict, detail) = (paint(style, &checked.verdict), paint(DIM, evidence + source));
            let _ = writeln!(out, "  {} {:width$}  {verdict}{detail}", paint(style, mark), title(checked));
            if !checked.ruling.unreached.is_empty() {
                let _ =
                    writeln!(out, "      {}", paint(DOUBTFUL, reach::unreached(&checked.ruling.unreached)));
            }
        }
        out.push('\n');
    }
    out
}

fn totals(workspace: &Workspace, report: &Report, lenient: bool) -> String {
    let mut counts: BTreeMap<_, usize> = BTreeMap::new();
    for Checked { verdict, .. } in &report.claims {
        *counts.entry((std::cmp::Reverse(verdict.strength()), verdict)).or_default() += 1;
    }
    let counts: Vec<_> = counts
        .iter()
        .map(|((_, verdict), count)| paint(look(verdict).1, format!("{count} {verdict}")))
        .collect();
    let outcome = match report.conclusion(lenient) {
        Conclusion::Passed => paint(GOOD.bold(), "passed"),
        Conclusion::Failed => paint(BAD, "failed"),
        Conclusion::CouldNotRun => paint(BAD, "could not run"),
    };
    let supported = report.claims.iter().filter(|checked| checked.verdict.is_supported()).count();
    let reused =
        report.claims.iter().filter(|checked| !checked.rerun && checked.ruling.route.is_some()).count();
    let reused = if reused > 0 { format!("{reused} unchanged, ") } else { String::new() };
    let seconds = workspace.opened.elapsed().unwrap_or_default().as_secs_f64();
    let counts = if counts.is_empty() { String::new() } else { format!(": {}", counts.join(", ")) };
    let detail = paint(DIM, format!("({reused}{seconds:.2} s)"));
    format!(
        "{outcome}, {supported} of {} supported{counts} {detail}\n",
        counted(report.claims.len(), "claim")
    )
}
