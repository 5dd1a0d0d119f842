//! A slice of `bench/crashes.py`, which finds processes through `/proc`.
#![cfg(target_os = "linux")]

use crate::support::{Repo, Run, checkout};

#[test]
fn nothing_is_lost_when_a_run_or_its_runner_is_killed() {
    let repo = Repo::new();
    let mut command = repo.program("python3");
    command.arg("-B").arg(checkout().join("bench/crashes.py")).arg(env!("CARGO_BIN_EXE_claimant"));
    command.args(["--only", "kill", "--kills", "7", "--command", "verify", "--command", "roadmap"]);
    Run::from(command.output().unwrap()).shows(0, &["| kill a runner | 1 | 1 |", "SIGKILL | 2 | 2 |"]);
}

#[test]
fn the_next_run_removes_an_abandoned_folder_and_no_other() {
    let mut repo = Repo::new();
    repo.write("m.py", "def one(): return 1").claims(&[("m.one::is", "f() == 1", "")]);
    let [abandoned, in_use, users] = ["claimant-aaaaaaaa.run", "claimant-bbbbbbbb.run", "claimant-main"];
    for folder in [abandoned, in_use, users] {
        repo.write(&format!(".tmp/{folder}/file"), "");
    }
    let temporary = repo.root.join(".tmp");
    let lock = std::fs::File::open(temporary.join(in_use)).unwrap();
    lock.lock().unwrap();
    repo.set_env("TMPDIR", temporary.to_str().unwrap());
    repo.verify().passes();
    assert_eq!([abandoned, in_use, users].map(|it| temporary.join(it).exists()), [false, true, true]);
}
