//! One project's Node and installed packages, and the answers to its runner's questions.

use std::path::{Path, PathBuf};
use std::thread;

use anyhow::Context;
use claimant_contract::Frame;
use claimant_workspace::runtime::{Environment, Footing, Launch, LaunchContext, ProjectSite};
use serde::Deserialize;
use serde_json::{Value, json};

use super::modules::{Modules, is_builtin};
use super::statement;
use crate::resolve::Purpose;

macro_rules! embed {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../../../runners/node/", $name)))),*]
    };
}
pub(crate) use embed;

const RUNNER: &[(&str, &str)] = embed![
    "adopted-assert.cjs",
    "adopted-child.cjs",
    "adopted-guard.cjs",
    "adopted-names.cjs",
    "adopted-node.cjs",
    "adopted-plan.cjs",
    "adopted-reporter.mjs",
    "adopted-run.cjs",
    "adopted.cjs",
    "arbitraries.cjs",
    "calls.cjs",
    "channel.cjs",
    "check.cjs",
    "decode.cjs",
    "decorators.cjs",
    "encode.cjs",
    "engine.cjs",
    "errors.cjs",
    "guard-files.cjs",
    "guard.cjs",
    "host.cjs",
    "loader.cjs",
    "main.cjs",
    "observed.cjs",
    "operators.cjs",
    "pristine.cjs",
    "recompile.cjs",
    "reach.cjs",
    "referents.cjs",
    "statement.cjs",
    "symbols.cjs",
    "tasks.cjs",
];

/// Looked for in each folder from the project up to the repository.
const CONFIGURATION: &[&str] = &[
    "package.json",
    "tsconfig.json",
    "jsconfig.json",
    ".nvmrc",
    ".node-version",
    "package-lock.json",
    "npm-shrinkwrap.json",
    "pnpm-lock.yaml",
    "yarn.lock",
    "bun.lock",
    "node_modules",
    "node_modules/.package-lock.json",
    "node_modules/.pnpm/lock.yaml",
    "node_modules/.yarn-integrity",
    "node_modules/.yarn-state.yml",
    "node_modules/fast-check/package.json",
];
const VARIABLES: &[&str] =
    &["NODE_OPTIONS", "NODE_PATH", "NODE_ENV", "NODE_ICU_DATA", "TZ", "LANG", "LC_ALL", "LC_MESSAGES"];
const OUT_OF_MEMORY: &[&str] = &[
    "JavaScript heap out of memory",
    "Fatal JavaScript out of memory",
    "Fatal JavaScript invalid size error",
    "Fatal JavaScript invalid array length",
    "Fatal process out of memory",
    "Fatal process OOM",
];
/// The parser recurses as deeply as the source nests. Only the pages that it touches cost memory, but a cap such as
/// `ulimit -v` counts them all.
const COMPILER_STACK: usize = 128 << 20;

pub(crate) struct Node {
    pub program: PathBuf,
    root: PathBuf,
    repository: PathBuf,
    files: Vec<String>,
    modules: Modules,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Question {
    Files,
    Changes,
    Scripts,
    Load(PathBuf),
    Reload { file: PathBuf, javascript: String, lines: Vec<u32> },
    Resolve { from: PathBuf, specifier: String, require: bool },
    Statement { text: String, premise: Option<String> },
}

impl Node {
    pub(crate) fn find(site: &ProjectSite<'_>) -> anyhow::Result<Self> {
        let program = which::which("node")
            .ok()
            .context("`node` is not on PATH: install Node 20 or later to check TypeScript and JavaScript")?;
        Ok(Self {
            program,
            root: site.root.to_owned(),
            repository: site.repository.to_owned(),
            files: site.files.to_vec(),
            modules: Modules::new(site.root),
        })
    }

    fn respond(&self, question: Question) -> Value {
        match question {
            Question::Files => self.files.iter().map(|file| json!(self.root.join(file))).collect(),
            Question::Changes => json!(self.modules.changes()),
            Question::Scripts => json!(crate::suite::starts(&self.root, &self.repository)),
            Question::Load(file) => json!(*self.modules.load(&file)),
            Question::Reload { file, javascript, lines } => {
                json!(*self.modules.reload(&file, javascript, &lines))
            }
            Question::Resolve { from, specifier, require } => {
                let purpose = if require { Purpose::Require } else { Purpose::Import };
                json!(self.modules.resolve(&from, &specifier, purpose))
            }
            Question::Statement { text, premise } => json!(statement::prepare(&text, premise.as_deref())),
        }
    }
}

impl Environment for Node {
    fn footing(&self) -> Footing {
        let above = self.root.ancestors().skip(1).take_while(|folder| folder.starts_with(&self.repository));
        let folders = std::iter::once(&*self.root).chain(above);
        let mut paths = vec![self.program.canonicalize().unwrap_or_else(|_| self.program.clone())];
        paths.extend(folders.flat_map(|folder| CONFIGURATION.iter().map(|name| folder.join(name))));
        Footing { paths, variables: VARIABLES.iter().map(|&name| name.to_owned()).collect() }
    }

    fn may_provide(&self, key: &str) -> bool {
        key.match_indices('.').map(|(dot, _)| &key[..dot]).chain([key]).any(|module| {
            is_builtin(module)
                || package_of(module).is_some_and(|package| {
                    self.root.ancestors().any(|folder| folder.join("node_modules").join(package).is_dir())
                })
        })
    }

    fn runner_files(&self) -> &'static [(&'static str, &'static str)] {
        RUNNER
    }

    fn launch(&self, context: &LaunchContext<'_>) -> Launch {
        // Above the supervisor's limit, so that one limit holds for every language.
        let heap_megabytes = (context.memory_limit >> 20) + 512;
        Launch {
            program: self.program.clone(),
            args: vec![
                format!("--max-old-space-size={heap_megabytes}").into(),
                context.runner.join("main.cjs").into(),
            ],
            // Reading certificates doubles the time that Node takes to start, and guarded code has no network.
            env: (!context.allow_effects)
                .then(|| ("NODE_EXTRA_CA_CERTS".into(), "".into()))
                .into_iter()
                .collect(),
        }
    }

    fn answer(&self, question: Value) -> Value {
        let Ok(question) = serde_json::from_value(question) else { return Value::Null };
        on_deep_stack(|| self.respond(question)).unwrap_or_default()
    }

    fn forget(&self, file: &Path) -> bool {
        self.modules.forget(file);
        true
    }

    fn locate(&self, frame: Frame) -> Frame {
        self.modules.locate(frame)
    }

    fn ran_out_of_memory(&self, output: &str) -> bool {
        ran_out_of_memory(output)
    }
}

/// For work on a syntax tree. None if it panics.
pub(crate) fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> Option<T> {
    thread::scope(|scope| {
        thread::Builder::new().stack_size(COMPILER_STACK).spawn_scoped(scope, work).ok()?.join().ok()
    })
}

pub(crate) fn ran_out_of_memory(output: &str) -> bool {
    OUT_OF_MEMORY.iter().any(|sign| output.contains(sign))
}

/// The package that a specifier such as `@scope/name/part` starts with.
pub(crate) fn package_of(specifier: &str) -> Option<&Path> {
    let slashes = usize::from(specifier.starts_with('@'));
    let end = specifier.match_indices('/').nth(slashes).map_or(specifier.len(), |(slash, _)| slash);
    let package = &specifier[..end];
    (!package.is_empty() && !package.starts_with('.')).then(|| Path::new(package))
}
