//! A summary for a pull request. Users' text stands only in code blocks, where it links to and mentions nothing.

use std::fmt::Write;

use claimant_workspace::finding::{Finding, Findings, Severity};
use claimant_workspace::project::Workspace;

use super::{account, count, in_repository, on_one_line};

/// GitHub refuses a comment of more than 65,536 characters.
const MAX_LENGTH: usize = 60_000;

pub fn render(workspace: &Workspace, all: &[Findings]) -> String {
    let failed = all.iter().any(|findings| count(findings, Severity::Error) > 0);
    let mut out = format!("## claimant {}\n\n", if failed { "failed" } else { "passed" });
    out += "| | Check | Errors | Warnings | Notes | Passed |\n|---|---|--:|--:|--:|--:|\n";
    for findings in all {
        let [errors, warnings, notes] =
            [Severity::Error, Severity::Warning, Severity::Note].map(|severity| count(findings, severity));
        let mark =
            [(errors, "❌"), (warnings, "⚠️")].iter().find(|(count, _)| *count > 0).map_or("✅", |it| it.1);
        let (source, passed) = (&findings.source, findings.passed.len());
        let _ = writeln!(out, "| {mark} | `{source}` | {errors} | {warnings} | {notes} | {passed} |");
    }
    let with_findings: Vec<_> = all.iter().filter(|findings| !findings.found.is_empty()).collect();
    for findings in &with_findings {
        out += &section(workspace, findings, MAX_LENGTH / with_findings.len());
    }
    out
}

fn section(workspace: &Workspace, findings: &Findings, room: usize) -> String {
    let mut found: Vec<_> = findings.found.iter().collect();
    found.sort_by_key(|finding| finding.severity);
    let mut entries = found.iter().map(|finding| entry(workspace, finding)).peekable();
    let mut listed = String::new();
    while let Some(entry) = entries.next_if(|entry| listed.len() + entry.len() <= room) {
        listed += &entry;
    }
    let longest_run = listed.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run.max(2) + 1);
    let rest = match entries.count() {
        0 => String::new(),
        more => format!("\nAnd {more} more.\n"),
    };
    format!("\n### `{}`\n\n{fence}text\n{listed}{fence}\n{rest}", findings.source)
}

fn entry(workspace: &Workspace, finding: &Finding) -> String {
    let severity = finding.severity;
    let place = finding.place.as_ref();
    let place =
        place.map(|place| format!("{}:{} ", in_repository(workspace, &place.file).display(), place.line));
    let heading = on_one_line(&format!("{}{severity} [{}]", place.unwrap_or_default(), finding.rule));
    format!("{heading}\n  {}\n", account(finding).replace('\n', "\n  "))
}
