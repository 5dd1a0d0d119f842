//! A piece of work that one person can review in one sitting.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};

use crate::item::Item;

/// Ledgers hold these, so a field may be added but never changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unit {
    /// Lower-case letters, digits and dashes. It survives edits and mapping again.
    pub id: String,
    pub title: String,
    /// The files of its findings, from the workspace's root.
    pub files: Vec<String>,
    /// Of all its findings together. It has no upper bound.
    pub risk: f64,
    /// Why it ranks where it does.
    pub reasons: Vec<String>,
    pub size: Size,
    /// The name of the subsystem of its first file.
    pub subsystem: String,
    /// Globs, from the workspace's root, of what a person lets a fix change besides `files`, tests and claims.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scope: Vec<String>,
    /// What a person wants the fixer to know.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    /// By file and line.
    #[serde(deserialize_with = "without_spare_room")]
    pub findings: Vec<Item>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Size {
    S,
    M,
    L,
}

impl Unit {
    /// Whether the file is among its own, or in its scope. Tests and claims are not counted here.
    pub fn covers(&self, file: &str) -> bool {
        let matches = |glob: &String| matcher(glob).is_ok_and(|glob| glob.is_match(file));
        self.files.iter().any(|own| own == file) || self.scope.iter().any(matches)
    }
}

/// Most units have one finding, and a growing list makes room for four.
fn without_spare_room<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Item>, D::Error> {
    Box::<[Item]>::deserialize(from).map(Vec::from)
}

/// `*` stops at a slash, and `**` does not.
pub(crate) fn matcher(glob: &str) -> Result<globset::GlobMatcher, globset::Error> {
    Ok(globset::GlobBuilder::new(glob).literal_separator(true).build()?.compile_matcher())
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}
