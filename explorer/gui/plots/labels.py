"""Writes each curve's name where the curve runs, in the emptiest place beside it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QFontMetricsF, QPainter

from explorer.charts.chart import Bars, Chart, Dots, Line, Mark, Ranges, Rule, Span, Words
from explorer.common import Array
from explorer.common.words import shortened
from explorer.gui.plots.legend import FAINT, LONGEST_LABEL
from explorer.gui.plots.marks import Frame
from explorer.gui.theme import Theme

ANCHORS = 28  # places tried along a curve
STEM_POINTS = 24  # that stand for the line between two joined dots
SIDES = np.array([(0, -1), (0, 1), (1, 0), (-1, 0), (1, -1), (-1, -1), (1, 1), (-1, 1)])
# What a place costs, beside 1 for each point of ink near it.
COVERING, MOVING, LOW_DOWN = 12, 9, 10
# The legend serves better than a label with more of its cells on ink than this. One that is in place already
# bears more, or it would come and go as the curves move.
MOST_COVERED, MOST_COVERED_IN_PLACE = 0.06, 0.2


class Label(NamedTuple):
    box: QRectF
    text: str
    mark: Mark
    covers: bool  # some ink lies under it


def is_curve(mark: Mark) -> bool:
    return isinstance(mark, Line | Rule) or (isinstance(mark, Bars) and mark.style == "area")


def is_contour(mark: Mark) -> bool:
    return isinstance(mark, Line) and mark.contour


def grip(x: float, frame: QRectF, line: float) -> QRectF:
    """Of a rule that can be dragged."""
    return QRectF(x - 0.32 * line, frame.top() + 0.3 * frame.height(), 0.64 * line, 1.3 * line)


def placed(
    chart: Chart, curves: Sequence[Mark], scale: Frame, metrics: QFontMetricsF, before: Sequence[Label]
) -> list[Label]:
    """Of the curves that have room. A label stays near where it was `before`, unless that is much worse."""
    if not curves:
        return []
    frame, line = scale.frame, metrics.height()
    traces = {id(mark): _trace(mark, scale, line / 4) for mark in chart.marks}
    # Hidden curves count too, so that a label does not run from the click that hides it.
    ink = _Ink(np.concatenate(list(traces.values())), frame, line / 4)
    taken, labels = _reserved(chart, scale, metrics), []
    earlier = {(label.mark.label, label.mark.role): label.box.center() for label in before}
    for mark in sorted(curves, key=lambda mark: not isinstance(mark, Rule)):  # a rule has the least choice
        text = shortened(chart.name_of(mark), LONGEST_LABEL)
        size = QSizeF(metrics.horizontalAdvance(text) + line / 4, line)
        for box, covers in _places(mark, traces[id(mark)], size, ink, earlier.get((mark.label, mark.role))):
            if frame.contains(box) and not any(map(box.intersects, taken)):
                taken.append(box.adjusted(-line / 4, 0, line / 4, 0))
                labels.append(Label(box, text, mark, covers))
                break
    return labels


def carried(label: Label, mark: Mark, chart: Chart, old: Frame, new: Frame) -> Label:
    """Over to the same curve in the next frame."""
    box = label.box
    if isinstance(mark, Rule) and isinstance(label.mark, Rule):
        was, now = label.mark.value, mark.value
        shift = (0, new.y(now) - old.y(was)) if mark.horizontal else (new.x(now) - old.x(was), 0)
        box = box.translated(*map(float, shift))
    return Label(box, shortened(chart.name_of(mark), LONGEST_LABEL), mark, label.covers)


def paint(painter: QPainter, theme: Theme, labels: Sequence[Label], chart: Chart) -> None:
    usual, opacity = painter.font(), painter.opacity()
    metrics, backing = QFontMetricsF(usual), theme.colour_behind_text()
    for box, text, mark, covers in labels:
        font, is_hidden = painter.font(), mark.label in chart.hidden
        font.setStrikeOut(is_hidden)
        painter.setFont(font)
        painter.setOpacity(opacity * (FAINT if is_hidden else 1))
        if covers:
            painter.fillRect(box, backing)
        painter.setPen(theme.text_colour(mark.role))
        painter.drawText(box.topLeft() + QPointF(box.height() / 8, metrics.ascent()), text)
    painter.setFont(usual)


class _Ink:
    """Counts the marks' points within many boxes at once, from running sums over a grid of cells."""

    def __init__(self, points: Array, frame: QRectF, cell: float) -> None:
        self.frame, self.cell, self._origin = frame, cell, np.array([frame.left(), frame.top()])
        self._size = (np.array([frame.width(), frame.height()]) / cell).astype(int) + 1
        inked = np.zeros(self._size + 2, int)
        np.add.at(inked, tuple(self._cells(points) + 1), 1)
        self._sums = inked.cumsum(0).cumsum(1)

    def _cells(self, points: Array) -> Array:
        return np.minimum(np.maximum((points - self._origin) / self.cell, 0), self._size).astype(int).T

    def around(self, centres: Array, reach: Array | float) -> Array:
        centres = centres + self.cell / 2  # so that the edges go to the nearest cell's
        (left, top), (right, bottom) = self._cells(centres - reach), self._cells(centres + reach)
        sums = self._sums
        return sums[right, bottom] - sums[left, bottom] - sums[right, top] + sums[left, top]


