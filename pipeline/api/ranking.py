"""Ranking any two lists, with nothing stored."""

from collections.abc import Iterable, Mapping

import pyarrow as pa

from wordle_pipeline.base.arguments import typed
from wordle_pipeline.base.vocabulary import Letters
from wordle_pipeline.query.ranking import rank_lists
from wordle_pipeline.wordlists.read import ListOptions, lists_from_words, load_lists
from wordle_pipeline.wordlists.spelling import make_spelling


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
) -> pa.Table:
    """`guess_stats` for exactly these guesses, most informative first. Nothing is stored.

    Give the solutions as a mapping from word to weight to rank by `weighted_information`.
    With `weighted=False`, that column is filled in but does not decide the order.

    >>> rank(["drill", "fudgy"], ["drill", "frill", "grill", "krill"])["guess"].to_pylist()
    ['fudgy', 'drill']
    """
    spelling = make_spelling(letters, locale, fold, alphabet)
    return rank_lists(lists_from_words(guesses, solutions, spelling), weighted=weighted)


def rank_files(options: ListOptions, by: str | None, limit: int, weighted: bool | None) -> pa.Table:
    return rank_lists(load_lists(options), by, limit, weighted)
