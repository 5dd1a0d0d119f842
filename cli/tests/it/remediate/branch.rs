//! Interrupts, crashes, and other people's use of the branch.

use std::process::{Command, Stdio};
use std::time::Duration;
use std::{fs, thread};

use super::*;

#[test]
fn a_stopped_run_resumes_on_top_of_what_is_on_the_branch() {
    let mut repo = Repo::new();
    let stall = repo.root.parent().unwrap().join("stall");
    repo.set_env("STALL", stall.to_str().unwrap());
    for name in ["one", "two"] {
        let code = format!(
            "def {name}(text):\n    try:\n        return int(text)\n    except Exception:\n        pass"
        );
        repo.write(&format!("{name}/{name}.py"), &code);
    }
    // It stalls at the second unit for as long as the file is there.
    let script = r#"
        if [ -e "$STALL" ] && git log -1 --format=%s | grep -q Remediate; then echo ready > "$STALL"; sleep 600; fi
        edit "$(grep -o '[a-z]*/[a-z]*\.py' "$CLAIMANT_BRIEF" | head -1)" '        pass' '        raise'"#;
    commit_with_providers(&repo, &[("slow", "", script)]);
    sign_off_swallowed_errors(&repo);
    let states = || {
        let units = repo.json(&["remediate", "--status"]).json["units"].clone();
        [0, 1].map(|at| units[at]["state"].as_str().unwrap().to_owned())
    };
    let run = ["remediate", "--provider", "slow"];

    for signal in ["-KILL", "-INT"] {
        fs::write(&stall, "").unwrap();
        let mut child = repo.command(&run).stdout(Stdio::null()).spawn().unwrap();
        while fs::read(&stall).unwrap().is_empty() {
            assert_eq!(child.try_wait().unwrap(), None);
            thread::sleep(Duration::from_millis(20));
        }
        assert_eq!(states(), ["committed", "in_progress"]);
        Command::new("kill").args([signal, &child.id().to_string()]).status().unwrap();
        child.wait().unwrap();
        assert_eq!(states(), ["committed", "pending"]);
    }
    assert_no_worktree(&repo);
    fs::remove_file(&stall).unwrap();

    // What a power cut leaves, beside a worktree of the user's in which the branch gains a commit.
    let left = ["worktree", "add", "-q", "--detach", "--lock", "--reason", "claimant remediate", "../left"];
    repo.git(&left).git(&["worktree", "add", "-q", "../theirs", BRANCH]);
    repo.git(&["-C", "../theirs", "commit", "-q", "--allow-empty", "-m", "Theirs"]);
    repo.run(&run).shows(2, &["is checked out in", "theirs"]);
    assert!(!repo.exists("../left"));
    repo.git(&["worktree", "remove", "../theirs"]);

    repo.run(&run).shows(0, &["2 committed", "has 3 commits"]);
    let subjects = git(&repo, &["log", "--format=%s", &format!("..{BRANCH}")]);
    let first_words: Vec<_> = subjects.lines().map(|line| line.split(':').next().unwrap()).collect();
    assert_eq!(first_words, ["Remediate", "Theirs", "Remediate"]);
    assert_no_worktree(&repo);

    repo.git(&["branch", "-D", BRANCH]);
    assert_eq!(states(), ["pending", "pending"]);
}
