//! The surfaces that claims are declared on.

pub mod decorators;
pub mod docs;
mod enforcement;
pub mod file;

use claimant_inputs::Stated;
use claimant_workspace::problem::{Place, Problem};
use claimant_workspace::yaml::refuse_excess;
use serde_yaml::{Mapping, Value as Yaml};

use crate::claim::Claim;
use crate::data::from_yaml;

/// What one surface says about one function.
#[derive(Clone, Debug, Default)]
pub struct Declaration {
    /// As written: perhaps a suffix of the full key.
    pub key: String,
    pub place: Place,
    pub intent: Option<String>,
    pub signature: Option<String>,
    pub meta: Mapping,
    pub claims: Vec<Claim>,
}

/// A variable and its domain, from `NAME=DOMAIN`.
pub fn inline_domain(text: &str) -> Result<(String, Yaml), Problem> {
    let (name, domain) = text
        .split_once(['=', ':'])
        .ok_or_else(|| Problem::new(format!("write the domain `{text}` as NAME=DOMAIN")))?;
    let (name, domain) = (name.trim(), domain.trim());
    let is_structured = domain.starts_with('[') || (domain.starts_with('{') && domain.contains(": "));
    let refused = |why| Problem::new(format!("the domain of `{name}`: {why}"));
    refuse_excess("", domain).map_err(|problem| refused(problem.message))?;
    let written =
        is_structured.then(|| serde_yaml::from_str(domain).ok()).flatten().unwrap_or_else(|| domain.into());
    Stated::parse(&from_yaml(&written)).map_err(|why| refused(why.to_string()))?;
    Ok((name.to_owned(), written))
}
