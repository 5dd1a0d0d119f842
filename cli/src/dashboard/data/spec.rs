//! The living specs as one tree, with paths from the workspace's root.

use claimant_spec::{Name, Requirement, Scenario, Site, Spec, Totals};
use claimant_workspace::project::Workspace;
use serde_json::{Value as Json, json};

use super::sources::Sources;

pub fn tree(workspace: &Workspace, specs: &[Spec], sources: &mut Sources) -> Json {
    let sum = |count: fn(Totals) -> usize| specs.iter().map(|spec| count(spec.totals())).sum();
    let totals = Totals {
        capabilities: sum(|it| it.capabilities),
        requirements: sum(|it| it.requirements),
        scenarios: sum(|it| it.scenarios),
        proven: sum(|it| it.proven),
    };
    let are_several = specs.len() > 1;
    let all: Json =
        specs.iter().flat_map(|spec| capabilities(workspace, spec, are_several, sources)).collect();
    json!({"totals": totals, "passes": specs.iter().all(Spec::passes), "capabilities": all})
}

/// The page knows a capability by its name, so one of several specs puts its folder first.
fn capabilities(
    workspace: &Workspace,
    spec: &Spec,
    is_one_of_several: bool,
    sources: &mut Sources,
) -> Vec<Json> {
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
        let name = if is_one_of_several { path(name) } else { name.to_string() };
        json!({"name": name, "file": capability.file.as_deref().map(path), "requirements": requirements})
    });
    capabilities.collect()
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
