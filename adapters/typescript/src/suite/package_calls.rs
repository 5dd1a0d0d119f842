//! Finds where a source may change an installed package, as `dayjs.extend(utc)` does. Vitest keeps packages loaded, so
//! what the original did there would hide a mutant that fails to, and what a mutant did would reach the next.

use std::collections::{HashMap, HashSet};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use claimant_contract::{Definition, FileIndex, Import};
use claimant_syntax::{Language, read_source};
use claimant_workspace::testing::Change;
use oxc::ast::AstKind;
use oxc::ast::ast::{ChainElement, Expression, ImportDeclaration, VariableDeclarator};
use oxc::ast_visit::Visit;
use oxc::span::{GetSpan, Span};

use crate::TypeScriptSyntax;
use crate::resolve::{Purpose, Resolver, is_installed};
use crate::runtime::{package_of, parse};

/// What is called by these names only checks or reports, so its callers are left alone.
const BYSTANDERS: [&str; 6] = ["assert", "invariant", "expect", "debug", "log", "warn"];

/// The statements that assign to something of a package's, or drop the result of a call that leads to one.
#[derive(Default)]
pub(super) struct PackageCalls {
    /// Theirs, and those of the conditions that they run under.
    lines: Vec<RangeInclusive<u32>>,
    /// Whether any is outside all functions.
    on_import: bool,
}

impl PackageCalls {
    pub(super) fn of(root: &Path, file: &Path, source: &str) -> Self {
        let module = Rc::new(Module::of(file, source));
        let modules = HashMap::from([(file.to_owned(), module.clone())]);
        let mut tracer = Tracer { resolver: Resolver::new(root), modules, asked: HashSet::new() };
        let mut found = Self::default();
        for statement in &module.statements {
            tracer.asked.clear();
            if statement.is_direct || tracer.leads_to_package(file, Some(&statement.root)) {
                found.lines.extend(statement.lines.iter().cloned());
                found.on_import |= statement.on_import;
            }
        }
        found
    }

    pub(super) fn are_touched_by(&self, change: &Change<'_>) -> bool {
        let overlaps = |lines: &RangeInclusive<u32>| {
            *lines.start() <= change.span.end_line && change.span.line <= *lines.end()
        };
        (self.on_import && change.is_shared) || self.lines.iter().any(overlaps)
    }
}

/// One that is there only for its effect.
struct Statement {
    /// The name that its chain of calls and members starts at.
    root: String,
    /// Whether that name is a package's.
    is_direct: bool,
    /// Its own come first.
    lines: Vec<RangeInclusive<u32>>,
    on_import: bool,
}

struct Module {
    statements: Vec<Statement>,
    index: FileIndex,
}

impl Module {
    fn of(file: &Path, source: &str) -> Self {
        let statements = parse(file, source, |parsed| {
            let (names, within, exits, found) = Default::default();
            let ends = source.match_indices('\n').map(|(at, _)| at as u32).collect();
            let mut finder = Finder { file, ends, names, within, exits, found };
            finder.visit_program(&parsed.program);
            finder.found
        });
        let index = TypeScriptSyntax.index(&file.to_string_lossy(), source);
        Self { statements: statements.unwrap_or_default(), index }
    }
}

/// Follows names through the project's own functions and imports.
struct Tracer {
    resolver: Resolver,
    modules: HashMap<PathBuf, Rc<Module>>,
    asked: HashSet<(PathBuf, Option<String>)>,
}

impl Tracer {
    /// Whether calling what has this name in the file, or with none anything of the file's, may change a package.
    fn leads_to_package(&mut self, file: &Path, name: Option<&str>) -> bool {
        if !self.asked.insert((file.to_owned(), name.map(str::to_owned))) {
            return false;
        }
        let read = || Rc::new(Module::of(file, &read_source(file).unwrap_or_default()));
        let module = self.modules.entry(file.to_owned()).or_insert_with(read).clone();
        let is_named = |definition: &&Definition| {
            let mut names = definition.aliases.iter().chain([&definition.name]);
            !definition.name.is_empty()
                && name.is_none_or(|name| names.any(|it| it.split('.').next() == Some(name)))
        };
        let spans: Vec<_> = module.index.definitions.iter().filter(is_named).map(|it| it.span).collect();
        let is_inside = |statement: &&Statement| {
            let (line, root) = (statement.lines[0].start(), statement.root.to_lowercase());
            spans.iter().any(|span| (span.line..=span.end_line).contains(line))
                && !statement.on_import
                && !BYSTANDERS.iter().any(|word| root.starts_with(word))
        };
        let mut inside = module.statements.iter().filter(is_inside);
        inside.any(|it| it.is_direct || self.leads_to_package(file, Some(&it.root)))
            || module.index.imports.iter().any(|import| self.brings_one(file, import, name))
    }

