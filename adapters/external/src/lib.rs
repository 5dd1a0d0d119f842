//! Adapters that `claimant.yaml` registers. Each is a process that speaks the contract: a command of the user's, or
//! claimant itself as the host of a WASM plugin.

mod declared;
mod half;
mod mediator;
mod runtime;
mod scaffold;
mod syntax;

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use anyhow::{Context, bail};
use claimant_contract::{Capability, Hello};
use claimant_workspace::config::CONFIG_FILE;
use claimant_workspace::registration::{NAME_RULE, Program, Registration, is_language_name};
use claimant_workspace::runtime::Dialect;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

pub use self::half::Answers;
use self::half::Half;
pub use self::runtime::ExternalRuntime;
pub use self::scaffold::Scaffold;
pub use self::syntax::ExternalSyntax;

const DEFAULT_FIXTURE: &str = "fixture";

pub struct External {
    pub name: String,
    pub registration: Registration,
    /// Absent if it could not be reached.
    contact: Option<Contact>,
    /// Set once it has failed to say what a project holds.
    fault: OnceLock<String>,
}

struct Contact {
    indexer: Half,
    /// The half that makes calls, if that is another program, or why it may not start.
    runner: Result<Option<Half>, String>,
    patterns: Gitignore,
    manifests: Vec<&'static str>,
    dialect: Dialect,
}

impl External {
    /// An adapter that cannot be reached owns no files, and has a fault. `taken` are the names of the others.
    pub fn connect(registration: &Registration, memory_limit: u64, answers: Answers, taken: &[&str]) -> Self {
        let connected = Contact::make(registration, memory_limit, answers).and_then(|contact| {
            let name = registration.name.clone().unwrap_or_else(|| contact.indexer.hello.language.clone());
            if !is_language_name(&name) {
                bail!("its `hello` gives the language as `{name}`, but {NAME_RULE}");
            }
            if taken.contains(&name.as_str()) {
                bail!(
                    "another adapter is called `{name}`; give this one a `name` of its own in {CONFIG_FILE}"
                );
            }
            Ok((name, contact))
        });
        let (registration, fault) = (registration.clone(), OnceLock::new());
        match connected {
            Ok((name, contact)) => Self { name, registration, contact: Some(contact), fault },
            Err(error) => {
                let name = registration.name.clone().filter(|name| !taken.contains(&name.as_str()));
                let name = name.unwrap_or_else(|| source_of(&registration));
                let unreached = Self { name, registration, contact: None, fault };
                unreached.give_up(format_args!("{error:#}"));
                unreached
            }
        }
    }

    /// Its command or its module, as `claimant.yaml` spells it.
    pub fn source(&self) -> String {
        source_of(&self.registration)
    }

    /// The patterns of the files that it indexes.
    pub fn files(&self) -> &[String] {
        self.contact.as_ref().map_or(&[], |contact| &contact.indexer.hello.files)
    }

    /// Those of the half that makes calls.
    pub fn capabilities(&self) -> &[Capability] {
        self.running_half().map_or(&[], |half| &half.hello.capabilities)
    }

    /// Why it cannot make calls, if it cannot.
    pub fn problem(&self) -> Option<String> {
        self.running_half().err()
    }

    /// The folder of functions for the conformance suite.
    pub fn fixture(&self) -> PathBuf {
        let (folder, indexer) = (&self.registration.folder, self.contact.as_ref().map(|it| &it.indexer));
        if let Some(fixture) = &self.registration.fixture {
            return folder.join(fixture);
        }
        let named = indexer.and_then(|half| half.hello.fixture.as_deref()).unwrap_or(DEFAULT_FIXTURE);
        let beside = indexer.and_then(|half| half.own_file()?.parent()).map(|home| home.join(named));
        beside.filter(|fixture| fixture.is_dir()).unwrap_or_else(|| folder.join(named))
    }

    fn owns(&self, file: &str) -> bool {
        let matches =
            |contact: &Contact| contact.patterns.matched_path_or_any_parents(file, false).is_ignore();
        Path::new(file).is_relative() && self.contact.as_ref().is_some_and(matches)
    }

    fn running_half(&self) -> Result<&Half, String> {
        match (self.fault.get(), &self.contact) {
            (None, Some(Contact { runner: Ok(runner), indexer, .. })) => {
                Ok(runner.as_ref().unwrap_or(indexer))
            }
            (None, Some(Contact { runner: Err(why), .. })) => Err(self.blame(why)),
            (fault, _) => Err(fault.cloned().unwrap_or_default()),
        }
    }

    fn blame(&self, why: impl std::fmt::Display) -> String {
        let source = self.source();
        let source = if source == self.name { String::new() } else { format!(" ({source})") };
        format!("the adapter `{}`{source} does not work: {why}", self.name).trim_end().to_owned()
    }

    fn give_up(&self, why: impl std::fmt::Display) {
        self.fault.get_or_init(|| self.blame(why));
    }
}

fn source_of(registration: &Registration) -> String {
    match &registration.program {
        Program::Command(words) => words.join(" "),
        Program::Wasm { path, .. } => path.clone(),
    }
}

impl Contact {
    fn make(registration: &Registration, memory_limit: u64, answers: Answers) -> anyhow::Result<Self> {
        let greet = |program: &Program| Half::greet(program, registration, memory_limit, answers);
        let indexer = greet(&registration.program)?;
        if let Some(gate) = indexer.hello.gates.iter().find(|gate| !is_language_name(&gate.name)) {
            bail!("its `hello` lists the gate `{}`, but {NAME_RULE}", gate.name);
        }
        let named = &indexer.hello.runner;
        let runner = match &registration.runner {
            Some(words) => Ok(Some(words)),
            None if named.is_empty() => Ok(None),
            None if registration.allow_runner => Ok(Some(named)),
            None => Err(format!(
                "it asks to start `{}`; if you trust that, give it `allow_runner: true` in {CONFIG_FILE}",
                named.join(" ")
            )),
        };
        let runner = runner.and_then(|words| {
            let greeted = words.map(|words| greet(&Program::Command(words.clone()))).transpose();
            greeted.map_err(|error| format!("its runner: {error:#}"))
        });
        let running = runner.as_ref().ok().and_then(Option::as_ref).unwrap_or(&indexer);
        Ok(Self {
            patterns: patterns(&indexer.hello.files)?,
            manifests: lasting(&indexer.hello.manifests),
            dialect: dialect(&running.hello),
            indexer,
            runner,
        })
    }
}

fn patterns(files: &[String]) -> anyhow::Result<Gitignore> {
    if files.is_empty() {
        bail!("its `hello` lists no `files`");
    }
    let mut patterns = GitignoreBuilder::new("");
    for pattern in files {
        patterns.add_line(None, pattern).context("its `hello` has a bad pattern in `files`")?;
    }
    Ok(patterns.build()?)
}

fn dialect(hello: &Hello) -> Dialect {
    Dialect {
        doubles_only: hello.doubles_only,
        keywords: hello.keywords,
        engine: hello
            .engine
            .as_ref()
            .map_or("an engine of the adapter's own", |engine| engine.name.clone().leak()),
        grammars: lasting(&hello.grammars).leak(),
    }
}

/// The built-in adapters' names are constants, and these few must last as long.
fn lasting(names: &[String]) -> Vec<&'static str> {
    names.iter().map(|name| &*name.clone().leak()).collect()
}
