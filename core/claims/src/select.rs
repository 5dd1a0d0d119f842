//! Which claims a run is about: selectors, `--since` and `--shard`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use anyhow::Context;
use claimant_workspace::git::Git;
use claimant_workspace::problem::{Problem, did_you_mean};
use claimant_workspace::project::Workspace;
use claimant_workspace::shard::Shard;

use crate::catalog::{Catalog, Function};
use crate::claim::Claim;
use crate::keys::{last_name, split_claim};

/// A key, a dotted start or end of one, `KEY::CLAIM`, or a path.
pub struct Selector<'a> {
    text: &'a str,
    key: &'a str,
    claim: Option<&'a str>,
    path: Option<PathBuf>,
}

impl<'a> Selector<'a> {
    pub fn new(workspace: &Workspace, text: &'a str) -> Self {
        let (key, claim) = split_claim(text);
        Self { text, key, claim, path: workspace.start.join(key).canonicalize().ok() }
    }

    /// The keys of the functions that it names in this project. A whole key names that function alone.
    pub fn functions<'c>(&self, workspace: &Workspace, catalog: &'c Catalog<'_>) -> Vec<&'c Function> {
        if let Some(function) = catalog.functions.get(self.key).filter(|_| self.path.is_none()) {
            return vec![function];
        }
        let (language, key) = catalog.adapters.split_key(self.key);
        let exported = catalog.keys().resolve(self.key).ok().filter(|_| self.path.is_none());
        let (middle, end) = (format!(".{key}."), format!(".{key}"));
        let by_key = |function: &Function| {
            let whole = format!(".{}", catalog.adapters.split_key(&function.key).1);
            let in_language = language
                .is_none_or(|it| function.located().is_none_or(|located| located.language == it.name()));
            in_language && (whole.ends_with(&end) || whole.contains(&middle))
        };
        let by_path = |function: &Function| {
            let source = function.located().map(|located| catalog.project.root.join(&located.file));
            let declared = function.claims.iter().map(|claim| &claim.place).chain([&function.place]);
            let mut files = declared.map(|place| workspace.root.join(&place.file)).chain(source);
            self.path.as_ref().is_some_and(|path| files.any(|file| file.starts_with(path)))
        };
        let is_exported =
            |function: &Function| exported.as_ref().is_some_and(|(key, _)| *key == function.key);
        catalog
            .functions
            .values()
            .filter(|function| by_key(function) || by_path(function) || is_exported(function))
            .collect()
    }

    pub fn takes(&self, claim: &Claim) -> bool {
        self.claim.is_none_or(|name| name == claim.name)
    }

    pub fn matches_nothing(&self, workspace: &Workspace, catalogs: &[Catalog<'_>]) -> Problem {
        let functions: Vec<_> =
            catalogs.iter().flat_map(|catalog| self.functions(workspace, catalog)).collect();
        let hint = match self.claim.filter(|_| !functions.is_empty()) {
            Some(claim) => {
                did_you_mean(claim, functions.iter().flat_map(|it| &it.claims).map(|it| it.name.as_str()))
            }
            None => {
                let keys = || catalogs.iter().flat_map(|catalog| catalog.functions.keys());
                did_you_mean(self.key, keys().map(String::as_str).chain(keys().map(|key| last_name(key))))
            }
        };
        Problem::new(format!("no claim matches `{}`{hint}", self.text))
            .help("give a function's key, KEY::CLAIM, or a path")
    }
}

/// The chosen claims of one project.
pub type Chosen<'c> = Vec<(&'c Function, &'c Claim)>;

/// For each catalog, the claims that any of the selectors takes; all of them if there is none.
pub fn choose<'c>(
    workspace: &Workspace,
    catalogs: &'c [Catalog<'_>],
    selectors: &[String],
) -> Result<Vec<Chosen<'c>>, Problem> {
    let mut taken = BTreeSet::new();
    for selector in selectors.iter().map(|text| Selector::new(workspace, text)) {
        let functions = catalogs.iter().enumerate().flat_map(|(at, catalog)| {
            selector.functions(workspace, catalog).into_iter().map(move |it| (at, it))
        });
        let claims = functions
            .flat_map(|(at, function)| function.claims.iter().map(move |claim| (at, function, claim)));
        let claims: Vec<_> = claims.filter(|(_, _, claim)| selector.takes(claim)).collect();
        if claims.is_empty() {
            return Err(selector.matches_nothing(workspace, catalogs));
        }
        taken.extend(claims.into_iter().map(|(at, function, claim)| (at, &function.key, &claim.name)));
    }
    let of_catalog = |(at, catalog): (usize, &'c Catalog<'_>)| {
        let claims = catalog
            .functions
            .values()
            .flat_map(|function| function.claims.iter().map(move |claim| (function, claim)));
        claims
            .filter(|(function, claim)| {
                selectors.is_empty() || taken.contains(&(at, &function.key, &claim.name))
            })
            .collect()
    };
    Ok(catalogs.iter().enumerate().map(of_catalog).collect())
}

/// Drops the claims that were recorded as supported at `revision`, in projects that no change since can reach.
/// A change is taken to reach every project but for one inside a project that shares no language with it.
pub fn keep_changed_since(
    workspace: &Workspace,
    catalogs: &[Catalog<'_>],
    chosen: &mut [Chosen<'_>],
    revision: &str,
) -> anyhow::Result<()> {
    let repository = &workspace.projects[0].repository;
    let git = Git::at(repository).context("`--since` needs a git repository")?;
    let changed: Vec<_> = git.changed_since(revision)?.iter().map(|file| repository.join(file)).collect();
    let owner =
        |file: &PathBuf| workspace.projects.iter().rposition(|project| file.starts_with(&project.root));
    let owners: BTreeSet<_> = changed.iter().map(owner).collect();
    for (catalog, chosen) in catalogs.iter().zip(chosen) {
        let reaches = |owner: &Option<usize>| match owner.map(|at| &workspace.projects[at]) {
            Some(other) if !catalog.project.root.starts_with(&other.root) => catalog
                .adapters
                .0
                .iter()
                .any(|adapter| adapter.is_used_in(other) && adapter.is_used_in(catalog.project)),
            _ => true,
        };
        if !owners.iter().any(reaches) {
            let tracked =
                Git::at(&catalog.project.root).context("`--since` needs a git repository")?.tracked()?;
            chosen.retain(|(function, claim)| {
                let row = catalog.record(function).and_then(|record| record.row(&claim.name));
                let is_supported = row.is_some_and(|row| {
                    row.verdict().is_supported()
                        && row.code().is_some()
                        && row.terms().is_ok_and(|it| it == claim.terms)
                });
                !(is_supported && tracked.contains(&catalog.records.file_of(&function.key)))
            });
        }
    }
    Ok(())
}

/// Keeps the shard's share. A module's claims stay together, since they run in one process.
pub fn keep_share(shard: Shard, chosen: &mut [Chosen<'_>]) {
    let module = |function: &Function| {
        function.located().map_or_else(|| function.key.clone(), |located| located.file.clone())
    };
    let mut sizes: BTreeMap<_, usize> = BTreeMap::new();
    for (project, claims) in chosen.iter().enumerate() {
        claims.iter().for_each(|(function, _)| *sizes.entry((project, module(function))).or_default() += 1);
    }
    let ours = shard.share(sizes);
    for (project, claims) in chosen.iter_mut().enumerate() {
        claims.retain(|(function, _)| ours.contains(&(project, module(function))));
    }
}
