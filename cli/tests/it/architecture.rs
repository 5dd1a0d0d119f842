//! Dependencies point the way that the architecture's page draws them.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value as Json;

use crate::support::checkout;

/// Each pair of names on the two sides of an arrow.
fn arrows(diagram: &str) -> Vec<(&str, &str)> {
    let mut arrows = Vec::new();
    for line in diagram.lines() {
        for (users, used) in line.split(" → ").zip(line.split(" → ").skip(1)) {
            arrows.extend(users.split(", ").flat_map(|user| used.split(", ").map(move |used| (user, used))));
        }
    }
    arrows
}

fn below<'a>(arrows: &[(&str, &'a str)], name: &'a str) -> BTreeSet<&'a str> {
    let (mut found, mut waiting) = (BTreeSet::new(), vec![name]);
    while let Some(next) = waiting.pop() {
        let used = arrows.iter().filter(|(user, _)| *user == next).map(|(_, used)| *used);
        waiting.extend(used.filter(|used| found.insert(*used)));
    }
    found
}

#[test]
fn a_crate_uses_only_those_below_it() {
    let page = std::fs::read_to_string(checkout().join("docs/architecture.md")).unwrap();
    let arrows = arrows(page.split("```").find(|block| block.starts_with("\ncli → ")).unwrap());
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["metadata", "--no-deps", "--offline", "--format-version", "1"]).current_dir(checkout());
    let metadata: Json = serde_json::from_slice(&cargo.output().unwrap().stdout).unwrap();
    for package in metadata["packages"].as_array().unwrap() {
        let name = package["name"].as_str().unwrap().strip_prefix("claimant-").unwrap_or("cli");
        let allowed = below(&arrows, name);
        assert!(!allowed.contains(name), "the arrows lead from {name} back to it");
        for dependency in package["dependencies"].as_array().unwrap() {
            if let Some(used) = dependency["name"].as_str().unwrap().strip_prefix("claimant-") {
                assert!(allowed.contains(used), "{name} uses {used}, and no arrows lead that way");
            }
        }
    }
}
