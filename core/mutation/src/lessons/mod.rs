//! What a surviving mutant teaches: an input that tells it from the original, or a proof that none does.

use claimant_claims::catalog::Catalog;
use claimant_workspace::progress::Progress;
use claimant_workspace::project::Workspace;
use serde::{Deserialize, Serialize};

use crate::mutant::Mutant;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Lesson {
    Differs(Difference),
    /// It is proven to do what the original does. This is the proof's route.
    Equivalent(String),
    /// Why there is neither.
    Unknown(String),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Difference {
    /// In the project's language and test style. The original passes it, and the mutant does not.
    pub assertion: String,
    /// What the mutant does there, such as `returns 3`.
    pub mutant_does: String,
}

/// One for each of `survivors`. `framework` is that of the project's tests.
pub fn learn(
    _workspace: &Workspace,
    _catalog: &Catalog<'_>,
    survivors: &[&Mutant],
    _framework: Option<&str>,
    _progress: &dyn Progress,
) -> anyhow::Result<Vec<Lesson>> {
    Ok(survivors.iter().map(|_| Lesson::Unknown("not searched".into())).collect())
}
