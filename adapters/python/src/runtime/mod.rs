//! Starts the Python runner in a project's own interpreter.

mod interpreter;
mod poetry;
#[cfg(test)]
mod tests;

use std::env;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use claimant_workspace::runtime::{
    Dialect, Environment, ErrorSigns, Footing, Launch, LaunchContext, ProjectSite, Runtime,
};
use claimant_workspace::testing::{Stage, Suite};

use self::interpreter::{Interpreter, Variables};
use crate::syntax::source_roots;

macro_rules! embed {
    ($($file:literal),* $(,)?) => {
        &[$(($file, include_str!(concat!("../../../../runners/python/", $file)))),*]
    };
}

const RUNNER_FILES: &[(&str, &str)] = embed![
    "start.py",
    "claimant_runner/__init__.py",
    "claimant_runner/adopted.py",
    "claimant_runner/awaiting.py",
    "claimant_runner/calls.py",
    "claimant_runner/channel.py",
    "claimant_runner/clocks.py",
    "claimant_runner/constraints.py",
    "claimant_runner/decode.py",
    "claimant_runner/describe.py",
    "claimant_runner/domains.py",
    "claimant_runner/draws.py",
    "claimant_runner/encode.py",
    "claimant_runner/engine.py",
    "claimant_runner/failures.py",
    "claimant_runner/guard.py",
    "claimant_runner/handles.py",
    "claimant_runner/harness.py",
    "claimant_runner/imports.py",
    "claimant_runner/loading.py",
    "claimant_runner/native.py",
    "claimant_runner/observe.py",
    "claimant_runner/operators.py",
    "claimant_runner/places.py",
    "claimant_runner/probe.py",
    "claimant_runner/process.py",
    "claimant_runner/reach.py",
    "claimant_runner/recipes.py",
    "claimant_runner/referents.py",
    "claimant_runner/relocation.py",
    "claimant_runner/renewal.py",
    "claimant_runner/server.py",
    "claimant_runner/signatures.py",
    "claimant_runner/statement.py",
    "claimant_runner/strategies.py",
    "claimant_runner/trial.py",
    "claimant_tester/__init__.py",
    "claimant_tester/calls.py",
    "claimant_tester/collection.py",
    "claimant_tester/forks.py",
    "claimant_tester/loop.py",
    "claimant_tester/main.py",
    "claimant_tester/properties.py",
    "claimant_tester/recorder.py",
    "claimant_tester/residue.py",
    "claimant_tester/shortcuts.py",
    "claimant_tester/site/sitecustomize.py",
    "claimant_tester/stage.py",
    "claimant_tester/swap.py",
    "claimant_tester/trials.py",
    "claimant_tester/under_pytest.py",
    "claimant_tester/under_unittest.py",
    "claimant_tester/watched.py",
];

const CONFIGURATION: [&str; 3] = ["pyproject.toml", "setup.cfg", ".python-version"];

/// What the interpreter and the C library read for themselves, beside the variables that start with `PYTHON`.
const VARIABLES: [&str; 9] = [
    "TZ",
    "LANG",
    "LC_ALL",
    "LC_COLLATE",
    "LC_CTYPE",
    "LC_NUMERIC",
    "LC_TIME",
    "LD_LIBRARY_PATH",
    "PYENV_VERSION",
];

pub struct PythonRuntime;

impl Runtime for PythonRuntime {
    fn language(&self) -> &str {
        "python"
    }

    fn manifests(&self) -> &[&str] {
        &["pyproject.toml", "setup.py"]
    }

    fn foreign_folders(&self) -> &[&str] {
        &["__pycache__", "site-packages", "pyvenv.cfg"]
    }

    fn error_signs(&self) -> ErrorSigns {
        ErrorSigns {
            rejections: &["SyntaxError", "InvalidOperation"],
            returned: None,
            too_large: &["Exceeds the limit"],
            not_a_number: &["could not convert string", "invalid literal"],
        }
    }

    fn dialect(&self) -> Dialect {
        Dialect {
            doubles_only: false,
            keywords: true,
            engine: "hypothesis",
            grammars: &["python-hypothesis", "python-expression"],
        }
    }

    fn suite(
        &self,
        site: &ProjectSite<'_>,
        framework: Option<&str>,
    ) -> anyhow::Result<Option<Arc<dyn Suite>>> {
        crate::suite::find(site, framework, || PythonEnvironment::find(site, variables()))
    }

    /// Editable installs lead to `present`, so that is the repository whose sources the stage stands in for.
    fn suite_of_copy(
        &self,
        site: &ProjectSite<'_>,
        framework: Option<&str>,
        present: &Path,
    ) -> anyhow::Result<Option<Arc<dyn Suite>>> {
        let staged = ProjectSite { repository: present, ..*site };
        crate::suite::find(&staged, framework, || PythonEnvironment::lent(site, present))
    }

    fn environment(&self, site: &ProjectSite<'_>) -> anyhow::Result<Arc<dyn Environment>> {
        Ok(Arc::new(PythonEnvironment::find(site, variables())?))
    }

