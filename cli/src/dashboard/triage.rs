//! Decisions that are made on the page.

use claimant_languages::Adapters;
use claimant_map::roadmap::{self, Decision};
use claimant_workspace::cache::digest;
use claimant_workspace::problem::Problem;
use claimant_workspace::project::Workspace;
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Proposal {
    decision: Decision,
    /// The version of the roadmap that the person was looking at.
    seen: String,
}

impl Proposal {
    /// Units are reshaped, and their scope is widened, only on the command line.
    pub fn is_triage(&self) -> bool {
        use Decision::{Approve, Deny, Reopen, SignOff, Undo};
        matches!(self.decision, Approve { .. } | Deny { .. } | Undo { .. } | SignOff { .. } | Reopen { .. })
    }

    /// Nobody signs off, or undoes, what they have not seen.
    pub fn decide(self, workspace: &Workspace, adapters: &Adapters) -> anyhow::Result<()> {
        if digest(&roadmap::load(workspace, adapters)?) != self.seen {
            let changed = "the roadmap had changed since this page read it, so nothing was decided";
            return Err(Problem::new(changed).help("look at it as it is now, and decide again").into());
        }
        roadmap::decide(workspace, adapters, self.decision, None).map(drop)
    }
}
