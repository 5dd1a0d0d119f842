//! Deterministic checks of source and tests.

pub mod rules;
