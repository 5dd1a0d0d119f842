//! What `check` has to say.

use std::collections::BTreeMap;

use claimant_workspace::authorship::Unauthored;
use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::finding::{Finding, Findings, Severity};
use claimant_workspace::problem::Place;
use serde::Serialize;

use crate::baseline::{self, Entry};
use crate::rules::{Alarm, Mode};

const STALE: &str = "stale-baseline";

/// Paths are from the workspace's root.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// Those that are new, by file and line.
    pub findings: Vec<GateFinding>,
    /// The baseline's entries that answer to no finding any more.
    pub stale: Vec<Entry>,
    pub totals: Totals,
    /// How many source files were left out, and why.
    pub left_out: BTreeMap<Unauthored, usize>,
    /// Those that ran.
    pub gates: Vec<String>,
    /// What the user should know, though it is no finding.
    pub notes: Vec<String>,
    /// Set if the baseline was written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baseline: Option<Rewritten>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct GateFinding {
    pub mode: Mode,
    #[serde(flatten)]
    pub alarm: Alarm,
    /// Tells it from every other finding, and survives edits that only move it.
    pub fingerprint: String,
    /// The text of its line, if that was asked for.
    #[serde(skip)]
    pub code: Option<String>,
}

#[derive(Debug, Default, Serialize)]
pub struct Totals {
    pub files: usize,
    pub block: usize,
    pub warn: usize,
    pub baselined: usize,
    /// There before the change that `--since` or `--staged` looks at.
    pub earlier: usize,
    pub waived: usize,
}

#[derive(Debug, Serialize)]
pub struct Rewritten {
    pub entries: usize,
    pub added: usize,
    pub removed: usize,
}

impl GateFinding {
    /// `likes` is how many of the file's earlier alarms have the same gate and subject.
    pub(crate) fn new(alarm: Alarm, mode: Mode, likes: usize) -> Self {
        let (place, identity) = (Place::new(&alarm.file, alarm.line), format!("{} {likes}", alarm.subject));
        let fingerprint =
            Finding::new(Severity::Note, &alarm.gate, Some(place), &identity, String::new()).fingerprint;
        Self { mode, alarm, fingerprint, code: None }
    }

    pub fn to_finding(&self) -> Finding {
        Finding {
            place: Some(Place::new(&self.alarm.file, self.alarm.line)),
            severity: if self.mode == Mode::Block { Severity::Error } else { Severity::Warning },
            rule: self.alarm.gate.clone(),
            message: self.alarm.message.clone(),
            help: self.alarm.help.clone(),
            fingerprint: self.fingerprint.clone(),
        }
    }
}

impl Report {
    pub fn conclusion(&self) -> Conclusion {
        Conclusion::passed_if(self.totals.block == 0)
    }

    pub fn to_findings(&self) -> Findings {
        let stale = self.stale.iter().enumerate().map(|(at, Entry { file, gate, subject })| {
            let likes = self.stale[..at].iter().rev().take_while(|it| **it == self.stale[at]).count();
            let message = format!("{} lists a finding of `{gate}` in {file} that is gone", baseline::FILE);
            Finding::new(Severity::Note, STALE, None, &format!("{file} {gate} {subject} {likes}"), message)
                .help("run `claimant check --update-baseline`")
        });
        let is_quiet = |gate: &&String| self.findings.iter().all(|found| found.alarm.gate != **gate);
        Findings {
            source: "check".into(),
            found: self.findings.iter().map(GateFinding::to_finding).chain(stale).collect(),
            passed: self.gates.iter().filter(is_quiet).cloned().collect(),
        }
    }
}
