"""Tell what an object holds: observations, counts or a whole table."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from explorer.common import InputError
from explorer.common.series import flattened, is_pandas
from explorer.tables.layout.columns import MOST_SCALE_POINTS
from explorer.tables.objects.arrays import as_array, from_capsule, positions, table_of
from explorer.tables.objects.frames import cross_table, listed_counts, observations
from explorer.tables.objects.pandas_objects import from_data_frame, from_series, with_index
from explorer.tables.source import SUMMARIES, Frame, ReadOptions

TAKEN = (
    "Give a path, a data frame (pandas, Polars or Arrow), a column of observations (a list, array or "
    "Series), a mapping from label to count, or a 2-D array of counts."
)
COLLECTIONS = list, tuple, np.ndarray
GROUP_SIZES = ("len", pa.uint32()), ("count_all", pa.int64())  # as Polars and Arrow write them


def frame_of(data: Any, options: ReadOptions, samples: int) -> Frame:
    """`samples` is how many this one object must give."""
    if is_pandas(data, "DataFrame"):
        return from_data_frame(data, options)
    if is_pandas(data, "Series"):
        return from_series(data, options)
    if isinstance(data, Mapping):
        return _from_mapping(data, options, samples)
    if hasattr(data, "isna") and np.ndim(data) == 1:  # pandas' Index, Categorical and other arrays
        return _from_column(as_array(data), getattr(data, "name", None), options)
    if hasattr(data, "__arrow_c_stream__") or hasattr(data, "__arrow_c_array__"):
        arrow = from_capsule(data)
        if isinstance(arrow, pa.Table):
            return _from_table(arrow, options)
        return _from_column(arrow, getattr(data, "name", None), options)
    if hasattr(data, "tocoo") and data.ndim == 2:
        cells = data.tocoo()
        return listed_counts([cells.row + 1, cells.col + 1], ["rows", "columns"], cells.data)
    is_sequence = isinstance(data, Sequence) and not isinstance(data, bytes | bytearray)
    if not (is_sequence or (isinstance(data, np.ndarray) and data.ndim in (1, 2) and not data.dtype.names)):
        raise InputError(f"Data of the type {type(data).__name__} cannot be read. {TAKEN}", "data")
    if len(data) and isinstance(data[0], Mapping):
        raise InputError(f"A list of mappings cannot be read. {TAKEN}", "data")
    if len(data) and isinstance(data[0], COLLECTIONS):
        return _from_nested(data, options)
    return _from_column(as_array(data), None, options)


def whole_table(table: Any, name: str) -> pa.Table:
    if is_pandas(table, "DataFrame"):
        return with_index(table)
    if isinstance(table, Mapping):
        columns = list(table.values())
        if not all(np.ndim(column) == 1 and len(column) == len(columns[0]) for column in columns):
            cause = f"The {name} table needs columns of one length, with a row for each observation."
            raise InputError(cause, name)
        return table_of(columns, list(table))
    if hasattr(table, "__arrow_c_stream__") and isinstance(arrow := from_capsule(table), pa.Table):
        return arrow
    raise InputError(f"The {name} table is a {type(table).__name__}. Give a path or a data frame.", name)


def _from_column(column: Any, name: Any, options: ReadOptions) -> Frame:
    if options.shape == "counts" and _is_numeric(column):
        return listed_counts([positions(len(column))], [None], column)
    return observations([column], [name], options)


def _from_table(table: pa.Table, options: ReadOptions) -> Frame:
    sizes = [field.name for field in table.schema if (field.name, field.type) in GROUP_SIZES]
    if table.column_names[1:] == ["proportion"] and not options.columns:  # refused as counts, with the cause
        sizes = ["proportion"]
    if sizes and options.shape in (None, "counts") and not options.count_column:
        return Frame(table, {"count_column": sizes[0]})
    return Frame(table)


def _from_mapping(counts: Mapping[Any, Any], options: ReadOptions, samples: int) -> Frame:
    items = flattened(counts)
    if any(isinstance(count, COLLECTIONS) for _, count in items):
        cure = "Give one count for each label, or make a data frame of these columns."
        raise InputError(f"The mapping's values are lists, not counts. {cure}", "data")
    keys = [key if isinstance(key, tuple) else (key,) for key, _ in items]
    if len(set(map(len, keys))) > 1:
        raise InputError("The mapping's keys differ in length. Give all single labels, or all pairs.", "data")
    columns = list(zip(*keys, strict=True)) or [()]
    names = ["rows", "columns"] if len(columns) == 2 else [None] * len(columns)
    frame = listed_counts(columns, names, [count for _, count in items])
    is_nested = bool(items) and items[0][0] not in counts
    if is_nested and samples == 2 and not options.group_column:
        frame = replace(frame, settled={**frame.settled, "group_column": "rows"})
    return replace(frame, may_have_totals=not isinstance(counts, Counter))


def _from_nested(rows: Any, options: ReadOptions) -> Frame:
    if isinstance(rows, np.ndarray) and rows.ndim == 2:
        columns = list(map(as_array, np.asarray(rows).T))
    elif all(isinstance(row, COLLECTIONS) and len(row) == len(rows[0]) for row in rows):
        columns = list(map(as_array, zip(*rows, strict=True)))
    else:
        raise InputError("The rows of the table differ in length. Give a full table, with 0 in gaps.", "data")
    if options.shape == "rows" or len(columns) < 2 or not all(map(_is_numeric, columns)):
        return Frame(table_of(columns, [f"column {at}" for at in positions(len(columns))]))
    if options.shape in SUMMARIES:
        return Frame(table_of([positions(len(rows)), *columns], ["", *positions(len(columns))]))
    is_tall = len(columns) == 2 and len(rows) > MOST_SCALE_POINTS
    if is_tall and not options.shape and max(len(column.unique()) for column in columns) <= len(rows) / 3:
        cause = f"The {len(rows):,} pairs of numbers could be a cross-table, or one observation each."
        raise InputError(f'{cause} Give shape="table" or shape="rows".', "shape")
    return cross_table(positions(len(rows)), columns, positions(len(columns)).tolist())


def _is_numeric(column: Any) -> bool:
    return bool(pa.types.is_integer(column.type) or pa.types.is_floating(column.type))
