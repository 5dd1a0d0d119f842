//! Running a variant beside the original, for a call that tells them apart or a proof that none does.

mod duel;
mod effort;
mod entry;
mod guesses;
mod sameness;
mod telling;

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use claimant_contract::DefinitionKind;
use claimant_syntax::Located;
use claimant_syntax::pin::{Assertion, Pinner, Style};
use claimant_workspace::config::{Config, EMBEDDED_ENGINE};
use claimant_workspace::progress::Progress;
use claimant_workspace::project::Workspace;
use rayon::prelude::*;

use self::duel::Duel;
pub use self::effort::Effort;
use self::effort::Limits;
use self::entry::Entry;
use super::bench::{Bench, Studio, share};
use super::{Batch, Variant, batches};
use crate::catalog::Catalog;
use crate::check::Ruling;
use crate::check::session::Session;

#[derive(Clone)]
pub enum Finding {
    Differs {
        /// What is called.
        through: Located,
        assertion: Assertion,
        /// Such as `returns 3`.
        variant_does: String,
    },
    /// The route of the proof.
    Same(&'static str),
    /// Why there is neither.
    Unknown(String),
}

/// An entry, or why its function cannot be called.
type Surveyed = Result<Arc<Entry>, String>;

/// What the variants of one language share.
struct Contrast<'a> {
    studio: &'a Studio<'a>,
    pinner: &'a dyn Pinner,
    framework: Option<&'a str>,
    limits: Limits,
    /// What a test may call, with the file and the name of all that each reaches, nearest first.
    public: Vec<(Located, Vec<(&'a str, &'a str)>)>,
    /// By key.
    entries: Mutex<HashMap<String, Arc<OnceLock<Surveyed>>>>,
    /// By the file that is tested.
    styles: HashMap<&'a str, Style<'a>>,
}

/// One for each variant. `framework` is that of the project's tests.
pub fn run(
    workspace: &Workspace,
    catalog: &Catalog<'_>,
    variants: &[&dyn Variant],
    framework: Option<&str>,
    effort: Effort,
    progress: &dyn Progress,
) -> anyhow::Result<Vec<Finding>> {
    // Starting the project's own engine would cost more than all the rest.
    let config = Config { engines: vec![EMBEDDED_ENGINE.into()], ..workspace.config.clone() };
    let mut findings =
        vec![Finding::Unknown("claimant writes no assertions in its language".into()); variants.len()];
    for adapter in &catalog.adapters.0 {
        let batches = batches(&catalog.index, adapter.name(), variants);
        let Some(pinner) = adapter.syntax.pinner().filter(|_| !batches.is_empty()) else { continue };
        progress.planned(batches.iter().map(|batch| batch.variants.len()).sum());
        let studio = Studio::new(workspace, catalog, adapter, &config)?;
        let mut contrast = Contrast {
            studio: &studio,
            pinner,
            framework,
            limits: effort.limits(),
            public: public(&studio),
            entries: Mutex::default(),
            styles: HashMap::new(),
        };
        let ways: Vec<_> = batches.par_iter().map(|batch| contrast.ways_in(batch)).collect();
        contrast.styles = contrast.styles_of(&ways);
        let pieces: Vec<_> = batches.iter().zip(&ways).collect();
        let (unchanged, stages) = (studio.stage()?, studio.stages(batches.len())?);
        let mut benches: Vec<_> =
            stages.iter().map(|stage| [studio.bench(&unchanged), studio.bench(stage)]).collect();
        let found = share(&mut benches, &pieces, |benches, (batch, ways)| {
            contrast.study(benches, batch, ways, progress)
        });
        for (batch, found) in batches.iter().zip(found) {
            batch.variants.iter().zip(found).for_each(|((at, _), finding)| findings[*at] = finding);
        }
    }
    Ok(findings)
}

