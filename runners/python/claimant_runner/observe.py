"""Notes the files and environment variables that the user's code depends on."""

from __future__ import annotations

import os
import sys
from _thread import get_ident
from importlib.machinery import SourceFileLoader

from . import clocks, places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from types import CodeType, FrameType
    from typing import Any

    from .channel import Json

_UNLISTABLE = ("/dev", "/proc", "/sys")
_STEADY_DEVICES = ("/dev/null", "/dev/stdin", "/dev/stdout", "/dev/stderr")
# The library's functions that examine a path, and pass on only its kind, where it leads or its content.
_INCURIOUS = frozenset(
    {"exists", "lexists", "isdir", "isfile", "islink", "is_dir", "is_file", "is_symlink"}
    | {"realpath", "_joinrealpath", "resolve", "checkcache", "updatecache"}
)

_read: set[str] = set()
_statted: set[str] = set()
_examined: set[str] = set()
_variables: set[str] = set()
_flags = {"all_variables": False, "volatile": False}
_own_threads: list[int] = []
# The user's files by path, each as its source and its code: those compiled before the last reset, and since.
known_code: dict[str, tuple[bytes, CodeType]] = {}
new_code: dict[str, tuple[bytes, CodeType]] = {}


class OwnWork:
    """Within it, what this thread does is neither observed nor guarded."""

    def __enter__(self) -> None:
        _own_threads.append(get_ident())

    def __exit__(self, *error: object) -> None:
        _own_threads.remove(get_ident())


def is_own_work() -> bool:
    return bool(_own_threads) and get_ident() in _own_threads


def is_installed_import() -> bool:
    """Whether this is the doing of an installed module's top-level code, with none of the user's in between."""
    frame = sys._getframe().f_back
    while frame and not places.is_users(frame.f_code.co_filename):
        if frame.f_code.co_name == "<module>" and places.is_installed(frame.f_code.co_filename):
            return True
        frame = frame.f_back
    return False


def mark_volatile() -> None:
    _flags["volatile"] = True


def _note_clock() -> None:
    if not (_flags["volatile"] or is_own_work() or is_installed_import()):
        mark_volatile()


def note_path(path: Any, dir_fd: int | None = None, into: set[str] = _read) -> None:
    if isinstance(path, int) or is_own_work():
        return
    try:
        name = places.absolute("." if path is None else path, dir_fd)
    except (TypeError, OSError):
        return  # The call itself is about to say what is wrong with its argument.
    if not places.within(name, *_UNLISTABLE) or places.within(name, places.ROOT, places.SCRATCH):
        into.add(name)
    elif name not in _STEADY_DEVICES and not is_installed_import():
        mark_volatile()


class Watched:
    """Stands in for a built-in function that raises no audit event. Like one, it does not bind as a method."""

    def __init__(self, function: Callable[..., Any], before: Callable[..., None]) -> None:
        self.__wrapped__, self.__name__, self._before = function, function.__name__, before

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        self._before(*args, **keywords)
        return self.__wrapped__(*args, **keywords)


def replace(module: object, name: str, replacement: Callable[..., Any]) -> None:
    """Replaces a function, also where `os` lists what each of its functions supports."""
    original = getattr(module, name)
    setattr(module, name, replacement)
    for able in (os.supports_dir_fd, os.supports_fd, os.supports_follow_symlinks, os.supports_effective_ids):
        if original in able:
            able.add(replacement)
    # Python 3.10's pathlib keeps its own references.
    accessor = getattr(sys.modules.get("pathlib"), "_NormalAccessor", None)
    if getattr(accessor, name, None) is original:
        setattr(accessor, name, staticmethod(replacement))


def _note_link(path: object = None, *_: object, dir_fd: int | None = None, **__: object) -> None:
    note_path(path, dir_fd, _statted)


def _is_incurious(frame: FrameType | None) -> bool:
    while frame and (places.is_library(file := frame.f_code.co_filename) or file.startswith("<frozen ")):
        if frame.f_code.co_name in _INCURIOUS:
            return True
        frame = frame.f_back
    return False


def _note_stat(path: object = None, *_: object, dir_fd: int | None = None, **__: object) -> None:
    if is_own_work():
        return
    if isinstance(path, int):
        try:
            path = places.absolute(path)
        except OSError:
            return  # The call itself is about to say that it is not open.
        if not path.startswith("/") or places.within(path, "/dev"):
            return
    note_path(path, dir_fd, _statted if _is_incurious(sys._getframe(2)) else _examined)


