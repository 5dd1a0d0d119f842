//! The mutants of one project in one language: each is looked up, and handed to a judge if nothing is known of it.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use anyhow::Context;
use claimant_claims::catalog::Catalog;
use claimant_languages::{Adapter, Adapters};
use claimant_workspace::cache::digest;
use claimant_workspace::problem::Problems;
use claimant_workspace::progress::Progress;
use claimant_workspace::project::{Project, Workspace};
use claimant_workspace::redaction::redact_error;

use crate::by_tests::{self, Choice, Finder, Host};
use crate::grade::{By, Options};
use crate::graded::{LineCoverage, Tried};
use crate::journal::{Ground, Journal};
use crate::lessons::Effort;
use crate::mutant::{Fate, Mutant, Outcome};
use crate::settings::Settings;
use crate::{by_claims, lessons};

/// Where more than this many are uncovered, tests are lacking wholesale, and a plain run searches none for a lesson.
const MAX_UNCOVERED_LESSONS: usize = 100;

pub struct Run<'a> {
    pub workspace: &'a Workspace,
    pub adapters: &'a Adapters,
    pub settings: &'a Settings,
    pub options: &'a Options,
    pub progress: &'a dyn Progress,
    pub choice: Choice,
    pub ground: Ground,
    pub catalogs: OnceCell<(Vec<Catalog<'a>>, Problems)>,
}

impl<'a> Run<'a> {
    pub fn catalog_of(&self, project: &Project) -> anyhow::Result<&Catalog<'a>> {
        let (sound, problems) =
            self.catalogs.get_or_init(|| Catalog::load_sound(self.workspace, self.adapters));
        Ok(sound.iter().find(|it| it.project.name == project.name).ok_or_else(|| problems.clone())?)
    }
}

pub struct Batch<'a> {
    pub project: &'a Project,
    pub adapter: &'a Adapter,
    /// The suites that may test it.
    pub hosts: Vec<Host<'a>>,
    tests: Journal,
    claims: Journal,
    lessons: Journal,
}

impl<'a> Batch<'a> {
    pub fn open(project: &'a Project, adapter: &'a Adapter) -> Self {
        let [tests, claims, lessons] =
            ["tests", "claims", "lessons"].map(|it| Journal::open(project, adapter.name(), it));
        Self { project, adapter, hosts: Vec::new(), tests, claims, lessons }
    }

    pub fn holds(&self, tried: &Tried) -> bool {
        tried.project == self.project.name && tried.mutant.subject.language == self.adapter.name()
    }

    /// Those that it has outcomes for.
    pub fn files(&self) -> BTreeSet<String> {
        [&self.tests, &self.claims].iter().flat_map(|journal| journal.read(|it| it.files.clone())).collect()
    }

    /// Finds its tests, and forgets what is stale. With no `choice`, the tests are those that were last run.
    pub fn rest_on(
        &mut self,
        workspace: &'a Workspace,
        adapters: &Adapters,
        settings: &Settings,
        ground: &Ground,
        choice: Option<&Choice>,
    ) -> anyhow::Result<()> {
        let find =
            |choice| Finder { workspace, adapters, settings, choice }.hosts(self.project, self.adapter);
        let last = self.tests.read(|it| it.choice.clone());
        self.hosts = choice.map_or_else(|| Ok(find(&last).unwrap_or_default()), find)?;
        let of_host = |host: &Host<'_>| {
            (ground.basis(workspace, host.project, &host.suite.footing()), host.suite.framework().to_owned())
        };
        self.tests.rebase(digest(&(Vec::from_iter(self.hosts.iter().map(of_host)), choice.unwrap_or(&last))));

