//! Where the call that declares a test starts. A stack trace gives its last link, as in `it.each([...])("title")`.

use std::collections::HashMap;
use std::path::Path;

use claimant_syntax::read_source;
use oxc::ast::ast::{CallExpression, Expression};
use oxc::ast_visit::{Visit, walk};
use oxc::span::GetSpan;

use crate::runtime::parse;

/// For each line on which a call with a function among its arguments has its parenthesis, the call's first line.
pub(super) fn call_starts(file: &Path) -> HashMap<u32, u32> {
    let source = read_source(file).unwrap_or_default();
    let line_ends = source.match_indices('\n').map(|(offset, _)| offset as u32).collect();
    let mut calls = Calls { line_ends, starts: HashMap::new() };
    parse(file, &source, |parsed| calls.visit_program(&parsed.program));
    calls.starts
}

struct Calls {
    line_ends: Vec<u32>,
    starts: HashMap<u32, u32>,
}

impl Calls {
    fn line(&self, offset: u32) -> u32 {
        self.line_ends.partition_point(|&end| end < offset) as u32 + 1
    }
}

impl<'a> Visit<'a> for Calls {
    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        if call.arguments.iter().any(|argument| argument.as_expression().is_some_and(Expression::is_function))
        {
            let (link, start) = (self.line(call.callee.span().end), self.line(call.span.start));
            self.starts.entry(link).or_insert(start);
        }
        walk::walk_call_expression(self, call);
    }
}
