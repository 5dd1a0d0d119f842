//! Trying the guesses about one function: first where it runs at all, then what is true of it there.

use claimant_workspace::progress::Progress;

use std::collections::{HashMap, HashSet};

use claimant_syntax::Reach;
use serde_yaml::Mapping;

use super::errors::{Intent, intent};
use super::families::{Families, has_floats};
use super::guess::{Family, Guess};
use super::region::{Extent, Region};
use super::signature::{Shape, Signature, type_test};
use super::survey::{Module, Profile};
use super::{Outcome, Suggestion, Tried, Untried, siblings};
use crate::check::{Ruling, Sitting, Task, Workbench};
use crate::claim::{Claim, Terms};
use crate::report::Checked;
use crate::verdict::Verdict;

/// How many classes of error a function may reject input with before the search for a region gives up.
const MAX_REJECTIONS: usize = 3;
const OBSERVED_SHAPES: [(Shape, &str); 5] = [
    (Shape::Text, "str"),
    (Shape::Bool, "bool"),
    (Shape::Number, "(int, float)"),
    (Shape::List, "(list, range, Iterator)"),
    (Shape::Dict, "dict"),
];

pub fn in_one_runner(
    bench: &Workbench<'_>,
    module: &Module,
    profiles: &[&Profile],
    progress: &dyn Progress,
) -> Vec<Result<Tried, Untried>> {
    let project = &bench.catalog().project.name;
    let mut sitting = bench.sit(&profiles[0].function);
    let mut outcomes = Vec::new();
    for profile in profiles {
        let key = &profile.function.key;
        progress.started(key, "suggest");
        let results = sitting.as_mut().map_err(|ruling| ruling.clone()).and_then(|sitting| {
            let reach = bench.catalog().reach(&profile.function);
            Examiner { bench, sitting, profile, reach, controls: HashMap::new(), results: Vec::new() }
                .run(module)
        });
        progress.finished();
        match results {
            Ok(results) if profile.chosen || !results.is_empty() => {
                outcomes.push(Ok(Tried { project: project.clone(), key: key.clone(), results, known: 0 }));
            }
            Err(ruling) if profile.chosen => {
                outcomes.push(Err(Untried { project: project.clone(), key: key.clone(), ruling }))
            }
            _ => {}
        }
    }
    outcomes
}

struct Examiner<'a, 'w, 's> {
    bench: &'a Workbench<'w>,
    sitting: &'a mut Sitting<'s>,
    profile: &'a Profile,
    reach: Reach,
    /// Whether each statement that would make a guess trivial holds.
    controls: HashMap<String, bool>,
    results: Vec<Suggestion>,
}

