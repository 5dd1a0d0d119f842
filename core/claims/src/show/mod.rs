//! `show`: what is claimed of a function, and what its record holds.

mod timeline;

use claimant_contract::Witness;
use claimant_workspace::problem::{Problem, did_you_mean};
use claimant_workspace::project::Workspace;
use indexmap::IndexMap;
use serde::Serialize;
use serde_yaml::Value as Yaml;
pub use timeline::{Moment, Timeline};

use crate::address::{Found, find};
use crate::catalog::{Catalog, Function, no_claims};
use crate::declared::docs;
use crate::evidence::{Evidence, Freshness, Signed, Wording, as_text, survey};
use crate::keys::{Target, last_name};
use crate::record::{Exit, Fields, Record, Row};
use crate::verdict::Verdict;

#[derive(Serialize)]
pub struct Profile {
    pub key: String,
    pub project: String,
    pub file: String,
    pub line: u32,
    /// Why the project's sources do not show it, if they do not.
    pub absent: Option<String>,
    pub intent: Option<String>,
    pub signature: Option<String>,
    /// That of the source as it is now.
    pub identity: Option<Identity>,
    pub recorded_identity: Option<Identity>,
    pub uses: Vec<String>,
    pub lock: Option<Lock>,
    pub former_keys: Vec<String>,
    #[serde(skip)]
    pub claims: Vec<Live>,
    pub retired: Vec<Retired>,
}

#[derive(PartialEq, Serialize)]
pub struct Identity {
    pub form: String,
    pub sig: String,
}

#[derive(Serialize)]
pub struct Lock {
    #[serde(flatten)]
    pub signed: Signed,
    /// The function no longer has the form that was locked.
    pub broken: bool,
}

#[derive(Serialize)]
pub struct Live {
    pub name: String,
    #[serde(flatten)]
    pub wording: Wording,
    pub file: String,
    pub line: u32,
    pub declared: bool,
    /// As recorded, like all of the evidence below. `freshness` says whether it still applies.
    pub verdict: Option<Verdict>,
    #[serde(flatten)]
    pub freshness: Freshness,
    pub previous_verdict: Option<String>,
    pub route: Option<String>,
    pub n: Option<u64>,
    pub condition: Option<String>,
    /// What stopped a proof.
    pub unproven: Option<String>,
    pub capped_by: Option<String>,
    #[serde(skip)]
    pub counterexample: Option<Witness>,
    #[serde(skip)]
    pub pins: Vec<Witness>,
    /// Another tool's counterexamples, which cannot be replayed.
    pub unreplayable: Vec<String>,
    pub authored: IndexMap<String, String>,
    pub accepted: Option<Acceptance>,
}

#[derive(Serialize)]
pub struct Acceptance {
    #[serde(flatten)]
    pub signed: Signed,
    pub lapsed: bool,
}

#[derive(Serialize)]
pub struct Retired {
    pub name: String,
    #[serde(flatten)]
    pub wording: Option<Wording>,
    pub exit: &'static str,
    pub verdict: Verdict,
    pub accepted: Option<Signed>,
    pub successor: Option<String>,
}

/// Every function that has claims, live or retired, or a lock.
pub fn all(workspace: &Workspace, catalogs: &[Catalog<'_>]) -> Result<Vec<Profile>, Problem> {
    let of_catalog = |catalog: &Catalog<'_>| {
        let survey = survey(catalog, &workspace.config);
        survey
            .iter()
            .map(|(key, evidence)| profile(catalog, &catalog.functions[*key], evidence))
            .collect::<Vec<_>>()
    };
    let profiles: Vec<_> = catalogs.iter().flat_map(of_catalog).collect();
    if profiles.is_empty() {
        return Err(no_claims(workspace));
    }
    Ok(profiles)
}

/// The function that `KEY` or `KEY::CLAIM` names, claimed or not, and its project.
pub fn one<'c, 'w>(
    workspace: &Workspace,
    catalogs: &'c [Catalog<'w>],
    selector: &str,
) -> Result<(&'c Catalog<'w>, Profile), Problem> {
    let Found { catalog, function, key, claim: name } = find(catalogs, selector)?;
    let survey = survey(catalog, &workspace.config);
    let evidence = match (survey.get(function.key.as_str()), &function.target) {
        (Some(evidence), _) => evidence.as_slice(),
        (None, Target::Project(_)) => &[],
        (None, Target::Unreadable(why)) => return Err(Problem::new(format!("cannot find `{key}`: {why}"))),
        (None, Target::Elsewhere(_)) => return Err(no_such_function(catalogs, key)),
    };
    let mut profile = profile(catalog, &function, evidence);
    if let Some(name) = name {
        let hint = did_you_mean(name, function.claims.iter().map(|claim| claim.name.as_str()));
        profile.claims.retain(|claim| claim.name == name);
        profile.retired.retain(|claim| claim.name == name);
        if profile.claims.is_empty() && profile.retired.is_empty() {
            return Err(Problem::new(format!("`{}` has no claim `{name}`{hint}", function.key)));
        }
    }
    Ok((catalog, profile))
}

