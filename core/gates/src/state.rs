//! A workspace's files as the working tree, the index or a commit has them.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use claimant_syntax::{Layout, MAX_SOURCE, TOO_LARGE, decode};
use claimant_workspace::authorship::Authorship;
use claimant_workspace::config::Config;
use claimant_workspace::problem::Problem;
use claimant_workspace::project::{Conventions, Workspace};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::stored::Stored;

pub(crate) struct State<'a> {
    /// Each with its path from the workspace's root and a slash, or nothing for the root.
    pub projects: Vec<(String, Arc<Layout>)>,
    pub files: Vec<File>,
    pub authorship: Authorship,
    pub workspace: &'a Workspace,
    /// None for the working tree.
    stored: Option<Stored<'a>>,
}

#[derive(Serialize)]
pub(crate) struct File {
    pub project: usize,
    /// From the workspace's root.
    pub path: String,
    pub version: Version,
}

/// What stands for a file's content without reading it.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) enum Version {
    Blob(String),
    /// No program can set a change time back.
    Stamp {
        inode: u64,
        size: u64,
        changed: Duration,
    },
    Link,
    /// It changed so lately that it could change again under the same stamp.
    Unsettled,
}

/// A file's text, or why there is none.
pub(crate) type Text = Result<String, String>;

impl<'a> State<'a> {
    pub fn working(workspace: &'a Workspace) -> Self {
        let projects = workspace.projects.iter().map(|project| (project.path_of(""), project.files.clone()));
        let version = |path: &str| version_on_disk(&workspace.root.join(path), workspace.opened);
        Self::new(workspace, projects, Authorship::of(workspace), version)
    }

    /// It leaves out what a checkout of those files would, under `config`.
    pub fn stored(
        workspace: &'a Workspace,
        stored: Stored<'a>,
        config: &Config,
        conventions: &Conventions,
    ) -> Result<Self, Problem> {
        let files = stored.visible(config, conventions)?;
        let marked = workspace.projects.iter().map(|project| project.name.as_str());
        let projects = conventions
            .divide(&files, marked)
            .into_iter()
            .map(|(folder, files)| (if folder.is_empty() { folder } else { folder + "/" }, files));
        let state = Self::new(workspace, projects, stored.authorship(), |path| stored.version(path));
        Ok(Self { stored: Some(stored), ..state })
    }

    fn new(
        workspace: &'a Workspace,
        projects: impl Iterator<Item = (String, Vec<String>)>,
        authorship: Authorship,
        version: impl Fn(&str) -> Version + Sync,
    ) -> Self {
        let sorted: BTreeMap<_, _> = projects.filter(|(_, files)| !files.is_empty()).collect();
        let lay_out = |(folder, files): (String, _)| {
            let root = workspace.root.join(&folder).components().collect();
            (folder, Arc::new(Layout { root, files }))
        };
        let projects: Vec<_> = sorted.into_iter().map(lay_out).collect();
        let paths = projects.par_iter().enumerate().flat_map(|(project, (folder, layout))| {
            layout.files.par_iter().map(move |file| (project, format!("{folder}{file}")))
        });
        let files = paths.map(|(project, path)| File { project, version: version(&path), path }).collect();
        Self { projects, files, authorship, workspace, stored: None }
    }

    /// The file's path from its project's root.
    pub fn inside<'f>(&self, file: &'f File) -> &'f str {
        &file.path[self.projects[file.project].0.len()..]
    }

    pub fn texts(&self, paths: &[&str]) -> anyhow::Result<Vec<Text>> {
        Ok(match &self.stored {
            Some(stored) => {
                let blobs = stored.read(paths)?.into_par_iter();
                blobs.map(|blob| text(blob.ok_or("git does not have it")?)).collect()
            }
            None => {
                let read =
                    |path| read_at_most(&self.workspace.root.join(path)).map_err(|error| error.to_string());
                paths.par_iter().map(|path| text(read(path)?)).collect()
            }
        })
    }

    /// Those of the files that are not as the working tree has them.
    pub fn unlike_working_tree(&self) -> anyhow::Result<Vec<String>> {
        self.stored.as_ref().map_or(Ok(Vec::new()), Stored::unlike_working_tree)
    }
}

fn read_at_most(path: &Path) -> io::Result<Vec<u8>> {
    let file = fs::File::open(path)?;
    let mut bytes = Vec::with_capacity(file.metadata()?.len().min(MAX_SOURCE) as usize + 1);
    file.take(MAX_SOURCE + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn text(bytes: Vec<u8>) -> Text {
    let nulls = memchr::memchr_iter(0, &bytes).count();
    if bytes.len() as u64 > MAX_SOURCE {
        Err(TOO_LARGE.into())
    } else if nulls > 8 && nulls * 500 > bytes.len() {
        Err("it is not UTF-8 text".into())
    } else {
        Ok(decode(bytes))
    }
}

fn version_on_disk(path: &Path, opened: SystemTime) -> Version {
    let Ok(metadata) = fs::symlink_metadata(path) else { return Version::Unsettled };
    let changed = Duration::new(metadata.ctime().max(0) as u64, metadata.ctime_nsec() as u32);
    // A file system's clock moves in ticks, of up to two seconds where it keeps no fractions.
    let tick = Duration::from_millis(if changed.subsec_nanos() == 0 { 2000 } else { 20 });
    if metadata.is_symlink() {
        Version::Link
    } else if SystemTime::UNIX_EPOCH + changed + tick < opened {
        Version::Stamp { inode: metadata.ino(), size: metadata.len(), changed }
    } else {
        Version::Unsettled
    }
}
