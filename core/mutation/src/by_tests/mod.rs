//! Which mutants a project's tests notice. The outcome is meant to be that of the slow and obvious method, which
//! writes the mutant into a copy of the project and runs the whole suite.

mod baseline;
mod command;
mod controls;
mod hosts;
mod hunches;
mod lasting;
mod reach;
mod trial;
mod worker;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::ScopedJoinHandle;

use claimant_languages::Adapters;
use claimant_workspace::files::write_atomically;
use claimant_workspace::problem::Problem;
use claimant_workspace::progress::Progress;
use claimant_workspace::project::{Project, Workspace};
use claimant_workspace::redaction::redact_error;
use claimant_workspace::runtime::ProjectSite;
use claimant_workspace::stage::Listing;
use claimant_workspace::testing::Survey;

use self::baseline::{Baseline, passing_survey};
pub use self::hosts::test_runner;
pub(crate) use self::hosts::{Choice, Finder, Host};
use self::trial::Trials;
use self::worker::{Rig, Worker};
use crate::batch::{Batch, Run};
use crate::graded::LineCoverage;
use crate::mutant::{Fate, Mutant, Outcome};
use crate::settings::Settings;
use crate::{census, lock};

/// A worker beyond the first two is worth starting for this many mutants.
const MUTANTS_PER_WORKER: usize = 8;

/// What one project's tests in one language ran.
pub struct Recording {
    /// The project's name. The survey's paths are from its root.
    pub project: String,
    pub language: String,
    pub framework: String,
    pub survey: Survey,
}

impl Recording {
    /// A command is one test, whose lines cannot be seen.
    pub fn shows_each_test(&self) -> bool {
        self.framework != command::FRAMEWORK
    }
}

/// Runs each project's tests once, on a copy, and records the lines that each runs. A failing test is kept, with its
/// failure. Tests that are a command are left out, since their lines cannot be seen.
pub fn record_coverage(
    workspace: &Workspace,
    adapters: &Adapters,
    progress: &dyn Progress,
) -> anyhow::Result<Vec<Recording>> {
    record(workspace, adapters, progress, |host| host.framework().is_some())
}

/// The same, with the tests that are a command.
pub fn run_tests(
    workspace: &Workspace,
    adapters: &Adapters,
    progress: &dyn Progress,
) -> anyhow::Result<Vec<Recording>> {
    record(workspace, adapters, progress, |_| true)
}

