//! The message of a unit's commit, with its provenance.

use claimant_map::roadmap::Stamp;
use claimant_map::unit::Unit;

use crate::repository::{PROVIDER_TRAILER, REMAINING_TRAILER, SIGN_OFF_TRAILER, UNIT_TRAILER};
use crate::trial::Passed;

const MAX_LISTED: usize = 30;
const MAX_LINE: usize = 200;

pub fn compose(unit: &Unit, sign_off: &Stamp, provider: &str, passed: &Passed<'_>) -> String {
    let Passed { removed, remaining, mutants, caveats, .. } = passed;
    let subject = if remaining.is_empty() { "Remediate" } else { "Partly remediate" };
    let mut summary = vec![format!("Findings removed: {}. Left: {}.", removed.len(), remaining.len())];
    if let Some([before, after]) = mutants.filter(|[_, after]| after.scored() > 0) {
        let [before, after] = [before, after].map(|it| format!("{} of {}", it.noticed(), it.scored()));
        summary.push(format!("Mutants noticed in its scope: {before} before, {after} after."));
    }
    summary.extend(caveats.iter().map(|caveat| format!("Note that {caveat}.")));
    let mut list: Vec<_> = removed
        .iter()
        .take(MAX_LISTED)
        .map(|it| format!("- {}:{}: {}", it.file, it.line, it.finding.message))
        .collect();
    list.extend((removed.len() > MAX_LISTED).then(|| format!("- and {} more", removed.len() - MAX_LISTED)));
    let trailers = vec![
        format!("{UNIT_TRAILER}: {}", unit.id),
        format!("{SIGN_OFF_TRAILER}: {} by {} at {}", sign_off.entry, sign_off.by, sign_off.at),
        format!("{PROVIDER_TRAILER}: {provider}"),
        format!("{REMAINING_TRAILER}: {}", remaining.len()),
        format!("Claimant-Version: {}", env!("CARGO_PKG_VERSION")),
    ];
    let paragraphs = [vec![format!("{subject}: {}", unit.title)], summary, list, trailers];
    paragraphs.map(|lines| Vec::from_iter(lines.iter().map(|line| one_line(line))).join("\n")).join("\n\n")
}

/// So that no title or message can add a trailer.
fn one_line(text: &str) -> String {
    text.chars().map(|c| if c.is_control() { ' ' } else { c }).take(MAX_LINE).collect()
}
