//! Running a Python project's own tests.

mod messages;
mod tester;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use anyhow::bail;
use claimant_syntax::read_source;
use claimant_workspace::cache::user_folder;
use claimant_workspace::runner::unpack;
use claimant_workspace::runtime::{Environment, Footing, LaunchContext, ProjectSite};
use claimant_workspace::testing::{Stage, Suite, Tester};

use self::messages::Setup;
use self::tester::{Experience, PythonTester};
use crate::runtime::PythonEnvironment;

const PYTEST: &str = "pytest";
const UNITTEST: &str = "unittest";
const VARIABLES: [&str; 3] = ["PYTEST_ADDOPTS", "PYTEST_PLUGINS", "PYTEST_DISABLE_PLUGIN_AUTOLOAD"];

struct PythonSuite {
    framework: &'static str,
    environment: PythonEnvironment,
    repository: PathBuf,
    /// What unittest runs. pytest finds its own.
    test_files: Vec<String>,
    experience: Experience,
}

pub fn find(
    site: &ProjectSite<'_>,
    framework: Option<&str>,
    environment: impl FnOnce() -> anyhow::Result<PythonEnvironment>,
) -> anyhow::Result<Option<Arc<dyn Suite>>> {
    let test_files: Vec<_> = site.files.iter().filter(|file| is_test_file(file)).cloned().collect();
    let environment = environment()?;
    let framework = match framework {
        Some(PYTEST) => PYTEST,
        Some(UNITTEST) => UNITTEST,
        Some(other) => bail!("`{other}` is not a test framework of Python; write `{PYTEST}` or `{UNITTEST}`"),
        None if environment.has_package(PYTEST) => PYTEST,
        None if test_files.is_empty() => return Ok(None),
        None if test_files.iter().any(|file| needs_pytest(&site.root.join(file))) => PYTEST,
        None => UNITTEST,
    };
    Ok(Some(Arc::new(PythonSuite {
        framework,
        environment,
        repository: site.repository.to_owned(),
        test_files,
        experience: Experience::default(),
    })))
}

fn is_test_file(file: &str) -> bool {
    let stem = file.rsplit('/').next().and_then(|name| name.strip_suffix(".py"));
    stem.is_some_and(|stem| {
        matches!(stem, "test" | "tests") || stem.starts_with("test_") || stem.ends_with("_test")
    })
}

/// unittest would pass over such a file's tests in silence.
fn needs_pytest(file: &Path) -> bool {
    let signs = ["import pytest", "from pytest ", "def test_", "async def test_"];
    read_source(file)
        .is_ok_and(|text| text.lines().any(|line| signs.iter().any(|sign| line.starts_with(sign))))
}

impl Suite for PythonSuite {
    fn framework(&self) -> &str {
        self.framework
    }

    fn footing(&self) -> Footing {
        let mut footing = self.environment.footing();
        footing.variables.extend(VARIABLES.map(String::from));
        footing
    }

    fn start(&self, stage: &Stage<'_>) -> anyhow::Result<Box<dyn Tester>> {
        let temporary = stage.scratch.canonicalize()?;
        let setup =
            Setup { framework: self.framework, selection: self.selection(stage), watched: stage.watched };
        let command = self.command(stage, &temporary)?;
        Ok(Box::new(PythonTester::start(
            command,
            &setup,
            stage.memory_limit,
            temporary,
            self.experience.clone(),
        )?))
    }
}

impl PythonSuite {
    fn selection<'a>(&'a self, stage: &Stage<'a>) -> Vec<&'a str> {
        let chosen = stage.selection.iter().map(String::as_str);
        if self.framework == PYTEST {
            return chosen.collect();
        }
        let found = self.test_files.iter().map(String::as_str);
        if stage.selection.is_empty() {
            return found.collect();
        }
        let (folders, mut files): (Vec<_>, Vec<_>) = chosen.partition(|path| stage.root.join(path).is_dir());
        let is_inside = |file: &&str| folders.iter().any(|it| *it == "." || Path::new(file).starts_with(it));
        files.extend(found.filter(is_inside));
        files
    }

    fn command(&self, stage: &Stage<'_>, temporary: &Path) -> anyhow::Result<Command> {
        let cache = user_folder()?;
        let runner = unpack(self.environment.runner_files(), &cache)?;
        let context = LaunchContext {
            runner: &runner,
            engine_cache: &cache,
            memory_limit: stage.memory_limit,
            allow_effects: true,
        };
        let launch = self.environment.launch_with(&context, &["--tests"]);
        let root = stage.root.canonicalize()?;
        let source_roots =
            self.environment.source_roots().iter().map(|it| root.join(it).components().collect());
        let folders = [self.repository.clone(), stage.repository.canonicalize()?, temporary.to_owned()];
        let folders: Vec<_> =
            folders.into_iter().chain(source_roots).map(|it| it.to_string_lossy().into_owned()).collect();
        // As in an activated environment, so that a test finds `python` and the project's own commands.
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let path = self.environment.program_folders().into_iter().chain(std::env::split_paths(&inherited));

        let mut command = Command::new(launch.program);
        command
            .args(launch.args)
            .envs(launch.env.into_iter().filter(|(name, _)| name != "PYTEST_ADDOPTS"))
            .env("CLAIMANT_STAGE", folders.join("\n"))
            .env("PATH", std::env::join_paths(path)?)
            .env("TMPDIR", temporary)
            // NumPy would start threads on import, and a process that has any is never forked.
            .env("OPENBLAS_NUM_THREADS", "1")
            .current_dir(root);
        Ok(command)
    }
}
