//! The test suite as the living spec, in ProofSpec's formats.
//!
//! [`Spec::load`] gives the whole tree and its findings as plain data. Each command starts from that.

mod change;
mod document;
mod drift;
mod finding;
mod homes;
pub mod impact;
mod keys;
mod layout;
mod name;
mod render;
pub mod review;
mod scan;
mod sites;
mod tags;
pub mod touched;
mod tree;
mod verdicts;
mod write;

pub use finding::{Doubt, Finding, Reason};
pub use homes::{Homes, recorded_in};
pub use layout::Folders;
pub use name::{At, Id, Name};
pub use render::render;
pub use sites::{Prover, Site};
pub use tags::Step;
pub use tree::{Capability, Recorded, Requirement, Scenario, Spec, Totals};
pub use write::write;
