"""An option is declared once, as a field of a dataclass.

Its flag, its key in the configuration file, and its parameter of the flow and of `wp.build` all
follow from that field.
"""

import inspect
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar, get_type_hints

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.remedies import Raise, flag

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
