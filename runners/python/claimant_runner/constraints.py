"""Narrows a domain by the constraints of annotated-types and pydantic."""

from __future__ import annotations

import math

from .decode import decode
from .encode import Encoder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    from .channel import Json

_LIBRARIES = ("annotated_types", "pydantic")
_BOUNDS = {"ge": ("min", False), "gt": ("min", True), "le": ("max", False), "lt": ("max", True)}
_RULES = (*_BOUNDS, "min_length", "max_length", "pattern", "decimal_places", "multiple_of", "max_digits")
_TRANSFORMS = ("strip_whitespace", "to_upper", "to_lower")
# These say nothing of which values belong.
_REMARKS = (
    *("Strict", "AllowInfNan", "FailFast", "Tag", "Discriminator", "SkipValidation"),
    *("PlainSerializer", "WrapSerializer", "SerializeAsAny"),
    *("Unit", "Doc", "DocInfo", "Examples", "WithJsonSchema", "SkipJsonSchema"),
)


class Inexpressible(Exception):
    """No domain holds just the values that the constraint allows."""


def rules(metadata: Iterable[Any]) -> Iterator[tuple[str, Any]]:
    """Each constraint as a name and a limit. Other libraries' annotations are not constraints."""
    for item in metadata:
        cls = type(item)
        if not any(each.__module__.startswith(_LIBRARIES) for each in cls.__mro__) or cls.__name__ in _REMARKS:
            continue
        if cls.__name__ == "FieldInfo":
            yield from rules(item.metadata)
        elif getattr(item, "__is_annotated_types_grouped_metadata__", False):
            yield from rules(item)
        elif any(hasattr(item, name) for name in (*_RULES, "allow_inf_nan")):
            yield from ((name, getattr(item, name)) for name in _RULES if getattr(item, name, None) is not None)
            yield from ((name, True) for name in _TRANSFORMS if getattr(item, name, None))
        else:
            yield cls.__name__, item


def _bound(kind: str, bounds: Json, rule: str, limit: Any) -> Json:
    end, is_open = _BOUNDS[rule]
    if kind in ("int", "float") and limit == (-math.inf if end == "min" else math.inf):
        return bounds
    if kind == "int":
        nearest = math.ceil(limit) if end == "min" else math.floor(limit)
        step = (1 if end == "min" else -1) if is_open and nearest == limit else 0
        limit, is_open = nearest + step, False
    elif kind == "float":
        limit = float(limit)
    elif kind == "decimal":
        limit = decode({"decimal": str(limit)})
    elif kind not in Encoder().encode(limit):
        raise Inexpressible
    if end in bounds:
        known = decode(bounds[end])
        if (known > limit if end == "min" else known < limit) or (known == limit and not is_open):
            return bounds
    return {**bounds, end: Encoder().encode(limit), f"open_{end}": is_open}


def _length(length: Json, rule: str, limit: int) -> Json:
    end, tighter = ("min", max) if rule == "min_length" else ("max", min)
    return {**length, end: tighter(limit, length.get(end, limit))}


def _whole_match(pattern: Any) -> str:
    """pydantic searches for its pattern, while a domain's must match the whole string."""
    text: str = getattr(pattern, "pattern", pattern)
    if text.startswith("(?") and not text.startswith(("(?:", "(?P")):
        raise Inexpressible
    anchored = text.endswith("$") and not text.endswith("\\$")
    core = text.removeprefix("^")[: -1 if anchored else None]
    return f"{'' if text.startswith('^') else '.*'}(?:{core}){'' if anchored else '.*'}"


def narrow(domain: Json, rule: str, limit: Any) -> Json:
    if domain == {"literals": [None]} or "unresolved" in domain:
        return domain
    if isinstance(domain, str):
        raise Inexpressible
    ((kind, body),) = domain.items()
    is_length = rule in ("min_length", "max_length")
    if kind == "union":
        return {kind: [narrow(member, rule, limit) for member in body]}
    if kind == "as":
        return {kind: {**body, "domain": narrow(body["domain"], rule, limit)}}
    if rule in _BOUNDS and kind in ("int", "date", "timedelta"):
        return {kind: _bound(kind, body, rule, limit)}
    if rule in _BOUNDS and kind in ("float", "decimal", "datetime"):
        narrowed = {**body, "bounds": _bound(kind, body.get("bounds", {}), rule, limit)}
        return {kind: {**narrowed, "aware": True} if getattr(limit, "tzinfo", None) else narrowed}
    if is_length and kind == "bytes":
        return {kind: _length(body, rule, limit)}
    if is_length and kind in ("str", "list", "set", "sequence", "dict"):
        return {kind: {**body, "length": _length(body.get("length", {}), rule, limit)}}
    if rule == "pattern" and kind == "str" and "regex" not in body:
        return {kind: {**body, "regex": _whole_match(limit)}}
    if rule == "decimal_places" and kind == "decimal":
        return {kind: {**body, "places": limit}}
    raise Inexpressible
