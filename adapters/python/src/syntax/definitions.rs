//! Finds what a Python module defines and imports.

use std::iter::successors;
use std::mem;

use claimant_contract::{DefinitionKind, Docs, Import, Span};
use claimant_syntax::{Draft, MAX_NESTING, Node, Outline, dedent};

use super::notation::docstring;
use super::{literals, registries, signature};

/// An assignment to more names than this is taken as a statement, rather than hashed once for each.
const MAX_TARGETS: usize = 256;

pub fn outline(module: Node<'_>) -> Outline<'_> {
    let mut reader = Reader::default();
    for statement in module.named_children() {
        if !reader.statement(statement, Context::default()) && !is_main_guard(statement) {
            reader.outline.statements.push(statement);
        }
    }
    // The module's own imports come before those inside its functions.
    let mut statements: Vec<_> = module.subtree().filter(|&node| is_import(node)).collect();
    statements
        .sort_by_key(|statement| statement.ancestors().any(|outer| outer.kind() == "function_definition"));
    reader.outline.imports = statements.into_iter().flat_map(imports).collect();
    reader.outline
}

/// What the class that is defined there extends, without type arguments.
pub fn bases(module: Node<'_>, class: Span) -> Vec<String> {
    let own =
        module.subtree().find(|node| node.kind() == "class_definition" && node.span().line >= class.line);
    let bases = own.and_then(|own| own.child("superclasses")).into_iter().flat_map(Node::named_children);
    let bases = bases.filter(|base| base.kind() != "keyword_argument");
    bases.map(|base| base.child("value").unwrap_or(base).text().to_owned()).collect()
}

#[derive(Default)]
struct Reader<'a> {
    outline: Outline<'a>,
    /// Overloads that wait for their implementation.
    overloaded: Vec<String>,
}

#[derive(Clone, Copy, Default)]
struct Context<'c> {
    /// The name of the class that the code is in, if any.
    class: Option<&'c str>,
    /// Whether the code is under an `if` or a `try`, and so may not run.
    conditional: bool,
    depth: usize,
}

impl Context<'_> {
    fn qualify(self, name: &str) -> String {
        self.class.map_or_else(|| name.to_owned(), |class| format!("{class}.{name}"))
    }
}

impl<'a> Reader<'a> {
    /// Whether the statement does nothing but define or import.
    fn statement(&mut self, node: Node<'a>, context: Context) -> bool {
        if context.depth > MAX_NESTING {
            return false;
        }
        match node.kind() {
            "function_definition" | "class_definition" | "decorated_definition" => {
                self.definition(node, context).is_some()
            }
            "expression_statement" => {
                docstring(node).is_some()
                    || node.first_named().is_some_and(|inner| self.assignment(inner, context))
            }
            "type_alias_statement" => self.type_alias(node, context).is_some(),
            "if_statement" | "try_statement" | "with_statement" if !is_main_guard(node) => {
                self.branches(node, Context { conditional: true, depth: context.depth + 1, ..context });
                false
            }
            kind => is_import(node) || matches!(kind, "pass_statement" | "future_import_statement"),
        }
    }

    fn branches(&mut self, compound: Node<'a>, context: Context) {
        let block_of =
            |part: Node<'a>| if part.kind() == "block" { Some(part) } else { part.child_of_kind("block") };
        for statement in compound.children().filter_map(block_of).flat_map(Node::named_children) {
            if self.statement(statement, context) && !is_import(statement) {
                self.outline.omitted.push(statement);
            }
        }
    }

