//! Which test framework a project uses.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use claimant_workspace::runtime::ProjectSite;
use serde::Serialize;
use serde_json::Value;

use super::node_files;
use super::script::Script;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Framework {
    Vitest,
    Jest,
    Node,
}

impl Framework {
    const ALL: [Self; 3] = [Self::Vitest, Self::Jest, Self::Node];

    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Vitest => "vitest",
            Self::Jest => "jest",
            Self::Node => "node:test",
        }
    }

    /// The one that is named, else that of the test script, else the one that the nearest manifest mentions.
    pub(super) fn choose(
        site: &ProjectSite<'_>,
        named: Option<&str>,
    ) -> anyhow::Result<Option<(Self, Script)>> {
        let own = manifest(site.root);
        let mut scripted = scripted(&own);
        if let Some(name) = named {
            let Some(framework) = Self::ALL.into_iter().find(|framework| framework.name() == name) else {
                bail!("`{name}` is not a test framework for TypeScript: use vitest, jest or node:test");
            };
            let script = scripted.find(|(found, _)| *found == framework).map(|(_, script)| script);
            return Ok(Some((framework, script.unwrap_or_default())));
        }
        let declared = || {
            let configured = |framework: &Self| {
                site.files.iter().any(|file| file.starts_with(&format!("{}.config.", framework.name())))
            };
            (Self::ALL.into_iter().find(configured))
                .or_else(|| Self::mentioned_in(&own))
                .or_else(|| node_files::uses_node_test(site).then_some(Self::Node))
                .or_else(|| folders(site).skip(1).find_map(|folder| Self::mentioned_in(&manifest(folder))))
        };
        Ok(scripted.next().or_else(|| Some((declared()?, Script::default()))))
    }

    fn mentioned_in(manifest: &Value) -> Option<Self> {
        let sections = [&manifest["devDependencies"], &manifest["dependencies"], manifest];
        Self::ALL.into_iter().find(|framework| sections.iter().any(|it| it.get(framework.name()).is_some()))
    }

    /// The manifest of the installed package, unless it is part of Node.
    pub(super) fn installation(self, site: &ProjectSite<'_>) -> anyhow::Result<Option<PathBuf>> {
        if self == Self::Node {
            return Ok(None);
        }
        let name = self.name();
        let mut manifests =
            folders(site).map(|folder| folder.join("node_modules").join(name).join("package.json"));
        let found = manifests.find(|manifest| manifest.is_file());
        found.map(Some).with_context(|| {
            format!("{name} is not installed in {}: install the project's packages", site.root.display())
        })
    }
}

/// How the `package.json` of a folder starts a framework.
#[derive(Serialize)]
pub(crate) struct Start {
    folder: PathBuf,
    framework: Framework,
    #[serde(flatten)]
    script: Script,
}

/// The first script for each framework in the project, then in each folder above it.
pub(crate) fn starts(root: &Path, repository: &Path) -> Vec<Start> {
    let mut starts: Vec<Start> = Vec::new();
    for folder in root.ancestors().take_while(|folder| folder.starts_with(repository)) {
        for (framework, script) in scripted(&manifest(folder)) {
            if !starts.iter().any(|start| start.folder == folder && start.framework == framework) {
                starts.push(Start { folder: folder.to_owned(), framework, script });
            }
        }
    }
    starts
}

/// How the nearest script above a project would run vitest on its tests alone, unless it configures its own.
pub(super) fn vitest_above(site: &ProjectSite<'_>) -> Option<Script> {
    if site.files.iter().any(|file| file.starts_with("vitest.config.")) {
        return None;
    }
    let is_above = |start: &Start| start.framework == Framework::Vitest && start.folder != site.root;
    let Start { folder, mut script, .. } = starts(site.root, site.repository).into_iter().find(is_above)?;
    let member = site.root.strip_prefix(folder).ok()?;
    let up = "../".repeat(member.components().count());
    script.arguments.extend([format!("--root={up}"), format!("{}/", member.display())]);
    Some(script)
}

/// The test scripts that run a known framework, `test` first.
fn scripted(manifest: &Value) -> impl Iterator<Item = (Framework, Script)> {
    let scripts = manifest["scripts"].as_object().into_iter().flatten();
    let mut scripts: Vec<_> = scripts.filter(|(name, _)| name.split(':').next() == Some("test")).collect();
    scripts.sort_by_key(|(name, _)| name.len());
    let scripts = scripts.into_iter().filter_map(|(name, text)| Some((name, Script::parse(text.as_str()?)?)));
    // A script such as `test:e2e` shows the framework, but its options are for other tests.
    scripts.map(|(name, (framework, script))| {
        (framework, if matches!(&**name, "test" | "test:unit") { script } else { Script::default() })
    })
}

/// From the project up to the repository.
fn folders<'a>(site: &'a ProjectSite<'_>) -> impl Iterator<Item = &'a Path> {
    site.root.ancestors().take_while(|folder| folder.starts_with(site.repository))
}

fn manifest(folder: &Path) -> Value {
    let text = fs::read_to_string(folder.join("package.json")).unwrap_or_default();
    serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default()
}
