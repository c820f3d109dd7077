"""Counts every column of several tables, or of one table's groups, in the same categories."""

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
from explorer.tables.counting.series import in_sequence, told_apart
from explorer.tables.counting.tally import BoundedTally
from explorer.tables.counting.wide_table import WideTable
from explorer.tables.formats.grid import Report, part
from explorer.tables.formats.opening import opened
from explorer.tables.labels import MOST_NAMED
from explorer.tables.layout.columns import Column
from explorer.tables.notation import Tally
from explorer.tables.source import Frame, ReadOptions, Source

IN_DOUBT = "it can be read in several ways: see the note"
MOST_CELLS, MOST_CELLS_IN_ALL = 50_000, 5_000_000  # distinct ones held of a column, and of all tables
FEWEST_CELLS = 500  # held of a column, however many there are
MOST_GROUPS = 400  # a year of days


@dataclass(frozen=True)
class CountedColumn:
    coding: Coding  # with every label that can be named, since what else is pooled depends on ε
    counts: tuple[dict[str, int], ...]  # for each table, its rows by label; none if it lacks the column
    new_labels: dict[str, int]  # those of the second table that the first lacks, with their rows
    notes: tuple[Note, ...]
    later_labels: tuple[dict[str, int], ...] = ()  # the same for the third table and on

    def __post_init__(self) -> None:
        fit = len(self.counts) == 2 + len(self.later_labels) and self.counts[0] and any(self.counts[1:])
        are_positive = all(count > 0 for rows in self.counts for count in rows.values())
        require(fit and are_positive, "Its counts do not fit its columns.")


@dataclass(frozen=True, eq=False)
class CountedColumns:
    """Plain data, which is saved as it stands."""

    names: tuple[str, ...]  # of the tables or groups
    formats: tuple[str, ...]
    codings: tuple[Coding, ...]  # skipped or not
    columns: dict[str, CountedColumn]  # those that are compared
    skipped: dict[str, str]  # the reasons
    analysed: tuple[str, ...]  # the first table's shared columns, skipped or not, and any that splits it
    options: ReadOptions  # with the groups that were found
    notes: tuple[Note, ...]

    @property
    def rows(self) -> tuple[int, ...]:
        sides = zip(*(column.counts for column in self.columns.values()), strict=True)
        return tuple(sum(next(filter(None, side), {}).values()) for side in sides)

    def pair(self, side: int) -> CountedColumns:
        """The first table and that later one, in the categories of all."""
        names = self.names[0], self.names[side]
        others = tuple(f"{name}:" for name in self.names if name not in names)

        def own(notes: tuple[Note, ...]) -> tuple[Note, ...]:
            return tuple(note for note in notes if not note.text.startswith(others))

        columns, lacking = {}, {}
        for name, column in self.columns.items():
            if column.counts[side]:
                counts = column.counts[0], column.counts[side]
                new = (column.new_labels, *column.later_labels)[side - 1]
                columns[name] = CountedColumn(column.coding, counts, new, own(column.notes))
            else:
                lacking[name] = f"not in {names[1]}"
        return replace(
            self,
            names=names,
            formats=(self.formats[0], self.formats[side]),
            columns=columns,
            skipped=lacking | self.skipped,
            notes=own(self.notes),
        )