fn no_such_function(catalogs: &[Catalog<'_>], key: &str) -> Problem {
    let claimed = || catalogs.iter().flat_map(|catalog| catalog.functions.keys()).map(String::as_str);
    let mut records = catalogs.iter().flat_map(|catalog| &catalog.records.current);
    let moved = records.find(|(_, record)| record.former_keys().any(|former| former == key));
    let hint = match (moved, catalogs.iter().find_map(|catalog| catalog.keys().nearest(key))) {
        (Some((new, _)), _) => format!("; it is now `{new}`"),
        (None, Some(near)) => format!("; did you mean `{near}`?"),
        (None, None) => did_you_mean(key, claimed().chain(claimed().map(last_name))),
    };
    Problem::new(format!("there is no function `{key}`{hint}"))
        .help("`claimant show` lists those that have claims")
}

fn profile(catalog: &Catalog<'_>, function: &Function, evidence: &[Evidence<'_>]) -> Profile {
    let (record, place) = (catalog.record(function), catalog.place_of(function));
    let definition = function.located().map(|located| &*located.definition);
    let recorded = |field| record.and_then(|record| record.fields.text(field)).map(str::to_owned);
    let identity = |form: &str, sig: &str| Identity { form: form.to_owned(), sig: sig.to_owned() };
    let form = definition.map(|it| it.form.as_str());
    Profile {
        key: function.key.clone(),
        project: catalog.project.name.clone(),
        file: place.file,
        line: place.line,
        absent: absence(function, record),
        intent: definition
            .and_then(|it| docs::summary(it.docs.as_ref()?))
            .or(function.intent.clone())
            .or_else(|| recorded("intent")),
        signature: definition
            .map(|it| it.signature.clone())
            .filter(|it| !it.is_empty())
            .or(function.signature.clone())
            .or_else(|| recorded("signature")),
        identity: definition.map(|it| identity(&it.form, &it.sig)),
        recorded_identity: record.and_then(|record| Some(identity(record.form()?, record.sig()?))),
        uses: catalog.reach(function).direct.into_iter().map(|used| used.key).collect(),
        lock: record
            .and_then(Signed::lock)
            .map(|signed| Lock { broken: signed.form.as_deref() != form, signed }),
        former_keys: record.into_iter().flat_map(Record::former_keys).map(str::to_owned).collect(),
        claims: evidence
            .iter()
            .map(|evidence| live(evidence, form.or(record.and_then(Record::form))))
            .collect(),
        retired: record
            .into_iter()
            .flat_map(Record::retired)
            .map(|(exit, row)| Retired::of(exit, &row))
            .collect(),
    }
}

fn absence(function: &Function, record: Option<&Record>) -> Option<String> {
    Some(match &function.target {
        Target::Project(_) => return None,
        Target::Unreadable(why) => why.clone(),
        Target::Elsewhere(_) if record.is_some_and(Record::is_of_installed_code) => {
            "it is installed, and only `verify` can tell whether it has changed".into()
        }
        Target::Elsewhere(_) if record.and_then(Record::form).is_some() => {
            "it is gone from the project".into()
        }
        Target::Elsewhere(_) => "it is not written yet, or belongs to an installed package".into(),
    })
}

fn live(evidence: &Evidence<'_>, form: Option<&str>) -> Live {
    let (claim, row) = (evidence.claim, evidence.row.as_ref());
    let field = |name: &str| row.and_then(|row| row.fields.get(name)).filter(|it| !it.is_null());
    let text = |name| field(name).map(as_text);
    let counterexample = row.and_then(Row::counterexample);
    let earlier = field("earlier_counterexamples").and_then(Yaml::as_sequence).into_iter().flatten();
    let authored = field("authored").and_then(Yaml::as_mapping).into_iter().flatten().chain(&claim.authored);
    Live {
        name: claim.name.clone(),
        wording: Wording::from(&claim.terms),
        file: claim.place.file.clone(),
        line: claim.place.line,
        declared: evidence.declared,
        verdict: evidence.verdict(),
        freshness: evidence.freshness,
        previous_verdict: row.and_then(Row::lost_verdict).map(str::to_owned),
        route: text("route"),
        n: field("n").and_then(Yaml::as_u64),
        condition: text("condition"),
        unproven: text("unproven"),
        capped_by: text("capped_by"),
        unreplayable: earlier
            .chain(field("counterexample").filter(|_| counterexample.is_none()))
            .map(as_text)
            .collect(),
        counterexample,
        pins: row.and_then(|row| row.pins().ok()).unwrap_or_default(),
        authored: authored.map(|(name, value)| (as_text(name), as_text(value))).collect(),
        accepted: row.and_then(|row| acceptance(row, &evidence.code, form)),
    }
}

/// The row's acceptance, or else the last one that it had.
fn acceptance(row: &Row, code: &str, form: Option<&str>) -> Option<Acceptance> {
    let Some(signed) = Signed::acceptance(row) else {
        let last = row.fields.get("acceptance_history")?.as_sequence()?.last();
        return Some(Acceptance { signed: Signed::read(last)?, lapsed: true });
    };
    let lapsed = match row.fields.section("accepted").and_then(|accepted| accepted.text("code")) {
        Some(accepted) => accepted != code,
        None => signed.form.is_some() && signed.form.as_deref() != form,
    };
    Some(Acceptance { signed, lapsed })
}

impl Retired {
    pub(crate) fn of(exit: Exit, row: &Row) -> Self {
        Self {
            name: row.name().to_owned(),
            wording: row.terms().ok().as_ref().map(Wording::from),
            exit: exit.name(),
            verdict: row.verdict(),
            accepted: Signed::acceptance(row),
            successor: row.fields.text("superseded_by").map(str::to_owned),
        }
    }
}
