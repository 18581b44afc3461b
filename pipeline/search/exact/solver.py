"""The exact search as its callers see it: a move's cost, its best tree, and fixed pairs' costs."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from threading import Lock
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.search.compiled import compiled
from wordle_pipeline.search.exact.bounds import EXACT, bound_move, make_buckets
from wordle_pipeline.search.exact.branching import list_moves, try_moves
from wordle_pipeline.search.exact.focusing import focused, pays_to_focus
from wordle_pipeline.search.exact.grid import allowing_only
from wordle_pipeline.search.exact.proof import Proof, Scan, scan_share
from wordle_pipeline.search.exact.screening import bound_moves
from wordle_pipeline.search.exact.state import (
    Layout,
    State,
    heaviest_first,
    make_layout,
    make_state,
)
from wordle_pipeline.search.exact.ties import TieBreaker, by_preference, first_to_tie
from wordle_pipeline.search.game import (
    ABSENT,
    IMPOSSIBLE,
    Game,
    Indices,
    Mask,
    Numbers,
    Plays,
    Position,
    Verdict,
    after,
    buckets,
    play_out,
    require_winnable,
)
from wordle_pipeline.search.greedy import best_guess
from wordle_pipeline.search.prices import Prices

# How many sets of legal guesses a solver can recognise when they come again.
SCOPES = 256

_layouts: WeakKeyDictionary[Game, Layout] = WeakKeyDictionary()
_laying_out = Lock()


def layout_of(game: Game) -> Layout:
    """A game's layout, which is made once and shared by every thread."""
    with _laying_out:
        if game not in _layouts:
            _layouts[game] = make_layout(game)
        return _layouts[game]


