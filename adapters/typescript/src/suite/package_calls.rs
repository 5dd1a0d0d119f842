//! Finds where a source may change an installed package, as `dayjs.extend(utc)` does. Vitest keeps packages loaded, so
//! what the original did there would hide a mutant that fails to, and what a mutant did would reach the next.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::path::Path;

use claimant_workspace::testing::Change;
use oxc::ast::AstKind;
use oxc::ast::ast::{ChainElement, Expression, ImportDeclaration, VariableDeclarator};
use oxc::ast_visit::Visit;
use oxc::span::{GetSpan, Span};

use crate::runtime::{package_of, parse};

/// The statements that call a package and drop the result, or assign to something of its.
#[derive(Default)]
pub(super) struct PackageCalls {
    /// Theirs, and those of the conditions that they run under.
    lines: Vec<RangeInclusive<u32>>,
    /// Whether any is outside all functions.
    on_import: bool,
}

impl PackageCalls {
    pub(super) fn of(file: &Path, source: &str) -> Self {
        let found = parse(file, source, |parsed| {
            let mut finder =
                Finder { file, source, names: HashSet::new(), within: Vec::new(), found: Self::default() };
            finder.visit_program(&parsed.program);
            finder.found
        });
        found.unwrap_or_default()
    }

    pub(super) fn are_touched_by(&self, change: &Change<'_>) -> bool {
        let overlaps = |lines: &RangeInclusive<u32>| {
            *lines.start() <= change.span.end_line && change.span.line <= *lines.end()
        };
        (self.on_import && change.is_shared) || self.lines.iter().any(overlaps)
    }
}

struct Finder<'s> {
    file: &'s Path,
    source: &'s str,
    /// What has been imported from packages.
    names: HashSet<String>,
    /// The conditions of the enclosing `if`s, and None for each enclosing function.
    within: Vec<Option<Span>>,
    found: PackageCalls,
}

impl Finder<'_> {
    /// A link to a package of the same repository is none: its modules are loaded afresh.
    fn is_package(&self, specifier: &str) -> bool {
        let find = |name| {
            self.file.ancestors().find_map(|it| it.join("node_modules").join(name).canonicalize().ok())
        };
        package_of(specifier)
            .and_then(find)
            .is_some_and(|path| path.iter().any(|part| part == "node_modules"))
    }

    fn note_import(&mut self, import: &ImportDeclaration<'_>) {
        if self.is_package(&import.source.value) {
            self.names.extend(import.specifiers.iter().flatten().map(|it| it.local().name.to_string()));
        }
    }

    fn note_require(&mut self, declarator: &VariableDeclarator<'_>) {
        let Some(Expression::CallExpression(call)) = &declarator.init else { return };
        if call.common_js_require().is_some_and(|specifier| self.is_package(&specifier.value)) {
            self.names.extend(declarator.id.get_binding_identifiers().iter().map(|it| it.name.to_string()));
        }
    }

    /// Whether a chain of calls and members starts at a package.
    fn is_rooted(&self, expression: &Expression<'_>) -> bool {
        let inner = match expression.get_inner_expression() {
            Expression::Identifier(it) => return self.names.contains(it.name.as_str()),
            Expression::CallExpression(it) => Some(&it.callee),
            Expression::AwaitExpression(it) => Some(&it.argument),
            Expression::UnaryExpression(it) => Some(&it.argument),
            Expression::AssignmentExpression(it) => it.left.as_member_expression().map(|it| it.object()),
            Expression::ChainExpression(it) => match &it.expression {
                ChainElement::CallExpression(call) => Some(&call.callee),
                other => other.as_member_expression().map(|it| it.object()),
            },
            other => other.as_member_expression().map(|it| it.object()),
        };
        inner.is_some_and(|inner| self.is_rooted(inner))
    }

    fn note_statement(&mut self, span: Span) {
        let line = |offset: u32| 1 + self.source[..offset as usize].matches('\n').count() as u32;
        let conditions = self.within.iter().rev().map_while(|it| *it);
        self.found.lines.extend(conditions.chain([span]).map(|span| line(span.start)..=line(span.end)));
        self.found.on_import |= !self.within.contains(&None);
    }
}

impl<'a> Visit<'a> for Finder<'_> {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        match kind {
            AstKind::ImportDeclaration(it) => self.note_import(it),
            AstKind::VariableDeclarator(it) => self.note_require(it),
            AstKind::IfStatement(it) => self.within.push(Some(it.test.span())),
            AstKind::Function(_) | AstKind::ArrowFunctionExpression(_) => self.within.push(None),
            AstKind::ExpressionStatement(it) if self.is_rooted(&it.expression) => {
                self.note_statement(it.span)
            }
            _ => {}
        }
    }

    fn leave_node(&mut self, kind: AstKind<'a>) {
        if matches!(
            kind,
            AstKind::IfStatement(_) | AstKind::Function(_) | AstKind::ArrowFunctionExpression(_)
        ) {
            self.within.pop();
        }
    }
}
