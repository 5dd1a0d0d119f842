//! Fixtures that are called directly behave as they do under pytest's own machinery.

use super::grades_as_marked;
use crate::support::Repo;

#[test]
fn fixtures_keep_their_order_scope_and_overrides() {
    let repo = Repo::with_engines();
    let kinds = ["made", "released", "lasting", "overridden"];
    let killed = kinds.map(|name| format!("def {name}():\n    return 7  # killed\n")).concat();
    repo.write("values.py", &(killed + "UNREAD = 1  # survived\nIS_STRICT = False  # killed\n"));
    repo.write(
        "conftest.py",
        r#"
        import pytest, values

        @pytest.fixture(scope="session")
        def events(): return [values.lasting()]

        @pytest.fixture(scope="module")
        def opened(events):
            yield events.append("open")
            events.append("close")

        @pytest.fixture
        def outer(events):
            yield events.append("outer")
            events.append("outer done")

        @pytest.fixture
        def inner(outer, events, number):
            yield events.append("inner") or values.made() + number
            events.append("inner done")
            assert values.released() == 7

        @pytest.fixture
        def number(): return 0

        @pytest.fixture(autouse=values.IS_STRICT is not False)
        def strict(): assert False
        "#,
    );
    repo.write(
        "test_a.py",
        r#"
        import pytest

        @pytest.mark.parametrize("number", [1, 2])
        def test_order(events, inner, number):
            assert (inner, events[-2:]) == (7 + number, ["outer", "inner"])
            assert events[-3] in (7, "open", "close", "outer done")

        def test_shared(opened, events): assert events.count("open") == events.count("close") + 1
        def test_shared_again(opened, events): assert events.count("open") == events.count("close") + 1
        def test_lasting(events, request): assert request.getfixturevalue("events") is events and events[0] == 7
        "#,
    );
    repo.write(
        "test_b.py",
        r#"
        import pytest, values

        @pytest.fixture
        def number(): return values.overridden()

        def test_override(inner, events):
            assert inner == 14 and events.count("open") == events.count("close")
        "#,
    );
    repo.write("inner/__init__.py", "ready = []\ndef setup_module(): ready.append(1)")
        .write("inner/test_c.py", "from . import ready\ndef test_package(number): assert ready == [1]");
    grades_as_marked(&repo, &["values.py"]);
}
