//! What the domains of annotations offer, and what they lack.

use claimant_contract::{ABSENT, Domain, Parameter, Passing, Value};

/// The values that a parameter is tried with, which for an optional one include leaving it out.
pub fn of_parameter(parameter: &Parameter) -> Option<Domain> {
    let domain = parameter.domain.clone()?;
    if !parameter.optional || is_rest(parameter) {
        return Some(domain);
    }
    let default = parameter.default.clone().map_or(Value::Undefined, |[default]| default);
    Some(Domain::Union(vec![Domain::Literals(vec![Value::flavored(ABSENT, default)]), domain]))
}

pub fn is_rest(parameter: &Parameter) -> bool {
    matches!(parameter.passing, Passing::Rest | Passing::KeywordRest)
}

/// The first unresolved type that would have to be drawn, or the name of a required field that has no type.
pub fn unresolved(domain: &Domain) -> Option<&str> {
    match domain {
        Domain::Unresolved(written) => Some(written),
        Domain::Record(parameters) | Domain::Instance { parameters, .. } => {
            parameters.iter().filter(|parameter| is_required(parameter)).find_map(|parameter| {
                parameter.domain.as_ref().map_or(Some(parameter.name.as_str()), unresolved)
            })
        }
        _ => inner_domains(domain).into_iter().find_map(unresolved),
    }
}

/// What [`unresolved`] finds, in words that lead to it from the type that the user wrote.
pub fn why_undrawable(domain: &Domain) -> Option<String> {
    let (holder, parameters) = match domain {
        Domain::Unresolved(written) => return Some(format!("values of `{written}` cannot be drawn")),
        Domain::Record(fields) => ("a record".to_owned(), fields),
        Domain::Instance { class, parameters, .. } => (format!("`{}`", class.name), parameters),
        _ => return inner_domains(domain).into_iter().find_map(why_undrawable),
    };
    parameters.iter().filter(|it| is_required(it)).find_map(|Parameter { name, domain, .. }| match domain {
        Some(domain) => Some(format!("{holder} needs `{name}`, and {}", why_undrawable(domain)?)),
        None => Some(format!("{holder} needs `{name}`, which has no type")),
    })
}

fn is_required(parameter: &Parameter) -> bool {
    !parameter.optional && !is_rest(parameter)
}

/// The domains directly inside one.
pub fn inner_domains(domain: &Domain) -> Vec<&Domain> {
    match domain {
        Domain::List(items) | Domain::Set(items) | Domain::Sequence(items) => vec![&items.item],
        Domain::Tuple(members) | Domain::Union(members) => members.iter().collect(),
        Domain::Dict { key, value, .. } => vec![key, value],
        Domain::Record(parameters) | Domain::Instance { parameters, .. } => {
            parameters.iter().filter_map(|parameter| parameter.domain.as_ref()).collect()
        }
        Domain::Array { item: inner, .. } | Domain::As { domain: inner, .. } => vec![inner],
        _ => Vec::new(),
    }
}
