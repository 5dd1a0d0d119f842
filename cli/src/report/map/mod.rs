//! What `map` prints.

pub mod roadmap;

use claimant_map::map::{Map, Proposal, Subsystem};
use claimant_map::sweep::{Stage, StageState};
use claimant_map::unit::Unit;
use claimant_workspace::wording::counted;

use super::style::{ACCENT, BAD, BOLD, DIM, DOUBTFUL, GOOD, paint, printable};

const MOST_UNITS: usize = 10;
const MOST_SUBSYSTEMS: usize = 5;
/// Of a subsystem's dependencies, entry points and traps.
const MOST_DETAILS: usize = 3;

pub fn text(map: &Map, all: bool) -> String {
    let most = |usual: usize| if all { usize::MAX } else { usual };
    let mut lines = vec![paint(BOLD, "Subsystems, the riskiest first")];
    let subsystems = map.subsystems.iter().map(|it| subsystem(it, most(MOST_DETAILS)));
    lines.extend(first(subsystems, most(MOST_SUBSYSTEMS), "  "));
    if !map.units.is_empty() {
        lines.push(format!("\n{}", paint(BOLD, "Units, the riskiest first")));
        lines.extend(first(map.units.iter().map(unit), most(MOST_UNITS), "  "));
    }
    if !map.proposals.is_empty() || !map.rejected.is_empty() {
        lines.push(format!("\n{}", paint(BOLD, "Proposed by the agent, and not applied")));
        lines.extend(map.proposals.iter().map(|it| format!("  {}", printable(&proposal(it)))));
        lines.extend(
            map.rejected.iter().map(|why| format!("  {}", paint(DOUBTFUL, format!("rejected: {why}")))),
        );
    }
    lines.push(String::new());
    lines.extend(map.stages.iter().map(stage));
    lines.push(format!("\n{}\n", summary(map)));
    lines.join("\n")
}

fn first(lines: impl ExactSizeIterator<Item = String>, most: usize, margin: &str) -> Vec<String> {
    let more = lines.len().saturating_sub(most);
    let rest = (more > 0).then(|| paint(DIM, format!("{margin}and {more} more; `--all` shows them")));
    lines.take(most).chain(rest).collect()
}

fn subsystem(it: &Subsystem, most: usize) -> String {
    let size = [counted(it.files, "file"), counted(it.lines, "line"), counted(it.churn, "commit")].join(", ");
    let mut lines = vec![format!("  {}  risk {:.1}  {}", paint(ACCENT, &it.name), it.risk, paint(DIM, size))];
    let mut list = |label: &str, entries: Vec<String>| {
        let shown = first(entries.iter().map(|entry| printable(entry)), most, "");
        let labels = std::iter::once(label).chain(std::iter::repeat(""));
        lines.extend(labels.zip(shown).map(|(label, entry)| format!("    {label:<8}{entry}")));
    };
    list("needs", it.depends_on.iter().map(|it| format!("{}  {}", it.subsystem, it.place)).collect());
    list("entry", it.entry_points.iter().map(|it| format!("{}  {}  {}", it.key, it.place, it.why)).collect());
    list("traps", it.traps.iter().map(|it| format!("{}  {}", it.place, it.message)).collect());
    lines.join("\n")
}

fn unit(unit: &Unit) -> String {
    let why = printable(&format!("{}: {}", unit.files.join(", "), unit.reasons.join("; ")));
    format!("  {}\n      {why}", heading(unit))
}

fn heading(Unit { id, title, risk, size, .. }: &Unit) -> String {
    format!("{}  risk {risk:>5.1}  {size}  {}", paint(ACCENT, format!("{id:<10}")), paint(BOLD, title))
}

fn proposal(proposal: &Proposal) -> String {
    match proposal {
        Proposal::Note { file, line, text } => format!("{file}:{line}: {text}"),
        Proposal::Class { finding, class, rationale } => format!("class {finding} as {class}: {rationale}"),
        Proposal::Drop { finding, rationale } => format!("drop {finding}: {rationale}"),
    }
}

fn stage(Stage { source, state, findings, detail }: &Stage) -> String {
    let detail = detail.as_deref().unwrap_or_default().replace('\n', "\n              ");
    match state {
        StageState::Ran if detail.is_empty() => {
            format!("{} {source:<9} {}", paint(GOOD, "✓"), counted(*findings, "finding"))
        }
        StageState::Ran => format!(
            "{} {source:<9} {}; {}",
            paint(GOOD, "✓"),
            counted(*findings, "finding"),
            printable(&detail)
        ),
        StageState::Idle => paint(DIM, format!("- {source:<9} {detail}")),
        StageState::Failed => format!("{} {source:<9} failed: {}", paint(BAD, "✗"), printable(&detail)),
    }
}

fn summary(map: &Map) -> String {
    let findings = counted(map.units.iter().map(|unit| unit.findings.len()).sum(), "finding");
    let (units, files) = (counted(map.units.len(), "unit"), counted(map.files.len(), "file"));
    let mut summary = format!("{findings} in {units}, from {files}.");
    if !map.resolved.is_empty() {
        summary += &format!(" {} of the roadmap resolved.", counted(map.resolved.len(), "unit"));
    }
    if map.units.is_empty() {
        summary
    } else {
        format!("{summary} Next: {}", paint(ACCENT, "claimant roadmap"))
    }
}
