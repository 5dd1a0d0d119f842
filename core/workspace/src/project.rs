//! Finding the workspace, its projects and their files.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, mpsc};
use std::time::SystemTime;

use ignore::overrides::{Override, OverrideBuilder};
use ignore::{WalkBuilder, WalkState};

use crate::config::{CONFIG_FILE, Config};
use crate::problem::Problem;
use crate::redaction;
use crate::runtime::{Environment, ProjectSite, Runtime};
use crate::testing::Suite;

pub const OWN_FOLDER: &str = ".claimant";
const CACHE_TAG: &str = "CACHEDIR.TAG";

/// What the registered languages say about folders and engines.
#[derive(Clone, Debug, Default)]
pub struct Conventions {
    /// Files that make their folder a project.
    pub manifests: Vec<String>,
    /// Folders of installed or generated code, each by its own name or by that of a file in it.
    pub foreign: Vec<String>,
    /// The engines that the configuration may pin.
    pub engines: Vec<String>,
}

impl Conventions {
    /// Whether the folder holds installed or generated code.
    pub fn is_foreign(&self, folder: &Path) -> bool {
        self.foreign.iter().any(|mark| folder.ends_with(mark) || folder.join(mark).is_file())
    }

    /// Whether it is foreign, and no mere cache.
    pub fn holds_packages(&self, folder: &Path) -> bool {
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let mut marks = self.foreign.iter().filter(|mark| *mark != CACHE_TAG);
        marks.any(|mark| *mark == name || folder.join(mark).is_file()) && !name.contains("cache")
    }

    /// The files of each project, by its folder, which is empty for the root. The `marked` folders are projects
    /// even without a manifest.
    pub fn divide<'a>(
        &self,
        files: &'a [String],
        marked: impl Iterator<Item = &'a str>,
    ) -> BTreeMap<String, Vec<String>> {
        let manifests = files.iter().filter_map(|file| file.rsplit_once('/'));
        let manifests = manifests.filter(|(_, name)| self.manifests.iter().any(|manifest| manifest == name));
        let folders = manifests.map(|(folder, _)| folder).chain(marked).chain([""]);
        let mut projects: BTreeMap<_, Vec<_>> = folders.map(|at| (at.to_owned(), Vec::new())).collect();
        for file in files {
            let mut owners = file.rmatch_indices('/').map(|(at, _)| (&file[..at], &file[at + 1..]));
            let (owner, inside) =
                owners.find(|(folder, _)| projects.contains_key(*folder)).unwrap_or(("", file));
            projects.entry(owner.to_owned()).or_default().push(inside.to_owned());
        }
        projects
    }
}

pub struct Workspace {
    /// The nearest project at or above the folder that claimant was started in. Reported paths are relative to it.
    pub root: PathBuf,
    /// The folder that claimant was started in.
    pub start: PathBuf,
    pub config: Config,
    /// The root first, then those below it, by path.
    pub projects: Vec<Project>,
    /// Every folder that was searched for files, as an absolute path.
    pub folders: Vec<PathBuf>,
    /// A moment before anything was read.
    pub opened: SystemTime,
}

pub struct Project {
    /// Its path from the workspace's root, `.` for the root itself.
    pub name: String,
    pub root: PathBuf,
    /// The top of its git repository, else of the workspace.
    pub repository: PathBuf,
    /// Relative to its root and sorted, without ignored or hidden files or those of projects below it.
    pub files: Vec<String>,
    /// If it lies in a copy of an earlier commit, the repository that has its installed packages.
    pub copy_of: Option<PathBuf>,
}

impl Workspace {
    pub fn open(start: &Path, conventions: &Conventions) -> Result<Self, Problem> {
        let opened = SystemTime::now();
        let start = start
            .canonicalize()
            .map_err(|error| Problem::new(format!("cannot open {}: {error}", start.display())))?;
        let above = folders_above(&start);
        let marks_project = |folder: &Path| {
            let marks = conventions.manifests.iter().map(String::as_str).chain([OWN_FOLDER, CONFIG_FILE]);
            marks.into_iter().any(|mark| folder.join(mark).exists())
        };
        let root = above.iter().find(|folder| marks_project(folder)).map_or(start.as_path(), |folder| folder);
        let configured = Config::folder_among(&above);
        let config = configured.map(Config::read).transpose()?.unwrap_or_default();
        config.check_engines(&conventions.engines)?;
        let configured = configured.unwrap_or(root);
        let repository = above.last().filter(|top| top.join(".git").exists()).map_or(configured, |top| top);
        let up = root.strip_prefix(repository).into_iter().flatten().map(|_| "..");
        redaction::rename_folder(root, ".");
        redaction::rename_folder(repository, &Vec::from_iter(up).join("/"));

        let (files, folders) = walk(root, configured, &config, conventions)?;
        let records_folders =
            folders.iter().filter(|folder| folder.join(OWN_FOLDER).join("records").is_dir());
        let records_folders = records_folders.filter_map(|folder| folder.strip_prefix(root).ok()?.to_str());
        let projects = conventions.divide(&files, records_folders);
        let projects = projects.into_iter().map(|(name, files)| Project {
            root: if name.is_empty() { root.to_owned() } else { root.join(&name) },
            name: if name.is_empty() { ".".into() } else { name },
            repository: repository.to_owned(),
            files,
            copy_of: None,
        });
        Ok(Self {
            root: root.to_owned(),
            projects: projects.collect(),
            start: start.clone(),
            config,
            folders,
            opened,
        })
    }

