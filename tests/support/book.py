"""The book of some small lists, from the exhaustive search."""

from collections import defaultdict

import wordle_pipeline as wp
from support import plain
from support.words import marks

BOOK = ["--with", "book"]
WHOLE = [*BOOK, "--prove", 0]


def listed(solutions, stakes):
    """The lines of a list of solutions, with any weights."""
    return [f"{word} {stakes.of([word])}" for word in solutions] if stakes.weights else solutions


def exhaustive(guesses, solutions, mode="normal", limit=6, stakes=plain.EVEN, openers=None):
    """The rows of `book` and of `book_games`, for every opener that has a tree or for some."""
    positions, lengths = [], []
    for opener in sorted(guesses if openers is None else openers):
        games = plain.shortest_games(guesses, solutions, opener, mode, limit, stakes)
        if games is None:
            continue
        played = {s: [guesses[n] for n in game] for s, game in zip(solutions, games, strict=True)}
        counts = {solution: min(len(game), limit + 1) for solution, game in played.items()}
        lengths += [(opener, mode, *row) for row in counts.items()]

        reached = defaultdict(list)
        for solution, game in played.items():
            for turn, guess in enumerate(game[:limit], start=1):
                clues = " ".join(f"{word}:{marks(word, solution)}" for word in game[: turn - 1])
                reached[turn, clues, guess].append(solution)
        for (turn, clues, guess), candidates in reached.items():
            weight = stakes.of(candidates)
            total = sum(stakes.of([word]) * (counts[word] - turn + 1) for word in candidates)
            losses = stakes.of([word for word in candidates if counts[word] > limit])
            figures = total, total / weight if weight else None, losses
            if len(candidates) > 1 or turn == 1:
                positions.append((opener, mode, clues, turn, len(candidates), guess, *figures))
    return sorted(positions, key=lambda row: row[:3]), lengths


def stored(mode="normal"):
    with wp.open_dataset() as data:
        return tuple(
            [tuple(row.values()) for row in data.sql(query, [mode]).to_pylist()]
            for query in (
                "from book where mode = ? order by opener, clues",
                "from book_games where mode = ?",
            )
        )