class Solver:
    """Searches one game for one objective, on one thread. What it learns serves its later calls."""

    def __init__(self, game: Game, mode: Mode, prices: Prices) -> None:
        require_winnable(game)
        self._game, self._mode = game, mode
        self._whole = make_state(game, mode, prices, layout_of(game))
        self._scopes: dict[bytes, int] = {}
        self._scope_numbers = count()
        self._last: tuple[tuple[bytes, bytes], State] | None = None
        self._ties = TieBreaker()

    @property
    def nodes(self) -> int:
        """How many times it has split a position by a guess. No timing changes this count."""
        return int(self._whole.nodes[0])

    def judge(
        self, position: Position, guess: int, limit: int, stop: Stop, checkpoint: Sequence[int] = ()
    ) -> Verdict:
        """A move's exact cost if that is below `limit`, else a lower bound.

        A stop makes it return early, with a checkpoint from which any solver can carry on.
        """
        return _judge(self._focused_on(position), position, guess, limit, stop, checkpoint)

    def bounds(self, position: Position, moves: Sequence[int], limit: int, stop: Stop) -> list[int]:
        """Lower bounds on many moves' costs, raised towards `limit` as far as takes no search.

        For each move, this is many times quicker than `judge`. A stop leaves them lower.
        """
        if position.turns < 1:
            return [0] * len(moves)
        state = _ready(self._focused_on(position), stop)
        candidates, turns = heaviest_first(state, position.candidates), _useful_turns(position)
        branches = int(state.grid.bucket_limits.max())
        unbounded = np.column_stack([moves, np.zeros(len(moves), np.int64)])
        bounds = bound_moves(state, candidates, turns, unbounded, branches, limit)
        return list(map(int, bounds))

    def best(self, position: Position, stop: Stop) -> int:
        """The best move, or ABSENT if no tree fits. A stop raises `Stopped`."""
        state = _ready(self._allowing(position.legal), stop)
        turns = min(position.turns, len(position.candidates))
        return self._ties.preferred(state, heaviest_first(state, position.candidates), turns)

    def games(
        self, position: Position, guess: int, stop: Stop, limit: int = IMPOSSIBLE
    ) -> Plays | None:
        """The games of a move's best tree, or None if no tree costs less than `limit`.

        Ties go to a candidate, the likelier, then by word. A lost game is played on to its
        solution, by the most informative guesses. A stop raises `Stopped`.
        """
        state = self._allowing(position.legal)
        later = _ready(state, stop, [guess])
        for bucket in buckets(self._game, guess, position.candidates):
            turns = min(position.turns - 1, len(bucket))
            self._ties.prepare(later, heaviest_first(state, bucket), turns, limit)
        verdict = _judge(state, position, guess, limit, stop, ())
        stop.check()
        if verdict.cost >= limit:
            return None

        def choose(candidates: Indices, legal: Mask, played: tuple[int, ...]) -> int:
            turns = min(position.turns - len(played), len(candidates))
            if turns < 1:
                return best_guess(self._game, candidates, legal, "information", stop)
            later = _ready(state, stop, played)
            return self._ties.preferred(later, heaviest_first(state, candidates), turns)

        return play_out(self._game, position, int(guess), self._mode, choose, stop)

    def scan(
        self, position: Position, limit: int, share: Sequence[int], stop: Stop
    ) -> tuple[Scan, list[int]]:
        """The best move below `limit` in a share of the guesses, and any that a stop left untried.

        The position must have at least three candidates and two turns.
        """
        state = _ready(self._focused_on(position), stop)
        candidates = heaviest_first(state, position.candidates)
        return scan_share(state, candidates, _useful_turns(position), limit, share)

    def preferred(self, position: Position, found: Scan, share: Sequence[int], stop: Stop) -> int:
        """Of an optimal move that was found and those in a share that tie, the preferred one."""
        state = _ready(self._focused_on(position), stop)
        candidates = heaviest_first(state, position.candidates)
        moves, branches = by_preference(self._allowing(position.legal), candidates, found.least)
        is_earlier = ~np.logical_or.accumulate(moves[:, 0] == found.best)
        moves = moves[is_earlier & np.isin(moves[:, 0], share)]
        turns = _useful_turns(position)
        best = first_to_tie(state, candidates, turns, moves, branches, found.least)
        return found.best if best == ABSENT else best

    def pairs(
        self,
        position: Position,
        word: int,
        partners: Sequence[int],
        tried: int,
        limit: Callable[[], int],
        stop: Stop,
    ) -> Iterator[tuple[int, int, int]]:
        """[Fixed pairs] The partners that cost less than the limit, if played with this word.

        Both words are played in every game, in the better order. That takes two turns, and only
        normal mode is sure to allow it. The limit may fall meanwhile.

        Each item is how many partners have been tried, one partner, and the pair's cost. The last
        has ABSENT for a partner, and only says how far the search got. Partners are always tried in
        the same order, so after a stop, a later call can skip those already `tried`.
        """
        state = _ready(self._allowing(position.legal), stop)
        weights = state.weights[position.candidates]
        own_weights = np.zeros(len(position.legal), np.int64)
        own_weights[state.guess_of[position.candidates]] = weights
        others = np.array(partners, np.int64)
        # The search plays `word` first. The order matters only in the two games that the words
        # win, so a heavier partner saves the difference between their weights by going first.
        first_turn_costs = weights.sum() + np.minimum(own_weights[word] - own_weights[others], 0)

        positions = after(self._game, position, word, self._mode)
        unsolved = [heaviest_first(state, later.candidates) for later in positions]
        unsolved.sort(key=len, reverse=True)
        turns = min(position.turns - 1, len(position.candidates) + 1)
        return _cheap_partners(state, unsolved, turns, others, first_turn_costs, tried, limit)

    def _focused_on(self, position: Position) -> State:
        """The state for a position. The latest is kept, as callers judge many moves in each."""
        name = position.candidates.tobytes(), np.packbits(position.legal).tobytes()
        if self._last is None or self._last[0] != name:
            # The old grid is freed before the new one is made.
            self._last = None
            state = self._allowing(position.legal)
            candidates = heaviest_first(state, position.candidates)
            guesses = np.arange(len(position.legal))
            if pays_to_focus(state, candidates, len(guesses)):
                state = focused(state, candidates, guesses)
            self._last = name, state
        return self._last[1]

    def _allowing(self, legal: Mask) -> State:
        """The state with just these guesses legal. The memo keeps each such set apart."""
        name = np.packbits(legal).tobytes()
        if name not in self._scopes:
            if len(self._scopes) == SCOPES:
                self._scopes.clear()
            self._scopes[name] = next(self._scope_numbers)
        grid = allowing_only(self._whole.grid, legal)
        return self._whole._replace(scope=self._scopes[name], grid=grid)


def _judge(
    state: State, position: Position, guess: int, limit: int, stop: Stop, checkpoint: Sequence[int]
) -> Verdict:
    if position.turns < 1:
        all_lost = int(state.weights[position.candidates].sum()) * (1 + state.loss)
        return Verdict(all_lost if state.loss else IMPOSSIBLE, True)
    candidates = heaviest_first(state, position.candidates)
    limit = int(min(max(limit, 0), IMPOSSIBLE))
    state = _ready(state, stop, [guess])
    proof = Proof(state, candidates, _useful_turns(position), int(guess), limit)
    if checkpoint:
        proof.resume(checkpoint)
    else:
        proof.solve_small_buckets()
    proof.advance()
    return proof.verdict()


