"""A reference distribution from labels with probabilities, weights, counts or percentages."""

import math
from dataclasses import replace

from explorer.common import InputError, Note
from explorer.tables.counting.entries import read_entries
from explorer.tables.dataset import Reference
from explorer.tables.formats.grid import Grid
from explorer.tables.formats.opening import opened
from explorer.tables.labels import label_notes
from explorer.tables.layout.columns import COUNT_NAME, WEIGHT_NAME, Column, names_of
from explorer.tables.layout.guessing import Guesser
from explorer.tables.layout.header import settled_header
from explorer.tables.source import ReadOptions, Source


def read_reference(source: Source) -> Reference:
    try:
        return _read(source)
    except InputError as error:
        raise InputError(_without_settings(error.note).text, "reference") from error


def _without_settings(note: Note) -> Note:
    cure = "A reference takes no reading settings, so make any change in the file itself."
    return Note(f"{note.text} {cure}", severity=note.severity) if note.settings else note


def _read(source: Source) -> Reference:
    with opened(source, ReadOptions(), all_digits=True) as grid:
        header, columns = settled_header(grid)
        grid.options = ReadOptions(count_column=_weight_column(grid, columns).name)
        layout = replace(Guesser(grid, columns, 1, 1).layout(), weights=True)
        if len(columns) > 2:
            grid.note(f"read as {layout.describe()}.", severity="routine")
        entries, _ = read_entries(grid, header, layout)
    key = entries.keys[0]
    weights = dict(zip(key.texts, entries.sums(0).tolist(), strict=True))
    labels = tuple(sorted(key.present()))
    total = math.fsum(weights.values())
    if not total:
        raise grid.refusal("every weight is 0. Give at least one label a positive weight.")
    if not math.isclose(total, 1, rel_tol=1e-9):
        grid.note(f"the values sum to {total:,.10g}, and were normalised to sum to 1.")
    notes = tuple(map(_without_settings, dict.fromkeys([*grid.notes, *label_notes(labels)])))
    return Reference(labels, tuple(weights[label] / total for label in labels), notes, source.name)


def _weight_column(grid: Grid, columns: list[Column]) -> Column:
    numeric = [column for column in columns if column.is_numeric]
    weighable = [column for column in columns if column in numeric or not column.distinct]
    for candidates in (
        [column for column in columns if WEIGHT_NAME.fullmatch(column.title) and column in weighable],
        [column for column in numeric if COUNT_NAME.fullmatch(column.title)],
        [column for column in numeric if column.is_share],
        numeric,
        numeric[1:] if len(columns) == 2 else [],
    ):
        if len(candidates) == 1 and len(columns) > 1:
            return candidates[0]
    raise grid.refusal(
        "a reference needs one column of labels and one of numbers such as 0.25, 25% or 250, "
        f"but it has {names_of(columns)}. Save it with just those two columns."
    )
