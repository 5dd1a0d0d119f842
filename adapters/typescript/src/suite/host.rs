//! The Node process that holds a test framework, and runs one test file at a time.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use claimant_workspace::process::{Lost, Process};
use claimant_workspace::runner::SETUP_PATIENCE;
use claimant_workspace::testing::Stage;
use claimant_workspace::watchdog::Watchdog;
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::framework::Framework;
use super::messages::{Hello, Job, Manner, Ready, Report, Setup, Unit};
use super::script::Script;
use super::{NodeSuite, node_files};
use crate::runtime::{embed, ran_out_of_memory};

const RUNNER: &[(&str, &str)] = embed![
    "channel.cjs",
    "tester-activity.cjs",
    "tester-channel.cjs",
    "tester-jest-observer.cjs",
    "tester-jest-runtime.cjs",
    "tester-jest.cjs",
    "tester-journal.cjs",
    "tester-node.cjs",
    "tester-packages.cjs",
    "tester-residue.cjs",
    "tester-vitest-expect.cjs",
    "tester-vitest-server.cjs",
    "tester-vitest-slate.cjs",
    "tester-vitest-worker.cjs",
    "tester-vitest.cjs",
];
const CHECKUP: Duration = Duration::from_millis(100);
/// How long a host may take to notice that its worker was killed.
const RECOVERY_PATIENCE: Duration = Duration::from_secs(2);
const TEARDOWN_PATIENCE: Duration = Duration::from_secs(30);

/// Starts hosts as they are needed, and keeps the one that is running.
pub(super) struct Launcher {
    pub framework: Framework,
    pub setup: Setup,
    program: PathBuf,
    script: Script,
    fallback: Option<Script>,
    runner: PathBuf,
    selection: Vec<String>,
    /// Where claimant finds them itself.
    node_files: Vec<String>,
    host: Option<Host>,
    last_output: String,
}

struct Host {
    process: Process,
    hello: Hello,
    /// The files that its present worker has run.
    warm: HashSet<Unit>,
    /// Whether its present worker must not be used again.
    is_spent: bool,
    /// The files that have changed since its last job.
    stale: Vec<PathBuf>,
}

/// How long a test file may take, where its worker has run it before and where it has not.
#[derive(Clone, Copy)]
pub(super) struct Patience {
    pub warm: Duration,
    pub cold: Duration,
}

pub(super) enum Failure {
    /// No test file was reached.
    Starting(Lost),
    Running(Lost),
}

impl Launcher {
    pub(super) fn new(suite: &NodeSuite, stage: &Stage<'_>, marks: usize) -> anyhow::Result<Self> {
        // No framework compiles what lies under this name.
        let runner = stage.scratch.join("node_modules/claimant");
        fs::create_dir_all(&runner)?;
        fs::create_dir_all(stage.scratch.join("tmp"))?;
        for (name, text) in RUNNER {
            fs::write(runner.join(name), text)?;
        }
        let is_node = suite.framework == Framework::Node;
        let node_files =
            is_node.then(|| node_files::list(stage.root, &suite.files, &suite.script, stage.selection));
        Ok(Self {
            framework: suite.framework,
            setup: Setup {
                root: stage.root.to_owned(),
                repository: stage.repository.to_owned(),
                scratch: stage.scratch.to_owned(),
                arguments: suite.script.arguments.clone(),
                marks,
                memory_limit: stage.memory_limit,
            },
            program: suite.program.clone(),
            script: suite.script.clone(),
            fallback: suite.fallback.clone(),
            runner,
            selection: stage.selection.to_vec(),
            node_files: node_files.unwrap_or_default(),
            host: None,
            last_output: String::new(),
        })
    }

    /// The selected test files, in order.
    pub(super) fn units(&mut self) -> Result<Vec<Unit>, Lost> {
        let mut units: Vec<_> = if self.framework == Framework::Node {
            self.node_files.iter().map(|file| Unit { file: file.clone(), project: String::new() }).collect()
        } else {
            self.host("")?.hello.units.clone()
        };
        let selects = |path: &String, unit: &Unit| path == "." || Path::new(&unit.file).starts_with(path);
        units.retain(|unit| {
            self.selection.is_empty() || self.selection.iter().any(|path| selects(path, unit))
        });
        units.sort();
        Ok(units)
    }

