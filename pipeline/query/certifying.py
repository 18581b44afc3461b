"""Choosing the openers that a certificate is about, and finding their trees."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa

from wordle_pipeline.base.errors import InputError, NoTreeError
from wordle_pipeline.certificates.certificate import (
    Tree,
    check_verifiable,
    game_fields,
    make_certificate,
    publish,
    reserved,
)
from wordle_pipeline.query.costs import Costs, state_objective
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.searches import searching
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.playing import play_optimal
from wordle_pipeline.search.search import Search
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
    check_verifiable(lists)
    if best:
        best = min(best, len(lists.guesses))
    game = game_fields(lists, lists.spelling.split, objective)

    def is_asked_for(claim: Mapping[str, Any]) -> bool:
        """Whether a finished certificate could be the one that this run would write."""
        totals = claim.get("totals")
        if not isinstance(totals, dict) or claim.get("best") != best:
            return False
        has_openers = totals.keys() >= set(words) if best else totals.keys() == set(words)
        return has_openers and all(claim.get(field) == value for field, value in game.items())

    with reserved(folder, is_asked_for):
        start.state_grounds()
        state_objective(start)
        openers = sorted({*words, *_best_openers(start, best, workers)})
        # Beside its solver, each thread has a prover, whose notes can take as much memory again.
        with searching(lists, start.turns, workers, searches=3) as search:
            trees = {opener: _tree(search, opener, objective) for opener in openers}
            certificate = make_certificate(search, objective, trees, best)
        publish(folder, certificate.files)
    return pa.table([*map(list, zip(*certificate.rows, strict=True))], schema=COLUMNS)


def _best_openers(start: Question, best: int | None, workers: int | None) -> list[str]:
    if best is None:
        return []
    guesses, ranked = start.lists.guesses, list[str]()
    with suppress(NoTreeError):
        ranked += Costs(start.reader, workers).best_moves(start, guesses, best)
    # Where too few openers have a tree, those with none tie for the remaining places.
    return list(dict.fromkeys([*ranked, *guesses]))[:best]


def _tree(search: Search, opener: str, objective: Objective) -> Tree:
    with suppress(NoTreeError):
        [games] = play_optimal(search, opener, objective).values()
        return [[search.words.guesses[guess] for guess in games[s]] for s in sorted(games)]
    return None
