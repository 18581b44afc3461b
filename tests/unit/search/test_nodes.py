"""The count of nodes searched on a fixed set of questions.

Any change to what the solver tries, or to the order, moves these counts. A tidy-up must leave them
as they are. A change that is meant to alter the search brings them up to date, and shows its gain.
"""

import numpy as np
import pytest
from support import plain

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.search.exact.solver import Solver
from wordle_pipeline.search.game import IMPOSSIBLE, after, start
from wordle_pipeline.search.prices import Prices

pytestmark = pytest.mark.slow


def solver_for(original, mode, weights="even", allow_losses=False):
    stakes = plain.random_weights(weights, original.solutions)
    prices = Prices(np.array([weight for _, weight in stakes]), loss=10**8 if allow_losses else 0)
    return Solver(original.game, Mode(mode), prices)


@pytest.mark.parametrize(
    ("opener", "mode", "turns", "weights", "allow_losses", "cost", "nodes"),
    [
        ("salet", "normal", 6, "even", False, 7920, 2625),
        ("salet", "hard", 6, "even", False, 8122, 8414),
        ("salet", "strict", 6, "even", False, 8125, 5503),
        ("raise", "normal", 5, "even", False, 8014, 4778),
        ("salet", "normal", 4, "even", False, IMPOSSIBLE, 9257),
        ("crane", "hard", 6, "even", False, 8155, 8422),
        ("trace", "normal", 6, "small", False, 21486, 8519),
        ("salet", "hard", 6, "close", False, 7695823, 8526),
        ("trace", "normal", 3, "even", True, 92700007795, 1),
        ("slate", "hard", 5, "zeros", True, 100008711, 1036),
        ("slate", "strict", 4, "small", True, 16500022190, 8009),
    ],
)
def test_the_nodes_that_prove_an_opener(
    original, opener, mode, turns, weights, allow_losses, cost, nodes
):
    solver = solver_for(original, mode, weights, allow_losses)
    move = original.guesses.index(opener)
    verdict = solver.judge(start(original.game, turns), move, IMPOSSIBLE, Stop())
    assert (verdict.cost, solver.nodes) == (cost, nodes)


def test_the_nodes_that_rule_out_openers(original):
    solver, first = solver_for(original, "normal"), start(original.game, 6)
    moves = map(original.guesses.index, ["reast", "crane", "raise", "adieu", "qajaq"])
    bounds = [solver.judge(first, move, 7921, Stop()).cost for move in moves]
    assert (sum(bounds), solver.nodes) == (40223, 8843)


def test_the_nodes_that_break_the_ties_of_a_tree(original):
    solver, salet = solver_for(original, "normal"), original.guesses.index("salet")
    positions = after(original.game, start(original.game, 6), salet, Mode.NORMAL)
    all_grey = positions[0]
    games = solver.games(all_grey, solver.best(all_grey, Stop()), Stop())
    assert (sum(map(len, games.values())), solver.nodes) == (609, 340)


def test_the_nodes_that_price_fixed_pairs(original):
    solver, first = solver_for(original, "normal"), start(original.game, 6)
    parse = original.guesses.index("parse")
    partners = [original.guesses.index("clint"), *range(0, 12_000, 10)]
    *pairs, _ = solver.pairs(first, parse, partners, 0, lambda: 8400, Stop())
    assert (sum(cost for *_, cost in pairs), solver.nodes) == (8325, 279)
