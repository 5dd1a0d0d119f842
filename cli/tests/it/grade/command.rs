//! The general path: any command as the tests.

// Capability: grade

use std::os::unix::fs::symlink;
use std::process::Stdio;
use std::time::Duration;

use super::{CHECK, grade, mutants, outcomes};
use crate::support::Repo;

#[test]
fn the_copy_is_loaded_and_a_file_that_is_not_never_survives() {
    let mut repo = Repo::new();
    // As an editable install does, this leads to the original.
    repo.set_env("PYTHONPATH", repo.root.join("src").to_str().unwrap());
    repo.write("pyproject.toml", "")
        .write(".gitignore", "_version.py\n.env")
        .write(".env", "A=1")
        .write("src/shop/__init__.py", "from . import _version")
        .write("src/shop/_version.py", "")
        .write_bytes("src/shop/cart.py", b"# coding: latin-1\r\nRATE = 2\r\nSPARE = 3\r\nNAME = '\xe9'\r\n")
        .write("src/shop/lonely.py", "A = 1\nB = 2")
        .write(
            "check.py",
            "from shop.cart import *\nopen('.env')\nassert NAME == 'é' and RATE == NAME.count('é') * 2",
        );
    let graded = grade(&repo, &["src", "--operator", "pdd", "--test-command", CHECK]);
    let expected =
        ["cart.py:2 killed", "cart.py:3 survived", "lonely.py:1 uncovered", "lonely.py:2 uncovered"];
    assert_eq!(outcomes(graded.exits(0)), expected.map(|it| format!("src/shop/{it}")));
    assert_eq!(graded.json["score"], 0.25);
    assert_eq!(grade(&repo, &["src", "--test-command", "true"]).json["totals"]["survived"], 0);
}

#[test]
fn a_linked_workspace_package_is_loaded_from_the_copy() {
    let repo = Repo::new();
    repo.write("package.json", "{}")
        .write("packages/lib/package.json", "{}")
        .write("packages/lib/index.js", "exports.rate = 2;")
        .write("claimant.yaml", "tests: {command: \"node -e 'process.exit(require(`lib`).rate - 2)'\"}")
        .write("node_modules/.keep", "");
    symlink("../packages/lib", repo.root.join("node_modules/lib")).unwrap();
    assert_eq!(outcomes(&grade(&repo, &["--operator", "pdd"])), ["packages/lib/index.js:1 killed"]);
}

#[test]
fn loops_and_memory_bombs_are_stopped_with_all_that_they_started_but_sleep_is_not() {
    let repo = Repo::new();
    let beat = repo.root.with_file_name("beat");
    repo.write("claimant.yaml", "memory: 100").write("check.py", "import m").write(
        "m.py",
        &format!(
            "
            import subprocess, time
            if False:
                subprocess.Popen('while sleep 0.02; do echo >> {}; done', shell=1, start_new_session=1)
                while 1: pass
            if False:
                held = []
                while len(held) < 30: held.append(b'x' * 10**7)
                time.sleep(60)
            if False:
                time.sleep(1.5)
            ",
            beat.display()
        ),
    );
    let graded = grade(&repo, &["m.py", "--operator", "bool-flip", "--test-command", CHECK]);
    assert_eq!(outcomes(&graded), ["m.py:2 timeout", "m.py:5 timeout", "m.py:9 survived"]);
    assert_eq!(mutants(&graded)[1]["cause"], "it ran past the memory limit");
    let beats = std::fs::read(&beat).unwrap();
    std::thread::sleep(Duration::from_millis(150));
    assert_eq!(std::fs::read(&beat).unwrap(), beats);
}

#[test]
fn what_tests_do_to_files_reaches_neither_the_source_nor_the_next_mutant() {
    let repo = Repo::new();
    let source = "A = 1\nB = 2\nC = 3\n";
    repo.write("m.py", source).write("data.txt", "fresh").write(
        "check.py",
        "
        import m, os
        assert not os.path.exists('left') and open('data.txt').read().strip() == 'fresh'
        os.makedirs('left/behind')
        open('data.txt', 'w').write('spoilt')
        os.remove('m.py')
        assert m.B == 2
        ",
    );
    let graded = grade(&repo, &["m.py", "--test-command", CHECK]);
    assert_eq!(outcomes(&graded), ["m.py:1 survived", "m.py:2 killed", "m.py:3 survived"]);
    assert_eq!(
        (repo.read("m.py"), repo.read("data.txt"), repo.exists("left")),
        (source.into(), "fresh\n".into(), false)
    );
}

// Requirement: The source is never changed
// Scenario: An interrupt loses nothing
// GIVEN a run of `grade` that is interrupted
// WHEN it is run again
// THEN the source is as it was, and earlier outcomes are reused
#[test]
fn an_interrupted_run_leaves_the_source_alone_and_is_resumed() {
    let repo = Repo::new();
    let (source, gate) = ("A = 1\nB = 2\n", repo.root.with_file_name("gate"));
    // The second mutant waits at the gate, the first time that it is run.
    let check = format!(
        "import m, os, time\nassert m.A == 1\nif m.B == 3 and not os.path.exists({gate:?}):\n  os.mkdir({gate:?})\n  time.sleep(60)"
    );
    repo.write("m.py", source).write("check.py", &check);
    let args = ["m.py", "--test-command", CHECK];
    let mut command = repo.command(&[&["grade", "--jobs", "1"], &args[..]].concat());
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    while !gate.exists() {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(5));
    }
    assert!(repo.program("kill").args(["-INT", &child.id().to_string()]).status().unwrap().success());
    assert_eq!((child.wait().unwrap().code(), repo.read("m.py")), (Some(130), source.into()));
    let resumed = grade(&repo, &args);
    assert_eq!(
        (outcomes(&resumed), &resumed.json["reused"]),
        (vec!["m.py:1 killed".into(), "m.py:2 survived".into()], &1.into())
    );
}

#[test]
fn a_command_that_fails_or_wavers_is_named() {
    let repo = Repo::new();
    repo.write("m.py", "A = 1");
    repo.run(&["grade", "--test-command", "echo boom; exit 3"])
        .shows(2, &["`echo boom; exit 3` fails on the unchanged code: boom"]);
    let once = format!("mkdir {}", repo.root.with_file_name("once").display());
    repo.run(&["grade", "--jobs", "1", "--test-command", &once]).shows(2, &["is flaky"]);
}

#[test]
fn cargo_runs_a_crates_tests_and_a_mutant_that_does_not_compile_is_an_error() {
    let repo = Repo::new();
    repo.write(
        "Cargo.toml",
        "[package]\nname = \"shop\"\nversion = \"0.1.0\"\nedition = \"2021\"\n[lib]\ndoctest = false",
    )
    .write(
        "src/lib.rs",
        "
            pub fn double(n: u8) -> u8 { n * 2 }
            pub fn label(name: String) -> String { name + \"!\" }
            pub fn next(n: u8) -> u8 { n + 1 }
        ",
    );
    repo.run(&["grade"]).shows(2, &["no tests were found"]);
    repo.write(
        "src/lib.rs",
        &(repo.read("src/lib.rs") + "#[test]\nfn doubles() { assert_eq!(double(4), 8) }"),
    );
    let graded = grade(&repo, &["--operator", "arith-flip"]);
    assert_eq!(outcomes(&graded), ["src/lib.rs:1 killed", "src/lib.rs:2 error", "src/lib.rs:3 survived"]);
    assert_eq!(graded.json["score"], 0.5);
    assert!(!repo.exists("target") && !repo.exists("Cargo.lock"));
}
