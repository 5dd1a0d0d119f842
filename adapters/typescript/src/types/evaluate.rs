//! Evaluates a type to its domain, substituting generics and unrolling recursion within a budget.

use std::rc::Rc;
use std::sync::Arc;

use claimant_contract::{Domain, Value};

use super::Types;
use super::algebra::{self, EMPTY, literal, union};
use super::builtins::builtin;
use super::lookup::{Meaning, Module, Place, in_scope};
use super::table::{Declaration, Entry, Form, Generic, Mapped, Members, Reference, Type};

/// How often a type may contain itself, and the steps allowed for that. The first attempt that fits is used.
const ATTEMPTS: [(usize, usize); 3] = [(3, 2_000), (2, 2_000), (1, 50_000)];

/// Nesting past this is not followed.
const MAX_DEPTH: usize = 100;

/// Where a type was written, and what its type parameters stand for.
#[derive(Clone)]
pub(super) struct Scope {
    module: Arc<Module>,
    namespace: Arc<str>,
    bindings: Vec<(Generic, Argument)>,
}

#[derive(Clone)]
pub(super) struct Argument {
    domain: Rc<Domain>,
    /// The steps that it took, charged again for each copy.
    cost: usize,
    /// Whether it depends on a type parameter that each call chooses for itself.
    open: bool,
}

impl Scope {
    pub fn of(place: &Place, entry: &Entry) -> Self {
        Self { module: place.module.clone(), namespace: entry.namespace.clone(), bindings: Vec::new() }
    }

    fn binding(&self, name: &Reference) -> Option<&(Generic, Argument)> {
        self.bindings.iter().rfind(|(generic, _)| Some(generic.name.as_str()) == name.identifier())
    }

    /// The name, if nothing here hides the global type that has it.
    pub fn global<'n>(&self, name: &'n Reference) -> Option<&'n str> {
        let hides = |place: Place| place.declarations().any(|it| !matches!(it, Declaration::Variable(_)));
        let identifier = name.identifier().filter(|_| self.binding(name).is_none())?;
        (!in_scope(&self.module, &self.namespace, identifier).any(hides)).then_some(identifier)
    }
}

pub(super) struct Evaluator<'t> {
    pub types: &'t Types,
    /// The named types being expanded.
    expanding: Vec<Place>,
    unroll: usize,
    steps: usize,
    budget: usize,
    depth: usize,
    /// How often an open argument has been read.
    open_reads: usize,
}

impl<'t> Evaluator<'t> {
    /// Runs `work` with the deepest unrolling that fits its budget.
    pub fn run<T>(types: &'t Types, work: impl Fn(&mut Self) -> Option<T>) -> Option<T> {
        let mut result = None;
        for (unroll, budget) in ATTEMPTS {
            let mut evaluator =
                Self { types, expanding: Vec::new(), unroll, steps: 0, budget, depth: 0, open_reads: 0 };
            result = work(&mut evaluator);
            if evaluator.steps <= budget {
                break;
            }
        }
        result
    }

    /// Takes one step deeper, unless the budget is spent.
    pub fn step<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.steps = self.steps.saturating_add(1);
        if self.steps > self.budget || self.depth == MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    pub fn find(&self, name: &Reference, scope: &Scope, meaning: Meaning) -> Option<Place> {
        let bound = meaning == Meaning::Type && scope.binding(name).is_some();
        if bound { None } else { self.types.modules.find(&scope.module, &scope.namespace, name, meaning) }
    }

    pub fn domain(&mut self, written: &Type, scope: &Scope) -> Domain {
        self.step(|this| this.exact(written, scope)).unwrap_or_else(|| written.unresolved())
    }

    fn domains(&mut self, written: &[Type], scope: &Scope) -> Vec<Domain> {
        written.iter().map(|one| self.domain(one, scope)).collect()
    }

