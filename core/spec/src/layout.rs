//! Where the capability files and the tests are.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context;
use claimant_claims::declared::file::is_claims_file;
use claimant_languages::Adapters;
use claimant_syntax::read_source;
use claimant_workspace::files::path_within;
use claimant_workspace::files::without_dots;
use claimant_workspace::problem::Problem;
use claimant_workspace::project::Workspace;
use ignore::WalkBuilder;
use ignore::overrides::OverrideBuilder;
use rayon::prelude::*;

use crate::name::Name;
use crate::scan::{language_of, scan};
use crate::sites::Scan;

const SPECS: &str = "specs";
const TESTS: &str = "tests";
/// The files that ProofSpec reads, where an `AND` is an error even if nothing is tagged.
const ORIGINAL_TESTS: &str = ".test.ts";

/// The folders that a command line names. They win over the configuration.
#[derive(Clone, Debug, Default)]
pub struct Folders {
    pub specs: Vec<String>,
    pub tests: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    /// Every path is from here: the configuration's folder if that governs the specs, else the working directory.
    pub root: PathBuf,
    repository: PathBuf,
    pub specs: Vec<PathBuf>,
    tests: Vec<PathBuf>,
    /// No folder of tests was named, so they are looked for everywhere.
    is_open: bool,
}

impl Layout {
    /// As a command that is started in `start` would.
    pub fn choose(workspace: &Workspace, start: &Path, named: &Folders) -> Result<Self, Problem> {
        let mut configured = Folders::default();
        let section = workspace.config.section("spec");
        for (field, value) in section.map_or(Ok(Vec::new()), |it| it.fields("`spec`", &[SPECS, TESTS]))? {
            let folders = if field == SPECS { &mut configured.specs } else { &mut configured.tests };
            *folders = value.texts(&format!("`{field}`"))?;
        }
        let home = workspace.config.folder.as_deref().filter(|_| section.is_some()).unwrap_or(start);
        let root = if named.specs.is_empty() { home } else { start };
        let choose = |named: &[String], configured: &[String], usual: &str| match (named, configured) {
            ([], []) => vec![root.join(usual)],
            ([], _) => configured.iter().map(|folder| absolute(home, folder)).collect(),
            _ => named.iter().map(|folder| absolute(start, folder)).collect(),
        };
        Ok(Self {
            root: root.to_owned(),
            repository: workspace.repository().to_owned(),
            specs: choose(&named.specs, &configured.specs, SPECS),
            tests: choose(&named.tests, &configured.tests, TESTS),
            is_open: named.tests.is_empty() && configured.tests.is_empty(),
        })
    }

    pub fn widen(&self, workspace: &Workspace, adapters: &Adapters) -> Result<Option<Workspace>, Problem> {
        let is_narrow = !self.root.starts_with(&workspace.root);
        is_narrow.then(|| Workspace::open(&self.root, &adapters.conventions())).transpose()
    }

    /// Where writing to the path would land. One outside the repository can be named, but no link may lead there.
    pub fn writable(&self, path: &Path) -> Result<PathBuf, Problem> {
        match path.starts_with(&self.repository) {
            true => path_within(&self.repository, path),
            false => Ok(path.canonicalize().unwrap_or_else(|_| path.to_owned())),
        }
    }

    pub fn name_of(&self, path: &Path) -> Name {
        relative(&self.root, path).into()
    }

    pub fn is_among_tests(&self, file: &str) -> bool {
        let path = absolute(&self.root, file);
        self.tests.iter().any(|folder| path.starts_with(folder))
    }

    pub fn capability_files(&self) -> Result<BTreeSet<Name>, Problem> {
        let mut files = BTreeSet::new();
        for folder in &self.specs {
            let help =
                "keep a CAPABILITY.md there for each capability, or name another folder with `--specs`";
            let entries = fs::read_dir(folder).map_err(|_| self.unreadable(folder).help(help))?;
            let paths = entries.flatten().map(|entry| entry.path());
            let is_document =
                |path: &PathBuf| path.extension().is_some_and(|it| it == "md") && path.is_file();
            files.extend(paths.filter(is_document).map(|path| self.name_of(&path)));
        }
        Ok(files)
    }

    fn unreadable(&self, folder: &Path) -> Problem {
        Problem::new(format!("{} could not be read", self.name_of(folder)))
    }

