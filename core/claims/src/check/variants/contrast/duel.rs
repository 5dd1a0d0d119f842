//! The search for a call that tells each variant of one definition from the original.

use std::collections::HashMap;
use std::sync::Arc;

use claimant_contract::{Failure, Outcome, Value};
use claimant_inputs::{Hints, contains, shrink, size};
use claimant_proof::Attempt;
use claimant_syntax::Located;

use super::entry::{Entry, Input, is_loss};
use super::sameness::{Pair, Trial};
use super::telling::Teller;
use super::{Contrast, Finding};
use crate::check::Ruling;
use crate::check::session::Session;
use crate::check::variants::bench::Bench;
use crate::check::variants::{Batch, Variant};

const FIRST_BATCH: usize = 32;
const AIMED_TRIALS: usize = 120;
/// How many differences of one batch are tried for an assertion.
const MAX_TOLD: usize = 32;
/// So many calls in a row must agree. Runners seed their generators, so a fresh one alone does not show chance.
const REPEATS: usize = 16;

/// A way in, and the inputs through it that have told variants apart.
struct Way<'a> {
    located: Located,
    teller: Teller<'a>,
    witnesses: Vec<Input>,
}

pub struct Duel<'a, 's> {
    contrast: &'a Contrast<'a>,
    original: &'a mut Session<'s>,
    /// The file and the name of the definition.
    home: (&'a str, &'a str),
    ways: Vec<Way<'a>>,
    /// The literals on each line of the file.
    literals: HashMap<u32, Vec<Value>>,
    /// How many variants in a row have shown no difference.
    misses: usize,
}

enum Lead {
    /// The position of a way, its entry, and an input through it.
    Witness(usize, Arc<Entry>, Trial),
    Settled(Finding),
}

/// The original and one variant, called through one entry.
struct Round<'r, 'o, 'v> {
    entry: &'r Entry,
    teller: &'r Teller<'r>,
    original: &'r mut Session<'o>,
    variant: &'r mut Session<'v>,
    agreed: Vec<Trial>,
    /// Whether they have differed at all, or an input has gone unjudged.
    is_in_doubt: bool,
    differs: bool,
}

impl<'a, 's> Duel<'a, 's> {
    pub fn new(
        contrast: &'a Contrast<'a>,
        batch: &'a Batch<'_>,
        ways: &[Located],
        original: &'a mut Session<'s>,
    ) -> Self {
        let (index, syntax, pinner) =
            (&contrast.studio.catalog.index, &*contrast.studio.adapter.syntax, contrast.pinner);
        let way = |located: Located| {
            let teller = Teller { pinner, style: *contrast.styles.get(located.file.as_str())? };
            Some(Way { located, teller, witnesses: Vec::new() })
        };
        let mut literals: HashMap<_, Vec<_>> = HashMap::new();
        if let Some(tree) = index.text(batch.file).and_then(|text| syntax.parse(batch.file, text)) {
            for node in tree.root().subtree().filter(|node| node.span().line == node.span().end_line) {
                literals.entry(node.span().line).or_default().extend(pinner.literal(node));
            }
        }
        Self {
            contrast,
            original,
            home: (batch.file, &batch.home.name),
            ways: ways.iter().cloned().filter_map(way).collect(),
            literals,
            misses: 0,
        }
    }

    pub fn settle(&mut self, bench: &mut Bench<'_>, variant: &dyn Variant) -> Result<Finding, Box<Ruling>> {
        if let Some(obstacle) = self.obstacle() {
            return Ok(Finding::Unknown(obstacle));
        }
        let (at, entry, (input, [expected, _])) =
            match bench.sit(Some(variant), |session| self.search(session, variant))? {
                Lead::Witness(at, entry, trial) => (at, entry, trial),
                Lead::Settled(finding) => {
                    self.misses += 1;
                    return Ok(finding);
                }
            };
        self.misses = 0;
        // This bench has another folder and process than the one where the original has run so far.
        let (way, repeated) = (&mut self.ways[at], vec![input.clone(); REPEATS]);
        let is_steady = way.witnesses.contains(&input)
            || bench
                .sit(None, |session| entry.run(session, &repeated))?
                .iter()
                .all(|it| it.as_ref() == Some(&expected));
        let again = bench.sit(Some(variant), |session| entry.run(session, &repeated[..1]))?.pop().flatten();
        let told = again
            .filter(|_| is_steady)
            .and_then(|again| way.teller.tell(&entry.call(&input), &expected, &again));
        let Some((assertion, variant_does)) = told else {
            return Ok(Finding::Unknown(
                "it differed on an input, but not in the same way from a fresh start".into(),
            ));
        };
        way.witnesses.extend(Some(input).filter(|input| !way.witnesses.contains(input)));
        Ok(Finding::Differs { through: way.located.clone(), assertion, variant_does })
    }

