//! The rules that the capability files and the tests must keep between them.

use claimant_workspace::problem::nearest;

use crate::finding::{Doubt, Finding};
use crate::name::{At, Id, Name};
use crate::sites::{Scan, Site};
use crate::tree::{Capability, Scenario, Spec};

pub(crate) fn findings(spec: &Spec) -> Vec<Finding> {
    let mut found = Vec::new();
    for scan in &spec.scans {
        of_file(spec, scan, &mut found);
    }
    for (name, capability) in &spec.capabilities {
        of_capability(name, capability, &mut found);
    }
    for (id, scenario) in spec.scenarios() {
        found.extend(scenario.sites.iter().filter_map(|site| doubt(&id, site)));
        if scenario.sites.len() > 1 {
            let sites = scenario.sites.iter().map(Site::at).collect();
            found.push(Finding::DuplicateScenario { id: id.clone(), sites });
        }
        // Tags whose capability has no file are allowed, so that a project can adopt one at a time.
        if spec.is_adopted(&id.capability) {
            if spec.heading(&id.capability, &id.requirement).is_none() {
                let unknown = |site: &Site| Finding::UnknownRequirement { id: id.clone(), at: site.at() };
                found.extend(scenario.sites.iter().map(unknown));
            }
            found.extend(difference(id, scenario));
        }
    }
    found.sort_by(|one, other| match (one, other) {
        (Finding::Unreadable { at: here, .. }, Finding::Unreadable { at: there, .. }) => {
            (here, one).cmp(&(there, other))
        }
        _ => one.cmp(other),
    });
    found
}

fn of_file(spec: &Spec, scan: &Scan, found: &mut Vec<Finding>) {
    found.extend(scan.findings.iter().cloned());
    for site in &scan.sites {
        let fields = || (site.requirement.clone(), site.scenario.clone(), site.at());
        if scan.capability.is_none() {
            let (requirement, scenario, at) = fields();
            found.push(Finding::NoCapability { requirement, scenario, at });
        }
        if site.steps.is_empty() {
            let (requirement, scenario, at) = fields();
            found.push(Finding::NoSteps { requirement, scenario, at });
        }
    }
    if let Some((capability, line)) = scan.capability.clone().filter(|(name, _)| !spec.is_adopted(name)) {
        let adopted = spec.capabilities.iter().filter(|(_, it)| it.file.is_some()).map(|(name, _)| &**name);
        let suggestion = nearest(&capability, adopted).map(Name::from);
        let at = At { file: scan.file.clone(), line };
        found.extend(suggestion.map(|suggestion| Finding::UnknownCapability { capability, suggestion, at }));
    }
}

fn of_capability(name: &Name, capability: &Capability, found: &mut Vec<Finding>) {
    let mut scenarios = capability.requirements.values().flat_map(|it| it.scenarios.values());
    // One that nothing tags yet is only planned.
    let is_built = scenarios.any(|scenario| !scenario.sites.is_empty());
    for (title, requirement) in &capability.requirements {
        let is_proven = requirement.scenarios.values().flat_map(|it| &it.sites).any(Site::proves);
        if is_built && !is_proven && !requirement.lines.is_empty() {
            found
                .push(Finding::UncoveredRequirement { capability: name.clone(), requirement: title.clone() });
        }
        if requirement.lines.len() > 1 {
            found
                .push(Finding::DuplicateRequirement { capability: name.clone(), requirement: title.clone() });
        }
    }
}

fn doubt(id: &Id, site: &Site) -> Option<Finding> {
    let message = site.prover.obstacle.as_deref().or(site.prover.caveat)?.to_owned();
    let kind = match &site.prover.function {
        _ if site.proves() => Finding::DoubtfulTest,
        Some(_) => Finding::UnprovenClaim,
        None => Finding::SkippedTest,
    };
    Some(kind(Doubt { id: id.clone(), at: site.at(), message }))
}

fn difference(id: Id, scenario: &Scenario) -> Option<Finding> {
    match (&scenario.recorded, scenario.sites.first().map(Site::at)) {
        (None, at) => Some(Finding::ScenarioAdded { id, at: at? }),
        (Some(recorded), None) => Some(Finding::ScenarioRemoved { id, file: recorded.file.clone() }),
        (Some(recorded), Some(At { file: to, line })) => (recorded.file != to)
            .then(|| Finding::ScenarioMoved { id, from: recorded.file.clone(), to, line }),
    }
}
