//! What a claim's history forbids: once supported or refuted, it changes its meaning only when a person says so.

use claimant_workspace::git::Git;
use claimant_workspace::problem::Problem;

use crate::catalog::{Catalog, Function};
use crate::check::Ruling;
use crate::claim::{Claim, Difference};
use crate::record::{Row, parse_file};

/// The row that the claim continues: its record's, or a new one with that row's pins if it was free to change.
pub fn continued_row(
    catalog: &Catalog<'_>,
    function: &Function,
    claim: &Claim,
) -> Result<Option<Row>, Problem> {
    let Some(row) = catalog.record(function).and_then(|record| record.row(&claim.name)) else {
        return Ok(None);
    };
    match row.difference(&claim.terms) {
        Difference::None => Ok(Some(row)),
        Difference::Domain if row.is_binding() && !is_draft(catalog, function, &row) => Ok(Some(row)),
        Difference::Meaning(field) if row.is_binding() && !is_draft(catalog, function, &row) => {
            let recorded = row.fields.get(field).and_then(|it| serde_yaml::to_string(it).ok());
            let recorded = recorded.map_or("none".into(), |text| format!("`{}`", text.trim()));
            Err(needs_acceptance(
                catalog,
                function,
                claim,
                &row,
                &format!("its {field} has changed; the record has {recorded}"),
            ))
        }
        Difference::Domain | Difference::Meaning(_) => Ok(Some(row.successor(claim))),
    }
}

/// Refuses a ruling that was reached by leaving out inputs that the claim once covered.
pub fn refuse_narrowing(
    catalog: &Catalog<'_>,
    function: &Function,
    claim: &Claim,
    row: &Row,
    ruling: &Ruling,
) -> Result<(), Problem> {
    let lost_pin =
        row.code().is_some() && ruling.pins_outside.is_some_and(|outside| outside > row.pins_outside());
    let why = match &ruling.narrowed {
        Some(how) => format!("its domain has narrowed: {how}"),
        None if lost_pin && !is_draft(catalog, function, row) => {
            "a changed type leaves one of its counterexamples outside its domain".into()
        }
        None => return Ok(()),
    };
    Err(needs_acceptance(catalog, function, claim, row, &why))
}

fn needs_acceptance(
    catalog: &Catalog<'_>,
    function: &Function,
    claim: &Claim,
    row: &Row,
    why: &str,
) -> Problem {
    let command =
        catalog.command("accept", &[&format!("{}::{}", function.key, claim.name), "--as", "superseded"]);
    let problem = claim.place.problem(format!(
        "claim `{}` of `{}` is recorded as {}, and {why}",
        claim.name,
        function.key,
        row.verdict()
    ));
    problem.help(format!("undo the change, or retire the old claim with: {command} --note WHY"))
}

/// Whether no commit's record has held the claim. When git cannot say, it is taken for committed.
fn is_draft(catalog: &Catalog<'_>, function: &Function, row: &Row) -> bool {
    let (Some(git), Some(record)) = (Git::at(&catalog.project.root), catalog.record(function)) else {
        return false;
    };
    let is_same =
        |one: &Row, other: &Row| other.terms().is_ok_and(|terms| one.difference(&terms) == Difference::None);
    let binds = |old: &Row| {
        let since_retired = record.retired().any(|(_, retired)| is_same(&retired, old));
        old.name() == row.name() && (is_same(old, row) || (old.is_binding() && !since_retired))
    };
    let has_held = |text: &String| {
        parse_file("", text)
            .map_or(true, |records| records.iter().any(|(_, it)| it.rows().any(|old| binds(&old))))
    };
    let mut keys = record.former_keys().chain([function.key.as_str()]);
    keys.all(|key| {
        git.versions(&catalog.records.file_of(key)).is_ok_and(|versions| !versions.iter().any(has_held))
    })
}
