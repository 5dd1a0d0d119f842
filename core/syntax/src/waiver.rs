//! Comments that switch a rule off for the code that they stand on or above.

use std::iter::successors;

use claimant_contract::Span;
use serde::{Deserialize, Serialize};

use crate::remarks::Comment;
use crate::{Node, Tree};

pub const MARK: &str = "claimant-ignore";
/// PDD's spelling names no rule, since it has only one that can be waived.
const PDD_MARK: &str = "pdd-ignore";
const PDD_RULE: &str = "silent-failure";
const COMMENT_OPENERS: [&str; 6] = ["#", "//", "/*", "--", ";", "%"];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Waiver {
    pub line: u32,
    /// Gates or mutation operators, or `mutation` for all of those.
    pub rules: Vec<String>,
    pub reason: Option<String>,
    /// Its own line and, if no code comes before it there, the statement or definition that follows.
    pub covers: Span,
    /// The opening lines of the handler, or other construct, that it stands directly inside.
    pub inside: Option<Span>,
}

/// In source order.
pub fn waivers(tree: &Tree<'_>) -> Vec<Waiver> {
    let mut found = Vec::new();
    for comment in tree.comments().filter(|comment| comment.text.contains("-ignore")) {
        for (text, line) in comment.text.lines().zip(comment.line..) {
            let Some((rules, reason)) = read(text) else { continue };
            let covers = Span { line: comment.line, end_line: last_line_covered(&comment).max(line) };
            found.push(Waiver { line, rules, reason, covers, inside: head_around(&comment) });
        }
    }
    found
}

/// For a language with no tree. A waiver directly follows a common comment mark that no open quote precedes, and
/// covers its own line or, if it is alone there, the next one.
pub fn waivers_in_text(source: &str) -> Vec<Waiver> {
    let waiver = |(text, line): (&str, u32)| {
        let (before, comment) = text.split_at(text.find(MARK)?);
        let code = COMMENT_OPENERS.iter().find_map(|opener| before.trim_end().strip_suffix(opener))?;
        let is_quoted = ['"', '\'', '`'].iter().any(|quote| code.matches(*quote).count() % 2 == 1);
        let (rules, reason) = read(comment).filter(|_| !is_quoted)?;
        let covers = Span { line, end_line: line + u32::from(code.trim().is_empty()) };
        Some(Waiver { line, rules, reason, covers, inside: None })
    };
    source.lines().zip(1..).filter_map(waiver).collect()
}

/// The rules and the reason in one line of a comment. Prose that only speaks of waivers has none.
fn read(line: &str) -> Option<(Vec<String>, Option<String>)> {
    let (mark, (before, after)) =
        [MARK, PDD_MARK].into_iter().find_map(|mark| Some((mark, line.split_once(mark)?)))?;
    let continues_word = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
    let is_prose = before.contains(char::is_alphanumeric) && !after.starts_with(['[', ':']);
    if is_prose
        || before.ends_with(|c| continues_word(c) || matches!(c, '`' | '"' | '\''))
        || after.starts_with(continues_word)
    {
        return None;
    }
    let (rules, rest) = match after.trim_start().strip_prefix('[').and_then(|list| list.split_once(']')) {
        Some(listed) => listed,
        None if mark == PDD_MARK => (PDD_RULE, after),
        None => ("", after),
    };
    let rules = rules.split([',', ' ']).filter(|rule| !rule.is_empty()).map(str::to_owned);
    let reason = rest.trim_end().trim_end_matches("*/").trim_start_matches([':', '-', ' ', '\t']).trim();
    Some((rules.collect(), reason.contains(char::is_alphanumeric).then(|| reason.to_owned())))
}

fn is_block(node: Node<'_>) -> bool {
    node.kind().ends_with("block")
}

fn last_line_covered(comment: &Comment<'_>) -> u32 {
    let Some(next) = comment.next.filter(|next| comment.parent.contains(*next)) else { return comment.line };
    // A block without braces starts where its first statement does.
    let first = next.children().next().filter(|first| is_block(next) && first.is_named()).unwrap_or(next);
    let mut parts = successors(Some(first), |node| node.next());
    let decorated = parts.find(|node| !matches!(node.kind(), "decorator" | "attribute_item"));
    decorated.unwrap_or(first).span().end_line
}

fn head_around(comment: &Comment<'_>) -> Option<Span> {
    let innermost = comment.previous.filter(|_| comment.next.is_none()).unwrap_or(comment.parent);
    let mut around = successors(Some(innermost), |node| node.parent());
    let holder = around.find(|node| node.span().line < comment.line)?;
    let head = if is_block(holder) { holder.parent()? } else { holder };
    let line = head.span().line;
    head.parent().map(|_| Span { line, end_line: line })
}
