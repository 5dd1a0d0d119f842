//! What an earlier `grade` found, as `coverage` and `show` add it to their reports.

use claimant_mutation::graded::{Totals, Tried};
use claimant_mutation::mutant::Fate;
use serde::Serialize;

use super::json::Score;
use super::text::score;
use crate::report::style::{BOLD, DIM, paint, printable};

pub struct Recalled<'a> {
    mutants: Vec<&'a Tried>,
    by_tests: Option<Totals>,
    by_claims: Option<Totals>,
}

/// Another report, with one more field.
#[derive(Serialize)]
pub struct Beside<R> {
    #[serde(flatten)]
    report: R,
    grade: Option<Scores>,
}

#[derive(Serialize)]
struct Scores {
    by_tests: Option<Score>,
    by_claims: Option<Score>,
}

impl<'a> Recalled<'a> {
    pub fn of(mutants: Vec<&'a Tried>) -> Self {
        let totals = |judged: fn(&Tried) -> Option<&Fate>| {
            let totals: Totals =
                mutants.iter().filter_map(|it| Some(it.in_light_of_lesson(judged(it)?).outcome)).collect();
            (totals.scored() > 0).then_some(totals)
        };
        Self {
            by_tests: totals(|it| it.by_tests.as_ref()),
            by_claims: totals(|it| it.by_claims.as_ref()),
            mutants,
        }
    }

    /// A line for each judge that has graded.
    pub fn scores(&self) -> String {
        let line = |(judge, totals): (&str, Option<Totals>)| {
            Some(format!("Graded by {judge}: {}\n", score(&totals?)))
        };
        [("tests", self.by_tests), ("claims", self.by_claims)].into_iter().filter_map(line).collect()
    }

    /// The scores under a heading, then each mutant that was missed.
    pub fn section(&self) -> String {
        if self.mutants.is_empty() {
            return String::new();
        }
        let missed = self.mutants.iter().filter(|tried| tried.outcome().is_missed()).map(|tried| {
            format!(
                "  {} {}  {}\n",
                tried.outcome().name(),
                printable(&tried.summary()),
                paint(DIM, tried.place())
            )
        });
        format!("\n{}\n{}{}", paint(BOLD, "Mutants"), self.scores(), String::from_iter(missed))
    }

    pub fn beside<R>(&self, report: R) -> Beside<R> {
        let scores =
            Scores { by_tests: self.by_tests.map(Score::from), by_claims: self.by_claims.map(Score::from) };
        Beside { report, grade: (!self.mutants.is_empty()).then_some(scores) }
    }
}
