//! One tester on a stage of its own, started again whenever it is lost.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use anyhow::Context;
use claimant_workspace::process::Lost;
use claimant_workspace::project::Project;
use claimant_workspace::shutdown;
use claimant_workspace::stage::{Copy, Listing};
use claimant_workspace::testing::{Change, Order, Ran, Stage, Survey, Tester};
use claimant_workspace::vitals::Vitals;
use tempfile::TempDir;

use super::hosts::Host;

/// Most runs are over before the first reading.
const METER_INTERVAL: Duration = Duration::from_millis(120);

/// What all the workers on one suite share.
pub struct Rig<'a> {
    pub host: &'a Host<'a>,
    pub listing: &'a Arc<Listing>,
    /// From the host's root.
    pub watched: Vec<String>,
    pub memory_limit: u64,
}

pub struct Worker<'a> {
    rig: &'a Rig<'a>,
    /// With its scratch folder.
    tester: Option<(Box<dyn Tester>, TempDir)>,
    copy: Copy,
    /// Whether what tests leave in the copy is removed after each run.
    pub tidies: bool,
    /// Whether anything has been.
    pub has_tidied: bool,
    /// The end of what its last lost tester printed.
    pub last_words: String,
}

pub struct Timed {
    pub ran: Result<Ran, Lost>,
    pub took: Duration,
    /// The least processor time that it used.
    pub burnt: Duration,
}

impl<'a> Worker<'a> {
    pub fn new(rig: &'a Rig<'a>) -> anyhow::Result<Self> {
        let copy = Copy::from_listing(rig.listing.clone())?;
        Ok(Self { rig, tester: None, copy, tidies: true, has_tidied: false, last_words: String::new() })
    }

    pub fn root_of(&self, project: &Project) -> PathBuf {
        self.copy.root_of(project)
    }

    pub fn is_started(&self) -> bool {
        self.tester.is_some()
    }

    pub fn stop(&mut self) {
        if let Some((mut tester, _scratch)) = self.tester.take() {
            self.last_words = tester.output();
        }
    }

    pub fn survey(&mut self, order: Order) -> anyhow::Result<Result<Survey, Lost>> {
        let patience = self.rig.host.timeout;
        self.with_tester(None, |tester, _| tester.survey(order, patience))
    }

    /// The slow and obvious method: the change is made, and a new tester runs every test.
    pub fn survey_changed(
        &mut self,
        change: &Change<'_>,
        patience: Duration,
    ) -> anyhow::Result<Result<Survey, Lost>> {
        let mut fresh = Self::new(self.rig)?;
        // The copy is thrown away, so its file is never put back.
        std::mem::forget(fresh.copy.change(self.rig.host.project, change.file, change.source)?);
        let surveyed = fresh.with_tester(None, |tester, _| tester.survey(Order::Natural, patience));
        // It started on the original, so this mutant is what it cannot start on.
        Ok(surveyed.unwrap_or_else(|error| Err(Lost::Faulty(format!("{error:#}")))))
    }

    pub fn run(
        &mut self,
        change: Option<&Change<'_>>,
        tests: &[&str],
        patience: Duration,
    ) -> anyhow::Result<Timed> {
        let (mut took, mut burnt) = Default::default();
        let ran = self.with_tester(change, |tester, stage| {
            let started = Instant::now();
            let ran;
            (ran, burnt) = metered(stage, || tester.run(change, tests, patience));
            took = started.elapsed();
            ran
        })?;
        Ok(Timed { ran, took, burnt })
    }

    fn with_tester<T>(
        &mut self,
        change: Option<&Change<'_>>,
        work: impl FnOnce(&mut dyn Tester, &Copy) -> Result<T, Lost>,
    ) -> anyhow::Result<Result<T, Lost>> {
        let started = match self.tester.take() {
            Some(started) => started,
            None => self.start()?,
        };
        let (tester, _) = self.tester.insert(started);
        let changed =
            change.map(|it| self.copy.change(self.rig.host.project, it.file, it.source)).transpose()?;
        let result = work(&mut **tester, &self.copy);
        drop(changed);
        if result.is_err() {
            self.stop();
        }
        if self.tidies {
            self.has_tidied |=
                self.copy.tidy().context("cannot undo what the tests did to the copy of the project")?;
        }
        Ok(result)
    }

    fn start(&mut self) -> anyhow::Result<(Box<dyn Tester>, TempDir)> {
        let Rig { host, watched, memory_limit, .. } = self.rig;
        let scratch = tempfile::tempdir_in(shutdown::temporary_folder()?)?;
        let tester = host.suite.start(&Stage {
            root: &self.copy.root_of(host.project),
            repository: self.copy.repository(),
            scratch: scratch.path(),
            selection: &host.selection,
            watched,
            memory_limit: *memory_limit,
        })?;
        self.copy.settle();
        Ok((tester, scratch))
    }
}

/// Reads the processor time on the stage now and then for as long as `work` lasts, and gives the most that it rose by.
fn metered<T>(stage: &Copy, work: impl FnOnce() -> T) -> (T, Duration) {
    let (running, ended) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        let meter = scope.spawn(move || {
            let goes_on = || ended.recv_timeout(METER_INTERVAL) == Err(mpsc::RecvTimeoutError::Timeout);
            let read = || Vitals::recent().processor_time_in(stage.repository());
            let mut readings = std::iter::from_fn(|| goes_on().then(read));
            let first = readings.next()?;
            readings.max()?.checked_sub(first)
        });
        let result = work();
        drop(running);
        (result, super::joined(meter).unwrap_or_default())
    })
}
