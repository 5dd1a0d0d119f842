//! The markers in comments that name work to be done.

use std::cell::LazyCell;
use std::ops::RangeInclusive;

use claimant_syntax::Node;
use claimant_syntax::conduct::Act;

use super::Note;
use super::code::Code;
use super::remarks::names_work;
use super::words::{brief, is_upper_case, words};

pub const MARKERS: [&str; 3] = [ORDER, "FIXME", "TBD"];
/// The other markers say by themselves that something is broken or open.
const ORDER: &str = "TODO";
/// A remark is read to the end of its first sentence, or of this many lines.
const MOST_LINES: usize = 3;

pub fn markers(code: &Code) -> Vec<Note> {
    let documentation = code.within(code.root).filter(|(_, act)| matches!(act, Act::Nothing));
    let documentation = documentation.map(|(node, _)| (node.text(), node.span().line, true));
    let hollow = LazyCell::new(|| hollow_functions(code));
    let is_in_hollow_function = |line| {
        let nearest = hollow.get(hollow.partition_point(|lines| *lines.end() < line));
        nearest.is_some_and(|lines| lines.contains(&line))
    };
    let mut found = Vec::new();
    for (text, first, is_prose) in
        code.comments.iter().map(|(text, line)| (*text, *line, false)).chain(documentation)
    {
        for (at, line) in text.lines().enumerate() {
            let Some(marked) = marked(line, is_prose) else { continue };
            let line = first + at as u32;
            let below = (line + 1..).map_while(|next| code.comments_on(next, next).next());
            let later = text.lines().skip(at + 1).chain(below);
            let is_complaint = MARKERS.iter().any(|marker| *marker != ORDER && marked.starts_with(marker));
            if names_work(&remark(marked, later), is_complaint) || is_in_hollow_function(line) {
                let subject = brief(marked.trim_end_matches(['*', '/', '"', '\'']));
                found.push(Note { line, message: format!("unfinished work: {subject}"), subject });
            }
        }
    }
    found
}

/// The line from its marker on.
fn marked(line: &str, is_prose: bool) -> Option<&str> {
    let opening =
        line.trim_start_matches(|letter: char| letter.is_whitespace() || "/*#!-@[\"'".contains(letter));
    let is_label = |rest: &str| rest.starts_with([':', '(']);
    let ends_word = |rest: &str| {
        !rest.starts_with(|letter: char| letter.is_alphanumeric() || "_`'/".contains(letter))
            && !rest.starts_with(".md")
    };
    MARKERS.iter().find_map(|marker| {
        if let Some((word, rest)) =
            opening.split_at_checked(marker.len()).filter(|(word, _)| word.eq_ignore_ascii_case(marker))
        {
            let is_tag = line[..line.len() - opening.len()].ends_with('@');
            let is_plain = !is_prose && (word == *marker || rest.trim().is_empty());
            return (ends_word(rest) && (is_label(rest) || is_tag || is_plain)).then_some(opening);
        }
        let (before, from) = line.split_at(line.find(marker)?);
        let rest = &from[marker.len()..];
        let is_quoted = before.matches(['`', '"']).count() % 2 == 1;
        let starts_clause = before.trim_end().ends_with(['.', ';', '#', '-', '(', ':'])
            || rest.trim_end_matches(['.', ' ', '*', '/']).is_empty() && *marker == "TBD";
        let is_word = before.ends_with([' ', '(', '#']) && ends_word(rest);
        (is_word && !is_prose && !is_quoted && (is_label(rest) || starts_clause)).then_some(from)
    })
}

/// The first sentence after a marker and its owner's name, without addresses.
fn remark<'a>(marker: &'a str, later: impl Iterator<Item = &'a str>) -> String {
    let rest = marker.trim_start_matches(char::is_alphabetic);
    let owned = rest.trim_start().strip_prefix('(').and_then(|rest| rest.split_once(')'));
    let rest = owned.map_or(rest, |(_, rest)| rest);
    let tagged = rest.trim_start_matches([':', ' ']).strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let rest = tagged.map_or(rest, |(_, rest)| rest);
    let continues = |line: &&str| line.contains(char::is_alphabetic) && marked(line, false).is_none();
    // Without a colon, what follows a marker that stands alone is another comment.
    if rest.trim().is_empty() {
        return String::new();
    }
    let mut sentence = Vec::new();
    for line in [rest].into_iter().chain(later.take_while(continues)).take(MOST_LINES) {
        let line = line.trim_start_matches(|letter: char| letter.is_whitespace() || "/*#:-".contains(letter));
        // A capital starts another comment.
        if !sentence.is_empty() && words(line).next().is_some_and(is_capitalised) {
            break;
        }
        sentence.extend(line.split_whitespace().filter(|part| !part.contains("://") && *part != "*/"));
        if line.split(' ').any(|part| part.ends_with(['.', '?', '!'])) {
            break;
        }
    }
    sentence.join(" ")
}

fn is_capitalised(word: &str) -> bool {
    word.starts_with(char::is_uppercase) && !is_upper_case(word)
}

/// The lines of each function where the work is plain, whatever a marker says.
fn hollow_functions(code: &Code) -> Vec<RangeInclusive<u32>> {
    let hollow =
        code.source().filter(|(_, act)| matches!(act, Act::Function { body, .. } if is_hollow(code, *body)));
    hollow.map(|(function, _)| function.span().line..=function.span().end_line).collect()
}

/// Whether a function's body does nothing, or only returns a literal.
fn is_hollow<'a>(code: &Code<'a>, body: Node<'a>) -> bool {
    code.statements(body).into_iter().all(|statement| match code.act(code.deed(statement)) {
        Act::Return(value) => value.is_none_or(|value| code.literal(value).is_some()),
        _ => false,
    })
}
