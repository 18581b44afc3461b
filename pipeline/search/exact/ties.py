"""Breaking ties between optimal moves, by a rule that no timing can change.

The compiled search takes any optimal move, since proving a tie costs more than ruling out a gain.
The preferred one is found here, only where a tree needs it.

A small position is solved, and then its moves are tried again in the order of preference. For a
large one that would take as long as solving it did. So it is solved here, in a way that keeps its
*contenders*: the few moves that might be optimal.
"""

from typing import NamedTuple

import numpy as np

from wordle_pipeline.execution.stop import Stopped
from wordle_pipeline.search.exact.bounds import EXACT
from wordle_pipeline.search.exact.branching import conclusion, list_moves, try_moves
from wordle_pipeline.search.exact.focusing import features_that_matter, focused, pays_to_focus
from wordle_pipeline.search.exact.proof import (
    Scan,
    ceiling_of,
    raise_bound,
    recall_bound,
    remember_bound,
)
from wordle_pipeline.search.exact.screening import bound_moves
from wordle_pipeline.search.exact.state import NORMAL, State
from wordle_pipeline.search.game import ABSENT, IMPOSSIBLE, Indices, Mask, Numbers

# How many positions' contenders a solver keeps.
KEPT_POSITIONS = 256
# Once so many moves are proven to tie, any others that might are left for the order of preference.
ENOUGH_TIES = 8

# A position's scope, its candidates, and the features that settle which guesses are legal.
Key = tuple[int, bytes, bytes]


class Contenders(NamedTuple):
    """[Contenders] Moves among which are all that have a position's cost, given so many turns."""

    turns: int
    cost: int
    moves: Indices  # pairs of (guess, bound), in the order of preference
    branches: int


class TieBreaker:
    """Finds preferred moves for one solver, and keeps the contenders of its latest positions."""

    def __init__(self) -> None:
        self._kept: dict[Key, Contenders] = {}

    def prepare(self, state: State, candidates: Numbers, turns: int, limit: int) -> None:
        """If a position is large, solve it in the way that makes `preferred` quick.

        The memo gets its cost, or else a lower bound. A stop raises `Stopped`.
        """
        if turns < 3 or not pays_to_focus(state, candidates, len(state.features)):
            return
        ceiling = ceiling_of(state, candidates, turns)
        if kept := self._contenders(state, candidates, turns):
            # [Fewer turns]
            limit, moves = kept.cost + 1, kept.moves
            best = first_to_tie(state, candidates, turns, moves, kept.branches, kept.cost)
            least = limit if best == ABSENT else kept.cost
        elif turns > 3:
            limit = min(limit, ceiling + 1)
            found = find_contenders(state, candidates, turns, limit)
            least = found.cost
            if least < limit:
                self._keep(_key(state, candidates), found)
        else:
            return
        remember_bound(state, candidates, turns, *conclusion(least, limit, ceiling))

    def preferred(self, state: State, candidates: Numbers, turns: int) -> int:
        """An optimal move, or ABSENT if no tree fits. Ties go as in `in_order_of_preference`."""
        if len(candidates) == 2 or turns == 1:
            heaviest = candidates[state.weights[candidates] == state.weights[candidates[0]]]
            return int(state.guess_of[heaviest].min())
        cost, grade = recall_bound(state, candidates, turns)
        if grade != EXACT:
            cost = raise_bound(state, candidates, turns, cost, IMPOSSIBLE, Scan())[0]
        if cost == IMPOSSIBLE:
            return ABSENT

        kept = self._contenders(state, candidates, turns)
        if kept and kept.cost == cost:
            moves, branches = kept.moves, kept.branches
        else:
            moves, branches = by_preference(state, candidates, cost)
        return first_to_tie(state, candidates, turns, moves, branches, cost)

    def _contenders(self, state: State, candidates: Numbers, turns: int) -> Contenders | None:
        """Those that were kept for this position, with these turns or more."""
        kept = self._kept.get(_key(state, candidates))
        return kept if kept and kept.turns >= turns else None

    def _keep(self, key: Key, contenders: Contenders) -> None:
        if len(self._kept) == KEPT_POSITIONS:
            del self._kept[next(iter(self._kept))]
        self._kept[key] = contenders


