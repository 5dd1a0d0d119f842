//! A file's definitions as an adapter finds them, before they are hashed.

use claimant_contract::{Definition, DefinitionKind, Docs, FileIndex, Import, Span, Value};
use foldhash::{HashMap, HashSet};
use indexmap::IndexMap;

use crate::form::{Code, Digest, MAX_CONSTANTS, Subject, Uses};
use crate::{Node, Notation, Tree};

/// Definitions nested deeper than this get no key. They still count in the form of what holds them.
pub const MAX_NESTING: usize = 16;

#[derive(Default)]
pub struct Draft<'a> {
    /// Complete but for its hashes and what it uses.
    pub definition: Definition,
    /// What `form` hashes.
    pub body: Vec<Node<'a>>,
    /// What `sig` hashes.
    pub interface: Vec<Node<'a>>,
    /// The expression that a constant is bound to.
    pub value: Option<Node<'a>>,
}

impl<'a> Draft<'a> {
    pub fn new(name: String, kind: DefinitionKind, span: Span, body: Node<'a>) -> Self {
        Self {
            definition: Definition { name, kind, span, ..Definition::default() },
            body: vec![body],
            ..Self::default()
        }
    }

    /// Takes in the code of another definition of the same name.
    pub fn absorb(&mut self, other: Self) {
        self.body.extend(other.body);
        self.body.sort_by_key(|node| node.id());
        self.interface.extend(other.interface);
        self.interface.sort_by_key(|node| node.id());
        self.definition.docs = self.definition.docs.take().or(other.definition.docs);
        self.definition.references.extend(other.definition.references);
    }
}

#[derive(Default)]
pub struct Outline<'a> {
    /// By name.
    pub drafts: IndexMap<String, Draft<'a>>,
    pub imports: Vec<Import>,
    /// The top-level code that defines nothing.
    pub statements: Vec<Node<'a>>,
    /// The parts of `statements` that are definitions.
    pub omitted: Vec<Node<'a>>,
}

impl<'a> Outline<'a> {
    pub fn finish(mut self, notation: &'a impl Notation, tree: &Tree) -> FileIndex {
        let named = self.constant_values(notation);
        let none = HashSet::default();
        let mut definitions: Vec<_> =
            self.drafts.into_values().map(|draft| complete(notation, draft, &named, &none)).collect();
        self.statements.sort_by_key(|node| node.id());
        if let (Some(first), Some(last)) = (self.statements.first(), self.statements.last()) {
            let span = Span { line: first.span().line, end_line: last.span().end_line };
            let draft = Draft::new(String::new(), DefinitionKind::Statements, span, *first);
            let omitted = self.omitted.iter().map(|node| node.id()).collect();
            definitions.push(complete(notation, Draft { body: self.statements, ..draft }, &named, &omitted));
        }
        FileIndex { definitions, imports: self.imports, syntax_error: tree.first_error() }
    }

    /// Much quicker, since it reads no definition's code.
    pub fn without_hashes(self, tree: &Tree) -> FileIndex {
        let definitions = self.drafts.into_values().map(|draft| draft.definition).collect();
        FileIndex { definitions, imports: self.imports, syntax_error: tree.first_error() }
    }

    fn constant_values(&self, notation: &'a impl Notation) -> HashMap<String, Value> {
        let mut named = HashMap::default();
        for (name, draft) in &self.drafts {
            let value = draft.value.and_then(|node| Code::new(notation, node).value(&named));
            named.extend(value.map(|value| (name.clone(), value)));
        }
        named
    }
}

fn complete<'a>(
    notation: &'a impl Notation,
    draft: Draft<'a>,
    named: &HashMap<String, Value>,
    omitted: &HashSet<usize>,
) -> Definition {
    let Draft { mut definition, body, interface, .. } = draft;
    let member = definition.name.rsplit_once('.').map(|(_, name)| name);
    let name = member.unwrap_or(&definition.name);
    let mut uses = Uses { references: definition.references.drain(..).collect(), ..Uses::default() };
    let mut read = |nodes: &[Node<'a>], subject: Subject| {
        let mut digest = Digest::default();
        for &node in nodes {
            let code = Code::new(notation, node);
            code.hash(subject, &mut digest);
            code.collect(subject, named, &mut uses);
        }
        digest.finish()
    };
    let annotations_count = definition.kind == DefinitionKind::Type;
    let subject = Subject { name, is_member: member.is_some(), annotations_count, omitted };
    let form = read(&body, subject);
    // A parameter may share its function's name, and is still told by its own.
    let sig = read(&interface, Subject { name: "", annotations_count: true, ..subject });
    Definition {
        form,
        sig,
        references: uses.references.into_iter().collect(),
        constants: uses.constants.into_iter().collect(),
        patterns: uses.patterns.into_iter().take(MAX_CONSTANTS).collect(),
        ..definition
    }
}

/// Docs from text that starts on `line`, after its opening mark. Blank lines at either end are dropped.
pub fn dedent<'a>(lines: impl IntoIterator<Item = &'a str>, line: u32) -> Option<Docs> {
    let mut lines: Vec<&str> = lines.into_iter().map(str::trim_end).collect();
    let indent = |text: &str| text.len() - text.trim_start_matches([' ', '\t']).len();
    let (first, rest) = lines.split_first_mut()?;
    let common = rest.iter().filter(|text| !text.is_empty()).map(|text| indent(text)).min().unwrap_or(0);
    *first = first.trim_start();
    rest.iter_mut().for_each(|text| *text = text.get(common..).unwrap_or_default());
    let blank = lines.iter().position(|text| !text.is_empty())?;
    Some(Docs { text: lines[blank..].join("\n").trim_end().to_owned(), line: line + blank as u32 })
}

/// Code as one line, for display.
pub fn one_line(node: Node) -> String {
    node.text().lines().map(str::trim).collect::<Vec<_>>().join(" ")
}
