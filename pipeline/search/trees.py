"""One move's exact cost, or its best tree, found by all the workers together.

A move's buckets are independent, so they are dealt out as *pieces*: one for each large bucket, and
one for all the small ones. But one bucket is often most of the work, and its size does not say
which. So a large bucket gets only a moment as a task of its own. If that is too little, it becomes
a `SharedPosition`, whose moves the workers share in rounds.

Neither the cost nor the tree depends on how the work was shared, or on when the rounds ended. See
[Sharing] in docs/lemmas.md.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from wordle_pipeline.base.errors import NoTreeError
from wordle_pipeline.base.notes import progress
from wordle_pipeline.execution.stop import Stop, Stopped
from wordle_pipeline.scoring.kernel import Lexicon, score_codes
from wordle_pipeline.search.exact.proof import Scan
from wordle_pipeline.search.game import (
    ABSENT,
    IMPOSSIBLE,
    Game,
    Plays,
    Position,
    after,
    buckets,
    start,
)
from wordle_pipeline.search.objective import Objective
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.search.sharing import Pace, Rounds, Search, Slice, SolverShelf

# A smaller bucket is seldom worth a task.
LARGE_BUCKET = 50
# How long a large bucket gets as a task of its own.
PATIENCE_SECONDS = 0.25
# A move that a round cuts short starts again, so slices grow without end, until any move fits.
SHARING = Pace(first_seconds=0.4, growth=1.4, longest_seconds=math.inf)
# A task raises this, and does not return it, so that the other tasks are stopped.
_NO_TREE = "A piece has no tree."

# Gives some pieces' best trees, which may have to win every game. It raises NoTreeError unless each
# costs less than its limit.
Player = Callable[[bool, Sequence[Position], Sequence[int]], list[Plays]]


def pieces(words: Lexicon, position: Position, guess: int) -> list[Position]:
    """A position cut into the guess's small buckets together, and then each large one.

    The guess is yet to be played in each. The smallest go first, as they show soonest that no tree
    fits.
    """
    candidates = position.candidates
    [codes] = score_codes(words.guess_letters[guess, None], words.solution_letters[candidates])
    distinct, sizes = np.unique_counts(codes)
    by_size = np.argsort(sizes, kind="stable")
    large = distinct[by_size[sizes[by_size] >= LARGE_BUCKET]]
    members = [~np.isin(codes, large), *(codes == code for code in large)]
    return [replace(position, candidates=candidates[some]) for some in members if some.any()]


def cost_with(search: Search, objective: Objective, position: Position, guess: int) -> int:
    """One move's exact cost, which is IMPOSSIBLE if no tree fits."""
    parts = pieces(search.words, position, guess)
    weights = prices_of(objective, search.words).weights
    calls = [(objective, part, guess) for part in parts]
    try:
        costs = search.spread("", judge_piece, search.shelf, calls)
        total = sum(cost for cost in costs if cost is not None)
        for _, bucket in _given_up(search, objective, parts, guess, costs):
            total += int(weights[bucket.candidates].sum())
            total += SharedPosition(search, objective, False, bucket).solved().least
    except NoTreeError:
        return IMPOSSIBLE
    return total


def shortest_trees(
    search: Search, objective: Objective, parts: Sequence[Position], guess: int, label: str
) -> list[Plays]:
    """The pieces' optimal trees, under the lowest limit of turns that costs no more.

    Raises NoTreeError if any piece has no tree.
    """

    def play(must_win: bool, some: Sequence[Position], limits: Sequence[int]) -> list[Plays]:
        shown = "Trying for a shorter tree" if must_win else label
        return _trees(search, objective, must_win, some, guess, limits, shown)

    return _shortest(parts, prices_of(objective, search.words).weights.tolist(), play)


