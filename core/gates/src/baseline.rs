//! The findings that were there already, committed so that only new ones fail.

use std::path::{Path, PathBuf};

use claimant_workspace::files::{read_text, write_own};
use claimant_workspace::problem::{Place, Problem};
use claimant_workspace::project::Workspace;
use serde::{Deserialize, Serialize};

use crate::rules::Alarm;

pub const FILE: &str = ".claimant/baseline.jsonl";
const VERSION: u32 = 1;
const REMEDY: &str =
    "keep the lines of both sides of a merge, or delete the file and run `claimant check --update-baseline`";

/// Sorted. A fault that occurs twice is listed twice.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Baseline(pub Vec<Entry>);

/// One line of the file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Entry {
    /// From the folder that holds the baseline's `.claimant`.
    pub file: String,
    pub gate: String,
    pub subject: String,
}

#[derive(Serialize, Deserialize)]
struct Header {
    version: u32,
}

impl From<&Alarm> for Entry {
    fn from(alarm: &Alarm) -> Self {
        Self { file: alarm.file.clone(), gate: alarm.gate.clone(), subject: alarm.subject.clone() }
    }
}

impl Baseline {
    /// The folder of the nearest one at or above the workspace's root, else where one would be written.
    pub fn home(workspace: &Workspace) -> PathBuf {
        let mut above =
            workspace.root.ancestors().take_while(|folder| folder.starts_with(workspace.repository()));
        let nearest = above.find(|folder| folder.join(FILE).exists());
        nearest.or(workspace.config.folder.as_deref()).unwrap_or(&workspace.root).to_owned()
    }

    /// Empty if there is none.
    pub fn read(home: &Path) -> Result<Self, Problem> {
        if home.join(FILE).exists() { Self::parse(&read_text(home, FILE)?) } else { Ok(Self::default()) }
    }

    pub fn parse(text: &str) -> Result<Self, Problem> {
        let mut entries = Vec::new();
        for (text, line) in text.lines().zip(1..).filter(|(text, _)| !text.trim().is_empty()) {
            let problem = |message: String| Place::new(FILE, line).problem(message);
            match serde_json::from_str(text).map_err(|error| (error, serde_json::from_str(text))) {
                Ok(entry) => entries.push(entry),
                Err((_, Ok(Header { version: VERSION }))) => {}
                Err((_, Ok(Header { version }))) => {
                    let message =
                        format!("this baseline has version {version}, and this release reads {VERSION}");
                    return Err(problem(message).help("upgrade claimant"));
                }
                Err((error, Err(_))) => {
                    return Err(problem(format!("this is not an entry of a baseline: {error}")).help(REMEDY));
                }
            }
        }
        entries.sort();
        Ok(Self(entries))
    }

    pub(crate) fn write(&self, home: &Path) -> anyhow::Result<()> {
        let mut text = serde_json::to_string(&Header { version: VERSION })? + "\n";
        for entry in &self.0 {
            text += &(serde_json::to_string(entry)? + "\n");
        }
        write_own(home, FILE, text.as_bytes())
    }

    /// The entries below the folder `lead`, named from there, and the others as they are.
    pub(crate) fn split(self, lead: &str) -> (Vec<Entry>, Vec<Entry>) {
        let (mut below, others): (Vec<_>, _) = self.0.into_iter().partition(|it| it.file.starts_with(lead));
        below.iter_mut().for_each(|entry| entry.file.replace_range(..lead.len(), ""));
        (below, others)
    }

    /// Undoes [`Self::split`].
    pub(crate) fn joined(lead: &str, mut below: Vec<Entry>, others: Vec<Entry>) -> Self {
        below.iter_mut().for_each(|entry| entry.file.insert_str(0, lead));
        below.extend(others);
        below.sort();
        Self(below)
    }
}
