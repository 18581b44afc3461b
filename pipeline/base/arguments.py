"""Holding the public functions' arguments to their annotations."""

import inspect
from collections.abc import Callable, Iterator
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar, cast

from wordle_pipeline.base.errors import InputError

P = ParamSpec("P")
T = TypeVar("T")
# In NumPy and pandas, in Arrow, and in Polars.
_TO_PYTHON = "tolist", "to_pylist", "as_py", "to_list"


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
    # Other libraries' values and columns become Python's. An iterator would be used up by a check.
    ways = (getattr(value, name) for name in _TO_PYTHON if hasattr(type(value), name))
    value = next(ways, lambda: value)()
    value = list(value) if isinstance(value, Iterator) else value
    if annotation is bool and value in (None, 0, 1):
        return bool(value)
    if annotation == bool | None and value in (0, 1):
        return bool(value)
    if isinstance(value, bytes):  # It would pass for an iterable of numbers.
        raise InputError(f"`{name}` must be something other than bytes. Decode it.")
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    try:
        checked = _adapter(annotation).validate_python(value, strict=True)
        if isinstance(checked, Iterator):
            list(checked)  # Pydantic checks the items only as they are taken.
    except ValueError as error:
        wanted = cast(Any, error).errors()[0]["msg"].removeprefix("Input should be ")
        raise InputError(f"`{name}` must be {wanted}, not {value!r:.60}.") from None
    if isinstance(value, int) and value < 0:
        raise InputError(f"`{name}` must be from 0 up, not {value}.")
    return value


@cache
def _adapter(annotation: Any) -> Any:
    # `wordle rank` calls no public function, and must not wait for this import.
    from pydantic import TypeAdapter

    return TypeAdapter(annotation)
