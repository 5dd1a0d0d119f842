//! What a result rests on outside claimant, and whether all of that is still as it was.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, Metadata};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, SystemTime};

use claimant_contract::Observed;
use serde::{Deserialize, Serialize};

use crate::cache::digest;
use crate::contents::{hash, hash_anywhere, hash_installed};
use crate::project::{OWN_FOLDER, Project};
use crate::runtime::Footing;

/// The state of some paths and environment variables, each as a hash. A path in the repository is kept as one from
/// its top, so that a basis can hold in another checkout.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Basis {
    paths: BTreeMap<PathBuf, String>,
    examined: BTreeMap<PathBuf, String>,
    variables: BTreeMap<String, String>,
    whole_environment: Option<String>,
}

impl Basis {
    pub fn paths(&self, repository: &Path) -> impl Iterator<Item = PathBuf> {
        self.paths.keys().chain(self.examined.keys()).map(|path| repository.join(path))
    }
}

/// Takes and checks the bases of one project, during one run.
pub struct Surveyor<'a> {
    project: &'a Project,
    started: SystemTime,
    /// The states that have been worked out, by absolute path.
    known: Mutex<HashMap<PathBuf, String>>,
}

impl<'a> Surveyor<'a> {
    /// `started` must be before any source was read.
    pub fn new(project: &'a Project, started: SystemTime) -> Self {
        Self { project, started, known: Mutex::default() }
    }

    /// A hash of what all the project's results rest on: claimant itself, the file list and the footing.
    pub fn foundation(&self, footing: &Footing) -> String {
        let program = std::env::current_exe().map(|program| self.state(&program)).ok();
        let paths: Vec<_> =
            footing.paths.iter().map(|path| (self.kept(path).as_os_str(), self.state(path))).collect();
        let variables: Vec<_> =
            footing.variables.iter().map(|name| (name, self.variable_state(name))).collect();
        let root = self.kept(&self.project.root).as_os_str();
        digest(&(env!("CARGO_PKG_VERSION"), program, root, &self.project.files, paths, variables))
    }

    /// None if the result cannot be reused: it was volatile, or a file changed while it was being read.
    pub fn take(&self, observed: &Observed) -> Option<Basis> {
        let states = |paths: &[String], state: &dyn Fn(&Path) -> String| {
            paths.iter().map(Path::new).map(|path| (self.kept(path).to_owned(), state(path))).collect()
        };
        // Only of a file is it checked, below, that it has not changed since the run began.
        let state = |path: &Path| if path.is_file() { self.state(path) } else { self.present_state(path) };
        let basis = Basis {
            paths: states(&observed.paths, &state),
            examined: states(&observed.examined, &metadata_state),
            variables: observed
                .variables
                .iter()
                .map(|name| (name.clone(), self.variable_state(name)))
                .collect(),
            whole_environment: observed.all_variables.then(environment_state),
        };
        let steady = |path: &String| match fs::metadata(path) {
            // A device or a pipe never reads the same twice.
            Ok(metadata) => metadata.is_dir() || (metadata.is_file() && changed_at(&metadata) < self.started),
            Err(_) => true,
        };
        let untouched = |path: &String| {
            let both = [fs::symlink_metadata(path), fs::metadata(path)];
            both.iter().flatten().all(|metadata| changed_at(metadata) < self.started)
        };
        (!observed.volatile && observed.paths.iter().all(steady) && observed.examined.iter().all(untouched))
            .then_some(basis)
    }

    pub fn holds(&self, basis: &Basis) -> bool {
        let repository = &self.project.repository;
        basis.paths.iter().all(|(path, state)| self.state(&repository.join(path)) == *state)
            && basis.examined.iter().all(|(path, state)| metadata_state(&repository.join(path)) == *state)
            && basis.variables.iter().all(|(name, state)| self.variable_state(name) == *state)
            && basis.whole_environment.as_ref().is_none_or(|state| environment_state() == *state)
    }

    fn kept<'p>(&self, path: &'p Path) -> &'p Path {
        path.strip_prefix(&self.project.repository).unwrap_or(path)
    }

    fn variable_state(&self, name: &str) -> String {
        digest(&std::env::var_os(name).map(|value| hash_anywhere(value.as_bytes(), &self.project.repository)))
    }

    /// As it was when this run first asked.
    fn state(&self, path: &Path) -> String {
        let known = || self.known.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(state) = known().get(path) {
            return state.clone();
        }
        let state = self.present_state(path);
        known().entry(path.to_owned()).or_insert(state).clone()
    }

    fn present_state(&self, path: &Path) -> String {
        match fs::symlink_metadata(path) {
            Ok(link) if link.is_symlink() => {
                let target = fs::read_link(path).ok();
                let target =
                    target.map(|it| hash_anywhere(it.as_os_str().as_bytes(), &self.project.repository));
                digest(&(target, fs::metadata(path).ok().map(|metadata| self.content_state(path, &metadata))))
            }
            Ok(metadata) => self.content_state(path, &metadata),
            Err(_) => "absent".into(),
        }
    }

    fn content_state(&self, path: &Path, metadata: &Metadata) -> String {
        if metadata.is_dir() {
            let entries = fs::read_dir(path).into_iter().flatten().flatten();
            let mut entries: Vec<_> = entries
                .map(|entry| (entry.file_name().to_string_lossy().into_owned(), kind_of(&entry)))
                .filter(|(name, _)| name != OWN_FOLDER)
                .collect();
            entries.sort();
            return digest(&entries);
        }
        let read = || match self.project.holds(path) {
            true => fs::read(path).map(|content| hash(&content)),
            false => hash_installed(path, &self.project.repository),
        };
        metadata.is_file().then(read).and_then(Result::ok).unwrap_or_else(|| stamp_of(metadata))
    }
}

/// Moves whenever the file does. None if it does not exist.
pub fn stamp(path: &Path) -> Option<String> {
    fs::metadata(path).ok().as_ref().map(stamp_of)
}

fn stamp_of(metadata: &Metadata) -> String {
    format!("{}:{}:{}.{}", metadata.ino(), metadata.len(), metadata.ctime(), metadata.ctime_nsec())
}

/// What a listing tells of an entry: whether it is a link, and whether it leads to a folder or a file.
fn kind_of(entry: &fs::DirEntry) -> (bool, Option<(bool, bool)>) {
    let own = entry.file_type().ok();
    let is_link = own.is_some_and(|kind| kind.is_symlink());
    let kind = if is_link { fs::metadata(entry.path()).ok().map(|it| it.file_type()) } else { own };
    (is_link, kind.map(|kind| (kind.is_dir(), kind.is_file())))
}

/// Moves with the size, mode, owner or modification time of a path or of what it leads to, and with any link on the way.
fn metadata_state(path: &Path) -> String {
    let own = fs::symlink_metadata(path).ok().as_ref().map(stamp_of);
    digest(&(own, stamp(path), path.canonicalize().ok().map(PathBuf::into_os_string)))
}

pub(crate) fn changed_at(metadata: &Metadata) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32)
}

fn environment_state() -> String {
    let mut variables: Vec<_> = std::env::vars_os().collect();
    variables.sort();
    digest(&variables)
}
