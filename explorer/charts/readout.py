"""A chart's numbers under the pointer."""

import numpy as np

from explorer.charts.chart import Bars, Chart, Dots, Heat, Line, Mark, Ranges, Rule, Surface
from explorer.common.words import roughly


def readout(chart: Chart, x: float, y: float) -> list[tuple[str, str]]:
    """Lines of (role, text) for a place in the chart."""
    if chart.moves:
        return _destination(chart, chart.x.rounded(x), chart.y.rounded(y))
    named = [mark for mark in chart.shown_marks if mark.label]
    if chart.x.whole or (named and all(isinstance(mark, Dots) and not np.any(mark.x % 1) for mark in named)):
        x = round(x)
    heading = f"{chart.x.title}: {chart.x.text(x)}"
    if chart.x.ticks:
        heading = min(chart.x.ticks, key=lambda tick: abs(tick[0] - x))[1]
    lines = []
    for mark in named:
        if isinstance(mark, Bars) and mark.names and mark.edges[0] <= x < mark.edges[-1]:
            heading = mark.names[mark.edges.searchsorted(x, "right") - 1]
        if isinstance(mark, Heat) and mark.names:
            heading = mark.names[int(np.clip(chart.x.share(x), 0, 0.9999) * len(mark.names))]
        if text := _reading(chart, mark, x, y):
            lines.append((mark.role, f"{mark.label}: {text}"))
    return [("", heading), *lines]


def _destination(chart: Chart, x: float, y: float) -> list[tuple[str, str]]:
    """The very place that a click would move to."""
    lines = [("", f"{axis.title}: {axis.text(value)}") for axis, value in ((chart.x, x), (chart.y, y))]
    for mark in chart.marks:
        if isinstance(mark, Surface):
            value = mark.at(chart.x.share(x), chart.y.share(y))
            text = mark.missing if np.isnan(value) else f"{mark.label}: about {roughly(value)}"
            lines.append((mark.role, text))
    return lines


def _reading(chart: Chart, mark: Mark, x: float, y: float) -> str:
    text, place = chart.y.text, chart.x.share(x)
    if isinstance(mark, Line) and len(mark.x) and mark.x[0] <= x <= mark.x[-1]:
        series = [mark.y, *(mark.interval or ())]
        value, *ends = (float(np.interp(place, chart.x.share(mark.x), each)) for each in series)
        if not np.isnan(value):
            return text(value) + (f" ({text(ends[0])} to {text(ends[1])})" if ends else "")
    if isinstance(mark, Bars) and mark.edges[0] <= x < mark.edges[-1]:
        return text(mark.heights[mark.edges.searchsorted(x, "right") - 1])
    if isinstance(mark, Dots) and len(mark.x):
        across = np.abs(chart.x.share(mark.x) - place)
        nearest = np.argmin(across + 1e-3 * np.abs(chart.y.share(mark.y) - chart.y.share(y)))
        if across[nearest] < 0.0125:
            return " and ".join(text(each[nearest]) for each in (mark.y, mark.to) if each is not None)
    if isinstance(mark, Ranges) and len(near := np.flatnonzero(np.abs(mark.y - y) < 0.5)):
        middle, low, high = (chart.x.text(each[near[0]]) for each in (mark.value, mark.low, mark.high))
        return f"{middle} ({low} to {high})"
    if isinstance(mark, Rule) and mark.field and abs(chart.x.share(mark.value) - place) < 0.03:
        return f"{chart.x.text(mark.value)} (drag it)"
    if isinstance(mark, Heat):
        shares = np.clip([chart.y.share(y), place], 0, 0.9999)
        value = mark.values[tuple((shares * mark.values.shape).astype(int))]
        return mark.kinds[int(value)][0] if mark.kinds else f"{value:.3g}"
    return ""
