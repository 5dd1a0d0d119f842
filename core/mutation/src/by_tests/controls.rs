//! The lists of tests that the original is known to pass or fail, when they run in just that order.

use std::collections::{BTreeSet, HashMap};
use std::ops::Bound;

use claimant_workspace::testing::Test;

pub struct Controls<'a> {
    tests: &'a [Test],
    /// These passed, and are in an order that every framework keeps. So each vouches for all its beginnings.
    orderly: BTreeSet<Vec<usize>>,
    others: HashMap<Vec<usize>, bool>,
}

impl<'a> Controls<'a> {
    /// All the tests have passed in their natural order.
    pub fn new(tests: &'a [Test]) -> Self {
        Self { tests, orderly: BTreeSet::from([Vec::from_iter(0..tests.len())]), others: HashMap::new() }
    }

    pub fn note(&mut self, list: &[usize], passes: bool) {
        if passes && self.is_orderly(list) {
            self.orderly.insert(list.to_vec());
        } else {
            self.others.insert(list.to_vec(), passes);
        }
    }

    /// Whether a run of these tests passes, with the teardown that ends it.
    pub fn verdict(&self, list: &[usize]) -> Option<bool> {
        self.others.get(list).copied().or(self.orderly.contains(list).then_some(true))
    }

    /// Whether a run that began with these tests has passed.
    pub fn vouches_for(&self, beginning: &[usize]) -> bool {
        let mut later = self.orderly.range::<[usize], _>((Bound::Included(beginning), Bound::Unbounded));
        later.next().is_some_and(|list| list.starts_with(beginning))
    }

    /// Whether each file's tests stand together, in their own order.
    pub fn is_orderly(&self, list: &[usize]) -> bool {
        let file = |at: usize| &self.tests[at].file;
        let mut seen = BTreeSet::new();
        let mut stretches = list.chunk_by(|&one, &other| file(one) == file(other));
        list.is_sorted() || stretches.all(|stretch| stretch.is_sorted() && seen.insert(file(stretch[0])))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_passing_list_in_its_files_order_vouches_for_its_beginnings() {
        let tests = ["a", "a", "a", "b", "b"].map(|file| Test { file: file.into(), ..Test::default() });
        let mut controls = Controls::new(&tests);
        controls.note(&[3, 0, 2], true);
        controls.note(&[2, 1], true);
        controls.note(&[1, 4], false);
        let vouched = [&[0, 1][..], &[3, 0], &[0, 2], &[2], &[1]].map(|list| controls.vouches_for(list));
        assert_eq!(vouched, [true, true, false, false, false]);
        let verdicts = [&[3, 0, 2][..], &[3, 0], &[2, 1], &[1, 4]].map(|list| controls.verdict(list));
        assert_eq!(verdicts, [Some(true), None, Some(true), Some(false)]);
    }
}
