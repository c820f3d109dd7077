"""Find the header under any title lines, or find that there is none.

The `RULES` are tried in order. Each gives a header, raises a refusal, or gives None to pass to the next.
"""

from collections import Counter
from contextlib import closing
from dataclasses import dataclass, replace
from functools import cached_property

from explorer.common import InputError
from explorer.common.labels import fold
from explorer.common.words import counted, quoted
from explorer.tables.formats.grid import Grid, Header, Row
from explorer.tables.layout.columns import COUNT_NAME, Column, describe_columns, mostly_numbers
from explorer.tables.layout.header_signs import is_header, is_header_of_sizes, recurs
from explorer.tables.layout.headings import (
    is_second_heading,
    lacks_corner,
    plain_headings,
    spans_all,
    stacked_header,
    survey_header,
)
from explorer.tables.numbers import is_number
from explorer.tables.source import ReadOptions

HEAD_ROWS = 1000  # every guess is made from these: enough to see labels repeat, and quick to parse
HEAD_CELLS = 50_000  # cuts the head of a wide file short
FEWEST_HEAD_ROWS = 40  # reaches past the most title rows
MOST_TITLE_ROWS = 30  # a generous guess at an export's preamble


@dataclass
class _Head:
    """A source's first rows, and what the rules ask of them."""

    grid: Grid
    rows: list[Row]

    @cached_property
    def start(self) -> int:
        """The first row that is as wide as the table."""
        return _first_full_row(self.rows)

    @cached_property
    def numeric(self) -> set[int]:
        """The columns that hold numbers."""
        later = self.rows[(self.start + len(self.rows)) // 2 :]
        width = max(len(row.cells) for row in later)
        return {column for column in range(width) if mostly_numbers([row.cell(column) for row in later])}

    @cached_property
    def top(self) -> int:
        """The table's first row, which is its header or data."""
        return _past_details(self.rows, self.start, self.numeric)

    @cached_property
    def top_is_header(self) -> bool | None:
        return _has_names(self.rows[self.top], self.grid.options) or self.is_header(self.top)

    def is_header(self, index: int) -> bool | None:
        return is_header(self.rows[index], self.rows[index + 1 :], self.numeric)

    def adjoining_above(self, index: int) -> Row | None:
        is_adjoining = index > 0 and self.rows[index - 1].line == self.rows[index].line - 1
        return self.rows[index - 1] if is_adjoining else None


def _survey_headings(head: _Head) -> Header | None:
    if head.grid.fixed_header or head.grid.options.header not in (None, head.rows[0].line):
        return None
    return survey_header(head.rows)


def _chosen_line(head: _Head) -> Header | None:
    line = head.grid.fixed_header or head.grid.options.header
    if not line:
        return _no_header(head, head.start) if line == 0 else None
    for index, row in enumerate(head.rows):
        if row.line == line:
            return _header_at(head, index)
    message = "it is blank or past the end. Choose the header line, or 0 for none."
    raise head.grid.refusal(message, "header", line=line)


def _stacked_headings(head: _Head) -> Header | None:
    for top, row in enumerate(head.rows[:MOST_TITLE_ROWS]):
        if stacked := stacked_header(head.rows[top:]):
            return replace(stacked, skipped=stacked.skipped + top)
        is_data = sum(map(is_number, row.cells[1:])) > 1
        if top >= head.start and (is_data or _heads_next_row(head.rows[top : top + 2])):
            break
    return None


def _labels_over_one_row(head: _Head) -> Header | None:
    if head.grid.options.shape == "one-row" and len(head.rows) > 1:
        return _header_at(head, min(head.start, len(head.rows) - 2))
    return None


def _other_row_with_chosen_names(head: _Head) -> Header | None:
    if _has_names(head.rows[head.top], head.grid.options):
        return None
    for index, row in enumerate(head.rows[:MOST_TITLE_ROWS]):
        if _has_names(row, head.grid.options):
            return _header_at(head, index) if head.is_header(index) else None
    return None


def _short_row_above(head: _Head) -> Header | None:
    """A header that is too short for its rows is R's, or else better refused than skipped."""
    above = head.adjoining_above(head.top)
    if above is None:
        return None
    is_sure = head.top_is_header and not _are_names_of_columns(head, above)
    if head.top_is_header is False or (not is_sure and len(above.filled) > 1):
        return _header_at(head, head.top - 1)
    return None


def _top_row(head: _Head) -> Header | None:
    if head.top_is_header is False:
        return None
    return _header_at(head, head.top, in_doubt=head.top_is_header is None)


def _top_row_of_group_sizes(head: _Head) -> Header | None:
    row = head.rows[head.top]
    is_evident = is_header_of_sizes(row, head.rows[head.top + 1 :])
    if is_evident is False:
        return None
    if is_evident:
        cause = f"took line {row.line}, which ends in 0, for the header."
        head.grid.note(
            f"{cause} If it is a label with no rows, choose the header line 0, for none.", "header"
        )
    return _header_at(head, head.top, in_doubt=is_evident is None)


RULES = (
    _survey_headings,
    _chosen_line,
    _stacked_headings,
    _labels_over_one_row,
    _other_row_with_chosen_names,
    _short_row_above,
    _top_row,
    _top_row_of_group_sizes,
)


def find_header(grid: Grid, rows: list[Row]) -> Header:
    head = _Head(grid, rows)
    for rule in RULES:
        if header := rule(head):
            return header
    return _no_header(head, head.top)


def _heads_next_row(rows: list[Row]) -> bool:
    """Under a name for each column, one word across the row is their unit, and no level of headings."""
    names = rows[0].cells[1:]
    is_named = all(names) and len(set(names)) == len(names)
    return is_named and rows[-1].line == rows[0].line + 1 and spans_all(rows[-1])


def _are_names_of_columns(head: _Head, row: Row) -> bool:
    """Whether a short line is R's header, and no title, though the counts under it could be column labels."""
    grid, body = head.grid, head.rows[head.top :]
    is_counts = bool(head.numeric) and all(is_number(body[0].cell(column)) for column in head.numeric)
    return is_counts and (grid.starts_with_quote or len(row.cells) > 2) and lacks_corner(grid, row, body)


def _header_at(head: _Head, index: int, in_doubt: bool = False) -> Header:
    grid, row, body = head.grid, head.rows[index], head.rows[index + 1 :]
    headings = plain_headings(body)
    is_open = not (headings or grid.fixed_header or grid.options.header)
    is_heading = is_open and bool(body) and is_second_heading(body[0], body[1:])
    if is_heading is None:
        cure = f"Choose the header line {body[0].line} if it is a heading, or {row.line} if it is data."
        raise grid.refusal(f"it has words over numbers. {cure}", "header", line=body[0].line)
    if is_heading:
        first_cell = quoted(body[0].cells[body[0].filled[0]])
        cause = f"skipped line {body[0].line}, {first_cell}, as a second heading."
        grid.note(f"{cause} If it is data, choose the header line {row.line}.", "header")
        headings = 1
    body = body[headings:]
    cells = ["", *row.cells] if lacks_corner(grid, row, body) else row.cells
    return Header(row.line, cells, body, index + headings, in_doubt, head.adjoining_above(index))


def _no_header(head: _Head, start: int) -> Header:
    return Header(0, [""] * len(head.rows[start].cells), head.rows[start:], start)


def _first_full_row(head: list[Row]) -> int:
    """Titles stop short of the last column that most rows reach, or fill one cell of several."""
    reaches = Counter(max(row.filled, default=0) for row in head)
    reach = max(reaches, key=lambda column: (reaches[column], column))
    several = sum(len(row.filled) > 1 for row in head) > len(head) / 2
    for index, row in enumerate(head[:MOST_TITLE_ROWS]):
        is_series_name = len(row.cells) == 2 and row.filled == [1]  # pandas writes ",count"
        full = row.filled[-1] >= reach and (len(row.filled) > several or is_series_name)
        if full and not (row.cell(0).startswith("# ") and not head[-1].cell(0).startswith("#")):
            return index
    return 0


def _past_details(head: list[Row], start: int, numeric: set[int]) -> int:
    """Skip rows as wide as the table that are not its header: export details, or names of column groups."""
    best = start
    for index in range(start + 1, min(len(head) - 1, MOST_TITLE_ROWS)):
        if any(map(COUNT_NAME.fullmatch, head[best].cells)):
            break
        row, below = head[index], head[index + 1 :]
        names_numbers = all(row.cell(column) and not is_number(row.cell(column)) for column in numeric)
        is_likelier = (
            names_numbers and not spans_all(row) and _outranks(row, head[best:index], below, numeric)
        )
        if is_likelier and is_header(row, below, numeric):
            best = index
    return best


def _outranks(row: Row, above: list[Row], below: list[Row], numeric: set[int]) -> bool:
    """Whether a row is a likelier header than the first of those above it."""
    after_gap = row.line > above[-1].line + 1
    if not numeric:
        return after_gap and _repeats(below) and not any(recurs(each, below) for each in (*above, row))
    if any(map(COUNT_NAME.fullmatch, row.cells)):
        return True
    is_fuller = len(set(row.cells) - {""}) > len(set(above[0].cells) - {""})
    return (after_gap or is_fuller) and not any(is_number(each.cell(max(numeric))) for each in above)


def _has_names(row: Row, options: ReadOptions) -> bool:
    names = {fold(name) for name in (*options.columns, options.count_column, options.group_column) if name}
    names -= {str(position) for position in range(1, len(row.cells) + 1)}
    return bool(names) and names <= set(map(fold, row.cells))


def _repeats(rows: list[Row]) -> bool:
    cells = [row.cell(column) for row in rows for column in row.filled]
    return len(set(cells)) <= len(cells) * 0.75


def read_head(grid: Grid, *, forgiving: bool = False) -> list[Row]:
    """The first rows. If `forgiving`, a fault in the file only cuts them short."""
    head: list[Row] = []
    size = cells = 0
    try:
        with closing(grid.rows()) as rows:
            for row in rows:
                if not grid.fixed_header and row.line < (grid.options.header or 0):
                    head.clear()  # of the lines over a chosen header, only the last matters
                head.append(row)
                if row.line > (grid.options.header or 0):
                    size, cells = size + 1, cells + len(row.cells)
                if size >= HEAD_ROWS or (cells >= HEAD_CELLS and size >= FEWEST_HEAD_ROWS):
                    break
    except InputError:
        if not (forgiving and head):
            raise
    if not head:
        raise grid.refusal("there are no cells in it. Save or export the data again.")
    return head


def settled_header(grid: Grid) -> tuple[Header, list[Column]]:
    """The header and columns, with the faults of the head refused before anything is guessed from it."""
    header, chosen_line = find_header(grid, read_head(grid)), grid.options.header
    if not header.body and grid.fixed_header:
        raise grid.refusal("there are no rows in it. Save or export the data again.")
    if not header.body:
        message = "there are no rows under the header. If it is data, choose the header line 0, for none."
        raise grid.refusal(message, "header")
    for row in header.body:
        grid.check_width(row, header)
    if header.in_doubt:
        message = f"it could be the header or data. Choose the header line {header.line}, or 0 for none."
        raise grid.refusal(message, "header", line=header.line)
    columns = describe_columns(header)
    if header.skipped and not chosen_line:
        skipped = counted(header.skipped, "line")
        grid.note(f"skipped {skipped} of titles, headings or rules above the data.", severity="routine")
    if columns and columns[0].numbers_rows and header.line and not columns[0].is_short:
        grid.note("the first column has no name, and seems to number the rows.", severity="routine")
    if chosen_line is None and not header.line:
        grid.note("found no header. If the first line is one, choose it as the header line.", "header")
    elif chosen_line is None and not grid.fixed_header and not any(c.is_numeric for c in columns):
        cure = "If it is data, choose the header line 0, for none."
        grid.note(f"took line {header.line} for the header. {cure}", "header", severity="routine")
    return header, columns
