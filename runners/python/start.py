"""Starts the runner. Its arguments are the project's source roots, or `--tests` to start the tester instead.

Every Python 3 can parse this file, so that one which is too old is told so.
"""

import os
import sys

if sys.version_info < (3, 10):  # noqa: UP036
    sys.stderr.write("claimant needs Python 3.10 or later, but " + sys.executable + " is ")
    sys.stderr.write(sys.version.split()[0] + ". Activate a newer virtual environment.\n")
    sys.exit(2)

from importlib.machinery import FileFinder, SourceFileLoader

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import CodeType


class OwnLoader(SourceFileLoader):
    """The runner's bytecode is in a cache, and damage to that must only cost time."""

    def get_code(self, fullname: str) -> "CodeType | None":
        try:
            return super().get_code(fullname)
        except (EOFError, TypeError, ValueError):
            return self.source_to_code(self.get_data(self.path), self.path)


HERE = os.path.dirname(os.path.realpath(__file__))
sys.path[:] = [HERE] + [entry for entry in sys.path if entry != HERE]
for folder in HERE, os.path.join(HERE, "claimant_runner"), os.path.join(HERE, "claimant_tester"):
    sys.path_importer_cache[folder] = FileFinder(folder, (OwnLoader, [".py"]))

if sys.argv[1:] == ["--tests"]:
    from claimant_tester import main

    main.serve()

from claimant_runner import imports

del sys.path[0]
imports.protect_library()

from claimant_runner import server

if "CLAIMANT_COPY" in os.environ:
    from claimant_runner.relocation import Relocation

    Relocation(os.environ.pop("CLAIMANT_PRESENT"), os.environ.pop("CLAIMANT_COPY")).install()

roots, sys.argv[1:] = sys.argv[1:], []
server.serve(roots)
