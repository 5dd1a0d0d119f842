//! All the specs of a workspace, wherever in it a command was started.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use claimant_languages::Adapters;
use claimant_workspace::problem::{Problem, Problems};
use claimant_workspace::project::Workspace;

use crate::Spec;
use crate::document::Document;
use crate::layout::{Folders, Layout, relative};
use crate::name::{Id, Name};
use crate::tree::is_in_use;

/// The one that `claimant.yaml` describes, or else that of each project, and of the working directory, that has one.
pub struct Homes(Vec<Layout>);

impl Homes {
    pub fn find(workspace: &Workspace) -> Result<Self, Problem> {
        let is_configured = workspace.config.section("spec").is_some();
        let mut layouts = BTreeMap::new();
        for folder in workspace.projects.iter().map(|project| &project.root).chain([&workspace.start]) {
            let layout = Layout::choose(workspace, folder, &Folders::default())?;
            if is_configured || is_in_use(&layout) {
                layouts.insert(layout.root.clone(), layout);
            }
        }
        Ok(Self(layouts.into_values().collect()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether the absolute path is that of a capability file of one of them.
    pub fn holds(&self, path: &Path) -> bool {
        self.0.iter().flat_map(|layout| &layout.specs).any(|folder| path.parent() == Some(folder))
    }

    /// Those that can be loaded, and what is wrong with the others.
    pub fn load(self, workspace: &Workspace, adapters: &Adapters) -> (Vec<Spec>, Problems) {
        let (mut specs, mut problems) = (Vec::new(), Problems::default());
        for layout in self.0 {
            let home = relative(&workspace.root, &layout.root);
            let located = |mut problem: Problem| {
                if !home.is_empty() {
                    problem.message = format!("the spec of {home}: {}", problem.message);
                }
                problem
            };
            match Spec::laid_out(layout, workspace, adapters) {
                Ok(spec) => specs.push(spec),
                Err(error) => problems.0.extend(Problems::from(&error).0.into_iter().map(located)),
            }
        }
        (specs, problems)
    }
}

/// The scenarios that a capability file with this path and text records.
pub fn recorded_in(file: &str, text: &str) -> BTreeSet<Id> {
    let capability = Name::from(&*Path::new(file).file_stem().unwrap_or_default().to_string_lossy());
    let mut recorded = BTreeSet::new();
    for section in Document::parse(text).sections {
        recorded.extend(section.entries.into_iter().map(|entry| Id {
            capability: capability.clone(),
            requirement: section.name.clone(),
            scenario: entry.scenario,
        }));
    }
    recorded
}
