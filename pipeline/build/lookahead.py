"""The searches as Dask tasks: words go in, tables come out, and `search` sees only arrays."""

import threading
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from wordle_pipeline import arrays
from wordle_pipeline.build.limits import check_search_memory
from wordle_pipeline.build.pool import Pool
from wordle_pipeline.build.words import Words, read_words
from wordle_pipeline.progress import notice
from wordle_pipeline.scoring.kernel import score_codes, to_scores
from wordle_pipeline.search import greedy, optimal, pairs, replies
from wordle_pipeline.search.compiled import on_first_compile
from wordle_pipeline.search.game import DECIMALS, Game, Stop, make_game
from wordle_pipeline.vocabulary import Mode, Policy

T = TypeVar("T")

PAIR_COUNT = 100
PAIR_SLICES = 32

_loading = threading.Lock()

on_first_compile(lambda: notice("Compiling the search. This is slow, and happens only once."))


class Strategy(NamedTuple):
    opener: str
    policy: Policy
    mode: Mode


# Each strategy's games, as the guesses' numbers, in the order of the solutions.
Games = dict[Strategy, list[tuple[int, ...]]]


@dataclass(frozen=True)
class Searcher:
    """Runs searches on the words of a build's folder."""

    folder: Path
    pool: Pool

    @property
    def words(self) -> Words:
        return read_words(self.folder)

    def second_guesses(self, openers: Sequence[str]) -> pa.Table:
        guesses = self.words.guesses
        calls = [(guesses.index(opener),) for opener in openers]
        found = self._run("Second guesses", replies.best_replies, calls)
        rows = [
            (opener, _score(r.code), r.solution_count, guesses[r.guess], r.expected_information)
            for opener, best in zip(openers, found, strict=True)
            for r in best
        ]
        return arrays.table_of_rows("second_guesses", sorted(rows))

    def best_pairs(self) -> pa.Table:
        [floor] = self._run("A floor for pairs", pairs.pair_floor, [(PAIR_COUNT,)])
        calls = [(PAIR_COUNT, floor, number, PAIR_SLICES) for number in range(PAIR_SLICES)]
        found = [pair for some in self._run("Pairs", pairs.best_pairs, calls) for pair in some]
        found.sort(
            key=lambda pair: (-round(pair.expected_information, DECIMALS), pair.first, pair.second)
        )
        guesses = self.words.guesses
        rows = [
            (
                *(guesses[pair.first], guesses[pair.second], pair.bucket_count, pair.max_bucket),
                *(pair.expected_remaining, pair.expected_information),
            )
            for pair in found[:PAIR_COUNT]
        ]
        return arrays.table_of_rows("pairs", rows)

    def play(self, strategies: Sequence[Strategy], max_guesses: int) -> Games:
        """Play every solution. An optimal strategy that no tree fits is left out."""
        number = self.words.guesses.index
        simple = [strategy for strategy in strategies if strategy.policy != "optimal"]
        calls = [(number(opener), policy, mode) for opener, policy, mode in simple]
        games = dict(zip(simple, self._run("Strategies", greedy.play_greedy, calls), strict=True))
        for strategy in strategies:
            if strategy.policy == "optimal" and (tree := self._optimal(strategy, max_guesses)):
                games[strategy] = tree
        return games

    def games_table(self, games: Games) -> pa.Table:
        words = self.words
        rows = [
            (*strategy, solution, [words.guesses[guess] for guess in game])
            for strategy in sorted(games)
            for solution, game in zip(words.solutions, games[strategy], strict=True)
        ]
        return arrays.table_of_rows("strategy_games", rows)

    def _optimal(self, strategy: Strategy, max_guesses: int) -> list[tuple[int, ...]] | None:
        """After the opener the buckets are independent, so each is a task. Largest go first."""
        opener, words = self.words.guesses.index(strategy.opener), self.words
        [codes] = score_codes(words.guess_letters[opener, None], words.solution_letters)
        calls = [(opener, c, strategy.mode, max_guesses) for c in optimal.opener_buckets(codes)]
        try:
            trees = self._run(f"Optimal {strategy.opener}, {strategy.mode}", _solve_bucket, calls)
        except _NoTreeError:
            return None
        games = {solution: game for tree in trees for solution, game in tree.items()}
        return [games[solution] for solution in sorted(games)]

    def _run(
        self, label: str, search: Callable[..., T], calls: Sequence[tuple[Any, ...]]
    ) -> list[T]:
        stop = Stop()
        tasks = [partial(_search, self.folder, search, *call, stop) for call in calls]
        return self.pool.run(label, tasks, stop.set) if tasks else []


class _NoTreeError(Exception):
    """One bucket without a tree settles the matter, so it ends the other tasks."""


def _solve_bucket(game: Game, *arguments: Any) -> dict[int, tuple[int, ...]]:
    if (tree := optimal.solve_bucket(game, *arguments)) is None:
        raise _NoTreeError
    return tree


def _search(folder: Path, search: Callable[..., T], *arguments: object) -> T:
    with _loading:
        game = _load_game(folder)
    return search(game, *arguments)


@lru_cache(maxsize=1)
def _load_game(folder: Path) -> Game:
    words = read_words(folder)
    # Checked here as well as before the build, because a cluster's worker has its own memory.
    check_search_memory(len(words.guesses), len(words.solutions), words.guess_letters.shape[1], 1)
    return make_game(words.guess_letters, words.solution_letters)


def _score(code: int) -> int:
    return int(to_scores(np.array([code]))[0])
