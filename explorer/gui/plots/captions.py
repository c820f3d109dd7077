"""A chart's title, its legend and the axes' titles, which change less often than the marks."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontInfo, QFontMetricsF, QPainter

from explorer.charts.chart import Chart, Heat, Mark, Surface
from explorer.gui.plots import labels, legend
from explorer.gui.theme import Theme

USUAL_LINE = 14.0  # pixels of one line of small type
_CENTRE, _ELIDE = Qt.AlignmentFlag.AlignCenter, Qt.TextElideMode.ElideRight


class Type:
    """A chart's fonts, in pixels so that a figure is the same whatever the screen's resolution."""

    def __init__(self, font: QFont, compact: bool) -> None:
        self.small, self.bold = QFont(font), QFont(font)
        self.small.setPixelSize(round(0.92 * QFontInfo(font).pixelSize()))
        self.bold.setPixelSize(self.small.pixelSize() if compact else QFontInfo(font).pixelSize())
        self.bold.setWeight(QFont.Weight.DemiBold)
        self.metrics, self.bold_metrics = QFontMetricsF(self.small), QFontMetricsF(self.bold)
        self.line = self.metrics.height()
        self.unit, self.pad = self.line / USUAL_LINE, self.line * (0.3 if compact else 0.55)


class Captions(pg.GraphicsObject):
    def __init__(self, parent: Any, compact: bool) -> None:
        """In a compact chart the legend follows the title, and only a heat map has a vertical title."""
        super().__init__(parent)
        self._compact, self._size, self._frame = compact, QSizeF(), QRectF()
        self._key: Any = None
        self.legend: list[legend.Entry] = []

    def boundingRect(self) -> QRectF:
        return QRectF(QPointF(), self._size)

    def arrange(self, chart: Chart, listed: Sequence[Mark], size: QSizeF, type: Type, theme: Theme) -> QRectF:
        """Returns the room that is left for the axes and the marks. `listed` are the legend's."""
        names = [(chart.name_of(mark), mark.role, _scale(mark)) for mark in listed]
        key = chart.title, chart.x.title, chart.y.title, chart.hidden, names, size, type, theme
        if key != self._key:
            self.prepareGeometryChange()
            self._key, self._chart, self._size, self._type, self._theme = key, chart, size, type, theme
            line, pad, is_bare = type.line, type.pad, self._compact and isinstance(chart.marks[0], Heat)
            self.legend = [] if is_bare else self._legend(listed)
            title_top = pad if self._compact else pad + 0.2 * line  # its type is larger
            written = [title_top] * bool(chart.title) + [entry.box.top() for entry in self.legend]
            top = max(written) + 1.5 * line if written else pad
            left = pad + 1.15 * line * (is_bare or not (self._compact or chart.is_text))
            self._room = QRectF(QPointF(left, top), QPointF(size.width() - pad, size.height() - pad - line))
            self.update()
        return self._room

    def _legend(self, listed: Sequence[Mark]) -> list[legend.Entry]:
        """A curve that has no room for its label goes beside the title, so that the frame stays put."""
        chart, type, right = self._chart, self._type, self._size.width() - self._type.pad
        left = (
            type.pad + type.bold_metrics.horizontalAdvance(chart.title) + 1.5 * type.line * bool(chart.title)
        )
        beside = QRectF(left, type.pad + (not self._compact) * type.unit, right - left, type.line)
        entries = legend.layout(chart, listed, type.metrics, beside, type.unit)
        fits = all(entry.box.top() == beside.top() and entry.box.right() <= right for entry in entries)
        if self._compact or not chart.title or (fits and all(map(labels.is_curve, listed))):
            return entries
        below = QRectF(type.pad, type.pad + 1.3 * type.line, right - type.pad, type.line)
        return legend.layout(chart, listed, type.metrics, below, type.unit)

    def centre_on(self, frame: QRectF) -> None:
        if frame != self._frame:
            self._frame = frame
            self.update()

    def paint(self, painter: QPainter, *ignored: Any) -> None:
        if self._key is None:
            return
        chart, type, frame, size = self._chart, self._type, self._frame, self._size
        pad, line = type.pad, type.line
        painter.setClipRect(self.boundingRect())  # or the SVG writer keeps the marks' clip
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(type.bold)
        painter.setPen(self._theme.colour("ink"))
        title = type.bold_metrics.elidedText(chart.title, _ELIDE, size.width() - 2 * pad)
        painter.drawText(QPointF(pad, pad + type.bold_metrics.ascent()), title)
        painter.setFont(type.small)
        legend.paint(painter, self._theme, self.legend, chart.hidden, type.unit)
        painter.setPen(self._theme.colour(""))
        under = QRectF(frame.left() - line, size.height() - pad / 2 - line, frame.width() + 2 * line, line)
        painter.drawText(under, _CENTRE, type.metrics.elidedText(chart.x.title, _ELIDE, under.width()))
        if self._room.left() > pad:
            # A long title reaches down beside the ticks, and not up into the legend.
            title = type.metrics.elidedText(chart.y.title, _ELIDE, size.height() - frame.top())
            length = max(type.metrics.horizontalAdvance(title) + 2, frame.height())
            painter.translate(pad, frame.top() + length)
            painter.rotate(-90)
            painter.drawText(QRectF(0, 0, length, line), _CENTRE, title)


def _scale(mark: Mark) -> Any:
    """What a legend shows of the mark's values."""
    if isinstance(mark, Surface):
        return np.isnan(mark.values).any()
    return isinstance(mark, Heat) and (mark.ends, mark.kinds)
