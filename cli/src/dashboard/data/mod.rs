//! All that the page shows, in the shapes of `page/data.d.ts`. Gathering it runs none of the project's code.

pub mod claims;
mod mutants;
pub mod plan;
mod sealing;
mod sources;
mod spec;

use std::collections::BTreeMap;

use claimant_claims::catalog::Catalog;
use claimant_claims::coverage::coverage;
use claimant_contract::Span;
use claimant_gates::catalogue::Catalogue;
use claimant_gates::check::Request;
use claimant_languages::Adapters;
use claimant_spec::Homes;
use claimant_workspace::finding::Findings;
use claimant_workspace::problem::Problems;
use claimant_workspace::project::Workspace;
use serde::Serialize;
use serde_json::{Value as Json, json};

use self::sealing::{Sealed, seal, verbatim};
use self::sources::Sources;

/// Each function's history costs a walk through git's.
#[derive(Clone, Copy, PartialEq)]
pub enum Histories {
    Included,
    OnRequest,
}

/// What one view shows. With neither data nor errors, nothing has produced it yet.
#[derive(Serialize)]
pub struct Part<T> {
    data: Option<T>,
    errors: Vec<String>,
}

impl<T> From<anyhow::Result<Option<T>>> for Part<T> {
    fn from(read: anyhow::Result<Option<T>>) -> Self {
        match read {
            Ok(data) => Self { data, errors: Vec::new() },
            Err(error) => Self { data: None, errors: messages(&Problems::from(&error)) },
        }
    }
}

fn messages(problems: &Problems) -> Vec<String> {
    problems.0.iter().map(ToString::to_string).collect()
}

#[derive(Default, Serialize)]
pub struct Data(BTreeMap<&'static str, Sealed>);

impl Data {
    fn add(&mut self, field: &'static str, value: impl Serialize) {
        self.0.insert(field, seal(field, value));
    }
}

pub fn gather(workspace: &Workspace, adapters: &Adapters, histories: Histories) -> Data {
    let (mut data, sources) = (Data::default(), &mut Sources::default());
    data.add("name", workspace.root.file_name().map(|name| name.to_string_lossy()));
    data.add("release", env!("CARGO_PKG_VERSION"));

    let (catalogs, unreadable) = Catalog::load_readable(workspace, adapters);
    let claims = claims::read(workspace, &catalogs, histories, sources);
    // It fails only where there is no function to count.
    let coverage = coverage(workspace, &catalogs, &[], None).ok();
    drop(catalogs);
    data.add("claims", Part { data: claims, errors: messages(&unreadable) });
    data.add("coverage", Part { data: coverage, errors: messages(&unreadable) });
    data.add("mutants", Part::from(Ok(mutants::read(workspace, adapters, sources))));

    let (specs, unloaded) = match Homes::find(workspace) {
        Ok(homes) => homes.load(workspace, adapters),
        Err(problem) => (Vec::new(), problem.into()),
    };
    let drift = specs.iter().map(|spec| spec.shared_findings(workspace)).collect();
    let tree = (!specs.is_empty()).then(|| spec::tree(workspace, &specs, sources));
    data.add("findings", findings(workspace, adapters, drift, sources));
    data.add("spec", Part { data: tree, errors: messages(&unloaded) });

    data.add("map", Part::from(plan::map(workspace, adapters).map(Some)));
    data.0.insert("plan", plan::read(workspace, adapters));
    data.add("errors", Vec::from_iter(adapters.faults()));
    data.0.insert("sources", verbatim(sources.read(&workspace.root)));
    data
}

/// Those of the gates, and the spec's drift.
fn findings(
    workspace: &Workspace,
    adapters: &Adapters,
    drift: Vec<Findings>,
    sources: &mut Sources,
) -> Part<Json> {
    let Part { data: report, errors } =
        claimant_evidence::check(workspace, adapters, &Request::default()).map(Some).into();
    let groups: Vec<_> = report.iter().map(|report| report.to_findings()).chain(drift).collect();
    for place in groups.iter().flat_map(|group| &group.found).filter_map(|found| found.place.as_ref()) {
        sources.around(&place.file, Span { line: place.line, end_line: place.line });
    }
    let catalogue = Catalogue::of(adapters);
    let gates: Json = catalogue.0.iter().map(|gate| (gate.name, gate.summary)).collect();
    let (totals, notes) = report.map(|report| (report.totals, report.notes)).unwrap_or_default();
    let data = json!({"groups": groups, "gates": gates, "totals": totals, "notes": notes});
    Part { data: (!groups.is_empty()).then_some(data), errors }
}
