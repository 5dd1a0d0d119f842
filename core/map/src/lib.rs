//! A map of the risks in a codebase, and the roadmap that people make of it.

pub mod item;
pub mod map;
pub mod roadmap;
pub mod sweep;
pub mod unit;

use claimant_languages::Adapters;
use claimant_workspace::progress::Progress;
use claimant_workspace::project::Workspace;

use crate::map::Map;

/// Maps the workspace, and keeps the result as its last map.
pub fn draw(
    _workspace: &Workspace,
    _adapters: &Adapters,
    _options: &sweep::Options,
    _progress: &dyn Progress,
) -> anyhow::Result<Map> {
    anyhow::bail!("the map is not built yet")
}

/// The last map, or a new one if none is kept. It runs no user code.
pub fn last(_workspace: &Workspace, _adapters: &Adapters) -> anyhow::Result<Map> {
    anyhow::bail!("the map is not built yet")
}
