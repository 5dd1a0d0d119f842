//! One program of an adapter: how it starts, what its `hello` says, and the answers that are kept for it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use claimant_contract::{Capability, FileIndex, Hello, Mutation, Reply, Reported, Request};
use claimant_workspace::basis::stamp;
use claimant_workspace::cache::{Cache, digest};
use claimant_workspace::registration::{Program, Registration};
use claimant_workspace::runner::{Launcher, Lost, Runner, SETUP_PATIENCE};
use claimant_workspace::runtime::{Environment, Footing, Forward, Launch, LaunchContext, Mediator};
use ignore::WalkBuilder;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::mediator::fit;

const COMMAND_PATIENCE: Duration = Duration::from_secs(20);

/// Whether `hello` and the questions about a file may be answered from the user's cache.
#[derive(Clone, Copy, PartialEq)]
pub enum Answers {
    Cached,
    Fresh,
}

pub struct Half {
    pub hello: Hello,
    pub start: Arc<Start>,
    asker: Asker,
}

/// The program, outside any project.
pub struct Start {
    pub launch: Launch,
    /// How long it may take over anything but the user's code.
    pub patience: Duration,
    /// The files that its command names, the script first.
    named: Vec<PathBuf>,
    /// All the files that it is made of.
    pub files: Vec<PathBuf>,
    is_command: bool,
}

/// Asks what depends on nothing but the program and the question.
struct Asker {
    launcher: Launcher,
    runner: Mutex<Option<Runner>>,
    cache: Option<Cache>,
    /// Moves when the program does.
    version: String,
}

impl Half {
    pub fn greet(
        program: &Program,
        registration: &Registration,
        memory_limit: u64,
        answers: Answers,
    ) -> anyhow::Result<Self> {
        let start = Arc::new(Start::find(program, registration, memory_limit)?);
        let place = digest(&(registration.folder.as_os_str(), program));
        let stamps: Vec<_> =
            start.files.iter().chain(&std::env::current_exe().ok()).map(|it| stamp(it)).collect();
        let asker = Asker {
            launcher: Launcher::new(start.clone(), &registration.folder, memory_limit),
            runner: Mutex::default(),
            cache: Cache::of_user(&format!("adapters/{place}")).ok().filter(|_| answers == Answers::Cached),
            version: digest(&stamps),
        };
        let mut hello = asker.ask("hello", "", |runner| Ok(runner.hello.clone()))?;
        if matches!(program, Program::Wasm { .. }) && !hello.capabilities.contains(&Capability::Sandboxed) {
            hello.capabilities.push(Capability::Sandboxed);
        }
        Ok(Self { hello, start, asker })
    }

    pub fn can(&self, capability: Capability) -> bool {
        self.hello.capabilities.contains(&capability)
    }

    /// Its script or its module.
    pub fn own_file(&self) -> Option<&Path> {
        self.start.named.first().map(PathBuf::as_path)
    }

    pub fn index(&self, file: &str, source: &str) -> anyhow::Result<FileIndex> {
        let request = Request::Index { file: file.to_owned(), source: source.to_owned() };
        self.about(&digest(&file), source, &request, |reply| match reply {
            Reply::Index(index) => match index.definitions.iter().find(|it| it.form.is_empty()) {
                Some(definition) => bail!("it gave `{}` no `form`", definition.name),
                None => Ok(index),
            },
            other => unexpected(&other),
        })
    }

    pub fn findings(&self, file: &str, source: &str) -> anyhow::Result<Vec<Reported>> {
        let request = Request::Findings { file: file.to_owned(), source: source.to_owned() };
        let is_listed = |found: &Reported| self.hello.gates.iter().any(|gate| gate.name == found.gate);
        self.about(&digest(&("findings", file)), source, &request, |reply| match reply {
            Reply::Findings(all) => match all.iter().find(|found| !is_listed(found)) {
                Some(found) => {
                    bail!("it named the gate `{}`, which is not among the `gates` of its `hello`", found.gate)
                }
                None => Ok(all),
            },
            other => unexpected(&other),
        })
    }

    pub fn mutations(&self, file: &str, source: &str) -> anyhow::Result<Vec<Mutation>> {
        let request = Request::Mutants { file: file.to_owned(), source: source.to_owned() };
        let is_inside = |it: &Mutation| source.get(it.start as usize..it.end as usize).is_some();
        self.about(&digest(&("mutants", file)), source, &request, |reply| match reply {
            Reply::Mutants(mut all) => {
                if let Some(Mutation { start, end, .. }) = all.iter().find(|it| !is_inside(it)) {
                    bail!("it gave {start} to {end}, which is not a range of the source's UTF-8 bytes");
                }
                all.sort_by_key(|mutation| mutation.start);
                Ok(all)
            }
            other => unexpected(&other),
        })
    }

    /// Asks about one file.
    fn about<T: Serialize + DeserializeOwned>(
        &self,
        entry: &str,
        source: &str,
        request: &Request,
        accept: impl FnOnce(Reply) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        self.asker.ask(entry, source, |runner| match runner.request(request, self.start.patience) {
            Ok(reply) => accept(reply),
            Err(lost) => bail!("{lost}\n{}", runner.output()),
        })
    }
}

