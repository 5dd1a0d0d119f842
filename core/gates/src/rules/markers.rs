//! The markers in comments that name work to be done.

use claimant_syntax::conduct::Act;

use super::Note;
use super::code::Code;
use super::words::{Vocabulary, brief, words};

pub const MARKERS: [&str; 3] = ["TODO", "FIXME", "TBD"];
/// With one of these, a remark only wonders whether there is work.
const HEDGES: Vocabulary = Vocabulary(
    "consider maybe perhaps probably possibly might could someday eventually ideally may would unsure think wonder \
     feels seems whether revisit nice nicer ideal likely hopefully potentially arguably somehow unclear \
     decide thought rethink reconsider ever meant",
);
/// A remark of only these words wishes that the code were better, and does not say how.
const VAGUE: Vocabulary = Vocabulary(
    "this these it that here file code logic function class is are be should needs need to in of a the bit little \
     very really more much all urgent make do get way clean cleaned cleaner up cleanup tidy refactor refactoring \
     improve improved better simpler simplify ugly hack hacky messy gross weird hangs",
);
const ASKING: Vocabulary = Vocabulary("should would can is are does why what how");
const SUBJECTS: Vocabulary = Vocabulary("we i this it there these");
const INQUIRIES: Vocabulary = Vocabulary("determine check");
/// A remark that opens with one of these asks for thought, or points elsewhere.
const PONDERING: Vocabulary =
    Vocabulary("see ditto note figure decide investigate evaluate explore discuss review look try");
/// A remark that opens with one of these describes the code. It names work only if it goes on to a demand.
const TELLING: Vocabulary = Vocabulary("this that these the it there we i for in as");
const DEMANDS: Vocabulary = Vocabulary(
    "should need needs must fix remove removed delete replace broken breaks fails wrong incorrect bug missing not t \
     hack temporary yet",
);
/// The most words of a remark that is only a heading for the work.
const HEADING_WORDS: usize = 6;
/// A remark is read to the end of its first sentence, or of this many lines.
const MOST_LINES: usize = 3;

pub fn markers(code: &Code) -> Vec<Note> {
    let documentation = code.within(code.root).filter(|(_, act)| matches!(act, Act::Nothing));
    let documentation = documentation.map(|(node, _)| (node.text(), node.span().line, true));
    let mut found = Vec::new();
    for (text, first, is_prose) in
        code.comments.iter().map(|(text, line)| (*text, *line, false)).chain(documentation)
    {
        for (at, line) in text.lines().enumerate() {
            let Some(marked) = marked(line, is_prose) else { continue };
            let line = first + at as u32;
            let below = (line + 1..).map_while(|next| code.comments_on(next, next).next());
            let later = text.lines().skip(at + 1).chain(below);
            if names_work(&remark(marked, later)) || is_in_empty_function(code, line) {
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

/// The lines of the first sentence after a marker and its owner's name, without addresses.
fn remark<'a>(marker: &'a str, later: impl Iterator<Item = &'a str>) -> Vec<String> {
    let rest = marker.trim_start_matches(char::is_alphabetic);
    let rest = rest.strip_prefix('(').and_then(|rest| rest.split_once(')')).map_or(rest, |(_, rest)| rest);
    let tagged = rest.trim_start_matches([':', ' ']).strip_prefix('[').and_then(|rest| rest.split_once(']'));
    let rest = tagged.map_or(rest, |(_, rest)| rest);
    let continues = |line: &&str| line.contains(char::is_alphabetic) && marked(line, false).is_none();
    let mut sentence = Vec::new();
    // What follows a marker that stands alone is another comment.
    if rest.trim().is_empty() {
        return sentence;
    }
    for line in [rest].into_iter().chain(later.take_while(continues)).take(MOST_LINES) {
        let parts: Vec<_> = line.split_whitespace().filter(|part| !part.contains("://")).collect();
        sentence.extend(Some(parts.join(" ")).filter(|line| line.contains(char::is_alphabetic)));
        if parts.iter().any(|part| part.ends_with(['.', '?', '!'])) {
            break;
        }
    }
    sentence
}

fn names_work(remark: &[String]) -> bool {
    let Some(opening) = remark.first() else { return false };
    let said: Vec<_> = words(opening).collect();
    let asks = |part: &str| part.trim_end_matches([')', ':', '"', '*', '/']).ends_with('?');
    let is_question = remark.iter().flat_map(|line| line.split(' ')).any(asks)
        || matches!(said[..], [verb, subject, ..] if ASKING.has(verb) && SUBJECTS.has(subject))
        || INQUIRIES.starts(opening) && said.iter().take(3).any(|word| *word == "if");
    let whole = remark.join(" ");
    let describes = TELLING.starts(opening) && said.len() > HEADING_WORDS;
    let muses = HEDGES.is_in(if describes { &whole } else { opening })
        || PONDERING.starts(opening)
        || ["not sure", "figure out", "if needed", "if necessary"]
            .iter()
            .any(|phrase| whole.to_lowercase().contains(phrase));
    let is_vague = words(&whole).all(|word| VAGUE.has(word));
    !is_question && !muses && !is_vague && (!describes || DEMANDS.is_in(&whole))
}

/// There the work is plain, whatever the marker says.
fn is_in_empty_function(code: &Code, line: u32) -> bool {
    code.source().any(|(function, act)| {
        let Act::Function { body, .. } = act else { return false };
        code.statements(body).is_empty() && (function.span().line..=function.span().end_line).contains(&line)
    })
}
