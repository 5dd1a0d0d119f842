"""Makes calls: a batch of them for a `call` request, or the one that a recipe holds."""

from __future__ import annotations

from time import monotonic

from . import awaiting, channel, clocks, failures, loading, operators, places, process, reach
from .decode import decode, decode_all
from .encode import MAX_SAFE_INTEGER, Encoder, ResultEncoder, is_handle

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .channel import Json

_SHORT_TEXT = 10_000


def callable_of(found: loading.Found) -> Any:
    """A property is called like a method, with its receiver."""
    if found.is_property():
        return lambda receiver: found.value.__get__(receiver, type(receiver))
    return found.value


class Site:
    """A call without its arguments. `run` takes them all by position."""

    def __init__(self, site: Json) -> None:
        ((self._kind, self._target),) = site["callee"].items()
        self._keywords: list[str] = site.get("keywords", [])
        self._after: int | None = site.get("after")
        self._function = self._resolve()
        self.run = self._run if self._keywords or self._after is not None else self._function
        # An object that is asked for as such stays one, even if it could be iterated or awaited.
        self.keeps = self._kind == "constant" or self._after is not None or self._constructs()

    def _resolve(self) -> Callable[..., Any]:
        target = self._target
        if self._kind == "function":
            return callable_of(loading.find(target))  # type: ignore[no-any-return]
        if self._kind == "constant":
            return lambda: loading.find(target).value
        if self._kind == "method":
            return lambda receiver, /, *args, **keywords: getattr(receiver, target)(*args, **keywords)
        if self._kind == "attribute":
            return lambda receiver: getattr(receiver, target)
        return operators.named(target)

    def _constructs(self) -> bool:
        if not isinstance(self._function, type):
            return (self._kind, self._target) == ("operator", "rebuild")
        return not places.is_library(loading.file_of(self._function) or places.LIBRARY)

    def _split(self, args: Any) -> tuple[Any, dict[str, Any]]:
        count = len(args) - len(self._keywords)
        return args[:count], dict(zip(self._keywords, args[count:], strict=True))

    def _run(self, *args: Any) -> Any:
        positional, keywords = self._split(args)
        result = self._function(*positional, **keywords)
        if self._after is None:
            return result
        result = awaiting.resolved(result)
        if hasattr(result, "gi_frame") or hasattr(result, "ag_frame"):
            Encoder().encode(result)  # A generator's body has not run until it is drained.
        return args[self._after]

    def encode(self, result: object, encoder: Encoder | None = None) -> Json:
        process.restore_stack()
        encoder = encoder or ResultEncoder(drains=not self.keeps)
        return encoder.encode(result if self.keeps else awaiting.resolved(result))

    def failure(self, error: BaseException, args: Any, *, trace: bool) -> Json:
        process.restore_stack()
        binding = False
        if type(error) is TypeError and self._kind in ("function", "method"):
            positional, keywords = self._split(args)
            function: Any = self._function
            if self._kind == "method":
                function, positional = getattr(positional[0], self._target, None), positional[1:]
            binding = failures.is_binding(error, function, positional, keywords)
        return failures.failure(error, trace=trace, binding=binding)


_recipe_sites: dict[str, Site] = {}


class Replay:
    """One run of a recipe, and the handles in its result."""

    def __init__(self, recipe: Json) -> None:
        key = channel.spell(recipe["site"])
        if key not in _recipe_sites:
            _recipe_sites[key] = Site(recipe["site"])
        self._site = _recipe_sites[key]
        result = self._site.run(*map(decode, recipe["args"]))
        self._result = result if self._site.keeps else awaiting.resolved(result)
        self._met: list[object] | None = None
        self.taken: set[int] = set()

    def take(self, nth: int) -> object:
        self.taken.add(nth)
        if nth == 0 and is_handle(self._result):
            return self._result
        if self._met is None:
            encoder = ResultEncoder(drains=not self._site.keeps)
            self._site.encode(self._result, encoder)
            self._met = encoder.met
        if nth < len(self._met):
            return self._met[nth]
        if nth == 0 and self._site.keeps:
            return self._result
        raise LookupError("the call that gave this object gave something else when it was repeated")


def call(request: Json, *, built: bool) -> Json:
    """`built` says that the inputs are Python values already."""
    inputs, trace = request["inputs"], request["trace"]
    try:
        site = Site(request["site"])
    except BaseException as error:
        cause = failures.settled(error)
        return {"values": [None] * len(inputs), "failures": [[index, cause] for index in range(len(inputs))]}
    process.settle()
    values: list[Json] = []
    failed: dict[int, Json] = {}
    reach.count(values)
    clocks.before_calls()
    # This loop is the runner's speed: it reads locals, and common results skip the encoder.
    run, append, incidents, now = site.run, values.append, process.incidents, monotonic
    lowest, highest = -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER
    due = channel.start_clock()
    for args in inputs:
        try:
            result = run(*args) if built else run(*(args := decode_all(args, trace=trace)))
            cls = type(result)
            if (
                (cls is int and lowest <= result <= highest)
                or (cls is str and result.isascii() and len(result) < _SHORT_TEXT)
                or cls is bool
                or (cls is float and result - result == 0)
                or result is None
            ):
                append(result)
            else:
                append(site.encode(result))
        except BaseException as error:
            failed[len(values)] = site.failure(error, args, trace=trace)
            append(None)
        if incidents and (refused := process.settle()):
            failed[len(values) - 1], values[-1] = {"refused": refused}, None
        if now() > due:
            due = channel.progress()
    return {"values": values, "failures": list(failed.items())}
