"""Puts a changed function body into a process that has already imported its file, where that is plainly exact."""

from __future__ import annotations

import ast
import gc
import warnings
from functools import cache
from importlib.util import decode_source
from types import AsyncGeneratorType, CodeType, CoroutineType, FunctionType, GeneratorType

from . import watched

Definition = ast.FunctionDef | ast.AsyncFunctionDef
Place = tuple[str, int, str]
Swaps = list[tuple[FunctionType, CodeType]]

_CODE_ATTRIBUTES: dict[type, str] = {
    FunctionType: "__code__",
    GeneratorType: "gi_code",
    CoroutineType: "cr_code",
    AsyncGeneratorType: "ag_code",
}
# The flags that `from __future__` sets, which the compiler takes as they stand in a code object.
_FUTURE_FLAGS = 0x1FE0000


def plan(file: str, first: int, last: int, spoilt: set[int]) -> Swaps | None:
    """The new code of each live function, for a change to these lines that is on the disk.

    None if a fresh import could differ, as it could if the function holds one of the `spoilt` lines.
    """
    found = next((it for it in _definitions(file) if _body_start(it[0]) <= first and last <= _end(it[0])), None)
    if found is None:
        return None
    definition, classes = found
    if not spoilt.isdisjoint(range(_body_start(definition), _end(definition) + 1)):
        return None
    pairs: list[tuple[CodeType, CodeType]] = []
    for module in watched.loaded[file][1]:
        before = _code_of(definition, module)
        after = _code_of(definition, _compile_alone(file, definition, classes, module))
        if not before or list(map(_shape, before)) != list(map(_shape, after)):
            return None
        pairs += zip(before, after, strict=True)
    replacements = {id(old): new for old, new in pairs}
    swaps: Swaps = []
    for place in {_place(old) for old, _ in pairs}:
        for user in _users().get(place, ()):
            # A generator keeps its code, and other code at the same place is a copy that a decorator has rewritten.
            if not isinstance(user, FunctionType) or id(user.__code__) not in replacements:
                return None
            swaps.append((user, replacements[id(user.__code__)]))
    return swaps if _place(pairs[0][0]) in _users() else None


@cache
def _definitions(file: str) -> list[tuple[Definition, list[str]]]:
    """The functions that are in no other function, each with the classes around it."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        pending: list[tuple[ast.AST, list[str]]] = [(ast.parse(watched.loaded[file][0]), [])]
    found = []
    while pending:
        node, classes = pending.pop()
        if isinstance(node, Definition):
            found.append((node, classes))
        elif not isinstance(node, ast.expr):
            inner = [*classes, node.name] if isinstance(node, ast.ClassDef) else classes
            pending.extend((child, inner) for child in ast.iter_child_nodes(node))
    return found


def _start(definition: Definition) -> int:
    return min(node.lineno for node in (definition, *definition.decorator_list))


def _end(node: ast.stmt | ast.expr) -> int:
    return node.end_lineno or node.lineno


@cache
def _body_start(definition: Definition) -> int:
    """The first line past what is evaluated when the function is defined: its signature and docstring."""
    header = [*ast.walk(definition.args), definition.returns]
    if ast.get_docstring(definition, clean=False) is not None:
        header.append(definition.body[0])
    return max([definition.lineno, *(_end(node) for node in header if isinstance(node, ast.expr | ast.stmt))]) + 1


def _compile_alone(file: str, definition: Definition, classes: list[str], module: CodeType) -> CodeType | None:
    """Compiles only the function, at its own lines and in classes of the same names."""
    openers = [" " * depth + f"class {name}:" for depth, name in enumerate(classes)]
    if definition.col_offset and not classes:
        openers = ["if 1:"]
    start = _start(definition) - 1
    lines = decode_source(watched.read(file)).split("\n")[start : _end(definition)]
    text = "\n".join([*openers, *[""] * (start - len(openers)), *lines, ""])
    with warnings.catch_warnings():
        # The project's own filters must decide what a warning does to the import.
        warnings.simplefilter("error")
        try:
            code: CodeType = compile(text, module.co_filename, "exec", module.co_flags & _FUTURE_FLAGS, True)
        except (SyntaxError, ValueError):
            return None
    return code


def _code_of(definition: Definition, module: CodeType | None) -> list[CodeType]:
    place = (definition.name, _start(definition))
    codes = watched.nested(module) if module else ()
    return next((list(watched.nested(code)) for code in codes if (code.co_name, code.co_firstlineno) == place), [])


def _shape(code: CodeType) -> object:
    """What was settled when a function was made of this code."""
    counts = (code.co_posonlyargcount, code.co_argcount, code.co_kwonlyargcount)
    return code.co_name, code.co_flags, code.co_freevars, counts, code.co_varnames[: sum(counts[1:])]


def _place(code: CodeType) -> Place:
    return code.co_filename, code.co_firstlineno, code.co_name


@cache
def _users() -> dict[Place, list[object]]:
    """The live functions and generators of the watched files, by the place of their code."""
    users: dict[Place, list[object]] = {}
    gc.unfreeze()
    for user in gc.get_objects():
        attribute = _CODE_ATTRIBUTES.get(type(user))
        if attribute and watched.name((code := getattr(user, attribute)).co_filename):
            users.setdefault(_place(code), []).append(user)
    gc.freeze()
    return users
