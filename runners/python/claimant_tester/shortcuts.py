"""Runs ordinary tests without pytest's hooks and reports, which cost many times what a small test does.

A stretch of such tests runs inside one carrier, a test that does go through the hooks. So warning filters, log
handlers and the checks for unraisable errors are in force as usual.
"""

from __future__ import annotations

import inspect
import os
import sys
import warnings
from collections.abc import Callable
from itertools import product
from typing import Any, NamedTuple

import pytest
from _pytest.doctest import DoctestItem

_HOOKS = (
    "pytest_collection_modifyitems",
    "pytest_generate_tests",
    "pytest_pyfunc_call",
    "pytest_runtest_call",
    "pytest_runtest_makereport",
    "pytest_runtest_protocol",
    "pytest_runtest_setup",
    "pytest_runtest_teardown",
)
# Their hooks do nothing to an ordinary test but what the carrier's do.
_KNOWN_PLUGINS = {"_hypothesis_pytestplugin", "_pytest", "anyio", "pytest_asyncio", "pytest_cov"}
_ACTIVE_MARKS = {"anyio", "asyncio", "filterwarnings", "hypothesis", "skip", "skipif", "xfail"}
_PARAMETER = "get_direct_param_fixture_func"
_PASSIVE_FIXTURES = {"doctest_namespace", "monkeypatch"}


class Call(NamedTuple):
    """A test that is only a function and its parameters."""

    parent: Any
    function: Callable[..., object]
    parameters: dict[str, object]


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
    if isinstance(test, Call):
        return True
    if type(test) not in (pytest.Function, DoctestItem) or any(it.name in _ACTIVE_MARKS for it in test.iter_markers()):
        return False
    # pytest 7 finds a doctest's fixtures only when it runs.
    needs = getattr(test, "_fixtureinfo", None)
    return needs is not None and "request" not in needs.argnames and all(map(_is_passive, _fixtures(test)))


def _fixtures(item: Any) -> list[Any]:
    definitions = (it for overrides in item._fixtureinfo.name2fixturedefs.values() for it in overrides)
    return [it for it in definitions if getattr(it.func, "__name__", None) != _PARAMETER]


def _is_passive(fixture: Any) -> bool:
    """Through `request` a fixture can mark its test, and most of pytest's own rely on its hooks."""
    is_builtin = str(getattr(fixture.func, "__module__", "")).startswith("_pytest")
    return "request" not in fixture.argnames and (not is_builtin or fixture.argname in _PASSIVE_FIXTURES)


def calls(parent: pytest.Collector, function: Any) -> list[Call]:
    """The calls that the function's marks ask for. Empty unless they are plain tables of parameters."""
    tables = []
    for mark in getattr(function, "pytestmark", ()):
        if mark.name != "parametrize" or mark.kwargs or len(mark.args) != 2 or type(mark.args[1]) not in (list, tuple):
            return []
        names, rows = mark.args
        if any(type(row).__name__ == "ParameterSet" for row in rows):
            return []
        if isinstance(names, str):
            names = [name.strip() for name in names.split(",")]
            rows = [(row,) for row in rows] if len(names) == 1 else rows
        if not all(type(row) in (list, tuple) and len(row) == len(names) for row in rows):
            return []
        tables.append([list(zip(names, row, strict=True)) for row in rows])
    return [Call(parent, function, dict(pair for row in rows for pair in row)) for rows in product(*tables)]


def are_calls(items: list[Any]) -> bool:
    """Whether `calls` gives just what pytest has collected for one function."""
    if not all(is_ordinary(item) and _is_call(item) for item in items):
        return False
    expected = [_identities(call.parameters) for call in calls(items[0].parent, items[0].obj)]
    return [_identities(_parameters(item)) for item in items] == expected


def _is_call(item: Any) -> bool:
    is_function = type(item) is pytest.Function and isinstance(item.parent, pytest.Module)
    if not is_function or _fixtures(item) or inspect.iscoroutinefunction(item.obj):
        return False
    return set(item._fixtureinfo.argnames) == set(_parameters(item))


def _parameters(item: Any) -> dict[str, object]:
    return item.callspec.params if hasattr(item, "callspec") else {}


def _identities(parameters: dict[str, object]) -> dict[str, int]:
    return {name: id(value) for name, value in parameters.items()}


def run(name: str, test: Test) -> None:
    """Raises what the test, its set-up or its teardown raises."""
    os.environ["PYTEST_CURRENT_TEST"] = f"{name} (call)".replace("\0", "(null)")
    if isinstance(test, pytest.Function) and _is_call(test):
        test = Call(test.parent, test.obj, _parameters(test))
    with warnings.catch_warnings():
        if isinstance(test, Call):
            if test.function(**test.parameters) is not None:
                warnings.warn(pytest.PytestWarning(f"{name} returned a value"), stacklevel=1)
            return
        state: Any = test.session._setupstate
        state.teardown_exact(test.parent)
        # pytest would pass each direct parameter through a fixture of its own.
        indirect = {fixture.argname for fixture in _fixtures(test)}
        vars(test)["funcargs"].update(pair for pair in _parameters(test).items() if pair[0] not in indirect)
        try:
            state.setup(test)
            test.runtest()
        finally:
            state.teardown_exact(test.parent)
            vars(test)["funcargs"] = None