def _places(
    mark: Mark, trace: Array, size: QSizeF, ink: _Ink, earlier: QPointF | None
) -> Iterator[tuple[QRectF, bool]]:
    """The boxes that would do for its label, the best first, and whether each covers any ink."""
    if not len(trace):
        return
    frame, line, half = ink.frame, size.height(), np.array([size.width(), size.height()]) / 2
    sides = np.zeros((1, 2)) if is_contour(mark) else SIDES
    if isinstance(mark, Rule):  # beside it, and not at its ends
        sides = SIDES[:2] if mark.horizontal else SIDES[2:4]
    if isinstance(mark, Bars):  # near its peak, since its tails run along the axis with all the others
        trace = trace[trace[:, 1] <= (trace[:, 1].min() + trace[:, 1].max()) / 2]
    anchors = trace[np.arange(ANCHORS) * (len(trace) - 1) // (ANCHORS - 1)]
    gaps = line * np.where(sides[:, :1] * sides[:, 1:], 0.15, 0.4)  # a corner can come closer than a side
    centres = (anchors[:, None] + sides * (half + gaps)).reshape(-1, 2)
    (x, y), covered = centres.T, ink.around(centres, half)
    if is_contour(mark):  # at their middles, they line up as a scale
        cost, most = np.abs(np.arange(ANCHORS) - ANCHORS / 2), np.inf
    else:
        # Where other ink is near, a reader could not tell whose label it is.
        near = ink.around(anchors, line).repeat(len(sides)) + ink.around(centres, half + line / 2) / 3
        cost = COVERING * covered + near + LOW_DOWN * (y - frame.top()) / frame.height()
        if earlier:
            cost += MOVING * np.minimum(np.hypot(x - earlier.x(), y - earlier.y()) / (2 * line), 1)
        share = MOST_COVERED_IN_PLACE if earlier or isinstance(mark, Rule) else MOST_COVERED
        most = share * size.width() * line / ink.cell**2
    order = cost.argsort()
    for best in order[covered[order] <= most].tolist():
        yield QRectF(QPointF(x[best] - half[0], y[best] - half[1]), size), bool(covered[best])


def _reserved(chart: Chart, scale: Frame, metrics: QFontMetricsF) -> list[QRectF]:
    """The other texts, the grips and the markers."""
    frame, line, boxes = scale.frame, metrics.height(), []
    for mark in chart.marks:
        if isinstance(mark, Words):
            boxes.append(scale.words_box(mark, metrics).adjusted(-line / 2, 0, line / 2, 0))
        elif isinstance(mark, Span) and mark.text:
            boxes.append(QRectF(frame.left(), frame.top(), frame.width(), line))
        elif isinstance(mark, Rule) and mark.field:
            boxes.append(grip(float(scale.x(mark.value)), frame, line))
        elif isinstance(mark, Dots) and mark.symbol == "marker":
            for x, y in zip(scale.x(mark.x), scale.y(mark.y), strict=True):
                boxes.append(QRectF(x - line / 2, y - line / 2, line, line))
    return boxes


def _trace(mark: Mark, scale: Frame, step: float) -> Array:
    """Points of the mark within the frame, about `step` pixels apart."""
    frame = scale.frame.adjusted(-1, -1, 1, 1)
    left, top, right, bottom = frame.left(), frame.top(), frame.right(), frame.bottom()
    x = y = np.zeros(0)
    if isinstance(mark, Line):
        x, y = scale.x(mark.x), scale.y(mark.y)
    elif isinstance(mark, Bars) and len(mark.heights):
        x, y = scale.x(mark.edges).repeat(2), np.hstack([bottom, scale.y(mark.heights).repeat(2), bottom])
    elif isinstance(mark, Rule) and mark.horizontal:
        x, y = np.array([left + 1, right - 1]), np.full(2, scale.y(mark.value))
    elif isinstance(mark, Rule):
        x, y = np.full(2, scale.x(mark.value)), np.array([top + 1, bottom - 1])
    elif isinstance(mark, Dots) and mark.to is not None:
        stems = np.linspace(scale.y(mark.y), scale.y(mark.to), STEM_POINTS, axis=1)
        x, y = scale.x(mark.x).repeat(STEM_POINTS), stems.ravel()
    elif isinstance(mark, Dots | Ranges):
        x, y = scale.x(mark.x if isinstance(mark, Dots) else mark.value), scale.y(mark.y)
    is_known = np.isfinite(x + y)
    x, y = x[is_known], y[is_known]
    if len(x) > 1 and not isinstance(mark, Dots | Ranges):
        along = np.append(0, np.hypot(np.diff(x), np.diff(y)).cumsum())
        even = np.linspace(0, along[-1], min(int(along[-1] / step) + 2, 20_000))
        x, y = np.interp(even, along, x), np.interp(even, along, y)
    return np.column_stack([x, y])[(left <= x) & (x <= right) & (top <= y) & (y <= bottom)]
