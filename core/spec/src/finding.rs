//! What `spec check` finds. The order of the kinds and of their fields is that of ProofSpec's report.

use std::fmt;

use claimant_workspace::finding::{self as shared, Findings, Severity};
use claimant_workspace::problem::Place;
use claimant_workspace::project::Workspace;
use serde::Serialize;

use crate::Spec;
use crate::name::{At, Id, Name};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Finding {
    Unreadable {
        reason: Reason,
        message: String,
        #[serde(flatten)]
        at: At,
    },
    NoCapability {
        requirement: Name,
        scenario: Name,
        #[serde(flatten)]
        at: At,
    },
    DuplicateScenario {
        #[serde(flatten)]
        id: Id,
        sites: Vec<At>,
    },
    UnknownRequirement {
        #[serde(flatten)]
        id: Id,
        #[serde(flatten)]
        at: At,
    },
    UncoveredRequirement {
        capability: Name,
        requirement: Name,
    },
    ScenarioAdded {
        #[serde(flatten)]
        id: Id,
        #[serde(flatten)]
        at: At,
    },
    ScenarioRemoved {
        #[serde(flatten)]
        id: Id,
        file: Name,
    },
    ScenarioMoved {
        #[serde(flatten)]
        id: Id,
        from: Name,
        to: Name,
        line: u32,
    },
    SkippedTest(Doubt),
    UnprovenClaim(Doubt),
    NoSteps {
        requirement: Name,
        scenario: Name,
        #[serde(flatten)]
        at: At,
    },
    DuplicateRequirement {
        capability: Name,
        requirement: Name,
    },
    DoubtfulTest(Doubt),
    StrayTag {
        #[serde(flatten)]
        at: At,
        requirement: Option<Name>,
        scenario: Option<Name>,
    },
    UnknownCapability {
        capability: Name,
        suggestion: Name,
        #[serde(flatten)]
        at: At,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    AndStep,
    MixedPlacement,
    SecondCapability,
    SyntaxError,
}

/// Why a site is no proof, or may be none.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Doubt {
    #[serde(flatten)]
    pub id: Id,
    #[serde(flatten)]
    pub at: At,
    pub message: String,
}

impl Finding {
    pub fn fails(&self) -> bool {
        !matches!(
            self,
            Self::NoSteps { .. }
                | Self::DuplicateRequirement { .. }
                | Self::DoubtfulTest(_)
                | Self::StrayTag { .. }
                | Self::UnknownCapability { .. }
        )
    }

    /// Where an editor should go.
    pub fn place(&self, spec: &Spec) -> Option<At> {
        match self {
            Self::Unreadable { at, .. }
            | Self::NoCapability { at, .. }
            | Self::UnknownRequirement { at, .. }
            | Self::ScenarioAdded { at, .. }
            | Self::NoSteps { at, .. }
            | Self::StrayTag { at, .. }
            | Self::UnknownCapability { at, .. }
            | Self::SkippedTest(Doubt { at, .. })
            | Self::UnprovenClaim(Doubt { at, .. })
            | Self::DoubtfulTest(Doubt { at, .. }) => Some(at.clone()),
            Self::DuplicateScenario { sites, .. } => sites.first().cloned(),
            Self::ScenarioMoved { to, line, .. } => Some(At { file: to.clone(), line: *line }),
            Self::ScenarioRemoved { file, .. } if spec.root().join(&**file).is_file() => {
                Some(At { file: file.clone(), line: 1 })
            }
            Self::ScenarioRemoved { id, .. } => {
                let line = spec.scenario(id)?.recorded.as_ref()?.line;
                Some(At { line, ..spec.heading(&id.capability, &id.requirement)? })
            }
            Self::UncoveredRequirement { capability, requirement } => spec.heading(capability, requirement),
            Self::DuplicateRequirement { capability, requirement } => {
                let line = *spec.requirement(capability, requirement)?.lines.get(1)?;
                Some(At { line, ..spec.heading(capability, requirement)? })
            }
        }
    }

