//! How much a finding matters: what kind it is, times how exposed its file is.

use claimant_workspace::wording::counted;

use crate::atlas::{Atlas, Sheet};
use crate::item::{Class, Item};

/// What a refuted claim weighs. Nothing else is known to be wrong.
pub const REFUTED: f64 = 50.0;
/// A mutant that no test even runs says little beside its neighbours.
pub const UNCOVERED: f64 = 0.7;
pub const SURVIVED: f64 = 1.5;
/// For findings in tests, examples and the like.
const ASIDE: f64 = 0.2;

pub fn weight(class: Class) -> f64 {
    match class {
        Class::Defect | Class::SilentFailure => 6.0,
        Class::Leak => 5.0,
        Class::Unpinned => 3.0,
        Class::Trap => 2.0,
        Class::NoEvidence | Class::Drift => 1.0,
        Class::Debt => 0.3,
    }
}

pub fn of_unvouched(decisions: u32, is_trivial: bool) -> f64 {
    if is_trivial { 0.2 } else { 0.6 * f64::from(1 + decisions.min(24)).sqrt() }
}

/// What the weights of a file's findings are multiplied by.
pub fn exposure(atlas: &Atlas, file: &str) -> f64 {
    let Some(sheet) = atlas.sheet(file) else { return 1.0 };
    let dampened = |count: usize| (count as f64).ln_1p();
    let used = 1.0 + 0.5 * dampened(sheet.used_by + usize::from(sheet.is_offered));
    let changed = 1.0 + 0.35 * dampened(atlas.churn.of_file(file).len());
    let unguarded = 1.0 + 0.5 * (1.0 - sheet.evidence());
    if sheet.is_product { used * changed * unguarded } else { ASIDE }
}

/// The same in words.
pub fn reasons(atlas: &Atlas, sheet: &Sheet, grade: Option<f64>) -> Vec<String> {
    if !sheet.is_product {
        return vec!["it is a test, an example or the like, and so counts for less".into()];
    }
    let (changes, evidence) = (atlas.churn.of_file(&sheet.path).len(), sheet.evidence());
    let reasons = [
        (sheet.used_by > 0).then(|| format!("used by {}", counted(sheet.used_by, "file"))),
        sheet.is_offered.then(|| "part of the public interface".into()),
        (changes > 0)
            .then(|| format!("changed in {changes} of the last {}", counted(atlas.churn.commits, "commit"))),
        (evidence == 0.0).then(|| "no test, claim or grade reaches the file".into()),
        (evidence > 0.0 && evidence < 0.9)
            .then(|| format!("tests and claims reach {:.0}% of the file", (evidence * 100.0).floor())),
        grade.map(|grade| format!("{:.0}% of the file's mutants are noticed", (grade * 100.0).floor())),
    ];
    reasons.into_iter().flatten().collect()
}

/// The n-th gravest counts for 1/√n of its risk, so that many small things do not hide one that is grave.
pub fn of_all<'a>(items: impl IntoIterator<Item = &'a Item>) -> f64 {
    let mut risks: Vec<_> = items.into_iter().map(|item| item.risk).collect();
    risks.sort_by(|one, other| other.total_cmp(one));
    rounded(risks.iter().zip(1..).fold(0.0, |sum, (risk, rank)| sum + risk / f64::from(rank).sqrt()))
}

pub fn rounded(number: f64) -> f64 {
    (number * 100.0).round() / 100.0
}