    /// Python searches these folders before any editable install.
    fn redirect(
        &self,
        _stage: &Stage<'_>,
        projects: &[ProjectSite<'_>],
        _present: &Path,
    ) -> anyhow::Result<Vec<(&'static str, OsString)>> {
        let roots_of = |site: &ProjectSite<'_>| -> Vec<_> {
            source_roots(site.root, site.files).iter().map(|folder| site.root.join(folder)).collect()
        };
        let inherited = env::var_os("PYTHONPATH").filter(|paths| !paths.is_empty());
        let paths = projects.iter().flat_map(roots_of).chain(inherited.iter().flat_map(env::split_paths));
        Ok(vec![("PYTHONPATH", env::join_paths(paths)?)])
    }

    fn environment_of_copy(
        &self,
        site: &ProjectSite<'_>,
        present: &Path,
    ) -> anyhow::Result<Arc<dyn Environment>> {
        Ok(Arc::new(PythonEnvironment {
            relocation: vec![("CLAIMANT_PRESENT", present.into()), ("CLAIMANT_COPY", site.repository.into())],
            ..PythonEnvironment::lent(site, present)?
        }))
    }
}

fn variables() -> Variables {
    env::vars_os().filter_map(|(name, value)| Some((name.into_string().ok()?, value))).collect()
}

pub struct PythonEnvironment {
    interpreter: Interpreter,
    root: PathBuf,
    source_roots: Vec<String>,
    variables: Variables,
    /// Tells the runner that the project is in a copy of another repository.
    relocation: Vec<(&'static str, OsString)>,
}

impl PythonEnvironment {
    fn find(site: &ProjectSite<'_>, mut variables: Variables) -> anyhow::Result<Self> {
        variables.retain(|_, value| !value.is_empty());
        Ok(Self {
            interpreter: Interpreter::find(site, &variables)?,
            root: site.root.to_owned(),
            source_roots: source_roots(site.root, site.files),
            variables,
            relocation: Vec::new(),
        })
    }

    /// For a project in a copy of the repository `present`, with the interpreter that it has there.
    fn lent(site: &ProjectSite<'_>, present: &Path) -> anyhow::Result<Self> {
        let root = present.join(site.root.strip_prefix(site.repository)?);
        let installed = ProjectSite { root: &root, repository: present, files: site.files };
        Ok(Self {
            root: site.root.to_owned(),
            source_roots: source_roots(site.root, site.files),
            ..Self::find(&installed, variables())?
        })
    }

    /// Whether the interpreter's own environment holds the package. It may also find packages elsewhere.
    pub fn has_package(&self, name: &str) -> bool {
        self.interpreter.package_folders().iter().any(|folder| folder.join(name).is_dir())
    }

    pub fn source_roots(&self) -> &[String] {
        &self.source_roots
    }

    /// The interpreter with the runner's entry point, which takes these arguments.
    pub fn launch_with(&self, context: &LaunchContext<'_>, arguments: &[impl AsRef<OsStr>]) -> Launch {
        let hash_seed = self.variables.get("PYTHONHASHSEED").cloned().unwrap_or_else(|| "0".into());
        let env = [
            ("PYTHONHASHSEED", hash_seed),
            ("CLAIMANT_MEMORY", context.memory_limit.to_string().into()),
            ("HYPOTHESIS_STORAGE_DIRECTORY", context.engine_cache.join("hypothesis").into()),
            // Python takes an empty variable for an unset one. Asserts must run, and nothing may wait for input.
            ("PYTHONOPTIMIZE", OsString::new()),
            ("PYTHONINSPECT", OsString::new()),
            // The runner never caches the project's code; compiling Hypothesis on every run would take seconds.
            ("PYTHONDONTWRITEBYTECODE", OsString::new()),
            ("PYTEST_ADDOPTS", OsString::new()),
        ];
        let env = env.into_iter().chain(self.relocation.clone());
        let script = context.runner.join("start.py").into();
        Launch {
            program: self.interpreter.program.clone(),
            args: [script].into_iter().chain(arguments.iter().map(OsString::from)).collect(),
            env: env.map(|(name, value)| (name.into(), value)).collect(),
        }
    }
}

impl Environment for PythonEnvironment {
    fn footing(&self) -> Footing {
        let mut paths = self.interpreter.footing();
        paths.extend(CONFIGURATION.map(|name| self.root.join(name)));
        // Setting another `PYTHON` variable changes this list, and so the footing.
        let set = self.variables.keys().filter(|name| name.starts_with("PYTHON")).cloned();
        Footing { paths, variables: set.chain(VARIABLES.map(String::from)).collect() }
    }

    /// Only the interpreter knows what it can import, so this rules out just what no import could spell.
    fn may_provide(&self, key: &str) -> bool {
        let is_name = |part: &str| !part.is_empty() && part.chars().all(|c| c == '_' || c.is_alphanumeric());
        key.contains('.') && key.split('.').all(is_name)
    }

    fn runner_files(&self) -> &'static [(&'static str, &'static str)] {
        RUNNER_FILES
    }

    fn launch(&self, context: &LaunchContext<'_>) -> Launch {
        self.launch_with(context, &self.source_roots)
    }

    /// The runner matches compiled code to its source.
    fn forget(&self, _file: &Path) -> bool {
        true
    }

    fn program_folders(&self) -> Vec<PathBuf> {
        self.interpreter.program.parent().map(PathBuf::from).into_iter().collect()
    }

    fn ran_out_of_memory(&self, output: &str) -> bool {
        output.lines().next_back().is_some_and(|line| line.starts_with("MemoryError"))
    }
}
