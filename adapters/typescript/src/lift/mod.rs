//! A TypeScript or JavaScript file in the intermediate form. It is parsed by what also compiles it for the runner.

mod body;
mod builtins;
mod changes;
mod expressions;
mod uses;

use claimant_contract::{Code, Doubt, Global, GlobalKind, LiftedFile, Role, Use};
use oxc::allocator::Allocator;
use oxc::ast::AstKind;
use oxc::ast::ast::{BindingIdentifier, Expression, IdentifierReference, VariableDeclarator};
use oxc::parser::{ParseOptions, Parser};
use oxc::semantic::{AstNode, NodeId, Semantic, SemanticBuilder, SymbolId};
use oxc::span::{GetSpan, SourceType, Span};

pub use self::builtins::builtin;

/// Deeper code is not lifted.
const MAX_DEPTH: usize = 120;

struct File<'s, 'a> {
    semantic: &'s Semantic<'a>,
    /// In source order, each before those inside it.
    nodes: Vec<&'s AstNode<'a>>,
}

pub fn lift(path: &str, source: &str) -> Option<LiftedFile> {
    if crate::syntax::nesting::too_deep(path.as_ref(), source).is_some() {
        return None;
    }
    let allocator = Allocator::default();
    let options = ParseOptions { allow_return_outside_function: true, ..ParseOptions::default() };
    let parsed =
        Parser::new(&allocator, source, SourceType::from_path(path).ok()?).with_options(options).parse();
    if parsed.diagnostics.errors().next().is_some() {
        return None;
    }
    let semantic = SemanticBuilder::new().with_build_nodes(true).build(&parsed.program).semantic;
    let file = File { semantic: &semantic, nodes: semantic.nodes().iter().collect() };
    let mut lifted = file.survey();
    for (at, node) in file.nodes.iter().enumerate() {
        for (name, mut global) in file.define(at, node) {
            if lifted.globals.contains_key(&name) {
                global.doubt = Some(Doubt::unsure("is bound more than once"));
            }
            lifted.globals.insert(name, global);
        }
    }
    Some(lifted)
}

