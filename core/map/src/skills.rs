//! Skills that teach a coding agent the five moves and the claim loop.

use std::fs;
use std::io::ErrorKind;

use anyhow::Context;
use claimant_gates::setup::{Outcome, SetUp};
use claimant_workspace::files::{path_within, write_atomically};
use claimant_workspace::project::Workspace;

const GUIDE: &str = "AGENTS.md";
const POINTER: &str = include_str!("../skills/pointer.md");
/// A guide that says this points to the skills already, however it has been reworded.
const MARK: &str = ".claude/skills/claimant-";

const SKILLS: [(&str, &str); 6] = [
    ("claimant-map", include_str!("../skills/claimant-map.md")),
    ("claimant-pin", include_str!("../skills/claimant-pin.md")),
    ("claimant-carve", include_str!("../skills/claimant-carve.md")),
    ("claimant-ship", include_str!("../skills/claimant-ship.md")),
    ("claimant-prove", include_str!("../skills/claimant-prove.md")),
    ("claimant-claims", include_str!("../skills/claimant-claims.md")),
];

/// Writes each skill that is missing, and adds a pointer to them at the end of `AGENTS.md`.
pub fn install(workspace: &Workspace) -> anyhow::Result<Vec<SetUp>> {
    let install = |(name, text): &(&str, &str)| {
        let file = format!(".claude/skills/{name}/SKILL.md");
        let path = workspace.root.join(&file);
        if path.symlink_metadata().is_ok() {
            return Ok(SetUp { file, outcome: Outcome::AlreadyThere });
        }
        write_atomically(&path_within(workspace.repository(), &path)?, text.as_bytes())?;
        Ok(SetUp { file, outcome: Outcome::Written })
    };
    SKILLS.iter().map(install).chain(std::iter::once_with(|| point(workspace))).collect()
}

fn point(workspace: &Workspace) -> anyhow::Result<SetUp> {
    // It is often a link to another agent's guide, and must stay one.
    let path = path_within(workspace.repository(), &workspace.root.join(GUIDE))?;
    let written = match fs::read(&path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Vec::new(),
        read => read.with_context(|| format!("cannot read {GUIDE}"))?,
    };
    let text = String::from_utf8_lossy(&written);
    if text.contains(MARK) {
        return Ok(SetUp { file: GUIDE.into(), outcome: Outcome::AlreadyThere });
    }
    let gap = if text.is_empty() { 0 } else { 2 - usize::from(text.ends_with('\n')) };
    let added = ("\n".repeat(gap) + POINTER).replace('\n', if text.contains("\r\n") { "\r\n" } else { "\n" });
    write_atomically(&path, &[&written, added.as_bytes()].concat())?;
    Ok(SetUp { file: GUIDE.into(), outcome: Outcome::Written })
}
