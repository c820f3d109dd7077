"""A reference distribution from labels with probabilities, weights, counts or percentages."""

import math
from dataclasses import replace

from explorer.common import InputError, Note
from explorer.tables.counting.weights import read_weights
from explorer.tables.dataset import Reference
from explorer.tables.formats.grid import Grid
from explorer.tables.formats.opening import opened
from explorer.tables.layout.columns import COUNT_NAME, EXPECTED_NAME, WEIGHT_NAME, Column, names_of
from explorer.tables.layout.guessing import guess_layout
from explorer.tables.layout.header import settled_header
from explorer.tables.layout.summaries import OBSERVED_NAME
from explorer.tables.source import ReadOptions, Source

REFERENCE_OPTIONS = ("sheet", "header", "delimiter", "encoding", "decimal", "missing", "count_missing")


def read_reference(
    source: Source, options: ReadOptions | None = None, data_options: ReadOptions | None = None
) -> Reference:
    """`options` are meant for the reference. `data_options` suit data that may be saved otherwise.

    So what is missing is the same in both. The others apply wherever the reference does not settle them
    itself, which a refusal or a note shows. The sheet never does.
    """
    own = {name: getattr(options or ReadOptions(), name) for name in REFERENCE_OPTIONS}
    data = data_options or ReadOptions()
    own["missing"] += data.missing
    own["count_missing"] |= data.count_missing
    left_open = [name for name in REFERENCE_OPTIONS if own[name] is None and name != "sheet"]
    offered = {name for name in left_open if getattr(data, name) is not None}
    borrowed: list[Note] = []
    while True:
        try:
            reference = _read(source, ReadOptions(**own))
            guessed = {name for note in reference.notes for name in note.settings}
            if not (asked := offered & guessed & {"encoding", "decimal"}):
                notes = (*borrowed, *reference.notes)
                return replace(reference, notes=tuple(_for_reference(note, options) for note in notes))
        except InputError as error:
            if not (asked := offered.intersection(error.note.settings)):
                note = _for_reference(error.note, options)
                raise InputError(note.text, "reference", *note.settings) from error
        name = max(asked, key=REFERENCE_OPTIONS.index)  # one at a time, and the header last
        own[name] = getattr(data, name)
        offered.remove(name)
        borrowed.append(Note(f"{source.name}: took the data's {name}, {own[name]!r}.", severity="routine"))


def _for_reference(note: Note, options: ReadOptions | None) -> Note:
    """Only with the settings that could reach a reference."""
    settings = tuple(name for name in note.settings if name in REFERENCE_OPTIONS)
    if not note.settings or (options and settings):
        return replace(note, settings=settings)
    return Note(f"{note.text} For a reference, make the change in the file itself.", severity=note.severity)


def _read(source: Source, options: ReadOptions) -> Reference:
    with opened(source, options) as grid:
        header, columns = settled_header(grid)
        is_one_row = len(header.body) == 1 and all(column.title and column.is_numeric for column in columns)
        if not is_one_row:
            weights = _weight_column(grid, columns)
            grid.options = replace(options, count_column=weights.name, shape="counts")
            columns = [
                c for c in columns if c is weights or not (c.is_numeric and OBSERVED_NAME.fullmatch(c.title))
            ]
        layout = replace(guess_layout(grid, columns, 1, 1), weights=True)
        if len(columns) > 2:
            grid.note(f"read as {layout.describe()}.", severity="routine")
        reference, total = read_weights(grid, header, layout)
    if not math.isclose(total, 1, rel_tol=1e-9):
        grid.note(f"the values sum to {total:,.10g}, and were normalised to sum to 1.")
    return replace(reference, notes=tuple(grid.notes))


def _weight_column(grid: Grid, columns: list[Column]) -> Column:
    numeric = [column for column in columns if column.is_numeric]
    weighable = [column for column in columns if column in numeric or not column.distinct]
    for candidates in (
        [column for column in columns if WEIGHT_NAME.fullmatch(column.title) and column in weighable],
        [column for column in numeric if EXPECTED_NAME.fullmatch(column.title)],
        [column for column in numeric if COUNT_NAME.fullmatch(column.title)],
        [column for column in numeric if column.is_share],
        numeric,
        numeric[1:] if len(columns) == 2 else [],
    ):
        if len(candidates) == 1 and len(columns) > 1:
            return candidates[0]
    raise grid.refusal(
        "a reference needs one column of labels and one of numbers such as 0.25, 25% or 250, "
        f"but it has {names_of(columns)}. Save it with just those two, or choose the delimiter or the sheet.",
        "delimiter",
        "header",
        "sheet",
    )