impl<'s, 'a> File<'s, 'a> {
    fn parent(&self, node: NodeId) -> AstKind<'a> {
        self.semantic.nodes().parent_kind(node)
    }

    fn ancestors(&self, node: NodeId) -> impl Iterator<Item = AstKind<'a>> + use<'s, 'a> {
        self.semantic.nodes().ancestor_kinds(node)
    }

    fn is_in_function(&self, node: NodeId) -> bool {
        self.ancestors(node).any(|kind| {
            matches!(kind, AstKind::Function(_) | AstKind::ArrowFunctionExpression(_) | AstKind::Class(_))
        })
    }

    /// The node at this position, and those inside it.
    fn subtree(&self, at: usize) -> &[&'s AstNode<'a>] {
        let is_inside = |node: &&&AstNode| self.semantic.nodes().parent_id(node.id()) >= self.nodes[at].id();
        &self.nodes[at..=at + self.nodes[at + 1..].iter().take_while(is_inside).count()]
    }

    /// The variable that the name means, unless it is a top-level or global one.
    fn local(&self, name: &IdentifierReference<'_>) -> Option<SymbolId> {
        let scoping = self.semantic.scoping();
        scoping
            .get_reference(name.reference_id())
            .symbol_id()
            .filter(|&symbol| scoping.symbol_scope_id(symbol) != scoping.root_scope_id())
    }

    /// The names of `a.b.c`, if `a` is not local.
    fn global_path(&self, expression: &Expression<'_>) -> Option<Vec<String>> {
        let (mut path, mut part) = (Vec::new(), expression.get_inner_expression());
        while let Expression::StaticMemberExpression(member) = part {
            path.insert(0, member.property.name.to_string());
            part = member.object.get_inner_expression();
        }
        let Expression::Identifier(root) = part else { return None };
        self.local(root).is_none().then(|| [root.name.to_string()].into_iter().chain(path).collect())
    }

    /// The top-level names that the node binds.
    fn define(&self, at: usize, node: &AstNode<'a>) -> Vec<(String, Global)> {
        let alias = |uses| Global { kind: GlobalKind::Computed, uses, doubt: None };
        let one = |id: &BindingIdentifier<'_>, kind: &dyn Fn() -> GlobalKind| vec![self.global(at, id, kind)];
        match node.kind() {
            AstKind::Function(_)
            | AstKind::Class(_)
            | AstKind::VariableDeclarator(_)
            | AstKind::TSEnumDeclaration(_)
                if self.is_in_function(node.id()) =>
            {
                Vec::new()
            }
            AstKind::Function(function)
                if function.is_declaration()
                    && let (Some(id), Some(body)) = (&function.id, &function.body) =>
            {
                one(id, &|| GlobalKind::Function(self.function(function, body)))
            }
            AstKind::Class(class)
                if class.is_declaration()
                    && let Some(id) = &class.id =>
            {
                one(id, &|| GlobalKind::Class)
            }
            AstKind::TSEnumDeclaration(declaration) => one(&declaration.id, &|| GlobalKind::Table),
            AstKind::VariableDeclarator(declarator) => {
                let is_top_level = |id: &&BindingIdentifier<'_>| {
                    self.semantic.scoping().symbol_scope_id(id.symbol_id())
                        == self.semantic.scoping().root_scope_id()
                };
                let ids = declarator.id.get_binding_identifiers().into_iter().filter(is_top_level);
                ids.map(|id| self.global(at, id, &|| self.initialized(declarator))).collect()
            }
            AstKind::ExportSpecifier(export)
                if export.local.name() != export.exported.name()
                    && matches!(self.parent(node.id()), AstKind::ExportNamedDeclaration(_)) =>
            {
                let used = Use {
                    path: vec![export.local.name().to_string()],
                    role: Role::Called,
                    harmless_member: false,
                };
                vec![(export.exported.name().to_string(), alias(vec![used]))]
            }
            AstKind::ExportDefaultDeclaration(export) if export.declaration.is_expression() => {
                let (uses, doubt) = self.uses(at);
                vec![("default".to_owned(), Global { doubt, ..alias(uses) })]
            }
            AstKind::AssignmentExpression(assignment)
                if let Some(name) = self.own_export(&assignment.left) =>
            {
                let is_late = self.is_in_function(node.id());
                let late =
                    Global { doubt: Some(Doubt::impure("is rebound by a function")), ..alias(Vec::new()) };
                is_late.then(|| (name.to_owned(), late)).into_iter().collect()
            }
            _ => Vec::new(),
        }
    }

    fn global(
        &self,
        at: usize,
        id: &BindingIdentifier<'_>,
        kind: &dyn Fn() -> GlobalKind,
    ) -> (String, Global) {
        let node = self.nodes[at].id();
        if self.subtree(at).iter().any(|inner| self.ancestors(inner.id()).nth(MAX_DEPTH).is_some()) {
            let doubt = Some(Doubt::unsure("is nested too deeply"));
            return (id.name.to_string(), Global { kind: GlobalKind::Computed, uses: Vec::new(), doubt });
        }
        let is_unconditional = self.ancestors(node).all(|ancestor| {
            use AstKind::*;
            matches!(
                ancestor,
                Program(_) | VariableDeclaration(_) | ExportDeclaration(_) | ExportDefaultDeclaration(_)
            )
        });
        let kind = kind();
        let (uses, mut doubt) =
            if matches!(kind, GlobalKind::Import { .. }) { Default::default() } else { self.uses(at) };
        if self.semantic.scoping().symbol_is_mutated(id.symbol_id()) {
            doubt = Some(Doubt::impure("is reassigned"));
        } else if !is_unconditional {
            doubt = Some(Doubt::unsure("is bound conditionally"));
        }
        (id.name.to_string(), Global { kind, uses, doubt })
    }

    fn initialized(&self, declarator: &VariableDeclarator<'a>) -> GlobalKind {
        let Some(value) = declarator.init.as_ref().map(Expression::get_inner_expression) else {
            return GlobalKind::Computed;
        };
        match value {
            Expression::CallExpression(call) if call.is_require_call() => {
                GlobalKind::Import { renamed: true }
            }
            _ if !declarator.id.is_binding_identifier() => GlobalKind::Computed,
            Expression::FunctionExpression(function) if let Some(body) = &function.body => {
                GlobalKind::Function(self.function(function, body))
            }
            Expression::ArrowFunctionExpression(arrow) => GlobalKind::Function(self.arrow(arrow)),
            Expression::ArrayExpression(_) | Expression::ObjectExpression(_) => GlobalKind::Table,
            _ if let Some(Code::Literal(literal)) = expressions::literal(value) => {
                GlobalKind::Literal(literal)
            }
            _ => GlobalKind::Computed,
        }
    }

    /// The node with what leaves its value as it is around it: brackets, and assertions of type.
    fn outermost(&self, mut node: NodeId) -> (NodeId, Span) {
        use AstKind::*;
        while let ParenthesizedExpression(_)
        | TSAsExpression(_)
        | TSSatisfiesExpression(_)
        | TSNonNullExpression(_)
        | TSTypeAssertion(_)
        | ChainExpression(_) = self.parent(node)
        {
            node = self.semantic.nodes().parent_id(node);
        }
        (node, self.semantic.nodes().kind(node).span())
    }
}
