//! Which functions each test ran, in ProofSpec's format, with hashes that tell when that is out of date.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use anyhow::{Context, ensure};
use claimant_contract::Span;
use claimant_languages::Adapters;
use claimant_syntax::{Language, read_source};
use claimant_workspace::cache::digest;
use claimant_workspace::files::write_atomically;
use claimant_workspace::ledger::parse_lines;
use claimant_workspace::problem::Problem;
use claimant_workspace::project::{Project, Workspace};
use claimant_workspace::testing::{Lines, Survey};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::graph::Node;
use super::indexed::is_callable;
use crate::Spec;
use crate::layout::absolute;
use crate::name::Name;
use crate::scan::language_of;
use crate::sites::{Site, lines};

const VERSION: u32 = 1;
const RECORD_AGAIN: &str = "record it again with `claimant spec impact --record`";

/// One test.
#[derive(Serialize, Deserialize)]
struct Record {
    file: Name,
    line: u32,
    ran: Vec<Ran>,
    /// It failed, or may have run code unseen.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    partial: bool,
    /// On the first line of a recording of claimant's.
    #[serde(skip_serializing_if = "Option::is_none")]
    basis: Option<Basis>,
}

#[derive(Serialize, Deserialize)]
struct Ran {
    file: Name,
    names: BTreeSet<String>,
}

#[derive(Serialize, Deserialize)]
struct Basis {
    version: u32,
    /// The hash of every source file, tests included.
    files: BTreeMap<Name, String>,
}

pub(super) struct Recording {
    /// By file and line.
    tests: BTreeMap<(Name, u32), Record>,
    /// Why it may be out of date. None if its hashes show that it is not.
    pub doubt: Option<String>,
}

fn hashes(spec: &Spec, workspace: &Workspace, adapters: &Adapters) -> BTreeMap<Name, String> {
    let paths = workspace.projects.par_iter().flat_map(|project| {
        let sources = project.files.par_iter().filter(|file| language_of(adapters, file).is_some());
        sources.map(|file| project.root.join(file))
    });
    let hash = |path: &Path| Some((spec.layout.name_of(path), digest(&read_source(path).ok()?)));
    let tagged = spec.scans.iter().filter(|scan| language_of(adapters, &scan.file).is_some());
    let mut hashes: BTreeMap<_, _> = paths.filter_map(|path| hash(&path)).collect();
    hashes.extend(tagged.map(|scan| (scan.file.clone(), digest(&scan.source))));
    hashes
}

impl Recording {
    /// Refuses one that is known to be stale. `changed` are the files whose age it is compared with.
    pub fn load(
        spec: &Spec,
        workspace: &Workspace,
        adapters: &Adapters,
        path: &Path,
        changed: &[&str],
    ) -> anyhow::Result<Self> {
        let file = spec.layout.name_of(path);
        let bytes = fs::read(path).with_context(|| format!("{file} could not be read"))?;
        let mut records: Vec<Record> = parse_lines(&file, &bytes).map_err(|it| it.help(RECORD_AGAIN))?;
        let basis = records.first_mut().and_then(|first| first.basis.take());
        let tests = records.into_iter().map(|record| ((record.file.clone(), record.line), record)).collect();
        let stale = |why: String| Problem::new(format!("{file} is stale: {why}")).help(RECORD_AGAIN);
        let Some(basis) = basis else {
            let recording = Self { tests, doubt: Some(doubt(spec, path, changed)) };
            return recording.misplaced(spec, adapters).map_or(Ok(recording), |why| Err(stale(why).into()));
        };
        ensure!(basis.version == VERSION, stale("another version of claimant wrote it".to_owned()));
        let now = hashes(spec, workspace, adapters);
        match now.keys().chain(basis.files.keys()).find(|&file| now.get(file) != basis.files.get(file)) {
            Some(moved) => Err(stale(format!("{moved} has changed since it was recorded")).into()),
            None => Ok(Self { tests, doubt: None }),
        }
    }

    /// A record of a test that is not where it says.
    fn misplaced(&self, spec: &Spec, adapters: &Adapters) -> Option<String> {
        let places: Vec<_> = self.tests.keys().collect();
        places.par_chunk_by(|one, other| one.0 == other.0).find_map_first(|places| {
            let file = &places[0].0;
            let Ok(source) = read_source(spec.root().join(&**file)) else {
                return Some(format!("{file} is gone"));
            };
            let language = language_of(adapters, file)?;
            let tree = language.parse(file, &source)?;
            let cases = language.test_cases(file, &tree);
            let starts: BTreeSet<_> =
                cases.iter().flat_map(|case| [case.span.line, case.own_line()]).collect();
            let (_, line) = places.iter().find(|(_, line)| !starts.contains(line))?;
            Some(format!("no test starts at {file}:{line} any more"))
        })
    }

