//! The questions that claimant asks of git.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, bail};

use crate::problem::Problem;

pub struct Git<'a> {
    folder: &'a Path,
}

pub struct Commit {
    pub id: String,
    pub author: String,
    /// As `2024-12-31`.
    pub date: String,
    pub subject: String,
}

/// A file as a commit holds it.
pub struct Entry {
    pub path: String,
    pub object: String,
    pub mode: u32,
    pub size: u64,
}

impl<'a> Git<'a> {
    /// Paths are then relative to `folder`. None outside a repository.
    pub fn at(folder: &'a Path) -> Option<Self> {
        folder.ancestors().any(|above| above.join(".git").exists()).then_some(Self { folder })
    }

    pub fn run(&self, args: &[&str]) -> anyhow::Result<String> {
        Ok(String::from_utf8_lossy(&self.exchange(args, None)?).into_owned())
    }

    fn exchange(&self, args: &[&str], input: Option<String>) -> anyhow::Result<Vec<u8>> {
        let git = duct::cmd("git", ["--literal-pathspecs"].iter().chain(args).map(OsString::from));
        let output = input
            .map_or_else(|| git.stdin_null(), |input| git.stdin_bytes(input))
            .dir(self.folder)
            .stdout_capture()
            .stderr_capture()
            .unchecked()
            .run()
            .context("cannot run git")?;
        if !output.status.success() {
            bail!("git {} failed: {}", args[0], String::from_utf8_lossy(&output.stderr).trim_end());
        }
        Ok(output.stdout)
    }

    /// None before the first commit. A repository that git cannot read is an error, not an empty one.
    pub fn head(&self) -> anyhow::Result<Option<String>> {
        Ok(self.run(&["rev-parse", "--revs-only", "HEAD"])?.lines().next().map(str::to_owned))
    }

    /// The commit that `revision` names.
    pub fn commit(&self, revision: &str) -> anyhow::Result<String> {
        match self.run(&["rev-parse", "--verify", "--end-of-options", &format!("{revision}^{{commit}}")]) {
            Ok(commit) => Ok(commit.trim().to_owned()),
            Err(_) => {
                let help = if self.is_shallow()? {
                    "this is a shallow clone; fetch its history with `git fetch --unshallow`"
                } else {
                    "name a commit, branch or tag; one that is only on a remote needs `git fetch` first"
                };
                Err(Problem::new(format!("there is no commit `{revision}`")).help(help).into())
            }
        }
    }

    pub fn is_shallow(&self) -> anyhow::Result<bool> {
        Ok(self.run(&["rev-parse", "--is-shallow-repository"])?.trim() == "true")
    }

    /// The commit where `HEAD` left the default branch.
    pub fn default_base(&self) -> anyhow::Result<String> {
        let is_shallow = self.is_shallow()?;
        let help = if is_shallow {
            "this is a shallow clone; run `git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*'` \
             (on GitHub Actions, check out with `fetch-depth: 0`), or name a commit with `--since`"
        } else {
            "name the commit to compare with: `--since REV`"
        };
        let problem = |message: &str| Problem::new(message).help(help);
        let format = "--format=%(HEAD)%(refname) %(symref)";
        let refs = self.run(&["for-each-ref", format, "refs/heads", "refs/remotes"])?;
        if refs.is_empty() && self.head()?.is_none() {
            bail!(Problem::new("the repository has no commit to compare with").help("make a first commit"));
        }
        let branch = default_branch(&refs, is_shallow)
            .ok_or_else(|| problem("cannot tell which branch is the default one"))?;
        let base = self.run(&["merge-base", "HEAD", branch]);
        Ok(base.map_err(|_| problem(&format!("HEAD shares no commit with {branch}")))?.trim().to_owned())
    }

    /// The latest commits on the first-parent line of `HEAD` that changed any of the files, newest first.
    pub fn log(&self, files: &[String], limit: usize) -> anyhow::Result<Vec<Commit>> {
        let limit = format!("--max-count={limit}");
        let format = "--format=%H%n%an%n%as%n%s";
        // A repository with no commit has no `HEAD` yet.
        let mut args = vec!["log", "-z", "--first-parent", "--no-show-signature", "--ignore-missing"];
        args.extend([format, &limit, "HEAD", "--"].into_iter().chain(files.iter().map(String::as_str)));
        let read = |entry: &str| {
            let mut fields = entry.splitn(4, '\n').map(str::to_owned);
            let mut field = || fields.next();
            Some(Commit { id: field()?, author: field()?, date: field()?, subject: field()? })
        };
        Ok(self.run(&args)?.split_terminator('\0').filter_map(read).collect())
    }

    /// The files of a commit, without those of its submodules.
    pub fn tree(&self, commit: &str) -> anyhow::Result<Vec<Entry>> {
        let read = |line: &str| {
            let (about, path) = line.split_once('\t')?;
            let [mode, "blob", object, size] = about.split_whitespace().collect::<Vec<_>>()[..] else {
                return None;
            };
            let (mode, size) = (u32::from_str_radix(mode, 8).ok()?, size.parse().ok()?);
            Some(Entry { path: path.to_owned(), object: object.to_owned(), mode, size })
        };
        Ok(self
            .run(&["ls-tree", "-r", "-l", "-z", commit])?
            .split_terminator('\0')
            .filter_map(read)
            .collect())
    }

