//! What `init` sets up for the gates.

mod constitution;
mod hooks;

use serde::Serialize;

pub use self::constitution::write_constitution;
pub use self::hooks::install_hooks;

#[derive(Debug, Serialize)]
pub struct SetUp {
    /// From the workspace's root, if it is below that.
    pub file: String,
    #[serde(flatten)]
    pub outcome: Outcome,
}

#[derive(Debug, PartialEq, Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Outcome {
    Written,
    AlreadyThere,
    /// The file is not claimant's to change, so the user must add this line to it.
    LeftAlone {
        why: &'static str,
        line: String,
    },
}
