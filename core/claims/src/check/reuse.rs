//! Rulings kept in the cache, each with the basis that must still hold for it to be used again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use claimant_contract::Witness;
use claimant_workspace::basis::{Basis, Surveyor};
use claimant_workspace::cache::{Cache, digest};
use claimant_workspace::project::Project;
use serde::{Deserialize, Serialize};

use super::lab::Lab;
use super::{Ruling, Task};
use crate::catalog::Catalog;
use crate::verdict::Verdict;

const ENTRY: &str = "rulings";

#[derive(Default, Serialize, Deserialize)]
pub struct Kept {
    /// By function and claim. A map makes room for eleven, and most functions have one.
    rulings: BTreeMap<String, BTreeMap<String, Box<Entry>>>,
    /// By hash. The claims of a module mostly share one.
    bases: BTreeMap<String, Basis>,
    #[serde(skip)]
    changed: bool,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    question: String,
    basis: String,
    ruling: Ruling,
}

/// Everything that a ruling depends on, other than what its runner observes.
fn question(task: &Task<'_>, lab: &Lab<'_>, pins: &[Witness], ruling: &Ruling) -> String {
    let config = lab.config;
    let terms = serde_yaml::to_string(&task.claim.terms).unwrap_or_default();
    let limits = (config.seed, task.trials, task.timeout, config.memory, config.solver, &config.engines);
    // Types that are resolved statically are in files that no runner loads.
    let file = task.function.located().map(|located| &located.file);
    // The account of a failure may hold absolute paths.
    let checkout = (!ruling.verdict.is_supported()).then_some(lab.catalog.project.root.as_os_str());
    digest(&(
        &lab.foundation,
        checkout,
        file,
        terms,
        task.premise,
        &task.claim.route,
        pins,
        limits,
        &task.code,
    ))
}

/// Every path that a kept ruling rests on.
pub fn paths_read(project: &Project) -> BTreeSet<PathBuf> {
    let kept = Kept::load(&Cache::of(&project.root));
    kept.bases.values().flat_map(|basis| basis.paths(&project.repository)).collect()
}

impl Kept {
    pub fn load(cache: &Cache) -> Self {
        cache.load(ENTRY).unwrap_or_default()
    }

    /// The bases that still hold.
    pub fn standing(&self, surveyor: &Surveyor<'_>) -> Vec<&str> {
        self.bases.iter().filter(|(_, basis)| surveyor.holds(basis)).map(|(hash, _)| hash.as_str()).collect()
    }

    pub fn recall(&self, task: &Task<'_>, lab: &Lab<'_>, standing: &[&str]) -> Option<Ruling> {
        let entry = self.rulings.get(&task.function.key)?.get(&task.claim.name)?;
        let current = task.former_domain.is_none() && standing.binary_search(&entry.basis.as_str()).is_ok();
        (current && entry.question == question(task, lab, &task.pins, &entry.ruling))
            .then(|| entry.ruling.clone())
    }

    /// Keeps the ruling if it has a basis. Either way, an older one is forgotten.
    pub fn keep(&mut self, task: &Task<'_>, lab: &Lab<'_>, ruling: &Ruling, basis: Option<&Basis>) {
        self.changed = true;
        let rulings = self.rulings.entry(task.function.key.clone()).or_default();
        rulings.remove(&task.claim.name);
        let Some(basis) = basis.filter(|_| !ruling.verdict.is_circumstantial()) else { return };
        // The next run finds the witness among the pins.
        let mut pins = task.pins.clone();
        pins.extend(
            ruling
                .witness
                .clone()
                .filter(|witness| ruling.verdict == Verdict::FALSIFIED && !task.pins.contains(witness)),
        );
        let hash = digest(basis);
        self.bases.entry(hash.clone()).or_insert_with(|| basis.clone());
        let ruling = Ruling { narrowed: None, ..ruling.clone() };
        rulings.insert(
            task.claim.name.clone(),
            Box::new(Entry { question: question(task, lab, &pins, &ruling), basis: hash, ruling }),
        );
    }

    pub fn save(mut self, cache: &Cache, catalog: &Catalog<'_>) -> anyhow::Result<()> {
        if !self.changed {
            return Ok(());
        }
        self.rulings.retain(|key, rulings| {
            rulings.retain(|name, _| {
                catalog.functions.get(key).is_some_and(|function| function.claim(name).is_some())
            });
            !rulings.is_empty()
        });
        let used: std::collections::HashSet<_> =
            self.rulings.values().flat_map(|it| it.values().map(|entry| &entry.basis)).collect();
        self.bases.retain(|hash, _| used.contains(hash));
        cache.store(ENTRY, &self)
    }
}
