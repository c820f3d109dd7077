"""Counts every column of two tables, or of one table's two groups, in the same categories."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace

import numpy as np

from explorer.common import InputError, Note
from explorer.common.documents import require
from explorer.common.labels import fold_name
from explorer.common.words import counted, listed, quoted
from explorer.tables.arrow import pa
from explorer.tables.coding.coding import MISSING, OTHER, Coding
from explorer.tables.coding.edges import check_count
from explorer.tables.coding.fitting import fit, unfitted
from explorer.tables.coding.missing import missing_note
from explorer.tables.coding.pooling import for_comparison, without_rare_labels
from explorer.tables.coding.variable import Variable
from explorer.tables.counting.groups import chosen_groups, group_coder
from explorer.tables.counting.tally import BoundedTally
from explorer.tables.counting.wide_table import WideTable
from explorer.tables.formats.grid import Report, part
from explorer.tables.formats.opening import opened
from explorer.tables.labels import MOST_NAMED
from explorer.tables.layout.columns import Column
from explorer.tables.notation import Tally
from explorer.tables.source import Frame, ReadOptions, Source

IN_DOUBT = "it can be read in several ways: see the note"
MOST_CELLS, MOST_CELLS_IN_ALL = 50_000, 2_500_000  # distinct ones held of a column, and of a table


@dataclass(frozen=True)
class CountedColumn:
    coding: Coding  # with every label that can be named, since what else is pooled depends on ε
    counts: tuple[dict[str, int], ...]  # for each table, its rows by label
    new_labels: dict[str, int]  # those of the second table only, with their rows
    notes: tuple[Note, ...]

    def __post_init__(self) -> None:
        fit = [min(rows.values(), default=0) > 0 for rows in self.counts]
        require(fit == [True, True], "Its counts do not fit its columns.")


@dataclass(frozen=True, eq=False)
class CountedColumns:
    """Plain data, which is saved as it stands."""

    names: tuple[str, ...]  # of the two tables or groups
    formats: tuple[str, ...]
    codings: tuple[Coding, ...]  # skipped or not
    columns: dict[str, CountedColumn]  # those that are compared
    skipped: dict[str, str]  # the reasons
    analysed: tuple[str, ...]  # the columns that both tables have, skipped or not, and any that splits them
    options: ReadOptions  # with the groups that were found
    notes: tuple[Note, ...]

    @property
    def rows(self) -> tuple[int, ...]:
        return tuple(sum(rows.values()) for rows in next(iter(self.columns.values())).counts)


class Sides:
    """The two samples of a comparison: two tables, or two groups of one."""

    def __init__(self, tables: list[WideTable], options: ReadOptions, report: Report) -> None:
        self.tables, self.split = tables, None
        self.names = tuple(table.grid.name for table in tables)
        if options.group_column:
            self.split = tables[0].chosen(options.group_column, "group_column")
            tally = BoundedTally(MOST_CELLS)
            for block in tables[0].blocks([self.split], report):
                tally.add(block.column(0).combine_chunks())
            cells, _ = tally.result()
            self._coder = group_coder(cells, options)
            present = sorted(set(self._coder.labels(cells.to_pylist())) - {MISSING})
            self.names = tuple(chosen_groups(tables[0].grid, present, exactly_two=True))
        elif self.names[0] == self.names[1]:
            self.names = f"{self.names[0]} (1)", f"{self.names[1]} (2)"

    def cells(self, columns: list[str], report: Report) -> Iterator[tuple[int, str, pa.Array]]:
        """One pass. For each block and column: the side, the column's name and its cells."""
        for index, table in enumerate(self.tables):
            wanted, left_out = [*filter(None, [*map(table.column, columns), self.split])], 0
            for block in table.blocks(wanted, part(report, index, len(self.tables))):
                parts = self._groups(block) if self.split else {index: block}
                left_out += len(block) - sum(map(len, parts.values()))
                for side, rows in parts.items():
                    for name, cells in zip(columns, rows.columns, strict=False):
                        yield side, name, cells.combine_chunks()
            if left_out:
                groups = listed(self.names)
                table.grid.note(f"left out {counted(left_out, 'row')} outside the groups {groups}.")

    def tallies(self, columns: list[str], report: Report) -> dict[str, list[Tally]]:
        most = min(MOST_CELLS, MOST_CELLS_IN_ALL // len(columns))
        growing = {name: (BoundedTally(most), BoundedTally(most)) for name in columns}
        for side, name, cells in self.cells(columns, report):
            growing[name][side].add(cells)
        return {name: [self._tally(side, name, growing[name][side]) for side in (0, 1)] for name in columns}

    def _tally(self, side: int, name: str, held: BoundedTally) -> Tally:
        source = 0 if self.split else side
        grid, column = self.tables[source].grid, self.tables[source].column(name)
        assert column
        cells, rows = held.result()
        return Tally(
            self.names[side], cells, rows, grid.habits, source, held.step, grid.declared(column.index)
        )

    def _groups(self, block: pa.Table) -> dict[int, pa.Table]:
        """The last column holds the groups."""
        labels, places = self._coder.apply(block.columns[-1].combine_chunks())
        sides = np.array([self.names.index(label) if label in self.names else -1 for label in labels], int)
        return {side: block.filter(sides[places] == side) for side in (0, 1)}


class ColumnCounter:
    """Counts one column's tallies. A sample whose tally was thinned is counted again, through `add`."""

    def __init__(self, variable: Variable, settled: Coding, is_fixed: bool) -> None:
        self.variable, self.is_fixed = variable, is_fixed
        self.coding, self.coders, self.notes = fit(variable, settled)
        if is_fixed:  # only the protocol says which words are labels
            self.coders = [replace(coder, known=set(settled.labels)) for coder in self.coders]
        both = list(zip(self.coders, variable.tallies, strict=True))
        self.seen = [coder.count(tally.cells, tally.rows) for coder, tally in both]
        self.coding = settled if is_fixed else without_rare_labels(self.coding, self.seen)
        self.is_thinned = [tally.step > 1 for tally in variable.tallies]
        self.counts = [
            self.coding.pool({} if is_thinned else rows)
            for is_thinned, rows in zip(self.is_thinned, self.seen, strict=True)
        ]

    def add(self, side: int, cells: pa.Array) -> None:
        if self.is_thinned[side]:
            self.counts[side] += self.coding.pool(self.coders[side].count(cells))

    def result(self) -> CountedColumn:
        coding = self.coding if self.is_fixed else without_rare_labels(self.coding, self.counts)
        notes = (*self.notes, *self._notes())
        return CountedColumn(coding, tuple(map(dict, self.counts)), self._new_labels(), notes)

    def _new_labels(self) -> dict[str, int]:
        """The commonest first."""
        if self.coding.bins or any(self.is_thinned):
            return {}
        old, new = self.seen
        labels = sorted(new.keys() - {*old, MISSING}, key=lambda label: (-new[label], label))
        return {label: new[label] for label in labels[:MOST_NAMED]}

    def _notes(self) -> Iterator[Note]:
        name, bins = self.coding.name, self.coding.bins
        for coder, tally, rows in zip(self.coders, self.variable.tallies, self.counts, strict=True):
            if rows[MISSING]:
                cells = coder.cells_of(MISSING, tally.cells)
                note = missing_note(tally.name, self.coding, rows[MISSING], rows.total(), cells)
                yield note if any(cells) else replace(note, severity="routine")  # its remark has the share
            if bins and rows[OTHER]:
                text = f"{tally.name}: {quoted(name)} has cells that are no {bins.quantity}, such as "
                text += f"{listed(coder.cells_of(OTHER, tally.cells), 3)}. They count as {OTHER}."
                yield Note(text, ("missing",))


def read_columns(
    sources: Sequence[Source | Frame],
    options: ReadOptions,
    fixed: Sequence[Coding] = (),
    progress: Report | None = None,
) -> CountedColumns:
    """`fixed` is empty, or has a protocol's codings. `progress` cancels by raising."""
    if len(sources) != (1 if options.group_column else 2):
        message = "Give two tables, or one table and the column that splits it in two."
        raise InputError(message, "group_column")
    if options.groups and not options.group_column:
        message = "Groups are values of a group column. Choose that column, or omit the groups."
        raise InputError(message, "group_column", "groups")
    if isinstance(options.bins, str):
        raise InputError("Edges suit one column only. Give a number of bins, or test that column.", "bins")
    check_count(options.bins or 0)
    report = progress or (lambda fraction: None)
    with ExitStack() as stack:
        grids = [stack.enter_context(opened(source, options)) for source in sources]
        tables = [WideTable(grid, [coding.name for coding in fixed]) for grid in grids]
        sides = Sides(tables, options, part(report, 0, 8))
        codings = {coding.name: coding for coding in fixed or _unfitted(tables[0], sides.split, options)}
        skipped = _skipped(sides, list(codings.values()), options)
        shared = [name for name in codings if all(table.column(name) for table in tables)]
        compared = [name for name in shared if name not in skipped]
        counters, questions = {}, []
        for name, tallies in sides.tallies(compared, lambda done: report(1 / 8 + done * 3 / 8)).items():
            report(1 / 2)
            variable = Variable(name, tallies, codings[name].missing, is_chosen=bool(options.columns))
            if not fixed:
                codings[name] = for_comparison(variable, codings[name], options.bins)
            try:
                if not codings[name].skipped:
                    counters[name] = ColumnCounter(variable, codings[name], bool(fixed))
            except InputError as question:  # one column in doubt does not hold up the others
                questions.append(question)
                codings[name] = replace(codings[name], bins=None, labels=(), skipped=IN_DOUBT)
        if questions and (options.columns or not counters):
            raise questions[0]
        skipped = _skipped(sides, list(codings.values()), options)
        if any(any(counter.is_thinned) for counter in counters.values()):
            for side, name, cells in sides.cells(compared, part(report, 1, 2)):
                if name in counters:
                    counters[name].add(side, cells)
    columns = {name: counter.result() for name, counter in counters.items()}
    asked = [replace(question.note, severity="warning") for question in questions]
    return CountedColumns(
        names=sides.names,
        formats=(tables[0].grid.format, tables[-1].grid.format),
        codings=tuple(columns[name].coding if name in columns else own for name, own in codings.items()),
        columns=columns,
        skipped=skipped,
        analysed=(*shared, sides.split.name) if sides.split else tuple(shared),
        options=replace(options, groups=sides.names) if sides.split else options,
        notes=(*dict.fromkeys(note for table in tables for note in table.grid.notes), *asked),
    )


def _unfitted(table: WideTable, split: Column | None, options: ReadOptions) -> Iterator[Coding]:
    chosen = [table.chosen(name, "columns") for name in options.columns]
    for column in chosen or table.columns.values():
        if column.index in table.nested:
            yield replace(unfitted(column.name, options), skipped="it holds lists or records")
        elif column is not split:
            yield unfitted(column.name, options)


def _skipped(sides: Sides, codings: list[Coding], options: ReadOptions) -> dict[str, str]:
    """The reason for each column that is not compared. Refuses if that leaves none."""
    skipped = {}
    for coding in codings:
        lacking = [table.grid.name for table in sides.tables if not table.column(coding.name)]
        if lacking or coding.skipped:
            skipped[coding.name] = f"not in {' or '.join(lacking)}" if lacking else coding.skipped
    is_any_left = len(skipped) < len(codings)
    known = {fold_name(coding.name) for coding in codings}
    for table in () if options.columns else sides.tables:
        for column in table.columns.values():
            if fold_name(column.name) not in known and column is not sides.split:
                known.add(fold_name(column.name))
                is_shared = all(other.column(column.name) for other in sides.tables)
                skipped[column.name] = "not in the protocol" if is_shared else f"only in {table.grid.name}"
    if not is_any_left:
        causes = "; ".join(f"{quoted(name)}: {reason}" for name, reason in list(skipped.items())[:6])
        message = f"No column can be compared ({causes}). Check the header, or name the columns."
        raise InputError(message, "columns", "header")
    return skipped
