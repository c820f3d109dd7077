"""Columns and frames of any library as Arrow's."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa

from explorer.common.labels import label_of
from explorer.common.series import is_pandas

PLAIN_TYPES = {str, int, float, bool}


def as_array(values: Any) -> pa.Array:
    """Arrow takes a column of one plain type as it is. Other values become labels one by one."""
    if is_pandas(values, "Series", "Index") and values.dtype.name == "category":
        values = values.array
    if is_pandas(values, "Categorical"):
        return as_array(values.categories).take(pa.array(values.codes, mask=values.codes < 0))
    dtype = getattr(values, "dtype", None)
    if dtype is not None and (dtype.kind in "biufM" or dtype.name in ("str", "string")):
        with suppress(pa.ArrowException):
            return pa.array(values, from_pandas=True)
    values = values.tolist() if dtype is not None and dtype.kind in "OU" else list(values)
    types = set(map(type, values)) - {type(None)}
    if len(types) == 1 and types <= PLAIN_TYPES:
        with suppress(pa.ArrowException, OverflowError):
            return pa.array(values)
    return pa.array(list(map(label_of, values)), pa.string())


def from_capsule(data: Any) -> pa.Table | pa.ChunkedArray:
    """By the Arrow PyCapsule interface, in which a frame is a column of records."""
    if isinstance(data, pa.Table | pa.RecordBatch):
        return pa.table(data)
    column = pa.chunked_array(data if hasattr(data, "__arrow_c_stream__") else [pa.array(data)])
    if pa.types.is_struct(column.type):
        return pa.table(column.flatten(), [field.name for field in column.type])
    return column


def table_of(columns: Iterable[Any], titles: Sequence[Any]) -> pa.Table:
    arrays = [
        cells if isinstance(cells, pa.Array | pa.ChunkedArray) else as_array(cells) for cells in columns
    ]
    return pa.table(arrays, list(map(label_of, titles)))


def positions(length: int) -> np.ndarray:
    """The labels of counts that came without any."""
    return np.arange(1, length + 1)
