//! The answer of `spec check`.

use claimant_spec::{Finding, Spec, Totals};
use claimant_workspace::finding::{Findings, Severity};
use claimant_workspace::project::Workspace;
use claimant_workspace::wording::counted;
use serde_json::{Value as Json, json};

use super::{Output, joined};
use crate::args::Format;
use crate::commands::Context;
use crate::report::{self, findings::editor};

pub fn print(context: &Context<'_>, output: Output, spec: &Spec, with_tree: bool) -> anyhow::Result<()> {
    let findings = || spec.shared_findings(&context.workspace);
    match output.format {
        Format::Text | Format::Json => output.print(|| text(spec, with_tree), || json(spec, with_tree)),
        Format::Quickfix => output.print(|| quickfix(&context.workspace, &findings()), || ()),
        Format::Diagnostics => output.print(String::new, || diagnostics(&context.workspace, &findings())),
        _ => report::with_findings(context, String::new, || (), || vec![findings()]),
    }
}

fn text(spec: &Spec, with_tree: bool) -> String {
    let mut lines = if with_tree { tree(spec) } else { Vec::new() };
    lines.extend(spec.findings.iter().map(Finding::to_string));
    lines.extend(spec.findings.is_empty().then(|| "pass".to_owned()));
    joined(lines)
}

fn tree(spec: &Spec) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, capability) in &spec.capabilities {
        lines.push(name.to_string());
        for (name, requirement) in &capability.requirements {
            lines.push(format!("  {name}"));
            for (name, scenario) in &requirement.scenarios {
                let proof = scenario.sites.iter().find(|site| site.proves());
                lines.push(format!(
                    "    {name}  {}",
                    proof.map_or("unproven".to_owned(), |site| site.at().to_string())
                ));
            }
        }
    }
    let Totals { capabilities, requirements, scenarios, proven } = spec.totals();
    lines.push(format!(
        "{capabilities} {}, {}, {}, {proven} proven",
        if capabilities == 1 { "capability" } else { "capabilities" },
        counted(requirements, "requirement"),
        counted(scenarios, "scenario")
    ));
    lines
}

fn json(spec: &Spec, with_tree: bool) -> Json {
    let mut answer =
        json!({"status": if spec.passes() { "pass" } else { "fail" }, "findings": spec.findings});
    if with_tree {
        (answer["totals"], answer["capabilities"]) = (json!(spec.totals()), json!(spec.capabilities));
    }
    answer
}

/// The place of each finding as an editor in the working directory would name it.
fn located<'a>(
    workspace: &'a Workspace,
    findings: &'a Findings,
) -> impl Iterator<Item = (String, &'a claimant_workspace::finding::Finding)> {
    findings.found.iter().map(|finding| {
        let path = workspace.root.join(editor::file_of(finding));
        (pathdiff::diff_paths(&path, &workspace.start).unwrap_or(path).display().to_string(), finding)
    })
}

fn quickfix(workspace: &Workspace, findings: &Findings) -> String {
    joined(located(workspace, findings).map(|(file, finding)| {
        let kind = if finding.severity == Severity::Error { 'E' } else { 'W' };
        format!("{file}:{}:{kind}: {}", finding.place.as_ref().map_or(1, |place| place.line), finding.message)
    }))
}

fn diagnostics(workspace: &Workspace, findings: &Findings) -> Json {
    let diagnostics = located(workspace, findings).map(|(file, finding)| {
        let shared = editor::diagnostic(finding);
        json!({
            "severity": shared.severity,
            "range": shared.range,
            "message": finding.message,
            "source": "proofspec",
            "code": shared.code,
            "file": file,
            "uri": editor::uri(&workspace.root.join(editor::file_of(finding))),
        })
    });
    json!({"diagnostics": diagnostics.collect::<Vec<_>>()})
}
