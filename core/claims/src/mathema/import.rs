//! Taking over mathema's records. Its own files are only read.

use std::collections::BTreeSet;

use claimant_contract::{Value, Witness};
use claimant_workspace::config::Config;
use claimant_workspace::problem::{Place, Problem, Problems};
use claimant_workspace::project::Workspace;
use serde::Serialize;
use serde_yaml::{Mapping, Value as Yaml};

use super::ledger::{LEDGER_FILE, Ledger, THEIR_RECORDS};
use super::tokens::{cut, split};
use super::{GRAMMAR, is_grammar, translate};
use crate::catalog::{Catalog, Function};
use crate::check::Task;
use crate::claim::{Claim, Terms};
use crate::data::from_yaml;
use crate::keys::Target;
use crate::record::{Exit, Fields, Record, Records, Row};

/// The section of a record for rows that are evidence about something other than a person's claim.
const UNDECLARED: &str = "undeclared";
const ARGUMENTS: &str = "mathema.counterexample_args";

/// What one run brings over.
#[derive(Default, Serialize)]
pub struct Summary {
    pub records: usize,
    pub claims: usize,
    pub pins: usize,
    pub acceptances: usize,
    pub retired: usize,
    /// Rows that mathema added by itself. They are kept, and are no claims.
    pub undeclared: usize,
    /// The keys of records about libraries, which are kept in the same way.
    pub libraries: Vec<String>,
    /// Every claim in mathema's grammar that has no translation, whenever it was imported.
    pub skipped: Vec<Skipped>,
}

#[derive(Serialize)]
pub struct Skipped {
    pub key: String,
    pub name: String,
    pub form: String,
}

/// An import that is worked out, and not yet written.
pub struct Import {
    pub summary: Summary,
    records: Records,
    /// Absent if it stays as it is.
    ledger: Option<Ledger>,
}

impl Import {
    /// None if the project has nothing of mathema's.
    pub fn plan(workspace: &Workspace, catalog: &Catalog<'_>) -> Result<Option<Self>, Problems> {
        let (project, mut problems) = (catalog.project, Problems::default());
        let before = Ledger::load(workspace, project)?;
        let theirs = Records::load_from(workspace, project, THEIR_RECORDS, &mut problems);
        let mut ledger = Ledger { pending: false, ..before.clone() };
        let mut import = Self { summary: Summary::default(), records: catalog.records.clone(), ledger: None };
        for function in catalog.functions.values() {
            function.claims.iter().for_each(|claim| import.summary.note_if_skipped(function, claim));
        }
        ledger.files.extend(catalog.mathema_files.iter().cloned());
        for (key, record) in theirs.current.iter().filter(|(key, _)| ledger.records.insert((*key).clone())) {
            let place = Place::new(&project.path_of(&theirs.file_of(key)), 1);
            let added = import.add(catalog, &workspace.config, key, record.clone(), &place);
            problems.note(added.map_err(|problem| Problem { place: Some(place), ..problem }));
        }
        let is_its_project = ledger != Ledger::default();
        import.ledger = (ledger != before).then_some(ledger);
        problems.or(is_its_project.then_some(import))
    }

    /// The files that it wrote, from the project's root. The ledger is last, so the next run completes an interrupted one.
    pub fn save(&mut self, catalog: &Catalog<'_>) -> anyhow::Result<Vec<String>> {
        let Some(ledger) = &self.ledger else { return Ok(Vec::new()) };
        let keys: Vec<_> = self.records.changed().into_iter().map(str::to_owned).collect();
        self.records.save(catalog.project)?;
        ledger.save(catalog.project)?;
        let kept = keys.iter().filter(|key| self.records.current.contains_key(*key));
        Ok(kept.map(|key| self.records.file_of(key)).chain([LEDGER_FILE.to_owned()]).collect())
    }

