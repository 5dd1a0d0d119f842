//! The commit that a change is compared with.

use std::env;

use claimant_workspace::git::Git;
use claimant_workspace::problem::Problem;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Base {
    pub commit: String,
    /// What named it, such as `the pull request`.
    pub from: String,
}

/// What a CI system says of the run.
#[derive(Default)]
struct Occasion {
    /// If the run is for a request to merge: what that is called, and the names that its target may have here.
    request: Option<(&'static str, Vec<String>)>,
    /// If it is for a push: where the branch was before.
    before: Option<String>,
}

/// None if there is nothing to compare with, as at the first commit.
pub fn find(git: &Git<'_>, asked: Option<&str>) -> anyhow::Result<Option<Base>> {
    let base = |commit: String, from: &str| Some(Base { commit, from: from.to_owned() });
    if let Some(revision) = asked {
        return Ok(base(fork_point(git, revision)?, revision));
    }
    let Some(head) = git.head()? else { return Ok(None) };
    let occasion = github().or_else(gitlab).unwrap_or_default();
    if let Some((request, targets)) = occasion.request {
        let found = targets.iter().find_map(|target| fork_point(git, target).ok());
        return Ok(base(found.ok_or_else(|| not_fetched(request))?, request));
    }
    match (git.default_base(), occasion.before) {
        (Ok(commit), _) if commit != head => Ok(base(commit, "the default branch")),
        (_, Some(before)) => match fork_point(git, &before) {
            Ok(commit) => Ok(base(commit, "the push")),
            Err(_) if git.is_shallow()? => Err(not_fetched("the push").into()),
            // A forced push has left it behind.
            Err(_) => Ok(None),
        },
        (Err(error), None) if git.is_shallow()? => Err(error),
        (_, None) => match fork_point(git, "@{upstream}") {
            Ok(commit) if commit != head => Ok(base(commit, "the upstream branch")),
            _ => Ok(base(head, "HEAD")),
        },
    }
}

/// What the target has gained since is no part of the change.
fn fork_point(git: &Git<'_>, target: &str) -> anyhow::Result<String> {
    let fork = git.run(&["merge-base", "HEAD", &git.commit(target)?]);
    Ok(fork.map_err(|_| not_fetched(&format!("the change since `{target}`")))?.trim().to_owned())
}

fn not_fetched(change: &str) -> Problem {
    Problem::new(format!("this clone does not hold the base of {change}"))
        .help("fetch the history: `fetch-depth: 0` for actions/checkout, or `GIT_DEPTH: 0` on GitLab")
}

/// Both systems write zeros for the commit before a new branch.
fn named(text: &str) -> Option<String> {
    text.chars().any(|digit| digit != '0').then(|| text.to_owned())
}

fn variable(name: &str) -> Option<String> {
    named(&env::var(name).ok()?)
}

fn branch_names(variable_name: &str) -> impl Iterator<Item = String> {
    let places = ["refs/remotes/origin/", "refs/heads/"];
    variable(variable_name).into_iter().flat_map(move |branch| places.map(|place| format!("{place}{branch}")))
}

fn github() -> Option<Occasion> {
    variable("GITHUB_ACTIONS").or(variable("GITHUB_BASE_REF"))?;
    let event = variable("GITHUB_EVENT_PATH").and_then(|path| std::fs::read(path).ok());
    let event: Value = event.and_then(|bytes| serde_json::from_slice(&bytes).ok()).unwrap_or_default();
    let field = |pointer: &str| named(event.pointer(pointer)?.as_str()?);
    // The event's commit is the target as it was when the request was opened, so the branch comes first.
    let stated = ["/pull_request/base/sha", "/merge_group/base_sha"].into_iter().filter_map(field);
    let targets: Vec<_> = branch_names("GITHUB_BASE_REF").chain(stated).collect();
    Some(Occasion {
        request: (!targets.is_empty()).then_some(("the pull request", targets)),
        before: field("/before"),
    })
}

fn gitlab() -> Option<Occasion> {
    // The first is set only when the pipeline runs on the result of the merge.
    let stated = ["CI_MERGE_REQUEST_TARGET_BRANCH_SHA", "CI_MERGE_REQUEST_DIFF_BASE_SHA"];
    let stated = stated.into_iter().filter_map(variable);
    let targets: Vec<_> = stated.chain(branch_names("CI_MERGE_REQUEST_TARGET_BRANCH_NAME")).collect();
    Some(Occasion {
        request: (!targets.is_empty()).then_some(("the merge request", targets)),
        before: variable("CI_COMMIT_BEFORE_SHA"),
    })
}
