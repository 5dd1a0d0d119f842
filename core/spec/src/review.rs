//! `spec review`: one reviewer's judgement of one promise, kept in a ledger.

use std::collections::HashMap;
use std::fmt;

use claimant_workspace::ledger::Ledger;
use claimant_workspace::problem::Problem;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};

use crate::Spec;
use crate::name::Name;
use crate::touched::{Excerpt, Touched};

pub const LEDGER: &str = ".proofspec/reviews.jsonl";

/// What a reviewer is asked.
pub const STANDARD: &str = "Look for where the claim says more than the proof shows: a GIVEN that is not set up, a WHEN \
    that is not done, a THEN that no line asserts. Report that, and pass only if you can name the line that proves it.";

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Ok,
    Gap,
    Drift,
}

/// A line of the ledger.
#[derive(Debug, Serialize, Deserialize)]
pub struct Review {
    pub key: Filled,
    pub capability: Name,
    pub requirement: Name,
    pub scenario: Name,
    pub verdict: Verdict,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cites: Option<Citation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    pub by: Filled,
    pub at: Filled,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Citation {
    pub line: u32,
    pub source: String,
}

/// Text that a ledger may not leave empty.
#[derive(Clone, Debug, Serialize)]
pub struct Filled(pub String);

impl<'de> Deserialize<'de> for Filled {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let text = String::deserialize(input)?;
        if text.is_empty() { Err(D::Error::custom("a field is empty")) } else { Ok(Self(text)) }
    }
}

/// A review that is whole.
#[derive(Deserialize)]
#[serde(try_from = "Review")]
struct Checked(Review);

impl TryFrom<Review> for Checked {
    type Error = &'static str;

    fn try_from(review: Review) -> Result<Self, Self::Error> {
        if [&review.capability, &review.requirement, &review.scenario].iter().any(|name| name.is_empty()) {
            Err("its capability, requirement or scenario has no name")
        } else if review.verdict != Verdict::Ok && review.note.as_ref().is_none_or(|it| it.trim().is_empty())
        {
            Err("a gap or a drift needs a note that says what is wrong")
        } else {
            Ok(Self(review))
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub struct Reviewed {
    pub verdict: Verdict,
    pub by: String,
    pub at: String,
}

/// What a reviewer says.
#[derive(Clone, Copy, Debug)]
pub struct Judgement<'a> {
    pub key: &'a str,
    pub verdict: &'a str,
    pub by: &'a str,
    pub proves: Option<u32>,
    pub note: Option<&'a str>,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// The last review of each key.
pub(crate) fn latest(spec: &Spec) -> Result<HashMap<String, Reviewed>, Problem> {
    let reviews = Ledger::at(spec.root(), LEDGER).read()?.into_iter();
    Ok(reviews
        .map(|Checked(it)| (it.key.0, Reviewed { verdict: it.verdict, by: it.by.0, at: it.at.0 }))
        .collect())
}

/// Appends the judgement to the ledger, if it is of something that the change reached.
pub fn review(spec: &Spec, touched: &Touched, said: Judgement<'_>) -> anyhow::Result<Review> {
    let Checked(review) = Checked::try_from(entry(touched, said)?).map_err(Problem::new)?;
    Ledger::at(spec.root(), LEDGER).append(&review)?;
    Ok(review)
}

fn entry(touched: &Touched, said: Judgement<'_>) -> Result<Review, Problem> {
    let Judgement { key, by, .. } = said;
    let verdict: Verdict = serde_json::from_value(said.verdict.into())
        .map_err(|_| Problem::new("a review needs `--verdict ok`, `--verdict gap` or `--verdict drift`"))?;
    let judged = touched.requirements.iter().find_map(|requirement| {
        let present =
            requirement.scenarios.iter().find(|it| it.key == key).map(|it| (&it.scenario, Some(&it.proof)));
        let gone = || requirement.gone.iter().find(|it| it.key == key).map(|it| (&it.scenario, None));
        Some((requirement, present.or_else(gone)?))
    });
    let (requirement, (scenario, proof)) = judged.ok_or_else(|| {
        Problem::new(format!("the change reached no scenario with the key {key}"))
            .help("a key changes with what it judges; `claimant spec touched --requirement KEY` gives the present ones")
    })?;
    if by.trim().is_empty() {
        return Err(Problem::new("a review must say who made it, with `--by`"));
    }
    let cites = match (verdict, proof, said.proves) {
        (Verdict::Ok, Some(proof), line) => Some(cite(proof, line)?),
        (Verdict::Ok, None, Some(_)) => {
            return Err(Problem::new("that scenario is gone, so there is no line to cite")
                .help("leave out `--proves`"));
        }
        _ => None,
    };
    Ok(Review {
        key: Filled(key.to_owned()),
        capability: requirement.capability.clone(),
        requirement: requirement.requirement.clone(),
        scenario: scenario.clone(),
        verdict,
        cites,
        note: said.note.filter(|_| verdict != Verdict::Ok).map(str::to_owned),
        by: Filled(by.to_owned()),
        at: Filled(format!("{:.3}", jiff::Timestamp::now())),
    })
}

fn cite(proof: &[Excerpt], line: Option<u32>) -> Result<Citation, Problem> {
    let ranges: Vec<_> = proof.iter().map(|run| format!("{} to {}", run.from, run.to)).collect();
    let refusal =
        |message: String| Problem::new(message).help(format!("its proof is lines {}", ranges.join(" and ")));
    let line = line
        .ok_or_else(|| refusal("a pass must cite the line that proves the claim, with `--proves`".into()))?;
    let source =
        proof.iter().find_map(|run| run.source.split('\n').nth(line.checked_sub(run.from)? as usize));
    match source {
        None => Err(refusal(format!("line {line} is not part of this scenario's proof"))),
        Some(source) if source.trim().is_empty() => Err(refusal(format!("line {line} is blank"))),
        Some(source) => Ok(Citation { line, source: source.to_owned() }),
    }
}
