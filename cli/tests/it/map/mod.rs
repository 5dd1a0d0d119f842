//! `map`, `roadmap`, and the skills for agents.

mod agents;
mod atlas;
mod ledger;
mod resolution;
mod roadmap;
mod units;

use serde_json::Value as Json;

use crate::support::Repo;

const LEDGER: &str = ".claimant/roadmap.jsonl";

/// A function with one finding, of `silent-failure`.
fn swallowing(name: &str) -> String {
    format!("def {name}(job):\n    try:\n        job.run()\n    except Exception:\n        pass\n\n")
}

/// `a.py` has three findings, `b.py` two and `c.py` one, and each is one unit.
fn three_units() -> Repo {
    let repo = Repo::new();
    let mut calls = String::from("import a, b, c\n\ndef test_all():\n");
    for (module, names) in [("a", &["one", "two", "three"][..]), ("b", &["four", "five"]), ("c", &["six"])] {
        repo.write(&format!("{module}.py"), &String::from_iter(names.iter().map(|name| swallowing(name))));
        calls.extend(names.iter().map(|name| format!("    {module}.{name}(1)\n")));
    }
    repo.write("test_all.py", &calls);
    repo
}

#[track_caller]
fn answer(repo: &Repo, args: &[&str]) -> Json {
    repo.json(args).exits(0).json.clone()
}

fn list(json: &Json) -> &[Json] {
    json.as_array().unwrap_or_else(|| panic!("not a list: {json:#}"))
}

fn text(json: &Json) -> &str {
    json.as_str().unwrap_or_else(|| panic!("not text: {json:#}"))
}

fn findings(map: &Json) -> impl Iterator<Item = &Json> {
    list(&map["units"]).iter().flat_map(|unit| list(&unit["findings"]))
}

/// The ids of the units, in order.
fn ids(answer: &Json) -> Vec<String> {
    list(&answer["units"]).iter().map(|unit| text(&unit["id"]).to_owned()).collect()
}

/// Each unit as its files, how many findings it has, and its state.
fn states(roadmap: &Json) -> Vec<String> {
    let state = |unit: &Json| {
        let files = Vec::from_iter(list(&unit["files"]).iter().map(text)).join("+");
        format!("{files} {} {}", list(&unit["findings"]).len(), text(&unit["state"]))
    };
    list(&roadmap["units"]).iter().map(state).collect()
}

#[track_caller]
fn decide(repo: &Repo, args: &[&str]) -> Json {
    answer(repo, &[&["roadmap", "--by", "Ada"], args].concat())
}

#[track_caller]
fn refuses(repo: &Repo, args: &[&str], why: &str) {
    let ledger = || repo.exists(LEDGER).then(|| repo.read(LEDGER));
    let before = ledger();
    repo.run(&[&["roadmap", "--by", "Ada"], args].concat()).shows(2, &[why]);
    assert_eq!(ledger(), before);
}

/// Maps again, and gives the roadmap's states.
#[track_caller]
fn remapped(repo: &Repo, args: &[&str]) -> Vec<String> {
    answer(repo, &[&["map"], args].concat());
    states(&answer(repo, &["roadmap"]))
}
