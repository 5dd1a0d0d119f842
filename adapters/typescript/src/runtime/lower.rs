//! Rewrites a JavaScript module as the body of a function, which the runner's loader links and calls.
//!
//! Node's own loader can neither forget an ES module nor, in version 20, `require` one. So an ES module becomes a
//! generator: up to its `yield` it hands over a getter for each export, and after it comes the module's own code, in
//! which an imported name is a property of its module's namespace. Bindings stay live and functions stay hoisted.

use std::collections::{BTreeSet, HashMap};

use oxc::allocator::Allocator;
use oxc::ast::ast::{
    ArrowFunctionExpression, AwaitExpression, CallExpression, Declaration, ExportDefaultDeclaration,
    ExportDefaultDeclarationKind, Expression, ExpressionStatement, ForOfStatement, Function,
    IdentifierReference, ImportDeclaration, ImportDeclarationSpecifier, ObjectProperty, Program, Statement,
    TaggedTemplateExpression,
};
use oxc::ast_visit::{Visit, walk};
use oxc::parser::{ParseOptions, Parser};
use oxc::semantic::{ScopeFlags, Scoping, SemanticBuilder, SymbolId};
use oxc::span::{GetSpan, SourceType, Span};
use serde::Serialize;
use serde_json::json;

use super::marks::mark;
use super::patch::{Edits, Patched};
use super::transform::Fault;

/// The parameter through which the code reaches the loader.
pub(super) const HOST: &str = "__claimant";
/// The variable that holds a default export with no name.
pub(super) const DEFAULT: &str = "__claimant_default";
/// Runs code in the module's scope, which reaches what it does not export.
const EVALUATOR: &str = "function () { 'use strict'; return eval(arguments[0]); }";

/// What the loader must know of a module beside its code.
#[derive(Debug, Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Shape {
    /// Whether the code returns a generator function, rather than running as CommonJS.
    pub generator: bool,
    /// Whether it awaits at its top level.
    pub awaits: bool,
    /// Whether it exports through `module.exports`.
    pub commonjs: bool,
    pub requests: Vec<Request>,
    /// The names that it declares at its top level.
    pub locals: Vec<String>,
    /// For each mark on a branch, where the code that it stands for begins: as offsets here, as lines to the runner.
    pub marks: Vec<Vec<u32>>,
}

/// One module that is imported from.
#[derive(Debug, Default, Serialize)]
pub(super) struct Request {
    pub specifier: String,
    /// Each local name, and the export that it stands for or none for the namespace.
    pub bindings: Vec<(String, Option<String>)>,
    /// Each name that is exported again, and the export that it stands for.
    pub forwards: Vec<(String, String)>,
    /// The exports that the code reads, which therefore cannot be mere types.
    pub used: BTreeSet<String>,
    /// Whether `export *` passes all of it on.
    pub star: bool,
}

pub(super) fn lower(source: &str, source_type: SourceType, marked: bool) -> Result<(Patched, Shape), Fault> {
    let allocator = Allocator::default();
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let parsed = Parser::new(&allocator, source, source_type).with_options(options).parse();
    Fault::check(&parsed.diagnostics, source)?;
    let program = &parsed.program;
    let analysis = SemanticBuilder::new().with_check_syntax_error(true).build(program);
    let generator = program.source_type.is_module() || parsed.module_record.has_module_syntax;
    if generator {
        Fault::check(&analysis.diagnostics, source)?;
    }
    let scoping = analysis.semantic.scoping();

    let mut lowering = Lowering::new(scoping);
    if marked {
        // First, so that a mark closes before whatever is put around its function.
        lowering.shape.marks = mark(program, &mut lowering.edits);
    }
    if let Some(hashbang) = &program.hashbang {
        lowering.edits.replace(hashbang.span, "");
    }
    for span in &parsed.module_record.import_metas {
        lowering.edits.replace(*span, format!("{HOST}.meta"));
    }
    for import in &parsed.module_record.dynamic_imports {
        lowering
            .edits
            .replace(Span::sized(import.span.start, "import".len() as u32), format!("{HOST}.import"));
    }
    let start = program.hashbang.as_ref().map_or(0, |hashbang| hashbang.span.end);
    if generator {
        let prologue = lowering.module(program);
        lowering.edits.insert(start, prologue);
        lowering.edits.insert(source.len() as u32, "\n}");
    } else {
        let after_directives = program.directives.last().map_or(start, |directive| directive.span.end);
        lowering.edits.insert(after_directives, format!(";{HOST}.evaluate = {EVALUATOR};"));
    }

    let Lowering { edits, mut shape, exports, .. } = lowering;
    let is_free = |name| scoping.root_unresolved_references().keys().any(|free| free.as_str() == name);
    let has_exports = !exports.is_empty()
        || shape.requests.iter().any(|request| request.star || !request.forwards.is_empty());
    shape.generator = generator;
    shape.commonjs = !generator || (!has_exports && (is_free("module") || is_free("exports")));
    shape.locals = scoping
        .iter_bindings_in(scoping.root_scope_id())
        .filter(|&symbol| !scoping.symbol_flags(symbol).is_import())
        .map(|symbol| scoping.symbol_name(symbol).to_owned())
        .collect();
    shape.locals.sort();
    Ok((edits.apply(source), shape))
}