    /// The top of its git repository, else the folder of its configuration, else its root.
    pub fn repository(&self) -> &Path {
        &self.projects[0].repository
    }

    /// Its root's path from the top of the repository, with a slash at the end, or nothing if that is its root.
    pub fn prefix(&self) -> String {
        self.prefix_from(self.repository())
    }

    /// The same from any folder at or above its root.
    pub fn prefix_from(&self, folder: &Path) -> String {
        let below = self.root.strip_prefix(folder).into_iter().flatten();
        below.map(|part| format!("{}/", part.to_string_lossy())).collect()
    }
}

/// `start` and its ancestors, up to the top of a git repository. A stray manifest in the home or temporary folder
/// does not make one project of everything below it.
pub(crate) fn folders_above(start: &Path) -> Vec<&Path> {
    let shared = [dirs::home_dir(), std::env::temp_dir().canonicalize().ok()];
    let mut folders = Vec::new();
    for folder in start.ancestors() {
        if folder != start && shared.iter().flatten().any(|shared| shared == folder) {
            break;
        }
        folders.push(folder);
        if folder.join(".git").exists() {
            break;
        }
    }
    folders
}

/// Ignores what `exclude` names, from `folder`.
pub fn exclusions(folder: &Path, config: &Config) -> Result<Override, Problem> {
    let bad_pattern = |error| Problem::new(format!("{CONFIG_FILE}: `exclude` has a bad pattern: {error}"));
    let mut excluded = OverrideBuilder::new(folder);
    for pattern in &config.exclude {
        excluded.add(&format!("!{pattern}")).map_err(bad_pattern)?;
    }
    excluded.build().map_err(bad_pattern)
}

/// The files below `root` and the folders, both sorted.
fn walk(
    root: &Path,
    configured: &Path,
    config: &Config,
    conventions: &Conventions,
) -> Result<(Vec<String>, Vec<PathBuf>), Problem> {
    let conventions = conventions.clone();
    let mut walker = WalkBuilder::new(root);
    // One person's own ignore rules must not change what is checked.
    walker.git_global(false).ignore(false).overrides(exclusions(configured, config)?);
    walker.filter_entry(move |entry| {
        !(entry.file_type().is_some_and(|kind| kind.is_dir()) && conventions.is_foreign(entry.path()))
    });
    let (mut files, mut folders) = (Vec::new(), Vec::new());
    let (sender, entries) = mpsc::channel();
    walker
        .build_parallel()
        .run(|| Box::new(|entry| sender.send(entry).map_or(WalkState::Quit, |()| WalkState::Continue)));
    for entry in entries.try_iter() {
        let entry = entry.map_err(|error| {
            Problem::new(format!("cannot list the files: {error}"))
                .help(format!("`exclude` in {CONFIG_FILE} leaves a folder out"))
        })?;
        let Some(relative) = entry.path().strip_prefix(root).ok().and_then(Path::to_str) else { continue };
        match entry.file_type() {
            Some(kind) if kind.is_file() || (kind.is_symlink() && entry.path().is_file()) => {
                files.push(relative.to_owned())
            }
            Some(kind) if kind.is_dir() => folders.push(entry.into_path()),
            _ => {}
        }
    }
    files.sort();
    folders.sort();
    Ok((files, folders))
}

impl Project {
    pub fn site(&self) -> ProjectSite<'_> {
        ProjectSite { root: &self.root, repository: &self.repository, files: &self.files }
    }

    pub fn environment(&self, runtime: &dyn Runtime) -> anyhow::Result<Arc<dyn Environment>> {
        match &self.copy_of {
            Some(present) => runtime.environment_of_copy(&self.site(), present),
            None => runtime.environment(&self.site()),
        }
    }

    pub fn suite(
        &self,
        runtime: &dyn Runtime,
        framework: Option<&str>,
    ) -> anyhow::Result<Option<Arc<dyn Suite>>> {
        match &self.copy_of {
            Some(present) => runtime.suite_of_copy(&self.site(), framework, present),
            None => runtime.suite(&self.site(), framework),
        }
    }

    /// One of its paths, as seen from the workspace's root.
    pub fn path_of(&self, file: &str) -> String {
        if self.name == "." { file.to_owned() } else { format!("{}/{file}", self.name) }
    }

    /// Whether the absolute path is one of its files.
    pub fn holds(&self, path: &Path) -> bool {
        let relative = path.strip_prefix(&self.root).ok().and_then(Path::to_str);
        relative
            .is_some_and(|relative| self.files.binary_search_by(|file| file.as_str().cmp(relative)).is_ok())
    }
}