    /// Why there is no way in, which is known without starting on a variant.
    fn obstacle(&mut self) -> Option<String> {
        let obstacles = self.ways.iter().map(|way| self.contrast.entry(self.original, &way.located).err());
        let first = obstacles.collect::<Option<Vec<_>>>()?.into_iter().next();
        Some(first.unwrap_or_else(|| "no public function reaches it".into()))
    }

    /// What is written on the changed lines is the likeliest to tell.
    fn hints(&self, variant: &dyn Variant) -> Hints {
        let (span, replacement) = (variant.span(), &variant.mutation().replacement);
        let number = replacement
            .parse::<i64>()
            .map(Value::from)
            .or_else(|_| replacement.parse::<f64>().map(Value::from));
        let written =
            (span.line..=span.end_line).filter_map(|line| self.literals.get(&line)).flatten().cloned();
        let constants: Vec<_> = number.into_iter().chain(written).collect();
        let patterns =
            constants.iter().filter_map(|it| if let Value::Str(text) = it { text.to_utf8() } else { None });
        Hints { patterns: patterns.collect(), constants }
    }

    fn search(&mut self, session: &mut Session<'_>, variant: &dyn Variant) -> Result<Lead, Box<Ruling>> {
        let (hints, lab) = (self.hints(variant), session.lab);
        let (mut obstacle, mut tried, mut differs, mut route) = (None, 0, false, None);
        let is_discouraged = self.misses >= self.contrast.limits.misses;
        for (at, Way { located, teller, witnesses }) in self.ways.iter().enumerate() {
            let is_home = self.home == (located.file.as_str(), located.definition.name.as_str());
            let has_promise = is_home || tried == 0 || !witnesses.is_empty();
            if is_discouraged && !has_promise {
                continue;
            }
            let entry = match self.contrast.entry(self.original, located) {
                Ok(entry) => entry,
                Err(why) => {
                    obstacle.get_or_insert(why);
                    continue;
                }
            };
            session.import_patience = entry.import_patience;
            let (original, agreed) = (&mut *self.original, Vec::new());
            let mut round = Round {
                entry: &entry,
                teller,
                original,
                variant: session,
                agreed,
                is_in_doubt: false,
                differs: false,
            };
            // One test can then kill several.
            if let Some(trial) = round.best(witnesses)? {
                return Ok(Lead::Witness(at, entry.clone(), trial));
            }
            let known: Vec<_> = entry.known.keys().cloned().collect();
            let (first, rest) = known.split_at(FIRST_BATCH.min(known.len()));
            let mut found = round.best(first)?;
            if found.as_ref().is_none_or(|(_, [expected, _])| expected.is_err())
                && !found.as_ref().is_some_and(is_costly)
            {
                found = round
                    .best(rest)?
                    .filter(|(_, [expected, _])| found.is_none() || expected.is_ok())
                    .or(found);
            }
            let goes_on = !(is_discouraged && entry.affordable < AIMED_TRIALS);
            if found.is_none() && goes_on && !entry.is_whole {
                found = round.best(&entry.inputs(lab, &hints, AIMED_TRIALS)?.0)?;
            }
            if found.is_none() && goes_on {
                let proven;
                (found, proven) = round.solve(variant)?;
                route = route.or(proven);
            }
            if let Some(trial) = found {
                return Ok(Lead::Witness(
                    at,
                    entry.clone(),
                    round.shrink(trial, self.contrast.limits.shrinks),
                ));
            }
            (tried, differs) = (tried + round.agreed.len(), differs || round.differs);
            // Its callers can only pass it what it has just been tried on.
            if !differs && entry.is_annotated && is_home {
                break;
            }
        }
        Ok(Lead::Settled(match (route, obstacle) {
            _ if differs => {
                Finding::Unknown("it differs, but in no way that a test of public code can spell".into())
            }
            (Some(route), _) => Finding::Same(route),
            (None, Some(why)) if tried == 0 => Finding::Unknown(why),
            (None, _) => Finding::Unknown(format!("no difference on {tried} inputs")),
        }))
    }
}

