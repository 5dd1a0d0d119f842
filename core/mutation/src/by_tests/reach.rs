//! Which tests a change to some lines can affect. Tests go by their position in the natural order.

use std::collections::{BTreeSet, HashMap};

use claimant_contract::Span;
use claimant_workspace::testing::{Lines, Survey, Test};

use super::baseline::Baseline;
use crate::graded::LineCoverage;

/// How many of the tests that follow a mutant's own also run, to see what it leaves behind.
const BYSTANDERS: usize = 16;
/// In a suite of no more tests than this, those may be in any file.
const SMALL_SUITE: usize = 32;

type Line<'a> = (&'a str, u32);

pub struct Reach<'a> {
    tests: &'a [Test],
    executable: &'a Lines,
    covering: HashMap<Line<'a>, Vec<usize>>,
    /// None for all.
    shared: HashMap<Line<'a>, Option<BTreeSet<usize>>>,
    opaque: Vec<usize>,
    /// The last test that needs all those before it.
    last_dependent: Option<usize>,
    dependent: BTreeSet<usize>,
}

#[derive(Debug, PartialEq)]
pub struct Reached {
    /// The tests that were seen to run the lines.
    pub covering: BTreeSet<usize>,
    /// All that may be affected, with the company that they need, in natural order. Empty if none runs the lines.
    pub company: Vec<usize>,
    pub is_shared: bool,
    /// False if it is only that opaque tests may run them.
    pub is_loaded: bool,
}

impl<'a> Reach<'a> {
    pub fn new(baseline: &'a Baseline) -> Self {
        let Survey { tests, executable, .. } = &baseline.natural;
        let positions: HashMap<_, _> =
            tests.iter().enumerate().map(|(at, test)| (test.id.as_str(), at)).collect();
        let mut shared: HashMap<_, Option<BTreeSet<_>>> = HashMap::new();
        for group in &baseline.natural.shared {
            for line in lines(&group.ran) {
                match (shared.entry(line).or_insert(Some(BTreeSet::new())), &group.tests) {
                    (Some(known), Some(more)) => known.extend(more),
                    (known, _) => *known = None,
                }
            }
        }
        let covering = coverage(tests.iter().enumerate());
        let mut opaque: BTreeSet<_> = (0..tests.len()).filter(|&at| tests[at].opaque).collect();
        let dependent = match &baseline.reversed {
            Some(reversed) => {
                let passed = reversed.tests.iter().filter(|test| test.failure.is_none());
                let passed: Vec<_> =
                    passed.filter_map(|test| Some((*positions.get(test.id.as_str())?, test))).collect();
                opaque.extend(passed.iter().filter(|(_, test)| test.opaque).map(|(at, _)| at));
                // What runs for whichever test comes first is remembered for the rest.
                shared.extend(wavering(&covering, &passed).into_iter().map(|line| (line, None)));
                for line in reversed.shared.iter().flat_map(|group| lines(&group.ran)) {
                    shared.entry(line).or_insert(None);
                }
                baseline.dependent.iter().filter_map(|id| positions.get(id.as_str()).copied()).collect()
            }
            None => BTreeSet::from_iter(0..tests.len()),
        };
        let (opaque, last_dependent) = (Vec::from_iter(opaque), dependent.last().copied());
        Self { tests, executable, covering, shared, opaque, last_dependent, dependent }
    }

    pub fn of(&self, file: &str, span: Span) -> Reached {
        let recorded = self.executable.get(file);
        let (mut covering, mut affected, mut is_shared) = (BTreeSet::new(), BTreeSet::new(), false);
        // Lines that could not have been recorded may have run at any time.
        let mut affects_all = recorded
            .is_some_and(|lines| lines.range(span.line..=span.end_line.max(span.line)).next().is_none());
        for line in (span.line..=span.end_line).map(|line| (file, line)) {
            covering.extend(self.covering.get(&line).into_iter().flatten());
            match self.shared.get(&line) {
                Some(Some(tests)) => affected.extend(tests),
                Some(None) => affects_all = true,
                None => continue,
            }
            is_shared = true;
        }
        affected.extend(&covering);
        if affects_all {
            affected.extend(0..self.tests.len());
        }
        let is_loaded = !affected.is_empty();
        affected.extend(&self.opaque);
        Reached {
            covering,
            company: self.accompany(affected),
            is_shared: is_shared || affects_all || !is_loaded,
            is_loaded,
        }
    }

