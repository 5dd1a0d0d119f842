//! `doctor`: what each project's checks would run with, and what is missing. It runs none of the project's code.

use claimant_languages::{Adapter, Adapters};
use claimant_proof::Solver;
use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::config::{Config, EMBEDDED_ENGINE, SolverChoice};
use claimant_workspace::git::Git;
use claimant_workspace::problem::{Problem, Problems};
use claimant_workspace::project::{Project, Workspace};
use claimant_workspace::runner::Launcher;
use rayon::prelude::*;
use serde::Serialize;

use crate::catalog::Catalog;

#[derive(Serialize)]
pub struct Checkup {
    pub project: String,
    /// What was looked at, such as `claims` or `python engine`.
    pub subject: String,
    pub health: Health,
    pub detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Health {
    Good,
    /// Commands run without it, and do less.
    Lacking,
    Broken,
}

type Observation = (String, Health, String);

pub fn conclusion(checkups: &[Checkup]) -> Conclusion {
    Conclusion::passed_if(checkups.iter().all(|checkup| checkup.health != Health::Broken))
}

/// `tests` says what runs a project's tests in one language, if anything does.
pub fn examine(
    workspace: &Workspace,
    adapters: &Adapters,
    tests: impl Fn(&Project, &Adapter) -> anyhow::Result<Option<String>> + Sync,
) -> Vec<Checkup> {
    let of_project = |project: &Project| {
        let mut problems = Problems::default();
        let catalog = Catalog::load(workspace, project, adapters, &mut problems);
        let mut observed = Vec::from_iter((project.name == ".").then(|| history(project)));
        observed
            .extend(problems.0.iter().map(|it| ("claims".into(), Health::Broken, Problem::to_string(it))));
        let claims: usize = catalog.functions.values().map(|function| function.claims.len()).sum();
        if claims > 0 {
            let detail = format!("{claims}, on {} of its functions", catalog.functions.len());
            observed.push(("claims".into(), Health::Good, detail));
        }
        for adapter in adapters.0.iter().filter(|it| project.files.iter().any(|file| it.syntax.owns(file))) {
            observed.extend(language(project, adapter, &workspace.config, || tests(project, adapter)));
        }
        let name = project.name.clone();
        observed.into_iter().map(move |(subject, health, detail)| Checkup {
            project: name.clone(),
            subject,
            health,
            detail,
        })
    };
    workspace.projects.par_iter().flat_map_iter(of_project).collect()
}

fn history(project: &Project) -> Observation {
    let (health, detail) = match Git::at(&project.root).map(|git| git.is_shallow()) {
        None => (Health::Lacking, "this is no repository, so nothing can be compared with a commit".into()),
        Some(Err(error)) => (Health::Broken, format!("{error:#}")),
        Some(Ok(true)) => {
            (Health::Lacking, "the clone is shallow; `git fetch --unshallow` gets the rest".into())
        }
        Some(Ok(false)) => (Health::Good, "the whole history is here".into()),
    };
    ("git".into(), health, detail)
}

fn language(
    project: &Project,
    adapter: &Adapter,
    config: &Config,
    tests: impl FnOnce() -> anyhow::Result<Option<String>>,
) -> Vec<Observation> {
    let name = adapter.name();
    let started = project.environment(&*adapter.runtime).and_then(|environment| {
        let runner = Launcher::new(environment.clone(), &project.root, config.memory).start(false)?;
        Ok((environment, runner.hello.clone()))
    });
    let (environment, hello) = match started {
        Ok(started) => started,
        Err(error) => return vec![(name.into(), Health::Broken, format!("{error:#}"))],
    };
    let missing = |is_pinned| if is_pinned { Health::Broken } else { Health::Lacking };
    let mut observed = vec![(name.to_owned(), Health::Good, hello.interpreter)];
    let mut note =
        |subject: &str, (health, detail)| observed.push((format!("{name} {subject}"), health, detail));

    let own = adapter.runtime.dialect().engine;
    let is_pinned = config.engines.iter().any(|engine| engine == own);
    let engine = match hello.engine {
        Some(engine) => (Health::Good, format!("{} {}", engine.name, engine.version)),
        None if adapter.runtime.dialect().grammars.is_empty() && !is_pinned => {
            (Health::Good, format!("the embedded {EMBEDDED_ENGINE}"))
        }
        None => (missing(is_pinned), format!("{own} is not installed; native claims need it")),
    };
    note("engine", engine);
    if adapter.syntax.lifts() && config.solver != SolverChoice::Off {
        let solver = match Solver::find(environment.program_folders(), config.memory) {
            Some(solver) => (Health::Good, solver.program().display().to_string()),
            None => (
                missing(config.solver == SolverChoice::Pinned),
                "z3 is not installed; with `pip install z3-solver`, more claims are proven".into(),
            ),
        };
        note("solver", solver);
    }
    match tests() {
        Ok(Some(runner)) => note("tests", (Health::Good, runner)),
        Ok(None) => {}
        Err(error) => note("tests", (Health::Lacking, format!("{error:#}"))),
    }
    observed
}
