//! Locks: a function whose form must not move until a person says so.

use claimant_languages::Adapters;
use claimant_workspace::problem::Problem;
use claimant_workspace::project::Workspace;

use crate::accept::{Signature, amend, signed};
use crate::address::names_a_claim;
use crate::catalog::{Catalog, Function};
use crate::record::Fields;
use crate::report::Notice;

/// Locks the function to its present form, or with no signature unlocks it.
pub fn lock(
    workspace: &Workspace,
    adapters: &Adapters,
    id: &str,
    signature: Option<&Signature>,
) -> anyhow::Result<String> {
    amend(workspace, adapters, id, |found, records| {
        let (catalog, function, key) = (found.catalog, &found.function, &found.function.key);
        if found.claim.is_some() {
            return Err(names_a_claim(id, key));
        }
        let Some(signature) = signature else {
            let record = records.current.get_mut(key).filter(|record| record.locked_form().is_some());
            let record = record.ok_or_else(|| Problem::new(format!("`{key}` is not locked")))?;
            record.fields.shift_remove("locked");
            if record.is_vacant() {
                records.current.remove(key);
            }
            return Ok(format!("`{key}` is unlocked"));
        };
        let located = function.located().ok_or_else(|| catalog.no_such_function(key))?;
        let mut locked = signed(&signature.person(workspace)?, &signature.note);
        locked.set("form", located.definition.form.as_str());
        let record = records.current.entry(key.clone()).or_default();
        if record.form().is_none() {
            record.describe(&function.facts(&located.language, None, &catalog.reach(function).direct));
            record.fields.list_mut("claims");
        }
        record.fields.set("locked", locked);
        Ok(format!("`{key}` is locked: `claimant verify` fails if its form moves"))
    })
}

pub(crate) fn check_lock(catalog: &Catalog<'_>, function: &Function) -> Option<Notice> {
    let locked = catalog.record(function)?.locked_form()?;
    let what = match function.located() {
        Some(located) if located.definition.form == locked => return None,
        Some(_) => "its form has moved",
        None => "it is gone",
    };
    let (relock, unlock) =
        (catalog.command("lock", &[&function.key]), catalog.command("lock", &[&function.key, "--remove"]));
    let message = format!(
        "`{}` is locked, and {what}; undo the change, or review it and run `{relock}` or `{unlock}`",
        function.key
    );
    Some(Notice { place: Some(catalog.place_of(function)), message, fails: true })
}
