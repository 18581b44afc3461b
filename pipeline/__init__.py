"""Every Wordle guess against every solution. The names in `__all__` are the public API.

>>> import wordle_pipeline as wp
>>> wp.score("berth", "frail")
100
"""

from importlib import import_module

__version__ = "2.0.0"
__all__ = [
    "Dataset",
    "InputError",
    "WordleError",
    "build",
    "check",
    "datasets",
    "expected_information",
    "list_builds",
    "list_runs",
    "open_dataset",
    "pattern",
    "rank",
    "score",
]

# Type checkers take this for true. Importing it from `typing` would delay the command's start.
TYPE_CHECKING = False
if TYPE_CHECKING:
    from wordle_pipeline.api.building import build
    from wordle_pipeline.api.checking import check
    from wordle_pipeline.api.opening import datasets, list_builds, list_runs, open_dataset
    from wordle_pipeline.api.ranking import expected_information, rank
    from wordle_pipeline.api.scoring import pattern, score
    from wordle_pipeline.base.errors import InputError, WordleError
    from wordle_pipeline.query.dataset import Dataset
else:
    # Each name loads when it is first used, so that scoring a word does not wait for DuckDB.
    _MODULES = {
        "api.building": ["build"],
        "api.checking": ["check"],
        "api.opening": ["datasets", "list_builds", "list_runs", "open_dataset"],
        "api.ranking": ["expected_information", "rank"],
        "api.scoring": ["pattern", "score"],
        "base.errors": ["InputError", "WordleError"],
        "query.dataset": ["Dataset"],
    }

    def __getattr__(name: str) -> object:
        for module, names in _MODULES.items():
            if name in names:
                globals()[name] = getattr(import_module(f"{__name__}.{module}"), name)
                return globals()[name]
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
