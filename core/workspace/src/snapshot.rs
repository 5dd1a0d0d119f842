//! A workspace as it was at a git revision, in a temporary folder. Neither the working tree nor git's own files change.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{OpenOptionsExt, symlink};
use std::path::{Component, Path};

use anyhow::Context;
use tempfile::TempDir;

use crate::git::{Entry, Git};
use crate::problem::Problem;
use crate::project::{Conventions, OWN_FOLDER, Workspace};
use crate::shutdown;

const SYMBOLIC_LINK: u32 = 0o120_000;

pub struct Snapshot {
    pub commit: String,
    /// Its root is the same folder of the repository as that of the workspace it was taken from.
    pub workspace: Workspace,
    _folder: TempDir,
}

impl Snapshot {
    /// Holds the repository's files that are `wanted`, whose paths are from its top. Installed packages, which no
    /// commit holds, are linked in from the working tree.
    pub fn take(
        present: &Workspace,
        conventions: &Conventions,
        revision: &str,
        wanted: impl Fn(&Entry) -> bool,
    ) -> anyhow::Result<Self> {
        let repository = &present.projects[0].repository;
        let git = Git::at(repository).ok_or_else(|| {
            Problem::new(format!(
                "{} is not in a git repository, so there is no `{revision}`",
                present.root.display()
            ))
        })?;
        let commit = git.commit(revision)?;
        let mut entries = git.tree(&commit)?;
        entries.retain(|entry| stays_inside(&entry.path) && wanted(entry));
        let contents = git.contents(&entries.iter().map(|entry| entry.object.clone()).collect::<Vec<_>>())?;

        let folder = tempfile::tempdir_in(shutdown::temporary_folder()?)?;
        let root = folder.path().join(present.root.strip_prefix(repository)?);
        let fill = || {
            // These mark the top of the repository and the workspace's root, whatever the commit held.
            fs::create_dir(folder.path().join(".git"))?;
            fs::create_dir_all(root.join(OWN_FOLDER))?;
            write_all(folder.path(), &entries, &contents)?;
            link_installed(present, conventions, folder.path())
        };
        fill().with_context(|| format!("cannot copy the files of `{revision}`"))?;
        let mut workspace = Workspace::open(&root, conventions)
            .map_err(|problem| Problem::new(format!("at `{revision}`: {problem}")))?;
        workspace.projects.iter_mut().for_each(|project| project.copy_of = Some(repository.clone()));
        Ok(Self { commit, workspace, _folder: folder })
    }
}

fn stays_inside(path: &str) -> bool {
    Path::new(path)
        .components()
        .all(|part| matches!(part, Component::Normal(name) if !name.eq_ignore_ascii_case(".git")))
}

/// Folders come first and no file is opened twice, so nothing is ever written through a link.
fn write_all(top: &Path, entries: &[Entry], contents: &[Option<Vec<u8>>]) -> io::Result<()> {
    let folders: BTreeSet<_> = entries.iter().filter_map(|entry| Path::new(&entry.path).parent()).collect();
    folders.iter().try_for_each(|folder| fs::create_dir_all(top.join(folder)))?;
    for (entry, content) in entries.iter().zip(contents) {
        let content =
            content.as_ref().ok_or_else(|| io::Error::other(format!("git does not have {}", entry.path)))?;
        let path = top.join(&entry.path);
        let written = if entry.mode == SYMBOLIC_LINK {
            symlink(OsStr::from_bytes(content), path)
        } else {
            let file = OpenOptions::new().write(true).create_new(true).mode(entry.mode & 0o777).open(path);
            file.and_then(|mut file| file.write_all(content))
        };
        // Two names may be one on a disk that ignores case.
        written.or_else(
            |error| if error.kind() == io::ErrorKind::AlreadyExists { Ok(()) } else { Err(error) },
        )?;
    }
    Ok(())
}

/// Links the folders of installed packages into the copy of the repository at `top`.
pub fn link_installed(present: &Workspace, conventions: &Conventions, top: &Path) -> io::Result<()> {
    let repository = &present.projects[0].repository;
    let above = present.projects.iter().flat_map(|project| project.root.ancestors());
    for folder in above.filter_map(|folder| folder.strip_prefix(repository).ok()).collect::<BTreeSet<_>>() {
        let copy = top.join(folder);
        if !copy.canonicalize().is_ok_and(|real| real == copy) {
            continue;
        }
        for entry in fs::read_dir(repository.join(folder))?.flatten() {
            let link = copy.join(entry.file_name());
            if conventions.holds_packages(&entry.path()) && link.symlink_metadata().is_err() {
                symlink(entry.path(), link)?;
            }
        }
    }
    Ok(())
}
