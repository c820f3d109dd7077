"""Subtotals and repeated headers among rows of observations, as joined files and reports have them."""

from __future__ import annotations

from collections.abc import Mapping

from explorer.common.words import counted, listed
from explorer.tables.arrow import pa, pc
from explorer.tables.formats.grid import Grid, Header
from explorer.tables.labels import is_plain_summary, summary_names
from explorer.tables.layout.columns import Column
from explorer.tables.layout.doubts import ask_if_data
from explorer.tables.numbers import is_number

MOST_OF_THE_ROWS = 0.1  # a judgement: a commoner "Total" is a brand or an answer


def suspects(grid: Grid, column: Column, cells: pa.Array | pa.ChunkedArray) -> set[str]:
    """Those of a column's cells that name a summary, or repeat its title."""
    words = cells.filter(pc.ascii_is_lower(pc.ascii_lower(cells)))  # those with a letter: far quicker to find
    found = set(filter(is_plain_summary, summary_names(words.unique())))
    could_recur = column.title and not is_number(column.title) and not grid.fixed_header
    return found | {column.title} if could_recur and pc.index(cells, column.title).as_py() >= 0 else found


def evident_among(grid: Grid, column: Column, labels: set[str]) -> set[str]:
    """The suspects whose rows are to be dropped: words among numbers, and those named as missing."""
    if evident := labels if column.is_numeric else labels.intersection(grid.options.missing):
        grid.note(f"dropped the rows of {listed(sorted(evident))}, which are no observations.")
    return evident


def ask_about_rare(grid: Grid, header: Header, rows: Mapping[str, float], total: int) -> None:
    """`rows` are those that are left of each suspect."""
    for label, own in sorted(rows.items()):
        if 0 < own <= max(1, MOST_OF_THE_ROWS * total):
            doubt = f"stands in {counted(int(own), 'row')}, and could be a summary or a repeated header"
            ask_if_data(grid, header, label, doubt)
