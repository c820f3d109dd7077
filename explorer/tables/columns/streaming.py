"""A table's rows, a block at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

import numpy as np

from explorer.common.words import quoted
from explorer.tables.counting.totals import total_row
from explorer.tables.formats.grid import Grid, Report, Row, each_once
from explorer.tables.labels import fold_name
from explorer.tables.layout.columns import COUNT_NAME, Column
from explorer.tables.layout.header import settled_header

if TYPE_CHECKING:
    import pyarrow as pa

MOST_COLUMNS = 5000
SAMPLE_ROWS, SAMPLE_CELLS = 50_000, 5_000_000  # whichever is less bounds a sample's memory
GOLDEN = 0.6180339887498949  # its multiples spread evenly, and fall in step with no period in the rows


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
        for column in columns:
            if COUNT_NAME.fullmatch(column.title) and column.is_numeric and len(column.title) > 1:
                cause = f"each line was taken for one observation, whatever its {quoted(column.name)}."
                grid.note(f"{cause} If the lines are labels with counts, test closeness instead.")
        schema = getattr(grid, "schema", ())
        self.nested = {index for index, field in enumerate(schema) if field.type.num_fields}

    def blocks(self, columns: Sequence[Column], report: Report) -> Iterator[pa.Table]:
        self.grid.tally, self.grid.report = each_once, report
        with closing(self.grid.tallies(self._header, [column.index for column in columns])) as blocks:
            held = None  # until it is known whether its last row is the table's
            for block in filter(len, blocks):
                if held is not None:
                    yield held
                held = block.drop_columns("times")
        if held is not None:
            yield held.slice(0, len(held) - 1) if total_row(self.grid, self._header) else held

    def sample(self, columns: Sequence[Column], report: Report) -> pa.Table:
        """Every row of a small table. Of a large one, rows from all over it, chosen by their places alone."""
        import pyarrow as pa

        most, share, seen = min(SAMPLE_ROWS, SAMPLE_CELLS // len(columns)), 1.0, 0
        parts, draws = [], np.zeros(0)
        for block in self.blocks(columns, report):
            new = np.arange(seen, seen := seen + block.num_rows) * GOLDEN % 1
            parts.append(block.take(np.flatnonzero(new < share)))
            draws = np.append(draws, new[new < share])
            while len(draws) > most:
                share /= 2
                parts, draws = [pa.concat_tables(parts).filter(draws < share)], draws[draws < share]
        return pa.concat_tables(parts)
