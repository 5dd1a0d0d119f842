//! Turns a file's statements into its table of declarations.

mod annotations;
mod expressions;
mod functions;
mod jsdoc;
mod modules;

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use oxc::allocator::Allocator;
use oxc::ast::ast;
use oxc::parser::{ParseOptions, Parser};
use oxc::span::{GetSpan, SourceType, Span};

use super::table::{
    AUGMENTED, Class, Declaration, EXPORTS, Entry, Expression, Form, Reference, Table, Type, Variable, join,
};
use crate::syntax::nesting::too_deep;
use expressions::{reference, unwrapped};
use jsdoc::Doc;

/// `None` if the file is not a script, does not parse or nests too deeply.
pub(super) fn lower(path: &Path, source: &str) -> Option<Table> {
    let source_type = SourceType::from_path(path).ok().filter(|_| too_deep(path, source).is_none())?;
    let source_type = if source_type.is_javascript() { source_type.with_jsx(true) } else { source_type };
    let allocator = Allocator::default();
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let parsed = Parser::new(&allocator, source, source_type).with_options(options).parse();
    if parsed.panicked {
        return None;
    }
    let mut lowering = Lowering::new(source);
    if source_type.is_javascript() {
        lowering.javascript = true;
        lowering.read_docs(&parsed.program.comments);
    }
    for statement in &parsed.program.body {
        lowering.statement(statement);
    }
    Some(lowering.table)
}

struct Lowering<'s> {
    source: &'s str,
    javascript: bool,
    /// JSDoc comments, by where the code that they describe starts.
    docs: HashMap<u32, Doc<'s>>,
    namespace: Arc<str>,
    table: Table,
}

/// A variable, property or field, as written.
#[derive(Default)]
struct Assignment<'n, 'a> {
    annotation: Option<&'n ast::TSTypeAnnotation<'a>>,
    value: Option<&'n ast::Expression<'a>>,
    /// Where the code starts that its JSDoc precedes.
    start: u32,
    constant: bool,
    on_instance: bool,
}

impl<'s> Lowering<'s> {
    fn new(source: &'s str) -> Self {
        Self { source, javascript: false, docs: HashMap::new(), namespace: "".into(), table: Table::new() }
    }

