//! `diff`: what a reviewer must read between a revision and the working tree.

mod claims;
mod code;
mod pairing;

use std::collections::HashSet;
use std::path::Path;

use claimant_contract::Witness;
use claimant_workspace::config::CONFIG_FILE;
use claimant_workspace::finding::{Finding, Findings, Severity};
use claimant_workspace::git::{Entry, Git};
use claimant_workspace::problem::{Place, Problem, Problems};
use claimant_workspace::project::Workspace;
use claimant_workspace::snapshot::Snapshot;
use rayon::prelude::*;
use serde::Serialize;

use crate::catalog::{Catalog, Function};
use crate::evidence::{Evidence, Signed, Survey, Wording, survey};
use crate::record::Record;
use claimant_languages::Adapters;

/// A larger file that is neither source nor structured data is left out of the earlier copy.
const MAX_ASSET: u64 = 256 * 1024;
const DATA_EXTENSIONS: [&str; 3] = [".json", ".yaml", ".yml"];

pub struct Diff {
    pub commit: String,
    /// Worst first.
    pub changes: Vec<Change>,
    /// What could not be read at the revision, and so was not compared.
    pub unreadable: Vec<String>,
}

/// In the order that a reviewer should read them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    SupportLost,
    ClaimDeleted,
    ClaimRetired,
    ClaimChanged,
    VerdictChanged,
    ClaimAdded,
    PinsRemoved,
    AcceptanceAdded,
    AcceptanceRemoved,
    LockRemoved,
    LockAdded,
    /// Under the same `sig`.
    FormMoved,
    SigMoved,
    FunctionRemoved,
    FunctionAdded,
    ReachChanged,
    Moved,
    UnclaimedChanged,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DomainChange {
    Widened,
    Narrowed,
    /// Neither domain is known to hold the other.
    Other,
}

#[derive(Serialize)]
pub struct Change {
    pub kind: Kind,
    /// Whether evidence or a promise is gone with it.
    pub is_loss: bool,
    pub project: String,
    pub key: String,
    pub claim: Option<String>,
    /// At the revision, for what is no longer there.
    pub file: String,
    pub line: u32,
    pub detail: String,
    pub before: Option<Wording>,
    pub after: Option<Wording>,
    pub domain: Option<DomainChange>,
    pub signed: Option<Signed>,
    /// The counterexample that lost the support, or the pins that were removed.
    #[serde(skip)]
    pub inputs: Vec<Witness>,
}

/// A claimed function, at one end of the comparison.
#[derive(Clone, Copy)]
struct Side<'a> {
    catalog: &'a Catalog<'a>,
    function: &'a Function,
    evidence: &'a [Evidence<'a>],
}

impl Kind {
    fn is_always_loss(self) -> bool {
        self <= Self::ClaimRetired || self == Self::PinsRemoved
    }
}

impl Diff {
    pub fn has_losses(&self) -> bool {
        self.changes.iter().any(|change| change.is_loss)
    }

    pub fn findings(&self) -> Findings {
        let finding = |it: &Change| it.finding(if it.is_loss { Severity::Error } else { Severity::Note });
        Findings {
            source: "diff".into(),
            found: self.changes.iter().map(finding).collect(),
            passed: Vec::new(),
        }
    }
}

impl Change {
    pub fn finding(&self, severity: Severity) -> Finding {
        let name =
            self.claim.as_ref().map_or_else(|| self.key.clone(), |claim| format!("{}::{claim}", self.key));
        let rule = serde_json::json!(self.kind).as_str().unwrap_or_default().replace('_', "-");
        let place = Some(Place::new(&self.file, self.line)).filter(|place| !place.file.is_empty());
        Finding::new(severity, &rule, place, &name, format!("{name}: {}", self.detail))
    }

    fn new(
        kind: Kind,
        catalog: &Catalog<'_>,
        key: &str,
        Place { file, line }: Place,
        detail: impl Into<String>,
    ) -> Self {
        let (project, key, detail) = (catalog.project.name.clone(), key.to_owned(), detail.into());
        Self {
            kind,
            is_loss: kind.is_always_loss(),
            project,
            key,
            claim: None,
            file,
            line,
            detail,
            before: None,
            after: None,
            domain: None,
            signed: None,
            inputs: Vec::new(),
        }
    }
}

