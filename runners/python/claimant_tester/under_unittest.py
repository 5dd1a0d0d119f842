"""Runs the tests of `unittest`."""

from __future__ import annotations

import inspect
import os
import sys
import unittest
import warnings
from importlib import import_module
from typing import Any

from . import forks, properties
from .trials import Trial, family_of, portable

Tests = list[tuple[str, unittest.TestCase]]


class _Catalogue:
    def __init__(self) -> None:
        self._all: Tests = []
        self._families: dict[str, Tests] = {}
        self.files: dict[int, str] = {}

    def add(self, file: str, suite: unittest.TestSuite | unittest.TestCase) -> None:
        if isinstance(suite, unittest.TestSuite):
            for member in suite:
                self.add(file, member)
            return
        name = portable(f"{file}::{suite.id().removeprefix(type(suite).__module__ + '.')}")
        properties.steady(_method(suite))
        self._all.append((name, suite))
        self._families.setdefault(family_of(name), []).append((name, suite))
        self.files[id(suite)] = file

    def family(self, name: str) -> Tests:
        return self._families.get(name, [])

    def everything(self) -> Tests:
        return self._all


class _Result(unittest.TestResult):
    def __init__(self, trial: Trial, names: dict[int, str], files: dict[int, str]) -> None:
        super().__init__()
        self._trial, self._names, self._files = trial, names, files
        self._failure: str | None = None
        self._is_skipped = False

    def startTest(self, test: unittest.TestCase) -> None:
        self._failure, self._is_skipped = None, False
        self._trial.begin(self._names[id(test)])

    def stopTest(self, test: unittest.TestCase) -> None:
        self._trial.end(test, lambda: (self._files[id(test)], _line(test)), self._failure, self._is_skipped)
        self.shouldStop = self._trial.is_decided

    def addError(self, test: unittest.TestCase, err: Any) -> None:
        reason = self._trial.explain(err[1])
        if id(test) in self._names:
            self._failure = self._failure or reason
        else:
            self._trial.break_off(str(test), reason)
            self.shouldStop = self._trial.is_decided

    addFailure = addError

    def addSubTest(self, test: unittest.TestCase, subtest: unittest.TestCase, err: Any) -> None:
        if err:
            self.addError(test, err)

    def addSkip(self, test: unittest.TestCase, reason: str) -> None:
        self._is_skipped = id(test) in self._names

    def addExpectedFailure(self, test: unittest.TestCase, err: Any) -> None:
        pass

    def addUnexpectedSuccess(self, test: unittest.TestCase) -> None:
        self._failure = "it was expected to fail"


def _method(test: unittest.TestCase) -> Any:
    return getattr(test, getattr(test, "_testMethodName", ""), None)


def _line(test: unittest.TestCase) -> int:
    code = getattr(inspect.unwrap(_method(test)), "__code__", None)
    return code.co_firstlineno if code else 1


def _load(file: str) -> unittest.TestSuite:
    """Imports the file from the first folder above it that is no package."""
    folder, name = os.path.split(os.path.abspath(file).removesuffix(".py"))
    while os.path.isfile(os.path.join(folder, "__init__.py")):
        folder, package = os.path.split(folder)
        name = f"{package}.{name}"
    if folder not in sys.path:
        sys.path.insert(0, folder)
    module = import_module(name)
    if not os.path.samefile(module.__file__ or "", file):
        raise ImportError(f"another module is also named {name}; rename one, or add __init__.py to their folders")
    return unittest.defaultTestLoader.loadTestsFromModule(module)


def run(files: list[str]) -> None:
    forks.checkpoint("configured")
    catalogue = _Catalogue()
    for file in files:
        try:
            catalogue.add(file, _load(file))
        except unittest.SkipTest:
            continue
        except Exception as error:
            if not forks.trial:
                return
            forks.trial.break_off(file, forks.trial.explain(error))
    forks.checkpoint(forks.COLLECTED)
    if forks.trial and not forks.trial.is_decided:
        tests = list(forks.trial.select(catalogue))
        result = _Result(forks.trial, {id(test): name for name, test in tests}, catalogue.files)
        if not sys.warnoptions:
            warnings.simplefilter("default")
        unittest.TestSuite(test for _, test in tests).run(result)
