"""Whether a row looks like a header or like data, from the rows below it. None where it cannot be told."""

import re
from itertools import pairwise
from typing import Any

from explorer.tables.formats.grid import Row
from explorer.tables.labels import MISSING_CODE, is_total
from explorer.tables.layout.columns import COUNT_HINT
from explorer.tables.numbers import is_number, parse

YEAR = re.compile(r"(19|20)\d\d")


def is_header(row: Row, below: list[Row], numeric: set[int]) -> bool | None:
    """`numeric` are the columns that hold numbers further down. The first sign that applies decides."""
    words = [column for column in row.filled if not is_number(row.cells[column])]
    numbers = [column for column in row.filled if is_number(row.cells[column])]
    over_numbers = [column for column in words if column in numeric]
    # Joined files repeat their header, which is still not data.
    is_rare = sum(other.cells == row.cells for other in below) <= len(below) / 20
    could_recur = len(words) > 1 or (len(row.cells) == 1 and is_rare)
    if could_recur and not all(MISSING_CODE.fullmatch(row.cells[column]) for column in over_numbers):
        below = [other for other in below if other.cells != row.cells]
    like_data = {column for column in words if _is_like_its_column(row, column, below)}

    if any(column not in like_data or COUNT_HINT.search(row.cells[column]) for column in over_numbers):
        return True  # a name over numbers
    if not numbers:
        return len(like_data) < len(words) / 2
    if like_data:
        return False
    if any(column not in numeric for column in numbers):
        return not recurs(row, below)  # a number over words
    if below and not row.cell(0) and all(other.cell(0) for other in below[:-1]):
        return True  # the empty corner of a cross-table
    has_one_name = sum(not is_total(row.cells[column]) for column in words) == 1
    return has_one_name and _are_column_labels([row.cells[column] for column in numbers])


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


def is_header_of_sizes(row: Row, below: list[Row]) -> bool | None:
    """pandas calls an unnamed column 0, as in "species,0". Its groups are sorted, and none is empty."""
    *names, zero = row.cells[: row.filled[-1] + 1]
    below = [other for other in below if not is_total(other.cell(0))]
    sizes = [parse(other.cell(len(names)), ".") or 0 for other in below]
    if parse(zero, ".") != 0 or not sizes or not all(size >= 1 for size in sizes):
        return False
    for column, name in enumerate(names):
        if len(name) < 2 or is_number(name) or _is_like_its_column(row, column, below):
            return False
    orders: tuple[list[Any], ...] = [other.cell(0) for other in below], [-size for size in sizes]
    return bool(names) and (any(order == sorted(order) for order in orders) or None)


def recurs(row: Row, below: list[Row]) -> bool:
    return any(_is_like_its_column(row, column, below) for column in row.filled)


def _is_like_its_column(row: Row, column: int, below: list[Row]) -> bool:
    """Whether a cell recurs below, or is a code like the others, as "c17" is like "c4"."""
    cell, others = row.cells[column], [other.cell(column) for other in below]
    if cell in others:
        return True
    form = re.sub(r"\d+", "0", cell)
    return "0" in form and sum(re.sub(r"\d+", "0", other) == form for other in others) > len(others) / 2
