"""One chart in a graphics scene. The window and the exports both use it."""

import math
import re
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF
from PySide6.QtGui import QFont, QPainter, QPen

from explorer.charts.chart import UNZOOMED, Chart, Mark
from explorer.gui.plots import labels, scales
from explorer.gui.plots.captions import Captions, Type
from explorer.gui.plots.marks import Brush, Frame
from explorer.gui.theme import Theme

DIMMED = 0.3


class ChartItem(pg.GraphicsWidget):
    def __init__(self, theme: Theme, font: QFont, compact: bool = False, axis: Any = pg.AxisItem) -> None:
        super().__init__()
        self.chart: Chart | None = None
        self.frame, self.is_dimmed, self._compact = QRectF(), False, compact
        self.captions = Captions(self, compact)
        self.axes = {side: axis(side, parent=self, maxTickLength=3) for side in ("left", "bottom")}
        self.labels: list[labels.Label] = []
        self._listed: list[Mark] = []  # in the legend
        self._ticks: dict[str, Any] = {}
        self.set_style(theme, font)

    def set_style(self, theme: Theme, font: QFont) -> None:
        self.theme, self.type_ = theme, Type(font, self._compact)
        for axis in self.axes.values():
            axis.setPen(theme.colour("faint"), width=self._hairline)
            axis.setTextPen(theme.muted)
            axis.setStyle(tickFont=self.type_.small, autoExpandTextSpace=False)
            # A tick's text is dropped if it reaches this many pixels beyond its axis.
            axis.setStyle(hideOverlappingLabels=max(math.ceil(self.type_.line), 15))
        self._arrange()

    @property
    def _hairline(self) -> int:
        return max(round(self.type_.unit), 1)

    @property
    def scale_(self) -> Frame:
        """From values to pixels, as zoomed."""
        return Frame(self.frame, self.x_axis, self.y_axis)

    def set_chart(self, chart: Chart) -> None:
        self.chart = chart
        self._arrange()

    def follow(self, chart: Chart) -> None:
        """Several times quicker than `set_chart`: labels stay where they are, or move with their rules."""
        before = self.chart
        if not before or _names(chart) != _names(before):
            return self.set_chart(chart)
        old_scale, self.chart = self.scale_, chart
        now = {id(old): new for old, new in zip(_named(before), _named(chart), strict=True)}
        self._zoom_axes(chart)
        self._lay_out(chart, [now[id(mark)] for mark in self._listed])
        if self.frame != old_scale.frame:
            return self._arrange()
        self.labels = [
            labels.carried(label, now[id(label.mark)], chart, old_scale, self.scale_) for label in self.labels
        ]

    def resizeEvent(self, event: Any) -> None:
        self._arrange()

    def shares_at(self, point: QPointF) -> tuple[float, float]:
        """Of the frame's width and height, at the nearest place within it."""
        frame = self.frame
        shares = (point.x() - frame.left()) / frame.width(), (frame.bottom() - point.y()) / frame.height()
        x, y = (min(max(share, 0), 1) for share in shares)
        return x, y

    def values_at(self, point: QPointF) -> tuple[float, float]:
        x, y = self.shares_at(point)
        return self.x_axis.at(x), self.y_axis.at(y)

    def label_at(self, point: QPointF) -> str:
        """The label that is written there, on the chart or in the legend."""
        written = [(label.box, label.mark.label) for label in self.labels]
        written += [(entry.box, entry.swatch.label) for entry in self.captions.legend]
        return next((label for box, label in written if box.contains(point)), "")

    def paint(self, painter: QPainter, *ignored: Any) -> None:
        if self.chart is None:
            return
        chart, frame = self.chart, self.frame
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setPen(QPen(pg.mkColor(self.theme.grid), self._hairline))
        heights = [frame.bottom() - share * frame.height() for share, _ in self._ticks["left"][0]]
        painter.drawLines([QLineF(frame.left(), y, frame.right(), y) for y in heights])
        spill = 4 * self.type_.unit * (chart.zoom == UNZOOMED)  # room for a dot on the edge
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.type_.small)
        painter.setClipRect(frame.adjusted(-1, -spill, spill, 0).toRect())
        painter.setOpacity(DIMMED if self.is_dimmed else 1)
        brush = Brush(painter, self.theme, frame, self.x_axis, self.y_axis, self.type_.unit)
        (left, right), (bottom, top) = chart.zoom
        width, height = frame.width() / (right - left), frame.height() / (top - bottom)
        if chart.zoom != UNZOOMED:
            brush.whole = QRectF(frame.left() - left * width, frame.top() - (1 - top) * height, width, height)
        brush.paint(chart.shown_marks)
        labels.paint(painter, self.theme, self.labels, chart)
        painter.restore()

    def _arrange(self) -> None:
        for axis in self.axes.values():
            axis.setVisible(self.chart is not None and not self.chart.is_text)
        if self.chart is None:
            return
        chart = self.chart
        self._zoom_axes(chart)
        named = _named(chart)
        curves = [mark for mark in named if labels.is_curve(mark) and not self._compact]
        before = self.labels
        self._lay_out(chart, [mark for mark in named if mark not in curves])
        while True:  # a longer legend may leave a smaller frame, in which the labels are placed anew
            self.labels = labels.placed(chart, curves, self.scale_, self.type_.metrics, before)
            placed = [label.mark for label in self.labels]
            kept, frame = [mark for mark in curves if mark in placed or labels.is_contour(mark)], self.frame
            if kept != curves:
                curves = kept
                self._lay_out(chart, [mark for mark in named if mark not in curves])
            if self.frame == frame:
                return

    def _zoom_axes(self, chart: Chart) -> None:
        self.x_axis, self.y_axis = chart.x.part(*chart.zoom[0]), chart.y.part(*chart.zoom[1])

    def _lay_out(self, chart: Chart, listed: list[Mark]) -> None:
        line, metrics, self._listed = self.type_.line, self.type_.metrics, listed
        room = self.captions.arrange(chart, listed, self.size(), self.type_, self.theme)
        tick_lines = min(max((text.count("\n") for _, text in chart.x.ticks or ()), default=0) + 1, 2)
        height = max(room.height() - (tick_lines + 0.35) * line * (chart.x.ticks != ()), 10)
        y_ticks = scales.ticks(self.y_axis, int(height / (2.3 * line)))
        widest = max((metrics.horizontalAdvance(text) + 0.6 * line for _, text in y_ticks), default=0)
        left = room.left() + line * math.ceil(widest / line)  # so that the frame stays put as numbers change
        width = max(room.right() - left - line * (not self._compact), 10)
        self.frame = QRectF(left, room.top(), width, height)
        x_ticks = scales.ticks(self.x_axis, int(width / (4.6 * line)))
        each = width / max(len(x_ticks), 1) - 4
        if chart.x.ticks:
            shares, names = zip(*x_ticks, strict=True)
            x_ticks = list(zip(shares, scales.fitted(names, each, line, metrics), strict=True))
        elif any(metrics.horizontalAdvance(text) > each for _, text in x_ticks):
            x_ticks = x_ticks[::2]
        self._place("left", y_ticks, QRectF(0, room.top(), left, height))
        self._place("bottom", x_ticks, QRectF(left, self.frame.bottom(), width, (tick_lines + 0.6) * line))
        self.captions.centre_on(self.frame)

    def _place(self, side: str, ticks: list[tuple[float, str]], area: QRectF) -> None:
        old_ticks, old_area = self._ticks.get(side, (None, None))
        self._ticks[side], axis = (ticks, area), self.axes[side]
        if area != old_area:  # an axis redraws slowly, and mostly has not changed
            axis.setWidth(area.width()) if side == "left" else axis.setHeight(area.height())
            axis.setGeometry(area)
        if ticks != old_ticks:
            axis.setTicks([ticks])


def _named(chart: Chart) -> list[Mark]:
    return [mark for mark in chart.marks if mark.label]


def _names(chart: Chart) -> list[str]:
    """Without their numbers, which a drag changes at every frame."""
    texts = chart.x.title, chart.y.title, *(f"{mark.role} {mark.label}" for mark in _named(chart))
    return [re.sub(r"[\d.,]", "", text) for text in texts]
