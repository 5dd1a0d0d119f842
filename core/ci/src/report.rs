//! What a run found, in the form that is printed, saved by a shard, and merged.

use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::finding::{Finding, Findings, Severity};
use claimant_workspace::problem::{Problem, Problems};
use claimant_workspace::shard::Shard;
use serde::{Deserialize, Serialize};

use crate::base::Base;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    /// The version of claimant that wrote it.
    pub claimant: String,
    pub commit: Option<String>,
    /// A hash of the edits to tracked files, if there are any.
    pub uncommitted: Option<String>,
    /// The folder that its paths are from, as seen from the top of the repository.
    #[serde(default)]
    pub folder: String,
    pub base: Option<Base>,
    pub shard: Option<Shard>,
    pub parts: Vec<Part>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Part {
    #[serde(flatten)]
    pub findings: Findings,
    /// False if some of it could not run.
    pub complete: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mutants: Option<Tally>,
}

/// A minimum applies to all the mutants together, so shards count and only the whole is judged.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub noticed: usize,
    pub scored: usize,
    /// As a percentage.
    pub min: Option<f64>,
}

impl Tally {
    pub(crate) fn and(self, other: Self) -> Self {
        let min = self.min.or(other.min);
        Self { noticed: self.noticed + other.noticed, scored: self.scored + other.scored, min }
    }

    fn percent(self) -> Option<f64> {
        (self.scored > 0).then(|| 100.0 * self.noticed as f64 / self.scored as f64)
    }

    fn shortfall(self) -> Option<Finding> {
        let min = self.min.filter(|&min| self.percent().is_some_and(|percent| percent < min))?;
        let Self { noticed, scored, .. } = self;
        let message = format!(
            "{noticed} of the {scored} mutants of the changed code were noticed, which is under {min}%"
        );
        Some(Finding::new(Severity::Error, "score", None, "", message))
    }
}

impl Part {
    pub fn of(findings: Findings) -> Self {
        Self { findings, complete: true, mutants: None }
    }

    pub fn empty(source: &str) -> Self {
        Self::of(Findings { source: source.to_owned(), ..Findings::default() })
    }

    pub fn despite(mut self, problems: Problems) -> Self {
        self.complete &= problems.0.is_empty();
        self.findings.found.extend(problems.findings());
        self
    }

    pub fn conclusion(&self) -> Conclusion {
        match self.complete {
            true => {
                Conclusion::passed_if(self.findings.found.iter().all(|it| it.severity != Severity::Error))
            }
            false => Conclusion::CouldNotRun,
        }
    }
}

impl Report {
    /// Puts it in the one order that a whole run and merged shards share.
    pub(crate) fn settled(mut self) -> Self {
        for Part { findings: Findings { found, passed, .. }, mutants, .. } in &mut self.parts {
            found.extend(mutants.filter(|_| self.shard.is_none()).and_then(Tally::shortfall));
            found.sort_by(|one, other| (one.severity, one).cmp(&(other.severity, other)));
            // A prerequisite is checked by every shard that needs it.
            found.dedup();
            passed.sort();
            passed.dedup();
        }
        if self.shard.is_none() && self.judges_nothing() {
            let problem = Problem::new("there is no claim to verify, and no other check runs")
                .help("`claimant suggest --write` drafts some");
            let last = self.parts.pop().map(|verify| verify.despite(problem.into()));
            self.parts.extend(last);
        }
        self
    }

    /// Only the whole can tell, since a shard may well have no claims.
    fn judges_nothing(&self) -> bool {
        let is_idle = |it: &Findings| it.source == "verify" && it.found.is_empty() && it.passed.is_empty();
        self.parts.last().is_some_and(|part| is_idle(&part.findings))
            && self.conclusion() == Conclusion::Passed
    }

    pub fn findings(&self) -> Vec<Findings> {
        self.parts.iter().map(|part| part.findings.clone()).collect()
    }

    pub fn conclusion(&self) -> Conclusion {
        let has = |conclusion| self.parts.iter().any(|part| part.conclusion() == conclusion);
        if has(Conclusion::CouldNotRun) {
            Conclusion::CouldNotRun
        } else {
            Conclusion::passed_if(!has(Conclusion::Failed))
        }
    }
}
