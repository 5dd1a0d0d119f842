//! A copy of the working tree, in which code can be changed and run. Nothing done there reaches the user's sources.

mod encoding;
mod listing;
#[cfg(target_os = "linux")]
mod sentry;

use std::collections::HashMap;
use std::fs::{self, File, Metadata};
use std::io::{self, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use anyhow::Context;
use tempfile::TempDir;

use self::listing::Kind;
pub use self::listing::Listing;
use crate::project::{Conventions, Project, Workspace};
use crate::{redaction, shutdown};

/// So few are looked at in less time than a watch takes to end.
#[cfg(target_os = "linux")]
const FEW_PATHS: usize = 100;

pub struct Copy {
    listing: Arc<Listing>,
    repository: PathBuf,
    /// The last modification time that was handed out, in seconds.
    clock: AtomicU64,
    /// What [`Self::tidy`] goes back to.
    settled: HashMap<PathBuf, Mark>,
    #[cfg(target_os = "linux")]
    sentry: Option<sentry::Sentry>,
    _folder: TempDir,
}

/// Moves when a file is written to, or a folder's names change.
type Mark = (u64, u64, i64, i64);

/// A file of the copy with another text, until this is dropped.
pub struct Changed<'a> {
    copy: &'a Copy,
    path: PathBuf,
    original: Vec<u8>,
}

impl Copy {
    pub fn of(workspace: &Workspace, conventions: &Conventions) -> anyhow::Result<Self> {
        Self::from_listing(Arc::new(Listing::of(workspace, conventions)?))
    }

    pub fn from_listing(listing: Arc<Listing>) -> anyhow::Result<Self> {
        let folder = tempfile::tempdir_in(shutdown::temporary_folder()?)?;
        // A project may count on the name of its own folder.
        let repository = folder.path().join(listing.repository.file_name().unwrap_or("repository".as_ref()));
        redaction::rename_folder(&repository, ".");
        // It marks the top, so that nothing looks further up.
        fs::create_dir_all(repository.join(".git"))?;
        let copy = Self {
            listing,
            repository,
            clock: AtomicU64::new(0),
            settled: HashMap::new(),
            #[cfg(target_os = "linux")]
            sentry: None,
            _folder: folder,
        };
        for (path, kind) in &copy.listing.entries {
            match copy.place(path, kind) {
                Err(error) if !is_unavailable(&error) => {
                    return Err(error).with_context(|| format!("cannot copy {}", path.display()));
                }
                _ => {}
            }
        }
        Ok(copy)
    }

    pub fn repository(&self) -> &Path {
        &self.repository
    }

    pub fn root_of(&self, project: &Project) -> PathBuf {
        self.repository
            .join(project.root.strip_prefix(&self.listing.repository).unwrap_or(&project.root))
            .components()
            .collect()
    }

