//! What the author says of a swallowed failure.

use claimant_syntax::Node;
use claimant_syntax::conduct::Act;

use super::code::Code;
use super::swallowed::Swallowed;
use super::words::{Vocabulary, words};

/// These say what a handler does, and not why.
const DISMISSALS: Vocabulary = Vocabulary(
    "ignore ignored swallow swallowed swallows silent silently error errors exception exceptions failure \
     do nothing noop empty it the all any",
);
/// With one of these, a comment admits the fault, or is a waiver, which has to find it.
const CONFESSIONS: Vocabulary = Vocabulary("bug todo fixme xxx claimant pdd");
/// A comment that starts with one of these is meant for another tool.
const DIRECTIVES: Vocabulary = Vocabulary("noqa nosec pylint pragma type eslint tslint istanbul");
/// With one of these, the text around an attempt speaks of its failure.
const FAILURES: Vocabulary = Vocabulary(
    "fail fails failed failure failures error errors exception exceptions try effort ignore none null undefined",
);
/// It takes so many words to say why a whole function may fail. A side step needs one.
const REASON_WORDS: usize = 2;

/// Whether a comment in the handler says why, or the text above foresees the failure.
pub fn gives_reason<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let needed = if handler.is_whole(code) { REASON_WORDS } else { 1 };
    let reasons = remarks(code, handler).flat_map(words).filter(|word| !DISMISSALS.has(word));
    !remarks(code, handler).any(|remark| CONFESSIONS.is_in(remark))
        && (reasons.count() >= needed || is_foreseen(code, handler))
}

/// Whether the author shows that the silence is meant, with or without a reason.
pub fn is_acknowledged<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let is_meant = |remark: &str| words(remark).next().is_some() && !CONFESSIONS.is_in(remark);
    handler.body.is_none() || remarks(code, handler).any(is_meant)
}

fn remarks<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> impl Iterator<Item = &'a str> {
    let lines = handler.node.span();
    code.comments_on(lines.line.saturating_sub(1), lines.end_line).map(prose)
}

/// A comment without its directive.
fn prose(comment: &str) -> &str {
    if !DIRECTIVES.starts(comment) {
        return comment;
    }
    let rest = [" - ", " -- ", " — ", " # "].iter().find_map(|mark| comment.split_once(mark));
    rest.map_or("", |(_, rest)| if DIRECTIVES.starts(rest) { "" } else { rest })
}

fn is_foreseen<'a>(code: &Code<'a>, handler: &Swallowed<'a>) -> bool {
    let line = handler.attempt.span().line;
    let near = code.comments_on(line.saturating_sub(3), (line + 1).min(handler.node.span().line - 1));
    let function = code.named_function_of(handler.node).filter(|_| code.is_main_work(handler.attempt));
    let documentation = function.into_iter().flat_map(|(function, _)| documentation(code, function));
    near.map(prose).chain(documentation).any(|text| FAILURES.is_in(text) && !CONFESSIONS.is_in(text))
}

fn documentation<'a>(code: &Code<'a>, function: Node<'a>) -> impl Iterator<Item = &'a str> {
    let inside = match code.act(function) {
        Act::Function { body, .. } => code.documentation(body),
        _ => None,
    };
    let line = function.span().line;
    let heading = function.ancestors().take(4).filter(move |outer| outer.span().line == line);
    heading.chain([function]).flat_map(Node::comments_before).map(|(text, _)| text).chain(inside)
}
