"""Leads every import of the project to the copy, whether it is installed as editable, as a package, or not at all."""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder

from claimant_runner import places
from claimant_runner.relocation import Relocation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from types import ModuleType

ORIGINAL, COPY, TEMPORARY, *SOURCE_ROOTS = os.environ["CLAIMANT_STAGE"].split("\n")
# It exists once the project's code has started another Python.
SUBPROCESS_MARK = os.path.join(TEMPORARY, "claimant-subprocess")


class _Staged(Relocation):
    """The copy lacks what a build generates, such as an extension module. That is taken from where it is."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        try:
            spec = super().find_spec(name, path, target)
        except ModuleNotFoundError:
            return None
        staged = [folder for folder in path or () if places.within(folder, COPY)]
        if spec or not staged:
            return spec
        package = name.split(".")[:-1]
        installed = [os.path.join(entry, *package) for entry in sys.path if places.is_package(entry)]
        return PathFinder.find_spec(name, [ORIGINAL + folder.removeprefix(COPY) for folder in staged] + installed)


def _relocate() -> None:
    packages = next((at for at, entry in enumerate(sys.path) if places.is_package(entry)), len(sys.path))
    sys.path[packages:packages] = SOURCE_ROOTS
    _Staged(ORIGINAL, COPY).install()


def enter() -> None:
    """Sets up the import path as `python -m` does."""
    sys.path[0] = places.ROOT
    _relocate()
    site = os.path.join(os.path.dirname(__file__), "site")
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [site, os.environ.get("PYTHONPATH")]))


def enter_from_subprocess() -> None:
    os.close(os.open(SUBPROCESS_MARK, os.O_CREAT))
    _relocate()
