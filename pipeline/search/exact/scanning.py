"""The top of one position's search, where it can be stopped and resumed, and ties are broken."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from wordle_pipeline.execution.stop import Stopped
from wordle_pipeline.search.compiled import compiled
from wordle_pipeline.search.exact.bounds import EXACT, ROUGH, cost_ceiling, known_bound, learn
from wordle_pipeline.search.exact.branching import conclusion, list_moves, try_moves
from wordle_pipeline.search.exact.focusing import focused, pays_to_focus
from wordle_pipeline.search.exact.state import State
from wordle_pipeline.search.game import ABSENT, IMPOSSIBLE, Indices, Numbers


class Scan(NamedTuple):
    """How far a search has got through a position's moves, whose order never varies."""

    tried: int = 0
    least: int = IMPOSSIBLE  # none of those moves costs less
    best: int = ABSENT  # one of them that costs just that, if there is one


def raise_bound(
    state: State, rows: Numbers, turns: int, floor: int, aim: int, scan: Scan
) -> tuple[int, int, Scan]:
    """Raise a position's bound from `floor` to `aim` or more, or else to its exact cost.

    Returns the bound, its grade, and the scan to carry on from if a stop came first.
    """
    ceiling = _ceiling(state, rows, turns)
    aim = min(aim, ceiling + 1)
    # Moves that were ruled out against a lower aim have to be tried again.
    if scan.least < aim and scan.best == ABSENT:
        scan = Scan()
    limit = min(aim, scan.least)

    moves, others, branches = list_moves(state, rows, limit)
    if state.stopped[0]:
        return floor, ROUGH, scan

    least, best, tried = try_moves(state, rows, turns, moves[scan.tried :], branches, floor, limit)
    if least < scan.least:
        scan = Scan(scan.tried, least, best)
    scan = scan._replace(tried=scan.tried + tried)
    if state.stopped[0]:
        return floor, ROUGH, scan

    cost, grade = conclusion(max(floor, min(scan.least, others)), aim, ceiling)
    _learn(state, rows, turns, cost, grade)
    return cost, grade, Scan()


def scan_share(
    state: State, rows: Numbers, turns: int, limit: int, share: Sequence[int]
) -> tuple[Scan, list[int]]:
    """Look among some guesses for the least cost below `limit`. Also returns those still to try.

    A guess may be passed over for a rival that is not among them.
    """
    limit = min(limit, _ceiling(state, rows, turns) + 1)
    moves, _, branches = list_moves(state, rows, limit)
    if state.stopped[0]:
        return Scan(), list(share)
    moves = moves[np.isin(moves[:, 0], share)]
    least, best, tried = try_moves(state, rows, turns, moves, branches, 0, limit)
    return Scan(tried, least, best), moves[tried:, 0].tolist() if state.stopped[0] else []


def preferred_guess(state: State, rows: Numbers, turns: int) -> int:
    """The optimal guess: the likeliest candidate if possible, then by word. ABSENT if no tree fits.

    The search takes any optimal guess, since proving a tie costs more than ruling out a gain.
    Only here, for the positions that a tree really reaches, is the preferred one found.
    """
    words = state.guess_of[rows]
    if len(rows) == 2 or turns == 1:
        return int(words[state.weights[rows] == state.weights[rows[0]]].min())
    cost, grade = _known_bound(state, rows, turns)
    if grade != EXACT:
        cost = raise_bound(state, rows, turns, cost, IMPOSSIBLE, Scan())[0]
    if cost == IMPOSSIBLE:
        return ABSENT

    moves, branches = by_preference(state, rows, cost)
    # No move is dropped, since a dominated one can tie with its rival.
    if pays_to_focus(state, rows, len(moves)):
        state = focused(state, rows, moves[:, 0].copy())
    return first_to_tie(state, rows, turns, moves, branches, cost)


def by_preference(state: State, rows: Numbers, cost: int) -> tuple[Indices, int]:
    """The moves that might cost just this, in the order that ties go, and `branches`."""
    moves, _, branches = list_moves(state, rows, cost + 1)
    words = state.guess_of[rows]
    # Below any candidate's weight, even zero.
    own_weights = np.full(max(words.max(), moves[:, 0].max(initial=0)) + 1, -1)
    own_weights[words] = state.weights[rows]
    return moves[np.lexsort((moves[:, 0], -own_weights[moves[:, 0]]))], branches


def first_to_tie(
    state: State, rows: Numbers, turns: int, moves: Indices, branches: int, cost: int
) -> int:
    """The first of these moves to have the position's cost, or ABSENT."""
    best = try_moves(state, rows, turns, moves, branches, cost, cost + 1)[1]
    if state.stopped[0]:
        raise Stopped
    return best


def _ceiling(state: State, rows: Numbers, turns: int) -> int:
    return cost_ceiling(int(state.weights[rows].sum()), len(rows), turns, state.loss)


@compiled
def _known_bound(state: State, rows: Numbers, turns: int) -> tuple[int, int]:
    return known_bound(state, rows, turns)


@compiled
def _learn(state: State, rows: Numbers, turns: int, cost: int, grade: int) -> None:
    learn(state, rows, turns, cost, grade)
