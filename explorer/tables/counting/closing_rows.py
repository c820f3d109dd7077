"""The totals, averages and footnotes under rows of observations, which have no sum to check them by."""

import re
from itertools import takewhile

from explorer.common.labels import clean
from explorer.common.words import listed
from explorer.tables.formats.grid import LAST_ROWS, Grid, Header, Row
from explorer.tables.labels import is_total
from explorer.tables.notation import is_amount

AVERAGE = re.compile(r"(average|avg|mean|median|mittelwert|moyenne):?", re.I)
FEWEST_FOOTNOTE_COLUMNS = 3  # of two, one is often empty


def closing_rows(grid: Grid, header: Header) -> list[Row]:
    """The last rows that are no observations. Known once the grid's tallies are exhausted."""
    last = [Row(0, list(map(clean, cells))) for cells in reversed(grid.last_rows)]
    data = header.body[: max(len(header.body) - LAST_ROWS, len(header.body) // 2)]
    if len(header.cells) == 1 or not data:
        return []
    rows = list(takewhile(lambda row: _closes(row, data, last), last))
    if rows:
        words = [_words(row)[0] for row in reversed(rows)]
        cure = "If such a row is an observation, move it up."
        grid.note(f"dropped what stands under the observations: {listed(words)}. {cure}")
    return rows


def _words(row: Row) -> list[str]:
    return [cell for cell in row.cells if cell and not is_amount(cell)]


def _closes(row: Row, data: list[Row], last: list[Row]) -> bool:
    words = _words(row)
    if len(words) != 1 or any(words[0] in other.cells for other in (*data, *last) if other is not row):
        return False
    if is_total(word := words[0]):
        return word.lower() != "all"
    if AVERAGE.fullmatch(word):  # in a full row, it is a rating
        return "" in row.cells
    if row.filled != [0] or len(row.cells) < FEWEST_FOOTNOTE_COLUMNS:
        return False
    # A footnote has more words than the labels over it, unlike the name of someone who gave no answers.
    return all(len(other.filled) > 1 and other.cell(0).count(" ") < word.count(" ") for other in data)
