//! The ledger under several writers, merges, damage and other releases.

use std::process::Stdio;

use super::{LEDGER, answer, decide, ids, list, refuses, states, text, three_units};
use crate::support::Repo;

/// Makes the decisions on two branches, and merges them.
fn merged(repo: &Repo, ours: &[&[&str]], theirs: &[&[&str]]) -> serde_json::Value {
    let make = |decisions: &[&[&str]]| decisions.iter().for_each(|args| drop(decide(repo, args)));
    repo.commit().git(&["checkout", "-qB", "theirs"]);
    make(theirs);
    repo.commit().git(&["checkout", "-qB", "ours", "HEAD~"]);
    make(ours);
    repo.commit().git(&["merge", "-q", "--no-edit", "theirs"]);
    answer(repo, &["roadmap"])
}

#[test]
fn a_merge_keeps_what_agrees_and_returns_the_rest_to_a_person() {
    let repo = three_units();
    let [a, b, c] = &ids(&answer(&repo, &["map"]))[..] else { panic!() };
    let roadmap = merged(&repo, &[&["approve", a, b]], &[&["approve", a, c], &["deny", b, "--reason", "No"]]);
    assert_eq!(states(&roadmap), ["a.py 3 approved", "b.py 2 pending", "c.py 1 approved"]);
    assert!(text(&roadmap["conflicts"][0]).starts_with(b), "{roadmap:#}");

    let reversed: String =
        repo.read(LEDGER).lines().rev().map(|line| format!("{line}\r\n{line}\r\n")).collect();
    assert_eq!(answer(repo.write_bytes(LEDGER, reversed.as_bytes()), &["roadmap"]), roadmap);

    assert!(list(&decide(&repo, &["approve", b])["conflicts"]).is_empty());
    let roadmap = merged(&repo, &[&["move", c, "1"], &["sign-off"]], &[&["deny", a, "--reason", "No"]]);
    assert!(roadmap["sign_off"].is_null() && text(&roadmap["conflicts"][0]).contains("void"), "{roadmap:#}");
    assert_eq!(ids(&decide(&repo, &["sign-off"])["sign_off"]), [c, b].map(String::clone));
}

#[test]
fn a_denial_outlives_another_branchs_reshaping_of_its_unit() {
    let repo = three_units();
    let [a, b, c] = &ids(&answer(&repo, &["map"]))[..] else { panic!() };
    decide(&repo, &["approve", "--pending"]);
    let reshape: [&[&str]; 2] =
        [&["refactor", a, b, "--title", "Both", "--keep", a, b], &["approve", "--pending"]];
    let idle: &[&str] = &["move", c, "1"];
    let roadmap = merged(&repo, &reshape, &[idle, idle, &["deny", b, "--reason", "No"]]);
    assert_eq!(states(&roadmap), ["c.py 1 approved", "a.py+b.py 5 pending"]);
}

#[test]
fn of_writers_at_once_each_sees_the_one_before() {
    let repo = three_units();
    let units = ids(&answer(&repo, &["map"]));
    let at_once = |all: Vec<Vec<&str>>| {
        let start = |args: &Vec<&str>| {
            let mut command = repo.command(&[&["roadmap", "--by", "Ada"], &args[..]].concat());
            command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()
        };
        let writers: Vec<_> = all.iter().map(start).collect();
        writers.into_iter().map(|mut writer| writer.wait().unwrap()).filter(|status| status.success()).count()
    };
    assert_eq!(at_once(units.iter().map(|id| vec!["approve", id]).collect()), 3);
    assert_eq!(at_once(vec![vec!["sign-off"]; 4]), 1);
    assert_eq!(ids(&answer(&repo, &["roadmap"])["sign_off"]), units);
}

#[test]
fn a_ledger_of_version_1_opens_and_others_are_refused() {
    let repo = three_units();
    let ledger = include_str!("roadmap-1.jsonl");
    let roadmap = answer(repo.write(LEDGER, ledger), &["roadmap"]);
    assert_eq!(states(&roadmap), ["a.py 1 approved", "a.py 2 approved", "b.py 2 denied", "c.py 1 denied"]);
    assert_eq!((ids(&roadmap["sign_off"]).len(), list(&roadmap["conflicts"]).len()), (2, 0));

    repo.write(LEDGER, &format!("{ledger}{{\"version\": 2, \"op\": \"defer\"}}"));
    refuses(&repo, &["reopen"], "written by a newer claimant");
    repo.write(LEDGER, &format!("{{\"version\": 1, \n{ledger}"));
    refuses(&repo, &["reopen"], "line 1 is damaged");
}
