"""Lines of JSON on descriptors 3 and 4. The codec is the C half of `json`, whose other half is slow to load."""

from __future__ import annotations

from _json import encode_basestring, make_encoder, make_scanner
from os import _exit, getpid, set_inheritable, write
from time import monotonic

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeAlias

    Json: TypeAlias = Any

REQUESTS, REPLIES = 3, 4
_PROGRESS_SECONDS = 0.1

_pid = getpid()
_requests = open(REQUESTS, "rb", buffering=1 << 16, closefd=False)  # noqa: SIM115
set_inheritable(REQUESTS, False)
set_inheritable(REPLIES, False)
_progress_due = 0.0


class Parser:
    """Parses JSON, passing each object through a hook."""

    strict = True
    parse_int = int
    parse_float = parse_constant = float

    def __init__(self, object_hook: Callable[[Json], object] | None = None) -> None:
        self.object_hook = object_hook
        context: Any = self
        self._scan = make_scanner(context)

    def __getattr__(self, hook: str) -> None:
        """Which other hooks the scanner asks for depends on the version. None is set."""

    def __call__(self, line: str) -> Json:
        return self._scan(line, 0)[0]


parse = Parser()
_chunks = make_encoder(None, repr, encode_basestring, None, ":", ",", False, False, False)


def spell(message: Json) -> str:
    return "".join(_chunks(message, 0))


def receive() -> str:
    """The next line. When there is none the process ends, without waiting for the user's threads or hooks."""
    line = _requests.readline()
    if not line:
        _exit(0)
    return line.decode().strip()


def send(message: Json) -> None:
    leave_if_forked()
    # Values spell out their surrogates, so only those of an error's message or a `repr` are replaced.
    rest = memoryview((spell(message) + "\n").encode(errors="replace"))
    while rest:
        rest = rest[write(REPLIES, rest) :]


def ask(question: Json) -> Json:
    send({"ask": question})
    return parse(receive())["answer"]


def trying(witness: Json) -> None:
    """Names the input that a probe is about to run, or says by None that it is at other work."""
    send({"trying": witness})


def start_clock() -> float:
    """Returns when `progress` is next due."""
    global _progress_due
    _progress_due = monotonic() + _PROGRESS_SECONDS
    return _progress_due


def progress() -> float:
    """Says that a call has ended, if that is due. Returns when it is next due."""
    if monotonic() < _progress_due:
        return _progress_due
    send("progress")
    return start_clock()


def take_over() -> None:
    """Lets this fork speak in its parent's place."""
    global _pid
    _pid = getpid()


def leave_if_forked() -> None:
    if getpid() != _pid:
        _exit(0)