def whole_tree(shelf: SolverShelf, objective: Objective, opener: int, stop: Stop) -> Plays:
    """The same tree from one worker alone, for when each has an opener of its own."""

    def play(must_win: bool, some: Sequence[Position], limits: Sequence[int]) -> list[Plays]:
        trees = []
        with shelf.lent(objective, must_win=must_win) as solver:
            for piece, limit in zip(some, limits, strict=True):
                if (games := solver.games(piece, opener, stop, limit)) is None:
                    break
                trees.append(games)
        # Raised out here, as an error would keep the solver and its memo from the next task.
        if len(trees) < len(some):
            raise NoTreeError(_NO_TREE)
        return trees

    first = start(shelf.game, objective.max_guesses)
    smallest_first = sorted(buckets(shelf.game, opener, first.candidates), key=len)
    parts = [replace(first, candidates=bucket) for bucket in smallest_first]
    trees = _shortest(parts, prices_of(objective, shelf.game).weights.tolist(), play)
    return {solution: game for tree in trees for solution, game in tree.items()}


def _shortest(parts: Sequence[Position], weights: Sequence[int], play: Player) -> list[Plays]:
    trees = play(False, parts, [IMPOSSIBLE] * len(parts))
    costs = [sum(weights[s] * len(game) for s, game in tree.items()) for tree in trees]
    lengths = (len(game) for tree in trees for s, game in tree.items() if weights[s])
    # If a game of some weight is lost, every optimal tree loses one, and so none is shorter.
    if not trees or max(lengths, default=0) > parts[0].turns:
        return trees
    # Take away one turn at a time, until some piece cannot keep its cost.
    with suppress(NoTreeError):
        while True:
            turns = min(max(map(longest, trees)) - 1, parts[0].turns)
            too_long = [place for place, tree in enumerate(trees) if longest(tree) > turns]
            sooner = [replace(parts[place], turns=turns) for place in too_long]
            limits = [costs[place] + 1 for place in too_long]
            shorter = play(True, sooner, limits)
            for place, tree in zip(too_long, shorter, strict=True):
                trees[place] = tree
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
    """Each piece's best tree. Raises NoTreeError unless each costs less than its limit."""
    calls = [
        (objective, must_win, part, guess, limit, True)
        for part, limit in zip(parts, limits, strict=True)
    ]
    found = search.spread(label, play_piece, search.shelf, calls)
    trees = [tree or {} for tree in found]
    weights = prices_of(objective, search.words).weights
    for place, bucket in _given_up(search, objective, parts, guess, found):
        shared = SharedPosition(search, objective, must_win, bucket)
        limit = limits[place] - int(weights[bucket.candidates].sum())
        move = shared.preferred(shared.solved(limit))
        below = pieces(search.words, bucket, move)
        calls = [(objective, must_win, part, move, IMPOSSIBLE, False) for part in below]
        for tree in search.spread("", play_piece, search.shelf, calls):
            trees[place] |= {solution: (guess, *game) for solution, game in (tree or {}).items()}
    return trees


def _given_up(
    search: Search,
    objective: Objective,
    parts: Sequence[Position],
    guess: int,
    results: Sequence[object],
) -> Iterator[tuple[int, Position]]:
    """For each piece whose task gave no result, its place and its one bucket, smallest first."""
    places = [place for place, result in enumerate(results) if result is None]
    with progress("The hardest buckets", len(places)) as advance:
        for place in sorted(places, key=lambda place: len(parts[place].candidates)):
            [bucket] = after(search.game.get(), parts[place], guess, objective.mode)
            yield place, bucket
            advance(1)


# The workers' tasks for a piece. Each returns None if it gives up.


def judge_piece(
    shelf: SolverShelf, objective: Objective, piece: Position, guess: int, stop: Stop
) -> int | None:
    with shelf.lent(objective) as solver, stop.after(_patience(shelf.game, piece, guess)):
        verdict = solver.judge(piece, guess, IMPOSSIBLE, stop)
    if verdict.cost == IMPOSSIBLE:
        raise NoTreeError(_NO_TREE)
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
    with shelf.lent(objective, must_win=must_win) as solver, stop.after(seconds), suppress(Stopped):
        games = solver.games(piece, guess, stop, limit)
        if games is None:
            raise NoTreeError(_NO_TREE)
        return games
    return None


