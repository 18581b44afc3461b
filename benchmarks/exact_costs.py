"""Print, as JSON, each opener's exact total on `nyt-2022` and the CPU seconds that it took.

    python benchmarks/exact_costs.py apart|together MODE[,weighted][,allow_losses] OPENER...

`apart` gives each opener a new solver, and `together` gives them all one, as a build does. The
weights are those of `--weight-by frequency`.
"""

import json
import sys
import time

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.scoring.kernel import encode
from wordle_pipeline.search.exact.solver import Solver
from wordle_pipeline.search.game import IMPOSSIBLE, make_game
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.position import start
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.wordlists.frequency import weighed
from wordle_pipeline.wordlists.read import ListOptions, load_lists


def main(how: str, wanted: str, *openers: str) -> None:
    mode, *flags = wanted.split(",")
    objective = Objective(mode=mode, **dict.fromkeys(flags, True))
    lists = weighed(load_lists(ListOptions(lists="nyt-2022")), "en")
    game, solvers = make_game(*encode(lists.guesses, lists.solutions)), []
    prices = prices_of(objective, lists)

    def total(opener: str) -> int:
        if how == "apart" or not solvers:
            solvers[:] = [Solver(game, objective.mode, prices)]
        move = lists.guesses.index(opener)
        return prices.figures(solvers[0].judge(start(game, 6), move, IMPOSSIBLE, Stop()).cost)[1]

    total("tarse")  # Compiles.
    results = {}
    for opener in openers:
        started = time.process_time()
        results[opener] = total(opener), time.process_time() - started
    print(json.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
