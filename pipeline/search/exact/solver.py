"""The exact search, as its callers see it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import count
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.scoring.modes import Mode
from wordle_pipeline.search.exact.features import families_of, features_of
from wordle_pipeline.search.exact.focusing import focused, pays_to_focus
from wordle_pipeline.search.exact.grid import Grid, only, whole_grid
from wordle_pipeline.search.exact.pairing import cheap_pairs
from wordle_pipeline.search.exact.proof import Proof
from wordle_pipeline.search.exact.scanning import (
    Scan,
    by_preference,
    first_to_tie,
    preferred_guess,
    scan_share,
)
from wordle_pipeline.search.exact.state import State, make_state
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
    play_out,
    require_winnable,
)
from wordle_pipeline.search.greedy import best_guess
from wordle_pipeline.search.prices import Prices

# How many sets of legal guesses a solver can recognise when they come again.
SCOPES = 256

_layouts: WeakKeyDictionary[Game, tuple[Numbers, Numbers, Grid]] = WeakKeyDictionary()
_laying_out = Lock()


def layout_of(game: Game) -> tuple[Numbers, Numbers, Grid]:
    """A game's features, families and whole grid, made once and shared by every thread."""
    with _laying_out:
        if game not in _layouts:
            features = features_of(game.guesses)
            _layouts[game] = features, families_of(game.solutions), whole_grid(game, features)
        return _layouts[game]


class Solver:
    """Searches one game for one objective, on one thread. What it learns serves its later calls."""

    def __init__(self, game: Game, mode: Mode, prices: Prices) -> None:
        require_winnable(game)
        self._game, self._mode = game, mode
        self._whole = make_state(game, mode, prices, *layout_of(game))
        self._scopes: dict[bytes, int] = {}
        self._scope_numbers = count()
        self._last: tuple[tuple[bytes, bytes], State] | None = None

    @property
    def nodes(self) -> int:
        """How many times it has split a position by a guess. No timing changes this count."""
        return int(self._whole.nodes[0])

    def judge(
        self, position: Position, guess: int, limit: int, stop: Stop, checkpoint: Sequence[int] = ()
    ) -> Verdict:
        """The exact cost with this first guess if it is below `limit`, else a lower bound.

        A stop makes it return early, with a checkpoint from which any solver can carry on.
        """
        return _judge(self._enter(position), position, guess, limit, stop, checkpoint)

    def games(
        self, position: Position, guess: int, stop: Stop, limit: int = IMPOSSIBLE
    ) -> Plays | None:
        """The best tree with this first guess, played out, or None if none costs less than `limit`.

        Ties go to a candidate, the likelier, then by word. A lost game is played on to its
        solution, by the most informative guesses. A stop raises `Stopped`.
        """
        whole = self._scoped(position.legal)
        verdict = _judge(whole, position, guess, limit, stop, ())
        stop.check()
        if verdict.cost >= limit:
            return None

        def choose(candidates: Indices, legal: Mask, played: tuple[int, ...]) -> int:
            turns = min(position.turns - len(played), len(candidates))
            if turns < 1:
                return best_guess(self._game, candidates, legal, "information", stop)
            return preferred_guess(_after(whole, played, stop), _rows(whole, candidates), turns)

        return play_out(self._game, position, int(guess), self._mode, choose, stop)

    def best(self, position: Position, stop: Stop) -> int:
        """The move that the best tree starts with, or ABSENT. A stop raises `Stopped`."""
        state = _after(self._scoped(position.legal), [], stop)
        turns = min(position.turns, len(position.candidates))
        return preferred_guess(state, _rows(state, position.candidates), turns)

    def scan(
        self, position: Position, limit: int, share: Sequence[int], stop: Stop
    ) -> tuple[Scan, list[int]]:
        """`scan_share`, for a position of at least three candidates and two turns."""
        state = _after(self._enter(position), [], stop)
        return scan_share(state, _rows(state, position.candidates), _turns(position), limit, share)

    def preferred(self, position: Position, found: Scan, share: Sequence[int], stop: Stop) -> int:
        """Of an optimal move that was found and those in a share that tie, the preferred one."""
        state = _after(self._enter(position), [], stop)
        rows = _rows(state, position.candidates)
        moves, branches = by_preference(self._scoped(position.legal), rows, found.least)
        is_earlier = ~np.logical_or.accumulate(moves[:, 0] == found.best)
        moves = moves[is_earlier & np.isin(moves[:, 0], share)]
        best = first_to_tie(state, rows, _turns(position), moves, branches, found.least)
        return found.best if best == ABSENT else best

    def pairs(
        self,
        position: Position,
        lead: int,
        partners: Sequence[int],
        tried: int,
        limit: Callable[[], int],
        stop: Stop,
    ) -> Iterator[tuple[int, int, int]]:
        """`cheap_pairs`, each at its cost in the better order, given two turns or more."""
        state, candidates = _after(self._scoped(position.legal), [], stop), position.candidates
        own, weights = np.zeros(len(position.legal), np.int64), state.weights[candidates]
        own[state.guess_of[candidates]], others = weights, np.array(partners, np.int64)
        # The order matters only in the two games that these words win.
        extras = weights.sum() + np.minimum(own[lead] - own[others], 0)
        later = [_rows(state, p.candidates) for p in after(self._game, position, lead, self._mode)]
        later.sort(key=len, reverse=True)
        return cheap_pairs(
            state, later, min(position.turns - 1, len(candidates) + 1), others, extras, tried, limit
        )

    def _enter(self, position: Position) -> State:
        """The state at a position. Callers tend to judge many guesses in each."""
        name = position.candidates.tobytes(), np.packbits(position.legal).tobytes()
        if self._last is None or self._last[0] != name:
            self._last = None
            state = self._scoped(position.legal)
            rows, guesses = _rows(state, position.candidates), np.arange(len(position.legal))
            if pays_to_focus(state, rows, len(guesses)):
                state = focused(state, rows, guesses)
            self._last = name, state
        return self._last[1]

    def _scoped(self, legal: Mask) -> State:
        name = np.packbits(legal).tobytes()
        if name not in self._scopes:
            if len(self._scopes) == SCOPES:
                self._scopes.clear()
            self._scopes[name] = next(self._scope_numbers)
        return self._whole._replace(scope=self._scopes[name], grid=only(self._whole.grid, legal))


def _judge(
    state: State, position: Position, guess: int, limit: int, stop: Stop, checkpoint: Sequence[int]
) -> Verdict:
    if position.turns < 1:
        lost = int(state.weights[position.candidates].sum()) * (1 + state.loss)
        return Verdict(lost if state.loss else IMPOSSIBLE, True)
    rows, limit = _rows(state, position.candidates), int(min(max(limit, 0), IMPOSSIBLE))
    proof = Proof(_after(state, [guess], stop), rows, _turns(position), int(guess), limit)
    if checkpoint:
        proof.resume(checkpoint)
    proof.advance()
    return proof.verdict()


def _after(state: State, played: Sequence[int], stop: Stop) -> State:
    asked = np.bincount(state.features[list(played)].ravel(), minlength=len(state.asked))
    return state._replace(asked=asked, stopped=stop.flag)


def _rows(state: State, candidates: Indices) -> Numbers:
    return candidates[np.argsort(-state.weights[candidates], kind="stable")].astype(np.uint32)


def _turns(position: Position) -> int:
    # One turn may be wasted on the guess being judged. Each of the others rules out a candidate.
    return int(min(position.turns, len(position.candidates) + 1))
