"""Notices when a function of an installed package that names the time of day is run.

The clocks themselves are left alone: libraries that freeze time rely on their being the interpreter's own functions.
"""

from __future__ import annotations

import sys
from types import CodeType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import FrameType

_NAMES = frozenset({"now", "utcnow", "today", "time", "time_ns", "localtime", "gmtime"})
# They time each example, and no verdict that is reused depends on that.
_ENGINES = ("hypothesis", "pytest", "_pytest", "pluggy")
_IS_FUNCTION = 0x01
# An identifier that `sys.monitoring` sets aside for no kind of tool.
_TOOL = 3
# Before 3.12 every call costs while any is watched, so a claim is watched for only this many events.
_MAX_EVENTS = 20_000

# By identity, since hashing code is slow.
_watched: dict[int, tuple[CodeType, Callable[[], None]]] = {}
_events_left = _MAX_EVENTS


def watch(module: str, code: CodeType, on_reading: Callable[[], None]) -> None:
    """`code` is the module's own, and has yet to run."""
    codes = [] if module.partition(".")[0] in _ENGINES else [code]
    for inner in codes:
        codes += [constant for constant in inner.co_consts if type(constant) is CodeType]
        if inner.co_flags & _IS_FUNCTION and not _NAMES.isdisjoint(inner.co_names):
            _watched[id(inner)] = inner, on_reading
            _instrument(inner)


def _entered(frame: FrameType) -> None:
    # There `time` may be the class of `datetime`.
    names = (name for name in frame.f_code.co_names if name in _NAMES)
    if not all(isinstance(frame.f_globals.get(name), type) for name in names):
        _watched[id(frame.f_code)][1]()


def next_claim() -> None:
    global _events_left
    _events_left = _MAX_EVENTS


if sys.version_info >= (3, 12):

    def _instrument(code: CodeType) -> None:
        start = sys.monitoring.events.PY_START
        if sys.monitoring.get_tool(_TOOL) is None:
            sys.monitoring.use_tool_id(_TOOL, "claimant")
            sys.monitoring.register_callback(_TOOL, start, lambda *_: _entered(sys._getframe(1)))
        if sys.monitoring.get_tool(_TOOL) == "claimant":
            sys.monitoring.set_local_events(_TOOL, code, start)

    def before_calls() -> None:
        """Each function is watched from when it is loaded."""

else:

    def _instrument(code: CodeType) -> None:
        """No function can be watched by itself."""

    def _profile(frame: FrameType, event: str, _: object) -> None:
        global _events_left
        _events_left -= 1
        if _events_left < 0:
            sys.setprofile(None)
        elif event == "call" and id(frame.f_code) in _watched:
            _entered(frame)

    def before_calls() -> None:
        if _watched and _events_left > 0 and sys.getprofile() is None:
            sys.setprofile(_profile)
