//! The domain of each variable: the one stated, else that of the parameter it is passed as. It is never guessed.

use std::collections::HashMap;

use claimant_contract::{BigInt, Domain, Parameter, Passing, SymbolKind, Value, Witness};
use claimant_grammar::equals;
use claimant_inputs::{
    Stated, conform, contains, describe, includes, of_parameter, unresolved, why_undrawable,
};
use claimant_workspace::problem::did_you_mean;
use indexmap::IndexMap;
use num_traits::{FromPrimitive, ToPrimitive};
use serde_yaml::Value as Yaml;

use super::binding::Usage;
use super::names::{self, Named};
use super::session::Session;
use super::{Ruling, Task};
use crate::data::from_yaml;
use crate::verdict::Verdict;

/// What other tools' contracts call a function's result. Here each is a variable like any other.
const RESULT_NAMES: [&str; 7] = ["result", "res", "ret", "retval", "output", "out", "__return__"];

pub type Variables = Vec<(String, Domain)>;

pub fn resolve_all(
    session: &mut Session<'_>,
    task: &Task<'_>,
    subject: &Named,
    usages: &IndexMap<String, Usage>,
) -> Result<Variables, Box<Ruling>> {
    let stated = &task.terms().domain;
    let is_parameter = |name: &String| {
        subject.description.parameters.iter().flatten().any(|parameter| parameter.name == *name)
    };
    let unstated: Vec<_> =
        usages.keys().filter(|name| !stated.contains_key(*name)).map(String::as_str).collect();
    // Ignoring it would check another claim than the one that was meant.
    if let Some(stray) =
        stated.keys().find(|name| !usages.contains_key(*name) && !is_parameter(name) && !unstated.is_empty())
    {
        let hint = did_you_mean(stray, unstated);
        return Err(Ruling::because(
            Verdict::BAD_DOMAIN,
            format!("the domain names `{stray}`, which the statement does not use{hint}"),
        ));
    }
    usages
        .iter()
        .map(|(name, usage)| Ok((name.clone(), resolve_one(session, task, subject, name, usage)?)))
        .collect()
}

pub fn resolve_one(
    session: &mut Session<'_>,
    task: &Task<'_>,
    subject: &Named,
    name: &str,
    usage: &Usage,
) -> Result<Domain, Box<Ruling>> {
    resolve(session, task, subject, name, usage, task.terms().domain.get(name))
}

fn resolve(
    session: &mut Session<'_>,
    task: &Task<'_>,
    subject: &Named,
    name: &str,
    usage: &Usage,
    stated: Option<&Yaml>,
) -> Result<Domain, Box<Ruling>> {
    let bad = |why: String| {
        Ruling::because(Verdict::BAD_DOMAIN, why)
            .advise(format!("state one, as in `domain: {{{name}: \"int[0, 100]\"}}`"))
    };
    let parameters = || usage.passed_as.iter().chain(&usage.akin_to);
    let is_known =
        |parameter: &&Parameter| parameter.domain.as_ref().is_some_and(|domain| unresolved(domain).is_none());
    let parameter =
        parameters().find(is_known).or_else(|| parameters().find(|parameter| parameter.domain.is_some()));
    let annotation = parameter.and_then(|parameter| parameter.domain.as_ref());
    let domain = match stated {
        Some(written) => of_written(session, subject, &from_yaml(written), annotation)?
            .map_err(|why| Ruling::because(Verdict::BAD_DOMAIN, format!("the domain of `{name}`: {why}")))?,
        None => {
            let absent_too = parameter
                .filter(|parameter| may_be_absent(parameter, usage, &task.terms().statement))
                .and_then(of_parameter);
            absent_too.or(annotation.cloned()).ok_or_else(|| {
                let ruling = bad(format!("`{name}` has no domain, and no annotation to take one from"));
                if !RESULT_NAMES.contains(&name) {
                    return ruling;
                }
                ruling.advise(format!("for what the function returns, write `f(...)` in place of `{name}`"))
            })?
        }
    };
    if let Some(why) = why_undrawable(&domain) {
        return Err(bad(format!("`{name}` has no domain: {why}")));
    }
    Ok(if session.lab.dialect.keywords { domain } else { by_position(domain) })
}

/// The domain that is written in the domain language, or what is wrong with it.
pub fn of_written(
    session: &mut Session<'_>,
    subject: &Named,
    written: &Value,
    annotation: Option<&Domain>,
) -> Result<Result<Domain, String>, Box<Ruling>> {
    let stated = Stated::parse(written);
    let mut named = HashMap::new();
    for type_name in stated.iter().flat_map(Stated::names) {
        let found = names::find(session, &subject.symbol, &type_name)?.ok();
        named.extend(found.and_then(domain_of).map(|domain| (type_name, domain)));
    }
    let doubles_only = session.lab.dialect.doubles_only;
    Ok(stated.and_then(|stated| stated.resolve(annotation, &|name| named.get(name).cloned(), doubles_only)))
}

