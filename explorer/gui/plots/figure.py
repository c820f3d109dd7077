"""Figures on white, whatever the theme: PNG, SVG and PDF."""

import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pyqtgraph as pg
import shiboken6
from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from explorer.charts.chart import Chart, is_cursor
from explorer.charts.figure_options import USUAL_FIGURE, FigureOptions
from explorer.common import InputError, writing
from explorer.common.table import Table, cell_text
from explorer.common.words import shortened, when
from explorer.gui.plots.chart_grid import SIDE, cells
from explorer.gui.plots.chart_item import ChartItem
from explorer.gui.theme import LIGHT
from explorer.sections.view import View

KINDS = "PNG image (*.png);;SVG drawing (*.svg);;PDF (*.pdf)"
PAGE_WIDTH, PLOT_WIDTH, PLOT_HEIGHT, MARGIN = 1120, 580, 330, 16
GAP = 8  # under the charts
SHARPNESS = 2
CENTIMETRE = 96 / 2.54
SMALLEST_PLOT = 150, 110  # at the usual text size; in less, the axes leave no room for the marks
TABLE_ROWS, LONGEST_CELL = 12, 100
NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")  # Qt writes them as they are
_WRAP = int(Qt.TextFlag.TextWordWrap)


class _ExportedAxis(pg.AxisItem):
    def paint(self, painter: QPainter, *ignored: Any) -> None:
        """Directly: its usual QPicture is scaled by the screen's resolution, and the marks are not."""
        if specs := self.generateDrawSpecs(painter):
            self.drawPicture(painter, *specs)


