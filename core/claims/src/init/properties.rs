//! Declaring the property tests that a project already has as claims, each about the function that it exercises.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use claimant_contract::DefinitionKind;
use claimant_languages::Adapter;
use claimant_syntax::{Located, PropertyTest};
use claimant_workspace::project::Project;
use indexmap::IndexMap;
use rayon::prelude::*;
use serde::Serialize;
use serde_yaml::Mapping;

use crate::catalog::Catalog;
use crate::declared::file;
use crate::keys::last_name;
use crate::record::Fields;
use crate::words::words;

const ADOPTED_FILE: &str = "claims/adopted.yaml";
const HEADER: &str =
    "# Written by `claimant init`. Each claim runs a property test that the project already has.\n";
const MAX_NAME: usize = 60;

#[derive(Serialize)]
pub struct Adopted {
    pub key: String,
    pub name: String,
    pub property: String,
}

#[derive(Serialize)]
pub struct NotAdopted {
    pub property: String,
    pub line: u32,
    pub reason: &'static str,
}

#[derive(Default)]
pub struct Adoption {
    pub adopted: Vec<Adopted>,
    pub not_adopted: Vec<NotAdopted>,
}

impl Adoption {
    /// It leaves out the tests that a claim already runs, or ran until it was retired.
    pub fn plan(catalog: &Catalog<'_>) -> Self {
        let live = catalog.functions.values().flat_map(|function| {
            function
                .claims
                .iter()
                .map(|claim| (function.key.clone(), claim.name.clone(), claim.terms.property.clone()))
        });
        let retired = catalog.records.current.iter().flat_map(|(key, record)| {
            record.retired().map(|(_, row)| {
                (key.clone(), row.name().to_owned(), row.fields.text("property").map(str::to_owned))
            })
        });
        let (mut names, known): (BTreeSet<_>, BTreeSet<_>) =
            live.chain(retired).map(|(key, name, property)| ((key, name), property)).unzip();

        let sources = catalog.adapters.0.iter().flat_map(|adapter| {
            catalog.index.sources(adapter.name()).map(move |(file, source)| (adapter, file, source))
        });
        let sources: Vec<_> = sources.collect();
        let tests = sources.par_iter().flat_map_iter(|&(adapter, file, source)| {
            adapter.syntax.property_tests(file, source).into_iter().map(move |test| (adapter, file, test))
        });
        let mut adoption = Self::default();
        for (adapter, file, test) in tests.collect::<Vec<_>>() {
            let property = format!("{file}::{}", test.name);
            if [&test.name, &test.title].iter().any(|name| known.contains(&Some(format!("{file}::{name}")))) {
                continue;
            }
            let subject =
                || subject(catalog, adapter, file, &test).ok_or("it calls no function of the project");
            match test.obstacle.map_or_else(subject, Err) {
                Ok(subject) => {
                    let (key, stem) = (catalog.keys().full_key(&subject), claim_name(&test.title));
                    let mut candidates =
                        [stem.clone()].into_iter().chain((2..).map(|nth| format!("{stem}_{nth}")));
                    let name = candidates.find(|name| names.insert((key.clone(), name.clone())));
                    adoption.adopted.extend(name.map(|name| Adopted { key, name, property }));
                }
                Err(reason) => adoption.not_adopted.push(NotAdopted { property, line: test.line, reason }),
            }
        }
        adoption
    }

    /// The file that it wrote to, if it had anything to add.
    pub fn save(&self, project: &Project) -> anyhow::Result<Option<&'static str>> {
        if self.adopted.is_empty() {
            return Ok(None);
        }
        let mut entries = Mapping::new();
        for Adopted { key, name, property } in &self.adopted {
            let mut claim = Mapping::new();
            claim.set("name", name.as_str());
            claim.set("property", property.as_str());
            entries.section_mut(key).list_mut("claims").push(claim.into());
        }
        file::append(project, ADOPTED_FILE, HEADER, &entries)?;
        Ok(Some(ADOPTED_FILE))
    }
}

/// The function that the test is about: of those that it uses, the one that its title mentions, else one that its suite
/// does, else the first. Failing all, the test itself.
fn subject(catalog: &Catalog<'_>, adapter: &Adapter, file: &str, test: &PropertyTest) -> Option<Located> {
    let index = &catalog.index;
    let own = index.find_from(file, &test.name.replace("::", "."));
    let mut used: IndexMap<String, Located> = IndexMap::new();
    let mut found: Vec<_> = test.uses.iter().filter_map(|name| index.find_from(file, name)).collect();
    // What a helper among the tests uses, the test uses too.
    while !found.is_empty() {
        found.retain(|it| used.insert(it.key.clone(), it.clone()).is_none());
        let helpers = found.iter().filter(|it| adapter.syntax.is_test(&it.file));
        let further =
            helpers.flat_map(|it| it.definition.references.iter().map(move |name| (&it.file, name)));
        found = further.filter_map(|(file, name)| index.find_from(file, name)).collect();
    }
    let is_code = |it: &Located| !adapter.syntax.is_test(&it.file) && Some(it) != own.as_ref();
    let classes = used.values().filter(|it| it.definition.kind == DefinitionKind::Class && is_code(it));
    let methods = classes.flat_map(|class| {
        let named = test.uses.iter().filter_map(|name| name.rsplit_once('.'));
        named.filter_map(|(_, method)| {
            index.find_from(&class.file, &format!("{}.{method}", class.definition.name))
        })
    });
    let candidates = used.values().cloned().chain(methods).filter(is_code);
    let is_callable =
        |it: &Located| !matches!(it.definition.kind, DefinitionKind::Type | DefinitionKind::Constant);
    let rank = |it: &Located| {
        let name = words(last_name(&it.key));
        let mention = |text: &str| {
            let text = words(text);
            // The earliest and then the longest: `test_parse_date_inverts_format` is about `parse_date`.
            let at = text.windows(name.len().max(1)).position(|run| run == name);
            at.map_or((usize::MAX, Reverse(0)), |at| (at, Reverse(name.len())))
        };
        (it.definition.kind == DefinitionKind::Class, mention(&test.title), mention(&test.name))
    };
    candidates.filter(is_callable).min_by_key(rank).or(own)
}

fn claim_name(title: &str) -> String {
    let words = words(title);
    let name = words.strip_prefix(&["test".to_owned()]).unwrap_or(&words).join("_");
    let name: String = name.chars().take(MAX_NAME).collect();
    if name.is_empty() { "property".into() } else { name.trim_end_matches('_').to_owned() }
}
