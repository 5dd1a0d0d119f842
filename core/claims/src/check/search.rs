//! The search for a witness against a portable claim: pins, then solved and generated inputs, then a proof.

use std::collections::{HashMap, VecDeque};
use std::time::Instant;

use claimant_contract::{Domain, Failure, Reply, Request, Value, Witness};
use claimant_grammar::Judgement;
use claimant_inputs::{Inputs, Search, pools_wanted, size};
use claimant_workspace::runner::SETUP_PATIENCE;
use indexmap::IndexSet;

use super::domains::Variables;
use super::guide::Guide;
use super::lockstep::Evaluator;
use super::pools::{Pool, read_draws};
use super::proof::{Lead, Prover};
use super::session::Session;
use super::variants::Tape;
use super::{Ruling, Task};
use crate::verdict::Verdict;

/// Fewer inputs than this say too little, unless the domain has no more.
pub const MIN_EVIDENCE: usize = 30;
const WHOLE_LIMIT_WHEN_DERIVING: usize = 100_000;
/// While a premise lets through under a tenth of the trials, up to this many times as many inputs are tried.
const TOP_UP: usize = 20;
const FIRST_BATCH: usize = 24;
pub(super) const MAX_BATCH: usize = 256;
const BATCH_BYTES: usize = 1024 * 1024;
/// A call is suspected of hanging after this part of its time limit, and then retried alone with all of it.
pub(super) const SUSPICION: u32 = 5;

pub struct Probing<'a, 's> {
    pub session: &'a mut Session<'s>,
    pub task: &'a Task<'a>,
    pub evaluator: Evaluator,
    pub variables: &'a Variables,
    pub pins: Vec<Vec<Value>>,
    pub prover: Option<Prover<'a>>,
}

#[derive(Default)]
struct Tally {
    tried: usize,
    passed: usize,
    /// Whether a float equality compared two non-zero sides, and whether one did without the absolute floor.
    nonzero: bool,
    beyond_floor: bool,
    /// The first input that could be judged neither way. A witness elsewhere still beats it.
    obstacle: Option<Box<Ruling>>,
}

impl Tally {
    fn rests_on_floor(&self) -> bool {
        self.nonzero && !self.beyond_floor
    }
}

pub(super) fn refutes(judgement: &Judgement) -> bool {
    matches!(
        judgement,
        Judgement::False
            | Judgement::BrokeOnResult(_)
            | Judgement::Failed(Failure::Raised(_) | Failure::Crashed(_))
    )
}

pub(super) fn hit_a_limit(judgement: &Judgement) -> bool {
    matches!(judgement, Judgement::Failed(Failure::Timeout | Failure::Memory | Failure::Oversized(_)))
}

/// What the judgement of one input would make of the claim. None if it is no objection.
pub(super) fn objection(judgement: &Judgement) -> Option<Box<Ruling>> {
    Some(match judgement {
        Judgement::Pass(_) | Judgement::Discarded => return None,
        Judgement::False => Ruling::because(Verdict::FALSIFIED, super::STATEMENT_IS_FALSE),
        Judgement::BrokeOnResult(why) => {
            Ruling::because(Verdict::FALSIFIED, format!("the statement breaks on what was returned: {why}"))
        }
        Judgement::Failed(failure) => Ruling::of_failure(failure),
        Judgement::BrokeOnInput(why) => {
            Ruling::because(Verdict::BAD_STATEMENT, format!("the statement breaks on its own input: {why}"))
                .advise("leave such inputs out with a `domain` or a `premise`")
        }
        Judgement::Unsupported(why) => Ruling::because(Verdict::BAD_STATEMENT, why),
        Judgement::TooCostly(why) => {
            Ruling::because(Verdict::MEMORY, format!("the statement costs too much: {why}"))
                .advise("bound the domain")
        }
        Judgement::Incomparable(class) => Ruling::incomparable(class),
    })
}