    fn add(
        &mut self,
        catalog: &Catalog<'_>,
        config: &Config,
        key: &str,
        mut record: Record,
        place: &Place,
    ) -> Result<(), Problem> {
        let (full_key, target) = catalog.keys().resolve(key)?;
        // `math.log` must not be taken for the project's `tools.math.log`.
        let is_about_library = record.fields.list("claims").any(|row| surface(row) == Some("compendium"));
        let (key, target) = match target {
            Target::Project(_) if is_about_library => (key.to_owned(), catalog.keys().recorded(key, &record)),
            target => (full_key, target),
        };
        let undeclared = Function::new(&key, target, place.clone());
        let function = catalog.functions.get(&key).unwrap_or(&undeclared);
        let form = record.form().map(str::to_owned);
        let mut rows = Vec::new();
        for fields in std::mem::take(record.fields.list_mut("claims")) {
            match fields {
                Yaml::Mapping(fields) if is_claim(&fields, function) => rows.push(Row::of(fields, GRAMMAR)),
                other => {
                    self.summary.undeclared += 1;
                    record.fields.list_mut(UNDECLARED).push(other);
                }
            }
        }
        if rows.is_empty() && function.located().is_none() && catalog.index.files_for(&key).next().is_none() {
            record.fields.section_mut("identity").set("installed", true);
            self.summary.libraries.push(key.clone());
        }
        for exit in Exit::ALL {
            let retired = record.fields.get_mut(exit.section()).and_then(Yaml::as_sequence_mut);
            for fields in retired.into_iter().flatten().filter_map(Yaml::as_mapping_mut) {
                // It may still stand in its file. After any other exit, what stands there is its successor.
                let is_live = rows.iter().any(|row| Some(row.name()) == fields.text("name"));
                let declared = fields.text("name").filter(|_| exit == Exit::Historical && !is_live);
                let declared = declared.and_then(|name| function.claim(name));
                *fields = convert(Row::of(fields.clone(), GRAMMAR), declared, function).fields;
                self.summary.retired += 1;
            }
        }
        let reach = catalog.reach(function);
        let mut converted = Vec::new();
        for row in rows {
            let declared = function.claim(row.name());
            let mut row = convert(row, declared, function);
            let retired = record.retired().filter(|(_, retired)| retired.name() == row.name());
            row.add_pins(
                retired.flat_map(|(_, retired)| retired.pins().unwrap_or_default()).collect::<Vec<_>>(),
            );
            let claim = row.claim(place.clone()).map_err(|error| Problem::new(error.to_string()))?;
            if declared.is_none() {
                self.summary.note_if_skipped(function, &claim);
            }
            // Only mathema can compute its hash of the code, so its record is taken to be about the present code.
            if row.fields.section("accepted").is_some_and(|it| it.text("form") == form.as_deref()) {
                let code = Task::new(catalog, function, &claim, &reach, None, config, None).code;
                row.fields.section_mut("accepted").set("code", code);
            }
            self.summary.claims += 1;
            self.summary.pins += row.fields.list("pins").count();
            self.summary.acceptances += usize::from(row.fields.contains_key("accepted"));
            converted.push(row);
        }
        if let Some(located) =
            function.located().filter(|_| form.is_some() && record.locked_form() == form.as_deref())
        {
            record.fields.section_mut("locked").set("form", located.definition.form.as_str());
        }
        let origin =
            ["identity", "lineage"].map(|it| (it.into(), record.fields.get(it).cloned().unwrap_or_default()));
        record.fields.set("imported", Mapping::from_iter(origin));
        merge(self.records.current.entry(key).or_default(), record, converted);
        self.summary.records += 1;
        Ok(())
    }
}

impl Summary {
    fn note_if_skipped(&mut self, function: &Function, claim: &Claim) {
        let definition = function.located().map(|located| &*located.definition);
        if is_grammar(&claim.terms.grammar)
            && let Err(form) = translate(&claim.terms, definition)
        {
            self.skipped.push(Skipped { key: function.key.clone(), name: claim.name.clone(), form });
        }
    }
}

fn surface(row: &Mapping) -> Option<&str> {
    row.section("authored")?.text("surface")
}

