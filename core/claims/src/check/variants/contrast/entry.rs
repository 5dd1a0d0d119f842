//! A function that variants are tried through: its inputs, and what the original does on them.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use claimant_contract::{
    Accident, Call, DefinitionKind, Domain, Failure, Items, Length, Outcome, Parameter, Passing, Site, Value,
};
use claimant_inputs::{Hints, Inputs, Search, is_rest, of_parameter, pools_wanted, size};
use claimant_proof::World;
use claimant_syntax::Located;
use claimant_syntax::pin::Pinner;
use claimant_workspace::config::EMBEDDED_ENGINE;
use indexmap::{IndexMap, IndexSet};

use super::effort::Limits;
use super::guesses::{Guesser, is_known};
use crate::check::Ruling;
use crate::check::calls::Translator;
use crate::check::domains::{admit, by_position, of_written};
use crate::check::equiv::layout::{Argument, Arguments, absence, parameters_of};
use crate::check::lab::Lab;
use crate::check::names::Named;
use crate::check::proof;
use crate::check::session::Session;
use crate::check::variants::patience;
use crate::data::from_yaml;
use crate::verdict::Verdict;

const TRIALS: usize = 400;
const WHOLE_LIMIT: usize = 1000;
/// So many inputs are run however large their results are.
const FIRST_INPUTS: usize = 4;
/// A first call may have to load a library.
const CALL_PATIENCE: Duration = Duration::from_secs(1);

pub type Input = Vec<Value>;

pub struct Entry {
    pub located: Located,
    pub parameters: Vec<Parameter>,
    /// For each value of an input, the position of its parameter, and its domain.
    pub slots: Vec<usize>,
    pub domains: Vec<Domain>,
    /// Whether those domains are the annotations of all its parameters.
    pub is_annotated: bool,
    /// Whether `known` has every input that there is.
    pub is_whole: bool,
    /// The inputs on which the original does the same each time, the simplest first.
    pub known: IndexMap<Input, Outcome>,
    /// How many inputs one round may have, given the size and the cost of its results.
    pub affordable: usize,
    pub import_patience: Duration,
    /// Whether it returns nothing, so that what is looked at is its first argument after the call.
    pub is_procedure: bool,
    patience: Duration,
    translator: Translator,
}

/// Only what a call returns or raises can be asserted.
fn is_finished(outcome: &Outcome) -> bool {
    matches!(outcome, Ok(_) | Err(Failure::Raised(_)))
}

/// No assertion is written for it.
fn is_exit(outcome: &Outcome) -> bool {
    matches!(outcome, Err(Failure::Raised(raised)) if raised.accident == Some(Accident::Exit))
}

/// It costs a time limit or a runner.
pub fn is_loss(outcome: &Outcome) -> bool {
    matches!(outcome, Err(Failure::Timeout | Failure::Memory | Failure::Crashed(_)))
}

fn parts_of(value: &Value) -> usize {
    let mut parts = 0;
    value.any(&mut |_| {
        parts += 1;
        false
    });
    parts
}

