//! A person's decisions about claims and records. Nothing else retires a claim or takes on a gap.

use claimant_workspace::files::lock_folder;
use claimant_workspace::git::Git;
use claimant_workspace::problem::{Problem, did_you_mean};
use claimant_workspace::project::Workspace;
use serde_yaml::Mapping;

use crate::address::{Found, find};
use crate::catalog::{Catalog, Function};
use crate::check::Task;
use crate::claim::{Claim, Difference, Terms};
use crate::keys::Target;
use crate::record::{Exit, Fields, Record, Records, Row, timestamp};
use crate::verdict::{Stance, Verdict};
use claimant_languages::Adapters;

pub enum Decision {
    /// The claim was wrong, not the code.
    Discovery(Successor),
    /// The claim is replaced by another.
    Superseded(Successor),
    /// The claim, or with none named each of the function's, no longer applies.
    Historical,
    /// The claim's being `unknown` is taken on, for as long as its code stays the same.
    Risk,
    /// The function now has this key.
    Moved(String),
}

pub enum Successor {
    /// What is now declared under the same name.
    Edited,
    /// Another claim of the function.
    Named(String),
    /// A new claim, which is declared nowhere but in the record.
    Stated(Box<Terms>),
}

/// Who decided, and why.
pub struct Signature {
    /// Git's user, or else the system's, when absent.
    pub by: Option<String>,
    pub note: String,
}

struct Case<'a> {
    catalog: &'a Catalog<'a>,
    function: &'a Function,
    record: Record,
    by: String,
    note: &'a str,
}

