//! Reads a piece of code for its hash, the names that it uses and the constants in it.

use claimant_contract::Value;
use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;

use crate::scopes::Scopes;
use crate::{Node, Notation, Operation, Shape, fold};

/// The most constants, and the most patterns, that a definition or a reach lists.
pub(crate) const MAX_CONSTANTS: usize = 256;

/// What comes next in a digest.
#[derive(Clone, Copy)]
pub(crate) enum Tag {
    Part,
    Open,
    Close,
    Atom,
    Literal,
    Local,
    Free,
    Own,
}

/// A sequence of tagged texts, of which no two have the same bytes.
#[derive(Default)]
pub(crate) struct Digest(Vec<u8>);

impl Digest {
    pub fn add(&mut self, tag: Tag, text: impl AsRef<[u8]>) {
        self.0.push(tag as u8);
        self.0.extend((text.as_ref().len() as u32).to_le_bytes());
        self.0.extend(text.as_ref());
    }

    pub fn add_number(&mut self, tag: Tag, number: usize) {
        self.add(tag, (number as u32).to_le_bytes());
    }

    /// Spelled out here, since records outlive any library's way of printing or hashing a value.
    fn add_value(&mut self, value: &Value) {
        let (kind, bytes): (&str, Vec<u8>) = match value {
            Value::Int(int) => ("int", int.to_signed_bytes_le()),
            Value::Float(float) => ("float", float.0.to_le_bytes().into()),
            Value::Str(text) => ("str", text.iter().flat_map(|point| point.to_le_bytes()).collect()),
            Value::Bytes(bytes) => ("bytes", bytes.to_vec()),
            Value::As(held) => {
                self.add_value(&held.value);
                (&held.flavor, Vec::new())
            }
            other => ("other", format!("{other:?}").into()),
        };
        self.add(Tag::Literal, kind);
        self.add(Tag::Literal, bytes);
    }

    pub fn finish(&self) -> String {
        blake3::hash(&self.0).to_hex()[..32].to_owned()
    }
}

/// A piece of code, with the shape of each node and the meaning of each name worked out.
pub(crate) struct Code<'a, D> {
    notation: &'a D,
    root: Node<'a>,
    shapes: Vec<Shape<'a>>,
    scopes: Scopes<'a>,
}

/// The definition that some code belongs to.
#[derive(Clone, Copy)]
pub(crate) struct Subject<'a> {
    /// The last part of its name.
    pub name: &'a str,
    /// Whether it is inside a class or an object, where its bare name means something else.
    pub is_member: bool,
    pub annotations_count: bool,
    /// The ids of nodes that are other definitions' to hash.
    pub omitted: &'a HashSet<usize>,
}

#[derive(Default)]
pub(crate) struct Uses {
    pub references: IndexSet<String>,
    pub constants: IndexSet<Value>,
    pub patterns: IndexSet<String>,
}

impl<'a, D: Notation> Code<'a, D> {
    pub fn new(notation: &'a D, root: Node<'a>) -> Self {
        let shapes: Vec<_> = root.subtree().map(|node| notation.shape(node)).collect();
        let is_name = |node: Node| matches!(shapes[node.id() - root.id()], Shape::Name | Shape::Shorthand);
        Self { notation, root, scopes: Scopes::of(notation, root, is_name), shapes }
    }

