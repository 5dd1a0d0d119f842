//! Where each unit stands, as plain data.

use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::redaction::redact;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Status {
    /// The id of the sign-off's entry in the ledger.
    pub sign_off: String,
    pub branch: String,
    /// How many commits the branch has that `HEAD` lacks.
    pub ahead: usize,
    /// In the order of work.
    pub units: Vec<UnitStatus>,
    /// What the user should know of the base.
    pub notes: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct UnitStatus {
    pub id: String,
    pub title: String,
    pub state: State,
    /// How many findings were signed off.
    pub findings: usize,
    /// How many of them no commit has removed.
    pub remaining: usize,
    /// That of the last attempt.
    pub provider: Option<String>,
    /// Its latest, on the branch or in `HEAD`.
    pub commit: Option<String>,
    /// Whether `HEAD` has that commit.
    pub merged: bool,
    /// Why it is not done.
    pub reasons: Vec<Reason>,
    /// What could not be checked, or is worth a reviewer's eye.
    pub caveats: Vec<String>,
    /// The absolute path of the last fix that was turned down.
    pub patch: Option<String>,
    /// That of the end of what the provider printed.
    pub log: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum State {
    Pending,
    InProgress,
    /// A commit removes all its findings. Only a new map of the merged code calls it resolved.
    Committed,
    /// A commit removes some, and the rest need a person or another provider.
    Partial,
    NeedsPerson,
    /// Its findings were gone before its turn.
    Gone,
    /// It could not be tried.
    Error,
}

/// Attempts are stored with these, so a field may be added but never changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reason {
    pub kind: Kind,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// It failed, was stopped, or changed nothing.
    Provider,
    OutOfScope,
    /// The fix takes something from the checks.
    Weakens,
    /// Something fails that did not.
    Breaks,
    /// A finding of the unit is still there.
    Remains,
    CouldNotRun,
}

impl Kind {
    pub(crate) fn because(self, message: impl Into<String>) -> Reason {
        Reason { kind: self, message: redact(&message.into()) }
    }
}

impl Status {
    pub fn count(&self, state: State) -> usize {
        self.units.iter().filter(|unit| unit.state == state).count()
    }

    pub fn conclusion(&self) -> Conclusion {
        if self.count(State::Error) > 0 {
            Conclusion::CouldNotRun
        } else {
            Conclusion::passed_if(self.count(State::NeedsPerson) + self.count(State::Partial) == 0)
        }
    }
}
