//! Which variants the claims refute.
//!
//! A variant meets the inputs that refuted its neighbours, then those that each claim tried on the original, the first
//! few ahead of the rest. Only one that gets past them all is given inputs of its own.

use std::collections::HashSet;
use std::time::Duration;

use claimant_contract::{Capability, Reply, Request, Symbol, Value};
use claimant_syntax::Index;
use claimant_workspace::progress::Progress;
use claimant_workspace::project::Workspace;
use claimant_workspace::runner::SETUP_PATIENCE;
use indexmap::IndexMap;

use super::bench::{Bench, Studio, share};
use super::entrant::{Entrant, Names, admit, load, task};
use super::{Batch, Variant, batches, patience};
use crate::catalog::{Catalog, no_claims};
use crate::check::Ruling;
use crate::check::search::MAX_BATCH;
use crate::check::session::Session;

/// Where the first two batches of a tape end. Most variants get no further.
const FIRST_BATCH: usize = 8;
const OPENING: usize = 96;

/// What became of a variant. Claims go by `KEY::NAME`.
#[derive(Clone, Debug, PartialEq)]
pub enum End {
    Refuted(String),
    /// A call of this claim ran past the limit on time or memory.
    Stopped(String),
    /// No claim reaches it, or no input ran its line.
    Unreached,
    Survived,
    /// Why it could not be tried.
    Untried(String),
}

/// The inputs that have refuted variants of one definition, by the position of their claim.
type Killers = IndexMap<usize, Vec<Vec<Value>>>;

/// Tells `settled` of each variant's position and end, from any thread.
pub fn run(
    workspace: &Workspace,
    catalog: &Catalog<'_>,
    variants: &[&dyn Variant],
    progress: &dyn Progress,
    settled: &(dyn Fn(usize, End) + Sync),
) -> anyhow::Result<()> {
    let claims =
        catalog.functions.values().flat_map(|function| function.claims.iter().map(move |it| (function, it)));
    let tasks: Vec<_> =
        claims.map(|(function, claim)| task(workspace, catalog, &catalog.index, function, claim)).collect();
    if tasks.is_empty() {
        return Err(no_claims(workspace).into());
    }
    for adapter in &catalog.adapters.0 {
        let batches = batches(&catalog.index, adapter.name(), variants);
        if batches.is_empty() {
            continue;
        }
        let studio = Studio::new(workspace, catalog, adapter, &workspace.config)?;
        let stages = studio.stages(batches.len())?;
        let mut benches: Vec<_> = stages.iter().map(|stage| studio.bench(stage)).collect();
        let entrants = admit(&studio, &mut benches, &tasks, &batches)?;
        // A cache that cannot be written only makes the next run slower.
        drop(studio.pools.save());
        share(&mut benches, &batches, |bench, batch| {
            Gauntlet::new(workspace, &studio, &entrants, batch).run(bench, progress, settled)
        });
    }
    Ok(())
}

/// The claims that one batch of variants must get past.
struct Gauntlet<'a> {
    workspace: &'a Workspace,
    studio: &'a Studio<'a>,
    batch: &'a Batch<'a>,
    /// Those on the definition itself come first.
    reaching: Vec<&'a Entrant<'a>>,
    /// Those that only import the change, and use nothing that it is seen to affect. They get just their openings.
    distant: Vec<&'a Entrant<'a>>,
    /// One that loads the file, if a change here may keep that from importing.
    importer: Option<&'a Entrant<'a>>,
    import_patience: Duration,
}

