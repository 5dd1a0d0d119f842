//! One function's record.

use claimant_contract::{Definition, DefinitionKind};
use claimant_syntax::Located;
use serde_yaml::{Mapping, Value as Yaml};

use super::shared::Shared;
use super::{Fields, Row, timestamp};
use crate::claim::{PORTABLE_GRAMMAR, Terms};
use crate::declared::docs;

pub const SPEC_VERSION: &str = "0.2.0";
/// The version of what claimant adds to CDD's shape. A later one is refused rather than half understood.
pub const FORMAT: u64 = 1;
pub const FORMAT_FIELD: &str = "claimant_format";

/// The order in which a record's fields are written. Others follow in the order they came.
const RECORD_ORDER: [&str; 6] = ["name", "signature", "intent", "grammar", "identity", "claims"];
/// What follows a row's name and terms.
const EVIDENCE_ORDER: [&str; 8] =
    ["verdict", "route", "n", "condition", "unproven", "capped_by", "counterexample", "pins"];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Record {
    pub fields: Shared,
}

/// The ways in which a claim that was once adjudicated can leave the live list.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Exit {
    Superseded,
    Discovery,
    Historical,
}

impl Exit {
    pub const ALL: [Self; 3] = [Self::Superseded, Self::Discovery, Self::Historical];

    pub fn name(self) -> &'static str {
        match self {
            Self::Superseded => "superseded",
            Self::Discovery => "discovery",
            Self::Historical => "historical",
        }
    }

    pub(crate) fn section(self) -> &'static str {
        if self == Self::Discovery { "discoveries" } else { self.name() }
    }
}

/// What is known of the function itself.
pub struct Facts<'a> {
    pub name: &'a str,
    pub language: &'a str,
    pub installed: bool,
    /// Absent where there is no source to read.
    pub definition: Option<&'a Definition>,
    pub uses: &'a [Located],
    pub declared_intent: Option<&'a str>,
    pub declared_signature: Option<&'a str>,
    pub meta: &'a Mapping,
}

impl Record {
    fn identity(&self, field: &str) -> Option<&str> {
        self.fields.section("identity")?.text(field)
    }

    pub fn form(&self) -> Option<&str> {
        self.identity("form")
    }

    pub fn sig(&self) -> Option<&str> {
        self.identity("sig")
    }

    pub fn language(&self) -> Option<&str> {
        self.identity("language")
    }

    pub fn is_of_installed_code(&self) -> bool {
        self.fields
            .section("identity")
            .is_some_and(|identity| identity.get("installed") == Some(&true.into()))
    }

    /// The form that the function must keep.
    pub fn locked_form(&self) -> Option<&str> {
        self.fields.section("locked")?.text("form")
    }

    /// The keys that it had before it moved.
    pub fn former_keys(&self) -> impl Iterator<Item = &str> {
        self.fields
            .get("former_keys")
            .and_then(Yaml::as_sequence)
            .into_iter()
            .flatten()
            .filter_map(Yaml::as_str)
    }

    fn rows_in(&self, section: &'static str) -> impl Iterator<Item = Row> {
        let grammar = self.fields.text("grammar").unwrap_or(PORTABLE_GRAMMAR);
        self.fields.list(section).map(move |fields| Row::of(fields.clone(), grammar))
    }

    /// The live rows. One without a statement is another tool's note, and no claim.
    pub fn rows(&self) -> impl Iterator<Item = Row> {
        self.rows_in("claims").filter(|row| row.fields.text("statement").is_some())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.fields
            .list("claims")
            .filter(|row| row.text("statement").is_some())
            .filter_map(|row| row.text("name"))
    }

    /// What `--check` compares: the identity, and each claim with its stance.
    pub fn substance(&self) -> impl PartialEq + use<> {
        let rows = self.rows().map(|row| (row.name().to_owned(), row.terms().ok(), row.verdict().stance()));
        (self.form().map(str::to_owned), self.sig().map(str::to_owned), rows.collect::<Vec<_>>())
    }

    pub fn row(&self, name: &str) -> Option<Row> {
        let grammar = self.fields.text("grammar").unwrap_or(PORTABLE_GRAMMAR);
        self.fields
            .list("claims")
            .find(|row| row.text("name") == Some(name))
            .map(|row| Row::of(row.clone(), grammar))
    }

    pub fn retired(&self) -> impl Iterator<Item = (Exit, Row)> {
        Exit::ALL.into_iter().flat_map(|exit| self.rows_in(exit.section()).map(move |row| (exit, row)))
    }

