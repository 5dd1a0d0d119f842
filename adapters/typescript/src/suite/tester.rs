//! Runs the tests that are asked for, a file at a time.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use claimant_workspace::process::Lost;
use claimant_workspace::testing::{Change, Order, Ran, Survey, Tester};
use indexmap::IndexMap;

use super::drafter::Drafter;
use super::framework::Framework;
use super::host::{Failure, Launcher, Patience};
use super::learned::{Habits, Learned};
use super::marked::Marked;
use super::messages::{Manner, Report, Unit};
use super::package_calls::PackageCalls;
use super::survey::{Surveyor, ids};
use crate::runtime::has_syntax_error;

/// How many times slower than in the survey a test file may load.
const SLACK: u32 = 3;
/// What a worker may spend on compiling and collecting garbage, whatever it runs.
const HICCUP: Duration = Duration::from_millis(250);
/// Files whose tests take less than this are not told apart by their speed.
const QUICK: Duration = Duration::from_millis(40);
/// A run that has waited this long for a processor may have failed for that alone.
const STALL_MILLISECONDS: f64 = 500.0;
const STALL_RETRIES: u32 = 2;

pub(super) struct NodeTester {
    launcher: Launcher,
    marked: Marked,
    learned: Arc<Mutex<Learned>>,
    drafter: Drafter,
    /// By changed file.
    package_calls: HashMap<String, PackageCalls>,
    has_surveyed: bool,
    /// By changed file, the test file that last noticed a change to it.
    killers: HashMap<String, Unit>,
    last: Option<Tried>,
}

/// A change, and what it has passed. It is often tried on a few tests, and then on more.
struct Tried {
    file: String,
    source: String,
    /// The ids of the tests that ran, by test file and by the titles that were left out.
    passed: HashMap<(Unit, Vec<String>), Vec<String>>,
}

/// One test file's part of a run.
struct Part<'a> {
    unit: Unit,
    asked: Vec<&'a str>,
    /// Tests that run only because one of the same title does, or because they cannot be left out.
    unasked: HashSet<String>,
    manner: Manner,
    patience: Patience,
    is_fragile: bool,
    /// How long its tests should take.
    cost: Duration,
}

impl<'a> Part<'a> {
    fn new(unit: &Unit, habits: &Habits, asked: Vec<&'a str>, patience: Duration, slowest: Duration) -> Self {
        let wanted: HashSet<_> = asked.iter().copied().collect();
        let (kept, others): (Vec<_>, Vec<_>) =
            habits.tests.iter().partition(|test| wanted.contains(&*test.id));
        let titles: HashSet<_> = kept.iter().map(|test| &test.title).collect();
        let skip = others.iter().map(|test| &test.title).filter(|title| !titles.contains(title));
        Self {
            unit: unit.clone(),
            asked,
            unasked: others.iter().map(|test| test.id.clone()).collect(),
            manner: Manner { skip: skip.cloned().collect(), ..Manner::default() },
            patience: Patience {
                warm: patience + HICCUP + habits.overhead * SLACK,
                cold: patience + HICCUP + slowest * SLACK,
            },
            is_fragile: habits.is_fragile,
            cost: kept.iter().map(|test| test.duration).sum(),
        }
    }
}

impl NodeTester {
    pub(super) fn new(launcher: Launcher, marked: Marked, learned: Arc<Mutex<Learned>>) -> Self {
        let (drafter, (package_calls, killers)) = (Drafter::new(&launcher.setup), Default::default());
        Self { launcher, marked, learned, drafter, package_calls, has_surveyed: false, killers, last: None }
    }

