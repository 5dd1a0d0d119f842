//! The running half of an adapter: how a language's runner is found and started.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use claimant_contract::{Frame, LiftedFile, Reply, Request};

use crate::process::Lost;
use crate::testing::{Builder, Stage, Suite};

pub trait Runtime: Send + Sync {
    /// As in a key's prefix: `python`, `typescript`.
    fn language(&self) -> &str;

    /// The names of the files that make a folder a project.
    fn manifests(&self) -> &[&str];

    /// Folders of installed or generated code, each by its own name or by that of a file in it.
    fn foreign_folders(&self) -> &[&str] {
        &[]
    }

    fn dialect(&self) -> Dialect;

    fn error_signs(&self) -> ErrorSigns {
        ErrorSigns::default()
    }

    /// Finds the project's interpreter and packages without starting a process. The error tells the user what to install.
    fn environment(&self, site: &ProjectSite<'_>) -> anyhow::Result<Arc<dyn Environment>>;

    /// The project's tests, in `framework` or else in the one that it uses. None if it uses none that is known.
    fn suite(
        &self,
        _site: &ProjectSite<'_>,
        _framework: Option<&str>,
    ) -> anyhow::Result<Option<Arc<dyn Suite>>> {
        Ok(None)
    }

    /// The same for a project in a temporary copy of the repository `present`, with the packages installed there.
    fn suite_of_copy(
        &self,
        site: &ProjectSite<'_>,
        framework: Option<&str>,
        _present: &Path,
    ) -> anyhow::Result<Option<Arc<dyn Suite>>> {
        self.suite(site, framework)
    }

    /// The tool that compiles and runs the language's tests, if it has one of its own.
    fn builder(&self) -> Option<Builder> {
        None
    }

    /// Makes a command that runs on the stage load these projects, which are in the stage, and not their originals in
    /// the repository `present`. Gives the variables that the command needs.
    fn redirect(
        &self,
        _stage: &Stage<'_>,
        _projects: &[ProjectSite<'_>],
        _present: &Path,
    ) -> anyhow::Result<Vec<(&'static str, OsString)>> {
        Ok(Vec::new())
    }

    /// The environment of a project in a temporary copy of the repository `present`. It has the packages that are
    /// installed there, but none of the sources. The copy may be written to.
    fn environment_of_copy(
        &self,
        site: &ProjectSite<'_>,
        _present: &Path,
    ) -> anyhow::Result<Arc<dyn Environment>> {
        self.environment(site)
    }
}

/// Where a language's values and calls differ from the portable grammar's.
#[derive(Clone, Copy, Debug)]
pub struct Dialect {
    /// It has one type of number, the double.
    pub doubles_only: bool,
    /// Its calls take arguments by name. If not, claimant puts each in its position.
    pub keywords: bool,
    /// The engine that its runner draws from.
    pub engine: &'static str,
    /// The names of its native grammar, the canonical one first.
    pub grammars: &'static [&'static str],
}

/// What tells why a call failed, beyond the errors that the portable grammar has too.
#[derive(Clone, Copy, Debug, Default)]
pub struct ErrorSigns {
    /// The classes that say "this value is not acceptable".
    pub rejections: &'static [&'static str],
    /// The class of an error that was returned, which is never an accident.
    pub returned: Option<&'static str>,
    /// What a message holds when the input was merely too large.
    pub too_large: &'static [&'static str],
    /// What a message holds when text was to be read as a number.
    pub not_a_number: &'static [&'static str],
}

pub struct ProjectSite<'a> {
    /// Absolute and free of symbolic links, as is `repository`.
    pub root: &'a Path,
    /// The highest folder to search for a shared environment or configuration.
    pub repository: &'a Path,
    /// The project's files, relative to `root` with forward slashes, sorted.
    pub files: &'a [String],
}

/// One project's interpreter and installed packages.
pub trait Environment: Send + Sync {
    /// What every verdict here rests on, beyond what the runner observes. Finding it starts no process.
    fn footing(&self) -> Footing;

    /// Whether the key may name a function of an installed package.
    fn may_provide(&self, key: &str) -> bool;

    /// The runner's source, as relative path and text. It is written to a folder outside the project.
    fn runner_files(&self) -> &'static [(&'static str, &'static str)];

    /// Builds what `launch` will start, under no time limit. It is called before every start, from any thread.
    fn prepare(&self) -> anyhow::Result<()> {
        Ok(())
    }

    fn launch(&self, context: &LaunchContext<'_>) -> Launch;

    /// Drops what it knows of a file that has changed, by its absolute path. Says whether new runners, and those that
    /// are reset, will then run the new text. If not, it takes a new environment.
    fn forget(&self, _file: &Path) -> bool {
        false
    }

    /// Where the project's packages install their programs.
    fn program_folders(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Responds to the runner's `ask`.
    fn answer(&self, _question: serde_json::Value) -> serde_json::Value {
        serde_json::Value::Null
    }

    /// A file in the intermediate form, where that depends on the whole program that is built.
    fn lift(&self, _file: &Path) -> Option<LiftedFile> {
        None
    }

    /// The frame in the user's own lines, where the runner saw compiled ones.
    fn locate(&self, frame: Frame) -> Frame {
        frame
    }

    /// Whether a runner that died with this output ran out of memory.
    fn ran_out_of_memory(&self, _output: &str) -> bool {
        false
    }

    /// What takes every request in the runner's place, if the runner answers only some.
    fn mediator(&self) -> Option<&dyn Mediator> {
        None
    }
}

pub trait Mediator {
    fn mediate(&self, request: &Request, patience: Duration, runner: &mut dyn Forward)
    -> Result<Reply, Lost>;
}

/// The runner behind a [`Mediator`].
pub trait Forward {
    /// It gets more time for no more steps than the request has.
    fn forward(&mut self, request: &Request, patience: Duration) -> Result<Reply, Lost>;

    /// For work that is sure to end: it gets more time for as long as it reports progress.
    fn wait_out(&mut self, request: &Request, patience: Duration) -> Result<Reply, Lost>;

    fn allows_effects(&self) -> bool;

    /// The end of what it has printed.
    fn output(&mut self) -> String;
}

#[derive(Clone, Debug, Default)]
pub struct Footing {
    /// The interpreter, build configuration, and the folders that packages are installed in. A file counts by its
    /// content, a folder by the names in it, and a path that does not exist by its absence.
    pub paths: Vec<PathBuf>,
    /// The environment variables that change how the interpreter behaves.
    pub variables: Vec<String>,
}

pub struct LaunchContext<'a> {
    /// Where `runner_files` were written.
    pub runner: &'a Path,
    /// A folder of the user's that outlasts the run, for what an engine is slow to compute.
    pub engine_cache: &'a Path,
    /// The supervisor kills a runner that holds more bytes than this.
    pub memory_limit: u64,
    pub allow_effects: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Launch {
    pub program: PathBuf,
    pub args: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
}
