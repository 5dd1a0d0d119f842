//! Gives each tagged claim the verdict that its record holds.

use std::path::Path;

use claimant_claims::catalog::Catalog;
use claimant_claims::evidence::{Evidence, Freshness, survey};
use claimant_languages::Adapters;
use claimant_workspace::problem::Problems;
use claimant_workspace::project::Workspace;

use crate::layout::absolute;
use crate::sites::{Prover, Scan};

/// It loads nothing unless a claim is tagged.
pub(crate) fn look_up(
    workspace: &Workspace,
    adapters: &Adapters,
    root: &Path,
    scans: &mut [Scan],
) -> Result<(), Problems> {
    let has_claims = |scan: &&mut Scan| scan.sites.iter().any(|site| site.prover.function.is_some());
    let mut scans: Vec<_> = scans.iter_mut().filter(has_claims).collect();
    if scans.is_empty() {
        return Ok(());
    }
    for catalog in Catalog::load_all(workspace, adapters)? {
        let own = scans.iter_mut().filter(|scan| catalog.project.holds(&absolute(root, &scan.file)));
        let mut evidence = None;
        for prover in own.flat_map(|scan| &mut scan.sites).map(|site| &mut site.prover) {
            let evidence = evidence.get_or_insert_with(|| survey(&catalog, &workspace.config));
            let Some(written) = &prover.function else { continue };
            let (key, _) = catalog.keys().resolve(written)?;
            let mut claims = evidence.get(key.as_str()).into_iter().flatten();
            let claim = claims.find(|it| it.claim.name == prover.name);
            prover.function = Some(key);
            judge(prover, claim);
        }
    }
    Ok(())
}

fn judge(prover: &mut Prover, evidence: Option<&Evidence<'_>>) {
    let verdict = evidence.and_then(Evidence::verdict);
    prover.obstacle = match (evidence.map(|it| it.freshness), &verdict) {
        (None, _) => Some("its claim has been retired".to_owned()),
        (Some(Freshness::Stale(why)), _) => Some(format!("its claim is stale: {why}")),
        (_, None) => Some("its claim has never been checked".to_owned()),
        (_, Some(verdict)) => (!verdict.is_supported()).then(|| format!("its claim is {verdict}")),
    };
    prover.verdict = verdict.map(|verdict| verdict.to_string());
}
