//! Which function of which project a person means by `[FOLDER::]KEY[::CLAIM]`.

use claimant_workspace::problem::{Place, Problem};

use crate::catalog::{Catalog, Function};
use crate::keys::{Target, split_claim};

pub struct Found<'c, 'w, 'i> {
    pub catalog: &'c Catalog<'w>,
    pub function: Function,
    /// As they were written.
    pub key: &'i str,
    pub claim: Option<&'i str>,
}

/// The function that an id names, claimed or not. A key that no project defines is taken for an installed function,
/// or one not written yet, of the project that claims it or else of the root.
pub fn find<'c, 'w, 'i>(catalogs: &'c [Catalog<'w>], id: &'i str) -> Result<Found<'c, 'w, 'i>, Problem> {
    let (catalogs, id) = in_folder(catalogs, id).unwrap_or((catalogs, id));
    let (key, claim) = split_claim(id);
    let mut found = named_by(catalogs, key)?;
    let has_claim = |(_, function): &(_, Function)| claim.is_some_and(|name| function.claim(name).is_some());
    if found.iter().any(has_claim) {
        found.retain(has_claim);
    }
    if found.len() > 1 {
        return Err(ambiguous(key, claim, &found));
    }
    let (catalog, function) = match found.pop() {
        Some(only) => only,
        None => (&catalogs[0], Function::new(key, catalogs[0].keys().resolve(key)?.1, Place::default())),
    };
    Ok(Found { catalog, function, key, claim })
}

/// The same, for a command that takes no claim.
pub fn find_function<'c, 'w>(
    catalogs: &'c [Catalog<'w>],
    id: &str,
) -> Result<(&'c Catalog<'w>, Function), Problem> {
    let Found { catalog, function, key, claim } = find(catalogs, id)?;
    claim.map_or(Ok((catalog, function)), |_| Err(names_a_claim(id, key)))
}

pub(crate) fn names_a_claim(id: &str, key: &str) -> Problem {
    Problem::new(format!("`{id}` names a claim, and a function is wanted")).help(format!("write `{key}`"))
}

/// The project that the id starts with, and the rest. Of two parts, the first is a key if it can be.
fn in_folder<'c, 'w, 'i>(catalogs: &'c [Catalog<'w>], id: &'i str) -> Option<(&'c [Catalog<'w>], &'i str)> {
    let (folder, rest) = id.split_once("::")?;
    let name = folder.trim_end_matches('/').trim_start_matches("./");
    let at = catalogs.iter().position(|catalog| catalog.project.name == name)?;
    let is_key = !rest.contains("::") && named_by(catalogs, folder).is_ok_and(|found| !found.is_empty());
    (!is_key).then_some((&catalogs[at..=at], rest))
}

fn named_by<'c, 'w>(
    catalogs: &'c [Catalog<'w>],
    key: &str,
) -> Result<Vec<(&'c Catalog<'w>, Function)>, Problem> {
    let mut found = Vec::new();
    for catalog in catalogs {
        let (full, target) = catalog.keys().resolve(key)?;
        let by_suffix =
            || catalog.functions.values().filter(|function| function.key.ends_with(&format!(".{key}")));
        match (catalog.functions.get(&full), target) {
            (Some(claimed), _) => found.push((catalog, claimed.clone())),
            (None, Target::Elsewhere(_)) => {
                found.extend(by_suffix().map(|function| (catalog, function.clone())))
            }
            (None, target) => found.push((catalog, Function::new(&full, target, Place::default()))),
        }
    }
    Ok(found)
}

fn ambiguous(key: &str, claim: Option<&str>, found: &[(&Catalog<'_>, Function)]) -> Problem {
    let claim = claim.map(|name| format!("::{name}")).unwrap_or_default();
    let spelt = |(catalog, function): &(&Catalog<'_>, Function)| {
        format!("`{}::{}{claim}`", catalog.project.name, function.key)
    };
    let choices: Vec<_> = found.iter().map(spelt).collect();
    Problem::new(format!("`{key}{claim}` is ambiguous: it names {} functions", found.len()))
        .help(format!("name the project, as FOLDER::KEY: {}", choices.join(" or ")))
}