def _key(state: State, candidates: Numbers) -> Key:
    asked = b"" if state.mode == NORMAL else (state.asked > 0).tobytes()
    return state.scope, candidates.tobytes(), asked


def find_contenders(state: State, candidates: Numbers, turns: int, limit: int) -> Contenders:
    """Solve a position. If it costs `limit` or more, the result has that for a cost, and no moves.

    A stop raises `Stopped`.
    """
    moves, _, branches = list_moves(state, candidates, limit)
    cost, ties = limit, 0

    def aim() -> int:
        """A move is searched until its bound reaches this."""
        return cost + 1 if 0 < ties < ENOUGH_TIES else cost

    def search(state: State, places: Indices) -> None:
        """Raise some moves' bounds to the aim, or else to their costs."""
        nonlocal cost, ties
        for place in places[moves[places, 1] < aim()].tolist():
            if moves[place, 1] < aim() and not state.stopped[0]:
                move = moves[place : place + 1]
                own = move[0, 1] = try_moves(state, candidates, turns, move, branches, 0, aim())[0]
                if own < cost:
                    cost, ties = own, 1
                elif own < aim():
                    ties += 1

    # These are the steps of `try_moves`: a few moves, then focusing and screening for the rest.
    first, rest = np.split(np.arange(len(moves)), [state.tuning.moves_before_focus])
    search(state, first)
    rest = rest[moves[rest, 1] < aim()]
    narrow = state
    if pays_to_focus(state, candidates, len(rest)):
        narrow = focused(state, candidates, np.empty(0, np.int64))
    is_dominated = narrow.grid.guess_index[moves[:, 0]] == ABSENT
    rest = rest[~is_dominated[rest]]
    moves[rest, 1] = bound_moves(narrow, candidates, turns, moves[rest], branches, aim())
    search(narrow, rest)
    if state.stopped[0]:
        raise Stopped

    might_tie = moves[:, 1] <= min(cost, limit - 1)
    rivals = moves[might_tie & ~is_dominated, 0]
    might_tie &= _might_have_rival(state, candidates, moves[:, 0], rivals)
    moves = in_order_of_preference(state, candidates, moves[might_tie])
    return Contenders(turns, cost, moves, branches)


def _might_have_rival(state: State, candidates: Numbers, guesses: Indices, rivals: Indices) -> Mask:
    """For each guess, whether the rivals between them have all its features that matter."""
    is_lacking = features_that_matter(state, candidates)
    is_lacking[state.features[rivals]] = False
    return np.asarray(~is_lacking[state.features[guesses]].any(axis=1))


def by_preference(state: State, candidates: Numbers, cost: int) -> tuple[Indices, int]:
    """The moves whose bounds by waste allow just this cost, and the position's branches."""
    moves, _, branches = list_moves(state, candidates, cost + 1)
    return in_order_of_preference(state, candidates, moves), branches


def in_order_of_preference(state: State, candidates: Numbers, moves: Indices) -> Indices:
    """Candidates come first, from the heaviest. Otherwise the moves are in the order of words."""
    # A guess that is no candidate gets -1, and so comes even after a candidate of weight zero.
    own_weights = np.full(len(state.features), -1)
    own_weights[state.guess_of[candidates]] = state.weights[candidates]
    return moves[np.lexsort((moves[:, 0], -own_weights[moves[:, 0]]))]


def first_to_tie(
    state: State, candidates: Numbers, turns: int, moves: Indices, branches: int, cost: int
) -> int:
    """The first of these moves to have the position's cost, or ABSENT. A stop raises `Stopped`."""
    # All the moves are asked for, since a dominated one can tie with its rival.
    if pays_to_focus(state, candidates, len(moves)):
        state = focused(state, candidates, moves[:, 0].copy())
    best = try_moves(state, candidates, turns, moves, branches, cost, cost + 1)[1]
    if state.stopped[0]:
        raise Stopped
    return best
