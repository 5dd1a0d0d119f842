//! Gathers what every check has to say, and knows where each of them looked.

mod stages;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use claimant_languages::Adapters;
use claimant_mutation::{grade, last_known};
use claimant_syntax::mutation::Operator;
use claimant_workspace::problem::Problem;
use claimant_workspace::progress::Progress;
use claimant_workspace::project::Workspace;
use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

use self::stages::{Harvest, Lookout};
use crate::atlas::{Atlas, Churn, Drawing};
use crate::item::{Item, Source};
use crate::risk;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// From the folder that claimant was started in. They narrow what is reported and graded, never what is read.
    pub paths: Vec<PathBuf>,
    /// Runs the project's tests against mutants. Without it no user code runs, and only standing results count.
    pub grade: bool,
}

pub struct Sweep {
    /// By file and line.
    pub items: Vec<Item>,
    pub stages: Vec<Stage>,
    pub(crate) atlas: Atlas,
    /// From the workspace's root.
    pub(crate) paths: Vec<String>,
    pub(crate) grades: BTreeMap<String, f64>,
    found: HashSet<String>,
    /// Of the stages that ran.
    lookouts: BTreeMap<Source, Lookout>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Stage {
    pub source: Source,
    pub state: StageState,
    pub findings: usize,
    /// Why it was idle, or failed.
    pub detail: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StageState {
    Ran,
    /// It had nothing to read.
    Idle,
    Failed,
}

/// What a sweep says of a finding of an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Presence {
    Found,
    /// Its stage looked there again, and does not find it.
    Gone,
    /// Its stage did not look: it failed, its gate is off, the file does not parse, or no grade stands.
    Unknown,
}

/// A stage that fails is recorded, and the others go on.
pub fn sweep(
    workspace: &Workspace,
    adapters: &Adapters,
    options: &Options,
    progress: &dyn Progress,
) -> anyhow::Result<Sweep> {
    let drawing = Drawing::new(workspace, adapters);
    let paths = narrowing(workspace, &options.paths, &drawing)?;
    // The gates read the grade, so it comes first.
    let mutants = mutation(workspace, adapters, options, progress);
    let (churn, gates) = std::thread::scope(|scope| {
        let churn = scope.spawn(|| Churn::of(workspace));
        let gates = stages::gates(workspace, adapters, &|path, tree| drawing.see(path, tree));
        (churn.join().expect("reading git's log does not panic"), gates)
    });
    let (claims, spec) = (stages::claims(workspace, adapters), stages::spec(workspace, adapters));
    let without_churn = churn.as_ref().err().map(|error| format!("churn is left out: {error:#}"));
    let mut atlas = drawing.finish(churn.unwrap_or_default());
    if let Some(fault) = adapters.fault() {
        return Err(Problem::new(format!("the map needs every adapter to work: {fault}")).into());
    }
    let vouched = mutants.iter().chain([&claims]).flat_map(|harvest| &harvest.vouched);
    atlas.vouch(vouched.map(|(file, line)| (file.as_str(), *line)));
    let own = own_harvest(workspace, &atlas);

    let mut sweep = Sweep {
        items: Vec::new(),
        stages: Vec::new(),
        atlas,
        paths,
        grades: BTreeMap::new(),
        found: HashSet::default(),
        lookouts: BTreeMap::new(),
    };
    sweep.take_in(Source::Gates, gates, None);
    sweep.take_in(Source::Claims, Ok(claims), Some("there are no claims; `claimant suggest` proposes some"));
    sweep.take_in(Source::Spec, spec, Some("there is no living spec"));
    sweep.take_in(
        Source::Mutation,
        mutants,
        Some("no grade stands; `claimant map --grade` runs the tests for one"),
    );
    sweep.take_in(Source::Atlas, Ok(own), None);
    sweep.stages.last_mut().into_iter().for_each(|atlas| atlas.detail = without_churn.clone());
    sweep.complete(workspace);
    Ok(sweep)
}

/// The paths from the workspace's root. Each must hold a source file.
fn narrowing(
    workspace: &Workspace,
    given: &[PathBuf],
    drawing: &Drawing<'_>,
) -> Result<Vec<String>, Problem> {
    let nothing_in = |place: &Path| {
        Problem::new(format!("there is no source file to map in {}", place.display()))
            .help("ignored, excluded, vendored and generated files are left out")
    };
    if drawing.paths().next().is_none() {
        return Err(nothing_in(&workspace.root));
    }
    let narrow = |path: &PathBuf| {
        let whole = workspace.start.join(path).canonicalize();
        let whole =
            whole.map_err(|error| Problem::new(format!("cannot open {}: {error}", path.display())))?;
        let inside = whole.strip_prefix(&workspace.root).map_err(|_| nothing_in(path))?;
        let holds_source = drawing.paths().any(|file| Path::new(file).starts_with(inside));
        holds_source.then(|| inside.to_string_lossy().into_owned()).ok_or_else(|| nothing_in(path))
    };
    let paths = given.iter().map(narrow).collect::<Result<Vec<_>, _>>()?;
    Ok(if paths.iter().any(String::is_empty) { Vec::new() } else { paths })
}

fn mutation(
    workspace: &Workspace,
    adapters: &Adapters,
    options: &Options,
    progress: &dyn Progress,
) -> anyhow::Result<Harvest> {
    let graded = if options.grade {
        let options = grade::Options { paths: options.paths.clone(), ..grade::Options::default() };
        grade::grade(workspace, adapters, &options, progress)?
    } else {
        last_known(workspace, adapters)
    };
    stages::mutants(workspace, adapters, &graded)
}

fn own_harvest(workspace: &Workspace, atlas: &Atlas) -> Harvest {
    let sound = atlas.sheets.iter().filter(|sheet| sheet.is_sound());
    let (read, is_deleted): (HashSet<_>, _) =
        (sound.map(|it| it.path.clone()).collect(), stages::is_deleted(workspace));
    let lookout = move |item: &Item| read.contains(&item.file) || is_deleted(item);
    Harvest { items: atlas.findings(), lookout: Some(Box::new(lookout)), ..Harvest::default() }
}

impl Sweep {
    /// An item that has a mutant is gone only if a standing grade says that the mutant is.
    pub fn presence(&self, item: &Item) -> Presence {
        let has_looked = |source| self.lookouts.get(&source).is_some_and(|lookout| lookout(item));
        if self.found.contains(item.id()) {
            Presence::Found
        } else if self.holds(&item.file)
            && has_looked(item.source)
            && (item.mutant.is_none() || has_looked(Source::Mutation))
        {
            Presence::Gone
        } else {
            Presence::Unknown
        }
    }

