//! The one report of `ci`: the findings of each check, and then a line for each.

use std::fmt::Write;

use claimant_ci::report::{Part, Report};
use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::finding::{Finding, Severity};
use claimant_workspace::wording::counted;
use serde::Serialize;

use super::findings::{account, count};
use super::style::{BAD, BOLD, DIM, DOUBTFUL, GOOD, paint};
use super::wording::short;

/// Past this many, what does not fail the run would bury what does.
const MAX_MINOR: usize = 20;

#[derive(Serialize)]
pub struct Concluded<'a> {
    passed: bool,
    #[serde(flatten)]
    report: &'a Report,
}

pub fn json(report: &Report) -> Concluded<'_> {
    Concluded { passed: report.conclusion() == Conclusion::Passed, report }
}

pub fn text(report: &Report) -> String {
    let mut out: String = report.parts.iter().map(section).collect();
    report.parts.iter().for_each(|part| out += &summary(part));
    let verdict = match report.conclusion() {
        Conclusion::Passed => paint(GOOD.bold(), "passed"),
        Conclusion::Failed => paint(BAD, "failed"),
        Conclusion::CouldNotRun => paint(BAD, "could not run whole"),
    };
    let shard = report.shard.map(|shard| format!("shard {}/{} ", shard.index, shard.count));
    let base =
        report.base.as_ref().map(|base| format!(" against {} (from {})", short(&base.commit), base.from));
    out + &format!("\n{}{verdict}{}\n", shard.unwrap_or_default(), paint(DIM, base.unwrap_or_default()))
}

fn section(part: &Part) -> String {
    let (source, found) = (&part.findings.source, &part.findings.found);
    if found.is_empty() {
        return String::new();
    }
    // No other command shows what a change does to the policy.
    let shown =
        if source == "policy" { found.len() } else { count(&part.findings, Severity::Error) + MAX_MINOR };
    let mut out =
        found.iter().take(shown).fold(paint(BOLD, source) + "\n", |out, finding| out + &entry(finding));
    if found.len() > shown {
        let _ = writeln!(out, "  and {} more, which `--format json` lists", found.len() - shown);
    }
    out + "\n"
}

fn entry(finding: &Finding) -> String {
    let style = match finding.severity {
        Severity::Error => BAD,
        Severity::Warning => DOUBTFUL,
        Severity::Note => DIM,
    };
    let place = finding.place.as_ref().map(|place| format!(" {}", paint(BOLD, place))).unwrap_or_default();
    let label = paint(style, format!("{}[{}]", finding.severity, finding.rule));
    format!("  {label}{place}\n    {}\n", account(finding).replace('\n', "\n    "))
}

fn summary(part: &Part) -> String {
    let findings = &part.findings;
    let mark = match part.conclusion() {
        Conclusion::Passed if count(findings, Severity::Warning) > 0 => paint(DOUBTFUL, "!"),
        Conclusion::Passed => paint(GOOD, "✓"),
        Conclusion::Failed | Conclusion::CouldNotRun => paint(BAD, "✗"),
    };
    let counts = [Severity::Error, Severity::Warning].map(|severity| (count(findings, severity), severity));
    let mut facts: Vec<_> =
        counts.iter().filter(|it| it.0 > 0).map(|(n, what)| counted(*n, &what.to_string())).collect();
    facts.extend((!findings.passed.is_empty()).then(|| format!("{} passed", findings.passed.len())));
    facts
        .extend(part.mutants.map(|it| format!("{} of {} noticed", it.noticed, counted(it.scored, "mutant"))));
    let facts = if facts.is_empty() { "nothing found".into() } else { facts.join(", ") };
    format!("{mark} {:7} {facts}\n", findings.source)
}
