"""Every Wordle guess against every solution. The names in `__all__` are the public API.

>>> import wordle_pipeline as wp
>>> wp.score("berth", "frail")
100
"""

from wordle_pipeline.api import (
    datasets,
    expected_information,
    open_dataset,
    rank,
    score,
)
from wordle_pipeline.errors import InputError, WordleError
from wordle_pipeline.query.dataset import Dataset

__version__ = "1.0.0"
__all__ = [
    "Dataset",
    "InputError",
    "WordleError",
    "datasets",
    "expected_information",
    "open_dataset",
    "rank",
    "score",
]