        let environment = self.project.environment(&*self.adapter.runtime);
        let footing = environment.map(|environment| environment.footing()).unwrap_or_default();
        let basis = ground.basis(workspace, self.project, &footing);
        self.claims.rebase(digest(&(&basis, &ground.records)));
        self.lessons.rebase(digest(&(&basis, self.framework())));
        Ok(())
    }

    pub fn run_under(&self, variables: &str) {
        [&self.tests, &self.claims, &self.lessons].iter().for_each(|journal| journal.run_under(variables));
    }

    pub fn framework(&self) -> Option<&str> {
        self.hosts.first().and_then(Host::framework)
    }

    /// Fills in what the journals hold of it.
    pub fn recall_into(&self, tried: &mut Tried, by: By, with_lesson: bool) {
        let id = &tried.mutant.id;
        let fate = |journal: &Journal| journal.read(|it| it.fates.get(id).cloned());
        tried.by_tests = fate(&self.tests).filter(|_| by != By::Claims);
        tried.by_claims = fate(&self.claims).filter(|_| by != By::Tests);
        if with_lesson && tried.outcome().is_missed() {
            tried.lesson = self.lessons.read(|it| it.lessons.get(id).cloned());
        }
    }

    /// For the files of those of the mutants that are its own.
    pub fn lines_of(&self, mutants: &[Tried]) -> Vec<(String, LineCoverage)> {
        let firsts = mutants.chunk_by(|one, other| one.file == other.file).map(|file| &file[0]);
        let lines = |first: &Tried| self.tests.read(|it| it.lines.get(&first.mutant.subject.file).copied());
        firsts.filter(|it| self.holds(it)).filter_map(|it| Some((it.file.clone(), lines(it)?))).collect()
    }

    /// Says how many of them needed no new trial.
    pub fn judge(&self, run: &Run<'_>, mutants: &mut [&mut Tried]) -> anyhow::Result<usize> {
        let (by, mut fresh) = (run.options.by, BTreeSet::new());
        if by != By::Claims {
            fresh.extend(self.consult(run, &self.tests, mutants, |pending, settled| {
                let lines = by_tests::try_all(run, self, pending, settled).map_err(redact_error)?;
                self.tests.note(|it| it.lines.extend(lines));
                Ok(())
            })?);
        }
        if by != By::Tests {
            fresh.extend(self.consult(run, &self.claims, mutants, |pending, settled| {
                by_claims::try_all(
                    run.workspace,
                    run.catalog_of(self.project)?,
                    pending,
                    run.progress,
                    settled,
                )
            })?);
        }
        mutants.iter_mut().for_each(|tried| self.recall_into(tried, by, false));
        if run.options.pin || !run.options.no_lessons {
            self.learn(run, mutants)?;
        }
        let journals = [&self.tests, &self.claims, &self.lessons];
        if !fresh.is_empty() && !run.ground.listing.is_steady(run.workspace.opened) {
            // A file has changed meanwhile, so it is not known which of its texts these results are for.
            journals.iter().for_each(|journal| journal.clear());
            journals.iter().for_each(|journal| journal.save());
        }
        Ok(mutants.len() - fresh.len())
    }

    /// Has the judge try those that its journal lacks, and gives their ids.
    fn consult(
        &self,
        run: &Run<'_>,
        journal: &Journal,
        mutants: &[&mut Tried],
        judge: impl FnOnce(&[&Mutant], &(dyn Fn(usize, Fate) + Sync)) -> anyhow::Result<()>,
    ) -> anyhow::Result<Vec<String>> {
        let is_pending =
            |mutant: &&Mutant| run.options.force || journal.read(|it| !it.fates.contains_key(&mutant.id));
        let pending: Vec<_> = mutants.iter().map(|tried| &tried.mutant).filter(is_pending).collect();
        if pending.is_empty() {
            return Ok(Vec::new());
        }
        let choice = &run.choice;
        let judged = judge(&pending, &|at, fate| {
            journal.note(|it| {
                it.choice.clone_from(choice);
                it.files.insert(pending[at].subject.file.clone());
                it.fates.insert(pending[at].id.clone(), fate);
            })
        });
        // A judge that has proved unreliable may have been so all along.
        if judged.is_err() {
            journal.clear();
        }
        journal.save();
        judged.map(|()| pending.iter().map(|mutant| mutant.id.clone()).collect())
    }

    fn learn(&self, run: &Run<'_>, mutants: &mut [&mut Tried]) -> anyhow::Result<()> {
        let is_uncovered = |tried: &Tried| tried.outcome() == Outcome::Uncovered;
        // A proof of equivalence moves the score, which must not depend on how the mutants are shared out.
        let is_judged = run.options.min.or(run.settings.min).is_some()
            || run.options.shard.is_some()
            || run.options.since.is_some();
        let all = run.options.pin
            || is_judged
            || mutants.iter().filter(|it| is_uncovered(it)).count() <= MAX_UNCOVERED_LESSONS;
        let is_wanted = |tried: &Tried| tried.outcome() == Outcome::Survived || (all && is_uncovered(tried));
        let mut missed: Vec<_> = mutants.iter_mut().filter(|tried| is_wanted(tried)).collect();
        let effort = if run.options.pin { Effort::Full } else { run.options.effort };
        let is_pending = |it: &&Mutant| {
            run.options.force
                || self.lessons.read(|known| {
                    !known.lessons.contains_key(&it.id)
                        || effort == Effort::Full && known.hasty.contains(&it.id)
                })
        };
        let pending: Vec<_> = missed.iter().map(|tried| &tried.mutant).filter(is_pending).collect();
        if !pending.is_empty() {
            let catalog = run.catalog_of(self.project)?;
            let lessons =
                lessons::learn(run.workspace, catalog, &pending, self.framework(), effort, run.progress)
                    .context(
                        "cannot search for what tells the survivors apart, which `--no-lessons` skips",
                    )?;
            self.lessons.note(|known| {
                for (mutant, lesson) in pending.iter().zip(lessons) {
                    known.lessons.insert(mutant.id.clone(), lesson);
                    match effort {
                        Effort::Quick => known.hasty.insert(mutant.id.clone()),
                        Effort::Full => known.hasty.remove(&mutant.id),
                    };
                }
            });
            self.lessons.save();
        }
        missed.iter_mut().for_each(|tried| self.recall_into(tried, run.options.by, true));
        Ok(())
    }
}
