//! Whether a file is TypeScript or JavaScript. The grammar lags behind the language, so oxc has the last word.

use claimant_syntax::Tree;
use oxc::allocator::Allocator;
use oxc::parser::{ParseOptions, Parser};
use oxc::span::SourceType;

pub fn syntax_error(file: &str, tree: &Tree<'_>) -> Option<u32> {
    let suspected = tree.first_error()?.line;
    let Some(kind) = SourceType::from_path(file).ok().filter(|_| tree.is_shallow()) else {
        return Some(suspected);
    };
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let (allocator, source) = (Allocator::default(), tree.source());
    let kind = if kind.is_typescript() { kind } else { kind.with_jsx(true) };
    let parsed = Parser::new(&allocator, source, kind).with_options(options).parse();
    let error = parsed.diagnostics.errors().next()?;
    let before = error.labels.iter().next().and_then(|label| source.get(..label.offset() as usize));
    Some(before.map_or(suspected, |before| before.matches('\n').count() as u32 + 1))
}
