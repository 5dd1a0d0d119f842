//! What the tests do on the unchanged code. They must pass, and do so every time.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use claimant_workspace::problem::{Place, Problem, Problems};
use claimant_workspace::process::Lost;
use claimant_workspace::testing::{Order, Ran, Survey, Test};

use super::command::last_lines;
use super::hosts::Host;
use super::worker::Worker;

const MAX_NAMED_FAILURES: usize = 10;
/// A suspect suite is run again up to this many times in each order, though not for longer than `REPEAT_FOR`.
const REPEATS: usize = 5;
const REPEAT_FOR: Duration = Duration::from_secs(3);
/// A suite that takes less is run again even if nothing is suspect.
const BRIEF: Duration = Duration::from_millis(50);
const FEW_TESTS: usize = 32;

pub struct Baseline {
    pub natural: Survey,
    /// None if the suite cannot run backwards at all.
    pub reversed: Option<Survey>,
    /// The ids of the tests that pass only in their natural order.
    pub dependent: BTreeSet<String>,
    /// From starting a tester to the end of its last test.
    pub took: Duration,
}

impl Baseline {
    /// The first two workers survey side by side.
    pub fn establish(host: &Host<'_>, workers: &mut [Worker<'_>]) -> anyhow::Result<Self> {
        let (first, others) = workers.split_first_mut().expect("there is at least one worker");
        let started = Instant::now();
        let (natural, took, reversed) = std::thread::scope(|scope| {
            let reversed = others.first_mut().map(|second| scope.spawn(|| second.survey(Order::Reversed)));
            (passing_survey(host, first), started.elapsed(), reversed.map(super::joined))
        });
        let natural = natural?;
        let reversed =
            reversed.unwrap_or_else(|| first.survey(Order::Reversed))?.ok().filter(|it| it.broken.is_empty());
        let dependent = reversed.iter().flat_map(failures).map(|test| test.id.clone()).collect();
        let baseline = Self { natural, reversed, dependent, took };
        if workers[0].has_tidied && baseline.rerun(host, &mut workers[0])?.is_some() {
            baseline.let_files_stay(workers);
        }
        baseline.rule_out_flakes(host, &mut workers[0])?;
        Ok(baseline)
    }

    /// An error unless the whole suite passes once more.
    pub fn confirm(&self, host: &Host<'_>, worker: &mut Worker<'_>) -> anyhow::Result<()> {
        self.rerun(host, worker)?.map_or(Ok(()), |culprit| Err(self.flaky(host, &culprit).into()))
    }

    pub fn flaky(&self, host: &Host<'_>, culprit: &str) -> Problem {
        let problem =
            Problem::new(format!("`{culprit}` is flaky: on the unchanged code it both passed and failed"));
        let test = self.natural.tests.iter().find(|test| test.id == culprit);
        Problem { place: test.and_then(|test| place(host, test)), ..problem }
            .help("mend it or skip it; if tests share a port or a path outside the project, try `--jobs 1`")
    }

    /// Names what fails.
    fn rerun(&self, host: &Host<'_>, worker: &mut Worker<'_>) -> anyhow::Result<Option<String>> {
        let ids: Vec<_> = self.natural.tests.iter().map(|test| test.id.as_str()).collect();
        Ok(culprit(worker.run(None, &ids, host.timeout)?.ran))
    }

    /// For a suite that makes files as it is loaded, and then needs them in every run.
    fn let_files_stay(&self, workers: &mut [Worker<'_>]) {
        for worker in workers {
            worker.tidies = false;
            worker.stop();
        }
    }

    fn rule_out_flakes(&self, host: &Host<'_>, worker: &mut Worker<'_>) -> anyhow::Result<()> {
        let tests = &self.natural.tests;
        let is_suspect = !self.dependent.is_empty() || self.reversed.is_none();
        if is_suspect
            || (tests.len() <= FEW_TESTS && tests.iter().map(|it| it.duration).sum::<Duration>() < BRIEF)
        {
            repeat(if is_suspect { REPEAT_FOR } else { BRIEF }, || self.confirm(host, worker))?;
        }
        if self.dependent.is_empty() {
            return Ok(());
        }
        // A test that only depends on the order fails every time that it is reversed.
        repeat(REPEAT_FOR, || {
            let again = worker.survey(Order::Reversed)?.unwrap_or_default();
            let wavers = |test: &&Test| self.dependent.contains(&test.id) != test.failure.is_some();
            again.tests.iter().find(wavers).map_or(Ok(()), |test| Err(self.flaky(host, &test.id).into()))
        })
    }
}

