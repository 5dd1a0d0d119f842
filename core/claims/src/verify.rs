//! `verify`: checks the chosen claims, puts each on the ladder, and brings the records up to date.

use std::collections::{BTreeMap, BTreeSet};

use claimant_syntax::Reach;
use claimant_workspace::config::Config;
use claimant_workspace::files::lock_folder;
use claimant_workspace::problem::{Place, Problems};
use claimant_workspace::progress::Progress;
use claimant_workspace::project::Workspace;
use claimant_workspace::shard::Shard;
use rayon::prelude::*;

use crate::catalog::{Catalog, Function, no_claims};
use crate::check::{Answer, Checker, Reuse, Subject, Task};
use crate::ladder::{Past, climb};
use crate::lock::check_lock;
use crate::record::{Record, Records, Row};
use crate::report::{Checked, Notice, Report};
use crate::select::{self, Chosen};
use crate::trial::Effort;
use crate::verdict::Verdict;
use crate::{history, prerequisites};
use claimant_languages::Adapters;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub selectors: Vec<String>,
    /// Reuse no verdict.
    pub force: bool,
    /// Write nothing, and fail if a record is out of date.
    pub check: bool,
    pub effort: Effort,
    pub since: Option<String>,
    pub shard: Option<Shard>,
}

/// One project's claims, each after its prerequisites and with the row that it continues.
struct Plan<'a> {
    catalog: &'a Catalog<'a>,
    tasks: Vec<Task<'a>>,
    rows: Vec<Option<Row>>,
    reaches: BTreeMap<&'a str, Reach>,
}

/// Nothing is written unless every project's claims could be judged.
pub fn verify(
    workspace: &Workspace,
    adapters: &Adapters,
    options: &Options,
    progress: &dyn Progress,
) -> anyhow::Result<Report> {
    let _lock = lock_folder(&workspace.projects[0].repository)?;
    let catalogs = Catalog::load_all(workspace, adapters)?;
    let chosen = select::choose(workspace, &catalogs, &options.selectors)?;
    if chosen.iter().all(Vec::is_empty) && catalogs.iter().all(|catalog| catalog.records.current.is_empty()) {
        return Err(no_claims(workspace).into());
    }
    let (config, mut problems) = (options.effort.config(workspace), Problems::default());
    let plans = plan(workspace, &catalogs, chosen, &config, options, &mut problems)?;
    let plans = problems.or(plans)?;

    let reuse = Reuse { read: !options.force, write: !options.check };
    let mut problems = Problems::default();
    let (mut report, updated) =
        judge(&plans, &Checker { workspace, config: &config, reuse, progress }, options, &mut problems);
    for (catalog, mut records) in catalogs.iter().zip(problems.or(updated)?) {
        report.notices.extend(notices(catalog));
        // Whether a key needs its language's prefix depends on every adapter.
        let is_unsure = adapters.fault().is_some() && records.current.keys().any(|key| key.contains(':'));
        if options.check {
            report.notices.extend(out_of_date(catalog, &records));
        } else if !is_unsure {
            records.save(catalog.project)?;
        }
    }
    Ok(report)
}

/// Checks every claim that can be read, whatever is wrong with other projects. It writes to the cache alone, and a
/// record that is out of date does not fail it.
pub fn assess(
    workspace: &Workspace,
    adapters: &Adapters,
    shard: Option<Shard>,
    progress: &dyn Progress,
) -> anyhow::Result<(Report, Problems)> {
    let _lock = lock_folder(&workspace.projects[0].repository)?;
    let (catalogs, mut problems) = Catalog::load_sound(workspace, adapters);
    let (options, config) = (Options { shard, ..Options::default() }, &workspace.config);
    let chosen = select::choose(workspace, &catalogs, &[])?;
    let plans = plan(workspace, &catalogs, chosen, config, &options, &mut problems)?;
    let checker = Checker { workspace, config, reuse: Reuse { read: true, write: true }, progress };
    let (mut report, updated) = judge(&plans, &checker, &options, &mut problems);
    for (catalog, records) in catalogs.iter().zip(&updated) {
        report.notices.extend(notices(catalog));
        report.notices.extend(out_of_date(catalog, records).map(|notice| Notice { fails: false, ..notice }));
    }
    Ok((report, problems))
}

