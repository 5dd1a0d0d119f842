"""Runs ordinary tests without pytest's hooks and reports, which cost many times what a small test does.

A stretch of such tests runs inside one carrier, a test that does go through the hooks. So warning filters, log
handlers and the checks for unraisable errors are in force as usual.
"""

from __future__ import annotations

import os
import sys
import warnings
from collections.abc import Callable
from functools import cache
from typing import Any

import pytest
from _pytest.doctest import DoctestItem

from . import calls
from .calls import Call

_HOOKS = (
    "pytest_collection_modifyitems",
    "pytest_fixture_post_finalizer",
    "pytest_fixture_setup",
    "pytest_generate_tests",
    "pytest_pyfunc_call",
    "pytest_runtest_call",
    "pytest_runtest_makereport",
    "pytest_runtest_protocol",
    "pytest_runtest_setup",
    "pytest_runtest_teardown",
)
# Their hooks do nothing to an ordinary test but what the carrier's do.
_KNOWN_PLUGINS = {"_hypothesis_pytestplugin", "_pytest", "anyio", "claimant_tester", "pytest_asyncio", "pytest_cov"}
_ACTIVE_MARKS = {"anyio", "asyncio", "filterwarnings", "hypothesis", "skip", "skipif", "xfail"}
_PASSIVE_FIXTURES = {"doctest_namespace", "monkeypatch"}

Test = pytest.Item | Call


class Carrier(pytest.Item):
    work: Callable[[], None]

    def runtest(self) -> None:
        self.work()


def skips() -> tuple[type[BaseException], ...]:
    unittest = sys.modules.get("unittest")
    return (pytest.skip.Exception, unittest.SkipTest) if unittest else (pytest.skip.Exception,)


def are_allowed(config: pytest.Config) -> bool:
    hooks = (it for name in _HOOKS for it in getattr(config.hook, name).get_hookimpls())
    return all(str(getattr(it.function, "__module__", "")).partition(".")[0] in _KNOWN_PLUGINS for it in hooks)


def is_ordinary(test: Test) -> bool:
    return isinstance(test, Call) or _is_ordinary(test)


@cache
def call_of(item: pytest.Item) -> Call | None:
    return calls.of(item) if _is_ordinary(item) else None


@cache
def _is_ordinary(test: pytest.Item) -> bool:
    if type(test) not in (pytest.Function, DoctestItem) or any(it.name in _ACTIVE_MARKS for it in test.iter_markers()):
        return False
    # pytest 7 finds a doctest's fixtures only when it runs.
    needs = getattr(test, "_fixtureinfo", None)
    return needs is not None and "request" not in needs.argnames and all(map(_is_passive, _fixtures(test)))


def _fixtures(item: Any) -> list[Any]:
    definitions = (it for overrides in item._fixtureinfo.name2fixturedefs.values() for it in overrides)
    return [it for it in definitions if not calls.is_parameter(it)]


def _is_passive(fixture: Any) -> bool:
    """Through `request` a fixture can mark its test, and most of pytest's own rely on its hooks."""
    is_builtin = str(getattr(fixture.func, "__module__", "")).startswith("_pytest")
    return "request" not in fixture.argnames and (not is_builtin or fixture.argname in _PASSIVE_FIXTURES)


def run(name: str, test: Test, is_recorded: bool) -> None:
    """Raises what the test, its set-up or its teardown raises."""
    os.environ["PYTEST_CURRENT_TEST"] = f"{name} (call)".replace("\0", "(null)")
    call = test if isinstance(test, Call) else call_of(test)
    with warnings.catch_warnings():
        if not (call and call.is_ready(is_recorded)):
            _run_item(test.item() if isinstance(test, Call) else test)
            return
        # A package may have set-up of its own.
        state = call.parent.session._setupstate
        state.teardown_exact(call.parent)
        state.setup(call.parent)
        if call.run() is not None:
            warnings.warn(pytest.PytestWarning(f"{name} returned a value"), stacklevel=1)


def _run_item(item: pytest.Item) -> None:
    state: Any = item.session._setupstate
    state.teardown_exact(item.parent)
    indirect = {fixture.argname for fixture in _fixtures(item)}
    vars(item)["funcargs"].update(pair for pair in calls.parameters_of(item).items() if pair[0] not in indirect)
    try:
        state.setup(item)
        item.runtest()
    finally:
        state.teardown_exact(item.parent)
        vars(item)["funcargs"] = None
