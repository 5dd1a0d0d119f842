"""Says what a name is now, and through which bindings it is read. None of the user's code runs."""

from __future__ import annotations

import builtins
import sys
from types import BuiltinFunctionType, CodeType, FunctionType, ModuleType

from . import loading, observe, places
from .encode import Encoder

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from .channel import Json

_MAX_ITEMS = 1000
_ATOMS = (int, float, bool, str, bytes, type(None))
_HEAP_TYPE = 1 << 9
_MATH_CONSTANTS = {"pi": 3.141592653589793, "e": 2.718281828459045, "tau": 6.283185307179586, "inf": float("inf")}
# What raising one of these comes to depends on its arguments, or is taken for an accident.
_ODD_ERRORS = (NameError, ImportError, MemoryError, RecursionError, OSError, UnicodeError, SyntaxError)

_compiled: dict[str, list[CodeType]] = {}


class _Other(Exception):
    """Its message follows the name in a sentence."""


def _scope(module: ModuleType) -> dict[str, Any]:
    if type(module) is not ModuleType:
        raise _Other("is read from a module that is not a plain one")
    return vars(module)


def _source(scope: dict[str, Any]) -> str | None:
    """The file of a module that is not the interpreter's own."""
    file = scope.get("__file__")
    return file if type(file) is str and not places.is_library(file) else None


def _is_plain_class(cls: type) -> bool:
    """Whether it and its ancestors hold no code but the interpreter's."""
    for ancestor in (*cls.__mro__, type(cls)):
        if ancestor.__flags__ & _HEAP_TYPE and not _is_library_class(ancestor):
            for member in vars(ancestor).values():
                function = member.__func__ if type(member) in (staticmethod, classmethod) else member
                if type(function) is FunctionType and not places.is_library(function.__code__.co_filename):
                    return False
                if type(member) is property:
                    return False
    return True


def _is_library_class(cls: type) -> bool:
    scope = vars(sys.modules.get(cls.__module__, builtins))
    return not cls.__flags__ & _HEAP_TYPE or (_source(scope) is None and scope.get(cls.__qualname__) is cls)


def _is_member(value: object) -> bool:
    enum = sys.modules.get("enum")
    return enum is not None and issubclass(type(value), enum.Enum) and _is_plain_class(type(value))


def _is_constant(value: Any) -> bool:
    if type(value) in (tuple, frozenset):
        return len(value) <= _MAX_ITEMS and all(map(_is_constant, value))
    return type(value) in _ATOMS or (_is_member(value) and _is_constant(value._value_))


def _is_table(value: Any) -> bool:
    if type(value) not in (list, set, dict) or len(value) > _MAX_ITEMS:
        return False
    return all(map(_is_constant, value.items() if type(value) is dict else value))


def _definitions(file: str) -> list[CodeType]:
    if file not in _compiled:
        with open(file, "rb") as opened:
            source = opened.read()
        imported, module = observe.known_code.get(file, (None, None))
        if module is None or imported != source:
            module = compile(source, file, "exec", dont_inherit=True)
        _compiled[file] = [constant for constant in module.co_consts if type(constant) is CodeType]
    return _compiled[file]


def _has_written_defaults(function: Any) -> bool:
    """Whether its defaults are still those in its source. One that holds a call is never relied on."""
    import ast

    code = function.__code__
    with open(code.co_filename, "rb") as source:
        definitions = [it for it in ast.parse(source.read()).body if isinstance(it, ast.FunctionDef)]
    parameters = next((it.args for it in definitions if it.lineno == code.co_firstlineno), None)
    if parameters is None:
        return True  # A decorated or async function, or a lambda, is never relied on either.
    keywords = zip(parameters.kwonlyargs, parameters.kw_defaults, strict=True)
    written: dict[object, ast.expr] = {name.arg: default for name, default in keywords if default}
    written.update(enumerate(parameters.defaults))
    actual = {**dict(enumerate(function.__defaults__ or ())), **(function.__kwdefaults__ or {})}

    def is_kept(default: ast.expr, value: object) -> bool:
        if any(
            isinstance(part, ast.Call | ast.Lambda | ast.NamedExpr | ast.comprehension) for part in ast.walk(default)
        ):
            return True
        again = eval(compile(ast.Expression(default), code.co_filename, "eval"), function.__globals__)
        return again is value or not _is_constant(again) or (_is_constant(value) and repr(again) == repr(value))

    return written.keys() == actual.keys() and all(is_kept(written[key], actual[key]) for key in written)


def _function(function: Any) -> Json:
    code, scope = function.__code__, function.__globals__
    file = _source(scope)
    if function.__closure__:
        raise _Other("is wrapped by a decorator, or is a closure")
    if file is None and places.is_library(code.co_filename):
        return {"builtin": {"name": f"{scope['__name__']}.{code.co_name}", "types": []}}
    is_own = file is not None and code.co_filename == file and code in _definitions(file)
    if not is_own or scope is not _module(code.co_filename) or function.__builtins__ is not vars(builtins):
        raise _Other("is not a plain top-level function")
    if (function.__defaults__ or function.__kwdefaults__) and not _has_written_defaults(function):
        raise _Other("has a default that is not the one in its source")
    return {"function": {"file": file, "name": code.co_name}}


