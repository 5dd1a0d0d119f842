//! Mutants, and whether tests and claims notice them.

pub mod by_claims;
pub mod lessons;
pub mod mutant;
pub mod pin;
