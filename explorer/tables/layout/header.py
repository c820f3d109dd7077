"""Find the header under any title lines, or find that there is none."""

import re
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from itertools import pairwise
from typing import Any

from explorer.common import InputError
from explorer.common.labels import fold
from explorer.common.words import counted, quoted
from explorer.tables.formats.grid import Grid, Header, Row
from explorer.tables.labels import MISSING_CODE, is_total
from explorer.tables.layout.columns import COUNT_HINT, COUNT_NAME, Column, describe_columns, mostly_numbers
from explorer.tables.layout.headings import (
    is_second_heading,
    lacks_corner,
    plain_headings,
    spans_all,
    stacked_header,
)
from explorer.tables.numbers import is_number, parse
from explorer.tables.source import ReadOptions

HEAD_ROWS = 1000  # every guess is made from these: enough to see labels repeat, and quick to parse
HEAD_CELLS = 50_000  # cuts the head of a wide file short
FEWEST_HEAD_ROWS = 40  # reaches past the most title rows
MOST_TITLE_ROWS = 30  # a generous guess at an export's preamble
YEAR = re.compile(r"(19|20)\d\d")


def find_header(grid: Grid, head: list[Row]) -> Header:
    line = grid.fixed_header or grid.options.header
    if line:
        index = next((index for index, row in enumerate(head) if row.line == line), None)
        if index is None:
            message = "it is blank or past the end. Choose the header line, or 0 for none."
            raise grid.refusal(message, "header", line=line)
        return _header_at(grid, head, index)
    start = _first_full_row(head)
    if line == 0:
        return _no_header(head, start)
    for top in range(min(len(head), MOST_TITLE_ROWS)):
        if stacked := stacked_header(head[top:]):
            return replace(stacked, skipped=stacked.skipped + top)
        if top >= start and sum(map(is_number, head[top].cells[1:])) > 1:
            break  # the data has begun
        if top >= start and _heads_next_row(head[top : top + 2]):
            break
    if grid.options.shape == "one-row" and len(head) > 1:
        return _header_at(grid, head, min(start, len(head) - 2))
    numeric = _numeric_columns(head[start:])
    index = _past_details(head, start, numeric)
    has_names = _has_names(head[index], grid.options)
    named = next((at for at, row in enumerate(head[:MOST_TITLE_ROWS]) if _has_names(row, grid.options)), None)
    if not has_names and named is not None and _is_header(head[named], head[named + 1 :], numeric):
        return _header_at(grid, head, named)
    is_header = has_names or _is_header(head[index], head[index + 1 :], numeric)
    adjoining = index > 0 and head[index - 1].line == head[index].line - 1
    if adjoining:
        above = head[index - 1]
        is_sure = is_header and not _are_names_of_columns(grid, above, head[index:], numeric)
        if is_header is False or (not is_sure and len(above.filled) > 1):
            # Too short for its rows: R's, or better refused than skipped.
            return _header_at(grid, head, index - 1)
    if is_header is False:
        is_header = _is_header_of_sizes(head[index], head[index + 1 :])
        if is_header:
            cause = f"took line {head[index].line}, which ends in 0, for the header."
            grid.note(f"{cause} If it is a label with no rows, choose the header line 0, for none.", "header")
    return _no_header(head, index) if is_header is False else _header_at(grid, head, index, is_header is None)


def _heads_next_row(rows: list[Row]) -> bool:
    """Under a name for each column, one word across the row is their unit, and no level of headings."""
    names = rows[0].cells[1:]
    is_named = all(names) and len(set(names)) == len(names)
    return is_named and rows[-1].line == rows[0].line + 1 and spans_all(rows[-1])


def _are_names_of_columns(grid: Grid, row: Row, body: list[Row], numeric: list[int]) -> bool:
    """Whether a short line is R's header, and no title, though the counts under it could be column labels."""
    is_counts = bool(numeric) and all(is_number(body[0].cell(column)) for column in numeric)
    return is_counts and (grid.starts_with_quote or len(row.cells) > 2) and lacks_corner(grid, row, body)


def _header_at(grid: Grid, head: list[Row], index: int, in_doubt: bool = False) -> Header:
    row, body = head[index], head[index + 1 :]
    headings = plain_headings(body)
    is_open = not (headings or grid.fixed_header or grid.options.header)
    if is_open and body and is_second_heading(body[0], body[1:]):
        cause = (
            f"skipped line {body[0].line}, {quoted(body[0].cells[body[0].filled[0]])}, as a second heading."
        )
        grid.note(f"{cause} If it is data, choose the header line {row.line}.", "header")
        headings = 1
    body = body[headings:]
    cells = ["", *row.cells] if lacks_corner(grid, row, body) else row.cells
    above = head[index - 1] if index and head[index - 1].line == row.line - 1 else None
    return Header(row.line, cells, body, index + headings, in_doubt, above)


