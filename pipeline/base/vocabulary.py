"""The fixed choices that the command line, the flow and the Python API share."""

import re
from typing import Any, Literal

GreedyPolicy = Literal["information", "remaining", "minimax", "buckets"]
Policy = Literal[GreedyPolicy, "optimal"]
BundledLists = Literal["original", "nyt", "nyt-2022", "nyt-2023"]
GameRows = Literal["games", "guesses"]
DecimalMark = Literal["point", "comma"]
Letters = Literal["grapheme", "codepoint"]
# A table's values, in the order of its columns.
Row = tuple[Any, ...]

# The step that makes the tables that every build has. The other steps are the extras.
CORE = "scores"
# The game allows six guesses; a longer game is a failure.
TURNS = 6
# The one ranking that comes from the exact search, and not from `guess_stats`.
EXACT = "avg_guesses"
# With no more candidates than this, the optimal move takes seconds, and so is the default advice.
# It is a count and not a time, so that a question has the same answer on any machine.
FEW_CANDIDATES = 300
# Fifteen decimal digits fit a BIGINT, and even a dashboard's floating-point numbers, exactly.
WORD_LENGTHS = range(2, 16)
# Figures that are equal on paper can differ in their last bits, so rankings compare them rounded.
DECIMALS = 9
# A word is common if it is used about once in a million words, or more.
COMMON_ZIPF = 3
# How many builds pruning keeps, here or in a remote store.
KEEP = 3
# Long enough for anyone who opened a build just before it was superseded to finish.
GRACE_HOURS = 24


def split_clues(text: str) -> list[str]:
    """
    >>> split_clues("parse:BBYBB, clint:BBYYB")
    ['parse:BBYBB', 'clint:BBYYB']
    """
    return re.findall(r"[^\s,;]+", text)
