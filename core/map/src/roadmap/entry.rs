//! A line of the ledger, which is committed and must open in every later release.

use std::collections::BTreeMap;
use std::sync::Arc;

use claimant_workspace::cache::digest;
use claimant_workspace::ledger::Ledger;
use claimant_workspace::problem::Problem;
use claimant_workspace::project::Workspace;
use serde::{Deserialize, Serialize};

use super::{Decision, LEDGER, Stamp};
use crate::unit::Unit;

pub const VERSION: u32 = 1;

#[derive(Clone, Serialize, Deserialize)]
pub struct Entry {
    pub version: u32,
    pub id: String,
    /// One more than that of any entry that its writer had seen. It orders a merged ledger, whatever the clocks say.
    pub turn: u64,
    pub by: String,
    pub at: String,
    /// With whole ids and fingerprints.
    #[serde(flatten)]
    pub decision: Decision,
    /// For each unit that it names, a hash of how its writer saw that.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub saw: BTreeMap<String, String>,
    /// For a sign-off, a hash of the decisions that it covers.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub covers: Option<String>,
    /// The units that it is the first to name, as the map had them. For a sign-off, all that are approved.
    #[serde(default, skip_serializing_if = "<[Unit]>::is_empty")]
    pub holds: Arc<[Unit]>,
}

#[derive(Deserialize)]
struct Versioned {
    version: u32,
}

pub fn ledger(workspace: &Workspace) -> Ledger<'_> {
    Ledger::at(&workspace.root, LEDGER)
}

/// In an order that does not depend on how branches were merged, and each only once.
pub fn read(workspace: &Workspace) -> Result<Vec<Entry>, Problem> {
    let is_newer = |all: Vec<Versioned>| all.iter().any(|entry| entry.version > VERSION);
    let newer = || Problem::new(format!("{LEDGER} was written by a newer claimant")).help("upgrade claimant");
    let explain = |problem| if ledger(workspace).read().is_ok_and(is_newer) { newer() } else { problem };
    let mut entries: Vec<Entry> = ledger(workspace).read().map_err(explain)?;
    if entries.iter().any(|entry| entry.version > VERSION) {
        return Err(newer());
    }
    if let Some(entry) = entries.iter().find(|entry| entry.holds.iter().any(|unit| unit.findings.is_empty()))
    {
        let problem = Problem::new(format!("{LEDGER}: entry {} holds a unit with no findings", entry.id));
        return Err(problem.help("restore that line from git, or delete it"));
    }
    entries.sort_by(|one, other| (one.turn, &one.at, &one.id).cmp(&(other.turn, &other.at, &other.id)));
    entries.dedup_by(|one, other| one.id == other.id);
    Ok(entries)
}

/// A hash of the entries that shape the roadmap, which a sign-off and a reopening do not.
pub fn coverage(entries: &[Entry]) -> String {
    let shapes =
        |entry: &&Entry| !matches!(entry.decision, Decision::SignOff { .. } | Decision::Reopen { .. });
    digest(&entries.iter().filter(shapes).map(|entry| &entry.id).collect::<Vec<_>>())
}

impl Entry {
    pub fn stamp(&self) -> Stamp {
        let reason = self.decision.reason().map(str::to_owned);
        Stamp { entry: self.id.clone(), by: self.by.clone(), at: self.at.clone(), reason }
    }
}
