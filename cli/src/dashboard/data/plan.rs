//! The last map, the roadmap that people have made of it, and what has been done about that.

use claimant_languages::Adapters;
use claimant_map::map::Map;
use claimant_map::roadmap::{self, Stamp};
use claimant_workspace::cache::digest;
use claimant_workspace::project::Workspace;
use claimant_workspace::redaction::redact;
use serde::Serialize;

use super::Part;
use super::sealing::{Sealed, seal, verbatim};

#[derive(Serialize)]
struct Plan {
    /// It moves with anything that the roadmap shows.
    version: String,
    units: Vec<Sealed>,
    sign_off: Option<Stamp>,
    history: Vec<Sealed>,
    conflicts: Vec<String>,
    remediation: Sealed,
}

/// Without its units, which the roadmap has.
pub(super) fn map(workspace: &Workspace, adapters: &Adapters) -> anyhow::Result<Map> {
    Ok(Map { units: Vec::new(), ..claimant_map::last(workspace, adapters)? })
}

/// The one part that a decision changes.
pub fn read(workspace: &Workspace, adapters: &Adapters) -> Sealed {
    let Part { data: remediation, errors } = claimant_remediation::status(workspace).into();
    let remediation = seal("remediation", remediation);
    let roadmap = match roadmap::load(workspace, adapters) {
        Ok(roadmap) => roadmap,
        Err(error) => return seal("plan", Part::<()>::from(Err(error))),
    };
    let plan = Plan {
        version: digest(&roadmap),
        sign_off: roadmap.sign_off.map(|sign_off| sign_off.stamp),
        units: roadmap.units.into_iter().map(|unit| seal("units", unit)).collect(),
        history: roadmap.history.into_iter().map(|event| seal("history", event)).collect(),
        conflicts: roadmap.conflicts,
        remediation,
    };
    verbatim(Part { data: Some(plan), errors: errors.iter().map(|error| redact(error)).collect() })
}