fn plan<'a>(
    workspace: &Workspace,
    catalogs: &'a [Catalog<'a>],
    mut chosen: Vec<Chosen<'a>>,
    config: &Config,
    options: &Options,
    problems: &mut Problems,
) -> anyhow::Result<Vec<Plan<'a>>> {
    if let Some(shard) = options.shard {
        select::keep_share(shard, &mut chosen);
    }
    if let Some(revision) = &options.since {
        select::keep_changed_since(workspace, catalogs, &mut chosen, revision)?;
    }
    let plan = |(catalog, chosen)| Plan::new(catalog, chosen, config, options, problems);
    Ok(catalogs.iter().zip(&chosen).map(plan).collect())
}

/// The report, and each project's records as they should now be.
fn judge(
    plans: &[Plan<'_>],
    checker: &Checker<'_>,
    options: &Options,
    problems: &mut Problems,
) -> (Report, Vec<Records>) {
    let answers: Vec<_> = plans.par_iter().map(|plan| checker.run(&plan.tasks)).collect();
    let mut report = Report::default();
    let settle = |(plan, answers): (&Plan<'_>, _)| plan.settle(answers, options, &mut report, problems);
    let updated = plans.iter().zip(answers).map(settle).collect();
    report.claims.sort_by(|one, other| {
        (&one.project, &one.key, &one.claim.place).cmp(&(&other.project, &other.key, &other.claim.place))
    });
    (report, updated)
}

impl<'a> Plan<'a> {
    fn new(
        catalog: &'a Catalog<'a>,
        chosen: &Chosen<'a>,
        config: &Config,
        options: &Options,
        problems: &mut Problems,
    ) -> Self {
        let ids = chosen.iter().map(|(function, claim)| (function.key.as_str(), claim.name.as_str()));
        let ordered = problems.note(prerequisites::in_order(catalog, ids)).unwrap_or_default();
        let keys: BTreeSet<_> = ordered.iter().map(|(key, _)| *key).collect();
        let reaches: BTreeMap<_, _> =
            keys.into_par_iter().map(|key| (key, catalog.reach(&catalog.functions[key]))).collect();
        let prepare = |&(key, name): &(&'a str, &'a str)| {
            let function = &catalog.functions[key];
            let claim = function.claim(name).expect("the order lists only this catalog's claims");
            let row = history::continued_row(catalog, function, claim)?;
            Ok((
                Task::new(
                    catalog,
                    function,
                    claim,
                    &reaches[key],
                    row.as_ref(),
                    config,
                    options.effort.trials,
                ),
                row,
            ))
        };
        let prepared: Vec<_> = ordered.par_iter().map(prepare).collect();
        let (tasks, rows) = prepared.into_iter().filter_map(|prepared| problems.note(prepared)).unzip();
        Self { catalog, tasks, rows, reaches }
    }

    /// The project's records as they should now be.
    fn settle(
        &self,
        answers: Vec<Answer>,
        options: &Options,
        report: &mut Report,
        problems: &mut Problems,
    ) -> Records {
        let mut records = self.catalog.records.clone();
        let mut verdicts = BTreeMap::new();
        for ((task, row), Answer { mut ruling, rerun }) in self.tasks.iter().zip(&self.rows).zip(answers) {
            let Task { catalog, function, claim, .. } = *task;
            if let Some(row) = row {
                problems.note(history::refuse_narrowing(catalog, function, claim, row, &ruling));
            }
            prerequisites::cap(&mut ruling, &prerequisites::of(catalog, function, claim), &verdicts);
            let code = task.code_with(&ruling);
            let mut restated = row.clone().unwrap_or_else(|| Row::new(claim));
            restated.restate(claim);
            let past = row.as_ref().filter(|row| row.has_been_checked()).map(|row| Past {
                verdict: row.verdict(),
                code_changed: row.code().map(|recorded| recorded != code),
                claim_changed: row.terms().ok() != restated.terms().ok(),
                gap_accepted: row.gap_accepted(&code),
            });
            let new_witness = ruling.verdict == Verdict::FALSIFIED
                && ruling.witness.as_ref().is_some_and(|it| !task.pins.contains(it));
            let step = climb(past.as_ref(), &ruling.verdict, new_witness);
            if step.recorded {
                restated.settle(&step.verdict, &ruling, &code);
            }
            // Until a new domain has been compared with the old, the record keeps the old.
            let is_unproven_widening =
                task.former_domain.is_some() && (ruling.pins_outside.is_none() || !step.recorded);
            let lost = restated.lost_verdict().map(str::to_owned);
            let exists = ruling.subject.is_some() || records.current.contains_key(&function.key);
            let is_ours = step.recorded || row.as_ref().is_some_and(|row| row.code().is_some());
            if exists && is_ours && !step.always_fails && !is_unproven_widening {
                let record = records.current.entry(function.key.clone()).or_default();
                if let Some(Subject { language, installed, pure }) = &ruling.subject {
                    record.describe(&function.facts(
                        language,
                        installed.as_ref(),
                        &self.reaches[function.key.as_str()].direct,
                    ));
                    // An adopted test loads the function in its own way, so its purity is not looked into.
                    if claim.terms.property.is_none() {
                        record.state_purity(*pure);
                    }
                }
                record.store(restated);
                records.forget_idle_edits(&function.key);
            }
            verdicts.insert((function.key.as_str(), claim.name.as_str()), step.verdict.clone());
            report.claims.push(Checked {
                project: catalog.project.name.clone(),
                key: function.key.clone(),
                claim: claim.clone(),
                verdict: step.verdict,
                lost,
                rerun,
                always_fails: step.always_fails || is_unproven_widening,
                declared: function.claims[..function.declared]
                    .iter()
                    .any(|declared| declared.name == claim.name),
                replay: Some(replay(catalog, function, &claim.name, options)),
                ruling,
            });
        }
        // A function with no claims may still be locked, and falls to the first shard.
        let takes =
            |function: &Function| options.shard.is_none_or(|it| it.index == 1 && function.claims.is_empty());
        let is_covered = |function: &&Function| {
            (options.selectors.is_empty() && takes(function))
                || self.reaches.contains_key(function.key.as_str())
        };
        let is_seen = |it: &&Function| it.located().is_some() || self.catalog.adapters.fault().is_none();
        for function in self.catalog.functions.values().filter(is_covered).filter(is_seen) {
            report.notices.extend(check_lock(self.catalog, function));
            forget_deleted_claims(&mut records, function);
        }
        records
    }
}

fn replay(catalog: &Catalog<'_>, function: &Function, claim: &str, options: &Options) -> String {
    let mut words = vec![format!("{}::{claim}", function.key), "--force".into()];
    words.extend(options.effort.seed.map(|seed| format!("--seed={seed}")));
    words.extend(options.effort.trials.map(|trials| format!("--trials={trials}")));
    catalog.command("verify", &words.iter().map(String::as_str).collect::<Vec<_>>())
}

/// A claim that was never supported or refuted leaves with its declaration.
fn forget_deleted_claims(records: &mut Records, function: &Function) {
    let Some(record) = records.current.get_mut(&function.key) else { return };
    let deleted: Vec<_> =
        record.names().filter(|name| function.claim(name).is_none()).map(str::to_owned).collect();
    deleted.iter().for_each(|name| record.remove(name));
    if !deleted.is_empty() && record.is_vacant() {
        records.current.remove(&function.key);
    }
}

fn notices(catalog: &Catalog<'_>) -> Vec<Notice> {
    let note = |place, message| Notice { place, message, fails: false };
    let moves = catalog
        .moves
        .iter()
        .map(|(old, new)| note(None, format!("the record of `{old}` follows its function to `{new}`")));
    let retired = catalog.functions.values().flat_map(|function| &function.retired).map(|(exit, claim)| {
        note(
            Some(claim.place.clone()),
            format!(
                "claim `{}` was retired as {} and is not checked; it can be deleted here",
                claim.name,
                exit.name()
            ),
        )
    });
    let unread = catalog.index.unreadable().map(|error| {
        let place = Place::new(&catalog.project.path_of(&error.file), 1);
        note(Some(place), format!("the functions and claims of this file are left out: {}", error.reason))
    });
    moves.chain(retired).chain(unread).collect()
}

fn out_of_date(catalog: &Catalog<'_>, records: &Records) -> impl Iterator<Item = Notice> {
    let substance = |record: Option<&Record>| record.map(Record::substance);
    let is_stale = move |key: &&str| substance(records.stored(key)) != substance(records.current.get(*key));
    records.changed().into_iter().filter(is_stale).map(|key| Notice {
        place: None,
        message: format!(
            "{} is out of date; run `claimant verify` and commit it",
            catalog.project.path_of(&records.file_of(key))
        ),
        fails: true,
    })
}
