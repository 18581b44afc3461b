"""The columns that several steps' tables have."""

from wordle_pipeline.base.schema import Column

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
    "Where weights count, each game counts as many times as its weight. With `--allow-losses`, a "
    "lost game counts as one guess more than `--max-guesses`."
)
WEIGHTED_INFORMATION = Column(
    "DOUBLE",
    "The same by the solutions' weights, or equal to it where none count. The best are chosen by "
    "this. NULL in a table from before this column.",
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
