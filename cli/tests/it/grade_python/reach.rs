//! Every kind of code is really changed, and every way that a test can fail is noticed.

use super::grades_as_marked;
use crate::support::Repo;

#[test]
fn code_is_changed_wherever_it_runs() {
    let repo = Repo::with_engines();
    repo.write("pytest.ini", "[pytest]\naddopts = -x --doctest-modules\nfilterwarnings = error");
    repo.write(
        "shop.py",
        r#"
        import functools

        LIMIT = 10  # killed
        UNREAD = 20  # survived
        SIZES = [3]  # killed
        HAS_EXTRA = False  # killed

        def logged(function):
            @functools.wraps(function)
            def wrapper():
                return function() + 100  # killed
            return wrapper

        @logged
        def decorated():
            return 4  # killed

        @functools.lru_cache
        def cached():
            return 5  # killed

        def defaulted(step=6):  # killed
            return step

        class Cart:
            rate = 7  # killed

            @property
            def total(self):
                return self.__private()

            def __private(self):
                return 8  # killed

        def adder(base):
            return lambda: base + 9  # killed

        add = adder(2)

        def numbers():
            yield 11  # killed

        waiting = numbers()

        def parameter():
            return 12  # killed

        def prepared():
            return 13  # killed

        def released():
            return 14  # killed

        def threaded():
            return 15  # killed

        def documented():
            """
            >>> documented()
            16
            """
            return 16  # killed

        def unchecked():
            return 17  # survived

        def unreached():
            return 18  # uncovered
        "#,
    );
    repo.write("late.py", "VALUE = 19  # killed");
    repo.write(
        "test_shop.py",
        r#"
        import threading
        import pytest
        import shop
        from shop import LIMIT, Cart, add, cached, decorated, defaulted

        def test_fills_the_cache(): cached(); import late
        def test_reads_the_cache(): assert cached() == 5
        def test_late(): import late; assert late.VALUE == 19
        def test_fills_the_cache_when_reversed(): cached(); import late
        def test_limit(): assert LIMIT == 10
        def test_decorated(): assert decorated() == 104
        def test_default(): assert defaulted() == 6
        def test_closure(): assert add() == 11
        def test_generator(): assert next(shop.waiting) == 11
        def test_unchecked(): shop.unchecked()

        class TestCart:
            def test_cart(self): assert (Cart.rate, Cart().total) == (7, 8)

        @pytest.mark.parametrize("value", [shop.parameter()])
        def test_parameter(value): assert value == 12

        @pytest.mark.parametrize("size", shop.SIZES or [0])
        def test_sizes(size): assert size == 3

        @pytest.mark.skipif(shop.HAS_EXTRA is False, reason="no extra")
        def test_extra(): assert False

        @pytest.fixture(scope="module")
        def shared():
            yield shop.prepared()
            assert shop.released() == 14

        def test_sets_up(shared): pass
        def test_shared(shared): assert shared == 13
        def test_tears_down(shared): pass

        def test_thread():
            results = []
            thread = threading.Thread(target=lambda: results.append(shop.threaded()))
            thread.start()
            thread.join()
            assert results == [15]
        "#,
    );
    repo.write("conftest.py", "collect_ignore = ['late.py']");
    grades_as_marked(&repo, &["shop.py", "late.py"]);
}

#[test]
fn every_kind_of_failure_kills() {
    let repo = Repo::with_engines();
    repo.write("pytest.ini", "[pytest]\nfilterwarnings = error");
    let kinds =
        ["strict", "teardown", "warned", "logged", "printed", "drawn", "quitting", "exiting", "crashing"];
    let killed = kinds.map(|name| format!("def {name}():\n    return 7  # killed\n")).concat();
    repo.write("values.py", &(killed + "def lenient():\n    return 7  # survived\n"));
    repo.write(
        "test_values.py",
        r#"
        import logging, os, signal, sys, warnings
        import pytest
        from hypothesis import given, strategies as st
        import values

        @pytest.mark.xfail(strict=True)
        def test_strict(): assert values.strict() != 7

        @pytest.mark.xfail
        def test_lenient(): assert values.lenient() != 7

        @pytest.fixture(params=["unread"])
        def checked():
            yield "made"
            assert values.teardown() == 7

        @pytest.mark.parametrize("direct", [1])
        def test_teardown(checked, direct): assert (checked, direct) == ("made", 1)

        def test_warned(): values.warned() == 7 or warnings.warn("changed")
        def test_logged(): logging.warning("%d", 7 if values.logged() == 7 else "text")

        def test_printed(capfd):
            print(values.printed())
            assert capfd.readouterr().out == "7\n"

        def test_noisy():
            print("noise" * 100_000)
            with pytest.raises(OSError):
                input()

        @given(st.integers())
        def test_drawn(number): assert number < 1000 or values.drawn() == 7

        def test_quitting(): values.quitting() == 7 or sys.exit(0)
        def test_exiting(): values.exiting() == 7 or os._exit(0)
        def test_crashing(): values.crashing() == 7 or os.kill(os.getpid(), signal.SIGSEGV)
        "#,
    );
    grades_as_marked(&repo, &["values.py"]);
    assert!(!repo.exists(".hypothesis"));
}

#[test]
fn a_property_is_graded_alike_under_ci_where_hypothesis_derandomizes_it() {
    let mut repo = Repo::with_engines();
    repo.set_env("CI", "true");
    repo.write("pytest.ini", "[pytest]\nfilterwarnings = error");
    repo.write("values.py", "def drawn():\n    return 7  # killed");
    repo.write(
        "test_values.py",
        "
        from hypothesis import given, strategies as st
        import values

        @given(st.integers())
        def test_drawn(number): assert number < 1000 or values.drawn() == 7
        ",
    );
    grades_as_marked(&repo, &["values.py"]);
}

#[test]
fn a_failing_baseline_is_named() {
    let repo = Repo::with_engines();
    repo.write("values.py", "def seven():\n    return 7");
    repo.write("test_values.py", "import values\ndef test_seven():\n    assert values.seven() == 8");
    repo.run(&["grade"]).shows(2, &["test_values.py::test_seven", "AssertionError"]);
    repo.write("test_values.py", "import absent");
    repo.run(&["grade"]).shows(2, &["test_values.py", "absent"]);
    repo.write("conftest.py", "import missing");
    repo.run(&["grade"]).shows(2, &["conftest.py", "No module named 'missing'"]);
}

#[test]
fn a_mutant_that_breaks_the_import_of_a_conftest_is_killed_by_it() {
    let repo = Repo::with_engines();
    repo.write("values.py", "LAST = (None,)[0]  # killed\nUNREAD = 3  # survived");
    repo.write("conftest.py", "import values");
    repo.write("test_values.py", "def test_nothing():\n    assert True");
    let graded = grades_as_marked(&repo, &["values.py"]);
    assert_eq!(graded.json["mutants"][0]["cause"], "conftest.py: IndexError");
}

#[test]
fn a_distant_test_sees_what_a_mutant_leaves_in_a_module() {
    let repo = Repo::with_engines();
    repo.write(
        "locks.py",
        "
        HELD = []

        def release():
            HELD.pop()  # killed

        def work():
            HELD.append(None)
            release()  # killed
        ",
    );
    repo.write("test_a.py", "import locks\ndef test_work(): locks.work()")
        .write("test_b.py", "import pytest\n@pytest.mark.parametrize('n', range(40))\ndef test_idle(n): pass")
        .write("test_c.py", "import locks\ndef test_is_free(): assert not locks.HELD");
    grades_as_marked(&repo, &["locks.py"]);
}
