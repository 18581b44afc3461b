"""A tree as a list of moves, which is how a journal keeps it, and the tables' rows from that.

The list has a move for each position of the book, turn by turn. Within a turn, the positions are in
the order of their scores so far. Replaying the moves finds the positions again in that same order,
so nothing else need be kept.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from itertools import groupby, islice
from math import isqrt
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from wordle_pipeline.scoring.rules import Mode, marks
from wordle_pipeline.search.game import Game, Indices, Plays, make_game
from wordle_pipeline.search.objective import ObjectiveOptions
from wordle_pipeline.search.prices import prices_of
from wordle_pipeline.store.tables import arrow_schema, lexicon_of
from wordle_pipeline.wordlists.lists import WordLists

# By mode and opener, the words of a tree's moves with spaces between them.
Trees = dict[tuple[Mode, str], str]

# The same from a stored book, for one mode.
STORED_MOVES = """
    select opener, string_agg(guess, ' ' order by turn, translate(clues, 'BYG', '012'))
    from book where mode = '{mode}' group by opener
"""
# This bounds the memory that one row group takes to write.
MOST_GAMES_IN_GROUP = 1_000_000


def moves_of(game: Game, games: Plays, turns: int) -> list[int]:
    """The moves of a tree, given its games. What a lost game plays after its turns is left out."""
    candidate_counts = Counter[tuple[int, tuple[int, ...], int]]()
    for solution, guesses in games.items():
        labels: tuple[int, ...] = ()
        for turn, guess in enumerate(guesses[:turns]):
            candidate_counts[turn, labels, guess] += 1
            labels += (game.labels.item(guess, solution),)
    return [
        guess
        for (turn, _, guess), count in sorted(candidate_counts.items())
        if count > 1 or turn == 0
    ]


class Visit(NamedTuple):
    """The games that are in the book at one turn."""

    solutions: Indices
    # Each one's position, as a place in the list of moves.
    positions: Indices


def replay(game: Game, moves: Indices, turns: int) -> tuple[list[Visit], Indices]:
    """Play every game at once. Returns a visit for each turn, and each solution's guess count."""
    solutions = np.arange(len(game.solutions))
    positions, guess_counts = np.zeros_like(solutions), np.zeros_like(solutions)
    visits: list[Visit] = []
    while len(solutions) and len(visits) < turns:
        visits.append(Visit(solutions, positions))
        turn, guesses = len(visits), moves[positions]
        # A game that leaves the book unsolved has one candidate left, or else has been lost.
        guess_counts[solutions] = np.where(guesses == game.guess_of[solutions], turn, turn + 1)

        buckets = positions * game.label_count + game.labels[guesses, solutions]
        _, bucket_of, sizes = np.unique(buckets, return_inverse=True, return_counts=True)
        is_position = sizes > 1
        next_positions = positions.max() + np.cumsum(is_position)
        stays = is_position[bucket_of]
        solutions, positions = solutions[stays], next_positions[bucket_of[stays]]
    return visits, guess_counts


class Rows:
    """Makes the rows of `book` and `book_games` for some lists."""

    def __init__(self, lists: WordLists, objective: ObjectiveOptions) -> None:
        words = lexicon_of(lists)
        self._lists, self._turns = lists, objective.max_guesses
        self._game = make_game(words.guess_letters, words.solution_letters)
        self._weights = prices_of(objective, lists).whole_weights
        self._solutions = pa.array(lists.solutions, pa.string())
        self._letters = {word: lists.spelling.split(word) for word in lists.guesses}

    def in_groups(
        self, trees: Trees, rows_of: Callable[[Mode, list[str]], pa.Table]
    ) -> Iterator[pa.Table]:
        """By mode and then by opener, so that a reader can find one without reading the rest."""
        # A lookup reads every group's statistics and one group's rows. This keeps both small.
        size = max(1, min(isqrt(len(trees)), MOST_GAMES_IN_GROUP // len(self._solutions)))
        for mode, keys in groupby(sorted(trees), key=lambda key: key[0]):
            tables = (rows_of(mode, trees[key].split(" ")) for key in keys)
            while group := list(islice(tables, size)):
                yield pa.concat_tables(group)

    def games(self, mode: Mode, moves: list[str]) -> pa.Table:
        """One tree's rows of `book_games`."""
        _, guess_counts = self._replay(moves)
        return _table("book_games", moves[0], mode, self._solutions, guess_counts)

    def positions(self, mode: Mode, moves: list[str]) -> pa.Table:
        """One tree's rows of `book`."""
        visits, guess_counts = self._replay(moves)
        turns, candidates, weights, totals, losses = np.zeros((5, len(moves)), np.int64)
        for turn, (solutions, positions) in enumerate(visits, start=1):
            own_weights, own_counts = self._weights[solutions], guess_counts[solutions]
            turns[positions] = turn
            np.add.at(candidates, positions, 1)
            np.add.at(weights, positions, own_weights)
            np.add.at(totals, positions, own_weights * (own_counts - turn + 1))
            np.add.at(losses, positions, np.where(own_counts > self._turns, own_weights, 0))
        averages = pa.array(totals / np.maximum(weights, 1), mask=weights == 0)
        columns = self._clues(moves, visits), turns, candidates, moves, totals, averages, losses
        return _table("book", moves[0], mode, *columns)

    def _replay(self, moves: list[str]) -> tuple[list[Visit], Indices]:
        numbers = np.array([self._lists.guess_numbers[word] for word in moves])
        return replay(self._game, numbers, self._turns)

    def _clues(self, moves: list[str], visits: list[Visit]) -> list[str]:
        """Each position's. Any of its candidates shows where it came from, and by what score."""
        clues, last_position = [""], np.zeros(len(self._solutions), np.int64)
        for solutions, positions in visits[1:]:
            _, firsts = np.unique(positions, return_index=True)
            witnesses, parents = solutions[firsts], last_position[solutions[firsts]]
            for witness, parent in zip(witnesses.tolist(), parents.tolist(), strict=True):
                guess, hidden = moves[parent], self._lists.solutions[witness]
                pattern = marks(self._letters[guess], self._letters[hidden])
                clues.append(f"{clues[parent]} {guess}:{pattern}".lstrip())
            last_position[solutions] = positions
        return clues


def _table(name: str, opener: str, mode: Mode, *columns: Any) -> pa.Table:
    count = len(columns[0])
    leading = pa.repeat(opener, count), pa.repeat(str(mode), count)
    return pa.table([*leading, *columns], schema=arrow_schema(name))
