"""Has a Python process that a test starts load the project from the copy, as the test itself does."""

import os
import sys

_HERE = os.path.dirname(__file__)
sys.path[:] = [entry for entry in sys.path if entry != _HERE]

if "CLAIMANT_STAGE" in os.environ and sys.version_info >= (3, 10):
    sys.path.insert(0, os.path.dirname(os.path.dirname(_HERE)))
    from claimant_tester import stage

    del sys.path[0]
    stage.enter_from_subprocess()

# This module hides the environment's own.
_this = sys.modules.pop(__name__)
try:
    __import__(__name__)
except ImportError:
    sys.modules[__name__] = _this