    fn help(&self) -> Option<&'static str> {
        match self {
            Self::ScenarioAdded { .. } | Self::ScenarioRemoved { .. } | Self::ScenarioMoved { .. } => {
                Some("if that is intended, run `claimant spec write`")
            }
            Self::UnprovenClaim(_) => Some("run `claimant verify`"),
            _ => None,
        }
    }

    fn shared(&self, spec: &Spec, workspace: &Workspace) -> shared::Finding {
        let mut fields = serde_json::json!(self);
        let kind = fields["kind"].take();
        // Lines move, and are no part of what a finding is.
        (fields["line"], fields["sites"]) = Default::default();
        let severity = if self.fails() { Severity::Error } else { Severity::Warning };
        let place = self.place(spec).map(|at| Place::new(&spec.path_in(workspace, &at.file), at.line));
        let rule = kind.as_str().unwrap_or_default();
        let finding = shared::Finding::new(severity, rule, place, &fields.to_string(), self.to_string());
        shared::Finding { help: self.help().map(str::to_owned), ..finding }
    }
}

impl Spec {
    /// Its findings in the shape that every command shares, one for each of its own, in their order.
    pub fn shared_findings(&self, workspace: &Workspace) -> Findings {
        Findings {
            source: "spec".to_owned(),
            found: self.findings.iter().map(|finding| finding.shared(self, workspace)).collect(),
            passed: self.findings.is_empty().then(|| "spec check".to_owned()).into_iter().collect(),
        }
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable { at, message, .. } => write!(f, "{at}: {message}"),
            Self::NoCapability { requirement, scenario, at } => {
                write!(f, "{requirement} › {scenario}: {at} sits in a file that declares no capability")
            }
            Self::DuplicateScenario { id, sites } => {
                write!(
                    f,
                    "{id}: claimed by {}",
                    Vec::from_iter(sites.iter().map(At::to_string)).join(" and ")
                )
            }
            Self::UnknownRequirement { id, at } => {
                write!(f, "{id}: {at} tags a requirement the capability file does not declare")
            }
            Self::UncoveredRequirement { capability, requirement } => {
                write!(f, "{capability} › {requirement}: declared, but no test proves it")
            }
            Self::ScenarioAdded { id, at } => {
                write!(f, "{id}: proven at {at}, but the capability file does not record it")
            }
            Self::ScenarioRemoved { id, file } => {
                write!(f, "{id}: recorded against {file}, but no test proves it any more")
            }
            Self::ScenarioMoved { id, from, to, line } => {
                write!(f, "{id}: recorded against {from}, now proven at {to}:{line}")
            }
            Self::SkippedTest(Doubt { id, at, message }) | Self::UnprovenClaim(Doubt { id, at, message }) => {
                write!(f, "{id}: {at} proves nothing, as {message}")
            }
            Self::DoubtfulTest(Doubt { id, at, message }) => {
                write!(f, "{id}: {at} may prove nothing, as {message}")
            }
            Self::NoSteps { requirement, scenario, at } => {
                write!(f, "{requirement} › {scenario}: {at} has no GIVEN, WHEN or THEN above it")
            }
            Self::DuplicateRequirement { capability, requirement } => {
                write!(f, "{capability} › {requirement}: declared more than once in the capability file")
            }
            Self::StrayTag { at, requirement: None, .. } => {
                write!(f, "{at}: this `Scenario:` has no `Requirement:` beside it, so it tags nothing")
            }
            Self::StrayTag { at, scenario: None, .. } => {
                write!(f, "{at}: this `Requirement:` has no `Scenario:` beside it, so it tags nothing")
            }
            Self::StrayTag { at, .. } => write!(
                f,
                "{at}: these tags prove nothing; put them right above a test, a statement of its body, or a claim"
            ),
            Self::UnknownCapability { capability, suggestion, at } => {
                write!(f, "{at}: the capability `{capability}` has no file; did you mean `{suggestion}`?")
            }
        }
    }
}
