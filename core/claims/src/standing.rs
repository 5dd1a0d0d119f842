//! Every claim as the records have it, as plain data for editors and pages. It runs no code.

use claimant_contract::{Span, Witness};
use claimant_workspace::config::Config;
use claimant_workspace::finding::{Finding, Severity};
use claimant_workspace::problem::Place;

use crate::catalog::Catalog;
use crate::evidence::{Evidence, Freshness, survey};
use crate::record::Fields;
use crate::report::{at_input, title};
use crate::verdict::{Stance, Verdict};

pub struct Claimed {
    pub project: String,
    pub key: String,
    pub intent: Option<String>,
    /// Where it is first declared.
    pub place: Place,
    /// The function's file, from the workspace's root, and its lines. None if it is not the project's.
    pub source: Option<(String, Span)>,
    pub claims: Vec<Standing>,
}

pub struct Standing {
    pub name: String,
    pub statement: String,
    pub place: Place,
    pub verdict: Option<Verdict>,
    pub freshness: Freshness,
    pub route: Option<String>,
    pub n: Option<u64>,
    pub counterexample: Option<Witness>,
}

pub fn claimed(catalog: &Catalog<'_>, config: &Config) -> Vec<Claimed> {
    let describe = |(key, evidence): (&str, Vec<Evidence<'_>>)| {
        let function = &catalog.functions[key];
        Claimed {
            project: catalog.project.name.clone(),
            key: key.to_owned(),
            intent: function.intent.clone(),
            place: function.place.clone(),
            source: function.located().map(|it| (catalog.project.path_of(&it.file), it.definition.span)),
            claims: evidence.iter().map(Standing::from).collect(),
        }
    };
    survey(catalog, config).into_iter().map(describe).collect()
}

impl From<&Evidence<'_>> for Standing {
    fn from(evidence: &Evidence<'_>) -> Self {
        let (claim, row) = (evidence.claim, evidence.row.as_ref());
        Self {
            name: claim.name.clone(),
            statement: claim.terms.property.clone().unwrap_or_else(|| claim.terms.statement.clone()),
            place: claim.place.clone(),
            verdict: evidence.verdict(),
            freshness: evidence.freshness,
            route: row.and_then(|row| row.fields.text("route")).map(str::to_owned),
            n: row.and_then(|row| row.fields.get("n")?.as_u64()),
            counterexample: row.and_then(|row| row.counterexample()),
        }
    }
}

impl Standing {
    /// Such as `falsified at n = 3`, or `holds, but the function has changed since`.
    pub fn status(&self) -> String {
        let Some(verdict) = &self.verdict else { return "not checked yet".into() };
        let at = at_input(self.counterexample.as_ref());
        match self.freshness {
            Freshness::Stale(why) => format!("{verdict}{at}, but {why} since"),
            _ => format!("{verdict}{at}"),
        }
    }
}

impl Claimed {
    /// One for each claim that does not stand as supported.
    pub fn findings(&self) -> impl Iterator<Item = Finding> {
        self.claims.iter().filter_map(|claim| self.finding(claim))
    }

    /// None if the claim stands as supported.
    pub fn finding(&self, claim: &Standing) -> Option<Finding> {
        let (severity, rule) =
            match claim.verdict.as_ref().map(|it| (it.stance(), it.bucket(), claim.freshness)) {
                None => (Severity::Note, "unchecked"),
                Some((Stance::Supported, _, Freshness::AsRecorded)) => return None,
                Some((Stance::Supported, ..)) => (Severity::Note, "stale"),
                Some((Stance::Refuted, bucket, Freshness::AsRecorded)) => (Severity::Error, bucket),
                Some((_, bucket, _)) => (Severity::Warning, bucket),
            };
        let message = format!("{}::{} is recorded as {}", self.key, claim.name, claim.status());
        let identity = title(&self.project, &self.key, &claim.name);
        Some(Finding::new(severity, rule, Some(claim.place.clone()), &identity, message))
    }
}