    /// Says that these files, from the project's root, are no longer as they were.
    pub(super) fn invalidate<'a>(&mut self, files: impl IntoIterator<Item = &'a str>) {
        let Some(host) = &mut self.host else { return };
        host.stale.extend(files.into_iter().map(|file| self.setup.root.join(file)));
        host.stale.dedup();
        // It would check a changed file against the last mutant of another.
        if host.hello.checks_types && host.stale.len() > 1 {
            self.close();
        }
    }

    /// Also says how long it took, from when its worker was ready.
    pub(super) fn run(
        &mut self,
        unit: &Unit,
        manner: &Manner,
        patience: Patience,
    ) -> Result<(Report, Duration), Failure> {
        let memory_limit = self.setup.memory_limit;
        let host = self.host(&unit.file).map_err(Failure::Starting)?;
        let (report, took) = match host.run(unit, manner, patience, memory_limit) {
            Ok(answer) => answer,
            Err(Failure::Starting(lost)) => return Err(Failure::Starting(self.abandon(lost))),
            Err(Failure::Running(Lost::Timeout)) if host.is_spent => {
                return Err(Failure::Running(Lost::Timeout));
            }
            Err(Failure::Running(lost)) => return Err(Failure::Running(self.abandon(lost))),
        };
        if report.spent {
            self.retire_worker();
        }
        // A process that a test has left behind ends only with the host's group.
        if report.spent && report.traces().any(|trace| trace.opaque) {
            self.close();
        }
        Ok((report, took))
    }

    /// The next test file is run by a worker that has run nothing.
    pub(super) fn retire_worker(&mut self) {
        match &mut self.host {
            Some(host) if self.framework == Framework::Vitest => host.is_spent = true,
            Some(host) if !host.warm.is_empty() => self.close(),
            _ => {}
        }
    }

    pub(super) fn close(&mut self) {
        if let Some(mut host) = self.host.take() {
            if host.hello.tears_down {
                // It answers by ending.
                let _ = host.process.exchange(&line(&"close"), TEARDOWN_PATIENCE);
            }
            self.last_output = host.process.output();
        }
    }

    pub(super) fn output(&mut self) -> String {
        self.host.as_mut().map_or_else(|| self.last_output.clone(), |host| host.process.output())
    }

    fn abandon(&mut self, lost: Lost) -> Lost {
        self.last_output = self.output();
        self.host = None;
        if matches!(lost, Lost::Ended(_)) && ran_out_of_memory(&self.last_output) {
            Lost::Memory
        } else {
            lost
        }
    }

    /// A host of `node:test` is for one file.
    fn host(&mut self, file: &str) -> Result<&mut Host, Lost> {
        let host = match self.host.take() {
            Some(host) => host,
            None => match (self.start(file), self.fallback.take()) {
                (Ok(host), _) if !host.hello.units.is_empty() => host,
                (Ok(_) | Err(Lost::Ended(_)), Some(script)) => {
                    self.setup.arguments.clone_from(&script.arguments);
                    self.script = script;
                    self.start(file)?
                }
                (started, _) => started?,
            },
        };
        Ok(self.host.insert(host))
    }

    fn start(&mut self, file: &str) -> Result<Host, Lost> {
        let mut process = Process::spawn(self.command(file), self.setup.memory_limit)
            .map_err(|error| Lost::Faulty(format!("cannot start {}: {error}", self.program.display())))?;
        let hello = exchange(&mut process, &line(&self.setup), SETUP_PATIENCE)
            .inspect_err(|_| self.last_output = process.output())?;
        Ok(Host { process, hello, warm: HashSet::new(), is_spent: false, stale: Vec::new() })
    }

    fn command(&self, file: &str) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(&self.setup.root).args(&self.script.options);
        command.env("TMPDIR", self.setup.scratch.join("tmp")).env("NO_COLOR", "1").env_remove("FORCE_COLOR");
        command.envs(self.script.variables.iter().cloned());
        // As `npm test` would, for the programs that tests start.
        let programs =
            self.setup.root.ancestors().take_while(|folder| folder.starts_with(&self.setup.repository));
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let folders =
            programs.map(|folder| folder.join("node_modules/.bin")).chain(std::env::split_paths(&inherited));
        command.envs(std::env::join_paths(folders).map(|path| ("PATH", path)));
        match self.framework {
            Framework::Vitest => command.arg(self.runner.join("tester-vitest.cjs")),
            Framework::Jest => command.arg(self.runner.join("tester-jest.cjs")),
            Framework::Node => {
                let observer = self.runner.join("tester-node.cjs");
                command.env("CLAIMANT_TESTER", "1").arg("--require").arg(&observer);
                command.arg("--test-reporter").arg(&observer).arg(self.setup.root.join(file))
            }
        };
        command
    }
}

impl Drop for Launcher {
    fn drop(&mut self) {
        self.close();
    }
}

impl Host {
    fn run(
        &mut self,
        unit: &Unit,
        manner: &Manner,
        patience: Patience,
        memory_limit: u64,
    ) -> Result<(Report, Duration), Failure> {
        let (stale, fresh) = (std::mem::take(&mut self.stale), std::mem::take(&mut self.is_spent));
        let job = line(&Job { unit, manner, stale, fresh });
        let Ready { is_new, worker } =
            exchange(&mut self.process, &job, SETUP_PATIENCE).map_err(Failure::Starting)?;
        if is_new {
            self.warm.clear();
        }
        let patience = if self.warm.insert(unit.clone()) { patience.cold } else { patience.warm };
        let started = Instant::now();
        let root = self.process.id();
        let mut watchdog = Watchdog::new(root, patience, memory_limit).killing_only(worker.unwrap_or(root));
        let limit = loop {
            match exchange(&mut self.process, &[], CHECKUP) {
                Ok(Report { ended: true, .. }) => {
                    return Err(Failure::Running(Lost::Ended("the worker that ran it ended".into())));
                }
                Ok(report) => return Ok((report, started.elapsed())),
                Err(Lost::Timeout) => {}
                Err(lost) => return Err(Failure::Running(lost)),
            }
            if let Some(limit) = watchdog.check() {
                break limit;
            }
        };
        // A host that answers for its dead worker needs only a new one, and keeps all that it has compiled.
        self.is_spent = worker.is_some()
            && exchange(&mut self.process, &[], RECOVERY_PATIENCE).is_ok_and(|report: Report| report.ended);
        Err(Failure::Running(limit))
    }
}

fn exchange<T: DeserializeOwned>(
    process: &mut Process,
    unsent: &[u8],
    patience: Duration,
) -> Result<T, Lost> {
    serde_json::from_slice(&process.exchange(unsent, patience)?)
        .map_err(|error| Lost::Garbled(error.to_string()))
}

fn line(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).unwrap_or_default();
    line.push(b'\n');
    line
}
