//! The account of one claim that is not supported.

use std::fmt::Write;
use std::path::Path;

use annotate_snippets::renderer::DecorStyle;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use claimant_claims::report::Checked;
use claimant_claims::verdict::{Stance, Verdict};
use claimant_contract::{Frame, Value, Witness};
use claimant_grammar::repr;
use claimant_workspace::project::Workspace;
use claimant_workspace::redaction::redact;

use super::style::{ACCENT, BOLD, DIM, abridged, look, paint, printable};

const MAX_FRAMES: usize = 6;
const MAX_OUTPUT_LINES: usize = 6;
const LABEL_WIDTH: usize = 10;

pub fn input_line(witness: &Witness) -> String {
    let values: Vec<_> =
        witness.values.iter().map(|(name, value)| format!("{name} = {}", abridged(&spelt(value)))).collect();
    if values.is_empty() { "no variables".into() } else { values.join(", ") }
}

/// A value that the code gave. Unlike an input, it may come from the machine.
pub fn result(value: &Value) -> String {
    abridged(&redact(&spelt(value)))
}

/// Combining accents are escaped, or two strings that differ only in them would look the same.
fn spelt(value: &Value) -> String {
    let spell = |c| match c {
        '\u{300}'..='\u{36f}' => format!("\\u{:04x}", u32::from(c)),
        _ => c.to_string(),
    };
    repr(value).chars().map(spell).collect()
}

pub fn render(workspace: &Workspace, checked: &Checked) -> String {
    let (ruling, (mark, style)) = (&checked.ruling, look(&checked.verdict));
    let diagnosis = &ruling.diagnosis;
    let title = paint(BOLD, format!("{}::{}", checked.key, checked.claim.name));
    let mut out =
        format!("{} {title}\n{}\n", paint(style, format!("{mark} {}", checked.verdict)), statement(checked));
    let mut section = |label: &str, lines: Vec<String>| {
        for (at, line) in lines.iter().flat_map(|text| text.lines()).enumerate() {
            let label = if at == 0 { label } else { "" };
            let _ = writeln!(out, "{} {}", paint(ACCENT, format!("{label:>LABEL_WIDTH$}")), printable(line));
        }
    };
    section("given", checked.claim.terms.premise.iter().cloned().collect());
    section("input", ruling.witness.iter().filter(|it| !it.values.is_empty()).map(input_line).collect());
    let is_input =
        |text: &String| ruling.witness.iter().flat_map(|it| &it.values).any(|(name, _)| name == text);
    let sides = diagnosis.sides.iter().filter(|(text, _)| !is_input(text));
    section("values", sides.map(|(text, value)| format!("{text} = {}", result(value))).collect());
    section("why", ruling.reason.iter().filter(|_| !is_plainly_false(checked)).cloned().collect());
    section(
        "traceback",
        diagnosis.raised.iter().flat_map(|raised| traceback(workspace, &raised.frames)).collect(),
    );
    let output: Vec<_> = diagnosis.output.lines().map(abridged).collect();
    section("printed", output[output.len().saturating_sub(MAX_OUTPUT_LINES)..].to_vec());
    section("history", history(checked));
    section("help", ruling.advice.iter().cloned().collect());
    section("replay", checked.replay.iter().filter(|_| ruling.witness.is_some()).cloned().collect());
    out
}

fn is_plainly_false(checked: &Checked) -> bool {
    checked.ruling.reason.as_deref() == Some(claimant_claims::check::STATEMENT_IS_FALSE)
}

/// The statement under its file and line, with the part that is to blame underlined.
fn statement(checked: &Checked) -> String {
    let terms = &checked.claim.terms;
    let text = terms.fill(&terms.statement);
    let span =
        checked.ruling.diagnosis.span.clone().filter(|span| text.get(span.clone()).is_some() && span.end > 0);
    let place = if checked.claim.place.file.is_empty() {
        String::new()
    } else {
        format!("{}\n", paint(DIM, format!("  {}", checked.claim.place)))
    };
    let Some(span) = span else {
        return format!("{place}  {} {}", paint(ACCENT, "│"), printable(&abridged(&text)).replace('\n', " "));
    };
    let mut mark = AnnotationKind::Primary.span(span);
    if is_plainly_false(checked) {
        mark = mark.label("is false");
    }
    let level = if checked.verdict.stance() == Stance::Refuted { Level::ERROR } else { Level::WARNING };
    let group = Group::with_level(level).element(
        Snippet::source(&text)
            .line_start(checked.claim.place.line.max(1) as usize)
            .fold(false)
            .annotation(mark),
    );
    let drawn = Renderer::styled().decor_style(DecorStyle::Unicode).term_width(120).render(&[group]);
    // Its first line is an empty margin.
    format!("{place}{}", drawn.lines().skip(1).map(|line| format!("  {line}")).collect::<Vec<_>>().join("\n"))
}

fn history(checked: &Checked) -> Vec<String> {
    let mut lines = Vec::new();
    if checked.verdict == Verdict::INVALIDATED {
        let lost = checked.lost.as_deref().unwrap_or("supported");
        lines.push(format!("it was `{lost}`, and is now `{}`", checked.ruling.verdict));
    } else if checked.always_fails && checked.verdict != Verdict::ENVIRONMENT {
        lines.push("its record is left as it was, and this fails even with --lenient".into());
    } else if checked.verdict == Verdict::ACCEPTED_GAP {
        lines.push("a person accepted this gap, so --lenient lets it pass".into());
    }
    if !checked.declared {
        lines.push("it is no longer declared, and stays until `claimant accept` retires it".into());
    }
    lines
}

/// The innermost frames in the user's own files, or in any if there are none.
fn traceback(workspace: &Workspace, frames: &[Frame]) -> Vec<String> {
    let is_own =
        |frame: &&Frame| workspace.projects.iter().any(|project| project.holds(Path::new(&frame.file)));
    let mut shown: Vec<_> = frames.iter().filter(is_own).collect();
    if shown.is_empty() {
        shown = frames.iter().collect();
    }
    shown.dedup();
    let describe = |frame: &&Frame| {
        let path = Path::new(&frame.file);
        let source = claimant_syntax::read_source(path).unwrap_or_default();
        let code = source
            .lines()
            .nth((frame.line as usize).wrapping_sub(1))
            .map(|code| format!("\n  {}", abridged(code.trim())));
        // Outside the workspace, the last folder and the name say enough.
        let short =
            || path.ancestors().nth(2).and_then(|above| path.strip_prefix(above).ok()).unwrap_or(path);
        let file =
            path.strip_prefix(&workspace.root).ok().filter(|_| is_own(frame)).unwrap_or_else(short).display();
        let function =
            if frame.function.is_empty() { String::new() } else { format!(" in {}", frame.function) };
        format!("{file}:{}{function}{}", frame.line, code.unwrap_or_default())
    };
    shown[shown.len().saturating_sub(MAX_FRAMES)..].iter().map(describe).collect()
}
