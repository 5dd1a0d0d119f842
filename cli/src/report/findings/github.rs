//! The workflow commands that GitHub Actions shows as annotations.

use claimant_workspace::finding::{Finding, Findings, Severity};
use claimant_workspace::project::Workspace;

use super::{account, each, in_repository};
use crate::report::style::printable;

pub fn render(workspace: &Workspace, all: &[Findings]) -> String {
    let annotate = |(source, finding): (&str, &Finding)| {
        let command = match finding.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "notice",
        };
        let place = finding.place.as_ref().map(|place| {
            let file = in_repository(workspace, &place.file).display().to_string();
            format!("file={},line={},", property(&file), place.line.max(1))
        });
        let title = property(&format!("claimant {source} ({})", finding.rule));
        format!("::{command} {}title={title}::{}\n", place.unwrap_or_default(), data(&account(finding)))
    };
    each(all).map(annotate).collect()
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&printable(text)).replace(':', "%3A").replace(',', "%2C")
}