    /// The files that bear on the spec, in order. `is_adopted` tells whether a capability has a file.
    pub fn scan_all(
        &self,
        workspace: &Workspace,
        adapters: &Adapters,
        is_adopted: &(impl Fn(&Name) -> bool + Sync),
    ) -> anyhow::Result<Vec<Scan>> {
        let read = |file: &Name| {
            let source =
                read_source(self.root.join(&**file)).with_context(|| format!("cannot read {file}"))?;
            Ok(self.scan(adapters, file, source, is_adopted))
        };
        let files = self.files(workspace, adapters)?;
        let scans: Vec<_> =
            files.par_iter().map(read).filter_map(Result::transpose).collect::<anyhow::Result<_>>()?;
        match self.tests.iter().find(|folder| !folder.is_dir()) {
            Some(missing) if !self.is_open || scans.is_empty() => Err(self
                .unreadable(missing)
                .help("tag a test, or name the tests' folder with `--tests`")
                .into()),
            _ => Ok(scans),
        }
    }

    fn files(&self, workspace: &Workspace, adapters: &Adapters) -> anyhow::Result<BTreeSet<Name>> {
        let mut excluded = OverrideBuilder::new(workspace.config.folder.as_ref().unwrap_or(&self.root));
        for pattern in &workspace.config.exclude {
            excluded.add(&format!("!{pattern}"))?;
        }
        let mut files = BTreeSet::new();
        // A folder of tests is read whole, whatever git ignores.
        for folder in self.tests.iter().filter(|folder| folder.is_dir()) {
            let conventions = adapters.conventions();
            let mut walker = WalkBuilder::new(folder);
            walker.standard_filters(false).overrides(excluded.build()?).filter_entry(move |entry| {
                !(entry.file_type().is_some_and(|kind| kind.is_dir()) && conventions.is_foreign(entry.path()))
            });
            for entry in walker.build() {
                let path = entry?.into_path();
                let file = self.name_of(&path);
                files.extend((self.may_hold_tags(adapters, &file) && path.is_file()).then_some(file));
            }
        }
        for project in &workspace.projects {
            let paths = project.files.iter().map(|file| project.root.join(file));
            let below =
                paths.filter_map(|path| Some(Name::from(path.strip_prefix(&self.root).ok()?.to_str()?)));
            files.extend(below.filter(|file| self.may_hold_tags(adapters, file)));
        }
        Ok(files)
    }

    pub fn may_hold_tags(&self, adapters: &Adapters, file: &str) -> bool {
        is_claims_file(file)
            || language_of(adapters, file).is_some_and(|language| {
                self.is_open
                    && !file.starts_with("../")
                    && (language.may_hold_tests(file) || language.is_test(file))
                    || self.is_among_tests(file)
            })
    }

    /// None if the file has no tags, or only those of a fixture or of another spec.
    pub fn scan(
        &self,
        adapters: &Adapters,
        file: &Name,
        source: String,
        is_adopted: &impl Fn(&Name) -> bool,
    ) -> Option<Scan> {
        let is_among_tests = self.is_among_tests(file);
        let scan = scan(adapters, file, source, is_among_tests && file.ends_with(ORIGINAL_TESTS))?;
        let is_usual = language_of(adapters, file).is_none_or(|language| language.may_hold_tests(file));
        let counts = match &scan.capability {
            _ if is_among_tests && is_usual => true,
            Some((capability, _)) if !is_among_tests && self.has_nearer_spec(file, capability) => false,
            Some((capability, _)) => is_adopted(capability) || is_usual && self.is_open,
            None => is_usual && self.is_open && !scan.sites.is_empty(),
        };
        counts.then_some(scan)
    }

    /// As an example or a package with a spec of its own does.
    fn has_nearer_spec(&self, file: &str, capability: &str) -> bool {
        let mut folders = file.match_indices('/').map(|(at, _)| self.root.join(&file[..at]).join(SPECS));
        folders.any(|specs| !self.specs.contains(&specs) && specs.join(format!("{capability}.md")).is_file())
    }
}

/// `path` from `folder`, with no `.` or `..` left in it.
pub(crate) fn absolute(folder: &Path, path: &str) -> PathBuf {
    without_dots(&folder.join(path))
}

pub(crate) fn relative(folder: &Path, path: &Path) -> String {
    pathdiff::diff_paths(path, folder).as_deref().unwrap_or(path).to_string_lossy().into_owned()
}
