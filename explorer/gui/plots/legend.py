"""The legend, for marks that cannot be labelled where they are. It stands above the data and wraps."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QFontMetricsF, QPainter

from explorer.charts.chart import Axis, Bars, Chart, Dots, Heat, Line, Mark, Ranges, Rule, Span, Surface
from explorer.common.words import shortened
from explorer.gui.plots.marks import Brush
from explorer.gui.theme import Theme

SWATCH, GAP = 17, 11
LONGEST_LABEL = 48
FAINT = 0.45  # the opacity of a hidden mark's label
_UNIT, _ENDS, _MIDDLE = Axis("", 0, 1), np.array([0.0, 1.0]), np.array([0.5])


class Entry(NamedTuple):
    box: QRectF
    text: str
    swatch: Mark


def layout(
    chart: Chart, marks: Sequence[Mark], metrics: QFontMetricsF, room: QRectF, unit: float
) -> list[Entry]:
    """From the room's top left corner, and as far down as it takes."""
    entries, x, y = [], room.left(), room.top()
    for mark in marks:
        for swatch in _swatches(mark):
            text = shortened(chart.name_of(mark) if isinstance(mark, Rule) else swatch.label, LONGEST_LABEL)
            needed = (SWATCH + 4) * unit + metrics.horizontalAdvance(text)
            if x > room.left() and x + needed > room.right():
                x, y = room.left(), y + metrics.height()
            entries.append(Entry(QRectF(x, y, needed, metrics.height()), text, swatch))
            x += needed + GAP * unit
    return entries


def paint(painter: QPainter, theme: Theme, entries: list[Entry], hidden: frozenset[str], unit: float) -> None:
    metrics = QFontMetricsF(painter.font())
    for box, text, swatch in entries:
        painter.setOpacity(FAINT if swatch.label in hidden else 1)
        frame = QRectF(box.left(), box.top() + 0.15 * box.height(), SWATCH * unit, 0.7 * box.height())
        Brush(painter, theme, frame, _UNIT, _UNIT, unit).paint([swatch])
        painter.setPen(theme.colour("ink"))
        painter.drawText(box.topLeft() + QPointF((SWATCH + 4) * unit, metrics.ascent()), text)
    painter.setOpacity(1)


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
    if isinstance(mark, Span):
        return [replace(mark, low=0, high=1, text="")]
    if isinstance(mark, Rule):
        return [replace(mark, value=0.5)]
    if isinstance(mark, Heat):
        if mark.kinds:
            return [Bars(label, role, _ENDS, _ENDS[1:]) for label, role in mark.kinds]
        label = f"{mark.label}, {mark.ends[0]:.2g} to {mark.ends[1]:.2g}"
        return [Heat(label, mark.role, np.linspace(0.1, 1, 8)[None])]
    if isinstance(mark, Surface) and np.isnan(mark.values).any():
        return [Bars(mark.missing, "faint", _ENDS, _ENDS[1:])]
    return []
