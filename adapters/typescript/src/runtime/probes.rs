//! Puts marks in a source file, as written, by which a survey of its tests tells which lines each of them runs.
//!
//! Each statement within a function or a block has a mark, and so has each function, default argument and module. A
//! line belongs to every mark that owns some of its text, so it counts as run if any part of it may have.

use std::path::Path;

use oxc::allocator::Allocator;
use oxc::ast::ast::{
    ArrowFunctionExpression, BlockStatement, Declaration, ExportDefaultDeclarationKind, Expression,
    FormalParameter, FormalParameters, Function, FunctionBody, Program, Statement, SwitchCase,
};
use oxc::ast_visit::{Visit, walk};
use oxc::parser::{ParseOptions, Parser, ParserReturn};
use oxc::semantic::ScopeFlags;
use oxc::span::{GetSpan, SourceType, Span};

use super::environment::on_deep_stack;
use super::patch::Edits;
use crate::syntax::nesting::too_deep;

/// The array that `tester-journal.cjs` reads.
const MARKS: &str = "__claimant$";

pub(crate) struct Probed {
    /// It has the lines of the source.
    pub text: String,
    /// The lines of each mark. The first is reached when the module is loaded.
    pub marks: Vec<Vec<u32>>,
}

/// What `read` makes of a source's tree. None if the file is of no known kind, or nests too deeply.
pub(crate) fn parse<T: Send>(
    file: &Path,
    source: &str,
    read: impl FnOnce(&ParserReturn<'_>) -> T + Send,
) -> Option<T> {
    let kind = SourceType::from_path(file).ok().filter(|_| too_deep(file, source).is_none())?;
    let kind = if kind.is_javascript() { kind.with_jsx(true) } else { kind };
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    on_deep_stack(|| read(&Parser::new(&Allocator::default(), source, kind).with_options(options).parse()))
}

pub(crate) fn has_syntax_error(file: &Path, source: &str) -> bool {
    parse(file, source, |parsed| parsed.diagnostics.errors().next().is_some()).unwrap_or(false)
}

/// Numbers the marks from `first`. None if the file cannot be parsed.
pub(crate) fn probe(file: &Path, source: &str, first: usize) -> Option<Probed> {
    parse(file, source, |parsed| (!parsed.panicked).then(|| probe_program(&parsed.program, source, first)))?
}

fn probe_program(program: &Program<'_>, source: &str, first: usize) -> Probed {
    let mut probing = Probing { edits: Edits::default(), owners: vec![None; source.len()], first, count: 0 };
    probing.visit_program(program);
    for comment in &program.comments {
        probing.give(comment.span, None);
    }
    let mut marks = vec![Vec::new(); probing.count];
    let mut line = 1;
    for (byte, owner) in source.bytes().zip(probing.owners) {
        line += u32::from(byte == b'\n');
        let is_code = !byte.is_ascii_whitespace() && !b"}]);,".contains(&byte);
        if let Some(lines) = owner.filter(|_| is_code).map(|mark| &mut marks[mark as usize])
            && lines.last() != Some(&line)
        {
            lines.push(line);
        }
    }
    Probed { text: probing.edits.apply(source).text, marks }
}

struct Probing {
    edits: Edits,
    /// For each byte, the innermost mark.
    owners: Vec<Option<u32>>,
    first: usize,
    count: usize,
}

impl Probing {
    fn give(&mut self, span: Span, owner: Option<u32>) {
        self.owners[span.start as usize..span.end as usize].fill(owner);
    }

    /// A function's text may be run where the array is not, as in a browser.
    fn add(&mut self, span: Span) -> String {
        self.give(span, Some(self.count as u32));
        self.count += 1;
        format!("typeof {MARKS}=='object'&&({MARKS}[{}]=1)", self.first + self.count - 1)
    }

    fn statements(&mut self, statements: &[Statement<'_>]) {
        for statement in statements {
            let is_hoisted = matches!(statement, Statement::FunctionDeclaration(_));
            if !is_hoisted && !is_inert(statement) {
                let mark = self.add(statement.span());
                self.edits.insert(statement.span().start, format!(";{mark};"));
            }
            self.visit_statement(statement);
        }
    }

    fn branch(&mut self, body: &Statement<'_>) {
        self.edits.insert(body.span().start, "{");
        match body {
            Statement::BlockStatement(block) => self.statements(&block.body),
            _ => self.statements(std::slice::from_ref(body)),
        }
        self.edits.insert(body.span().end, "}");
    }

    fn value(&mut self, value: &Expression<'_>) {
        let mark = self.add(value.span());
        self.edits.insert(value.span().start, format!("({mark},"));
        self.visit_expression(value);
        self.edits.insert(value.span().end, ")");
    }

    /// The mark stands for the call. It follows the directives, which must come first.
    fn body(&mut self, owned: Span, parameters: Option<&FormalParameters<'_>>, body: &FunctionBody<'_>) {
        let mark = self.add(owned);
        parameters.into_iter().for_each(|parameters| self.visit_formal_parameters(parameters));
        let start = body.directives.last().map_or(body.span.start + 1, |directive| directive.span.end);
        self.edits.insert(start, format!(";{mark};"));
        self.statements(&body.statements);
    }
}

/// Whether it is gone, or done with, before any code runs.
fn is_inert(statement: &Statement<'_>) -> bool {
    let declaration = match statement {
        Statement::ExportDeclaration(export) => Some(&export.declaration),
        _ => statement.as_declaration(),
    };
    matches!(
        declaration,
        Some(Declaration::TSTypeAliasDeclaration(_) | Declaration::TSInterfaceDeclaration(_))
    ) || matches!(statement, Statement::ImportDeclaration(_) | Statement::EmptyStatement(_))
}

/// Decorators may stand before `export`.
fn start_of(statement: &Statement<'_>) -> u32 {
    let class = match statement {
        Statement::ExportDeclaration(export) => match &export.declaration {
            Declaration::ClassDeclaration(class) => Some(class),
            _ => None,
        },
        Statement::ExportDefaultDeclaration(export) => match &export.declaration {
            ExportDefaultDeclarationKind::ClassDeclaration(class) => Some(class),
            _ => None,
        },
        _ => None,
    };
    let decorators = class.into_iter().flat_map(|class| &class.decorators);
    decorators.map(|decorator| decorator.span.start).fold(statement.span().start, u32::min)
}

/// Whether calling a function runs code in these parameters that has no mark of its own, and may not reach the body.
fn has_patterns(parameters: &FormalParameters<'_>) -> bool {
    parameters.items.iter().any(|parameter| !parameter.pattern.is_binding_identifier())
}

impl<'a> Visit<'a> for Probing {
    fn visit_program(&mut self, program: &Program<'a>) {
        let mark = self.add(program.span);
        if let Some(first) = program.body.first() {
            self.edits.insert(start_of(first), format!(";{mark};"));
        }
        walk::walk_statements(self, &program.body);
    }

    fn visit_function(&mut self, function: &Function<'a>, _: ScopeFlags) {
        let Some(body) = &function.body else { return self.give(function.span, None) };
        let is_decorated = function.params.items.iter().any(|parameter| !parameter.decorators.is_empty());
        // These parameters can run when the body does not.
        if is_decorated || has_patterns(&function.params) {
            self.visit_formal_parameters(&function.params);
            self.body(body.span, None, body);
        } else {
            self.body(function.span, Some(&function.params), body);
        }
    }

    fn visit_arrow_function_expression(&mut self, arrow: &ArrowFunctionExpression<'a>) {
        self.visit_formal_parameters(&arrow.params);
        match arrow.body.as_expression() {
            Some(value) => self.value(value),
            None => self.visit_arrow_function_body(&arrow.body),
        }
    }

    fn visit_function_body(&mut self, body: &FunctionBody<'a>) {
        self.body(body.span, None, body);
    }

    fn visit_formal_parameter(&mut self, parameter: &FormalParameter<'a>) {
        match &parameter.initializer {
            // A function without a name takes the parameter's, unless it is wrapped.
            Some(value) if !value.is_anonymous_function_definition() => {
                self.visit_binding_pattern(&parameter.pattern);
                self.value(value);
            }
            _ => walk::walk_formal_parameter(self, parameter),
        }
    }

    fn visit_block_statement(&mut self, block: &BlockStatement<'a>) {
        self.statements(&block.body);
    }

    fn visit_switch_case(&mut self, case: &SwitchCase<'a>) {
        case.test.iter().for_each(|test| self.visit_expression(test));
        self.statements(&case.consequent);
    }

    fn visit_statement(&mut self, statement: &Statement<'a>) {
        match statement {
            _ if is_inert(statement) => self.give(statement.span(), None),
            Statement::IfStatement(choice) => {
                self.visit_expression(&choice.test);
                self.branch(&choice.consequent);
                choice.alternate.iter().for_each(|alternate| self.branch(alternate));
            }
            _ => walk::walk_statement(self, statement),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn probed(source: &str) -> Probed {
        let probed = probe(Path::new("a.ts"), source, 0).unwrap();
        assert!(!has_syntax_error(Path::new("a.ts"), &probed.text), "{}", probed.text);
        assert_eq!(probed.text.lines().count(), source.lines().count());
        probed
    }

    #[test]
    fn a_line_belongs_to_each_mark_that_has_some_of_it() {
        let source = "type A = 1\nconst limit = 3\nfunction f(\n  a = 1,\n) {\n  // why\n  if (a)\n    return a\n      && limit\n}\n";
        assert_eq!(probed(source).marks, [vec![2], vec![3, 4, 5], vec![4], vec![7], vec![8, 9]]);
    }

    #[test]
    fn the_marked_text_still_parses() {
        for source in [
            "@sealed export class A extends B { constructor(private a = 1) { super() } get b() { return 1 } }",
            "'use strict'\nconst f = () => () => ({ a: 1 })\nconst g = async () => { 'use server'\nawait f() }",
            "function f(a) { outer: for (;;) if (a) continue outer; else if (!a) break\nelse ; do a--; while (a) }",
            "function f(a) { switch (a) { case 1: case 2: { return } default: let b = 1\n;[b] = a } }",
            "function f(a: 1): void\nfunction f({ a = () => 1 }, b = function () {}) {}",
            "",
        ] {
            probed(source);
        }
    }
}
