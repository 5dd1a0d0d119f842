//! All that the editor is told of, read from the saved files.

use std::cell::OnceCell;
use std::path::{Path, PathBuf};

use claimant_claims::catalog::Catalog;
use claimant_claims::declared::file::is_claims_file;
use claimant_claims::standing::{Claimed, claimed};
use claimant_contract::DefinitionKind;
use claimant_gates::check::Request;
use claimant_languages::Adapters;
use claimant_spec::Homes;
use claimant_workspace::finding::{Finding, Severity};
use claimant_workspace::problem::{Place, Problems};
use claimant_workspace::project::Workspace;

#[derive(Default)]
pub struct View {
    pub root: PathBuf,
    pub claimed: Vec<Claimed>,
    pub findings: Vec<Finding>,
    ground: Option<(Workspace, Adapters)>,
    /// By project. They take a parse of every file, so they wait until they are asked for.
    keys: OnceCell<Vec<Keys>>,
}

/// Functions' keys, each with its file.
type Keys = Vec<(String, String)>;

impl View {
    /// Unless `is_whole`, some adapters are missing, and nothing is said of what they might explain.
    pub fn of(workspace: Workspace, adapters: Adapters, is_whole: bool) -> Self {
        let read = Self::read(&workspace, &adapters, is_whole);
        Self { ground: Some((workspace, adapters)), ..read }
    }

    pub fn of_error(root: PathBuf, error: &anyhow::Error) -> Self {
        Self { root, findings: Problems::from(error).findings(), ..Self::default() }
    }

    fn read(workspace: &Workspace, adapters: &Adapters, is_whole: bool) -> Self {
        let (catalogs, problems) = Catalog::load_readable(workspace, adapters);
        let mut claimed: Vec<_> =
            catalogs.iter().flat_map(|catalog| claimed(catalog, &workspace.config)).collect();
        claimed.retain(|function| is_whole || function.source.is_some());
        let mut findings = problems.findings();
        for function in &claimed {
            findings.extend(function.findings().flat_map(|finding| with_echo(finding, function)));
        }
        match claimant_evidence::check(workspace, adapters, &Request::default()) {
            Ok(report) => findings.extend(report.to_findings().found),
            Err(error) => findings.extend(
                Problems::from(&error).findings().into_iter().filter(|it| is_whole && it.place.is_some()),
            ),
        }
        let (specs, problems) = match Homes::find(workspace) {
            Ok(homes) => homes.load(workspace, adapters),
            Err(problem) => (Vec::new(), problem.into()),
        };
        findings.extend(specs.iter().flat_map(|spec| spec.shared_findings(workspace).found));
        findings.extend(problems.findings());
        findings.extend(claimant_mutation::last_known(workspace, adapters).findings().found);
        Self { root: workspace.root.clone(), claimed, findings, ..Self::default() }
    }

    /// Those of the project that this claims file belongs to. None for any other file.
    pub fn keys_for(&self, path: &Path) -> Option<&Keys> {
        let (workspace, adapters) = self.ground.as_ref()?;
        let at = workspace.projects.iter().rposition(|project| path.starts_with(&project.root))?;
        let file = path.strip_prefix(&workspace.projects[at].root).ok()?.to_str()?;
        let read = || Catalog::load_readable(workspace, adapters).0.iter().map(keys).collect();
        is_claims_file(file).then(|| &self.keys.get_or_init(read)[at])
    }

    /// Whether it is a source file, and no test.
    pub fn is_gradable(&self, path: &Path) -> bool {
        let file = path.strip_prefix(&self.root).ok().and_then(Path::to_str);
        self.ground.as_ref().zip(file).is_some_and(|((_, adapters), file)| {
            adapters.0.iter().any(|it| it.syntax.owns(file) && !it.syntax.is_test(file))
        })
    }

    /// The claimed function whose code, or whose declaration, is at this line.
    pub fn function_at(&self, path: &Path, line: u32) -> Option<&Claimed> {
        let file = path.strip_prefix(&self.root).ok()?.to_str()?;
        let start = |function: &Claimed| match &function.source {
            Some((source, span)) if source == file && (span.line..=span.end_line).contains(&line) => {
                Some(span.line)
            }
            _ => {
                let places = function.claims.iter().map(|claim| &claim.place).chain([&function.place]);
                // In a claims file, all that follows a key is its own.
                let holds = |at: &&Place| {
                    at.file == file && (at.line == line || (at.line < line && is_claims_file(file)))
                };
                places.filter(holds).map(|place| place.line).max()
            }
        };
        self.claimed
            .iter()
            .filter_map(|it| Some((start(it)?, it)))
            .max_by_key(|(start, _)| *start)
            .map(|(_, it)| it)
    }
}

/// A claim that fails in another file is shown at its function too.
fn with_echo(finding: Finding, function: &Claimed) -> impl Iterator<Item = Finding> + use<> {
    let is_elsewhere = |file: &String| finding.place.as_ref().is_none_or(|place| place.file != *file);
    let source = function
        .source
        .as_ref()
        .filter(|(file, _)| finding.severity == Severity::Error && is_elsewhere(file));
    let echo =
        source.map(|(file, span)| Finding { place: Some(Place::new(file, span.line)), ..finding.clone() });
    [finding].into_iter().chain(echo)
}

fn keys(catalog: &Catalog<'_>) -> Keys {
    let is_test = |language: &str, file: &str| {
        catalog.adapters.named(language).is_some_and(|it| it.syntax.is_test(file))
    };
    let mut functions = catalog.index.definitions();
    functions.retain(|it| {
        matches!(it.definition.kind, DefinitionKind::Function | DefinitionKind::Method)
            && !is_test(&it.language, &it.file)
    });
    functions.into_iter().map(|located| (located.key, located.file)).collect()
}
