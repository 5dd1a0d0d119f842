//! Finding the claimed function in a runner, and whatever else a claim names.

use std::ops::Range;
use std::sync::Arc;

use claimant_contract::{Description, Symbol, Value};
use claimant_grammar::{classes, is_known_class};
use claimant_workspace::problem::{did_you_mean, nearest};

use super::session::Session;
use super::statement::Statement;
use super::{Ruling, Subject};
use crate::catalog::Function;
use crate::keys::last_name;
use crate::verdict::Verdict;

#[derive(Clone)]
pub struct Named {
    pub symbol: Symbol,
    pub description: Arc<Description>,
}

/// A key that starts with an installed module.
fn installed(key: &str) -> Symbol {
    Symbol { name: key.to_owned(), ..Symbol::default() }
}

/// Why a function cannot be checked, when nothing has its key. `siblings` are the names in its module.
pub fn no_such_function(
    catalog: &crate::catalog::Catalog<'_>,
    function: &Function,
    siblings: &[String],
) -> Box<Ruling> {
    if let Some(fault) = catalog.adapters.fault() {
        return Ruling::because(Verdict::ENVIRONMENT, fault);
    }
    let key = &function.key;
    let sibling = nearest(function.name(), siblings.iter().map(String::as_str));
    let sibling =
        sibling.map(|name| format!("{}{name}", key.strip_suffix(function.name()).unwrap_or_default()));
    let near = catalog.keys().nearest(key).filter(|near| near != key).or(sibling);
    let hint = near.map(|near| format!("; did you mean `{near}`?")).unwrap_or_default();
    if catalog.record(function).is_some_and(|record| record.form().is_some()) {
        Ruling::because(Verdict::UNKNOWN, format!("`{key}` no longer exists{hint}")).advise(format!(
            "run `{} --as moved --to KEY --note WHY`, or `--as historical` if it is gone for good",
            catalog.command("accept", &[key])
        ))
    } else {
        Ruling::because(Verdict::UNKNOWN, format!("`{key}` does not exist yet{hint}"))
    }
}

pub fn find_subject(session: &mut Session<'_>, function: &Function) -> Result<(Named, Subject), Box<Ruling>> {
    let catalog = session.lab.catalog;
    let symbol = function
        .located()
        .map_or_else(|| installed(catalog.adapters.split_key(&function.key).1), |it| it.symbol());
    let description = session.look_up(&symbol)?.map_err(|siblings| match function.located() {
        Some(located) => Ruling::because(
            Verdict::BAD_IMPORT,
            format!("{} imports, but `{}` is not in it then", located.file, symbol.name),
        ),
        None => no_such_function(catalog, function, &siblings),
    })?;
    let language = session.lab.language().to_owned();
    let origin = description.origin.as_ref().filter(|_| function.located().is_none());
    let installed = origin.and_then(|origin| catalog.index.outside(&language, origin));
    Ok((Named { symbol, description }, Subject { language, installed, pure: None }))
}

/// A dotted name: first in the claimed function's own module, then in the project, then among installed packages.
/// If there is none, the names that it may be a misspelling of.
pub fn find(
    session: &mut Session<'_>,
    subject: &Symbol,
    name: &str,
) -> Result<Result<Named, Vec<String>>, Box<Ruling>> {
    let (index, language) = (&session.lab.catalog.index, session.lab.language());
    let mut candidates = Vec::new();
    match &subject.file {
        Some(file) => {
            candidates.push(Symbol { name: name.to_owned(), ..subject.clone() });
            candidates.extend(index.find_from(file, name).map(|located| located.symbol()));
        }
        None => candidates.extend(
            subject
                .name
                .rmatch_indices('.')
                .map(|(dot, _)| installed(&format!("{}.{name}", &subject.name[..dot]))),
        ),
    }
    let mut near = Vec::new();
    let mut first_of =
        |session: &mut Session<'_>, symbols: Vec<Symbol>| -> Result<Option<Named>, Box<Ruling>> {
            for symbol in symbols {
                match session.look_up(&symbol)? {
                    Ok(description) => return Ok(Some(Named { symbol, description })),
                    Err(siblings) => near.extend(siblings),
                }
            }
            Ok(None)
        };
    if let Some(named) = first_of(session, candidates)? {
        return Ok(Ok(named));
    }
    let in_project = index.find(&format!("{language}:{name}"));
    if let [first, second, ..] = in_project.as_slice() {
        let message = format!("`{name}` could be `{}` or `{}`", first.key, second.key);
        return Err(Ruling::because(Verdict::BAD_STATEMENT, message).advise("write the full key"));
    }
    let mut further: Vec<_> = in_project.iter().map(|located| located.symbol()).collect();
    further.extend(
        (name.contains('.') && session.lab.launcher.environment.may_provide(name)).then(|| installed(name)),
    );
    Ok(first_of(session, further)?.ok_or_else(|| {
        near.extend(session.lab.catalog.keys().nearest(name).map(|key| last_name(&key).to_owned()));
        near
    }))
}

/// Classes are matched by name, so one that does not exist makes a statement false through no fault of the function.
pub fn blame_unknown_class(
    session: &mut Session<'_>,
    statement: &Statement,
    subject: &Symbol,
    ruling: Ruling,
) -> Ruling {
    if ruling.verdict != Verdict::FALSIFIED {
        return ruling;
    }
    let diagnosis = &ruling.diagnosis;
    let mut seen = diagnosis.raised.as_ref().map(|raised| raised.types.clone()).unwrap_or_default();
    for (_, value) in &diagnosis.sides {
        if let Value::Object(object) = value {
            seen.extend_from_slice(&object.types);
        }
    }
    let function = if diagnosis.raised.is_some() { "raises" } else { "isinstance" };
    let is_blamed = |span: &Range<usize>| {
        diagnosis.span.as_ref().is_none_or(|it| it.start <= span.start && span.end <= it.end)
    };
    let mut named = classes(&statement.assertion, function);
    named.retain(|(_, span)| function == "raises" || is_blamed(span));
    let mut exists = |path: &[String]| {
        let name = path.join(".");
        is_known_class(last_name(&name))
            || seen.iter().any(|it| it == last_name(&name))
            || !matches!(find(session, subject, &name), Ok(Err(_)))
    };
    match named.first() {
        Some((path, span)) if !named.iter().any(|(path, _)| exists(path)) => {
            let name = path.join(".");
            let hint = did_you_mean(last_name(&name), seen.iter().map(String::as_str));
            let unknown =
                Ruling::because(Verdict::BAD_STATEMENT, format!("there is no class `{name}`{hint}"));
            *unknown.advise("name a class of another module with that module").blame(span.clone())
        }
        _ => ruling,
    }
}
