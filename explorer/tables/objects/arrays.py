"""Columns and frames of any library as Arrow's."""

import json
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import Any

import numpy as np
import pyarrow as pa

from explorer.common import InputError
from explorer.common.labels import label_of
from explorer.common.series import is_pandas
from explorer.tables.formats.periods import period_label

PLAIN_TYPES = {str, int, float, bool}
ONLY_IN_POLARS = {"Int128", "UInt128", "Object"}


def as_array(values: Any) -> pa.Array:
    """Arrow takes a column of one plain type as it is. Other values become labels one by one."""
    if is_pandas(values, "Series", "Index") and values.dtype.name == "category":
        values = values.array
    if is_pandas(values, "Categorical"):
        codes, categories = pa.array(values.codes, mask=values.codes < 0), as_array(values.categories)
        if values.ordered:
            return pa.DictionaryArray.from_arrays(codes, pa.array(categories), ordered=True)
        return categories.take(codes)
    dtype = getattr(values, "dtype", None)
    if dtype is not None and (dtype.kind in "biufmM" or dtype.name in ("str", "string")):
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
    if hasattr(data, "get_columns") and ONLY_IN_POLARS & set(map(str, getattr(data, "dtypes", ()))):
        return table_of(map(_column_of, data.get_columns()), data.columns)
    column = _column_of(data)
    if pa.types.is_struct(column.type):
        return pa.table(column.flatten(), schema=pa.schema(column.type))
    return column


def _column_of(data: Any) -> pa.ChunkedArray:
    dtype: Any = getattr(data, "dtype", "")
    if str(dtype) in ONLY_IN_POLARS:
        return as_array(data.to_list())
    if hasattr(dtype, "ext_name") and dtype.ext_name() == "pandas.period":  # Arrow would lose the unit
        frequency = json.loads(dtype.ext_metadata())["freq"]
        return as_array([None if at is None else period_label(at, frequency) for at in data.to_list()])
    try:
        return pa.chunked_array(data if hasattr(data, "__arrow_c_stream__") else [pa.array(data)])
    except pa.ArrowInvalid as error:
        cause = f"A column has a type that Arrow cannot take ({error})."
        raise InputError(f"{cause} Drop it, or cast it to text.", "data") from error


def table_of(columns: Iterable[Any], titles: Sequence[Any]) -> pa.Table:
    arrays = [
        cells if isinstance(cells, pa.Array | pa.ChunkedArray) else as_array(cells) for cells in columns
    ]
    return pa.table(arrays, list(map(label_of, titles)))


def positions(length: int) -> np.ndarray:
    """The labels of counts that came without any."""
    return np.arange(1, length + 1)
