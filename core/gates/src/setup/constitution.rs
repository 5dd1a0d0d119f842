//! The rules that the gates enforce, written down for the people and agents who change the code.

use claimant_languages::Adapters;
use claimant_workspace::files::write_own;
use claimant_workspace::project::Workspace;

use super::{Outcome, SetUp};
use crate::rules::Mode;
use crate::status::{Standing, status};

const FILE: &str = ".claimant/constitution.md";
const TEMPLATE: &str = include_str!("constitution.md");

/// One that is there is never replaced.
pub fn write_constitution(workspace: &Workspace, adapters: &Adapters) -> anyhow::Result<SetUp> {
    if workspace.root.join(FILE).symlink_metadata().is_ok() {
        return Ok(SetUp { file: FILE.into(), outcome: Outcome::AlreadyThere });
    }
    let in_force = status(workspace, adapters)?.gates.into_iter().filter(|it| it.mode != Mode::Off);
    let rule = |Standing { gate, .. }| format!("- `{}`: {}\n", gate.name, gate.summary);
    write_own(
        &workspace.root,
        FILE,
        TEMPLATE.replace("{gates}\n", &in_force.map(rule).collect::<String>()).as_bytes(),
    )?;
    Ok(SetUp { file: FILE.into(), outcome: Outcome::Written })
}
