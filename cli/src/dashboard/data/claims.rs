//! Claims as their records have them, each on its rung of the ladder.

use claimant_claims::catalog::Catalog;
use claimant_claims::evidence::Freshness;
use claimant_claims::show::{self, Live, Profile, Retired, Timeline};
use claimant_claims::verdict::Stance;
use claimant_contract::Span;
use claimant_languages::Adapters;
use claimant_workspace::project::Workspace;
use rayon::prelude::*;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::sources::Sources;
use super::{Histories, Part};
use crate::report::failure::input_line;
use crate::report::wording::{parts, signed};

/// An export has the histories of this many functions, those with the weakest claims.
const MAX_HISTORIES: usize = 200;

/// What most needs a reader comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
enum Rung {
    Refuted,
    Unknown,
    Skipped,
    Stale,
    Unchecked,
    Holds,
    Proven,
}

impl Rung {
    /// A verdict about other code or other words earns no rung of its own.
    fn of(claim: &Live) -> Self {
        let Some(verdict) = &claim.verdict else { return Self::Unchecked };
        match verdict.stance() {
            _ if claim.freshness != Freshness::AsRecorded => Self::Stale,
            Stance::Refuted => Self::Refuted,
            Stance::Undecided => Self::Unknown,
            Stance::Blocked => Self::Skipped,
            Stance::Supported if verdict.bucket() == "proven" => Self::Proven,
            Stance::Supported => Self::Holds,
        }
    }
}

/// The functions that have claims. None if there is no such function.
pub fn read(
    workspace: &Workspace,
    catalogs: &[Catalog<'_>],
    histories: Histories,
    sources: &mut Sources,
) -> Option<Vec<Json>> {
    let mut functions = Vec::new();
    for catalog in catalogs {
        for profile in show::all(workspace, std::slice::from_ref(catalog)).unwrap_or_default() {
            let span = catalog.functions[&profile.key].located().map(|located| located.definition.span);
            span.iter().for_each(|span| sources.quote(&profile.file, *span));
            functions.push((catalog, profile, span));
        }
    }
    functions.sort_by_cached_key(|(_, profile, _)| profile.claims.iter().map(Rung::of).min());
    let described = functions.par_iter().enumerate().map(|(rank, (catalog, profile, span))| {
        let has_history = histories == Histories::Included && rank < MAX_HISTORIES;
        function(profile, *span, has_history.then(|| Timeline::of(catalog, &profile.key).map(Some).into()))
    });
    (!functions.is_empty()).then(|| described.collect())
}

pub fn history(workspace: &Workspace, adapters: &Adapters, project: &str, key: &str) -> Part<Timeline> {
    let project = workspace.projects.iter().find(|it| it.name == project);
    // What cannot be read is already on the page.
    let catalog = project.map(|it| Catalog::load(workspace, it, adapters, &mut Default::default()));
    let catalog = catalog.filter(|catalog| catalog.functions.contains_key(key));
    catalog.map(|catalog| Timeline::of(&catalog, key)).transpose().into()
}

fn function(profile: &Profile, span: Option<Span>, history: Option<Part<Timeline>>) -> Json {
    let lock =
        profile.lock.as_ref().map(|lock| json!({"signed": signed(&lock.signed), "broken": lock.broken}));
    let retired = |claim: &Retired| {
        let by = claim.accepted.as_ref().map(signed);
        json!({"name": claim.name, "exit": claim.exit, "verdict": claim.verdict, "signed": by})
    };
    json!({
        "project": profile.project,
        "key": profile.key,
        "file": profile.file,
        "span": span,
        "absent": profile.absent,
        "intent": profile.intent,
        "lock": lock,
        "claims": Json::from_iter(profile.claims.iter().map(claim)),
        "retired": Json::from_iter(profile.retired.iter().map(retired)),
        "history": history,
    })
}

fn claim(claim: &Live) -> Json {
    let accepted = claim.accepted.as_ref().map(|accepted| {
        let decision = accepted.signed.decision.as_ref().map(|decision| format!("as {decision} "));
        let lapsed = if accepted.lapsed { " (lapsed: it was about other code)" } else { "" };
        format!("{}{}{lapsed}", decision.unwrap_or_default(), signed(&accepted.signed))
    });
    let remarks = [
        ("condition", &claim.condition),
        ("not proven", &claim.unproven),
        ("capped by", &claim.capped_by),
        ("was", &claim.previous_verdict),
        ("accepted", &accepted),
    ];
    let remarks = remarks.into_iter().filter_map(|(label, text)| Some((label, text.as_ref()?)));
    let mut terms = parts(&claim.wording);
    terms.retain(|(label, _)| !matches!(*label, "statement" | "property"));
    let pins = claim.pins.iter().map(input_line).chain(claim.unreplayable.iter().cloned());
    json!({
        "name": claim.name,
        "statement": claim.wording.property.as_deref().unwrap_or(claim.wording.statement.trim()),
        "terms": terms,
        "place": claim.declared.then(|| json!({"file": claim.file, "line": claim.line})),
        "rung": Rung::of(claim),
        "verdict": claim.verdict,
        "stale": if let Freshness::Stale(why) = claim.freshness { Some(why) } else { None },
        "route": claim.route,
        "n": claim.n,
        "remarks": Vec::from_iter(remarks),
        "counterexample": claim.counterexample.as_ref().map(input_line),
        "pins": Json::from_iter(pins),
    })
}
