//! The roadmap: the ledger of people's decisions, replayed over the map.

mod decision;
mod entry;
mod overlay;
mod replay;
mod validate;

use std::collections::BTreeMap;
use std::sync::Arc;

use claimant_claims::accept::Signature;
use claimant_claims::record::timestamp;
use claimant_languages::Adapters;
use claimant_workspace::cache::digest;
use claimant_workspace::problem::Problem;
use claimant_workspace::project::Workspace;
use foldhash::HashSet;
use serde::{Deserialize, Serialize};

pub use self::decision::Decision;
use self::entry::Entry;
use self::overlay::overlay;
pub(crate) use self::replay::Decided;
use self::replay::Held;
use crate::item::Item;
use crate::map::Map;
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

impl std::fmt::Display for State {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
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
    pub units: Arc<[Unit]>,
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
    /// The ids of the units that a split or a refactor made.
    pub made: Vec<String>,
    /// False if it was undone, or lost in a conflict.
    pub in_force: bool,
}

/// Over the last map, or over a new one if none is kept. It runs no user code.
pub fn load(workspace: &Workspace, adapters: &Adapters) -> anyhow::Result<Roadmap> {
    over(workspace, &crate::last(workspace, adapters)?)
}

pub fn over(workspace: &Workspace, map: &Map) -> anyhow::Result<Roadmap> {
    Ok(overlay(&Decided::read(workspace)?, map))
}

/// The sign-off that stands, from the ledger alone.
pub fn signed_off(workspace: &Workspace) -> anyhow::Result<Option<SignOff>> {
    Ok(Decided::read(workspace)?.sign_off)
}

/// Appends the decision if it is valid, and returns the roadmap, whose history ends with it. One that is not valid
/// is a [`Problem`]. `by` defaults to git's `user.name`.
pub fn decide(
    workspace: &Workspace,
    adapters: &Adapters,
    decision: Decision,
    by: Option<&str>,
) -> anyhow::Result<Roadmap> {
    let by = Signature { by: by.map(str::to_owned), note: String::new() }.person(workspace)?;
    let (map, mut entries) = (crate::last(workspace, adapters)?, Vec::new());
    let made = entry::ledger(workspace).append_with(|| {
        entries = entry::read(workspace)?;
        Ok(next_entry(&entries, &map, decision, by)?)
    })?;
    entries.push(made);
    let decided = Decided::replay(&entries);
    drop(entries);
    Ok(overlay(&decided, &map))
}

fn next_entry(entries: &[Entry], map: &Map, decision: Decision, by: String) -> Result<Entry, Problem> {
    let decided = Decided::replay(entries);
    let roadmap = overlay(&decided, map);
    let decision = validate::validate(decision, &roadmap)?;
    let is_sign_off = matches!(decision, Decision::SignOff { .. });
    let named: HashSet<_> = decision.units().iter().collect();
    let (mut saw, mut holds) = (BTreeMap::new(), Vec::new());
    for Planned { unit, state, .. } in roadmap.units {
        if is_sign_off && state == State::Approved {
            holds.push(unit);
        } else if named.contains(&unit.id) {
            let (id, new) = (unit.id.clone(), Held::pending(unit));
            saw.insert(id.clone(), decided.units.get(&id).unwrap_or(&new).likeness());
            holds.extend((!decided.units.contains_key(&id)).then_some(new.unit));
        }
    }
    let entry = Entry {
        version: entry::VERSION,
        id: String::new(),
        turn: entries.last().map_or(0, |last| last.turn).saturating_add(1),
        by,
        at: timestamp(),
        decision,
        saw,
        covers: is_sign_off.then(|| entry::coverage(entries)),
        holds: holds.into(),
    };
    Ok(Entry { id: digest(&entry)[..12].to_owned(), ..entry })
}
