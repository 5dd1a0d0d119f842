//! Finds what a TypeScript or JavaScript module defines.

use std::iter::successors;
use std::mem;

use claimant_contract::{DefinitionKind, Import, Span};
use claimant_syntax::{Draft, MAX_NESTING, Node, Outline};

use super::exchange::{self, DEFAULT};
use super::notation::{FUNCTIONS, unwrapped};
use super::{literals, signature};

pub fn outline(program: Node<'_>) -> Outline<'_> {
    let mut reader = Reader::default();
    for statement in program.named_children() {
        if reader.statement(statement, "").is_none() {
            reader.outline.statements.push(statement);
        }
    }
    reader.apply_aliases();
    reader.outline.imports.extend(program.subtree().filter_map(exchange::unnamed_import));
    reader.outline
}

#[derive(Default)]
struct Reader<'a> {
    outline: Outline<'a>,
    /// Each name of this file that is exported by another, with that other.
    aliases: Vec<(String, String)>,
}

fn qualify(holder: &str, name: &str) -> String {
    if holder.is_empty() { name.to_owned() } else { format!("{holder}.{name}") }
}

fn has_room(name: &str) -> bool {
    name.matches('.').count() < MAX_NESTING
}

/// A draft of `body`, with the span and the docs of the statement or member `whole`.
fn draft<'a>(name: &str, kind: DefinitionKind, whole: Node<'a>, body: Node<'a>) -> Draft<'a> {
    let mut draft = Draft::new(name.to_owned(), kind, whole.span(), body);
    draft.definition.docs = signature::docs(whole);
    draft
}

impl<'a> Reader<'a> {
    /// Absent if the statement does more than define, import or export. `holder` is the namespace that it is in.
    fn statement(&mut self, whole: Node<'a>, holder: &str) -> Option<()> {
        match whole.kind() {
            "empty_statement" | "hash_bang_line" | "ambient_declaration" => {}
            "import_statement" => self.outline.imports.extend(exchange::imports(whole)?),
            "export_statement" => self.export(whole, holder)?,
            // Its body does not run on import.
            "if_statement" if is_main_guard(whole) => {}
            "expression_statement" => match whole.first_named()? {
                assignment if assignment.kind() == "assignment_expression" => {
                    self.common_export(assignment, whole)?
                }
                namespace => self.declaration(namespace, whole, holder)?,
            },
            _ => self.declaration(whole, whole, holder)?,
        }
        Some(())
    }

    fn export(&mut self, whole: Node<'a>, holder: &str) -> Option<()> {
        if let Some(imports) = exchange::imports(whole) {
            self.outline.imports.extend(imports);
        } else if let Some(clause) = whole.child_of_kind("export_clause") {
            self.aliases.extend(exchange::specifiers(clause));
        } else if let Some(declaration) = whole.child("declaration") {
            self.declaration(declaration, whole, holder)?;
            if let Some(name) = declaration.child("name").filter(|_| whole.has(DEFAULT)) {
                self.aliases.push((name.text().to_owned(), DEFAULT.to_owned()));
            }
        } else {
            self.exported_value(DEFAULT, whole.child("value").or_else(|| whole.first_named())?, whole);
        }
        Some(())
    }

    /// `exports.x = value` or `module.exports = value`, perhaps several in a chain.
    fn common_export(&mut self, first: Node<'a>, whole: Node<'a>) -> Option<()> {
        let is_assignment = |node: &Node| node.kind() == "assignment_expression";
        let chain: Vec<_> =
            successors(Some(first), |link| link.child("right")).take_while(is_assignment).collect();
        let names: Vec<_> =
            chain.iter().map(|link| exchange::exported_as(link.child("left")?)).collect::<Option<_>>()?;
        let (name, value) = (*names.last()?, unwrapped(chain.last()?.child("right")?));
        // Compilers declare every export like this before they set it.
        if value.text() == "void 0" {
            return Some(());
        }
        for &other in &names {
            self.aliases.push((name.to_owned(), other.to_owned()));
        }
        if name != DEFAULT {
            self.exported_value(name, value, whole);
            self.aliases.push((name.to_owned(), qualify(DEFAULT, name)));
        } else if value.kind() == "object" {
            self.exported_object(value, whole);
        } else {
            let passed_on =
                exchange::required_module(value).map(|from| Import { from, name: None, local: None });
            self.outline.imports.extend(passed_on);
            self.exported_value(DEFAULT, value, whole);
        }
        Some(())
    }

