//! Tests of today's behaviour that kill the survivors.

use std::collections::{BTreeMap, HashMap};
use std::{fs, io};

use anyhow::Context;
use claimant_claims::catalog::Catalog;
use claimant_syntax::pin::{Assertion, Need, Style, Test};

use crate::lessons::Difference;
use crate::mutant::Mutant;

pub struct Pinned {
    /// From the project's root.
    pub file: String,
    /// All of it: the tests that it held before, then the new ones.
    pub text: String,
    pub new_tests: usize,
}

/// The test files to write. Nothing is written here.
pub fn draft(
    catalog: &Catalog<'_>,
    differences: &[(&Mutant, &Difference)],
    framework: Option<&str>,
) -> anyhow::Result<Vec<Pinned>> {
    let mut by_subject: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (mutant, difference) in differences {
        by_subject.entry((&mutant.subject.language, &difference.called.0)).or_default().push(*difference);
    }
    let mut drafts: BTreeMap<String, Pinned> = BTreeMap::new();
    for ((language, subject), mut differences) in by_subject {
        let Some(syntax) = catalog.adapters.named(language).map(|adapter| &*adapter.syntax) else { continue };
        let Some(pinner) = syntax.pinner() else { continue };
        let style = Style::of(&catalog.index, syntax, subject, framework);
        let file = pinner.file(&style);
        let mut draft = drafts.remove(&file).map_or_else(|| as_it_is(catalog, &file), Ok)?;
        differences.sort_by_key(|difference| &difference.called.1);
        let new = new_assertions(&draft.text, &differences);
        let tests: Vec<_> = new.iter().map(|(subject, assertion)| Test { subject, assertion }).collect();
        if !tests.is_empty() {
            let extended = pinner.extend(&draft.text.replace("\r\n", "\n"), &tests, &style);
            draft.text = if draft.text.contains("\r\n") { extended.replace('\n', "\r\n") } else { extended };
            draft.new_tests += tests.len();
        }
        drafts.insert(file, draft);
    }
    Ok(drafts.into_values().filter(|draft| draft.new_tests > 0).collect())
}

fn as_it_is(catalog: &Catalog<'_>, file: &str) -> anyhow::Result<Pinned> {
    let text = match fs::read_to_string(catalog.project.root.join(file)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        read => read.with_context(|| format!("cannot add tests to {}", catalog.project.path_of(file)))?,
    };
    Ok(Pinned { file: file.to_owned(), text, new_tests: 0 })
}

/// Those that the text lacks, each once, with the name of what it calls.
fn new_assertions<'d>(text: &str, differences: &[&'d Difference]) -> Vec<(&'d str, Assertion)> {
    let unindented =
        |code: &str| code.lines().map(|line| format!("\n{}", line.trim())).collect::<String>() + "\n";
    let (mut held, mut origins, mut new) = (unindented(text), HashMap::new(), Vec::new());
    for Difference { assertion, called, needs, .. } in differences {
        // One file of tests cannot give one name to two things.
        let mut fits = |need: &'d Need| match need {
            Need::Name { file, local, .. } => *origins.entry(local).or_insert(file) == file,
            Need::Module(_) => true,
        };
        if !held.contains(&unindented(assertion)) && needs.iter().all(&mut fits) {
            held += &unindented(assertion);
            new.push((
                called.1.as_str(),
                Assertion { code: assertion.clone(), needs: needs.iter().cloned().collect() },
            ));
        }
    }
    new
}