fn public<'a>(studio: &Studio<'a>) -> Vec<(Located, Vec<(&'a str, &'a str)>)> {
    let index = &studio.catalog.index;
    let can_be_called = |it: &Located| {
        matches!(
            it.definition.kind,
            DefinitionKind::Function | DefinitionKind::Method | DefinitionKind::Class
        ) && !it.definition.private
            && !it.definition.name.ends_with(".constructor")
            && it.language == studio.adapter.name()
            && !studio.adapter.syntax.is_test(&it.file)
    };
    let with_reach = |it: Located| {
        let reached = index.names_reached(&it);
        (it, reached)
    };
    index.definitions().into_iter().filter(can_be_called).map(with_reach).collect()
}

fn unknown(ruling: Box<Ruling>) -> Finding {
    Finding::Unknown(ruling.reason.unwrap_or_default())
}

impl<'a> Contrast<'a> {
    /// For the files that these are in. Finding one reads every test, so it is done once.
    fn styles_of(&self, ways: &[Vec<Located>]) -> HashMap<&'a str, Style<'a>> {
        let (index, syntax) = (&self.studio.catalog.index, &*self.studio.adapter.syntax);
        let files: HashSet<_> = ways.iter().flatten().map(|located| located.file.as_str()).collect();
        let tested: Vec<_> = index.sources(syntax.name()).filter(|(file, _)| files.contains(file)).collect();
        tested
            .into_par_iter()
            .map(|(file, _)| (file, Style::of(index, syntax, file, self.framework)))
            .collect()
    }

    fn study(
        &self,
        [original, changing]: &mut [Bench<'_>; 2],
        batch: &Batch<'_>,
        ways: &[Located],
        progress: &dyn Progress,
    ) -> Vec<Finding> {
        let found = original.sit(None, |original| {
            let mut duel = Duel::new(self, batch, ways, original);
            let settle = |(_, variant): &(usize, &dyn Variant)| {
                progress.started(variant.file(), &batch.home.name);
                let finding = duel.settle(changing, *variant).unwrap_or_else(unknown);
                progress.finished();
                finding
            };
            Ok(batch.variants.iter().map(settle).collect())
        });
        found.unwrap_or_else(|ruling| vec![unknown(ruling); batch.variants.len()])
    }

    /// What to call, the likeliest first. A private function comes last: it can be proven, but not pinned.
    fn ways_in(&self, batch: &Batch<'_>) -> Vec<Located> {
        let (index, name) = (&self.studio.catalog.index, batch.home.name.as_str());
        let is_near =
            |other: &(Located, Vec<_>)| other.0.file == batch.file || other.1.contains(&(batch.file, name));
        // Top-level code shows in the tables that it fills.
        let tables: Vec<_> = index
            .top_level(batch.file)
            .filter(|_| name.is_empty())
            .iter()
            .flat_map(|it| index.names_reached(it))
            .collect();
        let rank = |(located, reached): &(Located, Vec<(&str, &str)>)| {
            let distance = reached.iter().position(|it| *it == (batch.file, name))?;
            let direct = index.reach(located).direct;
            let is_table = |it: &Located| {
                it.definition.kind == DefinitionKind::Constant
                    && tables.contains(&(&it.file, &it.definition.name))
            };
            let names_it =
                direct.iter().any(|it| (it.file == batch.file && it.definition.name == name) || is_table(it));
            Some((distance > 0, !names_it, located.file != batch.file, distance))
        };
        let mut ranked: Vec<_> =
            self.public.iter().filter(|it| is_near(it)).filter_map(|it| Some((rank(it)?, &it.0))).collect();
        ranked.sort_by_key(|(rank, _)| *rank);
        let own = index
            .find_from(batch.file, name)
            .filter(|it| it.definition.private && it.definition.kind == DefinitionKind::Function);
        ranked.into_iter().take(self.limits.entries).map(|(_, located)| located.clone()).chain(own).collect()
    }

    /// The original is run on a function's inputs once, whichever variants are tried through it.
    fn entry(&self, original: &mut Session<'_>, located: &Located) -> Surveyed {
        let slot = self
            .entries
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(located.key.clone())
            .or_default()
            .clone();
        let survey = || {
            Entry::survey(original, self.pinner, located, self.limits)
                .map(Arc::new)
                .map_err(|it| it.reason.unwrap_or_default())
        };
        slot.get_or_init(survey).clone()
    }
}
