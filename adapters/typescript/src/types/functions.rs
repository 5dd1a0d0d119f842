//! Parameters and results of whatever can be called, overloads included.

use std::sync::Arc;

use claimant_contract::{Domain, Parameter, Passing};

use super::algebra::{self, includes, union};
use super::evaluate::{Evaluator, Scope};
use super::lookup::{Meaning, Place};
use super::table::{Arity, Declaration, Form, Formal, Function, Signature, Type};

pub(super) type Overload = (Arc<Signature>, Scope);

/// The signatures that callers see: an implementation is hidden by its overloads.
pub(super) fn public<'f>(functions: impl Iterator<Item = &'f Function>, scope: &Scope) -> Vec<Overload> {
    let (mut implementations, overloads): (Vec<_>, Vec<_>) = functions.partition(|it| it.has_body);
    let visible = if overloads.is_empty() { implementations.pop().into_iter().collect() } else { overloads };
    visible.into_iter().map(|function| (function.signature.clone(), scope.clone())).collect()
}

impl Evaluator<'_> {
    /// The signatures of the value declared here, or of its property at `path`.
    pub(super) fn signatures_at(&mut self, place: &Place, path: &[String]) -> Vec<Overload> {
        let Some(first) = place.entries().first() else { return Vec::new() };
        self.member_signatures(place, path, &Scope::of(place, first), false)
    }

    /// The same, among a class's static or instance members.
    pub(super) fn member_signatures(
        &mut self,
        place: &Place,
        path: &[String],
        scope: &Scope,
        on_instance: bool,
    ) -> Vec<Overload> {
        let functions = place.declarations().filter_map(|declaration| match declaration {
            Declaration::Function(it) if path.is_empty() && it.on_instance == on_instance => Some(it),
            _ => None,
        });
        let mut found = public(functions, scope);
        for declaration in place.declarations() {
            if let Declaration::Variable(variable) = declaration
                && variable.on_instance == on_instance
                && let Some(annotation) = variable.stated_type()
            {
                found.extend(self.signatures(annotation, path, scope));
            }
        }
        found
    }

    /// The call signatures of a type, or of its property at `path`.
    fn signatures(&mut self, written: &Type, path: &[String], scope: &Scope) -> Vec<Overload> {
        let found = self.step(|this| match (&*written.form, path) {
            (Form::Object(members), []) => {
                Some(members.calls.iter().map(|it| (it.clone(), scope.clone())).collect())
            }
            (Form::Object(members), [name, rest @ ..]) => {
                let fields = members.fields.iter().filter(|field| field.name == *name);
                Some(fields.flat_map(|field| this.signatures(&field.annotation, rest, scope)).collect())
            }
            (Form::Intersection(parts) | Form::Extension(parts), _) => {
                Some(parts.iter().flat_map(|part| this.signatures(part, path, scope)).collect())
            }
            (Form::TypeOf(name), _) => {
                let place = this.find(name, scope, Meaning::Value)?;
                Some(this.signatures_at(&place, path))
            }
            (Form::Name(name, arguments), _) => {
                let (place, arguments) =
                    (this.find(name, scope, Meaning::Type)?, this.arguments(arguments, scope));
                let mut found = Vec::new();
                for entry in place.entries() {
                    if let Declaration::Type(generics, body) = &entry.declaration {
                        let scope = this.bind(Scope::of(&place, entry), generics, &arguments);
                        found.extend(this.signatures(body, path, &scope));
                    }
                }
                Some(found)
            }
            _ => None,
        });
        found.unwrap_or_default()
    }

    /// Parameters that admit only calls that some overload does, and all that may be returned.
    pub(super) fn overloaded(&mut self, overloads: &[Overload]) -> (Vec<Parameter>, Option<Domain>) {
        let (mut lists, mut results) = (Vec::new(), Vec::new());
        for (signature, scope) in overloads {
            let scope = self.bind_open(scope.clone(), &signature.generics);
            lists.push(
                signature.parameters.iter().flat_map(|it| self.parameter(it, &scope)).collect::<Vec<_>>(),
            );
            results.push(signature.returns.as_ref().map(|it| self.result(it, &scope)));
        }
        // An overload with no parameters would make every position differ, and leave nothing to draw.
        if lists.iter().any(|list| list.len() > 1 && !list[0].optional) {
            lists.retain(|list| !list.is_empty());
        }
        let widest = lists.iter().find(|wide| lists.iter().all(|narrow| subsumes(wide, narrow)));
        let parameters = widest.cloned().unwrap_or_else(|| common(&lists));
        (parameters, results.into_iter().collect::<Option<Vec<_>>>().map(union))
    }

    /// A rest parameter with a tuple's type stands for several.
    fn parameter(&mut self, formal: &Formal, scope: &Scope) -> Vec<Parameter> {
        let name = formal.name.clone();
        let domain = formal.annotation.as_ref().map(|it| self.domain(it, scope));
        if formal.arity != Arity::Rest {
            let default = formal.default.as_ref().and_then(|it| self.value(it, scope)).map(|it| [it]);
            let optional = formal.arity == Arity::Optional;
            return vec![Parameter { name, passing: Passing::Either, domain, optional, default }];
        }
        let numbered = |(at, item): (usize, _)| {
            let own = formal.places.get(at).cloned().flatten();
            algebra::field(&own.unwrap_or_else(|| format!("{name}{at}")), item, false)
        };
        let (leading, domain) = match domain {
            Some(Domain::Tuple(items)) => return items.into_iter().enumerate().map(numbered).collect(),
            Some(Domain::List(items)) => (vec![items.item.clone(); items.length.min], Some(items.item)),
            _ => (Vec::new(), formal.annotation.as_ref().map(Type::unresolved)),
        };
        let rest =
            Parameter { name: name.clone(), passing: Passing::Rest, domain, optional: false, default: None };
        leading.into_iter().enumerate().map(numbered).chain([rest]).collect()
    }

    /// A result as a claim sees it: promises are awaited and iterators drained.
    fn result(&mut self, written: &Type, scope: &Scope) -> Domain {
        match &*written.form {
            Form::Union(members) => union(members.iter().map(|member| self.result(member, scope))),
            Form::Name(name, arguments) => match (scope.global(name), arguments.first()) {
                (Some("Promise" | "PromiseLike"), Some(value)) => self.result(value, scope),
                (Some("Generator" | "AsyncGenerator" | "IterableIterator"), Some(item)) => {
                    Domain::List(algebra::items(self.domain(item, scope)))
                }
                _ => self.domain(written, scope),
            },
            _ => self.domain(written, scope),
        }
    }
}

