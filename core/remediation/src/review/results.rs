//! Tests, claims, gates and the spec after a fix, against the same before it.

use std::collections::{BTreeSet, HashSet};

use claimant_ci::report::Part;
use claimant_mutation::graded::Graded;
use claimant_workspace::finding::{Finding, Severity};

use super::{Review, placed};
use crate::exam::{Exam, Ran};
use crate::state::{Kind, Reason};

/// The rule of a finding that says why a check could not run. Its text may hold a temporary path.
const COULD_NOT_RUN: &str = "could-not-run";

impl Review<'_> {
    pub fn of_results(&self, fixed: &Exam<'_>) -> Vec<Reason> {
        let mut reasons = self.of_tests(fixed);
        if fixed.scenarios < self.base.scenarios {
            reasons.push(Kind::Weakens.because("fewer of the spec's scenarios are tagged on tests"));
        }
        let absent = Part::empty("");
        for part in &fixed.checks {
            let earlier = self.base.checks.iter().find(|it| it.findings.source == part.findings.source);
            reasons.extend(regressions(earlier.unwrap_or(&absent), part));
        }
        reasons
    }

    /// What was already wrong at the base, and so says nothing of the fix.
    pub fn blind_spots(&self) -> Vec<String> {
        let ran = self.base.ran();
        let broken: usize = self.base.tests.iter().map(|it| it.survey.broken.len()).sum();
        let failing = broken + ran.values().filter(|it| it.test.failure.is_some()).count();
        let incomplete = self.base.checks.iter().filter(|part| !part.complete);
        let mut spots: Vec<_> = incomplete
            .map(|it| format!("`{}` could not run in full, even before the fix", it.findings.source))
            .collect();
        if failing > 0 {
            spots.push(format!("{failing} of the tests failed before the fix, and say nothing of it"));
        } else if ran.is_empty() {
            spots.push("no test ran before the fix".to_owned());
        }
        spots
    }

    fn of_tests(&self, fixed: &Exam<'_>) -> Vec<Reason> {
        let (before, after) = (self.base.ran(), fixed.ran());
        let mut reasons = Vec::new();
        let was_broken: HashSet<_> =
            self.base.tests.iter().flat_map(|it| &it.survey.broken).map(|it| &it.0).collect();
        for (name, why) in fixed.tests.iter().flat_map(|it| &it.survey.broken) {
            if !was_broken.contains(name) {
                reasons.push(Kind::Breaks.because(format!("`{name}` does not load: {}", last_line(why))));
            }
        }
        let is_explained = !reasons.is_empty();
        for key @ (_, id) in BTreeSet::from_iter(before.keys().chain(after.keys())) {
            let failure = |ran: Option<&Ran<'_>>| ran.and_then(|it| it.test.failure.clone());
            let (was, is) = (before.get(key), after.get(key));
            reasons.extend(match (was, is, failure(is)) {
                (_, _, Some(why)) if failure(was).is_none() => {
                    Some(Kind::Breaks.because(format!("the test `{id}` fails: {}", last_line(&why))))
                }
                (Some(_), None, _) if !is_explained => {
                    Some(Kind::Weakens.because(format!("the test `{id}` no longer runs")))
                }
                (Some(was), Some(is), None)
                    if !was.reached.is_empty() && is.reached.is_empty() && !is.test.opaque =>
                {
                    Some(Kind::Weakens.because(format!("the test `{id}` no longer runs any of the code")))
                }
                _ => None,
            });
        }
        reasons
    }

    /// The test files that the fix adds or extends must be run, and be about `files`, of which `graded` is.
    pub fn of_added_tests(
        &self,
        fixed: &Exam<'_>,
        files: &BTreeSet<String>,
        graded: Option<&Graded>,
    ) -> Vec<Reason> {
        if !fixed.tests.iter().all(|recording| recording.shows_each_test()) {
            return Vec::new();
        }
        let killers: HashSet<_> =
            graded.iter().flat_map(|it| &it.mutants).filter_map(|it| it.fate().cause).collect();
        let has_code = files.iter().any(|file| self.is_code(file));
        let is_about_them = |ran: &&Ran<'_>| {
            !has_code
                || ran.reached.is_empty()
                || !ran.reached.is_disjoint(files)
                || killers.contains(&ran.test.id)
        };
        let all = fixed.ran();
        let stray = |file: &String| {
            let own: Vec<_> = all.values().filter(|ran| ran.file == *file).collect();
            match own.iter().any(is_about_them) {
                true => None,
                false if own.is_empty() => Some(format!("{file}: no test of it is run")),
                false => Some(format!("{file}: it tests other code than the unit's")),
            }
        };
        let added =
            self.edits.iter().filter(|edit| !edit.texts()[1].trim().is_empty()).map(|edit| &edit.file);
        let added = added.filter(|file| self.is_test(file) && !self.unit.covers(file));
        added.filter_map(stray).map(|why| Kind::OutOfScope.because(why)).collect()
    }
}

fn regressions(before: &Part, after: &Part) -> Vec<Reason> {
    let source = &after.findings.source;
    let failures = |part: &Part| part.findings.found.iter().filter(|it| it.rule == COULD_NOT_RUN).count();
    let runs_less = failures(after) > failures(before);
    let known: HashSet<_> = before.findings.found.iter().map(|it| &it.fingerprint).collect();
    let is_new = |it: &&Finding| {
        it.severity != Severity::Note
            && !known.contains(&it.fingerprint)
            && (it.rule != COULD_NOT_RUN || runs_less)
    };
    let new = after.findings.found.iter().filter(is_new);
    new.map(|it| Kind::Breaks.because(format!("new in `{source}`: {} [{}]", placed(it), it.rule))).collect()
}

fn last_line(text: &str) -> &str {
    text.trim().lines().next_back().unwrap_or_default().trim()
}