impl Entry {
    /// It stops taking inputs once their results are too large, or too slow to come.
    pub(super) fn survey(
        session: &mut Session<'_>,
        pinner: &dyn Pinner,
        located: &Located,
        limits: Limits,
    ) -> Result<Self, Box<Ruling>> {
        let (lab, started) = (session.lab, Instant::now());
        let cannot = |why: &str| Ruling::because(Verdict::UNKNOWN, format!("`{}` {why}", located.key));
        if lab.catalog.index.reads_clock(located) {
            return Err(cannot("reads a clock"));
        }
        let description = session.look_up(&located.symbol())?.map_err(|_| cannot("is not in its module"))?;
        let import_patience = 3 * patience(started.elapsed()).max(Duration::from_secs(1));
        let named = Named { symbol: located.symbol(), description };
        let mut parameters = parameters_of(&named);
        let is_annotated =
            parameters.iter().all(|it| it.domain.as_ref().is_some_and(is_known) && !is_rest(it));
        take_from_claims(session, located, &named, &mut parameters)?;
        let mut guesser = Guesser { lab, pinner, seen: IndexSet::new() };
        let receivers = usize::from(located.definition.kind == DefinitionKind::Method);
        let examples = guesser.examples(&located.definition.name, &parameters, receivers);
        guesser.complete(&mut parameters, &examples, pinner.infers_types(&located.file));
        if let Some(lacking) =
            parameters.iter().find(|it| it.domain.is_none() && !it.optional && !is_rest(it))
        {
            return Err(cannot(&format!("needs `{}`, and no value of its type is known", lacking.name)));
        }
        let domain = |parameter: &Parameter| {
            let domain = of_parameter(parameter)
                .filter(|it| is_known(it) && parameter.passing != Passing::KeywordRest)?;
            let domain = if lab.dialect.keywords { domain } else { by_position(domain) };
            Some(if is_rest(parameter) {
                Domain::List(Box::new(Items { item: domain, length: Length::default() }))
            } else {
                domain
            })
        };
        let (slots, domains) =
            parameters.iter().enumerate().filter_map(|(at, it)| Some((at, domain(it)?))).unzip();
        let mut translator = Translator::new(lab.dialect);
        translator.learn(named.symbol, named.description);
        let mut entry = Self {
            located: located.clone(),
            parameters,
            slots,
            domains,
            is_annotated,
            is_whole: false,
            known: IndexMap::new(),
            affordable: usize::MAX,
            import_patience,
            is_procedure: false,
            patience: CALL_PATIENCE,
            translator,
        };

        let reach = lab.catalog.index.reach(located);
        let constants = reach.constants.into_iter().chain(guesser.seen).collect();
        let (mut inputs, is_whole) =
            entry.inputs(lab, &Hints { constants, patterns: reach.patterns }, TRIALS)?;
        inputs.extend(examples.iter().filter_map(|example| entry.admit(example)));
        let mut inputs = Vec::from_iter(IndexSet::<_>::from_iter(inputs));
        // If the original does not end on one, that and all that are larger are dropped.
        inputs.sort_by_cached_key(|input| input.iter().map(size).collect::<Vec<_>>());
        entry.observe(session, &inputs, limits)?;
        if entry.only_changes_its_argument() {
            entry.is_procedure = true;
            entry.observe(session, &inputs, limits)?;
        }
        entry.is_whole = is_whole && entry.known.len() == inputs.len();
        if entry.known.is_empty() {
            Err(cannot("gives no steady result on any input that was tried"))
        } else if limits.skips_commands && entry.known.values().all(is_exit) && !entry.is_pure(session) {
            Err(cannot("exits on every input that was tried"))
        } else {
            Ok(entry)
        }
    }

    /// Runs the original on the inputs, and then again backwards.
    fn observe(
        &mut self,
        session: &mut Session<'_>,
        inputs: &[Input],
        limits: Limits,
    ) -> Result<(), Box<Ruling>> {
        let mut outcomes: Vec<Option<Outcome>> = Vec::new();
        let is_answered = |outcome: &Option<Outcome>| outcome.as_ref().is_some_and(|it| !is_loss(it));
        let mut is_slow = false;
        while outcomes.len() < inputs.len() && outcomes.iter().all(is_answered) {
            let done = outcomes.len();
            let is_large = outcomes.iter().flatten().flatten().map(parts_of).sum::<usize>() > limits.parts;
            if is_large || (is_slow && !self.is_pure(session)) {
                self.affordable = done;
                break;
            }
            let started = Instant::now();
            outcomes.extend(self.run(session, &inputs[done..inputs.len().min(FIRST_INPUTS.max(2 * done))])?);
            is_slow = done > 0 && started.elapsed() > limits.slow;
        }
        let outcomes = inputs.iter().cloned().zip(outcomes);
        let finished = outcomes.filter_map(|(input, outcome)| Some((input, outcome.filter(is_finished)?)));
        self.known = finished.collect();
        let (backwards, started): (Vec<_>, _) = (self.known.keys().rev().cloned().collect(), Instant::now());
        let mut again = self.run(session, &backwards)?;
        self.patience = patience(started.elapsed()).max(CALL_PATIENCE);
        self.known.retain(|_, outcome| again.pop().flatten().as_ref() == Some(outcome));
        Ok(())
    }

    fn is_pure(&self, session: &mut Session<'_>) -> bool {
        let mut world = World::new(&session.lab.library);
        proof::explore(session, &mut world, [self.located.symbol()]);
        world.is_pure() == Some(true)
    }

    fn only_changes_its_argument(&self) -> bool {
        let is_nothing = |value: &Value| matches!(value, Value::None | Value::Undefined);
        let can_change = |value: &Value| {
            matches!(value, Value::List(_) | Value::Set(_) | Value::Dict(_) | Value::Object(_))
        };
        self.known.values().flatten().all(is_nothing)
            && self.known.keys().all(|input| input.first().is_some_and(can_change))
    }

