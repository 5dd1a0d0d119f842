"""Leaves a copy of the process waiting at each checkpoint on the way to collected tests, and forks one for each run.

The copy that got furthest reads claimant's orders. It passes back to the one before it any order for which it has
already run too much. A run's fork returns from `checkpoint`, and goes on from there with `trial` set.
"""

from __future__ import annotations

import gc
import os
import re
import sys
import warnings
from contextlib import suppress
from importlib import import_module

from claimant_runner import channel

from . import residue, swap, watched
from .trials import Survey, Trial, running

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import TextIO

    from claimant_runner.channel import Json

COLLECTED = "collected"

trial: Trial | None = None
_earlier: TextIO | None = None
_residue: object = None


class Unforkable(KeyboardInterrupt):
    """Ends the way to the next checkpoint. Frameworks clean up after an interrupt, and do not take it for a failure."""


def checkpoint(name: str, is_forkable: bool = True) -> None:
    global _earlier, _residue
    if trial:
        trial.pass_checkpoint(name)
        return
    if _earlier and not (is_forkable and residue.measure() == _residue):
        raise Unforkable
    sys.stdout.flush()
    sys.stderr.flush()
    gc.freeze()
    if name == COLLECTED:
        _serve(name, _orders_of_claimant())
        return
    reading, writing = os.pipe()
    if later := _fork():
        os.close(writing)
        _serve(name, _orders_of_later(reading, later))
    else:
        os.close(reading)
        if _earlier:
            _earlier.close()
        _earlier = open(writing, "w", encoding="utf-8", buffering=1)  # noqa: SIM115
        _residue = residue.measure()
        channel.send({"started": {"group": os.getpid(), "is_collected": False}})


def _fork() -> int:
    """The child leads a process group, so that claimant can kill all that it starts."""
    # A fork seeds `random` anew, which would undo a seed that the project has set.
    random = sys.modules.get("random")
    state = random and random.getstate()
    child = os.fork()
    if not child:
        os.setpgid(0, 0)
        channel.take_over()
        if random:
            random.setstate(state)
    return child


def _orders_of_claimant() -> Iterator[str]:
    channel.send("ready")
    while True:
        yield channel.receive()


def _orders_of_later(pipe: int, later: int) -> Iterator[str]:
    with open(pipe, encoding="utf-8", newline="\n") as orders:
        while (line := orders.readline().strip()) not in ("", "gave up"):
            yield line
    os.waitpid(later, 0)
    channel.send({"ended": None})
    yield from _orders_of_claimant()


def give_up() -> None:
    """Leaves the orders to the checkpoint before. A process that the project has forked may hold the pipe open."""
    print("gave up", file=_earlier)


def _serve(name: str, orders: Iterator[str]) -> None:
    """Returns only in a run's fork."""
    global trial
    hints: Json = {}
    is_warm = False
    for line in orders:
        order = channel.parse(line)
        hints = order.get("hints", hints)
        swaps = None if "hints" in order else _swaps(order, hints.get("ran_before", {}).get(name))
        if swaps is None:
            if _earlier:
                print(line, file=_earlier)
            continue
        if hints and not is_warm:
            _warm(hints)
            is_warm = True
        change = order.get("run", {}).get("change")
        # Compiling is twice as fast here as in a fork, which must first copy each page that it writes to.
        error = watched.precompile(change["file"]) if change and not swaps else None
        running.clear()
        if child := _fork():
            os.waitpid(child, 0)
            channel.send({"ended": running.read()})
            continue
        channel.send({"started": {"group": os.getpid(), "is_collected": name == COLLECTED}})
        if "survey" in order:
            trial = Survey(**order["survey"])
        else:
            trial = Trial(**order["run"], hints=hints, is_collected=name == COLLECTED)
            trial.apply(swaps, error)
        return


def _swaps(order: Json, ran: Json) -> swap.Swaps | None:
    """What a fork of this process must swap to carry out the order. None if it cannot."""
    if "survey" in order:
        return None if watched.loaded else []
    change = order["run"]["change"]
    if not change or change["file"] not in watched.loaded:
        return []
    if change["is_shared"] and ran is None:
        return None
    spoilt = set(ran.get(change["file"], ())) if change["is_shared"] else set()
    return swap.plan(change["file"], change["span"]["line"], change["span"]["end_line"], spoilt)


def _warm(hints: Json) -> None:
    """Does once what each run would do again, unless it warns: a test may expect the warning."""
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        for module in hints["modules"]:
            with suppress(Exception):
                import_module(module)
        for pattern, flags in hints["patterns"]:
            with suppress(Exception):
                re.compile(pattern, flags)
    gc.freeze()
