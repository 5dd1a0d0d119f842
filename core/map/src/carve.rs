//! Groups findings into units: by file and kind of work, and along functions where that is too much to review.

use std::collections::BTreeMap;

use claimant_workspace::cache::digest;
use claimant_workspace::wording::{counted, listed};

use crate::atlas::subsystem_of;
use crate::item::{Class, Item};
use crate::risk;
use crate::unit::{Size, Unit};

/// One test kills several mutants, so a mutant takes a third of the effort of any other finding.
const EFFORT_OF_FINDING: usize = 3;
/// In findings. A unit with more is split, unless they are all in one function.
const MOST: usize = 12;
const ID_LENGTH: usize = 10;

/// The findings of one function, or those outside any.
type Group = Vec<Item>;

/// `items` are by file and line. `context` says why a file matters. The riskiest comes first.
pub fn carve(items: Vec<Item>, context: impl Fn(&str) -> Vec<String>) -> Vec<Unit> {
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    items
        .into_iter()
        .for_each(|item| by_file.entry((item.file.clone(), item.class.work())).or_default().push(item));
    let mut units = Vec::new();
    for ((file, work), items) in by_file {
        for (at, piece) in divide(by_function(items)).into_iter().enumerate() {
            // The first keeps the id that the whole file would have, and the others go by their first function.
            let id = unit_id(&(&file, work, piece[0][0].key.as_ref().filter(|_| at > 0)));
            let mut unit = assemble(id, piece.into_iter().flatten().collect());
            unit.reasons.extend(context(&file));
            units.push(unit);
        }
    }
    units.sort_by(|one, other| other.risk.total_cmp(&one.risk));
    units
}

pub fn unit_id(identity: &impl serde::Serialize) -> String {
    digest(identity)[..ID_LENGTH].to_owned()
}

/// In the order of their first findings.
pub fn by_function(items: Vec<Item>) -> Vec<Group> {
    let (mut groups, mut positions) = (Vec::<Group>::new(), BTreeMap::new());
    for item in items {
        let at = *positions.entry((item.file.clone(), item.key.clone())).or_insert(groups.len());
        groups.resize_with(groups.len().max(at + 1), Vec::new);
        groups[at].push(item);
    }
    groups
}

fn effort(items: &[Item]) -> usize {
    items
        .iter()
        .map(
            |item| if item.class == Class::Unpinned && item.mutant.is_some() { 1 } else { EFFORT_OF_FINDING },
        )
        .sum()
}

/// Cuts near the middle, before the function whose name has the least hash, so that a cut stays where it is when
/// findings come and go.
fn divide(mut groups: Vec<Group>) -> Vec<Vec<Group>> {
    let total: usize = groups.iter().map(|group| effort(group)).sum();
    let mut before = 0;
    let cuts = groups.windows(2).zip(1..).map(|(pair, at)| {
        before += effort(&pair[0]);
        let lopsidedness = (total / 4).saturating_sub(before.min(total - before));
        (lopsidedness, digest(&pair[1][0].key), at)
    });
    let Some((.., at)) = (total > MOST * EFFORT_OF_FINDING).then(|| cuts.min()).flatten() else {
        return vec![groups];
    };
    let later = groups.split_off(at);
    let mut pieces = divide(groups);
    pieces.extend(divide(later));
    pieces
}

/// A unit of these findings, of which there is at least one.
pub fn assemble(id: String, mut findings: Vec<Item>) -> Unit {
    findings.sort_by(|one, other| one.order().cmp(&other.order()));
    let mut files: Vec<_> = findings.iter().map(|item| item.file.clone()).collect();
    files.dedup();
    let size = match effort(&findings).div_ceil(EFFORT_OF_FINDING) {
        ..=3 => Size::S,
        4..=8 => Size::M,
        _ => Size::L,
    };
    let mut gravest_first: Vec<_> = findings.iter().collect();
    gravest_first.sort_by(|one, other| other.risk.total_cmp(&one.risk));
    Unit {
        id,
        title: title(&gravest_first, &files),
        risk: risk::of_all(&findings),
        reasons: tally(&gravest_first),
        size,
        subsystem: subsystem_of(&files[0]).to_owned(),
        scope: Vec::new(),
        note: None,
        files,
        findings,
    }
}

fn title(gravest_first: &[&Item], files: &[String]) -> String {
    let class = gravest_first[0].class;
    let action = match class {
        Class::Defect => "Fix",
        Class::SilentFailure => "Surface the failures of",
        Class::Leak => "Stop the leaks of",
        Class::Trap => "Defuse",
        Class::Unpinned => "Pin",
        Class::NoEvidence => "Test",
        Class::Drift => "Renew the evidence for",
        Class::Debt => "Tidy",
    };
    let mut seen = foldhash::HashSet::default();
    let alike = gravest_first.iter().filter(|item| item.class == class);
    let names: Vec<_> =
        alike.filter_map(|item| item.key.as_deref()).filter(|key| seen.insert(*key)).map(short).collect();
    let files: Vec<_> = files.iter().map(|file| file.rsplit('/').next().unwrap_or(file)).collect();
    if names.is_empty() {
        format!("{action} {}", listed(&files, 2))
    } else {
        format!("{action} {} in {}", listed(&names, 2), listed(&files, 2))
    }
}

/// A function's own name, after that of its class.
fn short(key: &str) -> &str {
    let mut starts = key.rmatch_indices('.').map(|(dot, _)| &key[dot + 1..]).chain([key]);
    let own = starts.next().unwrap_or(key);
    starts
        .next()
        .filter(|longer| longer.trim_start_matches('_').starts_with(char::is_uppercase))
        .unwrap_or(own)
}

/// Such as `2 surviving mutants`, for each kind of finding.
fn tally(gravest_first: &[&Item]) -> Vec<String> {
    let mut kinds: Vec<(String, usize)> = Vec::new();
    for kind in gravest_first.iter().map(|item| item.kind()) {
        match kinds.iter_mut().find(|(known, _)| *known == kind) {
            Some((_, count)) => *count += 1,
            None => kinds.push((kind, 1)),
        }
    }
    kinds.into_iter().map(|(kind, count)| counted(count, &kind)).collect()
}