    /// `module.exports = { ... }`, whose entries are the module's own names.
    fn exported_object(&mut self, object: Node<'a>, whole: Node<'a>) {
        self.define(draft(DEFAULT, DefinitionKind::Constant, whole, object));
        for entry in object.named_children() {
            let Some((name, value)) = named_entry(entry) else {
                match entry.first_named().and_then(exchange::required_module) {
                    Some(from) => self.outline.imports.push(Import { from, name: None, local: None }),
                    None => self.outline.statements.push(entry),
                }
                continue;
            };
            self.exported_value(&name, value, entry);
            let uses_siblings = value.subtree().any(|node| node.kind() == "this");
            if let Some(draft) = self.outline.drafts.get_mut(&name).filter(|_| uses_siblings) {
                draft.definition.references.push(DEFAULT.to_owned());
            }
            self.aliases.push((name.clone(), qualify(DEFAULT, &name)));
        }
    }

    fn exported_value(&mut self, name: &str, value: Node<'a>, whole: Node<'a>) {
        let value = unwrapped(value);
        if matches!(value.kind(), "identifier" | "shorthand_property_identifier") {
            return self.aliases.push((value.text().to_owned(), name.to_owned()));
        }
        self.value(name, value, whole);
        if let Some(own) = value.child("name").filter(|_| name == DEFAULT) {
            self.aliases.push((name.to_owned(), own.text().to_owned()));
        }
    }

    fn declaration(&mut self, node: Node<'a>, whole: Node<'a>, holder: &str) -> Option<()> {
        let name = || Some(qualify(holder, node.child("name")?.text()));
        match node.kind() {
            "function_declaration"
            | "generator_function_declaration"
            | "function_signature"
            | "class_declaration"
            | "abstract_class_declaration" => self.value(&name()?, node, whole),
            "interface_declaration" | "type_alias_declaration" => {
                self.define(draft(&name()?, DefinitionKind::Type, whole, node));
            }
            "enum_declaration" => self.enumeration(&name()?, node, whole),
            "internal_module" | "module" => {
                let name = name().filter(|name| has_room(name))?;
                self.define(draft(&name, DefinitionKind::Constant, whole, node));
                for statement in node.child("body")?.named_children() {
                    self.statement(statement, &name);
                }
            }
            "lexical_declaration" | "variable_declaration" => {
                for declarator in node.named_children() {
                    self.variable(declarator, whole, holder)?;
                }
            }
            "ambient_declaration" => {}
            _ => return None,
        }
        Some(())
    }

    fn variable(&mut self, declarator: Node<'a>, whole: Node<'a>, holder: &str) -> Option<()> {
        let (pattern, value) = (declarator.child("name")?, declarator.child("value"));
        if let Some(imports) = value.and_then(|value| exchange::requirements(pattern, value)) {
            self.outline.imports.extend(imports);
        } else if let Some(value) = value.filter(|_| pattern.kind() == "identifier") {
            let name = qualify(holder, pattern.text());
            self.value(&name, value, whole);
            self.outline.drafts.get_mut(&name)?.interface.extend(declarator.child("type"));
        } else {
            let mut parts = vec![pattern];
            while let Some(part) = parts.pop() {
                if matches!(part.kind(), "identifier" | "shorthand_property_identifier_pattern") {
                    self.define(draft(
                        &qualify(holder, part.text()),
                        DefinitionKind::Constant,
                        whole,
                        declarator,
                    ));
                }
                parts.extend(part.named_children().filter(|inner| !matches!(inner.field(), "key" | "right")));
            }
        }
        Some(())
    }

    /// Defines `name` as a function, a class or a constant, whichever `written` is.
    fn value(&mut self, name: &str, written: Node<'a>, whole: Node<'a>) {
        let value = unwrapped(written);
        if is_function(value) {
            return self.function(draft(name, DefinitionKind::Function, whole, written), value);
        }
        if matches!(value.kind(), "class" | "class_declaration" | "abstract_class_declaration") {
            return self.class(name, value, whole);
        }
        self.define(Draft { value: Some(value), ..draft(name, DefinitionKind::Constant, whole, written) });
        if value.kind() == "object" {
            self.methods(name, value);
        }
    }

    fn function(&mut self, mut draft: Draft<'a>, function: Node<'a>) {
        signature::declare(&mut draft, function);
        if function.child("body").is_none() {
            draft.body.clear();
        }
        self.define(draft);
    }

    /// The functions in an object literal, at any depth.
    fn methods(&mut self, holder: &str, object: Node<'a>) {
        for entry in object.named_children().filter(|_| has_room(holder)) {
            let Some((key, value)) = named_entry(entry) else { continue };
            let name = qualify(holder, &key);
            match unwrapped(value) {
                inner if is_function(inner) => self.value(&name, value, entry),
                inner if inner.kind() == "object" && inner.subtree().any(is_function) => {
                    self.value(&name, value, entry)
                }
                inner if inner.kind().ends_with("identifier") => {
                    self.aliases.push((inner.text().to_owned(), name))
                }
                _ => {}
            }
        }
    }

