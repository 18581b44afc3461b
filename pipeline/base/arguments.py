"""Holding the public functions' arguments to their annotations."""

import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import wraps
from numbers import Real
from types import UnionType
from typing import Any, Literal, ParamSpec, TypeVar, Union, get_args, get_origin

from wordle_pipeline.base.errors import InputError

P = ParamSpec("P")
T = TypeVar("T")

_NAMES = {str: "text", int: "a whole number from 0 up", bool: "True or False", type(None): "None"}


def typed(function: Callable[P, T]) -> Callable[P, T]:
    """Raise InputError for an argument of the wrong type, before it can be misread as another."""
    signature = inspect.signature(function)

    @wraps(function)
    def call(*arguments: P.args, **keywords: P.kwargs) -> T:
        bound = signature.bind(*arguments, **keywords)
        for name, value in bound.arguments.items():
            if (annotation := signature.parameters[name].annotation) is not signature.empty:
                bound.arguments[name] = _accepted(name, value, annotation)
        return function(*bound.args, **bound.kwargs)

    return call


def typed_methods(owner: type[T]) -> type[T]:
    for name, method in inspect.getmembers(owner, inspect.isfunction):
        if not name.startswith("_"):
            setattr(owner, name, typed(method))
    return owner


def _accepted(name: str, value: Any, annotation: Any) -> Any:
    # Looking inside an iterator would use it up.
    value = list(value) if isinstance(value, Iterator) else value
    kinds = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else [annotation]
    for kind in kinds:
        if _fits(value, kind):
            return kind(value) if kind in (int, bool) else value
    wanted = " or ".join(map(_described, kinds))
    raise InputError(f"`{name}` must be {wanted}, not {value!r:.60}.")


def _fits(value: Any, kind: Any) -> bool:
    origin = get_origin(kind) or kind
    if kind is bool:
        return value is None or (not isinstance(value, Iterable) and value in (False, True))
    if kind is int:
        is_number = isinstance(value, Real) and not isinstance(value, bool)
        return is_number and not value < 0 and float(value).is_integer()
    if origin is Literal:
        # Which text is for the function to check, as its message lists the choices.
        return isinstance(value, str)
    if origin is not str and issubclass(origin, Iterable):
        if isinstance(value, bytes) or not isinstance(value, Iterable):
            return False
        return get_args(kind)[0] is Any or all(isinstance(item, str) for item in value)
    return isinstance(value, origin)


def _described(kind: Any) -> str:
    origin = get_origin(kind) or kind
    if origin is Literal:
        return f"one of {', '.join(get_args(kind))}"
    if origin in _NAMES or not issubclass(origin, Iterable):
        return _NAMES.get(origin, "a path")
    holder = "a mapping" if origin is Mapping else "a list"
    return holder if get_args(kind)[0] is Any else f"{holder} of words"
