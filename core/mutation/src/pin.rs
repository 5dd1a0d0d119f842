//! Tests of today's behaviour that kill the survivors.

use claimant_claims::catalog::Catalog;

use crate::lessons::Difference;
use crate::mutant::Mutant;

pub struct Pinned {
    /// From the project's root.
    pub file: String,
    /// All of it: the tests that it held before, then the new ones.
    pub text: String,
    pub new_tests: usize,
}

/// The test files to write. Nothing is written here.
pub fn draft(
    _catalog: &Catalog<'_>,
    _differences: &[(&Mutant, &Difference)],
    _framework: Option<&str>,
) -> anyhow::Result<Vec<Pinned>> {
    Ok(Vec::new())
}
