"""Draws a truth, or a threshold's law, by setting the heights of a chart's separate bars."""

from typing import Any

import numpy as np

from explorer.charts.chart import Bars, Chart
from explorer.workspace.truth_settings import OWN


def bars_of(chart: Chart) -> Bars:
    return next(mark for mark in chart.marks if isinstance(mark, Bars) and mark.style == "separate")


class Stroke:
    """One drag, or one held key. It has its own heights, since the chart's lag behind."""

    def __init__(self, chart: Chart) -> None:
        self.heights, self._others = bars_of(chart).heights.copy(), chart.drawn_beside or ()
        self._field = chart.draws
        self._last: int | None = None

    def draw(self, bar: int, height: float) -> dict[str, Any]:
        """Sets every bar since the last one, and returns the changes to the experiment."""
        heights, last = self.heights, bar if self._last is None else self._last
        touched = np.zeros(len(heights), bool)
        touched[min(bar, last) : max(bar, last) + 1] = True
        self._last = bar
        if self._field:
            heights[touched] = min(max(height, 0), 1)
            return {self._field: tuple(heights.round(4).tolist())} if heights.round(4).any() else {}
        # The other bars make room, so that the one under the pointer stays under it.
        heights[touched] = height = min(max(height, 0), 1 / touched.sum())
        others = heights[~touched] + 1e-12
        heights[~touched] = others / others.sum() * (1 - height * touched.sum())
        own = (tuple(heights.tolist()), *self._others)
        changes = {"family": OWN, "own": own, "own_name": "Drawn by hand", "distance": None}
        return changes if heights.any() else {}
