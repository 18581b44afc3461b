"""The top of one position's search, where it can be stopped and resumed, and ties are broken."""

from typing import NamedTuple

import numpy as np

from wordle_pipeline.execution.stop import Stopped
from wordle_pipeline.search.compiled import compiled
from wordle_pipeline.search.exact.bounds import EXACT, ROUGH, cost_ceiling, known_bound, learn
from wordle_pipeline.search.exact.branching import conclusion, list_moves, try_moves
from wordle_pipeline.search.exact.focusing import focused, pays_to_focus
from wordle_pipeline.search.exact.state import State
from wordle_pipeline.search.game import IMPOSSIBLE, Numbers


class Scan(NamedTuple):
    """How far a search has got through a position's moves, whose order never varies."""

    tried: int = 0
    least: int = IMPOSSIBLE  # none of those moves costs less
    is_achieved: bool = False  # one of them costs just that


def raise_bound(
    state: State, rows: Numbers, turns: int, floor: int, aim: int, scan: Scan
) -> tuple[int, int, Scan]:
    """Raise a position's bound from `floor` to `aim` or more, or else to its exact cost.

    Returns the bound, its grade, and the scan to carry on from if a stop came first.
    """
    ceiling = cost_ceiling(int(state.weights[rows].sum()), len(rows), turns, state.loss)
    aim = min(aim, ceiling + 1)
    # Moves that were ruled out against a lower aim have to be tried again.
    if scan.least < aim and not scan.is_achieved:
        scan = Scan()
    limit = min(aim, scan.least)

    moves, others, branches = list_moves(state, rows, limit)
    if state.stopped[0]:
        return floor, ROUGH, scan

    least, tried = try_moves(state, rows, turns, moves[scan.tried :], branches, floor, limit)
    if least < scan.least:
        scan = Scan(scan.tried, least, least < limit)
    scan = scan._replace(tried=scan.tried + tried)
    if state.stopped[0]:
        return floor, ROUGH, scan

    cost, grade = conclusion(max(floor, min(scan.least, others)), aim, ceiling)
    _learn(state, rows, turns, cost, grade)
    return cost, grade, Scan()


def preferred_guess(state: State, rows: Numbers, turns: int) -> int:
    """The optimal guess in a position that can be solved: a candidate if possible, then by word.

    The search takes any optimal guess, since proving a tie costs more than ruling out a gain.
    Only here, for the positions that a tree really reaches, is the preferred one found.
    """
    words = state.guess_of[rows]
    if len(rows) == 2 or turns == 1:
        return int(words[state.weights[rows] == state.weights[rows[0]]].min())
    cost, grade = _known_bound(state, rows, turns)
    if grade != EXACT:
        cost = raise_bound(state, rows, turns, cost, IMPOSSIBLE, Scan())[0]

    moves, _, branches = list_moves(state, rows, cost + 1)
    moves = moves[np.lexsort((moves[:, 0], ~np.isin(moves[:, 0], words, kind="table")))]
    # No move is dropped, since a dominated one can tie with its rival.
    if pays_to_focus(state, rows, len(moves)):
        state = focused(state, rows, moves[:, 0].copy())
    tried = try_moves(state, rows, turns, moves, branches, cost, cost + 1)[1]
    if state.stopped[0]:
        raise Stopped
    return int(moves[tried - 1, 0])


@compiled
def _known_bound(state: State, rows: Numbers, turns: int) -> tuple[int, int]:
    return known_bound(state, rows, turns)


@compiled
def _learn(state: State, rows: Numbers, turns: int, cost: int, grade: int) -> None:
    learn(state, rows, turns, cost, grade)
