"""The totals, averages and footnotes under rows of observations, which have no sum to check them by."""

import re
from dataclasses import replace
from itertools import takewhile

from explorer.common.labels import clean
from explorer.common.words import listed
from explorer.tables.counting.row_filter import passing_rows
from explorer.tables.formats.grid import LAST_ROWS, Grid, Header, Row
from explorer.tables.labels import MISSING_CODE, is_plain_summary, statistic_named
from explorer.tables.layout.columns import Column, describe_columns, look_like_ratings
from explorer.tables.notation import is_amount
from explorer.tables.numbers import is_fractional

WITH_VALUE = re.compile(r"(\D+?) ?[:= ] ?-?\d[\d.,]*%?")  # as in "Total: 21000"
FEWEST_FOOTNOTE_COLUMNS = 3  # of two, one is often empty


def closing_rows(grid: Grid, header: Header) -> list[Row]:
    """The last rows that pass any filter but are no observations. Known once the tallies are exhausted."""
    last = [Row(0, list(map(clean, cells))) for cells in reversed(grid.last_rows)]
    data = header.body[: max(len(header.body) - LAST_ROWS, len(header.body) // 2)]
    if not data:
        return []
    rows = list(takewhile(lambda row: _may_close(row, data, last), last))
    while rows and not _words(rows[-1]):  # in one column, a number belongs to the name over it
        rows.pop()
    # An everyday word such as "Max" needs a sign in its row, unless it is one of several summaries.
    is_alone = sum(bool(statistic_named(word)) for row in rows for word in _words(row)) < 2
    if rows and is_alone and not _is_evident(rows[-1], describe_columns(replace(header, body=data))):
        has_value_below = len(header.cells) == 1 and any(is_amount(row.cell(0)) for row in rows)
        rows = rows if has_value_below else list(takewhile(_words, rows[:-1]))
    words = [word for row in reversed(rows) for word in _words(row)]
    if len(rows) == LAST_ROWS:
        cause = f"it ends in {LAST_ROWS} or more rows that are no observations, such as {listed(words, 3)}"
        raise grid.refusal(f"{cause}. Delete them.")
    if rows:
        cure = "If such a row is an observation, move it up."
        grid.note(f"dropped what stands under the observations: {listed(words)}. {cure}")
    return passing_rows(grid, header, rows)


def _words(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell and not is_amount(cell) and not MISSING_CODE.fullmatch(cell)]


def _name(word: str) -> str:
    return valued[1] if (valued := WITH_VALUE.fullmatch(word)) else word


def _may_close(row: Row, data: list[Row], last: list[Row]) -> bool:
    if not (words := _words(row)):
        return len(row.cells) <= 1
    if len(words) > 1 or any(words[0] in other.cells for other in (*data, *last) if other is not row):
        return False
    if statistic_named(name := _name(words[0])):
        return name == words[0] or not any(name in map(_name, other.cells) for other in data)
    if row.filled != [0] or len(row.cells) < FEWEST_FOOTNOTE_COLUMNS:
        return False
    # A footnote has more words than the labels over it, unlike the name of someone who gave no answers.
    return all(len(other.filled) > 1 and other.cell(0).count(" ") < words[0].count(" ") for other in data)


def _is_evident(row: Row, columns: list[Column]) -> bool:
    word = _words(row)[0]
    if is_plain_summary(word) or not statistic_named(word):  # or it is a footnote, or comes with its value
        return True
    return any(_is_unlike(row.cell(column.index), column, len(row.filled) > 1) for column in columns)


def _is_unlike(cell: str, column: Column, has_numbers: bool) -> bool:
    """Whether the observations over a cell make it unlikely to be another."""
    if not cell:
        return has_numbers and "" not in column.cells
    if not is_amount(cell):
        return column.is_numeric and not MISSING_CODE.fullmatch(cell)
    is_only_fraction = is_fractional(cell) and not any(map(is_fractional, column.distinct))
    return is_only_fraction or (look_like_ratings([column]) and cell not in column.distinct)
