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
/// Tests that take longer are scouted even for a mutant that is expected to survive.
const SLOW: Duration = Duration::from_secs(2);
/// Tests that take less, with their lines being recorded, cost less than a run of their own would.
pub const BRIEF: Duration = Duration::from_millis(20);

/// A file, with a definition in it and a line of that, or without.
type Neighbourhood = (String, Option<String>, Option<u32>);

#[derive(Default)]
pub struct Hunches {
    /// The latest first.
    killers: HashMap<Neighbourhood, Vec<usize>>,
    kills: HashMap<usize, usize>,
    /// The files whose latest mutant, of those that are shared or of those that are not, survived.
    lenient: HashSet<(String, bool)>,
}

impl Hunches {
    /// A few tests to try before all the others, the likeliest first. Empty if that would save nothing.
    pub fn scouts(&self, mutant: &Mutant, reached: &Reached, tests: &[Test]) -> Vec<usize> {
        let is_relevant = |at: &usize| {
            reached.covering.contains(at) || (reached.is_shared && reached.company.binary_search(at).is_ok())
        };
        let near = neighbourhoods(mutant);
        // Importing afresh costs more than a quick suite does, so only a good bet is worth a run of its own.
        let duration = |list: &[usize]| list.iter().map(|&at| tests[at].duration).sum::<Duration>();
        let is_quick = duration(&reached.company) < QUICK;
        if reached.is_shared && !self.killers.contains_key(&near[0]) && is_quick {
            return Vec::new();
        }
        // Survivors come in clusters, and scouts are wasted on them.
        let is_lenient = self.lenient.contains(&(mutant.subject.file.clone(), reached.is_shared));
        if is_lenient && duration(&reached.company) < SLOW {
            return Vec::new();
        }
        let killers = near.iter().filter_map(|near| self.killers.get(near)).flatten().copied();
        let killers: Vec<_> = killers.filter(is_relevant).collect();
        // No one test runs such a line, so any test in the file that killed a neighbour may be the one.
        if let Some(&killer) = killers.first().filter(|_| reached.covering.is_empty()) {
            let mut beside = reached.company.clone();
            beside.retain(|&at| tests[at].file == tests[killer].file);
            if !self.killers.contains_key(&near[0]) && duration(&beside) < QUICK {
                return beside;
            }
        }
        // The cases of one parameterized test are alike, so one of each test is the better bet.
        let mut others: Vec<_> = reached.company.iter().copied().filter(is_relevant).collect();
        let mut definitions = HashSet::new();
        others.retain(|&at| definitions.insert((&tests[at].file, tests[at].line)));
        others.sort_by_key(|at| (!reached.covering.contains(at), tests[*at].duration));

        let mut seen = HashSet::new();
        // A scout that passes runs again with the rest, so one that takes much of their time needs a good record.
        let dear = BRIEF.max(duration(&reached.company) / 4);
        let has_record = |at: &usize| self.killers.get(&near[0]).is_some_and(|killers| killers.contains(at));
        let scouts =
            killers.into_iter().chain(others).filter(|at| tests[*at].duration < dear || has_record(at));
        let scouts: Vec<_> = scouts.filter(|at| seen.insert(*at)).take(MAX_SCOUTS).collect();
        // The natural order settles a survivor in one run, and its controls serve many mutants.
        let comes_soon = scouts.first().is_some_and(|&likeliest| {
            let before = &reached.company[..reached.company.partition_point(|&at| at < likeliest)];
            duration(before) < BRIEF && before.iter().all(|&at| tests[at].file == tests[likeliest].file)
        });
        if comes_soon && (is_quick || reached.company.len() <= 2 * MAX_SCOUTS) { Vec::new() } else { scouts }
    }

    pub fn note_survival(&mut self, mutant: &Mutant, is_shared: bool, has_survived: bool) {
        let place = (mutant.subject.file.clone(), is_shared);
        if has_survived {
            self.lenient.insert(place);
        } else {
            self.lenient.remove(&place);
        }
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
