"""Every published table and column, described once.

This feeds the Parquet column types, the comments in `wordle.duckdb` and the data dictionary.
"""

from dataclasses import dataclass
from typing import Any, Literal

from wordle_pipeline.errors import InputError

# The step that makes the tables that every build has. The other steps are the extras.
CORE = "scores"
# What `--with all` stands for. It never grows, as that would slow down users' scheduled builds.
ALL_EXTRAS = ("frequencies", "second-guesses", "pairs", "strategies")

# A table's values, in the order of its columns.
Row = tuple[Any, ...]


@dataclass(frozen=True)
class Column:
    type: str
    description: str


@dataclass(frozen=True)
class TableSchema:
    description: str
    columns: dict[str, Column]
    # The step that makes the table. An extra's name is its `--with` choice.
    step: str = CORE
    # False for evidence that only the audits read. Users are promised nothing about it.
    is_public: bool = True


@dataclass(frozen=True)
class Measure(Column):
    """A column of `guess_stats` that guesses can be ranked by."""

    best: Literal["highest", "lowest"]


MEASURES = {
    "bucket_count": Measure("BIGINT", "How many different scores occur.", "highest"),
    "min_bucket": Measure("BIGINT", "Solutions in the smallest bucket.", "lowest"),
    "avg_bucket": Measure("DOUBLE", "Solutions divided by buckets.", "lowest"),
    "max_bucket": Measure("BIGINT", "Solutions in the largest bucket: the worst case.", "lowest"),
    "singleton_count": Measure("BIGINT", "Buckets that hold just one solution.", "highest"),
    "expected_remaining": Measure(
        "DOUBLE",
        "Solutions left on average: the sum of squared bucket sizes over the number of solutions.",
        "lowest",
    ),
    "expected_information": Measure(
        "DOUBLE",
        "Bits learned on average: the sum of p·log2(1/p), where p is a bucket's share of the "
        "solutions.",
        "highest",
    ),
    "weighted_information": Measure(
        "DOUBLE",
        "The same with p from the solutions' weights; equal to it where there are none.",
        "highest",
    ),
}

_GUESS = Column("VARCHAR", "The word played.")
_SOLUTION = Column("VARCHAR", "The hidden word.")
_SCORE = Column(
    "BIGINT", "One digit a letter, first letter most significant: 0 grey, 1 yellow, 2 green."
)
_SOLUTION_COUNT = Column("BIGINT", "How many solutions give this score.")
_WORD = Column("VARCHAR", "The word, normalised: in lower case and with any folds applied.")
_IS_SOLUTION = Column("BOOLEAN", "Whether the word can be the solution.")
_OPENER = Column("VARCHAR", "The first guess.")
_STRATEGY = {
    "opener": _OPENER,
    "policy": Column(
        "VARCHAR",
        "How later guesses are chosen: information, remaining, minimax, buckets or optimal.",
    ),
    "mode": Column("VARCHAR", "Which guesses are legal: normal, hard or strict."),
}
_GAME = {
    **_STRATEGY,
    "solution": _SOLUTION,
    "guesses": Column("VARCHAR[]", "The guesses, from the opener to the solution."),
}

