//! What makes a fix: a command of the user's, or claimant itself.

pub mod brief;
pub mod built_in;

use std::ffi::OsString;
use std::time::Duration;
use std::{env, fs};

use claimant_languages::Adapters;
use claimant_workspace::command::{self, Finished, Limits};
use claimant_workspace::project::Project;
use claimant_workspace::testing::Stage;

use self::brief::Brief;
use crate::worktree::Worktree;

/// Runs the line in the worktree. Nothing of the brief is put into it.
pub fn run_command(
    line: &str,
    time: Duration,
    brief: &Brief<'_>,
    worktree: &Worktree<'_>,
    adapters: &Adapters,
) -> anyhow::Result<Finished> {
    let scratch = worktree.scratch()?;
    let (markdown, json) = (scratch.join("brief.md"), scratch.join("brief.json"));
    fs::write(&markdown, brief.markdown())?;
    fs::write(&json, serde_json::to_vec_pretty(brief)?)?;

    let mut command = command::shell(&format!("exec <\"$CLAIMANT_BRIEF\"; {line}"), &worktree.root());
    command.envs(leading_to(worktree, adapters)?).envs(without_hooks());
    command.env("CLAIMANT_BRIEF", markdown).env("CLAIMANT_BRIEF_JSON", json).env("CLAIMANT_UNIT", brief.unit);
    Ok(command::run(command, Limits { time, memory: u64::MAX })?)
}

/// The variables with which the project's own tools are found, and load the worktree's code.
fn leading_to(worktree: &Worktree<'_>, adapters: &Adapters) -> anyhow::Result<Vec<(&'static str, OsString)>> {
    let (workspace, scratch) = (worktree.workspace()?, worktree.scratch()?);
    let stage = Stage {
        root: &workspace.root,
        repository: &worktree.top,
        scratch: &scratch,
        selection: &[],
        watched: &[],
        memory_limit: workspace.config.memory,
    };
    let (mut variables, mut programs) = (Vec::new(), Vec::new());
    for adapter in &adapters.0 {
        let projects: Vec<_> = workspace.projects.iter().filter(|it| adapter.is_used_in(it)).collect();
        if !projects.is_empty() {
            let sites: Vec<_> = projects.iter().copied().map(Project::site).collect();
            variables.extend(adapter.runtime.redirect(&stage, &sites, worktree.origin())?);
        }
        // A provider may do without the interpreter.
        let environments = projects.iter().filter_map(|it| it.environment(&*adapter.runtime).ok());
        programs.extend(environments.flat_map(|environment| environment.program_folders()));
    }
    let inherited = env::var_os("PATH").unwrap_or_default();
    variables.push(("PATH", env::join_paths(programs.into_iter().chain(env::split_paths(&inherited)))?));
    Ok(variables)
}

/// One more setting after those that the environment already gives git.
fn without_hooks() -> [(String, String); 3] {
    let count: usize = env::var("GIT_CONFIG_COUNT").ok().and_then(|it| it.parse().ok()).unwrap_or(0);
    [
        (format!("GIT_CONFIG_KEY_{count}"), "core.hooksPath".into()),
        (format!("GIT_CONFIG_VALUE_{count}"), "/dev/null".into()),
        ("GIT_CONFIG_COUNT".into(), count.saturating_add(1).to_string()),
    ]
}
