"""Reads the parameters of a callable. Plain functions are read without `inspect`, which is slow to import."""

from __future__ import annotations

import sys
from types import FunctionType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Stands for an annotation or a default that is not there, or a default that is made afresh for each call.
NOTHING: Any = object()

_HAS_REST, _HAS_KEYWORD_REST = 0x04, 0x08
_PASSING = ("positional", "either", "rest", "keyword", "keyword_rest")
_names_for_checkers: dict[str, dict[str, Any]] = {}


class Parameter:
    def __init__(self, name: str, passing: str, annotation: Any, default: Any, scope: dict[str, Any]) -> None:
        self.name, self.passing, self.annotation, self.default = name, passing, annotation, default
        self.optional = default is not NOTHING
        self.scope = scope


def unwrap(function: Any) -> Any:
    """The definition behind decorators, bound methods and partial applications."""
    for _ in range(100):
        inner = getattr(function, "__wrapped__", None) or getattr(function, "__func__", None)
        if inner is None and type(function).__module__ == "functools":
            inner = getattr(function, "func", None)
        if inner is None or isinstance(function, type):
            break
        function = inner
    return function


def scope_of(definition: Any) -> dict[str, Any]:
    """The names that a definition's string annotations may use."""
    module = sys.modules.get(getattr(definition, "__module__", None) or "")
    scope = {**getattr(module, "__dict__", {}), **getattr(definition, "__globals__", {})}
    if isinstance(definition, type):
        scope.update(inner_names(definition))
    return scope | {variable.__name__: variable for variable in _type_parameters(definition)}


def evaluate(annotation: str, scope: dict[str, Any]) -> Any:
    """A name that the module lacks may be one that it defines for type checkers only."""
    try:
        return eval(annotation, scope)
    except NameError:
        file = scope["__file__"]
        if file not in _names_for_checkers:
            _names_for_checkers[file] = _run_checked_blocks(file, dict(scope))
        return eval(annotation, _names_for_checkers[file] | scope)


def _run_checked_blocks(file: str, scope: dict[str, Any]) -> dict[str, Any]:
    """The names that the imports and aliases under `if TYPE_CHECKING:` add to a copy of the module's scope."""
    import ast
    from contextlib import suppress

    before = set(scope)
    with open(file, "rb") as source:
        tree = ast.parse(source.read())
    for block in tree.body:
        if isinstance(block, ast.If) and ast.unparse(block.test).rpartition(".")[2] == "TYPE_CHECKING":
            for statement in block.body:
                # A class made here would be one that no other process can find.
                if not isinstance(statement, ast.ClassDef):
                    with suppress(Exception):
                        exec(compile(ast.Module([statement], []), file, "exec"), scope)
    return {name: value for name, value in scope.items() if name not in before}


def _type_parameters(definition: object) -> tuple[Any, ...]:
    variables = getattr(definition, "__type_params__", ())
    return variables if isinstance(variables, tuple) else ()


def inner_names(cls: type) -> dict[str, Any]:
    nested = {name: value for name, value in vars(cls).items() if isinstance(value, type)}
    return {cls.__name__: cls, **nested, **{variable.__name__: variable for variable in _type_parameters(cls)}}


def annotations_of(definition: Any) -> dict[str, Any]:
    if sys.version_info >= (3, 14):
        import annotationlib

        try:
            return annotationlib.get_annotations(definition)
        except Exception:
            # As text, each is resolved by itself. Forward references hide their parts under made-up names.
            return annotationlib.get_annotations(definition, format=annotationlib.Format.STRING)
    if isinstance(definition, type):
        own = vars(definition).get("__annotations__")
        return own if isinstance(own, dict) else {}
    return getattr(definition, "__annotations__", None) or {}


