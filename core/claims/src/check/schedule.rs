//! Runs tasks: a module's claims in order in one runner, and modules side by side.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use claimant_contract::Observed;
use claimant_proof::World;
use claimant_workspace::basis::{Basis, Surveyor};
use claimant_workspace::cache::Cache;
use claimant_workspace::config::Config;
use claimant_workspace::problem::did_you_mean;
use claimant_workspace::progress::Progress;
use claimant_workspace::project::Workspace;
use rayon::prelude::*;

use super::lab::Lab;
use super::reuse::Kept;
use super::session::Session;
use super::{Ruling, Subject, Task, names, native, portable, proof};
use crate::catalog::{Catalog, Function};
use crate::claim::PORTABLE_GRAMMAR;
use crate::keys::{Target, Whereabouts};
use crate::verdict::Verdict;
use claimant_languages::Adapter;

const MAX_GROUP: usize = 40;

#[derive(Clone, Copy, Debug, Default)]
pub struct Reuse {
    pub read: bool,
    pub write: bool,
}

pub struct Answer {
    pub ruling: Ruling,
    /// False if the ruling came from the cache.
    pub rerun: bool,
}

pub struct Checker<'a> {
    pub workspace: &'a Workspace,
    pub config: &'a Config,
    pub reuse: Reuse,
    pub progress: &'a dyn Progress,
}

/// A lab for each adapter, made when it is first needed.
pub(super) struct Labs<'a> {
    pub catalog: &'a Catalog<'a>,
    pub config: &'a Config,
    surveyor: Surveyor<'a>,
    labs: Vec<OnceLock<Result<Lab<'a>, Box<Ruling>>>>,
    /// The adapters in the order in which they are offered a key that the project does not define.
    preference: OnceLock<Vec<(usize, bool)>>,
}

/// Tasks that share a runner, each with its position.
type Group<'a, 't> = (&'a Lab<'a>, Vec<(usize, &'t Task<'t>)>);

impl Checker<'_> {
    /// An answer for each task. All must be of one catalog.
    pub fn run(&self, tasks: &[Task<'_>]) -> Vec<Answer> {
        let Some(catalog) = tasks.first().map(|task| task.catalog) else { return Vec::new() };
        let cache = Cache::of(&catalog.project.root);
        let labs = Labs::new(self.workspace, catalog, self.config);
        let mut kept = if self.reuse.read || self.reuse.write { Kept::load(&cache) } else { Kept::default() };
        let standing = if self.reuse.read { kept.standing(&labs.surveyor) } else { Vec::new() };

        let mut answers: Vec<Option<Answer>> = tasks.iter().map(|_| None).collect();
        let mut groups: BTreeMap<_, Group<'_, '_>> = BTreeMap::new();
        for (at, task) in tasks.iter().enumerate() {
            match labs.for_function(task.function) {
                Err(ruling) => answers[at] = Some(Answer { ruling: *ruling, rerun: false }),
                Ok(lab) => match kept.recall(task, lab, &standing) {
                    Some(ruling) => answers[at] = Some(Answer { ruling, rerun: false }),
                    None => groups
                        .entry(group_of(task, lab))
                        .or_insert_with(|| (lab, Vec::new()))
                        .1
                        .push((at, task)),
                },
            }
        }
        let mut groups: Vec<_> = groups.into_values().flat_map(split).collect();
        self.progress.planned(groups.iter().map(|(_, tasks)| tasks.len()).sum());
        for lab in labs.opened().filter(|_| self.reuse.read && !groups.is_empty()) {
            lab.solver.iter().for_each(|solver| solver.load(&cache, lab.language()));
        }
        // The longest first, each to the next free thread.
        groups.sort_by_key(|(_, tasks)| std::cmp::Reverse(tasks.len()));
        let results: Vec<_> =
            groups.iter().par_bridge().map(|group| (group, self.run_group(group, &labs.surveyor))).collect();
        for ((lab, tasks), rulings) in results {
            for ((at, task), (ruling, basis)) in tasks.iter().zip(rulings) {
                kept.keep(task, lab, &ruling, basis.as_deref());
                answers[*at] = Some(Answer { ruling, rerun: true });
            }
        }
        if self.reuse.write {
            // A cache that cannot be written only makes the next run slower.
            let _ = kept.save(&cache, catalog);
            for lab in labs.opened() {
                drop(lab.pools.save());
                lab.solver.iter().for_each(|solver| solver.save(&cache, lab.language()));
            }
        }
        answers.into_iter().map(|answer| answer.expect("every task is answered or grouped")).collect()
    }

    fn run_group(
        &self,
        (lab, tasks): &Group<'_, '_>,
        surveyor: &Surveyor<'_>,
    ) -> Vec<(Ruling, Option<Arc<Basis>>)> {
        let mut session = Session::new(lab, tasks[0].1.claim.terms.effects.is_some());
        let mut last: Option<(Observed, Option<Arc<Basis>>)> = None;
        let mut rulings = Vec::new();
        native::foretell(&mut session, tasks.iter().map(|(_, task)| *task));
        for (_, task) in tasks {
            self.progress.started(&task.function.key, &task.claim.name);
            let ruling = check(&mut session, task);
            let mut observed = session.observations();
            let ruling = ruling.despite(observed.late_failure.take());
            observed.volatile |= task.reads_clock();
            observed.paths.extend(lab.catalog.index.files_described(lab.language()));
            let (_, basis) = match last.take().filter(|(before, _)| *before == observed) {
                Some(unchanged) => last.insert(unchanged),
                None => last.insert((observed.clone(), surveyor.take(&observed).map(Arc::new))),
            };
            rulings.push((ruling, basis.clone()));
            self.progress.finished();
        }
        session.close();
        rulings
    }
}

