//! Choosing the inputs that a claim is tried on.

mod amounts;
mod axis;
mod clues;
mod feedback;
mod graft;
mod orders;
mod relate;
mod sampler;
mod targets;
mod words;

use std::marker::PhantomData;
use std::vec;

use claimant_contract::{Domain, Value};
use fastrand::Rng;

use self::clues::Clues;
pub use self::feedback::Feedback;
use self::sampler::{Aim, Sampler, Style};
use self::targets::{Goal, Site, pooled_sites, stock, targeted_sites};
use crate::seen::Seen;
use crate::size::{bulk, size};
use crate::space::{Shape, Space, cross, float_of};

/// After so many repeats in a row, what is left of a domain of up to `LISTED` points is listed instead.
const REPEATS_TO_LIST: usize = 24;
const LISTED: usize = 200_000;
const REPEATS_TO_STOP: usize = 1_000;
/// How many inputs are kept for mutation.
const KEPT: usize = 64;

/// What the code and the statement mention.
#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// The most telling first: when there are too many, the later ones get fewer inputs.
    pub constants: Vec<Value>,
    pub patterns: Vec<String>,
}

pub struct Search<'a> {
    pub domains: &'a [Domain],
    pub hints: &'a Hints,
    /// The engine's draws for each domain that [`crate::pools_wanted`] named.
    pub pool: &'a dyn Fn(&Domain) -> &'a [Value],
    pub seed: u64,
    pub trials: usize,
    /// The domain is run whole if it has no more points than this.
    pub whole_limit: usize,
}

/// Distinct inputs, each with one value for each domain. It goes on past `trials` while it finds new ones.
pub struct Inputs<'a> {
    /// The space of whole inputs, as tuples.
    space: Space,
    sampler: Sampler,
    /// Shuffles sets and records, if there are any.
    shuffler: Option<Rng>,
    whole: bool,
    /// How many inputs are sure to be asked for.
    trials: usize,
    seen: Seen,
    found: usize,
    /// Inputs to give out before any other is sought.
    ready: vec::IntoIter<Vec<Value>>,
    /// Costly inputs that wait for the end of the trials, with their weights.
    heavy: Vec<(u32, Vec<Value>)>,
    kept: Vec<Vec<Value>>,
    /// The stages still to come, the current one last. Each ends once so many inputs have been found.
    stages: Vec<(Stage, usize)>,
    search: PhantomData<Search<'a>>,
}

enum Stage {
    Listed(vec::IntoIter<Vec<Value>>),
    Sweep(Sweep),
    Random,
}

/// Tries the first goal of every site, then the second of every site, and so on.
struct Sweep {
    sites: Vec<Site>,
    /// Each goal is tried once in each of these surroundings.
    styles: &'static [Style],
    rank: usize,
    turn: usize,
}

impl Sweep {
    fn stage(sites: Vec<Site>, styles: &'static [Style]) -> Stage {
        Stage::Sweep(Self { sites, styles, rank: 0, turn: 0 })
    }

    fn next(&mut self) -> Option<(Aim<'_>, Style)> {
        if self.turn == self.sites.len() * self.styles.len() {
            (self.rank, self.turn) = (self.rank + 1, 0);
            self.sites.retain(|site| self.rank < site.goals.len());
        }
        let (style, site) = (
            self.styles[self.turn.checked_div(self.sites.len())?],
            &self.sites[self.turn % self.sites.len()],
        );
        self.turn += 1;
        Some((Aim { path: &site.path, goal: &site.goals[self.rank] }, style))
    }
}

fn untupled(tuple: &Value) -> Vec<Value> {
    if let Value::Tuple(values) = tuple { values.to_vec() } else { Vec::new() }
}

impl<'a> Inputs<'a> {
    pub fn new(search: Search<'a>) -> Self {
        let Search { domains, hints, pool, seed, trials, whole_limit } = search;
        let mut rng = Rng::with_seed(seed);
        let mut space = Space::tuple(domains);
        let clues = Clues::new(hints, &mut rng);
        let mut all = space.all_within(whole_limit.max(1));
        let mut stages = Vec::new();
        let mut shuffler = orders::has_orders(&space).then(|| Rng::with_seed(!seed));
        if let Some(all) = &mut all {
            all.sort_by_cached_key(size);
            let others = shuffler.as_mut().map(|rng| orders::others(&space, all, trials, rng));
            all.extend(others.into_iter().flatten());
        } else {
            stock(&mut space, &clues, pool, (trials / 2).clamp(16, 2_000));
            let variables = space.children();
            let opening = combinations(&variables, trials / 16, Space::first);
            let likeliest = |space: &Space, count| {
                space.targets.iter().cloned().chain(space.first(2)).take(count).collect()
            };
            let crossed = if variables.len() > 1 {
                combinations(&variables, trials / 8, likeliest)
            } else {
                Vec::new()
            };
            let share = |percent: usize| trials.saturating_mul(percent).div_ceil(100);
            stages = vec![
                (Stage::Random, usize::MAX),
                (Sweep::stage(pooled_sites(&space), &[Style::Drawn]), share(60)),
                (Stage::Listed(crossed.into_iter()), share(53)),
                (Sweep::stage(targeted_sites(&space, &clues), &[Style::Plain, Style::Small]), share(45)),
                (Stage::Listed(opening.into_iter()), usize::MAX),
            ];
        }
        Self {
            space,
            sampler: Sampler::new(rng, clues),
            shuffler,
            whole: all.is_some(),
            trials,
            seen: Seen::with_capacity(trials.min(LISTED)),
            found: 0,
            ready: all.iter().flatten().map(untupled).collect::<Vec<_>>().into_iter(),
            heavy: Vec::new(),
            kept: Vec::new(),
            stages,
            search: PhantomData,
        }
    }