    pub(crate) fn holds(&self, file: &str) -> bool {
        self.paths.is_empty() || self.paths.iter().any(|path| Path::new(file).starts_with(path))
    }

    fn take_in(&mut self, source: Source, harvest: anyhow::Result<Harvest>, if_idle: Option<&str>) {
        let failed = |error| Harvest { failure: Some(format!("{error:#}")), ..Harvest::default() };
        let Harvest { mut items, lookout, grades, failure, .. } = harvest.unwrap_or_else(failed);
        items.retain(|item| self.holds(&item.file) && self.found.insert(item.id().to_owned()));
        let (state, detail) = match (failure, lookout) {
            (Some(failure), _) => (StageState::Failed, Some(failure)),
            (None, None) => (StageState::Idle, if_idle.map(str::to_owned)),
            (None, Some(lookout)) => {
                self.lookouts.insert(source, lookout);
                (StageState::Ran, None)
            }
        };
        self.stages.push(Stage { source, state, findings: items.len(), detail });
        self.items.extend(items);
        self.grades.extend(grades);
    }

    /// Gives each item its function, its project and its risk.
    fn complete(&mut self, workspace: &Workspace) {
        self.items.sort_by(|one, other| one.order().cmp(&other.order()));
        for items in self.items.chunk_by_mut(|one, other| one.file == other.file) {
            let (sheet, exposure) =
                (self.atlas.sheet(&items[0].file), risk::exposure(&self.atlas, &items[0].file));
            let flips = items.iter().filter(|item| item.finding.rule == Operator::CmpBoundary.name());
            let flips: HashMap<_, _> = flips.map(|item| (item.line, item.mutant.clone())).collect();
            for item in items {
                item.risk = risk::rounded(item.risk * exposure);
                // That gate may have spoken only because the mutant survived, and would fall silent with a stale grade.
                if item.finding.rule == "boundary-tests" {
                    item.mutant = flips.get(&item.line).cloned().flatten();
                }
                let Some(sheet) = sheet else { continue };
                item.key = item.key.take().or_else(|| sheet.key_at(item.line));
                item.project.clone_from(&workspace.projects[sheet.project].name);
            }
        }
    }
}
