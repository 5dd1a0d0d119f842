//! The lines that the tester's Python half reads and writes.

use std::time::Duration;

use claimant_contract::Span;
use claimant_workspace::testing::{Ran, Survey};
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

#[derive(Serialize)]
pub struct Setup<'a> {
    pub framework: &'a str,
    pub selection: Vec<&'a str>,
    pub watched: &'a [String],
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Request<'a> {
    Survey {
        is_reversed: bool,
    },
    Run {
        tests: &'a [&'a str],
        change: Option<Changed<'a>>,
    },
    /// What a survey has learned. It has no reply.
    Hints(&'a Json),
}

#[derive(Serialize)]
pub struct Changed<'a> {
    pub file: &'a str,
    pub span: Span,
    pub is_shared: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Reply {
    Ready,
    /// A fork leads this process group. Unless it is collected, it must first import the tests.
    Started {
        group: u32,
        is_collected: bool,
    },
    Surveyed {
        survey: Survey,
        lessons: Lessons,
    },
    Ran(Outcome),
    /// The last fork to start is gone, with this test under way.
    Ended(Option<String>),
}

#[derive(Deserialize)]
pub struct Lessons {
    /// The time of the set-up that tests share. Any one of them may have to pay it.
    pub preparation: Duration,
    /// They make runs faster, and only Python reads them.
    pub hints: Json,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Passed(usize),
    Failed(String),
    Broken(String),
    Invalid(String),
}

impl From<Outcome> for Ran {
    fn from(outcome: Outcome) -> Self {
        match outcome {
            Outcome::Passed(count) => Self::Passed(count),
            Outcome::Failed(test) => Self::Failed(test),
            Outcome::Broken(reason) => Self::Broken(reason),
            Outcome::Invalid(reason) => Self::Invalid(reason),
        }
    }
}
