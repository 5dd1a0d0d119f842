//! Vim's quickfix lines, and the Language Server Protocol's diagnostics.

use std::path::Path;

use claimant_workspace::config::CONFIG_FILE;
use claimant_workspace::finding::{Finding, Findings, Severity};
use claimant_workspace::problem::Place;
use claimant_workspace::project::Workspace;
use lsp_types::{Diagnostic, DiagnosticSeverity, NumberOrString, Position, Range};
use serde::Serialize;

use super::{account, each, on_one_line, seen_from, uri_path};
use crate::report::style::abridged;

pub fn quickfix(workspace: &Workspace, all: &[Findings]) -> String {
    let line = |(_, finding): (&str, &Finding)| {
        let kind = match finding.severity {
            Severity::Error => 'E',
            Severity::Warning => 'W',
            Severity::Note => 'I',
        };
        let message = format!("{} [{}]", abridged(&finding.message), finding.rule);
        let located = |Place { file, line }: &Place| {
            let file = seen_from(&workspace.start, &workspace.root.join(file));
            format!("{}:{}:{kind}: {message}", file.display(), line.max(&1))
        };
        on_one_line(&finding.place.as_ref().map_or_else(|| message.clone(), located)) + "\n"
    };
    each(all).map(line).collect()
}

#[derive(Serialize)]
struct Located {
    file: String,
    uri: String,
    #[serde(flatten)]
    diagnostic: Diagnostic,
}

pub fn diagnostics(workspace: &Workspace, all: &[Findings]) -> String {
    let locate = |(_, finding): (&str, &Finding)| {
        let path = workspace.root.join(file_of(finding));
        Located {
            file: seen_from(&workspace.start, &path).display().to_string(),
            uri: uri(&path),
            diagnostic: diagnostic(finding),
        }
    };
    format!("{}\n", serde_json::json!({"diagnostics": each(all).map(locate).collect::<Vec<_>>()}))
}

/// An editor has nowhere to show what concerns no file, so that goes on the configuration.
pub fn file_of(finding: &Finding) -> &str {
    finding.place.as_ref().map_or(CONFIG_FILE, |place| &place.file)
}

pub fn uri(path: &Path) -> String {
    format!("file://{}", uri_path(path))
}

pub fn diagnostic(finding: &Finding) -> Diagnostic {
    let start = Position::new(finding.place.as_ref().map_or(0, |place| place.line.saturating_sub(1)), 0);
    Diagnostic {
        range: Range::new(start, start),
        severity: Some(match finding.severity {
            Severity::Error => DiagnosticSeverity::ERROR,
            Severity::Warning => DiagnosticSeverity::WARNING,
            Severity::Note => DiagnosticSeverity::INFORMATION,
        }),
        code: Some(NumberOrString::String(finding.rule.clone())),
        source: Some("claimant".into()),
        message: account(finding),
        ..Diagnostic::default()
    }
}
