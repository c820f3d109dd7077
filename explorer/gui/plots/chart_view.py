"""A chart as a widget: it reads out values, hides curves and zooms, and turns drags and clicks into edits."""

from dataclasses import replace

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QFont,
    QFontMetricsF,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication

from explorer.charts.chart import UNZOOMED, Chart, Dots, Heat, Mark, Rule, Span, Surface, Zoom
from explorer.common.sliders import round_step
from explorer.gui import theme
from explorer.gui.plots import zooming
from explorer.gui.plots.bar_editor import Stroke, bars_of
from explorer.gui.plots.chart_item import ChartItem
from explorer.gui.plots.labels import is_contour
from explorer.gui.plots.overlay import Overlay
from explorer.sections.registry import SETTINGS
from explorer.workspace.lessons import PlotLook

REACH = 8  # pixels within which a line can be caught
KEY_STEPS = 40  # presses of an arrow that cross the frame
RELABEL_MS = 300  # finding places for labels takes as long as painting, so not every frame of a drag does it
ZOOM_STEP = 1.3  # for a key, or a notch of the wheel
Key, Cursor, SHIFT = Qt.Key, Qt.CursorShape, Qt.KeyboardModifier.ShiftModifier
ARROWS = {Key.Key_Left: (-1, 0), Key.Key_Right: (1, 0), Key.Key_Up: (0, 1), Key.Key_Down: (0, -1)}
ZOOM_KEYS = {Key.Key_Plus: ZOOM_STEP, Key.Key_Equal: ZOOM_STEP, Key.Key_Minus: 1 / ZOOM_STEP}
FEWEST_LINES = 9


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
        self._stroke: Stroke | None = None
        self._bar = 0  # the one that the keys move
        self._boxed_from: QPointF | None = None
        self._panned_from: QPointF | None = None
        self._pressed_at = QPointF()
        self._compact, self.zoom = compact, UNZOOMED
        self._hidden: dict[tuple[str, str], frozenset[str]] = {}  # labels, by `_subject`
        self._relabel = QTimer(self, singleShot=True, interval=RELABEL_MS)
        self._relabel.timeout.connect(self._catch_up)
        self._are_labels_stale = False
        self._style: tuple[theme.Theme, QFont] | None = None
        self._restyle()

    def set_chart(self, chart: Chart) -> None:
        if chart is self.chart and not self.item.is_dimmed:
            return
        if self.chart and _subject(chart) != _subject(self.chart):
            self.zoom = UNZOOMED
        self.chart, self.item.is_dimmed = chart, False
        self._show(hastily=self._relabel.isActive())
        if chart.title != self.accessibleName():
            keys = "Enter enlarges it."
            if chart.moves:
                keys = "The arrows choose a place, and Enter moves there."
            elif chart.drawn_beside is not None:
                keys = "Left and right choose a bar, and up and down change it."
            self.setAccessibleName(chart.title)
            self.setAccessibleDescription(f"{chart.y.title} against {chart.x.title}. {keys}")

    @property
    def hidden(self) -> frozenset[str]:
        return self._hidden.get(_subject(self.chart), frozenset()) if self.chart else frozenset()

    @property
    def look(self) -> PlotLook:
        return PlotLook(tuple(sorted(self.hidden)), self.zoom)

    def set_look(self, look: PlotLook) -> None:
        self._hidden = {_subject(self.chart): frozenset(look.hidden)} if self.chart else {}
        self.set_zoom(look.zoom)

    def hideable(self) -> list[str]:
        marks = self.chart.marks if self.chart and not self._compact else ()
        return list(dict.fromkeys(mark.label for mark in marks if mark.label and not _always_shows(mark)))

    def toggle(self, label: str) -> None:
        assert self.chart
        self._hidden[_subject(self.chart)] = self.hidden ^ {label}
        self._show()

    def set_zoom(self, zoom: Zoom) -> None:
        if self.chart and not self._compact:
            self.zoom = zoom
            self._show()

    def _catch_up(self) -> None:
        if self._are_labels_stale:
            self._show()

    def _show(self, hastily: bool = False) -> None:
        assert self.chart
        chart, shown = replace(self.chart, hidden=self.hidden, zoom=self.zoom), self.item.chart
        if shown and (self._held or self._stroke):  # the scale must not slide under the pointer
            chart = replace(chart, x=shown.x) if self._held else replace(chart, y=shown.y)
        self._are_labels_stale = hastily
        if hastily:
            self.item.follow(chart)
        else:
            self.item.set_chart(chart)
            self._relabel.start()
        self.viewport().update()

    def dim(self) -> None:
        self.item.is_dimmed = True
        self.viewport().update()

    def changeEvent(self, event: QEvent) -> None:
        kinds = QEvent.Type.PaletteChange, QEvent.Type.FontChange, QEvent.Type.StyleChange
        if event.type() in kinds and "overlay" in self.__dict__:
            self._restyle()
        super().changeEvent(event)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if event:  # pyqtgraph calls it with None while it is being made
            self._restyle()

    def _restyle(self) -> None:
        current, font = theme.current(), self._fitting_font()
        if (current, font) != self._style:
            self._style = current, font
            self.setBackground(current.surface)
            self.item.set_style(current, font)
            self.viewport().update()

    def _fitting_font(self) -> QFont:
        """A presentation's type would leave a low chart no room for its marks."""
        font = QApplication.font()
        if self._compact:
            return font
        fitting = font.pointSizeF() * self.height() / (FEWEST_LINES * QFontMetricsF(font).height())
        font.setPointSizeF(min(font.pointSizeF(), max(round(fitting), theme.SMALLEST_POINTS)))
        return font

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if event.button() != Qt.MouseButton.LeftButton or not self.chart:
            return
        is_inside = self.item.frame.contains(point)
        if self.overlay.reset_button().contains(point):
            self.set_zoom(UNZOOMED)
        elif event.modifiers() & SHIFT and is_inside and not self._compact:
            self._boxed_from = point
        elif rule := self._rule_at(point):
            self._held = rule
        elif label := self._label_at(point):
            self.toggle(label)
        elif self._can_draw(point):
            self._stroke = Stroke(self.chart)
            self._draw(point)
        elif is_inside:
            self._panned_from = self._pressed_at = point

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, frame = event.position(), self.item.frame
        if self._held:
            self._drag(self._held, point)
        elif self._stroke:
            self._draw(point)
        elif self._boxed_from:
            self._select(QRectF(self._boxed_from, point).normalized().intersected(frame))
        elif self._panned_from and self.zoom != UNZOOMED:
            moved, self._panned_from = point - self._panned_from, point
            self.set_zoom(zooming.panned(self.zoom, -moved.x() / frame.width(), moved.y() / frame.height()))
        elif self.chart:
            self.viewport().setCursor(self._cursor_at(point))
        is_busy = self._held or self._stroke or self._boxed_from or self._can_draw(point)
        self._point(point if frame.contains(point) and not (is_busy or self._label_at(point)) else None)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point, box = event.position(), self.overlay.selection
        if self._boxed_from and box and min(box.width(), box.height()) > REACH:
            corners = map(self.item.shares_at, (box.topLeft(), box.bottomRight()))
            self.set_zoom(zooming.between(self.zoom, *corners))
        elif self._panned_from and (point - self._pressed_at).manhattanLength() < REACH:
            self._move_to(point)
        self._boxed_from = self._panned_from = None
        self._select(None)
        self._let_go()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if self._can_draw(point) or self._label_at(point):
            self.mousePressEvent(event)
        else:
            self.enlarged.emit()

    def leaveEvent(self, event: QEvent) -> None:
        self._point(None)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if self.chart and self._can_draw(self.item.frame.center()) and not self.underMouse():
            self._edit_bars(self.chart, 0, 0)
        super().focusInEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._point(None)
        self._select(None)
        if not self._held:
            self._let_go()
        super().focusOutEvent(event)

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.setAccepted(not self._compact and self.item.frame.contains(event.position()))
        if event.isAccepted():
            factor = ZOOM_STEP ** (event.angleDelta().y() / 120)
            self.set_zoom(zooming.about(self.zoom, self.item.shares_at(event.position()), factor))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu_wanted.emit(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, chart, pointer = Key(event.key()), self.chart, self.overlay.pointer
        if not chart:
            event.ignore()
        elif key in (Key.Key_Return, Key.Key_Enter):
            self._move_to(pointer) if (chart.moves or chart.picks) and pointer else self.enlarged.emit()
        elif key in ZOOM_KEYS:
            self.set_zoom(zooming.about(self.zoom, self.item.shares_at(self._place()), ZOOM_KEYS[key]))
        elif key == Key.Key_0:
            self.set_zoom(UNZOOMED)
        elif key not in ARROWS:
            event.ignore()
        elif event.modifiers() & SHIFT:
            self.set_zoom(zooming.panned(self.zoom, *(step / 8 for step in ARROWS[key])))
        elif chart.drawn_beside is not None:
            self._edit_bars(chart, *ARROWS[key])
        else:
            (across, up), frame = ARROWS[key], self.item.frame
            step = QPointF(across * frame.width(), -up * frame.height()) / KEY_STEPS
            x, y = self.item.shares_at(self._place() + step)
            self._point(frame.bottomLeft() + QPointF(x * frame.width(), -y * frame.height()))

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if event.key() in ARROWS and not event.isAutoRepeat():
            self._let_go()
        event.ignore()

    def _place(self) -> QPointF:
        """Where the keys act: at the readout, or else at the marker, or else in the middle."""
        assert self.chart
        scale, frame = self.item.scale_, self.item.frame
        markers = [mark for mark in self.chart.marks if isinstance(mark, Dots) and mark.symbol == "marker"]
        places = [QPointF(scale.x(mark.x[0]), scale.y(mark.y[0])) for mark in markers]
        return self.overlay.pointer or next(filter(frame.contains, places), frame.center())

    def _let_go(self) -> None:
        if self._held or self._stroke:
            self._held = self._stroke = None
            self._show()
            self.released.emit()

    def _move_to(self, point: QPointF) -> None:
        if self.chart and (changes := self.chart.move_to(*self.item.values_at(point))):
            self.dragged.emit(changes)
            self.released.emit()

    def _cursor_at(self, point: QPointF) -> Qt.CursorShape:
        if self._rule_at(point):
            return Cursor.SizeHorCursor
        if self._label_at(point) or self.overlay.reset_button().contains(point):
            return Cursor.PointingHandCursor
        if self._can_draw(point):
            return Cursor.SizeVerCursor
        if not (self.chart and self.item.frame.contains(point)):
            return Cursor.ArrowCursor
        if self.chart.moves:
            return Cursor.CrossCursor
        if self.chart.picks:
            return Cursor.PointingHandCursor
        return Cursor.ArrowCursor if self.zoom == UNZOOMED else Cursor.OpenHandCursor

    def _label_at(self, point: QPointF) -> str:
        label = self.item.label_at(point)
        return label if label and label in self.hideable() else ""

    def _select(self, box: QRectF | None) -> None:
        self.overlay.selection = box
        self.viewport().update()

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
        axis, (value, _) = self.item.x_axis, self.item.values_at(point)
        low, high = SETTINGS[rule.field].limits or (axis.low, axis.high)
        origin, size = rule.unit
        value = (value - origin) / size
        step = round_step(value / 2 if axis.log else (axis.high - axis.low) / size, 100 if axis.log else 500)
        value = min(max(float(f"{round(value / step) * step:.12g}"), low), high)
        self.dragged.emit({rule.field: round(value) if isinstance(low, int) else value})

    def _draw(self, point: QPointF) -> None:
        assert self._stroke and self.chart
        x, height = self.item.values_at(point)
        self._bar = int(bars_of(self.chart).edges[1:-1].searchsorted(x))
        self.dragged.emit(self._stroke.draw(self._bar, height))

    def _edit_bars(self, chart: Chart, across: int, up: int) -> None:
        edges, frame = self.item.scale_.x(bars_of(chart).edges), self.item.frame
        self._bar = bar = min(max(self._bar + across, 0), len(edges) - 2)
        self._select(QRectF(edges[bar], frame.top(), edges[bar + 1] - edges[bar], frame.height()))
        if up:
            self._stroke = self._stroke or Stroke(chart)
            step = up * 2 * self.item.y_axis.high / KEY_STEPS
            self.dragged.emit(self._stroke.draw(bar, self._stroke.heights[bar] + step))


def _always_shows(mark: Mark) -> bool:
    """Backgrounds, and what can be dragged."""
    is_dragged = isinstance(mark, Rule) and bool(mark.field)
    return is_dragged or isinstance(mark, Heat | Surface | Span) or is_contour(mark)


def _subject(chart: Chart) -> tuple[str, str]:
    """What stays the same from frame to frame of one chart, as its title may not."""
    return chart.x.title, chart.y.title
