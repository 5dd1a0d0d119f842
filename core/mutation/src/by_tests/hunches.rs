//! Which tests are likeliest to kill a mutant, going by what killed its neighbours.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use claimant_workspace::testing::Test;

use super::reach::Reached;
use crate::mutant::Mutant;

/// How many killers are remembered for each neighbourhood.
const REMEMBERED: usize = 4;
const MAX_SCOUTS: usize = 16;
const QUICK: Duration = Duration::from_millis(200);

/// A file, with a definition in it and a line of that, or without.
type Neighbourhood = (String, Option<String>, Option<u32>);

#[derive(Default)]
pub struct Hunches {
    /// The latest first.
    killers: HashMap<Neighbourhood, Vec<usize>>,
    kills: HashMap<usize, usize>,
}

impl Hunches {
    /// A few tests to try before all the others, the likeliest first. Empty if that would save nothing.
    pub fn scouts(&self, mutant: &Mutant, reached: &Reached, tests: &[Test]) -> Vec<usize> {
        let is_relevant = |at: &usize| {
            reached.covering.contains(at) || (reached.is_shared && reached.company.binary_search(at).is_ok())
        };
        let near = neighbourhoods(mutant);
        // Importing afresh costs more than a quick suite does, so only a good bet is worth a run of its own.
        let is_quick = || reached.company.iter().map(|&at| tests[at].duration).sum::<Duration>() < QUICK;
        if reached.is_shared && !self.killers.contains_key(&near[0]) && is_quick() {
            return Vec::new();
        }
        let killers =
            near.iter().filter_map(|near| self.killers.get(near)).flatten().copied().filter(is_relevant);
        // The cases of one parameterized test are alike, so one of each test is the better bet.
        let mut others: Vec<_> = reached.company.iter().copied().filter(is_relevant).collect();
        let mut definitions = HashSet::new();
        others.retain(|&at| definitions.insert((&tests[at].file, tests[at].line)));
        others.sort_by_key(|at| (!reached.covering.contains(at), tests[*at].duration));

        let mut seen = HashSet::new();
        let scouts: Vec<_> = killers.chain(others).filter(|at| seen.insert(*at)).take(MAX_SCOUTS).collect();
        let comes_first = scouts.first() == reached.company.first();
        if comes_first && reached.company.len() <= 2 * MAX_SCOUTS { Vec::new() } else { scouts }
    }

    /// Says how many the test has now killed.
    pub fn note_kill(&mut self, mutant: &Mutant, test: usize) -> usize {
        for near in neighbourhoods(mutant) {
            let killers = self.killers.entry(near).or_default();
            killers.retain(|other| *other != test);
            killers.insert(0, test);
            killers.truncate(REMEMBERED);
        }
        *self.kills.entry(test).and_modify(|kills| *kills += 1).or_insert(1)
    }
}

/// The narrowest first.
fn neighbourhoods(mutant: &Mutant) -> [Neighbourhood; 3] {
    let (file, key) = (&mutant.subject.file, &mutant.key);
    [
        (file.clone(), key.clone(), Some(mutant.span.line)),
        (file.clone(), key.clone(), None),
        (file.clone(), None, None),
    ]
}
