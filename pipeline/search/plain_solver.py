"""The exact search in its plainest form: a branch and bound in NumPy, which needs no compiler.

A *position* is the candidates, the legal guesses and the turns left, and a *move* is a guess played
in one. A move costs one guess for each candidate, plus the costs of the buckets that it leaves. A
position costs what its best move does. Moves are tried in the order of their lower bounds, and the
rest are skipped once a bound reaches the best cost so far.

`_position_cost` and `_move_cost` are the whole search, so read those first. A name in brackets is
that of a lemma in docs/lemmas.md. The solver in `exact/` is this search with more shortcuts. It is
far quicker on a hard position, but has to be compiled once and loaded every time.
"""

from collections import defaultdict

import numpy as np

from wordle_pipeline.execution.stop import Stop
from wordle_pipeline.scoring.rules import Mode
from wordle_pipeline.search.findings import Finding, Findings, limit_for
from wordle_pipeline.search.game import (
    ABSENT,
    IMPOSSIBLE,
    Game,
    Indices,
    Mask,
    features_of,
    legal_after,
    require_winnable,
)
from wordle_pipeline.search.prices import Prices

# Candidates are numbered from the heaviest, and are always listed in that order.
Candidates = tuple[int, ...]


class PlainSolver:
    """Searches one game for one objective.

    A method that takes a `limit` gives the exact cost if that is below the limit. Otherwise it
    gives a lower bound, which is at least the limit.
    """

    def __init__(self, game: Game, mode: Mode, prices: Prices) -> None:
        require_winnable(game)
        self._game, self._mode, self._loss = game, mode, prices.loss
        self._stop = Stop()
        self._memo: dict[tuple[Candidates, int, bytes], Finding] = {}

        self._solutions = np.argsort(-prices.weights, kind="stable")
        self._weights: list[int] = prices.weights[self._solutions].tolist()
        self._words: list[int] = game.guess_of[self._solutions].tolist()
        self._labels = game.labels[:, self._solutions]

        # [Dominance in normal mode] Below the first move, only guesses that are their own rivals
        # are needed. `_moves` lists them, and `_own_moves` has each candidate's place in that list.
        self._rivals = rivals_of(game) if mode == Mode.NORMAL else np.arange(len(game.guesses))
        self._moves = np.flatnonzero(self._rivals == np.arange(len(game.guesses)))
        self._own_moves = np.searchsorted(self._moves, self._words)
        # For a candidate and a heavier one, a bit for each move that leaves the two together.
        labels = np.ascontiguousarray(self._labels[self._moves].T)
        self._together = [np.packbits(labels[:n] == own, axis=1) for n, own in enumerate(labels)]

    def _position_cost(self, candidates: Candidates, legal: Mask, turns: int, limit: int) -> int:
        """The least cost of any move. It needs three candidates and two turns."""
        # [Idle guesses and spare turns]
        turns = min(turns, len(candidates))

        # [The memo]
        key = candidates, turns, b"" if self._mode == Mode.NORMAL else np.packbits(legal).tobytes()
        known = self._memo.get(key)
        if known and (known.is_exact or known.cost >= limit):
            return known.cost

        # [Waste] Only a move whose bound is below the best cost so far is worth a search.
        bounds = self.move_bounds(candidates, turns)
        if self._mode != Mode.NORMAL:
            bounds[~legal] = IMPOSSIBLE
        best = max(limit, int(bounds.min()))
        hopeful = np.flatnonzero(bounds < limit)
        for place in hopeful[np.argsort(bounds[hopeful])]:
            if bounds[place] >= best:
                break
            best = min(best, self._move_cost(candidates, legal, turns, self._moves[place], best))
        self._memo[key] = Finding(best, best < limit)
        return best

    def _move_cost(
        self, candidates: Candidates, legal: Mask, turns: int, move: int, limit: int
    ) -> int:
        """[Buckets add up] Each bucket gets a quick bound, which is raised only if need be."""
        self._stop.check()
        if turns < 1:
            return self._quick_bound(candidates, 0).cost
        total = sum(self._weights[candidate] for candidate in candidates)
        unsettled: dict[Candidates, int] = {}
        for bucket in self._buckets(candidates, move):
            quick = self._quick_bound(bucket, turns - 1)
            total += quick.cost
            if not quick.is_exact:
                unsettled[bucket] = quick.cost

        # First every bucket's bound by waste, which a limit of 0 asks for, and then its cost.
        for wants_cost in (False, True):
            for bucket, bound in unsettled.items():
                if total >= limit:
                    return total
                others = total - bound
                solution = self._solutions[bucket[0]]
                allowed = legal_after(self._game, legal, move, solution, self._mode)
                room = limit - others if wants_cost else 0
                unsettled[bucket] = self._position_cost(bucket, allowed, turns - 1, room)
                total = others + unsettled[bucket]
        return total

    def _buckets(self, candidates: Candidates, move: int) -> list[Candidates]:
        """The buckets that a move leaves unsolved, largest first."""
        labels = self._labels[move].tolist()
        buckets = defaultdict[int, list[int]](list)
        for candidate in candidates:
            if self._words[candidate] != move:
                buckets[labels[candidate]].append(candidate)
        return sorted(map(tuple, buckets.values()), key=len, reverse=True)

    def _quick_bound(self, candidates: Candidates, turns: int) -> Finding:
        """At best the next guess wins the heaviest candidate, and the one after it all the rest."""
        weight = sum(self._weights[candidate] for candidate in candidates)
        rest = weight - self._weights[candidates[0]]
        if turns >= min(len(candidates), 2):
            return Finding(weight + rest, len(candidates) <= 2)
        if not self._loss:
            return Finding(IMPOSSIBLE, True)
        # A lost game takes one guess more than the turns that were left.
        if turns == 0:
            return Finding(weight + weight * self._loss, True)
        return Finding(weight + rest + rest * self._loss, True)

    def move_bounds(self, candidates: Candidates, turns: int) -> Indices:
        """[Waste] A lower bound on the cost of each move that is its own rival."""
        members, weights = np.array(candidates), [self._weights[c] for c in candidates]
        # A move wastes a candidate if it leaves it with a heavier one.
        wasted = [
            np.bitwise_or.reduce(self._together[candidate].take(members[:place], axis=0))
            for place, candidate in enumerate(candidates)
        ]
        is_wasted = np.unpackbits(np.array(wasted), axis=1, count=len(self._moves))
        narrowest = np.min_scalar_type(sum(weights))
        waste: Indices = np.einsum("c,cm", np.array(weights, narrowest), is_wasted).astype(np.int64)

        bounds = 2 * sum(weights) + waste
        bounds[self._own_moves[members]] -= weights
        if turns == 2 and self._loss:
            bounds += waste * self._loss
        elif turns == 2:
            bounds[waste > 0] = IMPOSSIBLE
        return bounds

    def settle(self, turns: int, findings: Findings, count: int, stop: Stop) -> None:
        """Prove the best `count` first moves and their ties, or all for 0.

        A stop raises `Stopped`. What is proven by then is in the findings.
        """
        self._stop = stop
        candidates = tuple(range(len(self._solutions)))
        legal = np.ones(len(self._game.guesses), np.bool_)
        rivals = self._rivals.tolist()
        bounds = self.move_bounds(candidates, turns)[np.searchsorted(self._moves, rivals)].tolist()
        totals, known = findings.totals(count), findings.of
        limit = limit_for(totals, count)

        # [Rivals in the plain solver] A rival goes before the moves that it dominates, which cost
        # at least what it does.
        for move in sorted(findings.open(count), key=lambda m: (bounds[m], rivals[m] != m)):
            cost = bounds[move]
            if cost < limit and rivals[move] in known:
                cost = max(cost, known[rivals[move]].cost)
            if cost < limit:
                cost = self._move_cost(candidates, legal, turns, move, limit)
            known[move] = Finding(min(cost, IMPOSSIBLE), cost < limit or cost >= IMPOSSIBLE)
            if count and cost < limit:
                totals = sorted([*totals, cost])[:count]
                limit = limit_for(totals, count)


