//! What a person can decide about the roadmap.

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