fn is_costly((_, [_, outcome]): &Trial) -> bool {
    is_loss(outcome)
}

impl Round<'_, '_, '_> {
    /// The inputs on which the two differ, in order.
    fn differences(&mut self, inputs: &[Input]) -> Result<Vec<Trial>, Box<Ruling>> {
        let entry = self.entry;
        self.is_in_doubt |= inputs.len() > entry.affordable;
        let inputs = &inputs[..inputs.len().min(entry.affordable)];
        let new: Vec<_> = inputs.iter().filter(|input| !entry.known.contains_key(*input)).cloned().collect();
        let mut fresh = entry.run(self.original, &new)?.into_iter();
        let with_outcome = |input: &Input| {
            let outcome = entry.known.get(input).cloned().or_else(|| fresh.next().flatten());
            Some((input.clone(), outcome.filter(|it| matches!(it, Ok(_) | Err(Failure::Raised(_))))?))
        };
        let (usable, expected): (Vec<_>, Vec<Outcome>) = inputs.iter().filter_map(with_outcome).unzip();
        let outcomes = entry.run(self.variant, &usable)?;
        let judged = usable.into_iter().zip(expected).zip(outcomes);
        let judged = judged.filter_map(|((input, expected), outcome)| Some((input, [expected, outcome?])));
        let (same, different): (Vec<_>, Vec<_>) = judged.partition(|(_, [ours, theirs])| ours == theirs);
        self.is_in_doubt |= same.len() < inputs.len();
        self.differs |= !different.is_empty();
        self.agreed.extend(same);
        Ok(different)
    }

    fn tells(&self, (input, [ours, theirs]): &Trial) -> bool {
        !self.entry.located.definition.private
            && self.teller.tell(&self.entry.call(input), ours, theirs).is_some()
    }

    /// The simplest difference that an assertion can tell. One where the original returns comes before any other.
    fn best(&mut self, inputs: &[Input]) -> Result<Option<Trial>, Box<Ruling>> {
        let mut different = self.differences(inputs)?;
        different.sort_by_cached_key(|(input, [ours, _])| {
            (ours.is_err(), input.iter().map(size).collect::<Vec<_>>())
        });
        Ok(different.into_iter().take(MAX_TOLD).find(|trial| self.tells(trial)))
    }

    /// A difference at inputs that are solved for, or else the route of a proof that there is none.
    fn solve(&mut self, variant: &dyn Variant) -> Result<(Option<Trial>, Option<&'static str>), Box<Ruling>> {
        let (entry, lab) = (self.entry, self.variant.lab);
        let pair = Pair::new(entry, self.original, self.variant);
        let mut solved = pair.solved(lab.config.seed);
        solved.retain(|input| entry.domains.iter().zip(input).all(|(domain, value)| contains(domain, value)));
        let found = self.best(&solved)?;
        if found.is_some() || !pair.is_provable(lab, variant) {
            return Ok((found, None));
        }
        let attempt = pair.attempt(lab);
        if let Some(Attempt::Refuted(input) | Attempt::Unsettled { candidate: Some(input), .. }) = &attempt {
            return Ok((self.best(std::slice::from_ref(input))?, None));
        }
        let route = pair.confirm(attempt.as_ref(), &self.agreed, self.original, self.variant);
        Ok((None, route.filter(|_| !self.is_in_doubt)))
    }

    fn shrink(&mut self, found: Trial, rounds: usize) -> Trial {
        let (entry, returns) = (self.entry, found.1[0].is_ok());
        let (mut left, mut best) = (if is_costly(&found) { 0 } else { rounds }, found.clone());
        shrink(&entry.domains, found.0, &mut |candidates| {
            left = left.checked_sub(1)?;
            let different = self.differences(candidates).ok()?;
            if different.iter().any(is_costly) {
                left = 0;
            }
            let is_alike = |trial: &Trial| trial.1[0].is_ok() == returns && !is_costly(trial);
            best = different.into_iter().filter(is_alike).take(MAX_TOLD).find(|trial| self.tells(trial))?;
            candidates.iter().position(|candidate| *candidate == best.0)
        });
        best
    }
}
