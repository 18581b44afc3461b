"""Ranking any two lists, with nothing stored."""

from collections.abc import Iterable, Mapping

import pyarrow as pa

from wordle_pipeline.base.arguments import typed
from wordle_pipeline.base.errors import InputError
from wordle_pipeline.base.vocabulary import Letters
from wordle_pipeline.query.ranking import rank_lists
from wordle_pipeline.wordlists.fields import Entry
from wordle_pipeline.wordlists.lists import pair_up
from wordle_pipeline.wordlists.normalise import WeightByWord, playable_words
from wordle_pipeline.wordlists.read import ListOptions, load_lists
from wordle_pipeline.wordlists.source import Source
from wordle_pipeline.wordlists.spelling import Spelling, make_spelling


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
    typed = _words(guesses, "guesses", spelling), _words(solutions, "solutions", spelling)
    return rank_lists(pair_up(*typed, spelling), weighted=weighted)


def rank_files(options: ListOptions, by: str | None, limit: int, weighted: bool | None) -> pa.Table:
    return rank_lists(load_lists(options), by, limit, weighted)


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
    return playable_words(entries, Source(f"The {name}", spelling))
