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
    from wordle_pipeline.api import (
        build,
        check,
        datasets,
        expected_information,
        list_builds,
        list_runs,
        open_dataset,
        pattern,
        rank,
        score,
    )
    from wordle_pipeline.base.errors import InputError, WordleError
    from wordle_pipeline.query.dataset import Dataset
else:
    # Each name loads when it is first used, so that scoring a word does not wait for DuckDB.
    _CLASSES = {
        "Dataset": "query.dataset",
        "InputError": "base.errors",
        "WordleError": "base.errors",
    }

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        module = import_module(f"{__name__}.{_CLASSES.get(name, 'api')}")
        globals()[name] = getattr(module, name)
        return globals()[name]

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})