    /// Whether the inputs are every point of the domain. Some then come again, with sets and records in other orders.
    pub fn is_whole(&self) -> bool {
        self.whole
    }

    /// Has the costly inputs come by the end of the first `count`, rather than of the trials.
    pub fn plan_for(&mut self, count: usize) {
        self.trials = count;
    }

    /// A new input near one of `discoveries`, most often the last: with a constant of the code grafted in, with a
    /// variable from another of them, or mutated.
    fn explore(&mut self, discoveries: &[Vec<Value>]) -> Option<Vec<Value>> {
        (0..REPEATS_TO_LIST).find_map(|_| {
            let rng = &mut self.sampler.rng;
            let age = rng.u32(..).leading_zeros() as usize;
            let mut input = discoveries.iter().rev().cycle().nth(age)?.clone();
            let (at, variable) = rng.choice(self.space.children().into_iter().enumerate())?;
            match rng.u8(..8) {
                0 | 1 if input.len() > 1 => input[at] = rng.choice(discoveries)?[at].clone(),
                2 => input = self.neighbor(input)?,
                _ => input[at] = self.sampler.graft(variable, &input[at])?,
            }
            self.admit(&input).then_some(input)
        })
    }

    /// A neighbor of `input` that has not been given out, and now will not be.
    pub fn mutate(&mut self, input: &[Value]) -> Option<Vec<Value>> {
        let attempts = if self.whole { 0 } else { REPEATS_TO_LIST };
        (0..attempts).find_map(|_| {
            let neighbor = self.neighbor(input.to_vec())?;
            self.admit(&neighbor).then_some(neighbor)
        })
    }

    fn neighbor(&mut self, mut input: Vec<Value>) -> Option<Vec<Value>> {
        let style = self.sampler.any_style();
        self.sampler.begin(style, false);
        let (variable, value) = self.sampler.rng.choice(self.space.variables().zip(&mut input))?;
        *value = self.sampler.mutate(variable, value)?;
        Some(input)
    }

    /// Whether `input` is new and inside its domains.
    fn admit(&mut self, input: &[Value]) -> bool {
        self.seen.insert(input)
            && self.space.variables().zip(input).all(|(variable, value)| variable.contains(value))
    }

    /// The current stage's next suggestion, which may be a repeat.
    fn suggest(&mut self) -> Option<Vec<Value>> {
        let (stage, end) = self.stages.last_mut()?;
        match stage {
            _ if self.found >= *end => {}
            Stage::Listed(inputs) => {
                if let Some(input) = inputs.next() {
                    return Some(input);
                }
            }
            Stage::Sweep(sweep) => {
                if let Some((aim, style)) = sweep.next() {
                    // A long container is costly, so it is tried only once.
                    let part = || aim.path.iter().fold(&self.space, |space, &child| space.children()[child]);
                    let again = style == Style::Plain
                        && matches!(aim.goal, Goal::Length(100..))
                        && !matches!(part().shape, Shape::Texts(_));
                    let related = style == Style::Small && self.sampler.one_in(3);
                    self.sampler.begin(style, related);
                    return if again { None } else { draw(&mut self.sampler, &self.space, Some(aim)) };
                }
            }
            Stage::Random => {
                if self.sampler.one_in(8)
                    && let Some(kept) = self.sampler.rng.choice(&self.kept)
                {
                    return self.neighbor(kept.clone());
                }
                let (style, related) = (self.sampler.any_style(), self.sampler.one_in(3));
                self.sampler.begin(style, related);
                return draw(&mut self.sampler, &self.space, None);
            }
        }
        self.stages.pop();
        None
    }

