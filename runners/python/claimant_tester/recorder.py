"""Records which lines each test runs, and which lines run for many tests at once."""

from __future__ import annotations

import os
import re
import sys
import threading
from contextlib import contextmanager
from resource import RUSAGE_CHILDREN, RUSAGE_SELF, getrusage
from time import monotonic, process_time

from claimant_runner import places

from . import residue, stage, watched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from types import FrameType
    from typing import Any, TypeAlias

    from claimant_runner.channel import Json

    Tracer: TypeAlias = Callable[[FrameType, str, Any], Any]


class Activity:
    """A test, or work that tests share, and what ran while it was under way."""

    def __init__(self, shared_by: Callable[[Any], bool] | None = None) -> None:
        self.shared_by = shared_by
        self.lines: set[tuple[str, int]] = set()
        self.is_opaque = False
        self.seconds = 0.0


class _Stopwatch:
    def __init__(self) -> None:
        self._last = self._read()

    def lap(self) -> float:
        """Work that never waited took its processor time, however busy the machine was."""
        (wall, processor, waits), self._last = self._last, self._read()
        return self._last[1] - processor if self._last[2] == waits else self._last[0] - wall

    @staticmethod
    def _read() -> tuple[float, float, int]:
        return monotonic(), process_time(), getrusage(RUSAGE_SELF).ru_nvcsw


class Recorder:
    def __init__(self) -> None:
        self._everywhere = Activity(lambda _: True)
        self._shared: list[Activity] = []
        self._tests: list[tuple[object, Activity, Json]] = []
        self._active: list[Activity] = []
        self._pending: set[tuple[str, int]] = set()
        self._stopwatch, self._children = _Stopwatch(), getrusage(RUSAGE_CHILDREN)
        self._ran_before: dict[str, Json] = {}
        self._is_all_opaque = False
        self._tracer = self._make_tracer()
        threading.settrace(self._tracer)
        sys.settrace(self._tracer)

    def begin(self, activity: Activity) -> None:
        self._attribute()
        self._active.append(activity)

    def end(self, activity: Activity) -> None:
        self._attribute()
        if activity in self._active:
            self._active.remove(activity)

    @contextmanager
    def looking_away(self) -> Iterator[None]:
        """For our own work, which runs none of the project's code and is faster untraced."""
        tracer = sys.gettrace()
        sys.settrace(None)
        try:
            yield
        finally:
            sys.settrace(tracer)

    def share(self, shared_by: Callable[[Any], bool]) -> Activity:
        self._shared.append(Activity(shared_by))
        return self._shared[-1]

    def add(self, test: object, activity: Activity, facts: Json) -> None:
        self._tests.append((test, activity, facts))

    def pass_checkpoint(self, name: str) -> None:
        self._attribute()
        self._ran_before[name] = _by_file(self._everywhere.lines)
        self._is_all_opaque = os.path.exists(stage.SUBPROCESS_MARK)
        self._everywhere.seconds = 0.0

    def report(self, broken: list[tuple[str, str]], hints: Json) -> Json:
        self._attribute()
        sys.settrace(None)
        shared: list[Json] = [{"ran": _by_file(self._everywhere.lines), "tests": None}]
        for work in self._shared:
            if work.shared_by and (work.lines or work.is_opaque):
                users = [at for at, (test, _, _) in enumerate(self._tests) if work.shared_by(test)]
                shared.append({"ran": _by_file(work.lines), "tests": users})
                for at in users:
                    self._tests[at][1].is_opaque |= work.is_opaque
        tests = [
            {
                **facts,
                "duration": _duration(activity.seconds),
                "ran": _by_file(activity.lines),
                "opaque": activity.is_opaque or self._is_all_opaque,
            }
            for _, activity, facts in self._tests
        ]
        preparation = _duration(sum(work.seconds for work in (self._everywhere, *self._shared)))
        hints |= {"ran_before": self._ran_before, "tests": [test["id"] for test in tests], **_reusable()}
        return {
            "survey": {"tests": tests, "shared": shared, "executable": _executable(), "broken": broken},
            "lessons": {"preparation": preparation, "hints": hints},
        }

    def _attribute(self) -> None:
        """Credits all that is under way with what has happened since the last call."""
        lines = self._pending.copy()
        self._pending -= lines
        seconds, children = self._stopwatch.lap(), getrusage(RUSAGE_CHILDREN)
        was_blind = sys.gettrace() is not self._tracer
        is_opaque = was_blind or children != self._children or residue.has_child()
        for activity in set(self._active) or [self._everywhere]:
            activity.lines |= lines
            activity.is_opaque |= is_opaque
            activity.seconds += seconds
        self._children = children
        if was_blind:
            sys.settrace(self._tracer)

    def _make_tracer(self) -> Tracer:
        note = self._pending.add
        tracers: dict[str, Tracer | None] = {}
        # Most calls are the framework's own, and a frame's globals are the quickest way to tell.
        installed: dict[int, object] = {}

        def line_tracer(file: str) -> Tracer:
            def trace(frame: FrameType, event: str, _: object) -> Tracer:
                if event == "line":
                    note((file, frame.f_lineno))
                return trace

            return trace

        def trace_import(frame: FrameType, event: str, _: object) -> Tracer:
            if event == "return":
                self.end(self._everywhere)
            elif event == "line" and (file := watched.name(frame.f_code.co_filename)):
                note((file, frame.f_lineno))
            return trace_import

        def trace_call(frame: FrameType, _event: str, _: object) -> Tracer | None:
            if id(frame.f_globals) in installed:
                return None
            code = frame.f_code
            filename = code.co_filename
            if code.co_name == "<module>" and places.within(filename, stage.COPY):
                # Only the first test to import a module runs it.
                self.begin(self._everywhere)
                return trace_import
            if filename not in tracers:
                if places.is_installed(filename) and frame.f_globals.get("__file__") == filename:
                    installed[id(frame.f_globals)] = frame.f_globals
                    return None
                file = watched.name(filename)
                tracers[filename] = line_tracer(file) if file else None
            return tracers[filename]

        return trace_call


def _by_file(lines: Iterable[tuple[str, int | None]]) -> dict[str, list[int]]:
    files: dict[str, list[int]] = {}
    for file, line in lines:
        if line:
            files.setdefault(file, []).append(line)
    return files


def _duration(seconds: float) -> Json:
    return {"secs": int(seconds), "nanos": int(seconds % 1 * 1e9)}


def _executable() -> Json:
    modules = ((file, module) for file, (_, modules) in watched.loaded.items() for module in modules)
    codes = ((file, code) for file, module in modules for code in watched.nested(module))
    return _by_file({(file, line) for file, code in codes for _, _, line in code.co_lines()})


def _reusable() -> Json:
    """What every run would load or compile alike, whatever the project's code says."""
    library: Any = re
    files = {name: getattr(sys.modules[name], "__file__", None) for name in list(sys.modules) if _is_neutral(name)}
    return {
        "modules": [name for name, file in files.items() if file and places.is_installed(file)],
        "patterns": [(pattern, int(flags)) for kind, pattern, flags in list(library._cache) if kind is str],
    }


def _is_neutral(module: str) -> bool:
    return module == "hypothesis" or module.partition(".")[0] in sys.stdlib_module_names