impl<'a> Gauntlet<'a> {
    fn new(
        workspace: &'a Workspace,
        studio: &'a Studio<'a>,
        entrants: &'a [Entrant<'a>],
        batch: &'a Batch<'a>,
    ) -> Self {
        let Batch { file, home, .. } = batch;
        let loading = || entrants.iter().filter(|it| it.reaches.iter().any(|(reached, _)| reached == file));
        let (index, own) = (&studio.catalog.index, (*file, home.name.as_str()));
        let on_import: Names<'_> = index.top_level(file).iter().flat_map(|it| index.names_used(it)).collect();
        let affected =
            if home.name.is_empty() || on_import.contains(&own) { on_import } else { [own].into() };
        let (mut reaching, mut distant): (Vec<_>, Vec<_>) = loading()
            .filter(|it| home.name.is_empty() || it.reaches.contains(&own))
            .partition(|it| it.tape.is_none() || !it.uses.is_disjoint(&affected));
        if reaching.is_empty() {
            reaching.append(&mut distant);
        }
        reaching
            .sort_by_key(|it| it.task.function.located().is_none_or(|it| it.definition.name != home.name));
        let importer = loading().next().filter(|_| !batch.is_in_function());
        // A claim after the first of its sitting found the module loaded.
        let import_patience = 3 * patience(entrants.iter().map(|it| it.loading).max().unwrap_or_default());
        Self { workspace, studio, batch, reaching, distant, importer, import_patience }
    }

    fn run(&self, bench: &mut Bench<'_>, progress: &dyn Progress, settled: &(dyn Fn(usize, End) + Sync)) {
        let (mut killers, mut survivors, mut noticed) = (Killers::new(), Vec::new(), HashSet::new());
        let stage = bench.stage;
        for &(at, variant) in &self.batch.variants {
            progress.started(variant.file(), &self.batch.home.name);
            let end = if self.reaching.is_empty() && self.importer.is_none() {
                Ok(End::Unreached)
            } else {
                bench.sit(Some(variant), |session| {
                    session.import_patience = self.import_patience;
                    let early = self.open(session, &mut killers);
                    Ok(early.unwrap_or_else(|| self.search(session, &self.studio.index_of(&stage.project))))
                })
            };
            match end.unwrap_or_else(|ruling| End::Untried(ruling.reason.unwrap_or_default())) {
                End::Survived => survivors.push((at, variant)),
                end => {
                    noticed.extend(
                        matches!(end, End::Refuted(_) | End::Stopped(_)).then(|| variant.span().line),
                    );
                    settled(at, end);
                }
            }
        }
        let is_watchable = !survivors.is_empty() && self.batch.is_in_function();
        let unreached =
            is_watchable.then(|| bench.sit(None, |session| self.unreached(session)).ok()).flatten();
        for (at, variant) in survivors {
            // A line is listed if any part of it did not run.
            let line = variant.span().line;
            let never_ran =
                unreached.as_ref().is_some_and(|it| it.contains(&line)) && !noticed.contains(&line);
            settled(at, if never_ran { End::Unreached } else { End::Survived });
        }
    }

    /// How the variant ends on the inputs that are at hand, if it does.
    fn open(&self, session: &mut Session<'_>, killers: &mut Killers) -> Option<End> {
        if let Some(entrant) = self.importer
            && let Err(ruling) = load(session, &entrant.task)
        {
            return entrant.end(&ruling);
        }
        let entrants: Vec<_> = self.reaching.iter().chain(&self.distant).collect();
        let part = |count: usize, start: usize, end: usize| {
            let tapes = entrants[..count]
                .iter()
                .enumerate()
                .filter_map(|(at, it)| Some((at, &it.tape.as_ref()?.inputs)));
            tapes.flat_map(move |(at, inputs)| {
                inputs[start.min(inputs.len())..end.min(inputs.len())]
                    .chunks(MAX_BATCH)
                    .map(move |batch| (at, batch))
            })
        };
        let mut rounds = (killers.iter().map(|(at, inputs)| (*at, inputs.as_slice())))
            .chain(part(entrants.len(), 0, FIRST_BATCH))
            .chain(part(entrants.len(), FIRST_BATCH, OPENING))
            .chain(part(self.reaching.len(), OPENING, usize::MAX));
        let (at, input, end) =
            rounds.find_map(|(at, inputs)| match entrants[at].replay(session, inputs) {
                Ok(found) => found.and_then(|(nth, ruling)| {
                    Some((at, Some(inputs[nth].clone()), entrants[at].end(&ruling)?))
                }),
                Err(ruling) => Some((at, None, entrants[at].end(&ruling)?)),
            })?;
        drop(rounds);
        let known = killers.entry(at).or_default();
        known.extend(input.filter(|input| matches!(end, End::Refuted(_)) && !known.contains(input)));
        Some(end)
    }

    /// `index` is that of the changed code.
    fn search(&self, session: &mut Session<'_>, index: &Index) -> End {
        let mut otherwise = if self.reaching.is_empty() { End::Unreached } else { End::Survived };
        for entrant in &self.reaching {
            match entrant.end(&entrant.search(self.workspace, session, index)) {
                Some(untried @ End::Untried(_)) => otherwise = untried,
                Some(end) => return end,
                None => {}
            }
        }
        otherwise
    }

    /// The definition's lines that no input of any claim runs in the original. Empty where that is not known.
    fn unreached(&self, session: &mut Session<'_>) -> Result<Vec<u32>, Box<Ruling>> {
        let Batch { file, home, .. } = self.batch;
        let module = self.studio.catalog.index.module_of(file).unwrap_or_default();
        let symbol = Symbol { module, file: Some((*file).to_owned()), name: home.name.clone() };
        // A watch begins after the import.
        let index = &self.studio.catalog.index;
        let is_imported =
            index.top_level(file).is_some_and(|it| index.names_used(&it).contains(&(*file, &home.name)));
        if is_imported || !session.can(Capability::Watch) || self.reaching.iter().any(|it| it.tape.is_none())
        {
            return Ok(Vec::new());
        }
        let ask = |session: &mut Session<'_>, request| match session.request(&request, SETUP_PATIENCE)? {
            Ok(Reply::Reach(Some(reached))) => Ok::<_, Box<Ruling>>(reached.unreached),
            _ => Ok(Vec::new()),
        };
        let mut unreached = ask(session, Request::Watch { symbol, span: home.span })?;
        for entrant in self.reaching.iter().chain(&self.distant) {
            for inputs in entrant.tape.iter().flat_map(|tape| tape.inputs.chunks(MAX_BATCH)) {
                if !unreached.is_empty() {
                    entrant.replay(session, inputs)?;
                    unreached = ask(session, Request::Reach { stop: false })?;
                }
            }
        }
        Ok(unreached)
    }
}