fn unexpected<T>(reply: &Reply) -> anyhow::Result<T> {
    bail!("it answered {}", serde_json::to_string(reply)?)
}

impl Asker {
    /// `entry` names the question, and `content` is the part of it that changes.
    fn ask<T: Serialize + DeserializeOwned>(
        &self,
        entry: &str,
        content: &str,
        ask: impl FnOnce(&mut Runner) -> anyhow::Result<T>,
    ) -> anyhow::Result<T> {
        let basis = digest(&(&self.version, content));
        let kept = self.cache.as_ref().and_then(|cache| cache.load::<(String, T)>(entry));
        if let Some((_, answer)) = kept.filter(|(kept, _)| *kept == basis) {
            return Ok(answer);
        }
        let mut idle = self.runner.lock().unwrap_or_else(PoisonError::into_inner);
        let mut runner = idle.take().map_or_else(|| self.launcher.start(false), Ok)?;
        let answer = ask(&mut runner)?;
        *idle = Some(runner);
        // A cache that cannot be written only makes the next run slower.
        self.cache.iter().for_each(|cache| drop(cache.store(entry, &(&basis, &answer))));
        Ok(answer)
    }
}

impl Start {
    fn find(program: &Program, registration: &Registration, memory_limit: u64) -> anyhow::Result<Self> {
        let folder = &registration.folder;
        let (launch, named, patience) = match program {
            Program::Command(words) => {
                let (launch, named) = command(words, folder)?;
                (launch, named, COMMAND_PATIENCE)
            }
            Program::Wasm { path, blake3 } => {
                let module = folder.join(path);
                if !module.is_file() {
                    bail!("there is no file {}; build the plugin, or correct its path", module.display());
                }
                let mut args = vec![OsString::from("wasm-host"), module.clone().into()];
                args.push(format!("--memory={memory_limit}").into());
                args.extend(blake3.iter().flat_map(|hash| ["--blake3".into(), hash.into()]));
                // Its first start compiles it.
                (
                    Launch { program: std::env::current_exe()?, args, env: Vec::new() },
                    vec![module],
                    SETUP_PATIENCE,
                )
            }
        };
        // A script with a folder of its own may load the files beside it.
        let is_command = matches!(program, Program::Command(_));
        let homes = named.iter().filter_map(|file| file.parent());
        let homes = homes.filter(|home| is_command && home.starts_with(folder) && home != folder);
        let beside =
            homes.flat_map(|home| WalkBuilder::new(home).sort_by_file_path(Ord::cmp).build().flatten());
        let beside = beside.map(ignore::DirEntry::into_path).filter(|path| path.is_file());
        let files = named.iter().cloned().chain([launch.program.clone()]).chain(beside).collect();
        Ok(Self { launch, patience: registration.timeout.unwrap_or(patience), named, files, is_command })
    }
}

/// The command as it must be spelt in any working directory, and the files that it names.
fn command(words: &[String], folder: &Path) -> anyhow::Result<(Launch, Vec<PathBuf>)> {
    let (program, arguments) = words.split_first().context("its command is empty")?;
    let found = which::which_in(program, std::env::var_os("PATH"), folder).map_err(|_| {
        let advice =
            if program.contains(' ') { "write the command as a list of words" } else { "install it" };
        anyhow!("`{program}` is not a program that can be run; {advice}")
    })?;
    let as_file = |word: &String| folder.join(word).canonicalize().ok().filter(|path| path.is_file());
    let mut named: Vec<_> = arguments.iter().filter_map(as_file).collect();
    named.extend(as_file(program).filter(|_| program.contains('/')));
    let args = arguments.iter().map(|word| as_file(word).map_or_else(|| word.into(), OsString::from));
    Ok((Launch { program: found, args: args.collect(), env: Vec::new() }, named))
}

impl Environment for Start {
    fn footing(&self) -> Footing {
        Footing { paths: self.files.clone(), variables: Vec::new() }
    }

    fn may_provide(&self, _key: &str) -> bool {
        false
    }

    fn runner_files(&self) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    fn launch(&self, _context: &LaunchContext<'_>) -> Launch {
        self.launch.clone()
    }

    fn mediator(&self) -> Option<&dyn Mediator> {
        Some(self)
    }
}

impl Mediator for Start {
    /// An engine or a grammar counts only if the requests that use it are listed.
    fn mediate(&self, request: &Request, _: Duration, runner: &mut dyn Forward) -> Result<Reply, Lost> {
        let reply = match request {
            // The host is compiling the plugin, none of whose code has run.
            Request::Hello(_) if !self.is_command => runner.wait_out(request, self.patience),
            _ => runner.forward(request, self.patience),
        };
        let mut reply = fit(request, reply?)?;
        if let Reply::Hello(hello) = &mut reply {
            hello.engine.take_if(|_| !hello.capabilities.contains(&Capability::Draw));
            hello.grammars.retain(|_| hello.capabilities.contains(&Capability::Probe));
        }
        Ok(reply)
    }
}
