//! Whether a decision can be made, and what it means exactly.

use claimant_workspace::problem::{Problem, did_you_mean};
use claimant_workspace::wording::{counted, listed};
use foldhash::{HashMap, HashSet};

use super::{Decision, Event, Planned, Roadmap, State};
use crate::carve::by_function;
use crate::item::Item;
use crate::unit::matcher;

/// An id may be cut short, to no less than this.
const SHORTEST_ID: usize = 4;

impl Roadmap {
    /// The unit with this id, or the only one whose id starts so.
    pub fn find(&self, id: &str) -> Result<&Planned, Problem> {
        let exact = self.units.iter().find(|it| it.unit.id == id);
        let like: Vec<_> = self.units.iter().filter(|it| abbreviates(id, &it.unit.id)).collect();
        // A unit of later findings has the id of the first and a suffix.
        let shortest =
            like.iter().copied().find(|it| like.iter().all(|other| other.unit.id.starts_with(&it.unit.id)));
        exact.or(shortest).ok_or_else(|| {
            let ids: Vec<_> = like.iter().map(|it| &it.unit.id).collect();
            let message = match ids.as_slice() {
                [] => format!(
                    "there is no unit `{id}`{}",
                    did_you_mean(id, self.units.iter().map(|it| &*it.unit.id))
                ),
                ids => format!("`{id}` may be {}", listed(ids, 4)),
            };
            Problem::new(message).help("`claimant roadmap` lists the units")
        })
    }

    /// Each only once.
    fn find_all(&self, ids: &[String]) -> Result<Vec<&Planned>, Problem> {
        let (by_id, mut seen): (HashMap<_, _>, _) =
            (self.units.iter().map(|it| (&it.unit.id, it)).collect(), HashSet::default());
        let found = ids.iter().map(|id| by_id.get(id).map_or_else(|| self.find(id), |it| Ok(*it)));
        let mut found = found.collect::<Result<Vec<_>, _>>()?;
        found.retain(|it| seen.insert(&it.unit.id));
        if found.is_empty() { Err(Problem::new("there is no unit to decide on")) } else { Ok(found) }
    }

    pub fn in_state(&self, state: State) -> impl Iterator<Item = &Planned> {
        self.units.iter().filter(move |it| it.state == state)
    }
}

fn abbreviates(start: &str, id: &str) -> bool {
    start.len() >= SHORTEST_ID && id.starts_with(start)
}

fn ids(units: &[&Planned]) -> Vec<String> {
    units.iter().map(|it| it.unit.id.clone()).collect()
}

fn filled(text: Option<String>) -> Option<String> {
    text.map(|text| text.trim().to_owned()).filter(|text| !text.is_empty())
}

fn checked_title(title: String) -> Result<String, Problem> {
    filled(Some(title))
        .filter(|it| !it.contains(['\n', '\r']))
        .ok_or_else(|| Problem::new("a title is one line of text"))
}

