//! The outcome is that of writing the mutant into a copy and running the whole suite, however the tests behave.

// Capability: grade

use super::{grade, mutants, outcomes};
use crate::support::Repo;

// Requirement: An outcome is that of the slow method
// Scenario: Shared state changes no outcome
// GIVEN tests that share state
// WHEN the code is graded
// THEN each outcome is that of the whole suite on the mutant
#[test]
fn outcomes_agree_with_the_slow_method_where_tests_share_state() {
    let repo = Repo::with_engines();
    let source = "
        import functools
        REGISTRY, OPEN, SIZES = [], [], (1, 2)

        @functools.cache
        def table():
            return {'a': 1, 'b': 2}

        def register():
            REGISTRY.append(7)

        def use():
            OPEN.append(None)
            OPEN.pop()

        def unused():
            return 5
    ";
    repo.write("m.py", source).write(
        "test_m.py",
        "
        import m, unittest
        class T(unittest.TestCase):
            def test_1_first_to_ask(self): assert m.table()['a'] == 1
            def test_2_remembered(self): assert m.table()['b'] == 2
            def test_3_last_to_ask(self): assert m.table()
            def test_4_registers(self): m.register()
            def test_5_needs_the_last(self): assert m.REGISTRY == [7]
            def test_6_uses(self): m.use()
            def test_7_sees_what_is_left(self): assert m.OPEN == [] and m.SIZES[0] == 1
    ",
    );
    let graded = grade(&repo, &["--operator", "num-offbyone", "call-removal", "string-change"]);
    let source = repo.read("m.py");
    assert_eq!(mutants(&graded).len(), 11);
    for mutant in mutants(&graded) {
        let [start, end] = ["start", "end"].map(|field| mutant[field].as_u64().unwrap() as usize);
        repo.write_bytes(
            "m.py",
            [&source[..start], mutant["replacement"].as_str().unwrap(), &source[end..]].concat().as_bytes(),
        );
        let passes =
            repo.program("python3").args(["-B", "-m", "unittest"]).output().unwrap().status.success();
        let expected = if !passes {
            "killed"
        } else if mutant["line"] == 16 {
            "uncovered"
        } else {
            "survived"
        };
        assert_eq!(mutant["outcome"], expected, "{mutant}");
    }
}

#[test]
fn a_test_that_fails_only_out_of_its_company_kills_nothing() {
    let repo = Repo::with_engines();
    // Both orders pass, but the first and the last alone do not.
    let between: String = (0..40).map(|n| format!("def test_{n}(): state.clear()\n")).collect();
    repo.write("m.py", "def f():\n    return 1")
        .write("tests/shared.py", "state = []")
        .write(
            "tests/test_a.py",
            "import m\nfrom shared import state\ndef test_dirties(): state.append(m.f())",
        )
        .write("tests/test_b.py", &format!("from shared import state\n{between}"))
        .write(
            "tests/test_c.py",
            "import m\nfrom shared import state\ndef test_needs_it_clean(): assert m.f() and not state",
        )
        .write("conftest.py", "");
    assert_eq!(outcomes(&grade(&repo, &["--operator", "num-offbyone"])), ["m.py:2 survived"]);
}

#[test]
fn a_mutant_that_takes_tests_away_does_not_survive() {
    let repo = Repo::with_engines();
    repo.write("m.py", "SIZES = [1]").write(
        "test_m.py",
        "import m, pytest\n@pytest.mark.parametrize('size', m.SIZES)\ndef test_size(size): assert size < 2",
    );
    assert_eq!(outcomes(&grade(&repo, &[])), ["m.py:1 error", "m.py:1 killed"]);
}

// Requirement: An outcome is that of the slow method
// Scenario: A bad baseline grades nothing
// GIVEN tests that fail, waver or do not exist
// WHEN the code is graded
// THEN the exit code is 2
#[test]
fn a_baseline_that_fails_wavers_or_is_empty_cannot_grade() {
    let repo = Repo::with_engines();
    let run = || repo.run(&["grade", "--jobs", "1"]);
    repo.write("m.py", "A = 1").write("test_m.py", "import m");
    run().shows(2, &["no tests were found"]);
    repo.write("test_m.py", "def test_good(): pass\ndef test_bad(): assert False");
    run().shows(2, &["test_m.py:2", "test_bad` fails on the unchanged code"]);
    let count = repo.root.with_file_name("count");
    repo.write(
        "test_m.py",
        &format!(
            "
        def test_every_other_time():
            with open({count:?}, 'a') as file:
                file.write('.')
                assert file.tell() % 2
    "
        ),
    );
    run().shows(2, &["test_every_other_time` is flaky"]);
}
