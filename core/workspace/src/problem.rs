//! Bad input, with where it is and what to do about it.

use std::fmt;

pub use claimant_contract::spelling::{did_you_mean, nearest};

/// A line of a file, whose path is relative to the workspace's root.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
}

impl Place {
    pub fn new(file: &str, line: u32) -> Self {
        Self { file: file.to_owned(), line }
    }

    pub fn problem(&self, message: impl Into<String>) -> Problem {
        Problem { place: Some(self.clone()), ..Problem::new(message) }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// A reason why a command cannot run, which the user can mend.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub struct Problem {
    pub place: Option<Place>,
    pub message: String,
    pub help: Option<String>,
}

impl Problem {
    pub fn new(message: impl Into<String>) -> Self {
        Self { place: None, message: message.into(), help: None }
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(f, "{place}: ")?;
        }
        f.write_str(&self.message)?;
        self.help.iter().try_for_each(|help| write!(f, "\n  help: {help}"))
    }
}

/// Several problems, so that one run shows them all.
#[derive(Clone, Debug, Default, thiserror::Error)]
#[error("{}", .0.iter().map(Problem::to_string).collect::<Vec<_>>().join("\n"))]
pub struct Problems(pub Vec<Problem>);

impl Problems {
    /// The value, or nothing with the problem noted.
    pub fn note<T>(&mut self, result: Result<T, Problem>) -> Option<T> {
        result.map_err(|problem| self.0.push(problem)).ok()
    }

    pub fn or<T>(self, value: T) -> Result<T, Self> {
        if self.0.is_empty() { Ok(value) } else { Err(self) }
    }
}

impl From<Problem> for Problems {
    fn from(problem: Problem) -> Self {
        Self(vec![problem])
    }
}

impl From<&anyhow::Error> for Problems {
    fn from(error: &anyhow::Error) -> Self {
        let single = || error.downcast_ref().cloned().unwrap_or_else(|| Problem::new(format!("{error:#}")));
        error.downcast_ref().cloned().unwrap_or_else(|| single().into())
    }
}
