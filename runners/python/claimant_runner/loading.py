"""Finds what a `Symbol` names, and the `Symbol` that names a class or function."""

from __future__ import annotations

import builtins
import os
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader

from . import failures, imports, observe, places, process

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType
    from typing import Any

    from .channel import Json

source_roots: list[str] = []
_modules: dict[tuple[str, str | None], ModuleType | failures.Failed] = {}
_entered = False


class Missing(ImportError):
    def __init__(self, name: str, candidates: list[str]) -> None:
        super().__init__(f"{name} does not exist")
        self.candidates = candidates


class Found:
    """A symbol's value, with the module or class that holds it and its name there."""

    def __init__(self, module: ModuleType, path: str) -> None:
        self.module = module
        self.path = path
        self.owner: Any = None
        self.value: Any = module
        for self.name in path.split("."):
            self.owner = self.value
            if isinstance(self.owner, type) and self.name.startswith("__") and not self.name.endswith("__"):
                self.name = f"_{self.owner.__name__.lstrip('_')}{self.name}"
            try:
                self.value = getattr(self.owner, self.name)
            except AttributeError:
                # A module also sees the built-in errors.
                if self.owner is module and self.name[:1].isupper() and hasattr(builtins, self.name):
                    self.value = getattr(builtins, self.name)
                    continue
                raise Missing(path, [name for name in dir(self.owner) if not name.startswith("__")]) from None

    def stored(self) -> Any:
        """What a class holds under the name, before any descriptor has its say."""
        classes = self.owner.__mro__ if isinstance(self.owner, type) else ()
        return next((vars(cls)[self.name] for cls in classes if self.name in vars(cls)), None)

    def is_property(self) -> bool:
        return self.stored() is self.value and hasattr(type(self.value), "__get__") and not callable(self.value)


def has_entered() -> bool:
    return _entered


def enter_project() -> None:
    """Makes the project importable. A runner that only draws never does."""
    global _entered
    if _entered:
        return
    _entered = True
    roots = [os.path.normpath(os.path.join(places.ROOT, root)) for root in source_roots]
    sys.path[:] = roots + [entry for entry in sys.path if entry not in roots]
    for root in filter(os.path.isdir, roots):
        for name in {entry.removesuffix(".py") for entry in os.listdir(root)} & sys.stdlib_module_names:
            imports.divert(name, root)
    with observe.OwnWork():
        import random

    random.seed(0)


def _is_same_file(one: str | None, other: str) -> bool:
    with observe.OwnWork():
        return one is not None and os.path.realpath(one) == os.path.realpath(other)


def _leads_to(name: str, path: str) -> bool:
    """Whether importing the name would load that file. Nothing is run to find out."""
    search: list[str] | None = None
    origin = None
    parts = name.split(".")
    if parts[0] in sys.stdlib_module_names:
        return False
    for count, part in enumerate(parts, 1):
        if loaded := sys.modules.get(".".join(parts[:count])):
            origin, search = getattr(loaded, "__file__", None), list(getattr(loaded, "__path__", ()))
        elif spec := PathFinder.find_spec(part, search):
            # A namespace's path is recomputed from `sys.path` by its name, which here is only the last part.
            folders = sys.path if search is None else search
            portions = [os.path.join(folder, part) for folder in folders]
            origin, search = spec.origin, (spec.submodule_search_locations or []) if spec.origin else portions
        else:
            return False
    return _is_same_file(origin, path)


def _run_file(name: str, path: str) -> ModuleType:
    from importlib.util import module_from_spec

    loader = SourceFileLoader(name, path)
    spec = ModuleSpec(name, loader, origin=path)
    spec.has_location = True
    module = sys.modules[name] = module_from_spec(spec)
    try:
        loader.exec_module(module)
    except BaseException:
        del sys.modules[name]
        raise
    return module


def _import_file(name: str, path: str) -> ModuleType:
    if not os.path.isfile(path):
        raise Missing(name, [])
    for file, loaded in observe.module_files():
        if file == path:
            return loaded  # type: ignore[no-any-return]
    folder, stem = os.path.split(path.removesuffix(".py"))
    is_script = not os.path.exists(os.path.join(folder, "__init__.py"))
    if is_script and folder not in sys.path:
        sys.path.append(folder)
    location, ending = path.removesuffix(".py").removesuffix("/__init__"), "/" + name.replace(".", "/")
    if _leads_to(name, path):
        module = import_module(name)
    elif location.endswith(ending):
        base = location.removesuffix(ending)
        imports.divert(name.partition(".")[0], base)
        module = import_module(f"{imports.stand_in(base)}.{name}")
    else:
        module = _run_file(f"{imports.stand_in(folder)}.{stem.replace('.', '_')}", path)
    if is_script and _leads_to(stem, path):
        # Its siblings import it by this name, and must get the same classes.
        sys.modules.setdefault(stem, module)
    return module


def _import_installed(name: str) -> ModuleType:
    try:
        return import_module(name)
    except ModuleNotFoundError as error:
        if error.name and f"{name}.".startswith(f"{error.name}."):
            raise Missing(name, []) from None
        raise


def _load(name: str, file: str | None) -> ModuleType:
    if (name, file) not in _modules:
        enter_project()
        earlier = len(process.incidents)
        outcome: ModuleType | failures.Failed
        try:
            outcome = _import_file(name, os.path.join(places.ROOT, file)) if file else _import_installed(name)
        except Missing:
            raise
        except BaseException as error:
            outcome = failures.Failed(failures.failure(error))
        if refused := next(filter(None, process.incidents[earlier:]), None):
            outcome = failures.Failed({"refused": refused})
        if process.incidents:
            os.chdir(places.ROOT)
        process.restore_stack()
        _modules[name, file] = outcome
    module = _modules[name, file]
    if isinstance(module, failures.Failed):
        raise failures.Failed(module.failure)
    return module


def find_module(symbol: Json) -> ModuleType:
    return _load(symbol.get("module") or symbol["name"], symbol.get("file"))


def find(symbol: Json) -> Found:
    name: str = symbol.get("name", "")
    if symbol.get("module") or symbol.get("file"):
        return Found(_load(symbol.get("module", ""), symbol.get("file")), name)
    prefix, _, rest = name.partition(".")
    if not prefix:
        raise Missing(name, [])
    module = _load(prefix, None)
    while "." in rest and hasattr(module, "__path__"):
        step, _, after = rest.partition(".")
        try:
            module = _load(f"{prefix}.{step}", None)
        except Missing:
            break
        prefix, rest = f"{prefix}.{step}", after
    return Found(module, rest)


def symbol_of(definition: Any) -> Json | None:
    """None if no other process could find the class or function by its name."""
    module = sys.modules.get(getattr(definition, "__module__", None) or "")
    name = getattr(definition, "__qualname__", None)
    try:
        if module is None or not isinstance(name, str) or Found(module, name).value is not definition:
            return None
    except Missing:
        return None
    symbol = {"module": imports.own_name(module.__name__), "name": name}
    file = file_of(definition)
    if file and places.is_users(file) and places.within(file, places.ROOT):
        symbol["file"] = os.path.relpath(file, places.ROOT)
    return symbol


def file_of(definition: object) -> str | None:
    """The file of the module that defines a class or function."""
    return getattr(sys.modules.get(getattr(definition, "__module__", None) or ""), "__file__", None)


def module_name(file: str) -> str:
    """What a file of the project is imported by."""
    root = next(root for root in source_roots if not root or file.startswith(f"{root}/"))
    return file.removeprefix(root).lstrip("/").removesuffix(".py").replace("/", ".")
