//! Lays the decisions over a map. A decided unit keeps its findings, and the map's others are pending.

use foldhash::{HashMap, HashSet};

use super::replay::{Decided, Held};
use super::{Planned, Roadmap, State};
use crate::carve::assemble;
use crate::item::Item;
use crate::map::Map;
use crate::sweep::Presence;
use crate::unit::Unit;

pub fn overlay(decided: &Decided, map: &Map) -> Roadmap {
    let found = map.units.iter().flat_map(|unit| &unit.findings).map(|item| (item.id(), item)).collect();
    let gone = map.gone.iter().map(String::as_str).collect();
    let pending = map.units.iter().filter_map(|unit| undecided(decided, unit));
    let mut units: Vec<_> =
        decided.units.values().map(|held| planned(held, &found, &gone)).chain(pending).collect();
    units.sort_by(|one, other| {
        let is_done = |it: &Planned| it.state == State::Resolved;
        let by_risk = other.unit.risk.total_cmp(&one.unit.risk);
        is_done(one).cmp(&is_done(other)).then(by_risk).then_with(|| one.unit.files.cmp(&other.unit.files))
    });
    Roadmap {
        units: moved(units, &decided.moves),
        sign_off: decided.sign_off.clone(),
        dropped: decided.dropped.clone(),
        history: decided.history.clone(),
        conflicts: conflicts(decided),
    }
}

/// Its findings are shown where the map has them now.
fn planned(held: &Held, found: &HashMap<&str, &Item>, gone: &HashSet<&str>) -> Planned {
    let (mut unit, mut presence) = (held.unit.clone(), Vec::new());
    for item in &mut unit.findings {
        presence.push(match found.get(item.id()) {
            Some(now) if now.file == item.file => {
                *item = Item { mutant: now.mutant.clone().or(item.mutant.take()), ..(*now).clone() };
                Presence::Found
            }
            Some(_) => Presence::Found,
            None if gone.contains(item.id()) => Presence::Gone,
            None => Presence::Unknown,
        });
    }
    let state = if presence.iter().all(|it| *it == Presence::Gone) { State::Resolved } else { held.state };
    Planned { unit, state, decided: held.decided.clone(), presence }
}

/// What nobody has decided of one of the map's units, under an id that the ledger does not use.
fn undecided(decided: &Decided, unit: &Unit) -> Option<Planned> {
    let new: Vec<_> =
        unit.findings.iter().filter(|item| !decided.spoken_for.contains(item.id())).cloned().collect();
    let is_free = |id: &String| !decided.units.contains_key(id) && !decided.retired.contains_key(id);
    let id = std::iter::once(unit.id.clone())
        .chain((2..).map(|nth| format!("{}-{nth}", unit.id)))
        .find(is_free)?;
    let presence = vec![Presence::Found; new.len()];
    let mut rest = match new.len() {
        0 => return None,
        all if all == unit.findings.len() => Unit { id, ..unit.clone() },
        _ => assemble(id, new),
    };
    if rest.id != unit.id {
        rest.reasons.push(format!("found since {} was decided", unit.id));
    }
    Some(Planned { unit: rest, state: State::Pending, decided: None, presence })
}

fn moved(units: Vec<Planned>, moves: &[(String, usize)]) -> Vec<Planned> {
    let open = units.iter().enumerate().filter(|(_, it)| it.state != State::Resolved);
    let positions: HashMap<_, _> = open.map(|(at, it)| (it.unit.id.as_str(), at)).collect();
    let mut order: Vec<_> = (0..units.len()).collect();
    for (unit, to) in moves.iter().filter_map(|(id, to)| Some((*positions.get(id.as_str())?, *to))) {
        order.retain(|other| *other != unit);
        order.insert(to.clamp(1, positions.len()) - 1, unit);
    }
    let mut units: Vec<_> = units.into_iter().map(Some).collect();
    order.into_iter().filter_map(|at| units[at].take()).collect()
}

fn conflicts(decided: &Decided) -> Vec<String> {
    let of_units = decided.units.iter().filter_map(|(id, held)| {
        let by = &held.conflict.as_ref()?.by;
        Some(format!("{id} is pending again: {by} decided on it without seeing another branch's decision"))
    });
    let void = decided.void.iter().map(|stamp| {
        format!(
            "the sign-off by {} is void: the ledger's decisions are not the ones that it covered",
            stamp.by
        )
    });
    of_units.chain(void).collect()
}
