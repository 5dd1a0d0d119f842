//! Fixes for the units of a roadmap, each made in a worktree of its own and kept only if it passes every check.

mod exam;
mod fix;
mod message;
mod provider;
mod repository;
mod review;
mod run;
mod settings;
pub mod state;
mod status;
mod store;
mod trial;
mod worktree;

pub use run::{Options, no_sign_off, remediate};
pub use status::status;
