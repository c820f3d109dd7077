"""Charts and tables as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from explorer.charts.chart import (
    Bars,
    Chart,
    Dots,
    Line,
    Listing,
    Mark,
    Ranges,
    Rule,
    Span,
    Surface,
    Words,
    is_cursor,
)
from explorer.workspace.sweep_grid import Row, columns_of

FORMULA = re.compile(r"\s*[=+\-@]|[\t\r\n]")


def chart_csv(chart: Chart) -> str:
    """One line a point. A bar or a band runs from x to `x to`; an interval or a pair, `low` to `high`."""
    marks = [mark for mark in chart.marks if not is_cursor(mark)]
    held = dict(chart.held)
    rows = (
        (*held.values(), mark.label or mark.role, *values)
        for mark in marks
        for values in _points(chart, mark)
    )
    return table_csv((*held, "series", chart.x.title, "x to", chart.y.title, "low", "high", "label"), rows)


def _points(chart: Chart, mark: Mark) -> Iterator[tuple[Any, ...]]:
    if isinstance(mark, Line):
        for x, *values in zip(mark.x, mark.y, *(mark.interval or ()), strict=True):
            yield x, "", *values
    elif isinstance(mark, Bars):
        for i, height in enumerate(mark.heights):
            yield mark.edges[i], mark.edges[i + 1], height, "", "", *mark.names[i : i + 1]
    elif isinstance(mark, Dots):
        for i, (x, y) in enumerate(zip(mark.x, mark.y, strict=True)):
            yield (x, "", y) if mark.to is None else (x, "", "", *sorted((y, mark.to[i])))
    elif isinstance(mark, Ranges):
        for y, value, low, high in zip(mark.y, mark.value, mark.low, mark.high, strict=True):
            yield value, "", y, low, high, dict(chart.y.ticks or ()).get(y, "")
    elif isinstance(mark, Words):
        yield mark.x, "", mark.y, "", "", mark.text
    elif isinstance(mark, Listing):
        return
    elif isinstance(mark, Span):
        yield mark.low, mark.high, "", "", "", mark.text
    elif isinstance(mark, Rule):
        yield ("", "", mark.value) if mark.horizontal else (mark.value,)
    elif isinstance(mark, Surface):
        rows, columns = mark.values.shape
        for (i, j), value in np.ndenumerate(mark.values):
            place = chart.x.at(j / (columns - 1)), "", chart.y.at(i / (rows - 1))
            yield *place, "", "", mark.missing if np.isnan(value) else float(f"{value:.3g}")
    else:
        ys, xs = chart.y.centres(mark.values.shape[0]), chart.x.centres(mark.values.shape[1])
        for (i, j), value in np.ndenumerate(mark.values):
            yield xs[j], "", ys[i], "", "", mark.kinds[int(value)][0] if mark.kinds else value


def table_csv(
    columns: Sequence[str], rows: Iterable[Sequence[Any]], delimiter: str = ",", safe: bool = True
) -> str:
    """If `safe`, a text that a spreadsheet would take for a formula gets an apostrophe before it."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter)
    for row in (columns, *rows):
        cells = [
            "'" + cell if safe and isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row
        ]
        writer.writerow(cells + [""] * (len(columns) - len(cells)))
    return text.getvalue()


def sweep_csv(rows: Sequence[Row]) -> str:
    columns = columns_of(rows)
    return table_csv(columns, ([row.get(name) for name in columns] for row in rows))
