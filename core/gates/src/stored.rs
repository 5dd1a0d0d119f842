//! The files that git holds, in its index or in a commit.
//!
//! Git is always asked at the top of the repository: a hook's environment names the index and the work tree from there.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use claimant_workspace::authorship::Authorship;
use claimant_workspace::config::{CONFIG_FILE, Config};
use claimant_workspace::git::Git;
use claimant_workspace::problem::Problem;
use claimant_workspace::project::{Conventions, Workspace, exclusions};
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use crate::baseline::{self, Baseline};
use crate::state::Version;

const IGNORE_FILE: &str = ".gitignore";
const LINK: &str = "120000";
const SUBMODULE: &str = "160000";

pub(crate) struct Stored<'a> {
    git: Git<'a>,
    top: &'a Path,
    prefix: String,
    /// None for the index.
    commit: Option<String>,
    /// By their paths from the top.
    entries: BTreeMap<String, Version>,
    /// The content of those that say how the others are checked.
    settings: BTreeMap<String, Vec<u8>>,
}

pub(crate) fn git_of<'a>(workspace: &'a Workspace, needed_by: &str) -> Result<Git<'a>, Problem> {
    Git::at(workspace.repository()).ok_or_else(|| {
        let root = workspace.root.display();
        Problem::new(format!("{needed_by} needs a git repository, and {root} is not in one"))
    })
}

impl<'a> Stored<'a> {
    pub fn index(workspace: &'a Workspace) -> anyhow::Result<Self> {
        let git = git_of(workspace, "`--staged`")?;
        let listing = git.run(&["ls-files", "--stage", "-z"])?;
        if let Some((_, path)) = rows(&listing).find(|([.., stage], _)| *stage != "0") {
            let help = "resolve it and `git add` the file";
            return Err(Problem::new(format!("{path} has a merge conflict")).help(help).into());
        }
        Self::new(workspace, git, None, rows(&listing).map(|([mode, object, _], path)| (mode, object, path)))
    }

    /// None before the first commit.
    pub fn head(workspace: &'a Workspace) -> anyhow::Result<Option<Self>> {
        let git = git_of(workspace, "`--staged`")?;
        let head = git.run(&["rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--"])?;
        head.lines().next().map(|commit| Self::commit(workspace, git, commit)).transpose()
    }

    /// Where `HEAD` left the revision's line, so that what has been mended there since is not laid to this change.
    pub fn fork_point(workspace: &'a Workspace, revision: &str) -> anyhow::Result<Self> {
        let git = git_of(workspace, "`--since`")?;
        let named = git.commit(revision)?;
        // A shallow clone may not reach it.
        let shared = git.run(&["merge-base", &named, "HEAD"]).unwrap_or(named);
        Self::commit(workspace, git, shared.trim())
    }

    fn commit(workspace: &'a Workspace, git: Git<'a>, commit: &str) -> anyhow::Result<Self> {
        let listing = git.run(&["ls-tree", "-r", "-z", commit])?;
        let entries = rows(&listing).map(|([mode, _, object], path)| (mode, object, path));
        Self::new(workspace, git, Some(commit.to_owned()), entries)
    }

    fn new<'l>(
        workspace: &'a Workspace,
        git: Git<'a>,
        commit: Option<String>,
        entries: impl Iterator<Item = (&'l str, &'l str, &'l str)>,
    ) -> anyhow::Result<Self> {
        let entry = |(mode, object, path): (&str, &str, &str)| {
            (path.to_owned(), if mode == LINK { Version::Link } else { Version::Blob(object.to_owned()) })
        };
        let entries: BTreeMap<_, _> = entries.filter(|(mode, ..)| *mode != SUBMODULE).map(entry).collect();
        let is_setting = |path: &str| {
            Authorship::reads(path)
                || [CONFIG_FILE, IGNORE_FILE, baseline::FILE].iter().any(|name| path.ends_with(name))
        };
        let wanted = entries.iter().filter_map(|(path, version)| match version {
            Version::Blob(object) if is_setting(path) => Some((path.clone(), object.clone())),
            _ => None,
        });
        let (paths, objects): (Vec<_>, Vec<_>) = wanted.unzip();
        let contents = git.contents(&objects)?;
        let settings =
            paths.into_iter().zip(contents).filter_map(|(path, bytes)| Some((path, bytes?))).collect();
        Ok(Self { git, top: workspace.repository(), prefix: workspace.prefix(), commit, entries, settings })
    }

    /// The folder, from the top, of the nearest such file at or above the workspace's root, and its text.
    fn nearest(&self, name: &str) -> Option<(&str, String)> {
        folders_of(&self.prefix).rev().find_map(|folder| {
            let bytes = self.settings.get(&format!("{folder}{name}"))?;
            Some((folder, encoding_rs::UTF_8.decode(bytes).0.into_owned()))
        })
    }

