"""Counts every column of two tables, or of one table's two groups, in the same categories."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from explorer.common import InputError, Note, checks
from explorer.common.documents import require
from explorer.common.labels import fold, fold_name
from explorer.common.words import counted, listed, quoted
from explorer.tables.coding.bins import MOST_BINS, USUAL_BINS
from explorer.tables.coding.coding import Coding, ColumnCounts, coding_of, label_of_cell
from explorer.tables.counting.column_notes import column_notes, new_labels
from explorer.tables.counting.wide_table import WideTable
from explorer.tables.formats.grid import Report, part
from explorer.tables.formats.opening import opened
from explorer.tables.layout.columns import Column
from explorer.tables.source import Frame, ReadOptions, Source

if TYPE_CHECKING:
    import pyarrow as pa


@dataclass(frozen=True)
class CountedColumn:
    coding: Coding
    counts: tuple[tuple[int, ...], ...]  # for each table, in the coding's categories
    new_labels: dict[str, int]  # those of the second table only, with their rows
    notes: tuple[Note, ...]

    def __post_init__(self) -> None:
        fit = [
            len(each) == len(self.coding.categories) and min(each) >= 0 < sum(each) for each in self.counts
        ]
        require(fit == [True, True], "Its counts do not fit its columns.")


@dataclass(frozen=True, eq=False)
class CountedColumns:
    """Plain data, which is saved as it stands."""

    names: tuple[str, ...]  # of the two tables or groups
    formats: tuple[str, ...]
    codings: tuple[Coding, ...]  # for a protocol to pin
    columns: dict[str, CountedColumn]  # those that are compared
    skipped: dict[str, str]  # the reasons
    analysed: tuple[str, ...]  # the columns that both tables have, skipped or not, and any that splits them
    options: ReadOptions  # with the groups that were found
    notes: tuple[Note, ...]

    @property
    def rows(self) -> tuple[int, ...]:
        return tuple(map(sum, next(iter(self.columns.values())).counts))


def read_columns(
    sources: Sequence[Source | Frame],
    options: ReadOptions,
    codings: Sequence[Coding] | None = None,
    bins: int = USUAL_BINS,
    progress: Report | None = None,
) -> CountedColumns:
    """Without `codings`, a first pass over the first table chooses them. `progress` cancels by raising."""
    if len(sources) != (1 if options.group_column else 2):
        raise InputError(
            "Give two tables, or one table and the column that splits it in two.", "group_column"
        )
    if options.groups and not options.group_column:
        message = "Groups are values of a group column. Choose that column, or omit the groups."
        raise InputError(message, "group_column", "groups")
    bins = checks.whole(bins, "bins", "The number of bins", 2, MOST_BINS)
    report = progress or (lambda fraction: None)
    with ExitStack() as stack:
        tables = [WideTable(stack.enter_context(opened(source, options))) for source in sources]
        first, last, passes = tables[0], tables[-1], len(tables) + 1
        split = first.chosen(options.group_column, "group_column") if options.group_column else None
        if split and not (len(set(options.groups)) == len(options.groups) == 2 and codings):
            options = replace(options, groups=_two_groups(first, split, options, part(report, 0, 2 * passes)))
        if codings is None:
            codings = _codings(first, split, options, bins, part(report, 1, 2 * passes))
        compared, skipped = _matched(tables, codings, split, options)
        sides = [
            [ColumnCounts(coding, options.missing, table.grid.habits) for coding in compared]
            for table in (first, last)
        ]
        for index, table in enumerate(tables):
            _count(table, sides if split else [sides[index]], split, options, part(report, index + 1, passes))
    names = options.groups if split else (first.grid.name, last.grid.name)
    for name, side in zip(names, sides, strict=True):
        if not side[0].counts.any():
            raise InputError(f"{quoted(name)} has no rows. Check the groups' names.", "groups")
    names = names if names[0] != names[1] else (f"{names[0]} (1)", f"{names[1]} (2)")
    shared = [coding.name for coding in codings if all(table.column(coding.name) for table in tables)]
    return CountedColumns(
        names=names,
        formats=(first.grid.format, last.grid.format),
        codings=tuple(codings),
        columns={both[0].coding.name: _counted(names, *both) for both in zip(*sides, strict=True)},
        skipped=skipped,
        analysed=(*shared, split.name) if split else tuple(shared),
        options=options,
        notes=tuple(dict.fromkeys(note for table in tables for note in table.grid.notes)),
    )


def _counted(names: tuple[str, ...], first: ColumnCounts, second: ColumnCounts) -> CountedColumn:
    counts = tuple(first.counts.tolist()), tuple(second.counts.tolist())
    return CountedColumn(
        first.coding, counts, new_labels(first, second), column_notes(names, [first, second])
    )


def _count(
    table: WideTable,
    sides: list[list[ColumnCounts]],
    split: Column | None,
    options: ReadOptions,
    report: Report,
) -> None:
    """`sides` has the columns' counts for the whole table or, with a `split`, for each of its groups."""
    columns = [table.column(counts.coding.name) for counts in sides[0]]
    left_out = 0
    for block in table.blocks([*filter(None, [*columns, split])], report):
        parts = [_rows_of(block, group, options) for group in options.groups] if split else [block]
        left_out += len(block) - sum(map(len, parts))
        for side, rows in zip(sides, parts, strict=True):
            for counts, cells in zip(side, rows.columns, strict=False):
                counts.add(cells.combine_chunks())
    if left_out:
        table.grid.note(f"left out {counted(left_out, 'row')} outside the groups {listed(options.groups)}.")
    for side in sides:
        for counts in side:
            counts.match_spellings()


