//! A project's own tests, as an adapter runs them. Testers only observe: what a result means is decided above.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::time::Duration;

use claimant_contract::Span;
use serde::{Deserialize, Serialize};

use crate::process::Lost;
use crate::runtime::Footing;

/// Lines by file, whose path is from the project's root.
pub type Lines = BTreeMap<String, BTreeSet<u32>>;

/// One project's tests, in one framework. Finding it starts no process.
pub trait Suite: Send + Sync {
    /// As in the configuration: `pytest`, `vitest`.
    fn framework(&self) -> &str;

    /// What its results rest on, beyond the repository's files.
    fn footing(&self) -> Footing;

    /// A tester that loads the project's code from the stage alone, however that code is installed or linked.
    fn start(&self, stage: &Stage<'_>) -> anyhow::Result<Box<dyn Tester>>;
}

/// A compiled language's own way to run a project's tests.
#[derive(Clone, Copy)]
pub struct Builder {
    /// A line for the shell, which builds the tests.
    pub build: &'static str,
    /// Another, which runs them.
    pub test: &'static str,
    /// Whether the end of a failed command's output says that the code did not compile.
    pub did_not_compile: fn(&str) -> bool,
    /// Whether the end of a successful command's output says that there were no tests.
    pub ran_no_test: fn(&str) -> bool,
}

/// A copy of the repository that one tester has to itself. Folders of installed packages are linked in.
pub struct Stage<'a> {
    /// The project's root in the copy, and the working directory of its tests.
    pub root: &'a Path,
    /// The top of the copy.
    pub repository: &'a Path,
    /// An empty folder outside the copy. What appears in the copy after `start` may be removed between runs.
    pub scratch: &'a Path,
    /// The test files and folders to run, from `root`. If empty, whatever the framework finds.
    pub selection: &'a [String],
    /// The files whose lines are recorded and may be changed, from `root`.
    pub watched: &'a [String],
    pub memory_limit: u64,
}

/// After `Lost` it is dropped, which kills all that it started. Time spent waiting for a busy processor should not
/// count against `patience`.
pub trait Tester: Send {
    /// Runs every test of the unchanged code once, from fresh state, and records the lines that each runs.
    fn survey(&mut self, order: Order, patience: Duration) -> Result<Survey, Lost>;

    /// Runs the tests with these ids, in this order where the framework allows, until one fails. No state that the
    /// project's code or tests leave behind may reach a later run.
    fn run(&mut self, change: Option<&Change<'_>>, tests: &[&str], patience: Duration) -> Result<Ran, Lost>;

    /// The end of what it has printed.
    fn output(&mut self) -> String;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Order {
    Natural,
    /// As far as the framework allows. It shows which tests and lines depend on what ran before them.
    Reversed,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Survey {
    /// As they ran. Skipped tests are left out.
    pub tests: Vec<Test>,
    pub shared: Vec<Shared>,
    /// The lines of the watched files that could have been recorded, for those that were loaded.
    pub executable: Lines,
    /// What failed outside any test, such as a file that does not import: its name, and why.
    pub broken: Vec<(String, String)>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Test {
    /// Unique, readable, and the same in every tester of the project.
    pub id: String,
    /// From the project's root.
    pub file: String,
    /// Where its definition or its call starts.
    pub line: u32,
    pub duration: Duration,
    pub failure: Option<String>,
    pub ran: Lines,
    /// It may have run code where that was not seen, as in another process.
    pub opaque: bool,
}

/// Lines that ran outside any one test: on import, in collection, or in set-up that several tests share.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Shared {
    pub ran: Lines,
    /// The positions of the tests that they may affect. None for all.
    pub tests: Option<Vec<usize>>,
}

/// One watched file's changed text, which is also on the stage's disk for the length of the run.
pub struct Change<'a> {
    pub file: &'a str,
    pub source: &'a str,
    /// The lines that differ. The text has as many lines as the original.
    pub span: Span,
    /// Whether those lines ran outside any one test, so that the file must be imported afresh.
    pub is_shared: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ran {
    /// How many tests ran to their end and passed.
    Passed(usize),
    /// This test failed, or crashed its process.
    Failed(String),
    /// The run failed outside any test, as when an import raises.
    Broken(String),
    /// The changed text does not compile.
    Invalid(String),
    /// It ran past a limit, and was stopped in a way that leaves the tester fit for use.
    Stopped(Lost),
}
