//! Runs each test file with marks in the watched files, and learns whether it can share a worker.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use claimant_workspace::process::Lost;
use claimant_workspace::testing::{Order, Shared, Survey, Test};

use super::framework::Framework;
use super::host::{Failure, Launcher, Patience};
use super::learned::{Habits, Known, Learned};
use super::marked::Marked;
use super::messages::{Finished, Manner, Report, Unit};
use super::places;

/// Each test's id. Tests of one title are numbered in order.
pub(super) fn ids(unit: &Unit, tests: &[Finished]) -> Vec<String> {
    let mut seen = HashMap::new();
    let mut id = |title| match *seen.entry(title).and_modify(|count| *count += 1).or_insert(1) {
        1 => format!("{} > {title}", unit.name()),
        nth => format!("{} #{nth} > {title}", unit.name()),
    };
    tests.iter().map(|test| id(&test.title)).collect()
}

pub(super) struct Surveyor<'a> {
    pub launcher: &'a mut Launcher,
    pub marked: &'a Marked,
    pub order: Order,
    pub patience: Duration,
}

impl Surveyor<'_> {
    pub(super) fn survey(&mut self) -> Result<(Survey, Learned), Lost> {
        self.marked.put_in(self.launcher)?;
        let surveyed = self.survey_marked();
        self.marked.take_out(self.launcher)?;
        surveyed
    }

    fn survey_marked(&mut self) -> Result<(Survey, Learned), Lost> {
        let mut units = self.launcher.units()?;
        if self.order == Order::Reversed {
            units.reverse();
        }
        let (mut survey, mut learned) = (Survey::default(), Learned::default());
        let (mut loaded, mut hosted) = (BTreeSet::new(), Vec::<usize>::new());
        for unit in units {
            let (report, mut habits) = match self.study(&unit) {
                Ok(studied) => studied,
                Err(Failure::Running(Lost::Ended(how))) => {
                    survey.broken.push((unit.name(), explained(how, &self.launcher.output())));
                    continue;
                }
                Err(Failure::Starting(lost) | Failure::Running(lost)) => return Err(lost),
            };
            loaded.extend(self.marked.loaded(report.marks()));
            hosted.extend(&report.hosted);
            let known = |(id, test): (_, &Finished)| Known {
                id,
                title: test.title.clone(),
                duration: duration(test),
            };
            habits.tests = ids(&unit, &report.tests).into_iter().zip(&report.tests).map(known).collect();
            self.record(&unit, report, &mut survey);
            learned.add(unit, habits);
        }
        loaded.extend(self.marked.loaded(&hosted));
        learned.is_hosted = !hosted.is_empty();
        let everywhere = [self.marked.lines(hosted), self.marked.unmarked.clone()];
        survey.shared.extend(
            everywhere.into_iter().filter(|ran| !ran.is_empty()).map(|ran| Shared { ran, tests: None }),
        );
        survey.executable = self.marked.executable(&loaded);
        Ok((survey, learned))
    }

    /// A worker keeps installed packages, and whatever Node has loaded by itself. So the file is run twice there, and
    /// may share a worker only if both runs pass and load the watched files afresh.
    fn study(&mut self, unit: &Unit) -> Result<(Report, Habits), Failure> {
        let (first, cold) = self.run(unit)?;
        let mut habits = Habits { is_fragile: true, cold, ..Habits::default() };
        if self.launcher.framework == Framework::Node || first.passes() && first.spent {
            return Ok((first, habits));
        }
        if first.passes() {
            let (second, warm) = self.run(unit)?;
            if second.passes() && self.marked.loaded(second.marks()) == self.marked.loaded(first.marks()) {
                habits.is_fragile = false;
                habits.overhead = warm.saturating_sub(second.tests.iter().map(duration).sum());
                return Ok((Report { tests: timed_as(first.tests, &second), ..first }, habits));
            }
        }
        // Twice, so that a test which only fails now and then is not put down to the worker.
        let mut report = self.run_alone(unit)?;
        habits.is_fragile = report.passes();
        if report.passes() {
            report = self.run_alone(unit)?;
        }
        report.hosted.extend(first.hosted);
        Ok((report, habits))
    }

    fn run_alone(&mut self, unit: &Unit) -> Result<Report, Failure> {
        self.launcher.retire_worker();
        let (report, _) = self.run(unit)?;
        self.launcher.retire_worker();
        Ok(report)
    }

    fn run(&mut self, unit: &Unit) -> Result<(Report, Duration), Failure> {
        let manner = Manner { survey: true, reversed: self.order == Order::Reversed, ..Manner::default() };
        self.launcher.run(unit, &manner, Patience { warm: self.patience, cold: self.patience })
    }

    fn record(&self, unit: &Unit, report: Report, survey: &mut Survey) {
        let starts = places::call_starts(&self.launcher.setup.root.join(&unit.file));
        let first = survey.tests.len();
        for (id, test) in ids(unit, &report.tests).into_iter().zip(report.tests) {
            survey.tests.push(Test {
                id,
                file: unit.file.clone(),
                line: starts.get(&test.line).copied().unwrap_or(test.line),
                duration: duration(&test),
                failure: test.failure,
                ran: self.marked.lines(test.trace.marks),
                opaque: test.trace.opaque || report.shared.opaque,
            });
        }
        let tests = Some((first..survey.tests.len()).collect());
        survey.shared.push(Shared { ran: self.marked.lines(report.shared.marks), tests });
        survey.broken.extend(report.problem.map(|problem| (unit.name(), problem)));
    }
}

/// Node ends by itself when a file of `node:test` does not load, and only its output says why.
fn explained(ending: String, output: &str) -> String {
    let is_error = |line: &&str| line.split([':', ' ']).next().is_some_and(|word| word.ends_with("Error"));
    match output.lines().rfind(is_error) {
        Some(error) if error.contains("Unknown file extension") => {
            format!("{error}; name a loader in the test script, as in `node --import tsx --test`")
        }
        Some(error) => format!("{ending}, after {error}"),
        None => ending,
    }
}

fn duration(test: &Finished) -> Duration {
    Duration::try_from_secs_f64(test.milliseconds / 1000.0).unwrap_or_default()
}

/// A first run is slowed by compiling, and either may be by a busy machine, which says little about later ones.
fn timed_as(mut tests: Vec<Finished>, later: &Report) -> Vec<Finished> {
    for (test, again) in tests.iter_mut().zip(&later.tests).filter(|(test, again)| test.title == again.title)
    {
        test.milliseconds = test.milliseconds.min(again.milliseconds);
    }
    tests
}
