//! What a run established, for any reporter to show.

use claimant_workspace::conclusion::Conclusion;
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
}

impl Report {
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
