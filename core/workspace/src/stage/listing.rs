//! What a copy of the working tree holds: all that tests may read, whether or not git ignores it.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use ignore::WalkBuilder;

use super::names_in;
use crate::basis::{changed_at, stamp};
use crate::cache::digest;
use crate::project::{Conventions, OWN_FOLDER, Workspace};

/// An ignored file or folder that holds more than either of these is linked, not copied.
const MAX_IGNORED_FILES: usize = 5000;
const MAX_IGNORED_BYTES: u64 = 64 * 1024 * 1024;
/// A larger file counts by its change time, which no program can set back.
const MAX_HASHED_BYTES: u64 = 1024 * 1024;

pub struct Listing {
    pub(super) repository: PathBuf,
    pub(super) conventions: Conventions,
    /// By path from the repository's top, so each folder comes before what it holds.
    pub(super) entries: BTreeMap<PathBuf, Kind>,
}

#[derive(PartialEq)]
pub(super) enum Kind {
    Folder,
    File,
    Link(PathBuf),
    /// A folder of installed packages.
    Installed,
    Bulky,
}

impl Listing {
    pub fn of(workspace: &Workspace, conventions: &Conventions) -> anyhow::Result<Self> {
        let repository = workspace.projects[0].repository.clone();
        let mut listing = Self { repository, conventions: conventions.clone(), entries: BTreeMap::new() };
        let unignored = listing.unignored();
        let mut pending: Vec<_> = names_in(&listing.repository).map(|path| (path, false)).collect();
        while let Some((path, is_weighed)) = pending.pop() {
            // What holds the workspace is copied, even if the repository ignores it.
            let is_ignored = !unignored.contains(&path) && !workspace.root.starts_with(&path);
            let Some(kind) = listing.kind_of(&path, is_ignored, is_weighed) else { continue };
            if kind == Kind::Folder {
                pending.extend(names_in(&path).map(|inner| (inner, is_ignored)));
            }
            listing.entries.insert(path.strip_prefix(&listing.repository)?.to_owned(), kind);
        }
        Ok(listing)
    }

    /// Hashes of all that it holds: first of what lies outside claimant's own folders, then of what lies in them.
    pub fn digests(&self) -> [String; 2] {
        let is_own = |path: &Path| path.iter().any(|part| part == OWN_FOLDER);
        [false, true].map(|own| {
            let entries = self
                .entries
                .iter()
                .filter(|(path, kind)| is_own(path) == own && !(own && **kind == Kind::Folder));
            let states = entries.map(|(path, kind)| (path.to_string_lossy(), self.state(path, kind)));
            digest(&states.collect::<Vec<_>>())
        })
    }

    /// Whether none of its files has changed since then.
    pub fn is_steady(&self, since: SystemTime) -> bool {
        let mut files = self.entries.iter().filter(|(_, kind)| **kind == Kind::File);
        files.all(|(path, _)| self.repository.join(path).metadata().is_ok_and(|it| changed_at(&it) < since))
    }

    fn unignored(&self) -> HashSet<PathBuf> {
        let conventions = self.conventions.clone();
        let mut walker = WalkBuilder::new(&self.repository);
        walker.hidden(false).git_global(false).ignore(false).require_git(false);
        walker.filter_entry(move |entry| {
            let is_folder = entry.file_type().is_some_and(|kind| kind.is_dir());
            entry.file_name() != ".git" && !(is_folder && conventions.is_foreign(entry.path()))
        });
        walker.build().flatten().map(ignore::DirEntry::into_path).collect()
    }

    /// None for what is left out. `is_weighed` says that it lies in an ignored folder that was found to be small.
    fn kind_of(&self, path: &Path, is_ignored: bool, is_weighed: bool) -> Option<Kind> {
        let (name, kind) = (path.file_name()?.to_string_lossy(), path.symlink_metadata().ok()?.file_type());
        if name == ".git" || path.ends_with(Path::new(OWN_FOLDER).join("cache")) {
            None
        } else if kind.is_symlink() {
            let target = path.canonicalize().ok()?;
            Some(Kind::Link(target.strip_prefix(&self.repository).unwrap_or(&target).to_owned()))
        } else if kind.is_dir() && self.conventions.is_foreign(path) {
            self.conventions.holds_packages(path).then_some(Kind::Installed)
        } else if is_ignored && !is_weighed && is_bulky(path) {
            (!name.contains("cache")).then_some(Kind::Bulky)
        } else if kind.is_dir() {
            Some(Kind::Folder)
        } else {
            kind.is_file().then_some(Kind::File)
        }
    }

    fn state(&self, inside: &Path, kind: &Kind) -> String {
        let path = self.repository.join(inside);
        match kind {
            Kind::Folder => "folder".into(),
            // A suite's footing stands for these.
            Kind::Installed => "installed".into(),
            Kind::Link(target) if target.is_relative() || self.conventions.is_foreign(&path) => {
                target.to_string_lossy().into_owned()
            }
            Kind::Link(_) | Kind::Bulky => {
                let mut stamps: Vec<_> = all_below(&path).map(|entry| stamp(entry.path())).collect();
                stamps.sort();
                digest(&stamps)
            }
            Kind::File => {
                let metadata = path.metadata().ok().filter(|metadata| metadata.len() <= MAX_HASHED_BYTES);
                let hash = |mode: u32| Some(format!("{mode}:{}", blake3::hash(&fs::read(&path).ok()?)));
                metadata
                    .and_then(|metadata| hash(metadata.mode()))
                    .or_else(|| stamp(&path))
                    .unwrap_or_default()
            }
        }
    }
}

fn all_below(path: &Path) -> impl Iterator<Item = ignore::DirEntry> + use<> {
    WalkBuilder::new(path).standard_filters(false).build().flatten()
}

fn is_bulky(path: &Path) -> bool {
    let mut bytes = 0;
    all_below(path).enumerate().any(|(count, entry)| {
        bytes += entry.metadata().map_or(0, |metadata| metadata.len());
        count > MAX_IGNORED_FILES || bytes > MAX_IGNORED_BYTES
    })
}
