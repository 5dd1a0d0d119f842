//! The tree of capabilities, requirements and scenarios, as the files declare it and the tests prove it.

use std::collections::BTreeMap;
use std::path::Path;

use claimant_languages::Adapters;
use claimant_syntax::read_source;
use claimant_workspace::files::read_text;
use claimant_workspace::problem::Problem;
use claimant_workspace::project::Workspace;
use serde::Serialize;

use crate::document::Document;
use crate::finding::Finding;
use crate::layout::{Folders, Layout, absolute, relative};
use crate::name::{At, Id, Name};
use crate::sites::{Scan, Site};
use crate::{drift, verdicts};

/// Its paths are from [`Self::root`].
#[derive(Debug, Serialize)]
pub struct Spec {
    pub capabilities: BTreeMap<Name, Capability>,
    pub findings: Vec<Finding>,
    #[serde(skip)]
    pub(crate) layout: Layout,
    /// The files with tags, in order.
    #[serde(skip)]
    pub(crate) scans: Vec<Scan>,
}

#[derive(Debug, Default, Serialize)]
pub struct Capability {
    /// None if only tags name it.
    pub file: Option<Name>,
    pub requirements: BTreeMap<Name, Requirement>,
    #[serde(skip)]
    pub(crate) text: String,
}

#[derive(Debug, Default, Serialize)]
pub struct Requirement {
    /// The lines of its headings. None if only tags name it.
    pub lines: Vec<u32>,
    pub description: Option<String>,
    pub scenarios: BTreeMap<Name, Scenario>,
}

#[derive(Debug, Default, Serialize)]
pub struct Scenario {
    pub recorded: Option<Recorded>,
    /// There should be one.
    pub sites: Vec<Site>,
}

/// An entry of a capability file.
#[derive(Debug, Serialize)]
pub struct Recorded {
    /// The file that it names.
    pub file: Name,
    /// Its own line.
    pub line: u32,
}

#[derive(Debug, Serialize)]
pub struct Totals {
    pub capabilities: usize,
    pub requirements: usize,
    pub scenarios: usize,
    pub proven: usize,
}

impl Spec {
    /// Reads the capability files and the tests, and compares them. It runs no code and writes nothing.
    pub fn load(workspace: &Workspace, adapters: &Adapters, folders: &Folders) -> anyhow::Result<Self> {
        Self::laid_out(Layout::choose(workspace, &workspace.start, folders)?, workspace, adapters)
    }

    pub(crate) fn laid_out(
        layout: Layout,
        workspace: &Workspace,
        adapters: &Adapters,
    ) -> anyhow::Result<Self> {
        let wider = layout.widen(workspace, adapters)?;
        let workspace = wider.as_ref().unwrap_or(workspace);
        let mut capabilities = declared(&layout)?;
        let mut scans = layout.scan_all(workspace, adapters, &|name| capabilities.contains_key(name))?;
        verdicts::look_up(workspace, adapters, &layout.root, &mut scans)?;
        for scan in &scans {
            let Some((capability, _)) = &scan.capability else { continue };
            for site in &scan.sites {
                let requirements = &mut capabilities.entry(capability.clone()).or_default().requirements;
                let scenarios = &mut requirements.entry(site.requirement.clone()).or_default().scenarios;
                scenarios.entry(site.scenario.clone()).or_default().sites.push(site.clone());
            }
        }
        let mut spec = Self { capabilities, findings: Vec::new(), layout, scans };
        spec.findings = drift::findings(&spec);
        Ok(spec)
    }

    /// Whether there is a spec to load: `claimant.yaml` speaks of one, or the usual folder declares a requirement.
    pub fn exists(workspace: &Workspace) -> bool {
        workspace.config.section("spec").is_some()
            || Layout::choose(workspace, &workspace.start, &Folders::default()).is_ok_and(|it| is_in_use(&it))
    }

    /// The folder of the `claimant.yaml` that governs it, or else the working directory.
    pub fn root(&self) -> &Path {
        &self.layout.root
    }

    /// The workspace that covers its root, if the one at hand is only a part of that.
    pub fn wider_workspace(
        &self,
        workspace: &Workspace,
        adapters: &Adapters,
    ) -> Result<Option<Workspace>, Problem> {
        self.layout.widen(workspace, adapters)
    }