    fn definition(&mut self, whole: Node<'a>, context: Context) -> Option<()> {
        let node = whole.child("definition").unwrap_or(whole);
        let (name, body) = (context.qualify(node.child("name")?.text()), node.child("body")?);
        let decorators: Vec<_> =
            whole.children().filter(|part| part.kind() == "decorator").map(callee).collect();
        let is_decorated =
            |name| decorators.iter().any(|decorator| decorator.rsplit('.').next() == Some(name));
        let mut draft = Draft::new(name.clone(), DefinitionKind::Function, whole.span(), whole);
        draft.definition.docs = docs(body);
        decorators.iter().for_each(|decorator| self.register(&name, decorator));
        if node.kind() == "class_definition" {
            self.class(draft, body, context);
            return Some(());
        }
        let is_bound = is_decorated("classmethod") || name.ends_with(".__new__");
        if context.class.is_some() && !is_bound && !is_decorated("staticmethod") {
            draft.definition.kind = DefinitionKind::Method;
        }
        signature::declare(&mut draft, node, usize::from(is_bound));
        for (owner, role) in decorators.iter().filter_map(|decorator| decorator.split_once('.')) {
            let Some(owner) = self.outline.drafts.get_mut(&context.qualify(owner)) else { continue };
            // An accessor is part of its property, and a registered implementation part of what dispatches to it.
            if owner.definition.name == name && matches!(role, "setter" | "deleter") {
                owner.definition.span.end_line = whole.span().end_line;
                owner.absorb(draft);
                return Some(());
            } else if role == "register" {
                owner.body.push(whole);
            }
        }
        if is_decorated("overload") {
            draft.body.clear();
        }
        let extends_overloads = self.overloaded.contains(&name);
        self.overloaded.retain(|waiting| *waiting != name);
        self.overloaded.extend(is_decorated("overload").then_some(name));
        self.define(draft, context.conditional || extends_overloads, context);
        Some(())
    }

    /// Makes each table that the decorator fills refer to the definition `name`.
    fn register(&mut self, name: &str, decorator: &str) {
        let code = self.outline.drafts.get(decorator).map(|draft| draft.body.clone()).unwrap_or_default();
        for table in code.into_iter().flat_map(registries::filled_by) {
            if let Some(table) = self.outline.drafts.get_mut(table) {
                table.definition.references.push(name.to_owned());
            }
        }
    }

    fn class(&mut self, mut draft: Draft<'a>, body: Node<'a>, context: Context) {
        draft.definition.kind = DefinitionKind::Class;
        let functions = body.named_children().map(|member| member.child("definition").unwrap_or(member));
        match functions
            .filter(|member| member.child("name").is_some_and(|name| name.text() == "__init__"))
            .last()
        {
            Some(constructor) => signature::declare(&mut draft, constructor, 1),
            None => signature::declare_fields(&mut draft, body),
        }
        let name = draft.definition.name.clone();
        self.define(draft, context.conditional, context);
        for member in body.named_children() {
            self.statement(member, Context { class: Some(&name), depth: context.depth + 1, ..context });
        }
    }

    /// The last definition of a name wins. If `shared`, the earlier ones still count in its hashes.
    fn define(&mut self, mut draft: Draft<'a>, shared: bool, context: Context) {
        let name = draft.definition.name.clone();
        let Some(earlier) = self.outline.drafts.get_mut(&name).map(mem::take) else {
            self.outline.drafts.insert(name, draft);
            return;
        };
        if shared {
            draft.absorb(earlier);
        } else {
            if earlier.definition.kind == DefinitionKind::Class {
                let members = format!("{name}.");
                self.outline.drafts.retain(|other, _| !other.starts_with(&members));
            }
            // Other top-level code may have taken hold of it before it was replaced.
            self.outline.statements.extend(earlier.body.into_iter().filter(|_| context.class.is_none()));
        }
        self.outline.drafts.insert(name, draft);
    }

