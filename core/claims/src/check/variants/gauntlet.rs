//! Which variants the claims refute.
//!
//! A variant first meets the inputs that refuted its neighbours, and the first that each claim tried on the original.
//! One that gets past those is searched as `verify` would search it.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use claimant_contract::{COMPILE_ERROR, Capability, Failure, Reply, Request, Symbol, Value};
use claimant_syntax::Index;
use claimant_workspace::problem::Problem;
use claimant_workspace::progress::Progress;
use claimant_workspace::project::Workspace;
use claimant_workspace::runner::SETUP_PATIENCE;
use indexmap::IndexMap;

use super::bench::{Bench, Studio, share};
use super::{Batch, Tape, Variant, batches, patience};
use crate::catalog::{Catalog, Function, no_claims};
use crate::check::schedule::check;
use crate::check::search::{MAX_BATCH, SUSPICION, hit_a_limit, objection, refutes};
use crate::check::session::Session;
use crate::check::{Ruling, Task};
use crate::claim::Claim;
use crate::verdict::{Stance, Verdict};

/// The parts of each claim's tape that every variant meets, in turn.
const OPENINGS: [(usize, usize); 2] = [(0, 8), (8, 96)];
const MAX_CLAIMS_A_SITTING: usize = 8;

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

/// A claim that the original supports.
struct Entrant<'a> {
    task: Task<'a>,
    /// The file and the name of each definition that it reaches.
    reaches: HashSet<(&'a str, &'a str)>,
    /// None for a claim that its language's own engine searches.
    tape: Option<Tape>,
    is_solved: bool,
    loading: Duration,
    running: Duration,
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

/// `index` gives the constants that its search aims at.
fn task<'a>(
    workspace: &Workspace,
    catalog: &'a Catalog<'a>,
    index: &Index,
    function: &'a Function,
    claim: &'a Claim,
) -> Task<'a> {
    let row = catalog.record(function).and_then(|record| record.row(&claim.name));
    let reach = function.located().map(|located| index.reach(located)).unwrap_or_default();
    Task::new(catalog, function, claim, &reach, row.as_ref(), &workspace.config, None)
}

fn id_of(task: &Task<'_>) -> String {
    format!("{}::{}", task.function.key, task.claim.name)
}

/// A claim that allows effects has a runner of its own.
fn check_in(session: &mut Session<'_>, task: &Task<'_>) -> Ruling {
    match task.claim.terms.effects {
        Some(_) => check(&mut Session::new(session.lab, true), task),
        None => check(session, task),
    }
}

/// Checks, on a copy of the original, the claims that reach a changed file.
fn admit<'a>(
    studio: &Studio<'a>,
    benches: &mut [Bench<'_>],
    tasks: &[Task<'a>],
    batches: &[Batch<'_>],
) -> Result<Vec<Entrant<'a>>, Problem> {
    let changed: HashSet<_> = batches.iter().map(|batch| batch.file).collect();
    let index = &studio.catalog.index;
    let reaching = tasks.iter().map(|task| {
        let code = task.code_named().filter(|located| located.language == studio.adapter.name());
        (task, code.flat_map(|located| index.names_reached(located)).collect::<HashSet<_>>())
    });
    let reaching: Vec<_> =
        reaching.filter(|(_, reaches)| reaches.iter().any(|(file, _)| changed.contains(file))).collect();
    let file_of = |task: &Task<'a>| task.function.located().map(|located| &located.file);
    let modules = reaching.chunk_by(|one, other| file_of(one.0) == file_of(other.0));
    let sittings: Vec<_> = modules.flat_map(|module| module.chunks(MAX_CLAIMS_A_SITTING)).collect();
    let checked = share(benches, &sittings, |bench, sitting| {
        bench.sit(None, |session| {
            Ok(sitting
                .iter()
                .map(|(task, reaches)| enter(session, task, reaches.clone()))
                .collect::<Vec<_>>())
        })
    });
    let cannot_run = |ruling: Box<Ruling>| Problem::new(ruling.reason.unwrap_or_default());
    let checked: Vec<_> = checked
        .into_iter()
        .collect::<Result<Vec<_>, _>>()
        .map_err(cannot_run)?
        .into_iter()
        .flatten()
        .collect();
    let is_fatal = |ruling: &Ruling| {
        ruling.verdict.stance() == Stance::Refuted || ruling.verdict == Verdict::ENVIRONMENT
    };
    let is_hopeless = !checked.iter().any(|(_, ruling)| ruling.verdict.is_supported());
    let fatal =
        checked.iter().find(|(_, ruling)| is_fatal(ruling)).or(checked.first().filter(|_| is_hopeless));
    if let Some((Entrant { task, .. }, Ruling { verdict, reason, .. })) = fatal {
        let (id, reason) = (id_of(task), reason.as_deref().unwrap_or_default());
        let problem =
            task.claim.place.problem(format!("`{id}` is {verdict} on the unchanged code: {reason}"));
        return Err(
            problem.help(format!("run `{}`, and mend that first", studio.catalog.command("verify", &[&id])))
        );
    }
    Ok(checked
        .into_iter()
        .filter(|(_, ruling)| ruling.verdict.is_supported())
        .map(|(entrant, _)| entrant)
        .collect())
}

fn enter<'a>(
    session: &mut Session<'_>,
    task: &Task<'a>,
    reaches: HashSet<(&'a str, &'a str)>,
) -> (Entrant<'a>, Ruling) {
    let started = Instant::now();
    // If it fails, it does so again in the check, which says why.
    drop(load(session, task));
    let loading = started.elapsed();
    session.is_taping = true;
    let ruling = check_in(session, task);
    let is_solved = ruling.verdict == Verdict::PROVEN;
    let (tape, running) = (session.tape.take(), started.elapsed());
    (Entrant { task: task.clone(), reaches, tape, is_solved, loading, running }, ruling)
}