fn subsumes(wide: &[Parameter], narrow: &[Parameter]) -> bool {
    let admits = |(wide, narrow): (&Parameter, &Parameter)| {
        let domains = wide.domain.as_ref().zip(narrow.domain.as_ref());
        wide.passing == narrow.passing
            && (wide.optional || !narrow.optional)
            && (wide.domain == narrow.domain || domains.is_some_and(|(wide, narrow)| includes(wide, narrow)))
    };
    wide.len() >= narrow.len()
        && wide.iter().zip(narrow).all(admits)
        && wide[narrow.len()..].iter().all(|extra| extra.optional || extra.passing == Passing::Rest)
}

/// What overloads agree on. A lone position that differs takes their union, which mixes no two of them.
fn common(lists: &[Vec<Parameter>]) -> Vec<Parameter> {
    let Some(longest) = lists.iter().rev().max_by_key(|list| list.len()) else { return Vec::new() };
    let agreed = |at: usize| {
        lists.iter().all(|list| {
            list.get(at..=at)
                .is_some_and(|it| subsumes(it, &longest[at..=at]) && subsumes(&longest[at..=at], it))
        })
    };
    let differing: Vec<_> = (0..longest.len()).filter(|&at| !agreed(at)).collect();
    let mut parameters = longest.clone();
    for &at in &differing {
        let column: Vec<_> = lists.iter().filter_map(|list| list.get(at)).collect();
        let domains: Option<Vec<_>> = column.iter().map(|it| it.domain.clone()).collect();
        let lone = differing.len() == 1 && column.iter().all(|it| it.passing != Passing::Rest);
        let unresolved = || Domain::Unresolved("a parameter whose overloads differ".to_owned());
        parameters[at].domain = Some(domains.filter(|_| lone).map_or_else(unresolved, union));
        parameters[at].optional = column.len() < lists.len() || column.iter().any(|it| it.optional);
    }
    parameters
}