    /// Whether the expression is an assignment to nothing but names.
    fn assignment(&mut self, first: Node<'a>, context: Context) -> bool {
        let is_assignment = |node: &Node| matches!(node.kind(), "assignment" | "augmented_assignment");
        let chain: Vec<_> =
            successors(Some(first), |link| link.child("right")).take_while(is_assignment).collect();
        let Some(value) = chain.last().and_then(|last| last.child("right")) else { return false };
        let targets = chain.iter().filter_map(|link| link.child("left")).flat_map(Node::subtree);
        let parts: Vec<_> =
            targets.filter(|part| part.is_named() && !part.kind().contains("pattern")).collect();
        if parts.len() > MAX_TARGETS || parts.iter().any(|part| part.kind() != "identifier") {
            return false;
        }
        let value = successors(Some(value), |&group| ungrouped(group)).last().unwrap_or(value);
        let is_lambda = value.kind() == "lambda";
        if context.class.is_some() && first.child("type").is_some() && !is_lambda {
            return true;
        }
        for target in parts {
            let name = context.qualify(target.text());
            let mut draft = Draft::new(name.clone(), DefinitionKind::Constant, first.span(), first);
            draft.interface.extend(first.child("type"));
            draft.definition.docs = first.parent().and_then(Node::next).and_then(docs_in);
            if is_lambda {
                draft.definition.kind =
                    context.class.map_or(DefinitionKind::Function, |_| DefinitionKind::Method);
                signature::declare(&mut draft, value, 0);
            } else if target.parent_kind() == "assignment" {
                draft.value = Some(value);
            }
            match self.outline.drafts.get_mut(&name) {
                // `f = cache(f)` leaves `f` a function.
                Some(earlier) if !is_lambda && earlier.definition.kind != DefinitionKind::Constant => {
                    earlier.absorb(draft)
                }
                _ => self.define(draft, true, context),
            }
        }
        true
    }

    fn type_alias(&mut self, node: Node<'a>, context: Context) -> Option<()> {
        // The grammar also takes `type(x).y = z` for an alias.
        let name = node.child("left").filter(|left| !left.text().starts_with('('))?;
        let name = name.subtree().find(|part| part.kind() == "identifier")?;
        let draft = Draft::new(context.qualify(name.text()), DefinitionKind::Type, node.span(), node);
        self.define(draft, context.conditional, context);
        Some(())
    }
}

fn ungrouped(node: Node<'_>) -> Option<Node<'_>> {
    node.first_named().filter(|_| node.kind() == "parenthesized_expression")
}

/// A decorator's dotted name, without its arguments.
fn callee(decorator: Node<'_>) -> &str {
    decorator.first_named().map_or("", |expression| expression.child("function").unwrap_or(expression).text())
}

fn docs(body: Node) -> Option<Docs> {
    docs_in(body.first_named()?)
}

pub fn docs_in(statement: Node) -> Option<Docs> {
    let string = docstring(statement)?;
    let text = literals::contents(string)?;
    // Only the escapes that stand for no line break are read, so that lines stay where they are.
    let text = if literals::prefix(string).contains('r') {
        text.to_owned()
    } else {
        let parts = text.split(r"\\").map(|part| part.replace(r#"\""#, "\"").replace(r"\'", "'"));
        parts.collect::<Vec<_>>().join(r"\")
    };
    dedent(text.split('\n'), string.span().line)
}

/// Whether this is `if __name__ == "__main__":`, which does not run on import.
fn is_main_guard(statement: Node) -> bool {
    statement.child("condition").is_some_and(|condition| {
        let text = condition.text().replace(['"', '\'', ' ', '(', ')'], "");
        matches!(text.as_str(), "__name__==__main__" | "__main__==__name__")
            && statement.child("alternative").is_none()
    })
}

pub fn is_import(node: Node) -> bool {
    matches!(node.kind(), "import_statement" | "import_from_statement")
}

pub fn imports(statement: Node) -> Vec<Import> {
    let spelled = |node: Node| node.text().replace([' ', '\t', '\\', '\n'], "");
    let module = statement.child("module_name").map(spelled);
    if statement.has("wildcard_import") {
        return module.map(|from| Import { from, name: None, local: None }).into_iter().collect();
    }
    let import = |item: Node| {
        let (name, alias) = (spelled(item.child("name").unwrap_or(item)), item.child("alias").map(spelled));
        match (&module, alias) {
            (Some(module), alias) => {
                Import { from: module.clone(), local: alias.or_else(|| Some(name.clone())), name: Some(name) }
            }
            (None, Some(alias)) => Import { from: name, name: None, local: Some(alias) },
            // `import a.b` binds `a`.
            (None, None) => {
                let package = name.split('.').next().unwrap_or_default().to_owned();
                Import { from: package.clone(), name: None, local: Some(package) }
            }
        }
    };
    statement.children().filter(|item| item.field() == "name").map(import).collect()
}
