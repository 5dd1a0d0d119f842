//! What one tester's survey shows about running the tests again, kept for all of a suite's testers.

use std::collections::HashMap;
use std::time::Duration;

use super::messages::Unit;

#[derive(Default)]
pub(super) struct Learned {
    pub habits: HashMap<Unit, Habits>,
    /// By the id of each test.
    pub units: HashMap<String, Unit>,
    /// Whether the configuration or a global set-up runs watched code, so that each run needs a new host.
    pub is_hosted: bool,
}

/// What running a test file again has to allow for.
#[derive(Default)]
pub(super) struct Habits {
    pub tests: Vec<Known>,
    /// It needs a worker of its own for each run.
    pub is_fragile: bool,
    /// Its first run, in all.
    pub cold: Duration,
    /// What a later run takes beside its tests.
    pub overhead: Duration,
}

pub(super) struct Known {
    pub id: String,
    pub title: String,
    pub duration: Duration,
}

impl Learned {
    pub(super) fn add(&mut self, unit: Unit, habits: Habits) {
        self.units.extend(habits.tests.iter().map(|test| (test.id.clone(), unit.clone())));
        let known = self.habits.entry(unit).or_default();
        known.is_fragile |= habits.is_fragile;
        known.cold = known.cold.max(habits.cold);
        known.overhead = known.overhead.max(habits.overhead);
        if habits.tests.len() > known.tests.len() {
            known.tests = habits.tests;
        }
    }

    pub(super) fn absorb(&mut self, other: Self) {
        self.is_hosted |= other.is_hosted;
        other.habits.into_iter().for_each(|(unit, habits)| self.add(unit, habits));
    }
}
