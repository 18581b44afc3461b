"""Print, as JSON, each opener's exact total on `nyt-2022` and the CPU seconds that it took.

    python benchmarks/exact_costs.py apart|together OPENER...

`apart` gives each opener a new solver, and `together` gives them all one, as a build does.
"""

import json
import sys
import time

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.scoring.kernel import encode
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.search.exact.solver import Solver
from wordle_pipeline.search.game import IMPOSSIBLE, make_game
from wordle_pipeline.search.position import start
from wordle_pipeline.wordlists.read import ListOptions, load_lists


def main(how: str, *openers: str) -> None:
    lists = load_lists(ListOptions(lists="nyt-2022"))
    game, solvers = make_game(*encode(lists.guesses, lists.solutions)), []

    def cost(opener: str) -> int:
        if how == "apart" or not solvers:
            solvers[:] = [Solver(game, Mode.NORMAL)]
        move = lists.guesses.index(opener)
        return solvers[0].judge(start(game, 6), move, IMPOSSIBLE, Stop()).cost

    cost("tarse")  # Compiles.
    results = {}
    for opener in openers:
        started = time.process_time()
        results[opener] = cost(opener), time.process_time() - started
    print(json.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
