"""Runs the tests of pytest, as a plugin that takes the place of its loop and its reporters."""

from __future__ import annotations

import os
import sys
from collections.abc import Generator, Iterator
from functools import partial
from io import TextIOWrapper
from types import ModuleType
from typing import Any

import pytest
from _pytest.capture import DontReadFromInput
from _pytest.doctest import DoctestItem
from _pytest.fixtures import getfixturemarker
from claimant_runner import places

from . import forks, residue
from .collection import Collection
from .loop import Loop
from .shortcuts import Test

# What the project's options may not decide: one process, one order, no coverage, no reports, no debugger.
_OPTIONS: dict[str, object] = {
    "basetemp": None,
    "collectonly": False,
    "cov_source": [],
    "dist": "no",
    "failedfirst": False,
    "htmlpath": None,
    "lf": False,
    "log_file": os.devnull,
    "looponfail": False,
    "maxfail": 0,
    "newfirst": False,
    "numprocesses": 0,
    "random_order_bucket": "none",
    "random_order_enabled": False,
    "randomly_reorganize": False,
    "showlocals": False,
    "stepwise": False,
    "tbstyle": "short",
    "testmon": False,
    "trace": False,
    "tx": [],
    "usepdb": False,
    "verbose": -1,
    "xmlpath": None,
}
_REPORTERS = ("terminalreporter", "lfplugin", "nfplugin")


class _Plugin:
    def __init__(self) -> None:
        self._collection = Collection()
        self._has_found_file = False
        self.is_complete = False

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Generator[None]:
        options = early_config.known_args_namespace
        _override(options)
        # Output is discarded, so nothing need capture it.
        if getattr(options, "capture", "no") != "no":
            options.capture = "no"
            sys.stdin = DontReadFromInput()
            if isinstance(sys.stdout, TextIOWrapper):
                sys.stdout.reconfigure(encoding="utf-8", errors="replace")
        _index_fixtures(early_config.pluginmanager)
        forks.checkpoint("configured")
        loading: Any = yield
        # pytest would render the traceback of a `conftest.py` that fails, and only a survey's is read.
        if loading.excinfo and forks.trial and not forks.trial.recorder:
            error = loading.excinfo[1]
            forks.trial.break_off("conftest.py", forks.trial.explain(error.__cause__ or error))
            forks.trial.finish()

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None]:
        _override(config.option)
        yield

    @pytest.hookimpl(hookwrapper=True, tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> Generator[None]:
        _silence(session.config.pluginmanager)
        forks.checkpoint("started", not _has_finishers(session.config))
        yield

    @pytest.hookimpl(tryfirst=True)
    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        if not self._has_found_file and isinstance(collector, pytest.File):
            self._has_found_file = True
            collector.config.pluginmanager.register(self._collection)
            forks.checkpoint("found", not _has_finishers(collector.config))
            if forks.trial and not forks.trial.recorder:
                self._collection.defer()
        self._collection.start(collector)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            if not forks.trial:
                raise forks.Unforkable
            forks.trial.break_off(report.nodeid, report.longreprtext)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        self._collection.take(session)
        is_final = not _has_finishers(session.config)
        if not forks.trial:
            self._collection.prepare()
        self._loop = Loop(session, is_final)
        self._loop.run(partial(self._start, is_final))
        self.is_complete = True
        return True

    def _start(self, is_forkable: bool) -> Iterator[tuple[str, Test]]:
        forks.checkpoint(forks.COLLECTED, is_forkable)
        assert forks.trial
        if forks.trial.recorder:
            with forks.trial.recorder.looking_away():
                forks.trial.hints["recipes"] = self._collection.find_recipes()
        else:
            self._collection.recipes = forks.trial.hints.get("recipes", {})
        return forks.trial.select(self._collection)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._loop.note(report)

    @pytest.hookimpl(hookwrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: pytest.FixtureRequest) -> Generator[None]:
        recorder = forks.trial and forks.trial.recorder
        if not recorder or request.scope == "function":
            yield
            return
        node = request.node
        work = recorder.share(lambda item: node in item.listchain())
        # Finalizers run last to first, so these two enclose the fixture's own.
        fixturedef.addfinalizer(partial(recorder.end, work))
        recorder.begin(work)
        yield
        recorder.end(work)
        fixturedef.addfinalizer(partial(recorder.begin, work))


def _override(options: Any) -> None:
    vars(options).update({name: value for name, value in _OPTIONS.items() if hasattr(options, name)})
    if getattr(options, "randomly_seed", None) in ("default", "last"):
        options.randomly_seed = 0


def _index_fixtures(plugins: pytest.PytestPluginManager) -> None:
    """A session starts by searching all that `dir` gives for each plugin. pytest's own are searched now, and once."""
    for plugin in plugins.get_plugins():
        if isinstance(plugin, ModuleType) and plugin.__name__.startswith("_pytest."):
            fixtures = [name for name, value in vars(plugin).items() if getfixturemarker(value)]
            vars(plugin)["__dir__"] = fixtures.copy


def _silence(plugins: pytest.PytestPluginManager) -> None:
    """The reporters stay registered, since other plugins look them up."""
    for reporter in filter(None, map(plugins.get_plugin, _REPORTERS)):
        for hook in plugins.get_hookcallers(reporter) or ():
            hook._remove_plugin(reporter)


def _has_finishers(config: pytest.Config) -> bool:
    """Whether the project acts when the session ends, so that each run needs a session of its own."""
    hooks = (config.hook.pytest_sessionfinish, config.hook.pytest_unconfigure)
    codes = (getattr(it.function, "__code__", None) for hook in hooks for it in hook.get_hookimpls())
    return any(code and places.is_users(code.co_filename) for code in codes)


def _abridge(owner: type, method: str) -> None:
    """Rendering a traceback takes longer than most runs, and only those of a survey are read."""
    render = getattr(owner, method)

    def describe(node: object, error: pytest.ExceptionInfo[BaseException], *rest: object, **keywords: object) -> object:
        return render(node, error, *rest, **keywords) if forks.trial and forks.trial.recorder else error.typename

    setattr(owner, method, describe)


def run(selection: list[str]) -> None:
    _abridge(pytest.Item, "_repr_failure_py")
    _abridge(pytest.Collector, "repr_failure")
    _abridge(DoctestItem, "repr_failure")
    plugin = _Plugin()
    arguments = ["--assert=plain", "--color=no", "-o", f"cache_dir={residue.CACHE}", "--", *selection]
    sys.argv[:] = ["pytest", *selection]
    status = pytest.main(arguments, [plugin])
    if forks.trial and (not plugin.is_complete or status not in (0, pytest.ExitCode.NO_TESTS_COLLECTED)):
        forks.trial.break_off("pytest", f"it ended with status {int(status)}")
