//! Writing the survivors to a claims file, and putting them on record.

use claimant_workspace::files::lock_folder;
use claimant_workspace::problem::Place;
use claimant_workspace::progress::Progress;
use claimant_workspace::project::Workspace;
use serde_yaml::{Mapping, Value as Yaml};

use super::{Outcome, Suggestion, Tried};
use crate::catalog::{Catalog, Function};
use crate::claim::Claim;
use crate::declared::file;
use crate::record::Fields;
use crate::report::Report;
use crate::trial::{self, Effort};
use crate::verify::{Options, verify};

/// From a project's root.
pub const SUGGESTED_FILE: &str = "claims/suggested.yaml";
const HEADER: &str =
    "# Written by `claimant suggest`. These describe what the code does: keep those that it should.\n";

pub struct Written {
    /// From the workspace's root.
    pub files: Vec<String>,
    /// What `verify` made of the new claims.
    pub verified: Report,
}

/// None if nothing survived.
pub fn adopt(
    workspace: &Workspace,
    catalogs: &[Catalog<'_>],
    tried: &mut [Tried],
    progress: &dyn Progress,
) -> anyhow::Result<Option<Written>> {
    let (mut files, mut selectors) = (Vec::new(), Vec::new());
    for catalog in catalogs {
        let mut ours: Vec<_> =
            tried.iter_mut().filter(|tried| tried.project == catalog.project.name).collect();
        keep_confirmed(workspace, catalog, &mut ours, progress)?;
        let mut entries = Mapping::new();
        for tried in ours {
            for claim in survivors(tried) {
                entries.section_mut(&tried.key).list_mut("claims").push(declaration(claim)?);
                selectors.push(format!("{}::{}", tried.key, claim.name));
            }
        }
        if !entries.is_empty() {
            let _lock = lock_folder(&catalog.project.repository)?;
            file::append(catalog.project, SUGGESTED_FILE, HEADER, &entries)?;
            files.push(catalog.project.path_of(SUGGESTED_FILE));
        }
    }
    if files.is_empty() {
        return Ok(None);
    }
    let adapters = catalogs[0].adapters;
    let workspace = Workspace::open(&workspace.start, &adapters.conventions())?;
    let verified = verify(&workspace, adapters, &Options { selectors, ..Options::default() }, progress)?;
    Ok(Some(Written { files, verified }))
}

fn survivors(tried: &Tried) -> impl Iterator<Item = &Claim> {
    tried
        .results
        .iter()
        .filter(|result| result.outcome == Outcome::Survived)
        .map(|result| &result.checked.claim)
}

/// Drops the survivors that a plain `verify` would not support: it has its own seed and trials, and runs them in
/// another order.
fn keep_confirmed(
    workspace: &Workspace,
    catalog: &Catalog<'_>,
    tried: &mut [&mut Tried],
    progress: &dyn Progress,
) -> anyhow::Result<()> {
    tried.sort_by(|one, other| one.key.cmp(&other.key));
    let function = |tried: &&mut Tried| {
        Ok(Function::new(&tried.key, catalog.keys().resolve(&tried.key)?.1, Place::default()))
    };
    let functions: Vec<_> = tried.iter().map(function).collect::<anyhow::Result<_>>()?;
    let claims = functions
        .iter()
        .zip(&*tried)
        .flat_map(|(function, tried)| survivors(tried).map(move |claim| (function, claim)));
    let mut again =
        trial::run(workspace, catalog, &claims.collect::<Vec<_>>(), Effort::default(), progress).into_iter();
    let mut is_confirmed = |result: &Suggestion| {
        result.outcome != Outcome::Survived
            || again.next().is_some_and(|checked| checked.verdict.is_supported())
    };
    tried.iter_mut().for_each(|tried| tried.results.retain(&mut is_confirmed));
    Ok(())
}

fn declaration(claim: &Claim) -> anyhow::Result<Yaml> {
    let mut fields = Mapping::from_iter([("name".into(), claim.name.as_str().into())]);
    fields.extend(serde_yaml::from_value::<Mapping>(serde_yaml::to_value(&claim.terms)?)?);
    fields.shift_remove("grammar");
    fields.set("authored", claim.authored.clone());
    fields.set("meta", claim.meta.clone());
    Ok(fields.into())
}