impl Examiner<'_, '_, '_> {
    fn run(mut self, module: &Module) -> Result<Vec<Suggestion>, Box<Ruling>> {
        let profile = self.profile;
        let region = match self.settle(&profile.signature, Region::default()) {
            Ok(region) => region,
            Err(obstacle) if self.results.is_empty() => return Err(obstacle),
            Err(_) => return Ok(self.results),
        };
        let signature = region.view(&profile.signature);
        let result = self.shape_of_result(&signature, &region);
        let families = Families { profile, signature: &signature, result, extent: region.extent };
        let mut guesses = siblings::guesses(module, profile);
        for round_trip in guesses.iter_mut().filter(|guess| guess.family == Family::RoundTrip) {
            round_trip.trivial_if.extend(families.degenerate());
        }
        if profile.chosen {
            guesses.extend(families.guesses());
        }
        let mut true_so_far = HashSet::new();
        for guess in guesses {
            if guess.implied_by.iter().any(|name| true_so_far.contains(name))
                || self.try_guess(&guess, &signature, &region)
            {
                true_so_far.insert(guess.name);
            }
        }
        if profile.chosen {
            self.totality(&signature, &region);
        }
        Ok(self.results)
    }

    /// The widest region, from `region` down, in which the function returns. What stands in the way is noted.
    fn settle(&mut self, signature: &Signature, mut region: Region) -> Result<Region, Box<Ruling>> {
        let call = signature.call();
        let project = self.bench.catalog().project;
        // Unlike `not raises(...)`, this lets the error itself come through.
        let returns = format!("len([{call}]) == 1");
        loop {
            let terms = region.terms(signature, &returns, &[]);
            let ruling = self.check(&terms, true);
            if ruling.verdict.is_supported() {
                return Ok(region);
            }
            let raised = ruling.diagnosis.raised.as_ref();
            let intent = raised.zip(ruling.witness.as_ref()).map(|(raised, input)| {
                intent(raised, input, self.profile, project, self.sitting.error_signs())
            });
            let class = raised.and_then(|raised| raised.types.first().cloned());
            let Some((outcome, next)) = way_around(&ruling.verdict, intent, region.extent) else {
                return Err(Box::new(ruling));
            };
            if let Some(outcome) = outcome.filter(|&it| self.profile.chosen && !self.has_shown(it, &ruling)) {
                let shown = Terms { statement: format!("not raises({call})"), ..terms.clone() };
                self.note(outcome, Family::Totality, "never_raises", shown, about_the_call(ruling.clone()));
            }
            if intent == Some(Intent::Rejection) && region.rejections.len() < MAX_REJECTIONS {
                region.rejections.extend(class);
            }
            let mut extents = std::iter::successors(next, |extent| extent.narrower());
            let changes = |extent: &Extent| {
                Region { extent: *extent, ..region.clone() }.terms(signature, &returns, &[]) != terms
            };
            region.extent = extents.find(changes).ok_or(ruling)?;
        }
    }

    /// Whether the same error, from the same line, is among the results.
    fn has_shown(&self, outcome: Outcome, ruling: &Ruling) -> bool {
        let origin = |ruling: &Ruling| {
            ruling
                .diagnosis
                .raised
                .as_ref()
                .map(|raised| (raised.types.clone(), raised.frames.last().cloned()))
        };
        self.results
            .iter()
            .any(|shown| shown.outcome == outcome && origin(&shown.checked.ruling) == origin(ruling))
    }

    /// By its annotation or, without one, by what it is seen to return.
    fn shape_of_result(&mut self, signature: &Signature, region: &Region) -> Shape {
        if let Some(returns) = &signature.returns {
            return Shape::of(returns);
        }
        let is_instance = |(_, class): &(Shape, &str)| {
            self.holds(&format!("isinstance({}, {class})", signature.call()), signature, region)
        };
        OBSERVED_SHAPES.into_iter().find(is_instance).map_or(Shape::Other, |(shape, _)| shape)
    }

    /// Whether it survived. A trivial one counts as having done so, since all that it implies is trivial too.
    fn try_guess(&mut self, guess: &Guess, signature: &Signature, region: &Region) -> bool {
        let mut domains = signature.slots.iter().map(|slot| &slot.domain).chain(&signature.returns);
        let may_round = guess.inexact && domains.any(has_floats);
        // On a narrow range, rounding may spare one seed's inputs and not the next's.
        let mut region =
            if may_round && region.extent != Extent::Whole { region.forgiving() } else { region.clone() };
        let mut terms = region.terms(signature, &guess.statement, &guess.extra);
        let mut ruling = self.check(&terms, false);
        if ruling.verdict == Verdict::FALSIFIED && may_round && !region.tolerant {
            region = region.forgiving();
            terms = region.terms(signature, &guess.statement, &guess.extra);
            ruling = self.check(&terms, false);
        }
        let survived = ruling.verdict.is_supported();
        if survived && !guess.trivial_if.iter().any(|control| self.holds(control, signature, &region)) {
            self.note(Outcome::Survived, guess.family, &guess.name, terms, ruling);
        } else if guess.expected && ruling.verdict == Verdict::FALSIFIED {
            let confirmed = self.check(&terms, true);
            if confirmed.verdict == Verdict::FALSIFIED {
                self.note(Outcome::Refuted, guess.family, &guess.name, terms, confirmed);
            }
        }
        survived
    }

    /// That it returns, and returns what it is annotated to, with its optional parameters too.
    fn totality(&mut self, signature: &Signature, region: &Region) {
        let everything = signature.with_options();
        let has_options = !signature.options.is_empty() && region.extent != Extent::Small;
        let wider = has_options.then(|| self.settle(&everything, region.clone()).ok()).flatten();
        let is_implied =
            wider.is_none() && self.results.iter().any(|result| result.outcome == Outcome::Survived);
        let (signature, region) = wider.as_ref().map_or((signature, region), |wider| (&everything, wider));
        let call = signature.call();
        let guess = match signature.returns.as_ref().and_then(|returns| type_test(&call, returns)) {
            Some(typed) => Guess::new(Family::Totality, "returns_its_type", typed).expected(true),
            // Where the premise leaves out every raise, nothing would be left to claim.
            None if !region.rejections.is_empty() => return,
            None => Guess::new(Family::Totality, "never_raises", format!("not raises({call})")),
        };
        if self.try_guess(&guess, signature, region) && is_implied {
            self.results.pop();
        }
    }

    fn holds(&mut self, statement: &str, signature: &Signature, region: &Region) -> bool {
        let terms = region.terms(signature, statement, &[]);
        let id = format!("{statement} {region:?}");
        if let Some(&known) = self.controls.get(&id) {
            return known;
        }
        let holds = self.check(&terms, false).verdict.is_supported();
        self.controls.insert(id, holds);
        holds
    }

    /// A failure is shrunk and confirmed only if it is `to_be_shown`.
    fn check(&mut self, terms: &Terms, to_be_shown: bool) -> Ruling {
        let (claim, bench) = (Claim::inline("guess", terms.clone()), self.bench);
        let mut task = Task::new(
            bench.catalog(),
            &self.profile.function,
            &claim,
            &self.reach,
            None,
            bench.config(),
            None,
        );
        task.screening = !to_be_shown;
        self.sitting.check(&task)
    }

    fn note(&mut self, outcome: Outcome, family: Family, name: &str, terms: Terms, ruling: Ruling) {
        let claim = Claim {
            name: name.to_owned(),
            terms,
            authored: Mapping::from_iter([
                ("surface".into(), "generated".into()),
                ("by".into(), "claimant".into()),
            ]),
            meta: Mapping::from_iter([("family".into(), family.name().into())]),
            ..Claim::default()
        };
        let checked = Checked::unrecorded(self.bench.catalog(), &self.profile.function, claim, ruling);
        self.results.push(Suggestion { outcome, family, checked });
    }
}

