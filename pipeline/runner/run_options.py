"""The options that say where a dataset is and how to work on it."""

import math
import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.options import option

# None of these changes what is built.
how = partial(option, None, is_content=False)


@dataclass(frozen=True, kw_only=True)
class PlaceOptions:
    name: str | None = how(
        "The dataset's name. Commands that only read take $WORDLE_NAME.", "DATASET"
    )
    artifacts: Path | None = how("Where datasets live: $WORDLE_ARTIFACTS or ./artifacts.", "DIR")


@dataclass(frozen=True, kw_only=True)
class RunOptions(PlaceOptions):
    workers: int | None = how("Threads. The default is one a core, if memory allows.", "N", least=1)
    scheduler: str | None = how("Run the tasks on this Dask cluster.", "ADDRESS")
    budget: str | None = how("Stop each long search after, say, 6h. The next run goes on.", "TIME")
    timeout: str | None = how("End a run that takes longer, say 8h, as a failure.", "TIME")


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