def table_bytes(guess_count: int, solution_count: int) -> int:
    """The most that a solver's `_together` takes: a bit for each guess and pair of solutions."""
    return guess_count * solution_count**2 // 16


def rivals_of(game: Game) -> Indices:
    """For each guess, its *rival*: a guess that tells apart every two solutions that it does.

    A word's features are each letter in its place, and each copy of a letter. A rival has all of a
    guess's features on which the solutions differ. A solution is its own rival, since only it can
    win its game. A guess that is some other's rival is its own too.
    """
    features = features_of(np.vstack([game.solutions, game.guesses])).astype(np.int64)
    of_solutions, of_guesses = np.split(features, [len(game.solutions)])
    holder_counts = np.bincount(of_solutions.ravel(), minlength=features.max() + 1)
    is_telling = ((holder_counts > 0) & (holder_counts < len(game.solutions)))[of_guesses]
    asked: list[list[int]] = np.where(is_telling, of_guesses, ABSENT).tolist()

    rivals, kept = np.arange(len(asked)), list[int]()
    # For each feature, a bit for each of the kept guesses that has it. All of them have ABSENT.
    holders = dict.fromkeys(range(ABSENT, len(holder_counts)), 0)
    # Those that ask the most go first, so that each need only be held against the ones kept.
    for guess in np.argsort(-is_telling.sum(axis=1), kind="stable").tolist():
        dominating = holders[ABSENT]
        for feature in asked[guess]:
            dominating &= holders[feature]
        if dominating:
            rivals[guess] = kept[dominating.bit_length() - 1]
        else:
            for feature in (ABSENT, *asked[guess]):
                holders[feature] |= 1 << len(kept)
            kept.append(guess)
    rivals[game.guess_of] = game.guess_of
    return rivals
