//! What a fix changes, read from git's objects and not from any folder.

use claimant_syntax::decode;
use claimant_workspace::git::Git;

use crate::repository::Repository;

pub const REGULAR: u32 = 0o100_644;
pub const EXECUTABLE: u32 = 0o100_755;

/// A renamed file is one that is deleted and another that is added.
pub struct Edit {
    /// From the workspace's root, or from the top if it lies outside.
    pub file: String,
    pub is_inside: bool,
    pub before: Option<Version>,
    pub after: Option<Version>,
}

pub struct Version {
    pub mode: u32,
    pub text: String,
}

impl Edit {
    /// Empty where there is no file.
    pub fn texts(&self) -> [&str; 2] {
        [&self.before, &self.after].map(|version| version.as_ref().map_or("", |it| it.text.as_str()))
    }
}

/// `prefix` is the workspace's.
pub fn edits(repository: &Repository, prefix: &str, parent: &str, tree: &str) -> anyhow::Result<Vec<Edit>> {
    let raw = repository.git(&[
        "diff-tree",
        "-r",
        "-z",
        "--no-renames",
        "--ignore-submodules=none",
        parent,
        tree,
    ])?;
    let fields: Vec<_> = raw.split_terminator('\0').collect();
    let (mut files, mut modes, mut objects) = (Vec::new(), Vec::new(), Vec::new());
    for [about, path] in fields.as_chunks().0 {
        let about: Vec<_> = about.trim_start_matches(':').split(' ').collect();
        anyhow::ensure!(about.len() == 5, "cannot read what git says of {path}");
        files.push(*path);
        modes.extend([u32::from_str_radix(about[0], 8)?, u32::from_str_radix(about[1], 8)?]);
        objects.extend([about[2].to_owned(), about[3].to_owned()]);
    }
    let contents = Git::at(&repository.top).map_or(Ok(Vec::new()), |git| git.contents(&objects))?;
    let version = |(mode, bytes): (u32, Option<Vec<u8>>)| {
        (mode != 0).then(|| Version { mode, text: decode(bytes.unwrap_or_default()) })
    };
    let mut versions = modes.into_iter().zip(contents).map(version);
    let edit = |path: &str| Edit {
        file: path.strip_prefix(prefix).unwrap_or(path).to_owned(),
        is_inside: path.starts_with(prefix),
        before: versions.next().flatten(),
        after: versions.next().flatten(),
    };
    Ok(files.into_iter().map(edit).collect())
}
