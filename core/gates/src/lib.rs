//! Deterministic checks of source and tests.

mod analysis;
pub mod audit;
pub mod baseline;
pub mod catalogue;
pub mod check;
mod earlier;
pub mod hidden;
mod look;
pub mod policy;
pub mod report;
pub mod requirements;
pub mod rules;
mod scope;
pub mod setup;
mod state;
pub mod status;
mod stored;
mod survey;
mod waiving;
