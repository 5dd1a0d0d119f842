//! One thing that the sweep found, with what is needed to mend it.

use std::fmt;

use claimant_workspace::finding::Finding;
use claimant_workspace::problem::Place;
use serde::{Deserialize, Serialize};

use crate::risk;

/// Ledgers hold these, so a field may be added but never changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// Its fingerprint is the item's id. Its place may be a claim's or a requirement's, and not the code's.
    #[serde(flatten)]
    pub finding: Finding,
    pub source: Source,
    pub class: Class,
    /// The weight of its kind, times how exposed its file is.
    #[serde(default)]
    pub risk: f64,
    /// The code that it is about, from the workspace's root.
    pub file: String,
    pub line: u32,
    /// The name of the file's project.
    pub project: String,
    /// The key of the function or class that holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub key: Option<String>,
    /// The input that refutes a claim, such as `cents = 1, pct = 50`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counterexample: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mutant: Option<Survivor>,
}

/// A mutant that nothing noticed. Its operator is the finding's rule.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Survivor {
    pub id: String,
    pub original: String,
    pub replacement: String,
    /// In the project's test style. The original passes it, and the mutant does not.
    pub assertion: Option<String>,
}

/// The stage of the sweep that finds an item.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Gates,
    Claims,
    Spec,
    Mutation,
    /// The reading of the source: traps, and code that nothing vouches for.
    Atlas,
}

/// What kind of risk an item is, the gravest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    /// The code is known to be wrong.
    Defect,
    /// A failure would go unseen.
    SilentFailure,
    /// Something is acquired and not given back.
    Leak,
    /// The code would surprise a reader.
    Trap,
    /// Tests reach the code, but would pass if it changed.
    Unpinned,
    /// No test, claim or grade vouches for the code.
    NoEvidence,
    /// Claims or the spec are behind the code.
    Drift,
    /// Unfinished or untidy.
    Debt,
}

/// What an item asks for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Work {
    /// Tests or claims are added, and the code stays as it is.
    Pin,
    /// The code changes.
    Mend,
}

impl Item {
    /// At the finding's own place, with the bare weight of its class.
    pub(crate) fn new(finding: Finding, source: Source, class: Class) -> Self {
        let Place { file, line } = finding.place.clone().unwrap_or_else(|| Place::new(".", 1));
        let (risk, project) = (risk::weight(class), ".".into());
        Self {
            finding,
            source,
            class,
            risk,
            file,
            line,
            project,
            key: None,
            counterexample: None,
            mutant: None,
        }
    }

    pub(crate) fn order(&self) -> (&str, u32, Source, &str) {
        (&self.file, self.line, self.source, self.id())
    }

    /// What it is counted as, such as `surviving mutant`.
    pub(crate) fn kind(&self) -> String {
        match (self.source, self.class, self.finding.rule.as_str()) {
            (Source::Mutation, ..) => "surviving mutant".into(),
            (Source::Claims, Class::Defect, _) => "refuted claim".into(),
            (Source::Claims, ..) => "unsettled claim".into(),
            (Source::Atlas, Class::NoEvidence, _) => "untested function".into(),
            (Source::Atlas, _, rule) => format!("{rule} trap"),
            (.., rule) => format!("{rule} finding"),
        }
    }

    pub fn id(&self) -> &str {
        &self.finding.fingerprint
    }
}

impl Class {
    pub fn work(self) -> Work {
        match self {
            Self::Unpinned | Self::NoEvidence | Self::Drift => Work::Pin,
            Self::Defect | Self::SilentFailure | Self::Leak | Self::Trap | Self::Debt => Work::Mend,
        }
    }
}

impl fmt::Display for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Gates => "gates",
            Self::Claims => "claims",
            Self::Spec => "spec",
            Self::Mutation => "mutation",
            Self::Atlas => "atlas",
        })
    }
}

impl fmt::Display for Class {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Defect => "defect",
            Self::SilentFailure => "silent failure",
            Self::Leak => "leak",
            Self::Trap => "trap",
            Self::Unpinned => "unpinned",
            Self::NoEvidence => "no evidence",
            Self::Drift => "drift",
            Self::Debt => "debt",
        })
    }
}