    fn learned(&self) -> MutexGuard<'_, Learned> {
        self.learned.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The files in the order of their first test, except that the last killer leads and much slower ones wait: the
    /// framework keeps files apart, so their order is free. Within a file, tests keep their own order.
    fn plan<'a>(&self, tests: &[&'a str], patience: Duration) -> Result<Vec<Part<'a>>, Lost> {
        let learned = self.learned();
        let mut by_unit: IndexMap<&Unit, Vec<&str>> = IndexMap::new();
        for &id in tests {
            let unit =
                learned.units.get(id).ok_or_else(|| Lost::Faulty(format!("no survey has seen {id}")))?;
            by_unit.entry(unit).or_default().push(id);
        }
        // Whichever file comes first pays for the packages that several import.
        let slowest = learned.habits.values().map(|habits| habits.cold).max().unwrap_or_default();
        let part =
            |(unit, asked): (&Unit, Vec<_>)| Part::new(unit, &learned.habits[unit], asked, patience, slowest);
        let mut parts: Vec<_> = by_unit.into_iter().map(part).collect();
        if self.launcher.framework == Framework::Node {
            // It runs the whole of each file.
            parts.iter_mut().for_each(|part| part.manner.skip.clear());
        }
        let killer = self.last.as_ref().and_then(|tried| self.killers.get(&tried.file));
        parts.sort_by_key(|part| {
            let slowness = (part.cost.as_millis() / QUICK.as_millis()).checked_ilog(4);
            (killer != Some(&part.unit) || slowness > Some(0), slowness)
        });
        Ok(parts)
    }

    /// Whether the change needs installed packages that nothing has used, and may leave them unfit for the next.
    fn touches_packages(&mut self, change: &Change<'_>) -> bool {
        let Some(original) = self.marked.source(change.file) else { return false };
        let root = &self.launcher.setup.root;
        let find = || PackageCalls::of(root, &root.join(change.file), original);
        self.launcher.framework == Framework::Vitest
            && change.source != original
            && self.package_calls.entry(change.file.to_owned()).or_insert_with(find).are_touched_by(change)
    }

    /// Tests have time limits of their own, so a failure is not taken at once from a run that the machine held up.
    fn run_part(&mut self, part: &Part<'_>) -> Result<Report, Failure> {
        let mut retries = STALL_RETRIES;
        loop {
            if part.is_fragile {
                self.launcher.retire_worker();
            }
            let (report, _) = self.launcher.run(&part.unit, &part.manner, part.patience)?;
            if part.is_fragile {
                self.launcher.retire_worker();
            }
            if report.passes() || report.stalled < STALL_MILLISECONDS || retries == 0 {
                return Ok(report);
            }
            retries -= 1;
        }
    }

    fn run_parts(
        &mut self,
        parts: &[Part<'_>],
        change: Option<&Change<'_>>,
        is_hosted: bool,
    ) -> Result<Ran, Lost> {
        let mut passed = 0;
        for part in parts {
            let count = |ids: &[String]| ids.iter().filter(|id| !part.unasked.contains(*id)).count();
            let key = (part.unit.clone(), part.manner.skip.clone());
            if let Some(ids) = self.last.as_ref().and_then(|tried| tried.passed.get(&key)) {
                passed += count(ids);
                continue;
            }
            let mut report = match self.run_part(part) {
                Ok(report) => report,
                Err(Failure::Running(Lost::Ended(_))) => return Ok(Ran::Failed(part.asked[0].to_owned())),
                Err(Failure::Running(lost @ (Lost::Timeout | Lost::Memory))) => {
                    return Ok(Ran::Stopped(lost));
                }
                Err(Failure::Starting(Lost::Ended(_))) if is_hosted => return Ok(Ran::Broken(self.output())),
                Err(Failure::Starting(lost) | Failure::Running(lost)) => return Err(lost),
            };
            if let (Some(change), Some(code)) = (change, report.compiled.take())
                && let Some(original) = self.marked.source(change.file)
            {
                self.drafter.learn(change, original, code);
            }
            let mut ids = ids(&part.unit, &report.tests);
            if let Some(failed) = report.tests.iter().position(|test| test.failure.is_some()) {
                self.killers.extend(self.last.take().map(|tried| (tried.file, key.0)));
                return Ok(Ran::Failed(ids.swap_remove(failed)));
            }
            if let Some(problem) = report.problem {
                return Ok(Ran::Broken(format!("{}: {problem}", part.unit.name())));
            }
            passed += count(&ids);
            if let Some(tried) = &mut self.last {
                tried.passed.insert(key, ids);
            }
        }
        Ok(Ran::Passed(passed))
    }
}

impl Tester for NodeTester {
    fn survey(&mut self, order: Order, patience: Duration) -> Result<Survey, Lost> {
        // The first survey has to see what the configuration and the global set-up run.
        if !std::mem::replace(&mut self.has_surveyed, true) {
            self.launcher.close();
        }
        let mut surveyor = Surveyor { launcher: &mut self.launcher, marked: &self.marked, order, patience };
        let (survey, found) = surveyor.survey()?;
        if found.is_hosted {
            self.launcher.close();
        }
        self.learned().absorb(found);
        Ok(survey)
    }

    fn run(&mut self, change: Option<&Change<'_>>, tests: &[&str], patience: Duration) -> Result<Ran, Lost> {
        self.last = change.map(|&Change { file, source, .. }| {
            let same = self.last.take().filter(|last| last.file == file && last.source == source);
            same.unwrap_or_else(|| Tried { file: file.into(), source: source.into(), passed: HashMap::new() })
        });
        let (mut parts, is_hosted) = (self.plan(tests, patience)?, self.learned().is_hosted);
        if let Some(change) = change {
            let (draft, is_fragile) = (self.drafter.draft(change), self.touches_packages(change));
            for part in &mut parts {
                (part.manner.wanted, part.manner.draft) = (self.drafter.wanted(change), draft.clone());
                part.is_fragile |= is_fragile;
            }
        }
        self.launcher.invalidate(change.map(|change| change.file));
        let ran = self.run_parts(&parts, change, is_hosted);
        self.launcher.invalidate(change.map(|change| change.file));
        if is_hosted {
            self.launcher.close();
        }
        match (ran?, change) {
            (Ran::Broken(why), Some(change)) if has_syntax_error(change.file.as_ref(), change.source) => {
                Ok(Ran::Invalid(why))
            }
            (ran, _) => Ok(ran),
        }
    }

    fn output(&mut self) -> String {
        self.launcher.output()
    }
}
