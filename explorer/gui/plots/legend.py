"""A chart's legend, which stands above the data and wraps."""

from dataclasses import replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF, QPainter

from explorer.common.words import shortened
from explorer.gui.plots.marks import Brush
from explorer.gui.theme import Theme
from explorer.views.charts import Axis, Bars, Chart, Dots, Heat, Line, Mark, Ranges, Rule

Entry = tuple[QPointF, Mark]  # where it starts, and its swatch, whose label is its text
SWATCH, GAP = 17, 11
LONGEST_LABEL = 48
_UNIT, _ENDS, _MIDDLE = Axis("", 0, 1), np.array([0.0, 1.0]), np.array([0.5])


def layout(chart: Chart, metrics: QFontMetricsF, width: float, unit: float) -> list[Entry]:
    entries, x, y = [], 0.0, 0.0
    for swatch in (swatch for mark in chart.marks if mark.label for swatch in _swatches(mark)):
        swatch = replace(swatch, label=shortened(swatch.label, LONGEST_LABEL))
        needed = (SWATCH + 4) * unit + metrics.horizontalAdvance(swatch.label)
        if x and x + needed > width:
            x, y = 0.0, y + metrics.height()
        entries.append((QPointF(x, y), swatch))
        x += needed + GAP * unit
    return entries


def paint(painter: QPainter, theme: Theme, entries: list[Entry], origin: QPointF, unit: float) -> None:
    metrics = QFontMetricsF(painter.font())
    for place, swatch in entries:
        corner, line = origin + place, metrics.height()
        frame = QRectF(corner.x(), corner.y() + 0.15 * line, SWATCH * unit, 0.7 * line)
        Brush(painter, theme, frame, _UNIT, _UNIT, unit).paint(swatch)
        painter.setPen(theme.colour("ink"))
        painter.drawText(corner + QPointF((SWATCH + 4) * unit, metrics.ascent()), swatch.label)


def _swatches(mark: Mark) -> list[Mark]:
    """The mark itself, in small."""
    if isinstance(mark, Line):
        return [replace(mark, x=_ENDS, y=np.repeat(_MIDDLE, 2), interval=None)]
    if isinstance(mark, Bars):
        return [
            replace(mark, edges=_ENDS, heights=_MIDDLE if mark.style == "outline" else _ENDS[1:], slot=(0, 1))
        ]
    if isinstance(mark, Ranges):
        return [replace(mark, y=_MIDDLE, value=_MIDDLE, low=_ENDS[:1], high=_ENDS[1:])]
    if isinstance(mark, Dots):
        return [replace(mark, x=_MIDDLE, y=_MIDDLE, to=None)]
    if isinstance(mark, Rule):
        return [replace(mark, value=0.5)]
    if isinstance(mark, Heat):
        if mark.kinds:
            return [Bars(label, role, _ENDS, _ENDS[1:]) for label, role in mark.kinds]
        label = f"{mark.label}, {mark.ends[0]:.2g} to {mark.ends[1]:.2g}"
        return [Heat(label, mark.role, np.linspace(0.1, 1, 8)[None])]
    return []
