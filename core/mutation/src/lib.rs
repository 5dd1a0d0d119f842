//! Mutants, and whether tests and claims notice them.

mod batch;
pub mod by_claims;
mod by_tests;
mod census;
pub mod grade;
pub mod graded;
mod journal;
pub mod lessons;
pub mod mutant;
pub mod pin;
mod pinning;
pub mod prove;
mod settings;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use by_tests::{Recording, record_coverage, run_tests, test_runner};
pub use census::{EVERY_OPERATOR, list as list_mutants};
pub use grade::{grade, last_known};
pub use settings::Settings;

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}
