"""pytest's tests by family. In a run that imports afresh, each family is collected only when it is reached."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from types import FunctionType
from typing import Any

import pytest
from _pytest.doctest import DoctestModule, DoctestTextfile

from . import properties, shortcuts
from .shortcuts import Test
from .trials import family_of, portable

Tests = list[tuple[str, Test]]


class Collection:
    def __init__(self) -> None:
        # The ids of each family that the survey found to be plain calls.
        self.calls: dict[str, list[str]] = {}
        self._all: Tests = []
        self._functions: dict[str, tuple[pytest.Collector, object]] = {}
        self._families: dict[str, Tests] = {}
        self._deferred: dict[str, list[Callable[[], Iterable[pytest.Item | pytest.Collector]]]] = {}
        self._is_deferring = False

    def defer(self, config: pytest.Config) -> None:
        self._is_deferring = True
        config.pluginmanager.register(self)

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

    def find_calls(self) -> dict[str, list[str]]:
        if not shortcuts.are_allowed(self._session.config):
            return {}
        plain = (it for it in self._families.items() if shortcuts.are_calls([item for _, item in it[1]]))
        return {family: [name for name, _ in tests] for family, tests in plain}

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
        if family in self.calls and family in self._deferred:
            calls = shortcuts.calls(*self._functions[family])
            if len(calls) == len(self.calls[family]):
                del self._deferred[family]
                self._families[family] = list(zip(self.calls[family], calls, strict=True))
                self._all += self._families[family]

    def _collect(self, names: list[str]) -> None:
        nodes: list[pytest.Item | pytest.Collector] = []
        for name in names:
            for collect in self._deferred.pop(name, ()):
                with suppress(*shortcuts.skips()):
                    nodes += collect()
        if items := [item for node in nodes for item in self._session.genitems(node)]:
            config = self._session.config
            config.hook.pytest_collection_modifyitems(session=self._session, config=config, items=items)
            self._session.items += items
            self._add(items)

    def _add(self, items: list[pytest.Item]) -> None:
        for item in items:
            name = portable(item.nodeid)
            properties.steady(getattr(item, "obj", None))
            self._all.append((name, item))
            self._families.setdefault(family_of(name), []).append((name, item))


def _listed(nodes: Any) -> list[pytest.Item | pytest.Collector]:
    return nodes if isinstance(nodes, list) else [nodes] if nodes else []