    /// One of its paths, as seen from the workspace's root.
    pub fn path_in(&self, workspace: &Workspace, file: &str) -> String {
        relative(&workspace.root, &absolute(self.root(), file))
    }

    pub fn passes(&self) -> bool {
        !self.findings.iter().any(Finding::fails)
    }

    pub fn scenarios(&self) -> impl Iterator<Item = (Id, &Scenario)> {
        self.capabilities.iter().flat_map(|(capability, held)| {
            held.requirements.iter().flat_map(move |(requirement, held)| {
                held.scenarios.iter().map(move |(scenario, held)| {
                    let [capability, requirement, scenario] =
                        [capability, requirement, scenario].map(Name::clone);
                    (Id { capability, requirement, scenario }, held)
                })
            })
        })
    }

    pub fn totals(&self) -> Totals {
        Totals {
            capabilities: self.capabilities.len(),
            requirements: self.capabilities.values().map(|it| it.requirements.len()).sum(),
            scenarios: self.scenarios().count(),
            proven: self.scenarios().filter(|(_, it)| it.sites.iter().any(Site::proves)).count(),
        }
    }

    pub fn requirement(&self, capability: &Name, requirement: &Name) -> Option<&Requirement> {
        self.capabilities.get(capability)?.requirements.get(requirement)
    }

    pub fn scenario(&self, id: &Id) -> Option<&Scenario> {
        self.requirement(&id.capability, &id.requirement)?.scenarios.get(&id.scenario)
    }

    /// Where the requirement is first declared.
    pub fn heading(&self, capability: &Name, requirement: &Name) -> Option<At> {
        let line = *self.requirement(capability, requirement)?.lines.first()?;
        Some(At { file: self.capabilities[capability].file.clone()?, line })
    }

    pub(crate) fn is_adopted(&self, capability: &Name) -> bool {
        self.capabilities.get(capability).is_some_and(|it| it.file.is_some())
    }

    pub(crate) fn scan_of(&self, file: &Name) -> Option<&Scan> {
        self.scans.binary_search_by(|scan| scan.file.cmp(file)).ok().map(|at| &self.scans[at])
    }

    /// No command but `check` acts on tests that it could not fully read.
    pub(crate) fn require_readable(&self, command: &str) -> Result<(), Problem> {
        let count = self.findings.partition_point(|finding| matches!(finding, Finding::Unreadable { .. }));
        let Some(Finding::Unreadable { at, message, .. }) = self.findings.first() else { return Ok(()) };
        let more = if count > 1 { format!(" (and {} more)", count - 1) } else { String::new() };
        Err(Problem::new(format!("cannot {command}: {at} {message}{more}")))
    }
}

/// Whether any of its files declares a requirement. One that cannot be read does not hide the others.
pub(crate) fn is_in_use(layout: &Layout) -> bool {
    let declares = |file: &Name| {
        read_source(layout.root.join(&**file)).is_ok_and(|text| !Document::parse(&text).sections.is_empty())
    };
    layout.capability_files().is_ok_and(|files| files.iter().any(declares))
}

fn declared(layout: &Layout) -> Result<BTreeMap<Name, Capability>, Problem> {
    let mut capabilities = BTreeMap::new();
    for file in layout.capability_files()? {
        let text = read_text(&layout.root, &file)?;
        let mut requirements = BTreeMap::<Name, Requirement>::new();
        for section in Document::parse(&text).sections {
            let requirement = requirements.entry(section.name).or_default();
            requirement.lines.push(section.line);
            requirement.description.get_or_insert(section.description);
            for entry in section.entries {
                let recorded = Recorded { file: entry.file, line: entry.line };
                requirement.scenarios.entry(entry.scenario).or_default().recorded = Some(recorded);
            }
        }
        let name = Name::from(&*Path::new(&*file).file_stem().unwrap_or_default().to_string_lossy());
        let capability = Capability { file: Some(file.clone()), requirements, text };
        if let Some(Capability { file: Some(other), .. }) = capabilities.insert(name.clone(), capability) {
            let problem = Problem::new(format!("both {other} and {file} declare the capability `{name}`"));
            return Err(problem.help("join them, or rename one"));
        }
    }
    Ok(capabilities)
}
