"""What each decision of someone's tree costs, against the best move in its position."""

from itertools import chain
from typing import NamedTuple

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search.game import IMPOSSIBLE
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.position import Plays, Position, after
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.search.search import Search, SolverShelf
from wordle_pipeline.search.trees import pieces


class Regret(NamedTuple):
    """A decision that costs more than the best, if the best play follows both."""

    # Where it is: in this solution's game, after so many guesses.
    solution: int
    played: int
    best: int
    least: int
    cost: int


def regrets(search: Search, objective: Objective, first: Position, tree: Plays) -> list[Regret]:
    """Of every decision but the first. Together they cost what the tree does above the optimum."""
    parts = pieces(search.words, first, tree[0][0])[::-1]
    calls = [(objective, part, {s: tree[s] for s in part.candidates.tolist()}) for part in parts]
    return [*chain(*search.spread("Pricing the decisions", _price, search.shelf, calls))]


def _price(
    shelf: SolverShelf, objective: Objective, piece: Position, tree: Plays, stop: Stop
) -> list[Regret]:
    game, weights = shelf.game, prices_of(objective, shelf.game).weights
    found, pending = [], [(piece, 0)]
    with shelf.lent(objective) as solver:
        while pending:
            position, played = pending.pop()
            last = tree[int(position.candidates[0])][played]
            for later in after(game, position, last, objective.mode):
                solution = int(later.candidates[0])
                if later.turns < 1 or (
                    len(tree[solution]) == played + 2 and len(later.candidates) == 1
                ):
                    continue
                pending.append((later, played + 1))
                # The solver prices moves. A position costs what the move into it does, less a turn.
                entry = Position(later.candidates, position.legal, position.turns)
                least = solver.judge(entry, last, IMPOSSIBLE, stop).cost
                cost = solver.judge(later, tree[solution][played + 1], IMPOSSIBLE, stop).cost
                stop.check()
                turn = int(weights[later.candidates].sum())
                if least < IMPOSSIBLE and least - turn < cost:
                    best = (solver.games(entry, last, stop) or {})[solution][1]
                    found.append(Regret(solution, played + 1, best, least - turn, cost))
    return found
