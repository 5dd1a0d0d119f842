//! `grade` and `prove`: operators, the policy over any tester, the general path, and the reports.

mod command;
mod operators;
mod policy;
mod prove;
mod selection;

use serde_json::Value as Json;

use crate::support::{Repo, Verified};

/// A test command that starts at once, with no framework.
const CHECK: &str = "python3 check.py";

fn grade(repo: &Repo, args: &[&str]) -> Verified {
    repo.json(&[&["grade", "--no-lessons", "--jobs", "2"], args].concat())
}

fn mutants(graded: &Verified) -> &[Json] {
    graded.json["mutants"].as_array().unwrap_or_else(|| panic!("no mutants in {:#}", graded.json))
}

/// Each as `file:line outcome`.
fn outcomes(graded: &Verified) -> Vec<String> {
    let text = |field: &Json| field.as_str().unwrap().to_owned();
    mutants(graded)
        .iter()
        .map(|it| format!("{}:{} {}", text(&it["file"]), it["line"], text(&it["outcome"])))
        .collect()
}
