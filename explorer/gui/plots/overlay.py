"""Drawn on screen only: grips, the values under the pointer, a selection, and the way out of a zoom."""

from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from explorer.charts.chart import UNZOOMED, Rule
from explorer.charts.readout import readout
from explorer.gui.plots.chart_item import ChartItem
from explorer.gui.plots.labels import grip

RESET = "Zoomed · reset"


class Overlay(pg.GraphicsObject):
    def __init__(self, item: ChartItem) -> None:
        super().__init__(item)
        self._item = item
        self.pointer: QPointF | None = None
        self.selection: QRectF | None = None  # the part to zoom to, or the bar that the keys move
        self.setZValue(10)

    def boundingRect(self) -> QRectF:
        return QRectF(0, 0, 1e4, 1e4)

    def grips(self) -> list[tuple[Rule, float]]:
        chart, frame = self._item.chart, self._item.frame
        rules = [mark for mark in (chart.marks if chart else ()) if isinstance(mark, Rule) and mark.field]
        places = [(rule, float(self._item.scale_.x(rule.value))) for rule in rules]
        return [(rule, x) for rule, x in places if frame.left() - 1 <= x <= frame.right() + 1]

    def reset_button(self) -> QRectF:
        """Empty unless zoomed. It stands at the end of the line of the axis's title."""
        item, type = self._item, self._item.type_
        if not item.chart or item.chart.zoom == UNZOOMED:
            return QRectF()
        width, size = type.metrics.horizontalAdvance(RESET) + type.line, item.size()
        return QRectF(size.width() - width - 3, size.height() - type.line - 5, width, type.line + 2)

    def lines(self) -> list[tuple[str, str]]:
        item = self._item
        return readout(item.chart, *item.values_at(self.pointer)) if item.chart and self.pointer else []

    def paint(self, painter: QPainter, *ignored: Any) -> None:
        item, theme, unit = self._item, self._item.theme, self._item.type_.unit
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for rule, x in self.grips():
            painter.setPen(QPen(theme.colour(rule.role), 2 * unit))
            painter.setBrush(pg.mkColor(theme.surface))
            painter.drawRoundedRect(grip(x, item.frame, item.type_.line), 4 * unit, 4 * unit)
        painter.setPen(QPen(pg.mkColor(theme.accent), unit))
        if self.selection:
            painter.setBrush(theme.colour("ink", 0.1))
            painter.drawRect(self.selection)
        if button := self.reset_button():
            painter.setBrush(pg.mkColor(theme.tint))
            painter.drawRoundedRect(button, 4 * unit, 4 * unit)
            painter.setFont(item.type_.small)
            painter.drawText(button, Qt.AlignmentFlag.AlignCenter, RESET)
        if self.pointer:
            self._paint_readout(painter, self.pointer)

    def _paint_readout(self, painter: QPainter, pointer: QPointF) -> None:
        item, theme, lines = self._item, self._item.theme, self.lines()
        metrics, size = item.type_.metrics, item.size()
        line = metrics.height()
        width = min(max(metrics.horizontalAdvance(text) for _, text in lines) + 2 * line, size.width() - 4)
        left = pointer.x() + line if pointer.x() < size.width() / 2 else pointer.x() - line - width
        box = QRectF(min(max(left, 2), size.width() - width - 2), 0, width, line * (len(lines) + 0.6))
        box.moveTop(max(min(pointer.y() + line, size.height() - box.height() - 2), 2))
        painter.setPen(QPen(theme.colour("faint"), 1))
        painter.drawLine(QLineF(pointer.x(), item.frame.top(), pointer.x(), item.frame.bottom()))
        if item.chart and item.chart.moves:
            painter.drawLine(QLineF(item.frame.left(), pointer.y(), item.frame.right(), pointer.y()))
        painter.setBrush(pg.mkColor(theme.surface))
        painter.drawRoundedRect(box, 4, 4)
        painter.setFont(item.type_.small)
        for index, (role, text) in enumerate(lines):
            corner = box.topLeft() + QPointF(0.4 * line, (index + 0.3) * line)
            if role:
                swatch = QRectF(corner.x(), corner.y() + 0.2 * line, 0.6 * line, 0.6 * line)
                painter.fillRect(swatch, theme.colour(role))
            painter.setPen(theme.colour("ink" if role else ""))
            shown = metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, width - 1.6 * line)
            painter.drawText(corner + QPointF(line * bool(role), metrics.ascent()), shown)