    fn class(&mut self, name: &str, class: Node<'a>, whole: Node<'a>) {
        let members: Vec<_> = class.child("body").into_iter().flat_map(Node::named_children).collect();
        let mut own = draft(name, DefinitionKind::Class, whole, class);
        own.body.extend(whole.children().filter(|part| whole != class && part.kind() == "decorator"));
        own.definition.signature = "()".to_owned();
        for &member in &members {
            match member.child("name").map(Node::text) {
                Some("constructor") => signature::declare(&mut own, member),
                _ => own.interface.extend(member.child("type")),
            }
        }
        self.define(own);
        for member in members.into_iter().filter(|_| has_room(name)) {
            if let Some(key) = member.child("name").and_then(literals::key).filter(|key| key != "constructor")
            {
                self.member(&qualify(name, &key), member);
            }
        }
    }

    fn member(&mut self, name: &str, member: Node<'a>) {
        let value = member.child("value").map_or(member, unwrapped);
        let is_static = member.has("static") || member.has("static get");
        if is_function(value) {
            let before = successors(member.previous(), |node| node.previous());
            let decorators: Vec<_> = before.take_while(|node| node.kind() == "decorator").collect();
            let kind = if is_static { DefinitionKind::Function } else { DefinitionKind::Method };
            let mut method = draft(name, kind, *decorators.last().unwrap_or(&member), member);
            method.definition.span.end_line = member.span().end_line;
            method.body.extend(decorators);
            self.function(method, value);
        } else if is_static && value != member {
            self.value(name, value, member);
        }
    }

    fn enumeration(&mut self, name: &str, node: Node<'a>, whole: Node<'a>) {
        self.define(draft(name, DefinitionKind::Type, whole, node));
        for member in node.child("body").into_iter().flat_map(Node::named_children) {
            if let Some(key) = literals::key(member.child("name").unwrap_or(member)) {
                self.define(draft(&qualify(name, &key), DefinitionKind::Constant, member, member));
            }
        }
    }

    /// Declarations of one name are one definition: overloads, accessors, a value and its type or namespace.
    fn define(&mut self, later: Draft<'a>) {
        let Some(slot) = self.outline.drafts.get_mut(&later.definition.name) else {
            self.outline.drafts.insert(later.definition.name.clone(), later);
            return;
        };
        let earlier = mem::take(slot);
        let (first, last) = (earlier.definition.span, later.definition.span);
        let is_type = |draft: &Draft| draft.definition.kind == DefinitionKind::Type;
        let is_overload = earlier.body.is_empty();
        let docs = earlier.definition.docs.clone().filter(|_| is_overload);
        let later_leads = is_overload || (is_type(&earlier) && !is_type(&later));
        let (mut kept, mut other) = if later_leads { (later, earlier) } else { (earlier, later) };
        if is_type(&other) && !is_type(&kept) {
            other.interface.append(&mut other.body);
        }
        kept.absorb(other);
        kept.definition.docs = docs.or(kept.definition.docs);
        if is_overload {
            kept.definition.span = Span { line: first.line, end_line: last.end_line };
        }
        *slot = kept;
    }

    /// An exported name stands for one of the file's definitions, or passes on one of its imports.
    fn apply_aliases(&mut self) {
        for (name, alias) in mem::take(&mut self.aliases).into_iter().filter(|(name, alias)| name != alias) {
            let Outline { drafts, imports, .. } = &mut self.outline;
            let is_known = |draft: &&mut Draft| draft.definition.aliases.contains(&name);
            let draft = if drafts.contains_key(&name) {
                drafts.get_mut(&name)
            } else {
                drafts.values_mut().find(is_known)
            };
            if let Some(draft) = draft {
                draft.definition.aliases.push(alias);
            } else {
                let same = imports.iter().filter(|import| import.local.as_ref() == Some(&name));
                let passed_on: Vec<_> =
                    same.map(|import| Import { local: Some(alias.clone()), ..import.clone() }).collect();
                imports.extend(passed_on);
            }
        }
    }
}

fn is_function(node: Node) -> bool {
    FUNCTIONS.contains(&node.kind())
        || matches!(node.kind(), "function_signature" | "method_signature" | "abstract_method_signature")
}

/// The key and the value of an entry in an object literal, unless it is computed or spread.
fn named_entry(entry: Node<'_>) -> Option<(String, Node<'_>)> {
    let key = entry.child("key").or_else(|| entry.child("name")).unwrap_or(entry);
    Some((literals::key(key)?, entry.child("value").unwrap_or(entry)))
}

fn is_main_guard(statement: Node) -> bool {
    let condition =
        statement.child("condition").map(|condition| unwrapped(condition).text().replace(' ', ""));
    matches!(condition.as_deref(), Some("require.main===module" | "import.meta.main"))
        && statement.child("alternative").is_none()
}
