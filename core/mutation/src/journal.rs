//! Results, saved as they come, which stand for as long as all that they rest on is unchanged.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use claimant_languages::Adapters;
use claimant_workspace::basis::Surveyor;
use claimant_workspace::cache::{Cache, digest};
use claimant_workspace::project::{Project, Workspace};
use claimant_workspace::runtime::Footing;
use claimant_workspace::stage::Listing;
use serde::{Deserialize, Serialize};

use crate::by_tests::Choice;
use crate::graded::LineCoverage;
use crate::lessons::Lesson;
use crate::lock;
use crate::mutant::Fate;

/// Saving takes no more than this share of the time.
const SAVING_SHARE: u32 = 40;
/// What a shell sets for itself, and would differ between any two runs.
const SHELL_VARIABLES: [&str; 4] = ["_", "OLDPWD", "PWD", "SHLVL"];

/// The state of the working tree and of the environment.
pub struct Ground {
    pub listing: Arc<Listing>,
    files: String,
    /// Claims rest on these too, for their pinned inputs.
    pub records: String,
    pub variables: String,
}

impl Ground {
    pub fn survey(workspace: &Workspace, adapters: &Adapters) -> anyhow::Result<Self> {
        let listing = Listing::of(workspace, &adapters.conventions())?;
        let [files, records] = listing.digests();
        let variables =
            std::env::vars_os().filter(|(name, _)| !SHELL_VARIABLES.iter().any(|own| name == own));
        let variables = digest(&BTreeSet::from_iter(variables));
        Ok(Self { listing: Arc::new(listing), files, records, variables })
    }

    /// A hash of all that a result in the project rests on, but for the variables that no interpreter reads.
    pub fn basis(&self, workspace: &Workspace, project: &Project, footing: &Footing) -> String {
        digest(&(&self.files, Surveyor::new(project, workspace.opened).foundation(footing)))
    }
}

/// What one judge has said of the mutants of one project in one language.
#[derive(Default, Serialize, Deserialize)]
pub struct Entries {
    pub basis: String,
    variables: String,
    /// What the command line said of the tests.
    pub choice: Choice,
    /// The files of the mutants, from the project's root.
    pub files: BTreeSet<String>,
    /// By mutant, as are `lessons`.
    pub fates: BTreeMap<String, Fate>,
    pub lessons: BTreeMap<String, Lesson>,
    /// The mutants whose lesson is from the quick search.
    pub hasty: BTreeSet<String>,
    pub lines: BTreeMap<String, LineCoverage>,
}

pub struct Journal {
    cache: Cache,
    name: String,
    /// With the earliest moment at which they are saved again.
    entries: Mutex<(Entries, Instant)>,
}

impl Journal {
    /// As it was left, on whatever basis.
    pub fn open(project: &Project, language: &str, judge: &str) -> Self {
        let (cache, name) = (Cache::of(&project.root), format!("grade-{language}-{judge}"));
        let entries = Mutex::new((cache.load(&name).unwrap_or_default(), Instant::now()));
        Self { cache, name, entries }
    }

    /// Forgets what it holds if that rests on another basis.
    pub fn rebase(&self, basis: String) {
        let entries = &mut lock(&self.entries).0;
        if entries.basis != basis {
            *entries = Entries { basis, ..Entries::default() };
        }
    }

    /// A test may read any variable, so a run reuses only what was found under the same ones. A hook or an editor,
    /// which has others, can still show it.
    pub fn run_under(&self, variables: &str) {
        let entries = &mut lock(&self.entries).0;
        if entries.variables != variables {
            *entries = Entries {
                basis: entries.basis.clone(),
                variables: variables.to_owned(),
                ..Entries::default()
            };
        }
    }

    pub fn clear(&self) {
        self.rebase(String::new());
    }

    pub fn read<T>(&self, read: impl FnOnce(&Entries) -> T) -> T {
        read(&lock(&self.entries).0)
    }

    pub fn note(&self, change: impl FnOnce(&mut Entries)) {
        let (entries, due) = &mut *lock(&self.entries);
        change(entries);
        let started = Instant::now();
        if started >= *due {
            self.store(entries);
            *due = started + (started.elapsed() * SAVING_SHARE).max(Duration::from_millis(20));
        }
    }

    pub fn save(&self) {
        self.store(&lock(&self.entries).0);
    }

    /// A project that cannot be written to is graded all the same.
    fn store(&self, entries: &Entries) {
        let _ = self.cache.store(&self.name, entries);
    }
}
