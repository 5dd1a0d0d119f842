//! A mutant, and what became of it.

use std::sync::Arc;

use claimant_contract::{Mutation, Span};
use serde::{Deserialize, Serialize};

/// A file that is mutated.
#[derive(Debug)]
pub struct Subject {
    pub language: String,
    /// From its project's root.
    pub file: String,
    /// As `read_source` gives it.
    pub source: String,
}

#[derive(Clone, Debug)]
pub struct Mutant {
    /// It survives edits elsewhere in the file.
    pub id: String,
    pub subject: Arc<Subject>,
    pub mutation: Mutation,
    /// The lines that it changes.
    pub span: Span,
    /// The key of the definition that holds it.
    pub key: Option<String>,
}

impl Mutant {
    pub fn original(&self) -> &str {
        &self.subject.source[self.mutation.start as usize..self.mutation.end as usize]
    }

    /// The whole file with the change made.
    pub fn source(&self) -> String {
        let (source, Mutation { start, end, replacement, .. }) = (&self.subject.source, &self.mutation);
        [&source[..*start as usize], replacement, &source[*end as usize..]].concat()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Killed,
    Survived,
    Timeout,
    Uncovered,
    Equivalent,
    Error,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Fate {
    pub outcome: Outcome,
    /// The test or the claim that noticed it, or why it could not be tried.
    pub cause: Option<String>,
}
