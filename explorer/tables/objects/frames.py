"""The three things that Python data can be: observations, a list of counts, or a cross-table."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from explorer.common.labels import label_of
from explorer.tables.objects.arrays import table_of
from explorer.tables.source import UNNAMED, Frame, ReadOptions


def observations(columns: Sequence[Any], names: Sequence[Any], options: ReadOptions) -> Frame:
    titles = _titles(names)
    # Only the user's own "rows" lets IDs and measurements through.
    shape = "rows" if options.shape == "rows" else None
    settled = {"columns": titles, "count_column": None, "shape": shape}
    return Frame(table_of(columns, titles), settled, label_of(names[0]) if len(names) == 1 else "")


def listed_counts(keys: Sequence[Any], names: Sequence[Any], counts: Any) -> Frame:
    """`keys` has one column of labels for each variable."""
    titles = _titles(names)
    count_title = "count" if "count" not in titles else "number of rows"
    settled = {"count_column": count_title, "shape": "counts", "decimal": "."}
    frame = Frame(table_of([*keys, counts], [*titles, count_title]), settled)
    if len(keys) > 1:
        return frame
    return replace(frame, settled={**settled, "columns": titles}, name=label_of(names[0]))


def cross_table(labels: Any, columns: Sequence[Any], titles: Sequence[Any], corner: str = "") -> Frame:
    corner = corner or "rows \\ columns"  # without a title, the labels could pass for row numbers
    settled = {"count_column": None, "shape": "table", "decimal": "."}
    return Frame(table_of([labels, *columns], [corner, *titles]), settled)


def _titles(names: Sequence[Any]) -> list[str]:
    titles = [label_of(name) or UNNAMED for name in names]
    return [title if titles.count(title) == 1 else f"{title} {at}" for at, title in enumerate(titles, 1)]