def _watch_entries() -> None:
    entries: Any = os.DirEntry
    plain_stat = entries.stat

    def stat(entry: os.DirEntry[str], *, follow_symlinks: bool = True) -> object:
        if entry.path != entry.name:
            note_path(entry.path, into=_examined)
        elif not is_own_work():
            mark_volatile()  # It was listed through a descriptor, so its folder is not known.
        return plain_stat(entry, follow_symlinks=follow_symlinks)

    try:
        entries.stat = stat
    except TypeError:
        replace(os, "scandir", Watched(os.scandir, _note_unlistable))


def _note_unlistable(*_: object, **__: object) -> None:
    if not is_own_work():
        mark_volatile()


def _watch_environment() -> None:
    environ: Any = type(os.environ)
    get, iterate, count = environ.__getitem__, environ.__iter__, environ.__len__

    def get_noted(self: object, key: object) -> object:
        if isinstance(key, str | bytes) and not is_own_work():
            _variables.add(os.fsdecode(key))
        return get(self, key)

    def whole(method: Callable[[object], object]) -> Callable[[object], object]:
        def noted(self: object) -> object:
            _flags["all_variables"] |= not is_own_work()
            return method(self)

        return noted

    environ.__getitem__, environ.__iter__, environ.__len__ = get_noted, whole(iterate), whole(count)
    environ.__repr__ = whole(environ.__repr__)


def _watch_sources() -> None:
    loader: Any = SourceFileLoader
    cached_code = loader.get_code

    def get_code(self: SourceFileLoader, name: str) -> CodeType | None:
        path = self.get_filename(name)
        _read.add(places.absolute(path))
        if places.is_users(path):
            # Bytecode is matched to its source by size and whole seconds, which a quick edit defeats.
            source = self.get_data(path)
            known = known_code.get(path)
            if known is None or known[0] != source:
                known = new_code[path] = (source, self.source_to_code(source, path))
            return known[1]
        folder, prefix = os.path.dirname(path), sys.pycache_prefix
        with OwnWork():
            # A new `__pycache__` among the installed packages would look like a change to them.
            if folder.endswith("-packages") and not os.path.isdir(f"{folder}/__pycache__"):
                sys.pycache_prefix = f"{places.ENGINE_CACHE}/bytecode"
            try:
                code: CodeType | None = cached_code(self, name)
            finally:
                sys.pycache_prefix = prefix
        if code and places.is_package(path):
            clocks.watch(name, code, _note_clock)
        return code

    loader.get_code = get_code


def install() -> None:
    for name in ("stat", "lstat", "fstat", "access"):
        replace(os, name, Watched(getattr(os, name), _note_stat))
    replace(os, "readlink", Watched(os.readlink, _note_link))
    replace(os, "statvfs", Watched(os.statvfs, _note_unlistable))
    _watch_entries()
    _watch_environment()
    _watch_sources()


def module_files() -> Iterator[tuple[str, Any]]:
    """Each loaded module that has a file. Lazy modules are not woken."""
    for module in list(sys.modules.values()):
        if issubclass(type(module), type(sys)):
            file = object.__getattribute__(module, "__dict__").get("__file__")
            if isinstance(file, str):
                yield file, module


def _search_path() -> Iterator[str]:
    for entry in sys.path:
        if isinstance(entry, str):
            folder = os.path.abspath(entry)
            yield folder
            if places.is_package(folder) and os.path.isdir(folder):
                yield from (f"{folder}/{name}" for name in os.listdir(folder) if name.endswith(".pth"))


def _is_nameable(name: str) -> bool:
    """Whether the system could have a file or a variable of that name."""
    return "\0" not in name and len(name) < 4096


def _dependencies(found: set[str], ours: tuple[str, ...]) -> set[str]:
    paths = {path if "/.." in path else os.path.normpath(path) for path in found if _is_nameable(path)}
    return {path for path in paths if not (places.is_library(path) or places.within(path, *ours))}


def report() -> Json:
    clocks.next_claim()
    ours = (places.RUNNER, places.SCRATCH, places.ENGINE_CACHE)
    # Resolving a path looks at each folder above it. What else those hold is no dependency.
    anchors = (*ours, places.ROOT, places.LIBRARY, sys.prefix)
    with OwnWork():
        found = {*_read, *_search_path(), *(places.absolute(file) for file, _ in module_files())}
        found.update(path for path in list(_statted) if not any(places.within(at, path) for at in anchors))
    paths, examined = _dependencies(found, ours), _dependencies(set(_examined), ours)
    variables = sorted(filter(_is_nameable, list(_variables)))
    spelt = "".join([*paths, *examined, *variables])
    if spelt.encode(errors="replace").decode() != spelt:
        mark_volatile()
    return {"paths": sorted({*paths, sys.executable}), "examined": sorted(examined), "variables": variables, **_flags}
