"""Starts the runner. Its arguments are the project's source roots, or `--tests` to start the tester instead.

Every Python can parse this file, so that one which is too old is told so.
"""

import os
import sys

if sys.version_info < (3, 10):  # noqa: UP036
    sys.stderr.write("claimant needs Python 3.10 or later, but " + sys.executable + " is ")
    sys.stderr.write(sys.version.split()[0] + ". Activate a newer virtual environment.\n")
    sys.exit(2)

HERE = os.path.dirname(os.path.realpath(__file__))
sys.path[:] = [HERE] + [entry for entry in sys.path if entry != HERE]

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
