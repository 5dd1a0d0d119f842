//! Reads where each unit stands. The branch says what is committed, and the store says why the rest is not.

use std::path::PathBuf;

use claimant_map::roadmap::{SignOff, signed_off};
use claimant_map::unit::Unit;
use claimant_workspace::project::{OWN_FOLDER, Workspace};

use crate::repository::{BRANCH, Kept, Repository};
use crate::state::{State, Status, UnitStatus};
use crate::store::Store;

/// None if no sign-off stands. It runs no user code, and writes nothing.
pub fn status(workspace: &Workspace) -> anyhow::Result<Option<Status>> {
    let Some(sign_off) = signed_off(workspace)? else { return Ok(None) };
    read(&Repository::of(workspace)?, &sign_off).map(Some)
}

pub(crate) fn read(repository: &Repository, sign_off: &SignOff) -> anyhow::Result<Status> {
    let (store, tip) = (Store::of(repository, &sign_off.stamp.entry), repository.tip()?);
    let kept = repository.kept(&tip, &sign_off.stamp.entry)?;
    let of_unit = |unit: &Unit| {
        let kept = kept.iter().find(|kept| kept.unit == unit.id);
        let missing = kept.map(|it| repository.commits_between(&repository.base, &it.commit)).transpose()?;
        Ok(UnitStatus { merged: missing == Some(0), ..standing(unit, kept, &store) })
    };
    let (ahead, behind) = (
        repository.commits_between(&repository.base, &tip.commit)?,
        repository.commits_between(&tip.commit, &repository.base)?,
    );
    let parted = (behind > 0).then(|| {
        format!(
            "{BRANCH} lacks {behind} of the commits of HEAD, and fixes are checked without them; \
             merge the branch, or delete it to start again from HEAD"
        )
    });
    Ok(Status {
        sign_off: sign_off.stamp.entry.clone(),
        branch: BRANCH.to_owned(),
        ahead,
        units: sign_off.units.iter().map(of_unit).collect::<anyhow::Result<_>>()?,
        notes: parted.into_iter().collect(),
    })
}

pub(crate) fn standing(unit: &Unit, kept: Option<&Kept>, store: &Store) -> UnitStatus {
    let attempt = store.attempt(&unit.id).filter(|attempt| match attempt.state {
        State::InProgress => store.is_locked(),
        // The branch has been deleted or wound back.
        State::Committed | State::Partial => kept.is_some(),
        _ => true,
    });
    let state = match (kept, attempt.as_ref().map(|attempt| attempt.state)) {
        (Some(kept), _) if kept.remaining == 0 => State::Committed,
        (_, Some(state @ (State::InProgress | State::Gone | State::Error))) => state,
        (Some(_), _) => State::Partial,
        (None, state) => state.unwrap_or(State::Pending),
    };
    let remaining = kept.map_or(unit.findings.len(), |kept| kept.remaining);
    let saved = |path: PathBuf| (attempt.is_some() && path.is_file()).then(|| store.shown(&path));
    let (patch, log) = (saved(store.patch(&unit.id)), saved(store.log(&unit.id)));
    let provider = attempt.as_ref().map(|it| &it.provider).or(kept.map(|it| &it.provider)).cloned();
    let (reasons, caveats) = attempt.map(|it| (it.reasons, it.caveats)).unwrap_or_default();
    UnitStatus {
        id: unit.id.clone(),
        title: unit.title.clone(),
        state,
        findings: unit.findings.len(),
        remaining: if state == State::Gone { 0 } else { remaining },
        provider,
        commit: kept.map(|kept| kept.commit.clone()),
        merged: false,
        reasons,
        caveats,
        patch,
        log,
    }
}

/// Says what of the working tree the base lacks, the roadmap aside.
pub(crate) fn uncommitted(repository: &Repository) -> anyhow::Result<Option<String>> {
    let is_roadmap = |file: &str| file.rsplit('/').nth(1) == Some(OWN_FOLDER) && !file.contains("baseline");
    let mut files = repository.uncommitted()?;
    files.retain(|file| !is_roadmap(file) && !repository.top.join(file).is_dir());
    Ok(files.first().map(|first| {
        let others = if files.len() > 1 { format!(" and {} more", files.len() - 1) } else { String::new() };
        format!(
            "uncommitted changes ({first}{others}) are not part of the base, so no fix was checked with them"
        )
    }))
}