def _two_groups(table: WideTable, split: Column, options: ReadOptions, report: Report) -> tuple[str, ...]:
    cells = table.sample([split], report).column(0).unique().to_pylist()
    seen = sorted({label_of_cell(cell, options.missing) for cell in cells} - {""})
    spelling = {fold(label): label for label in seen}
    groups = [name if name in seen else spelling.get(fold(name), name) for name in options.groups] or seen
    if len(groups) != 2 or groups[0] == groups[1]:
        cause = f"{quoted(split.name)} has the groups {listed(seen)}"
        raise table.grid.refusal(f"{cause}. Name two of them.", "groups")
    return tuple(groups)


def _rows_of(block: pa.Table, group: str, options: ReadOptions) -> pa.Table:
    """The last column holds the groups."""
    coded, wanted = block.columns[-1].combine_chunks().dictionary_encode(), label_of_cell(group, ())
    is_wanted = np.array(
        [label_of_cell(cell, options.missing) == wanted for cell in coded.dictionary.to_pylist()], bool
    )
    return block.filter(is_wanted[coded.indices.to_numpy()])


def _codings(
    table: WideTable, split: Column | None, options: ReadOptions, bins: int, report: Report
) -> list[Coding]:
    chosen = [table.chosen(name, "columns") for name in options.columns]
    columns = [column for column in dict.fromkeys(chosen or table.columns.values()) if column is not split]
    flat = [column for column in columns if column.index not in table.nested]
    codings = {column.name: Coding(column.name, skipped="it holds lists or records") for column in columns}
    if flat:
        sample = table.sample([*flat, *filter(None, [split])], report)
        sample = _rows_of(sample, options.groups[0], options) if split else sample
        for column, cells in zip(flat, sample.columns, strict=False):
            report(1)
            codings[column.name] = coding_of(
                column.name, cells.combine_chunks(), options.missing, bins, table.grid.habits, bool(chosen)
            )
    return list(codings.values())


def _matched(
    tables: list[WideTable], codings: Sequence[Coding], split: Column | None, options: ReadOptions
) -> tuple[list[Coding], dict[str, str]]:
    compared, skipped = [], {}
    for coding in codings:
        lacking = [table.grid.name for table in tables if not table.column(coding.name)]
        if reason := f"not in {' or '.join(lacking)}" if lacking else coding.skipped:
            skipped[coding.name] = reason
        else:
            compared.append(coding)
    known = {fold_name(coding.name) for coding in codings}
    for table in () if options.columns else tables:
        for column in table.columns.values():
            if fold_name(column.name) not in known and column is not split:
                known.add(fold_name(column.name))
                is_shared = all(other.column(column.name) for other in tables)
                skipped[column.name] = "not in the protocol" if is_shared else f"only in {table.grid.name}"
    if not compared:
        causes = "; ".join(f"{quoted(name)}: {reason}" for name, reason in list(skipped.items())[:6])
        message = f"No column can be compared ({causes}). Check the header, or name the columns."
        raise InputError(message, "columns", "header")
    return compared, skipped