/// A module with many claims is shared out, in parts that depend on nothing but their number.
fn split<'a, 't>((lab, tasks): Group<'a, 't>) -> Vec<Group<'a, 't>> {
    let size = tasks.len().div_ceil(tasks.len().div_ceil(MAX_GROUP));
    tasks.chunks(size).map(|part| (lab, part.to_vec())).collect()
}

fn group_of<'a>(task: &'a Task<'_>, lab: &'a Lab<'_>) -> (&'a str, &'a str, bool, bool) {
    let key = &task.function.key;
    let module =
        task.function.located().map_or_else(|| key.split('.').next().unwrap_or(key), |located| &located.file);
    let terms = &task.claim.terms;
    let file = terms.adopted().map_or(module, |(tests, _)| tests);
    (lab.language(), file, terms.effects.is_some(), terms.is_portable())
}

pub(super) fn check(session: &mut Session<'_>, task: &Task<'_>) -> Ruling {
    // An adopted test imports the function itself, perhaps with a setup that nothing else could give it.
    if let Some(located) = task.function.located()
        && let Some(ruling) = native::check_adopted(session, task)
    {
        return Ruling {
            subject: Some(Subject { language: located.language.clone(), installed: None, pure: None }),
            ..ruling
        };
    }
    let (named, subject) = match names::find_subject(session, task.function) {
        Ok(found) => found,
        Err(ruling) => {
            let subject = task.function.located().map(|located| Subject {
                language: located.language.clone(),
                installed: None,
                pure: None,
            });
            return Ruling { subject, ..*ruling };
        }
    };
    let aimed = subject.installed.as_ref().map(|installed| task.aimed_at(installed));
    let task = aimed.as_ref().unwrap_or(task);
    let mut world = World::new(&session.lab.library);
    proof::explore(session, &mut world, [named.symbol.clone()]);
    let subject = Subject { pure: world.is_pure(), ..subject };
    let (terms, grammars) = (&task.claim.terms, session.lab.dialect.grammars);
    let found = match &task.statement {
        Some(Ok(statement)) => portable::check(session, task, statement, &named, world),
        Some(Err(broken)) => Err(broken.clone()),
        None if terms.property.is_some() || grammars.contains(&terms.grammar.as_str()) => {
            native::check(session, task, &named)
        }
        None => {
            let known = || [PORTABLE_GRAMMAR].iter().chain(grammars).copied();
            let why = format!(
                "claimant reads no grammar `{}` for {}{}",
                terms.grammar,
                subject.language,
                did_you_mean(&terms.grammar, known())
            );
            Err(Ruling::because(Verdict::BAD_GRAMMAR, why)
                .advise(format!("it reads {}", known().collect::<Vec<_>>().join(", "))))
        }
    };
    let mut found = found.unwrap_or_else(|stopped| *stopped);
    // A place in a translation is none in the words that the report shows.
    found.diagnosis.span.take_if(|_| task.translation.is_some());
    Ruling { subject: Some(subject), ..found }
}

