"""Takes a run's tests through pytest, one after another, until the run is decided."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import pytest

from . import forks, shortcuts
from .shortcuts import Carrier, Test
from .trials import Trial, running

_lines: dict[tuple[object, int], int] = {}


class Loop:
    def __init__(self, session: pytest.Session, is_final: bool) -> None:
        """If it `is_final`, the process ends with the loop and pytest's session is never finished."""
        self._session, self._is_final = session, is_final
        self._takes_shortcuts = shortcuts.are_allowed(session.config)
        self._failure: str | None = None
        self._is_skipped = False
        self._name = "pytest"
        self._next: tuple[str, Test] | None = None

    def run(self, start: Callable[[], Iterator[tuple[str, Test]]]) -> None:
        """`start` may fork. If it can, it does so inside a carrier, whose hooks are then run once for all forks."""

        def begin() -> None:
            self._tests = start()
            self._advance()

        if self._takes_shortcuts and self._is_final and not _is_timed(self._session.config):
            self._carry(self._session, begin)
        else:
            begin()
        while self._next:
            name, test = self._next
            self._tear_down(test.parent)
            if self._trial.is_decided:
                break
            if isinstance(test, pytest.Item) and not self._is_shortcut(test):
                self._begin(name)
                self._run_hooks(test, test.parent)
                self._trial.end(test, partial(_place, test), self._failure, self._is_skipped)
                self._advance()
            else:
                self._name = name
                self._carry(test.parent, lambda: None)
                if self._next and self._next[1] is test:
                    self._advance()
        self._close()

    def note(self, report: pytest.TestReport) -> None:
        if report.failed:
            self._failure = self._failure or str(report.longrepr)
        elif report.when != "teardown":
            self._is_skipped = report.skipped and not hasattr(report, "wasxfail")

    @property
    def _trial(self) -> Trial:
        assert forks.trial
        return forks.trial

    def _advance(self) -> None:
        running.clear()
        self._next = None if self._trial.is_decided else next(self._tests, None)

    def _begin(self, name: str) -> None:
        self._name, self._failure, self._is_skipped = name, None, False
        self._trial.begin(name)

    def _is_shortcut(self, test: Test) -> bool:
        return self._takes_shortcuts and shortcuts.is_ordinary(test)

    def _run_hooks(self, item: pytest.Item, kept: Any) -> None:
        """The next test may not be collected yet, so `kept` and what lies above it are torn down once it is."""
        try:
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=kept)
        except (KeyboardInterrupt, pytest.exit.Exception) as error:
            self._failure = f"it ended the run with {error!r}"

    def _carry(self, parent: Any, begin: Callable[[], None]) -> None:
        def work() -> None:
            begin()
            while self._next and self._is_shortcut(self._next[1]):
                if carrier.parent is not self._next[1].parent:
                    carrier.parent = self._next[1].parent
                    self._tear_down(carrier.parent)
                self._run_shortcut(*self._next)
                self._advance()
            if self._trial.is_decided:
                self._close()

        carrier = Carrier.from_parent(parent, name="carrier")
        carrier.work = work
        self._failure = None
        self._run_hooks(carrier, carrier)
        if not forks.trial:
            raise forks.Unforkable
        if self._failure:
            self._trial.fail(self._name, self._failure)

    def _close(self) -> None:
        self._tear_down(None)
        if self._is_final:
            self._trial.finish()

    def _run_shortcut(self, name: str, test: Test) -> None:
        failure, is_skipped = None, False
        self._begin(name)
        try:
            shortcuts.run(name, test, bool(self._trial.recorder))
        except pytest.xfail.Exception:
            pass
        except BaseException as error:
            is_skipped = isinstance(error, shortcuts.skips())
            failure = None if is_skipped else self._trial.explain(error)
        self._trial.end(test, partial(_place, test), failure, is_skipped)

    def _tear_down(self, kept: Any) -> None:
        try:
            self._session._setupstate.teardown_exact(kept)
        except BaseException as error:
            self._trial.break_off(f"the teardown after {self._name}", self._trial.explain(error))


def _is_timed(config: pytest.Config) -> bool:
    """Whether pytest starts a thread to watch each test, which a fork would lose."""
    return config.pluginmanager.has_plugin("faulthandler") and float(config.getini("faulthandler_timeout") or 0) > 0


def _place(item: Any) -> tuple[str, int]:
    """Finding a definition takes longer than most tests do, so the cases of one function share the search."""
    function = getattr(item, "function", item)
    if (item.parent, id(function)) not in _lines:
        _lines[item.parent, id(function)] = (item.reportinfo()[1] or 0) + 1
    return str(item.path), _lines[item.parent, id(function)]