impl<'a> Side<'a> {
    fn all(catalogs: &'a [Catalog<'a>], surveys: &'a [Survey<'a>]) -> Vec<Self> {
        let sides = catalogs.iter().zip(surveys).flat_map(|(catalog, survey)| {
            survey.iter().map(move |(key, evidence)| Self {
                catalog,
                function: &catalog.functions[*key],
                evidence,
            })
        });
        sides.collect()
    }

    fn record(self) -> Option<&'a Record> {
        self.catalog.record(self.function)
    }

    fn claim(self, name: &str) -> Option<&'a Evidence<'a>> {
        self.evidence.iter().find(|evidence| evidence.claim.name == name)
    }

    fn change(self, kind: Kind, detail: impl Into<String>) -> Change {
        Change::new(kind, self.catalog, &self.function.key, self.catalog.place_of(self.function), detail)
    }

    fn claim_change(self, kind: Kind, name: &str, detail: impl Into<String>) -> Change {
        let place = self
            .claim(name)
            .map_or_else(|| self.catalog.place_of(self.function), |it| it.claim.place.clone());
        Change {
            claim: Some(name.to_owned()),
            ..Change::new(kind, self.catalog, &self.function.key, place, detail)
        }
    }
}

pub fn diff(workspace: &Workspace, adapters: &Adapters, revision: &str) -> anyhow::Result<Diff> {
    let untouched = untouched(workspace, revision)?;
    let touched = workspace.projects.iter().filter(|project| !untouched.contains(&project.root.as_path()));
    let (snapshot, present) = rayon::join(
        || snapshot(workspace, adapters, revision, &untouched),
        || Catalog::load_only(workspace, touched.collect(), adapters),
    );
    let (snapshot, present) = (snapshot?, present?);
    // A change that mends a broken claims file can still be reviewed.
    let (earlier, Problems(unreadable)) = Catalog::load_readable(&snapshot.workspace, adapters);
    let surveys = [&earlier, &present]
        .map(|catalogs| catalogs.par_iter().map(|it| survey(it, &workspace.config)).collect::<Vec<_>>());
    let pairs = pairing::pair(Side::all(&earlier, &surveys[0]), Side::all(&present, &surveys[1]));
    let compare = |&(old, new): &_| {
        claims::compare(old, new).into_iter().chain(code::compare(old, new, &earlier, &present))
    };
    let mut changes: Vec<_> = pairs.par_iter().flat_map_iter(compare).collect();
    changes.extend(code::unclaimed(&earlier, &present));
    changes.sort_by(|one, other| {
        (one.kind, &one.project, &one.key, one.line).cmp(&(
            other.kind,
            &other.project,
            &other.key,
            other.line,
        ))
    });
    let describe = |problem: Problem| match problem.place {
        Some(place) => format!("{place}: {}", problem.message),
        None => problem.message,
    };
    Ok(Diff {
        commit: snapshot.commit.clone(),
        changes,
        unreadable: unreadable.into_iter().map(describe).collect(),
    })
}

/// The roots of the projects in which nothing has changed, nor anything that says which files are theirs.
fn untouched<'w>(workspace: &'w Workspace, revision: &str) -> anyhow::Result<Vec<&'w Path>> {
    let repository = workspace.repository();
    let Some(git) = Git::at(repository) else { return Ok(Vec::new()) };
    let changed: Vec<_> = git.changed_since(revision)?.iter().map(|file| repository.join(file)).collect();
    if changed.iter().any(|path| path.ends_with(CONFIG_FILE) || path.ends_with(".gitignore")) {
        return Ok(Vec::new());
    }
    let below_the_root = workspace.projects[1..].iter().map(|project| project.root.as_path());
    Ok(below_the_root.filter(|root| !changed.iter().any(|path| path.starts_with(root))).collect())
}

/// The workspace's own files, and those in the folders above it, which may configure it.
fn snapshot(
    workspace: &Workspace,
    adapters: &Adapters,
    revision: &str,
    untouched: &[&Path],
) -> anyhow::Result<Snapshot> {
    let root = workspace.root.strip_prefix(&workspace.projects[0].repository)?;
    let untouched: HashSet<_> =
        untouched.iter().filter_map(|it| it.strip_prefix(workspace.repository()).ok()).collect();
    let wanted = |Entry { path, size, .. }: &Entry| {
        if Path::new(path).ancestors().any(|folder| untouched.contains(folder)) {
            return false;
        }
        let is_data = DATA_EXTENSIONS.iter().any(|extension| path.ends_with(extension));
        let is_near = Path::new(path)
            .parent()
            .is_some_and(|folder| folder.starts_with(root) || root.starts_with(folder));
        (is_near || is_data)
            && (*size <= MAX_ASSET
                || (is_near && is_data)
                || adapters.0.iter().any(|it| it.syntax.owns(path)))
    };
    Snapshot::take(workspace, &adapters.conventions(), revision, wanted)
}
