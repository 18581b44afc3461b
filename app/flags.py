"""The flags that several commands share."""

import functools
import inspect
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Context, Option

from wordle_pipeline.app.output import Format as FormatName
from wordle_pipeline.runner.options import listed, refuse_beside_config
from wordle_pipeline.schema import ALL_EXTRAS, EXTRAS, MEASURES
from wordle_pipeline.vocabulary import Mode as ModeName
from wordle_pipeline.wordlists.read import LOCATIONS

EXTRAS_HELP = f"Any of {', '.join(EXTRAS)}, or all, which is the first {len(ALL_EXTRAS)}."

# One flag for each field of the dataclasses of options, which give the types and defaults.
_FLAGS: dict[str, Any] = {
    "lists": Option(help="Bundled lists, original by default. A file can replace either."),
    "guesses": Option(metavar="FILE", help="Your own guesses: a file, a URL, or - for stdin."),
    "solutions": Option(metavar="FILE", help="Your own solutions. One list alone serves as both."),
    "exact_guesses": Option("--exact-guesses", help="Do not add the solutions to the guesses."),
    "length": Option(metavar="N", help="Keep only the words of N letters."),
    "encoding": Option(metavar="NAME", help="The encoding of lists that are not Unicode."),
    "column": Option(metavar="NAME", help="The column or array of words. A,B: one for each list."),
    "weight_column": Option(metavar="NAME", help="The column of weights, or 'none'."),
    "decimal": Option(help="The weights' decimal mark, where 1.234 could be read two ways."),
    "header": Option("--header/--no-header", help="Whether the first row is a header."),
    "skip_invalid": Option("--skip-invalid", help="Drop entries that are not words."),
    "letters": Option(help="What makes one tile."),
    "locale": Option(metavar="CODE", help="Lower-case by this language's rules, such as tr."),
    "fold": Option(metavar="A=B,...", help="Letters to treat as equal, such as é=e."),
    "alphabet": Option(
        metavar="CHARACTERS", help="More characters that are tiles, such as digits."
    ),
    "exclude": Option(metavar="FILE", help="Past answers: no longer solutions, but still guesses."),
    "name": Option("--name", metavar="DATASET", help="The dataset's name."),
    "artifacts": Option(
        metavar="DIR", help="Where datasets live: $WORDLE_ARTIFACTS or ./artifacts."
    ),
    "extras": Option("--with", metavar="A,B", help=f"More tables. {EXTRAS_HELP}"),
    "openers": Option(metavar="A,B", help="The openers for second-guesses and strategies."),
    "modes": Option(metavar="A,B", help="For strategies and opener-costs: normal, hard, strict."),
    "max_guesses": Option(metavar="N", min=1, help="The longest game that optimal play allows."),
    "language": Option(metavar="CODE", help="The language for frequencies: --locale's, or en."),
    "force": Option("--force", help="Build even if nothing changed, and reuse no earlier build."),
    "workers": Option(metavar="N", min=1, help="Threads to use. The default is one a core."),
    "scheduler": Option(metavar="ADDRESS", help="Run the tasks on this Dask cluster."),
    "prove": Option(metavar="N", min=0, help="For opener-costs: settle the best N; 0 for all."),
    "budget": Option(
        metavar="TIME", help="Stop opener-costs after, say, 6h. The next run goes on."
    ),
    "max_shrink": Option(metavar="PERCENT", help="Refuse a list that has lost more than this."),
    "config": Option(metavar="FILE", help="Every dataset of this TOML file, or just --name."),
}

Name = Annotated[str | None, _FLAGS["name"]]
Artifacts = Annotated[Path | None, _FLAGS["artifacts"]]
Workers = Annotated[int | None, _FLAGS["workers"]]
MaxGuesses = Annotated[int, _FLAGS["max_guesses"]]
Letters = _FLAGS["letters"]
Locale = Annotated[str | None, _FLAGS["locale"]]
Fold = Annotated[str | None, _FLAGS["fold"]]
Alphabet = Annotated[str | None, _FLAGS["alphabet"]]
Format = Annotated[FormatName, Option("--format", help="How to print the rows.")]
LIMIT = Option(metavar="N", min=0, max=2**31, help="Rows to print; 0 for all.")
Limit = Annotated[int, LIMIT]
By = Annotated[str, Option(metavar="COLUMN", help=f"Best first by: {', '.join(MEASURES)}.")]
ByOrExact = Annotated[
    str,
    Option("--by", metavar="COLUMN", help=f"Best first by: avg_guesses, {', '.join(MEASURES)}."),
]
Mode = Annotated[ModeName, Option(help="Which guesses are legal.")]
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
    options_type = first.annotation
    plural = {field.name for field in fields(options_type) if isinstance(field.default, tuple)}
    # A Path would lose one of a URL's slashes.
    typed_as = dict.fromkeys(LOCATIONS, str | None) | dict.fromkeys(plural, list[str] | None)
    flags = [
        inspect.Parameter(
            field.name,
            inspect.Parameter.KEYWORD_ONLY,
            default=None if field.name in plural else field.default,
            annotation=Annotated[typed_as.get(field.name, field.type), _FLAGS[field.name]],
        )
        for field in fields(options_type)
    ]

    @functools.wraps(command)
    def call(context: Context, **values: Any) -> None:
        given = {flag.name: values.pop(flag.name) for flag in flags}
        if given.get("config"):
            # By what was typed: a flag at its default value would otherwise be lost in silence.
            sources = {name: context.get_parameter_source(name) for name in given}
            refuse_beside_config(n for n, s in sources.items() if s and s.name == "COMMANDLINE")
        for name in plural:
            given[name] = listed(given[name] or []) or None
        command(options_type(**{k: v for k, v in given.items() if v is not None}), **values)

    context = inspect.Parameter("context", inspect.Parameter.KEYWORD_ONLY, annotation=Context)
    signature = inspect.Signature(
        [context, *flags, *(p.replace(kind=p.KEYWORD_ONLY) for p in others)]
    )
    call.__signature__ = signature  # type: ignore[attr-defined]
    call.__annotations__ = {name: p.annotation for name, p in signature.parameters.items()}
    return call
