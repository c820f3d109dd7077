"""A table's rows, a block at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

import numpy as np

from explorer.common.labels import fold_name
from explorer.common.words import quoted
from explorer.tables.counting.closing_rows import closing_rows
from explorer.tables.formats.grid import LAST_ROWS, Grid, Report, Row, each_once
from explorer.tables.layout.columns import COUNT_NAME, Column, find_column, lists_each_once
from explorer.tables.layout.header import settled_header
from explorer.tables.numbers import is_number

if TYPE_CHECKING:
    import pyarrow as pa

MOST_COLUMNS = 5000


class WideTable:
    """`columns` are by their folded names, so that case and spacing do not keep two tables' columns apart."""

    def __init__(self, grid: Grid) -> None:
        with closing(grid.rows()) as rows:
            if (width := len(next(rows, Row(0, [])).cells)) > MOST_COLUMNS:
                cause = f"it has {width:,} columns, and the limit is {MOST_COLUMNS:,}"
                raise grid.refusal(f"{cause}. Save the columns to compare in a file of their own.")
        self.grid, (self._header, columns) = grid, settled_header(grid)
        folded = Counter(fold_name(column.name) for column in columns)
        self.columns = {
            fold_name(column.name) if folded[fold_name(column.name)] == 1 else column.name: column
            for column in columns
        }
        _note_counts(grid, columns)
        schema = getattr(grid, "schema", ())
        self.nested = {index for index, field in enumerate(schema) if field.type.num_fields}

    def column(self, name: str) -> Column | None:
        return self.columns.get(name) or self.columns.get(fold_name(name))

    def chosen(self, name: str, setting: str) -> Column:
        """As the user names it, so also by position. Refuses where there is none."""
        return find_column(self.grid, list(self.columns.values()), name, setting)

    def blocks(self, columns: Sequence[Column], report: Report) -> Iterator[pa.Table]:
        import pyarrow as pa

        self.grid.tally, self.grid.report = each_once, report
        held: list[pa.Table] = []  # the latest rows, which may turn out to close the table
        with closing(self.grid.tallies(self._header, [column.index for column in columns])) as blocks:
            for block in filter(len, blocks):
                if held and len(block) >= LAST_ROWS:
                    yield pa.concat_tables(held)
                    held = []
                held.append(self._without_headers(block.drop_columns("times"), columns))
        if held:
            rest = pa.concat_tables(held)
            yield rest.slice(0, len(rest) - len(closing_rows(self.grid, self._header)))

    def _without_headers(self, block: pa.Table, columns: Sequence[Column]) -> pa.Table:
        """Joined files repeat theirs. Only titles that cannot all be labels tell it from a row of data."""
        import pyarrow.compute as pc

        if self.grid.fixed_header or len(columns) < 2 or all(map(_could_hold_title, columns)):
            return block
        is_header = np.ones(len(block), bool)
        for column, cells in zip(columns, block.columns, strict=True):
            is_header &= pc.equal(cells, column.title).to_numpy()
            if not is_header.any():
                return block
        self.grid.note("the header recurs below, as in joined files, and was skipped.", severity="routine")
        return block.filter(~is_header)


def _could_hold_title(column: Column) -> bool:
    if not column.title or is_number(column.title):
        return True
    return not column.is_numeric and column.title in column.cells


def _note_counts(grid: Grid, columns: list[Column]) -> None:
    """On a list of counts or a cross-table, whose lines are no observations."""
    counts = [c for c in columns if COUNT_NAME.fullmatch(c.title) and c.is_numeric and len(c.title) > 1]
    if (
        len(columns) > 1
        and columns[0].is_short
        and not columns[0].is_numeric
        and lists_each_once(columns[:1])
    ):
        counts = columns[1:] if all(c.is_numeric and not c.is_share for c in columns[1:]) else counts
    if counts:
        cause = f"each line was taken for one observation, whatever its {quoted(counts[0].name)}."
        grid.note(f"{cause} If the lines are labels with counts, test closeness instead.")
