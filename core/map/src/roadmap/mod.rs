//! The roadmap: the ledger of people's decisions, replayed over the map.

mod decision;

use claimant_languages::Adapters;
use claimant_workspace::project::Workspace;
use serde::{Deserialize, Serialize};

pub use self::decision::Decision;
use crate::item::Item;
use crate::sweep::Presence;
use crate::unit::Unit;

/// From the workspace's root.
pub const LEDGER: &str = ".claimant/roadmap.jsonl";

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Roadmap {
    /// In the order of work: by risk, but for those that were moved.
    pub units: Vec<Planned>,
    /// Set while the roadmap is frozen.
    pub sign_off: Option<SignOff>,
    /// The findings that refactors left out.
    pub dropped: Vec<Dropped>,
    /// The ledger, oldest first.
    pub history: Vec<Event>,
    /// What a merge of ledgers left for a person to decide again.
    pub conflicts: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Planned {
    #[serde(flatten)]
    pub unit: Unit,
    pub state: State,
    /// Who approved or denied it.
    pub decided: Option<Stamp>,
    /// What the last map says of each of its findings, in their order.
    pub presence: Vec<Presence>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Pending,
    Approved,
    Denied,
    /// All of its findings are gone, whatever was decided.
    Resolved,
}

/// Who made an entry of the ledger, when and why.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stamp {
    /// The entry's id.
    pub entry: String,
    pub by: String,
    /// As `2024-12-31T23:59:59Z`.
    pub at: String,
    pub reason: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SignOff {
    #[serde(flatten)]
    pub stamp: Stamp,
    /// The approved units as they were then, in the order of work. No later map changes them.
    pub units: Vec<Unit>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Dropped {
    pub finding: Item,
    #[serde(flatten)]
    pub stamp: Stamp,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Event {
    #[serde(flatten)]
    pub stamp: Stamp,
    pub decision: Decision,
    /// Such as `approved 3f9a1c20`.
    pub summary: String,
    /// False if it was undone, or lost in a conflict.
    pub in_force: bool,
}

/// Over the last map, or over a new one if none is kept. It runs no user code.
pub fn load(_workspace: &Workspace, _adapters: &Adapters) -> anyhow::Result<Roadmap> {
    anyhow::bail!("the roadmap is not built yet")
}

/// The sign-off that stands, from the ledger alone.
pub fn signed_off(_workspace: &Workspace) -> anyhow::Result<Option<SignOff>> {
    anyhow::bail!("the roadmap is not built yet")
}

/// Appends the decision if it is valid, and returns the roadmap, whose history ends with it. One that is not valid
/// is a [`Problem`](claimant_workspace::problem::Problem). `by` defaults to git's `user.name`.
pub fn decide(
    _workspace: &Workspace,
    _adapters: &Adapters,
    _decision: Decision,
    _by: Option<&str>,
) -> anyhow::Result<Roadmap> {
    anyhow::bail!("the roadmap is not built yet")
}
