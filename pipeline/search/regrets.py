"""What moves that someone played cost, against the best moves in their positions."""

from collections.abc import Sequence
from itertools import chain
from typing import NamedTuple

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.search.game import ABSENT, IMPOSSIBLE, Game, Plays, Position, after
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.search import Search, SolverShelf

# Positions are dealt out in tasks of about this many candidates.
TASK_CANDIDATES = 300

# A position with a turn left, and the move played in it.
Decision = tuple[Position, int]


class Regret(NamedTuple):
    """The best move and its cost, and that of the move played if the best play follows."""

    best: int
    least: int
    cost: int


def regrets(
    search: Search,
    objective: Objective,
    decisions: Sequence[Decision],
    label: str = "Pricing the moves",
) -> list[Regret]:
    """Decisions that share their `Position` share the search for its best move."""
    moves: dict[Position, set[int]] = {}
    for position, move in decisions:
        moves.setdefault(position, set()).add(move)
    tasks, size = list[list[tuple[Position, set[int]]]](), TASK_CANDIDATES
    for position in sorted(moves, key=lambda position: -len(position.candidates)):
        if size >= TASK_CANDIDATES:
            tasks, size = [*tasks, []], 0
        tasks[-1].append((position, moves[position]))
        size += len(position.candidates)
    calls = [(objective, task) for task in tasks]
    found = chain(*search.spread(label, _price, search.shelf, calls))
    by_position = dict(zip((position for position, _ in chain(*tasks)), found, strict=True))
    return [by_position[position][move] for position, move in decisions]


def _price(
    shelf: SolverShelf, objective: Objective, task: list[tuple[Position, set[int]]], stop: Stop
) -> list[dict[int, Regret]]:
    found = []
    with shelf.lent(objective) as solver:
        for position, moves in task:
            best = solver.best(position, stop)
            judged = () if best == ABSENT else [best, *moves - {best}]
            costs = {move: solver.judge(position, move, IMPOSSIBLE, stop).cost for move in judged}
            stop.check()
            least = costs.get(best, IMPOSSIBLE)
            found.append({move: Regret(best, least, costs.get(move, least)) for move in moves})
    return found


def decisions_in(game: Game, objective: Objective, first: Position, tree: Plays) -> list[Decision]:
    """All of a tree's after the first, as far as there are turns."""
    decisions = [(first, tree[0][0])]
    for position, move in decisions:
        for later in after(game, position, move, objective.mode) if position.turns > 1 else ():
            decisions.append((later, tree[int(later.candidates[0])][first.turns - later.turns]))
    return decisions[1:]
