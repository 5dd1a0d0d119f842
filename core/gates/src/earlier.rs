//! Tells which alarms were there before, in a baseline or at a commit.

use std::collections::{BTreeMap, HashMap, HashSet};

use crate::baseline::Entry;
use crate::rules::Alarm;

pub(crate) struct Compared {
    /// For each alarm.
    pub is_old: Vec<bool>,
    /// The entries that no alarm answers to.
    pub unmatched: Vec<Entry>,
}

/// Each entry answers for one alarm, the first of its like. `is_gone` and `is_new` say which files a rename can join.
pub(crate) fn compare(
    mut earlier: Vec<Entry>,
    alarms: &[Alarm],
    is_gone: impl Fn(&str) -> bool,
    is_new: impl Fn(&str) -> bool,
) -> Compared {
    let moves = renames(&earlier, alarms, is_gone, is_new);
    for entry in &mut earlier {
        if let Some(now) = moves.get(&entry.file) {
            entry.file.clone_from(now);
        }
    }
    let mut waiting: HashMap<_, Vec<usize>> = HashMap::new();
    for (at, entry) in earlier.iter().enumerate() {
        waiting.entry((&entry.file, &entry.gate, &entry.subject)).or_default().push(at);
    }
    let is_old = alarms
        .iter()
        .map(|it| waiting.get_mut(&(&it.file, &it.gate, &it.subject)).and_then(Vec::pop).is_some());
    let is_old = is_old.collect();
    let mut unmatched: Vec<_> = waiting.into_values().flatten().map(|at| earlier[at].clone()).collect();
    unmatched.sort();
    Compared { is_old, unmatched }
}

/// A file that is gone has become a new one if most of its findings are there, and no other file on either side
/// fits as well. Between equals, the path that ends the same way wins.
fn renames(
    earlier: &[Entry],
    alarms: &[Alarm],
    is_gone: impl Fn(&str) -> bool,
    is_new: impl Fn(&str) -> bool,
) -> HashMap<String, String> {
    let mut gone: BTreeMap<&str, HashSet<_>> = BTreeMap::new();
    for entry in earlier.iter().filter(|entry| is_gone(&entry.file)) {
        gone.entry(&entry.file).or_default().insert((&entry.gate, &entry.subject));
    }
    if gone.is_empty() {
        return HashMap::new();
    }
    let listed: HashSet<_> = earlier.iter().map(|entry| &entry.file).collect();
    let mut holders: HashMap<_, HashSet<&str>> = HashMap::new();
    for alarm in alarms.iter().filter(|alarm| !listed.contains(&alarm.file) && is_new(&alarm.file)) {
        holders.entry((&alarm.gate, &alarm.subject)).or_default().insert(&alarm.file);
    }
    let mut suitors: BTreeMap<&str, Vec<_>> = BTreeMap::new();
    for (old, findings) in &gone {
        let mut shared: BTreeMap<&str, usize> = BTreeMap::new();
        for new in findings.iter().filter_map(|finding| holders.get(finding)).flatten() {
            *shared.entry(new).or_default() += 1;
        }
        let likely = shared.into_iter().filter(|(_, count)| count * 2 > findings.len());
        if let Some((fit, new)) =
            sole_best(likely.map(|(new, count)| ((count, common_ending(old, new)), new)).collect())
        {
            suitors.entry(new).or_default().push((fit, *old));
        }
    }
    suitors
        .into_iter()
        .filter_map(|(new, olds)| Some((sole_best(olds)?.1.to_owned(), new.to_owned())))
        .collect()
}

fn common_ending(one: &str, other: &str) -> usize {
    one.rsplit('/').zip(other.rsplit('/')).take_while(|(one, other)| one == other).count()
}

fn sole_best<Fit: Ord>(mut scored: Vec<(Fit, &str)>) -> Option<(Fit, &str)> {
    scored.sort();
    let best = scored.pop()?;
    scored.last().is_none_or(|second| second.0 < best.0).then_some(best)
}