    fn exact(&mut self, written: &Type, scope: &Scope) -> Option<Domain> {
        match &*written.form {
            Form::Known(domain) => Some(domain.clone()),
            Form::Opaque => None,
            Form::Name(name, arguments) => self.name(name, arguments, scope),
            Form::TypeOf(name) => self.type_of(name, scope),
            Form::Inferred(value) => self.inferred(value, scope),
            Form::Array(item) => Some(Domain::List(algebra::items(self.domain(item, scope)))),
            Form::Tuple(members) => {
                algebra::tuple(members.iter().map(|(arity, it)| (*arity, self.domain(it, scope))).collect())
            }
            Form::Union(members) => Some(union(self.domains(members, scope))),
            Form::Intersection(parts) => {
                let whole = self.combine(parts, scope, algebra::intersect)?;
                Some(if parts.iter().any(is_empty_object) { algebra::non_nullable(whole) } else { whole })
            }
            Form::Extension(parts) => self.combine(parts, scope, algebra::extend),
            Form::Object(members) => self.object(members, scope),
            Form::KeyOf(object) => algebra::key_of(self.domain(object, scope)),
            Form::Index(object, key) => {
                // With `key: K` and `value: Map[K]`, the value's type depends on another argument.
                let key = Some(self.argument(key, scope)).filter(|key| !key.open)?;
                algebra::index(self.domain(object, scope), &key.domain)
            }
            Form::Mapped(mapped) => self.mapped(mapped, scope),
            Form::Template(texts, holes) => algebra::template(texts, &self.domains(holes, scope)),
        }
    }

    fn combine(
        &mut self,
        parts: &[Type],
        scope: &Scope,
        both: fn(Domain, Domain) -> Option<Domain>,
    ) -> Option<Domain> {
        let mut domains =
            parts.iter().filter(|part| !is_empty_object(part)).map(|part| self.domain(part, scope));
        let first = domains.next()?;
        domains.try_fold(first, both)
    }

    fn object(&mut self, members: &Members, scope: &Scope) -> Option<Domain> {
        if members.exotic || !members.calls.is_empty() {
            return None;
        }
        match (members.fields.as_slice(), members.indexes.as_slice()) {
            ([], [(key, value)]) => algebra::record(self.domain(key, scope), self.domain(value, scope)),
            (fields @ [_, ..], []) => {
                let fields = fields
                    .iter()
                    .map(|it| algebra::field(&it.name, self.domain(&it.annotation, scope), it.optional));
                algebra::extend(Domain::Record(Vec::new()), Domain::Record(fields.collect()))
            }
            _ => None,
        }
    }

    fn name(&mut self, name: &Reference, arguments: &[Type], scope: &Scope) -> Option<Domain> {
        if let Some((_, argument)) = scope.binding(name) {
            self.steps = self.steps.saturating_add(argument.cost);
            self.open_reads += usize::from(argument.open);
            return Some(Domain::clone(&argument.domain));
        }
        if let Some(global) = scope.global(name) {
            return builtin(global, self.domains(arguments, scope));
        }
        let place = self.find(name, scope, Meaning::Type)?;
        let arguments = self.arguments(arguments, scope);
        self.declared(&place, &arguments).filter(|domain| !matches!(domain, Domain::Unresolved(_)))
    }

    /// The values of the class, enum, interface or alias declared here.
    pub fn declared(&mut self, place: &Place, arguments: &[Argument]) -> Option<Domain> {
        if self.expanding.iter().filter(|outer| outer.is(place)).count() == self.unroll {
            return Some(EMPTY);
        }
        self.expanding.push(place.clone());
        let domain = match self.lineage(place, arguments) {
            Some(lineage) => self.instance(&lineage),
            None => self.merged(place, arguments),
        };
        self.expanding.pop();
        domain
    }

