//! All that the checks say of one commit, in a worktree that no provider has been in.

use std::collections::{BTreeSet, HashMap};

use claimant_ci::report::Part;
use claimant_ci::run::{self as ci, Check};
use claimant_languages::Adapters;
use claimant_map::item::{Class, Item, Source};
use claimant_map::sweep::{self, Presence, Sweep, sweep};
use claimant_map::unit::Unit;
use claimant_mutation::graded::{Graded, Totals};
use claimant_mutation::{Recording, grade, list_mutants, run_tests};
use claimant_spec::Homes;
use claimant_workspace::progress::Progress;
use claimant_workspace::project::{Project, Workspace};
use claimant_workspace::testing::Test;

use crate::worktree::Worktree;

pub struct Exam<'a> {
    pub workspace: Workspace,
    pub tests: Vec<Recording>,
    /// Claims, gates and the spec. They run before any grade, so that two commits meet them with the same evidence.
    pub checks: Vec<Part>,
    /// The capability files of every spec.
    pub capabilities: BTreeSet<String>,
    /// How many of their scenarios are tagged.
    pub scenarios: usize,
    adapters: &'a Adapters,
    progress: &'a dyn Progress,
    _worktree: Worktree<'a>,
}

/// The mutants of some files, or why they could not be tried.
pub type Grade = Result<Graded, String>;

/// A test that ran. Its paths are from the workspace's root.
pub struct Ran<'e> {
    pub test: &'e Test,
    pub file: String,
    /// The source files of which it ran a line.
    pub reached: BTreeSet<String>,
}

impl<'a> Exam<'a> {
    pub fn sit(
        worktree: Worktree<'a>,
        adapters: &'a Adapters,
        progress: &'a dyn Progress,
    ) -> anyhow::Result<Self> {
        let workspace = worktree.workspace()?;
        let mut only = vec![Check::Verify, Check::Gates];
        let (mut capabilities, mut scenarios) = (BTreeSet::new(), 0);
        // A spec that does not load is a finding of its check.
        let homes = Homes::find(&workspace);
        if !homes.as_ref().is_ok_and(Homes::is_empty) {
            only.push(Check::Spec);
        }
        for spec in homes.into_iter().flat_map(|homes| homes.load(&workspace, adapters).0) {
            let files = spec.capabilities.values().filter_map(|capability| capability.file.as_ref());
            capabilities.extend(files.map(|file| spec.path_in(&workspace, file)));
            scenarios += spec.scenarios().filter(|(_, scenario)| !scenario.sites.is_empty()).count();
        }
        let checks =
            ci::run(&workspace, adapters, &ci::Options { only, ..Default::default() }, progress)?.parts;
        let tests = run_tests(&workspace, adapters, progress)?;
        Ok(Self {
            workspace,
            tests,
            checks,
            capabilities,
            scenarios,
            adapters,
            progress,
            _worktree: worktree,
        })
    }

    pub fn framework(&self, project: &str, language: &str) -> Option<&str> {
        let recordings = || self.tests.iter().filter(|it| it.language == language && it.shows_each_test());
        let recording = recordings().find(|it| it.project == project).or_else(|| recordings().next());
        recording.map(|it| it.framework.as_str())
    }

    /// By project and id.
    pub fn ran(&self) -> HashMap<(&str, &str), Ran<'_>> {
        let mut all = HashMap::new();
        for project in &self.workspace.projects {
            let recordings = self.tests.iter().filter(|recording| recording.project == project.name);
            for test in recordings.flat_map(|recording| &recording.survey.tests) {
                let reached = test.ran.iter().filter(|(_, lines)| !lines.is_empty());
                let reached = reached.map(|(file, _)| project.path_of(file)).collect();
                let ran = Ran { test, file: project.path_of(&test.file), reached };
                all.insert((project.name.as_str(), test.id.as_str()), ran);
            }
        }
        all
    }

    /// Lessons are what proves a survivor equivalent.
    pub fn grade(&self, files: &BTreeSet<String>, with_lessons: bool) -> Grade {
        let is_chosen = |project: &Project, file: &str| files.contains(&project.path_of(file));
        let mutants =
            list_mutants(&self.workspace, self.adapters, &is_chosen).map_err(|it| it.to_string())?;
        let paths: BTreeSet<_> = mutants.iter().map(|tried| self.workspace.root.join(&tried.file)).collect();
        if paths.is_empty() {
            return Ok(Graded::default());
        }
        let options =
            grade::Options { paths: Vec::from_iter(paths), no_lessons: !with_lessons, ..Default::default() };
        let graded = grade(&self.workspace, self.adapters, &options, self.progress);
        graded.map_err(|error| format!("{error:#}").lines().next().unwrap_or_default().to_owned())
    }

    /// What a map would find, with the grades that have been made here.
    pub fn sweep(&self) -> anyhow::Result<Sweep> {
        sweep(&self.workspace, self.adapters, &sweep::Options::default(), self.progress)
    }

    /// The unit's findings that are not known to be gone, each as it is now if it is found. `grade` is of its files.
    pub fn open_findings(&self, unit: &Unit, grade: &Grade) -> anyhow::Result<Vec<(Item, Presence)>> {
        let swept = self.sweep()?;
        let items: HashMap<_, _> = swept.items.iter().map(|item| (item.id(), item)).collect();
        let look_up = |item: &Item| {
            let presence = match (&item.mutant, grade) {
                _ if items.contains_key(item.id()) => Presence::Found,
                (Some(survivor), Ok(graded)) => presence_of(&survivor.id, graded),
                (None, Ok(graded)) if self.is_only_reached(item, graded) => Presence::Found,
                (_, Err(_)) if item.source == Source::Mutation => Presence::Unknown,
                _ => swept.presence(item),
            };
            // What was signed off may hold an assertion that this sweep has not looked for.
            let now = items.get(item.id()).copied().unwrap_or(item);
            let mutant = item.mutant.clone();
            (presence != Presence::Gone).then(|| (Item { mutant, ..now.clone() }, presence))
        };
        Ok(unit.findings.iter().filter_map(look_up).collect())
    }

    /// Whether the function that lacked evidence still has no supported claim, and no mutant that a test notices.
    /// The map takes a test that merely calls it for evidence.
    fn is_only_reached(&self, item: &Item, graded: &Graded) -> bool {
        let Some(key) = item.key.as_ref().filter(|_| item.class == Class::NoEvidence) else { return false };
        let totals: Totals = graded.of_function(&item.project, key).iter().map(|it| it.outcome()).collect();
        let mut passed = self.checks.iter().flat_map(|part| &part.findings.passed);
        totals.score() == Some(0.0) && !passed.any(|claim| claim.contains(&format!("{key}::")))
    }
}

fn presence_of(mutant: &str, graded: &Graded) -> Presence {
    use claimant_mutation::mutant::Outcome::*;
    match graded.mutants.iter().find(|tried| tried.mutant.id == mutant).map(|tried| tried.outcome()) {
        Some(Survived | Uncovered) => Presence::Found,
        Some(Error) => Presence::Unknown,
        Some(Killed | Timeout | Equivalent) | None => Presence::Gone,
    }
}
