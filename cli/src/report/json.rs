//! Claims and values as JSON.

use std::collections::BTreeMap;

use claimant_claims::report::{Checked, Report};
use claimant_claims::verdict::{Stance, Verdict};
use claimant_contract::{Value, Witness};
use claimant_grammar::repr;
use claimant_workspace::conclusion::Conclusion;
use serde::ser::Error;
use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

/// Python's JSON reader refuses a number of more than 4,300 digits.
const MAX_NUMBER_BITS: u64 = 14_000;

#[derive(Serialize)]
pub struct Claims<'a> {
    claims: Vec<Claim<'a>>,
    totals: BTreeMap<&'a str, usize>,
    supported: usize,
    notices: Vec<Notice<'a>>,
    passed: bool,
}

#[derive(Serialize)]
pub struct Claim<'a> {
    key: &'a str,
    project: &'a str,
    name: &'a str,
    statement: &'a str,
    verdict: &'a Verdict,
    stance: Stance,
    route: Option<&'a str>,
    n: usize,
    counterexample: Option<Input<'a>>,
    /// The input that could not be judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<Input<'a>>,
    reason: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    previous_verdict: Option<&'a str>,
    condition: Option<&'a str>,
    /// What stopped a proof.
    #[serde(skip_serializing_if = "Option::is_none")]
    unproven: Option<&'a str>,
    /// The lines of the function that hold code which no input reached.
    #[serde(skip_serializing_if = "<[u32]>::is_empty")]
    unreached: &'a [u32],
    rerun: bool,
    file: &'a str,
    line: u32,
}

#[derive(Serialize)]
struct Notice<'a> {
    message: &'a str,
    fails: bool,
    file: Option<&'a str>,
    line: Option<u32>,
}

pub fn claims(report: &Report, lenient: bool) -> Claims<'_> {
    let mut totals = BTreeMap::new();
    report.claims.iter().for_each(|checked| *totals.entry(checked.verdict.as_str()).or_default() += 1);
    let notices = report.notices.iter().map(|notice| Notice {
        message: &notice.message,
        fails: notice.fails,
        file: notice.place.as_ref().map(|place| place.file.as_str()),
        line: notice.place.as_ref().map(|place| place.line),
    });
    Claims {
        claims: report.claims.iter().map(claim).collect(),
        totals,
        supported: report.claims.iter().filter(|checked| checked.verdict.is_supported()).count(),
        notices: notices.collect(),
        passed: report.conclusion(lenient) == Conclusion::Passed,
    }
}

pub fn claim(checked: &Checked) -> Claim<'_> {
    let ruling = &checked.ruling;
    let witness = |refutes: bool| {
        ruling.witness.as_ref().filter(|_| (ruling.verdict == Verdict::FALSIFIED) == refutes).map(Input)
    };
    let reason = ruling.reason.as_ref().map(|reason| match witness(false) {
        Some(Input(input)) => format!("{reason} (at {})", super::failure::input_line(input)),
        None => reason.clone(),
    });
    Claim {
        key: &checked.key,
        project: &checked.project,
        name: &checked.claim.name,
        statement: &checked.claim.terms.statement,
        verdict: &checked.verdict,
        stance: checked.verdict.stance(),
        route: ruling.route.as_deref().filter(|_| ruling.verdict.is_adjudicated()),
        n: ruling.n,
        counterexample: witness(true),
        input: witness(false),
        reason,
        advice: ruling.advice.as_deref(),
        previous_verdict: checked.lost.as_deref(),
        condition: ruling.condition.as_deref(),
        unproven: ruling.unproven.as_deref(),
        unreached: &ruling.unreached,
        rerun: checked.rerun,
        file: &checked.claim.place.file,
        line: checked.claim.place.line,
    }
}

/// Each variable with its value.
pub struct Input<'a>(pub &'a Witness);

impl Serialize for Input<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_map(self.0.values.iter().map(|(name, value)| (name, Plain(value))))
    }
}

/// A value as the JSON that it most plainly is. What JSON has no form for keeps its wire spelling.
pub struct Plain<'a>(pub &'a Value);

impl Serialize for Plain<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let raw =
            |json: String, out: S| RawValue::from_string(json).map_err(S::Error::custom)?.serialize(out);
        let name_of = |key: &Value| if let Value::Str(key) = key.bare() { key.to_utf8() } else { None };
        match self.0.bare() {
            Value::Int(int) if int.bits() <= MAX_NUMBER_BITS => raw(int.to_string(), out),
            Value::Str(text) if text.to_utf8().is_none() => {
                let units = text.iter().flat_map(|&point| match char::from_u32(point) {
                    Some(character) => character.encode_utf16(&mut [0; 2]).to_vec(),
                    None => vec![point as u16],
                });
                raw(format!("\"{}\"", units.map(|unit| format!("\\u{unit:04x}")).collect::<String>()), out)
            }
            Value::List(items) | Value::Tuple(items) | Value::Set(items) => {
                out.collect_seq(items.iter().map(Plain))
            }
            Value::Dict(entries) if entries.iter().all(|(key, _)| name_of(key).is_some()) => {
                out.collect_map(entries.iter().map(|(key, value)| (name_of(key), Plain(value))))
            }
            object @ Value::Object(_) => out.serialize_str(&repr(object)),
            other => other.serialize(out),
        }
    }
}
