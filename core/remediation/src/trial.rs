//! One unit, from the provider's run to the verdict on its fix.

use std::collections::BTreeSet;

use anyhow::Context;
use claimant_claims::diff::{self, diff};
use claimant_claims::verify::{self, verify};
use claimant_map::item::{Item, Source, Work};
use claimant_map::sweep::Presence;
use claimant_map::unit::Unit;
use claimant_mutation::graded::{Graded, Totals};
use claimant_workspace::files::write_atomically;
use claimant_workspace::project::OWN_FOLDER;

use crate::exam::{Exam, Grade};
use crate::fix::edits;
use crate::provider::brief::Brief;
use crate::provider::{built_in, run_command};
use crate::repository::{BRANCH, Tip};
use crate::review::Review;
use crate::run::Run;
use crate::state::{Kind, Reason};
use crate::worktree::{Capture, Worktree};

pub struct Trial<'t, 'a> {
    pub run: &'a Run<'a>,
    pub unit: &'t Unit,
    pub tip: &'t Tip,
    pub base: &'t Exam<'a>,
    /// Why the last attempt fell short.
    pub earlier: &'t [Reason],
}

pub enum Verdict<'a> {
    /// The base has none of the findings.
    Gone,
    TurnedDown(Vec<Reason>),
    Passed(Box<Passed<'a>>),
}

pub struct Passed<'a> {
    /// The one that was checked.
    pub tree: String,
    pub exam: Exam<'a>,
    pub removed: Vec<Item>,
    pub remaining: Vec<Reason>,
    /// The mutants of the scope before and after, if both could be tried.
    pub mutants: Option<[Totals; 2]>,
    pub caveats: Vec<String>,
}

