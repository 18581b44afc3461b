"""Optimal play after one guess, on every worker: its cost, or its shortest tree.

They work in rounds, after each of which all go on from the least cost that any has found. Neither
that cost nor the preferred move depends on how the moves were shared, or when the rounds ended.

A guess's buckets are independent, so they are dealt out in *pieces*. But one bucket is often most
of the work, and its size does not say which. So a large one gets only a moment as a task of its
own. If that is too little, all the workers share its moves.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from wordle_pipeline.base.errors import NoTreeError
from wordle_pipeline.base.progress import progress
from wordle_pipeline.execution.stop import Stop, Stopped
from wordle_pipeline.scoring.kernel import Lexicon, score_codes
from wordle_pipeline.search.exact.scanning import Scan
from wordle_pipeline.search.game import ABSENT, IMPOSSIBLE, Game, Plays, Position, after, buckets
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.search.search import Search, SolverShelf

# Each round is longer than the last, so that in the end any move fits into one.
FIRST_ROUND_SECONDS = 0.4
GROWTH = 1.4


# A smaller bucket is seldom worth a task.
LARGE_BUCKET = 50
PATIENCE_SECONDS = 0.25
ENDS_THE_OTHERS = "One piece without a tree ends the other tasks."


@dataclass(frozen=True)
class SharedPosition:
    """It must have at least three candidates and two turns."""

    search: Search
    objective: Objective
    must_win: bool
    position: Position

    def solved(self, limit: int = IMPOSSIBLE) -> Scan:
        """Its cost and a move that has it, or NoTreeError if that is not below `limit`."""
        found, seconds, shares = Scan(), FIRST_ROUND_SECONDS, self._shares()
        while any(shares):
            calls = [(*self._known(), limit, *lane, seconds) for lane in enumerate(shares)]
            results = self.search.spread("", scan_for, self.search.shelf, calls)
            for scan, _ in results:
                if scan.best != ABSENT and scan.least < limit:
                    found, limit = scan, scan.least
            shares, seconds = _evened([left for _, left in results]), seconds * GROWTH
        if found.best == ABSENT:
            raise NoTreeError("No move is within the limit.")
        return found

    def preferred(self, found: Scan) -> int:
        """Of the moves that tie with the one found, the likeliest candidate, then by word."""
        calls = [(*self._known(), found, *lane) for lane in enumerate(self._shares())]
        tied = self.search.spread("", break_tie, self.search.shelf, calls)
        game, candidates = self.search.game.get(), self.position.candidates
        weights = prices_of(self.objective, game).weights[candidates]
        own_weights = dict(zip(game.guess_of[candidates].tolist(), weights.tolist(), strict=True))
        return min(tied, key=lambda move: (-own_weights.get(move, -1), move))

    def _shares(self) -> list[list[int]]:
        """Guesses with the same useful letters have buckets in common, so they go together."""
        words, slots = self.search.words, self.search.pool.slots()
        useful = np.isin(words.guess_letters, words.solution_letters[self.position.candidates])
        lanes = (words.guess_letters * useful).sum(axis=1) % slots
        return [np.flatnonzero(lanes == lane).tolist() for lane in range(slots)]

    def _known(self) -> tuple[Objective, bool, Position]:
        return self.objective, self.must_win, self.position


def _evened(shares: list[list[int]]) -> list[list[int]]:
    """A worker that has finished takes every other move of the longest share.

    >>> _evened([[], [1, 2, 3], [4]])
    [[2], [1, 3], [4]]
    """
    for share in shares:
        if not share:
            longest = max(shares, key=len)
            share += longest[1::2]
            del longest[1::2]
    return shares


def scan_for(
    shelf: SolverShelf,
    objective: Objective,
    must_win: bool,
    position: Position,
    limit: int,
    lane: int,
    share: list[int],
    seconds: float,
    stop: Stop,
) -> tuple[Scan, list[int]]:
    with shelf.lent(objective, lane, must_win) as solver, stop.after(seconds):
        return solver.scan(position, limit, share, stop)


def break_tie(
    shelf: SolverShelf,
    objective: Objective,
    must_win: bool,
    position: Position,
    found: Scan,
    lane: int,
    share: list[int],
    stop: Stop,
) -> int:
    with shelf.lent(objective, lane, must_win) as solver:
        return solver.preferred(position, found, share, stop)


def pieces(words: Lexicon, position: Position, guess: int) -> list[Position]:
    """The small buckets together, and then each large one. The guess is yet to be played.

    The smallest go first, as they show soonest that no tree fits.
    """
    candidates = position.candidates
    [codes] = score_codes(words.guess_letters[guess, None], words.solution_letters[candidates])
    distinct, sizes = np.unique_counts(codes)
    large = distinct[np.argsort(sizes, kind="stable")][(sizes < LARGE_BUCKET).sum() :]
    members = [~np.isin(codes, large), *(codes == code for code in large)]
    return [replace(position, candidates=candidates[some]) for some in members if some.any()]


def cost_with(search: Search, objective: Objective, position: Position, guess: int) -> int:
    """One move's exact cost."""
    parts = pieces(search.words, position, guess)
    weights = prices_of(objective, search.words).weights
    with suppress(NoTreeError):
        costs = search.spread("", judge_piece, search.shelf, [(objective, p, guess) for p in parts])
        total = sum(filter(None, costs))
        for _, bucket in _hard(search, objective, parts, guess, costs):
            total += int(weights[bucket.candidates].sum())
            total += SharedPosition(search, objective, False, bucket).solved().least
        return total
    return IMPOSSIBLE


