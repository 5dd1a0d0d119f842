//! A file of tests without its comments and the insides of its plain tests. oxc reads a file many times faster than
//! the grammar does, which is then left little to read.

use claimant_syntax::cases::Sketch;
use corosensei::stack::DefaultStack;
use oxc::allocator::Allocator;
use oxc::ast::ast::{Argument, ArrowFunctionBody, CallExpression, Statement};
use oxc::ast_visit::{Visit, walk};
use oxc::parser::Parser;
use oxc::span::{GetSpan, SourceType, Span};

/// The parser recurses as deeply as the source nests, which may be once a byte. Untouched pages cost nothing.
const STACK_PER_BYTE: usize = 16 * 1024;
const MAX_STACK: usize = 1 << 30;

pub fn sketch<'a>(file: &str, source: &'a str) -> Option<Sketch<'a>> {
    let kind = SourceType::from_path(file).ok()?;
    let stack = DefaultStack::new(MAX_STACK.min((source.len() + 64) * STACK_PER_BYTE)).ok()?;
    let mut cuts = corosensei::on_stack(stack, || cuts(source, kind))?;
    cuts.sort_by_key(|(span, _)| span.start);

    let mut sketch = Sketch { source: String::new(), comments: Vec::new() };
    let (mut copied, mut counted, mut line) = (0, 0, 1);
    for (span, cut) in cuts {
        let (start, text) = (span.start as usize, span.source_text(source));
        if cut == Cut::Comment {
            line += source[counted..start].matches('\n').count() as u32;
            counted = start;
            sketch.comments.push((text, line));
        }
        // A comment inside a statement has gone with it.
        if start >= copied {
            let (open, close) = if cut == Cut::Comment { (" ", "") } else { ("{", "}") };
            sketch
                .source
                .extend([&source[copied..start], open].into_iter().chain(text.matches('\n')).chain([close]));
            copied = span.end as usize;
        }
    }
    sketch.source += &source[copied..];
    Some(sketch)
}

#[derive(PartialEq)]
enum Cut {
    Comment,
    Statement,
}

fn cuts(source: &str, kind: SourceType) -> Option<Vec<(Span, Cut)>> {
    let allocator = Allocator::default();
    let parsed = Parser::new(&allocator, source, kind).parse();
    if parsed.diagnostics.errors().next().is_some() {
        return None;
    }
    let comments = parsed.program.comments.iter().map(|comment| (comment.span, Cut::Comment));
    let mut finder = Finder { source, cuts: comments.collect() };
    finder.visit_program(&parsed.program);
    Some(finder.cuts)
}

struct Finder<'s> {
    source: &'s str,
    cuts: Vec<(Span, Cut)>,
}

impl<'a> Visit<'a> for Finder<'_> {
    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        let Some(statements) = plain_body(call) else { return walk::walk_call_expression(self, call) };
        // A test may skip itself.
        let is_inert =
            |span: &Span| !["skip", "todo"].iter().any(|it| span.source_text(self.source).contains(it));
        self.cuts
            .extend(statements.iter().map(GetSpan::span).filter(is_inert).map(|span| (span, Cut::Statement)));
    }
}

fn plain_body<'c, 'a>(call: &'c CallExpression<'a>) -> Option<&'c [Statement<'a>]> {
    (call.callee.is_specific_id("it") || call.callee.is_specific_id("test")).then_some(())?;
    match call.arguments.get(1)? {
        Argument::ArrowFunctionExpression(arrow) => match &arrow.body {
            ArrowFunctionBody::FunctionBody(body) => Some(&body.statements),
            _ => None,
        },
        Argument::FunctionExpression(function) => Some(&function.body.as_ref()?.statements),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use claimant_syntax::Language;

    use super::sketch;
    use crate::TypeScriptSyntax;

    #[test]
    fn a_sketch_has_the_tests_and_comments_of_its_file() {
        let source = "// é\ndescribe('a', () => {\n it('b', t => { /* c\n */ f(`\n// d`)\n t.skip()\n if (x) {\n // e\n }\n})\n\
                      test('f', () => g(/* h */))\n it('i', function () { j(); k() }) // l\n})";
        let outline = |source| {
            let tree = TypeScriptSyntax.parse("a.ts", source).unwrap();
            let cases = TypeScriptSyntax.test_cases("a.ts", &tree).into_iter();
            Vec::from_iter(cases.map(|it| (it.name, it.span, it.statements, it.is_skipped)))
        };
        let sketch = sketch("a.ts", source).unwrap();
        assert!(!sketch.source.contains("j()"));
        assert_eq!(outline(&sketch.source), outline(source));
        assert_eq!(
            sketch.comments,
            Vec::from_iter(TypeScriptSyntax.parse("a.ts", source).unwrap().comment_texts())
        );
    }

    #[test]
    fn deep_nesting_fits_the_stack() {
        assert!(["(", "[", "{", "!", "`${"].iter().all(|open| sketch("a.ts", &open.repeat(5000)).is_none()));
    }
}
