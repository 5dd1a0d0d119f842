//! Whether a file is TypeScript or JavaScript. The grammar lags behind the language, so oxc has the last word.

use claimant_syntax::Tree;
use oxc::allocator::Allocator;
use oxc::parser::{ParseOptions, Parser};
use oxc::span::SourceType;

use crate::runtime::on_deep_stack;

/// What oxc can bear on the deep stack.
const MAX_RECURSION: u32 = 10_000;

pub fn syntax_error(file: &str, tree: &Tree<'_>) -> Option<u32> {
    let (suspected, source) = (tree.first_error()?.line, tree.source().to_owned());
    let kind = SourceType::from_path(file).ok().filter(|_| tree.is_shallower_than(MAX_RECURSION));
    kind.and_then(|kind| on_deep_stack(|| confirm(source, kind, suspected))).unwrap_or(Some(suspected))
}

fn confirm(mut source: String, kind: SourceType, suspected: u32) -> Option<u32> {
    let mut at = first_error(&source, kind)?;
    // Babel lets an object's members have decorators. Each is made an entry, which only an object can hold.
    while !kind.is_typescript() && source[at..].starts_with('@') {
        let mut entry = [&source[..at], "0:", &source[at + 1..]].concat();
        let Some(end) = first_error(&entry, kind).filter(|end| *end > at + 2) else { break };
        entry.insert(end, ',');
        let next = first_error(&entry, kind)?;
        if next <= end {
            break;
        }
        (source, at) = (entry, next);
    }
    Some(if at == 0 { suspected } else { source[..at].matches('\n').count() as u32 + 1 })
}

/// Its offset, which is zero if the parser gives none.
fn first_error(source: &str, kind: SourceType) -> Option<usize> {
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let allocator = Allocator::default();
    let kind = if kind.is_typescript() { kind } else { kind.with_jsx(true) };
    let parsed = Parser::new(&allocator, source, kind).with_options(options).parse();
    let offset =
        parsed.diagnostics.errors().next()?.labels.iter().next().map(|label| label.offset() as usize);
    Some(offset.filter(|offset| source.is_char_boundary(*offset)).unwrap_or(0))
}