    fn brings_one(&mut self, file: &Path, import: &Import, name: Option<&str>) -> bool {
        let there = match &import.local {
            None => name,
            Some(local) if Some(local.as_str()) == name => import.name.as_deref(),
            Some(_) => return false,
        };
        let target = self.resolver.resolve(file, &import.from, Purpose::Import);
        target.is_some_and(|target| !is_installed(&target) && self.leads_to_package(&target, there))
    }
}

struct Finder<'s> {
    file: &'s Path,
    /// Where each line ends.
    ends: Vec<u32>,
    /// What has been imported from packages.
    names: HashSet<String>,
    /// The conditions of the enclosing `if`s, and None for each enclosing function.
    within: Vec<Option<Span>>,
    /// For each enclosing function, the conditions under which it has returned so far.
    exits: Vec<Vec<Span>>,
    found: Vec<Statement>,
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

    fn conditions(&self) -> Vec<Span> {
        self.within.iter().rev().map_while(|it| *it).collect()
    }

    fn note_statement(&mut self, span: Span, root: &str) {
        let line = |offset: u32| 1 + self.ends.partition_point(|&end| end < offset) as u32;
        let exits = self.exits.last().into_iter().flatten().copied();
        let spans = [span].into_iter().chain(self.conditions()).chain(exits);
        self.found.push(Statement {
            root: root.to_owned(),
            is_direct: self.names.contains(root),
            lines: spans.map(|span| line(span.start)..=line(span.end)).collect(),
            on_import: self.exits.is_empty(),
        });
    }
}

/// The name that a chain of calls and members starts at.
fn root_of<'e>(expression: &'e Expression<'_>) -> Option<&'e str> {
    root_of(match expression.get_inner_expression() {
        Expression::Identifier(it) => return Some(it.name.as_str()),
        Expression::CallExpression(it) => &it.callee,
        Expression::AwaitExpression(it) => &it.argument,
        Expression::UnaryExpression(it) => &it.argument,
        Expression::AssignmentExpression(it) => it.left.as_member_expression()?.object(),
        Expression::ChainExpression(it) => match &it.expression {
            ChainElement::CallExpression(call) => &call.callee,
            other => other.as_member_expression()?.object(),
        },
        other => other.as_member_expression()?.object(),
    })
}

impl<'a> Visit<'a> for Finder<'_> {
    fn enter_node(&mut self, kind: AstKind<'a>) {
        match kind {
            AstKind::ImportDeclaration(it) => self.note_import(it),
            AstKind::VariableDeclarator(it) => self.note_require(it),
            AstKind::IfStatement(it) => self.within.push(Some(it.test.span())),
            AstKind::Function(_) | AstKind::ArrowFunctionExpression(_) => {
                self.within.push(None);
                self.exits.push(Vec::new());
            }
            AstKind::ReturnStatement(_) | AstKind::ContinueStatement(_) | AstKind::BreakStatement(_) => {
                let conditions = self.conditions();
                if let Some(exits) = self.exits.last_mut() {
                    exits.extend(conditions);
                }
            }
            AstKind::ExpressionStatement(it) if let Some(root) = root_of(&it.expression) => {
                self.note_statement(it.span, root)
            }
            _ => {}
        }
    }

    fn leave_node(&mut self, kind: AstKind<'a>) {
        match kind {
            AstKind::IfStatement(_) => {
                self.within.pop();
            }
            AstKind::Function(_) | AstKind::ArrowFunctionExpression(_) => {
                self.within.pop();
                self.exits.pop();
            }
            _ => {}
        }
    }
}
