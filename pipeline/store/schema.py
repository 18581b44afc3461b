"""Every table and column that a dataset can have, each described once.

These descriptions give the Parquet column types, the comments in `wordle.duckdb`, each file's own
metadata, `datapackage.json` and the data dictionary.
"""

from collections.abc import Iterable
from dataclasses import dataclass

from wordle_pipeline.base.vocabulary import CORE
from wordle_pipeline.scoring.measures import MEASURES


@dataclass(frozen=True)
class Column:
    type: str
    description: str


@dataclass(frozen=True)
class Table:
    # The step that makes it, if it is part of a build.
    step: str
    description: str
    columns: dict[str, Column]
    # The columns that tell its rows apart.
    key: tuple[str, ...] = ()
    # False for evidence that only the audits read. Users are promised nothing about it.
    is_public: bool = True


# The columns that several tables have.
GUESS = Column("VARCHAR", "The word played.")
SOLUTION = Column("VARCHAR", "The hidden word.")
SCORE = Column(
    "BIGINT", "One digit a letter, first letter most significant: 0 grey, 1 yellow, 2 green."
)
SOLUTION_COUNT = Column("BIGINT", "How many solutions give this score.")
WORD = Column("VARCHAR", "The word, normalised: in lower case and with any folds applied.")
IS_SOLUTION = Column("BOOLEAN", "Whether the word can be the solution.")
OPENER = Column("VARCHAR", "The first guess.")
HOW_GAMES_COUNT = (
    "Where weights count, each game counts as many times as its weight. Where losses are allowed, "
    "a lost game counts as one guess more than the limit of turns."
)
WEIGHTED_INFORMATION = Column(
    "DOUBLE",
    "The same by the solutions' weights, or equal to it where none count. The best are chosen by "
    "this.",
)
STRATEGY = {
    "opener": OPENER,
    "policy": Column(
        "VARCHAR",
        "How later guesses are chosen: information, remaining, minimax, buckets or optimal.",
    ),
    "mode": Column("VARCHAR", "Which guesses are legal: normal, hard or strict."),
}
GAME = {
    **STRATEGY,
    "solution": SOLUTION,
    "guesses": Column("VARCHAR[]", "The guesses, from the opener to the solution."),
}
MEASURED = {name: Column(measure.type, measure.description) for name, measure in MEASURES.items()}

OPENER_HISTORY = "opener_history"

