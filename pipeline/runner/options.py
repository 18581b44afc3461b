"""Everything that a user can say about a build."""

import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass, fields
from pathlib import Path
from typing import Any

from wordle_pipeline.errors import InputError
from wordle_pipeline.urls import shown
from wordle_pipeline.vocabulary import PROVEN_OPENERS, TURNS
from wordle_pipeline.wordlists.read import ListOptions

# These say where and how to work; the rest say what to build.
_HOW = ("name", "artifacts", "force", "workers", "scheduler", "budget", "max_shrink", "config")
# The percentage of a list whose loss is taken for a sign of damage, unless --max-shrink is given.
MAX_SHRINK = 20


@dataclass(frozen=True, kw_only=True)
class BuildOptions(ListOptions):
    """Each field is the command-line flag of the same name, but `extras` is `--with`."""

    name: str | None = None
    artifacts: Path | None = None
    extras: tuple[str, ...] = ()
    openers: tuple[str, ...] = ()
    modes: tuple[str, ...] = ("normal",)
    max_guesses: int = TURNS
    language: str | None = None
    force: bool = False
    workers: int | None = None
    scheduler: str | None = None
    prove: int = PROVEN_OPENERS
    budget: str | None = None
    max_shrink: float | None = None
    config: Path | None = None

    @property
    def dataset(self) -> str:
        return self.name if self.name is not None else self.bundled or "custom"


@dataclass(frozen=True, kw_only=True)
class AddOptions:
    """The options of `wordle add`. One that is left out keeps the live build's value."""

    name: str | None = None
    artifacts: Path | None = None
    openers: tuple[str, ...] = ()
    modes: tuple[str, ...] = ()
    max_guesses: int | None = None
    language: str | None = None
    prove: int | None = None
    budget: str | None = None
    workers: int | None = None
    scheduler: str | None = None


def content_flags(options: BuildOptions | AddOptions, written: Mapping[str, Any] = {}) -> list[str]:
    """The flags that would build the same content again, with any values as `written`.

    >>> content_flags(BuildOptions(lists="nyt-2023", header=False, openers=("a", "b"), force=True))
    ['--lists', 'nyt-2023', '--no-header', '--openers', 'a,b']
    """
    values, flags = {**asdict(options), **written}, []
    for field in fields(options):
        value, flag = values[field.name], field.name.replace("_", "-")
        if value == field.default or field.name in (*_HOW, "extras"):
            continue
        if isinstance(value, bool):
            flags.append(f"--{flag}" if value else f"--no-{flag}")
        elif isinstance(value, tuple):
            flags += [f"--{flag}", ",".join(value)]
        else:
            flags += [
                f"--{flag}",
                str(value.absolute()) if isinstance(value, Path) else shown(str(value)),
            ]
    return flags


def refuse_beside_config(given: Iterable[str]) -> None:
    """A file says what its datasets are, and options beside it may say only how to run."""
    for name in given:
        if name not in _HOW:
            key = "with" if name == "extras" else name
            raise InputError(
                f"--{key.replace('_', '-')} cannot be given with --config. Set {key} in the "
                "dataset's table."
            )


def flow_parameters(options: BuildOptions) -> dict[str, Any]:
    """With paths that mean the same from any working directory."""
    values = asdict(options).items()
    return {name: v.absolute() if isinstance(v, Path) else v for name, v in values}


def listed(texts: Iterable[str]) -> tuple[str, ...]:
    """Both `--with a,b` and `--with a --with b` are natural to type.

    >>> listed(["a,b", "c"])
    ('a', 'b', 'c')
    """
    return tuple(",".join(texts).replace(",", " ").split())


def seconds_in(text: str | None, flag: str = "--budget") -> float:
    """
    >>> seconds_in("1h30m"), seconds_in("2.5 min"), seconds_in(None)
    (5400.0, 150.0, inf)
    """
    if text is None:
        return math.inf
    amount = r"(\d+(?:\.\d+)?) *(d(?:ays?)?|h(?:ours?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?) *"
    units, typed = {"d": 86400, "h": 3600, "m": 60, "s": 1}, text.strip().lower()
    seconds = sum(float(number) * units[unit[0]] for number, unit in re.findall(amount, typed))
    if not (seconds and re.fullmatch(f"(?:{amount})+", typed)):
        raise InputError(f"{flag} {text!r} is not a length of time. Try 45s, 90m or 6h.")
    return seconds
