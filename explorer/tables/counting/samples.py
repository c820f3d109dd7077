"""The samples in one source."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from explorer.common import InputError
from explorer.common.labels import clean, fold
from explorer.common.words import listed, quoted
from explorer.tables import limits
from explorer.tables.arrow import cells_of
from explorer.tables.coding.coding import MISSING
from explorer.tables.counting.advice import note_doubtful_counts, note_single_labels
from explorer.tables.counting.categories import Sample
from explorer.tables.counting.entries import read_entries
from explorer.tables.counting.groups import chosen_groups, group_coder
from explorer.tables.counting.tally import Coded, Entries, coded
from explorer.tables.counting.weights import read_weights
from explorer.tables.dataset import Reading, Reference
from explorer.tables.formats.grid import Grid, Header, Report, part
from explorer.tables.layout.columns import Column, Layout
from explorer.tables.layout.guessing import guess_layout
from explorer.tables.layout.header import settled_header
from explorer.tables.layout.roles import Candidate, is_outcome, place_of_groups
from explorer.tables.layout.variables import analysed_names, variable_names
from explorer.tables.numbers import ROUNDING
from explorer.tables.questions import TooManyGroups


def read_samples(grid: Grid, samples: int, variables: int, report: Report) -> tuple[list[Sample], Reading]:
    header, columns = settled_header(grid)
    layout = guess_layout(grid, columns, samples, variables)
    _note_layout(grid, layout, columns)
    note_doubtful_counts(grid, layout, columns)
    wide = len(layout.counts) > 1 and layout.shape != "trials"
    side_by_side = samples == 2 and len(layout.labels) > 1
    passes = [replace(layout, labels=(column,)) for column in layout.labels] if side_by_side else [layout]
    _check_number(grid, len(passes), "columns")
    if grid.options.groups and (samples == 1 or side_by_side):
        message = "groups are values of a group column. Choose that column, or omit the groups."
        raise grid.refusal(message, "group_column", "groups")
    own_samples: list[Sample] = []
    left_out = 0
    for index, one in enumerate(passes):
        grid.report = part(report, index, len(passes))
        entries = read_entries(grid, header, one)
        if not entries.total:
            raise grid.refusal("no observations are left: every count is 0.")
        if one.shape == "rows":
            for axis, (column, key) in enumerate(zip(one.labels, entries.keys, strict=False)):
                note_single_labels(grid, column, key.texts, entries.sums(axis))
        if one.shape == "table":
            entries = _without_zero_lines(grid, entries)
        names = variable_names(header, one)
        if len(entries.keys) > variables:
            own_samples += _groups(grid, one, entries, names)
            left_out += entries.total - sum(sample.entries.total for sample in own_samples)
        else:
            expected = _expected(grid, header, one, entries.total)
            name = names[0] if side_by_side else grid.name
            sample = Sample(name, names, entries, grid.habits, one.shape == "rows", expected)
            own_samples.append(sample._replace(declared=_declared(grid, one)))
    return own_samples, Reading(
        name=grid.name,
        format=grid.format,
        sheet=grid.sheet,
        header_line=header.line,
        shape=layout.shape,
        columns=tuple(column.name for column in (layout.labels + layout.counts if wide else layout.labels)),
        count_column=layout.counts[-1].name if layout.counts and not wide else None,
        group_column=layout.group.name if layout.group else None,
        rows=sum(sample.entries.total for sample in own_samples),
        left_out=left_out + (grid.filtered_out if layout.shape == "rows" else 0),
        analysed=analysed_names(header, layout),
    )


def _expected(grid: Grid, header: Header, layout: Layout, rows: int) -> Reference | None:
    """A fault in that column stands in the way only if the user asked for it."""
    if not layout.expected:
        return None
    grid.report = lambda fraction: None  # the first pass has reported all of the work
    try:
        reference, total = read_weights(grid, header, replace(layout, counts=(layout.expected,)))
    except InputError as error:
        if grid.options.shape:
            raise
        grid.notes.append(replace(error.note, severity="warning"))
        return None
    column = quoted(layout.expected.name)
    if not any(math.isclose(total, whole, rel_tol=ROUNDING) for whole in (1, 100, rows)):
        grid.note(f"{column} sums to {total:,.10g} and the counts to {rows:,}. Only its proportions matter.")
    return replace(reference, name=f"{column} in {grid.name}")


def _note_layout(grid: Grid, layout: Layout, columns: list[Column]) -> None:
    unused = [column for column in columns if column not in layout.keys]
    if layout.shape == "rows":
        assumed = not grid.options.shape and any(column.is_numeric for column in unused)
    else:
        assumed = not grid.options.count_column or layout.shape == "trials"
    if assumed or not grid.options.columns or (layout.group and not grid.options.group_column):
        setting = "count_column" if layout.shape == "rows" else "shape"
        text = f"read as {layout.describe()}. If not, choose the columns or the {setting.replace('_', ' ')}."
        grid.note(text, "columns", setting, severity="routine")


def _without_zero_lines(grid: Grid, entries: Entries) -> Entries:
    kept = entries.where(entries.counts > 0)
    for noun, before, after in zip(("rows", "columns"), entries.keys, kept.keys, strict=True):
        if zero := sorted(set(before.present()) - set(after.present())):
            grid.note(f"dropped the {noun} that are all zero: {listed(zero)}.")
    return kept


def _groups(grid: Grid, layout: Layout, entries: Entries, variables: tuple[str, ...]) -> Iterator[Sample]:
    is_filled, wanted = entries.counts > 0, list(map(clean, grid.options.groups))
    keys = [_as_groups(key, grid) for key in entries.keys]
    across, present = (_without_missing(key.where(is_filled)) for key in keys)
    axis = 0  # that of the variable
    if layout.shape == "trials" or (
        not layout.group and _samples_are_rows(variables, across, present, wanted)
    ):
        axis, present = 1, sorted(across)
    elif layout.group or len(grid.options.columns) < 2:
        present.sort()
    labels, groups = entries.keys[axis], keys[1 - axis]
    is_answered = is_filled & (grid.options.count_missing | ~keys[axis].among({MISSING}))
    answering = set(groups.where(is_answered).present())
    chosen = chosen_groups(grid, [name for name in present if name in answering])
    _check_number(grid, len(chosen), "groups")
    if others := [name for name in groups.where(is_filled).present() if name not in chosen]:
        grid.note(f"left out the other groups: {listed(sorted(others))}.")
    if not (layout.group or wanted or layout.shape == "trials") and max(len(present), len(across)) > 2:
        cure = "To compare the table the other way round, choose the groups."
        grid.note(f"took {listed(chosen)} for the groups. {cure}", "groups", severity="routine")
    declared = _declared(grid, layout)[axis:]
    for name in chosen:
        own = np.flatnonzero(groups.among({name}))
        rows = Entries([labels.where(own)], entries.counts[own])
        yield Sample(name, (variables[axis],), rows, grid.habits, layout.shape == "rows", declared=declared)


def _declared(grid: Grid, layout: Layout) -> list[dict[str, float | None]]:
    """For each key. Those along the top of a table have no column to declare them."""
    return [*(grid.declared(column.index) for column in layout.labels), {}, {}]


def _as_groups(key: Coded, grid: Grid) -> Coded:
    return coded(group_coder(cells_of(key.texts), grid.options).labels(key.texts), key.codes)


def _without_missing(key: Coded) -> list[str]:
    return [label for label in key.present() if label != MISSING]


def _check_number(grid: Grid, samples: int, setting: str) -> None:
    if samples > limits.SAMPLES:
        cause = f"{samples:,} groups are more than the limit of {limits.SAMPLES}"
        cure = f"Choose the {setting} to compare, or test independence."
        raise grid.refusal(f"{cause}. {cure}", setting, kind=TooManyGroups)


def _samples_are_rows(
    variables: tuple[str, ...], rows: list[str], columns: list[str], wanted: list[str]
) -> bool:
    if not wanted:
        side, top = Candidate(variables[0], rows), Candidate(variables[1], columns)
        place = place_of_groups(side, top)
        # A longer list under "group" is as often of blood groups or ages, with a sample in each column.
        if place == 0 and (len(rows) == 2 or (is_outcome(top) and len(rows) <= limits.SAMPLES)):
            return True
        return len(rows) == 2 < len(columns) and not (place == 1 and len(columns) <= limits.SAMPLES)
    names = set(map(fold, wanted))
    return names <= set(map(fold, rows)) and not names <= set(map(fold, columns))