    pub fn config(&self) -> Result<Config, Problem> {
        let parse = |(folder, text): (&str, String)| Config::parse(&self.top.join(folder), &text);
        self.nearest(CONFIG_FILE).map_or_else(|| Ok(Config::default()), parse)
    }

    /// With the workspace's root as seen from its folder.
    pub fn baseline(&self) -> Result<(Baseline, String), Problem> {
        let Some((folder, text)) = self.nearest(baseline::FILE) else { return Ok(Default::default()) };
        Ok((Baseline::parse(&text)?, self.prefix[folder.len()..].to_owned()))
    }

    pub fn authorship(&self) -> Authorship {
        let files = self.settings.iter().filter(|(path, _)| Authorship::reads(path));
        Authorship::from_files(&self.prefix, files.map(|(path, bytes)| (path.clone(), bytes.clone())))
    }

    /// The files that opening a checkout would list, from the workspace's root.
    pub fn visible(&self, config: &Config, conventions: &Conventions) -> Result<Vec<String>, Problem> {
        let configured = config.folder.as_deref().unwrap_or(self.top);
        let (excluded, ignored) = (exclusions(configured, config)?, self.ignore_files());
        let is_hidden = |path: &str, is_folder: bool| {
            let name = path.rsplit('/').next().unwrap_or(path);
            let mut rules = ignored.iter().rev().filter_map(|(folder, rules)| {
                Some(rules.matched(path.strip_prefix(folder)?, is_folder)).filter(|found| !found.is_none())
            });
            let is_foreign =
                |mark: &String| name == mark || self.entries.contains_key(&format!("{path}/{mark}"));
            rules.next().map_or(name.starts_with('.'), |found| found.is_ignore())
                || (!excluded.is_empty() && excluded.matched(self.top.join(path), is_folder).is_ignore())
                || (is_folder && conventions.foreign.iter().any(is_foreign))
        };
        let below = || self.entries.keys().filter(|path| path.starts_with(&self.prefix));
        let mut folders: HashSet<_> = below().flat_map(|path| folders_of(path)).collect();
        folders.retain(|folder| {
            folder.len() > self.prefix.len() && is_hidden(folder.trim_end_matches('/'), true)
        });
        let visible = below()
            .filter(|path| !folders_of(path).any(|it| folders.contains(it)) && !is_hidden(path, false));
        Ok(visible.map(|path| path[self.prefix.len()..].to_owned()).collect())
    }

    /// Shallowest first, each with its folder.
    fn ignore_files(&self) -> Vec<(&str, Gitignore)> {
        let read = |(path, bytes): (&'_ String, &Vec<u8>)| {
            let mut rules = GitignoreBuilder::new("");
            // Like git, pass over a pattern that cannot be read.
            encoding_rs::UTF_8.decode(bytes).0.lines().for_each(|line| drop(rules.add_line(None, line)));
            Some((path.len() - IGNORE_FILE.len(), rules.build().ok()?))
        };
        let files = self.settings.iter().filter(|(path, _)| path.rsplit('/').next() == Some(IGNORE_FILE));
        let mut files: Vec<_> =
            files.filter_map(|file| read(file).map(|(end, rules)| (&file.0[..end], rules))).collect();
        files.sort_by_key(|(folder, _)| folder.len());
        files
    }

    pub fn version(&self, path: &str) -> Version {
        self.entries.get(&format!("{}{path}", self.prefix)).cloned().unwrap_or(Version::Unsettled)
    }

    pub fn read(&self, paths: &[&str]) -> anyhow::Result<Vec<Option<Vec<u8>>>> {
        let object = |path: &&str| match self.version(path) {
            Version::Blob(object) => object,
            _ => String::new(),
        };
        self.git.contents(&paths.iter().map(object).collect::<Vec<_>>())
    }

    pub fn unlike_working_tree(&self) -> anyhow::Result<Vec<String>> {
        let mut args = vec!["diff", "-z", "--name-only", "--no-renames", "--no-ext-diff"];
        args.extend(self.commit.as_deref().into_iter().chain(["--"]));
        let paths = self.git.run(&args)?;
        Ok(paths
            .split_terminator('\0')
            .filter_map(|path| path.strip_prefix(&self.prefix))
            .map(Into::into)
            .collect())
    }
}

/// The three words before each path that `ls-files --stage` or `ls-tree` lists.
fn rows(listing: &str) -> impl Iterator<Item = ([&str; 3], &str)> {
    listing.split_terminator('\0').filter_map(|row| {
        let (about, path) = row.split_once('\t')?;
        let mut words = about.split(' ');
        Some(([words.next()?, words.next()?, words.next()?], path))
    })
}

/// From the top, which is empty, down to the path's own folder. Each ends in its slash.
fn folders_of(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    [""].into_iter().chain(path.match_indices('/').map(|(at, _)| &path[..=at]))
}
