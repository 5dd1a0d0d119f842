//! The last attempt at each unit, kept in git's own folder so that the working tree stays as it is.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use claimant_workspace::cache::digest;
use claimant_workspace::files::{lock_folder, write_atomically};
use serde::{Deserialize, Serialize};

use crate::repository::Repository;
use crate::settings::Provider;
use crate::state::{Reason, State};

const VERSION: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Attempt {
    version: u32,
    pub state: State,
    pub provider: String,
    command: Option<String>,
    /// The commit that it started from.
    pub onto: String,
    pub reasons: Vec<Reason>,
    pub caveats: Vec<String>,
}

/// The attempts under one sign-off.
pub struct Store {
    /// That of every sign-off.
    home: PathBuf,
    folder: PathBuf,
    /// Where claimant was started.
    start: PathBuf,
}

impl Attempt {
    pub fn begin(provider: &Provider, onto: &str) -> Self {
        Self {
            version: VERSION,
            state: State::InProgress,
            provider: provider.name.clone(),
            command: provider.command.clone(),
            onto: onto.to_owned(),
            reasons: Vec::new(),
            caveats: Vec::new(),
        }
    }

    pub fn was_by(&self, provider: &Provider) -> bool {
        self.provider == provider.name && self.command == provider.command
    }
}

impl Store {
    pub fn of(repository: &Repository, sign_off: &str) -> Self {
        let home = repository.common.join("claimant/remediate");
        Self { folder: home.join(file_name(sign_off)), home, start: repository.start.clone() }
    }

    /// Keeps other runs waiting until the result is dropped.
    pub fn lock(&self) -> anyhow::Result<File> {
        fs::create_dir_all(&self.folder)?;
        lock_folder(&self.home)
    }

    pub fn is_locked(&self) -> bool {
        File::open(&self.home).is_ok_and(|folder| folder.try_lock_shared().is_err())
    }

    /// One that cannot be read is as good as none, since the unit is then only tried again.
    pub fn attempt(&self, unit: &str) -> Option<Attempt> {
        let attempt: Attempt = serde_json::from_slice(&fs::read(self.file(unit, "json")).ok()?).ok()?;
        (attempt.version == VERSION).then_some(attempt)
    }

    pub fn save(&self, unit: &str, attempt: &Attempt) -> anyhow::Result<()> {
        write_atomically(&self.file(unit, "json"), &serde_json::to_vec_pretty(attempt)?)
    }

    pub fn patch(&self, unit: &str) -> PathBuf {
        self.file(unit, "patch")
    }

    pub fn log(&self, unit: &str) -> PathBuf {
        self.file(unit, "log")
    }

    /// One of its files, as a report names it.
    pub fn shown(&self, path: &Path) -> String {
        pathdiff::diff_paths(path, &self.start).as_deref().unwrap_or(path).display().to_string()
    }

    fn file(&self, unit: &str, extension: &str) -> PathBuf {
        self.folder.join(format!("{}.{extension}", file_name(unit)))
    }
}

/// A ledger can be edited by hand, so its ids are not trusted to be names.
fn file_name(id: &str) -> String {
    let is_plain = (1..=100).contains(&id.len()) && id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-');
    if is_plain { id.to_owned() } else { digest(&id) }
}