/// An adopted test, or a claim that allows effects, imports the function in its own way.
fn load(session: &mut Session<'_>, task: &Task<'_>) -> Result<(), Box<Ruling>> {
    let terms = &task.claim.terms;
    match task.function.located().filter(|_| terms.property.is_none() && terms.effects.is_none()) {
        Some(located) => session.load(&located.symbol()),
        None => Ok(()),
    }
}

impl Entrant<'_> {
    fn patience(&self) -> Duration {
        patience(self.tape.as_ref().map_or(self.running, |tape| tape.slowest)).min(self.task.timeout)
    }

    /// What a ruling of this claim makes of a variant, if anything.
    fn end(&self, ruling: &Ruling) -> Option<End> {
        let Ruling { verdict, reason, diagnosis, .. } = ruling;
        let is_stopped =
            [Failure::Timeout, Failure::Memory].iter().any(|it| Ruling::of_import(it).reason == *reason);
        let is_invalid = diagnosis.raised.as_ref().is_some_and(|raised| raised.types == [COMPILE_ERROR]);
        if is_invalid || [Verdict::ENVIRONMENT, Verdict::EFFECTS].contains(verdict) {
            Some(End::Untried(reason.clone().unwrap_or_default()))
        } else if is_stopped || [Verdict::TIMEOUT, Verdict::MEMORY].contains(verdict) {
            Some(End::Stopped(id_of(&self.task)))
        } else {
            [Verdict::FALSIFIED, Verdict::BAD_IMPORT]
                .contains(verdict)
                .then(|| End::Refuted(id_of(&self.task)))
        }
    }

    /// The first of the inputs that refutes the variant or stops it, with that ruling.
    fn replay(
        &self,
        session: &mut Session<'_>,
        inputs: &[Vec<Value>],
    ) -> Result<Option<(usize, Box<Ruling>)>, Box<Ruling>> {
        let Some(tape) = self.tape.as_ref().filter(|_| !inputs.is_empty()) else { return Ok(None) };
        load(session, &self.task)?;
        let judgements = tape.evaluator().judge(session, inputs, self.patience(), false)?.judgements;
        let find = |test: fn(&_) -> bool| judgements.iter().position(|it| it.as_ref().is_some_and(test));
        Ok(find(refutes)
            .or_else(|| find(hit_a_limit))
            .and_then(|at| Some((at, objection(judgements[at].as_ref()?)?))))
    }
}

/// The claims that one batch of variants must get past.
struct Gauntlet<'a> {
    workspace: &'a Workspace,
    studio: &'a Studio<'a>,
    batch: &'a Batch<'a>,
    /// Those on the definition itself come first.
    reaching: Vec<&'a Entrant<'a>>,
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
        let mut reaching: Vec<_> = loading()
            .filter(|it| home.name.is_empty() || it.reaches.contains(&(*file, home.name.as_str())))
            .collect();
        reaching
            .sort_by_key(|it| it.task.function.located().is_none_or(|it| it.definition.name != home.name));
        let importer = loading().next().filter(|_| !batch.is_in_function());
        // A claim after the first of its sitting found the module loaded.
        let import_patience = 3 * patience(entrants.iter().map(|it| it.loading).max().unwrap_or_default());
        Self { workspace, studio, batch, reaching, importer, import_patience }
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
        let opening = |(start, end): (usize, usize)| {
            let tapes =
                self.reaching.iter().enumerate().filter_map(|(at, it)| Some((at, &it.tape.as_ref()?.inputs)));
            tapes.map(move |(at, inputs)| (at, &inputs[start.min(inputs.len())..end.min(inputs.len())]))
        };
        let known = killers.iter().map(|(at, inputs)| (*at, inputs.as_slice()));
        let (at, input, end) =
            known.chain(OPENINGS.into_iter().flat_map(opening)).find_map(|(at, inputs)| {
                let entrant = self.reaching[at];
                match entrant.replay(session, inputs) {
                    Ok(found) => found.and_then(|(nth, ruling)| {
                        Some((at, Some(inputs[nth].clone()), entrant.end(&ruling)?))
                    }),
                    Err(ruling) => Some((at, None, entrant.end(&ruling)?)),
                }
            })?;
        let known = killers.entry(at).or_default();
        known.extend(input.filter(|input| matches!(end, End::Refuted(_)) && !known.contains(input)));
        Some(end)
    }

    /// `index` is that of the changed code. Only a claim that was proven is put to the solver.
    fn search(&self, session: &mut Session<'_>, index: &Index) -> End {
        let mut otherwise = if self.reaching.is_empty() { End::Unreached } else { End::Survived };
        for entrant in &self.reaching {
            let Task { catalog, function, claim, timeout, .. } = entrant.task;
            let mut task = task(self.workspace, catalog, index, function, claim);
            (task.screening, task.timeout) =
                (!entrant.is_solved, timeout.min(entrant.patience() * SUSPICION));
            match entrant.end(&check_in(session, &task)) {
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
        if !session.can(Capability::Watch) || self.reaching.iter().any(|it| it.tape.is_none()) {
            return Ok(Vec::new());
        }
        let ask = |session: &mut Session<'_>, request| match session.request(&request, SETUP_PATIENCE)? {
            Ok(Reply::Reach(Some(reached))) => Ok::<_, Box<Ruling>>(reached.unreached),
            _ => Ok(Vec::new()),
        };
        let mut unreached = ask(session, Request::Watch { symbol, span: home.span })?;
        for entrant in &self.reaching {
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