impl Probing<'_, '_> {
    pub fn run(mut self, engine: &str) -> Result<Ruling, Box<Ruling>> {
        let domains: Vec<_> = self.variables.iter().map(|(_, domain)| domain.clone()).collect();
        let pools = self.pools(engine, &domains)?;
        let trials = self.task.trials;
        let deriving = self.task.is_routed("derive");
        let pool = |domain: &Domain| pools.get(domain).map_or(&[][..], |pool| pool);
        let mut inputs = Inputs::new(Search {
            domains: &domains,
            hints: &self.task.hints,
            pool: &pool,
            seed: self.evaluator.seed,
            trials,
            whole_limit: if deriving { WHOLE_LIMIT_WHEN_DERIVING.max(trials) } else { trials },
        });
        let whole = inputs.is_whole();
        let mut tally = Tally::default();
        let prover = self.prover.as_ref().filter(|_| !whole);
        let solved = prover.map(|it| it.inputs(self.variables, self.evaluator.seed, trials, &mut inputs));
        let first: IndexSet<_> = self.pins.iter().cloned().chain(solved.into_iter().flatten()).collect();
        let mut guide = Guide::new(inputs, trials, first.len());
        guide.watch(self.session, self.task);
        let found = self.search(first, Some(&mut guide), whole, &mut tally);
        let unreached = guide.finish(self.session);
        let mut ruling = match found? {
            Some(_) if self.task.screening => Box::new(Ruling::new(Verdict::FALSIFIED)),
            Some(witness) => self.refute(&domains, witness)?,
            None => self.prove(&domains, whole, &mut tally)?,
        };
        if ruling.verdict.is_supported() {
            ruling.unreached = unreached;
        }
        ruling.n = tally.passed + usize::from(ruling.verdict == Verdict::FALSIFIED);
        Ok(*ruling)
    }

    /// What becomes of a claim that no input has refuted.
    fn prove(
        &mut self,
        domains: &[Domain],
        whole: bool,
        tally: &mut Tally,
    ) -> Result<Box<Ruling>, Box<Ruling>> {
        let is_open = tally.obstacle.is_none() && !tally.rests_on_floor();
        let mut ruling = conclude(tally, whole);
        let Some(prover) = self.prover.as_mut().filter(|_| is_open) else { return Ok(ruling) };
        let lead = prover.attempt(self.session, whole, tally.passed, &mut ruling);
        if let Lead::Proof { example: Some(input) } | Lead::Counterexample(input) | Lead::Suspect(input) =
            &lead
        {
            if let Some(witness) = self.search([input.clone()].into(), None, whole, tally)? {
                return self.refute(domains, witness);
            }
            if let Some(obstacle) = tally.obstacle.take() {
                return Ok(obstacle);
            }
        }
        match (lead, &mut self.prover) {
            // The solver has read the claimed function, not the one that ran in its place.
            _ if self.session.stand_in.is_some() => {}
            // The solver knows nothing of the margin that a translated claim has.
            (Lead::Counterexample(input), _) if self.task.translation.is_none() => {
                ruling = Ruling::because(
                    Verdict::UNKNOWN,
                    "the solver's counterexample does not fail when it is run",
                )
                .advise("give the claim `route: probe`");
                ruling.witness = Some(self.witness(input));
            }
            (Lead::Proof { .. }, Some(prover)) if tally.passed > 0 && !tally.rests_on_floor() => {
                match prover.confirm(self.session, whole) {
                    Ok(route) => {
                        *ruling = Ruling { route: Some(route.to_owned()), ..Ruling::new(Verdict::PROVEN) }
                    }
                    Err(why) => ruling.unproven = Some(why),
                }
            }
            _ => {}
        }
        Ok(ruling)
    }

    fn pools(&mut self, engine: &str, domains: &[Domain]) -> Result<HashMap<Domain, Pool>, Box<Ruling>> {
        let lab = self.session.lab;
        let mut pools = HashMap::new();
        for domain in domains.iter().flat_map(pools_wanted) {
            let pool = if matches!(domain, Domain::Custom(_)) {
                let engine = lab.require_native_engine("the claim draws from a strategy of its own")?;
                let request = Request::Draw {
                    domain: domain.clone(),
                    seed: self.evaluator.seed,
                    count: self.task.trials,
                };
                let reply = self.session.request(&request, SETUP_PATIENCE)?.unwrap_or_else(Reply::Failed);
                read_draws(reply, engine, &domain)?
            } else {
                lab.pools.get(lab, engine, &domain)?
            };
            pools.insert(domain, pool);
        }
        Ok(pools)
    }

