//! What the ledger alone says. It needs no map, since an entry holds each unit that it is the first to name.

use std::collections::BTreeMap;

use claimant_workspace::cache::digest;
use claimant_workspace::problem::Problem;
use claimant_workspace::project::Workspace;
use foldhash::HashSet;

use super::entry::{self, Entry};
use super::{Decision, Dropped, Event, SignOff, Stamp, State};
use crate::carve::{assemble, by_function, unit_id};
use crate::item::Item;
use crate::unit::Unit;

#[derive(Default)]
pub struct Decided {
    pub(super) units: BTreeMap<String, Held>,
    /// The units that were split up or consumed. The map's findings never get one of their ids again.
    pub(super) retired: BTreeMap<String, Unit>,
    /// The findings that are in a unit, or were dropped from one.
    pub(super) spoken_for: HashSet<String>,
    /// The units that the entry being replayed has made.
    made: Vec<String>,
    pub(super) dropped: Vec<Dropped>,
    /// Each unit with its position, in the order in which they were moved.
    pub(super) moves: Vec<(String, usize)>,
    pub(super) history: Vec<Event>,
    pub(super) sign_off: Option<SignOff>,
    /// The last sign-off, if it does not cover all that the ledger now holds.
    pub(super) void: Option<Stamp>,
}

pub(super) struct Held {
    pub unit: Unit,
    /// Pending, approved or denied.
    pub state: State,
    pub decided: Option<Stamp>,
    /// The entry that was made without seeing the one before it.
    pub conflict: Option<Stamp>,
}

impl Held {
    pub fn pending(unit: Unit) -> Self {
        Self { unit, state: State::Pending, decided: None, conflict: None }
    }

    /// A hash of what a decision about it rests on.
    pub fn likeness(&self) -> String {
        self.likeness_as(self.state)
    }

    fn likeness_as(&self, state: State) -> String {
        let mut findings: Vec<_> = self.unit.findings.iter().map(Item::id).collect();
        findings.sort_unstable();
        digest(&(findings, &self.unit.scope, state, self.conflict.is_some()))[..8].to_owned()
    }
}

impl Decided {
    pub fn read(workspace: &Workspace) -> Result<Self, Problem> {
        Ok(Self::replay(&entry::read(workspace)?))
    }

    pub fn units(&self) -> impl Iterator<Item = &Unit> {
        self.units.values().map(|held| &held.unit)
    }

    pub(super) fn replay(entries: &[Entry]) -> Self {
        let undone = entries.iter().filter_map(|it| match &it.decision {
            Decision::Undo { entry } => entry.as_deref(),
            _ => None,
        });
        let (undone, mut decided): (HashSet<_>, _) = (undone.collect(), Self::default());
        let mut signed = None;
        for entry in entries {
            match entry.decision {
                Decision::SignOff { .. } => signed = Some(entry),
                Decision::Reopen { .. } => signed = None,
                _ => {}
            }
            let in_force = !undone.contains(entry.id.as_str()) && decided.apply(entry);
            let (decision, summary) = (entry.decision.clone(), entry.decision.summary());
            let made = std::mem::take(&mut decided.made);
            decided.history.push(Event { stamp: entry.stamp(), decision, summary, made, in_force });
        }
        match signed {
            Some(entry) if entry.covers == Some(entry::coverage(entries)) => {
                decided.sign_off = Some(SignOff { stamp: entry.stamp(), units: entry.holds.clone() });
            }
            _ => decided.void = signed.map(Entry::stamp),
        }
        decided
    }

    /// Says whether it took effect.
    fn apply(&mut self, entry: &Entry) -> bool {
        let named = entry.decision.units();
        entry.holds.iter().filter(|_| !named.is_empty()).for_each(|unit| self.adopt(unit));
        let agreed: Vec<_> = named.iter().filter(|id| self.is_as_seen(id, entry)).collect();
        match &entry.decision {
            Decision::Approve { .. } | Decision::Deny { .. } => {
                for id in &agreed {
                    self.change(id, |held| {
                        held.state = verdict(entry).unwrap_or(held.state);
                        (held.decided, held.conflict) = (Some(entry.stamp()), None);
                    });
                }
                return !agreed.is_empty();
            }
            _ if agreed.len() < named.len() => return false,
            Decision::Edit { unit, title, note, scope } => self.change(unit, |Held { unit, .. }| {
                unit.title = title.clone().unwrap_or_else(|| unit.title.clone());
                unit.note = note.clone().or(unit.note.take()).filter(|note| !note.is_empty());
                unit.scope = scope.clone().unwrap_or_else(|| unit.scope.clone());
            }),
            Decision::Move { unit, to } => self.moves.push((unit.clone(), *to)),
            Decision::Split { unit, findings, title } => self.split(unit, findings, title.as_deref(), entry),
            Decision::Refactor { units, title, drop, .. } => self.refactor(units, title, drop, entry),
            Decision::Undo { .. } | Decision::SignOff { .. } | Decision::Reopen { .. } => {}
        }
        true
    }

