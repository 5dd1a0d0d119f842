//! What has been imported from mathema. It outlasts mathema's own folder, so a claim's meaning does not depend on that.

use std::collections::BTreeSet;

use claimant_workspace::files::{read_text, write_own};
use claimant_workspace::problem::Problem;
use claimant_workspace::project::{Project, Workspace};
use claimant_workspace::yaml;
use serde::Serialize;

pub const LEDGER_FILE: &str = ".claimant/mathema.yaml";
pub const THEIR_RECORDS: &str = ".mathema/verified";
const HEADER: &str = "\
# Written by `claimant init`; commit it. A claim in one of these `files` is in mathema's grammar unless it states
# another. These `records` have been imported, and are not imported again.
";

#[derive(Clone, Default, PartialEq, Serialize)]
pub struct Ledger {
    /// From the project's root.
    pub files: BTreeSet<String>,
    /// By mathema's keys.
    pub records: BTreeSet<String>,
    /// mathema has records here and nothing has been imported yet, so every file is taken for its own.
    #[serde(skip)]
    pub pending: bool,
}

impl Ledger {
    pub fn load(workspace: &Workspace, project: &Project) -> Result<Self, Problem> {
        if !project.root.join(LEDGER_FILE).exists() {
            return Ok(Self { pending: project.root.join(THEIR_RECORDS).is_dir(), ..Self::default() });
        }
        let (mut ledger, path) = (Self::default(), project.path_of(LEDGER_FILE));
        for document in yaml::parse(&path, &read_text(&workspace.root, &path)?, 1)? {
            for (field, value) in document.fields("the list of imports", &["files", "records"])? {
                let list = if field == "files" { &mut ledger.files } else { &mut ledger.records };
                list.extend(value.texts(&format!("`{field}`"))?);
            }
        }
        Ok(ledger)
    }

    pub fn save(&self, project: &Project) -> anyhow::Result<()> {
        let text = format!("{HEADER}{}", crate::emit::yaml(serde_yaml::to_value(self)?)?);
        write_own(&project.root, LEDGER_FILE, text.as_bytes())
    }

    /// Whether the claims in the file are mathema's, whatever they look like.
    pub fn covers(&self, file: &str) -> bool {
        self.pending || self.files.contains(file)
    }
}