def _class(cls: type) -> Json:
    is_error = issubclass(cls, Exception) and not issubclass(cls, (*_ODD_ERRORS, *_error_groups()))
    types = [ancestor.__name__ for ancestor in cls.__mro__[:-1]] if is_error else []
    if _is_library_class(cls):
        return {"builtin": {"name": f"{cls.__module__}.{cls.__name__}", "types": types}}
    scope = vars(sys.modules.get(cls.__module__, builtins))
    is_enum = type(cls).__module__ == "enum" and all(map(_is_constant, vars(cls)["_member_map_"].values()))
    if not (is_error or is_enum) or not _is_plain_class(cls) or scope.get(cls.__qualname__) is not cls:
        raise _Other("is a class other than a plain error or enum")
    return {"class": {"file": _source(scope), "name": cls.__qualname__, "types": types}}


def _error_groups() -> tuple[type, ...]:
    return (vars(builtins)["BaseExceptionGroup"],) if sys.version_info >= (3, 11) else ()


def _referent(value: Any, name: str) -> Json:
    if type(value) is FunctionType:
        return _function(value)
    if issubclass(type(value), type):
        return _class(value)
    if type(value) is BuiltinFunctionType:
        owner = builtins if value is str.maketrans else value.__self__
        if type(owner) is ModuleType:
            home = owner.__name__
        else:
            home = owner.__module__ if type(owner) is type else f"{type(owner).__module__}.{type(owner).__name__}"
        return {"builtin": {"name": f"{home}.{value.__name__}", "types": []}}
    if not _is_constant(value) and not _is_table(value):
        raise _Other("is not a plain function or constant")
    is_math = value is vars(sys.modules.get("math", builtins)).get(name) and value == _MATH_CONSTANTS.get(name, ())
    return {"data": {"value": Encoder(drains=False).encode(value), "mutable": _is_table(value), "builtin": is_math}}


def _module(file: str) -> dict[str, Any]:
    scopes = _scopes().get(file, [])
    if len(scopes) != 1:
        raise _Other("is in a module that is not loaded exactly once")
    return scopes[0]


_known_scopes: tuple[int, dict[str, list[dict[str, Any]]]] = (0, {})


def _scopes() -> dict[str, list[dict[str, Any]]]:
    """The globals of the modules that are not the interpreter's or our own, by file."""
    global _known_scopes
    if _known_scopes[0] != len(sys.modules):
        scopes: dict[str, list[dict[str, Any]]] = {}
        for file, module in {id(module): (file, module) for file, module in observe.module_files()}.values():
            if type(module) is ModuleType and not places.is_library(file) and not places.within(file, places.RUNNER):
                scopes.setdefault(file, []).append(vars(module))
        _known_scopes = (len(sys.modules), scopes)
    return _known_scopes[1]


def _follow(scope: dict[str, Any], path: list[str]) -> Json:
    holders: list[Json] = []

    def read(scope: dict[str, Any], name: str) -> Any:
        holders.append({"file": _source(scope), "name": name, "open": True})
        return scope.get(name, holders)

    name, *rest = path
    value = read(scope, name)
    if value is holders:
        value = read(vars(builtins), name)
    while rest and issubclass(type(value), ModuleType):
        name = rest.pop(0)
        value = read(_scope(value), name)
    if value is holders:
        raise _Other("does not exist")
    if _is_constant(value) or _is_table(value):
        # Nothing remembers where a constant was imported from.
        origins = [file for file, scopes in _scopes().items() if any(it.get(name, holders) is value for it in scopes)]
        holders += [{"file": file, "name": name, "open": True} for file in origins]
    elif rest and issubclass(type(value), type):
        if not _is_plain_class(value):
            raise _Other("belongs to a class with methods")
        owner = _class(value)
        if "class" in owner:
            holders.append({"file": owner["class"]["file"], "name": owner["class"]["name"], "open": True})
        name = rest.pop(0)
        value = vars(value).get("_member_map_", {}).get(name) if "class" in owner else getattr(value, name, None)
        if value is None:
            raise _Other("is not known to be pure")
    referent = _referent(value, name)
    if rest and "data" not in referent:
        raise _Other("is not known to be pure")
    return {"referent": referent, "holders": holders, "unread": len(rest)}


def _inspect(reference: Json) -> Json:
    try:
        if "use" in reference:
            return _follow(_module(reference["use"]["file"]), reference["use"]["path"])
        found = loading.find(reference["symbol"])
        return _follow(_scope(found.module), found.path.split("."))
    except _Other as other:
        return {"referent": {"other": str(other)}}
    except Exception:
        return {"referent": {"other": "cannot be inspected"}}


def inspect(references: list[Json]) -> list[Json]:
    with observe.OwnWork():
        return list(map(_inspect, references))
