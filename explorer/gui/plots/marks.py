"""Paints marks. Values are turned into pixels here, so that lines keep their widths in every export."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QBrush, QFontMetricsF, QImage, QPaintEngine, QPainter, QPainterPath, QPen

from explorer.charts.chart import (
    Axis,
    Bars,
    Dots,
    Heat,
    Line,
    Listing,
    Mark,
    Ranges,
    Rule,
    Span,
    Surface,
    Words,
)
from explorer.gui.plots import listing
from explorer.gui.theme import Theme

KIND_OPACITY = 0.45
AREA_TINT = 0.3
SURFACE_TINTS = 0.04, 0.62  # of the least and the greatest value; ink must stay legible on both
WIDE_BAND = 0.15  # of the frame's height


def _near(shares: Any) -> Any:
    """Qt draws badly, or not at all, far outside the frame."""
    return np.minimum(np.maximum(shares, -50), 50)


class Frame:
    """Turns values into pixels within `frame`, which shows the two axes."""

    def __init__(self, frame: QRectF, x: Axis, y: Axis) -> None:
        self.frame, self._x, self._y = frame, x, y

    def x(self, values: Any) -> Any:
        return self.frame.left() + self.frame.width() * _near(self._x.share(values))

    def y(self, values: Any) -> Any:
        return self.frame.bottom() - self.frame.height() * _near(self._y.share(values))

    def words_box(self, words: Words, metrics: QFontMetricsF) -> QRectF:
        frame, width = self.frame, metrics.horizontalAdvance(words.text)
        left = float(self.x(words.x)) - width * {"left": 0, "centre": 0.5, "right": 1}[words.anchor]
        top = max(float(self.y(words.y)) - metrics.height() / 2, frame.top() - 3)
        return QRectF(max(min(left, frame.right() - width), frame.left()), top, width, metrics.height())


class Brush(Frame):
    """`unit` is 1 at the usual size of type, and every width is a multiple of it."""

    def __init__(self, painter: QPainter, theme: Theme, frame: QRectF, x: Axis, y: Axis, unit: float) -> None:
        super().__init__(frame, x, y)
        self.painter, self.theme, self.unit = painter, theme, unit
        self.whole = frame  # where the unzoomed chart lies
        self._outlines: list[tuple[QPainterPath, str]] = []
        self._ceiling = frame.top()  # lines stay below any text along the top
        self._written_up_to = frame.left()

    def paint(self, marks: Sequence[Mark]) -> None:
        """Histograms cover each other and do not blend, so their outlines are drawn after the last one."""
        areas = [mark for mark in marks if isinstance(mark, Bars) and mark.style == "area"]
        for mark in sorted(marks, key=lambda mark: not isinstance(mark, Heat | Surface | Span)):
            self._mark(mark)
            if areas and mark is areas[-1]:
                for outline, role in self._outlines:
                    self.painter.strokePath(outline, self._pen(role, 1.5))

    def _mark(self, mark: Mark) -> None:
        match mark:
            case Listing():
                listing.paint(self.painter, self.theme, self.frame, mark)
            case Line():
                self._line(mark)
            case Bars():
                self._bars(mark)
            case Dots():
                self._dots(mark)
            case Ranges():
                self._ranges(mark)
            case Words():
                self._words(mark)
            case Span():
                self._span(mark)
            case Rule():
                self._rule(mark)
            case Heat():
                self._heat(mark)
            case Surface():
                self._surface(mark)

    def _pen(self, role: str, width: float, dashed: bool = False, opacity: float = 1) -> QPen:
        style = Qt.PenStyle.DashLine if dashed else Qt.PenStyle.SolidLine
        return QPen(self.theme.colour(role, opacity), width * self.unit, style, Qt.PenCapStyle.FlatCap)

    def _line(self, line: Line) -> None:
        known = np.isfinite(line.y)
        x = self.x(line.x[known])
        if len(x) < 2:
            return
        if line.interval:
            low, high = (self.y(each[known]) for each in line.interval)
            band = pg.arrayToQPath(np.append(x, x[::-1]), np.append(low, high[::-1]))
            # The wide intervals of the first few runs are paler, or they would bury the curves.
            wide = max(np.mean(low - high) / (WIDE_BAND * self.frame.height()), 1)
            self.painter.fillPath(
                band, self.theme.colour(line.role, round(0.2 / wide, 2) if line.fades else 0.1)
            )
        width = 1.2 if line.role in ("threshold", "faint") else 1.8 if line.dashed else 2.3
        pen = self._pen(line.role, width, line.dashed, 0.75 if line.ghost else 1)
        if line.contour:
            pen = self._pen(line.role, 1, opacity=0.6)
        if line.ghost:
            pen.setDashPattern([(4, 1.5), (1, 1.2), (5, 1.2, 1, 1.2)][(line.ghost - 1) % 3])
        self.painter.strokePath(pg.arrayToQPath(x, self.y(line.y[known])), pen)

    def _bars(self, bars: Bars) -> None:
        edges, tops, floor = self.x(bars.edges), self.y(bars.heights), self.frame.bottom()
        if bars.style == "area" and len(tops):
            outline = pg.arrayToQPath(np.repeat(edges, 2), np.hstack([floor, np.repeat(tops, 2), floor]))
            outline.closeSubpath()
            if bars.role != "threshold":  # their band is shaded already
                self.painter.fillPath(outline, self.theme.tinted(bars.role, AREA_TINT))
            self._outlines.append((outline, bars.role))
            return
        fill = self.theme.colour(bars.role, 0.85)
        self.painter.setPen(self._pen("ink" if bars.role == "null" else bars.role, 2))
        for (left, right), top in zip(pairwise(edges.tolist()), tops.tolist(), strict=True):
            gap = 0.12 * (right - left)
            if bars.style == "separate":
                width = (right - left - 2 * gap) / bars.slot[1]
                self.painter.fillRect(
                    QRectF(left + gap + bars.slot[0] * width, top, width, floor - top), fill
                )
            else:
                self.painter.drawLine(QLineF(left + gap / 2, top, right - gap / 2, top))

    def _dots(self, dots: Dots) -> None:
        painter, x, ends = self.painter, self.x(dots.x).tolist(), [self.y(dots.y).tolist()]
        radius = self.unit * {"big": 3.6, "marker": 6}.get(dots.symbol, 2.4)
        if dots.symbol == "dash":
            half = max(self.frame.width() / 84, 3 * self.unit)
            painter.setPen(self._pen(dots.role, 2.4))
            painter.drawLines([QLineF(a - half, b, a + half, b) for a, b in zip(x, ends[0], strict=True)])
            return
        if dots.to is not None:
            ends.append(self.y(dots.to).tolist())
            painter.setPen(self._pen(dots.role, radius / self.unit / 1.8))
            painter.drawLines([QLineF(a, b, a, c) for a, b, c in zip(x, *ends, strict=True)])
        painter.setPen(self._pen("ink", 1.5) if dots.symbol == "marker" else QPen(Qt.PenStyle.NoPen))
        painter.setBrush(self.theme.colour(dots.role))
        for heights in ends:
            for centre in map(QPointF, x, heights):
                painter.drawEllipse(centre, radius, radius)

    def _ranges(self, ranges: Ranges) -> None:
        heights, cap = self.y(ranges.y).tolist(), 4 * self.unit
        self.painter.setPen(self._pen(ranges.role, 2.4))
        for y, low, high in zip(
            heights, self.x(ranges.low).tolist(), self.x(ranges.high).tolist(), strict=True
        ):
            self.painter.drawLines(
                [QLineF(low, y, high, y), *(QLineF(x, y - cap, x, y + cap) for x in (low, high))]
            )
        self._dots(Dots("", ranges.role, ranges.value, ranges.y, symbol="big"))

    def _words(self, words: Words) -> None:
        place = QPointF(float(self.x(words.x)), float(self.y(words.y)))
        if self.whole != self.frame and not self.frame.contains(place):
            return
        usual, font = self.painter.font(), self.painter.font()
        font.setBold(words.bold)
        self.painter.setFont(font)
        metrics = QFontMetricsF(font)
        self.painter.setPen(self.theme.text_colour(words.role))
        box = self.words_box(words, metrics)
        if words.covers:
            indent = box.width() - metrics.horizontalAdvance(words.text.lstrip())
            self.painter.fillRect(box.adjusted(indent - 2, 0, 2, 0), self.theme.colour_behind_text())
        self.painter.drawText(box.topLeft() + QPointF(0, metrics.ascent()), words.text)
        self.painter.setFont(usual)

    def _span(self, span: Span) -> None:
        left, right = float(self.x(span.low)), float(self.x(span.high))
        band = QRectF(left, self.frame.top(), right - left, self.frame.height()).intersected(self.frame)
        if span.role:
            self.painter.fillRect(band, self.theme.colour(span.role, 0.16 if span.text else 0.09))
        if span.text and right >= self.frame.left() and left <= self.frame.right():
            metrics = self.painter.fontMetrics()
            width, self._ceiling = metrics.horizontalAdvance(span.text), self.frame.top() + metrics.height()
            centred = band.center().x() - width / 2
            start = min(max(centred, self.frame.left() + 6), self.frame.right() - width - 3)
            if start >= self._written_up_to:  # a narrow zone's text would overprint its neighbour's
                self._written_up_to = start + width + 4
                self.painter.setPen(self.theme.colour(""))
                self.painter.drawText(QPointF(start, self.frame.top() + metrics.ascent() + 1), span.text)

    def _rule(self, rule: Rule) -> None:
        frame = self.frame
        if rule.horizontal:
            y = float(self.y(rule.value))
            self.painter.setPen(self._pen(rule.role, 1.3, dashed=True))
            self.painter.drawLine(QLineF(frame.left(), y, frame.right(), y))
            return
        x = float(self.x(rule.value))
        line = QLineF(x, self._ceiling, x, frame.bottom())
        if rule.role == "here":  # a gap on either side parts it from the curves that it crosses
            self.painter.setPen(QPen(self.theme.tinted("here", 0), 4 * self.unit, c=Qt.PenCapStyle.FlatCap))
            self.painter.drawLine(line)
        self.painter.setPen(self._pen(rule.role, 2))
        self.painter.drawLine(line)

    def _heat(self, heat: Heat) -> None:
        surface = np.array(pg.mkColor(self.theme.surface).getRgb())
        if heat.kinds:
            full = np.array([self.theme.colour(role).getRgb() for _, role in heat.kinds])[heat.values]
            strength: Any = KIND_OPACITY
        else:
            full = np.array(self.theme.colour(heat.role).getRgb())
            strength = (heat.values[..., None] - heat.ends[0]) / np.ptp(heat.ends)
        self._image(surface + (full - surface) * strength, self.whole)

    def _surface(self, surface: Surface) -> None:
        logs, whole = np.log(surface.values), self.whole
        is_known = np.isfinite(logs)
        if not is_known.all():
            self.painter.fillRect(self.frame, self.theme.tinted("faint", AREA_TINT))
            self.painter.fillRect(self.frame, QBrush(self.theme.colour("faint"), Qt.BrushStyle.BDiagPattern))
        if is_known.any():
            shares = np.interp(logs, (logs[is_known].min(), logs[is_known].max()), (0, 1))
            pale, full = (np.array(self.theme.tinted(surface.role, tint).getRgb()) for tint in SURFACE_TINTS)
            pixels = np.where(is_known[..., None], pale + (full - pale) * shares[..., None], 0)
            # The outermost values lie on the edges, so half of their cells is cut off.
            down, across = np.array([whole.height(), whole.width()]) / (np.array(logs.shape) - 1) / 2
            self.painter.save()
            self.painter.setClipRect(self.frame)
            self._image(pixels, whole.adjusted(-across, -down, across, down))
            self.painter.restore()

    def _image(self, pixels: Any, area: QRectF) -> None:
        pixels = np.ascontiguousarray(pixels[::-1], np.uint8)
        height, width = pixels.shape[:2]
        image = QImage(pixels.data, width, height, QImage.Format.Format_RGBA8888).copy()
        if self.painter.paintEngine().type() != QPaintEngine.Type.Raster:
            # Viewers of SVG and PDF would blur a small image.
            image = image.scaled(width * (1 + 400 // width), height * (1 + 400 // height))
        self.painter.drawImage(area, image)