/// Whether a person stated it.
fn is_claim(row: &Mapping, function: &Function) -> bool {
    let is_companion = row.section("meta").is_some_and(|meta| meta.contains_key("mathema.companion_of"));
    let is_declared = row.text("name").is_some_and(|name| function.claim(name).is_some());
    let is_derived = matches!(surface(row), Some("builtin" | "suggested" | "compendium"));
    row.text("statement").is_some() && !is_companion && (is_declared || !is_derived)
}

/// The row in claimant's shape. mathema rewrites a statement when it records it, so the declared words take its place.
fn convert(mut row: Row, declared: Option<&Claim>, function: &Function) -> Row {
    let pin = pin(&row, function);
    let is_its_own = row.fields.text("grammar").is_none_or(is_grammar);
    for field in ["statement", "grammar", "domain"].into_iter().filter(|_| is_its_own) {
        if let Some(recorded) = row.fields.get(field).cloned() {
            row.fields.section_mut("meta").set(&format!("mathema.recorded_{field}"), recorded);
        }
    }
    if is_its_own {
        row.fields.shift_remove("domain");
        let recorded = row.terms().map(|terms| Terms { grammar: GRAMMAR.into(), ..terms }).ok();
        declared
            .map(|claim| &claim.terms)
            .or(recorded.as_ref())
            .into_iter()
            .for_each(|terms| row.write_terms(terms));
    }
    for field in ["previous_verdict", "regressed_to"] {
        if let Some(verdict) =
            row.fields.section("meta").and_then(|it| it.get(format!("{GRAMMAR}.{field}"))).cloned()
        {
            row.fields.section_mut("meta").set(field, verdict);
        }
    }
    row.add_pins(pin);
    row
}

/// The arguments that mathema kept, and any other variable whose value its prose gives.
fn pin(row: &Row, function: &Function) -> Option<Witness> {
    let kept = row.fields.section("meta").and_then(|meta| meta.get(ARGUMENTS)?.as_sequence());
    let parameters = function.located().into_iter().flat_map(|located| &located.definition.parameters);
    let mut values: Vec<_> =
        parameters.map(|it| it.name.clone()).zip(kept.into_iter().flatten().map(from_yaml)).collect();
    let mut named: BTreeSet<_> = values.iter().map(|(name, _)| name.clone()).collect();
    let told = values_in(row.fields.text("counterexample").unwrap_or_default());
    values.extend(told.into_iter().filter(|(name, _)| named.insert(name.clone())));
    (!values.is_empty()).then_some(Witness { values, replay: None })
}

/// The values in prose such as `n = 5; c = 3: 9 vs 8`.
fn values_in(prose: &str) -> Vec<(String, Value)> {
    let tokens = cut(prose).unwrap_or_default();
    let value = |(_, piece): (&str, &[&str])| {
        let [name, "=", literal @ ..] = piece else { return None };
        Some((
            (*name).to_owned(),
            claimant_grammar::constant(&claimant_grammar::parse(&literal.join(" ")).ok()?)?,
        ))
    };
    split(&tokens, &[";", ",", ":"]).into_iter().filter_map(value).collect()
}

/// What claimant has already recorded stands, and gains what it lacks.
fn merge(ours: &mut Record, theirs: Record, rows: Vec<Row>) {
    for (field, value) in Mapping::clone(&theirs.fields) {
        match (ours.fields.get_mut(&field), value) {
            (Some(Yaml::Sequence(known)), Yaml::Sequence(items)) => {
                let new: Vec<_> = items.into_iter().filter(|item| !known.contains(item)).collect();
                known.extend(new);
            }
            (Some(_), _) => {}
            (None, value) => drop(ours.fields.insert(field, value)),
        }
    }
    for row in rows {
        let Some(mut known) = ours.row(row.name()) else {
            ours.store(row);
            continue;
        };
        known.add_pins(row.pins().unwrap_or_default());
        for field in ["accepted", "acceptance_history"] {
            if let Some(value) = row.fields.get(field) {
                known.fields.entry(field.into()).or_insert_with(|| value.clone());
            }
        }
        if known.code().is_some() {
            known.fields.set("imported", row.fields);
        }
        ours.store(known);
    }
}
