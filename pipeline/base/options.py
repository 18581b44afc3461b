"""The options of a build, and the arguments of the public functions.

An option is declared once, as a field of a dataclass. Its flag, its key in the configuration file,
and its parameter of the flow and of `wp.build` all follow from that field.
"""

import inspect
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar, cast, get_type_hints

from wordle_pipeline.base.errors import InputError, Raise, flag

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Option:
    name: str
    type: Any
    default: Any
    help: str
    metavar: str | None = None
    least: int | None = None
    # What users call it, if that cannot be a name in Python.
    alias: str = ""
    # False if it says only where or how to work, and not what to build.
    is_content: bool = True
    # Given the value and the word lists, checks the value and puts it in a standard form.
    settle: Callable[[Any, Any], Any] = lambda value, lists: value
    # Given the live build's value and the one that `wordle add` was given, the new value.
    grow: Callable[[Any, Any], Any] = lambda had, given: given
    # Where a step and one that it needs both take it: given their values, one that covers both.
    # With no such function, the two must have the same value.
    cover: Callable[[Any, Any], Any] | None = None

    @property
    def key(self) -> str:
        return self.alias or self.name

    @property
    def flag(self) -> str:
        return flag(self.key)

    @property
    def negated_flag(self) -> str:
        return flag(f"no_{self.key}")

    @property
    def is_list(self) -> bool:
        return isinstance(self.default, tuple)

    def optional(self) -> "Option":
        """The same, with a default that stands for "not given"."""
        if self.is_list:
            return replace(self, default=())
        return replace(self, type=self.type | None, default=None)

    def checked(self, value: Any) -> Any:
        if self.least is not None and value is not None and value < self.least:
            raise too_small(self.name, self.least)
        return value


def too_small(name: str, least: int) -> InputError:
    return InputError(f"The value must be at least {least}.", Raise(name))


def option(default: Any, help: str, metavar: str | None = None, **facts: Any) -> Any:
    """Declare one. The facts are the later fields of `Option`."""
    # Under one key, as pydantic would take some of these names for its own settings.
    return field(default=default, metadata={"option": {"help": help, "metavar": metavar, **facts}})


def options_of(kind: Any) -> dict[str, Option]:
    types = get_type_hints(kind)
    return {
        f.name: Option(f.name, types[f.name], f.default, **f.metadata["option"])
        for f in fields(kind)
    }


def joined(had: Sequence[str], given: Sequence[str]) -> tuple[str, ...]:
    """The `grow` of a list that is only ever added to."""
    return (*had, *given)


def listed(texts: Iterable[str]) -> tuple[str, ...]:
    """Both `--with a,b` and `--with a --with b` are natural to type.

    >>> listed(["a,b", "c"])
    ('a', 'b', 'c')
    """
    return tuple(",".join(texts).replace(",", " ").split())


def with_parameters(function: Function, parameters: Sequence[inspect.Parameter]) -> Function:
    """Show these parameters to `help`, Typer and Prefect, in place of `**keywords`."""
    signature = inspect.signature(function).replace(parameters=parameters)
    function.__signature__ = signature  # type: ignore[attr-defined]
    function.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return function


def takes_options(kind: type) -> Callable[[Function], Function]:
    """Give a function a keyword for each option, with its description in the docstring."""
    options = options_of(kind)
    parameters = [
        inspect.Parameter(
            name, inspect.Parameter.KEYWORD_ONLY, default=known.default, annotation=known.type
        )
        for name, known in options.items()
    ]

    def decorate(function: Function) -> Function:
        lines = "".join(f"\n    {name}: {known.help}" for name, known in options.items())
        function.__doc__ = f"{inspect.getdoc(function)}\n\nArgs:{lines}"
        return with_parameters(function, parameters)

    return decorate


# Holding the public functions' arguments to their annotations.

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