impl<'a> Trial<'_, 'a> {
    pub fn hold(&self) -> anyhow::Result<Verdict<'a>> {
        let Self { run, unit, tip, base, .. } = *self;
        if let Some(file) = unit.files.iter().find(|file| run.is_uncommitted(file, &base.workspace)) {
            let why = format!("{file} is not committed, so it is not part of the base");
            return Ok(Verdict::TurnedDown(vec![Kind::CouldNotRun.because(why)]));
        }
        // Only what asks for tests can be found, or answered, by a grade.
        let pins = unit.findings.iter().any(|item| item.class.work() == Work::Pin);
        let grade = if pins { base.grade(&self.own_code(), false) } else { Ok(Graded::default()) };
        let open = base.open_findings(unit, &grade)?;
        if open.is_empty() {
            return Ok(Verdict::Gone);
        }
        if open.iter().all(|(_, presence)| *presence == Presence::Unknown) {
            return Ok(Verdict::TurnedDown(remains(&open, &grade)));
        }
        let items: Vec<_> = open.iter().map(|(item, _)| item.clone()).collect();
        let (Capture { tree, ignored }, mut reasons) = self.provide(&items, &grade)?;
        let edits = edits(run.repository, &run.workspace.prefix(), &tip.commit, &tree)?;
        if !edits.is_empty() {
            let output = format!("--output={}", run.store.patch(&unit.id).display());
            run.repository.git(&["diff-tree", "--patch", "--binary", &output, &tip.commit, &tree])?;
        }
        let review = Review { unit, open: &items, edits: &edits, base, adapters: run.adapters };
        reasons.extend(review.of_text(&ignored));
        if !reasons.is_empty() {
            return Ok(Verdict::TurnedDown(reasons));
        }
        let idle = || {
            let why = match run.settings.provider.command {
                Some(_) => "the provider changed nothing",
                None => {
                    "there is no mechanical fix for this; `--provider` can hand it to an agent or a codemod"
                }
            };
            let reasons = [Kind::Provider.because(why)].into_iter();
            Ok(Verdict::TurnedDown(reasons.chain(remains(&open, &grade)).collect()))
        };
        // A finding about a claim may need no more than a new record.
        if edits.is_empty() && items.iter().all(|item| item.source != Source::Claims) {
            return idle();
        }

        let worktree = run.check_out(&run.repository.commit(&tree, &tip.commit, "A fix to be checked")?)?;
        let reasons = review.of_policy(&worktree.workspace()?, &tip.commit);
        if !reasons.is_empty() {
            return Ok(Verdict::TurnedDown(reasons));
        }
        let broken = |error| Ok(Verdict::TurnedDown(vec![Kind::Breaks.because(format!("{error:#}"))]));
        let tree = match self.record_claims(&worktree, &review) {
            Ok(tree)
                if tree == run.repository.git(&["rev-parse", &format!("{}^{{tree}}", tip.commit)])? =>
            {
                return idle();
            }
            Ok(tree) => tree,
            Err(error) => return broken(error),
        };
        Exam::sit(worktree, run.adapters, run.progress)
            .map_or_else(broken, |exam| self.judge(&review, tree, exam))
    }

    /// The unit's files, and the code that the tests among them run.
    fn own_code(&self) -> BTreeSet<String> {
        let tests = self.base.ran().into_values().filter(|ran| self.unit.files.contains(&ran.file));
        tests.flat_map(|ran| ran.reached).chain(self.unit.files.iter().cloned()).collect()
    }

    /// Runs the provider in a worktree that is gone before anything is checked. Also says how it misbehaved.
    fn provide(&self, open: &[Item], grade: &Grade) -> anyhow::Result<(Capture, Vec<Reason>)> {
        let Self { run, unit, tip, .. } = *self;
        let (provider, worktree) = (&run.settings.provider, run.check_out(&tip.commit)?);
        run.progress.started(&unit.id, &provider.name);
        let mut reasons = Vec::new();
        let failure = match &provider.command {
            Some(line) => {
                let brief = Brief::new(unit, open, &tip.commit, self.earlier);
                let finished = run_command(line, provider.timeout, &brief, &worktree, run.adapters)?;
                write_atomically(&run.store.log(&unit.id), finished.output.as_bytes())?;
                let last = finished.output.trim_end().lines().next_back().map(|line| format!(": {line}"));
                match finished.status {
                    Ok(status) if status.success() => None,
                    Ok(status) => Some(format!("the provider failed ({status}){}", last.unwrap_or_default())),
                    Err(_) => Some(format!("the provider was stopped after {:?}", provider.timeout)),
                }
            }
            None => {
                built_in::fix(open, self.base, grade.as_ref().ok(), &worktree, run.adapters, run.progress)
                    .err()
                    .map(|error| format!("the provider failed: {error:#}"))
            }
        };
        reasons.extend(failure.map(|why| Kind::Provider.because(why)));

        let prefix = run.workspace.prefix();
        let is_discarded = |path: &str| {
            let file = path.strip_prefix(&prefix).unwrap_or(path);
            run.settings.discard.matched_path_or_any_parents(file, false).is_ignore()
        };
        let capture = worktree.capture(&tip.commit, is_discarded);
        let moved = run.repository.branch()?.filter(|now| Some(now) != tip.branch.as_ref());
        let own = moved.filter(|commit| worktree.has_visited(commit).unwrap_or(false));
        drop(worktree);
        if let Some(unchecked) = own {
            run.repository.move_branch(Some(&unchecked), tip.branch.as_deref())?;
            reasons.push(
                Kind::Provider.because(format!("the provider moved {BRANCH}, which has been put back")),
            );
        }
        Ok((capture.context("cannot read what the provider left")?, reasons))
    }

    /// Brings up to date the records of the functions that the fix or the unit concerns, and gives the tree with them.
    fn record_claims(&self, worktree: &Worktree<'_>, review: &Review<'_>) -> anyhow::Result<String> {
        let (workspace, Run { adapters, progress, .. }) = (worktree.workspace()?, self.run);
        let of_claims = review.open.iter().filter(|item| item.source == Source::Claims);
        let mut keys: BTreeSet<_> = of_claims.filter_map(|item| item.key.clone()).collect();
        if !review.only_tests() {
            let changes = diff(&workspace, adapters, &self.tip.commit)?.changes.into_iter();
            keys.extend(changes.filter(|it| it.kind != diff::Kind::UnclaimedChanged).map(|it| it.key));
        }
        let reviewed = worktree.git(&["write-tree"])?;
        if keys.is_empty() {
            return Ok(reviewed);
        }
        let options = verify::Options { selectors: Vec::from_iter(keys), ..Default::default() };
        verify(&workspace, adapters, &options, *progress)?;
        let is_record = |path: &str| path.contains(&format!("{OWN_FOLDER}/records/"));
        let tree = worktree.capture("HEAD", |path| !is_record(path))?.tree;
        match edits(self.run.repository, "", &reviewed, &tree)?.iter().find(|edit| !is_record(&edit.file)) {
            Some(edit) => anyhow::bail!("checking its claims changes {}", edit.file),
            None => Ok(tree),
        }
    }

    fn judge(&self, review: &Review<'_>, tree: String, exam: Exam<'a>) -> anyhow::Result<Verdict<'a>> {
        let mut reasons = review.of_results(&exam);
        if !reasons.is_empty() {
            return Ok(Verdict::TurnedDown(reasons));
        }
        let changed = review.changed_code();
        let files = &self.own_code() | &changed;
        let (before, after) = (self.base.grade(&files, false), exam.grade(&files, !changed.is_empty()));
        let mut caveats = review.blind_spots();
        match (&before, &after) {
            (Ok(before), Ok(after)) => reasons.extend(review.of_mutants(before, after)),
            (Ok(_), Err(why)) => {
                reasons.push(Kind::Breaks.because(format!("mutants can no longer be tried: {why}")))
            }
            (Err(why), _) => caveats.push(format!("mutants could not be compared: {why}")),
        }
        reasons.extend(review.of_added_tests(&exam, &files, after.as_ref().ok()));

        let open = exam.open_findings(self.unit, &after)?;
        let is_removed = |item: &&Item| open.iter().all(|(other, _)| other.id() != item.id());
        let removed: Vec<_> = review.open.iter().filter(is_removed).cloned().collect();
        let remaining = remains(&open, &after);
        let is_enough = open.is_empty() || (self.run.settings.provider.partial && !removed.is_empty());
        if !reasons.is_empty() || !is_enough {
            return Ok(Verdict::TurnedDown([reasons, remaining].concat()));
        }
        let mutants = before.ok().zip(after.ok()).map(|(before, after)| [before.totals(), after.totals()]);
        Ok(Verdict::Passed(Box::new(Passed { tree, exam, removed, remaining, mutants, caveats })))
    }
}

fn remains(open: &[(Item, Presence)], grade: &Grade) -> Vec<Reason> {
    let reason = |(item, presence): &(Item, Presence)| {
        let doubt = match (presence, grade) {
            (Presence::Found, _) => String::new(),
            (_, Err(why)) if item.source == Source::Mutation => {
                format!(" (it cannot be checked again: {why})")
            }
            _ => " (it cannot be checked again)".to_owned(),
        };
        Kind::Remains.because(format!("{}:{}: {}{doubt}", item.file, item.line, item.finding.message))
    };
    open.iter().map(reason).collect()
}
