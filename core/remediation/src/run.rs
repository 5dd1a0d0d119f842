//! `remediate`: each signed-off unit in turn, on top of the fixes that were kept before it.

use std::{env, fs};

use claimant_languages::Adapters;
use claimant_map::roadmap::{SignOff, signed_off};
use claimant_map::unit::Unit;
use claimant_workspace::problem::{Problem, did_you_mean};
use claimant_workspace::progress::Progress;
use claimant_workspace::project::{Conventions, Workspace};

use crate::exam::Exam;
use crate::repository::{Repository, Tip};
use crate::settings::Settings;
use crate::state::{Kind, State, Status};
use crate::store::{Attempt, Store};
use crate::trial::{Trial, Verdict};
use crate::worktree::Worktree;
use crate::{message, status};

/// With one of these, git would work on the user's files from within a worktree.
const REDIRECTS: [&str; 3] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"];

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Their ids, or how those start. If empty, all.
    pub units: Vec<String>,
    pub provider: Option<String>,
    /// Also tries the units at which this provider has fallen short before.
    pub retry: bool,
}

pub(crate) struct Run<'a> {
    pub workspace: &'a Workspace,
    pub adapters: &'a Adapters,
    pub repository: &'a Repository,
    pub settings: Settings,
    pub store: Store,
    pub progress: &'a dyn Progress,
    conventions: &'a Conventions,
    sign_off: &'a SignOff,
}

/// The exam of the latest commit, which the next unit starts from.
type Latest<'a> = Option<(String, Exam<'a>)>;

pub fn remediate(
    workspace: &Workspace,
    adapters: &Adapters,
    options: &Options,
    progress: &dyn Progress,
) -> anyhow::Result<Status> {
    let sign_off = &signed_off(workspace)?.ok_or_else(no_sign_off)?;
    let units = choose(&sign_off.units, &options.units)?;
    if let Some(name) = REDIRECTS.iter().find(|name| env::var_os(name).is_some()) {
        return Err(Problem::new(format!("{name} is set, as in a git hook")).help("unset it").into());
    }
    let (repository, conventions) = (&Repository::of(workspace)?, &adapters.conventions());
    let store = Store::of(repository, &sign_off.stamp.entry);
    let lock = store.lock()?;
    Worktree::remove_abandoned(repository)?;
    repository.refuse_checked_out()?;
    let config = Worktree::add(repository, workspace, conventions, &repository.base)?.workspace()?.config;
    let settings = Settings::read(&config, options.provider.as_deref())?;

    let run = Run { workspace, adapters, repository, settings, store, progress, conventions, sign_off };
    let mut latest = None;
    for unit in units {
        let tip = repository.tip()?;
        if run.is_due(unit, &tip, options.retry)? {
            run.attempt(unit, &tip, &mut latest)?;
        }
    }
    drop((latest, lock));
    let mut status = status::read(repository, sign_off)?;
    status.notes.extend(status::uncommitted(repository)?);
    Ok(status)
}

pub fn no_sign_off() -> Problem {
    Problem::new("the roadmap is not signed off")
        .help("approve units with `claimant roadmap approve`, then run `claimant roadmap sign-off`")
}

fn choose<'u>(units: &'u [Unit], ids: &[String]) -> Result<Vec<&'u Unit>, Problem> {
    if units.is_empty() {
        return Err(Problem::new("the sign-off approves no unit").help("reopen the roadmap, and approve one"));
    }
    let mut chosen = Vec::new();
    for id in ids {
        let exact = units.iter().find(|unit| unit.id == *id);
        let matches = Vec::from_iter(units.iter().filter(|unit| unit.id.starts_with(id.as_str())));
        let message = match (exact, &matches[..]) {
            (Some(unit), _) | (None, &[unit]) => {
                chosen.push(&unit.id);
                continue;
            }
            (None, []) => {
                format!(
                    "no unit `{id}` is signed off{}",
                    did_you_mean(id, units.iter().map(|it| it.id.as_str()))
                )
            }
            _ => format!("several units start with `{id}`"),
        };
        return Err(Problem::new(message).help("`claimant remediate --status` lists them"));
    }
    Ok(units.iter().filter(|unit| ids.is_empty() || chosen.contains(&&unit.id)).collect())
}

