"""Turns annotations into domains. Types are told by name, so that no module is imported to compare with."""

from __future__ import annotations

import sys

from . import constraints, failures, handles, loading, places, recipes, signatures
from .encode import Encoder
from .signatures import NOTHING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .channel import Json

_UNROLLED = 3
_MAX_LEVELS = 8
_MAX_TYPES = 3000
_MAX_DEPTH = 22


def _ints(low: int, high: int | None = None) -> Json:
    return {"int": {"min": Encoder().encode(low)} | ({} if high is None else {"max": Encoder().encode(high)})}


def _flavored(flavor: str, domain: Json) -> Json:
    return {"as": {"flavor": flavor, "domain": domain}}


_LEAVES: dict[str, Json] = {
    "builtins.NoneType": {"literals": [None]},
    "builtins.bool": {"literals": [False, True]},
    "builtins.int": {"int": {}},
    "builtins.float": {"float": {}},
    "builtins.complex": "complex",
    "builtins.str": {"str": {}},
    "typing.LiteralString": {"str": {}},
    "builtins.bytes": {"bytes": {}},
    "builtins.bytearray": _flavored("bytearray", {"bytes": {}}),
    "decimal.Decimal": {"decimal": {}},
    "datetime.date": {"date": {}},
    "datetime.datetime": {"datetime": {}},
    "datetime.timedelta": {"timedelta": {}},
    "pydantic.types.NaiveDatetime": {"datetime": {}},
    "pydantic.types.AwareDatetime": {"datetime": {"aware": True}},
}
# The kind of domain, and its flavor.
_COLLECTIONS: dict[str, tuple[str, str | None]] = {
    "builtins.list": ("list", None),
    "builtins.set": ("set", None),
    "builtins.frozenset": ("set", "frozenset"),
    "builtins.dict": ("dict", None),
    "collections.deque": ("list", "deque"),
    "collections.OrderedDict": ("dict", "OrderedDict"),
    "collections.Counter": ("dict", "Counter"),
    **{f"collections.abc.{name}": ("list", None) for name in ("Sequence", "MutableSequence", "Reversible")},
    **{f"collections.abc.{name}": ("list", None) for name in ("Iterable", "Collection")},
    **{f"collections.abc.{name}": ("list", "iterator") for name in ("Iterator", "Generator")},
    **{f"collections.abc.{name}": ("set", None) for name in ("Set", "MutableSet")},
    **{f"collections.abc.{name}": ("dict", None) for name in ("Mapping", "MutableMapping")},
}
_PATH = {"path": {"str": {"alphabet": [[1, 0xD7FF], [0xE000, 0x10FFFF]]}}}
# The library's classes have no annotations. These are the arguments that build them.
_CONSTRUCTORS: dict[str, tuple[str, dict[str, Json]]] = {
    "uuid.UUID": ("keyword", {"int": _ints(0, 2**128 - 1)}),
    "fractions.Fraction": ("positional", {"numerator": {"int": {}}, "denominator": _ints(1)}),
    "datetime.time": (
        "positional",
        {"hour": _ints(0, 23), "minute": _ints(0, 59), "second": _ints(0, 59), "microsecond": _ints(0, 999_999)},
    ),
    **{f"pathlib.{name}": ("positional", _PATH) for name in ("Path", "PurePath", "PurePosixPath")},
}
_QUALIFIERS = ("typing.Final", "typing.Required", "typing.NotRequired", "typing.ReadOnly")


def _name(thing: object) -> str:
    name = getattr(thing, "__qualname__", None) or getattr(thing, "_name", None)
    module = str(getattr(thing, "__module__", ""))
    return f"{module.replace('typing_extensions', 'typing').removesuffix('._local')}.{name}"


def _unresolved(annotation: object) -> Json:
    if isinstance(annotation, type) and not hasattr(annotation, "__origin__"):
        return {"unresolved": annotation.__qualname__}
    return {"unresolved": annotation if isinstance(annotation, str) else repr(annotation).replace("typing.", "")}


def is_type(value: object) -> bool:
    """Whether it is an annotation other than a class."""
    kind = _name(type(value))
    return kind.startswith("typing.") or kind in ("types.GenericAlias", "types.UnionType")


def _default(value: object) -> list[Json] | None:
    """None if no copy could stand in for it, as with a sentinel."""
    encoder = recipes.SelfContained()
    try:
        spelt = encoder.encode(value, 60)
    except (recipes.NoRecipe, failures.Failed):
        return None
    unique = (each for each in encoder.met if handles.shape(type(each)).equality == "identity")
    return [spelt] if all(map(loading.symbol_of, unique)) else None


