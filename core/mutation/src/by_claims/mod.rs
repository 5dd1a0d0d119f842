//! Which mutants the claims alone refute.

use claimant_claims::catalog::Catalog;
use claimant_workspace::progress::Progress;
use claimant_workspace::project::Workspace;

use crate::mutant::{Fate, Mutant};

/// Tells `settled` of each mutant's position and fate as soon as that is known, from any thread.
pub fn try_all(
    _workspace: &Workspace,
    _catalog: &Catalog<'_>,
    _mutants: &[&Mutant],
    _progress: &dyn Progress,
    _settled: &(dyn Fn(usize, Fate) + Sync),
) -> anyhow::Result<()> {
    anyhow::bail!("claims cannot grade mutants yet")
}
