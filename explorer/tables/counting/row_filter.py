"""The one place that both counting loops take a source's rows from."""

from __future__ import annotations

from collections.abc import Generator, Sequence
from contextlib import closing
from functools import reduce

from explorer.common.labels import clean
from explorer.common.words import counted, listed, named
from explorer.tables.arrow import cells_of, pa, pc
from explorer.tables.coding.spellings import plain_spelling
from explorer.tables.formats.grid import Grid, Header, Row
from explorer.tables.layout.columns import describe_columns
from explorer.tables.layout.selection import Condition, conditions_of

MOST_OFFERED = 12  # labels, in the refusal of a filter that keeps nothing


def kept_tallies(grid: Grid, header: Header, columns: Sequence[int]) -> Generator[pa.Table, None, None]:
    """`Grid.tallies` of the rows that pass the filter. Equal rows may then stand apart in a block."""
    if not grid.options.where:
        yield from grid.tallies(header, columns)
        return
    conditions = _conditions(grid, header)
    read = [*columns, *(each.column.index for each in conditions if each.column.index not in columns)]
    seen: list[set[str]] = [set() for _ in conditions]
    rows = kept = 0
    with closing(grid.tallies(header, read)) as blocks:
        for block in blocks:
            rows += pc.sum(block["times"]).as_py() or 0
            masks = [
                _passing(condition, block.column(read.index(condition.column.index)), own)
                for condition, own in zip(conditions, seen, strict=True)
            ]
            block = block.filter(reduce(pc.and_, masks)).select([*range(len(columns)), len(read)])
            kept += pc.sum(block["times"]).as_py() or 0
            yield block
    grid.filtered_out = rows - kept
    _tell(grid, conditions, seen, rows, kept)


def passing_rows(grid: Grid, header: Header, rows: list[Row]) -> list[Row]:
    conditions = _conditions(grid, header) if grid.options.where else []
    return [
        row for row in rows if all(each.passes(_label(row.cell(each.column.index))) for each in conditions)
    ]


def _label(cell: str) -> str:
    return plain_spelling(clean(cell))


def _conditions(grid: Grid, header: Header) -> list[Condition]:
    """In the spelling of labels, so that 7 keeps the rows with 7.0."""
    return [
        Condition(each.column, list(map(_label, each.wanted)), list(map(_label, each.unwanted)))
        for each in conditions_of(grid, describe_columns(header))
    ]


def _passing(condition: Condition, cells: pa.ChunkedArray, seen: set[str]) -> pa.ChunkedArray:
    """Adds to `seen` the labels that the condition names, and a few others."""
    passing = []
    for cell in cells.unique().to_pylist():
        label = _label(cell)
        if len(seen) <= MOST_OFFERED or label in condition.wanted or label in condition.unwanted:
            seen.add(label)
        if condition.passes(label):
            passing.append(cell)
    return pc.is_in(cells, cells_of(passing))


def _tell(grid: Grid, conditions: list[Condition], seen: list[set[str]], rows: int, kept: int) -> None:
    asked = " and ".join(condition.in_words() for condition in conditions)
    for condition, labels in zip(conditions, seen, strict=True):
        name = named(condition.column.name)
        if condition.wanted and labels.isdisjoint(condition.wanted):
            cure = f"Choose among its labels, such as {listed(sorted(labels)[:MOST_OFFERED])}."
            raise grid.refusal(f"there is no row where {condition.in_words()}. {cure}", "where")
        if absent := [label for label in (*condition.wanted, *condition.unwanted) if label not in labels]:
            grid.note(f"the filter names {listed(absent)}, which no row has in {name}.", "where")
    if not kept:
        raise grid.refusal(f"there is no row where {asked}. Change the filter.", "where")
    grid.note(f"kept the rows where {asked}, which leaves out {rows - kept:,} of its {counted(rows, 'row')}.")
