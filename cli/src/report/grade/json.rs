//! Mutants and their outcomes as JSON.

use claimant_mutation::graded::{Graded, LineCoverage, Pinning, Totals, Tried};
use claimant_mutation::lessons::Difference;
use claimant_mutation::mutant::{Fate, Outcome};
use claimant_mutation::prove::{Limit, Proved};
use serde::Serialize;

#[derive(Serialize)]
pub struct Grade<'a> {
    mutants: Vec<Mutant<'a>>,
    #[serde(flatten)]
    score: Score,
    min: Option<f64>,
    passed: bool,
    line_coverage: Option<LineCoverage>,
    files: Vec<File<'a>>,
    suppressed: Vec<Suppressed<'a>>,
    reused: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pinned: Option<&'a Pinning>,
}

#[derive(Serialize)]
pub struct Score {
    totals: Totals,
    score: Option<f64>,
}

#[derive(Serialize)]
struct File<'a> {
    file: &'a str,
    #[serde(flatten)]
    score: Score,
    line_coverage: Option<&'a LineCoverage>,
}

#[derive(Serialize)]
struct Change<'a> {
    id: &'a str,
    project: &'a str,
    file: &'a str,
    line: u32,
    column: usize,
    end_line: u32,
    /// Offsets in bytes of UTF-8, with `\n` for each line ending and no byte order mark.
    start: u32,
    end: u32,
    key: Option<&'a str>,
    operator: &'a str,
    original: &'a str,
    replacement: &'a str,
}

#[derive(Serialize)]
struct Mutant<'a> {
    #[serde(flatten)]
    change: Change<'a>,
    #[serde(flatten)]
    fate: Fate,
    by_tests: Option<Outcome>,
    by_claims: Option<Outcome>,
    difference: Option<&'a Difference>,
}

#[derive(Serialize)]
struct Suppressed<'a> {
    #[serde(flatten)]
    change: Change<'a>,
    reason: Option<&'a str>,
}

#[derive(Serialize)]
pub struct Proof<'a> {
    mutants: Vec<Flipped<'a>>,
    #[serde(flatten)]
    score: Score,
    passed: bool,
    suppressed: usize,
}

#[derive(Serialize)]
struct Flipped<'a> {
    #[serde(flatten)]
    mutant: Mutant<'a>,
    limit: &'a str,
    compared: Option<&'a str>,
    value: Option<&'a str>,
    pinned: bool,
}

impl From<Totals> for Score {
    fn from(totals: Totals) -> Self {
        Self { totals, score: totals.score() }
    }
}

pub fn graded(graded: &Graded) -> Grade<'_> {
    let file =
        |(file, totals)| File { file, score: Score::from(totals), line_coverage: graded.lines.get(file) };
    let suppressed = |tried| Suppressed { change: change(tried), reason: tried.suppressed.as_deref() };
    Grade {
        mutants: graded.mutants.iter().map(mutant).collect(),
        score: graded.totals().into(),
        min: graded.min,
        passed: graded.totals().meets(graded.min),
        line_coverage: graded.line_coverage(),
        files: graded.totals_by_file().into_iter().map(file).collect(),
        suppressed: graded.suppressed.iter().map(suppressed).collect(),
        reused: graded.reused,
        pinned: graded.pinning.as_ref(),
    }
}

pub fn proved(proved: &Proved) -> Proof<'_> {
    Proof {
        mutants: proved.limits.iter().map(flipped).collect(),
        score: Totals::from_iter(proved.limits.iter().map(|limit| limit.tried.outcome())).into(),
        passed: proved.limits.iter().all(Limit::is_pinned),
        suppressed: proved.suppressed,
    }
}

fn flipped(limit: &Limit) -> Flipped<'_> {
    Flipped {
        mutant: mutant(&limit.tried),
        limit: &limit.threshold.limit,
        compared: limit.threshold.compared.as_deref(),
        value: limit.threshold.value.as_deref(),
        pinned: limit.is_pinned(),
    }
}

fn mutant(tried: &Tried) -> Mutant<'_> {
    Mutant {
        change: change(tried),
        fate: tried.fate(),
        by_tests: tried.by_tests.as_ref().map(|fate| fate.outcome),
        by_claims: tried.by_claims.as_ref().map(|fate| fate.outcome),
        difference: tried.difference(),
    }
}

fn change(tried: &Tried) -> Change<'_> {
    let (mutant, mutation) = (&tried.mutant, &tried.mutant.mutation);
    Change {
        id: &mutant.id,
        project: &tried.project,
        file: &tried.file,
        line: mutant.span.line,
        column: tried.position(mutation.start).1,
        end_line: mutant.span.end_line,
        start: mutation.start,
        end: mutation.end,
        key: mutant.key.as_deref(),
        operator: &mutation.operator,
        original: mutant.original(),
        replacement: &mutation.replacement,
    }
}
