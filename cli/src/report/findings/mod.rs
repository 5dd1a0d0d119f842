//! Findings in the formats that editors and CI systems read.

pub mod editor;
mod github;
mod junit;
mod markdown;
mod sarif;

use std::path::{Path, PathBuf};

use claimant_workspace::files::without_dots;
use claimant_workspace::finding::{Finding, Findings, Severity};
use claimant_workspace::project::Workspace;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_encode};

use super::style::{abridged, printable};
use crate::args::Format;

const NOT_IN_A_PATH: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_').remove(b'~');

/// None for a format that each command writes in its own way.
pub fn render(format: Format, workspace: &Workspace, all: impl FnOnce() -> Vec<Findings>) -> Option<String> {
    let render = match format {
        Format::Text | Format::Json | Format::JsonLine => return None,
        Format::Quickfix => editor::quickfix,
        Format::Diagnostics => editor::diagnostics,
        Format::Sarif => sarif::render,
        Format::Junit => junit::render,
        Format::Github => github::render,
        Format::Markdown => markdown::render,
    };
    Some(render(workspace, &all()))
}

fn each(all: &[Findings]) -> impl Iterator<Item = (&str, &Finding)> {
    all.iter().flat_map(|findings| findings.found.iter().map(|finding| (findings.source.as_str(), finding)))
}

pub fn count(findings: &Findings, severity: Severity) -> usize {
    findings.found.iter().filter(|finding| finding.severity == severity).count()
}

/// CI systems know a file by its path from the top of the repository.
fn in_repository(workspace: &Workspace, file: &str) -> PathBuf {
    seen_from(&workspace.projects[0].repository, &workspace.root.join(file))
}

fn seen_from(folder: &Path, path: &Path) -> PathBuf {
    // A finding may lie above the workspace's root, and no CI system follows a `..`.
    let plain = without_dots(path);
    pathdiff::diff_paths(&plain, folder).unwrap_or(plain)
}

fn uri_path(path: &Path) -> String {
    percent_encode(path.as_os_str().as_encoded_bytes(), NOT_IN_A_PATH).to_string()
}

/// The message, and under it the help.
pub fn account(finding: &Finding) -> String {
    let help = finding.help.iter().map(|help| format!("\nhelp: {}", abridged(help)));
    printable(&[abridged(&finding.message)].into_iter().chain(help).collect::<String>())
}

fn on_one_line(text: &str) -> String {
    printable(text).lines().map(str::trim).collect::<Vec<_>>().join(" ")
}
