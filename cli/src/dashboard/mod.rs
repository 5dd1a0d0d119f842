//! The dashboard: what the other commands know, on one page that is either written to a file or served.

mod data;
mod guard;
mod page;
mod server;
mod triage;

use claimant_languages::Adapters;
use claimant_workspace::project::Workspace;

use self::page::Edition;
pub use self::server::Server;

/// The page that needs no server. The same files give the same bytes.
pub fn export(workspace: &Workspace, adapters: &Adapters) -> String {
    Edition::Exported.page(data::gather(workspace, adapters, data::Histories::Included))
}
