//! `suggest`: proposes claims from signatures, names and siblings, and has the ordinary checker try them.

mod errors;
mod examine;
mod families;
mod guess;
mod known;
mod region;
mod selection;
mod siblings;
mod signature;
mod survey;
mod write;

use std::time::Duration;

use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::config::Config;
use claimant_workspace::problem::Problem;
use claimant_workspace::progress::Progress;
use claimant_workspace::project::Workspace;
use rayon::prelude::*;

pub use self::guess::Family;
use self::known::Known;
use self::selection::Selection;
use self::survey::Module;
pub use self::write::{SUGGESTED_FILE, Written};
use crate::catalog::Catalog;
use crate::check::{Ruling, Workbench};
use crate::report::Checked;
use crate::trial::Effort;
use crate::verdict::Verdict;
use claimant_languages::Adapters;

/// How many functions one run tries, unless it is told otherwise.
pub const DEFAULT_LIMIT: usize = 100;
/// A function that needs more than this for one call is tried on small inputs instead.
const CALL_TIME: Duration = Duration::from_secs(1);
const RUNNER_MEMORY: u64 = 1024 * 1024 * 1024;
/// A fixed number, so that what shares a process does not depend on `--jobs`.
const FUNCTIONS_PER_RUNNER: usize = 8;

#[derive(Clone, Debug)]
pub struct Options {
    /// Keys, modules, paths or installed packages. With none, the projects' public functions.
    pub selectors: Vec<String>,
    /// Whether to write the survivors to a claims file, and verify them.
    pub write: bool,
    pub effort: Effort,
    /// The most functions to try.
    pub limit: usize,
}

impl Default for Options {
    fn default() -> Self {
        Self { selectors: Vec::new(), write: false, effort: Effort::default(), limit: DEFAULT_LIMIT }
    }
}

#[derive(Default)]
pub struct Suggestions {
    pub tried: Vec<Tried>,
    pub untried: Vec<Untried>,
    /// The keys of the functions past the limit.
    pub left_out: Vec<String>,
    /// Present if anything was written.
    pub written: Option<Written>,
}

/// What came of the guesses about one function.
pub struct Tried {
    pub project: String,
    pub key: String,
    pub results: Vec<Suggestion>,
    /// How many more survived that are already declared, recorded or retired.
    pub known: usize,
}

pub struct Suggestion {
    pub outcome: Outcome,
    pub family: Family,
    pub checked: Checked,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Survived,
    /// The function raised an error that it does not seem to mean, or ended the process.
    Crash,
    /// What its name, documentation or annotation promises is false.
    Refuted,
    /// The function rejects the input on purpose, or the input is too large for it.
    Limit,
}

/// A function, or a whole module, that nothing could be tried on.
pub struct Untried {
    pub project: String,
    pub key: String,
    pub ruling: Box<Ruling>,
}

impl Suggestions {
    pub fn with(&self, outcome: Outcome) -> impl Iterator<Item = &Suggestion> {
        self.tried.iter().flat_map(|tried| &tried.results).filter(move |result| result.outcome == outcome)
    }

    pub fn conclusion(&self, options: &Options) -> Conclusion {
        let stopped_by = |verdict: Verdict| self.untried.iter().any(|it| it.ruling.verdict == verdict);
        let is_unverified = |written: &Written| written.verified.conclusion(false) != Conclusion::Passed;
        if stopped_by(Verdict::ENVIRONMENT)
            || (self.tried.is_empty() && stopped_by(Verdict::BAD_IMPORT))
            || self.written.as_ref().is_some_and(is_unverified)
        {
            Conclusion::CouldNotRun
        } else if !options.write && self.with(Outcome::Crash).next().is_some() {
            Conclusion::Failed
        } else {
            Conclusion::Passed
        }
    }
}

pub fn suggest(
    workspace: &Workspace,
    adapters: &Adapters,
    options: &Options,
    progress: &dyn Progress,
) -> anyhow::Result<Suggestions> {
    let catalogs = Catalog::load_all(workspace, adapters)?;
    let usual = options.effort.config(workspace);
    let config = Config {
        trials: options.effort.trials.unwrap_or(usual.trials),
        timeout: usual.timeout.min(CALL_TIME),
        memory: usual.memory.min(RUNNER_MEMORY),
        ..usual
    };
    let benches: Vec<_> =
        catalogs.iter().map(|catalog| Workbench::new(workspace, catalog, &config)).collect();
    let selections = Selection::all(workspace, &benches, &options.selectors)?;

    let mut suggestions = Suggestions::default();
    let mut room = options.limit;
    for (bench, selection) in benches.iter().zip(selections) {
        let modules = selection.survey(bench, &mut room, &mut suggestions);
        try_modules(bench, &modules, progress, &mut suggestions);
    }
    if suggestions.tried.is_empty() && suggestions.untried.is_empty() {
        let problem = Problem::new("there is no public function to suggest claims for");
        return Err(problem.help("name a function, a file or an installed package").into());
    }
    if options.write {
        suggestions.written = write::adopt(workspace, &catalogs, &mut suggestions.tried, progress)?;
    }
    Ok(suggestions)
}

fn try_modules(bench: &Workbench<'_>, modules: &[Module], progress: &dyn Progress, all: &mut Suggestions) {
    let shares = modules.iter().flat_map(|module| {
        let involved = siblings::involved(module);
        let shares = involved.chunks(FUNCTIONS_PER_RUNNER).map(|share| (module, share.to_vec()));
        shares.collect::<Vec<_>>()
    });
    let shares: Vec<_> = shares.collect();
    progress.planned(shares.iter().map(|(_, share)| share.len()).sum());
    let examine =
        |(module, share): &(&Module, Vec<_>)| examine::in_one_runner(bench, module, share, progress);
    let examined: Vec<_> = shares.par_iter().with_max_len(1).flat_map_iter(examine).collect();

    let mut known = Known::of(bench.catalog());
    for outcome in examined {
        match outcome {
            Ok(tried) => all.tried.push(known.sift(tried)),
            Err(untried) => all.untried.push(untried),
        }
    }
}
