"""Takes a run's tests through pytest, one after another, until the run is decided."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

import pytest

from . import shortcuts
from .shortcuts import Carrier, Test
from .trials import Trial, running


class Loop:
    def __init__(
        self, session: pytest.Session, trial: Trial, tests: Iterator[tuple[str, Test]], is_final: bool
    ) -> None:
        """If it `is_final`, the process ends with the loop and pytest's session is never finished."""
        self._is_final = is_final
        self._session, self._trial, self._tests = session, trial, tests
        self._takes_shortcuts = shortcuts.are_allowed(session.config)
        self._failure: str | None = None
        self._is_skipped = False
        self._name = ""
        self._next: tuple[str, Test] | None = None

    def run(self) -> None:
        self._advance()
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
                self._carry(name, test)
        self._close()

    def note(self, report: pytest.TestReport) -> None:
        if report.failed:
            self._failure = self._failure or str(report.longrepr)
        elif report.when != "teardown":
            self._is_skipped = report.skipped and not hasattr(report, "wasxfail")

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

    def _carry(self, name: str, first: Test) -> None:
        def work() -> None:
            while self._next and self._is_shortcut(self._next[1]):
                if carrier.parent is not self._next[1].parent:
                    carrier.parent = self._next[1].parent
                    self._tear_down(carrier.parent)
                self._run_shortcut(*self._next)
                self._advance()
            if self._trial.is_decided:
                self._close()

        assert first.parent
        carrier = Carrier.from_parent(first.parent, name="carrier")
        carrier.work = work
        self._name, self._failure = name, None
        self._run_hooks(carrier, carrier)
        if self._failure:
            self._trial.fail(self._name, self._failure)
        if self._next and self._next[1] is first:
            self._advance()

    def _close(self) -> None:
        self._tear_down(None)
        if self._is_final:
            self._trial.finish()

    def _run_shortcut(self, name: str, test: Test) -> None:
        failure, is_skipped = None, False
        self._begin(name)
        try:
            shortcuts.run(name, test)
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


def _place(item: Any) -> tuple[str, int]:
    return str(item.path), (item.location[1] or 0) + 1
