//! A change, as seen from the spec's root.

use std::path::Path;

use claimant_syntax::decode;
use claimant_workspace::changes::Changes;
use claimant_workspace::git::Git;
use claimant_workspace::problem::Problem;

use crate::Spec;
use crate::layout::{absolute, relative};

pub(crate) struct Change<'a> {
    /// Of the whole repository, by paths from the spec's root.
    pub lines: Changes,
    root: &'a Path,
    repository: &'a Path,
    git: Git<'a>,
}

impl<'a> Change<'a> {
    /// Since the revision, or else since the default branch was left.
    pub fn since(spec: &'a Spec, revision: Option<&str>) -> anyhow::Result<Self> {
        let root = spec.root();
        let top = root.ancestors().find(|folder| folder.join(".git").exists());
        let (repository, git) = top.and_then(|top| Some((top, Git::at(top)?))).ok_or_else(|| {
            Problem::new(format!("{} is not a git repository", root.display()))
                .help("a change is measured from a commit, so run `git init` and make one")
        })?;
        let revision = revision.map_or_else(|| git.default_base(), |named| Ok(named.to_owned()))?;
        let Changes { base, files } = Changes::since(&git, &revision)?;
        let files =
            files.into_iter().map(|(file, it)| (relative(root, &repository.join(file)), it)).collect();
        Ok(Self { lines: Changes { base, files }, root, repository, git })
    }

    /// The text that each file had at the base, if it was there.
    pub fn before(&self, files: &[&str]) -> anyhow::Result<Vec<Option<String>>> {
        let in_repository = |file| relative(self.repository, &absolute(self.root, file));
        let objects: Vec<_> =
            files.iter().map(|file| format!("{}:{}", self.lines.base, in_repository(file))).collect();
        Ok(self.git.contents(&objects)?.into_iter().map(|bytes| bytes.map(decode)).collect())
    }
}
