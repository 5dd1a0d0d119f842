//! The comparison of two implementations, as text and as JSON.

use std::fmt::Write;

use claimant_claims::check::equiv::{Agreement, Compared, Conduct, Crossed, Implementation, LABELS, Source};
use claimant_claims::check::{Ruling, summary};
use claimant_claims::verdict::Verdict;
use claimant_contract::{Failure, Value};
use claimant_grammar::repr;
use claimant_inputs::describe;
use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::redaction::{is_of_this_machine, redact};
use claimant_workspace::wording::counted;
use serde::Serialize;

use super::failure::{input_line, result};
use super::json::{Input, Plain};
use super::style::{ACCENT, BAD, BOLD, DIM, GOOD, abridged, look, paint, printable};

const LABEL_WIDTH: usize = 10;

fn row(out: &mut String, label: &str, text: &str) {
    let _ = writeln!(out, "{} {}", paint(ACCENT, format!("{label:>LABEL_WIDTH$}")), printable(text));
}

fn source(source: Source) -> String {
    match source {
        Source::Stated => "as stated".into(),
        Source::Annotations => "what both annotations admit".into(),
        Source::Annotation(side) => format!("from the annotation of {}", LABELS[side]),
        Source::Claims => "as stated in their claims".into(),
    }
}

pub fn text(compared: &Compared, premise: Option<&str>) -> String {
    let Compared { sides, agreement, claims } = compared;
    let mut out = String::new();
    for (label, Implementation { key, project, language, revision }) in LABELS.into_iter().zip(sides) {
        let revision = revision.as_ref().map(|revision| format!(" at {revision}")).unwrap_or_default();
        let project = if project == "." { String::new() } else { format!(", in {project}") };
        row(&mut out, label, &format!("{key}{revision} ({language}{project})"));
    }
    for (at, variable) in agreement.variables.iter().enumerate() {
        let range = format!(
            "{} in {} ({})",
            variable.name,
            abridged(&describe(&variable.domain)),
            source(variable.source)
        );
        row(&mut out, if at == 0 { "domain" } else { "" }, &range);
    }
    premise.into_iter().for_each(|premise| row(&mut out, "given", premise));
    if !agreement.left_out.is_empty() {
        row(&mut out, "left out", &agreement.left_out.join(", "));
    }
    let (mark, style) = look(&agreement.ruling.verdict);
    let _ = writeln!(out, "\n{}", paint(style, format!("{mark} {}", headline(agreement))));
    account(&mut out, &agreement.ruling, agreement.conduct.as_ref());
    if !claims.is_empty() {
        table(&mut out, claims);
    }
    out + &totals(compared)
}

fn headline(Agreement { ruling, raised, .. }: &Agreement) -> String {
    if ruling.verdict.is_supported() {
        let raised_too =
            if *raised > 0 { format!(", of which both rejected {raised}") } else { String::new() };
        format!("no difference in {}{raised_too}", counted(ruling.n + raised, "input"))
    } else if ruling.verdict == Verdict::FALSIFIED {
        "they differ".into()
    } else {
        ruling.verdict.to_string()
    }
}

fn account(out: &mut String, ruling: &Ruling, conduct: Option<&[Conduct; 2]>) {
    ruling.witness.iter().for_each(|witness| row(out, "input", &input_line(witness)));
    for (label, Conduct { outcome, left }) in LABELS.into_iter().zip(conduct.into_iter().flatten()) {
        let did = match outcome {
            Ok(value) => format!("returned {}", result(value)),
            Err(Failure::Raised(raised)) => format!("raised {}", summary(raised)),
            Err(failure) => format!("failed: {}", cause(failure)),
        };
        let left = left.as_ref().map(|(name, state)| format!(", and left {name} = {}", result(state)));
        row(out, label, &(did + &left.unwrap_or_default()));
    }
    ruling.reason.iter().for_each(|reason| row(out, "why", reason));
    ruling.advice.iter().for_each(|advice| row(out, "help", advice));
}

fn cause(failure: &Failure) -> String {
    match failure {
        Failure::Unbuilt(raised) => format!("building an argument raised {}", summary(raised)),
        _ => Ruling::of_failure(failure).reason.unwrap_or_default(),
    }
}

fn table(out: &mut String, claims: &[Crossed]) {
    let title = |crossed: &Crossed| printable(&format!("{}::{}", LABELS[crossed.home], crossed.claim.name));
    let width =
        claims.iter().map(|crossed| title(crossed).chars().count()).max().unwrap_or(0).max("claim".len());
    let column = claims.iter().map(|crossed| crossed.rulings[0].verdict.as_str().len()).max().unwrap_or(0);
    let _ = writeln!(out, "\n{}", paint(DIM, format!("  {:width$}  {:column$}  on B", "claim", "on A")));
    for crossed in claims {
        let [ours, theirs] = crossed.rulings.each_ref().map(|ruling| &ruling.verdict);
        let (mark, style) = if crossed.is_one_sided() {
            look(&Verdict::FALSIFIED)
        } else if ours.is_supported() {
            look(ours)
        } else {
            ("-", DIM)
        };
        let (ours, theirs) = (paint(look(ours).1, format!("{ours:column$}")), paint(look(theirs).1, theirs));
        let _ = writeln!(out, "{} {:width$}  {ours}  {theirs}", paint(style, mark), title(crossed));
    }
    for crossed in claims {
        let Some(side) = crossed.rulings.iter().position(|ruling| !ruling.verdict.is_supported()) else {
            continue;
        };
        let on = if crossed.is_one_sided() {
            format!("only {} supports it", LABELS[1 - side])
        } else {
            "neither side supports it".into()
        };
        let _ = writeln!(out, "\n{}: {on}", paint(BOLD, title(crossed)));
        if crossed.claim.terms.is_portable() {
            row(out, "claim", &abridged(&crossed.claim.terms.statement));
        }
        let ruling = &crossed.rulings[side];
        for (part, value) in ruling.diagnosis.sides.iter().filter(|(part, _)| part.contains('(')) {
            row(out, &format!("on {}", LABELS[side]), &format!("{part} = {}", result(value)));
        }
        account(out, ruling, None);
    }
}