    fn merged(&mut self, place: &Place, arguments: &[Argument]) -> Option<Domain> {
        if self.types.is_augmented(place) {
            return None;
        }
        let mut whole = None;
        for entry in place.entries() {
            let part = match &entry.declaration {
                Declaration::Type(generics, body) => {
                    let scope = self.bind(Scope::of(place, entry), generics, arguments);
                    self.domain(body, &scope)
                }
                Declaration::Enum(members) => union(
                    members
                        .iter()
                        .map(|(_, value)| value.clone().map(literal))
                        .collect::<Option<Vec<_>>>()?,
                ),
                Declaration::EnumMember(value) => literal(value.clone()?),
                _ => continue,
            };
            whole = Some(match (whole, &entry.declaration) {
                (None, _) => part,
                (Some(earlier), Declaration::Type(..)) => algebra::intersect(earlier, part)?,
                (Some(earlier), _) => union([earlier, part]),
            });
        }
        whole
    }

    pub fn arguments(&mut self, written: &[Type], scope: &Scope) -> Vec<Argument> {
        written.iter().map(|one| self.argument(one, scope)).collect()
    }

    fn argument(&mut self, written: &Type, scope: &Scope) -> Argument {
        let (steps, open_reads) = (self.steps, self.open_reads);
        let domain = Rc::new(self.domain(written, scope));
        Argument { domain, cost: self.steps - steps, open: self.open_reads > open_reads }
    }

    /// Gives each type parameter its argument, or else its default.
    pub fn bind(&mut self, mut scope: Scope, generics: &[Generic], arguments: &[Argument]) -> Scope {
        for (at, generic) in generics.iter().enumerate() {
            let argument = match (arguments.get(at), &generic.default) {
                (Some(argument), _) => argument.clone(),
                (None, Some(default)) => self.argument(default, &scope),
                (None, None) => self.constraint(generic, &scope),
            };
            scope.bindings.push((generic.clone(), argument));
        }
        scope
    }

    /// Gives each of a function's own type parameters its constraint.
    pub fn bind_open(&mut self, mut scope: Scope, generics: &[Generic]) -> Scope {
        for generic in generics {
            let argument = self.constraint(generic, &scope);
            scope.bindings.push((generic.clone(), argument));
        }
        scope
    }

    fn constraint(&mut self, generic: &Generic, scope: &Scope) -> Argument {
        let constraint = generic.constraint.clone().unwrap_or_else(|| Type::new(&generic.name, Form::Opaque));
        Argument { open: true, ..self.argument(&constraint, scope) }
    }

    fn mapped(&mut self, mapped: &Mapped, scope: &Scope) -> Option<Domain> {
        if let Form::KeyOf(source) = &*mapped.keys.form {
            let source = self.domain(source, scope);
            if source == EMPTY || algebra::alternatives(source.clone()).iter().all(algebra::is_primitive) {
                return Some(source);
            }
        }
        // Over `keyof T`, or a parameter bounded by it, fields stay as optional as they are in `T`.
        let bound = match &*mapped.keys.form {
            Form::Name(name, _) => scope.binding(name).and_then(|(generic, _)| generic.constraint.as_ref()),
            _ => Some(&mapped.keys),
        };
        let model = match bound.map(|bound| &*bound.form) {
            Some(Form::KeyOf(source)) => match self.domain(source, scope) {
                Domain::Record(fields) => fields,
                _ => return None,
            },
            _ => Vec::new(),
        };
        let keys = self.domain(&mapped.keys, scope);
        let mut value_at = |key: Domain| {
            let mut scope = scope.clone();
            let variable = Generic { name: mapped.variable.clone(), constraint: None, default: None };
            scope.bindings.push((variable, Argument { domain: Rc::new(key), cost: 1, open: false }));
            self.domain(&mapped.value, &scope)
        };
        let Domain::Literals(keys) = keys else { return algebra::record(keys.clone(), value_at(keys)) };
        let fields = keys.into_iter().map(|key| {
            let name = algebra::spelling(&key)?;
            let was_optional = model.iter().any(|field| field.name == name && field.optional);
            let value = value_at(literal(key));
            let value = if was_optional { algebra::without(value, &[Value::Undefined]) } else { value };
            Some(algebra::field(&name, value, mapped.optional.unwrap_or(was_optional)))
        });
        fields.collect::<Option<_>>().map(Domain::Record)
    }
}

fn is_empty_object(written: &Type) -> bool {
    matches!(&*written.form, Form::Object(members) if members.is_empty())
}