TABLES = {
    "scores": Table(
        CORE,
        "One row for each guess and solution.",
        {"guess": GUESS, "solution": SOLUTION, "score": SCORE},
        key=("guess", "solution"),
    ),
    "words": Table(
        CORE,
        "One row for each word in either list.",
        {
            "word": WORD,
            "letters": Column("VARCHAR[]", "Its letters, one for each tile."),
            "is_guess": Column("BOOLEAN", "Whether the word can be played."),
            "is_solution": IS_SOLUTION,
            "weight": Column(
                "DOUBLE",
                "A solution's weight as listed; NULL for other words and unweighted lists.",
            ),
            "spellings": Column(
                "VARCHAR[]", "The word as the lists spell it, in lower case but before any folds."
            ),
        },
        key=("word",),
    ),
    "buckets": Table(
        CORE,
        "One row for each guess and score that occurs.",
        {"guess": GUESS, "score": SCORE, "solution_count": SOLUTION_COUNT},
        key=("guess", "score"),
    ),
    "guess_stats": Table(
        CORE,
        "One row for each guess: how well it splits the solutions into buckets.",
        {"guess": GUESS, "is_solution": IS_SOLUTION, **MEASURED},
        key=("guess",),
    ),
    "word_frequencies": Table(
        "frequencies",
        "One row for each word: how common it is, according to the wordfreq package.",
        {
            "word": WORD,
            "zipf": Column(
                "DOUBLE",
                "log10 of its uses in a billion words: 3 is once a million. 0 is unseen, or below "
                "3 in a language of which wordfreq lists only the common words.",
            ),
            "is_common": Column(
                "BOOLEAN",
                "Whether a person would play it: its zipf is 3 or more, and it is a solution or an "
                "ordinary word, not a name. Names are known in English, Russian and Swedish.",
            ),
        },
        key=("word",),
    ),
    "second_guesses": Table(
        "second-guesses",
        "One row for each opener and score: the most informative reply, in normal mode.",
        {
            "opener": OPENER,
            "score": SCORE,
            "solution_count": SOLUTION_COUNT,
            "guess": Column("VARCHAR", "The best second guess."),
            "expected_information": Column("DOUBLE", "Its bits over the solutions that are left."),
            "weighted_information": WEIGHTED_INFORMATION,
        },
        key=("opener", "score"),
    ),
    "two_step_stats": Table(
        "second-guesses",
        "One row for each opener in second_guesses.",
        {
            "opener": OPENER,
            "two_step_information": Column(
                "DOUBLE", "Bits learned on average from the opener and the best reply to its score."
            ),
            "weighted_information": WEIGHTED_INFORMATION,
        },
        key=("opener",),
    ),
    "pairs": Table(
        "pairs",
        "One row for each of the 100 most informative pairs of guesses, played regardless of "
        "the first score. A bucket here is the solutions that agree on both scores.",
        {
            "first_guess": Column("VARCHAR", "The word that is earlier in alphabetical order."),
            "second_guess": Column("VARCHAR", "The other word."),
            "bucket_count": MEASURED["bucket_count"],
            "max_bucket": MEASURED["max_bucket"],
            "expected_remaining": MEASURED["expected_remaining"],
            "expected_information": MEASURED["expected_information"],
            "weighted_information": WEIGHTED_INFORMATION,
        },
        key=("first_guess", "second_guess"),
    ),
    "strategies": Table(
        "strategies",
        "One row for each opener, policy and mode: the result of playing every solution.",
        {
            **STRATEGY,
            "total_guesses": Column("BIGINT", f"Guesses in all the games. {HOW_GAMES_COUNT}"),
            "avg_guesses": Column("DOUBLE", "Guesses in the average game."),
            "max_guesses": Column("BIGINT", "Guesses in the longest game."),
            "failures": Column("BIGINT", "Games of more than six guesses."),
            "losses": Column(
                "BIGINT",
                "Games that pass the limit of turns, or their weight where weights count.",
            ),
        },
        key=("opener", "policy", "mode"),
    ),
    "strategy_games": Table(
        "strategies",
        "One row for each strategy and solution: the game as played. A lost one is played on.",
        GAME,
        key=("opener", "policy", "mode", "solution"),
    ),
    "opener_costs": Table(
        "opener-costs",
        "One row for each guess and mode: the result of the best play from that opener, under the "
        "build's objective.",
        {
            "opener": OPENER,
            "mode": STRATEGY["mode"],
            "status": Column(
                "VARCHAR",
                "proven; bounded, if only lower_bound is known so far; or impossible, if no "
                "strategy keeps to the limit.",
            ),
            "lower_bound": Column(
                "BIGINT",
                "No strategy from this opener needs fewer total guesses, unless it has more "
                "losses. Equal to total_guesses once proven; NULL if impossible.",
            ),
            "total_guesses": Column(
                "BIGINT", f"The minimum over all games, if proven. {HOW_GAMES_COUNT}"
            ),
            "avg_guesses": Column("DOUBLE", "The same for the average game."),
            "best_rank": Column(
                "BIGINT",
                "A bound, and not the rank: the best that it can still have. NULL if impossible.",
            ),
            "worst_rank": Column(
                "BIGINT", "The worst, which equals best_rank once settled. NULL unless proven."
            ),
            "losses": Column(
                "BIGINT",
                "The fewest games lost, or their weight where weights count; at least this, if "
                "bounded. 0 unless losses are allowed; NULL if impossible.",
            ),
            "rank": Column(
                "BIGINT", "1 plus the number of strictly better openers. NULL until it is settled."
            ),
        },
        key=("opener", "mode"),
    ),
    "book": Table(
        "book",
        "One row for each position of two or more candidates on an opener's optimal tree, with the "
        "move to play there, under the build's objective. Its figures count from that position on.",
        {
            "opener": OPENER,
            "mode": STRATEGY["mode"],
            "clues": Column(
                "VARCHAR",
                "The game so far, as in salet:BBBBB courd:BYBBB. Empty in the opener's own row.",
            ),
            "turn": Column("BIGINT", "The turn to be played, from 1 up to the limit."),
            "candidate_count": Column("BIGINT", "How many solutions fit the clues."),
            "guess": Column("VARCHAR", "The optimal move, or in the first turn the opener."),
            "total_guesses": Column(
                "BIGINT", f"This guess and the later ones, in all those games. {HOW_GAMES_COUNT}"
            ),
            "avg_guesses": Column(
                "DOUBLE", "The same for the average game. NULL if every candidate weighs zero."
            ),
            "losses": Column(
                "BIGINT",
                "The games lost, or their weight where weights count. 0 unless losses are allowed.",
            ),
        },
        key=("opener", "mode", "clues"),
    ),
    "book_games": Table(
        "book",
        "One row for each opener and mode in book, and each solution: how long that game is.",
        {
            "opener": OPENER,
            "mode": STRATEGY["mode"],
            "solution": SOLUTION,
            "guess_count": Column(
                "BIGINT", "The guesses played. A lost game has one more than the limit of turns."
            ),
        },
        key=("opener", "mode", "solution"),
    ),
    "pair_costs": Table(
        "pair-costs",
        "One row for each of the best pairs of words to open every game with, when the best play "
        "follows: in normal mode, under the build's objective. Each pair is in its better order.",
        {
            "first_guess": Column("VARCHAR", "The word to play first."),
            "second_guess": Column("VARCHAR", "The word to play next, unless the first wins."),
            "total_guesses": Column("BIGINT", f"The minimum over all games. {HOW_GAMES_COUNT}"),
            "avg_guesses": Column("DOUBLE", "The same for the average game."),
            "rank": Column(
                "BIGINT",
                "1 plus the number of strictly better pairs. NULL if the budget ended the search: "
                "the totals are then exact, but better pairs may remain to be found.",
            ),
            "losses": Column(
                "BIGINT",
                "The fewest games lost, or their weight where weights count. 0 unless losses "
                "are allowed.",
            ),
        },
        key=("first_guess", "second_guess"),
    ),
    "pair_games": Table(
        "pair-costs", "The optimal games of the best pairs.", GAME, is_public=False
    ),
    OPENER_HISTORY: Table(
        "",
        "One row for each of the best 100 openers and their ties, in each ranking of each build "
        "that has been live. It lies outside the builds, and is never pruned.",
        {
            "build_id": Column("VARCHAR", "The build's id."),
            "published_at": Column("TIMESTAMP", "When it was first published, in UTC."),
            "measure": Column(
                "VARCHAR",
                "What the openers are ranked by: avg_guesses in a true ranking, and otherwise "
                "expected_information, or weighted_information where weights count.",
            ),
            "mode": Column("VARCHAR", "A true ranking's mode. NULL for information."),
            "opener": OPENER,
            "rank": Column(
                "BIGINT", "1 plus the number of strictly better openers. NULL if it was unsettled."
            ),
            "value": Column("DOUBLE", "The opener's figure by that measure."),
        },
    ),
}


def public(tables: Iterable[str]) -> list[str]:
    """Those of these tables that users see."""
    return [name for name in tables if name in TABLES and TABLES[name].is_public]


def tables_of(step: str) -> list[str]:
    return [name for name, table in TABLES.items() if table.step == step]
