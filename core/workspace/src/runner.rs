//! A running adapter, spoken to by the contract.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, bail};
use claimant_contract::{BorrowedRequest, CONTRACT_VERSION, Hello, Quit, Reply, Request, Setup, Witness};
use serde::Serialize;
use tempfile::TempDir;

use crate::cache::{digest, user_folder};
use crate::files::write_atomically;
pub use crate::process::Lost;
use crate::process::Process;
use crate::runtime::{Environment, Forward, LaunchContext};
use crate::{shutdown, transcript};

/// How long starting, importing or drawing may take. Heavy imports are slow without being wrong.
pub const SETUP_PATIENCE: Duration = Duration::from_secs(120);
/// An engine also tries inputs that a premise turns away.
const STEPS_PER_TRIAL: usize = 20;
const STEPS_TO_SHRINK: usize = 10_000;

/// Starts the runners of one environment, and keeps those that can be used again.
pub struct Launcher {
    pub environment: Arc<dyn Environment>,
    root: PathBuf,
    memory_limit: u64,
    source: OnceLock<Result<PathBuf, String>>,
    idle: Mutex<Vec<Runner>>,
}

pub struct Runner {
    process: Process,
    environment: Arc<dyn Environment>,
    pub hello: Hello,
    /// The length of the last reply, in bytes.
    pub last_reply_size: usize,
    /// The input that it last said it was trying, during the last request.
    pub trying: Option<Witness>,
    allow_effects: bool,
    scratch: TempDir,
}

impl Launcher {
    pub fn new(environment: Arc<dyn Environment>, root: &Path, memory_limit: u64) -> Self {
        Self {
            environment,
            root: root.to_owned(),
            memory_limit,
            source: OnceLock::new(),
            idle: Mutex::default(),
        }
    }

    /// A runner that holds none of the user's code.
    pub fn obtain(&self, allow_effects: bool) -> anyhow::Result<Runner> {
        let idle = (!allow_effects).then(|| self.idle.lock().unwrap_or_else(PoisonError::into_inner).pop());
        idle.flatten().map_or_else(|| self.start(allow_effects), Ok)
    }

    /// Keeps the runner for [`Self::obtain`] if it can become as good as new.
    pub fn recycle(&self, mut runner: Runner) {
        if runner.reset(Duration::from_secs(1)) {
            self.idle.lock().unwrap_or_else(PoisonError::into_inner).push(runner);
        }
    }

    /// A runner in a new process.
    pub fn start(&self, allow_effects: bool) -> anyhow::Result<Runner> {
        let temporary = shutdown::temporary_folder()?;
        self.environment.prepare()?;
        let cache = user_folder()?;
        let files = self.environment.runner_files();
        let source = self.source.get_or_init(|| unpack(files, &cache).map_err(|error| format!("{error:#}")));
        let source = source.as_ref().map_err(|error| anyhow::anyhow!("cannot unpack the runner: {error}"))?;
        let scratch = tempfile::Builder::new().prefix("scratch-").tempdir_in(&temporary)?;
        let launch = self.environment.launch(&LaunchContext {
            runner: source,
            engine_cache: &cache,
            memory_limit: self.memory_limit,
            allow_effects,
        });
        let mut command = Command::new(&launch.program);
        command.args(launch.args).envs(launch.env).env("TMPDIR", scratch.path()).current_dir(&self.root);
        let program = launch.program.display();
        let process =
            Process::spawn(command, self.memory_limit).with_context(|| format!("cannot start {program}"))?;
        let setup = Setup {
            contract: CONTRACT_VERSION,
            root: self.root.to_string_lossy().into_owned(),
            scratch: scratch.path().to_string_lossy().into_owned(),
            allow_effects,
        };
        let environment = self.environment.clone();
        let mut runner = Runner {
            process,
            environment,
            hello: Hello::default(),
            last_reply_size: 0,
            trying: None,
            allow_effects,
            scratch,
        };
        match runner.request(&Request::Hello(setup), SETUP_PATIENCE) {
            Ok(Reply::Hello(hello)) if hello.contract == CONTRACT_VERSION => runner.hello = hello,
            Ok(_) => bail!("{program} does not speak version {CONTRACT_VERSION} of the adapter contract"),
            Err(lost) => bail!("{program} did not start: {lost}\n{}", runner.output().trim_end()),
        }
        Ok(runner)
    }
}

/// Writes a runner's source to a folder that outlasts the run, so that an interpreter can keep what it compiles there.
pub fn unpack(files: &[(&str, &str)], cache: &Path) -> anyhow::Result<PathBuf> {
    let folder = cache.join("runners").join(digest(&files));
    for (path, text) in files.iter().map(|(name, text)| (folder.join(name), text.as_bytes())) {
        if !std::fs::read(&path).is_ok_and(|written| written == text) {
            write_atomically(&path, text)?;
        }
    }
    Ok(folder)
}

impl Runner {
    /// The final reply. `patience` is how long the runner may stay silent. After an error it must be dropped.
    pub fn request(&mut self, request: &impl Outgoing, patience: Duration) -> Result<Reply, Lost> {
        let environment = self.environment.clone();
        self.converse(request, patience, &mut |question| environment.answer(question))
    }

