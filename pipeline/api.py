"""The public functions. All else that a program can ask is a method of `Dataset`.

DuckDB, PyArrow, Dask and Numba are slow to load, so each function imports those that it needs.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic import TypeAdapter, ValidationError

from wordle_pipeline.base.errors import InputError, WordleError, first_few
from wordle_pipeline.base.notes import progress
from wordle_pipeline.base.options import listed, options_of, takes_options, too_small, typed
from wordle_pipeline.base.vocabulary import WORD_LENGTHS, Letters
from wordle_pipeline.execution.machine import default_workers
from wordle_pipeline.runner.options import BuildOptions
from wordle_pipeline.scoring import rules
from wordle_pipeline.scoring.colours import as_pattern
from wordle_pipeline.store.builds import Build
from wordle_pipeline.store.history import describe_builds
from wordle_pipeline.store.layout import artifacts_folder, dataset_names, find_store, name_to_read
from wordle_pipeline.store.runs import recent_runs
from wordle_pipeline.wordlists.read import lists_from_words
from wordle_pipeline.wordlists.spelling import make_spelling

if TYPE_CHECKING:
    import pyarrow as pa

    from wordle_pipeline.query.dataset import Dataset


# With no dataset.


@typed
def score(
    guess: str,
    solution: str,
    *,
    letters: Letters = "grapheme",
    locale: str | None = None,
    fold: str | None = None,
    alphabet: str | None = None,
) -> int:
    """One digit a letter: 0 grey, 1 yellow, 2 green. The options are those of `wordle build`.

    >>> score("BERTH", "frail"), score("école", "ecole", fold="é=e")
    (100, 22222)
    """
    spelling = make_spelling(letters, locale, fold, alphabet)
    return rules.score(*spelling.same_length(guess, solution))


@typed
def pattern(marks: int | str, length: int | None = None) -> str:
    """A score as text, like the macro. An integer lacks its leading greys, so give the words'
    length unless it is five.

    >>> pattern(100), pattern(100, 6), pattern("⬛🟨🟩")
    ('BBYBB', 'BBBYBB', 'BYG')
    """
    tiles = as_pattern(str(marks))
    if length is None:
        length = len(tiles or marks) if isinstance(marks, str) else 5
    if length not in WORD_LENGTHS:
        raise InputError(f"A score has from 2 to 15 tiles, not {length!r}.")
    if not isinstance(marks, str):
        tiles = tiles.rjust(length, "B") if tiles and marks >= 0 else ""
    if len(tiles) != length:
        raise InputError(
            f"{marks!r} is not a score of {length} tiles. Each tile is B, Y or G, or 0, 1 or 2, "
            "or a coloured square. For words of another length, pass `length`."
        )
    return tiles


@typed
def expected_information(guess: str, solutions: Iterable[str]) -> float:
    """The bits that a guess reveals on average, if the solutions are equally likely.

    >>> expected_information("dcbay", ["azzzz", "zbzzz", "zzczz", "zzzdz"])
    2.0
    """
    return float(rank([guess], solutions)["expected_information"][0].as_py())


@typed
def rank(
    guesses: Iterable[str],
    solutions: Iterable[str] | Mapping[str, float],
    *,
    letters: Letters = "grapheme",
    locale: str | None = None,
    fold: str | None = None,
    alphabet: str | None = None,
    weighted: bool | None = None,
) -> "pa.Table":
    """`guess_stats` for exactly these guesses, most informative first. Nothing is stored.

    Give the solutions as a mapping from word to weight to rank by `weighted_information`.
    With `weighted=False`, that column is filled in but does not decide the order.

    >>> rank(["drill", "fudgy"], ["drill", "frill", "grill", "krill"])["guess"].to_pylist()
    ['fudgy', 'drill']
    """
    from wordle_pipeline.query.ranking import rank_lists

    spelling = make_spelling(letters, locale, fold, alphabet)
    return rank_lists(lists_from_words(guesses, solutions, spelling), weighted=weighted)


@typed
def check(folder: str | PathLike[str], *, workers: int | None = None) -> list[str]:
    """Verify a certificate, and return what it proves, in lines. Otherwise raise a WordleError.

    This runs the installed checker, and never the folder's copy.
    """
    from wordle_pipeline.certificates import checker

    if not Path(folder).is_dir():
        raise InputError(f"There is no folder {folder}. Give one that `wordle certify` wrote.")
    if workers == 0:
        raise too_small("workers", 1)
    try:
        verified = checker.check(Path(folder), workers or default_workers(), _with_progress)
        return [checker.safe(line) for line in verified]
    except checker.RefusedError as refusal:
        raise WordleError(checker.safe(f"Not verified: {refusal}.")) from None


def _with_progress(tasks: range) -> Iterator[int]:
    with progress("Checking the claims", tasks.stop - tasks.start) as advance:
        for task in tasks:
            yield task
            advance(min(tasks.step, tasks.stop - task))


# Building a dataset, and opening one.


@takes_options(BuildOptions)
def build(**parameters: Any) -> "Dataset":
    """Build and publish a dataset, in this process and without Prefect, and open the result.

    The parameters are the flow's: each flag of `wordle build` with underscores, and `extras` for
    `--with`. Paths may be strings. If nothing has changed, this just opens the live build.
    """
    from wordle_pipeline.runner.plan import plan_build
    from wordle_pipeline.runner.recording import recorder_for
    from wordle_pipeline.runner.stages import run_build

    options = _build_options(parameters)
    outcome = recorder_for(options).run(partial(run_build, partial(plan_build, options)))
    return open_dataset(outcome.store.name, outcome.store.folder.parent, build=outcome.build.id)


def _build_options(parameters: dict[str, Any]) -> BuildOptions:
    known = options_of(BuildOptions)
    if unknown := parameters.keys() - known.keys():
        raise InputError(f"Unknown parameter {min(unknown)!r}. Choose from {', '.join(known)}.")
    values = {
        name: listed([value]) if isinstance(value, str) and known[name].is_list else value
        for name, value in parameters.items()
    }
    try:
        return TypeAdapter(BuildOptions).validate_python(values)
    except ValidationError as error:
        faults = [f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors()]
        raise InputError(f"Bad parameters for build. {first_few(faults, '; ')}.") from None


@typed
def open_dataset(
    name: str | None = None,
    artifacts: str | PathLike[str] | None = None,
    *,
    build: str | None = None,
) -> "Dataset":
    """Open a dataset's current build, or the build with this id, and stay on it.

    With no name: the variable `WORDLE_NAME`, the only dataset there is, or else `original`. With no
    folder: the variable `WORDLE_ARTIFACTS`, or else `./artifacts`.
    """
    from wordle_pipeline.query.dataset import Dataset

    store = find_store(name_to_read(name), artifacts)
    return Dataset(store, store.build(build) if build else store.current(), _verify)


@typed
def datasets(artifacts: str | PathLike[str] | None = None) -> list[str]:
    """The names of the datasets that have a published build."""
    return dataset_names(artifacts_folder(artifacts))


@typed
def list_builds(
    name: str | None = None, artifacts: str | PathLike[str] | None = None
) -> list[dict[str, Any]]:
    """The rows of `wordle builds`. They are there even if the live build is too damaged to open."""
    return describe_builds(find_store(name_to_read(name), artifacts))


@typed
def list_runs(
    name: str | None = None,
    artifacts: str | PathLike[str] | None = None,
    *,
    limit: int | None = None,
) -> list[dict[str, Any]]:
    """The records of a dataset's runs, newest first."""
    runs = recent_runs(find_store(name_to_read(name), artifacts))
    return [run.model_dump() for run in islice(runs, limit or None)]


def _verify(build: Build, workers: int | None) -> None:
    from wordle_pipeline.runner.verify import verify

    verify(build, workers)