/// The same decision with whole ids and fingerprints.
pub fn validate(decision: Decision, roadmap: &Roadmap) -> Result<Decision, Problem> {
    if let Some(signed) = roadmap.sign_off.as_ref().filter(|_| !matches!(decision, Decision::Reopen { .. })) {
        let message = format!("the roadmap was signed off by {} at {}", signed.stamp.by, signed.stamp.at);
        return Err(Problem::new(message).help("to change it, first run `claimant roadmap reopen`"));
    }
    let id_of = |unit: &str| roadmap.find(unit).map(|it| it.unit.id.clone());
    Ok(match decision {
        Decision::Approve { units, reason } => {
            Decision::Approve { units: ids(&roadmap.find_all(&units)?), reason: filled(reason) }
        }
        Decision::Deny { units, reason } => {
            let missing = || Problem::new("to deny a unit needs a reason").help("say why with --reason");
            Decision::Deny {
                reason: filled(Some(reason)).ok_or_else(missing)?,
                units: ids(&roadmap.find_all(&units)?),
            }
        }
        Decision::Edit { title: None, note: None, scope: None, .. } => {
            return Err(
                Problem::new("there is nothing to edit").help("give a --title, a --note or a --scope")
            );
        }
        Decision::Edit { unit, title, note, scope } => Decision::Edit {
            unit: id_of(&unit)?,
            title: title.map(checked_title).transpose()?,
            note: note.map(|note| note.trim().to_owned()),
            scope: scope.map(checked_scope).transpose()?,
        },
        Decision::Move { to, .. } if !(1..=roadmap.units.len()).contains(&to) => {
            let units = counted(roadmap.units.len(), "unit");
            return Err(Problem::new(format!("there is no position {to} among {units}; the first is 1")));
        }
        Decision::Move { unit, to } => Decision::Move { unit: id_of(&unit)?, to },
        Decision::Split { unit, findings, title } => split(roadmap.find(&unit)?, &findings, title)?,
        Decision::Refactor { units, title, keep, drop, reason } => {
            refactor(&roadmap.find_all(&units)?, title, [&keep, &drop], filled(reason))?
        }
        Decision::Undo { entry } => {
            Decision::Undo { entry: Some(undoable(&roadmap.history, entry.as_deref())?) }
        }
        Decision::SignOff { reason } => {
            let pending = ids(&roadmap.in_state(State::Pending).collect::<Vec<_>>());
            if !pending.is_empty() {
                let message =
                    format!("{} still pending: {}", counted(pending.len(), "unit"), listed(&pending, 5));
                let help =
                    "approve or deny each; `claimant roadmap deny --pending --reason WHY` denies the rest";
                return Err(Problem::new(message).help(help));
            }
            Decision::SignOff { reason: filled(reason) }
        }
        Decision::Reopen { .. } if roadmap.sign_off.is_none() => {
            return Err(Problem::new("the roadmap is not signed off, so it is open already"));
        }
        Decision::Reopen { reason } => Decision::Reopen { reason: filled(reason) },
    })
}

fn checked_scope(globs: Vec<String>) -> Result<Vec<String>, Problem> {
    let check = |glob: String| {
        let problem = |why: String| Problem::new(format!("`{glob}` is no scope: {why}"));
        if glob.starts_with('/') || glob.split('/').any(|part| part == "..") {
            return Err(problem("it must start from the workspace's root, and stay below it".into()));
        }
        matcher(&glob).map_err(|error| problem(error.kind().to_string()))?;
        Ok(glob.trim_start_matches("./").to_owned())
    };
    globs.into_iter().filter(|glob| !glob.is_empty()).map(check).collect()
}

/// The fingerprints that each name means: one's start, or the end of a function's key.
fn select<'a>(findings: &[&'a Item], names: &[&String]) -> Result<HashSet<&'a str>, Problem> {
    let mut chosen = HashSet::default();
    for name in names {
        let is_in_function = |item: &&&Item| {
            let start = item.key.as_deref().and_then(|key| key.strip_suffix(name.as_str()));
            start.is_some_and(|start| start.is_empty() || start.ends_with('.'))
        };
        let by_id: Vec<_> = findings.iter().filter(|item| abbreviates(name, item.id())).collect();
        let by_function: Vec<_> = findings.iter().filter(is_in_function).collect();
        let meant = if by_function.is_empty() && by_id.len() == 1 { by_id } else { by_function };
        if meant.is_empty() {
            let problem = Problem::new(format!("`{name}` names no one finding or function of these units"));
            return Err(problem.help("`claimant roadmap show UNIT` lists them"));
        }
        chosen.extend(meant.into_iter().map(|item| item.id()));
    }
    Ok(chosen)
}

