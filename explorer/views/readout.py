"""A chart's numbers: those under the pointer, and all of them as CSV."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from explorer.views.charts import Axis, Bars, Chart, Dots, Heat, Line, Mark, Rule, Span

FORMULA = re.compile(r"\s*[=+\-@]|[\t\r\n]")


def readout(chart: Chart, x: float, y: float) -> list[tuple[str, str]]:
    """Lines of (role, text) for a place in the chart."""
    named = [mark for mark in chart.marks if mark.label]
    heading = f"{chart.x.title}: {chart.x.text(x)}"
    if chart.x.ticks:
        heading = min(chart.x.ticks, key=lambda tick: abs(tick[0] - x))[1]
    lines = []
    for mark in named:
        if isinstance(mark, Bars) and mark.names and mark.edges[0] <= x < mark.edges[-1]:
            heading = mark.names[mark.edges.searchsorted(x, "right") - 1]
        if text := _reading(chart, mark, x, y):
            lines.append((mark.role, f"{mark.label}: {text}"))
    return [("", heading), *lines]


def _reading(chart: Chart, mark: Mark, x: float, y: float) -> str:
    text, place = chart.y.text, chart.x.share(x)
    if isinstance(mark, Line) and len(mark.x) and mark.x[0] <= x <= mark.x[-1]:
        series = [mark.y, *(mark.interval or ())]
        value, *ends = (float(np.interp(place, chart.x.share(mark.x), each)) for each in series)
        return (
            ""
            if np.isnan(value)
            else text(value) + (f" ({text(ends[0])} to {text(ends[1])})" if ends else "")
        )
    if isinstance(mark, Bars) and mark.edges[0] <= x < mark.edges[-1]:
        return text(mark.heights[mark.edges.searchsorted(x, "right") - 1])
    if isinstance(mark, Dots) and len(mark.x):
        across = np.abs(chart.x.share(mark.x) - place)
        nearest = np.argmin(across + 1e-3 * np.abs(chart.y.share(mark.y) - chart.y.share(y)))
        if across[nearest] < 0.0125:
            return " and ".join(text(each[nearest]) for each in (mark.y, mark.to) if each is not None)
    if isinstance(mark, Rule) and mark.field and abs(chart.x.share(mark.value) - place) < 0.03:
        return f"{chart.x.text(mark.value)} (drag it)"
    if isinstance(mark, Heat):
        shares = np.clip([chart.y.share(y), place], 0, 0.9999)
        value = mark.values[tuple((shares * mark.values.shape).astype(int))]
        return mark.kinds[int(value)][0] if mark.kinds else f"{value:.3g}"
    return ""


def chart_csv(chart: Chart) -> str:
    """One line a point. A bar or a band runs from x to `x to`; an interval or a pair, `low` to `high`."""
    rows = ((mark.label or mark.role, *values) for mark in chart.marks for values in _points(chart, mark))
    return table_csv(("series", chart.x.title, "x to", chart.y.title, "low", "high", "label"), rows)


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
    elif isinstance(mark, Span):
        yield mark.low, mark.high, "", "", "", mark.text
    elif isinstance(mark, Rule):
        yield ("", "", mark.value) if mark.horizontal else (mark.value,)
    else:
        ys, xs = (
            _centres(axis, size) for axis, size in zip((chart.y, chart.x), mark.values.shape, strict=True)
        )
        for (i, j), value in np.ndenumerate(mark.values):
            yield xs[j], "", ys[i], "", "", mark.kinds[int(value)][0] if mark.kinds else value


def _centres(axis: Axis, count: int) -> Any:
    return (np.geomspace if axis.log else np.linspace)(axis.low, axis.high, 2 * count + 1)[1::2]


def table_csv(columns: Sequence[str], rows: Iterable[Sequence[Any]], delimiter: str = ",") -> str:
    """A text that a spreadsheet would take for a formula gets an apostrophe before it."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter)
    for row in (columns, *rows):
        cells = ["'" + cell if isinstance(cell, str) and FORMULA.match(cell) else cell for cell in row]
        writer.writerow(cells + [""] * (len(columns) - len(cells)))
    return text.getvalue()
