"""Arrow arrays made straight from buffers.

`pyarrow.array` imports pandas wherever that is installed, which takes longer than a whole ranking.
"""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from wordle_pipeline.schema import TABLES


def numbers(values: NDArray[Any]) -> pa.Array:
    """A flat NumPy array as Arrow, without a copy. NaN becomes NULL."""
    data = np.packbits(values, bitorder="little") if values.dtype == bool else values
    valid = None
    if values.dtype.kind == "f" and (missing := np.isnan(values)).any():
        valid = pa.py_buffer(np.packbits(~missing, bitorder="little"))
    buffers = [valid, pa.py_buffer(np.ascontiguousarray(data))]
    return pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), buffers)


def strings(values: Sequence[str]) -> pa.Array:
    encoded = [value.encode() for value in values]
    buffers = [None, pa.py_buffer(_offsets(encoded)), pa.py_buffer(b"".join(encoded))]
    return pa.Array.from_buffers(pa.string(), len(values), buffers)


def table(name: str, columns: Sequence[Any]) -> pa.Table:
    """A published table from its columns, in the schema's order."""
    described = TABLES[name].columns
    typed = zip(described.values(), columns, strict=True)
    return pa.Table.from_arrays([_array(c.type, values) for c, values in typed], list(described))


def view(array: pa.Array) -> NDArray[Any]:
    """An Arrow array of signed integers as NumPy, without a copy. NULLs are not marked."""
    kind = np.dtype(f"i{array.type.byte_width}")
    return np.frombuffer(array.buffers()[1], kind, len(array), array.offset * kind.itemsize)


def table_of_rows(name: str, rows: Sequence[Sequence[Any]]) -> pa.Table:
    return table(name, list(zip(*rows, strict=True)) or [()] * len(TABLES[name].columns))


def _array(sql_type: str, values: Any) -> pa.Array:
    if sql_type == "VARCHAR":
        return strings(values)
    if sql_type == "VARCHAR[]":
        return pa.ListArray.from_arrays(numbers(_offsets(values)), strings(list(chain(*values))))
    return numbers(np.asarray(values, {"BIGINT": "i8", "DOUBLE": "f8", "BOOLEAN": "?"}[sql_type]))


def _offsets(values: Sequence[Sequence[Any]]) -> NDArray[np.int32]:
    return np.cumsum([0, *map(len, values)], dtype=np.int32)
