//! Spares vitest the compiling of a mutant, wherever its code can be drafted from the original's.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use claimant_workspace::testing::Change;

use super::messages::{Code, Draft, Setup};
use crate::runtime::Compiled;

pub(super) struct Drafter {
    root: PathBuf,
    /// Where the draft is left.
    path: PathBuf,
    /// By file, its original and the pipeline that compiled it.
    originals: HashMap<String, (Compiled, String)>,
}

impl Drafter {
    pub(super) fn new(setup: &Setup) -> Self {
        Self { root: setup.root.clone(), path: setup.scratch.join("draft.js"), originals: HashMap::new() }
    }

    /// The file whose compiled code should be reported, if it has yet to be seen.
    pub(super) fn wanted(&self, change: &Change<'_>) -> Option<PathBuf> {
        (!self.originals.contains_key(change.file)).then(|| self.root.join(change.file))
    }

    pub(super) fn draft(&self, change: &Change<'_>) -> Option<Draft> {
        let (original, pipeline) = self.originals.get(change.file)?;
        fs::write(&self.path, original.draft(change.source)?).ok()?;
        Some(Draft { file: self.root.join(change.file), pipeline: pipeline.clone(), path: self.path.clone() })
    }

    /// A worker may never be given the original, so its code is drafted back from a mutant's.
    pub(super) fn learn(&mut self, change: &Change<'_>, original: &str, Code { text, pipeline }: Code) {
        let file = Path::new(change.file);
        let code = Compiled::new(file, change.source, text).and_then(|mutant| mutant.draft(original));
        if let Some(compiled) = code.and_then(|code| Compiled::new(file, original, code)) {
            self.originals.insert(change.file.to_owned(), (compiled, pipeline));
        }
    }
}
