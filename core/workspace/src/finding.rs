//! What any command finds, in the one shape that editors and CI systems are told of.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::cache::digest;
use crate::problem::{Place, Problem, Problems};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// It fails the run.
    Error,
    Warning,
    Note,
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
            Self::Note => "note",
        })
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Finding {
    /// None for what concerns no one file.
    pub place: Option<Place>,
    pub severity: Severity,
    /// A gate, a verdict, a mutation operator or a kind of drift.
    pub rule: String,
    pub message: String,
    pub help: Option<String>,
    /// Tells it from the command's other findings, and survives edits that only move it.
    pub fingerprint: String,
}

impl Finding {
    /// `identity` is what tells it from the others of its rule and file. It should hold no line number.
    pub fn new(
        severity: Severity,
        rule: &str,
        place: Option<Place>,
        identity: &str,
        message: String,
    ) -> Self {
        let fingerprint = digest(&(rule, place.as_ref().map(|place| &place.file), identity))[..16].to_owned();
        Self { place, severity, rule: rule.to_owned(), message, help: None, fingerprint }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl Problems {
    /// For a report that goes on in spite of them.
    pub fn findings(self) -> Vec<Finding> {
        let finding = |Problem { place, message, help }| Finding {
            help,
            ..Finding::new(Severity::Error, "could-not-run", place, &message, String::clone(&message))
        };
        self.0.into_iter().map(finding).collect()
    }
}

/// All that one command has to say.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Findings {
    /// The command, such as `verify`.
    pub source: String,
    pub found: Vec<Finding>,
    /// The names of the checks that found nothing.
    pub passed: Vec<String>,
}