    fn shape(&self, node: Node) -> &Shape<'a> {
        &self.shapes[node.id() - self.root.id()]
    }

    /// The nodes in source order, without the descendants of those that are closed.
    fn visible(&self, is_closed: impl Fn(Node) -> bool) -> impl Iterator<Item = Node<'a>> {
        let mut nodes = self.root.subtree();
        let mut hidden = 0;
        std::iter::from_fn(move || {
            let node = nodes.nth(hidden)?;
            let is_leaf = matches!(self.shape(node), Shape::Ignored | Shape::Literal(_) | Shape::Atom(_));
            hidden = if is_leaf || is_closed(node) { node.subtree().len() - 1 } else { 0 };
            Some(node)
        })
    }

    fn is_own_name(&self, node: Node<'a>, subject: Subject) -> bool {
        node.text() == subject.name
            && match self.shape(node) {
                Shape::Member => subject.is_member,
                Shape::Name | Shape::Shorthand => {
                    self.scopes.defines(node) || (!subject.is_member && self.scopes.variable(node).is_none())
                }
                _ => false,
            }
    }

    pub fn hash(&self, subject: Subject, digest: &mut Digest) {
        // A tree with an error in it may have any shape, so every byte counts.
        digest.add(Tag::Part, if self.root.has_error() { self.root.text() } else { "" });
        let is_omitted = |node: Node| subject.omitted.contains(&node.id());
        let is_silent =
            |node: Node| !subject.annotations_count && matches!(self.shape(node), Shape::Annotation);
        let recursive = self.root.subtree().filter(|&node| self.is_own_name(node, subject)).count() > 1;
        let mut locals = IndexSet::<_, foldhash::fast::RandomState>::default();
        let mut open: Vec<Node> = Vec::new();
        for node in self.visible(|node| is_omitted(node) || is_silent(node)).filter(|&node| !is_silent(node))
        {
            while open.pop_if(|outer| !outer.contains(node)).is_some() {
                digest.add(Tag::Close, "");
            }
            let shape = self.shape(node);
            if matches!(shape, Shape::Shorthand) {
                digest.add(Tag::Atom, node.text());
            }
            match shape {
                _ if is_omitted(node) || self.is_own_name(node, subject) => digest.add(Tag::Own, ""),
                Shape::Ignored | Shape::Transparent => {}
                Shape::Member => digest.add(Tag::Atom, node.text()),
                Shape::Atom(text) => digest.add(Tag::Atom, &**text),
                Shape::Literal(value) => digest.add_value(value),
                Shape::Name | Shape::Shorthand => {
                    let variable = self.scopes.variable(node);
                    if let Some(variable) = variable {
                        digest.add_number(Tag::Local, locals.insert_full(variable).0);
                    }
                    if variable.is_none_or(|variable| self.scopes.is_exposed(variable, recursive)) {
                        digest.add(Tag::Free, node.text());
                    }
                }
                Shape::Labelled(label) => {
                    digest.add(Tag::Open, &**label);
                    open.push(node);
                }
                Shape::Annotation => {
                    digest.add(Tag::Open, node.kind());
                    open.push(node);
                }
            }
        }
        open.iter().for_each(|_| digest.add(Tag::Close, ""));
    }

    /// Notes what the code uses. `named` has the values of the module's constants.
    pub fn collect(&self, subject: Subject, named: &HashMap<String, Value>, uses: &mut Uses) {
        let (values, mut keys) = (self.values(named), Vec::new());
        let is_omitted = |node: Node| subject.omitted.contains(&node.id());
        for node in self.visible(is_omitted).filter(|&node| !is_omitted(node)) {
            uses.references.extend(self.reference(node));
            uses.references.extend(self.notation.mentions(node));
            match values.get(&node.id()) {
                Some(Value::Str(text)) if self.notation.is_pattern(node) => {
                    uses.patterns.insert(text.to_string());
                }
                Some(value) if uses.constants.len() < MAX_CONSTANTS => {
                    uses.constants.insert(value.clone());
                }
                None if self.notation.is_bare_key(node) => keys.push(node.text()),
                _ => {}
            }
        }
        // Most name a field rather than an entry, so they come last.
        let room = MAX_CONSTANTS.saturating_sub(uses.constants.len());
        uses.constants.extend(keys.into_iter().take(room).map(Value::from));
    }

    /// The dotted name that starts at `node`, if it may mean something outside this code.
    fn reference(&self, node: Node<'a>) -> Option<String> {
        if !matches!(self.shape(node), Shape::Name | Shape::Shorthand) || self.scopes.defines(node) {
            return None;
        }
        let leads_outside = |variable| self.scopes.is_spelled(variable) && !self.scopes.binds(node);
        self.scopes.variable(node).is_none_or(leads_outside).then(|| {
            let members =
                [node].into_iter().chain(node.ancestors()).map_while(|part| self.notation.member_read(part));
            [node.text()].into_iter().chain(members).collect::<Vec<_>>().join(".")
        })
    }

    pub fn value(&self, named: &HashMap<String, Value>) -> Option<Value> {
        self.values(named).remove(&self.root.id())
    }

    /// The value of each constant expression, by its node's id.
    fn values(&self, named: &HashMap<String, Value>) -> HashMap<usize, Value> {
        let mut values: HashMap<usize, Value> = HashMap::default();
        for node in self.root.subtree().rev() {
            let of = |operand: Node| values.get(&operand.id());
            let computed = |operation| match operation {
                Operation::Same(operand) => of(operand).cloned(),
                Operation::Negate(operand) => fold::negate(of(operand)?),
                Operation::Binary(left, operator, right) => {
                    fold::binary(of(left)?, operator, of(right)?).map(|exact| self.notation.number(exact))
                }
            };
            let value = match self.shape(node) {
                Shape::Literal(value) => Some(value.clone()),
                Shape::Name => {
                    named.get(node.text()).filter(|_| self.scopes.variable(node).is_none()).cloned()
                }
                _ => self.notation.operation(node).and_then(computed),
            };
            values.extend(value.map(|value| (node.id(), value)));
        }
        values
    }
}