    fn admit(&self, example: &[Option<Value>]) -> Option<Input> {
        let value = |(&slot, domain): (&usize, &Domain)| {
            let left_out = || self.parameters[slot].optional.then(|| absence(&self.parameters[slot]));
            admit(domain, &example[slot].clone().or_else(left_out)?)
        };
        self.slots.iter().zip(&self.domains).map(value).collect()
    }

    /// Inputs that are aimed at the hints, and whether they are all that there are.
    pub fn inputs(
        &self,
        lab: &Lab<'_>,
        hints: &Hints,
        trials: usize,
    ) -> Result<(Vec<Input>, bool), Box<Ruling>> {
        let wanted = self.domains.iter().flat_map(pools_wanted);
        let pools =
            wanted.map(|domain| lab.pools.get(lab, EMBEDDED_ENGINE, &domain).map(|pool| (domain, pool)));
        let pools: HashMap<_, _> = pools.collect::<Result<_, _>>()?;
        let pool = |domain: &Domain| pools.get(domain).map_or(&[][..], |pool| pool);
        let (domains, seed) = (&self.domains, lab.config.seed);
        let mut inputs =
            Inputs::new(Search { domains, hints, pool: &pool, seed, trials, whole_limit: WHOLE_LIMIT });
        inputs.plan_for(trials);
        let is_whole = inputs.is_whole();
        Ok((inputs.take(if is_whole { usize::MAX } else { trials }).collect(), is_whole))
    }

    /// The call as the runner gets it.
    pub fn call(&self, input: &[Value]) -> Call {
        let mut arguments = Arguments::of(&self.parameters);
        for (at, (&slot, value)) in self.slots.iter().zip(input).enumerate() {
            match value {
                Value::List(items) if is_rest(&self.parameters[slot]) => {
                    arguments.further.extend(items.iter().cloned().map(Argument::from));
                }
                _ => {
                    arguments.placed[slot] =
                        Some(Argument { value: value.clone(), is_result: self.is_procedure && at == 0 })
                }
            }
        }
        let Call { site, args } = arguments.call(&self.located.symbol());
        self.translator.outward(&site, args)
    }

    /// An outcome for each input, but none for those that were still to run when one lost the runner.
    pub fn run(
        &self,
        session: &mut Session<'_>,
        inputs: &[Input],
    ) -> Result<Vec<Option<Outcome>>, Box<Ruling>> {
        let mut sites: IndexMap<Arc<Site>, (Vec<usize>, Vec<Input>)> = IndexMap::new();
        for (at, Call { site, args }) in inputs.iter().map(|input| self.call(input)).enumerate() {
            let (places, calls) = sites.entry(site).or_default();
            places.push(at);
            calls.push(args);
        }
        let mut outcomes = vec![None; inputs.len()];
        for (site, (places, calls)) in &sites {
            session.load(&self.located.symbol())?;
            if let Ok(all) = session.call(site, calls, false, self.patience)? {
                places.iter().zip(all).for_each(|(at, outcome)| outcomes[*at] = Some(outcome));
                continue;
            }
            for (at, call) in places.iter().zip(calls.chunks(1)) {
                match session.call(site, call, false, self.patience)? {
                    Ok(mut one) => outcomes[*at] = one.pop(),
                    Err(failure) => {
                        outcomes[*at] = Some(Err(failure));
                        return Ok(outcomes);
                    }
                }
            }
        }
        Ok(outcomes)
    }
}

/// A parameter without an annotation takes the domain that a claim states under its name.
fn take_from_claims(
    session: &mut Session<'_>,
    located: &Located,
    named: &Named,
    parameters: &mut [Parameter],
) -> Result<(), Box<Ruling>> {
    let catalog = session.lab.catalog;
    let claims = catalog.functions.get(&catalog.keys().full_key(located)).map_or(&[][..], |it| &it.claims);
    for parameter in
        parameters.iter_mut().filter(|it| !it.domain.as_ref().is_some_and(is_known) && !is_rest(it))
    {
        if let Some(written) = claims.iter().find_map(|claim| claim.terms.domain.get(&parameter.name)) {
            parameter.domain =
                of_written(session, named, &from_yaml(written), None)?.ok().or(parameter.domain.take());
        }
    }
    Ok(())
}