    /// These tests, and all that follow one of them while the file stays loaded.
    pub fn with_all_later(&self, file: &str, tests: &[usize]) -> Vec<usize> {
        let is_loaded_once = self.shared.iter().any(|((of, _), tests)| *of == file && tests.is_none());
        let (mut begun, tests) = (BTreeSet::new(), BTreeSet::from_iter(tests));
        let follows = |at: &usize| {
            let scope = (!is_loaded_once).then(|| &self.tests[*at].file);
            begun.extend(tests.contains(at).then_some(scope));
            begun.contains(&scope)
        };
        (0..self.tests.len()).filter(follows).collect()
    }

    pub fn opaque(&self) -> Vec<usize> {
        self.accompany(self.opaque.iter().copied().collect())
    }

    /// Whether the test passes out of its natural order.
    pub fn stands_alone(&self, test: usize) -> bool {
        !self.dependent.contains(&test)
    }

    /// None unless the file was loaded where its lines could be seen.
    pub fn line_coverage(&self, file: &str) -> Option<LineCoverage> {
        let lines = self.executable.get(file)?;
        let has_run = |line: &&u32| {
            self.covering.contains_key(&(file, **line)) || self.shared.contains_key(&(file, **line))
        };
        Some(LineCoverage { covered: lines.iter().filter(has_run).count(), executable: lines.len() })
    }

    /// Adds the tests that may see what these leave behind.
    fn accompany(&self, mut tests: BTreeSet<usize>) -> Vec<usize> {
        let Some(&first) = tests.first() else { return Vec::new() };
        let distance = |at: usize| {
            let before = *tests.range(..=at).next_back()?;
            let is_near = self.tests.len() <= SMALL_SUITE || self.tests[before].file == self.tests[at].file;
            (before != at && is_near).then_some((at - before, at))
        };
        let bystanders: BTreeSet<_> = (first..self.tests.len()).filter_map(distance).collect();
        tests.extend(bystanders.iter().take(BYSTANDERS).map(|(_, at)| at));
        if let Some(last) = self.last_dependent.filter(|&last| last >= first) {
            tests.extend(0..=last);
        }
        tests.into_iter().collect()
    }
}

fn lines(ran: &Lines) -> impl Iterator<Item = Line<'_>> {
    ran.iter().flat_map(|(file, lines)| lines.iter().map(move |line| (file.as_str(), *line)))
}

fn coverage<'a>(tests: impl Iterator<Item = (usize, &'a Test)>) -> HashMap<Line<'a>, Vec<usize>> {
    let mut covering: HashMap<_, Vec<_>> = HashMap::new();
    for (at, test) in tests {
        lines(&test.ran).for_each(|line| covering.entry(line).or_default().push(at));
    }
    covering.values_mut().for_each(|tests| tests.sort_unstable());
    covering
}

/// The lines that some test ran in one order and not in the other.
fn wavering<'a>(natural: &HashMap<Line<'a>, Vec<usize>>, reversed: &[(usize, &'a Test)]) -> Vec<Line<'a>> {
    let compared: BTreeSet<_> = reversed.iter().map(|(at, _)| *at).collect();
    let reversed = coverage(reversed.iter().copied());
    let differs = |line: &&Line<'a>| {
        let before = natural.get(*line).into_iter().flatten().filter(|at| compared.contains(at));
        !before.eq(reversed.get(*line).into_iter().flatten())
    };
    natural.keys().chain(reversed.keys()).filter(differs).copied().collect()
}
