"""Print, as JSON, each opener's exact total on `nyt-2022` and the CPU seconds that it took.

    python benchmarks/exact_costs.py apart|together|1.0.0 OPENER...

`apart` gives each opener a new solver, and `together` gives them all one, as a build does. `1.0.0`
calls that release's search, which must then come first on PYTHONPATH.
"""

import json
import sys
import time

import numpy as np

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.scoring.kernel import encode
from wordle_pipeline.search.game import Game, buckets, make_game
from wordle_pipeline.wordlists.read import ListOptions, load_lists


def first_release(game: Game, opener: int) -> int:
    from wordle_pipeline.search.exact.branching import least_cost
    from wordle_pipeline.search.exact.memo import make_memo
    from wordle_pipeline.search.table import make_table

    guesses, total = np.arange(len(game.guesses)), len(game.solutions)
    for bucket in buckets(game, opener, np.arange(len(game.solutions))):
        if game.guess_of[bucket[0]] != opener:
            table, memo = make_table(game, bucket, guesses, 0, Stop()), make_memo(len(bucket), 0)
            rows, legal = np.arange(len(bucket)), np.ones(len(guesses), np.bool_)
            total += least_cost(table, memo, rows, legal, 5, 5 * len(bucket) + 1)
    return total


def main(how: str, *openers: str) -> None:
    lists = load_lists(ListOptions(lists="nyt-2022"))
    game, solvers = make_game(*encode(lists.guesses, lists.solutions)), []

    def this_release(game: Game, opener: int) -> int:
        from wordle_pipeline.search.exact.solver import Solver
        from wordle_pipeline.search.game import IMPOSSIBLE
        from wordle_pipeline.search.position import start

        if how == "apart" or not solvers:
            solvers[:] = [Solver(game, "normal")]
        return solvers[0].judge(start(game, 6), opener, IMPOSSIBLE, Stop()).cost

    search, results = first_release if how == "1.0.0" else this_release, {}
    search(game, lists.guesses.index("tarse"))  # Compiles.
    for opener in openers:
        started = time.process_time()
        results[opener] = search(game, lists.guesses.index(opener)), time.process_time() - started
    print(json.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
