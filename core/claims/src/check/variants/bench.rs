//! Copies of a project, and in each a runner that starts afresh for every text.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use claimant_languages::Adapter;
use claimant_syntax::{Index, Layout};
use claimant_workspace::cache::Cache;
use claimant_workspace::config::Config;
use claimant_workspace::project::{Project, Workspace};
use claimant_workspace::runner::{Runner, SETUP_PATIENCE};
use claimant_workspace::stage::{Copy, Listing};

use super::Variant;
use crate::catalog::Catalog;
use crate::check::Ruling;
use crate::check::lab::Lab;
use crate::check::pools::Pools;
use crate::check::session::Session;
use crate::verdict::Verdict;

/// What the benches of one language share. Names, types and claims are read from the original alone.
pub struct Studio<'a> {
    pub catalog: &'a Catalog<'a>,
    pub adapter: &'a Adapter,
    pub config: &'a Config,
    pub pools: Arc<Pools>,
    listing: Arc<Listing>,
}

pub struct Stage {
    copy: Copy,
    pub project: Project,
    /// It tells a proof which files there are, and holds their original text.
    index: Index,
}

pub struct Bench<'a> {
    studio: &'a Studio<'a>,
    pub stage: &'a Stage,
    /// None until it is needed, and once its environment cannot follow a change.
    lab: Option<Lab<'a>>,
    spare: Option<Runner>,
    /// The file that the lab last saw changed.
    changed: Option<PathBuf>,
}

fn unfit(error: anyhow::Error) -> Box<Ruling> {
    Ruling::because(Verdict::ENVIRONMENT, format!("{error:#}"))
}

impl<'a> Studio<'a> {
    pub fn new(
        workspace: &Workspace,
        catalog: &'a Catalog<'a>,
        adapter: &'a Adapter,
        config: &'a Config,
    ) -> anyhow::Result<Self> {
        let pools = Arc::new(Pools::new(Cache::of(&catalog.project.root), adapter.name()));
        let listing = Arc::new(Listing::of(workspace, &catalog.adapters.conventions())?);
        Ok(Self { catalog, adapter, config, pools, listing })
    }

    pub fn stage(&self) -> anyhow::Result<Stage> {
        let (copy, original) = (Copy::from_listing(self.listing.clone())?, self.catalog.project);
        let project = Project {
            name: original.name.clone(),
            root: copy.root_of(original),
            repository: copy.repository().to_owned(),
            files: original.files.clone(),
            copy_of: Some(original.copy_of.as_ref().unwrap_or(&original.repository).clone()),
        };
        let index = self.index_of(&project);
        // Each text is read now, while none is changed.
        index.sources(self.adapter.name()).for_each(drop);
        Ok(Stage { copy, project, index })
    }

    /// One for each thread, or for each piece of work if those are fewer.
    pub fn stages(&self, pieces: usize) -> anyhow::Result<Vec<Stage>> {
        (0..rayon::current_num_threads().min(pieces)).map(|_| self.stage()).collect()
    }

    /// It reads each file as that is when it is first asked for.
    pub fn index_of(&self, project: &Project) -> Index {
        let layout = Layout { root: project.root.clone(), files: project.files.clone() };
        Index::new(Arc::new(layout), &self.catalog.adapters.languages())
    }

    pub fn bench(&'a self, stage: &'a Stage) -> Bench<'a> {
        Bench { studio: self, stage, lab: None, spare: None, changed: None }
    }
}

/// Gives each piece to the next worker that is free. The results are in the order of the pieces.
pub fn share<W: Send, P: Sync, T: Send>(
    workers: &mut [W],
    pieces: &[P],
    work: impl Fn(&mut W, &P) -> T + Sync,
) -> Vec<T> {
    const STACK: usize = 64 << 20;
    let next = AtomicUsize::new(0);
    let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|at| *at < pieces.len());
    let serve = |worker: &mut W| {
        std::iter::from_fn(take).map(|at| (at, work(worker, &pieces[at]))).collect::<Vec<_>>()
    };
    // These are not the pool's threads, since one of those may take up other work while it holds a lock.
    let mut results: Vec<_> = thread::scope(|scope| {
        let start = |worker| thread::Builder::new().stack_size(STACK).spawn_scoped(scope, || serve(worker));
        let threads: Vec<_> = workers.iter_mut().map(start).collect();
        let ended = threads.into_iter().map(|thread| thread.expect("a thread can be started").join());
        ended.flat_map(|ended| ended.unwrap_or_else(|panic| std::panic::resume_unwind(panic))).collect()
    });
    results.sort_by_key(|(at, _)| *at);
    results.into_iter().map(|(_, result)| result).collect()
}

impl Bench<'_> {
    /// Does the work with the variant, or else the original, on disk, in a runner that has run none of the user's code.
    pub fn sit<T>(
        &mut self,
        variant: Option<&dyn Variant>,
        work: impl FnOnce(&mut Session<'_>) -> Result<T, Box<Ruling>>,
    ) -> Result<T, Box<Ruling>> {
        let (Studio { catalog, adapter, config, pools, .. }, stage) = (self.studio, self.stage);
        let change =
            |variant: &dyn Variant| stage.copy.change(catalog.project, variant.file(), &variant.text());
        let _on_disk = variant.map(change).transpose().map_err(unfit)?;
        let changed = variant.map(|variant| stage.project.root.join(variant.file()));
        let changed = changed.map(|path| path.canonicalize().unwrap_or(path));
        for path in std::mem::replace(&mut self.changed, changed.clone()).into_iter().chain(changed) {
            match &self.lab {
                Some(lab) if lab.launcher.environment.forget(&path) => {
                    lab.library.forget(&path.to_string_lossy())
                }
                _ => (self.lab, self.spare) = (None, None),
            }
        }
        let lab = match &mut self.lab {
            Some(lab) => &*lab,
            vacant => {
                let lab = Lab::open(catalog, adapter, config, &stage.project, &stage.index)?;
                vacant.insert(Lab { pools: pools.clone(), ..lab })
            }
        };
        // A new runner is reset too, which lets it prepare for the next time.
        let renewed = |mut runner: Runner| runner.reset(SETUP_PATIENCE).then_some(runner);
        let runner = match self.spare.take().and_then(renewed) {
            Some(runner) => Ok(runner),
            None => renewed(lab.launcher.start(false).map_err(unfit)?)
                .map_or_else(|| lab.launcher.start(false), Ok),
        };
        let mut session = Session::new(lab, false);
        session.adopt(runner)?;
        let result = work(&mut session);
        self.spare = session.release();
        result
    }
}
