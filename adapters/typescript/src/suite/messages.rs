//! What claimant and the runner of a project's tests say to each other. `tester.d.ts` is the other side.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Serialize)]
pub(super) struct Setup {
    pub root: PathBuf,
    pub repository: PathBuf,
    pub scratch: PathBuf,
    pub arguments: Vec<String>,
    pub marks: usize,
    pub memory_limit: u64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Hello {
    pub units: Vec<Unit>,
    /// It has a global teardown, so it should be asked to close.
    pub tears_down: bool,
    /// Its compiler checks types, against the files as it last saw them.
    pub checks_types: bool,
}

/// A test file, in one of the framework's own projects.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Unit {
    pub file: String,
    pub project: String,
}

impl Unit {
    /// What the ids of its tests start with.
    pub(super) fn name(&self) -> String {
        if self.project.is_empty() { self.file.clone() } else { format!("{} [{}]", self.file, self.project) }
    }
}

#[derive(Serialize)]
pub(super) struct Job<'a> {
    #[serde(flatten)]
    pub unit: &'a Unit,
    #[serde(flatten)]
    pub manner: &'a Manner,
    pub stale: Vec<PathBuf>,
    pub fresh: bool,
}

#[derive(Default, Serialize)]
pub(super) struct Manner {
    /// The titles of the tests to leave out. One that the survey did not see is run.
    pub skip: Vec<String>,
    pub survey: bool,
    pub reversed: bool,
    /// The file whose compiled code should be reported.
    pub wanted: Option<PathBuf>,
    pub draft: Option<Draft>,
}

/// What a pipeline would make of a file as it is now.
#[derive(Clone, Serialize)]
pub(super) struct Draft {
    pub file: PathBuf,
    pub pipeline: String,
    /// Where the code is.
    pub path: PathBuf,
}

#[derive(Deserialize)]
pub(super) struct Code {
    pub text: String,
    /// Names the project and the environment that it was compiled for.
    pub pipeline: String,
}

/// Said once the worker is up, when the tests' time starts.
#[derive(Deserialize)]
pub(super) struct Ready {
    /// The worker has run nothing yet.
    pub is_new: bool,
    /// The worker's process, if the host can outlive it.
    pub worker: Option<u32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Report {
    pub tests: Vec<Finished>,
    pub shared: Trace,
    pub problem: Option<String>,
    /// For how many milliseconds it had work to do, and no processor.
    pub stalled: f64,
    pub hosted: Vec<usize>,
    pub compiled: Option<Code>,
    pub spent: bool,
    /// The worker has ended, so there is nothing else to report.
    pub ended: bool,
}

#[derive(Deserialize)]
pub(super) struct Finished {
    pub title: String,
    pub line: u32,
    pub milliseconds: f64,
    pub failure: Option<String>,
    #[serde(flatten)]
    pub trace: Trace,
}

#[derive(Default, Deserialize)]
pub(super) struct Trace {
    pub marks: Vec<usize>,
    pub opaque: bool,
}

impl Report {
    pub(super) fn passes(&self) -> bool {
        self.problem.is_none() && self.tests.iter().all(|test| test.failure.is_none())
    }

    pub(super) fn marks(&self) -> impl Iterator<Item = &usize> {
        self.traces().flat_map(|trace| &trace.marks)
    }

    pub(super) fn traces(&self) -> impl Iterator<Item = &Trace> {
        self.tests.iter().map(|test| &test.trace).chain([&self.shared])
    }
}