def shortest_trees(
    search: Search, objective: Objective, parts: Sequence[Position], guess: int, label: str
) -> list[Plays]:
    """The pieces' optimal trees, under the lowest limit of turns that costs no more."""
    trees = _trees(search, objective, False, parts, guess, [IMPOSSIBLE] * len(parts), label)
    weights = prices_of(objective, search.words).weights.tolist()
    costs = [sum(weights[s] * len(game) for s, game in tree.items()) for tree in trees]
    lengths = (len(game) for tree in trees for s, game in tree.items() if weights[s])
    # A loss that counts is in every optimal tree, and no game is longer than a lost one.
    if not trees or max(lengths, default=0) > parts[0].turns:
        return trees
    with suppress(NoTreeError):
        while True:
            turns = min(max(map(longest, trees)) - 1, parts[0].turns)
            long = [place for place, tree in enumerate(trees) if longest(tree) > turns]
            sooner = [replace(parts[place], turns=turns) for place in long]
            limits, label = [costs[place] + 1 for place in long], "Trying for a shorter tree"
            found = _trees(search, objective, True, sooner, guess, limits, label)
            shorter = dict(zip(long, found, strict=True))
            trees = [shorter.get(place, tree) for place, tree in enumerate(trees)]
    return trees


def longest(games: Plays) -> int:
    return max(map(len, games.values()), default=0)


def _trees(
    search: Search,
    objective: Objective,
    must_win: bool,
    parts: Sequence[Position],
    guess: int,
    limits: Sequence[int],
    label: str,
) -> list[Plays]:
    """Raises NoTreeError unless each piece costs less than its limit."""
    calls = [(objective, must_win, p, guess, n, True) for p, n in zip(parts, limits, strict=True)]
    found = search.spread(label, play_piece, search.shelf, calls)
    trees, weights = [tree or {} for tree in found], prices_of(objective, search.words).weights
    for place, bucket in _hard(search, objective, parts, guess, found):
        shared = SharedPosition(search, objective, must_win, bucket)
        limit = limits[place] - int(weights[bucket.candidates].sum())
        move = shared.preferred(shared.solved(limit))
        below = pieces(search.words, bucket, move)
        calls = [(objective, must_win, part, move, IMPOSSIBLE, False) for part in below]
        for tree in search.spread("", play_piece, search.shelf, calls):
            trees[place] |= {solution: (guess, *game) for solution, game in (tree or {}).items()}
    return trees


def _hard(
    search: Search, objective: Objective, parts: Sequence[Position], guess: int, found: list[Any]
) -> Iterator[tuple[int, Position]]:
    """The places and buckets that were given up, smallest first."""
    places = [place for place, result in enumerate(found) if result is None]
    with progress("The hardest buckets", len(places)) as advance:
        for place in sorted(places, key=lambda place: len(parts[place].candidates)):
            [bucket] = after(search.game.get(), parts[place], guess, objective.mode)
            yield place, bucket
            advance(1)


def judge_piece(
    shelf: SolverShelf, objective: Objective, piece: Position, guess: int, stop: Stop
) -> int | None:
    with shelf.lent(objective) as solver, stop.after(_patience(shelf.game, piece, guess)):
        verdict = solver.judge(piece, guess, IMPOSSIBLE, stop)
    if verdict.cost == IMPOSSIBLE:
        raise NoTreeError(ENDS_THE_OTHERS)
    return verdict.cost if verdict.is_exact else None


def play_piece(
    shelf: SolverShelf,
    objective: Objective,
    must_win: bool,
    piece: Position,
    guess: int,
    limit: int,
    may_give_up: bool,
    stop: Stop,
) -> Plays | None:
    seconds = _patience(shelf.game, piece, guess) if may_give_up else math.inf
    with shelf.lent(objective, 0, must_win) as solver, stop.after(seconds), suppress(Stopped):
        if (games := solver.games(piece, guess, stop, limit)) is None:
            raise NoTreeError(ENDS_THE_OTHERS)
        return games
    return None


def _patience(game: Game, piece: Position, guess: int) -> float:
    is_large = len(piece.candidates) >= LARGE_BUCKET and piece.turns > 2
    is_one_bucket = len(buckets(game, guess, piece.candidates)) == 1
    return PATIENCE_SECONDS if is_large and is_one_bucket else math.inf
