"""A lesson as a PDF: a page for each scene, and the answers at the end."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import (
    QPageSize,
    QPainter,
    QPdfWriter,
)

from explorer.charts.figure_options import FigureOptions
from explorer.common.markup import from_markdown
from explorer.common.settings import settings_of
from explorer.common.table import tag
from explorer.common.words import when
from explorer.export.scene_frames import as_shown, final_view
from explorer.gui.plots.figure import CENTIMETRE, Figure
from explorer.gui.plots.printing import draw_text, typeset, writing_pdf
from explorer.gui.theme import LIGHT
from explorer.simulation import Cache
from explorer.workspace.lessons import Lesson, Scene

MARGIN = 48  # pixels, at 96 to the inch
TEXT_SIZES = 11, 10, 9, 8, 7, 6  # points; the largest that fits is taken
FIGURE = FigureOptions(width=18.4, text_size=8.5)
_, TALLEST = settings_of(FigureOptions)["height"].limits or (0, 0)
STRETCH = 1.4  # of a figure's usual height, to suit an upright page


def write_handout(lesson: Lesson, path: Path, cache: Cache) -> Iterator[float]:
    """Yields the share that is done."""
    answers = []
    with writing_pdf(path, QPageSize(QPageSize.PageSizeId.A4), lesson.title) as (document, painter):
        room = QSizeF(document.width() - 2 * MARGIN, document.height() - 2 * MARGIN)
        painter.translate(MARGIN, MARGIN)
        for number, scene in enumerate(lesson.scenes, 1):
            if number > 1:
                document.newPage()
            heading = scene.heading(number)
            top = f'<p style="color: {LIGHT.muted}">{tag("span", lesson.title)}</p>{tag("h2", heading)}'
            hidden = _draw_scene(painter, room, top, scene, cache)
            if hidden or scene.answer:
                kept_back = when(hidden, tag("p", hidden)) + from_markdown(scene.answer)
                answers.append(tag("h3", heading) + kept_back)
            yield number / len(lesson.scenes)
        if answers:
            _draw_pages(painter, document, room, tag("h2", "Answers") + "".join(answers))


def _draw_scene(painter: QPainter, room: QSizeF, top: str, scene: Scene, cache: Cache) -> str:
    """Gives the sentences that it keeps back for the answer."""
    most = room.height() / (2 if scene.work else 1)
    for points in TEXT_SIZES:
        text = typeset(top + from_markdown(scene.text), room.width(), points)
        if text.size().height() <= most:
            break
    used = min(text.size().height(), most)
    painter.save()
    painter.scale(used / text.size().height(), used / text.size().height())
    draw_text(painter, text)
    painter.restore()
    if scene.work is None:
        return ""
    view, charts = as_shown(scene, final_view(scene.work, cache))
    hidden = when(scene.hides_headline, f"{view.headline} {view.detail}".strip())
    view = replace(view, experiment=replace(view.experiment, title=""))
    view = replace(view, headline="", detail="") if hidden else view
    usual = Figure.of_page(view, charts, FIGURE).centimetres[1]
    height = max(usual, min(STRETCH * usual, (room.height() - used) / CENTIMETRE))
    figure = Figure.of_page(view, charts, replace(FIGURE, height=min(height + 0.1, TALLEST)))
    figure.draw_within(painter, QRectF(-12, used, room.width() + 24, room.height() - used))
    return hidden


def _draw_pages(painter: QPainter, document: QPdfWriter, room: QSizeF, html: str) -> None:
    text = typeset(html, room.width(), TEXT_SIZES[0])
    text.setPageSize(room)
    for page in range(text.pageCount()):
        document.newPage()
        top = page * room.height()
        draw_text(painter, text, -top, QRectF(0, top, room.width(), room.height()))
