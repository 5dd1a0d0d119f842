//! Finding the commit to compare with.

use super::{on_a_branch, says};
use crate::support::{Repo, Run, Verified};

fn commit(repo: &Repo, name: &str) -> String {
    Run::from(repo.program("git").args(["rev-parse", name]).output().unwrap()).stdout.trim().to_owned()
}

fn policy(repo: &Repo, folder: &str, variables: &[(&str, &str)]) -> Verified {
    let mut command = repo.command(&["-C", folder, "ci", "--only", "policy", "--format", "json"]);
    let run = Run::from(command.envs(variables.iter().copied()).output().unwrap());
    Verified { code: run.code, json: serde_json::from_str(&run.stdout).expect(&run.stderr) }
}

#[test]
fn github_and_gitlab_name_it() {
    let repo = on_a_branch();
    repo.commit().git(&["branch", "release"]).commit().commit();
    let [trunk, release, previous] = ["trunk", "release", "HEAD~"].map(|name| commit(&repo, name));
    let base =
        |variables: &[(&str, &str)]| policy(&repo, ".", variables).exits(0).json["base"]["commit"].clone();
    let event = |json: String| {
        repo.write("../event.json", &json);
        base(&[("GITHUB_ACTIONS", "true"), ("GITHUB_EVENT_PATH", "../event.json")])
    };
    assert_eq!(base(&[]), trunk);
    assert_eq!(base(&[("GITHUB_ACTIONS", "true"), ("GITHUB_BASE_REF", "release")]), release);
    assert_eq!(event(format!(r#"{{"merge_group": {{"base_sha": "{release}"}}}}"#)), release);
    assert_eq!(base(&[("CI_MERGE_REQUEST_DIFF_BASE_SHA", &release)]), release);

    // A push to a branch is judged whole, and one to the default branch from where that was.
    assert_eq!(base(&[("CI_COMMIT_BEFORE_SHA", &previous)]), trunk);
    repo.git(&["checkout", "-qB", "trunk"]);
    assert_eq!(base(&[("CI_COMMIT_BEFORE_SHA", &previous)]), previous);
    assert_eq!(event(format!(r#"{{"before": "{release}"}}"#)), release);
}

#[test]
fn a_shallow_clone_without_it_cannot_pass() {
    let repo = on_a_branch();
    repo.remove("all.claims.yaml").remove(".claimant").commit();
    repo.git(&["clone", "-q", "--depth=1", "--no-local", ".", "../shallow"]);
    let run = policy(&repo, "../shallow", &[("GITHUB_ACTIONS", "true"), ("GITHUB_BASE_REF", "trunk")]);
    says(run.exits(2), &["error could-not-run: this clone does not hold the base of the pull request"]);
    policy(&repo, "../shallow", &[]).exits(2);
}

#[test]
fn a_repository_that_git_cannot_read_does_not_pass() {
    let repo = on_a_branch();
    repo.remove("all.claims.yaml").remove(".claimant").commit();
    policy(&repo, ".", &[]).exits(1);
    says(policy(&repo, ".", &[("PATH", "")]).exits(2), &["error could-not-run: cannot run git"]);

    repo.write(".git/config", "[core]\nrepositoryformatversion = 99\n");
    says(repo.json(&["ci"]).exits(2), &["error could-not-run: git rev-parse failed"]);
    for args in [&["ci", "--base", "trunk"][..], &["ci", "--shard", "1/2"]] {
        repo.run(args).shows(2, &["git rev-parse failed"]);
    }
}

#[test]
fn before_the_first_commit_there_is_none() {
    let repo = on_a_branch();
    repo.remove(".git").git(&["init", "-q"]);
    says(repo.json(&["ci"]).exits(0), &["note no-base"]);
}

#[test]
fn with_no_repository_the_rest_still_runs() {
    let repo = on_a_branch();
    says(repo.remove(".git").json(&["ci"]).exits(0), &["note no-base"]);
    repo.replace("fees.py", "max", "min").json(&["ci"]).exits(1);
}

#[test]
fn commits_that_the_default_branch_has_not_pushed_are_judged() {
    let repo = on_a_branch();
    repo.git(&["checkout", "-q", "trunk"]).git(&["branch", "--set-upstream-to", "change"]);
    repo.remove("all.claims.yaml").remove(".claimant").commit();
    says(policy(&repo, ".", &[]).exits(1), &["error claim-deleted"]);
}
