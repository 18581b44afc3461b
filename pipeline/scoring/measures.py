"""The measures of how well a guess splits the solutions, and which way each is better."""

from dataclasses import dataclass
from typing import Literal

from wordle_pipeline.base.errors import InputError


@dataclass(frozen=True)
class Measure:
    """A column of `guess_stats` that guesses can be ranked by."""

    type: str
    description: str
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


def known_measure(name: str, *others: str) -> Measure:
    """`others` are further rankings that the caller offers, for the message to name."""
    if name not in MEASURES:
        raise InputError(f"Cannot rank by {name!r}. Choose from {', '.join([*MEASURES, *others])}.")
    return MEASURES[name]


def information_measure(weighted: bool) -> str:
    """What rankings go by, unless they are told otherwise."""
    return "weighted_information" if weighted else "expected_information"
