//! Nothing that one mutant does reaches the next, and nothing outlives its run.

use std::process::Command;

use super::grades_as_marked;
use crate::support::Repo;

#[test]
fn threads_and_state_from_start_up_change_no_outcome() {
    let repo = Repo::with_engines();
    repo.write(
        "values.py",
        "def checked():\n    return 7  # killed\ndef unchecked():\n    return 7  # survived",
    );
    repo.write(
        "conftest.py",
        r#"
        from concurrent.futures import ThreadPoolExecutor
        import builtins

        builtins.pool = ThreadPoolExecutor(1)
        pool.submit(int).result()
        "#,
    );
    repo.write(
        "test_values.py",
        r#"
        import os, tempfile
        import values

        runs = []

        def test_checked(): assert pool.submit(values.checked).result() == 7

        def test_unchecked():
            pool.submit(values.unchecked).result()
            runs.append(1)
            assert runs == [1]
            os.mkdir(os.path.join(tempfile.gettempdir(), "once"))
        "#,
    );
    grades_as_marked(&repo, &["values.py"]);
}

#[test]
fn what_an_import_has_opened_or_seeded_is_the_same_for_each_mutant() {
    let repo = Repo::with_engines();
    repo.write(
        "values.py",
        "def first():\n    return 7  # survived\ndef second():\n    return 7  # survived",
    );
    repo.write("conftest.py", "import random\nrandom.seed(1)");
    repo.write(
        "test_values.py",
        r#"
        import random
        import values

        stream = open(__file__, "rb", buffering=0)

        def test_values():
            values.first(), values.second()
            assert stream.read()
            assert random.random() == random.Random(1).random()
        "#,
    );
    grades_as_marked(&repo, &["values.py"]);
}

#[test]
fn a_loop_is_killed_with_all_that_it_started() {
    let repo = Repo::with_engines();
    repo.write(
        "values.py",
        "def is_done():\n    return True  # timeout\ndef later():\n    return 7  # survived",
    );
    let pids = repo.root.with_file_name("pids");
    repo.write(
        "test_values.py",
        &format!(
            r#"
            import subprocess
            import values

            def test_done():
                if values.is_done() is False:
                    children = [subprocess.Popen(["sleep", "60"], start_new_session=new) for new in (False, True)]
                    with open({pids:?}, "a") as pids:
                        print(*(child.pid for child in children), file=pids)
                    while True:
                        pass
                assert values.is_done()

            def test_later(): values.later()
            "#
        ),
    );
    grades_as_marked(&repo, &["values.py"]);
    for pid in std::fs::read_to_string(pids).unwrap().split_whitespace() {
        let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout;
        assert!(state.is_empty() || state.trim_ascii().starts_with(b"Z"), "{pid} is still running");
    }
}

#[test]
fn a_run_that_hoards_memory_is_stopped() {
    let repo = Repo::with_engines();
    repo.write("claimant.yaml", "memory: 150");
    repo.write("values.py", "def is_done():\n    return True  # timeout");
    repo.write(
        "test_values.py",
        r#"
        import time
        import values

        def test_done():
            if values.is_done() is False:
                hoard = b"x" * 200_000_000
                time.sleep(60)
            assert values.is_done()
        "#,
    );
    let graded = grades_as_marked(&repo, &["values.py"]);
    assert!(graded.json["mutants"].to_string().contains("memory limit"), "{:#}", graded.json);
}
