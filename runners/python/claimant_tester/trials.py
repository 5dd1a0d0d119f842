"""One run of tests, in a fork of its own: which tests it takes, in what order, and what it reports."""

from __future__ import annotations

import mmap
import os

from claimant_runner import channel, places

from . import stage
from .recorder import Activity, Recorder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import NoReturn, Protocol, TypeVar

    from claimant_runner.channel import Json

    from .swap import Swaps

    T = TypeVar("T")

    class Catalogue(Protocol[T]):
        """A framework's tests with their ids, by family: the tests that one function gives, whatever its parameters."""

        def family(self, name: str) -> list[tuple[str, T]]: ...

        def everything(self) -> list[tuple[str, T]]: ...


class _Running:
    """The id of the test under way, in memory that outlives a fork which crashes."""

    def __init__(self) -> None:
        self._memory = mmap.mmap(-1, 1 << 20)

    def write(self, test: str) -> None:
        text = test.encode(errors="replace")[: len(self._memory) - 1] + b"\0"
        self._memory[: len(text)] = text

    def clear(self) -> None:
        self.write("")

    def read(self) -> str | None:
        return self._memory[: self._memory.find(b"\0", 0)].decode(errors="replace") or None


running = _Running()


def family_of(test: str) -> str:
    file, separator, name = test.partition("::")
    return file + separator + name.partition("[")[0]


def portable(test: str) -> str:
    """The id without what differs between copies."""
    return test.replace(stage.COPY, "").replace(stage.TEMPORARY, "")


class Trial:
    """Runs the tests that were asked for, until one fails."""

    recorder: Recorder | None = None

    def __init__(self, tests: list[str], change: Json, hints: Json, is_collected: bool) -> None:
        self._asked, self._change, self.hints = tests, change, hints
        self._may_differ = bool(change) and change["is_shared"] and not is_collected
        self._passed = 0
        self._result: Json = None

    def apply(self, swaps: Swaps, syntax_error: str | None) -> None:
        if syntax_error:
            self._result = {"invalid": syntax_error}
            self.finish()
        null = os.open(os.devnull, os.O_WRONLY)
        os.dup2(null, 1)
        os.dup2(null, 2)
        for function, code in swaps:
            function.__code__ = code

    def pass_checkpoint(self, name: str) -> None:
        pass

    def select(self, catalogue: Catalogue[T]) -> Iterator[tuple[str, T]]:
        families: dict[str, dict[str, list[T]]] = {}
        taken: set[int] = set()

        def untaken(tests: list[tuple[str, T]]) -> list[tuple[str, T]]:
            new = [(name, test) for name, test in tests if id(test) not in taken]
            taken.update(id(test) for _, test in new)
            return new

        for asked in self._asked:
            family = family_of(asked)
            if family not in families:
                families[family] = {}
                for name, test in catalogue.family(family):
                    families[family].setdefault(name, []).append(test)
            # An id is missing if it holds a parameter that the change has altered, or that differs on every run.
            found = [(asked, test) for test in families[family].get(asked, ())]
            yield from untaken(found or [(asked, test) for _, test in catalogue.family(family)])
        surveyed = set(self.hints.get("tests", ())) if self._may_differ else set()
        if self._may_differ and surveyed.issubset(self._asked):
            # The change may have added tests, or lifted a skip.
            yield from untaken([(name, test) for name, test in catalogue.everything() if name not in surveyed])

    def begin(self, name: str) -> None:
        self._name = name
        running.write(name)

    def end(self, test: object, place: Callable[[], tuple[str, int]], failure: str | None, is_skipped: bool) -> None:
        if failure is not None:
            self.fail(self._name, failure)
        elif not is_skipped or self._name in self.hints.get("skipped", ()):
            self._passed += 1

    def fail(self, name: str, reason: str) -> None:
        self._result = self._result or {"failed": name}

    def explain(self, error: BaseException) -> str:
        return type(error).__name__

    def break_off(self, name: str, reason: str) -> None:
        """Notes a failure outside any test."""
        self._result = self._result or {"broken": f"{name}: {reason}"}

    @property
    def is_decided(self) -> bool:
        return self._result is not None

    def finish(self) -> NoReturn:
        channel.send({"ran": self._result or {"passed": self._passed}})
        os._exit(0)


class Survey(Trial):
    """Runs every test, and records the lines of each."""

    recorder: Recorder

    def __init__(self, is_reversed: bool) -> None:
        super().__init__([], None, {}, is_collected=False)
        self._is_reversed = is_reversed
        self._broken: list[tuple[str, str]] = []
        self.recorder = Recorder()

    def pass_checkpoint(self, name: str) -> None:
        self.recorder.pass_checkpoint(name)

    def select(self, catalogue: Catalogue[T]) -> Iterator[tuple[str, T]]:
        tests = catalogue.everything()
        return reversed(tests) if self._is_reversed else iter(tests)

    def begin(self, name: str) -> None:
        super().begin(name)
        self._activity = Activity()
        self.recorder.begin(self._activity)

    def end(self, test: object, place: Callable[[], tuple[str, int]], failure: str | None, is_skipped: bool) -> None:
        self.recorder.end(self._activity)
        # A test that runs the project's code before it skips may fail once that code is changed.
        if failure is not None or not is_skipped or self._activity.lines:
            if is_skipped:
                self.hints.setdefault("skipped", []).append(self._name)
            file, line = place()
            facts = {"id": self._name, "file": os.path.relpath(file, places.ROOT), "line": line, "failure": failure}
            self.recorder.add(test, self._activity, facts)

    def explain(self, error: BaseException) -> str:
        import traceback

        frames = [it for it in traceback.extract_tb(error.__traceback__) if places.is_users(it.filename)]
        where = "".join(f"{os.path.relpath(it.filename, places.ROOT)}:{it.lineno}: {it.line}\n" for it in frames[-1:])
        return "".join(traceback.format_exception_only(error)) + where.rstrip()

    def break_off(self, name: str, reason: str) -> None:
        self._broken.append((name, reason))

    fail = break_off

    def finish(self) -> NoReturn:
        channel.send({"surveyed": self.recorder.report(self._broken, self.hints)})
        os._exit(0)