struct Lowering<'s> {
    scoping: &'s Scoping,
    edits: Edits,
    shape: Shape,
    /// The request and the export behind each imported name.
    imports: HashMap<SymbolId, (usize, Option<String>)>,
    /// Each exported name, and the expression that reads it.
    exports: Vec<(String, String)>,
    statement_start: Option<u32>,
}

impl<'s> Lowering<'s> {
    fn new(scoping: &'s Scoping) -> Self {
        Self {
            scoping,
            edits: Edits::default(),
            shape: Shape::default(),
            imports: HashMap::new(),
            exports: Vec::new(),
            statement_start: None,
        }
    }

    /// Rewrites the module's statements, and returns the code that must precede them.
    fn module(&mut self, program: &Program<'_>) -> String {
        // Imports are hoisted, and modules run in the order that they are first named.
        for statement in &program.body {
            self.request_of(statement);
        }
        for statement in &program.body {
            self.statement(statement);
        }
        self.shape.awaits = awaits_at_top_level(program);
        let namespaces: Vec<_> = (0..self.shape.requests.len()).map(namespace).collect();
        let getters: Vec<_> =
            self.exports.iter().map(|(name, value)| format!("[{}, () => {value}]", json!(name))).collect();
        format!(
            "'use strict'; return {}function* ({}) {{ {HOST}.evaluate = {EVALUATOR}; {HOST}.exports = [{}]; yield;",
            if self.shape.awaits { "async " } else { "" },
            namespaces.join(", "),
            getters.join(", "),
        )
    }

    fn request(&mut self, specifier: &str) -> usize {
        let requests = &mut self.shape.requests;
        requests.iter().position(|request| request.specifier == specifier).unwrap_or_else(|| {
            requests.push(Request { specifier: specifier.to_owned(), ..Request::default() });
            requests.len() - 1
        })
    }

    fn request_of(&mut self, statement: &Statement<'_>) {
        match statement {
            Statement::ImportDeclaration(import) => self.import(import),
            Statement::ExportFromDeclaration(export) => {
                let request = self.request(&export.source.value);
                let names = export.specifiers.iter();
                let names =
                    names.map(|name| (name.exported.name().to_string(), name.local.name().to_string()));
                self.shape.requests[request].forwards.extend(names);
            }
            Statement::ExportAllDeclaration(export) => {
                let request = self.request(&export.source.value);
                match &export.exported {
                    Some(name) => self.exports.push((name.name().to_string(), namespace(request))),
                    None => self.shape.requests[request].star = true,
                }
            }
            _ => {}
        }
    }

    fn import(&mut self, import: &ImportDeclaration<'_>) {
        let request = self.request(&import.source.value);
        for specifier in import.specifiers.iter().flatten() {
            let name = match specifier {
                ImportDeclarationSpecifier::ImportSpecifier(named) => Some(named.imported.name().to_string()),
                ImportDeclarationSpecifier::ImportDefaultSpecifier(_) => Some("default".to_owned()),
                ImportDeclarationSpecifier::ImportNamespaceSpecifier(_) => None,
            };
            let local = specifier.local();
            self.shape.requests[request].bindings.push((local.name.to_string(), name.clone()));
            self.imports.insert(local.symbol_id(), (request, name));
        }
    }

    fn statement(&mut self, statement: &Statement<'_>) {
        match statement {
            Statement::ImportDeclaration(_)
            | Statement::ExportFromDeclaration(_)
            | Statement::ExportAllDeclaration(_) => self.edits.replace(statement.span(), ";"),
            Statement::ExportNamedDeclaration(export) => {
                self.edits.replace(export.span, ";");
                for specifier in &export.specifiers {
                    self.export_binding(specifier.exported.name().to_string(), &specifier.local.name());
                }
            }
            Statement::ExportDeclaration(export) => {
                self.edits.replace(Span::new(export.span.start, export.declaration.span().start), ";");
                let names = match &export.declaration {
                    Declaration::VariableDeclaration(variables) => variables
                        .declarations
                        .iter()
                        .flat_map(|one| one.id.get_binding_identifiers())
                        .collect(),
                    other => Vec::from_iter(other.id()),
                };
                self.exports.extend(names.iter().map(|id| (id.name.to_string(), id.name.to_string())));
                self.visit_declaration(&export.declaration);
            }
            Statement::ExportDefaultDeclaration(export) => self.export_default(export),
            other => self.visit_statement(other),
        }
    }