    /// Gives one of the project's files this text, in the file's own encoding and line endings.
    pub fn change(&self, project: &Project, file: &str, text: &str) -> anyhow::Result<Changed<'_>> {
        let write = || {
            let path = self.root_of(project).join(file).canonicalize()?;
            if !path.starts_with(&self.repository) {
                return Err(io::Error::other("it is a link to a file outside the copy"));
            }
            let changed = Changed { copy: self, original: fs::read(&path)?, path };
            self.write(&changed.path, &encoding::like(&changed.original, text))?;
            Ok(changed)
        };
        write().with_context(|| format!("cannot change the copy of {file}"))
    }

    /// Takes all that is in the copy now as what belongs there.
    pub fn settle(&mut self) {
        self.settled.clear();
        let (mut pending, mut folders) = (vec![self.repository.clone()], Vec::new());
        while let Some(path) = pending.pop() {
            let Ok(metadata) = path.symlink_metadata() else { continue };
            if metadata.is_dir() && !self.listing.conventions.is_foreign(&path) {
                pending.extend(names_in(&path));
                folders.push(path.clone());
            }
            self.settled.insert(path, mark(&metadata));
        }
        #[cfg(target_os = "linux")]
        if self.settled.len() > FEW_PATHS {
            self.sentry = sentry::Sentry::over(folders);
        }
    }

    /// The settled paths that may have changed.
    fn suspects(&mut self) -> Vec<(&PathBuf, &Mark)> {
        #[cfg(target_os = "linux")]
        match self.sentry.as_ref().and_then(sentry::Sentry::touched) {
            Some(touched) => {
                return touched.iter().filter_map(|path| self.settled.get_key_value(path)).collect();
            }
            None => self.sentry = None,
        }
        self.settled.iter().collect()
    }

    /// Undoes what tests have done to the copy since it was settled, caches aside. Says whether there was anything.
    pub fn tidy(&mut self) -> io::Result<bool> {
        let now = |path: &Path| path.symlink_metadata().ok().as_ref().map(mark);
        let moved = self.suspects().into_iter().filter(|(path, mark)| now(path) != Some(**mark));
        let mut moved: Vec<_> = moved.map(|(path, _)| path.clone()).collect();
        moved.sort();
        let mut was_untidy = false;
        for path in moved {
            was_untidy |= self.restore(&path)?;
            self.settled.extend(now(&path).map(|mark| (path, mark)));
        }
        Ok(was_untidy)
    }

    fn restore(&self, path: &Path) -> io::Result<bool> {
        let inside = path.strip_prefix(&self.repository).unwrap_or(path);
        let is_folder = path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir());
        match self.listing.entries.get(inside) {
            _ if self.listing.conventions.is_foreign(path) => Ok(false),
            Some(Kind::Folder) | None if is_folder => {
                let is_new =
                    |it: &PathBuf| !self.settled.contains_key(it) && !self.listing.conventions.is_foreign(it);
                let new: Vec<_> = names_in(path).filter(is_new).collect();
                new.iter().try_for_each(|path| remove(path))?;
                Ok(!new.is_empty())
            }
            Some(Kind::File)
                if fs::read(path).ok() == fs::read(self.listing.repository.join(inside)).ok() =>
            {
                Ok(false)
            }
            Some(kind) => {
                remove(path).and_then(|()| self.place(inside, kind))?;
                if *kind == Kind::File {
                    File::open(path)?.set_modified(self.tick())?;
                }
                Ok(true)
            }
            None => Ok(false),
        }
    }

    fn place(&self, inside: &Path, kind: &Kind) -> io::Result<()> {
        let (from, to) = (self.listing.repository.join(inside), self.repository.join(inside));
        match kind {
            Kind::Folder => fs::create_dir_all(to),
            Kind::Installed | Kind::Bulky => symlink(from, to),
            // A target inside the repository is relative to its top, and any other is absolute.
            Kind::Link(target) => symlink(self.repository.join(target), to),
            Kind::File => {
                let (mut original, mut copy) = (File::open(from)?, File::create_new(to)?);
                let metadata = original.metadata()?;
                io::copy(&mut original, &mut copy)?;
                copy.set_permissions(PermissionsExt::from_mode(metadata.mode() | 0o600))?;
                copy.set_modified(metadata.modified()?)
            }
        }
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        // Truncating to nothing first would make some file systems flush to disk.
        let mut file = File::options().write(true).open(path)?;
        file.write_all(bytes)?;
        file.set_len(bytes.len() as u64)?;
        file.set_modified(self.tick())
    }

    /// A whole second that is later than now, and than any before. Compiled code is often reused by that alone.
    fn tick(&self) -> SystemTime {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        self.clock.fetch_max(now, Ordering::Relaxed);
        SystemTime::UNIX_EPOCH + Duration::from_secs(self.clock.fetch_add(1, Ordering::Relaxed) + 1)
    }
}

impl Drop for Changed<'_> {
    fn drop(&mut self) {
        // It fails only if a test has removed the file, which `tidy` mends.
        let _ = self.copy.write(&self.path, &self.original);
    }
}

/// A file that has gone, or that the user may not read, is one that their tests cannot read either.
fn is_unavailable(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied)
}

fn mark(metadata: &Metadata) -> Mark {
    (metadata.ino(), metadata.len(), metadata.mtime(), metadata.mtime_nsec())
}

fn names_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Ok(metadata) if metadata.is_dir() => fs::remove_dir_all(path),
        Ok(_) => fs::remove_file(path),
        Err(_) => Ok(()),
    }
}
