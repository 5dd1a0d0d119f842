"""Tests that are only a function, its parameters and plain fixtures. They need none of pytest's machinery."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Generator
from contextlib import ExitStack
from functools import cache
from itertools import product
from types import SimpleNamespace
from typing import Any, NamedTuple

import pytest

_PARAMETER = "get_direct_param_fixture_func"
_UNPARAMETRIZED = SimpleNamespace(param_index=0)


class Fixture(NamedTuple):
    definition: Any
    is_shared: bool
    is_generator: bool
    # It is a plain function whose value lasts for the whole session, so nothing ever tears it down.
    is_permanent: bool


class Call(NamedTuple):
    parent: Any
    function: Callable[..., object]
    parameters: dict[str, object]
    # The names that the function takes, and the fixtures in the order of their set-up.
    arguments: tuple[str, ...]
    fixtures: tuple[Fixture, ...]
    # The same test as pytest has it.
    item: Callable[[], pytest.Item]

    def is_ready(self, is_recorded: bool) -> bool:
        """pytest sets up a shared fixture if it must also tear it down, or tell the recorder."""
        return all(
            result[2] is None if (result := it.definition.cached_result) else it.is_permanent and not is_recorded
            for it in self.fixtures
            if it.is_shared
        )

    def run(self) -> object:
        if not self.fixtures:
            return self.function(**self.parameters)
        values = dict(self.parameters)
        with ExitStack() as teardown:
            for definition, is_shared, is_generator, _ in self.fixtures:
                if is_shared and definition.cached_result:
                    values[definition.argname] = definition.cached_result[0]
                    continue
                value = definition.func(**{name: values[name] for name in definition.argnames})
                if is_shared:
                    definition.cached_result = (value, definition.cache_key(_UNPARAMETRIZED), None)
                elif is_generator:
                    generator, value = value, next(value)
                    teardown.callback(_finish, generator)
                values[definition.argname] = value
            return self.function(**{name: values[name] for name in self.arguments})


def _finish(generator: Generator[object]) -> None:
    for _ in generator:
        pytest.fail("a fixture yielded twice")


def parameters_of(item: Any) -> dict[str, object]:
    return item.callspec.params if hasattr(item, "callspec") else {}


def is_parameter(definition: Any) -> bool:
    """pytest passes each direct parameter through a fixture of its own."""
    return getattr(definition.func, "__name__", None) == _PARAMETER


@cache
def _fixture(definition: Any) -> Fixture:
    is_generator = inspect.isgeneratorfunction(definition.func)
    is_permanent = definition.scope == "session" and _is_plain(definition) and not is_generator
    return Fixture(definition, definition.scope != "function", is_generator, is_permanent)


def of(item: Any) -> Call | None:
    """For an ordinary test."""
    if type(item) is not pytest.Function or inspect.iscoroutinefunction(item.obj):
        return None
    needs, parameters = item._fixtureinfo, parameters_of(item)
    ordered: dict[str, Fixture] = {}

    def add(name: str, wanted_by: tuple[str, ...]) -> bool:
        overrides = needs.name2fixturedefs.get(name)
        if not overrides or name in wanted_by:
            return False
        definition = overrides[-1]
        if is_parameter(definition):
            return name in parameters and definition.scope == "function"
        if name in parameters or (definition.scope == "function" and not _is_plain(definition)):
            return False
        if name not in ordered and not all(add(other, (*wanted_by, name)) for other in definition.argnames):
            return False
        ordered.setdefault(name, _fixture(definition))
        return True

    if not all(add(name, ()) for name in item.fixturenames) or not (ordered or set(needs.argnames) == set(parameters)):
        return None
    return Call(item.parent, item.obj, parameters, needs.argnames, tuple(ordered.values()), lambda: item)


@cache
def _is_plain(definition: Any) -> bool:
    """A method would have to be bound to the instance of each test."""
    function = definition.func
    is_async = inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)
    return inspect.isfunction(function) and not is_async


@cache
def look_up(module: Any, names: tuple[str, ...]) -> tuple[tuple[Fixture, ...], str]:
    """The fixtures that these names have in a module, and a text that differs if a change has made them others."""
    manager, place = module.session._fixturemanager, module if pytest.version_tuple >= (8, 1) else module.nodeid
    found = [overrides[-1] for name in names if (overrides := manager.getfixturedefs(name, place))]
    facts = [(it.argname, it.scope, it.argnames, it.params is None, _is_plain(it)) for it in found]
    marks = [mark.name for mark in module.iter_markers()]
    return tuple(map(_fixture, found)), repr((facts, marks, list(manager._getautousenames(place))))


def table(function: Any) -> list[dict[str, object]]:
    """The parameters of each call that the function's marks ask for. Empty unless they are plain tables."""
    tables = []
    for mark in getattr(function, "pytestmark", ()):
        if mark.name != "parametrize" or mark.kwargs or len(mark.args) != 2 or type(mark.args[1]) not in (list, tuple):
            return []
        names, rows = mark.args
        if any(type(row).__name__ == "ParameterSet" for row in rows):
            return []
        if isinstance(names, str):
            names = [name.strip() for name in names.split(",")]
            rows = [(row,) for row in rows] if len(names) == 1 else rows
        if not all(type(row) in (list, tuple) and len(row) == len(names) for row in rows):
            return []
        tables.append([list(zip(names, row, strict=True)) for row in rows])
    return [dict(pair for row in rows for pair in row) for rows in product(*tables)]