    /// The content of each object, named by its id or as `COMMIT:./FILE`, if there is one. One process reads all.
    pub fn contents(&self, objects: &[String]) -> anyhow::Result<Vec<Option<Vec<u8>>>> {
        if objects.is_empty() {
            return Ok(Vec::new());
        }
        // A name with a line break cannot be asked for, and is answered as missing.
        let names = objects.iter().map(|name| name.replace('\n', " ") + "\n").collect();
        let output = self.exchange(&["cat-file", "--batch=%(objectsize)"], Some(names))?;
        let mut rest = output.as_slice();
        let mut next = || {
            let (header, after) = rest.split_at(memchr::memchr(b'\n', rest)? + 1);
            let size: Option<usize> =
                str::from_utf8(header).ok().and_then(|size| size.trim_end().parse().ok());
            rest = after.get(size.map_or(0, |size| size + 1)..)?;
            Some(size.map(|size| after[..size].to_vec()))
        };
        objects.iter().map(|_| next().context("git cat-file ended early")).collect()
    }

    /// The files that differ from `revision`, new ones included.
    pub fn changed_since(&self, revision: &str) -> anyhow::Result<BTreeSet<String>> {
        let mut changed = self.paths(&[
            "diff",
            "-z",
            "--name-only",
            "--no-renames",
            "--relative",
            &self.commit(revision)?,
            "--",
        ])?;
        changed.extend(self.untracked()?);
        Ok(changed)
    }

    /// The files that git neither knows nor ignores.
    pub fn untracked(&self) -> anyhow::Result<BTreeSet<String>> {
        self.paths(&["ls-files", "-z", "--others", "--exclude-standard"])
    }

    pub fn tracked(&self) -> anyhow::Result<BTreeSet<String>> {
        self.paths(&["ls-files", "-z"])
    }

    fn paths(&self, args: &[&str]) -> anyhow::Result<BTreeSet<String>> {
        Ok(self.run(args)?.split_terminator('\0').map(str::to_owned).collect())
    }

    /// Every text that the file has had in a commit that `HEAD` descends from.
    pub fn versions(&self, file: &str) -> anyhow::Result<Vec<String>> {
        let commits = self.run(&["rev-list", "--full-history", "--ignore-missing", "HEAD", "--", file])?;
        let objects: Vec<_> = commits.lines().map(|commit| format!("{commit}:./{file}")).collect();
        // A commit that deleted it has no text to show.
        let contents = self.contents(&objects)?.into_iter().flatten();
        Ok(contents.map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).collect())
    }
}

/// Chooses among refs, each listed as `*` if it is checked out, its name, and what it points to.
/// A local branch stands for the remote one of its name.
fn default_branch(refs: &str, is_shallow: bool) -> Option<&str> {
    fn name_of(full: &str) -> Option<&str> {
        full.strip_prefix("refs/heads/").or_else(|| full.splitn(4, '/').nth(3))
    }
    let (mut branches, mut current, mut announced) = (Vec::new(), None, None);
    for line in refs.lines() {
        match line.get(1..)?.split_once(' ')? {
            (full, "") => {
                branches.push((name_of(full)?, full));
                current = current.or(name_of(full).filter(|_| line.starts_with('*')));
            }
            ("refs/remotes/origin/HEAD", target) => announced = name_of(target),
            (_, target) => announced = announced.or(name_of(target)),
        }
    }
    let others: BTreeSet<_> = branches.iter().map(|it| it.0).filter(|&name| Some(name) != current).collect();
    // A clone announces whichever branch its source had checked out, and against itself nothing has changed.
    let likely = announced.filter(|name| others.contains(name));
    let last_resort = match others.len() {
        0 => current.filter(|_| !is_shallow),
        1 => announced.or(others.first().copied()),
        _ => announced,
    };
    let mut names = likely.into_iter().chain(["main", "master", "trunk", "develop"]).chain(last_resort);
    names.find_map(|name| Some(branches.iter().find(|it| it.0 == name)?.1))
}

#[cfg(test)]
mod tests {
    use super::default_branch;

    #[test]
    fn the_default_branch_is_found_by_any_name() {
        let clone = "*refs/heads/topic \n refs/remotes/origin/HEAD refs/remotes/origin/NAME\n \
                     refs/remotes/origin/live \n refs/remotes/origin/main \n refs/remotes/origin/topic \n";
        assert_eq!(default_branch(&clone.replace("NAME", "live"), false), Some("refs/remotes/origin/live"));
        assert_eq!(default_branch(&clone.replace("NAME", "topic"), false), Some("refs/remotes/origin/main"));
        assert_eq!(default_branch(" refs/heads/a/b \n*refs/heads/topic \n", false), Some("refs/heads/a/b"));
        assert_eq!(default_branch(" refs/heads/a \n refs/heads/b \n*refs/heads/topic \n", false), None);
        assert_eq!(default_branch("*refs/heads/topic \n refs/remotes/origin/topic \n", true), None);
    }
}