    fn text(&self, span: Span) -> &'s str {
        span.source_text(self.source)
    }

    fn declare(&mut self, path: &str, declaration: Declaration) {
        let entry = Entry { namespace: self.namespace.clone(), declaration };
        self.table.entry(path.to_owned()).or_default().push(entry);
    }

    fn path(&self, name: &str) -> String {
        join(&self.namespace, name)
    }

    fn statement(&mut self, statement: &ast::Statement) {
        if let Some(declaration) = statement.as_declaration() {
            self.declaration(declaration, statement.span().start);
        } else if let Some(declaration) = statement.as_module_declaration() {
            self.module_declaration(declaration);
        } else if let ast::Statement::ExpressionStatement(statement) = statement
            && let ast::Expression::AssignmentExpression(assignment) = &statement.expression
        {
            self.property_assignment(assignment, statement.span.start);
        }
    }

    /// Returns the names that it declares.
    fn declaration(&mut self, declaration: &ast::Declaration, start: u32) -> Vec<String> {
        if let ast::Declaration::VariableDeclaration(variables) = declaration {
            let constant = variables.kind.is_const();
            return variables
                .declarations
                .iter()
                .flat_map(|one| self.variable(one, constant, start))
                .collect();
        }
        if let ast::Declaration::TSExternalModuleDeclaration(block) = declaration {
            self.augmentation(block);
        }
        let Some(name) = declaration.id().map(|id| id.name.as_str()) else { return Vec::new() };
        let path = self.path(name);
        match declaration {
            ast::Declaration::FunctionDeclaration(function) => {
                self.declare(&path, Declaration::Function(self.function(function, start, false)));
            }
            ast::Declaration::ClassDeclaration(class) => self.class(&path, class, start),
            ast::Declaration::TSTypeAliasDeclaration(alias) => {
                let generics = self.generics(alias.type_parameters.as_deref());
                self.declare(&path, Declaration::Type(generics, self.annotation(&alias.type_annotation)));
            }
            ast::Declaration::TSInterfaceDeclaration(interface) => {
                self.declare(&path, self.interface(interface))
            }
            ast::Declaration::TSEnumDeclaration(enumeration) => {
                let members = expressions::enum_members(enumeration);
                for (member, value) in &members {
                    self.declare(&join(&path, member), Declaration::EnumMember(value.clone()));
                }
                self.declare(&path, Declaration::Enum(members));
            }
            ast::Declaration::TSNamespaceDeclaration(namespace) => self.namespace(namespace),
            ast::Declaration::TSImportEqualsDeclaration(import) => self.import_equals(&path, import),
            _ => {}
        }
        vec![name.to_owned()]
    }

    fn augmentation(&mut self, block: &ast::TSExternalModuleDeclaration) {
        let mut inner = Self::new(self.source);
        block.body.iter().flat_map(|body| &body.body).for_each(|statement| inner.statement(statement));
        for path in inner.table.keys().filter(|path| !path.starts_with(EXPORTS)) {
            let target = path.split('.').fold(Reference::exports_of(&block.id.value), Reference::member);
            self.declare(AUGMENTED, Declaration::Link(target));
        }
    }

    fn namespace(&mut self, namespace: &ast::TSNamespaceDeclaration) {
        let path = self.path(&namespace.id.name);
        self.declare(&path, Declaration::Namespace);
        let outer = std::mem::replace(&mut self.namespace, path.into());
        match &namespace.body {
            ast::TSNamespaceDeclarationBody::TSNamespaceDeclaration(inner) => self.namespace(inner),
            ast::TSNamespaceDeclarationBody::TSModuleBlock(block) => {
                block.body.iter().for_each(|statement| self.statement(statement));
            }
        }
        self.namespace = outer;
    }

    fn variable(&mut self, variable: &ast::VariableDeclarator, constant: bool, start: u32) -> Vec<String> {
        if let ast::BindingPattern::BindingIdentifier(id) = &variable.id {
            let (annotation, value) = (variable.type_annotation.as_deref(), variable.init.as_ref());
            self.assign(
                &self.path(&id.name),
                Assignment { annotation, value, start, constant, on_instance: false },
            );
            return vec![id.name.to_string()];
        }
        if let ast::BindingPattern::ObjectPattern(pattern) = &variable.id
            && let Some(owner) = variable.init.as_ref().and_then(reference)
        {
            for property in &pattern.properties {
                if let ast::BindingPattern::BindingIdentifier(id) = &property.value
                    && let Some(key) = property.key.static_name()
                {
                    self.declare(&self.path(&id.name), Declaration::Link(owner.clone().member(&key)));
                }
            }
        }
        let names: Vec<_> =
            variable.id.get_binding_identifiers().iter().map(|id| id.name.to_string()).collect();
        for name in &names {
            self.assign(&self.path(name), Assignment::default());
        }
        names
    }

    fn assign(&mut self, path: &str, assignment: Assignment) {
        let Assignment { annotation, value, start, constant, on_instance } = assignment;
        let annotation =
            annotation.map(|it| self.annotation(&it.type_annotation)).or(self.documented_type(start));
        let untyped = annotation.is_none();
        match value.map(unwrapped) {
            Some(ast::Expression::FunctionExpression(function)) if untyped => {
                return self
                    .declare(path, Declaration::Function(self.function(function, start, on_instance)));
            }
            Some(ast::Expression::ArrowFunctionExpression(arrow)) if untyped => {
                return self.declare(path, Declaration::Function(self.arrow(arrow, start, on_instance)));
            }
            Some(ast::Expression::ClassExpression(class)) => return self.class(path, class, start),
            Some(ast::Expression::ObjectExpression(object)) => self.properties(path, object),
            Some(other) if untyped && !on_instance => {
                // A variable that can be reassigned is only a name for what `require` gave it.
                if let Some(target) = reference(other).filter(|target| constant || target.module.is_some()) {
                    self.declare(path, Declaration::Link(target));
                }
            }
            _ => {}
        }
        let value = value.map_or(Expression::Opaque, |value| self.expression(value));
        self.declare(path, Declaration::Variable(Variable { annotation, value, constant, on_instance }));
    }

    fn properties(&mut self, owner: &str, object: &ast::ObjectExpression) {
        for property in &object.properties {
            let ast::ObjectPropertyKind::ObjectProperty(property) = property else { continue };
            let Some(name) = property.key.static_name() else { continue };
            let value = (property.kind == ast::PropertyKind::Init).then_some(&property.value);
            let assignment =
                Assignment { value, start: property.span.start, constant: true, ..Assignment::default() };
            self.assign(&join(owner, &name), assignment);
        }
    }

    fn class(&mut self, path: &str, class: &ast::Class, start: u32) {
        let mut constructors = Vec::new();
        let mut public_constructor = true;
        for element in &class.body.body {
            let Some(name) = element.property_key().and_then(ast::PropertyKey::static_name) else { continue };
            let (member, start, on_instance) = (join(path, &name), element.span().start, !element.r#static());
            match element {
                ast::ClassElement::MethodDefinition(method) => match method.kind {
                    ast::MethodDefinitionKind::Constructor => {
                        public_constructor &=
                            matches!(method.accessibility, None | Some(ast::TSAccessibility::Public));
                        constructors.push(self.function(&method.value, start, false));
                    }
                    ast::MethodDefinitionKind::Set => {}
                    ast::MethodDefinitionKind::Get if !on_instance => {
                        self.assign(&member, Assignment::default())
                    }
                    _ => {
                        let function = self.function(&method.value, start, on_instance);
                        self.declare(&member, Declaration::Function(function));
                    }
                },
                ast::ClassElement::PropertyDefinition(field) => {
                    let (annotation, value) = (field.type_annotation.as_deref(), field.value.as_ref());
                    let constant = field.readonly;
                    self.assign(&member, Assignment { annotation, value, start, constant, on_instance });
                }
                _ => {}
            }
        }
        let base = class.heritage.as_ref().map(|heritage| {
            let arguments = self.arguments(heritage.type_arguments.as_deref());
            let name = |base: Reference| Form::Name(base, arguments);
            Type::new(
                self.text(heritage.expression.span()),
                reference(&heritage.expression).map_or(Form::Opaque, name),
            )
        });
        let mut generics = self.generics(class.type_parameters.as_deref());
        generics.extend(self.docs.get(&start).into_iter().flat_map(Doc::generics));
        let class = Class { generics, base, constructors, public_constructor, is_abstract: class.r#abstract };
        self.declare(path, Declaration::Class(class));
    }
}
