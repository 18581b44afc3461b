"""Choosing the openers that a certificate is about, and finding their trees."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pyarrow as pa

from wordle_pipeline.base.errors import InputError, NoTreeError
from wordle_pipeline.certificates.folder import Tree, check_is_free, write_certificate
from wordle_pipeline.query.costs import Costs, state_objective
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.searches import searching
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.search import Search
from wordle_pipeline.search.strategies import play_optimal
from wordle_pipeline.wordlists.lists import check_openers, check_playable

COLUMNS = pa.schema({"opener": pa.string(), "total_guesses": pa.int64(), "losses": pa.int64()})


def certify(
    start: Question, words: Sequence[str], best: int | None, folder: Path, workers: int | None
) -> pa.Table:
    lists, objective = start.lists, start.objective
    if best == 0 or not (words or best):
        raise InputError("Name the openers to certify, or give --best a number from 1 up.")
    check_openers(words, lists)
    check_playable(lists)
    check_is_free(folder)
    state_objective(start)
    best, ranked = best and min(best, len(lists.guesses)), list[str]()
    if best:
        with suppress(NoTreeError):
            ranked += Costs(start.reader, workers).best_moves(start, lists.guesses, best)
        # Where too few openers have a tree, those with none tie for the remaining places.
        ranked = list(dict.fromkeys([*ranked, *lists.guesses]))[:best]
    # Beside its solver, each thread has a prover, whose notes can take as much memory again.
    with searching(lists, start.turns, workers, searches=3) as search:
        trees = {opener: _tree(search, opener, objective) for opener in sorted({*words, *ranked})}
        rows = write_certificate(folder, search, objective, trees, best)
    return pa.table([*map(list, zip(*rows, strict=True))], schema=COLUMNS)


def _tree(search: Search, opener: str, objective: Objective) -> Tree:
    with suppress(NoTreeError):
        [games] = play_optimal(search, opener, objective).values()
        return [[search.words.guesses[guess] for guess in games[s]] for s in sorted(games)]
    return None