/// What to call an obstacle, and where to try next. None if it would be in the way everywhere.
fn way_around(
    verdict: &Verdict,
    intent: Option<Intent>,
    extent: Extent,
) -> Option<(Option<Outcome>, Option<Extent>)> {
    let small = (extent != Extent::Small).then_some(Extent::Small);
    Some(match intent {
        _ if [Verdict::TIMEOUT, Verdict::MEMORY].contains(verdict) => (Some(Outcome::Limit), small),
        _ if *verdict == Verdict::VACUOUS => (None, extent.narrower()),
        _ if *verdict != Verdict::FALSIFIED => return None,
        Some(Intent::Rejection) => (Some(Outcome::Limit), Some(extent)),
        Some(Intent::TooLarge) if extent == Extent::Whole => (Some(Outcome::Limit), Some(Extent::Moderate)),
        Some(Intent::TooLarge) => (Some(Outcome::Limit), small),
        Some(Intent::Accident) | None => (Some(Outcome::Crash), extent.narrower()),
    })
}

/// The ruling without what points into the statement that made the call, or the arguments that it left out.
fn about_the_call(mut ruling: Ruling) -> Ruling {
    (ruling.diagnosis.sides, ruling.diagnosis.span) = (Vec::new(), None);
    for witness in
        ruling.witness.iter_mut().filter(|it| it.values.iter().any(|(_, value)| !value.is_absent()))
    {
        witness.values.retain(|(_, value)| !value.is_absent());
    }
    ruling
}
