//! What `suggest` found, as text and as JSON.

use std::fmt::Write;

use claimant_claims::claim::Terms;
use claimant_claims::suggest::{Options, Outcome, Suggestion, Suggestions, Tried, Untried};
use claimant_claims::verdict::Verdict;
use claimant_workspace::conclusion::Conclusion;
use claimant_workspace::project::Workspace;
use claimant_workspace::wording::counted;
use serde::Serialize;
use serde_json::{Value as Json, json};

use super::style::{BAD, BOLD, DIM, DOUBTFUL, GOOD, abridged, paint, printable};
use super::{failure, json as claims_json, text as claims_text};

/// Past this many, a list of functions is cut short. JSON has them all.
const MAX_NAMED: usize = 12;

pub fn text(workspace: &Workspace, suggestions: &Suggestions, options: &Options) -> String {
    let mut out: String = suggestions.tried.iter().map(function).collect();
    for (outcome, heading) in [
        (Outcome::Refuted, "Expected from names, documentation or types, but false"),
        (Outcome::Crash, "Crashes"),
    ] {
        for (at, result) in suggestions.with(outcome).enumerate() {
            let heading = if at == 0 { paint(BOLD, heading) + "\n\n" } else { String::new() };
            let _ = writeln!(out, "{heading}{}", failure::render(workspace, &result.checked));
        }
    }
    out += &untried(&suggestions.untried);
    if !suggestions.left_out.is_empty() {
        let named: Vec<_> = suggestions.left_out.iter().take(MAX_NAMED).map(|key| printable(key)).collect();
        let more = if suggestions.left_out.len() > MAX_NAMED { ", …" } else { "" };
        let (count, limit) = (counted(suggestions.left_out.len(), "function"), options.limit);
        let _ = writeln!(
            out,
            "{} {count} left out past the limit of {limit}: {}{more}",
            paint(DOUBTFUL, "note:"),
            named.join(", ")
        );
        out += "      name a module or a path, or raise --limit\n\n";
    }
    out + &totals(suggestions) + &next_step(workspace, suggestions, options)
}

/// A function's survivors, and the limits of its domain.
fn function(tried: &Tried) -> String {
    let with = |outcome| tried.results.iter().filter(move |it| it.outcome == outcome).map(|it| &it.checked);
    let width = with(Outcome::Survived).map(|checked| checked.claim.name.chars().count()).max().unwrap_or(0);
    let mut lines = String::new();
    for checked in with(Outcome::Survived) {
        let (name, terms) = (printable(&checked.claim.name), &checked.claim.terms);
        let _ = writeln!(lines, "  {} {name:width$}  {}", paint(GOOD, "✓"), printable(&terms.statement));
        for condition in conditions(terms) {
            let _ = writeln!(lines, "    {:width$}  {}", "", paint(DIM, condition));
        }
    }
    for ruling in with(Outcome::Limit).map(|checked| &checked.ruling) {
        let input = ruling.witness.as_ref().map(failure::input_line).unwrap_or_default();
        let reason = abridged(ruling.reason.as_deref().unwrap_or_default()).replace('\n', " ");
        let _ = writeln!(
            lines,
            "  {} limit of its domain: at {}, {}",
            paint(DOUBTFUL, "-"),
            printable(&input),
            printable(&reason)
        );
    }
    if lines.is_empty() { lines } else { format!("{}\n{lines}\n", title(&tried.project, &tried.key)) }
}

fn title(project: &str, key: &str) -> String {
    paint(BOLD, key) + &if project == "." { String::new() } else { paint(DIM, format!(" in {project}")) }
}

fn conditions(terms: &Terms) -> Vec<String> {
    let spelt = |domain: Json| match domain {
        Json::String(text) => text,
        long_form => long_form.to_string().replace('"', "").replace(':', ": ").replace(",m", ", m"),
    };
    let ranges = terms.domain.iter().map(|(name, domain)| format!("{name} in {}", spelt(json!(domain))));
    let ranges: Vec<_> =
        ranges.chain(terms.tolerance.map(|tolerance| format!("within {tolerance:?}"))).collect();
    let ranges = (!ranges.is_empty()).then(|| format!("for {}", ranges.join(", ")));
    ranges.into_iter().chain(terms.premise.iter().map(|premise| format!("given {premise}"))).collect()
}

