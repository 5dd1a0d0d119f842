//! What a person can decide about the roadmap.

use std::slice;

use claimant_workspace::wording::{counted, listed};
use serde::{Deserialize, Serialize};

/// A unit is named by its id. A finding is named by its fingerprint, or by its function's key.
/// Ledgers hold these, so a field may be added but never changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "op", rename_all = "kebab-case")]
pub enum Decision {
    Approve {
        units: Vec<String>,
        reason: Option<String>,
    },
    Deny {
        units: Vec<String>,
        reason: String,
    },
    /// What is absent stays as it is.
    Edit {
        unit: String,
        title: Option<String>,
        note: Option<String>,
        scope: Option<Vec<String>>,
    },
    /// `to` is its new position, from 1.
    Move {
        unit: String,
        to: usize,
    },
    /// These findings leave for a new unit. With none named, each function gets its own.
    Split {
        unit: String,
        #[serde(default)]
        findings: Vec<String>,
        title: Option<String>,
    },
    /// The units give way to one that holds what is kept. Each of their findings must be kept or dropped,
    /// and to drop one needs a reason.
    Refactor {
        units: Vec<String>,
        title: String,
        #[serde(default)]
        keep: Vec<String>,
        #[serde(default)]
        drop: Vec<String>,
        reason: Option<String>,
    },
    /// Takes back the entry with this id, or the latest that is in force.
    Undo {
        entry: Option<String>,
    },
    SignOff {
        reason: Option<String>,
    },
    Reopen {
        reason: Option<String>,
    },
}

impl Decision {
    /// Those that it names.
    pub fn units(&self) -> &[String] {
        match self {
            Self::Approve { units, .. } | Self::Deny { units, .. } | Self::Refactor { units, .. } => units,
            Self::Edit { unit, .. } | Self::Move { unit, .. } | Self::Split { unit, .. } => {
                slice::from_ref(unit)
            }
            Self::Undo { .. } | Self::SignOff { .. } | Self::Reopen { .. } => &[],
        }
    }

    pub fn reason(&self) -> Option<&str> {
        match self {
            Self::Deny { reason, .. } => Some(reason),
            Self::Approve { reason, .. }
            | Self::Refactor { reason, .. }
            | Self::SignOff { reason }
            | Self::Reopen { reason } => reason.as_deref(),
            Self::Edit { .. } | Self::Move { .. } | Self::Split { .. } | Self::Undo { .. } => None,
        }
    }

    pub(super) fn summary(&self) -> String {
        let units = listed(self.units(), 3);
        match self {
            Self::Approve { .. } => format!("approved {units}"),
            Self::Deny { .. } => format!("denied {units}"),
            Self::Edit { .. } => format!("edited {units}"),
            Self::Move { to, .. } => format!("moved {units} to position {to}"),
            Self::Split { .. } => format!("split {units}"),
            Self::Refactor { keep, drop, .. } => {
                format!(
                    "refactored {units}, keeping {} and dropping {}",
                    counted(keep.len(), "finding"),
                    drop.len()
                )
            }
            Self::Undo { entry } => format!("undid {}", entry.as_deref().unwrap_or_default()),
            Self::SignOff { .. } => "signed off".into(),
            Self::Reopen { .. } => "reopened".into(),
        }
    }
}
