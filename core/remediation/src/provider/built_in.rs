//! The fixes that need no model: tests that pin today's behaviour, and the spec's entries.

use std::collections::HashSet;

use claimant_claims::catalog::Catalog;
use claimant_languages::Adapters;
use claimant_map::item::{Class, Item, Source, Work};
use claimant_mutation::graded::{Graded, Tried};
use claimant_mutation::lessons::{Effort, Lesson, learn};
use claimant_mutation::{list_mutants, pin};
use claimant_spec::Homes;
use claimant_workspace::files::{path_within, write_atomically};
use claimant_workspace::progress::Progress;
use claimant_workspace::project::Project;

use crate::exam::Exam;
use crate::worktree::Worktree;

/// `base` and `graded` are of the commit that the worktree holds.
pub fn fix(
    open: &[Item],
    base: &Exam<'_>,
    graded: Option<&Graded>,
    worktree: &Worktree<'_>,
    adapters: &Adapters,
    progress: &dyn Progress,
) -> anyhow::Result<()> {
    if open.iter().any(|item| item.source == Source::Spec) {
        let workspace = worktree.workspace()?;
        let (specs, problems) = Homes::find(&workspace)?.load(&workspace, adapters);
        for spec in problems.or(specs)? {
            claimant_spec::write(&spec)?;
        }
    }
    if open.iter().all(|item| item.class.work() == Work::Mend) {
        return Ok(());
    }
    let workspace = &base.workspace;
    let is_asked = |project: &Project, file: &str| open.iter().any(|item| item.file == project.path_of(file));
    let mut mutants = list_mutants(workspace, adapters, &is_asked)?;
    // Without a grade there are no tests, so every mutant is missed.
    let missed = graded.map(|graded| {
        HashSet::<_>::from_iter(
            graded.mutants.iter().filter(|it| it.outcome().is_missed()).map(|it| &it.mutant.id),
        )
    });
    // A test of code that is known to be wrong would stand in the way of its fix.
    let mut faults = base.sweep()?.items;
    faults.retain(|item| matches!(item.class, Class::Defect | Class::SilentFailure));
    mutants.retain(|tried| {
        tried.suppressed.is_none()
            && missed.as_ref().is_none_or(|missed| missed.contains(&tried.mutant.id))
            && open.iter().any(|item| asks_to_pin(item, tried))
            && !faults.iter().any(|item| is_about(item, tried))
    });
    if mutants.is_empty() {
        return Ok(());
    }
    for catalog in Catalog::load_readable(workspace, adapters).0 {
        for adapter in &adapters.0 {
            let ours = mutants.iter().filter(|it| it.project == catalog.project.name).map(|it| &it.mutant);
            let ours: Vec<_> = ours.filter(|mutant| mutant.subject.language == adapter.name()).collect();
            if ours.is_empty() {
                continue;
            }
            let framework = base.framework(&catalog.project.name, adapter.name());
            let lessons = learn(workspace, &catalog, &ours, framework, Effort::Full, progress)?;
            let differences = ours.iter().zip(&lessons).filter_map(|(mutant, lesson)| match lesson {
                Lesson::Differs(difference) => Some((*mutant, difference)),
                _ => None,
            });
            for draft in pin::draft(&catalog, &Vec::from_iter(differences), framework)? {
                let path = worktree.root().join(catalog.project.path_of(&draft.file));
                write_atomically(&path_within(&worktree.top, &path)?, draft.text.as_bytes())?;
            }
        }
    }
    Ok(())
}

fn is_about(item: &Item, tried: &Tried) -> bool {
    item.file == tried.file && (item.key.is_none() || item.key == tried.mutant.key)
}

fn asks_to_pin(item: &Item, tried: &Tried) -> bool {
    match &item.mutant {
        Some(survivor) => survivor.id == tried.mutant.id,
        None => matches!(item.class, Class::Unpinned | Class::NoEvidence) && is_about(item, tried),
    }
}
