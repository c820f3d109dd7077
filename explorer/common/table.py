"""A table of text and numbers, and its HTML. Every text in that is escaped."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape

from explorer.common.words import number, shortened, when


class Tenths(float):
    """Written with one decimal, so that a column of them lines up."""


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    rows: tuple[tuple[str | float, ...], ...]

    def text(self, most_rows: int) -> str:
        """In columns, with anything unprintable escaped."""
        lines = [[_printable(cell) for cell in row] for row in (self.columns, *self.rows[:most_rows])]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        texts = [
            "  ".join([first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]) for first, *rest in lines
        ]
        return "\n".join(texts) + when(self.rows[most_rows:], f"\n… and {len(self.rows) - most_rows:,} more")

    def html(self, most_rows: int) -> str:
        head = "".join(tag("th", title) for title in self.columns)
        cells = ("".join(tag("td", cell_text(cell)) for cell in row) for row in self.rows[:most_rows])
        more = tag("p", f"The first {most_rows} of {len(self.rows):,} rows.") if self.rows[most_rows:] else ""
        return f"<table><tr>{head}</tr>{''.join(f'<tr>{row}</tr>' for row in cells)}</table>{more}"


def cell_text(cell: str | float) -> str:
    if isinstance(cell, Tenths) and math.isfinite(cell):
        return f"{round(cell, 1) + 0:,.1f}".replace("-", "−")
    return cell if isinstance(cell, str) else f"{cell:,}" if isinstance(cell, int) else number(cell)


def _printable(cell: str | float) -> str:
    text = shortened(cell_text(cell), 40)
    return text if text.isprintable() else repr(text)


def tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def summary_html(lines: Sequence[str], tables: Sequence[Table], most_rows: int) -> str:
    """For a notebook. The first line is the heading."""
    paragraphs = "".join(tag("p", line) for line in lines[1:])
    return tag("h4", lines[0]) + paragraphs + "".join(table.html(most_rows) for table in tables)
