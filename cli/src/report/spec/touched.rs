//! The answers of `spec touched`. `flags` repeats the options that a command offered here must be given too.

use claimant_spec::Spec;
use claimant_spec::review::{Reviewed, STANDARD};
use claimant_spec::touched::{Excerpt, Requirement, Touched};
use serde_json::{Value as Json, json};

use super::{Output, joined, short};
use crate::commands::Context;
use crate::report;

pub fn summary(
    context: &Context<'_>,
    output: Output,
    spec: &Spec,
    touched: &Touched,
    flags: &str,
) -> anyhow::Result<()> {
    if output.is_for_ci() {
        let findings = || vec![touched.shared_findings(spec, &context.workspace)];
        return report::with_findings(context, String::new, || (), findings);
    }
    let row = |it: &Requirement| {
        json!({
            "key": it.key,
            "capability": it.capability,
            "requirement": it.requirement,
            "scenarios": it.scenarios.len(),
            "gone": it.gone.len(),
            "pending": it.pending(),
        })
    };
    let json = || {
        let requirements: Vec<_> = touched.requirements.iter().map(row).collect();
        json!({"kind": "summary", "base": touched.base, "requirements": requirements, "unmatched": touched.unmatched.len()})
    };
    output.print(|| summary_text(touched, flags), json)
}

fn summary_text(touched: &Touched, flags: &str) -> String {
    let (base, pending) = (short(&touched.base), touched.pending());
    let mut paragraphs = vec![match pending {
        _ if touched.requirements.is_empty() => format!("no scenario touched since {base}"),
        0 => format!("touched since {base} — every promise is judged"),
        _ => format!("touched since {base} — {pending} promise(s) still unjudged"),
    }];
    for it in &touched.requirements {
        let gone = if it.gone.is_empty() { String::new() } else { format!("{} gone, ", it.gone.len()) };
        let counts = format!("{} touched, {gone}{} unjudged", it.scenarios.len(), it.pending());
        paragraphs.push(format!("  {}  {} → {}\n      {counts}", it.key, it.capability, it.requirement));
    }
    if !touched.unmatched.is_empty() {
        let count = touched.unmatched.len();
        paragraphs.push(format!("{count} changed run(s) prove nothing — ask for them with --unmatched"));
    }
    if pending > 0 {
        paragraphs
            .push(format!("to judge one: claimant spec touched --format text --requirement KEY{flags}"));
    }
    paragraphs.join("\n\n") + "\n"
}

pub fn requirement(output: Output, base: &str, requirement: &Requirement, flags: &str) -> anyhow::Result<()> {
    let pass = format!("claimant spec review <key> --verdict ok --proves <line> --by <who>{flags}");
    let report =
        format!("claimant spec review <key> --verdict gap|drift --note <what is wrong> --by <who>{flags}");
    let json = || {
        let mut answer = json!({"kind": "requirement", "base": base});
        if let (Json::Object(answer), Json::Object(fields)) = (&mut answer, json!(requirement)) {
            answer.extend(fields);
        }
        answer["review"] = json!({"judge": STANDARD, "pass": pass, "report": report});
        answer
    };
    output.print(|| format!("{}\n{STANDARD}\n  {pass}\n  {report}\n", requirement_text(requirement)), json)
}

fn requirement_text(requirement: &Requirement) -> String {
    let mut lines = vec![format!("{} → {}", requirement.capability, requirement.requirement)];
    lines.extend(requirement.spec.iter().map(|spec| format!("{}\n\n{}", spec.at, spec.description)));
    for it in &requirement.scenarios {
        let changed = if it.changed == "both" { "claim and proof" } else { it.changed };
        lines.push(format!("\n{}  {}", it.key, it.scenario));
        lines.push(format!(
            "  {}:{}-{}, {changed} changed, {}",
            it.file,
            it.from,
            it.to,
            standing(&it.reviewed)
        ));
        lines.extend(it.claim.iter().map(|step| format!("  {} {}", step.keyword, step.text)));
        lines.extend(it.proof.iter().flat_map(numbered));
    }
    for it in &requirement.gone {
        lines.push(format!("\n{}  {}", it.key, it.scenario));
        lines.push(format!("  no longer proven in {}, {}", it.file, standing(&it.reviewed)));
    }
    joined(lines)
}

fn standing(reviewed: &Option<Reviewed>) -> String {
    reviewed
        .as_ref()
        .map_or("unjudged".to_owned(), |it| format!("judged {} by {} at {}", it.verdict, it.by, it.at))
}

fn numbered(excerpt: &Excerpt) -> impl Iterator<Item = String> {
    excerpt.source.split('\n').zip(excerpt.from..).map(|(line, number)| format!("{number:>6} | {line}"))
}

pub fn unmatched(output: Output, touched: &Touched) -> anyhow::Result<()> {
    let text = || {
        let (count, base) = (touched.unmatched.len(), short(&touched.base));
        let mut lines = vec![format!("{count} changed run(s) since {base} belong to no scenario")];
        for it in &touched.unmatched {
            lines.push(format!("\n{}:{}-{}", it.file, it.lines.from, it.lines.to));
            lines.extend(numbered(&it.lines));
        }
        joined(lines)
    };
    output.print(text, || json!({"kind": "unmatched", "base": touched.base, "lines": touched.unmatched}))
}
