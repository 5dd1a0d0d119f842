//! What `init` found and wrote, and what to run next.

use claimant_claims::init::{Found, Initialised, Language};
use claimant_claims::mathema::import::Summary;
use claimant_gates::setup::{self, SetUp};
use claimant_workspace::wording::counted;
use serde::Serialize;

use super::style::{ACCENT, BOLD, DIM, DOUBTFUL, GOOD, paint, printable};

/// A longer list is cut short. The JSON report has all of it.
const MAX_LISTED: usize = 12;

#[derive(Serialize)]
pub struct Outcome {
    #[serde(flatten)]
    pub initialised: Initialised,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hooks: Vec<SetUp>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub constitution: Option<SetUp>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub agents: Vec<SetUp>,
}

pub fn render(Outcome { initialised, hooks, constitution, agents }: &Outcome) -> String {
    let Initialised { projects, written, next } = initialised;
    let mut lines: Vec<_> = projects.iter().flat_map(project).collect();
    let extras = || constitution.iter().chain(hooks).chain(agents);
    if written.is_empty() && extras().all(|it| it.outcome == setup::Outcome::AlreadyThere) {
        lines.push("Already set up: nothing was written.".into());
    } else if !written.is_empty() {
        lines.push("Wrote, to be committed:".into());
        lines.extend(listed(written.iter().map(|file| format!("  {}", printable(file)))));
    }
    lines.extend(extras().map(set_up));
    lines.push(format!("\nNext: {}\n", paint(ACCENT, next)));
    lines.join("\n")
}

fn set_up(SetUp { file, outcome }: &SetUp) -> String {
    match outcome {
        setup::Outcome::Written => format!("Wrote {}", printable(file)),
        setup::Outcome::AlreadyThere => format!("Kept {} as it is", printable(file)),
        setup::Outcome::LeftAlone { why, line } => {
            let warning = paint(DOUBTFUL, format!("Did not install {file}: {why}."));
            format!("{warning} Add this line near the top of the hook:\n  {}", printable(line))
        }
    }
}

fn project(found: &Found) -> Vec<String> {
    let mut lines =
        vec![format!("Project {}: {}", paint(BOLD, &found.project), counted(found.claims, "claim"))];
    lines.extend(found.languages.iter().map(language));
    if !found.adopted.is_empty() {
        lines.push(format!("  adopted {}", counted(found.adopted.len(), "property test")));
    }
    lines.extend(listed(found.adopted.iter().map(|it| {
        let claim = printable(&format!("{}::{}", it.key, it.name));
        format!("    {} {claim}  {}", paint(GOOD, "+"), paint(DIM, &it.property))
    })));
    if !found.not_adopted.is_empty() {
        lines.push(format!("  did not adopt {}", counted(found.not_adopted.len(), "property test")));
    }
    lines.extend(listed(found.not_adopted.iter().map(|it| left_out(&it.property, it.reason))));
    lines.extend(found.mathema.iter().flat_map(imported));
    lines.push(String::new());
    lines
}

fn language(Language { name, functions, interpreter, missing }: &Language) -> String {
    let environment = match interpreter {
        Some(program) => format!("run by {}", printable(&program.to_string_lossy())),
        None => paint(DOUBTFUL, missing.as_deref().unwrap_or_default()),
    };
    format!("  {name}: {}, {environment}", counted(*functions, "function"))
}

fn imported(summary: &Summary) -> Vec<String> {
    let mut lines = Vec::new();
    if summary.records > 0 {
        let counts = [
            (summary.claims, "claim"),
            (summary.pins, "counterexample"),
            (summary.acceptances, "acceptance"),
            (summary.retired, "retired claim"),
        ];
        let counts = counts.map(|(count, noun)| counted(count, noun)).join(", ");
        lines.push(format!("  imported {} from mathema: {counts}", counted(summary.records, "record")));
    }
    if summary.undeclared > 0 {
        lines.push(format!("  kept {} that mathema added by itself", counted(summary.undeclared, "row")));
    }
    if !summary.libraries.is_empty() {
        lines.push(format!(
            "  kept, and will not check, the records of {}",
            printable(&summary.libraries.join(", "))
        ));
    }
    if !summary.skipped.is_empty() {
        lines.push(format!("  will skip {} in mathema's grammar", counted(summary.skipped.len(), "claim")));
    }
    lines.extend(listed(
        summary.skipped.iter().map(|it| left_out(&format!("{}::{}", it.key, it.name), &it.form)),
    ));
    lines
}

fn left_out(what: &str, why: &str) -> String {
    format!("    {} {}: {}", paint(DOUBTFUL, "-"), printable(what), printable(why))
}

fn listed(lines: impl ExactSizeIterator<Item = String>) -> impl Iterator<Item = String> {
    let more = lines.len().saturating_sub(MAX_LISTED);
    lines.take(MAX_LISTED).chain((more > 0).then(|| format!("    and {more} more")))
}
