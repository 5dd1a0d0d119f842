//! Attaches a file's tags to its tests, their statements, or its claims.

use std::collections::BTreeMap;

use claimant_contract::Span;
use serde::Serialize;

use crate::finding::{Finding, Reason};
use crate::name::{At, Id, Name};
use crate::tags::{Comment, Run, Step};

/// The one place that proves a scenario.
#[derive(Clone, Debug, Serialize)]
pub struct Site {
    #[serde(skip)]
    pub requirement: Name,
    #[serde(skip)]
    pub scenario: Name,
    pub file: Name,
    /// The code that the tags stand above.
    #[serde(flatten)]
    pub code: Span,
    pub steps: Vec<Step>,
    /// The lines that state it. Its own comments come last.
    pub claim: Vec<Span>,
    /// The lines that prove it.
    pub proof: Vec<Span>,
    pub prover: Prover,
}

#[derive(Clone, Debug, Serialize)]
pub struct Prover {
    /// The test's title, or the claim's name.
    pub name: String,
    /// The whole test or claim.
    #[serde(flatten)]
    pub span: Span,
    /// For a claim, the key of the function that it is about.
    pub function: Option<String>,
    /// For a claim, the verdict on record.
    pub verdict: Option<String>,
    /// Why it proves nothing.
    pub obstacle: Option<String>,
    /// Why it may prove nothing.
    pub caveat: Option<&'static str>,
}

impl Site {
    pub fn at(&self) -> At {
        At { file: self.file.clone(), line: self.code.line }
    }

    pub fn proves(&self) -> bool {
        self.prover.obstacle.is_none()
    }

    pub(crate) fn id(&self, capability: &Name) -> Id {
        Id {
            capability: capability.clone(),
            requirement: self.requirement.clone(),
            scenario: self.scenario.clone(),
        }
    }
}

/// Something that tags can stand above.
pub(crate) struct Candidate {
    pub prover: Prover,
    /// The line below its decorators, among which the tags may also stand.
    pub own_line: u32,
    pub statements: Vec<Span>,
    /// Lines elsewhere that say what it is about.
    pub subject: Option<Span>,
}

/// What one file holds.
#[derive(Debug, Default)]
pub(crate) struct Scan {
    pub file: Name,
    pub source: String,
    /// With its line.
    pub capability: Option<(Name, u32)>,
    pub sites: Vec<Site>,
    pub findings: Vec<Finding>,
}

impl Scan {
    pub fn of(file: Name, comments: &[(Comment<'_>, u32)], candidates: Vec<Candidate>) -> Self {
        let mut scan = Self { file, ..Self::default() };
        for &(comment, line) in comments {
            match comment {
                Comment::Capability(_) if scan.capability.is_some() => scan.refuse(
                    Reason::SecondCapability,
                    line,
                    "a file may declare one capability, but this is a second",
                ),
                Comment::Capability(name) => scan.capability = Some((name.into(), line)),
                _ => {}
            }
        }
        // By the line below each. A run is taken once, so a test on one line does not meet it twice.
        let mut runs = Run::all(comments).into_iter().map(|run| (run.span.end_line + 1, run)).collect();
        candidates.into_iter().for_each(|candidate| scan.attach(&candidate, &mut runs));
        runs.values().for_each(|run| scan.note_stray(run));
        scan
    }

    pub fn refuse(&mut self, reason: Reason, line: u32, message: &str) {
        let at = At { file: self.file.clone(), line };
        self.findings.push(Finding::Unreadable { reason, message: message.to_owned(), at });
    }

    pub fn is_readable(&self) -> bool {
        !self.findings.iter().any(|finding| matches!(finding, Finding::Unreadable { .. }))
    }

    fn note_stray(&mut self, run: &Run) {
        self.findings.extend(run.tag_line.map(|line| Finding::StrayTag {
            at: At { file: self.file.clone(), line },
            requirement: run.requirement.clone(),
            scenario: run.scenario.clone(),
        }));
    }

    fn take(&mut self, runs: &mut BTreeMap<u32, Run>, line: u32) -> Option<Run> {
        let run = runs.remove(&line)?;
        for &line in &run.and_lines {
            self.refuse(
                Reason::AndStep,
                line,
                "AND is not a step keyword: a second outcome is a second scenario",
            );
        }
        if run.tags().is_none() {
            self.note_stray(&run);
        }
        Some(run)
    }

    fn attach(&mut self, candidate: &Candidate, runs: &mut BTreeMap<u32, Run>) {
        let test = candidate.prover.span;
        let mut header = runs.range(test.line..=candidate.own_line.max(test.line));
        let telling = header.find(|(_, run)| run.tag_line.is_some() || !run.steps.is_empty());
        let line = telling.map_or(test.line, |(&line, _)| line);
        let above = self.take(runs, line).unwrap_or_default();
        let mut blocks = Vec::new();
        for (position, statement) in candidate.statements.iter().enumerate() {
            let run = self.take(runs, statement.line);
            blocks.extend(run.and_then(|run| Some((position, run.tags()?, run))));
        }
        // Decorators above the comments belong to the proof.
        let decorators = (line > test.line).then(|| lines(test.line, above.span.line - 1));
        let site = |(requirement, scenario), code, steps, claim, proof: &[Span]| Site {
            requirement,
            scenario,
            file: self.file.clone(),
            code,
            steps,
            claim,
            proof: candidate.subject.iter().chain(&decorators).chain(proof).copied().collect(),
            prover: candidate.prover.clone(),
        };
        match (above.tags(), blocks.first()) {
            (None, None) => {}
            (Some(_), Some(_)) => self.refuse(
                Reason::MixedPlacement,
                test.line,
                "a test may not tag both above itself and inside its body",
            ),
            (Some(tags), None) => {
                let code = lines(line, test.end_line);
                self.sites.push(site(tags, code, above.steps, vec![above.span], &[code]));
            }
            (None, Some((.., first))) => {
                let shared_claim = above.steps.first().map(|step| lines(step.line, above.span.end_line));
                let shared_proof = lines(line, first.span.line - 1);
                for (number, (position, tags, run)) in blocks.iter().enumerate() {
                    let next = blocks.get(number + 1);
                    let own =
                        &candidate.statements[*position..next.map_or(candidate.statements.len(), |it| it.0)];
                    let code = lines(own[0].line, own[own.len() - 1].end_line);
                    let own_proof = lines(code.line, next.map_or(test.end_line, |it| it.2.span.line - 1));
                    let steps = [&above.steps[..], &run.steps].concat();
                    let claim = shared_claim.into_iter().chain([run.span]).collect();
                    self.sites.push(site(tags.clone(), code, steps, claim, &[shared_proof, own_proof]));
                }
            }
        }
    }
}

pub(crate) fn lines(line: u32, end_line: u32) -> Span {
    Span { line, end_line }
}

/// The whole lines of a span, with no line break at the end.
pub(crate) fn excerpt(lines: &[&str], span: Span) -> String {
    let end = lines.len().min(span.end_line as usize);
    lines.get(span.line.saturating_sub(1) as usize..end).unwrap_or_default().join("\n")
}
