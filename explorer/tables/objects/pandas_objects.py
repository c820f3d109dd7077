"""pandas keeps labels in an index, so the index tells counts from observations."""

import re
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from explorer.common import InputError
from explorer.common.labels import label_of
from explorer.common.series import (
    VALUE_COUNTS_NAMES,
    ends_in_sums,
    has_default_index,
    is_by_size,
    is_numbered,
)
from explorer.tables.layout.columns import COUNT_HINT, COUNT_NAME, ID_NAME, MOST_SCALE_POINTS
from explorer.tables.objects.arrays import table_of
from explorer.tables.objects.frames import cross_table, listed_counts, observations
from explorer.tables.source import SUMMARIES, Frame, ReadOptions

CODE = re.compile(r"\D+\d+")  # as in "P017"


def from_series(series: Any, options: ReadOptions) -> Frame:
    if series.dtype == object:
        series = series.infer_objects()
    is_numeric = series.dtype.kind in "iuf" and len(series) > 0
    if not is_numeric or (options.shape or _evident_shape(series)) == "rows":
        return observations([series], [series.name], options)
    frame = listed_counts(_levels(series.index), series.index.names, series)
    return replace(frame, may_have_totals=series.name not in VALUE_COUNTS_NAMES)


def from_data_frame(frame: Any, options: ReadOptions) -> Frame:
    columns = [frame.iloc[:, index] for index in range(frame.shape[1])]
    is_numeric = bool(columns) and all(column.dtype.kind in "iuf" for column in columns)
    is_crosstab = is_numeric and None not in (*frame.index.names, *frame.columns.names)
    if is_crosstab and options.shape not in ("rows", *SUMMARIES):
        return _from_crosstab(frame, columns, options)
    if options.shape == "table" and is_numeric and frame.index.name is None:
        return cross_table(frame.index, columns, frame.columns)
    return Frame(with_index(frame))


def with_index(frame: Any) -> pa.Table:
    """An index that does more than number the rows comes first among the columns."""
    levels = [level for level in _levels(frame.index) if not is_numbered(level)]
    columns = [column for _, column in frame.items()]
    return table_of([*levels, *columns], [*(level.name for level in levels), *frame.columns])


def _from_crosstab(frame: Any, columns: list[Any], options: ReadOptions) -> Frame:
    names = [label_of(name) for name in (*frame.index.names, *frame.columns.names)]
    if min(frame.shape) > 2 and _has_margins(frame):  # so that they are known under any `margins_name`
        total = {frame.index[-1]: "All"}
        frame = frame.rename(index=total, columns=total)
    if len(names) == 2 and len(columns) > 1 and not {options.group_column, *options.columns} & set(names):
        return cross_table(frame.index, columns, frame.columns, " \\ ".join(names))
    # As a list, its variables are columns that can be chosen by name.
    row, column = np.indices(frame.shape).reshape(2, -1)
    keys = [*_levels(frame.index[row]), *_levels(frame.columns[column])]
    return listed_counts(keys, names, frame.to_numpy(na_value=0).ravel())


def _has_margins(frame: Any) -> bool:
    last = frame.index[-1]
    return (
        isinstance(last, str) and last == frame.columns[-1] and ends_in_sums(frame) and ends_in_sums(frame.T)
    )


def _evident_shape(series: Any) -> str:
    index, name, levels = series.index, label_of(series.name), _levels(series.index)
    if not index.is_unique:
        return "rows"
    identifying = [level for level in levels if _identifies_rows(level)]
    if name in VALUE_COUNTS_NAMES:  # or a frame's column of that name
        unnamed_integers = not has_default_index(series) and all(map(is_numbered, identifying))
        if is_by_size(series) or unnamed_integers or len(levels) > 1:
            return "counts"
    elif identifying:
        if name or None in index.names:  # or else it could be the sizes of groups of dates or IDs
            return "rows"
    elif name == "size" or COUNT_NAME.fullmatch(name) or COUNT_HINT.search(name):
        return "counts"
    elif not name:
        if None not in index.names or series.nunique() > min(MOST_SCALE_POINTS, len(series) / 3):
            return "counts"
    elif len(index) > MOST_SCALE_POINTS and all(CODE.fullmatch(str(label)) for label in index):
        return "rows"
    raise InputError(
        f"The Series{f' {name!r}' if name else ''} could hold a count for each label of its index, or one "
        'observation in each row. Give shape="counts" or shape="rows".',
        "shape",
    )


def _identifies_rows(level: Any) -> bool:
    is_time = level.inferred_type in ("datetime64", "datetime", "date", "period")
    return is_time or is_numbered(level) or bool(ID_NAME.fullmatch(label_of(level.name)))


def _levels(index: Any) -> list[Any]:
    return [index.get_level_values(level) for level in range(index.nlevels)]