fn totals(compared: &Compared) -> String {
    let outcome = match compared.conclusion() {
        Conclusion::Passed => paint(GOOD.bold(), "passed"),
        Conclusion::Failed => paint(BAD, "failed"),
        Conclusion::CouldNotRun => paint(BAD, "could not run"),
    };
    let one_sided = compared.claims.iter().filter(|crossed| crossed.is_one_sided()).count();
    let claims = match compared.claims.len() {
        0 => "neither side has claims".into(),
        count => format!("{one_sided} of {} supported on one side only", counted(count, "claim")),
    };
    format!("\n{outcome}: {}; {claims}\n", headline(&compared.agreement))
}

#[derive(Serialize)]
pub struct Json<'a> {
    a: Side<'a>,
    b: Side<'a>,
    #[serde(flatten)]
    found: Found<'a>,
    both_raised: usize,
    domains: Vec<Range<'a>>,
    left_out: &'a [String],
    claims: Vec<Claim<'a>>,
    passed: bool,
}

#[derive(Serialize)]
struct Side<'a> {
    key: &'a str,
    project: &'a str,
    language: &'a str,
    revision: Option<&'a str>,
    /// On the counterexample, or on the input that could not be judged.
    result: Option<Did<'a>>,
}

#[derive(Serialize)]
struct Did<'a> {
    #[serde(flatten)]
    outcome: Outcome<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    left: Option<Left<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome<'a> {
    Returned(Given<'a>),
    Raised(String),
    Failed(String),
}

#[derive(Serialize)]
struct Left<'a> {
    name: &'a str,
    value: Given<'a>,
}

/// A value that the code gave, as text if it had to be redacted.
#[derive(Serialize)]
#[serde(untagged)]
enum Given<'a> {
    Whole(Plain<'a>),
    Redacted(String),
}

fn given(value: &Value) -> Given<'_> {
    let text = repr(value);
    if is_of_this_machine(&text) { Given::Redacted(redact(&text)) } else { Given::Whole(Plain(value)) }
}

#[derive(Serialize)]
struct Found<'a> {
    verdict: &'a Verdict,
    n: usize,
    counterexample: Option<Input<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    input: Option<Input<'a>>,
    reason: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    advice: Option<&'a str>,
}

#[derive(Serialize)]
struct Range<'a> {
    name: &'a str,
    domain: String,
    source: String,
}

#[derive(Serialize)]
struct Claim<'a> {
    name: &'a str,
    of: String,
    statement: &'a str,
    a: Found<'a>,
    b: Found<'a>,
    one_sided: bool,
}

fn found(ruling: &Ruling) -> Found<'_> {
    let witness = |refutes| {
        ruling.witness.as_ref().filter(|_| (ruling.verdict == Verdict::FALSIFIED) == refutes).map(Input)
    };
    Found {
        verdict: &ruling.verdict,
        n: ruling.n,
        counterexample: witness(true),
        input: witness(false),
        reason: ruling.reason.as_deref(),
        advice: ruling.advice.as_deref(),
    }
}

fn did(Conduct { outcome, left }: &Conduct) -> Did<'_> {
    let outcome = match outcome {
        Ok(value) => Outcome::Returned(given(value)),
        Err(Failure::Raised(raised)) => Outcome::Raised(summary(raised)),
        Err(failure) => Outcome::Failed(cause(failure)),
    };
    Did { outcome, left: left.as_ref().map(|(name, value)| Left { name, value: given(value) }) }
}

pub fn json(compared: &Compared) -> Json<'_> {
    let agreement = &compared.agreement;
    let [a, b] = [0, 1].map(|at| {
        let Implementation { key, project, language, revision } = &compared.sides[at];
        let result = agreement.conduct.as_ref().map(|conduct| did(&conduct[at]));
        Side { key, project, language, revision: revision.as_deref(), result }
    });
    let domains = agreement.variables.iter().map(|it| Range {
        name: &it.name,
        domain: describe(&it.domain),
        source: source(it.source),
    });
    let claims = compared.claims.iter().map(|crossed| Claim {
        name: &crossed.claim.name,
        of: LABELS[crossed.home].to_lowercase(),
        statement: &crossed.claim.terms.statement,
        a: found(&crossed.rulings[0]),
        b: found(&crossed.rulings[1]),
        one_sided: crossed.is_one_sided(),
    });
    Json {
        a,
        b,
        found: Found { n: agreement.ruling.n + agreement.raised, ..found(&agreement.ruling) },
        both_raised: agreement.raised,
        domains: domains.collect(),
        left_out: &agreement.left_out,
        claims: claims.collect(),
        passed: compared.conclusion() == Conclusion::Passed,
    }
}