fn untried(all: &[Untried]) -> String {
    let (untyped, others): (Vec<_>, Vec<_>) =
        all.iter().partition(|it| it.ruling.verdict == Verdict::BAD_DOMAIN);
    let mut out = String::new();
    for (heading, group) in [("Not tried: types or a domain are needed", untyped), ("Not tried", others)] {
        let Some(first) = group.first() else { continue };
        let _ = writeln!(out, "{}", paint(BOLD, heading));
        for Untried { project, key, ruling } in group.iter().take(MAX_NAMED) {
            let reason = printable(ruling.reason.as_deref().unwrap_or_default());
            let _ = writeln!(out, "  {} {}: {reason}", paint(DOUBTFUL, "-"), title(project, key));
        }
        if group.len() > MAX_NAMED {
            let _ = writeln!(out, "  and {} more, which --format json lists", group.len() - MAX_NAMED);
        }
        // The advice on an effect is about a claim's field, and there is no claim yet.
        if let Some(advice) =
            first.ruling.advice.as_ref().filter(|_| first.ruling.verdict != Verdict::EFFECTS)
        {
            let _ = writeln!(out, "  help: {}", printable(advice));
        }
        out.push('\n');
    }
    out
}

fn totals(suggestions: &Suggestions) -> String {
    let count = |outcome| suggestions.with(outcome).count();
    let known: usize = suggestions.tried.iter().map(|tried| tried.known).sum();
    let crashes = if count(Outcome::Crash) == 1 {
        "1 crash".into()
    } else {
        format!("{} crashes", count(Outcome::Crash))
    };
    let parts = [
        (true, paint(GOOD, counted(count(Outcome::Survived), "new claim") + " survived")),
        (known > 0, format!("{known} already claimed")),
        (
            count(Outcome::Refuted) > 0,
            paint(BAD, counted(count(Outcome::Refuted), "expectation") + " refuted"),
        ),
        (count(Outcome::Crash) > 0, paint(BAD, crashes)),
    ];
    let parts: Vec<_> = parts.into_iter().filter_map(|(shown, part)| shown.then_some(part)).collect();
    format!("{} tried: {}\n", counted(suggestions.tried.len(), "function"), parts.join(", "))
}

fn next_step(workspace: &Workspace, suggestions: &Suggestions, options: &Options) -> String {
    match &suggestions.written {
        Some(written) if written.verified.conclusion(false) == Conclusion::Passed => format!(
            "wrote, verified and recorded {} in {}; `claimant verify` checks them from now on\n",
            counted(written.verified.claims.len(), "claim"),
            printable(&written.files.join(", ")),
        ),
        Some(written) => {
            let report = claims_text::render(workspace, &written.verified, false);
            format!("wrote {}, but not all of it verifies:\n\n{report}", printable(&written.files.join(", ")))
        }
        None if options.write => "nothing was written\n".into(),
        None if suggestions.with(Outcome::Survived).next().is_some() => {
            "to keep them, run this again with --write\n".into()
        }
        None => String::new(),
    }
}

#[derive(Serialize)]
pub struct Listing<'a> {
    suggestions: Vec<Entry<'a>>,
    crashes: Vec<Entry<'a>>,
    refuted: Vec<Entry<'a>>,
    limits: Vec<Entry<'a>>,
    tried: Vec<&'a str>,
    untried: Vec<Json>,
    left_out: &'a [String],
    written: &'a [String],
    verified: Option<claims_json::Claims<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    #[serde(flatten)]
    claim: claims_json::Claim<'a>,
    family: &'static str,
    domain: Json,
    premise: Option<&'a str>,
    tolerance: Option<f64>,
}

pub fn json(suggestions: &Suggestions) -> Listing<'_> {
    fn entry(Suggestion { family, checked, .. }: &Suggestion) -> Entry<'_> {
        let terms = &checked.claim.terms;
        let (domain, premise, tolerance) = (json!(terms.domain), terms.premise.as_deref(), terms.tolerance);
        Entry { claim: claims_json::claim(checked), family: family.name(), domain, premise, tolerance }
    }
    let with = |outcome| suggestions.with(outcome).map(entry).collect();
    let untried = |Untried { project, key, ruling }: &Untried| json!({"key": key, "project": project, "verdict": ruling.verdict, "reason": ruling.reason, "advice": ruling.advice});
    Listing {
        suggestions: with(Outcome::Survived),
        crashes: with(Outcome::Crash),
        refuted: with(Outcome::Refuted),
        limits: with(Outcome::Limit),
        tried: suggestions.tried.iter().map(|tried| tried.key.as_str()).collect(),
        untried: suggestions.untried.iter().map(untried).collect(),
        left_out: &suggestions.left_out,
        written: suggestions.written.as_ref().map_or(&[], |written| &written.files),
        verified: suggestions.written.as_ref().map(|written| claims_json::claims(&written.verified, false)),
    }
}
