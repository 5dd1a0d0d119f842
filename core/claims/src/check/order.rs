//! Keeping each input's calls in their order.
//!
//! Batching interleaves the calls of different inputs, which code with state can tell from one input's calls being
//! made back to back. So unless the code is pure, a few inputs of each batch are run again alone. If any comes out
//! differently, every input runs alone from then on.

use std::cell::{Cell, RefCell};
use std::time::Duration;

use claimant_contract::{Failure, Outcome, Value};
use claimant_grammar::Judgement;

use super::Ruling;
use super::lockstep::{Evaluator, Verdicts};
use super::session::Session;

const MAX_AUDITS: usize = 12;
const MAX_AUDITS_A_BATCH: usize = 4;

pub struct Order {
    pub matters: bool,
    one_by_one: Cell<bool>,
    /// The outcomes of the inputs that were run again. Another with the same would show nothing new.
    audited: RefCell<Vec<Vec<Outcome>>>,
}

impl Order {
    pub fn new(matters: bool) -> Self {
        Self { matters, one_by_one: Cell::new(false), audited: RefCell::default() }
    }
}

impl Evaluator {
    pub fn judge(
        &self,
        session: &mut Session<'_>,
        inputs: &[Vec<Value>],
        patience: Duration,
        keep_outcomes: bool,
    ) -> Result<Verdicts, Box<Ruling>> {
        let order = &self.order;
        if !order.matters || inputs.len() == 1 {
            return self.interleave(session, inputs, patience, keep_outcomes);
        }
        let mut callers = Vec::new();
        if !order.one_by_one.get() {
            let samples = order.audited.borrow().len() < MAX_AUDITS;
            let mut verdicts = self.interleave(session, inputs, patience, keep_outcomes || samples)?;
            if self.passes_audit(session, inputs, patience, &mut verdicts)? {
                return Ok(verdicts);
            }
            order.one_by_one.set(true);
            callers = verdicts.callers;
        }
        let mut verdicts =
            Verdicts { judgements: Vec::new(), outcomes: Vec::new(), callers, stray_crash: None };
        for (at, input) in inputs.chunks(1).enumerate() {
            let alone = self.interleave(session, input, patience, keep_outcomes)?;
            verdicts.callers.extend(alone.callers.iter().map(|_| at));
            verdicts.outcomes.extend(alone.outcomes);
            verdicts.judgements.extend(alone.judgements);
            if verdicts.judgements[at].as_ref().is_some_and(lost_the_runner) {
                break;
            }
        }
        verdicts.judgements.resize_with(inputs.len(), || None);
        Ok(verdicts)
    }

    /// Whether the first input that did not pass, and some that did, come out the same alone.
    fn passes_audit(
        &self,
        session: &mut Session<'_>,
        inputs: &[Vec<Value>],
        patience: Duration,
        verdicts: &mut Verdicts,
    ) -> Result<bool, Box<Ruling>> {
        let mut calls = vec![0; inputs.len()];
        verdicts.callers.iter().for_each(|&at| calls[at] += 1);
        let mut audited = self.order.audited.borrow_mut();
        let limit = MAX_AUDITS.min(audited.len() + MAX_AUDITS_A_BATCH);
        let mut has_objection = false;
        for at in (0..inputs.len()).filter(|&at| calls[at] > 1) {
            let Some(judgement) = verdicts.judgements[at].as_ref().filter(|it| !lost_the_runner(it)) else {
                continue;
            };
            let outcomes = verdicts.outcomes.get(at);
            let objects = !matches!(judgement, Judgement::Pass(_) | Judgement::Discarded);
            match outcomes {
                _ if objects && !has_objection => has_objection = true,
                Some(outcomes) if audited.len() < limit && !audited.contains(outcomes) => {
                    audited.push(outcomes.clone())
                }
                _ => continue,
            }
            let alone = self.interleave(session, &inputs[at..=at], patience, true)?;
            verdicts.callers.extend(alone.callers.iter().map(|_| at));
            let same_kind = alone.judgements[0].as_ref().map(std::mem::discriminant)
                == Some(std::mem::discriminant(judgement));
            if !same_kind || outcomes.is_some_and(|outcomes| *outcomes != alone.outcomes[0]) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

fn lost_the_runner(judgement: &Judgement) -> bool {
    matches!(
        judgement,
        Judgement::Failed(Failure::Crashed(_) | Failure::Timeout | Failure::Memory | Failure::Oversized(_))
    )
}