    /// The simplest failing input of the first batch that has one.
    fn search(
        &mut self,
        first: IndexSet<Vec<Value>>,
        mut guide: Option<&mut Guide<'_>>,
        whole: bool,
        tally: &mut Tally,
    ) -> Result<Option<Vec<Value>>, Box<Ruling>> {
        let trials = self.task.trials;
        let mut waiting: VecDeque<_> = first.iter().cloned().collect();
        let mut patience = self.task.timeout / SUSPICION;
        let mut batch_size = FIRST_BATCH;
        loop {
            if let Some(guide) = guide.as_mut().filter(|_| waiting.is_empty()) {
                let starved =
                    tally.passed < (trials / 10).max(MIN_EVIDENCE.min(trials)) && tally.obstacle.is_none();
                let budget = if whole {
                    usize::MAX
                } else if starved && tally.tried >= trials {
                    trials * TOP_UP
                } else {
                    trials
                };
                let left = budget.saturating_sub(tally.tried);
                waiting.extend(guide.next(tally.tried, left, batch_size, |input| !first.contains(input)));
            }
            let batch: Vec<_> = waiting.drain(..batch_size.min(waiting.len())).collect();
            if batch.is_empty() {
                return Ok(None);
            }
            let compares = self.prover.as_ref().is_some_and(Prover::compares_calls);
            let started = Instant::now();
            let verdicts = self.evaluator.judge(self.session, &batch, patience, compares)?;
            if self.session.is_taping {
                let tape = self.session.tape.get_or_insert_with(|| Tape::of(&self.evaluator));
                tape.keep(&batch, started.elapsed());
            }
            let bytes_each = self.session.last_reply_size() / batch.len();
            batch_size = (BATCH_BYTES / bytes_each.max(1)).clamp(1, MAX_BATCH);
            if let Some(guide) = &mut guide {
                guide.ran(self.session, &batch, &verdicts.callers);
            }
            if let Some(how) = verdicts.stray_crash {
                tally.obstacle.get_or_insert(Ruling::because(
                    Verdict::FLAKY,
                    format!("{how}, but not when the same calls were made again"),
                ));
            }
            let (mut failing, mut blocked) = (Vec::new(), false);
            for (at, (input, judgement)) in batch.into_iter().zip(verdicts.judgements).enumerate() {
                let Some(mut judgement) = judgement else {
                    waiting.push_back(input);
                    continue;
                };
                if hit_a_limit(&judgement) {
                    if blocked || !failing.is_empty() {
                        continue;
                    }
                    judgement = self.alone(&input)?.0;
                    patience = self.task.timeout;
                }
                tally.tried += 1;
                if let (Some(prover), Judgement::Pass(_) | Judgement::Discarded) =
                    (&mut self.prover, &judgement)
                {
                    let outcomes = verdicts.outcomes.get(at).map_or(&[][..], Vec::as_slice);
                    prover.saw(&input, judgement != Judgement::Discarded, outcomes);
                }
                match judgement {
                    Judgement::Pass(closeness) if failing.is_empty() => {
                        tally.passed += 1;
                        tally.nonzero |= closeness.nonzero;
                        tally.beyond_floor |= closeness.beyond_floor;
                        guide.iter_mut().for_each(|guide| guide.held(&input, closeness.margins));
                    }
                    Judgement::Pass(_) | Judgement::Discarded => {}
                    _ if refutes(&judgement) => failing.push(input),
                    _ => blocked |= self.obstruct(&judgement, input, tally),
                }
            }
            if blocked {
                // The code may have remembered what it did in place of the effect.
                self.session.retire();
            }
            if blocked || !failing.is_empty() {
                return Ok(failing
                    .into_iter()
                    .min_by_key(|input| input.iter().map(size).collect::<Vec<_>>()));
            }
        }
    }

    /// Notes an input that cannot be judged, and says whether the search must stop there.
    fn obstruct(&self, judgement: &Judgement, input: Vec<Value>, tally: &mut Tally) -> bool {
        let stops = hit_a_limit(judgement)
            || matches!(judgement, Judgement::Failed(Failure::Refused(_)) | Judgement::TooCostly(_));
        // An `unknown` fails in both modes, so a `skipped` must not hide one.
        let outranks = |found: &Ruling| {
            tally.obstacle.as_ref().is_none_or(|first| found.verdict.strength() > first.verdict.strength())
        };
        if let Some(mut found) = objection(judgement).filter(|found| outranks(found)) {
            found.witness = Some(self.witness(input));
            tally.obstacle = Some(found);
        }
        stops
    }

    pub(super) fn witness(&self, input: Vec<Value>) -> Witness {
        Witness {
            values: self.variables.iter().map(|(name, _)| name.clone()).zip(input).collect(),
            replay: None,
        }
    }
}

fn conclude(tally: &mut Tally, whole: bool) -> Box<Ruling> {
    let Tally { tried, passed, .. } = *tally;
    if let Some(obstacle) = tally.obstacle.take() {
        obstacle
    } else if passed == 0 || (passed < MIN_EVIDENCE && !whole) {
        if passed == tried {
            let advice =
                "run more trials, or widen the domain; an object varies only in its typed parameters";
            return Ruling::because(Verdict::VACUOUS, format!("too few distinct inputs were drawn: {tried}"))
                .advise(advice);
        }
        Ruling::because(Verdict::VACUOUS, format!("only {passed} of {tried} inputs met the premise and ran"))
            .advise("state the premise as a domain, or build the inputs that meet it")
    } else if tally.rests_on_floor() {
        Ruling::because(
            Verdict::UNKNOWN,
            "the two sides are so small that any values would pass by the default tolerance",
        )
        .advise("state a `tolerance`")
    } else {
        Box::new(Ruling::new(Verdict::HOLDS))
    }
}
