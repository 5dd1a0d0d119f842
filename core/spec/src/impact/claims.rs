//! The claims that a change reaches.

use std::collections::{BTreeSet, HashSet};

use claimant_claims::catalog::{Catalog, Function};
use claimant_claims::claim::Claim;
use claimant_languages::Adapters;
use claimant_workspace::problem::Problems;
use claimant_workspace::project::Workspace;
use serde::Serialize;

use super::graph::{Graph, Kind, Node};
use crate::Spec;
use crate::name::At;

#[derive(Debug, Serialize)]
pub struct ReachedClaim {
    pub key: String,
    pub name: String,
    pub project: String,
    /// Where it is declared.
    #[serde(flatten)]
    pub at: At,
}

/// Those about a reached function or its class, those whose statement calls one, and adopted properties that do.
pub(super) fn reached(
    spec: &Spec,
    workspace: &Workspace,
    adapters: &Adapters,
    graph: &Graph,
    reached: &BTreeSet<usize>,
) -> Result<Vec<ReachedClaim>, Problems> {
    let nodes = || reached.iter().map(|&at| &graph.nodes[at]);
    let functions = || nodes().filter(|node| node.kind == Kind::Function && !node.is_test);
    let test_files: HashSet<_> = nodes().filter(|node| node.is_test).map(|node| &node.file).collect();
    let defined: HashSet<_> = functions().map(|node| (&*node.file, &*node.name)).collect();
    // In a statement, `f` is the claimed function.
    let names: HashSet<_> = functions().map(Node::last_name).filter(|&name| name != "f").collect();
    let mut found = Vec::new();
    for catalog in Catalog::load_all(workspace, adapters)? {
        let name_of = |file: &str| spec.layout.name_of(&catalog.project.root.join(file));
        let is_reached = |function: &Function| {
            function.located().is_some_and(|located| {
                let (file, name) = (name_of(&located.file), located.definition.name.as_str());
                let holders = name.match_indices('.').map(|(dot, _)| &name[..dot]);
                holders.chain([name]).any(|name| defined.contains(&(&*file, name)))
            })
        };
        let uses_reached = |claim: &Claim| {
            let property = claim.terms.property.as_ref().and_then(|it| it.split_once("::"));
            let texts = [&claim.terms.statement].into_iter().chain(&claim.terms.premise);
            texts.flat_map(|text| called(text)).any(|name| names.contains(name))
                || property.is_some_and(|(file, _)| test_files.contains(&name_of(file)))
        };
        for function in catalog.functions.values() {
            let claims = function.claims.iter().filter(|claim| is_reached(function) || uses_reached(claim));
            found.extend(claims.map(|claim| ReachedClaim {
                key: function.key.clone(),
                name: claim.name.clone(),
                project: catalog.project.name.clone(),
                at: At {
                    file: spec.layout.name_of(&workspace.root.join(&claim.place.file)),
                    line: claim.place.line,
                },
            }));
        }
    }
    Ok(found)
}

/// The word before each opening bracket.
fn called(statement: &str) -> impl Iterator<Item = &str> {
    let before = statement.match_indices('(').map(|(at, _)| &statement[..at]);
    before.filter_map(|text| text.rsplit(|c: char| !c.is_alphanumeric() && c != '_').next())
}
