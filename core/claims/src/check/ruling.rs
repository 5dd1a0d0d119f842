//! What checking one claim found, before the ladder has compared it with the record.

use std::ops::Range;

use claimant_contract::{Definition, Failure, Raised, Value, Witness};
use claimant_workspace::redaction::redact;
use serde::{Deserialize, Serialize};

use crate::verdict::Verdict;

/// How runners say that a result has a cycle, and so no size at all.
const SELF_REFERENCE: &str = "the result contains itself";

const MAX_MESSAGE: usize = 300;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ruling {
    pub verdict: Verdict,
    pub route: Option<String>,
    /// How many inputs met the premise and ran.
    pub n: usize,
    /// The region that the evidence covers.
    pub condition: Option<String>,
    pub reason: Option<String>,
    pub advice: Option<String>,
    /// The input that it failed on, or could not get past.
    pub witness: Option<Witness>,
    pub diagnosis: Diagnosis,
    /// What stopped a proof of a claim that holds.
    pub unproven: Option<String>,
    /// For a claim that is supported, the lines of its function that hold code which no input reached.
    pub unreached: Vec<u32>,
    /// Whether a solver would have been asked, had one been installed.
    pub lacks_solver: bool,
    /// The prerequisite that lowered the verdict.
    pub capped_by: Option<String>,
    /// How many pins lie outside the domain. Absent if the domain was never resolved.
    pub pins_outside: Option<usize>,
    /// How the domain has lost inputs since the recorded one.
    pub narrowed: Option<String>,
    /// Absent if no such function was found.
    pub subject: Option<Subject>,
}

/// The function that was checked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Subject {
    pub language: String,
    /// For an installed function that has source.
    pub installed: Option<Definition>,
    /// Absent where there is no basis for saying either.
    pub pure: Option<bool>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Diagnosis {
    /// Parts of the statement, with their values.
    pub sides: Vec<(String, Value)>,
    /// The bytes of the statement that are to blame.
    pub span: Option<Range<usize>>,
    pub raised: Option<Raised>,
    /// The end of what the code printed.
    pub output: String,
}

impl Ruling {
    pub fn new(verdict: Verdict) -> Self {
        Self {
            verdict,
            route: None,
            n: 0,
            condition: None,
            reason: None,
            advice: None,
            witness: None,
            diagnosis: Diagnosis::default(),
            unproven: None,
            unreached: Vec::new(),
            lacks_solver: false,
            capped_by: None,
            pins_outside: None,
            narrowed: None,
            subject: None,
        }
    }

    pub fn because(verdict: Verdict, reason: impl Into<String>) -> Box<Self> {
        Box::new(Self { reason: Some(redact(&reason.into())), ..Self::new(verdict) })
    }

    pub fn advise(mut self: Box<Self>, advice: impl Into<String>) -> Box<Self> {
        self.advice = Some(advice.into());
        self
    }

    pub fn blame(mut self: Box<Self>, span: Range<usize>) -> Box<Self> {
        self.diagnosis.span = Some(span);
        self
    }

    /// What it means for a claim that one of its calls failed.
    pub fn of_failure(failure: &Failure) -> Box<Self> {
        match failure {
            Failure::Raised(raised) | Failure::Unbuilt(raised) => {
                let mut ruling = Self::because(Verdict::FALSIFIED, format!("it raised {}", summary(raised)));
                ruling.diagnosis.raised = Some((**raised).clone());
                ruling
            }
            Failure::Crashed(how) => Self::because(Verdict::FALSIFIED, how),
            Failure::Refused(effect) => {
                Self::because(Verdict::EFFECTS, format!("the guard refused an effect: {}", clip(effect)))
                    .advise("if that is safe on any input, add `effects: allow` to the claim")
            }
            Failure::Unsupported(why) => Self::because(Verdict::BAD_STATEMENT, why),
            Failure::Incomparable(class) => Self::incomparable(class),
            Failure::Oversized(why) if why == SELF_REFERENCE => Self::because(Verdict::MEMORY, why)
                .advise("a value with a cycle cannot be compared; make the claim about a function that returns a part of it"),
            Failure::Oversized(why) => {
                Self::because(Verdict::MEMORY, format!("the result is too large: {why}"))
                    .advise("bound the domain")
            }
            Failure::Timeout => Self::because(Verdict::TIMEOUT, "a call did not end within the time limit")
                .advise("bound the domain, or give the claim a longer `timeout`"),
            Failure::Memory => Self::because(Verdict::MEMORY, "a call ran out of memory")
                .advise("bound the domain, or raise `memory` in claimant.yaml"),
        }
    }

    /// What it means for a claim that loading its module, or a strategy, failed.
    pub fn of_import(failure: &Failure) -> Box<Self> {
        let mut ruling = Self::of_failure(failure);
        if ruling.verdict != Verdict::EFFECTS {
            ruling.verdict = Verdict::BAD_IMPORT;
            ruling.advice = None;
        }
        ruling.reason = ruling.reason.map(|reason| format!("the module does not import: {reason}"));
        ruling
    }

    /// What is left of it once work that its calls left behind has failed.
    pub fn despite(self, late_failure: Option<Failure>) -> Self {
        let Some(failure) = late_failure.filter(|_| self.verdict.is_supported()) else { return self };
        let late = *Self::of_failure(&failure);
        let verdict = if late.verdict == Verdict::EFFECTS { late.verdict } else { Verdict::UNKNOWN };
        let reason = late.reason.map(|reason| format!("work that a call left behind failed later: {reason}"));
        Self { verdict, reason, advice: late.advice, ..self }
    }

    pub fn incomparable(class: &str) -> Box<Self> {
        Self::because(Verdict::INCOMPARABLE, format!("`{class}` objects are equal only to themselves"))
            .advise("compare their fields instead")
    }
}

pub fn summary(raised: &Raised) -> String {
    let class = raised.types.first().map_or("an error", String::as_str);
    if raised.message.is_empty() { class.to_owned() } else { format!("{class}: {}", clip(&raised.message)) }
}

/// It is redacted first, since half a secret would not be recognized.
fn clip(text: &str) -> String {
    let text = redact(text);
    text.char_indices().nth(MAX_MESSAGE).map_or_else(|| text.clone(), |(end, _)| format!("{}…", &text[..end]))
}
