//! Signatures of functions, methods and function types.

use std::sync::Arc;

use oxc::ast::ast;
use oxc::ast_visit::Visit;
use oxc::span::GetSpan;
use oxc::syntax::scope::ScopeFlags;

use super::Lowering;
use super::jsdoc::Doc;
use crate::types::table::{Arity, Expression, Field, Form, Formal, Function, Members, Signature, Type};

impl Lowering<'_> {
    /// `start` is where the code starts that its JSDoc precedes.
    pub(super) fn function(&self, function: &ast::Function, start: u32, on_instance: bool) -> Function {
        let doc = self.docs.get(&start).or(self.docs.get(&function.span.start));
        let (generics, returns) = (function.type_parameters.as_deref(), function.return_type.as_deref());
        let mut signature = self.signature(generics, &function.params, returns, doc);
        if function.params.rest.is_none()
            && function.body.as_ref().is_some_and(|body| self.uses_arguments(body))
        {
            let annotation = doc.and_then(Doc::variadic);
            let name = "arguments".to_owned();
            signature.parameters.push(Formal {
                name,
                places: Vec::new(),
                arity: Arity::Rest,
                annotation,
                default: None,
            });
        }
        Function { signature: Arc::new(signature), has_body: function.body.is_some(), on_instance }
    }

    pub(super) fn arrow(
        &self,
        arrow: &ast::ArrowFunctionExpression,
        start: u32,
        on_instance: bool,
    ) -> Function {
        let doc = self.docs.get(&start).or(self.docs.get(&arrow.span.start));
        let signature = self.signature(
            arrow.type_parameters.as_deref(),
            &arrow.params,
            arrow.return_type.as_deref(),
            doc,
        );
        Function { signature: Arc::new(signature), has_body: true, on_instance }
    }

    pub(super) fn signature(
        &self,
        generics: Option<&ast::TSTypeParameterDeclaration>,
        written: &ast::FormalParameters,
        returns: Option<&ast::TSTypeAnnotation>,
        doc: Option<&Doc>,
    ) -> Signature {
        let mut parameters: Vec<_> =
            (0..written.items.len()).map(|at| self.formal(written, at, doc)).collect();
        if let Some(rest) = &written.rest {
            let name =
                rest.rest.argument.get_identifier_name().map_or("rest".to_owned(), |name| name.to_string());
            let annotation = match &rest.type_annotation {
                Some(annotation) => Some(self.annotation(&annotation.type_annotation)),
                None => doc.and_then(|doc| doc.parameter(Some(&name), parameters.len())?.0),
            };
            let places = match &rest.rest.argument {
                ast::BindingPattern::ArrayPattern(pattern) => pattern
                    .elements
                    .iter()
                    .map(|it| Some(it.as_ref()?.get_identifier_name()?.to_string()))
                    .collect(),
                _ => Vec::new(),
            };
            parameters.push(Formal { name, places, arity: Arity::Rest, annotation, default: None });
        }
        let mut generics = self.generics(generics);
        generics.extend(doc.into_iter().flat_map(Doc::generics));
        let returns = returns.map(|it| self.annotation(&it.type_annotation)).or_else(|| doc?.returns());
        Signature { generics, parameters, returns }
    }

    fn formal(&self, all: &ast::FormalParameters, position: usize, doc: Option<&Doc>) -> Formal {
        let written = &all.items[position];
        let identifier = written.pattern.get_identifier_name().map(|name| name.to_string());
        let (documented, optional) =
            doc.and_then(|doc| doc.parameter(identifier.as_deref(), position)).unwrap_or_default();
        let default = written.initializer.as_ref().map(|value| {
            let earlier = all.items[..position].iter().flat_map(|one| one.pattern.get_binding_identifiers());
            let shadowed: Vec<_> = earlier.map(|id| id.name.as_str()).collect();
            Some(self.expression(value)).filter(|it| !mentions(it, &shadowed)).unwrap_or(Expression::Opaque)
        });
        let annotation = (written.type_annotation.as_ref().map(|it| self.annotation(&it.type_annotation)))
            .or(documented)
            .or_else(|| self.documented_type(written.span.start))
            .or_else(|| self.inferred(written, default.as_ref()));
        let name = identifier.unwrap_or_else(|| {
            let mut others = all.items.iter().filter(|other| other.span != written.span);
            let free =
                others.all(|other| other.pattern.get_identifier_name().is_some_and(|it| it != "options"));
            if free { "options".to_owned() } else { format!("arg{position}") }
        });
        let arity = Arity::optional_if(optional || written.optional || default.is_some());
        Formal { name, places: Vec::new(), arity, annotation, default }
    }

    /// The type that defaults give a parameter without an annotation.
    fn inferred(&self, written: &ast::FormalParameter, default: Option<&Expression>) -> Option<Type> {
        let text = self.text(written.span);
        if written.pattern.is_binding_identifier() {
            return Some(Type::new(text, Form::Inferred(default?.clone())));
        }
        let ast::BindingPattern::ObjectPattern(pattern) = &written.pattern else { return None };
        if pattern.rest.is_some()
            || !default.is_none_or(|it| matches!(it, Expression::Object(it) if it.is_empty()))
        {
            return None;
        }
        let field = |property: &ast::BindingProperty| {
            let ast::BindingPattern::AssignmentPattern(defaulted) = &property.value else { return None };
            // A name here could be one that the pattern itself binds.
            let value @ Expression::Literal(_) = self.expression(&defaulted.right) else { return None };
            let annotation = Type::new(self.text(defaulted.span()), Form::Inferred(value));
            Some(Field { name: property.key.static_name()?.into_owned(), optional: true, annotation })
        };
        let fields = pattern.properties.iter().map(field).collect::<Option<_>>()?;
        Some(Type::new(text, Form::Object(Members { fields, ..Members::default() })))
    }

    fn uses_arguments(&self, body: &ast::FunctionBody) -> bool {
        let mut search = ArgumentsSearch(false);
        if self.text(body.span).contains("arguments") {
            search.visit_function_body(body);
        }
        search.0
    }
}

fn mentions(expression: &Expression, names: &[&str]) -> bool {
    match expression {
        Expression::Name(name) => name.path.first().is_some_and(|first| names.contains(&first.as_str())),
        Expression::Array(items) => items.iter().any(|item| mentions(item, names)),
        Expression::Object(entries) => entries.iter().any(|(_, value)| mentions(value, names)),
        Expression::AsConst(inner) | Expression::As(inner, _) => mentions(inner, names),
        Expression::Literal(_) | Expression::Opaque => false,
    }
}

struct ArgumentsSearch(bool);

impl<'a> Visit<'a> for ArgumentsSearch {
    fn visit_identifier_reference(&mut self, identifier: &ast::IdentifierReference<'a>) {
        self.0 |= identifier.name == "arguments";
    }

    // An inner function has its own.
    fn visit_function(&mut self, _: &ast::Function<'a>, _: ScopeFlags) {}
}