impl<'a> Run<'a> {
    pub fn check_out(&self, commit: &str) -> anyhow::Result<Worktree<'a>> {
        Worktree::add(self.repository, self.workspace, self.conventions, commit)
    }

    /// Whether the user has the file and the commit that `base` holds does not.
    pub fn is_uncommitted(&self, file: &str, base: &Workspace) -> bool {
        self.workspace.root.join(file).exists() && !base.root.join(file).exists()
    }

    fn is_due(&self, unit: &Unit, tip: &Tip, retry: bool) -> anyhow::Result<bool> {
        let kept = self.repository.kept(tip, &self.sign_off.stamp.entry)?;
        let state = status::standing(unit, kept.iter().find(|it| it.unit == unit.id), &self.store).state;
        let attempt = self.store.attempt(&unit.id);
        Ok(match state {
            State::Committed => false,
            State::Pending | State::InProgress | State::Error => true,
            // They may have gone with a commit that has since been dropped.
            State::Gone => {
                let is_held =
                    |it: Attempt| self.repository.commits_between(&tip.commit, &it.onto).ok() == Some(0);
                retry || !attempt.is_some_and(is_held)
            }
            State::Partial | State::NeedsPerson => {
                retry || attempt.is_none_or(|it| !it.was_by(&self.settings.provider))
            }
        })
    }

    fn attempt(&'a self, unit: &Unit, tip: &Tip, latest: &mut Latest<'a>) -> anyhow::Result<()> {
        let mut attempt = Attempt::begin(&self.settings.provider, &tip.commit);
        // They stay on record until there is a verdict, so that an interrupt does not lose them.
        attempt.reasons = self.store.attempt(&unit.id).map(|earlier| earlier.reasons).unwrap_or_default();
        self.store.save(&unit.id, &attempt)?;
        for stale in
            [self.store.patch(&unit.id), self.store.log(&unit.id)].iter().filter(|path| path.exists())
        {
            fs::remove_file(stale)?;
        }
        if let Err(error) = self.settle(unit, tip, latest, &mut attempt) {
            attempt.state = State::Error;
            attempt.reasons = vec![Kind::CouldNotRun.because(format!("{error:#}"))];
        }
        self.store.save(&unit.id, &attempt)
    }

    fn settle(
        &'a self,
        unit: &Unit,
        tip: &Tip,
        latest: &mut Latest<'a>,
        attempt: &mut Attempt,
    ) -> anyhow::Result<()> {
        let (_, base) = match latest.take().filter(|(commit, _)| *commit == tip.commit) {
            Some(known) => latest.insert(known),
            None => {
                let exam = Exam::sit(self.check_out(&tip.commit)?, self.adapters, self.progress)?;
                latest.insert((tip.commit.clone(), exam))
            }
        };
        let verdict = Trial { run: self, unit, tip, base, earlier: &attempt.reasons }.hold()?;
        (attempt.state, attempt.reasons) = match verdict {
            Verdict::Gone => (State::Gone, Vec::new()),
            Verdict::TurnedDown(reasons) => (State::NeedsPerson, reasons),
            Verdict::Passed(passed) => {
                let message = message::compose(unit, &self.sign_off.stamp, &attempt.provider, &passed);
                let commit = self.repository.commit(&passed.tree, &tip.commit, &message)?;
                self.repository.move_branch(tip.branch.as_deref(), Some(&commit))?;
                // The commit has taken its place. A fix that only renews records has none.
                fs::remove_file(self.store.patch(&unit.id)).ok();
                (*latest, attempt.caveats) = (Some((commit, passed.exam)), passed.caveats);
                (
                    if passed.remaining.is_empty() { State::Committed } else { State::Partial },
                    passed.remaining,
                )
            }
        };
        Ok(())
    }
}
