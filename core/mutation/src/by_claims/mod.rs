//! Which mutants the claims alone refute.

use claimant_claims::catalog::Catalog;
use claimant_claims::check::variants::Variant;
use claimant_claims::check::variants::gauntlet::{self, End};
use claimant_contract::{Mutation, Span};
use claimant_workspace::problem::Problems;
use claimant_workspace::progress::Progress;
use claimant_workspace::project::Workspace;

use crate::mutant::{Fate, Mutant, Outcome};

impl Variant for Mutant {
    fn language(&self) -> &str {
        &self.subject.language
    }

    fn file(&self) -> &str {
        &self.subject.file
    }

    fn mutation(&self) -> &Mutation {
        &self.mutation
    }

    fn span(&self) -> Span {
        self.span
    }

    fn text(&self) -> String {
        self.source()
    }
}

pub(crate) fn as_variants<'m>(mutants: &[&'m Mutant]) -> Vec<&'m dyn Variant> {
    mutants.iter().map(|&mutant| mutant as &dyn Variant).collect()
}

/// Tells `settled` of each mutant's position and fate as soon as that is known, from any thread.
pub fn try_all(
    workspace: &Workspace,
    catalog: &Catalog<'_>,
    mutants: &[&Mutant],
    progress: &dyn Progress,
    settled: &(dyn Fn(usize, Fate) + Sync),
) -> anyhow::Result<()> {
    let is_claimed =
        |project| has_claims(&Catalog::load(workspace, project, catalog.adapters, &mut Problems::default()));
    if !has_claims(catalog) && workspace.projects.iter().any(is_claimed) {
        (0..mutants.len()).for_each(|at| settled(at, Fate { outcome: Outcome::Uncovered, cause: None }));
        return Ok(());
    }
    gauntlet::run(workspace, catalog, &as_variants(mutants), progress, &|at, end| {
        let (outcome, cause) = match end {
            End::Refuted(claim) => (Outcome::Killed, Some(claim)),
            End::Stopped(claim) => (Outcome::Timeout, Some(claim)),
            End::Unreached => (Outcome::Uncovered, None),
            End::Survived => (Outcome::Survived, None),
            End::Untried(why) => (Outcome::Error, Some(why)),
        };
        settled(at, Fate { outcome, cause });
    })
}

fn has_claims(catalog: &Catalog<'_>) -> bool {
    catalog.functions.values().any(|function| !function.claims.is_empty())
}