    fn find(&mut self) -> Option<Vec<Value>> {
        let mut repeats = 0;
        while !self.stages.is_empty() {
            if let Some(input) = self.suggest().filter(|input| self.admit(input)) {
                self.found += 1;
                return Some(self.in_any_order(input));
            }
            repeats += usize::from(matches!(self.stages[..], [(Stage::Random, _)]));
            if repeats == REPEATS_TO_LIST
                && let Some(mut rest) = self.space.all_within(LISTED)
            {
                self.sampler.rng.shuffle(&mut rest);
                self.stages = vec![(
                    Stage::Listed(rest.iter().map(untupled).collect::<Vec<_>>().into_iter()),
                    usize::MAX,
                )];
                repeats += 1;
            } else if repeats == REPEATS_TO_STOP {
                self.stages.clear();
            }
        }
        None
    }

    /// A third of the inputs have their sets and records shuffled, unless that gives one that has been given out.
    fn in_any_order(&mut self, input: Vec<Value>) -> Vec<Value> {
        let Some(rng) = self.shuffler.as_mut().filter(|_| self.found.is_multiple_of(3)) else { return input };
        let variables = self.space.variables().zip(&input);
        let other: Vec<_> = variables.map(|(space, value)| orders::reordered(space, value, rng)).collect();
        if self.admit(&other) { other } else { input }
    }

    fn keep(&mut self, input: &[Value]) {
        match self.sampler.rng.usize(..self.found) {
            _ if self.kept.len() < KEPT => self.kept.push(input.to_vec()),
            slot @ ..KEPT => self.kept[slot] = input.to_vec(),
            _ => {}
        }
    }
}

impl Iterator for Inputs<'_> {
    type Item = Vec<Value>;

    fn next(&mut self) -> Option<Vec<Value>> {
        loop {
            if let Some(input) = self.ready.next() {
                return Some(input);
            }
            let due = self.found >= self.trials && !self.heavy.is_empty();
            let Some(input) = (if due { None } else { self.find() }) else {
                self.heavy.sort_by_key(|(weight, _)| *weight);
                self.ready = self.heavy.drain(..).map(|(_, input)| input).collect::<Vec<_>>().into_iter();
                return self.ready.next();
            };
            match input.iter().map(weight).max().unwrap_or(0) {
                weight @ 1.. if self.found <= self.trials => self.heavy.push((weight, input)),
                _ => {
                    self.keep(&input);
                    return Some(input);
                }
            }
        }
    }
}

/// One input. An aimed variable is drawn first, so that the others can be related to it.
fn draw(sampler: &mut Sampler, space: &Space, aim: Option<Aim>) -> Option<Vec<Value>> {
    let count = space.variables().len();
    let aimed = aim.and_then(Aim::descend);
    let first = aimed.map_or_else(|| sampler.rng.usize(..count.max(1)), |(variable, _)| variable);
    let mut input = Vec::with_capacity(count);
    for (turn, variable) in space.variables().cycle().skip(first).take(count).enumerate() {
        input.push(sampler.draw(variable, aimed.filter(|_| turn == 0).map(|(_, aim)| aim))?);
    }
    input.rotate_right(first);
    Some(input)
}

/// Every combination of the first few values of each variable, as many as fit in `budget`, earlier values first.
fn combinations(
    variables: &[&Space],
    budget: usize,
    first: impl Fn(&Space, usize) -> Vec<Value>,
) -> Vec<Vec<Value>> {
    let each = (budget.min(10_000) as f64).powf(1.0 / variables.len() as f64) as usize;
    let values: Vec<Vec<Value>> = variables.iter().map(|variable| first(variable, each.max(1))).collect();
    let ranks: Vec<Vec<usize>> = values.iter().map(|values| (0..values.len()).collect()).collect();
    let mut rows = cross(&ranks.iter().map(Vec::as_slice).collect::<Vec<_>>());
    rows.sort_by_key(|row| row.iter().sum::<usize>());
    rows.iter()
        .map(|row| row.iter().zip(&values).map(|(&rank, values)| values[rank].clone()).collect())
        .collect()
}

/// Zero for a value that any reasonable function handles quickly; otherwise it grows with the likely cost.
fn weight(value: &Value) -> u32 {
    const LIGHT_MAGNITUDE: f64 = 100_000.0;
    const LIGHT_BULK: usize = 100;
    let mut heaviest = (bulk(value) / LIGHT_BULK).checked_ilog2().map_or(0, |doublings| doublings + 1);
    value.any(&mut |part| {
        let own = match part {
            Value::Object(object) => object.recipe.iter().flat_map(|call| &call.args).map(weight).max(),
            _ => float_of(part)
                .map(f64::abs)
                .filter(|&size| size > LIGHT_MAGNITUDE)
                .map(|size| size.log2() as u32),
        };
        heaviest = heaviest.max(own.unwrap_or(0));
        false
    });
    heaviest
}