class Sides:
    """The samples of a comparison: several tables, or the groups of one."""

    def __init__(self, tables: list[WideTable], options: ReadOptions, report: Report) -> None:
        self.tables, self.split = tables, None
        self.names = told_apart([table.grid.name for table in tables])
        if options.group_column:
            self.split = tables[0].chosen(options.group_column, "group_column")
            tally = BoundedTally(MOST_CELLS)
            for block in tables[0].blocks([self.split], report):
                tally.add(block.column(0).combine_chunks())
            cells, _ = tally.result()
            self._coder = group_coder(cells, options)
            present = sorted(set(self._coder.labels(cells.to_pylist())) - {MISSING})
            present = in_sequence(present) if len(present) > 2 else present
            self.names = tuple(chosen_groups(tables[0].grid, present))
            if len(self.names) > MOST_GROUPS:
                cause = f"{quoted(self.split.name)} has {len(self.names):,} groups"
                cure = f"The limit is {MOST_GROUPS}: choose some, or another column."
                raise tables[0].grid.refusal(f"{cause}. {cure}", "group_column")

    def table(self, side: int) -> WideTable:
        return self.tables[0 if self.split else side]

    def having(self, column: str) -> list[int]:
        return [side for side in range(len(self.names)) if self.table(side).column(column)]

    def can_compare(self, column: str) -> bool:
        """Whether the first side has it, and a later one."""
        sides = self.having(column)
        return len(sides) > 1 and sides[0] == 0

    def cells(self, columns: list[str], report: Report) -> Iterator[tuple[int, str, pa.Array]]:
        """One pass. For each block and column: the side, the column's name and its cells."""
        for index, table in enumerate(self.tables):
            own = [name for name in columns if table.column(name)]
            if not own:
                raise table.grid.refusal(
                    f"it has none of the columns {listed(columns)}. Leave it out.", "header"
                )
            wanted, left_out = [*filter(None, [*map(table.column, own), self.split])], 0
            for block in table.blocks(wanted, part(report, index, len(self.tables))):
                parts = self._groups(block) if self.split else {index: block}
                left_out += len(block) - sum(map(len, parts.values()))
                for side, rows in parts.items():
                    for name, cells in zip(own, rows.columns, strict=False):
                        yield side, name, cells.combine_chunks()
            if left_out:
                groups = listed(self.names)
                table.grid.note(f"left out {counted(left_out, 'row')} outside the groups {groups}.")

    def tallies(self, columns: list[str], report: Report) -> dict[str, list[Tally]]:
        """For each column, those of the sides that have it."""
        most = min(MOST_CELLS, max(MOST_CELLS_IN_ALL // (len(columns) * len(self.names)), FEWEST_CELLS))
        growing = {name: {side: BoundedTally(most) for side in self.having(name)} for name in columns}
        for side, name, cells in self.cells(columns, report):
            growing[name][side].add(cells)
        return {
            name: [self._tally(side, name, held) for side, held in growing[name].items()] for name in columns
        }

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
        side_of = {name: side for side, name in enumerate(self.names)}
        sides = np.array([side_of.get(label, -1) for label in labels], int)[places]
        return {side: block.filter(sides == side) for side in side_of.values()}


class ColumnCounter:
    """Counts one column's tallies. A sample whose tally was thinned is counted again, through `add`."""

    def __init__(self, variable: Variable, settled: Coding, is_fixed: bool, sides: list[int]) -> None:
        """`sides` are those that the variable's tallies are of."""
        self.variable, self.is_fixed, self.sides = variable, is_fixed, sides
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
        place = self.sides.index(side)
        if self.is_thinned[place]:
            self.counts[place] += self.coding.pool(self.coders[place].count(cells))

    def result(self, side_count: int) -> CountedColumn:
        coding = self.coding if self.is_fixed else without_rare_labels(self.coding, self.counts)
        notes = (*self.notes, *self._notes())
        counted = dict(zip(self.sides, self.counts, strict=True))
        counts = tuple(dict(counted.get(side, {})) for side in range(side_count))
        new, *later = map(self._new_labels, range(1, side_count))
        return CountedColumn(coding, counts, new, notes, tuple(later))

    def _new_labels(self, side: int) -> dict[str, int]:
        """The commonest first."""
        if self.coding.bins or any(self.is_thinned) or side not in self.sides:
            return {}
        old, new = self.seen[0], self.seen[self.sides.index(side)]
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
    if not sources or (len(sources) == 1) != bool(options.group_column):
        message = "Give two tables or more, or one table and the column that splits it into groups."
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
        shared = [name for name in codings if sides.can_compare(name)]
        compared = [name for name in shared if name not in skipped]
        counters, questions = {}, []
        for name, tallies in sides.tallies(compared, lambda done: report(1 / 8 + done * 3 / 8)).items():
            report(1 / 2)
            variable = Variable(name, tallies, codings[name].missing, is_chosen=bool(options.columns))
            if not fixed:
                codings[name] = for_comparison(variable, codings[name], options.bins)
            try:
                if not codings[name].skipped:
                    counters[name] = ColumnCounter(variable, codings[name], bool(fixed), sides.having(name))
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
    columns = {name: counter.result(len(sides.names)) for name, counter in counters.items()}
    for side, name in enumerate(sides.names):
        if not any(column.counts[side] for column in columns.values()):
            raise InputError(
                f"{name}: it has none of the columns {listed(list(columns))}. Leave it out.", "header"
            )
    asked = [replace(question.note, severity="warning") for question in questions]
    return CountedColumns(
        names=sides.names,
        formats=tuple(sides.table(side).grid.format for side in range(len(sides.names))),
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
        if not sides.can_compare(coding.name):
            lacking = [table.grid.name for table in sides.tables if not table.column(coding.name)]
            skipped[coding.name] = f"not in {' or '.join(lacking)}"
        elif coding.skipped:
            skipped[coding.name] = coding.skipped
    is_any_left = len(skipped) < len(codings)
    known = {fold_name(coding.name) for coding in codings}
    for table in () if options.columns else sides.tables:
        for column in table.columns.values():
            if fold_name(column.name) not in known and column is not sides.split:
                known.add(fold_name(column.name))
                having = " and ".join(other.grid.name for other in sides.tables if other.column(column.name))
                is_shared = sides.can_compare(column.name)
                skipped[column.name] = "not in the protocol" if is_shared else f"only in {having}"
    if not is_any_left:
        causes = "; ".join(f"{quoted(name)}: {reason}" for name, reason in list(skipped.items())[:6])
        message = f"No column can be compared ({causes}). Check the header, or name the columns."
        raise InputError(message, "columns", "header")
    return skipped
