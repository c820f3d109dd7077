"""Figures on white, whatever the theme: PNG, SVG and PDF."""

import math
import re
from collections.abc import Sequence
from html import escape
from pathlib import Path
from typing import Any

import pyqtgraph as pg
import shiboken6
from PySide6.QtCore import QBuffer, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPageSize, QPainter
from PySide6.QtSvg import QSvgGenerator

from explorer.charts.chart import Chart, is_cursor
from explorer.charts.figure_options import USUAL_FIGURE, FigureOptions
from explorer.common import InputError, writing
from explorer.common.table import Table, cell_text
from explorer.common.words import shortened, when
from explorer.gui.plots.chart_grid import SIDE, cells
from explorer.gui.plots.chart_item import ChartItem
from explorer.gui.plots.printing import draw_text, figure_font, pixels, typeset, writing_pdf
from explorer.gui.theme import LIGHT
from explorer.sections.view import View

KINDS = "PNG image (*.png);;SVG drawing (*.svg);;PDF (*.pdf)"
PAGE_WIDTH, PLOT_WIDTH, PLOT_HEIGHT = 1120, 580, 330
PAGE_MARGIN = 8  # a single plot has none, since a chart has a little room of its own
SHARPNESS = 2
CENTIMETRE = 96 / 2.54
SMALLEST_PLOT = 150, 110  # at the usual text size; in less, the axes leave no room for the marks
TABLE_ROWS, LONGEST_CELL = 12, 100
GROUP_WIDTH, GROUPS_ON_A_PAGE = 0.53, 4  # a group's three columns take so many cm for each point of type
NOT_XML = re.compile(rb"[\x00-\x08\x0b\x0c\x0e-\x1f]|\xef\xbf[\xbe\xbf]")  # Qt writes them as they are
STYLE = """
p { margin: 0 4px 3px 4px; white-space: pre-wrap }
table { margin: 0 0 6px 2px } th, td { text-align: left; padding-right: 20px }
"""


class _ExportedAxis(pg.AxisItem):
    def paint(self, painter: QPainter, *ignored: Any) -> None:
        """Directly: its usual QPicture is scaled by the screen's resolution, and the marks are not."""
        if specs := self.generateDrawSpecs(painter):
            self.drawPicture(painter, *specs)