/// What kept a run from passing.
pub fn culprit(ran: Result<Ran, Lost>) -> Option<String> {
    match ran {
        Ok(Ran::Passed(_)) => None,
        Ok(Ran::Failed(test)) => Some(test),
        Ok(Ran::Broken(why) | Ran::Invalid(why)) => Some(format!("the suite ({why})")),
        Ok(Ran::Stopped(lost)) | Err(lost) => Some(format!("the suite ({lost})")),
    }
}

/// In natural order.
pub fn survey(host: &Host<'_>, worker: &mut Worker<'_>) -> anyhow::Result<Survey> {
    let whose = whose(host);
    let survey = worker.survey(Order::Natural)?.map_err(|lost| {
        let problem = Problem::new(
            format!("cannot run the tests{whose}: {lost}\n{}", last_lines(&worker.last_words)).trim_end(),
        );
        match lost {
            Lost::Timeout => problem.help("`tests: {timeout: SECONDS}` in claimant.yaml gives them longer"),
            Lost::Memory => problem.help("`memory: MEGABYTES` in claimant.yaml gives them more"),
            _ => problem,
        }
    })?;
    Ok(survey)
}

/// One in which there are tests, and all of them pass.
pub fn passing_survey(host: &Host<'_>, worker: &mut Worker<'_>) -> anyhow::Result<Survey> {
    let (survey, whose) = (survey(host, worker)?, whose(host));
    let fails = |name: &str, why: &str| {
        Problem::new(format!("`{name}` fails on the unchanged code: {}", why.trim_end()))
    };
    let failed = failures(&survey).map(|test| Problem {
        place: place(host, test),
        ..fails(&test.id, test.failure.as_deref().unwrap_or_default())
    });
    let broken = survey.broken.iter().map(|(name, why)| fails(name, why));
    let mut problems: Vec<_> = broken.chain(failed).take(MAX_NAMED_FAILURES).collect();
    if let Some(last) = problems.last_mut() {
        last.help = Some(
            "a failing test would kill every mutant: mend it, skip it, or choose others with `--tests`"
                .into(),
        );
    } else if survey.tests.is_empty() {
        let problem = Problem::new(format!("no tests{whose} were found, or all were skipped"));
        problems.push(problem.help("`--tests PATH`, or `tests:` in claimant.yaml, says where they are"));
    }
    Ok(Problems(problems).or(survey)?)
}

pub fn failures(survey: &Survey) -> impl Iterator<Item = &Test> {
    survey.tests.iter().filter(|test| test.failure.is_some())
}

fn whose(host: &Host<'_>) -> String {
    if host.project.name == "." { String::new() } else { format!(" of {}", host.project.name) }
}

fn place(host: &Host<'_>, test: &Test) -> Option<Place> {
    (!test.file.is_empty()).then(|| Place::new(&host.project.path_of(&test.file), test.line.max(1)))
}

/// At least once.
fn repeat(budget: Duration, mut check: impl FnMut() -> anyhow::Result<()>) -> anyhow::Result<()> {
    let started = Instant::now();
    (0..REPEATS).take_while(|&done| done == 0 || started.elapsed() < budget).try_for_each(|_| check())
}