def _scalars(scalar: Any) -> Json:
    """The values of one of numpy's scalar types."""
    import numpy

    kind = numpy.dtype(scalar).kind
    if kind in "iu":
        return _ints(int(numpy.iinfo(scalar).min), int(numpy.iinfo(scalar).max))
    if kind == "f" and numpy.dtype(scalar).itemsize < 8:
        largest = float(numpy.finfo(scalar).max)
        return {"float": {"bounds": {"min": -largest, "max": largest}}}
    return {"f": {"float": {}}, "b": _LEAVES["builtins.bool"], "c": "complex"}[kind]


class _TooManyTypes(BaseException):
    """The domain has to be cut off sooner."""


class Resolver:
    """Resolves annotations, following named types at most `levels` deep."""

    def __init__(self, levels: int, receiver: type | None) -> None:
        self._levels, self._receiver = levels, receiver
        self._open: list[object] = []
        self._bound: dict[object, Json] = {}
        self._count = self._depth = 0
        # Inside a pydantic model the constructor rejects what a constraint that we cannot express would.
        self._validated = False

    def domain(self, annotation: Any, scope: dict[str, Any]) -> Json:
        self._count += 1
        if self._count > _MAX_TYPES and self._levels > 1:
            raise _TooManyTypes
        self._depth += 1
        try:
            return self._resolve(annotation, scope) if self._depth < 3 * _MAX_DEPTH else _unresolved(annotation)
        except Exception:
            # An annotation is the user's code, which may raise anything. It spoils only itself.
            return _unresolved(annotation)
        finally:
            self._depth -= 1

    def parameter(self, parameter: signatures.Parameter) -> Json:
        spelt: Json = {"name": parameter.name, "passing": parameter.passing, "optional": parameter.optional}
        if parameter.annotation is not NOTHING:
            spelt["domain"] = self.domain(parameter.annotation, parameter.scope)
        if parameter.default is not NOTHING:
            spelt["default"] = _default(parameter.default)
        return spelt

    def _resolve(self, annotation: Any, scope: dict[str, Any]) -> Json:
        kind = _name(type(annotation))
        if annotation is None:
            return _LEAVES["builtins.NoneType"]
        if isinstance(annotation, str):
            value = signatures.evaluate(annotation, scope)
            # An alias can only refer to itself through a string.
            is_alias = annotation.isidentifier() and is_type(value) and hasattr(value, "__args__")
            return self._enter(value, lambda: self.domain(value, scope)) if is_alias else self.domain(value, scope)
        if kind.endswith(".ForwardRef"):
            return self.domain(annotation.__forward_arg__, scope)
        if kind == "dataclasses.InitVar":
            return self.domain(annotation.type, scope)
        if kind == "typing.NewType":
            return self.domain(annotation.__supertype__, signatures.scope_of(annotation))
        if kind == "typing.TypeVar":
            return self._variable(annotation, scope)
        if kind == "typing._AnnotatedAlias":
            return self._constrained(annotation, scope)
        if kind in ("types.UnionType", "typing.Union"):
            return {"union": [self.domain(member, scope) for member in annotation.__args__]}
        if is_type(annotation) and hasattr(annotation, "__origin__"):
            return self._applied(annotation.__origin__, getattr(annotation, "__args__", None), scope)
        return self._applied(annotation, None, scope)

    def _variable(self, variable: Any, scope: dict[str, Any]) -> Json:
        if variable in self._bound:
            return self._bound[variable]
        if variable.__bound__ is not None:
            return self.domain(variable.__bound__, signatures.scope_of(variable) | scope)
        # The parameters that share a constrained variable must agree, which independent domains cannot say.
        return {"unresolved": variable.__name__}

    def _constrained(self, annotation: Any, scope: dict[str, Any]) -> Json:
        domain = self.domain(annotation.__origin__, scope)
        for rule, limit in constraints.rules(annotation.__metadata__):
            try:
                domain = constraints.narrow(domain, rule, limit)
            except constraints.Inexpressible:
                if not self._validated:
                    raise
        return domain

    def _applied(self, origin: Any, args: tuple[Any, ...] | None, scope: dict[str, Any]) -> Json:
        """A type with its arguments, if it has any."""
        name = _name(origin)
        if name in _LEAVES:
            return _LEAVES[name]
        if name == "typing.Self" and self._receiver:
            return self.domain(self._receiver, scope)
        if name == "typing.Literal" and args:
            return {"literals": list(map(recipes.self_contained, args))}
        if name == "numpy.ndarray" and args:
            return self._array(*args)
        if isinstance(origin, type) and handles.descends(origin, "numpy", "generic"):
            return _flavored(name, _scalars(origin))
        if name.startswith("numpy.") and getattr(origin, "__name__", None) == "NDArray" and args:
            return self._array(None, args[0])
        items = [self.domain(arg, scope) for arg in args or () if arg is not ... and arg != ()]
        if name == "typing.Union":
            return {"union": items}
        if name in _QUALIFIERS:
            return items[0]
        if name == "builtins.tuple":
            if args is None or ... in args:
                return {"sequence": {"item": items[0] if items else {"unresolved": "Any"}}}
            return {"tuple": items}
        if name in _COLLECTIONS:
            return self._collection(*_COLLECTIONS[name], items)
        if isinstance(origin, type) and handles.descends(origin, "enum", "Enum"):
            return self._enum(origin)
        if not isinstance(origin, type) and _name(type(origin)) != "typing.TypeAliasType":
            return _unresolved(origin)
        return self._enter(origin, lambda: self._named(origin, items))

    def _collection(self, kind: str, flavor: str | None, items: list[Json]) -> Json:
        first, second, *_ = items + 2 * [{"unresolved": "Any"}]
        if flavor == "Counter":
            second = {"int": {}}
        domain = {kind: {"key": first, "value": second} if kind == "dict" else {"item": first}}
        return _flavored(flavor, domain) if flavor else domain

    def _array(self, shape: Any, dtype: Any) -> Json:
        import numpy

        (scalar,) = getattr(dtype, "__args__", (dtype,))
        sizes = getattr(shape, "__args__", (...,))
        fixed: list[Any] = [getattr(size, "__args__", ()) for size in ((int,) if ... in sizes else sizes)]
        lengths = [{"min": size[0], "max": size[0]} if len(size) == 1 else {} for size in fixed]
        return {"array": {"item": _scalars(scalar), "shape": lengths, "dtype": numpy.dtype(scalar).name}}

    def _enter(self, named: object, resolve: Callable[[], Json]) -> Json:
        repeats = sum(each is named for each in self._open)
        if repeats >= _UNROLLED or (repeats and self._depth > _MAX_DEPTH):
            return {"union": []}
        if len(self._open) >= self._levels:
            is_recursive = repeats or len(set(map(id, self._open))) < len(self._open) or self._levels < _MAX_LEVELS
            return {"union": []} if is_recursive else _unresolved(named)
        before = self._bound, self._validated, self._receiver
        self._open.append(named)
        try:
            return resolve()
        finally:
            self._open.pop()
            self._bound, self._validated, self._receiver = before

    def _named(self, named: Any, arguments: list[Json]) -> Json:
        """An alias or a class."""
        self._bound = dict(zip(getattr(named, "__parameters__", ()), arguments, strict=False)) if arguments else {}
        if not isinstance(named, type):
            return self.domain(named.__value__, signatures.scope_of(named))
        self._receiver = named
        if issubclass(named, dict) and hasattr(named, "__required_keys__"):
            return self._record(named)
        return self._instance(named)

    def _enum(self, cls: Any) -> Json:
        members = list({id(member): member for member in cls.__members__.values()}.values())
        if handles.descends(cls, "enum", "Flag"):
            # Every combination of flags is a value too.
            values = {0}
            for member in members:
                values |= {value | member.value for value in values}
                if len(values) > 256:
                    return _unresolved(cls)
            members = [cls(value) for value in sorted(values)]
        return {"literals": list(map(recipes.self_contained, members))} if members else _unresolved(cls)

    def _record(self, cls: Any) -> Json:
        fields = []
        for name, annotation in signatures.annotations_of(cls).items():
            module = getattr(annotation, "__forward_module__", None)
            scope = getattr(sys.modules.get(module or ""), "__dict__", {}) | signatures.scope_of(cls)
            # A qualifier inside a string is not seen by the class itself.
            written = annotation if isinstance(annotation, str) else getattr(annotation, "__forward_arg__", "")
            optional = "NotRequired[" in written or (name not in cls.__required_keys__ and "Required[" not in written)
            fields.append({"name": name, "optional": optional, "domain": self.domain(annotation, scope)})
        return {"record": fields}

    def _instance(self, cls: type) -> Json:
        symbol = loading.symbol_of(cls)
        is_abstract = getattr(cls, "_is_protocol", False) or getattr(cls, "__abstractmethods__", None)
        if symbol is None or is_abstract or cls.__module__.startswith("hypothesis."):
            return _unresolved(cls)
        if "file" not in symbol and _name(cls) in _CONSTRUCTORS:
            passing, domains = _CONSTRUCTORS[_name(cls)]
            symbol["module"] = _name(cls).rpartition(".")[0]
            parameters = [{"name": name, "passing": passing, "domain": each} for name, each in domains.items()]
        else:
            declared = signatures.constructor_of(cls)
            if declared is None or places.is_library(loading.file_of(cls) or places.LIBRARY):
                return _unresolved(cls)
            self._validated = hasattr(cls, "__pydantic_validator__")
            parameters = list(map(self.parameter, declared))
        return {"instance": {"class": symbol, "types": failures.type_names(cls), "parameters": parameters}}


def resolving(work: Callable[[Resolver], Json], receiver: type | None = None) -> Json:
    """Does the work with types followed as deep as a domain of moderate size allows."""
    levels = _MAX_LEVELS
    while True:
        try:
            return work(Resolver(levels, receiver))
        except _TooManyTypes:
            levels -= 1
