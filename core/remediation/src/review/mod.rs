//! The reasons to turn a fix down. Its text is read first, so that one which strays or cheats is never run.

mod code;
mod mutants;
mod results;
mod scope;
mod tests;

use std::collections::BTreeSet;

use claimant_ci::policy::Comparison;
use claimant_contract::Span;
use claimant_languages::Adapters;
use claimant_map::item::{Item, Source};
use claimant_map::unit::Unit;
use claimant_syntax::Language;
use claimant_workspace::finding::Finding;
use claimant_workspace::problem::Problems;
use claimant_workspace::project::Workspace;

use crate::exam::Exam;
use crate::fix::Edit;
use crate::state::{Kind, Reason};

pub struct Review<'r> {
    pub unit: &'r Unit,
    /// Its findings that the base has, at their lines there.
    pub open: &'r [Item],
    pub edits: &'r [Edit],
    pub base: &'r Exam<'r>,
    pub adapters: &'r Adapters,
}

impl Review<'_> {
    /// What the changed files show by themselves. `ignored` are those that cannot be committed.
    pub fn of_text(&self, ignored: &[String]) -> Vec<Reason> {
        let ignored = ignored.iter().map(|file| {
            Kind::OutOfScope
                .because(format!("it leaves {file}, which git ignores and `discard` does not list"))
        });
        let of_edit = |edit: &Edit| match (self.trespass(edit), self.language_of(&edit.file)) {
            (Some(reason), _) => vec![reason],
            (None, Some(syntax)) => {
                let harm = [self.harm_to_tests(edit, syntax), self.harm_to_code(edit, syntax)];
                harm.concat()
                    .into_iter()
                    .map(|it| Kind::Weakens.because(format!("{}: {it}", edit.file)))
                    .collect()
            }
            (None, None) => Vec::new(),
        };
        self.edits.iter().flat_map(of_edit).chain(ignored).collect()
    }

    /// What `ci` would show a reviewer: waivers, and claims that are gone or changed.
    pub fn of_policy(&self, workspace: &Workspace, parent: &str) -> Vec<Reason> {
        let comparison = Comparison { workspace, adapters: self.adapters, base: parent };
        let reasons = |found: anyhow::Result<Vec<Finding>>| match found {
            Ok(found) => Vec::from_iter(found.iter().map(|it| Kind::Weakens.because(placed(it)))),
            Err(error) => {
                Problems::from(&error).findings().iter().map(|it| Kind::Breaks.because(placed(it))).collect()
            }
        };
        // Tests cannot be what keeps the claims from being read.
        let claims =
            comparison.claims().or_else(|error| if self.only_tests() { Ok(Vec::new()) } else { Err(error) });
        [comparison.rules(), claims].into_iter().flat_map(reasons).collect()
    }

    pub fn only_tests(&self) -> bool {
        self.edits.iter().all(|edit| self.is_test(&edit.file))
    }

    /// The changed files that hold code, and are not there for tests alone.
    pub fn changed_code(&self) -> BTreeSet<String> {
        self.edits.iter().map(|edit| &edit.file).filter(|file| self.is_code(file)).cloned().collect()
    }

    fn is_code(&self, file: &str) -> bool {
        self.language_of(file).is_some_and(|syntax| !syntax.is_test(file))
    }

    fn is_test(&self, file: &str) -> bool {
        self.language_of(file).is_some_and(|syntax| syntax.is_test(file))
    }

    fn language_of(&self, file: &str) -> Option<&dyn Language> {
        self.adapters.0.iter().map(|adapter| &*adapter.syntax).find(|syntax| syntax.owns(file))
    }

    /// The findings about the file's code. Those of the spec are about its comments.
    fn findings_of(&self, file: &str) -> impl Iterator<Item = &Item> {
        self.open.iter().filter(move |item| item.file == file && item.source != Source::Spec)
    }

    /// Those that lie in these lines of the file, as the base has it.
    fn findings_in(&self, file: &str, span: Span) -> impl Iterator<Item = &Item> {
        self.findings_of(file).filter(move |it| (span.line..=span.end_line).contains(&it.line))
    }
}

fn placed(finding: &Finding) -> String {
    match &finding.place {
        Some(place) => format!("{place}: {}", finding.message),
        None => finding.message.clone(),
    }
}

/// Whether `new` can be made from `old` by insertions alone.
fn only_gains<'t>(mut old: impl Iterator<Item = &'t str>, mut new: impl Iterator<Item = &'t str>) -> bool {
    old.all(|piece| new.any(|other| other == piece))
}
