//! The mutations of a Python file.

use claimant_contract::Mutation;
use claimant_syntax::Tree;

pub fn mutations(_tree: &Tree<'_>) -> Vec<Mutation> {
    Vec::new()
}