    fn change(&mut self, id: &str, change: impl FnOnce(&mut Held)) {
        if let Some(held) = self.units.get_mut(id) {
            change(held);
        }
    }

    /// Another branch may have taken its id or its findings first. What is then left of them is pending on the map.
    fn adopt(&mut self, unit: &Unit) {
        let is_taken = self.units.contains_key(&unit.id)
            || self.retired.contains_key(&unit.id)
            || unit.findings.iter().any(|item| self.spoken_for.contains(item.id()));
        if !is_taken {
            self.spoken_for.extend(unit.findings.iter().map(|item| item.id().to_owned()));
            self.units.insert(unit.id.clone(), Held::pending(unit.clone()));
        }
    }

    /// Whether the unit is as the entry's writer saw it, or already as they wanted it. If not, two branches have
    /// decided apart, and it goes back to a person.
    fn is_as_seen(&mut self, id: &str, entry: &Entry) -> bool {
        let Some(held) = self.units.get_mut(id) else {
            self.reopen_overlaps(id, entry);
            return false;
        };
        let was_seen = |likeness: String| entry.saw.get(id) == Some(&likeness);
        let is_agreed = was_seen(held.likeness())
            || matches!(entry.decision, Decision::Move { .. })
            || verdict(entry) == Some(held.state) && was_seen(held.likeness_as(State::Pending));
        if !is_agreed {
            (held.state, held.decided, held.conflict) = (State::Pending, None, Some(entry.stamp()));
        }
        is_agreed
    }

    /// The entry names a unit that another branch has reshaped, so whatever holds its findings now is in doubt.
    fn reopen_overlaps(&mut self, id: &str, entry: &Entry) {
        let seen = entry.holds.iter().filter(|unit| unit.id == id).chain(self.retired.get(id));
        let seen: HashSet<_> = seen.flat_map(|unit| &unit.findings).map(Item::id).collect();
        for held in
            self.units.values_mut().filter(|it| it.unit.findings.iter().any(|item| seen.contains(item.id())))
        {
            (held.state, held.decided, held.conflict) = (State::Pending, None, Some(entry.stamp()));
        }
    }

    fn retire(&mut self, id: &str) -> Option<Unit> {
        let unit = self.units.remove(id)?.unit;
        self.retired.insert(id.to_owned(), unit.clone());
        Some(unit)
    }

    fn add(&mut self, unit: Unit) {
        self.made.push(unit.id.clone());
        self.units.insert(unit.id.clone(), Held::pending(unit));
    }

    fn split(&mut self, id: &str, leaving: &[String], title: Option<&str>, entry: &Entry) {
        let Some(Unit { findings, scope, note, .. }) = self.retire(id) else { return };
        let part = |new_id: String, findings: Vec<Item>| {
            let mut part = Unit { scope: scope.clone(), note: note.clone(), ..assemble(new_id, findings) };
            part.reasons.extend((part.id != id).then(|| format!("split from {id}")));
            part
        };
        let (chosen, rest): (Vec<_>, Vec<_>) =
            findings.into_iter().partition(|it| leaving.iter().any(|id| id == it.id()));
        let groups = if chosen.is_empty() { by_function(rest) } else { vec![chosen, rest] };
        for (at, group) in groups.into_iter().filter(|group| !group.is_empty()).enumerate() {
            // The rest keeps the id.
            let new_id =
                if at == 1 && !leaving.is_empty() { id.to_owned() } else { unit_id(&(&entry.id, at)) };
            let part = part(new_id, group);
            self.add(Unit { title: title.filter(|_| at == 0).map_or(part.title, str::to_owned), ..part });
        }
    }

    fn refactor(&mut self, ids: &[String], title: &str, dropped: &[String], entry: &Entry) {
        let (mut kept, mut scope, mut notes) = (Vec::new(), Vec::new(), Vec::new());
        let dropped: HashSet<_> = dropped.iter().map(String::as_str).collect();
        for unit in ids.iter().filter_map(|id| self.retire(id)).collect::<Vec<_>>() {
            scope.extend(unit.scope);
            notes.extend(unit.note);
            for finding in unit.findings {
                if dropped.contains(finding.id()) {
                    self.dropped.push(Dropped { finding, stamp: entry.stamp() });
                } else {
                    kept.push(finding);
                }
            }
        }
        if !kept.is_empty() {
            let note = (!notes.is_empty()).then(|| notes.join("\n"));
            let mut unit =
                Unit { title: title.to_owned(), scope, note, ..assemble(unit_id(&entry.id), kept) };
            unit.reasons.push(format!("made of {}", ids.join(", ")));
            self.add(unit);
        }
    }
}

fn verdict(entry: &Entry) -> Option<State> {
    match entry.decision {
        Decision::Approve { .. } => Some(State::Approved),
        Decision::Deny { .. } => Some(State::Denied),
        _ => None,
    }
}
