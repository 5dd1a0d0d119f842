"""Undoes what the user's code does to the process, so that one call cannot spoil the next."""

import io
import os
import sys

from . import channel, places

_RECURSION_LIMIT = sys.getrecursionlimit()

# What has happened since `settle`: each refused effect's description, or None for anything else to undo.
incidents: list[str | None] = []
_is_heir = False


class _Unclosable(io.BufferedWriter):
    def close(self) -> None:
        self.flush()


def _stream(descriptor: int) -> io.TextIOWrapper:
    return io.TextIOWrapper(_Unclosable(io.FileIO(descriptor, "w", False)), "utf-8", "backslashreplace")


def fork_heir() -> int:
    """As `os.fork`, but the child takes over the exchange with claimant."""
    global _is_heir
    _is_heir = True
    try:
        child = os.fork()
    finally:
        _is_heir = False
    channel.take_over()
    return child


def _after_fork() -> None:
    if _is_heir:
        return
    incidents.append(None)
    null = os.open(os.devnull, os.O_RDWR)
    for descriptor in (channel.REQUESTS, channel.REPLIES):
        os.dup2(null, descriptor, inheritable=False)
    os.close(null)


def prepare() -> None:
    sys.stdout, sys.stderr = _stream(1), _stream(2)
    sys.stderr.reconfigure(line_buffering=True)
    os.register_at_fork(after_in_child=_after_fork)


def restore_stack() -> None:
    """A raised recursion limit is the user's to keep; a lowered one would stop the runner."""
    if sys.getrecursionlimit() < _RECURSION_LIMIT:
        sys.setrecursionlimit(_RECURSION_LIMIT)


def refusal() -> str | None:
    """The first effect that was refused since `settle`."""
    return next(filter(None, incidents), None)


def settle() -> str | None:
    """Puts the process back in order, and returns the refusal if there was one."""
    restore_stack()
    if not incidents:
        return None
    channel.leave_if_forked()
    refused = refusal()
    os.chdir(places.ROOT)
    incidents.clear()
    return refused