class Figure:
    """Built from top to bottom, in pixels at 96 to the inch. The charts take the height that is left."""

    def __init__(self, usual_width: int, options: FigureOptions, margin: int = MARGIN) -> None:
        self._margin = margin
        self._options, self._scale = options, options.text_size / USUAL_FIGURE.text_size
        self._width = round(options.width * CENTIMETRE if options.width else usual_width * self._scale)
        self._stretch = self._width / usual_width
        self._bottom = float(self._margin)
        self._texts: list[tuple[QRectF, QFont, str, str]] = []
        self._charts: list[tuple[Chart, QRectF]] = []

    @classmethod
    def of_page(cls, view: View, charts: Sequence[Chart], options: FigureOptions = USUAL_FIGURE) -> "Figure":
        figure, experiment = cls(PAGE_WIDTH, options), view.experiment
        if options.caption is None:
            figure.add_text(experiment.title, 10, LIGHT.accent, bold=True)
            figure.add_text(view.headline, 13, bold=True)
            figure.add_text(view.detail, 10, LIGHT.muted)
            figure.add_text(view.caption, 10)
        top = figure._bottom
        if options.caption is None:
            for table in filter(None, (view.table, view.second_table)):
                figure.add_table(table)
            figure.add_text(view.footnote, 10, LIGHT.muted)
        figure.add_footer(view)
        figure.insert_charts(charts, top, PLOT_HEIGHT * (2 if len(charts) > 2 else 1.3))
        return figure

    @classmethod
    def of_chart(cls, view: View | None, chart: Chart, options: FigureOptions = USUAL_FIGURE) -> "Figure":
        figure = cls(PLOT_WIDTH, options, margin=0)  # a chart has a little room of its own
        if view:
            figure.add_footer(view)
        figure.insert_charts([chart], 0, PLOT_HEIGHT)
        return figure

    @property
    def centimetres(self) -> tuple[float, float]:
        return self._area().width() / CENTIMETRE, self._area().height() / CENTIMETRE

    def names(self) -> list[str]:
        """Of its curves and other marks."""
        labels = (mark.label for chart, _ in self._charts for mark in chart.marks if not is_cursor(mark))
        return list(dict.fromkeys(filter(None, labels)))

    @property
    def is_one_plot(self) -> bool:
        return len(self._charts) == 1

    def add_footer(self, view: View) -> None:
        """The data's credit stays when the parameters go."""
        self.add_text(self._options.caption or "", 10)
        unfinished = when(view.progress < 1, f" Drawn before the end, at {view.status}.")
        parameters = when(self._options.parameters, view.parameters)
        self.add_text(f"{parameters}{unfinished} {view.experiment.credit}".strip(), 8.5, LIGHT.muted)

    def add_text(self, text: str, points: float, colour: str = LIGHT.text, bold: bool = False) -> None:
        if text:
            left = max(self._margin, GAP)
            height = self._write(text, left, self._width - 2 * left, self._font(points, bold), colour)
            self._bottom += height + 5

    def add_table(self, table: Table) -> None:
        rows = [
            tuple(shortened(title, LONGEST_CELL // 4) for title in table.columns),
            *(
                tuple(shortened(cell_text(cell), LONGEST_CELL) for cell in row)
                for row in table.rows[:TABLE_ROWS]
            ),
        ]
        width_of = QFontMetricsF(self._font(9, bold=True)).horizontalAdvance
        widths = [
            min(max(map(width_of, column)), 420 * self._scale) + 24 for column in zip(*rows, strict=True)
        ]
        widths = [
            width * min((self._width - self._margin) / sum(widths), 1) for width in widths
        ]  # cells wrap
        lefts = [self._margin + sum(widths[:i]) for i in range(len(widths))]
        for index, row in enumerate(rows):
            placed, font = zip(row, lefts, widths, strict=True), self._font(9, bold=index == 0)
            self._bottom += max(self._write(*cell, font, LIGHT.text) for cell in placed) + 2
        self._bottom += 8

    def insert_charts(self, charts: Sequence[Chart], top: float, usual_height: float) -> None:
        """The texts from `top` on move down. Hidden marks are left out, with their labels."""
        width, places = self._width - self._margin, cells(charts)
        least_width, least_height = (
            least * self._scale * SIDE / min((place[index] for place in places), default=SIDE)
            for least, index in zip(SMALLEST_PLOT, (3, 2), strict=True)
        )
        height, rest = max(usual_height * self._stretch, 1.5 * least_height), self._bottom + self._margin
        if self._options.height:
            height = self._options.height * CENTIMETRE - rest
        for name, size, least, more in (
            ("width", width, least_width, self._margin),
            ("height", height, least_height, rest),
        ):
            if size < least:
                needed = math.ceil(10 * (least + more + 1) / CENTIMETRE) / 10
                message = f"The plots do not fit. Give a {name} of {needed:g} cm or more, or smaller text."
                raise InputError(message, name, "text_size")
        for chart, (row, column, rows, columns) in zip(charts, places, strict=True):
            area = QRectF(
                column * width / SIDE, row * height / SIDE, columns * width / SIDE, rows * height / SIDE
            )
            self._charts.append(
                (self._options.applied(chart, len(charts) == 1), area.translated(self._margin / 2, top))
            )
        for area, *_ in self._texts:
            area.translate(0, (height + GAP) * (area.top() >= top))
        self._bottom += height + GAP

    def image(self, sharpness: int = SHARPNESS) -> QImage:
        image = QImage((self._area().size() * sharpness).toSize(), QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(sharpness)
        with QPainter(image) as painter:
            self._paint(painter)
        dots = round(100 * CENTIMETRE * sharpness)  # so that a document places it at its size
        image.setDotsPerMeterX(dots)
        image.setDotsPerMeterY(dots)
        return image

    def preview(self, room: QSize) -> QImage:
        size = self._area().size().toSize().scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        image = QImage(size, QImage.Format.Format_RGB32)
        image.fill(QColor("white"))
        with QPainter(image) as painter:
            self.draw_within(painter, QRectF(image.rect()))
        return image

    def draw_within(self, painter: QPainter, room: QRectF) -> None:
        scale = min(room.width() / self._width, room.height() / self._area().height())
        painter.save()
        painter.translate(room.topLeft())
        painter.scale(scale, scale)
        self._paint(painter)
        painter.restore()

    def png(self, sharpness: int = SHARPNESS) -> bytes:
        buffer = QBuffer()
        self.image(sharpness).save(buffer, "PNG")  # type: ignore[call-overload]
        return bytes(buffer.data().data())

    def svg(self) -> bytes:
        area, buffer = self._area(), QBuffer()
        drawing = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default version cannot clip
        drawing.setOutputDevice(buffer)
        drawing.setResolution(96)
        drawing.setSize(area.size().toSize())
        drawing.setViewBox(area)
        drawing.setTitle(self._charts[0][0].title or self._charts[0][0].y.title)
        with QPainter(drawing) as painter:
            self._paint(painter)
        content = NOT_XML.sub(b" ", bytes(buffer.data().data()))
        return re.sub(rb'(font-family="[^"]*)', rb"\1, sans-serif", content)

    def pdf(self) -> bytes:
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        document = QPdfWriter(buffer)
        document.setResolution(96)
        size, exactly = QSizeF(self._area().size()) * 72 / 96, QPageSize.SizeMatchPolicy.ExactMatch
        document.setPageSize(QPageSize(size, QPageSize.Unit.Point, "", exactly))
        document.setPageMargins(QMarginsF())
        with QPainter(document) as painter:
            self._paint(painter)
        return bytes(buffer.data().data())

    def save(self, path: Path) -> None:
        suffix = check_suffix(path)
        content = self.png() if suffix == ".png" else self.svg() if suffix == ".svg" else self.pdf()
        with writing.replacing(path) as scratch:
            scratch.write_bytes(content)

    def _write(self, text: str, left: float, width: float, font: QFont, colour: str) -> float:
        height = QFontMetricsF(font).boundingRect(QRectF(0, 0, width - 8, 1e4), _WRAP, text).height()
        self._texts.append((QRectF(left, self._bottom, width, 2 * height), font, colour, text))
        return height

    def _area(self) -> QRectF:
        return QRectF(0, 0, self._width, round(self._bottom + self._margin - GAP))

    def _paint(self, painter: QPainter) -> None:
        view, items = pg.GraphicsView(), []  # never shown, but an axis draws nothing without a view
        try:
            for chart, area in self._charts:
                items.append(item := ChartItem(LIGHT, self._font(10), axis=_ExportedAxis))
                view.addItem(item)
                item.setGeometry(area)
                item.set_chart(chart)
            painter.fillRect(self._area(), QColor("white"))
            view.scene().render(painter, self._area(), self._area())
            for area, font, colour, text in self._texts:
                painter.setFont(font)
                painter.setPen(QColor(colour))
                painter.drawText(area, _WRAP, text)
        finally:
            shiboken6.delete(view)  # the garbage collector might do it while Qt walks over all widgets

    def _font(self, points: float, bold: bool = False) -> QFont:
        return figure_font(self._scale * points, bold)


def figure_font(points: float, bold: bool = False) -> QFont:
    font = QFont(QFontInfo(QApplication.font()).family())  # the real family: SVG viewers know no aliases
    font.setPixelSize(round(points * 96 / 72))
    font.setWeight(QFont.Weight.DemiBold if bold else QFont.Weight.Normal)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


def check_suffix(path: Path) -> str:
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{path.name} names no kind of figure. End the name in .png, .svg or .pdf.")
    return path.suffix.lower()
