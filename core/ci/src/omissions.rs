//! What a change takes out of the checks' sight, without touching a setting.

use std::collections::{BTreeMap, BTreeSet};

use claimant_gates::hidden::newly_hidden;
use claimant_spec::{Homes, Id, recorded_in};
use claimant_syntax::{decode, read_source};
use claimant_workspace::changes::Changes;
use claimant_workspace::finding::{Finding, Severity};
use claimant_workspace::problem::Place;

use crate::policy::{Comparison, some_of};

impl Comparison<'_> {
    pub(crate) fn hidden_files(&self, changes: &Changes) -> anyhow::Result<Vec<Finding>> {
        let describe = |(why, files): (String, Vec<String>)| {
            let message = format!("the change leaves {} unchecked, as {why}", some_of(&files));
            Finding::new(Severity::Warning, "file-left-out", Some(Place::new(&files[0], 1)), &why, message)
        };
        Ok(newly_hidden(self.workspace, self.adapters, changes)?.into_iter().map(describe).collect())
    }

    /// A scenario whose capability file only moves, to where a spec is still read, is not dropped.
    pub(crate) fn dropped_scenarios(&self, changes: &Changes) -> anyhow::Result<Vec<Finding>> {
        // The spec's own check says what is wrong with its settings.
        let Ok(homes) = Homes::find(self.workspace) else { return Ok(Vec::new()) };
        let files: Vec<_> = changes.files.keys().filter(|file| file.ends_with(".md")).collect();
        let objects: Vec<_> = files.iter().map(|file| format!("{}:./{file}", self.base)).collect();
        let (mut earlier, mut present) = (Vec::new(), BTreeSet::new());
        for (file, before) in files.into_iter().zip(self.git().contents(&objects)?) {
            let path = self.workspace.root.join(file);
            if before.is_some() || homes.holds(&path) {
                present.extend(recorded_in(file, &read_source(path).unwrap_or_default()));
            }
            let recorded = recorded_in(file, &decode(before.unwrap_or_default()));
            earlier.extend(recorded.into_iter().map(|id| (file, id)));
        }
        let mut dropped: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (file, id) in earlier.into_iter().filter(|(_, id)| !present.contains(id)) {
            let Id { capability, requirement, scenario } = id;
            let name = format!("{capability} › {requirement}");
            dropped.entry((file, name)).or_default().push(format!("\"{scenario}\""));
        }
        let describe = |((file, name), scenarios): ((&String, String), Vec<String>)| {
            let message = format!("{name} loses the scenario {}", some_of(&scenarios));
            Finding::new(Severity::Warning, "scenario-dropped", Some(Place::new(file, 1)), &name, message)
        };
        Ok(dropped.into_iter().map(describe).collect())
    }
}
