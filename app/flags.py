"""The flags that several commands share."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

import wordle_pipeline as wp
from wordle_pipeline.app.output import Format as FormatName
from wordle_pipeline.base import vocabulary
from wordle_pipeline.base.options import listed, option, options_of, with_parameters
from wordle_pipeline.base.urls import locate
from wordle_pipeline.base.vocabulary import TURNS
from wordle_pipeline.runner.run_options import PlaceOptions, RunOptions
from wordle_pipeline.scoring import rules
from wordle_pipeline.scoring.measures import MEASURES
from wordle_pipeline.search import objective
from wordle_pipeline.wordlists.lists import check_repeat_weight
from wordle_pipeline.wordlists.past_answers import PastAnswers
from wordle_pipeline.wordlists.read import LOCATIONS, ListOptions
from wordle_pipeline.wordlists.spelling import Spelling

if TYPE_CHECKING:
    from wordle_pipeline.store.layout import Store


def flag(kind: type, name: str) -> Any:
    """The flag of an option that a dataclass declares."""
    known = options_of(kind)[name]
    spelling = f"{known.flag}/{known.negated_flag}" if known.type == bool | None else known.flag
    return Option(spelling, metavar=known.metavar, min=known.least, help=known.help)


Workers = Annotated[int | None, flag(RunOptions, "workers")]
Letters = Annotated[vocabulary.Letters | None, flag(ListOptions, "letters")]
Locale = Annotated[str | None, flag(ListOptions, "locale")]
Fold = Annotated[str | None, flag(ListOptions, "fold")]
Alphabet = Annotated[str | None, flag(ListOptions, "alphabet")]
Format = Annotated[FormatName, Option("--format", help="How to print the rows.")]
LIMIT = Option(metavar="N", min=0, max=2**31, help="Rows to print; 0 for all.")
Limit = Annotated[int, LIMIT]
By = Annotated[str | None, Option(metavar="COLUMN", help=f"Best first by: {', '.join(MEASURES)}.")]
ByOrExact = Annotated[
    str | None,
    Option("--by", metavar="COLUMN", help=f"Best first by: avg_guesses, {', '.join(MEASURES)}."),
]
Mode = Annotated[rules.Mode, Option(help="Which guesses are legal.")]
Common = Annotated[bool, Option("--common", help="Everyday words only. Needs --with frequencies.")]
Clues = Annotated[
    list[str] | None,
    Argument(
        metavar="CLUE...", help="A guess and its score, as in raise:YBBYY, or a pasted share."
    ),
]
Words = Annotated[list[str] | None, Argument(metavar="[WORD]...", help="Just these.")]
AllWords = Annotated[
    bool, Option("--all-words", help="Count every legal guess as a possible answer.")
]
Direct = Annotated[bool, Option("--direct", help="Run the same stages without Prefect.")]
BuildId = Annotated[str | None, Argument(metavar="[BUILD]", help="An id from `wordle builds`.")]


class Place(PlaceOptions):
    """Where a dataset is, whether or not it has a build."""

    @property
    def store(self) -> "Store":
        # `wordle rank` and `wordle --help` read no manifest, and must not wait for pydantic.
        from wordle_pipeline.store.layout import find_store

        return find_store(self.name, self.artifacts)

    @property
    def for_reading(self) -> "Place":
        """The same, with the name that the environment gives if the command line gave none."""
        from wordle_pipeline.store.layout import name_to_read

        return replace(self, name=name_to_read(self.name))

    def open(self, build: str | None = None) -> "wp.Dataset":
        return wp.open_dataset(self.name, self.artifacts, build=build)


_OBJECTIVE = options_of(objective.Objective)


@dataclass(frozen=True, kw_only=True)
class Objective:
    """The objective's flags. A switch that is left out gets the question's own default."""

    mode: rules.Mode = option(rules.Mode.NORMAL, _OBJECTIVE["mode"].help)
    max_guesses: int = option(TURNS, _OBJECTIVE["max_guesses"].help, "N", least=1)
    weighted: bool | None = option(None, _OBJECTIVE["weighted"].help)
    allow_losses: bool | None = option(None, _OBJECTIVE["allow_losses"].help)

    @property
    def keywords(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}


Weighted = Annotated[bool | None, flag(Objective, "weighted")]


_LISTS = options_of(ListOptions)


@dataclass(frozen=True, kw_only=True)
class Past:
    """The flags for a file of past answers."""

    exclude: str | None = option(None, "Past answers to rule out.", "FILE")
    repeat_weight: float | None = option(None, _LISTS["repeat_weight"].help, "SHARE")
    used_column: str | None = option(None, _LISTS["used_column"].help, "NAME")

    def keywords(self, data: "wp.Dataset", all_words: bool) -> dict[str, Any]:
        """Read the file, and give what a dataset's methods take."""
        # `wordle score` must not wait for PyArrow.
        from wordle_pipeline.store.tables import stored_lists

        check_repeat_weight(self.repeat_weight, self.exclude is not None)
        if self.exclude is None:
            return {}
        lists = stored_lists(data.path, Spelling(**data.manifest["inputs"]["spelling"]))
        if all_words:
            lists = replace(lists, solutions=(*lists.solutions, *lists.guesses))
        past = PastAnswers(locate(self.exclude), self.repeat_weight, self.used_column)
        return {"exclude": sorted(past.read(lists)), "repeat_weight": self.repeat_weight}


def with_option_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Where a parameter takes a dataclass of options, offer a flag for each of them."""
    taken = inspect.signature(command).parameters.values()
    kinds: dict[str, Any] = {p.name: p.annotation for p in taken if is_dataclass(p.annotation)}

    @functools.wraps(command)
    def call(context: Context, **values: Any) -> None:
        for name, kind in kinds.items():
            values[name] = _typed_options(kind, values, context)
        command(**values)

    parameters = [_parameter("context", Context, inspect.Parameter.empty)]
    parameters += [
        _parameter(p.name, p.annotation, p.default) for p in taken if p.name not in kinds
    ]
    for kind in kinds.values():
        for name, known in options_of(kind).items():
            # A Path would lose one of a URL's slashes.
            typed = list[str] if known.is_list else str if name in LOCATIONS else known.type
            default = None if known.is_list else known.default
            parameters.append(_parameter(name, Annotated[typed, flag(kind, name)], default))
    return with_parameters(call, parameters)


def _parameter(name: str, annotation: Any, default: Any) -> inspect.Parameter:
    how = inspect.Parameter.KEYWORD_ONLY
    return inspect.Parameter(name, how, default=default, annotation=annotation)


def _typed_options(kind: Any, values: dict[str, Any], context: Context) -> Any:
    """Take a dataclass's options out of the values."""
    typed = {}
    for name, known in options_of(kind).items():
        value, source = values.pop(name), context.get_parameter_source(name)
        if source and source.name == "COMMANDLINE":
            typed[name] = (listed(value) or known.default) if known.is_list else value
    if typed.get("config"):
        # Only a build has that flag, and other commands must not wait for this import.
        from wordle_pipeline.runner.options import refuse_beside_config

        # By what was typed: a flag at its default value would otherwise be lost in silence.
        refuse_beside_config(typed)
    return kind(**typed)
