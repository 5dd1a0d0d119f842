//! The tests that may run a function.

use std::collections::VecDeque;

use foldhash::HashSet;

use super::outline::{Kind, Unit};
use super::words::{module_name, words};
use super::world::{Place, World};

/// How many uses are followed back from one function, and through how many callers.
const MOST_USES: usize = 3000;
const MOST_CALLERS: usize = 5;
/// How many of the nearest callers' files count as the function's surroundings.
const MOST_HOMES: usize = 8;

pub struct Reach<'w, 'a> {
    world: &'w World<'a>,
    target: Place,
    /// What leads to the function, each with the number of callers between the two, tests' helpers apart.
    users: Vec<(Place, usize)>,
    /// Whether every use was followed to its end, and none in the source was put down to a namesake.
    pub is_whole: bool,
}

impl<'w, 'a> Reach<'w, 'a> {
    pub fn of(world: &'w World<'a>, target: Place) -> Self {
        let mut reach = Self { world, target, users: Vec::new(), is_whole: true };
        let (mut seen, mut pending) = (HashSet::from_iter([target]), VecDeque::from([(target, 0)]));
        let mut followed = 0;
        while let Some((place, between)) = pending.pop_front() {
            let Some(name) = world.unit(place).name else { continue };
            let namesakes: Vec<_> = world.places(name).filter(|other| *other != place).take(32).collect();
            for user in world.uses(name) {
                followed += 1 + namesakes.len() / 4;
                if followed > MOST_USES || between > MOST_CALLERS {
                    return Self { is_whole: false, ..reach };
                }
                if seen.contains(&user) {
                    continue;
                }
                if !world.may_mean(user, place, &namesakes) {
                    reach.is_whole &= world.unit(user).kind != Kind::Source;
                    continue;
                }
                seen.insert(user);
                reach.users.push((user, between));
                match world.unit(user).kind {
                    Kind::Source => pending.push_back((user, between + 1)),
                    _ => pending.push_front((user, between)),
                }
            }
        }
        reach
    }

    /// Whether a test that reaches it through at most so many callers passes `accepts`.
    pub fn has_test_within(&self, callers: usize, accepts: impl Fn(&Unit) -> bool) -> bool {
        self.users.iter().any(|&(user, between)| between <= callers && self.is_accepted(user, &accepts))
    }

    pub fn has_test(&self, accepts: impl Fn(&Unit) -> bool) -> bool {
        self.has_test_within(MOST_CALLERS, accepts)
    }

    pub fn is_called_by_a_test(&self) -> bool {
        self.has_test_within(0, |_| true)
    }

    /// Whether its users meet it first-hand: a test calls it, or no other code of the project does.
    pub fn is_exposed(&self) -> bool {
        self.is_called_by_a_test() || self.users.is_empty() && self.is_whole
    }

    /// Whether they meet it through one caller at most. Further in, it is a detail of how something else works.
    pub fn is_in_sight(&self) -> bool {
        self.has_test_within(1, |_| true)
            || self.is_whole && self.users.iter().all(|(_, between)| *between == 0)
    }

    /// Whether a test of its module, or of a near caller's, passes `accepts`. A framework, an event or a
    /// command line may lead from such a test to the function, where no chain of names does.
    pub fn has_test_nearby(&self, accepts: impl Fn(&Unit) -> bool) -> bool {
        let world = self.world;
        let callers = self.users.iter().filter(|(user, _)| world.unit(*user).kind == Kind::Source);
        let mut homes: Vec<_> = callers.take(MOST_HOMES).map(|(user, _)| user.file).collect();
        homes.push(self.target.file);
        homes.dedup();
        self.has_test_of(&homes, accepts)
    }

    pub fn is_in_a_tested_module(&self) -> bool {
        self.has_test_of(&[self.target.file], |_| true)
    }

    /// Whether a test that imports one of these files, or is named after one, passes `accepts`.
    fn has_test_of(&self, homes: &[u32], accepts: impl Fn(&Unit) -> bool) -> bool {
        let world = self.world;
        let module = |file: u32| words(module_name(world.files[file as usize].file));
        let is_named_after = |file, home| module(file).filter(|word| *word != "test").eq(module(home));
        (0..).zip(&world.files).any(|(file, examined)| {
            let units = examined.facts.outline.units.iter();
            units.filter(|unit| matches!(unit.kind, Kind::Test | Kind::Support)).any(&accepts)
                && homes.iter().any(|&home| world.imports(file, home) || is_named_after(file, home))
        })
    }

    /// Whether a test, or the code that it shares with others, passes `accepts`.
    fn is_accepted(&self, place: Place, accepts: impl Fn(&Unit) -> bool) -> bool {
        let unit = self.world.unit(place);
        let beside = &self.world.files[place.file as usize].facts.outline.units;
        match unit.kind {
            Kind::Source | Kind::Skipped => false,
            // What has no name runs before every test of its file.
            Kind::Support if unit.name.is_none() => {
                beside.iter().any(|other| other.kind != Kind::Skipped && accepts(other))
            }
            Kind::Support | Kind::Test => {
                let is_shared = |other: &&Unit| {
                    other.kind == Kind::Support && other.name.is_none_or(|name| unit.mentions(name))
                };
                accepts(unit) || beside.iter().filter(is_shared).any(accepts)
            }
        }
    }
}
