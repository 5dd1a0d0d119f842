"""Answers `reset` by forking, so that nothing which the user's code has done can outlast one.

A runner that is reset before it has loaded any of that code becomes a parent, and only its children serve. Each child
leaves it what is slow to make and holds no state of the user's: library modules, compiled code and compiled patterns.
"""

from __future__ import annotations

import gc
import marshal
import os
import resource
import sys
import warnings
from contextlib import suppress
from importlib import import_module

from . import loading, observe, places, process

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

# Where a child writes its legacy. None in a process that is no child.
_to_parent: int | None = None
_inherited: set[str] = set()
_patterns: set[tuple[str | bytes, int]] = set()


def reset() -> bool:
    """Returns in a process that has run none of the user's code, unless there can be none."""
    if _to_parent is not None:
        _bequeath(_to_parent)
    return not loading.has_entered() and _fork_children()


def _fork_children() -> bool:
    global _to_parent
    while True:
        _inherited.update(sys.modules)
        _compile_what_changed()
        # A collection would write to every object, and so copy every page.
        gc.freeze()
        reading, writing = os.pipe()
        child = process.fork_heir()
        if child == 0:
            os.close(reading)
            _to_parent = writing
            # claimant watches the memory of the process that it started, which is now only the parent.
            limit, ceiling = places.MEMORY_LIMIT, resource.getrlimit(resource.RLIMIT_DATA)[1]
            if ceiling == resource.RLIM_INFINITY or limit < ceiling:
                resource.setrlimit(resource.RLIMIT_DATA, (limit, ceiling))
            return True
        os.close(writing)
        with open(reading, "rb") as pipe:
            legacy = pipe.read()
        if not legacy:
            _end_like(child)
        os.waitpid(child, 0)
        if not _inherit(legacy):
            return False


def _compile_what_changed() -> None:
    """It is twice as fast here as in a child, which must first copy each page that it writes to."""
    for path, (known, _) in list(observe.known_code.items()):
        # What fails or warns is left for the child to report.
        with suppress(Exception), warnings.catch_warnings(), open(path, "rb") as file:
            warnings.simplefilter("error")
            if (source := file.read()) != known:
                observe.known_code[path] = (source, compile(source, path, "exec", dont_inherit=True))


def _end_like(child: int) -> NoReturn:
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if code < 0:
        os.kill(os.getpid(), -code)
    os._exit(abs(code))


def _bequeath(to_parent: int) -> NoReturn:
    files = {id(module): file for file, module in observe.module_files()}
    new = [(name, files.get(id(module))) for name, module in list(sys.modules.items()) if name not in _inherited]
    users = [name for name, file in new if file and places.is_users(file)]
    others = [name for name, file in new if file and not places.is_users(file)]
    cached = getattr(sys.modules.get("re"), "_cache", ())
    patterns = [(text, int(flags)) for _, text, flags in cached if type(text) in (str, bytes)]
    rest = memoryview(marshal.dumps((users, others, patterns, observe.new_code)))
    while rest:
        rest = rest[os.write(to_parent, rest) :]
    os._exit(0)


def _inherit(legacy: bytes) -> bool:
    """Whether this process is still fit to fork."""
    users, others, patterns, code = marshal.loads(legacy)
    observe.known_code.update(code)
    # What fails here is left for each child to do.
    for name in others:
        with suppress(Exception):
            import_module(name)
    for pattern in set(patterns) - _patterns:
        _patterns.add(pattern)
        with suppress(Exception):
            import_module("re").compile(*pattern)
    threading = sys.modules.get("threading")
    return sys.modules.keys().isdisjoint(users) and (threading is None or threading.active_count() == 1)
