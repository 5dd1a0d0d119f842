//! The source files that a change keeps from the gates, other than by `exclude`.

use std::collections::{BTreeMap, HashSet};

use claimant_languages::Adapters;
use claimant_syntax::{decode, read_source};
use claimant_workspace::authorship::{Authorship, Unauthored};
use claimant_workspace::changes::Changes;
use claimant_workspace::git::Git;
use claimant_workspace::project::Workspace;

use crate::state::Version;
use crate::stored::Stored;

/// Those that are left out now, and at the base were checked or not there, under the reason.
pub fn newly_hidden(
    workspace: &Workspace,
    adapters: &Adapters,
    changes: &Changes,
) -> anyhow::Result<BTreeMap<String, Vec<String>>> {
    let base = Stored::fork_point(workspace, &changes.base)?;
    let was_listed: HashSet<_> =
        base.visible(&workspace.config, &adapters.conventions())?.into_iter().collect();
    let listed: HashSet<_> =
        workspace.projects.iter().flat_map(|it| it.files.iter().map(|file| it.path_of(file))).collect();
    let ignored = committed_yet_ignored(workspace)?;
    let (earlier, present) = (base.authorship(), Authorship::of(workspace));
    let why_hidden = |file: &String| {
        let path = workspace.root.join(file);
        if !listed.contains(file) {
            let why = if ignored.contains(file) { "ignored" } else { "installed or built" };
            return path.exists().then(|| why.to_owned());
        }
        let is_as_it_was =
            !changes.files.contains_key(file) && earlier.is_vouched_for(file) == present.is_vouched_for(file);
        let why = match is_as_it_was {
            true => present.by_path(file),
            false if path.is_symlink() => Some(Unauthored::Linked),
            false => present.disowns(file, &read_source(path).unwrap_or_default()),
        };
        why.map(|why| why.to_string())
    };
    let may_be_news = |file: &&String| match base.version(file) {
        Version::Blob(_) => was_listed.contains(*file) && earlier.by_path(file).is_none(),
        Version::Link => false,
        Version::Stamp { .. } | Version::Unsettled => true,
    };
    let is_source = |file: &&String| adapters.0.iter().any(|adapter| adapter.syntax.owns(file));
    let files = listed.iter().chain(&was_listed).chain(&ignored).filter(is_source).filter(may_be_news);
    let hidden: BTreeMap<_, _> = files.filter_map(|file| Some((file.as_str(), why_hidden(file)?))).collect();

    let old_texts = base.read(&hidden.keys().copied().collect::<Vec<_>>())?;
    let mut by_reason: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for ((file, why), old) in hidden.into_iter().zip(old_texts) {
        if old.is_none_or(|bytes| earlier.disowns(file, &decode(bytes)).is_none()) {
            by_reason.entry(why).or_default().push(file.to_owned());
        }
    }
    Ok(by_reason)
}

fn committed_yet_ignored(workspace: &Workspace) -> anyhow::Result<HashSet<String>> {
    let git = Git::at(&workspace.root).expect("a base is a commit of its repository");
    let listing =
        git.run(&["ls-files", "-z", "--cached", "--ignored", "--exclude-per-directory=.gitignore"])?;
    Ok(listing.split_terminator('\0').map(str::to_owned).collect())
}
