//! Trying one mutant. A failure counts only if the same tests pass in the same way on the original.

use std::collections::HashMap;
use std::sync::Mutex;
use std::time::Duration;

use claimant_contract::Span;
use claimant_syntax::Language;
use claimant_workspace::process::Lost;
use claimant_workspace::testing::{Change, Ran, Test};

use super::baseline::{Baseline, culprit, failures};
use super::controls::Controls;
use super::hosts::Host;
use super::hunches::{BRIEF, Hunches};
use super::lasting;
use super::reach::Reach;
use super::worker::{Timed, Worker};
use crate::lock;
use crate::mutant::{Fate, Mutant, Outcome};

/// The processor time that any run may use, beyond a multiple of what its tests need.
const PROCESSOR_FLOOR: Duration = Duration::from_millis(750);
/// The same for the time that it may spend waiting.
const WALL_FLOOR: Duration = Duration::from_secs(5);
/// A test is run on the original again at these counts of kills, since a flaky one gathers them fast.
const RECHECKS: [usize; 3] = [4, 16, 64];

pub struct Trials<'a> {
    host: &'a Host<'a>,
    baseline: &'a Baseline,
    pub reach: Reach<'a>,
    language: &'a dyn Language,
    /// By file, the functions that change lasting state.
    changers: Mutex<HashMap<String, Vec<Span>>>,
    hunches: Mutex<Hunches>,
    controls: Mutex<Controls<'a>>,
    /// Whether a file's own text passes when it is given as a change, shared or not.
    rehearsals: Mutex<HashMap<(String, bool), bool>>,
    /// What a run takes beyond its tests, for a change that is not shared and for one that is.
    overheads: Mutex<[Duration; 2]>,
    /// Whether opaque tests load a file.
    loaded: Mutex<HashMap<String, bool>>,
}

enum Attempt {
    Passed,
    Settled(Fate),
    /// The run says nothing about the mutant.
    Void,
}

impl<'a> Trials<'a> {
    pub fn new(host: &'a Host<'a>, baseline: &'a Baseline, language: &'a dyn Language) -> Self {
        let (hunches, rehearsals, overheads, loaded, changers) = Default::default();
        let (reach, controls) = (Reach::new(baseline), Mutex::new(Controls::new(&baseline.natural.tests)));
        Self { host, baseline, reach, language, changers, hunches, controls, rehearsals, overheads, loaded }
    }

    /// `file` is the mutant's, from the host's root.
    pub fn fate(&self, worker: &mut Worker<'_>, mutant: &Mutant, file: &str) -> anyhow::Result<Fate> {
        let reached = self.reach.of(file, mutant.mutation.runs_with);
        let not_loaded = || Fate::because(Outcome::Uncovered, "no test loads this file");
        if reached.company.is_empty() {
            return Ok(Fate { outcome: Outcome::Uncovered, cause: None });
        }
        if !reached.is_loaded && lock(&self.loaded).get(file) == Some(&false) {
            return Ok(not_loaded());
        }
        let source = mutant.source();
        let change = Change { file, source: &source, span: mutant.span, is_shared: reached.is_shared };
        let mut scouts = lock(&self.hunches).scouts(mutant, &reached, self.tests());
        scouts.retain(|&test| self.reach.stands_alone(test));
        let (scouts, company) = (self.round_up(&scouts), self.round_up(&reached.company));
        let mut attempt = self.attempt(worker, mutant, &change, &scouts)?;
        if !matches!(attempt, Attempt::Settled(_)) && scouts != company {
            attempt = self.attempt(worker, mutant, &change, &company)?;
        }
        if matches!(attempt, Attempt::Passed) && self.changes_lasting_state(mutant, file) {
            let onlookers = self.reach.with_all_later(file, &reached.company);
            if onlookers.iter().any(|test| !company.contains(test)) {
                attempt = self.attempt(worker, mutant, &change, &onlookers)?;
            }
        }
        if matches!(attempt, Attempt::Void) && company.len() < self.tests().len() {
            attempt = self.attempt(worker, mutant, &change, &Vec::from_iter(0..self.tests().len()))?;
        }
        let fate = match attempt {
            Attempt::Settled(fate) => fate,
            Attempt::Passed => Fate { outcome: Outcome::Survived, cause: None },
            Attempt::Void => self.start_afresh(worker, &change)?,
        };
        lock(&self.hunches).note_survival(mutant, reached.is_shared, fate.outcome == Outcome::Survived);
        let is_in_doubt = fate.outcome == Outcome::Survived && !reached.is_loaded;
        Ok(if is_in_doubt && !self.is_loaded(worker, mutant, file)? { not_loaded() } else { fate })
    }

    fn changes_lasting_state(&self, mutant: &Mutant, file: &str) -> bool {
        let mut changers = lock(&self.changers);
        let spans = changers
            .entry(file.to_owned())
            .or_insert_with(|| lasting::changers(self.language, &mutant.subject));
        spans.iter().any(|span| (span.line..=span.end_line).contains(&mutant.span.line))
    }