fn record(
    workspace: &Workspace,
    adapters: &Adapters,
    progress: &dyn Progress,
    is_wanted: fn(&Host<'_>) -> bool,
) -> anyhow::Result<Vec<Recording>> {
    let settings = Settings::read(&workspace.config)?;
    let listing = Arc::new(Listing::of(workspace, &adapters.conventions())?);
    let finder = Finder { workspace, adapters, settings: &settings, choice: &Choice::default() };
    let mut recordings = Vec::new();
    for project in &workspace.projects {
        for adapter in adapters.0.iter().filter(|adapter| adapter.is_used_in(project)) {
            let host = finder.host(project, adapter)?;
            let Some(host) = host.filter(is_wanted) else { continue };
            let is_source =
                |file: &&String| census::owner(adapters, file).is_some_and(|it| it.name() == adapter.name());
            let watched = project.files.iter().filter(is_source).cloned().collect();
            let rig = Rig { host: &host, listing: &listing, watched, memory_limit: workspace.config.memory };
            let framework = host.suite.framework().to_owned();
            progress.planned(1);
            progress.started(&project.name, &framework);
            let survey = baseline::survey(&host, &mut Worker::new(&rig)?).map_err(redact_error)?;
            progress.finished();
            recordings.push(Recording {
                project: project.name.clone(),
                language: adapter.name().to_owned(),
                framework,
                survey,
            });
        }
    }
    Ok(recordings)
}

/// Tells `settled` of each mutant's position and fate as soon as that is known. Gives the line coverage of their files.
pub(crate) fn try_all(
    run: &Run<'_>,
    batch: &Batch<'_>,
    mutants: &[&Mutant],
    settled: &(dyn Fn(usize, Fate) + Sync),
) -> anyhow::Result<BTreeMap<String, LineCoverage>> {
    let mut lines = BTreeMap::new();
    let untested = Fate::because(Outcome::Uncovered, "its project has no tests");
    let open = Mutex::new(BTreeMap::from_iter((0..mutants.len()).map(|at| (at, None))));
    for (position, host) in batch.hosts.iter().enumerate() {
        let pending: Vec<_> = lock(&open).keys().map(|&at| (at, mutants[at])).collect();
        let is_last = position + 1 == batch.hosts.len();
        let on_fate = |at: usize, fate: Fate| {
            let earlier: Option<Fate> = lock(&open).remove(&at).flatten();
            let fate = earlier.filter(|earlier| earlier.weight() < fate.weight()).unwrap_or(fate);
            if is_last || fate.outcome.is_noticed() {
                settled(at, fate)
            } else {
                drop(lock(&open).insert(at, Some(fate)))
            }
        };
        if !pending.is_empty() {
            lines.extend(try_on(run, batch, host, &pending, &on_fate)?);
        }
    }
    lock(&open).keys().for_each(|&at| settled(at, untested.clone()));
    Ok(lines)
}

fn try_on(
    run: &Run<'_>,
    batch: &Batch<'_>,
    host: &Host<'_>,
    mutants: &[(usize, &Mutant)],
    settled: &(dyn Fn(usize, Fate) + Sync),
) -> anyhow::Result<BTreeMap<String, LineCoverage>> {
    let (progress, project) = (run.progress, batch.project);
    let files: BTreeSet<_> = mutants.iter().map(|(_, mutant)| &mutant.subject.file).collect();
    let rig = rig(run, host, files.iter().map(|file| host.path_to(project, file)).collect());
    let count = rayon::current_num_threads().min(2 + mutants.len() / MUTANTS_PER_WORKER);
    progress.planned(mutants.len());
    progress.started(&host.project.name, "the unchanged code");
    let mut workers = std::thread::scope(|scope| {
        let workers: Vec<_> = (0..count).map(|_| scope.spawn(|| Worker::new(&rig))).collect();
        workers.into_iter().map(joined).collect::<anyhow::Result<Vec<_>>>()
    })?;
    let baseline = Baseline::establish(host, &mut workers)?;
    let trials = Trials::new(host, &baseline, &*batch.adapter.syntax);

    let next = AtomicUsize::new(0);
    let work = |mut worker: Worker<'_>| {
        while let Some(&(at, mutant)) = mutants.get(next.fetch_add(1, Ordering::Relaxed)) {
            progress.started(&mutant.subject.file, &mutant.span.line.to_string());
            let fate = trials.fate(&mut worker, mutant, &host.path_to(project, &mutant.subject.file));
            settled(at, fate.inspect_err(|_| next.store(mutants.len(), Ordering::Relaxed))?);
            progress.finished();
        }
        anyhow::Ok(())
    };
    std::thread::scope(|scope| {
        let threads: Vec<_> = workers.into_iter().map(|worker| scope.spawn(|| work(worker))).collect();
        threads.into_iter().try_for_each(joined)
    })?;

    // A file that was never loaded has no recorded lines, so those that hold a mutant stand in for them.
    let unloaded = |file: &String| {
        let own = mutants.iter().filter(|(_, mutant)| mutant.subject.file == *file);
        let lines: BTreeSet<_> = own.map(|(_, mutant)| mutant.mutation.runs_with.line).collect();
        trials.reach.opaque().is_empty().then_some(LineCoverage { covered: 0, executable: lines.len() })
    };
    let coverage =
        |file: &String| trials.reach.line_coverage(&host.path_to(project, file)).or_else(|| unloaded(file));
    Ok(files.into_iter().filter_map(|file| Some((file.clone(), coverage(file)?))).collect())
}

/// An error unless the suite, with this test file of the project's written into it, runs that file and passes.
pub(crate) fn check_new_file(
    run: &Run<'_>,
    host: &Host<'_>,
    project: &Project,
    file: &str,
    text: &str,
) -> anyhow::Result<()> {
    let path = host.path_to(project, file);
    let mut selection = host.selection.clone();
    if !selection.is_empty()
        && !selection.iter().any(|chosen| std::path::Path::new(&path).starts_with(chosen))
    {
        selection.push(path.clone());
    }
    // A suite may know its files from when it was found.
    let files = Vec::from_iter(host.project.files.iter().chain([&path]).cloned().collect::<BTreeSet<_>>());
    let site = ProjectSite { files: &files, ..host.project.site() };
    let adapter =
        run.adapters.0.iter().find(|adapter| adapter.syntax.owns(file) && host.framework().is_some());
    let suite = adapter.map(|adapter| adapter.runtime.suite(&site, host.framework())).transpose()?.flatten();
    let host = Host { selection, suite: suite.unwrap_or_else(|| host.suite.clone()), ..*host };
    let rig = rig(run, &host, Vec::new());
    let mut worker = Worker::new(&rig)?;
    write_atomically(&worker.root_of(project).join(file), text.as_bytes())?;
    let survey = passing_survey(&host, &mut worker)?;
    let was_run = host.framework().is_none() || survey.tests.iter().any(|test| test.file == path);
    if was_run {
        Ok(())
    } else {
        Err(Problem::new(format!("{} would not run it", host.suite.framework())).into())
    }
}

fn rig<'a>(run: &'a Run<'_>, host: &'a Host<'a>, watched: Vec<String>) -> Rig<'a> {
    Rig { host, listing: &run.ground.listing, watched, memory_limit: run.workspace.config.memory }
}

fn joined<T>(thread: ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
