"""A table's rows, a block at a time."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing

import numpy as np

from explorer.common.labels import fold_name
from explorer.common.words import counted, listed, named, quoted
from explorer.tables.arrow import cells_of, pa, pc
from explorer.tables.counting.closing_rows import closing_rows
from explorer.tables.counting.inner_rows import ask_about_rare, evident_among, suspects
from explorer.tables.counting.row_filter import kept_tallies
from explorer.tables.formats.grid import LAST_ROWS, Grid, Report, Row, each_once
from explorer.tables.layout.columns import COUNT_NAME, Column, are_crossed, find_column, lists_each_once
from explorer.tables.layout.header import settled_header
from explorer.tables.layout.lists import MOST_COLUMNS_OF_A_LIST
from explorer.tables.layout.selection import constant_columns, unwanted_columns
from explorer.tables.numbers import is_number

MOST_COLUMNS = 5000


class WideTable:
    """`columns` are by their folded names, so that case and spacing do not keep two tables' columns apart."""

    def __init__(self, grid: Grid, fixed: Sequence[str] = ()) -> None:
        """`fixed` are the columns that a protocol compares."""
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
        self._all = columns
        self._refuse_counts(columns, fixed or grid.options.columns)
        self._leave_out(fixed)
        schema = getattr(grid, "schema", ())
        self.nested = {index for index, field in enumerate(schema) if field.type.num_fields}

    def column(self, name: str) -> Column | None:
        return self.columns.get(name) or self.columns.get(fold_name(name))

    def chosen(self, name: str, setting: str) -> Column:
        """As the user names it, so also by position. Refuses where there is none."""
        return find_column(self.grid, self._all, name, setting)

    def blocks(self, columns: Sequence[Column], report: Report) -> Iterator[pa.Table]:
        """Of the rows that are observations."""
        # A summary is named in the first column, or in the first that holds words.
        naming = {0, next((at for at, column in enumerate(columns) if not column.is_numeric), 0)}
        rows, total = Counter[str](), 0
        for block in self._before_closing_rows(columns, report):
            for at in naming:
                if labels := suspects(self.grid, columns[at], block.column(at)):
                    evident = cells_of(sorted(evident_among(self.grid, columns[at], labels)))
                    block = block.filter(pc.invert(pc.is_in(block.column(at), evident)))
                    cells = block.column(at)
                    rows.update(cells.filter(pc.is_in(cells, cells_of(sorted(labels)))).to_pylist())
            total += len(block)
            yield block
        ask_about_rare(self.grid, self._header, rows, total)

    def _leave_out(self, fixed: Sequence[str]) -> None:
        """A protocol's columns stay, and so do those that were chosen."""
        needed = [self.column(name) for name in fixed]
        if not fixed:
            needed += [
                self.chosen(name, "columns") for name in self.grid.options.columns if self.column(name)
            ]
        unwanted = unwanted_columns(self.grid, self._all)
        if kept := [column.name for column in unwanted if column in needed]:
            cause = "the protocol compares" if fixed else "the chosen columns include"
            self.grid.note(f"did not leave out {listed(kept)}, which {cause}.", "without")
        left_out = {*unwanted, *constant_columns(self.grid, self._all)}.difference(needed)
        self.columns = {name: column for name, column in self.columns.items() if column not in left_out}
        if left_out:
            names = ", ".join(named(column.name) for column in self._all if column in left_out)
            self.grid.note(f"left out {counted(len(left_out), 'column')}: {names}.", severity="routine")

    def _before_closing_rows(self, columns: Sequence[Column], report: Report) -> Iterator[pa.Table]:
        self.grid.tally, self.grid.report = each_once, report
        held: list[pa.Table] = []  # the latest rows, which may turn out to close the table
        with closing(kept_tallies(self.grid, self._header, [column.index for column in columns])) as blocks:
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
        if self.grid.fixed_header or len(columns) < 2 or all(map(_could_hold_title, columns)):
            return block
        is_header = np.ones(len(block), bool)
        for column, cells in zip(columns, block.columns, strict=True):
            is_header &= pc.equal(cells, column.title).to_numpy()
            if not is_header.any():
                return block
        self.grid.note("the header recurs below, as in joined files, and was skipped.", severity="routine")
        return block.filter(~is_header)

    def _refuse_counts(self, columns: list[Column], chosen: Sequence[str]) -> None:
        """Taken line by line, any two lists of the same labels would agree."""
        counts = _counts_among(columns)
        if counts and not any(
            self.column(name) in counts or name == str(counts[0].index + 1) for name in chosen
        ):
            cause = (
                f"its lines look like labels with counts in {quoted(counts[0].name)}, and not observations"
            )
            cure = "If they are, test closeness. If not, choose the columns to compare, that one too."
            raise self.grid.refusal(f"{cause}. {cure}", "columns")


def _could_hold_title(column: Column) -> bool:
    if not column.title or is_number(column.title):
        return True
    return not column.is_numeric and column.title in column.cells


def _counts_among(columns: list[Column]) -> list[Column]:
    """Those of a list or a cross-table. Among many other numbers, a "count" is one more variable."""
    first, *others = kept = [column for column in columns if not column.is_share] or columns
    is_label = not first.is_id and (not first.is_numeric or first.rises_evenly)
    if is_label and first.is_short and lists_each_once([first]) and all(c.is_numeric for c in others):
        return others
    counts = [column for column in kept if column.is_numeric and COUNT_NAME.fullmatch(column.title)]
    labels = [column for column in kept if column not in counts and not column.numbers_rows]
    if not (counts and labels) or any(column.is_id for column in labels):
        return []
    is_narrow = len(labels) < MOST_COLUMNS_OF_A_LIST and len(counts[0].title) > 1
    is_listed = lists_each_once(labels) and (len(labels) == 1 or are_crossed(labels, fully=True))
    return counts if is_narrow or is_listed else []
