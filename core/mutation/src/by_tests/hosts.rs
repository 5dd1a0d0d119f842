//! Which tests may notice a project's mutants.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use claimant_languages::Adapter;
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

/// The project's own tests. If it has none, those of the nearest project above it, or else of all the others.
pub fn hosts<'a>(
    workspace: &'a Workspace,
    settings: &Settings,
    choice: &Choice,
    project: &Project,
    adapter: &Adapter,
) -> anyhow::Result<Vec<Host<'a>>> {
    let is_above = |other: &&Project| project.root.starts_with(&other.root);
    for other in workspace.projects.iter().rev().filter(is_above) {
        if let Some(host) = host(workspace, settings, choice, other, adapter)? {
            return Ok(vec![host]);
        }
    }
    let others = workspace.projects.iter().filter(|other| !is_above(other) && adapter.is_used_in(other));
    others.filter_map(|other| host(workspace, settings, choice, other, adapter).transpose()).collect()
}

/// None if the project has no tests in that language, or none that were chosen.
pub fn host<'a>(
    workspace: &Workspace,
    settings: &Settings,
    choice: &Choice,
    project: &'a Project,
    adapter: &Adapter,
) -> anyhow::Result<Option<Host<'a>>> {
    let tests = settings.tests_of(project);
    let found = |suite, selection| Host { project, suite, selection, timeout: tests.timeout() };
    let is_top = project.root == workspace.root;
    let command = choice.command.as_ref().or(tests.command.as_ref().filter(|_| choice.paths.is_empty()));
    let builder = adapter.runtime.builder().filter(|_| adapter.is_used_in(project));
    // A command that is not one project's own runs once, at the top.
    let is_own = choice.command.is_none() && settings.has_own_tests(project);
    if command.is_some() || builder.is_some() {
        let suite = || {
            Arc::new(CommandSuite::new(workspace, project, adapter, command.cloned(), tests.timeout())) as _
        };
        let applies = if command.is_some() { is_top || is_own } else { choice.paths.is_empty() };
        return Ok(applies.then(|| found(suite(), Vec::new())));
    }
    let holds = |path: &Path| {
        let owner = workspace.projects.iter().rev().find(|it| path.starts_with(&it.root));
        owner.is_some_and(|owner| owner.name == project.name)
    };
    let selection: Vec<_> = if choice.paths.is_empty() {
        tests.paths.iter().filter(|path| project.root.join(path).exists()).cloned().collect()
    } else {
        choice.paths.iter().filter(|path| holds(path)).map(|path| relative(path, &project.root)).collect()
    };
    if choice.paths.is_empty()
        && selection.len() < tests.paths.len()
        && (is_own || workspace.projects.len() == 1)
    {
        let missing = tests.paths.iter().find(|path| !selection.contains(path)).cloned().unwrap_or_default();
        return Err(Problem::new(format!(
            "`tests.paths` names {}, which does not exist",
            project.path_of(&missing)
        ))
        .into());
    }
    let has_tests = match choice.paths.is_empty() && tests.paths.is_empty() {
        true => {
            workspace.projects.len() == 1
                || project.files.iter().any(|file| adapter.syntax.owns(file) && adapter.syntax.is_test(file))
        }
        false => !selection.is_empty(),
    };
    if !has_tests {
        return Ok(None);
    }
    Ok(adapter
        .runtime
        .suite(&project.site(), tests.framework.as_deref())?
        .map(|suite| found(suite, selection)))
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
