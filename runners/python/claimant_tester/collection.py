"""pytest's tests by family. In a run that imports afresh, each family is collected only when it is reached."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache, partial
from types import FunctionType
from typing import Any

import pytest
from _pytest.doctest import DoctestModule, DoctestTextfile

from . import calls, properties, shortcuts
from .calls import Call
from .shortcuts import Test
from .trials import family_of, portable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from claimant_runner.channel import Json

Tests = list[tuple[str, Test]]
Maker = Callable[[], Iterable[pytest.Item | pytest.Collector]]


class Collection:
    def __init__(self) -> None:
        # How to make, without collecting them, the families that the survey found to be plain calls.
        self.recipes: dict[str, Json] = {}
        self._all: Tests = []
        self._functions: dict[str, tuple[pytest.Collector, FunctionType]] = {}
        self._families: dict[str, Tests] = {}
        self._deferred: dict[str, list[Maker]] = {}
        self._is_deferring = False

    def defer(self) -> None:
        self._is_deferring = True

    @pytest.hookimpl(tryfirst=True)
    def pytest_pycollect_makeitem(self, collector: pytest.Module, name: str, obj: object) -> list[Any] | None:
        if not (self._is_deferring and isinstance(obj, FunctionType) and collector.funcnamefilter(name)):
            return None
        make = partial(collector.ihook.pytest_pycollect_makeitem, collector=collector, name=name, obj=obj)
        family = portable(f"{collector.nodeid}::{name}")
        self._deferred.setdefault(family, []).append(lambda: _listed(make()))
        self._functions[family] = (collector, obj)
        return []

    def start(self, collector: Any) -> None:
        if self._is_deferring and isinstance(collector, DoctestModule | DoctestTextfile):
            self._deferred.setdefault(portable(collector.nodeid), []).append(collector.collect)
            vars(collector)["collect"] = list

    def take(self, session: pytest.Session) -> None:
        self._session, self._is_deferring = session, False
        self._add(session.items)

    def prepare(self) -> None:
        """Works out once what each run would."""
        for item in self._session.items:
            shortcuts.call_of(item)

    def find_recipes(self) -> dict[str, Json]:
        self.prepare()
        families = self._families.items() if shortcuts.are_allowed(self._session.config) else ()
        return {family: recipe for family, tests in families if (recipe := _recipe(tests))}

    def family(self, name: str) -> Tests:
        self._make_calls(name)
        self._collect([name, name.partition("::")[0]])
        return self._families.get(name, [])

    def everything(self) -> Tests:
        for name in list(self._deferred):
            self._make_calls(name)
        self._collect(list(self._deferred))
        return self._all

    def _make_calls(self, family: str) -> None:
        recipe = self.recipes.get(family)
        if not recipe or family not in self._deferred:
            return
        parent, function = self._functions[family]
        table = calls.table(function)
        fixtures, description = calls.look_up(parent, tuple(recipe["fixtures"]))
        if len(table) != len(recipe["tests"]) or description != recipe["description"]:
            return
        items = cache(partial(self._items, self._deferred.pop(family)))
        self._families[family] = [
            (name, Call(parent, function, parameters, recipe["arguments"], fixtures, partial(_nth, items, at)))
            for at, (name, parameters) in enumerate(zip(recipe["tests"], table, strict=True))
        ]
        self._all += self._families[family]

    def _collect(self, names: list[str]) -> None:
        if items := self._items([make for name in names for make in self._deferred.pop(name, ())]):
            config = self._session.config
            config.hook.pytest_collection_modifyitems(session=self._session, config=config, items=items)
            self._session.items += items
            self._add(items)

    def _items(self, makers: list[Maker]) -> list[pytest.Item]:
        nodes: list[pytest.Item | pytest.Collector] = []
        for make in makers:
            with suppress(*shortcuts.skips()):
                nodes += make()
        return [item for node in nodes for item in self._session.genitems(node)]

    def _add(self, items: list[pytest.Item]) -> None:
        for item in items:
            name = portable(item.nodeid)
            properties.steady(getattr(item, "obj", None))
            self._all.append((name, item))
            self._families.setdefault(family_of(name), []).append((name, item))


def _recipe(tests: Tests) -> Json:
    """None unless the function's table gives just what pytest has collected for it."""
    made = [call for _, item in tests if isinstance(item, pytest.Item) and (call := shortcuts.call_of(item))]
    if len(made) < len(tests) or not isinstance((first := made[0]).parent, pytest.Module):
        return None
    names = tuple(fixture.definition.argname for fixture in first.fixtures)
    fixtures, description = calls.look_up(first.parent, names)
    expected = list(map(_identities, calls.table(first.function)))
    if fixtures != first.fixtures or [_identities(call.parameters) for call in made] != expected:
        return None
    ids = [name for name, _ in tests]
    return {"tests": ids, "arguments": first.arguments, "fixtures": names, "description": description}


def _identities(parameters: dict[str, object]) -> dict[str, int]:
    return {name: id(value) for name, value in parameters.items()}


def _nth(items: Callable[[], list[pytest.Item]], at: int) -> pytest.Item:
    return items()[at]


def _listed(nodes: Any) -> list[pytest.Item | pytest.Collector]:
    return nodes if isinstance(nodes, list) else [nodes] if nodes else []