    fn tests(&self) -> &'a [Test] {
        &self.baseline.natural.tests
    }

    /// Starts with the whole of the first test's file, if that is brief. Lists that begin alike share a control.
    fn round_up(&self, tests: &[usize]) -> Vec<usize> {
        let all = self.tests();
        let is_beside = |at: &usize| tests.first().is_some_and(|&first| all[first].file == all[*at].file);
        let file: Vec<_> = (0..all.len()).filter(is_beside).collect();
        let (within, beyond) = tests.split_at(tests.iter().take_while(|at| is_beside(at)).count());
        let is_together = file.windows(2).all(|pair| pair[0] + 1 == pair[1]);
        let is_safe = is_together && file.iter().all(|&at| self.reach.stands_alone(at));
        let start = if is_safe && self.duration(&file) < BRIEF { &file } else { within };
        let rest = beyond.iter().filter(|at| !start.contains(at));
        start.iter().chain(rest).copied().collect()
    }

    fn attempt(
        &self,
        worker: &mut Worker<'_>,
        mutant: &Mutant,
        change: &Change<'_>,
        tests: &[usize],
    ) -> anyhow::Result<Attempt> {
        if tests.is_empty() {
            return Ok(Attempt::Passed);
        }
        let mut patience = self.allowance(tests, change);
        let (fate, killer) = loop {
            let Timed { ran, burnt, .. } = self.run(worker, Some(change), tests, patience)?;
            match ran {
                Ok(Ran::Passed(count)) if count >= tests.len() => return Ok(Attempt::Passed),
                Ok(Ran::Failed(id)) => {
                    let killer = tests.iter().position(|&at| self.tests()[at].id == id);
                    break (Fate::because(Outcome::Killed, id), killer);
                }
                Ok(Ran::Broken(why)) => break (Fate::because(Outcome::Killed, why), None),
                Ok(Ran::Invalid(why)) => return Ok(Attempt::Settled(Fate::because(Outcome::Error, why))),
                Ok(Ran::Stopped(Lost::Memory)) | Err(Lost::Memory) => break (stopped(Lost::Memory), None),
                Ok(Ran::Stopped(Lost::Timeout)) | Err(Lost::Timeout) => {
                    // The tester may have to start again, which is no part of what the run needs.
                    self.run(worker, None, &tests[..1], self.host.timeout)?;
                    // This measures what the run needs on the machine as it is now, and so moves the allowance.
                    if !self.rehearse(worker, mutant, change, tests)? {
                        return Ok(Attempt::Void);
                    }
                    let allowance = self.allowance(tests, change);
                    let was_computing = patience >= allowance / 2 && burnt >= patience / 3;
                    if was_computing || patience >= WALL_FLOOR + allowance / 2 {
                        return Ok(Attempt::Settled(stopped(Lost::Timeout)));
                    }
                    // It may only be asleep for longer than before.
                    patience = WALL_FLOOR + allowance;
                }
                Ok(Ran::Passed(_) | Ran::Stopped(_)) | Err(_) => return Ok(Attempt::Void),
            }
        };
        let kills = killer.map(|at| lock(&self.hunches).note_kill(mutant, tests[at]));
        let is_due = kills.is_some_and(|kills| RECHECKS.contains(&kills));
        let ran = killer.map_or_else(|| tests.to_vec(), |at| self.up_to(tests, at));
        let rehearsed = lock(&self.rehearsals).get(&(change.file.to_owned(), change.is_shared)).copied();
        let counts = match (rehearsed, killer) {
            (None, _) => self.rehearse(worker, mutant, change, &ran)?,
            (Some(false), _) => false,
            (Some(true), Some(at)) if !is_due && self.is_vouched_for(worker, &ran, &tests[at + 1..])? => true,
            (Some(true), _) => self.control(worker, &ran, is_due)?,
        };
        Ok(if counts { Attempt::Settled(fate) } else { Attempt::Void })
    }

    /// Whether the original passes a run that begins with the tests that `ran`. Quick ones of the `rest` are taken
    /// along, so that the one run also serves the mutants that they will kill.
    fn is_vouched_for(&self, worker: &mut Worker<'_>, ran: &[usize], rest: &[usize]) -> anyhow::Result<bool> {
        let (all, mut spent) = (self.tests(), Duration::ZERO);
        let further = rest.iter().take_while(|&&at| {
            spent += all[at].duration;
            spent < BRIEF && ran.last().is_some_and(|&last| last < at && all[last].file == all[at].file)
        });
        let longer: Vec<_> = ran.iter().chain(further).copied().collect();
        let is_worth_running = {
            let controls = lock(&self.controls);
            let is_new = !controls.vouches_for(ran) && controls.verdict(ran).is_none();
            is_new && longer.len() > ran.len() && controls.is_orderly(&longer)
        };
        if is_worth_running && culprit(self.run(worker, None, &longer, self.host.timeout)?.ran).is_none() {
            lock(&self.controls).note(&longer, true);
        }
        Ok(lock(&self.controls).vouches_for(ran))
    }

    /// Those that may have run by the time of the one at `last`. A framework may keep each file's own order.
    fn up_to(&self, tests: &[usize], last: usize) -> Vec<usize> {
        let (killer, all) = (tests[last], self.tests());
        let earlier = tests[last..].iter().filter(|&&at| at < killer && all[at].file == all[killer].file);
        tests[..=last].iter().chain(earlier).copied().collect()
    }

    /// Whether the tests pass when the file's own text is given as the change.
    fn rehearse(
        &self,
        worker: &mut Worker<'_>,
        mutant: &Mutant,
        change: &Change<'_>,
        tests: &[usize],
    ) -> anyhow::Result<bool> {
        let idle = Change { source: &mutant.subject.source, ..*change };
        let Timed { ran, took, .. } = self.run(worker, Some(&idle), tests, self.host.timeout)?;
        let passes = culprit(ran).is_none();
        if passes {
            lock(&self.overheads)[usize::from(change.is_shared)] = took.saturating_sub(self.duration(tests));
            lock(&self.controls).note(tests, true);
        }
        if passes || self.control(worker, tests, true)? {
            lock(&self.rehearsals).insert((change.file.to_owned(), change.is_shared), passes);
        }
        Ok(passes)
    }

    /// Whether the original passes these tests in this order. It is an error if that varies.
    fn control(&self, worker: &mut Worker<'_>, tests: &[usize], afresh: bool) -> anyhow::Result<bool> {
        let known = lock(&self.controls).verdict(tests);
        if let Some(passes) = known.filter(|_| !afresh) {
            return Ok(passes);
        }
        let mut run = || self.run(worker, None, tests, self.host.timeout).map(|timed| culprit(timed.ran));
        let failed = run()?;
        if let Some(failed) = &failed {
            if known == Some(true) || run()?.is_none() {
                return Err(self.baseline.flaky(self.host, failed).into());
            }
            self.baseline.confirm(self.host, worker)?;
        }
        lock(&self.controls).note(tests, failed.is_none());
        Ok(failed.is_none())
    }

    /// For a mutant that changes which tests there are, or that a warm tester cannot try.
    fn start_afresh(&self, worker: &mut Worker<'_>, change: &Change<'_>) -> anyhow::Result<Fate> {
        let survey = match worker.survey_changed(change, WALL_FLOOR + self.baseline.took * 5)? {
            Ok(survey) => survey,
            Err(limit @ (Lost::Timeout | Lost::Memory)) => return Ok(stopped(limit)),
            Err(Lost::Ended(how)) => return Ok(Fate::because(Outcome::Killed, how)),
            Err(lost) => return Ok(Fate::because(Outcome::Error, lost.to_string())),
        };
        let (ran, all) = (survey.tests.len(), self.tests().len());
        Ok(
            match failures(&survey)
                .map(|test| &test.id)
                .chain(survey.broken.iter().map(|(name, _)| name))
                .next()
            {
                Some(killer) => Fate::because(Outcome::Killed, killer),
                None if ran < all => {
                    Fate::because(Outcome::Error, format!("only {ran} of the {all} tests ran"))
                }
                None => Fate { outcome: Outcome::Survived, cause: None },
            },
        )
    }

    /// Whether the opaque tests fail when the file cannot be loaded.
    fn is_loaded(&self, worker: &mut Worker<'_>, mutant: &Mutant, file: &str) -> anyhow::Result<bool> {
        if let Some(&is_loaded) = lock(&self.loaded).get(file) {
            return Ok(is_loaded);
        }
        let ends = mutant.subject.source.matches('\n').count();
        let source = self.language.canary().to_owned() + &"\n".repeat(ends);
        let canary = Change {
            file,
            source: &source,
            span: Span { line: 1, end_line: ends.max(1) as u32 },
            is_shared: true,
        };
        let tests = self.reach.opaque();
        let ran = self.run(worker, Some(&canary), &tests, WALL_FLOOR + self.allowance(&tests, &canary))?.ran;
        let is_loaded = culprit(ran).is_some();
        lock(&self.loaded).insert(file.to_owned(), is_loaded);
        Ok(is_loaded)
    }

    fn run(
        &self,
        worker: &mut Worker<'_>,
        change: Option<&Change<'_>>,
        tests: &[usize],
        patience: Duration,
    ) -> anyhow::Result<Timed> {
        let ids: Vec<_> = tests.iter().map(|&at| self.tests()[at].id.as_str()).collect();
        // Starting up must not be laid on a mutant.
        if !worker.is_started() && change.is_some() {
            worker.run(None, &ids[..1], self.host.timeout)?;
        }
        worker.run(change, &ids, patience)
    }

    fn duration(&self, tests: &[usize]) -> Duration {
        tests.iter().map(|&at| self.tests()[at].duration).sum()
    }

    /// A run that has used this much processor time is taken never to end.
    fn allowance(&self, tests: &[usize], change: &Change<'_>) -> Duration {
        let needed = self.duration(tests);
        PROCESSOR_FLOOR
            + needed * 3
            + (needed * 5).min(Duration::from_secs(1))
            + lock(&self.overheads)[usize::from(change.is_shared)] * 2
    }
}

fn stopped(limit: Lost) -> Fate {
    Fate::because(Outcome::Timeout, limit.to_string())
}
