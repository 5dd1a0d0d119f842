//! The result of grading: each mutant with what became of it, and the sums.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;

use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::finding::{Finding, Findings, Severity};
use claimant_workspace::problem::Place;
use claimant_workspace::project::{Project, Workspace};
use claimant_workspace::redaction::redact;
use serde::{Deserialize, Serialize};

use crate::census;
use crate::lessons::{Difference, Lesson};
use crate::mutant::{Fate, Mutant, Outcome};

const MAX_QUOTED: usize = 60;

#[derive(Debug, Default)]
pub struct Graded {
    /// By project, file and position.
    pub mutants: Vec<Tried>,
    /// They are not tried, and count for nothing.
    pub suppressed: Vec<Tried>,
    /// For each mutated file whose lines the tests recorded, by its path from the workspace's root.
    pub lines: BTreeMap<String, LineCoverage>,
    /// The least score that passes, as a percentage.
    pub min: Option<f64>,
    /// How many of the outcomes were known from an earlier run.
    pub reused: usize,
    pub pinning: Option<Pinning>,
}

#[derive(Clone, Debug)]
pub struct Tried {
    pub mutant: Mutant,
    /// Its project's name.
    pub project: String,
    /// From the workspace's root.
    pub file: String,
    pub by_tests: Option<Fate>,
    pub by_claims: Option<Fate>,
    pub lesson: Option<Lesson>,
    /// The reason that a comment gives for not trying it.
    pub suppressed: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct LineCoverage {
    pub covered: usize,
    pub executable: usize,
}

/// What `--pin` did.
#[derive(Debug, Serialize)]
pub struct Pinning {
    /// Each file that was written, from the workspace's root, with how many tests it gained.
    pub written: BTreeMap<String, usize>,
    /// Each file that was not, with the reason.
    pub refused: BTreeMap<String, String>,
    pub score_before: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Totals {
    pub killed: usize,
    pub survived: usize,
    pub timeout: usize,
    pub uncovered: usize,
    pub equivalent: usize,
    pub error: usize,
}

impl Outcome {
    pub fn name(self) -> &'static str {
        match self {
            Self::Killed => "killed",
            Self::Survived => "survived",
            Self::Timeout => "timeout",
            Self::Uncovered => "uncovered",
            Self::Equivalent => "equivalent",
            Self::Error => "error",
        }
    }

    pub fn is_noticed(self) -> bool {
        matches!(self, Self::Killed | Self::Timeout)
    }

    /// Whether it counts against the score.
    pub fn is_missed(self) -> bool {
        matches!(self, Self::Survived | Self::Uncovered)
    }
}

impl Fate {
    pub(crate) fn because(outcome: Outcome, cause: impl Into<String>) -> Self {
        Self { outcome, cause: Some(redact(&cause.into())) }
    }

    /// Of two fates of one mutant, the one that weighs less stands.
    pub(crate) fn weight(&self) -> usize {
        use Outcome::*;
        [Killed, Timeout, Equivalent, Survived, Error].iter().take_while(|it| **it != self.outcome).count()
    }
}

impl Tried {
    pub(crate) fn new(mutant: Mutant, project: &Project) -> Self {
        let (project, file) = (project.name.clone(), project.path_of(&mutant.subject.file));
        Self { mutant, project, file, by_tests: None, by_claims: None, lesson: None, suppressed: None }
    }

    /// What the tests and the claims together made of it.
    pub fn fate(&self) -> Fate {
        let fate = self.by_tests.iter().chain(&self.by_claims).min_by_key(|fate| fate.weight());
        fate.map_or_else(
            || Fate::because(Outcome::Error, "it was not tried"),
            |fate| self.in_light_of_lesson(fate),
        )
    }

    /// One judge's fate for it, unless it is proven that there was nothing to notice.
    pub fn in_light_of_lesson(&self, fate: &Fate) -> Fate {
        match &self.lesson {
            Some(Lesson::Equivalent(route)) if fate.outcome.is_missed() => {
                Fate::because(Outcome::Equivalent, route)
            }
            _ => fate.clone(),
        }
    }

    pub fn outcome(&self) -> Outcome {
        self.fate().outcome
    }

    pub fn place(&self) -> Place {
        Place::new(&self.file, self.mutant.span.line)
    }

    /// An input that tells it from the original.
    pub fn difference(&self) -> Option<&Difference> {
        match &self.lesson {
            Some(Lesson::Differs(difference)) => Some(difference),
            _ => None,
        }
    }

    /// The line and the column of an offset in its source, both from 1.
    pub fn position(&self, offset: u32) -> (u32, usize) {
        let start = self.lines_around().start;
        let before = &self.mutant.subject.source[start..offset as usize];
        let column = before.rsplit('\n').next().unwrap_or(before).encode_utf16().count() + 1;
        (self.mutant.span.line + before.matches('\n').count() as u32, column)
    }