/// A function can only be a strategy's factory, which the runner finds out when it draws.
fn domain_of(named: Named) -> Option<Domain> {
    let is_value = matches!(named.description.kind, SymbolKind::Function | SymbolKind::Constant);
    named.description.domain.clone().or_else(|| is_value.then_some(Domain::Custom(named.symbol)))
}

/// Absence is tried only where it is fair: every callee has a default, and the statement can cope with that value.
fn may_be_absent(parameter: &Parameter, usage: &Usage, statement: &str) -> bool {
    let default = parameter.default.as_ref().map(|[default]| default);
    let ordinary_default =
        default.zip(parameter.domain.as_ref()).is_some_and(|(default, domain)| contains(domain, default));
    !usage.passed_as.is_empty()
        && usage
            .passed_as
            .iter()
            .all(|other| other.optional && (other.default == parameter.default || ordinary_default))
        && (ordinary_default
            || !usage.inspected
            || statement.contains("undefined")
            || statement.contains("None"))
}

/// Constructors in a language without keywords take every argument, `undefined` for one left out.
pub fn by_position(mut domain: Domain) -> Domain {
    fn visit(domain: &mut Domain) {
        match domain {
            Domain::Instance { parameters, .. } => {
                parameters.retain(|parameter| parameter.passing != Passing::Rest);
                for parameter in parameters {
                    parameter.domain.iter_mut().for_each(visit);
                    if std::mem::take(&mut parameter.optional) {
                        let given = parameter.domain.take().filter(|domain| unresolved(domain).is_none());
                        parameter.domain = Some(Domain::Union(
                            [Domain::Literals(vec![Value::Undefined])].into_iter().chain(given).collect(),
                        ));
                    }
                }
            }
            Domain::Record(fields) => fields.iter_mut().flat_map(|field| &mut field.domain).for_each(visit),
            Domain::List(items) | Domain::Set(items) | Domain::Sequence(items) => visit(&mut items.item),
            Domain::Tuple(members) | Domain::Union(members) => members.iter_mut().for_each(visit),
            Domain::Dict { key, value, .. } => [key, value].into_iter().for_each(|part| visit(part)),
            Domain::As { domain, .. } => visit(domain),
            _ => {}
        }
    }
    visit(&mut domain);
    domain
}

/// How the domains have lost inputs since they were stated as `former`, if they have.
pub fn narrowing(
    session: &mut Session<'_>,
    task: &Task<'_>,
    subject: &Named,
    usages: &IndexMap<String, Usage>,
    variables: &Variables,
) -> Option<String> {
    let former = task.former_domain.as_ref()?;
    let mut changed = variables.iter().filter(|(name, _)| former.get(name) != task.terms().domain.get(name));
    changed.find_map(|(name, now)| {
        match resolve(session, task, subject, name, &usages[name], former.get(name)) {
            Ok(before) if includes(now, &before) => None,
            Ok(before) => {
                Some(format!("`{name}` was in {}, and is now in {}", describe(&before), describe(now)))
            }
            Err(_) => {
                Some(format!("`{name}` is in {}, which may not hold all of its former domain", describe(now)))
            }
        }
    })
}

/// The pin's value for each variable, if it has one for each and all lie in their domains.
pub fn replayable(pin: &Witness, variables: &Variables) -> Option<Vec<Value>> {
    let value_of = |(name, domain): &(String, Domain)| {
        let (_, value) = pin.values.iter().find(|(pinned, _)| pinned == name)?;
        admit(domain, value)
    };
    variables.iter().map(value_of).collect()
}

/// The value as the domain spells it, if it lies there. The same number or data may be spelt in several ways.
pub fn admit(domain: &Domain, value: &Value) -> Option<Value> {
    // An absent argument stands for its own parameter's default, as that is now.
    if value.is_absent() {
        return match domain {
            Domain::Literals(values) => values.iter().find(|own| own.is_absent()).cloned(),
            Domain::Union(members) => {
                members.iter().find_map(|member| admit(member, value).filter(Value::is_absent))
            }
            _ => None,
        }
        .or_else(|| admit(domain, value.bare()));
    }
    let respelt = match value.bare() {
        Value::Int(int) => int.to_f64().map(Value::from),
        Value::Float(float) => BigInt::from_f64(float.0).map(Value::Int),
        _ => None,
    };
    let spellings =
        [value.clone(), value.bare().clone()].into_iter().chain(respelt.filter(|it| equals(it, value)));
    spellings.map(|it| conform(&it, domain).unwrap_or(it)).find(|it| contains(domain, it))
}

/// The region that the evidence covers.
pub fn condition(variables: &Variables, premise: Option<&str>) -> Option<String> {
    let ranges = variables.iter().map(|(name, domain)| format!("{name} in {}", describe(domain)));
    let parts: Vec<_> = ranges.chain(premise.map(|premise| format!("where {premise}"))).collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}
