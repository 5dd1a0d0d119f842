//! `spec impact`: from changed source, up the call graph, to the scenarios and claims that it reaches.

mod claims;
mod coverage;
mod graph;
mod indexed;

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use claimant_languages::Adapters;
use claimant_workspace::files::read_text;
use claimant_workspace::project::Workspace;
use serde::Serialize;

use crate::Spec;
use crate::change::Change;
use crate::name::{At, Name};
use crate::scan::language_of;
use crate::sites::Site;
pub use claims::ReachedClaim;
use coverage::Recording;
pub use coverage::record;
use graph::Graph;
pub use graph::{Branch, Kind, Node};

pub const COVERAGE_FILE: &str = ".proofspec-coverage.jsonl";
const USUAL_DEPTH: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Question<'a> {
    pub since: Option<&'a str>,
    /// How many calls up to go. Without it the tree shows four, and the index's own graph is searched to its end.
    pub depth: Option<usize>,
    /// Both are absolute paths.
    pub graph: Option<&'a Path>,
    pub coverage: Option<&'a Path>,
}

#[derive(Debug, Serialize)]
pub struct Impact {
    pub base: String,
    pub changed: Vec<Branch>,
    /// The changed files in which no function changed.
    pub unmapped: Vec<Name>,
    pub proves: Vec<TestFile>,
    /// `call-graph` or `test-run`.
    pub from: &'static str,
    /// Why the test run may not be of the present code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caveat: Option<String>,
    /// Both are left out, unless there are some, when the graph was handed in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub claims: Option<Vec<ReachedClaim>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unresolved: Option<BTreeSet<Unresolved>>,
}

#[derive(Debug, Serialize)]
pub struct TestFile {
    pub file: Name,
    pub requirements: Vec<Proven>,
}

#[derive(Debug, Serialize)]
pub struct Proven {
    pub capability: Name,
    pub requirement: Name,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spec: Option<At>,
    pub scenarios: Vec<Name>,
}

/// Where the walk had to guess.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Unresolved {
    #[serde(flatten)]
    pub at: At,
    pub message: String,
}

/// A graph, and the changed nodes in it.
#[derive(Default)]
struct Start {
    graph: Graph,
    roots: Vec<usize>,
    /// The nodes that a test run can be seen to enter: not constants, types or files.
    observable: HashSet<usize>,
    unresolved: BTreeSet<Unresolved>,
}

pub fn impact(
    spec: &Spec,
    workspace: &Workspace,
    adapters: &Adapters,
    question: Question<'_>,
) -> anyhow::Result<Impact> {
    spec.require_readable("tell the impact")?;
    let change = Change::since(spec, question.since)?;
    let is_own = question.graph.is_none();
    let is_test = |file: &str| {
        spec.layout.is_among_tests(file)
            || is_own && language_of(adapters, file).is_some_and(|it| it.is_test(file))
    };
    let changed: Vec<_> =
        change.lines.files.keys().map(String::as_str).filter(|file| !is_test(file)).collect();
    let Start { graph, roots, observable, mut unresolved } = match question.graph {
        Some(path) => handed_in(spec, path, &change, &changed)?,
        None => indexed::start(spec, workspace, adapters, &change, &changed)?,
    };
    let with_roots: HashSet<_> = roots.iter().map(|&at| &*graph.nodes[at].file).collect();
    let (mapped, unmapped): (Vec<&str>, Vec<_>) = changed.iter().partition(|file| with_roots.contains(*file));
    let load = |path| Recording::load(spec, workspace, adapters, path, &mapped);
    let recording = question.coverage.map(load).transpose()?;

    let depth = question.depth.unwrap_or(if is_own { usize::MAX } else { USUAL_DEPTH });
    let reached = graph.reached(&roots, depth);
    unresolved.extend(guesses(&graph, &reached));
    let claims = claims::reached(spec, workspace, adapters, &graph, &reached)?;
    let claimed: HashSet<_> = claims.iter().map(|claim| (&claim.key, &claim.name)).collect();
    let (seen, unseen): (Vec<_>, Vec<_>) = roots.iter().partition(|root| observable.contains(root));
    let seen: Vec<_> = seen.into_iter().map(|at: usize| &graph.nodes[at]).collect();
    let [by_any, by_unseen] =
        [reached, graph.reached(&unseen, depth)].map(|nodes| test_files(spec, &graph, &nodes));
    let proves = proves(spec, |site| match &site.prover.function {
        Some(key) => claimed.contains(&(key, &site.prover.name)),
        None => match recording.as_ref().and_then(|recording| recording.ran(site, &seen)) {
            Some(ran) => ran || by_unseen.contains(&site.file),
            None => by_any.contains(&site.file),
        },
    });
    Ok(Impact {
        base: change.lines.base.clone(),
        changed: graph.tree(&roots, question.depth.unwrap_or(USUAL_DEPTH)),
        unmapped: BTreeSet::from_iter(unmapped.into_iter().map(Name::from)).into_iter().collect(),
        proves,
        from: if recording.is_some() { "test-run" } else { "call-graph" },
        caveat: recording.and_then(|recording| recording.doubt),
        claims: Some(claims).filter(|claims| is_own || !claims.is_empty()),
        unresolved: is_own.then_some(unresolved),
    })
}

