"""A chart's title, its legend and the axes' titles, which change less often than the marks."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QFont, QFontInfo, QFontMetricsF, QPainter

from explorer.gui.plots import legend
from explorer.gui.theme import Theme
from explorer.views.charts import Chart, Heat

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

    def boundingRect(self) -> QRectF:
        return QRectF(QPointF(), self._size)

    def arrange(self, chart: Chart, size: QSizeF, type: Type, theme: Theme) -> QRectF:
        """Returns the room that is left for the axes and the marks."""
        labels = [
            (mark.label, mark.role, isinstance(mark, Heat) and (mark.ends, mark.kinds))
            for mark in chart.marks
            if mark.label
        ]
        key = chart.title, chart.x.title, chart.y.title, labels, size, type, theme
        if key != self._key:
            self.prepareGeometryChange()
            self._key, self._chart, self._size, self._type, self._theme = key, chart, size, type, theme
            line, pad, is_bare = type.line, type.pad, self._compact and isinstance(chart.marks[0], Heat)
            beside = type.bold_metrics.horizontalAdvance(chart.title) + 1.5 * line
            self._origin = QPointF(pad + beside, pad) if self._compact else QPointF(pad, pad + 1.3 * line)
            room = size.width() - self._origin.x() - pad
            self._legend = [] if is_bare else legend.layout(chart, type.metrics, room, type.unit)
            top = self._origin.y() + (self._legend[-1][0].y() if self._legend else 0) + 1.45 * line
            left = pad + 1.15 * line * (is_bare or not self._compact)
            self._room = QRectF(QPointF(left, top), QPointF(size.width() - pad, size.height() - pad - line))
            self.update()
        return self._room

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
        legend.paint(painter, self._theme, self._legend, self._origin, type.unit)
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