class Figure:
    """Charts between two blocks of HTML, which leave them the rest of the height."""

    def __init__(
        self, charts: Sequence[Chart], options: FigureOptions, above: str, below: str, is_page: bool
    ) -> None:
        self._options, self._scale = options, options.text_size / USUAL_FIGURE.text_size
        self._margin = margin = PAGE_MARGIN if is_page else 0
        usual_width = PAGE_WIDTH if is_page else PLOT_WIDTH
        usual_height = PLOT_HEIGHT * (2 if len(charts) > 2 else 1.3 if is_page else 1)
        whole_width = round(options.width * CENTIMETRE if options.width else usual_width * self._scale)
        width = whole_width - 2 * margin
        self._above, self._below = (
            typeset(html, width, 0.9 * options.text_size, STYLE) for html in (above, below)
        )
        top = margin + (self._above.size().height() if above else 0)
        rest = top + (self._below.size().height() if below else 0) + margin
        height = self._fitting_height(charts, width, usual_height * whole_width / usual_width, rest)
        self._area, self._charts_end = QRectF(0, 0, whole_width, round(height + rest)), top + height
        self._charts: list[tuple[Chart, QRectF]] = []
        across, down = width / SIDE, height / SIDE
        for chart, (row, column, rows, columns) in zip(charts, cells(charts), strict=True):
            area = QRectF(margin + column * across, top + row * down, columns * across, rows * down)
            self._charts.append((options.applied(chart, len(charts) == 1), area))

    @classmethod
    def of_page(cls, view: View, charts: Sequence[Chart], options: FigureOptions = USUAL_FIGURE) -> "Figure":
        above, below, points = "", "", options.text_size
        if options.caption is None:
            above = _paragraph(view.experiment.title, points, LIGHT.accent, 600)
            above += _paragraph(view.headline, 1.3 * points, LIGHT.text, 600)
            above += _paragraph(view.detail, points, LIGHT.muted) + _paragraph(view.caption, points)
            below = "".join(_table(table, options) for table in (view.table, view.second_table) if table)
            below += _paragraph(view.footnote, points, LIGHT.muted)
        return cls(charts, options, above, below + _footer(view, options), is_page=True)

    @classmethod
    def of_chart(cls, view: View | None, chart: Chart, options: FigureOptions = USUAL_FIGURE) -> "Figure":
        return cls([chart], options, "", _footer(view, options) if view else "", is_page=False)

    @property
    def centimetres(self) -> tuple[float, float]:
        return self._area.width() / CENTIMETRE, self._area.height() / CENTIMETRE

    def names(self) -> list[str]:
        """Of its curves and other marks."""
        labels = (mark.label for chart, _ in self._charts for mark in chart.marks if not is_cursor(mark))
        return list(dict.fromkeys(filter(None, labels)))

    @property
    def is_one_plot(self) -> bool:
        return len(self._charts) == 1

    def _fitting_height(self, charts: Sequence[Chart], width: float, usual: float, rest: float) -> float:
        """Of the charts, beside `rest` for the text. Refuses a size that leaves them too little."""
        places = cells(charts)
        rows = min((rows for _, _, rows, _ in places), default=SIDE)
        columns = min((columns for *_, columns in places), default=SIDE)
        least_width = SMALLEST_PLOT[0] * self._scale * SIDE / columns
        least_height = SMALLEST_PLOT[1] * self._scale * SIDE / rows
        chosen = self._options.height
        height = chosen * CENTIMETRE - rest if chosen else max(usual, 1.5 * least_height)
        if width < least_width:
            raise _too_small("width", least_width + 2 * self._margin)
        if height < least_height:
            raise _too_small("height", least_height + rest)
        return height

    def image(self, sharpness: int = SHARPNESS) -> QImage:
        image = QImage((self._area.size() * sharpness).toSize(), QImage.Format.Format_RGB32)
        image.setDevicePixelRatio(sharpness)
        with QPainter(image) as painter:
            self._paint(painter)
        dots = round(100 * CENTIMETRE * sharpness)  # so that a document places it at its size
        image.setDotsPerMeterX(dots)
        image.setDotsPerMeterY(dots)
        return image

    def preview(self, room: QSize) -> QImage:
        size = self._area.size().toSize().scaled(room, Qt.AspectRatioMode.KeepAspectRatio)
        image = QImage(size, QImage.Format.Format_RGB32)
        image.fill(QColor("white"))
        with QPainter(image) as painter:
            self.draw_within(painter, QRectF(image.rect()))
        return image

    def draw_within(self, painter: QPainter, room: QRectF) -> None:
        scale = min(room.width() / self._area.width(), room.height() / self._area.height())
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
        area, buffer = self._area, QBuffer()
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

    def save(self, path: Path) -> None:
        if (suffix := check_suffix(path)) != ".pdf":
            writing.write_bytes(path, self.png() if suffix == ".png" else self.svg())
            return
        exactly = QPageSize.SizeMatchPolicy.ExactMatch
        size = QPageSize(self._area.size() * 72 / 96, QPageSize.Unit.Point, "", exactly)
        with writing_pdf(path, size, "") as (_, painter):
            self._paint(painter)

    def _paint(self, painter: QPainter) -> None:
        view, items = pg.GraphicsView(), []  # never shown, but an axis draws nothing without a view
        try:
            for chart, area in self._charts:
                item = ChartItem(LIGHT, figure_font(self._options.text_size), axis=_ExportedAxis)
                items.append(item)
                view.addItem(item)
                item.setGeometry(area)
                item.set_chart(chart)
            painter.fillRect(self._area, QColor("white"))
            view.scene().render(painter, self._area, self._area)
            painter.save()
            painter.translate(self._margin, 0)
            draw_text(painter, self._above, self._margin)
            draw_text(painter, self._below, self._charts_end)
            painter.restore()
        finally:
            shiboken6.delete(view)  # the garbage collector might do it while Qt walks over all widgets


def _paragraph(text: str, points: float, colour: str = LIGHT.text, weight: int = 400) -> str:
    style = f"font-size: {pixels(points)}px; color: {colour}; font-weight: {weight}"
    return when(text, f'<p style="{style}">{escape(text)}</p>')


def _table(table: Table, options: FigureOptions) -> str:
    """A wide one goes in blocks under one another, each with the first column."""
    titles = tuple(shortened(title, LONGEST_CELL // 4) for title in table.columns)
    shown = [
        tuple(shortened(cell_text(cell), LONGEST_CELL) for cell in row) for row in table.rows[:TABLE_ROWS]
    ]
    rows = [*shown, *table.rows[TABLE_ROWS:]]  # the others are only counted
    groups = int(options.width / options.text_size / GROUP_WIDTH) - 1 if options.width else GROUPS_ON_A_PAGE
    step, blocks = 3 * max(groups, 2), []
    for start in range(1, len(titles), step):
        columns = slice(start, start + step)
        block = Table(titles[:1] + titles[columns], tuple(row[:1] + row[columns] for row in rows))
        blocks.append(block.html(TABLE_ROWS))
    return "".join(blocks)


def _footer(view: View, options: FigureOptions) -> str:
    """The data's credit stays when the parameters go."""
    unfinished = when(view.progress < 1, f" Drawn before the end, at {view.status}.")
    small_print = f"{when(options.parameters, view.parameters)}{unfinished} {view.experiment.credit}".strip()
    caption = _paragraph(options.caption or "", options.text_size)
    return caption + _paragraph(small_print, 0.85 * options.text_size, LIGHT.muted)


def _too_small(side: str, least: float) -> InputError:
    needed = math.ceil(10 * (least + 1) / CENTIMETRE) / 10
    message = f"The plots do not fit. Give a {side} of {needed:g} cm or more, or smaller text."
    return InputError(message, side, "text_size")


def check_suffix(path: Path) -> str:
    if path.suffix.lower() not in (".png", ".svg", ".pdf"):
        raise InputError(f"{path.name} names no kind of figure. End the name in .png, .svg or .pdf.")
    return path.suffix.lower()
