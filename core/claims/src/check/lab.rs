//! Everything needed to run one language's code in one project.

use std::sync::{Arc, OnceLock};

use claimant_proof::{Library, Solver};
use claimant_syntax::Index;
use claimant_workspace::cache::Cache;
use claimant_workspace::config::{Config, EMBEDDED_ENGINE, SolverChoice};
use claimant_workspace::project::Project;
use claimant_workspace::runner::Launcher;
use claimant_workspace::runtime::Dialect;

use super::Ruling;
use super::pools::Pools;
use crate::catalog::Catalog;
use crate::verdict::Verdict;
use claimant_languages::Adapter;

pub struct Lab<'a> {
    pub catalog: &'a Catalog<'a>,
    pub adapter: &'a Adapter,
    pub config: &'a Config,
    pub dialect: Dialect,
    pub launcher: Launcher,
    pub pools: Arc<Pools>,
    pub library: Library<'a>,
    /// Absent if it is not installed, or is turned off.
    pub solver: Option<Solver>,
    /// What all its verdicts rest on, as a hash.
    pub foundation: String,
    /// The version of the language's own engine, once a runner has said whether there is one.
    pub native_engine: OnceLock<Option<String>>,
}

impl<'a> Lab<'a> {
    /// It runs `project`, which is the catalog's own or a copy of it, and has no foundation yet.
    pub fn open(
        catalog: &'a Catalog<'a>,
        adapter: &'a Adapter,
        config: &'a Config,
        project: &Project,
        index: &'a Index,
    ) -> Result<Self, Box<Ruling>> {
        let environment = project.environment(&*adapter.runtime);
        let environment =
            environment.map_err(|error| Ruling::because(Verdict::ENVIRONMENT, format!("{error:#}")))?;
        let wants_solver = config.solver != SolverChoice::Off;
        Ok(Self {
            catalog,
            adapter,
            config,
            dialect: adapter.runtime.dialect(),
            foundation: String::new(),
            library: Library::new(&*adapter.syntax, environment.clone(), index),
            solver: wants_solver
                .then(|| Solver::find(environment.program_folders(), config.memory))
                .flatten(),
            launcher: Launcher::new(environment, &project.root, config.memory),
            pools: Arc::new(Pools::new(Cache::of(&project.root), adapter.name())),
            native_engine: OnceLock::new(),
        })
    }

    pub fn language(&self) -> &str {
        self.adapter.name()
    }

    /// The engine to draw from.
    pub fn engine(&self) -> Result<&'static str, Box<Ruling>> {
        let pinned = |engine: &str| self.config.engines.iter().any(|pinned| pinned == engine);
        if pinned(self.dialect.engine) {
            self.require_native_engine("claimant.yaml pins it")
        } else if pinned(EMBEDDED_ENGINE) {
            Ok(EMBEDDED_ENGINE)
        } else {
            Ok(self.require_native_engine("").unwrap_or(EMBEDDED_ENGINE))
        }
    }

    pub fn require_native_engine(&self, because: &str) -> Result<&'static str, Box<Ruling>> {
        let engine = self.dialect.engine;
        match self.native_engine.get() {
            Some(Some(_)) => Ok(engine),
            _ => Err(Ruling::because(
                Verdict::ENVIRONMENT,
                format!("{engine} is not installed, and {because}"),
            )
            .advise(format!("install {engine} in the project's environment"))),
        }
    }
}
