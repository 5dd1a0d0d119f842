//! A project's `.claimant/cache/`: ignored by git, and safe to delete or damage at any time.

use std::path::{Path, PathBuf};

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::files::{own_path, read_regular, write_own};
use crate::project::OWN_FOLDER;

/// Nothing that claimant writes comes near it.
const MAX_ENTRY: u64 = 1 << 30;
const IGNORE_ALL: &[u8] = b"*\n";

pub struct Cache {
    root: PathBuf,
    /// From the root. A cache that a link leads elsewhere is neither read nor written.
    folder: String,
}

impl Cache {
    pub fn of(project_root: &Path) -> Self {
        Self { root: project_root.to_owned(), folder: format!("{OWN_FOLDER}/cache") }
    }

    /// A folder in the user's own cache, for what no project may be trusted to hold.
    pub fn of_user(name: &str) -> std::io::Result<Self> {
        Ok(Self { root: user_folder()?, folder: name.to_owned() })
    }

    /// The entry, if it is there and whole.
    pub fn load<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        self.read(name, |content| serde_json::from_slice(content).ok())
    }

    pub fn store<T: Serialize>(&self, name: &str, entry: &T) -> anyhow::Result<()> {
        self.write(name, &serde_json::to_vec(entry)?)
    }

    /// An entry in binary form, which does not describe itself: it is read only under the `version` that wrote it.
    pub fn load_compact<T: DeserializeOwned>(&self, name: &str, version: &str) -> Option<T> {
        self.read(name, |content| {
            let (written_by, entry) = postcard::take_from_bytes::<&str>(content).ok()?;
            (written_by == version).then(|| postcard::from_bytes(entry).ok())?
        })
    }

    pub fn store_compact<T: Serialize>(&self, name: &str, version: &str, entry: &T) -> anyhow::Result<()> {
        self.write(name, &postcard::to_stdvec(&(version, entry))?)
    }

    fn read<T>(&self, name: &str, parse: impl FnOnce(&[u8]) -> Option<T>) -> Option<T> {
        let bytes = read_regular(&own_path(&self.root, &self.file(name)).ok()?, MAX_ENTRY).ok()?;
        let (checksum, content) = bytes.split_first_chunk()?;
        (blake3::hash(content).as_bytes() == checksum).then(|| parse(content))?
    }

    fn write(&self, name: &str, content: &[u8]) -> anyhow::Result<()> {
        let ignore_file = self.file(".gitignore");
        if read_regular(&self.root.join(&ignore_file), 2).ok().as_deref() != Some(IGNORE_ALL) {
            write_own(&self.root, &ignore_file, IGNORE_ALL)?;
        }
        let checksum = blake3::hash(content);
        write_own(&self.root, &self.file(name), &[checksum.as_bytes().as_slice(), content].concat())
    }

    fn file(&self, name: &str) -> String {
        format!("{}/{name}", self.folder)
    }
}

/// A hash of anything that has a JSON form, as 32 hexadecimal digits.
pub fn digest(content: &impl Serialize) -> String {
    let json = serde_json::to_vec(content).expect("what is hashed has a JSON form");
    blake3::hash(&json).to_hex()[..32].to_owned()
}

/// The user's own cache, which projects share. Where the home folder is read-only, one that lasts for this run.
pub fn user_folder() -> std::io::Result<PathBuf> {
    let is_writable = |folder: &PathBuf| {
        std::fs::create_dir_all(folder).is_ok()
            && rustix::fs::access(folder, rustix::fs::Access::WRITE_OK).is_ok()
    };
    let lasting = dirs::cache_dir().map(|folder| folder.join("claimant")).filter(is_writable);
    lasting.map_or_else(crate::shutdown::temporary_folder, Ok)
}
