"""Read any mix of files and Python objects as one data set."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from explorer.common import InputError
from explorer.common.series import is_pandas
from explorer.tables.coding.coding import Coding
from explorer.tables.dataset import Dataset
from explorer.tables.reading import read_dataset
from explorer.tables.source import Frame, ReadOptions, Source

ORDINALS = (
    *("first", "second", "third", "fourth", "fifth", "sixth"),
    *("seventh", "eighth", "ninth", "tenth", "eleventh", "twelfth"),
)


def dataset_of(
    data: Sequence[Any], options: ReadOptions, fixed: Sequence[Coding] = (), *, samples: int, variables: int
) -> Dataset:
    """As `read_dataset`, for paths, Sources, data frames, columns of observations and mappings of counts.

    For two variables, two columns of equal length are paired, and a 2-D array is a cross-table.
    """
    if not data:
        raise InputError("There is no data. Give a path, a data frame, a column or a mapping.", "data")
    sources = [_source(item, options, samples if len(data) == 1 else 1) for item in data]
    columns = [source for source in sources if isinstance(source, Frame) and source.table.num_columns == 1]
    if variables == len(columns) == len(data) == 2:
        _check_pairing(data, columns)
        sources = [_paired(columns, options)]
    elif any(map(_has_one_variable, sources)) and (variables == 2 or len(data) < samples):
        cure = "two columns, a data frame, a cross-table or counts by pairs of labels"
        cure = cure if variables == 2 else "a second sample, or a data frame that holds both"
        raise InputError(f"One variable of one sample is not enough for this test. Give {cure}.", "data")
    return read_dataset(_named(sources), options, fixed, samples=samples, variables=variables)


def table_source(table: Any, name: str) -> Source | Frame:
    """Of a path, a data frame or a mapping of columns, with a row for each observation."""
    if isinstance(table, str | os.PathLike | Source):
        return table if isinstance(table, Source) else Source(Path(table))
    from explorer.tables.objects.recognising import whole_table

    return Frame(whole_table(table, name), name=name)


def _source(item: Any, options: ReadOptions, samples: int) -> Source | Frame:
    if isinstance(item, str | os.PathLike):
        return Source(Path(item))
    if isinstance(item, Source):
        return item
    from explorer.tables.objects.recognising import frame_of

    return frame_of(item, options, samples)


def _has_one_variable(source: Source | Frame) -> bool:
    return isinstance(source, Frame) and len(source.settled.get("columns", ())) == 1


def _check_pairing(data: Sequence[Any], columns: list[Frame]) -> None:
    first, second = (column.table.num_rows for column in columns)
    if first != second:
        cause = f"The two columns have {first:,} and {second:,} rows."
        raise InputError(f"{cause} Give both variables for the same rows, in the same order.", "data")
    if all(is_pandas(item, "Series") for item in data):
        one, other = (item.index for item in data)
        if not one.equals(other) and one.isin(other).all():
            cause = "The two Series have the same index in different orders."
            raise InputError(f"{cause} Put them in one data frame, or sort both by their index.", "data")


def _paired(columns: list[Frame], options: ReadOptions) -> Frame:
    from explorer.tables.objects.frames import observations

    names = [column.table.column_names[0] if column.name or not column.settled else "" for column in columns]
    names = [name or ordinal for name, ordinal in zip(names, ORDINALS, strict=False)]
    return observations([column.table.column(0) for column in columns], names, options)


def _named(sources: list[Source | Frame]) -> list[Source | Frame]:
    """An object's own name serves only where it tells the samples apart."""
    names = [source.name for source in sources]
    named = list(sources)
    for index, (source, ordinal) in enumerate(zip(sources, ORDINALS, strict=False)):
        if isinstance(source, Frame) and (not source.name or names.count(source.name) > 1):
            named[index] = replace(source, name=ordinal if len(sources) > 1 else "Data")
    return named
