"""A connection for reading a published build, with somewhere else to put what outgrows memory."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import duckdb

from wordle_pipeline.base.errors import WordleError
from wordle_pipeline.store.builds import Shape
from wordle_pipeline.store.connection import Connection, connect


@contextmanager
def spilling(shape: Shape, **config: str | int) -> Iterator[Connection]:
    """It spills to a temporary folder, which is removed afterwards."""
    with tempfile.TemporaryDirectory(prefix="wordle-") as folder:
        try:
            with connect(shape, None, temp_directory=folder, **config) as connection:
                yield connection
        except (duckdb.OutOfMemoryException, duckdb.IOException) as error:
            cause = str(error).partition("\n")[0]
            if isinstance(error, duckdb.IOException) and folder not in cause:
                raise
            raise WordleError(
                f"There is too little memory, or too little space in {Path(folder).parent}, to "
                f"check this build ({cause}). Use fewer --workers, free some of either, or set "
                "TMPDIR to a folder with more room."
            ) from None