fn split(planned: &Planned, names: &[String], title: Option<String>) -> Result<Decision, Problem> {
    let (unit, all) = (planned.unit.id.clone(), Vec::from_iter(&planned.unit.findings));
    let leaving = select(&all, &Vec::from_iter(names))?;
    if leaving.len() == all.len() {
        return Err(Problem::new(format!("that would leave nothing in {unit}")));
    }
    if names.is_empty() && (title.is_some() || by_function(planned.unit.findings.clone()).len() < 2) {
        let why = if title.is_some() {
            "a title is for one new unit"
        } else {
            "its findings are all in one function"
        };
        return Err(Problem::new(format!("cannot split {unit} by function: {why}"))
            .help("name the findings that leave"));
    }
    let findings =
        all.iter().map(|item| item.id()).filter(|id| leaving.contains(id)).map(str::to_owned).collect();
    Ok(Decision::Split { unit, findings, title: title.map(checked_title).transpose()? })
}

/// `marks` name what is kept and what is dropped. A unit's id stands for those of its findings that are not named.
fn refactor(
    units: &[&Planned],
    title: String,
    marks: [&[String]; 2],
    reason: Option<String>,
) -> Result<Decision, Problem> {
    let all: Vec<_> = units.iter().flat_map(|it| &it.unit.findings).collect();
    let means = |name: &String, unit: &Planned| {
        *name == unit.unit.id
            || abbreviates(name, &unit.unit.id) && units.iter().all(|it| it.unit.id != *name)
    };
    let [kept, dropped] = marks.map(|names| {
        let singly: Vec<_> =
            names.iter().filter(|name| !units.iter().any(|unit| means(name, unit))).collect();
        select(&all, &singly)
    });
    let (kept, dropped) = (kept?, dropped?);
    let (mut keep, mut drop, mut unmarked) = (Vec::new(), Vec::new(), Vec::new());
    for unit in units {
        let wholly = marks.map(|names| names.iter().any(|name| means(name, unit)));
        for id in unit.unit.findings.iter().map(Item::id) {
            let singly = [kept.contains(id), dropped.contains(id)];
            match if singly == [false; 2] { wholly } else { singly } {
                [true, true] => return Err(Problem::new(format!("finding {id} is both kept and dropped"))),
                [true, false] => keep.push(id.to_owned()),
                [false, true] => drop.push(id.to_owned()),
                [false, false] => unmarked.push(id),
            }
        }
    }
    if !unmarked.is_empty() {
        let message =
            format!("each finding must be kept or dropped, and these are neither: {}", listed(&unmarked, 8));
        return Err(
            Problem::new(message).help("name findings, functions or whole units with --keep and --drop")
        );
    }
    if !drop.is_empty() && reason.is_none() {
        return Err(Problem::new("to drop a finding needs a reason").help("say why with --reason"));
    }
    Ok(Decision::Refactor { units: ids(units), title: checked_title(title)?, keep, drop, reason })
}

/// The id of the entry, if nothing later rests on it.
fn undoable(history: &[Event], id: Option<&str>) -> Result<String, Problem> {
    let in_force = || history.iter().rev().filter(|it| it.in_force && !it.decision.units().is_empty());
    let is_meant = |event: &&Event| id.is_none_or(|id| abbreviates(id, &event.stamp.entry));
    let event = in_force().find(is_meant).ok_or_else(|| {
        let message = id.map_or("there is nothing to undo".into(), |id| {
            format!("`{id}` is no decision that is in force")
        });
        Problem::new(message).help("`claimant roadmap log` lists the entries")
    })?;
    let touched: HashSet<_> = event.decision.units().iter().chain(&event.made).collect();
    let mut later = in_force().take_while(|it| it.stamp.entry != event.stamp.entry);
    match later.find(|it| it.decision.units().iter().any(|unit| touched.contains(unit))) {
        Some(later) => {
            let message = format!("a later entry rests on it: {} {}", later.stamp.by, later.summary);
            Err(Problem::new(message)
                .help(format!("first run `claimant roadmap undo {}`", later.stamp.entry)))
        }
        None => Ok(event.stamp.entry.clone()),
    }
}
