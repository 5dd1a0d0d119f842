//! Which variable each name in a piece of code means.

use foldhash::{HashMap, HashSet};

use crate::{Binding, Exposure, Node, Notation, ScopeKind};

/// The scope that the code itself is in. Its names are free.
const OUTERMOST: usize = 0;

pub(crate) struct Scopes<'a> {
    root: Node<'a>,
    /// The kind and the parent of each scope.
    scopes: Vec<(ScopeKind, usize)>,
    /// One for each node under the root.
    places: Vec<Place>,
    declared: HashMap<Variable<'a>, Binding>,
    exposures: HashSet<Exposure<'a>>,
}

#[derive(Clone, Copy)]
struct Place {
    scope: usize,
    /// The scope of its children.
    inner: usize,
    binding: Option<Binding>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Variable<'a> {
    scope: usize,
    name: &'a str,
}

impl<'a> Scopes<'a> {
    /// `is_name` tells the nodes that are variables.
    pub fn of(notation: &impl Notation, root: Node<'a>, is_name: impl Fn(Node) -> bool) -> Self {
        let mut found = Self {
            root,
            scopes: vec![(ScopeKind::Function, OUTERMOST)],
            places: Vec::with_capacity(root.subtree().len()),
            declared: HashMap::default(),
            exposures: HashSet::default(),
        };
        for node in root.subtree() {
            let around = node.parent().filter(|_| node != root).map(|parent| found.place(parent));
            let mut scope = around.map_or(OUTERMOST, |place| place.inner);
            if notation.is_outside(node) {
                scope = found.scopes[scope].1;
            }
            let inner = notation.opens(node).map_or(scope, |kind| {
                found.scopes.push((kind, scope));
                found.scopes.len() - 1
            });
            let binding = notation.binding(node, around.and_then(|place| place.binding));
            found.places.push(Place { scope, inner, binding });
            found.exposures.extend(notation.exposes(node));
            if let Some(binding) = binding.filter(|_| is_name(node)) {
                found.declare(node.text(), scope, binding);
            }
        }
        found
    }

    fn place(&self, node: Node) -> Place {
        self.places[node.id() - self.root.id()]
    }

    fn declare(&mut self, name: &'a str, mut scope: usize, binding: Binding) {
        while binding == Binding::Hoisted && self.scopes[scope].0 == ScopeKind::Block {
            scope = self.scopes[scope].1;
        }
        let (kind, parent) = self.scopes[scope];
        if kind == ScopeKind::Body && self.declared.contains_key(&Variable { scope: parent, name }) {
            return;
        }
        let known = self.declared.entry(Variable { scope, name }).or_insert(binding);
        if binding == Binding::Spelled && !matches!(known, Binding::Global | Binding::Enclosing) {
            *known = binding;
        }
    }

    /// The local that a name means, unless it is free.
    pub fn variable(&self, node: Node<'a>) -> Option<Variable<'a>> {
        let start = self.place(node).scope;
        let mut scope = start;
        while scope != OUTERMOST {
            let (kind, parent) = self.scopes[scope];
            let variable = Variable { scope, name: node.text() };
            match self.declared.get(&variable).filter(|_| kind != ScopeKind::Class || scope == start) {
                Some(Binding::Global) => return None,
                Some(Binding::Enclosing) | None => scope = parent,
                Some(_) => return Some(variable),
            }
        }
        None
    }

    pub fn binds(&self, node: Node) -> bool {
        self.place(node).binding.is_some()
    }

    /// Whether the node is a name that the code defines for the code around it.
    pub fn defines(&self, node: Node) -> bool {
        self.binds(node) && self.place(node).scope == OUTERMOST
    }

    /// Whether the variable is an import or an attribute, which may stand for something of the same name outside.
    pub fn is_spelled(&self, variable: Variable) -> bool {
        self.declared[&variable] == Binding::Spelled || self.scopes[variable.scope].0 == ScopeKind::Class
    }

    /// Whether renaming the variable could change what the code does.
    pub fn is_exposed(&self, variable: Variable, recursive: bool) -> bool {
        let is_called_here = recursive || self.scopes[variable.scope].1 != OUTERMOST;
        let exposed = |exposure| self.exposures.contains(&exposure);
        self.is_spelled(variable)
            || exposed(Exposure::Everything)
            || (self.declared[&variable] == Binding::Parameter
                && is_called_here
                && (exposed(Exposure::AnyKeyword) || exposed(Exposure::Keyword(variable.name))))
    }
}
