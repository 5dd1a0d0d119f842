//! Which tests may notice a project's mutants.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use claimant_languages::{Adapter, Adapters};
use claimant_syntax::read_source;
use claimant_workspace::problem::Problem;
use claimant_workspace::project::{Project, Workspace};
use claimant_workspace::testing::Suite;
use serde::{Deserialize, Serialize};

use super::command::{self, CommandSuite};
use crate::settings::Settings;

/// What the command line says of the tests. It overrides the configuration.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Choice {
    /// Absolute.
    pub paths: Vec<PathBuf>,
    pub command: Option<String>,
}

/// A project with tests.
pub struct Host<'a> {
    pub project: &'a Project,
    pub suite: Arc<dyn Suite>,
    /// From its root.
    pub selection: Vec<String>,
    /// For one run of all its tests.
    pub timeout: Duration,
}

impl Host<'_> {
    /// None for a command, of which nothing is known.
    pub fn framework(&self) -> Option<&str> {
        Some(self.suite.framework()).filter(|name| *name != command::FRAMEWORK)
    }

    /// A file of any project, as a path from its own root.
    pub fn path_to(&self, project: &Project, file: &str) -> String {
        relative(&project.root.join(file), &self.project.root)
    }
}

/// Finds tests without running any.
pub struct Finder<'a, 'b> {
    pub workspace: &'a Workspace,
    pub adapters: &'b Adapters,
    pub settings: &'b Settings,
    pub choice: &'b Choice,
}

impl<'a> Finder<'a, '_> {
    /// The project's own tests. If it has none, those of the nearest project above it, or else of all the others.
    pub fn hosts(&self, project: &Project, adapter: &Adapter) -> anyhow::Result<Vec<Host<'a>>> {
        let projects = &self.workspace.projects;
        let is_above = |other: &&Project| project.root.starts_with(&other.root);
        for other in projects.iter().rev().filter(is_above) {
            if let Some(host) = self.host(other, adapter)? {
                return Ok(vec![host]);
            }
        }
        let others = projects.iter().filter(|other| !is_above(other) && adapter.is_used_in(other));
        others.filter_map(|other| self.host(other, adapter).transpose()).collect()
    }

    /// None if the project has no tests in that language, or none that were chosen.
    pub fn host(&self, project: &'a Project, adapter: &Adapter) -> anyhow::Result<Option<Host<'a>>> {
        let (tests, choice) = (self.settings.tests_of(project), self.choice);
        let found = |suite, selection| Host { project, suite, selection, timeout: tests.timeout() };
        let line = choice.command.as_ref().or(tests.command.as_ref().filter(|_| choice.paths.is_empty()));
        if line.is_some() || adapter.runtime.builder().is_some() {
            let applies = match line {
                // A command that is not one project's own runs once, at the top.
                Some(_) => {
                    project.root == self.workspace.root
                        || (choice.command.is_none() && self.settings.has_own_tests(project))
                }
                None => choice.paths.is_empty() && (self.is_alone() || has_test_cases(project, adapter)),
            };
            let suite = || {
                Arc::new(CommandSuite::new(self.workspace, project, adapter, line.cloned(), tests.timeout()))
            };
            return Ok(applies.then(|| found(suite(), Vec::new())));
        }
        let Some(selection) = self.selection(project, adapter)? else { return Ok(None) };
        Ok(self.suite(project, adapter)?.map(|suite| found(suite, selection)))
    }

    fn is_alone(&self) -> bool {
        self.workspace.projects.len() == 1
    }

    /// Empty for whatever the framework finds, and None if there is nothing to run.
    fn selection(&self, project: &Project, adapter: &Adapter) -> Result<Option<Vec<String>>, Problem> {
        let configured = &self.settings.tests_of(project).paths;
        let mut selection: Vec<_> = if self.choice.paths.is_empty() {
            let (present, missing): (Vec<_>, Vec<_>) =
                configured.iter().partition(|path| project.root.join(path).exists());
            if let Some(path) =
                missing.first().filter(|_| self.is_alone() || self.settings.has_own_tests(project))
            {
                return Err(Problem::new(format!(
                    "`tests.paths` names {}, which does not exist",
                    project.path_of(path)
                )));
            }
            present.into_iter().map(|path| project.root.join(path)).collect()
        } else {
            // A folder above the project chooses all of its tests.
            let clip = |path: &PathBuf| {
                if project.root.starts_with(path) { project.root.clone() } else { path.clone() }
            };
            self.choice.paths.iter().map(clip).collect()
        };
        let own_files = || project.files.iter().filter(|file| adapter.syntax.owns(file));
        if !(self.choice.paths.is_empty() && configured.is_empty()) {
            selection.retain(|path| own_files().any(|file| project.root.join(file).starts_with(path)));
            return Ok((!selection.is_empty())
                .then(|| selection.iter().map(|path| relative(path, &project.root)).collect()));
        }
        // Where no file is named like a test, the framework may still find some, as in docstrings.
        let is_any_test =
            |file: &String| self.adapters.0.iter().any(|it| it.syntax.owns(file) && it.syntax.is_test(file));
        let may_have_tests =
            own_files().any(is_any_test) || (self.is_alone() && !project.files.iter().any(is_any_test));
        Ok(may_have_tests.then(Vec::new))
    }

    /// A configured framework that is another language's says nothing of this one.
    fn suite(&self, project: &Project, adapter: &Adapter) -> anyhow::Result<Option<Arc<dyn Suite>>> {
        let framework = self.settings.tests_of(project).framework.as_deref();
        let accepts = |other: &Adapter| {
            let mut users = self.workspace.projects.iter().filter(|project| other.is_used_in(project));
            users.any(|project| matches!(project.suite(&*other.runtime, framework), Ok(Some(_))))
        };
        let is_anothers =
            || self.adapters.0.iter().any(|other| other.name() != adapter.name() && accepts(other));
        match project.suite(&*adapter.runtime, framework) {
            Err(_) if framework.is_some() && is_anothers() => project.suite(&*adapter.runtime, None),
            found => found,
        }
    }
}

/// The command or the framework that runs the project's tests in that language.
pub fn test_runner(
    workspace: &Workspace,
    adapters: &Adapters,
    settings: &Settings,
    project: &Project,
    adapter: &Adapter,
) -> anyhow::Result<Option<String>> {
    if let Some(line) = &settings.tests_of(project).command {
        return Ok(Some(line.clone()));
    }
    let finder = Finder { workspace, adapters, settings, choice: &Choice::default() };
    Ok(finder.suite(project, adapter)?.map(|suite| suite.framework().to_owned()))
}

/// For a language that keeps tests beside the code.
fn has_test_cases(project: &Project, adapter: &Adapter) -> bool {
    project.files.iter().filter(|file| adapter.syntax.owns(file)).any(|file| {
        let source = read_source(project.root.join(file)).unwrap_or_default();
        let tree = source.contains("test").then(|| adapter.syntax.parse(file, &source)).flatten();
        tree.is_some_and(|tree| !adapter.syntax.test_cases(file, &tree).is_empty())
    })
}

fn relative(path: &Path, from: &Path) -> String {
    let (steps, inside) = from
        .ancestors()
        .enumerate()
        .find_map(|(steps, above)| Some((steps, path.strip_prefix(above).ok()?)))
        .unwrap_or((0, path));
    let relative = "../".repeat(steps) + &inside.to_string_lossy();
    if relative.is_empty() { ".".into() } else { relative }
}
