"""Which openers a look-ahead step covers."""

from wordle_pipeline.steps.step import Work


def best_openers(work: Work, highest: str, count: int) -> list[str]:
    """The openers that the user named, or else the best by a measure."""
    order = f"internal.rounded({highest}) desc, guess"
    best = work.select(f"select guess from guess_stats order by {order} limit {count}")
    return work.parameters["openers"] or [guess for (guess,) in best]
