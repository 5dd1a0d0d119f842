//! `grade --pin`: writing the drafted tests, once they have passed on the code as it is.

use std::collections::BTreeMap;
use std::path::Path;

use claimant_workspace::files::{path_within, write_atomically};
use claimant_workspace::project::Workspace;
use claimant_workspace::redaction::redact;

use crate::batch::{Batch, Run};
use crate::by_tests::{self, Host};
use crate::grade::{Options, grade};
use crate::graded::{Graded, Pinning, Tried};
use crate::pin::{self, Pinned};

/// Gives the grade that the code has with the new tests.
pub fn pin(run: &Run<'_>, before: Graded) -> anyhow::Result<Graded> {
    let mut pinning =
        Pinning { written: BTreeMap::new(), refused: BTreeMap::new(), score_before: before.totals().score() };
    for project in &run.workspace.projects {
        for adapter in &run.adapters.0 {
            let mut batch = Batch::open(project, adapter);
            let taught = before.mutants.iter().filter(|tried| batch.holds(tried));
            let differences: Vec<_> =
                taught.filter_map(|it: &Tried| Some((&it.mutant, it.difference()?))).collect();
            if differences.is_empty() {
                continue;
            }
            batch.rest_on(run.workspace, run.adapters, run.settings, &run.ground, Some(&run.choice))?;
            let drafts = pin::draft(run.catalog_of(project)?, &differences, batch.framework())?;
            let host = batch.hosts.iter().find(|host| project.root.starts_with(&host.project.root));
            for draft in drafts.iter().filter(|draft| draft.new_tests > 0) {
                let (path, shown) = (project.root.join(&draft.file), project.path_of(&draft.file));
                match refusal(run, &batch, host, draft, &path) {
                    Some(why) => drop(pinning.refused.insert(shown, why)),
                    None => {
                        write_atomically(&path, draft.text.as_bytes())?;
                        pinning.written.insert(shown, draft.new_tests);
                    }
                }
            }
        }
    }
    let after = if pinning.written.is_empty() { before } else { grade_again(run, &pinning)? };
    Ok(Graded { pinning: Some(pinning), ..after })
}

fn refusal(
    run: &Run<'_>,
    batch: &Batch<'_>,
    host: Option<&Host<'_>>,
    draft: &Pinned,
    path: &Path,
) -> Option<String> {
    let Some(host) = host else { return Some("its project has no tests to run it with".into()) };
    // The copy has the same links, so this comes before anything is written there.
    if path.is_symlink() || path_within(&batch.project.repository, path).is_err() {
        return Some("it is a link, or lies behind one that leads out of the repository".into());
    }
    let checked = by_tests::check_new_file(run, host, batch.project, &draft.file, &draft.text);
    checked.err().map(|error| redact(&format!("{error:#}")))
}

fn grade_again(run: &Run<'_>, pinning: &Pinning) -> anyhow::Result<Graded> {
    let workspace = Workspace::open(&run.workspace.start, &run.adapters.conventions())?;
    let mut options = Options { pin: false, force: false, ..run.options.clone() };
    if !options.tests.is_empty() {
        options.tests.extend(pinning.written.keys().map(|file| workspace.root.join(file)));
    }
    grade(&workspace, run.adapters, &options, run.progress)
}
