"""Choosing the openers that a certificate is about, and finding their trees."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyarrow as pa

from wordle_pipeline.base.errors import Choose, InputError, NoTreeError
from wordle_pipeline.base.notes import Answer
from wordle_pipeline.certificates.certificate import (
    Tree,
    check_verifiable,
    game_fields,
    make_certificate,
    publish,
    reserved,
)
from wordle_pipeline.query.costs import best_moves
from wordle_pipeline.query.question import Question
from wordle_pipeline.query.searches import searching
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.playing import play_optimal
from wordle_pipeline.search.sharing import Search
from wordle_pipeline.wordlists.lists import check_openers, check_playable

COLUMNS = pa.schema({"opener": pa.string(), "total_guesses": pa.int64(), "losses": pa.int64()})


def certify(
    opening: Question, words: Sequence[str], best: int | None, folder: Path
) -> Answer[pa.Table]:
    lists, objective = opening.lists, opening.objective
    if best == 0 or not (words or best):
        remedies = "name the openers to certify", Choose("how many of the best, from 1 up,", "best")
        raise InputError("There is nothing to certify.", *remedies)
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
        openers = sorted({*words, *_best_openers(opening, best)})
        # Beside its solver, each thread has a prover, whose notes can take as much memory again.
        with searching(opening, searches=3) as search:
            trees = {opener: _tree(search, opener, objective) for opener in openers}
            certificate = make_certificate(search, objective, trees, best)
        publish(folder, certificate.files)
    rows = pa.table([*map(list, zip(*certificate.rows, strict=True))], schema=COLUMNS)
    return opening.answer(rows, opening.stated_objective)


def _best_openers(opening: Question, best: int | None) -> list[str]:
    if best is None:
        return []
    guesses, ranked = opening.lists.guesses, list[str]()
    with suppress(NoTreeError):
        ranked += best_moves(opening, guesses, best)
    # Where too few openers have a tree, those with none tie for the remaining places.
    return list(dict.fromkeys([*ranked, *guesses]))[:best]


def _tree(search: Search, opener: str, objective: Objective) -> Tree:
    with suppress(NoTreeError):
        [games] = play_optimal(search, opener, objective).values()
        return [[search.words.guesses[guess] for guess in games[s]] for s in sorted(games)]
    return None