def _patience(game: Game, piece: Position, guess: int) -> float:
    """How long a task keeps at a piece. It gives up only on one that can be shared instead."""
    is_large = len(piece.candidates) >= LARGE_BUCKET and piece.turns > 2
    is_one_bucket = len(buckets(game, guess, piece.candidates)) == 1
    return PATIENCE_SECONDS if is_large and is_one_bucket else math.inf


# One hard bucket, shared.


@dataclass(frozen=True)
class SharedPosition:
    """A position whose moves the workers share. It needs three candidates and two turns."""

    search: Search
    objective: Objective
    must_win: bool
    position: Position

    def solved(self, limit: int = IMPOSSIBLE) -> Scan:
        """Its cost and a move that has it. Raises NoTreeError if that is not below `limit`."""
        rounds = Rounds(self.objective, SHARING, must_win=self.must_win)
        found, shares = Scan(least=limit), self._shares()

        def play_round() -> None:
            nonlocal found, shares
            calls = [
                (rounds.slice_for(worker), self.position, found.least, share)
                for worker, share in enumerate(shares)
            ]
            results = self.search.spread("", scan_for, self.search.shelf, calls)
            for scan, _ in results:
                if scan.best != ABSENT and scan.least < found.least:
                    found = scan
            shares = _evened([untried for _, untried in results])

        rounds.repeat(play_round, lambda: sum(map(len, shares)))
        if found.best == ABSENT:
            raise NoTreeError("No move is within the limit.")
        return found

    def preferred(self, found: Scan) -> int:
        """Of the moves that tie with the one found, the likeliest candidate, then by word."""
        calls = [
            (self.objective, self.must_win, self.position, found, worker, share)
            for worker, share in enumerate(self._shares())
        ]
        tied = self.search.spread("", break_tie, self.search.shelf, calls)
        game, candidates = self.search.game.get(), self.position.candidates
        weights = prices_of(self.objective, game).weights[candidates]
        own_weights = dict(zip(game.guess_of[candidates].tolist(), weights.tolist(), strict=True))
        return min(tied, key=lambda move: (-own_weights.get(move, -1), move))

    def _shares(self) -> list[list[int]]:
        """Each worker's guesses.

        Guesses with the same useful letters have buckets in common, which one memo should serve.
        The sum of those letters picks the worker, so they go together.
        """
        words, slots = self.search.words, self.search.pool.slots()
        is_useful = np.isin(words.guess_letters, words.solution_letters[self.position.candidates])
        workers = np.where(is_useful, words.guess_letters, 0).sum(axis=1) % slots
        return [np.flatnonzero(workers == worker).tolist() for worker in range(slots)]


def _evened(shares: list[list[int]]) -> list[list[int]]:
    """A worker that has finished takes every other move of the longest share.

    >>> _evened([[], [1, 2, 3], [4]])
    [[2], [1, 3], [4]]
    """
    for share in shares:
        if not share:
            largest = max(shares, key=len)
            share += largest[1::2]
            del largest[1::2]
    return shares


def scan_for(
    shelf: SolverShelf,
    time_slice: Slice,
    position: Position,
    limit: int,
    share: list[int],
    stop: Stop,
) -> tuple[Scan, list[int]]:
    with time_slice.solver(shelf, stop) as solver:
        return solver.scan(position, limit, share, stop)


def break_tie(
    shelf: SolverShelf,
    objective: Objective,
    must_win: bool,
    position: Position,
    found: Scan,
    worker: int,
    share: list[int],
    stop: Stop,
) -> int:
    with shelf.lent(objective, worker, must_win) as solver:
        return solver.preferred(position, found, share, stop)
