"""Print, as JSON, each opener's exact total on `nyt-2022` and the CPU seconds that it took.

    python benchmarks/exact_costs.py MODE[,weighted][,allow_losses] OPENER...

Each opener gets a new solver. The weights are those of `--weight-by frequency`.
"""

import json
import sys
import time

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.scoring.kernel import encode
from wordle_pipeline.search.exact.solver import Solver
from wordle_pipeline.search.game import IMPOSSIBLE, make_game, start
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.steps.frequencies import weighed
from wordle_pipeline.wordlists.read import ListOptions, load_lists


def main(wanted: str, *openers: str) -> None:
    mode, *flags = wanted.split(",")
    objective = Objective(mode=mode, **dict.fromkeys(flags, True))
    lists = weighed(load_lists(ListOptions(lists="nyt-2022")), "en")
    game = make_game(*encode(lists.guesses, lists.solutions))
    prices = prices_of(objective, lists)

    def total(opener: str) -> int:
        solver, move = Solver(game, objective.mode, prices), lists.guesses.index(opener)
        return prices.figures(solver.judge(start(game, 6), move, IMPOSSIBLE, Stop()).cost)[1]

    total("tarse")  # Compiles.
    results = {}
    for opener in openers:
        started = time.process_time()
        results[opener] = total(opener), time.process_time() - started
    print(json.dumps(results))


if __name__ == "__main__":
    main(*sys.argv[1:])
