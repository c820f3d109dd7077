"""Typesets an algorithm's steps."""

from html import escape

from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QPainter, QTextDocument

from explorer.charts.chart import Entry, Listing
from explorer.common.markup import typeset
from explorer.gui.theme import Theme

# In the order of preference: whether the other steps keep their formulas, and the type's size.
FORMS = ((True, 1.1), (True, 1), (False, 1.1), (False, 1), (False, 0.9), (False, 0.8), (False, 0.7))
STATEMENT_FORMS = tuple((True, size) for size in (1.3, 1.2, 1.1, 1, 0.9, 0.8, 0.7))


def paint(painter: QPainter, theme: Theme, frame: QRectF, listing: Listing) -> None:
    document, font = QTextDocument(), QFont(painter.font())
    document.setDocumentMargin(0)
    document.setTextWidth(frame.width())
    for is_full, size in STATEMENT_FORMS if listing.current is None else FORMS:
        font.setPixelSize(round(size * painter.font().pixelSize()))
        document.setDefaultFont(font)
        rows = (
            _row(entry, -1 if listing.current is None else index - listing.current, is_full, theme)
            for index, entry in enumerate(listing.entries)
        )
        document.setHtml(f'<table width="100%" cellspacing="0" cellpadding="3">{"".join(rows)}</table>')
        if document.size().height() <= frame.height():
            break
    painter.save()
    painter.translate(frame.topLeft())
    document.drawContents(painter)
    painter.restore()


def _row(entry: Entry, ahead: int, is_full: bool, theme: Theme) -> str:
    is_current = ahead == 0
    parts = [f"<b>{escape(entry.text)}</b>" if is_current else escape(entry.text)]
    if entry.formula and (is_current or is_full):
        parts.append(f'<span style="font-family: serif">{typeset(entry.formula)}</span>')
    if is_current and entry.values:
        parts.append(
            f'<span style="color: {theme.accent}; font-family: serif">{typeset(entry.values)}</span>'
        )
    if is_current and entry.departure:
        parts.append(f'<span style="color: {theme.error}">† {escape(entry.departure)}</span>')
    lit, colour = f' bgcolor="{theme.tint}"' * is_current, theme.muted if ahead > 0 else theme.text
    name = escape(entry.place) + " †" * bool(entry.departure)
    place = f'<td style="color: {theme.muted}; white-space: pre">{name} </td>'
    return f'<tr{lit}>{place}<td width="100%" style="color: {colour}">{"<br>".join(parts)}</td></tr>'