    /// The retired rows that the other record does not have.
    pub fn retired_since<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = (Exit, Row)> + 'a {
        let mark = |(exit, row): &(Exit, Row)| {
            (*exit, row.name().to_owned(), row.terms().ok(), row.fields.get("accepted").cloned())
        };
        let known: Vec<_> = other.retired().map(|retired| mark(&retired)).collect();
        self.retired().filter(move |retired| !known.contains(&mark(retired)))
    }

    /// Replaces the live row of that name, or adds it.
    pub fn store(&mut self, mut row: Row) {
        if self.row(row.name()).is_some_and(|stored| stored.fields == row.fields) {
            return;
        }
        put_in_order(&mut row.fields, &[&["name"][..], &Terms::FIELDS, &EVIDENCE_ORDER].concat());
        let rows = self.fields.list_mut("claims");
        match rows.iter().position(|stored| stored["name"] == row.name()) {
            Some(at) => rows[at] = row.fields.into(),
            None => rows.push(row.fields.into()),
        }
    }

    pub fn remove(&mut self, name: &str) {
        self.fields.list_mut("claims").retain(|row| row["name"] != name);
    }

    pub fn retire(&mut self, row: Row, exit: Exit) {
        self.remove(row.name());
        self.keep_retired(row, exit);
    }

    pub fn keep_retired(&mut self, row: Row, exit: Exit) {
        self.fields.list_mut(exit.section()).push(row.fields.into());
    }

    /// Whether deleting it would lose nothing that a person or another tool put there.
    pub fn is_vacant(&self) -> bool {
        let is_ours = |field: &Yaml| {
            RECORD_ORDER.iter().chain(&["reasoning", "dependencies", "lineage"]).any(|ours| field == ours)
        };
        self.fields.list("claims").next().is_none() && self.fields.keys().all(is_ours)
    }

    pub fn describe(&mut self, facts: &Facts<'_>) {
        let definition = facts.definition;
        self.fields.set("name", facts.name);
        if let Some(signature) = definition
            .map(|it| it.signature.as_str())
            .filter(|it| !it.is_empty())
            .or(facts.declared_signature)
        {
            self.fields.set("signature", signature);
        }
        let documented =
            definition.and_then(|it| docs::summary(it.docs.as_ref()?)).map(|intent| (intent, "documented"));
        if let Some((intent, basis)) =
            documented.or(facts.declared_intent.map(|intent| (intent.to_owned(), "declared")))
        {
            self.fields.set("intent", intent.as_str());
            let step = upsert(self.fields.list_mut("reasoning"), "step", "intent");
            step.set("claim", intent);
            step.set("basis", basis);
        }
        self.fields.entry("grammar".into()).or_insert_with(|| PORTABLE_GRAMMAR.into());
        let identity = self.fields.section_mut("identity");
        identity.set("form", definition.map_or(Yaml::Null, |it| it.form.as_str().into()));
        identity.set("sig", definition.map_or(Yaml::Null, |it| it.sig.as_str().into()));
        identity.set("language", facts.language);
        identity.put("installed", facts.installed.then_some(true));
        identity.set("source_available", definition.is_some());
        identity.entry("pure".into()).or_insert(Yaml::Null);
        self.list_uses(facts.uses);
        if !facts.meta.is_empty() {
            self.fields.section_mut("meta").extend(facts.meta.clone());
        }
    }

    /// None where there is no basis for saying either.
    pub fn state_purity(&mut self, pure: Option<bool>) {
        self.fields.section_mut("identity").set("pure", pure.map_or(Yaml::Null, Yaml::from));
    }

    fn list_uses(&mut self, uses: &[Located]) {
        let mut listed =
            self.fields.get("dependencies").and_then(Yaml::as_sequence).cloned().unwrap_or_default();
        listed.retain(|old| {
            uses.iter().any(|used| old["name"] == used.definition.name.as_str()) || old["form"].is_null()
        });
        for used in uses {
            let entry = upsert(&mut listed, "name", &used.definition.name);
            entry.set(
                "kind",
                match used.definition.kind {
                    DefinitionKind::Function | DefinitionKind::Method => "function",
                    DefinitionKind::Class | DefinitionKind::Type => "type",
                    DefinitionKind::Constant | DefinitionKind::Statements => "constant",
                },
            );
            entry.set("key", used.key.as_str());
            entry.set("form", used.definition.form.as_str());
        }
        self.fields.put("dependencies", (!listed.is_empty()).then_some(listed));
    }

    /// Notes who wrote it and when. Only a record that has changed is stamped.
    pub(super) fn stamp(&mut self, commit: Option<&str>) {
        let lineage = self.fields.section_mut("lineage");
        lineage.set("generated_by", concat!("claimant ", env!("CARGO_PKG_VERSION")));
        lineage.set("CDD_spec_version", SPEC_VERSION);
        lineage.set(FORMAT_FIELD, FORMAT);
        lineage.set("timestamp", timestamp());
        lineage.put("commit", commit);
        // Every row of a v0.2.0 record names its surface.
        for row in self.fields.list_mut("claims").iter_mut().filter_map(Yaml::as_mapping_mut) {
            if let Some(reference) = row.text("authored").map(str::to_owned) {
                row.section_mut("authored").set("ref", reference);
            }
            row.section_mut("authored").entry("surface".into()).or_insert_with(|| "claims-file".into());
        }
        put_in_order(&mut self.fields, &RECORD_ORDER);
    }
}

/// The entry of a list that has this value in this field, added if there is none.
fn upsert<'a>(list: &'a mut Vec<Yaml>, field: &str, value: &str) -> &'a mut Mapping {
    let at = list.iter().position(|entry| entry[field] == value).unwrap_or_else(|| {
        list.push(Mapping::from_iter([(field.into(), value.into())]).into());
        list.len() - 1
    });
    list[at].as_mapping_mut().expect("only a mapping has a field")
}

fn put_in_order(fields: &mut Mapping, order: &[&str]) {
    let mut entries: Vec<_> = std::mem::take(fields).into_iter().collect();
    entries.sort_by_key(|(field, _)| order.iter().position(|known| field == known).unwrap_or(order.len()));
    fields.extend(entries);
}
