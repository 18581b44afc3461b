"""One file for each group of tables. `schema.TABLES` names the step that makes each table.

A step imports its heavy libraries inside the functions that use them, so that a build with nothing
to do can work out every key without loading NumPy, Dask or Numba.
"""

from importlib import import_module

from wordle_pipeline.steps.step import Step


def load_step(name: str) -> Step:
    """The step `second-guesses` is `STEP` in `second_guesses.py`."""
    step: Step = import_module(f"{__name__}.{name.replace('-', '_')}").STEP
    return step
