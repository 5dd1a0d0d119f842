//! `ci` and `merge`, in real git repositories.

mod base;
mod folders;
mod formats;
mod mixed;
mod policy;

use serde_json::Value as Json;

use crate::support::{Repo, Verified};

/// These tests may themselves run in CI, whose variables would name another repository's commits.
fn outside_ci(mut repo: Repo) -> Repo {
    let variables = std::env::vars().map(|(name, _)| name);
    variables
        .filter(|name| name.starts_with("GITHUB_") || name.starts_with("CI_"))
        .for_each(|name| repo.set_env(&name, ""));
    repo.git(&["init", "-q", "-b", "trunk"]).git(&["config", "init.defaultBranch", "trunk"]);
    repo
}

/// A function with a recorded claim, committed on the default branch, and a new branch from there.
fn on_a_branch() -> Repo {
    let repo = outside_ci(Repo::new());
    repo.write("fees.py", "def fee(cents: int) -> int:\n    return max(cents, 0) // 10").claims(&[(
        "fees.fee::never_negative",
        "f(cents) >= 0",
        "trials: 50",
    )]);
    repo.verify().passes();
    repo.commit().git(&["checkout", "-qb", "change"]);
    repo
}

fn findings(run: &Verified) -> impl Iterator<Item = &Json> {
    let parts = run.json["parts"].as_array().unwrap_or_else(|| panic!("no parts in {:#}", run.json));
    parts.iter().flat_map(|part| part["found"].as_array().unwrap())
}

/// `severity rule: message` for each finding.
fn lines(run: &Verified) -> Vec<String> {
    let text = |finding: &Json, field: &str| finding[field].as_str().unwrap().to_owned();
    findings(run)
        .map(|it| format!("{} {}: {}", text(it, "severity"), text(it, "rule"), text(it, "message")))
        .collect()
}

#[track_caller]
fn says(run: &Verified, starts: &[&str]) {
    let lines = lines(run);
    for start in starts {
        assert!(lines.iter().any(|line| line.starts_with(start)), "{start:?} is not among {lines:#?}");
    }
}

/// Runs each shard, and then `merge`.
fn sharded(repo: &Repo, count: usize) -> Verified {
    let file = |index: usize| format!("../shard {index}.json");
    for index in 1..=count {
        repo.run(&[
            "ci",
            "--shard",
            &format!("{index}/{count}"),
            "--report",
            &format!("json={}", file(index)),
        ]);
    }
    let files: Vec<_> = (1..=count).rev().map(file).collect();
    repo.json(&["merge"].into_iter().chain(files.iter().map(String::as_str)).collect::<Vec<_>>())
}
