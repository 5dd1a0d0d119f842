"""Runs one existing test in this process: under pytest if the project has it, else directly."""

from __future__ import annotations

import inspect
import os
import unittest
from collections.abc import Callable, Generator
from contextlib import AbstractContextManager
from typing import Any

from . import channel, failures, loading, observe, places
from .trial import Stop

# Takes the test's function, and surrounds one call of it.
Around = Callable[[Any], AbstractContextManager[None]]

_PYTEST_OPTIONS = (
    "--capture=no",
    "--quiet",
    "--tb=no",
    "--exitfirst",
    # Rewritten modules are cached as bytecode, which may be stale.
    "--assert=plain",
    # The project's options may ask for coverage, workers, reports or a selection of tests.
    "--override-ini=addopts=",
    f"--override-ini=log_file={os.devnull}",
    # These would reseed the test, or open a socket to count its reruns.
    *("-p", "no:randomly", "-p", "no:rerunfailures"),
)


class NotImported(BaseException):
    """The test's module, or a `conftest.py` above it, did not import."""

    def __init__(self, cause: BaseException) -> None:
        super().__init__(cause)
        self.cause = cause


def _unsettled(why: str) -> Stop:
    return Stop({"unsettled": why})


def _plugin(name: str, around: Around, endings: list[BaseException | None]) -> object:
    """It adds how each case of the test ended to `endings`: by an error, or by None for a pass."""
    import pytest

    class Plugin:
        @pytest.hookimpl(hookwrapper=True)
        def pytest_load_initial_conftests(self) -> Generator[None, Any]:
            outcome = yield
            if error := outcome.exception:
                endings.append(NotImported(error.__cause__ or error))

        def pytest_exception_interact(self, call: Any, report: Any) -> None:
            if report.when == "collect":
                error = call.excinfo.value
                endings.append(NotImported(error.__cause__ or error))

        @pytest.hookimpl(tryfirst=True)
        def pytest_report_teststatus(self) -> tuple[str, str, str]:
            return "", "", ""  # Its mark of progress would be shown as something that the test printed.

        def pytest_collectreport(self, report: Any) -> None:
            channel.progress()
            if report.skipped:
                endings.append(_unsettled("the test's module is skipped"))

        @pytest.hookimpl(hookwrapper=True, trylast=True)
        def pytest_runtest_call(self, item: Any) -> Generator[None, Any]:
            try:
                with around(getattr(item, "obj", None)):
                    yield
            except Stop as stop:
                endings.append(stop)
                item.runtest = lambda: None
                yield

        @pytest.hookimpl(hookwrapper=True, tryfirst=True)
        def pytest_runtest_makereport(self, call: Any) -> Generator[None, Any]:
            report = (yield).get_result()
            error = call.excinfo and call.excinfo.value
            if hasattr(report, "wasxfail") or (report.failed and error is None):
                endings.append(_unsettled("the test is expected to fail"))
            elif report.skipped:
                endings.append(_unsettled("the test is skipped"))
            elif isinstance(error, pytest.FixtureLookupError):
                endings.append(Stop({"broken": f"{name} needs the fixture `{error.argname}`, which is not defined"}))
            elif error is not None or call.when == "call":
                endings.append(error)

    return Plugin()


def run_with_pytest(file: str, name: str, around: Around) -> None:
    """Raises what ended the test, unless each of its cases passed."""
    with observe.OwnWork():
        import pytest

    endings: list[BaseException | None] = []
    scratch = os.path.join(places.SCRATCH, "pytest")
    os.makedirs(scratch, exist_ok=True)
    folders = (f"--basetemp={scratch}/tmp", f"--override-ini=cache_dir={scratch}/cache")
    test = f"{os.path.join(places.ROOT, file)}::{name}"
    status = pytest.main([*_PYTEST_OPTIONS, *folders, test], [_plugin(name, around, endings)])
    errors = [error for error in endings if error is not None]
    if errors:
        # One case that fails says more than another that is skipped.
        raise min(errors, key=lambda error: isinstance(error, Stop) and "unsettled" in error.probed)
    if not endings:
        raise Stop({"broken": f"pytest found no test {name} in {file}, or could not start"})
    if status != pytest.ExitCode.OK:
        raise _unsettled(f"pytest ended with status {int(status)}")


class _Result(unittest.TestResult):
    error: BaseException | None = None

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        self.error = self.error or err[1]

    addFailure = addError


def _run_case(case: unittest.TestCase) -> None:
    result = _Result()
    unittest.TestSuite([case]).run(result)
    if result.error:
        raise result.error
    if result.skipped or result.expectedFailures or result.unexpectedSuccesses:
        raise _unsettled("the test is skipped, or expected to fail")


def run_directly(file: str, name: str, around: Around) -> None:
    try:
        found = loading.find({"module": loading.module_name(file), "file": file, "name": name.replace("::", ".")})
    except loading.Missing:
        raise Stop({"broken": f"there is no test {name} in {file}"}) from None
    except failures.Failed as error:
        if "No module named 'pytest'" in str(failures.settled(error)):
            raise Stop({"uninstalled": "pytest"}) from None
        raise NotImported(error) from None
    parameters = inspect.signature(found.value).parameters.values()
    required = [
        it for it in parameters if it.default is it.empty and it.kind not in (it.VAR_POSITIONAL, it.VAR_KEYWORD)
    ]
    if any(it.name != "self" for it in required) and not hasattr(found.value, "patchings"):
        raise Stop({"uninstalled": "pytest"})  # It takes fixtures.
    with around(found.value):
        try:
            if not isinstance(found.owner, type):
                found.value()
            elif issubclass(found.owner, unittest.TestCase):
                _run_case(found.owner(found.name))
            else:
                getattr(found.owner(), found.name)()
        except unittest.SkipTest:
            raise _unsettled("the test is skipped") from None
