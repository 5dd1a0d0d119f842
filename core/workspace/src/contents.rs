//! Hashes of files and settings that stay the same when a repository is checked out and set up somewhere else.

use std::fs::{self, File};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use memchr::memmem;

use crate::basis::stamp;
use crate::cache::{Cache, digest};

/// A file past this size, such as an interpreter, is hashed once on each machine.
const LARGE: u64 = 1024 * 1024;

/// Installers write the repository's own path into scripts, links and `.pth` files, so that is left out.
pub fn hash_anywhere(bytes: &[u8], repository: &Path) -> String {
    let (path, mut hasher, mut start) = (repository.as_os_str().as_bytes(), blake3::Hasher::new(), 0);
    for end in memmem::find_iter(bytes, path).chain([bytes.len()]) {
        hasher.update(&((end - start) as u64).to_le_bytes()).update(&bytes[start..end]);
        start = end + path.len();
    }
    short(hasher.finalize())
}

pub fn hash(bytes: &[u8]) -> String {
    short(blake3::hash(bytes))
}

/// The hash of a regular file that is not the project's own.
pub fn hash_installed(path: &Path, repository: &Path) -> io::Result<String> {
    if fs::metadata(path)?.len() <= LARGE {
        return Ok(hash_anywhere(&fs::read(path)?, repository));
    }
    let (cache, entry, stamp) = (Cache::of_user("contents")?, digest(&path.as_os_str()), stamp(path));
    // No program can set a change time back, so a file with the same stamp has the same content.
    if let Some((_, hash)) = cache.load::<(Option<String>, String)>(&entry).filter(|(then, _)| *then == stamp)
    {
        return Ok(hash);
    }
    let hash = short(blake3::Hasher::new().update_reader(File::open(path)?)?.finalize());
    // Without it the next run is only slower.
    let _ = cache.store(&entry, &(stamp, &hash));
    Ok(hash)
}

fn short(hash: blake3::Hash) -> String {
    hash.to_hex()[..32].to_owned()
}