impl<'a> Labs<'a> {
    pub fn new(workspace: &Workspace, catalog: &'a Catalog<'a>, config: &'a Config) -> Self {
        Self {
            catalog,
            config,
            surveyor: Surveyor::new(catalog.project, workspace.opened),
            labs: catalog.adapters.0.iter().map(|_| OnceLock::new()).collect(),
            preference: OnceLock::new(),
        }
    }

    pub fn for_function(&self, function: &Function) -> Result<&Lab<'a>, Box<Ruling>> {
        let adapters = self.catalog.adapters;
        let position = |adapter: &Adapter| adapters.0.iter().position(|it| it.name() == adapter.name());
        let missing = || names::no_such_function(self.catalog, function, &[]);
        let (prefixed, key) = adapters.split_key(&function.key);
        let recorded = self.catalog.record(function).and_then(|record| adapters.named(record.language()?));
        let known = match &function.target {
            Target::Project(located) => adapters.named(&located.language),
            Target::Unreadable(why) => {
                return Err(Ruling::because(
                    Verdict::BAD_IMPORT,
                    format!("the module does not import: {why}"),
                ));
            }
            Target::Elsewhere(Whereabouts::Gone) => return Err(missing()),
            Target::Elsewhere(Whereabouts::Unknown) => prefixed.or(recorded),
        };
        if let Some(at) = known.and_then(position) {
            return self.get(at);
        }
        for &(at, is_used) in self.preference() {
            match self.get(at) {
                Ok(lab) if lab.launcher.environment.may_provide(key) => return Ok(lab),
                Err(ruling) if is_used && self.catalog.index.files_for(key).next().is_none() => {
                    return Err(ruling);
                }
                _ => {}
            }
        }
        Err(missing())
    }

    fn opened(&self) -> impl Iterator<Item = &Lab<'a>> {
        self.labs.iter().filter_map(|lab| lab.get()?.as_ref().ok())
    }

    fn preference(&self) -> &[(usize, bool)] {
        self.preference.get_or_init(|| {
            let adapters = self.catalog.adapters.0.iter();
            let mut preference: Vec<_> =
                adapters.map(|adapter| adapter.is_used_in(self.catalog.project)).enumerate().collect();
            preference.sort_by_key(|(_, is_used)| !is_used);
            preference
        })
    }

    fn get(&self, at: usize) -> Result<&Lab<'a>, Box<Ruling>> {
        let (project, adapter) = (self.catalog.project, &self.catalog.adapters.0[at]);
        let open = || {
            let lab = Lab::open(self.catalog, adapter, self.config, project, &self.catalog.index)?;
            let mut footing = lab.launcher.environment.footing();
            footing.paths.extend(lab.solver.as_ref().map(|solver| solver.program().to_owned()));
            Ok(Lab { foundation: self.surveyor.foundation(&footing), ..lab })
        };
        self.labs[at].get_or_init(open).as_ref().map_err(Clone::clone)
    }
}
