"""The flags that several commands share."""

import functools
import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

from wordle_pipeline.api import basics
from wordle_pipeline.api.basics import MEASURES, ObjectiveOptions, RunOptions, listed, options_of
from wordle_pipeline.api.lists import LOCATIONS, ListOptions
from wordle_pipeline.app.output import Format as FormatName


def flag(kind: type, name: str) -> Any:
    """The flag of an option that a dataclass declares."""
    known = options_of(kind)[name]
    spelling = f"{known.flag}/{known.negated_flag}" if known.type == bool | None else known.flag
    return Option(spelling, metavar=known.metavar, min=known.least, help=known.help)


Name = Annotated[str | None, flag(RunOptions, "name")]
Artifacts = Annotated[Path | None, flag(RunOptions, "artifacts")]
Workers = Annotated[int | None, flag(RunOptions, "workers")]
MaxGuesses = Annotated[int, flag(ObjectiveOptions, "max_guesses")]
Letters = Annotated[basics.Letters | None, flag(ListOptions, "letters")]
Locale = Annotated[str | None, flag(ListOptions, "locale")]
Fold = Annotated[str | None, flag(ListOptions, "fold")]
Alphabet = Annotated[str | None, flag(ListOptions, "alphabet")]
Format = Annotated[FormatName, Option("--format", help="How to print the rows.")]
LIMIT = Option(metavar="N", min=0, max=2**31, help="Rows to print; 0 for all.")
Limit = Annotated[int, LIMIT]
By = Annotated[str, Option(metavar="COLUMN", help=f"Best first by: {', '.join(MEASURES)}.")]
ByOrExact = Annotated[
    str,
    Option("--by", metavar="COLUMN", help=f"Best first by: avg_guesses, {', '.join(MEASURES)}."),
]
Mode = Annotated[basics.Mode, Option(help="Which guesses are legal.")]
Common = Annotated[bool, Option("--common", help="Everyday words only. Needs --with frequencies.")]
Clues = Annotated[
    list[str] | None,
    Argument(
        metavar="CLUE...", help="A guess and its score, as in raise:YBBYY, or a pasted share."
    ),
]
AllWords = Annotated[
    bool, Option("--all-words", help="Count every legal guess as a possible answer.")
]
Direct = Annotated[bool, Option("--direct", help="Run the same stages without Prefect.")]
BuildId = Annotated[str | None, Argument(metavar="[BUILD]", help="An id from `wordle builds`.")]
Exclude = Annotated[str | None, Option(metavar="FILE", help="Past answers to rule out.")]


def with_option_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Offer a flag for each field of the dataclass that the command's first parameter takes."""
    first, *others = inspect.signature(command).parameters.values()
    options = options_of(kind := first.annotation)

    def parameter(name: str, annotation: Any, default: Any) -> inspect.Parameter:
        how = inspect.Parameter.KEYWORD_ONLY
        return inspect.Parameter(name, how, default=default, annotation=annotation)

    flags = [parameter("context", Context, inspect.Parameter.empty)]
    for name, known in options.items():
        # A Path would lose one of a URL's slashes.
        typed = list[str] if known.is_list else str if name in LOCATIONS else known.type
        default = None if known.is_list else known.default
        flags.append(parameter(name, Annotated[typed, flag(kind, name)], default))

    @functools.wraps(command)
    def call(context: Context, **values: Any) -> None:
        typed = {}
        for name, known in options.items():
            value, source = values.pop(name), context.get_parameter_source(name)
            if source and source.name == "COMMANDLINE":
                typed[name] = (listed(value) or known.default) if known.is_list else value
        if typed.get("config"):
            # Only a build has that flag, and other commands must not wait for this import.
            from wordle_pipeline.api.building import refuse_beside_config

            # By what was typed: a flag at its default value would otherwise be lost in silence.
            refuse_beside_config(typed)
        command(kind(**typed), **values)

    others = [parameter(other.name, other.annotation, other.default) for other in others]
    return basics.with_parameters(call, flags + others)
