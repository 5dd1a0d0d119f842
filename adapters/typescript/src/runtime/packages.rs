//! Lends the packages that are installed in a repository to a copy of it.

use std::os::unix::fs::symlink;
use std::path::Path;
use std::{fs, io};

use crate::resolve::is_installed;

const PACKAGES: &str = "node_modules";
/// Where tools write among the packages. The copy makes its own.
const CACHES: &[&str] = &[".cache", ".tmp", ".vite", ".vite-temp", ".vitest"];

/// Gives each folder of `copy` the packages of its counterpart in `present`.
pub(crate) fn lend(present: &Path, copy: &Path) -> io::Result<()> {
    let loan = Loan { present, copy };
    let mut folders = vec![Path::new("").to_owned()];
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(copy.join(&folder))? {
            let entry = entry?;
            if entry.file_type()?.is_dir() && entry.file_name() != PACKAGES {
                folders.push(folder.join(entry.file_name()));
            }
        }
        let packages = folder.join(PACKAGES);
        let is_own_folder = copy.join(&packages).symlink_metadata().is_ok_and(|found| found.is_dir());
        if present.join(&packages).is_dir() && !is_own_folder {
            loan.link_each(&packages)?;
        }
    }
    Ok(())
}

struct Loan<'a> {
    present: &'a Path,
    copy: &'a Path,
}

impl Loan<'_> {
    /// A workspace's link to one of the repository's own packages is led to that package as it was.
    fn link_each(&self, folder: &Path) -> io::Result<()> {
        let link = self.copy.join(folder);
        // A link to the whole folder would lead to the present sources too.
        if link.is_symlink() {
            fs::remove_file(&link)?;
        }
        fs::create_dir(&link)?;
        for entry in fs::read_dir(self.present.join(folder))? {
            let entry = entry?;
            let name = entry.file_name();
            let Ok(real) = entry.path().canonicalize() else { continue };
            if CACHES.iter().any(|cache| name == *cache) {
                continue;
            }
            if (name.as_encoded_bytes().starts_with(b"@") || name == ".bin") && real.is_dir() {
                self.link_each(&folder.join(name))?;
            } else {
                let own = real.strip_prefix(self.present).ok().filter(|inside| !is_installed(inside));
                symlink(own.map_or(real.clone(), |inside| self.copy.join(inside)), link.join(name))?;
            }
        }
        Ok(())
    }
}