def _is_header_of_sizes(row: Row, below: list[Row]) -> bool | None:
    """pandas calls an unnamed column 0, as in "species,0". Its groups are sorted, and none is empty."""
    *names, zero = row.cells[: row.filled[-1] + 1]
    below = [other for other in below if not is_total(other.cell(0))]
    sizes = [parse(other.cell(len(names)), ".") or 0 for other in below]
    if parse(zero, ".") != 0 or not sizes or not all(size >= 1 for size in sizes):
        return False
    for column, name in enumerate(names):
        if len(name) < 2 or is_number(name) or _is_like(name, [other.cell(column) for other in below]):
            return False
    orders: tuple[list[Any], ...] = [other.cell(0) for other in below], [-size for size in sizes]
    return bool(names) and (any(order == sorted(order) for order in orders) or None)


def _no_header(head: list[Row], start: int) -> Header:
    return Header(0, [""] * len(head[start].cells), head[start:], start)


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


def _numeric_columns(rows: list[Row]) -> list[int]:
    later = rows[len(rows) // 2 :]
    width = max(len(row.cells) for row in later)
    return [column for column in range(width) if mostly_numbers([row.cell(column) for row in later])]


def _past_details(head: list[Row], start: int, numeric: list[int]) -> int:
    """Skip rows as wide as the table that are not its header: export details, or names of column groups."""
    best = start
    for index in range(start + 1, min(len(head) - 1, MOST_TITLE_ROWS)):
        row, below = head[index], head[index + 1 :]
        after_gap = row.line > head[index - 1].line + 1
        if any(map(COUNT_NAME.fullmatch, head[best].cells)):
            break
        if any(map(is_number, (row.cell(column) for column in numeric))) or (not numeric and not after_gap):
            continue
        rows_with_numbers = sum(is_number(above.cell(c)) for above in head[best:index] for c in numeric[-1:])
        has_count_name = any(map(COUNT_NAME.fullmatch, row.cells))
        fuller = len(set(row.cells) - {""}) > len(set(head[best].cells) - {""})
        if numeric:
            likelier = has_count_name or (not rows_with_numbers and (after_gap or fuller))
        else:
            likelier = _repeats(below) and not any(_recurs(above, below) for above in head[best : index + 1])
        if (
            likelier
            and not spans_all(row)
            and all(map(row.cell, numeric))
            and _is_header(row, below, numeric)
        ):
            best = index
    return best


def _has_names(row: Row, options: ReadOptions) -> bool:
    names = {fold(name) for name in (*options.columns, options.count_column, options.group_column) if name}
    names -= {str(position) for position in range(1, len(row.cells) + 1)}
    return bool(names) and names <= set(map(fold, row.cells))


def _repeats(rows: list[Row]) -> bool:
    cells = [row.cell(column) for row in rows for column in row.filled]
    return len(set(cells)) <= len(cells) * 0.75


def _recurs(row: Row, below: list[Row]) -> bool:
    return any(_is_like(row.cells[c], [other.cell(c) for other in below]) for c in row.filled)


def _is_like(cell: str, column: Sequence[str]) -> bool:
    """Whether a cell recurs in its column, or is a code like the others, as "c17" is like "c4"."""
    if cell in column:
        return True
    form = re.sub(r"\d+", "0", cell)
    return "0" in form and sum(re.sub(r"\d+", "0", other) == form for other in column) > len(column) / 2


def _is_header(row: Row, below: list[Row], numeric: list[int]) -> bool | None:
    """None where it cannot be told."""
    words = [column for column in row.filled if not is_number(row.cells[column])]
    # Joined files repeat their header, which is still not data.
    if len(words) > 1 and any(c in numeric and not MISSING_CODE.fullmatch(row.cells[c]) for c in words):
        below = [other for other in below if other.cells != row.cells]
    like = [c for c in words if _is_like(row.cells[c], [other.cell(c) for other in below])]
    if any(c in numeric and (c not in like or COUNT_HINT.search(row.cells[c])) for c in words):
        return True
    numbers = [row.cells[column] for column in row.filled if column not in words]
    if not numbers:
        return len(like) < len(words) / 2
    if any(column not in numeric for column in row.filled if column not in words) and not like:
        return not _recurs(row, below)
    empty_corner = not row.cell(0) and all(other.cell(0) for other in below[:-1]) and bool(below)
    if empty_corner and not like:
        return True
    if like or len([column for column in words if not is_total(row.cells[column])]) != 1:
        return False
    return _are_column_labels(numbers)


def _are_column_labels(numbers: list[str]) -> bool | None:
    """For a row like "origin,1,2,3" or "name,2017", against a first row of counts like "red,52"."""
    years = all(map(YEAR.fullmatch, numbers))
    if len(numbers) == 1:
        return None if years else False
    if len(set(numbers)) < len(numbers):
        return False
    if not all(map(str.isdecimal, numbers)):
        return None
    steps = [int(after) - int(before) for before, after in pairwise(numbers)]
    evenly_spaced = len(set(steps)) == 1 and (len(steps) > 1 or abs(steps[0]) == 1)
    ordered = len(steps) > 3 and all(step > 0 for step in steps)
    return True if years or evenly_spaced or ordered else None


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
