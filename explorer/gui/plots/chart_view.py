"""A chart as a widget: hovering reads values, and dragging a line or a bar edits the experiment."""

from dataclasses import replace
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QApplication

from explorer.gui import theme
from explorer.gui.plots.chart_item import ChartItem
from explorer.gui.plots.overlay import Overlay
from explorer.gui.plots.scales import round_step
from explorer.views.charts import Bars, Chart, Rule
from explorer.workspace.settings import EVERY_RANGE, OWN

REACH = 8  # pixels within which a line can be caught
KEY_STEPS = 40


class ChartView(pg.GraphicsView):
    dragged = Signal(object)  # a dict of changes to the experiment
    released = Signal()
    enlarged = Signal()
    menu_wanted = Signal(object)  # a global position

    def __init__(self, compact: bool = False) -> None:
        super().__init__()
        self.item = ChartItem(theme.LIGHT, self.font(), compact)
        self.overlay = Overlay(self.item)
        self.setCentralItem(self.item)
        self.setMinimumSize(90, 90)
        self.setCacheMode(self.CacheModeFlag.CacheNone)
        # Left to itself, the scene asks for two repaints a frame.
        self.setViewportUpdateMode(self.ViewportUpdateMode.NoViewportUpdate)
        self.item.captions.setCacheMode(self.item.CacheMode.DeviceCoordinateCache)
        self.chart: Chart | None = None
        self._held: Rule | None = None
        self._drawing: tuple[Any, int] | None = None  # the bars' heights, and the last one touched
        self._restyle()

    def set_chart(self, chart: Chart) -> None:
        if chart is self.chart and not self.item.is_dimmed:
            return
        self.set_dimmed(False)
        self.chart, shown = chart, self.item.chart
        if shown and (self._held or self._drawing):  # the scale must not slide under the pointer
            chart = replace(chart, x=shown.x) if self._held else replace(chart, y=shown.y)
        self.item.set_chart(chart)
        if chart.title != self.accessibleName():
            self.setAccessibleName(chart.title)
            self.setAccessibleDescription(f"{chart.y.title} against {chart.x.title}. Enter enlarges it.")

    def set_dimmed(self, dimmed: bool) -> None:
        self.item.is_dimmed = dimmed
        self.viewport().update()

    def changeEvent(self, event: QEvent) -> None:
        kinds = QEvent.Type.PaletteChange, QEvent.Type.FontChange, QEvent.Type.StyleChange
        if event.type() in kinds and "overlay" in self.__dict__:
            self._restyle()
        super().changeEvent(event)

    def _restyle(self) -> None:
        current = theme.current()
        self.setBackground(current.surface)
        self.item.set_style(current, QApplication.font())
        self.viewport().update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.chart:
            self._held = self._rule_at(event.position())
            if not self._held and self._can_draw(event.position()):
                bars = [mark for mark in self.chart.marks if isinstance(mark, Bars)]
                self._drawing = next(mark.heights.copy() for mark in bars if mark.style == "separate"), -1
                self._draw(event.position())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._held:
            self._drag(self._held, point)
        elif self._drawing:
            self._draw(point)
        elif self.chart:
            shape = Qt.CursorShape.SizeVerCursor if self._can_draw(point) else Qt.CursorShape.ArrowCursor
            self.viewport().setCursor(Qt.CursorShape.SizeHorCursor if self._rule_at(point) else shape)
        is_editing = self._held or self._drawing or self._can_draw(point)
        self._point(point if self.item.frame.contains(point) and not is_editing else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self.chart and (self._held or self._drawing):
            self._held = self._drawing = None
            self.item.set_chart(self.chart)
            self.viewport().update()
            self.released.emit()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event) if self._can_draw(event.position()) else self.enlarged.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def focusOutEvent(self, event: Any) -> None:
        self._point(None)
        super().focusOutEvent(event)

    def wheelEvent(self, event: QEvent) -> None:
        event.ignore()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter enlarges; left and right move the readout."""
        frame, key = self.item.frame, Qt.Key(event.key())
        if key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.enlarged.emit()
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            direction = -1 if key == Qt.Key.Key_Left else 1
            x = (self.overlay.pointer or frame.center()).x() + direction * frame.width() / KEY_STEPS
            self._point(QPointF(min(max(x, frame.left()), frame.right()), frame.center().y()))
        else:
            event.ignore()

    def _point(self, point: QPointF | None) -> None:
        if point or self.overlay.pointer:
            self.overlay.pointer = point if self.chart else None
            self.viewport().update()

    def _rule_at(self, point: QPointF) -> Rule | None:
        inside = self.item.frame.adjusted(-REACH, 0, REACH, 0).contains(point)
        near = (rule for rule, x in self.overlay.grips() if abs(x - point.x()) <= REACH)
        return next(near, None) if inside else None

    def _can_draw(self, point: QPointF) -> bool:
        return bool(self.chart and self.chart.drawn_beside is not None and self.item.frame.contains(point))

    def _drag(self, rule: Rule, point: QPointF) -> None:
        assert self.item.chart
        axis, (value, _), (low, high) = self.item.chart.x, self.item.values_at(point), EVERY_RANGE[rule.field]
        step = round_step(value / 2 if axis.log else axis.high - axis.low, 100 if axis.log else 500)
        value = min(max(float(f"{round(value / step) * step:.12g}"), low), high)
        self.dragged.emit({rule.field: round(value) if isinstance(low, int) else value})

    def _draw(self, point: QPointF) -> None:
        assert self._drawing and self.chart and self.chart.drawn_beside is not None
        (heights, last), (x, height) = self._drawing, self.item.values_at(point)
        bar = min(int(x - self.chart.x.low), len(heights) - 1)
        touched = np.zeros(len(heights), bool)
        touched[min(bar, bar if last < 0 else last) : max(bar, last) + 1] = True
        # The other bars make room, so that the one under the pointer stays under it.
        heights[touched] = height = min(height, 1 / touched.sum())
        others = heights[~touched] + 1e-12
        heights[~touched] = others / others.sum() * (1 - height * touched.sum())
        self._drawing = heights, bar
        own = (tuple(heights.tolist()), *self.chart.drawn_beside)
        if heights.any():
            self.dragged.emit({"family": OWN, "own": own, "own_name": "Drawn by hand", "distance": None})
