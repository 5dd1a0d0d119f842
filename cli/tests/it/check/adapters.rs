//! The gates and mutants of an adapter that is not built in.

use super::{Finds, check};
use crate::support::Repo;

/// Its adapter reports under the name `gate`.
fn with_toy(gate: &str, settings: &str) -> Repo {
    let mut repo = Repo::new();
    repo.set_env("XDG_CACHE_HOME", repo.root.with_file_name("cache").to_str().unwrap());
    repo.write("tools/toy.py", include_str!("toy.py"));
    let adapter = format!("adapters: [{{command: [python3, tools/toy.py, {gate}]}}]");
    repo.write("claimant.yaml", &format!("exclude: [tools]\n{adapter}\n{settings}"));
    repo
}

#[test]
fn its_gates_take_modes_waivers_and_the_baseline() {
    let repo = with_toy("no-goto", "gates: {no-goto: block}");
    repo.write(
        "a.toy",
        "
        goto a
        goto b -- claimant-ignore[no-goto]: on the line
        # claimant-ignore[no-goto]: above it
        goto c
        goto '# claimant-ignore[no-goto]: only a string'
        ",
    );
    check(&repo, &[]).finds(1, &["a.toy:1 block no-goto", "a.toy:5 block no-goto"]);
    repo.run(&["status"]).shows(0, &["a jump (from `toy`)"]);
    repo.run(&["check", "--explain", "no-goto"]).shows(0, &["Jumps are hard to follow."]);
    check(&repo, &["--update-baseline"]).finds(0, &[]);
    repo.replace("a.toy", "goto a", "goto d\ngoto  a").write("b.toy", "?");
    check(&repo, &[]).finds(1, &["a.toy:1 block no-goto", "b.toy:1 block syntax-error"]);

    repo.replace("tools/toy.py", "startswith(\"goto\")", "startswith(\"jump\")").remove("b.toy");
    assert_eq!(check(&repo, &[]).json["stale"].as_array().unwrap().len(), 2);
}

#[test]
fn one_that_breaks_the_contract_stops_the_run() {
    let repo = with_toy("unlisted", "");
    repo.write("a.toy", "goto a");
    repo.run(&["check", "--update-baseline"]).shows(2, &["`unlisted`, which is not among the `gates`"]);
    assert!(!repo.exists(".claimant/baseline.jsonl"));
}

#[test]
fn its_mutants_are_graded() {
    let repo = with_toy("no-goto", "");
    repo.write("a.toy", "é = 1 + 1");
    let graded = repo.json(&["grade", "--by", "tests", "--test-command", "grep -q + a.toy"]).json;
    let mutant = &graded["mutants"][0];
    assert_eq!(mutant["outcome"], "killed", "{graded}");
    assert_eq!(
        [&mutant["file"], &mutant["original"], &mutant["replacement"]],
        ["a.toy", "+", "-"],
        "{graded}"
    );
}
