//! A map of the risks in a codebase, and the roadmap that people make of it.

mod agent;
mod atlas;
mod carve;
pub mod item;
pub mod map;
mod risk;
pub mod roadmap;
pub mod skills;
pub mod sweep;
pub mod unit;

use claimant_languages::Adapters;
use claimant_workspace::cache::Cache;
use claimant_workspace::progress::Progress;
use claimant_workspace::project::Workspace;

use crate::agent::Agent;
use crate::map::Map;

const CACHE_ENTRY: &str = "map";

/// Maps the workspace, and keeps the result as its last map.
pub fn draw(
    workspace: &Workspace,
    adapters: &Adapters,
    options: &sweep::Options,
    progress: &dyn Progress,
) -> anyhow::Result<Map> {
    let decided = roadmap::Decided::read(workspace)?;
    let map = Map::of(sweep::sweep(workspace, adapters, options, progress)?, &decided);
    Ok(keep(workspace, map))
}

/// The same, with what the configured agent proposes.
pub fn draw_with_agent(
    workspace: &Workspace,
    adapters: &Adapters,
    options: &sweep::Options,
    progress: &dyn Progress,
) -> anyhow::Result<Map> {
    let agent = Agent::configured(&workspace.config)?;
    let map = draw(workspace, adapters, options, progress)?;
    let (proposals, rejected) = agent.consult(workspace, adapters, &map);
    Ok(keep(workspace, Map { proposals, rejected, ..map }))
}

/// The last map, or a new one if none is kept. It runs no user code.
pub fn last(workspace: &Workspace, adapters: &Adapters) -> anyhow::Result<Map> {
    let afresh = || draw(workspace, adapters, &sweep::Options::default(), &());
    Cache::of(&workspace.root).load(CACHE_ENTRY).map_or_else(afresh, Ok)
}

fn keep(workspace: &Workspace, map: Map) -> Map {
    // Where the cache cannot be written, each use maps afresh.
    Cache::of(&workspace.root).store(CACHE_ENTRY, &map).ok();
    map
}
