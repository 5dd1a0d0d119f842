//! What claims, mutants and the living spec tell the gates. Only evidence about the present code counts, and
//! gathering it runs none.

use std::collections::BTreeMap;
use std::iter::repeat;

use claimant_claims::catalog::Catalog;
use claimant_claims::evidence::survey;
use claimant_gates::check::{Beyond, Request};
use claimant_gates::report::Report;
use claimant_gates::requirements;
use claimant_gates::rules::{Evidence, Requirement, SupportedClaim};
use claimant_languages::Adapters;
use claimant_mutation::mutant::Outcome;
use claimant_mutation::{EVERY_OPERATOR, last_known};
use claimant_spec::{Homes, Site, Spec};
use claimant_syntax::mutation::Operator;
use claimant_workspace::problem::Problems;
use claimant_workspace::project::{OWN_FOLDER, Project, Workspace};

const BOUNDARY_GATE: &str = "boundary-tests";

/// Runs the gates with all that is known.
pub fn check(workspace: &Workspace, adapters: &Adapters, request: &Request) -> anyhow::Result<Report> {
    claimant_gates::check::check(workspace, adapters, request, |gates| gather(workspace, adapters, gates))
}

/// Only what these gates have a use for.
pub fn gather(workspace: &Workspace, adapters: &Adapters, gates: &[String]) -> anyhow::Result<Beyond> {
    let runs = |gate: &str| gates.iter().any(|name| name == gate);
    let mut evidence = Evidence::default();
    if runs(BOUNDARY_GATE) {
        evidence.boundaries = boundaries(workspace, adapters);
        evidence.claims =
            workspace.projects.iter().flat_map(|it| supported_claims(workspace, it, adapters)).collect();
    }
    if runs(requirements::GATE) {
        let (specs, problems) = Homes::find(workspace)?.load(workspace, adapters);
        add_requirements(&mut evidence, workspace, &problems.or(specs)?);
    }
    let operators = Operator::ALL.iter().map(|operator| operator.name());
    Ok(Beyond { evidence, other_rules: operators.chain([EVERY_OPERATOR]).collect() })
}

/// A line's boundaries are pinned only if no flip of one was missed.
fn boundaries(workspace: &Workspace, adapters: &Adapters) -> Vec<(String, u32, bool)> {
    let mut lines = BTreeMap::new();
    for tried in last_known(workspace, adapters).mutants {
        let outcome = tried.outcome();
        if tried.mutant.mutation.operator == Operator::CmpBoundary.name() && outcome != Outcome::Error {
            *lines.entry((tried.file, tried.mutant.span.line)).or_insert(true) &= !outcome.is_missed();
        }
    }
    lines.into_iter().map(|((file, line), is_pinned)| (file, line, is_pinned)).collect()
}

fn supported_claims(workspace: &Workspace, project: &Project, adapters: &Adapters) -> Vec<SupportedClaim> {
    if !project.root.join(OWN_FOLDER).join("records").is_dir() {
        return Vec::new();
    }
    // A claim or a record that cannot be read is no evidence, and is for `verify` to report.
    let catalog = Catalog::load(workspace, project, adapters, &mut Problems::default());
    let mut supported = Vec::new();
    for (key, claims) in survey(&catalog, &workspace.config) {
        let Some(located) = catalog.functions[key].located() else { continue };
        let standing = claims.iter().filter(|it| it.standing().is_some_and(|verdict| verdict.is_supported()));
        supported.extend(standing.map(|it| &it.claim.terms).map(|terms| SupportedClaim {
            file: project.path_of(&located.file),
            span: located.definition.span,
            statement: format!("{} {}", terms.statement, terms.premise.as_deref().unwrap_or_default()),
        }));
    }
    supported
}

/// A name that two capabilities share is traced only if both are, and is reported where it is not.
fn add_requirements(evidence: &mut Evidence, workspace: &Workspace, specs: &[Spec]) {
    let mut by_name = BTreeMap::new();
    for (spec, (capability, held)) in specs.iter().flat_map(|it| repeat(it).zip(&it.capabilities)) {
        for (name, requirement) in &held.requirements {
            let Some(heading) = spec.heading(capability, name) else { continue };
            let is_proven = requirement.scenarios.values().flat_map(|it| &it.sites).any(Site::proves);
            if by_name.get(name).is_none_or(|(_, _, was_proven)| *was_proven) {
                by_name.insert(name, (spec.path_in(workspace, &heading.file), heading.line, is_proven));
            }
        }
    }
    for (name, (file, line, is_proven)) in by_name {
        evidence.traced.extend(is_proven.then(|| name.to_string()));
        evidence.requirements.push(Requirement { id: name.to_string(), file, line });
    }
}