    /// The bytes of the whole lines that it changes.
    pub fn lines_around(&self) -> Range<usize> {
        let (source, mutation) = (&self.mutant.subject.source, &self.mutant.mutation);
        let (start, end) = (mutation.start as usize, mutation.end as usize);
        source[..start].rfind('\n').map_or(0, |at| at + 1)
            ..source[end..].find('\n').map_or(source.len(), |at| end + at)
    }

    /// Such as "`<` becomes `<=`".
    pub fn summary(&self) -> String {
        let quote = |code: &str| {
            let code = Vec::from_iter(code.split_whitespace()).join(" ");
            let cut = code.char_indices().nth(MAX_QUOTED).map(|(at, _)| format!("{}…", &code[..at]));
            format!("`{}`", cut.unwrap_or(code))
        };
        format!("{} becomes {}", quote(self.mutant.original()), quote(&self.mutant.mutation.replacement))
    }
}

impl FromIterator<Outcome> for Totals {
    fn from_iter<I: IntoIterator<Item = Outcome>>(outcomes: I) -> Self {
        let mut totals = Self::default();
        for outcome in outcomes {
            *match outcome {
                Outcome::Killed => &mut totals.killed,
                Outcome::Survived => &mut totals.survived,
                Outcome::Timeout => &mut totals.timeout,
                Outcome::Uncovered => &mut totals.uncovered,
                Outcome::Equivalent => &mut totals.equivalent,
                Outcome::Error => &mut totals.error,
            } += 1;
        }
        totals
    }
}

impl Totals {
    pub fn noticed(&self) -> usize {
        self.killed + self.timeout
    }

    /// How many count towards the score.
    pub fn scored(&self) -> usize {
        self.noticed() + self.survived + self.uncovered
    }

    /// From 0 to 1. None if no mutant counts.
    pub fn score(&self) -> Option<f64> {
        (self.scored() > 0).then(|| self.noticed() as f64 / self.scored() as f64)
    }

    pub fn meets(&self, min: Option<f64>) -> bool {
        self.scored() == 0
            || min.is_none_or(|min| (100 * self.noticed()) as f64 / self.scored() as f64 >= min)
    }
}

impl Graded {
    pub fn totals(&self) -> Totals {
        self.mutants.iter().map(Tried::outcome).collect()
    }

    pub fn totals_by_file(&self) -> Vec<(&str, Totals)> {
        let files = self.mutants.chunk_by(|one, other| one.file == other.file);
        files.map(|file| (file[0].file.as_str(), file.iter().map(Tried::outcome).collect())).collect()
    }

    /// The mutants in these files and folders, which are from where claimant was started. All, if none is given.
    pub fn within(&self, workspace: &Workspace, paths: &[PathBuf]) -> Vec<&Tried> {
        let roots = census::resolve(workspace, paths).unwrap_or_default();
        let is_within =
            |it: &&Tried| roots.iter().any(|root| workspace.root.join(&it.file).starts_with(root));
        self.mutants.iter().filter(|tried| paths.is_empty() || is_within(tried)).collect()
    }

    /// `key` may have its language before it.
    pub fn of_function(&self, project: &str, key: &str) -> Vec<&Tried> {
        let is_its = |tried: &&Tried| {
            let key = key.strip_prefix(&format!("{}:", tried.mutant.subject.language)).unwrap_or(key);
            tried.project == project && tried.mutant.key.as_deref() == Some(key)
        };
        self.mutants.iter().filter(is_its).collect()
    }

    /// None if no lines were recorded, as when the tests are a command.
    pub fn line_coverage(&self) -> Option<LineCoverage> {
        self.lines.values().copied().reduce(|sum, file| LineCoverage {
            covered: sum.covered + file.covered,
            executable: sum.executable + file.executable,
        })
    }

    pub fn conclusion(&self) -> Conclusion {
        Conclusion::passed_if(self.totals().meets(self.min))
    }

    pub fn findings(&self) -> Findings {
        let missed = |tried: &Tried| {
            let what = match tried.outcome() {
                Outcome::Survived => "nothing notices if",
                Outcome::Uncovered => "nothing runs the code where",
                _ => return None,
            };
            let (Mutant { id, mutation, .. }, message) =
                (&tried.mutant, format!("{what} {}", tried.summary()));
            let finding =
                Finding::new(Severity::Warning, &mutation.operator, Some(tried.place()), id, message);
            Some(Finding { help: tried.difference().map(|it| it.assertion.clone()), ..finding })
        };
        let mut found: Vec<_> = self.mutants.iter().filter_map(missed).collect();
        let (totals, mut passed) = (self.totals(), Vec::new());
        match self.min.filter(|_| !totals.meets(self.min)) {
            Some(min) => {
                let (noticed, scored) = (totals.noticed(), totals.scored());
                let message = format!(
                    "{noticed} of {scored} mutants are noticed, which is below the minimum of {min}%"
                );
                found.push(Finding::new(Severity::Error, "score", None, "", message));
            }
            None => passed.push("score".to_owned()),
        }
        Findings { source: "grade".into(), found, passed }
    }
}
