"""The files that may be changed, and which of them this process has run."""

from __future__ import annotations

import os
import sys
import warnings
from functools import cache
from importlib.machinery import SourceFileLoader
from types import CodeType

from claimant_runner import places

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_names: dict[str, str] = {}
# For each file that has run, its text at the time and the code of each run.
loaded: dict[str, tuple[bytes, list[CodeType]]] = {}


def watch(files: list[str]) -> None:
    _names.update((os.path.realpath(path(file)), file) for file in files)
    sys.addaudithook(_audit)


def path(file: str) -> str:
    return os.path.join(places.ROOT, file)


def read(file: str) -> bytes:
    # A test may have replaced `open`, but not the import system's own.
    return SourceFileLoader(file, file).get_data(path(file))


def precompile(file: str) -> str | None:
    """Why the file does not compile. If it does so without a warning, its bytecode is kept for the import."""
    with warnings.catch_warnings():
        try:
            warnings.simplefilter("error")
            SourceFileLoader(file, path(file)).get_code(file)
        except (SyntaxError, ValueError):
            warnings.simplefilter("ignore")
            try:
                compile(read(file), file, "exec", dont_inherit=True)
            except (SyntaxError, ValueError) as error:
                return str(error)
    return None


@cache
def name(filename: str) -> str | None:
    """The watched file that code with this `co_filename` comes from."""
    return None if places.is_installed(filename) else _names.get(os.path.realpath(filename))


def nested(code: CodeType) -> Iterator[CodeType]:
    """The code and all that is defined in it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested(constant)


def _audit(event: str, arguments: tuple[object, ...]) -> None:
    if event == "exec" and isinstance(code := arguments[0], CodeType) and (file := name(code.co_filename)):
        loaded.setdefault(file, (read(file), []))[1].append(code)
