//! The claims that variants are tried against: those that the original supports.

use std::collections::HashSet;
use std::time::{Duration, Instant};

use claimant_contract::{COMPILE_ERROR, Failure, Value};
use claimant_syntax::Index;
use claimant_workspace::problem::Problem;
use claimant_workspace::project::Workspace;

use super::bench::{Bench, Studio, share};
use super::gauntlet::End;
use super::{Batch, Tape, patience};
use crate::catalog::{Catalog, Function};
use crate::check::schedule::check;
use crate::check::search::{SUSPICION, hit_a_limit, objection, refutes};
use crate::check::session::Session;
use crate::check::{Ruling, Task};
use crate::claim::Claim;
use crate::verdict::{Stance, Verdict};

const MAX_CLAIMS_A_SITTING: usize = 8;
/// How many new inputs a variant gets, once it has passed a whole tape.
const AIMED_TRIALS: usize = 100;

/// Definitions, each by its file and its name.
pub type Names<'a> = HashSet<(&'a str, &'a str)>;

/// A claim that the original supports.
pub struct Entrant<'a> {
    pub task: Task<'a>,
    pub reaches: Names<'a>,
    /// What it reaches other than through top-level code.
    pub uses: Names<'a>,
    /// None for a claim that its language's own engine searches.
    pub tape: Option<Tape>,
    is_solved: bool,
    pub loading: Duration,
    running: Duration,
}

/// `index` gives the constants that its search aims at.
pub fn task<'a>(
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
pub fn admit<'a>(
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

fn enter<'a>(session: &mut Session<'_>, task: &Task<'a>, reaches: Names<'a>) -> (Entrant<'a>, Ruling) {
    let started = Instant::now();
    // If it fails, it does so again in the check, which says why.
    drop(load(session, task));
    let loading = started.elapsed();
    session.is_taping = true;
    let ruling = check_in(session, task);
    let is_solved = ruling.verdict == Verdict::PROVEN;
    let (tape, running) = (session.tape.take(), started.elapsed());
    let uses = task.code_named().flat_map(|located| task.catalog.index.names_used(located)).collect();
    (Entrant { task: task.clone(), reaches, uses, tape, is_solved, loading, running }, ruling)
}

/// An adopted test, or a claim that allows effects, imports the function in its own way.
pub fn load(session: &mut Session<'_>, task: &Task<'_>) -> Result<(), Box<Ruling>> {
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
    pub fn end(&self, ruling: &Ruling) -> Option<End> {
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

    /// Searches for inputs that are aimed at the variant, whose code `index` reads. Only a claim that was proven is put
    /// to the solver.
    pub fn search(&self, workspace: &Workspace, session: &mut Session<'_>, index: &Index) -> Ruling {
        let Task { catalog, function, claim, timeout, trials, hints, .. } = &self.task;
        let mut task = task(workspace, catalog, index, function, claim);
        task.screening = !self.is_solved;
        task.timeout = (self.patience() * SUSPICION).min(*timeout);
        if self.tape.is_some() {
            task.trials = AIMED_TRIALS.min(*trials);
            task.hints.constants.sort_by_key(|it| hints.constants.contains(it));
            task.hints.patterns.sort_by_key(|it| hints.patterns.contains(it));
        }
        check_in(session, &task)
    }

    /// The first of the inputs that refutes the variant or stops it, with that ruling.
    pub fn replay(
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
