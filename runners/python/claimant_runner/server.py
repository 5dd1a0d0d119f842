"""Answers claimant's requests, one at a time."""

from __future__ import annotations

import os
import sys
from importlib.machinery import PathFinder

from . import calls, channel, decode, failures, guard, loading, observe, places, process, reach

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .channel import Json

_CONTRACT = 1


def _engine() -> Json:
    """Hypothesis and its version, if it is installed. Importing it would take half a second."""
    spec = PathFinder.find_spec("hypothesis")
    if spec is None or spec.origin is None:
        return None
    for entry in sorted(os.listdir(os.path.dirname(os.path.dirname(spec.origin)))):
        stem, ending = os.path.splitext(entry)
        name, _, version = stem.partition("-")
        if name == "hypothesis" and version and ending in (".dist-info", ".egg-info"):
            return {"name": name, "version": version.partition("-")[0]}
    from importlib import metadata

    found = next(iter(metadata.distributions(name="hypothesis")), None)
    return found and {"name": "hypothesis", "version": found.version}


def _hello(setup: Json) -> Json:
    places.ROOT, places.SCRATCH = os.path.realpath(setup["root"]), os.path.realpath(setup["scratch"])
    hello = {
        "contract": _CONTRACT,
        "language": "python",
        "interpreter": f"Python {sys.version.split()[0]}",
        "engine": _engine(),
        "grammars": ["python-hypothesis", "python-expression"],
        "capabilities": ["watch"],
    }
    process.prepare()
    observe.install()
    guard.install(allow_effects=setup["allow_effects"])
    return hello


def _reset() -> bool:
    with observe.OwnWork():
        from .renewal import reset

        return reset()


def _answer(kind: str, body: Json) -> Json:
    if kind == "hello":
        return {"hello": _hello(body)}
    if kind == "call":
        return {"results": calls.call(body, built=False)}
    if kind in ("watch", "reach"):
        return {"reach": (reach.watch if kind == "watch" else reach.report)(**body)}
    if kind == "observe":
        return {"observed": observe.report()}
    if kind == "foresee":
        return "ready"  # pytest runs in this process, and starts again at little cost.
    if kind == "reset":
        return {"reset": _reset()}
    if kind == "describe":
        from .describe import describe

        return describe(body)
    if kind == "inspect":
        from .referents import inspect

        return {"inspected": inspect(body)}
    if kind == "exports":
        from .describe import exports

        return exports(body)
    if kind in ("draw", "find"):
        with observe.OwnWork():
            from . import draws

        return {"drawn": (draws.draw if kind == "draw" else draws.find)(**body)}
    if kind == "probe":
        from .probe import probe

        return {"probed": probe(body)}
    raise NotImplementedError(f"the Python runner does not answer `{kind}`")


def _reply(line: str) -> Json:
    if line.startswith('{"call"'):
        try:
            request = decode.parse_plain(line)
        except Exception:
            request = None  # Its arguments are built one call at a time, so that each can fail alone.
        if request:
            return {"results": calls.call(request["call"], built=True)}
    request = channel.parse(line)
    ((kind, body),) = [(request, None)] if isinstance(request, str) else request.items()
    channel.start_clock()
    reply = _answer(kind, body)
    refused = process.settle()
    is_spoilt = refused and kind in ("describe", "exports", "draw", "find")
    return {"failed": {"refused": refused}} if is_spoilt else reply


def serve(source_roots: list[str]) -> None:
    loading.source_roots = source_roots
    while True:
        line = channel.receive()
        try:
            reply = _reply(line)
        except BaseException as error:
            reply = {"failed": failures.settled(error)}
        process.settle()
        channel.send(reply)