/// Changes the project's records under its lock. The change says what it did.
pub(crate) fn amend(
    workspace: &Workspace,
    adapters: &Adapters,
    id: &str,
    change: impl FnOnce(&Found<'_, '_, '_>, &mut Records) -> Result<String, Problem>,
) -> anyhow::Result<String> {
    let _lock = lock_folder(&workspace.projects[0].repository)?;
    let catalogs = Catalog::load_all(workspace, adapters)?;
    let found = find(&catalogs, id)?;
    let mut records = found.catalog.records.clone();
    let done = change(&found, &mut records)?;
    records.save(found.catalog.project)?;
    Ok(done)
}

pub fn accept(
    workspace: &Workspace,
    adapters: &Adapters,
    id: &str,
    decision: &Decision,
    signature: &Signature,
) -> anyhow::Result<String> {
    amend(workspace, adapters, id, |found, records| {
        let (catalog, function, key, name) = (found.catalog, &found.function, found.key, found.claim);
        if function.claims.is_empty() && catalog.record(function).is_none() {
            let keys = catalog.functions.keys().map(String::as_str);
            return Err(Problem::new(format!("`{key}` has no claims{}", did_you_mean(key, keys))));
        }
        let record = catalog.record(function).cloned().unwrap_or_default();
        let mut case =
            Case { catalog, function, record, by: signature.person(workspace)?, note: &signature.note };
        let done = match decision {
            Decision::Discovery(successor) => case.replace(case.row(name)?, Exit::Discovery, successor)?,
            Decision::Superseded(successor) => case.replace(case.row(name)?, Exit::Superseded, successor)?,
            Decision::Historical => case.make_historical(name)?,
            Decision::Risk => case.take_risk(workspace, name)?,
            Decision::Moved(to) => return case.move_to(to, records),
        };
        records.current.insert(function.key.clone(), case.record);
        Ok(done)
    })
}

impl Signature {
    pub fn person(&self, workspace: &Workspace) -> Result<String, Problem> {
        let from_git = || Git::at(&workspace.root)?.run(&["config", "user.name"]).ok();
        let person = self.by.clone().or_else(from_git).or_else(|| std::env::var("USER").ok());
        let person = person.map(|person| person.trim().to_owned()).filter(|person| !person.is_empty());
        person.ok_or_else(|| {
            Problem::new("only a person can decide this, and none is named").help("say who with --by NAME")
        })
    }
}

pub(crate) fn signed(by: &str, note: &str) -> Mapping {
    let mut signed = Mapping::new();
    signed.set("by", by);
    signed.set("at", timestamp());
    signed.put("note", (!note.is_empty()).then_some(note));
    signed
}

impl Case<'_> {
    /// The claim that is named, or the only one.
    fn claim_name<'n>(&'n self, name: Option<&'n str>) -> Result<&'n str, Problem> {
        let (key, names) = (&self.function.key, self.function.claims.iter().map(|claim| claim.name.as_str()));
        let all = || format!("its claims are: {}", names.clone().collect::<Vec<_>>().join(", "));
        match (name, self.function.claims.as_slice()) {
            (Some(name), _) if self.function.claim(name).is_some() => Ok(name),
            (None, [only]) => Ok(&only.name),
            (Some(name), _) => Err(Problem::new(format!(
                "`{key}` has no claim `{name}`{}",
                did_you_mean(name, names.clone())
            ))
            .help(all())),
            (None, _) => {
                Err(Problem::new(format!("say which claim of `{key}` is meant, as {key}::CLAIM")).help(all()))
            }
        }
    }

    fn row(&self, name: Option<&str>) -> Result<Row, Problem> {
        let name = self.claim_name(name)?;
        self.record.row(name).ok_or_else(|| {
            Problem::new(format!("claim `{name}` has never been checked")).help("run `claimant verify` first")
        })
    }

    fn acceptance(&self, decision: &str) -> Mapping {
        let mut accepted = Mapping::from_iter([("as".into(), decision.into())]);
        accepted.extend(signed(&self.by, self.note));
        accepted.put(
            "form",
            self.function.located().map(|located| located.definition.form.as_str()).or(self.record.form()),
        );
        accepted
    }

    fn retire(&mut self, mut row: Row, exit: Exit) {
        row.lapse_acceptance();
        row.fields.set("accepted", self.acceptance(exit.name()));
        self.record.retire(row, exit);
    }

    fn replace(&mut self, mut row: Row, exit: Exit, successor: &Successor) -> Result<String, Problem> {
        let name = row.name().to_owned();
        if exit == Exit::Discovery {
            if row.verdict().stance() != Stance::Refuted || !row.has_counterexample() {
                let problem = Problem::new(format!(
                    "claim `{name}` is `{}`, with no counterexample to learn from",
                    row.verdict()
                ));
                return Err(problem.help("to replace it all the same, use --as superseded"));
            }
            if row.fields.get("accepted") == Some(&false.into()) {
                return Err(Problem::new(format!(
                    "claim `{name}` was diagnosed as a bug, and a bug cannot be accepted"
                ))
                .help("fix the function"));
            }
        }
        let claim = self.successor(&row, exit, successor)?;
        let existing = self.record.row(&claim.name).filter(|_| claim.name != name);
        let mut heir = existing.unwrap_or_else(|| Row::new(&claim));
        heir.inherit(&row);
        if exit == Exit::Discovery {
            heir.fields.put("witness", row.fields.get("counterexample").cloned());
        }
        row.fields.set("superseded_by", claim.name.as_str());
        self.retire(row, exit);
        self.record.store(heir);
        let verify = self.catalog.command("verify", &[&self.function.key]);
        Ok(format!(
            "`{name}` is retired as {}, and `{}` takes over its pins; check it with: {verify}",
            exit.name(),
            claim.name
        ))
    }

    fn successor(&self, row: &Row, exit: Exit, successor: &Successor) -> Result<Claim, Problem> {
        let name = row.name();
        let claim = match successor {
            Successor::Edited => self.function.claim(name).cloned().unwrap_or_default(),
            Successor::Named(other) => {
                self.function.claim(self.claim_name(Some(other))?).cloned().unwrap_or_default()
            }
            Successor::Stated(terms) => {
                let mut names = (1..).map(|count| format!("{name}{}", "_corrected".repeat(count)));
                let mut claim = Claim::inline(
                    &names.find(|name| self.function.claim(name).is_none()).unwrap_or_default(),
                    (**terms).clone(),
                );
                claim.authored.set("by", self.by.as_str());
                claim
            }
        };
        // With the same words it is still another claim if a changed annotation has left a pin outside.
        let by_annotation = exit == Exit::Superseded && row.has_pins();
        if row.difference(&claim.terms) == Difference::None && !by_annotation {
            let problem = Problem::new(format!("nothing takes the place of claim `{name}`"));
            return Err(
                problem.help("edit it first, name another claim with --with, or state one with --statement")
            );
        }
        Ok(claim)
    }

    fn make_historical(&mut self, name: Option<&str>) -> Result<String, Problem> {
        let is_gone = self.function.located().is_none() && !self.record.is_of_installed_code();
        let rows: Vec<_> =
            if name.is_none() && is_gone { self.record.rows().collect() } else { vec![self.row(name)?] };
        let names: Vec<_> = rows.iter().map(|row| format!("`{}`", row.name())).collect();
        rows.into_iter().for_each(|row| self.retire(row, Exit::Historical));
        Ok(format!(
            "{} of `{}`: retired as historical, and no longer checked",
            names.join(", "),
            self.function.key
        ))
    }

    fn take_risk(&mut self, workspace: &Workspace, name: Option<&str>) -> Result<String, Problem> {
        let name = self.claim_name(name)?.to_owned();
        let mut row = match (self.function.claim(&name), &self.function.target) {
            // A function that is not written yet has no record until now.
            (Some(claim), Target::Elsewhere(_)) if self.record.row(&name).is_none() => {
                let mut row = Row::new(claim);
                let reach = self.catalog.reach(self.function);
                row.fields.set(
                    "code",
                    Task::new(self.catalog, self.function, claim, &reach, None, &workspace.config, None).code,
                );
                row
            }
            _ => self.row(Some(&name))?,
        };
        let verdict = row.verdict();
        let refusal = match verdict.stance() {
            Stance::Refuted => Some(
                "a bug cannot be accepted: fix the function or, if the claim was wrong, use --as discovery",
            ),
            Stance::Supported => Some("there is no gap to accept"),
            Stance::Blocked if verdict != Verdict::ACCEPTED_GAP => {
                Some("mend what blocks it; until then --lenient lets it pass")
            }
            _ if row.code().is_none() => Some("run `claimant verify` first"),
            _ => None,
        };
        if let Some(help) = refusal {
            return Err(Problem::new(format!(
                "claim `{name}` is `{verdict}`, and only a checked `unknown` can be accepted as a risk"
            ))
            .help(help));
        }
        let mut accepted = self.acceptance("risk");
        accepted.put("code", row.code());
        row.lapse_acceptance();
        row.fields.set("accepted", accepted);
        row.fields.set("verdict", Verdict::ACCEPTED_GAP.as_str());
        self.record.store(row);
        Ok(format!(
            "the gap in `{name}` is accepted until its code changes: --lenient passes it, and strict does not"
        ))
    }

    fn move_to(mut self, to: &str, records: &mut Records) -> Result<String, Problem> {
        let old = &self.function.key;
        if self.function.located().is_some() || !records.current.contains_key(old) {
            return Err(Problem::new(format!("`{old}` has no orphaned record to move")));
        }
        let (new, Target::Project(_)) = self.catalog.keys().resolve(to)? else {
            return Err(self.catalog.no_such_function(to));
        };
        // The new key may have been verified already. Its rows are the later, and the old ones keep their pins.
        if let Some(later) = records.current.remove(&new) {
            for mut row in later.rows() {
                if let Some(earlier) = self.record.row(row.name()) {
                    row.inherit(&earlier);
                    self.retire(earlier, Exit::Superseded);
                }
                self.record.store(row);
            }
            later.retired().for_each(|(exit, row)| self.record.keep_retired(row, exit));
            let lock = later.fields.get("locked").or(self.record.fields.get("locked")).cloned();
            self.record.fields.put("locked", lock);
        }
        let accepted = self.acceptance("moved");
        self.record.fields.list_mut("acceptance_history").push(accepted.into());
        records.current.insert(old.clone(), self.record);
        records.rename(old, &new);
        Ok(format!("the record of `{old}` now belongs to `{new}`"))
    }
}
