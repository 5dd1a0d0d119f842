//! What a run established, for any reporter to show.

use claimant_contract::Witness;
use claimant_grammar::repr;
use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::finding::{Finding, Findings, Severity};
use claimant_workspace::problem::Place;

use crate::catalog::{Catalog, Function};
use crate::check::Ruling;
use crate::claim::Claim;
use crate::verdict::Verdict;

#[derive(Default)]
pub struct Report {
    pub claims: Vec<Checked>,
    pub notices: Vec<Notice>,
}

pub struct Checked {
    pub project: String,
    pub key: String,
    pub claim: Claim,
    /// Where the ladder puts it, which takes its record into account.
    pub verdict: Verdict,
    /// What this run found.
    pub ruling: Ruling,
    /// The verdict that an invalidated claim had.
    pub lost: Option<String>,
    pub rerun: bool,
    pub always_fails: bool,
    /// False if only its record still states it.
    pub declared: bool,
    /// The command that checks it again.
    pub replay: Option<String>,
}

/// Something about a function or a record, rather than a claim's verdict.
pub struct Notice {
    pub place: Option<Place>,
    pub message: String,
    pub fails: bool,
}

impl Checked {
    /// A claim that has just been checked, and has no history.
    pub fn unrecorded(catalog: &Catalog<'_>, function: &Function, claim: Claim, ruling: Ruling) -> Self {
        Self {
            project: catalog.project.name.clone(),
            key: function.key.clone(),
            claim,
            verdict: ruling.verdict.clone(),
            ruling,
            lost: None,
            rerun: true,
            always_fails: false,
            declared: true,
            replay: None,
        }
    }

    pub fn passes(&self, lenient: bool) -> bool {
        !self.always_fails && self.verdict.passes(lenient)
    }

    fn title(&self) -> String {
        title(&self.project, &self.key, &self.claim.name)
    }

    fn finding(&self, lenient: bool) -> Finding {
        let Self { ruling, verdict, .. } = self;
        let at = at_input(ruling.witness.as_ref());
        let why = ruling.reason.as_ref().map(|reason| format!(": {reason}")).unwrap_or_default();
        let severity = if self.passes(lenient) { Severity::Warning } else { Severity::Error };
        let place = Some(self.claim.place.clone()).filter(|place| !place.file.is_empty());
        let message = format!("{}::{} is {verdict}{at}{why}", self.key, self.claim.name);
        let replay =
            self.replay.as_ref().filter(|_| !at.is_empty()).map(|it| format!("replay it with `{it}`"));
        Finding {
            help: ruling.advice.clone().or(replay),
            ..Finding::new(severity, verdict.bucket(), place, &self.title(), message)
        }
    }
}

impl Notice {
    fn finding(&self) -> Finding {
        let severity = if self.fails { Severity::Error } else { Severity::Warning };
        Finding::new(severity, "record", self.place.clone(), &self.message, self.message.clone())
    }
}

impl Report {
    pub fn findings(&self, lenient: bool) -> Findings {
        let (passed, others): (Vec<_>, Vec<_>) =
            self.claims.iter().partition(|checked| checked.passes(false));
        let of_claims = others.into_iter().map(|checked| checked.finding(lenient));
        Findings {
            source: "verify".into(),
            found: of_claims.chain(self.notices.iter().map(Notice::finding)).collect(),
            passed: passed.into_iter().map(Checked::title).collect(),
        }
    }

    pub fn conclusion(&self, lenient: bool) -> Conclusion {
        if self.claims.iter().any(|checked| checked.verdict == Verdict::ENVIRONMENT) {
            Conclusion::CouldNotRun
        } else if self.claims.iter().all(|checked| checked.passes(lenient))
            && !self.notices.iter().any(|notice| notice.fails)
        {
            Conclusion::Passed
        } else {
            Conclusion::Failed
        }
    }
}

/// `KEY::CLAIM`, after its project if that is not the root.
pub(crate) fn title(project: &str, key: &str, claim: &str) -> String {
    if project == "." { format!("{key}::{claim}") } else { format!("{project}: {key}::{claim}") }
}

/// Such as ` at n = 3`. Empty if there is no input to show.
pub fn at_input(witness: Option<&Witness>) -> String {
    let values = witness.iter().flat_map(|witness| &witness.values);
    let input: Vec<_> = values.map(|(name, value)| format!("{name} = {}", repr(value))).collect();
    if input.is_empty() { String::new() } else { format!(" at {}", input.join(", ")) }
}