    /// As [`Self::request`], with the runner's questions put to `answer`.
    pub fn converse(
        &mut self,
        request: &impl Outgoing,
        patience: Duration,
        answer: &mut Answerer<'_>,
    ) -> Result<Reply, Lost> {
        match self.environment.clone().mediator() {
            Some(mediator) => {
                mediator.mediate(&request.to_request(), patience, &mut Mediated { runner: self, answer })
            }
            None => self.exchange(request, patience, None, answer),
        }
    }

    /// The clock starts again at each message. With `steps`, only progress restarts it, and only so many times.
    fn exchange(
        &mut self,
        request: &impl Serialize,
        patience: Duration,
        steps: Option<usize>,
        answer: &mut Answerer<'_>,
    ) -> Result<Reply, Lost> {
        let mut unsent = line(request);
        let (mut limit, mut spent) = (patience, Duration::ZERO);
        let (is_trusted, mut restarts) = (steps.is_none(), steps.unwrap_or(usize::MAX));
        self.trying = None;
        loop {
            transcript::note('>', &unsent);
            let (left, asked) = (limit.checked_sub(spent).ok_or(Lost::Timeout)?, Instant::now());
            let received = self.process.exchange(&unsent, left).map_err(|lost| self.diagnose(lost))?;
            spent += asked.elapsed();
            transcript::note('<', &received);
            self.last_reply_size = received.len();
            unsent =
                match serde_json::from_slice(&received).map_err(|error| Lost::Garbled(error.to_string()))? {
                    Reply::Progress | Reply::Trying(_) if restarts == 0 => Vec::new(),
                    Reply::Progress => {
                        (restarts, spent) = (restarts - 1, Duration::ZERO);
                        Vec::new()
                    }
                    Reply::Trying(input) => {
                        (restarts, spent) = (restarts - 1, Duration::ZERO);
                        limit = if input.is_some() { patience } else { patience.max(SETUP_PATIENCE) };
                        self.trying = input;
                        Vec::new()
                    }
                    Reply::Ask(question) => {
                        if is_trusted {
                            spent = Duration::ZERO;
                        }
                        line(&Request::Answer(answer(question)))
                    }
                    Reply::Quit(Quit::Timeout) => return Err(Lost::Timeout),
                    Reply::Quit(Quit::Memory) => return Err(Lost::Memory),
                    Reply::Quit(Quit::Fault(how)) => return Err(Lost::Faulty(how)),
                    reply => return Ok(reply),
                };
        }
    }

    /// Whether it has become as good as new. If not, it must be dropped.
    pub fn reset(&mut self, patience: Duration) -> bool {
        let untouched = self.scratch.path().read_dir().is_ok_and(|mut entries| entries.next().is_none());
        !self.allow_effects && untouched && self.request(&Request::Reset, patience) == Ok(Reply::Reset(true))
    }

    /// The end of what the runner and the user's code have printed.
    pub fn output(&mut self) -> String {
        self.process.output()
    }

    fn diagnose(&mut self, lost: Lost) -> Lost {
        match lost {
            Lost::Ended(_) if self.environment.ran_out_of_memory(&self.process.output()) => Lost::Memory,
            other => other,
        }
    }
}

/// The most progress that there can be to report.
fn steps_of(request: &Request) -> usize {
    match request {
        Request::Call { inputs, .. } => inputs.len(),
        Request::Probe(probe) => {
            (probe.trials + probe.pins.len()).saturating_mul(STEPS_PER_TRIAL).saturating_add(STEPS_TO_SHRINK)
        }
        _ => 0,
    }
}

type Answerer<'a> = dyn FnMut(serde_json::Value) -> serde_json::Value + 'a;

struct Mediated<'a, 'b> {
    runner: &'a mut Runner,
    answer: &'a mut Answerer<'b>,
}

impl Forward for Mediated<'_, '_> {
    fn forward(&mut self, request: &Request, patience: Duration) -> Result<Reply, Lost> {
        self.runner.exchange(request, patience, Some(steps_of(request)), self.answer)
    }

    fn wait_out(&mut self, request: &Request, patience: Duration) -> Result<Reply, Lost> {
        self.runner.exchange(request, patience, None, self.answer)
    }

    fn allows_effects(&self) -> bool {
        self.runner.allow_effects
    }

    fn output(&mut self) -> String {
        self.runner.output()
    }
}

/// A request, or a borrowed form of one.
pub trait Outgoing: Serialize {
    fn to_request(&self) -> Request;
}

impl Outgoing for Request {
    fn to_request(&self) -> Request {
        self.clone()
    }
}

impl Outgoing for BorrowedRequest<'_> {
    fn to_request(&self) -> Request {
        let Self::Call { site, inputs, trace } = *self;
        Request::Call { site: Arc::new(site.clone()), inputs: inputs.to_vec(), trace }
    }
}

fn line(request: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(request).expect("every request has a JSON form");
    line.push(b'\n');
    line
}
