"""Keeps track of one property's examples, and says how the engine's run ended."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from hypothesis import errors, statistics

from . import channel, clocks, failures, process

if TYPE_CHECKING:
    from .channel import Json

_CONTROL = (errors.UnsatisfiedAssumption, errors.StopTest)


class Falsehood(Exception):
    """The statement is false, without anything having gone wrong."""


class Stop(BaseException):
    """Ends the run with this outcome. Hypothesis neither replays nor shrinks what is not an `Exception`."""

    def __init__(self, probed: Json) -> None:
        super().__init__(probed)
        self.probed = probed


class Trial:
    def __init__(self) -> None:
        self._passes = 0
        self._searches: list[Any] = []
        self._last: tuple[Json, Json] = None, None
        self._error: BaseException | None = None

    @property
    def runs(self) -> int:
        """The engine's count of valid examples. Where it did not search, that of the pins which passed."""
        if not self._searches:
            return self._passes
        cases = (case for search in self._searches for case in search.get("generate-phase", {}).get("test-cases", ()))
        return sum(case["status"] == "valid" for case in cases)

    @contextmanager
    def counting(self) -> Iterator[None]:
        collector: Any = statistics.collector
        try:
            with collector.with_value(self._searches.append):
                yield
        finally:
            channel.trying(None)

    @contextmanager
    def example(self, witness: Json) -> Iterator[None]:
        """Surrounds one run of the property. Hypothesis runs the smallest failing example last."""
        channel.trying(witness)
        clocks.before_calls()
        try:
            yield
        except (*_CONTROL, Stop):
            raise
        except BaseException as error:
            # Spelt here, its frames start at the property rather than at the test runner.
            self._error = error
            self._last = witness, None if isinstance(error, Falsehood) else failures.failure(error)
            raise
        else:
            self._passes += 1
        finally:
            if refused := process.settle():
                raise Stop(self._failed(witness, {"refused": refused}))

    def _failed(self, witness: Json, failure: Json) -> Json:
        return {"failed": {"runs": self.runs, "witness": witness, "failure": failure}}

    def passed(self) -> Json:
        if not self.runs:
            return {"vacuous": "no valid input ran"}
        stops = {search.get("stopped-because") for search in self._searches}
        return {"passed": {"runs": self.runs, "exhausted": stops == {"nothing left to do"}}}

    def ended_by(self, error: BaseException) -> Json:
        if isinstance(error, Stop):
            return error.probed
        if refused := process.settle():
            return self._failed({}, {"refused": refused})
        said = failures.message(error).strip().partition("\n")[0]
        if isinstance(error, errors.Unsatisfiable):
            return {"vacuous": said}
        if isinstance(error, errors.FailedHealthCheck):
            return {"vacuous" if "filter_too_much" in str(error) else "unsettled": said}
        causes = [error, *getattr(error, "exceptions", ())] if isinstance(error, errors.Flaky) else [error]
        if any(isinstance(cause, errors.DeadlineExceeded) for cause in causes):
            return {"unsettled": "an example ran past the test's deadline"}
        if isinstance(error, errors.Flaky):
            return {"flaky": "an input failed, and did not fail the same way when it ran again"}
        if isinstance(error, errors.InvalidArgument):
            return {"broken": said}
        if error is not self._error:
            return {"unsettled": f"it failed outside any example: {failures.summary(error)}"}
        return self._failed(*self._last)