def _ready(state: State, stop: Stop, played: Sequence[int] = ()) -> State:
    """The state for one call, which heeds a stop, after some guesses have been played."""
    asked = np.bincount(state.features[list(played)].ravel(), minlength=len(state.asked))
    return state._replace(asked=asked, stopped=stop.flag)


def _useful_turns(position: Position) -> int:
    # [Idle guesses and spare turns] The move that is being judged may itself be idle.
    return int(min(position.turns, len(position.candidates) + 1))


# Fixed pairs.


class FirstBuckets(NamedTuple):
    """The buckets that the first word of a pair leaves unsolved, largest first."""

    candidates: Numbers  # bucket i is candidates[edges[i] : edges[i + 1]]
    edges: Indices
    branches: Indices  # bucket -> its branches
    by_waste: Indices  # (bucket, guess) -> the bound by waste on that move in that bucket


def _cheap_partners(
    state: State,
    buckets: Sequence[Numbers],
    turns: int,
    partners: Indices,
    first_turn_costs: Indices,
    tried: int,
    limit: Callable[[], int],
) -> Iterator[tuple[int, int, int]]:
    """A pair costs its first turn, plus the partner's cost as the move in each of the buckets."""
    first = _first_buckets(state, buckets)
    floors = first_turn_costs + first.by_waste.sum(axis=0)[partners]
    queue = np.column_stack([partners, floors])[np.argsort(floors, kind="stable")]
    gains = np.empty((len(buckets), 2), np.int64)
    while tried < len(queue) and not state.stopped[0]:
        aim = limit()
        tried += _rule_out_partners(state, first, turns, queue[tried:], aim, gains)
        if tried == len(queue) or state.stopped[0]:
            break

        # This partner needs a search. Small buckets go first, as they are the quickest to solve.
        partner, floor = queue[tried]
        total = int(floor + gains[:, 0].sum())
        move = np.array([[partner, 0]])
        for bucket in np.flatnonzero(gains[:, 1])[::-1].tolist():
            others = total - int(first.by_waste[bucket, partner] + gains[bucket, 0])
            branches = first.branches[bucket]
            cost = try_moves(state, buckets[bucket], turns, move, branches, 0, aim - others)[0]
            total = others + cost
            if total >= aim:
                break
        if not state.stopped[0]:
            tried += 1
            if total < aim:
                yield tried, int(partner), total
    yield tried, ABSENT, IMPOSSIBLE


def _first_buckets(state: State, buckets: Sequence[Numbers]) -> FirstBuckets:
    branches = np.empty(len(buckets), np.int64)
    by_waste = np.empty((len(buckets), len(state.features)), np.int64)
    for bucket, candidates in enumerate(buckets):
        moves, _, branches[bucket] = list_moves(state, candidates, IMPOSSIBLE)
        # A guess that is not listed splits nothing, and so wastes all but the heaviest candidate.
        by_waste[bucket] = 3 * state.weights[candidates].sum() - state.weights[candidates[0]]
        by_waste[bucket, moves[:, 0]] = moves[:, 1]
    everyone = np.concatenate([np.empty(0, np.uint32), *buckets])
    return FirstBuckets(everyone, np.cumsum([0, *map(len, buckets)]), branches, by_waste)


@compiled
def _rule_out_partners(
    state: State, first: FirstBuckets, turns: int, queue: Indices, limit: int, gains: Indices
) -> int:
    """How many of a queue of (partner, bound) reach the limit with no search, before one does not.

    For that one, `gains` says how far each bucket's bound rose, and whether it could rise further.
    """
    buckets = make_buckets(len(first.candidates))
    for tried in range(len(queue)):
        partner, total = queue[tried, 0], queue[tried, 1]
        if total >= limit:
            break
        for bucket in range(len(gains)):
            candidates = first.candidates[first.edges[bucket] : first.edges[bucket + 1]]
            floor, branches = first.by_waste[bucket, partner], first.branches[bucket]
            aim = limit - total + floor
            bound, count = bound_move(state, candidates, turns, partner, branches, aim, buckets)
            gains[bucket, 0], gains[bucket, 1] = max(bound - floor, 0), False
            for grade in buckets.grades[:count]:
                if grade != EXACT:
                    gains[bucket, 1] = True
            total += gains[bucket, 0]
            if total >= limit:
                break
        if total < limit or state.stopped[0]:
            return tried
    return len(queue)
