"""`guess_stats` for any two lists, a block at a time, with nothing stored."""

from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyarrow as pa

from wordle_pipeline.base.notes import Note, tell
from wordle_pipeline.base.vocabulary import DECIMALS
from wordle_pipeline.execution.machine import default_workers
from wordle_pipeline.scoring.kernel import block_scorer, make_lexicon, measure
from wordle_pipeline.scoring.measures import MEASURES, information_measure, known_measure
from wordle_pipeline.search.objective import counts_weights
from wordle_pipeline.wordlists.lists import WordLists

BLOCK_PAIRS = 600_000
BLOCK_BYTES = 100 * BLOCK_PAIRS
NO_WEIGHTS = Note("These solutions have no weights, so this is the unweighted ranking.")


def rank_lists(
    lists: WordLists, by: str | None = None, limit: int | None = None, weighted: bool | None = None
) -> pa.Table:
    weighted = counts_weights(weighted, lists.weights is not None)
    by = by or information_measure(weighted)
    sign = -1 if known_measure(by).best == "highest" else 1
    if by == "weighted_information" and lists.weights is None:
        tell(NO_WEIGHTS)
    words = make_lexicon(lists.guesses, lists.solutions, lists.spelling.split)
    guesses, solutions = words.guess_letters, words.solution_letters
    weights = None if lists.weights is None else np.array(lists.weights)
    step, score = max(1, BLOCK_PAIRS // len(solutions)), block_scorer(guesses, solutions)

    def measure_block(start: int) -> dict[str, Any]:
        return measure(score(slice(start, start + step)), weights)

    with ThreadPoolExecutor(default_workers(BLOCK_BYTES)) as threads:
        blocks = list(threads.map(measure_block, range(0, len(guesses), step)))
    measures = {name: np.concatenate([block[name] for block in blocks]) for name in MEASURES}

    chances = lists.chances() if weighted else {}
    own_chances = np.array([chances.get(guess, 0) for guess in lists.guesses])
    # Ties go to the likelier word. The sort is stable, so any others stay in word order.
    order = np.lexsort((-own_chances, sign * measures[by].round(DECIMALS)))[: limit or None]
    best = [lists.guesses[index] for index in order.tolist()]
    is_solution = list(map(set(lists.solutions).__contains__, best))
    return pa.table(
        {"guess": best, "is_solution": is_solution} | {n: m[order] for n, m in measures.items()}
    )
