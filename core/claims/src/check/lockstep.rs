//! Evaluates a statement on many inputs at once. Each runs on a coroutine until it needs a call, and the calls that
//! are waiting go to the runner as one batch.

use std::cell::RefCell;
use std::sync::Arc;
use std::time::Duration;

use claimant_contract::{Call, Callee, Failure, Outcome, Site, Value};
use claimant_grammar::{Explanation, Host, Judgement, Program};
use corosensei::stack::DefaultStack;
use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::Ruling;
use super::calls::{Translator, is_special};
use super::order::Order;
use super::session::Session;

/// Only the pages that are touched take memory.
const STACK_SIZE: usize = 1024 * 1024;

thread_local! {
    static SPARE_STACKS: RefCell<Vec<DefaultStack>> = const { RefCell::new(Vec::new()) };
}

/// What decides about one input, making calls as it goes.
pub trait Judge: Send + Sync {
    fn evaluate(&self, input: &[Value], seed: u64, host: &mut dyn Host) -> Judgement;

    fn explain(&self, input: &[Value], seed: u64, host: &mut dyn Host) -> (Judgement, Explanation);
}

impl Judge for Program {
    fn evaluate(&self, input: &[Value], seed: u64, host: &mut dyn Host) -> Judgement {
        self.evaluate(input, seed, host)
    }

    fn explain(&self, input: &[Value], seed: u64, host: &mut dyn Host) -> (Judgement, Explanation) {
        self.explain(input, seed, host)
    }
}

pub struct Evaluator {
    pub program: Arc<dyn Judge>,
    pub translator: Translator,
    pub seed: u64,
    pub order: Order,
}

/// What came of a batch.
pub struct Verdicts {
    /// None for an input that was set aside, unfinished, because a call of an earlier one lost the runner.
    pub judgements: Vec<Option<Judgement>>,
    /// For each input, what its calls of functions came to, in order. Empty unless it was asked for.
    pub outcomes: Vec<Vec<Outcome>>,
    /// For each call that was made, in order, the place of its input.
    pub callers: Vec<usize>,
    /// A crash that did not happen again when the calls were made one at a time.
    pub stray_crash: Option<String>,
}

/// The first resumption has no outcome to deliver.
type Lane = Coroutine<Option<Outcome>, Call, Judgement>;

struct Suspending<'a>(&'a Yielder<Option<Outcome>, Call>);

impl Host for Suspending<'_> {
    fn call(&mut self, site: &Arc<Site>, args: Vec<Value>) -> Outcome {
        self.0.suspend(Call { site: site.clone(), args }).expect("a waiting lane is resumed with its outcome")
    }
}

/// The waiting calls of one site.
struct Batch {
    site: Arc<Site>,
    passes_through: bool,
    lanes: Vec<usize>,
    inputs: Vec<Vec<Value>>,
}

impl Evaluator {
    pub(super) fn interleave(
        &self,
        session: &mut Session<'_>,
        inputs: &[Vec<Value>],
        patience: Duration,
        keep_outcomes: bool,
    ) -> Result<Verdicts, Box<Ruling>> {
        let outcomes = vec![Vec::new(); if keep_outcomes { inputs.len() } else { 0 }];
        let judgements = inputs.iter().map(|_| None).collect();
        let mut verdicts = Verdicts { judgements, outcomes, callers: Vec::new(), stray_crash: None };
        let mut lanes: Vec<_> =
            inputs.iter().map(|input| self.lane(input.clone()).map(Some)).collect::<Result<_, _>>()?;
        let mut ready: Vec<(usize, Option<Outcome>)> = (0..lanes.len()).map(|lane| (lane, None)).collect();
        let mut live = lanes.len();
        while !ready.is_empty() {
            let mut batches = Vec::new();
            for (at, outcome) in ready.drain(..).filter(|(at, _)| *at < live) {
                match lanes[at].as_mut().map(|lane| lane.resume(outcome)) {
                    Some(CoroutineResult::Yield(call)) => self.enlist(&mut batches, at, call),
                    Some(CoroutineResult::Return(judgement)) => {
                        verdicts.judgements[at] = Some(judgement);
                        SPARE_STACKS
                            .with_borrow_mut(|spare| spare.extend(lanes[at].take().map(Lane::into_stack)));
                    }
                    None => {}
                }
            }
            for mut batch in batches {
                batch.inputs.truncate(batch.lanes.partition_point(|lane| *lane < live));
                let (outcomes, lost) = self.perform(session, &batch, patience, &mut verdicts.stray_crash)?;
                verdicts.callers.extend(&batch.lanes);
                if lost {
                    live = batch.lanes[outcomes.len() - 1] + 1;
                }
                if keep_outcomes && matches!(batch.site.callee, Callee::Function(_)) {
                    let made = batch.lanes.iter().zip(&outcomes);
                    made.for_each(|(lane, outcome)| verdicts.outcomes[*lane].push(outcome.clone()));
                }
                ready.extend(batch.lanes.into_iter().zip(outcomes.into_iter().map(Some)));
            }
            ready.sort_by_key(|(lane, _)| *lane);
        }
        Ok(verdicts)
    }