    /// Whether the site's test ran any of the functions. None if the recording cannot tell.
    pub fn ran(&self, site: &Site, functions: &[&Node]) -> Option<bool> {
        let Span { line, end_line } = site.prover.span;
        let records =
            || self.tests.range((site.file.clone(), line)..=(site.file.clone(), end_line)).map(|it| it.1);
        let is_hit = |ran: &Ran, node: &Node| {
            ran.file == node.file
                && (ran.names.contains(&node.name)
                    || self.doubt.is_some() && ran.names.contains(node.last_name()))
        };
        if records().flat_map(|it| &it.ran).any(|ran| functions.iter().any(|node| is_hit(ran, node))) {
            return Some(true);
        }
        // Another collector leaves out the tests that ran nothing.
        let is_whole = self.doubt.is_some() || records().next().is_some() && records().all(|it| !it.partial);
        is_whole.then_some(false)
    }
}

fn doubt(spec: &Spec, path: &Path, changed: &[&str]) -> String {
    let modified = |path: &Path| fs::metadata(path).and_then(|it| it.modified()).ok();
    let mut files = changed.iter().copied().chain(spec.scans.iter().map(|scan| &*scan.file));
    match files.find(|file| modified(&spec.root().join(file)) > modified(path)) {
        Some(newer) => {
            format!("the recording has no hashes and is older than {newer}, so it is probably stale")
        }
        None => "the recording has no hashes, so it may be stale".to_owned(),
    }
}

/// Writes what `run` observes of each project, by its name, to `path`, and tells how many tests that was.
pub fn record(
    spec: &Spec,
    workspace: &Workspace,
    adapters: &Adapters,
    path: &Path,
    run: impl FnOnce() -> anyhow::Result<Vec<(String, Survey)>>,
) -> anyhow::Result<usize> {
    spec.require_readable("record")?;
    let basis = Basis { version: VERSION, files: hashes(spec, workspace, adapters) };
    // The cases of a parametrized test share a line.
    let mut tests = BTreeMap::<_, (BTreeMap<Name, BTreeSet<String>>, bool)>::new();
    for (project, survey) in run()? {
        let Some(project) = workspace.projects.iter().find(|it| it.name == project) else { continue };
        let mut functions = Functions { spec, adapters, project, bodies: HashMap::new() };
        let shared: Vec<_> = survey.shared.iter().map(|it| (functions.among(&it.ran), &it.tests)).collect();
        for (position, test) in survey.tests.iter().enumerate() {
            let (ran, partial) = tests.entry((functions.name_of(&test.file), test.line)).or_default();
            let around =
                shared.iter().filter(|(_, tests)| tests.as_ref().is_none_or(|it| it.contains(&position)));
            for (file, name) in functions.among(&test.ran).iter().chain(around.flat_map(|it| &it.0)) {
                ran.entry(file.clone()).or_default().insert(name.clone());
            }
            *partial |= test.opaque || test.failure.is_some();
        }
    }
    ensure!(!tests.is_empty(), Problem::new("no test ran, so there is nothing to record"));
    let (count, mut basis, mut text) = (tests.len(), Some(basis), String::new());
    for ((file, line), (ran, partial)) in tests {
        let ran = ran.into_iter().map(|(file, names)| Ran { file, names }).collect();
        text += &(serde_json::to_string(&Record { file, line, ran, partial, basis: basis.take() })? + "\n");
    }
    write_atomically(path, text.as_bytes())?;
    Ok(count)
}

/// Turns a project's lines into its functions.
struct Functions<'a> {
    spec: &'a Spec,
    adapters: &'a Adapters,
    project: &'a Project,
    bodies: HashMap<String, Vec<(String, Span)>>,
}

impl Functions<'_> {
    fn name_of(&self, file: &str) -> Name {
        self.spec.layout.name_of(&absolute(&self.project.root, file))
    }

    fn among(&mut self, ran: &Lines) -> Vec<(Name, String)> {
        let mut found = Vec::new();
        for (file, lines) in ran {
            let name = self.name_of(file);
            let read = || {
                let source = read_source(self.project.root.join(file)).ok()?;
                Some(bodies(language_of(self.adapters, file)?, file, &source))
            };
            let bodies = self.bodies.entry(file.clone()).or_insert_with(|| read().unwrap_or_default());
            let hit =
                bodies.iter().filter(|(_, body)| lines.range(body.line..=body.end_line).next().is_some());
            found.extend(hit.map(|(function, _)| (name.clone(), function.clone())));
        }
        found
    }
}

/// The lines of each function that run when it is called. Those of its header run when it is defined.
fn bodies(language: &dyn Language, file: &str, source: &str) -> Vec<(String, Span)> {
    let tree = language.parse(file, source);
    let mut starts = BTreeSet::new();
    for body in tree.iter().flat_map(|tree| tree.root().subtree()).filter(|node| node.field() == "body") {
        starts.insert((body.span().end_line, body.first_named().unwrap_or(body).span().line));
    }
    let functions = language.index(file, source).definitions.into_iter().filter(is_callable);
    let body = |Span { line, end_line }| {
        lines(starts.range((end_line, line)..=(end_line, end_line)).next().map_or(line, |it| it.1), end_line)
    };
    functions.map(|it| (it.name, body(it.span))).collect()
}