    fn export_binding(&mut self, exported: String, local: &str) {
        for (index, request) in self.shape.requests.iter_mut().enumerate() {
            match request.bindings.iter().find(|(name, _)| name == local) {
                Some((_, Some(name))) => return request.forwards.push((exported, name.clone())),
                Some((_, None)) => return self.exports.push((exported, namespace(index))),
                None => {}
            }
        }
        self.exports.push((exported, local.to_owned()));
    }

    fn export_default(&mut self, export: &ExportDefaultDeclaration<'_>) {
        let inner = export.declaration.span();
        let keywords = Span::new(export.span.start, inner.start);
        let (id, function) = match &export.declaration {
            ExportDefaultDeclarationKind::FunctionDeclaration(function) => {
                (function.id.as_ref(), Some(function))
            }
            ExportDefaultDeclarationKind::ClassDeclaration(class) => (class.id.as_ref(), None),
            _ => (None, None),
        };
        self.exports.push(("default".to_owned(), id.map_or(DEFAULT, |id| id.name.as_str()).to_owned()));
        match (id, function) {
            (Some(_), _) => self.edits.replace(keywords, ";"),
            (None, Some(function)) => {
                self.edits.replace(keywords, ";");
                self.edits.insert(function.params.span.start, format!(" {DEFAULT}"));
            }
            // As a property's value, a function or class with no name gets the name `default`.
            (None, None) => {
                self.edits.replace(keywords, format!(";const {DEFAULT} = {{ default: "));
                self.edits.replace(Span::new(inner.end, export.span.end), " }.default;");
            }
        }
        self.visit_export_default_declaration_kind(&export.declaration);
    }

    /// The expression that reads this name, if it is imported.
    fn read(&mut self, identifier: &IdentifierReference<'_>) -> Option<String> {
        let symbol = self.scoping.get_reference(identifier.reference_id()).symbol_id()?;
        let (request, name) = self.imports.get(&symbol)?;
        let Some(name) = name else { return Some(namespace(*request)) };
        self.shape.requests[*request].used.insert(name.clone());
        Some(format!("{}[{}]", namespace(*request), json!(name)))
    }

    /// An imported function must not get its namespace as `this`.
    fn callee(&mut self, callee: &Expression<'_>) {
        if let Expression::Identifier(identifier) = callee.without_parentheses()
            && let Some(read) = self.read(identifier)
        {
            // A line that began with a parenthesis would continue one that has no semicolon.
            let lead = if self.statement_start == Some(identifier.span.start) { "0, " } else { "" };
            self.edits.replace(identifier.span, format!("{lead}(0, {read})"));
        } else {
            self.visit_expression(callee);
        }
    }
}

impl<'a> Visit<'a> for Lowering<'_> {
    fn visit_identifier_reference(&mut self, identifier: &IdentifierReference<'a>) {
        if let Some(read) = self.read(identifier) {
            self.edits.replace(identifier.span, read);
        }
    }

    fn visit_object_property(&mut self, property: &ObjectProperty<'a>) {
        if property.shorthand
            && let Expression::Identifier(identifier) = &property.value
            && let Some(read) = self.read(identifier)
        {
            self.edits.replace(identifier.span, format!("{}: {read}", identifier.name));
        } else {
            walk::walk_object_property(self, property);
        }
    }

    fn visit_expression_statement(&mut self, statement: &ExpressionStatement<'a>) {
        self.statement_start = Some(statement.span.start);
        walk::walk_expression_statement(self, statement);
    }

    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        self.callee(&call.callee);
        self.visit_arguments(&call.arguments);
    }

    fn visit_tagged_template_expression(&mut self, tagged: &TaggedTemplateExpression<'a>) {
        self.callee(&tagged.tag);
        self.visit_template_literal(&tagged.quasi);
    }
}

fn awaits_at_top_level(program: &Program<'_>) -> bool {
    struct Awaits(bool);

    impl<'a> Visit<'a> for Awaits {
        fn visit_function(&mut self, _: &Function<'a>, _: ScopeFlags) {}

        fn visit_arrow_function_expression(&mut self, _: &ArrowFunctionExpression<'a>) {}

        fn visit_await_expression(&mut self, _: &AwaitExpression<'a>) {
            self.0 = true;
        }

        fn visit_for_of_statement(&mut self, statement: &ForOfStatement<'a>) {
            self.0 |= statement.r#await;
            walk::walk_for_of_statement(self, statement);
        }
    }

    let mut awaits = Awaits(false);
    awaits.visit_program(program);
    awaits.0
}

fn namespace(request: usize) -> String {
    format!("{HOST}_{request}")
}
