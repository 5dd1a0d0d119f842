//! Checking each side against the other's claims.
//!
//! A claim stays at home, with its domains, its pins and whatever else it names. Only the calls of the claimed
//! function go to the other side.

use claimant_workspace::progress::Progress;

use claimant_grammar::classes;

use super::Question;
use super::sides::Side;
use super::stand_in::StandIn;
use crate::check::schedule::check;
use crate::check::session::Session;
use crate::check::{Ruling, Task};
use crate::claim::Claim;
use crate::verdict::Verdict;

pub struct Crossed {
    /// The position of the side that makes the claim.
    pub home: usize,
    pub claim: Claim,
    /// On the first side, and on the second.
    pub rulings: [Ruling; 2],
}

impl Crossed {
    pub fn is_one_sided(&self) -> bool {
        self.rulings[0].verdict.is_supported() != self.rulings[1].verdict.is_supported()
    }
}

pub fn run(sides: &[Side<'_>; 2], question: &Question<'_>, progress: &dyn Progress) -> Vec<Crossed> {
    let is_one_function =
        sides[0].function.key == sides[1].function.key && sides[0].lab.language() == sides[1].lab.language();
    let is_repeated = |task: &Task<'_>| {
        let repeats = |first: &Task<'_>| {
            (&first.claim.name, &first.claim.terms) == (&task.claim.name, &task.claim.terms)
                && task.pins.iter().all(|pin| first.pins.contains(pin))
        };
        is_one_function && sides[0].tasks.iter().any(repeats)
    };
    let tasks = [0, 1].map(|home| {
        sides[home].tasks.iter().filter(|task| home == 0 || !is_repeated(task)).collect::<Vec<_>>()
    });
    progress.planned(tasks.iter().map(Vec::len).sum());

    let mut crossed = Vec::new();
    for (home, tasks) in tasks.into_iter().enumerate() {
        let allow_effects = question.terms.effects.is_some();
        let mut crossing = Crossing {
            home: &sides[home],
            guest: &sides[1 - home],
            allow_effects,
            sessions: [allow_effects, true].map(|allow_effects| Session::new(sides[home].lab, allow_effects)),
            stand_in: None,
        };
        for task in tasks {
            progress.started(&task.function.key, &task.claim.name);
            let mut rulings = crossing.check(task);
            rulings.rotate_left(home);
            crossed.push(Crossed { home, claim: task.claim.clone(), rulings });
            progress.finished();
        }
    }
    crossed
}

struct Crossing<'s, 'a> {
    home: &'s Side<'a>,
    guest: &'s Side<'a>,
    /// What a claim allows its own function, it does not allow another.
    allow_effects: bool,
    /// For the claims that do not allow effects, and for those that do.
    sessions: [Session<'a>; 2],
    stand_in: Option<Box<StandIn<'a>>>,
}

impl Crossing<'_, '_> {
    /// The ruling at home, and with the guest in the function's place.
    fn check(&mut self, task: &Task<'_>) -> [Ruling; 2] {
        let terms = &task.claim.terms;
        if !terms.is_portable() {
            let what = terms
                .property
                .as_ref()
                .map_or_else(|| format!("written in {}", terms.grammar), |it| format!("the test {it}"));
            let skipped = Ruling::because(
                Verdict::BAD_GRAMMAR,
                format!("it is {what}, which runs only on its own function"),
            );
            return [(*skipped).clone(), *skipped];
        }
        let at_home = check(&mut self.sessions[usize::from(terms.effects.is_some())], task);
        [at_home, self.with_guest(task).unwrap_or_else(|stopped| *stopped)]
    }

    fn with_guest(&mut self, task: &Task<'_>) -> Result<Ruling, Box<Ruling>> {
        let start =
            || StandIn::new(self.home, self.guest, self.home.subject.symbol.clone(), self.allow_effects);
        let mut stand_in = self.stand_in.take().map_or_else(start, Ok)?;
        let statements = task.statement.iter().flatten().filter(|_| stand_in.is_foreign());
        let named = statements
            .flat_map(|it| [&it.assertion].into_iter().chain(&it.premise))
            .flat_map(|it| classes(it, "raises"));
        stand_in.errors = named.filter_map(|(mut path, _)| path.pop()).collect();

        let session = &mut self.sessions[usize::from(task.claim.terms.effects.is_some())];
        session.stand_in = Some(stand_in);
        let ruling = check(session, task);
        self.stand_in = session.stand_in.take();
        Ok(ruling)
    }
}
