//! Checking claims: which can be answered from the cache, which runner takes the others, and in what order.

mod binding;
mod calls;
mod domains;
pub mod equiv;
mod guide;
mod lab;
mod lockstep;
mod names;
mod native;
mod order;
mod pools;
mod portable;
mod proof;
mod refute;
mod reuse;
mod ruling;
mod schedule;
mod search;
mod session;
mod statement;
mod task;
pub mod variants;
mod workbench;

pub(crate) use reuse::paths_read;
pub use ruling::{Diagnosis, Ruling, Subject, summary};
pub use schedule::{Answer, Checker, Reuse};
pub use task::Task;
pub use workbench::{Sitting, Workbench};

/// The reason for a `falsified` that no error came into.
pub const STATEMENT_IS_FALSE: &str = "the statement is false";

/// A seed that depends on nothing but `source`.
fn seed_from(source: &impl serde::Serialize) -> u64 {
    // Engines take seeds as doubles or 32-bit integers.
    u64::from_str_radix(&claimant_workspace::cache::digest(source)[..7], 16).expect("a digest is hexadecimal")
}