    /// One input by itself, with tracebacks and the values of the statement's parts.
    pub fn explain(
        &self,
        session: &mut Session<'_>,
        input: &[Value],
        patience: Duration,
    ) -> Result<(Judgement, Explanation), Box<Ruling>> {
        let mut host = Direct { evaluator: self, session, patience, stopped: None };
        let explained = self.program.explain(input, self.seed_for(input), &mut host);
        host.stopped.map_or(Ok(explained), Err)
    }

    /// A permutation must differ between inputs, yet be the same whenever one input is replayed.
    fn seed_for(&self, input: &[Value]) -> u64 {
        use std::hash::BuildHasher;
        foldhash::fast::FixedState::with_seed(self.seed).hash_one(input)
    }

    fn lane(&self, input: Vec<Value>) -> Result<Lane, Box<Ruling>> {
        let stack = SPARE_STACKS.with_borrow_mut(Vec::pop).map_or_else(|| DefaultStack::new(STACK_SIZE), Ok);
        let stack = stack.map_err(|_| Ruling::of_failure(&Failure::Memory))?;
        let (program, seed) = (self.program.clone(), self.seed_for(&input));
        Ok(Lane::with_stack(stack, move |yielder, _| {
            if input.iter().any(claimant_inputs::is_too_precise) {
                return Judgement::Discarded;
            }
            program.evaluate(&input, seed, &mut Suspending(yielder))
        }))
    }

    fn enlist(&self, batches: &mut Vec<Batch>, lane: usize, mut call: Call) {
        let find = |batches: &[Batch], site: &Arc<Site>| batches.iter().position(|batch| batch.site == *site);
        let mut at = find(batches, &call.site);
        if !at.is_some_and(|at| batches[at].passes_through) || call.args.iter().any(is_special) {
            call = self.translator.outward(&call.site, call.args);
            at = find(batches, &call.site);
        }
        let at = at.unwrap_or_else(|| {
            let passes_through = self.translator.passes_through(&call.site);
            batches.push(Batch { site: call.site, passes_through, lanes: Vec::new(), inputs: Vec::new() });
            batches.len() - 1
        });
        batches[at].lanes.push(lane);
        batches[at].inputs.push(call.args);
    }

    /// The outcomes in order, and whether the last of them lost the runner and so cut the batch short.
    fn perform(
        &self,
        session: &mut Session<'_>,
        batch: &Batch,
        patience: Duration,
        stray_crash: &mut Option<String>,
    ) -> Result<(Vec<Outcome>, bool), Box<Ruling>> {
        let failure = match self.call(session, &batch.site, &batch.inputs, false, patience)? {
            Ok(outcomes) => return Ok((outcomes, false)),
            Err(failure) if batch.inputs.len() == 1 => return Ok((vec![Err(failure)], true)),
            Err(failure) => failure,
        };
        // Only making the calls one at a time shows which it was.
        let mut outcomes = Vec::new();
        for input in batch.inputs.chunks(1) {
            match self.call(session, &batch.site, input, false, patience)? {
                Ok(outcome) => outcomes.extend(outcome),
                Err(failure) => {
                    outcomes.push(Err(failure));
                    return Ok((outcomes, true));
                }
            }
        }
        if let Failure::Crashed(how) = failure {
            *stray_crash = Some(how);
        }
        Ok((outcomes, false))
    }

    fn call(
        &self,
        session: &mut Session<'_>,
        site: &Arc<Site>,
        inputs: &[Vec<Value>],
        trace: bool,
        patience: Duration,
    ) -> Result<Result<Vec<Outcome>, Failure>, Box<Ruling>> {
        let translate = |(outcome, args): (Outcome, &Vec<Value>)| {
            outcome.map(|result| self.translator.inward(site, args, result))
        };
        Ok(session
            .call(site, inputs, trace, patience)?
            .map(|outcomes| outcomes.into_iter().zip(inputs).map(translate).collect()))
    }
}

struct Direct<'a, 'b> {
    evaluator: &'a Evaluator,
    session: &'a mut Session<'b>,
    patience: Duration,
    /// Why no call can be made at all.
    stopped: Option<Box<Ruling>>,
}

impl Host for Direct<'_, '_> {
    fn call(&mut self, site: &Arc<Site>, args: Vec<Value>) -> Outcome {
        let Call { site, args } = self.evaluator.translator.outward(site, args);
        match self.evaluator.call(self.session, &site, &[args], true, self.patience) {
            Ok(outcomes) => outcomes?.swap_remove(0),
            Err(ruling) => {
                self.stopped = Some(ruling);
                Err(Failure::Timeout)
            }
        }
    }
}
