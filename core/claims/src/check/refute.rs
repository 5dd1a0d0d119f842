//! From a failing input to a witness: shrinking it, and seeing it fail again in a fresh process.

use std::time::Duration;

use claimant_contract::{Domain, Failure, Reply, Request, Value};
use claimant_grammar::{Explanation, Judgement, repr};
use claimant_inputs::shrink;
use claimant_workspace::runner::SETUP_PATIENCE;

use super::Ruling;
use super::lockstep::Evaluator;
use super::search::{MAX_BATCH, Probing, SUSPICION, hit_a_limit, objection, refutes};
use super::session::Session;
use crate::verdict::Verdict;

/// Each one costs a restart.
const MAX_CRASHES_WHILE_SHRINKING: usize = 40;

impl Probing<'_, '_> {
    /// The input's judgement in a fresh process, with all its time, and what would be said against the claim.
    pub(super) fn alone(&mut self, input: &[Value]) -> Result<(Judgement, Option<Box<Ruling>>), Box<Ruling>> {
        let (evaluator, timeout) = (&self.evaluator, self.task.timeout);
        self.session.in_fresh_process(|fresh| {
            let (judgement, Explanation { sides, span }) = evaluator.explain(fresh, input, timeout)?;
            let Some(ruling) = objection(&judgement) else { return Ok((judgement, None)) };
            let mut ruling = fresh.illustrate(ruling);
            // A handle is built again for each use. If it comes out differently each time, that may be all that failed.
            let uses_handles =
                input.iter().chain(sides.iter().map(|(_, value)| value)).any(super::calls::is_special);
            let shown =
                |sides: &[(String, Value)]| sides.iter().map(|(_, value)| repr(value)).collect::<Vec<_>>();
            if judgement == Judgement::False
                && uses_handles
                && shown(&evaluator.explain(fresh, input, timeout)?.1.sides) != shown(&sides)
            {
                ruling = Ruling::because(
                    Verdict::FLAKY,
                    "its objects come out differently each time they are built",
                )
                .advise("pass what is random or timed in them, such as an id, to their constructor");
            }
            (ruling.diagnosis.sides, ruling.diagnosis.span) = (sides, span);
            Ok((judgement, Some(ruling)))
        })
    }

    pub(super) fn refute(
        &mut self,
        domains: &[Domain],
        found: Vec<Value>,
    ) -> Result<Box<Ruling>, Box<Ruling>> {
        // A pin was shrunk against this very code when it was found.
        let shrunk = if self.task.settled && self.pins.contains(&found) {
            found.clone()
        } else {
            self.shrink(domains, found.clone())
        };
        let mut candidates = vec![shrunk, found];
        candidates.dedup();
        for candidate in &candidates {
            if let (_, Some(mut ruling)) = self.alone(candidate)? {
                ruling.advice = ruling.advice.or_else(|| self.suggest_integers(candidate));
                ruling.witness = Some(self.witness(candidate.clone()));
                return Ok(ruling);
            }
        }
        let mut flaky =
            Ruling::because(Verdict::FLAKY, "it failed on this input, but not again in a fresh process")
                .advise("the function depends on earlier calls, on the clock or on chance");
        flaky.witness = Some(self.witness(candidates.swap_remove(0)));
        Ok(flaky)
    }

    fn shrink(&mut self, domains: &[Domain], mut witness: Vec<Value>) -> Vec<Value> {
        let patience = self.task.timeout / SUSPICION;
        let mut shrinking = Shrinking { evaluator: &self.evaluator, patience, crashes: 0, stopped: false };
        for (at, domain) in
            domains.iter().enumerate().filter(|(_, domain)| matches!(domain, Domain::Custom(_)))
        {
            let request =
                Request::Find { domain: domain.clone(), seed: self.evaluator.seed, count: self.task.trials };
            let smallest = shrinking.by_engine(self.session, &request, &witness, at);
            witness[at] = smallest.unwrap_or_else(|| witness[at].clone());
        }
        shrink(domains, witness, &mut |candidates| shrinking.first_failing(self.session, candidates))
    }

    /// A bare range on a language's only number type holds fractions, which its author may not have meant.
    fn suggest_integers(&self, witness: &[Value]) -> Option<String> {
        let is_fractional = |value: &Value| matches!(value, Value::Float(float) if float.0.fract() != 0.0);
        let stated = |name: &String| self.task.terms().domain.get(name);
        let mut values = self.variables.iter().zip(witness).filter(|_| self.session.lab.dialect.doubles_only);
        let ((name, _), _) = values.find(|((name, _), value)| {
            is_fractional(value) && stated(name).is_none_or(|it| it.is_sequence())
        })?;
        let range = stated(name).map(|range| repr(&crate::data::from_yaml(range))).unwrap_or_default();
        Some(format!(
            "`{name}` is any number here; if it is meant to be whole, give it the domain `int{range}`"
        ))
    }
}

/// Tries candidates for a smaller witness, until doing so has cost too much.
struct Shrinking<'a> {
    evaluator: &'a Evaluator,
    patience: Duration,
    crashes: usize,
    stopped: bool,
}

impl Shrinking<'_> {
    fn first_failing(&mut self, session: &mut Session<'_>, candidates: &[Vec<Value>]) -> Option<usize> {
        for (chunk, candidates) in candidates.chunks(MAX_BATCH).enumerate() {
            if self.stopped {
                break;
            }
            let judgements = self.evaluator.judge(session, candidates, self.patience, false).ok()?.judgements;
            let judged = || judgements.iter().flatten();
            self.crashes += judged()
                .filter(|judgement| matches!(judgement, Judgement::Failed(Failure::Crashed(_))))
                .count();
            self.stopped = self.crashes > MAX_CRASHES_WHILE_SHRINKING || judged().any(hit_a_limit);
            if judged().any(|judgement| matches!(judgement, Judgement::Failed(Failure::Refused(_)))) {
                session.retire();
            }
            if let Some(at) = judgements.iter().position(|judgement| judgement.as_ref().is_some_and(refutes))
            {
                return Some(chunk * MAX_BATCH + at);
            }
        }
        None
    }

    /// Only its engine knows how a custom strategy's values shrink. It runs in a second process and asks about each.
    fn by_engine(
        &mut self,
        session: &mut Session<'_>,
        request: &Request,
        witness: &[Value],
        variable: usize,
    ) -> Option<Value> {
        let mut engine = Session::new(session.lab, false);
        let reply = engine.converse(request, SETUP_PATIENCE, &mut |question| {
            let mut candidate = witness.to_vec();
            candidate[variable] = serde_json::from_value(question.get("fails")?.clone()).ok()?;
            Some(self.first_failing(session, &[candidate]).is_some().into())
        });
        match reply {
            Ok(Ok(Reply::Drawn(smallest))) => smallest.into_iter().next(),
            _ => None,
        }
    }
}
