//! A commit, checked out in the temporary folder with the user's installed packages.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::Context;
use claimant_workspace::project::{Conventions, OWN_FOLDER, Workspace};
use claimant_workspace::shutdown;
use claimant_workspace::snapshot::link_installed;
use tempfile::TempDir;

use crate::repository::{Repository, git};

/// Tells ours from the user's own worktrees.
const LOCK_REASON: &str = "claimant remediate";

pub struct Worktree<'a> {
    pub top: PathBuf,
    repository: &'a Repository,
    present: &'a Workspace,
    conventions: &'a Conventions,
    /// Git's folder for it. The file that points there may not outlast a provider.
    git_folder: String,
    folder: TempDir,
}

/// What a provider has left.
pub struct Capture {
    pub tree: String,
    /// The new files that git will not commit, from the top.
    pub ignored: Vec<String>,
}

impl<'a> Worktree<'a> {
    pub fn add(
        repository: &'a Repository,
        present: &'a Workspace,
        conventions: &'a Conventions,
        commit: &str,
    ) -> anyhow::Result<Self> {
        let folder = tempfile::Builder::new()
            .prefix(shutdown::WORKTREE_PREFIX)
            .tempdir_in(shutdown::temporary_folder()?)?;
        // A project may count on the name of its own folder.
        let top = folder.path().join(repository.top.file_name().unwrap_or("repository".as_ref()));
        let mut worktree = Self { top, repository, present, conventions, git_folder: String::new(), folder };
        let alive = shutdown::uninterrupted();
        let path = worktree.top.to_string_lossy();
        repository.git(&[
            "worktree",
            "add",
            "-q",
            "--detach",
            "--lock",
            "--reason",
            LOCK_REASON,
            &path,
            commit,
        ])?;
        drop(alive);
        worktree.git_folder = git(&worktree.top, &["rev-parse", "--absolute-git-dir"])?;
        // It marks the workspace's root, whatever the commit holds.
        fs::create_dir_all(worktree.root().join(OWN_FOLDER))?;
        link_installed(present, conventions, &worktree.top).context("cannot link the installed packages")?;
        Ok(worktree)
    }

    /// Removes those that a killed run has left. No other run may be at work.
    pub fn remove_abandoned(repository: &Repository) -> anyhow::Result<()> {
        let fact = format!("locked {LOCK_REASON}");
        let listed = repository.worktrees()?;
        listed.iter().filter(|it| it.facts.contains(&fact)).try_for_each(|it| remove(repository, &it.path))
    }

    pub fn root(&self) -> PathBuf {
        self.top.join(self.present.prefix()).components().collect()
    }

    /// The top of the user's own checkout.
    pub fn origin(&self) -> &Path {
        &self.repository.top
    }

    /// A folder beside it, which goes when it does.
    pub fn scratch(&self) -> anyhow::Result<PathBuf> {
        let scratch = self.folder.path().join(".claimant-scratch");
        fs::create_dir_all(&scratch)?;
        Ok(scratch)
    }

    /// As its files are now.
    pub fn workspace(&self) -> anyhow::Result<Workspace> {
        let mut workspace = Workspace::open(&self.root(), self.conventions)?;
        workspace.projects.iter_mut().for_each(|project| project.copy_of = Some(self.repository.top.clone()));
        Ok(workspace)
    }

    pub fn git(&self, args: &[&str]) -> anyhow::Result<String> {
        let top = self.top.to_string_lossy();
        self.repository
            .git(&[&["-C", &top, "--git-dir", &self.git_folder, "--work-tree", &top], args].concat())
    }

    /// Whether its `HEAD` has ever been at the commit.
    pub fn has_visited(&self, commit: &str) -> anyhow::Result<bool> {
        let visited =
            self.git(&["rev-parse", "HEAD"])? + &self.git(&["rev-list", "--walk-reflogs", "HEAD", "--"])?;
        Ok(visited.contains(commit))
    }

    /// Takes the files as they are on disk, whatever has been staged or committed since `parent`. Caches and
    /// installed packages are left out, as are the new files that `is_discarded` names by their path from the top.
    pub fn capture(&self, parent: &str, is_discarded: impl Fn(&str) -> bool) -> anyhow::Result<Capture> {
        self.git(&["read-tree", parent])?;
        self.git(&["add", "--update"])?;
        let others = |options: &[&str]| {
            let listed =
                self.git(&[&["ls-files", "-z", "--others", "--exclude-standard"], options].concat())?;
            let files =
                listed.split_terminator('\0').filter(|it| !self.is_by_product(it) && !is_discarded(it));
            anyhow::Ok(Vec::from_iter(files.map(str::to_owned)))
        };
        // A folder is listed only if it is another repository.
        let (mut ignored, new): (Vec<_>, Vec<_>) = others(&[])?.into_iter().partition(|it| it.ends_with('/'));
        ignored.extend(others(&["--ignored"])?);
        if !new.is_empty() {
            let list = self.scratch()?.join("new");
            fs::write(&list, new.join("\0"))?;
            self.git(&["add", "--pathspec-file-nul", "--pathspec-from-file", &list.to_string_lossy()])?;
        }
        Ok(Capture { tree: self.git(&["write-tree"])?, ignored })
    }

    fn is_by_product(&self, file: &str) -> bool {
        let ignores_itself = |folder: &Path| {
            fs::read_to_string(folder.join(".gitignore")).is_ok_and(|rules| rules.lines().any(|it| it == "*"))
                && folder.file_name().is_some_and(|name| name.as_bytes().starts_with(b".") || name == "cache")
        };
        let path = self.top.join(file);
        let mut within = path.ancestors().take_while(|folder| *folder != self.top);
        within.any(|folder| self.conventions.is_foreign(folder) || ignores_itself(folder))
    }
}

impl Drop for Worktree<'_> {
    fn drop(&mut self) {
        // The next run removes what this cannot.
        let _ = remove(self.repository, &self.top.to_string_lossy());
    }
}

/// The files go first, since git refuses to remove a worktree that has been damaged.
fn remove(repository: &Repository, path: &str) -> anyhow::Result<()> {
    if Path::new(path).exists() {
        fs::remove_dir_all(path).with_context(|| format!("cannot remove the worktree {path}"))?;
    }
    repository.git(&["worktree", "remove", "--force", "--force", path]).map(drop)
}
