"""Takes a test framework through its checkpoints."""

from __future__ import annotations

import os
import sys
from importlib import import_module
from importlib.util import find_spec

from claimant_runner import channel

from . import forks, stage, watched

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn


def serve() -> NoReturn:
    setup = channel.parse(channel.receive())
    stage.enter()
    watched.watch(setup["watched"])
    if find_spec(setup["framework"]) is None:
        sys.exit(f"{setup['framework']} is not installed; install it, or activate the project's environment")
    forks.checkpoint("bare")
    try:
        import_module(f".under_{setup['framework']}", __package__).run(setup["selection"])
    except BaseException as error:
        if forks.trial:
            forks.trial.break_off(setup["framework"], forks.trial.explain(error))
    sys.stdout.flush()
    if forks.trial:
        forks.trial.finish()
    forks.give_up()
    os._exit(0)
