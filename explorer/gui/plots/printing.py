"""Text and pages for whatever is exported. Sizes are in pixels, at 96 to the inch."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QFontInfo,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
)
from PySide6.QtWidgets import QApplication

from explorer.common import writing
from explorer.gui.theme import LIGHT


def figure_font(points: float) -> QFont:
    font = QFont(QFontInfo(QApplication.font()).family())  # the real family: SVG viewers know no aliases
    font.setPixelSize(pixels(points))
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return font


def pixels(points: float) -> int:
    return round(points * 96 / 72)


def typeset(html: str, width: float, points: float, style: str = "") -> QTextDocument:
    text = QTextDocument()
    text.setDefaultFont(figure_font(points))
    text.setDefaultStyleSheet(style)
    text.setUseDesignMetrics(True)
    text.setHtml(html)
    text.setTextWidth(width)
    return text


def draw_text(painter: QPainter, text: QTextDocument, top: float = 0, part: QRectF | None = None) -> None:
    """In dark ink, whatever the theme."""
    context, palette = QAbstractTextDocumentLayout.PaintContext(), QPalette()
    palette.setColor(QPalette.ColorRole.Text, QColor(LIGHT.text))
    context.palette = palette
    painter.save()
    painter.translate(0, top)
    if part:
        context.clip = part
        painter.setClipRect(part)
    text.documentLayout().draw(painter, context)
    painter.restore()


@contextmanager
def writing_pdf(path: Path, size: QPageSize, title: str) -> Iterator[tuple[QPdfWriter, QPainter]]:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    document = QPdfWriter(buffer)
    document.setResolution(96)
    document.setPageSize(size)
    document.setPageMargins(QMarginsF())
    document.setTitle(title)
    with QPainter(document) as painter:
        yield document, painter
    writing.write_bytes(path, bytes(buffer.data().data()))
