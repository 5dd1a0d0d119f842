//! The answer of `spec impact`, as text.

use claimant_spec::impact::{Branch, Impact, Kind, Node, TestFile};

use super::{joined, short};

const MAX_UNRESOLVED: usize = 20;

pub fn text(impact: &Impact) -> String {
    let base = short(&impact.base);
    let mut lines = vec![if impact.changed.is_empty() {
        format!("no function has changed since {base}")
    } else {
        format!("what this change reaches, since {base}")
    }];
    for root in &impact.changed {
        lines.push(String::new());
        branch(root, 0, &mut lines);
    }
    let mut section = |title: &str, body: Vec<String>| {
        if !body.is_empty() {
            lines.push(format!("\n{title}:"));
            lines.extend(body);
        }
    };
    let title = match &impact.caveat {
        Some(caveat) => format!("to review (not exact: {caveat})"),
        None if impact.from == "test-run" => "to review (these ran the change)".to_owned(),
        None => "to review".to_owned(),
    };
    let none = (impact.proves.is_empty() && !impact.changed.is_empty()).then(|| "  no scenario".to_owned());
    section(&title, impact.proves.iter().flat_map(scenarios).chain(none).collect());
    let claims = impact.claims.iter().flatten().map(|it| format!("  {}::{}  {}", it.key, it.name, it.at));
    section("claims to verify", claims.collect());
    let mut unresolved = impact.unresolved.iter().flatten().map(|it| format!("  {}: {}", it.at, it.message));
    let mut shown: Vec<_> = unresolved.by_ref().take(MAX_UNRESOLVED).collect();
    shown.extend(
        Some(unresolved.count())
            .filter(|&more| more > 0)
            .map(|more| format!("  and {more} more, in the JSON")),
    );
    section("unresolved", shown);
    section("changed, but in no function", impact.unmapped.iter().map(|file| format!("  {file}")).collect());
    joined(lines)
}

fn branch(node: &Branch, depth: usize, lines: &mut Vec<String>) {
    let indent = "  ".repeat(depth);
    let lead = if depth == 0 { String::new() } else { format!("{indent}└─ ") };
    match node {
        Branch::Repeated { function } => lines.push(format!("{lead}{}  (shown elsewhere)", label(function))),
        Branch::Reached { function, tests, callers } => {
            lines.push(format!("{lead}{}", label(function)));
            lines.extend(tests.iter().map(|test| format!("{indent}  [test] {test}")));
            callers.iter().for_each(|caller| branch(caller, depth + 1, lines));
        }
    }
}

fn label(node: &Node) -> String {
    match node.kind {
        Kind::File => format!("{}  (the whole file)", node.file),
        Kind::Function => format!("{}  {}:{}", node.name, node.file, node.from),
    }
}

fn scenarios(file: &TestFile) -> Vec<String> {
    let mut lines = vec![file.file.to_string()];
    for it in &file.requirements {
        let declared = it.spec.as_ref().map(|at| format!("  → {at}")).unwrap_or_default();
        lines.push(format!("  {} → {}{declared}", it.capability, it.requirement));
        lines.extend(it.scenarios.iter().map(|title| format!("     · {title}")));
    }
    lines
}