fn handed_in(spec: &Spec, path: &Path, change: &Change<'_>, changed: &[&str]) -> anyhow::Result<Start> {
    let file = spec.layout.name_of(path);
    let graph = Graph::parse(&file, &read_text(spec.root(), &file)?)?;
    let is_root = |node: &Node| {
        node.kind == Kind::Function
            && !node.is_test
            && changed.binary_search(&&*node.file).is_ok()
            && change.lines.touches(&node.file, node.span())
    };
    let roots: Vec<_> = (0..graph.nodes.len()).filter(|&at| is_root(&graph.nodes[at])).collect();
    Ok(Start { graph, observable: roots.iter().copied().collect(), roots, ..Start::default() })
}

fn guesses<'a>(graph: &'a Graph, reached: &'a BTreeSet<usize>) -> impl Iterator<Item = Unresolved> {
    reached.iter().filter(|&&at| !graph.nodes[at].is_test).flat_map(move |&at| {
        let Node { name, file, .. } = &graph.nodes[at];
        let guessed = graph.calls[at].iter().filter(|call| call.is_guess && reached.contains(&call.caller));
        guessed.map(move |call| Unresolved {
            at: At { file: graph.nodes[call.caller].file.clone(), line: call.line },
            message: format!("this could not be resolved, and is taken to use `{name}` of {file}"),
        })
    })
}

/// Supporting code that nothing is seen to use, as a fixture is, is taken to serve every test in its folder and below.
fn test_files(spec: &Spec, graph: &Graph, reached: &BTreeSet<usize>) -> HashSet<Name> {
    let mut files = HashSet::new();
    for (node, calls) in
        reached.iter().map(|&at| (&graph.nodes[at], &graph.calls[at])).filter(|it| it.0.is_test)
    {
        files.insert(node.file.clone());
        if calls.is_empty() && graph.support.contains(&node.file) {
            let folder = &node.file[..node.file.rfind('/').map_or(0, |slash| slash + 1)];
            files.extend(
                spec.scans.iter().map(|scan| &scan.file).filter(|file| file.starts_with(folder)).cloned(),
            );
        }
    }
    files
}

fn proves(spec: &Spec, is_reached: impl Fn(&Site) -> bool) -> Vec<TestFile> {
    let files = spec.scans.iter().filter_map(|scan| {
        let (capability, _) = scan.capability.as_ref()?;
        let mut titles = BTreeMap::<_, Vec<_>>::new();
        for site in scan.sites.iter().filter(|site| is_reached(site)) {
            titles.entry(site.requirement.clone()).or_default().push(site.scenario.clone());
        }
        let proven = |(requirement, scenarios)| Proven {
            spec: spec.heading(capability, &requirement),
            capability: capability.clone(),
            requirement,
            scenarios,
        };
        Some(TestFile { file: scan.file.clone(), requirements: titles.into_iter().map(proven).collect() })
    });
    files.filter(|file| !file.requirements.is_empty()).collect()
}
