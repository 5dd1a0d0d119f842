//! The last map, the roadmap that people have made of it, and what has been done about that.

use claimant_languages::Adapters;
use claimant_map::map::Map;
use claimant_map::roadmap::{self, Roadmap};
use claimant_remediation::state::Status;
use claimant_workspace::cache::digest;
use claimant_workspace::project::Workspace;
use serde::Serialize;

use super::Part;

#[derive(Serialize)]
pub struct Plan {
    #[serde(flatten)]
    roadmap: Roadmap,
    /// It moves with anything that the roadmap shows.
    version: String,
    remediation: Option<Status>,
}

/// Without its units, which the roadmap has.
pub fn map(workspace: &Workspace, adapters: &Adapters) -> anyhow::Result<Map> {
    Ok(Map { units: Vec::new(), ..claimant_map::last(workspace, adapters)? })
}

pub fn read(workspace: &Workspace, adapters: &Adapters) -> Part<Plan> {
    let roadmap = match roadmap::load(workspace, adapters) {
        Ok(roadmap) => roadmap,
        Err(error) => return Err(error).into(),
    };
    let Part { data: remediation, errors } = claimant_remediation::status(workspace).into();
    Part { data: Some(Plan { version: digest(&roadmap), roadmap, remediation }), errors }
}
