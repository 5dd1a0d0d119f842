//! SARIF 2.1.0, which code scanning reads.

use std::collections::BTreeSet;

use claimant_workspace::finding::{Finding, Findings};
use claimant_workspace::problem::Place;
use claimant_workspace::project::Workspace;
use serde_json::{Value, json};

use super::editor::file_of;
use super::{account, each, in_repository, uri_path};

pub fn render(workspace: &Workspace, all: &[Findings]) -> String {
    let rules: BTreeSet<_> = each(all).map(|(source, finding)| rule_id(source, finding)).collect();
    let driver = json!({
        "name": "claimant",
        "version": env!("CARGO_PKG_VERSION"),
        "rules": rules.iter().map(|id| json!({"id": id})).collect::<Vec<_>>(),
    });
    let results: Vec<_> = each(all).map(|(source, finding)| result(workspace, source, finding)).collect();
    let log = json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": results}],
    });
    format!("{log:#}\n")
}

fn rule_id(source: &str, finding: &Finding) -> String {
    format!("{source}/{}", finding.rule)
}

fn result(workspace: &Workspace, source: &str, finding: &Finding) -> Value {
    // GitHub refuses a log in which any result has no location.
    let location = json!({
        "artifactLocation": {
            "uri": uri_path(&in_repository(workspace, file_of(finding))),
            "uriBaseId": "%SRCROOT%",
        },
        "region": {"startLine": finding.place.as_ref().map_or(1, |Place { line, .. }| *line.max(&1))},
    });
    json!({
        "ruleId": rule_id(source, finding),
        "level": finding.severity,
        "message": {"text": literal(&account(finding))},
        "locations": [{"physicalLocation": location}],
        "partialFingerprints": {"claimant/v1": finding.fingerprint},
    })
}

/// In a message, braces hold an argument's number (section 3.11.5) and `[text](target)` is a link (3.11.6).
fn literal(text: &str) -> String {
    text.replace('{', "{{").replace('}', "}}").replace("](", "\\](")
}