def _of_function(function: FunctionType) -> list[Parameter]:
    code, scope, annotations = function.__code__, scope_of(function), annotations_of(function)
    count, names = code.co_argcount, code.co_varnames
    defaults = dict(zip(reversed(names[:count]), reversed(function.__defaults__ or ()), strict=False))
    defaults.update(function.__kwdefaults__ or {})
    rests = iter(names[count + code.co_kwonlyargcount :])
    kinds = [
        (name, "positional" if at < code.co_posonlyargcount else "either") for at, name in enumerate(names[:count])
    ]
    if code.co_flags & _HAS_REST:
        kinds.append((next(rests), "rest"))
    kinds += [(name, "keyword") for name in names[count : count + code.co_kwonlyargcount]]
    if code.co_flags & _HAS_KEYWORD_REST:
        kinds.append((next(rests), "keyword_rest"))
    return [
        Parameter(name, passing, annotations.get(name, NOTHING), defaults.get(name, NOTHING), scope)
        for name, passing in kinds
    ]


def _signature(function: Any) -> Any:
    import inspect

    try:
        return inspect.signature(function)
    except NameError:
        if sys.version_info >= (3, 14):
            import annotationlib

            return inspect.signature(function, annotation_format=annotationlib.Format.STRING)
        raise


def parameters_of(function: Any) -> list[Parameter] | None:
    if type(function) is FunctionType and not vars(function):
        return _of_function(function)
    try:
        signature = _signature(function)
    except (TypeError, ValueError, NameError):
        return None
    scope = scope_of(unwrap(function))
    return [
        Parameter(
            each.name,
            _PASSING[each.kind],
            NOTHING if each.annotation is each.empty else each.annotation,
            NOTHING if each.default is each.empty else each.default,
            scope,
        )
        for each in signature.parameters.values()
    ]


def _of_model(model: Any) -> list[Parameter]:
    from typing import Annotated

    found = []
    for name, field in model.model_fields.items():
        aliases = (field.validation_alias, *getattr(field.validation_alias, "choices", ()), field.alias, name)
        by_alias = model.model_config.get("validate_by_alias", True)
        keyword = next(alias for alias in aliases if isinstance(alias, str)) if by_alias else name
        annotation = Annotated[(field.annotation, *field.metadata)] if field.metadata else field.annotation
        default = NOTHING if field.is_required() or field.default_factory else field.default
        found.append(Parameter(keyword, "keyword", annotation, default, scope_of(model)))
        found[-1].optional = not field.is_required()
    return found


def is_model(cls: type) -> bool:
    return hasattr(cls, "__pydantic_validator__") and hasattr(cls, "model_fields")


def _declare(parameter: Parameter, cls: type) -> None:
    """Takes a generated constructor's parameter from the field that it was generated from."""
    for owner in cls.__mro__:
        if parameter.name in annotations_of(owner):
            parameter.annotation, parameter.scope = annotations_of(owner)[parameter.name], scope_of(owner)
            break
    marker = type(parameter.default).__name__
    if marker == "FieldInfo":
        from typing import Annotated

        parameter.annotation = Annotated[parameter.annotation, parameter.default]
        parameter.optional = not parameter.default.is_required()
    if marker in ("_HAS_DEFAULT_FACTORY_CLASS", "_Nothing", "FieldInfo"):
        parameter.default = NOTHING


def constructor_of(cls: Any) -> list[Parameter] | None:
    """None if the constructor is not written in Python."""
    if is_model(cls) and cls.__init__.__module__.startswith("pydantic."):
        return _of_model(cls)
    makers = [vars(owner).get(name) for owner in cls.__mro__ for name in ("__init__", "__new__")]
    written = [unwrap(maker) for maker in makers if type(unwrap(maker)) is FunctionType]
    written = [maker for maker in written if maker.__module__ != "typing"]
    if not written:
        return [] if cls.__new__ is object.__new__ and cls.__init__ is object.__init__ else None
    is_validated = hasattr(cls, "__pydantic_fields__") and not is_model(cls)
    parameters = (parameters_of(cls) or []) if is_validated else _of_function(written[0])[1:]
    # A converter's own annotation is what attrs asks of the caller, so its constructors are left as they are.
    generated = is_validated or written[0].__code__.co_filename.startswith("<")
    for parameter in parameters:
        parameter.scope = scope_of(cls) | parameter.scope
        if generated:
            annotation = parameter.annotation
            _declare(parameter, cls)
            if hasattr(cls, "__attrs_attrs__") and annotation is not NOTHING:
                parameter.annotation = annotation
    return parameters
