//! Reading the files that people write, and writing ours so that none is ever half there.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Component, Path, PathBuf};

use anyhow::Context;
use rustix::fs::OFlags;

use crate::problem::{Place, Problem};
use crate::{contents, shutdown};

/// The most that a claims file, a record or the configuration may hold.
const MAX_TEXT: u64 = 32 * 1024 * 1024;

/// The text of `file`, which is relative to `root`, in the encoding that its byte order mark names, else UTF-8.
pub fn read_text(root: &Path, file: &str) -> Result<String, Problem> {
    let bytes = read_regular(&root.join(file), MAX_TEXT).map_err(|error| match error.kind() {
        io::ErrorKind::FileTooLarge => {
            Problem::new(format!("{file} is larger than 32 MB")).help("split it into several files")
        }
        _ => Problem::new(format!("cannot read {file}: {error}")),
    })?;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(&bytes);
    if malformed {
        let line = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER)).unwrap_or(0) + 1;
        return Err(Place::new(file, line as u32)
            .problem("this line is not UTF-8")
            .help("save the file as UTF-8"));
    }
    Ok(text.into_owned())
}

/// Refuses a pipe or a device, which may never end, and a file of over `limit` bytes.
pub(crate) fn read_regular(path: &Path, limit: u64) -> io::Result<Vec<u8>> {
    let mut file = File::options().read(true).custom_flags(OFlags::NONBLOCK.bits() as i32).open(path)?;
    let metadata = file.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if metadata.len() > limit {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    let mut bytes = Vec::new();
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The path of one of claimant's own files below `root`, if no link is on the way. A repository can hold a link to
/// anywhere.
pub fn own_path(root: &Path, file: &str) -> Result<PathBuf, Problem> {
    let mut on_the_way = Path::new(file).ancestors().filter(|part| !part.as_os_str().is_empty());
    match on_the_way.find(|part| root.join(part).is_symlink()) {
        Some(link) => Err(Problem::new(format!("cannot write {file}: {} is a link", link.display()))
            .help("replace the link with what it leads to")),
        None => Ok(root.join(file)),
    }
}

/// An absolute path with no `.` or `..` left in it. Links are not followed, so it need not exist.
pub fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            _ => plain.push(part),
        }
    }
    plain
}

/// Where writing to one of the user's files below `top` would land, if that is below `top` too, and not git's own.
pub fn path_within(top: &Path, path: &Path) -> Result<PathBuf, Problem> {
    let resolve = |known: &Path| {
        let real = known.canonicalize().ok()?.join(path.strip_prefix(known).ok()?);
        Some(real.components().collect::<PathBuf>())
    };
    let is_within = |real: &PathBuf| {
        let inside = top.canonicalize().ok().and_then(|top| real.strip_prefix(top).ok());
        inside.is_some_and(|inside| inside.iter().all(|part| part != ".git" && part != ".."))
    };
    let known = path.ancestors().find(|known| known.symlink_metadata().is_ok());
    known.and_then(resolve).filter(is_within).ok_or_else(|| {
        let file = path.strip_prefix(top).unwrap_or(path).display();
        Problem::new(format!("cannot write {file}: a link leads out of the repository"))
            .help("replace the link with what it leads to")
    })
}

/// Replaces one of claimant's own files below `root`.
pub fn write_own(root: &Path, file: &str, bytes: &[u8]) -> anyhow::Result<()> {
    write_atomically(&own_path(root, file)?, bytes)
}

/// Replaces the file in one step, making its folder if need be.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    let _alive = shutdown::uninterrupted();
    let write = || -> io::Result<()> {
        let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidInput)?;
        fs::create_dir_all(folder)?;
        // Each file has one name for its draft, so what a killed run leaves is taken up by the next write.
        let draft = folder.join(format!(".claimant-{}.draft", contents::hash(name.as_bytes())));
        let mut file = take_turn(&draft)?;
        let written = file.write_all(bytes).and_then(|()| file.set_len(bytes.len() as u64));
        written.and_then(|()| fs::rename(&draft, path)).inspect_err(|_| drop(fs::remove_file(&draft)))
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Opens a draft once no other writer has it.
fn take_turn(draft: &Path) -> io::Result<File> {
    let mut options = File::options();
    options.write(true).create(true).custom_flags(OFlags::NOFOLLOW.bits() as i32);
    loop {
        let file = options.open(draft)?;
        file.lock()?;
        // The writer before may have moved it into place meanwhile.
        let opened = file.metadata()?.ino();
        if draft.symlink_metadata().is_ok_and(|named| named.ino() == opened) {
            return Ok(file);
        }
    }
}

/// Keeps other runs of claimant out of the folder until the result is dropped.
pub fn lock_folder(folder: &Path) -> anyhow::Result<File> {
    let lock = |handle: File| {
        if handle.try_lock().is_err() {
            eprintln!("waiting for another run of claimant in {}", folder.display());
            handle.lock()?;
        }
        Ok(handle)
    };
    File::open(folder).and_then(lock).with_context(|| format!("cannot lock {}", folder.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn writers_at_once_leave_one_whole_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = &folder.path().join("a");
        let abandoned = folder.path().join(format!(".claimant-{}.draft", contents::hash(b"a")));
        fs::write(abandoned, [9; 5000]).unwrap();
        std::thread::scope(|scope| {
            for byte in 1..=4 {
                scope.spawn(move || {
                    for _ in 0..50 {
                        write_atomically(path, &vec![byte; usize::from(byte) * 1000]).unwrap();
                        let read = fs::read(path).unwrap();
                        assert_eq!(read, vec![read[0]; usize::from(read[0]) * 1000]);
                    }
                });
            }
        });
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
