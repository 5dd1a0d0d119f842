//! Speaks to the processes that wait, warm, to fork for each run of the tests, and supervises those forks.

use std::fs;
use std::io;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use claimant_workspace::process::{Lost, Process};
use claimant_workspace::runner::SETUP_PATIENCE;
use claimant_workspace::shutdown::Group;
use claimant_workspace::testing::{Change, Order, Ran, Survey, Tester};
use claimant_workspace::watchdog::Watchdog;
use serde::Serialize;

use super::messages::{Changed, Lessons, Reply, Request, Setup};

const CHECKUP: Duration = Duration::from_millis(100);

/// What the first survey of a suite teaches all its testers.
pub type Experience = Arc<OnceLock<Lessons>>;

pub struct PythonTester {
    process: Process,
    /// The forks that wait at each checkpoint.
    waiting: Vec<Group>,
    temporary: PathBuf,
    memory_limit: u64,
    /// How long it took to import and collect the tests.
    start_up: Duration,
    experience: Experience,
    has_hints: bool,
}

/// How a fork ended.
enum Fate {
    Answered(Reply),
    /// With this test under way.
    Crashed(Option<String>),
    Stopped(Lost),
}

impl PythonTester {
    pub fn start(
        command: Command,
        setup: &Setup<'_>,
        memory_limit: u64,
        temporary: PathBuf,
        experience: Experience,
    ) -> anyhow::Result<Self> {
        let program = command.get_program().display().to_string();
        let started = Instant::now();
        let mut tester = Self {
            process: Process::spawn(command, memory_limit)
                .with_context(|| format!("cannot start {program}"))?,
            waiting: Vec::new(),
            temporary,
            memory_limit,
            start_up: Duration::ZERO,
            experience,
            has_hints: false,
        };
        tester.await_ready(line(setup)).map_err(|lost| {
            anyhow!("{} did not start in {program}: {lost}\n{}", setup.framework, tester.output().trim_end())
        })?;
        tester.start_up = started.elapsed();
        Ok(tester)
    }

    fn await_ready(&mut self, mut unsent: Vec<u8>) -> Result<(), Lost> {
        loop {
            match self.exchange(&std::mem::take(&mut unsent), SETUP_PATIENCE)? {
                Reply::Started { group, .. } => self.waiting.push(Group::adopt(group).map_err(faulty)?),
                Reply::Ended(_) => drop(self.waiting.pop()),
                Reply::Ready => return Ok(()),
                _ => return Err(out_of_turn()),
            }
        }
    }

    fn exchange(&mut self, unsent: &[u8], patience: Duration) -> Result<Reply, Lost> {
        let received = self.process.exchange(unsent, patience)?;
        serde_json::from_slice(&received).map_err(|error| Lost::Garbled(error.to_string()))
    }

    /// Has a fork carry out the request. Whatever the fork started is killed when it ends.
    fn supervise(&mut self, request: &Request<'_>, patience: Duration) -> Result<Fate, Lost> {
        self.empty_temporary_folder().map_err(faulty)?;
        let lessons = self.experience.get();
        let preparation = lessons.map_or(Duration::ZERO, |lessons| lessons.preparation);
        let mut unsent = Vec::new();
        if let Some(lessons) = lessons.filter(|_| !self.has_hints) {
            unsent = line(&Request::Hints(&lessons.hints));
            self.has_hints = true;
        }
        unsent.extend(line(request));
        let Reply::Started { group, is_collected } = self.exchange(&unsent, SETUP_PATIENCE)? else {
            return Err(out_of_turn());
        };
        let _group = Group::adopt(group).map_err(faulty)?;
        let overhead = preparation + if is_collected { Duration::ZERO } else { self.start_up };
        let mut watchdog = Watchdog::new(group, patience + overhead * 2, self.memory_limit);
        let mut fate = None;
        loop {
            match self.exchange(&[], if fate.is_none() { CHECKUP } else { SETUP_PATIENCE }) {
                Ok(Reply::Ended(test)) => return Ok(fate.unwrap_or(Fate::Crashed(test))),
                Ok(answer) => fate = Some(Fate::Answered(answer)),
                Err(Lost::Timeout) if fate.is_none() => fate = watchdog.check().map(Fate::Stopped),
                Err(lost) => return Err(lost),
            }
        }
    }

    fn empty_temporary_folder(&self) -> io::Result<()> {
        for entry in fs::read_dir(&self.temporary)? {
            let entry = entry?;
            // What a test has made read-only is left to the stage's own removal.
            let _ = if entry.file_type()?.is_dir() {
                fs::remove_dir_all(entry.path())
            } else {
                fs::remove_file(entry.path())
            };
        }
        Ok(())
    }
}

impl Tester for PythonTester {
    fn survey(&mut self, order: Order, patience: Duration) -> Result<Survey, Lost> {
        let earlier = self.output();
        match self.supervise(&Request::Survey { is_reversed: order == Order::Reversed }, patience)? {
            Fate::Answered(Reply::Surveyed { mut survey, lessons }) => {
                // When the framework cannot start, it says why only in print.
                if let Some((_, why)) = survey.broken.last_mut().filter(|_| survey.tests.is_empty()) {
                    let output = self.output();
                    *why = format!("{why}\n{}", output.strip_prefix(&earlier).unwrap_or(&output));
                }
                self.experience.get_or_init(|| lessons);
                Ok(survey)
            }
            Fate::Answered(_) => Err(out_of_turn()),
            Fate::Crashed(test) => {
                let name = test.unwrap_or_else(|| "the tests' set-up".into());
                Ok(Survey { broken: vec![(name, "it ended the process".into())], ..Survey::default() })
            }
            Fate::Stopped(lost) => Err(lost),
        }
    }

    fn run(&mut self, change: Option<&Change<'_>>, tests: &[&str], patience: Duration) -> Result<Ran, Lost> {
        let change = change.map(|&Change { file, span, is_shared, .. }| Changed { file, span, is_shared });
        match self.supervise(&Request::Run { tests, change }, patience)? {
            Fate::Answered(Reply::Ran(outcome)) => Ok(outcome.into()),
            Fate::Answered(_) => Err(out_of_turn()),
            Fate::Crashed(Some(test)) => Ok(Ran::Failed(test)),
            Fate::Crashed(None) => Ok(Ran::Broken("the process ended outside any test".into())),
            Fate::Stopped(lost) => Ok(Ran::Stopped(lost)),
        }
    }

    fn output(&mut self) -> String {
        self.process.output()
    }
}

fn line(message: &impl Serialize) -> Vec<u8> {
    let mut line = serde_json::to_vec(message).expect("every message has a JSON form");
    line.push(b'\n');
    line
}

fn faulty(error: io::Error) -> Lost {
    Lost::Faulty(error.to_string())
}

fn out_of_turn() -> Lost {
    Lost::Garbled("it answered out of turn".into())
}
