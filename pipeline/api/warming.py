"""For a process that waits for searches: all that is slow to load, ahead of the first."""

import pyarrow as pa

import wordle_pipeline.api.opening
import wordle_pipeline.query.review_games
from wordle_pipeline.search.starting import get_ready


def warm_up() -> None:
    pa.array([0])  # This loads pandas, if that is installed.
    get_ready()
