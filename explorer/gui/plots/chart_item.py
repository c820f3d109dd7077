"""One chart in a graphics scene: title, legend, axes and marks. The window and the exports both use it."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFont, QFontInfo, QFontMetricsF, QPainter, QPen

from explorer.gui.plots import legend, scales
from explorer.gui.plots.marks import Brush
from explorer.gui.theme import Theme
from explorer.study.views.charts import Chart, Heat

USUAL_LINE = 14.0  # pixels of one line of small type
DIMMED = 0.3
_CENTRE, _ELIDE = Qt.AlignmentFlag.AlignCenter, Qt.TextElideMode.ElideRight


class ChartItem(pg.GraphicsWidget):
    def __init__(self, theme: Theme, font: QFont, compact: bool = False) -> None:
        """A compact chart leaves out its vertical title, and a heat map's legend."""
        super().__init__()
        self.chart: Chart | None = None
        self.frame, self.is_dimmed, self._compact = QRectF(), False, compact
        self.axes = {side: pg.AxisItem(side, parent=self, maxTickLength=3) for side in ("left", "bottom")}
        self._ticks: dict[str, Any] = {}
        self.set_style(theme, font)

    def set_style(self, theme: Theme, font: QFont) -> None:
        self.theme, self._bold, self.small = theme, QFont(font), QFont(font)
        self._bold.setWeight(QFont.Weight.DemiBold)
        # In pixels, so that a figure is the same whatever the screen's resolution.
        self.small.setPixelSize(round(0.92 * QFontInfo(font).pixelSize()))
        if self._compact:
            self._bold.setPixelSize(self.small.pixelSize())
        self._metrics = QFontMetricsF(self.small)
        self.unit = self._metrics.height() / USUAL_LINE
        for axis in self.axes.values():
            axis.setPen(theme.border)
            axis.setTextPen(theme.muted)
            axis.setStyle(tickFont=self.small, autoExpandTextSpace=False, hideOverlappingLabels=False)
        self._arrange()

    def set_chart(self, chart: Chart) -> None:
        self.chart = chart
        self._arrange()

    def set_dimmed(self, dimmed: bool) -> None:
        if dimmed != self.is_dimmed:
            self.is_dimmed = dimmed
            self.update()

    def resizeEvent(self, event: Any) -> None:
        self._arrange()

    def brush(self, painter: QPainter) -> Brush:
        assert self.chart
        return Brush(painter, self.theme, self.frame, self.chart.x, self.chart.y, self.unit)

    def values_at(self, point: QPointF) -> tuple[float, float]:
        """Of the nearest place within the frame."""
        assert self.chart
        frame = self.frame
        shares = (point.x() - frame.left()) / frame.width(), (frame.bottom() - point.y()) / frame.height()
        x, y = (min(max(share, 0), 1) for share in shares)
        return self.chart.x.at(x), self.chart.y.at(y)

    def _arrange(self) -> None:
        for axis in self.axes.values():
            axis.setVisible(self.chart is not None)
        if self.chart is None:
            return
        chart, line, size = self.chart, self._metrics.height(), self.size()
        self._pad = pad = line * (0.3 if self._compact else 0.55)
        is_bare = self._compact and isinstance(chart.marks[0], Heat)
        # In the panel there is no room for a line of its own, so the legend follows the title.
        title_end = QFontMetricsF(self._bold).horizontalAdvance(chart.title) + 1.5 * line
        self._origin = QPointF(pad + title_end, pad) if self._compact else QPointF(pad, pad + 1.3 * line)
        room = size.width() - self._origin.x() - pad
        self._legend = [] if is_bare else legend.layout(chart, self._metrics, room, self.unit)
        top = self._origin.y() + (self._legend[-1][0].y() if self._legend else 0) + 1.45 * line
        bottom = size.height() - pad - line * (1 if chart.x.ticks == () else 2.35)
        y_ticks = scales.ticks(chart.y, int((bottom - top) / (2.3 * line)))
        widest = max((self._metrics.horizontalAdvance(text) for _, text in y_ticks), default=-0.6 * line)
        # Rounded up, so that the frame stays put while the numbers change.
        left = pad + 1.15 * line * (is_bare or not self._compact) + line * -((widest + 0.6 * line) // -line)
        right = size.width() - pad - line * (not self._compact)
        self.frame = QRectF(left, top, max(right - left, 10), max(bottom - top, 10))
        x_ticks = scales.ticks(chart.x, int(self.frame.width() / (5.2 * line)))
        if chart.x.ticks:
            each = self.frame.width() / len(x_ticks)
            x_ticks = [(share, self._metrics.elidedText(text, _ELIDE, each - 2)) for share, text in x_ticks]
        self._place("left", y_ticks, QRectF(0, top, left, self.frame.height()))
        self._place("bottom", x_ticks, QRectF(left, self.frame.bottom(), self.frame.width(), 1.6 * line))
        self.update()

    def _place(self, side: str, ticks: list[tuple[float, str]], area: QRectF) -> None:
        if self._ticks.get(side) != (ticks, area):  # an axis redraws slowly, and mostly has not changed
            self._ticks[side], axis = (ticks, area), self.axes[side]
            axis.setWidth(area.width()) if side == "left" else axis.setHeight(area.height())
            axis.setGeometry(area)
            axis.setTicks([ticks])

    def paint(self, painter: QPainter, *ignored: Any) -> None:
        if self.chart is None:
            return
        chart, frame = self.chart, self.frame
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(pg.mkColor(self.theme.grid), 1))
        heights = [frame.bottom() - share * frame.height() for share, _ in self._ticks["left"][0]]
        painter.drawLines([QLineF(frame.left(), y, frame.right(), y) for y in heights])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_titles(painter, chart)
        legend.paint(painter, self.theme, self._legend, self._origin, self.unit)
        painter.save()
        painter.setClipRect(frame.adjusted(-1, -4, 2, 0).toRect())
        painter.setOpacity(DIMMED if self.is_dimmed else 1)
        brush = self.brush(painter)
        for mark in chart.marks:
            brush.paint(mark)
        painter.restore()

    def _paint_titles(self, painter: QPainter, chart: Chart) -> None:
        pad, line, frame, size = self._pad, self._metrics.height(), self.frame, self.size()
        bold = QFontMetricsF(self._bold)
        painter.setFont(self._bold)
        painter.setPen(self.theme.colour("ink"))
        painter.drawText(
            QPointF(pad, pad + bold.ascent()), bold.elidedText(chart.title, _ELIDE, size.width() - 2 * pad)
        )
        painter.setFont(self.small)
        painter.setPen(self.theme.colour(""))
        title = self._metrics.elidedText(chart.x.title, _ELIDE, size.width() - frame.left())
        painter.drawText(
            QRectF(frame.left() - line, size.height() - pad / 2 - line, frame.width() + 2 * line, line),
            _CENTRE,
            title,
        )
        if frame.left() > pad + line:
            painter.save()
            painter.translate(pad, frame.center().y())
            painter.rotate(-90)
            reach = size.height() - frame.center().y()
            painter.drawText(
                QRectF(-reach, 0, 2 * reach, line),
                _CENTRE,
                self._metrics.elidedText(chart.y.title, _ELIDE, 2 * reach),
            )
            painter.restore()
