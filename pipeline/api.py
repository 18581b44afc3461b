"""The public functions. NumPy, PyArrow and DuckDB are imported only by those that need them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import TYPE_CHECKING

from wordle_pipeline.errors import InputError
from wordle_pipeline.query.dataset import Dataset
from wordle_pipeline.scoring import reference
from wordle_pipeline.store.layout import artifacts_folder, dataset_names, find_store
from wordle_pipeline.vocabulary import Letters
from wordle_pipeline.wordlists.entries import Entry, Source
from wordle_pipeline.wordlists.lists import pair_up
from wordle_pipeline.wordlists.normalise import WeightByWord, distinct_words, of_one_length
from wordle_pipeline.wordlists.spelling import Spelling, make_spelling

if TYPE_CHECKING:
    import pyarrow as pa


def score(
    guess: str,
    solution: str,
    *,
    letters: Letters = "grapheme",
    locale: str | None = None,
    fold: str | None = None,
) -> int:
    """One digit a letter: 0 grey, 1 yellow, 2 green. The options are those of `wordle build`.

    >>> score("BERTH", "frail"), score("école", "ecole", fold="é=e")
    (100, 22222)
    """
    spelling = make_spelling(letters, locale, fold)
    return reference.score(*spelling.same_length(guess, solution))


def expected_information(guess: str, solutions: Iterable[str]) -> float:
    """The bits that a guess reveals on average, if the solutions are equally likely.

    >>> expected_information("dcbay", ["azzzz", "zbzzz", "zzczz", "zzzdz"])
    2.0
    """
    return float(rank([guess], solutions)["expected_information"][0].as_py())


def rank(
    guesses: Iterable[str],
    solutions: Iterable[str] | Mapping[str, float],
    *,
    letters: Letters = "grapheme",
    locale: str | None = None,
    fold: str | None = None,
) -> pa.Table:
    """`guess_stats` for exactly these guesses, most informative first. Nothing is stored.

    Give the solutions as a mapping from word to weight to feed `weighted_information`.

    >>> rank(["drill", "fudgy"], ["drill", "frill", "grill", "krill"])["guess"].to_pylist()
    ['fudgy', 'drill']
    """
    from wordle_pipeline.query.ranking import rank_lists

    spelling = make_spelling(letters, locale, fold)
    typed = _words(guesses, "guesses", spelling), _words(solutions, "solutions", spelling)
    return rank_lists(pair_up(*typed, spelling))


def open_dataset(
    name: str | None = None,
    artifacts: str | PathLike[str] | None = None,
    *,
    build: str | None = None,
) -> Dataset:
    """Open a dataset's current build, or the build with this id, and stay on it.

    With no name: the only dataset there is, or else `original`. With no folder: the variable
    `WORDLE_ARTIFACTS`, or else `./artifacts`.
    """
    store = find_store(name, artifacts)
    return Dataset(store, store.build(build) if build else store.current())


def datasets(artifacts: str | PathLike[str] | None = None) -> list[str]:
    """The names of the datasets that have a published build."""
    return dataset_names(artifacts_folder(artifacts))


def _words(words: Iterable[str], name: str, spelling: Spelling) -> WeightByWord:
    if isinstance(words, str):
        raise InputError(f"The {name} must be a collection of words, not one string. Use a list.")
    weights: Mapping[str, float] = words if isinstance(words, Mapping) else {}
    try:
        entries = [
            Entry(spelling.word(word), weight=float(weights[word]) if weights else None)
            for word in words
        ]
    except InputError:
        raise
    except (TypeError, ValueError) as error:
        raise InputError(f"Give the {name} as words, or as words with numbers: {error}.") from None
    source = Source(f"The {name}")
    return of_one_length(distinct_words(entries, spelling, source), spelling, source, None)
