//! `grade`: how many mutants the tests, the claims or both notice.

use std::path::PathBuf;

use claimant_languages::Adapters;
use claimant_workspace::problem::Problem;
use claimant_workspace::progress::Progress;
use claimant_workspace::project::{Project, Workspace};
use claimant_workspace::shard::Shard;

use crate::batch::{Batch, Run};
use crate::by_tests::Choice;
use crate::graded::{Graded, Tried};
use crate::journal::Ground;
use crate::lessons::Effort;
use crate::settings::Settings;
use crate::{census, pinning};

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum By {
    #[default]
    Tests,
    Claims,
    Both,
}

/// Paths are from the folder that claimant was started in. What is empty is taken from the configuration.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub paths: Vec<PathBuf>,
    pub by: By,
    pub tests: Vec<PathBuf>,
    pub test_command: Option<String>,
    pub operators: Vec<String>,
    pub since: Option<String>,
    pub shard: Option<Shard>,
    /// As a percentage.
    pub min: Option<f64>,
    /// Reuses no outcome.
    pub force: bool,
    /// Skips the search for inputs that tell survivors from the original, and for proofs that none does.
    pub no_lessons: bool,
    /// How hard that search tries. Under `pin` it is always the full one.
    pub effort: Effort,
    /// Writes tests that kill the survivors.
    pub pin: bool,
}

pub fn grade(
    workspace: &Workspace,
    adapters: &Adapters,
    options: &Options,
    progress: &dyn Progress,
) -> anyhow::Result<Graded> {
    if options.pin && options.by == By::Claims {
        return Err(Problem::new("`--pin` writes tests, so it cannot go with `--by claims`").into());
    }
    let settings = Settings::read(&workspace.config)?;
    let mutants = census::take(workspace, adapters, &settings, options)?;
    let run = Run::new(workspace, adapters, &settings, options, progress)?;
    let graded = run.judge(mutants)?;
    if options.pin { pinning::pin(&run, graded) } else { Ok(graded) }
}

/// The outcomes of earlier runs that still stand. It runs nothing, and is empty if there are none.
pub fn last_known(workspace: &Workspace, adapters: &Adapters) -> Graded {
    recall(workspace, adapters).unwrap_or_default()
}

fn recall(workspace: &Workspace, adapters: &Adapters) -> anyhow::Result<Graded> {
    let pairs = workspace
        .projects
        .iter()
        .flat_map(|project| adapters.0.iter().map(move |adapter| (project, adapter)));
    let mut batches: Vec<_> = pairs.map(|(project, adapter)| Batch::open(project, adapter)).collect();
    batches.retain(|batch| !batch.files().is_empty());
    if batches.is_empty() {
        return Ok(Graded::default());
    }
    let (settings, ground) = (Settings::read(&workspace.config)?, Ground::survey(workspace, adapters)?);
    let mut graded = Graded { min: settings.min, ..Graded::default() };
    for mut batch in batches {
        batch.rest_on(workspace, adapters, &settings, &ground, None)?;
        let (name, files) = (&batch.project.name, batch.files());
        let is_known = |project: &Project, file: &str| project.name == *name && files.contains(file);
        for mut tried in census::list(workspace, adapters, &is_known)? {
            batch.recall_into(&mut tried, By::Both, true);
            graded.mutants.extend((tried.by_tests.is_some() || tried.by_claims.is_some()).then_some(tried));
        }
        graded.lines.extend(batch.lines_of(&graded.mutants));
    }
    graded.reused = graded.mutants.len();
    Ok(graded)
}

impl<'a> Run<'a> {
    pub(crate) fn new(
        workspace: &'a Workspace,
        adapters: &'a Adapters,
        settings: &'a Settings,
        options: &'a Options,
        progress: &'a dyn Progress,
    ) -> anyhow::Result<Self> {
        let choice = Choice {
            paths: census::resolve(workspace, &options.tests)?,
            command: options.test_command.clone(),
        };
        let ground = Ground::survey(workspace, adapters)?;
        Ok(Self {
            workspace,
            adapters,
            settings,
            options,
            progress,
            choice,
            ground,
            catalogs: Default::default(),
        })
    }

    /// Finds what becomes of each mutant that falls to this shard.
    pub(crate) fn judge(&self, mut mutants: Vec<Tried>) -> anyhow::Result<Graded> {
        let mut batches = Vec::new();
        for project in &self.workspace.projects {
            for adapter in &self.adapters.0 {
                let mut batch = Batch::open(project, adapter);
                if mutants.iter().any(|tried| batch.holds(tried)) {
                    let choice = (self.options.by != By::Claims).then_some(&self.choice);
                    batch.rest_on(self.workspace, self.adapters, self.settings, &self.ground, choice)?;
                    batch.run_under(&self.ground.variables);
                    batches.push(batch);
                }
            }
        }
        if self.options.by == By::Tests && !batches.is_empty() && batches.iter().all(|it| it.hosts.is_empty())
        {
            let help =
                "name their `framework`, or a `command` that runs them, under `tests:` in claimant.yaml";
            return Err(Problem::new("no tests were found").help(help).into());
        }
        census::keep_shard(&mut mutants, self.options);
        let (suppressed, mutants) = mutants.into_iter().partition(|tried| tried.suppressed.is_some());
        let mut graded =
            Graded { mutants, suppressed, min: self.options.min.or(self.settings.min), ..Graded::default() };
        for batch in &batches {
            let mut ours: Vec<_> = graded.mutants.iter_mut().filter(|tried| batch.holds(tried)).collect();
            graded.reused += batch.judge(self, &mut ours)?;
            if self.options.by != By::Claims {
                graded.lines.extend(batch.lines_of(&graded.mutants));
            }
        }
        Ok(graded)
    }
}
