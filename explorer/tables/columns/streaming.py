"""A table's rows, a block at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

import numpy as np

from explorer.common.labels import clean
from explorer.common.words import quoted
from explorer.tables.formats.grid import Grid, Report, Row, each_once
from explorer.tables.labels import fold, is_total
from explorer.tables.layout.columns import Column
from explorer.tables.layout.header import settled_header
from explorer.tables.numbers import is_number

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
        folded = Counter(fold(column.name) for column in columns)
        self.columns = {
            fold(each.name) if folded[fold(each.name)] == 1 else each.name: each for each in columns
        }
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
            yield held.slice(0, len(held) - self._ends_in_total())

    def _ends_in_total(self) -> bool:
        label, *others = [clean(cell) for cell in self.grid.last_cells if cell.strip()] or [""]
        is_label = any(label in row.cells for row in self._header.body[:-1])
        if is_label or not (others and is_total(label) and all(map(is_number, others))):
            return False
        self.grid.note(f"left out the last row, {quoted(label)}, as a row of totals.")
        return True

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