TABLES = {
    "scores": TableSchema(
        "One row for each guess and solution.",
        {"guess": _GUESS, "solution": _SOLUTION, "score": _SCORE},
    ),
    "words": TableSchema(
        "One row for each word in either list.",
        {
            "word": _WORD,
            "letters": Column("VARCHAR[]", "Its letters, one for each tile."),
            "is_guess": Column("BOOLEAN", "Whether the word can be played."),
            "is_solution": _IS_SOLUTION,
            "weight": Column(
                "DOUBLE",
                "A solution's weight as listed; NULL for other words and unweighted lists.",
            ),
            "spellings": Column(
                "VARCHAR[]", "The word as the lists spell it, in lower case but before any folds."
            ),
        },
    ),
    "buckets": TableSchema(
        "One row for each guess and score that occurs.",
        {"guess": _GUESS, "score": _SCORE, "solution_count": _SOLUTION_COUNT},
    ),
    "guess_stats": TableSchema(
        "One row for each guess: how well it splits the solutions into buckets.",
        {"guess": _GUESS, "is_solution": _IS_SOLUTION, **MEASURES},
    ),
    "word_frequencies": TableSchema(
        "One row for each word: how common it is, according to the wordfreq package.",
        {
            "word": _WORD,
            "zipf": Column(
                "DOUBLE", "log10 of its uses in a billion words: 3 is once a million, 0 is unseen."
            ),
        },
        "frequencies",
    ),
    "second_guesses": TableSchema(
        "One row for each opener and score: the most informative reply, in normal mode.",
        {
            "opener": _OPENER,
            "score": _SCORE,
            "solution_count": _SOLUTION_COUNT,
            "guess": Column("VARCHAR", "The best second guess."),
            "expected_information": Column("DOUBLE", "Its bits over the solutions that are left."),
        },
        "second-guesses",
    ),
    "two_step_stats": TableSchema(
        "One row for each opener in second_guesses.",
        {
            "opener": _OPENER,
            "two_step_information": Column(
                "DOUBLE", "Bits learned on average from the opener and the best reply to its score."
            ),
        },
        "second-guesses",
    ),
    "pairs": TableSchema(
        "One row for each of the 100 most informative pairs of guesses, played regardless of "
        "the first score. A bucket here is the solutions that agree on both scores.",
        {
            "first_guess": Column("VARCHAR", "The word that is earlier in alphabetical order."),
            "second_guess": Column("VARCHAR", "The other word."),
            "bucket_count": MEASURES["bucket_count"],
            "max_bucket": MEASURES["max_bucket"],
            "expected_remaining": MEASURES["expected_remaining"],
            "expected_information": MEASURES["expected_information"],
        },
        "pairs",
    ),
    "strategies": TableSchema(
        "One row for each opener, policy and mode: the result of playing every solution.",
        {
            **_STRATEGY,
            "total_guesses": Column("BIGINT", "Guesses in all the games together."),
            "avg_guesses": Column("DOUBLE", "Guesses in the average game."),
            "max_guesses": Column("BIGINT", "Guesses in the longest game."),
            "failures": Column("BIGINT", "Games of more than six guesses."),
        },
        "strategies",
    ),
    "strategy_games": TableSchema(
        "One row for each strategy and solution: the game as played.",
        _GAME,
        "strategies",
    ),
    "opener_costs": TableSchema(
        "One row for each guess and mode: the fewest guesses that solve every solution from that "
        "opener, with no game longer than `--max-guesses`.",
        {
            "opener": _OPENER,
            "mode": _STRATEGY["mode"],
            "status": Column(
                "VARCHAR",
                "proven; bounded, if only lower_bound is known so far; or impossible, if no "
                "strategy keeps to the limit.",
            ),
            "lower_bound": Column(
                "BIGINT",
                "No strategy from this opener needs fewer total guesses. Equal to total_guesses "
                "once proven; NULL if impossible.",
            ),
            "total_guesses": Column("BIGINT", "The minimum over all games together, if proven."),
            "avg_guesses": Column("DOUBLE", "The same for the average game."),
            "best_rank": Column(
                "BIGINT",
                "The best rank that it can still have. A rank is 1 plus the number of strictly "
                "better openers. NULL if impossible.",
            ),
            "worst_rank": Column(
                "BIGINT", "The worst, which equals best_rank once settled. NULL unless proven."
            ),
        },
        "opener-costs",
    ),
    "opener_games": TableSchema(
        "The optimal games of the best openers in opener_costs.",
        _GAME,
        "opener-costs",
        is_public=False,
    ),
}

PUBLIC_TABLES = [name for name, table in TABLES.items() if table.is_public]
# Every step's name, in the order that they run.
STEP_NAMES = tuple(dict.fromkeys(table.step for table in TABLES.values()))
EXTRAS = STEP_NAMES[1:]


def measure(name: str, *others: str) -> Measure:
    """`others` are further rankings that the caller offers, for the message to name."""
    if name not in MEASURES:
        raise InputError(f"Cannot rank by {name!r}. Choose from {', '.join([*MEASURES, *others])}.")
    return MEASURES[name]
