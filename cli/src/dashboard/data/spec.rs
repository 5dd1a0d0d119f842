//! The living spec as a tree, with paths from the workspace's root.

use claimant_spec::{Name, Requirement, Scenario, Site, Spec};
use claimant_workspace::project::Workspace;
use serde_json::{Value as Json, json};

use super::sources::Sources;

pub fn tree(workspace: &Workspace, spec: &Spec, sources: &mut Sources) -> Json {
    let path = |file: &str| spec.path_in(workspace, file);
    for site in spec.scenarios().filter_map(|(_, scenario)| best_site(scenario)) {
        sources.quote(&path(&site.file), site.code);
    }
    let scenario = |(name, scenario): (&Name, &Scenario)| {
        let proof = best_site(scenario).map(|site| proof(site, &path(&site.file)));
        json!({"name": name, "proven": scenario.sites.iter().any(Site::proves), "proof": proof})
    };
    let requirement = |(name, requirement): (&Name, &Requirement)| {
        let scenarios = Json::from_iter(requirement.scenarios.iter().map(scenario));
        json!({"name": name, "description": requirement.description, "scenarios": scenarios})
    };
    let capabilities = spec.capabilities.iter().map(|(name, capability)| {
        let requirements = Json::from_iter(capability.requirements.iter().map(requirement));
        json!({"name": name, "file": capability.file.as_deref().map(path), "requirements": requirements})
    });
    json!({"totals": spec.totals(), "passes": spec.passes(), "capabilities": Json::from_iter(capabilities)})
}

fn best_site(scenario: &Scenario) -> Option<&Site> {
    scenario.sites.iter().min_by_key(|site| !site.proves())
}

fn proof(site: &Site, file: &str) -> Json {
    json!({
        "file": file,
        "span": site.code,
        "name": site.prover.name,
        "steps": Json::from_iter(site.steps.iter().map(|step| json!([step.keyword, step.text]))),
        "doubt": site.prover.obstacle.as_deref().or(site.prover.caveat),
    })
}
