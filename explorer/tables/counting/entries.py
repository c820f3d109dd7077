"""Read a source's body under a layout, as labels with counts."""

from dataclasses import replace

import numpy as np

from explorer.common.labels import clean
from explorer.common.words import counted, quoted
from explorer.tables import limits
from explorer.tables.arrow import cells_of
from explorer.tables.counting.closing_rows import closing_rows
from explorer.tables.counting.count_columns import read_counts
from explorer.tables.counting.inner_rows import ask_about_rare, evident_among, suspects
from explorer.tables.counting.tally import Coded, Entries, coded, tally
from explorer.tables.counting.totals import (
    check_unnamed_totals,
    without_fractional_summaries,
    without_summaries,
    without_totals,
)
from explorer.tables.formats.grid import Grid, Header, Row
from explorer.tables.labels import is_total
from explorer.tables.layout.columns import Column, Layout, describe_columns, is_few_repeats, repeats
from explorer.tables.numbers import ROUNDING


def read_entries(grid: Grid, header: Header, layout: Layout) -> Entries:
    """With the cells as they stand, missing ones too."""
    codes = {clean(code) for code in grid.options.missing} - {""}
    entries = _listed(grid, header, layout, codes) if layout.counts else _observed(grid, header, layout)
    if not layout.weights and entries.counts.sum() > limits.OBSERVATIONS:
        raise grid.refusal(f"the counts sum to more than the limit of {limits.OBSERVATIONS:,}. Check them.")
    grid.report(1)
    for column, key in zip(layout.keys, entries.keys, strict=False):
        if key.present() == [""] and not grid.options.count_missing:
            cause = f"no observations are left: the label column {quoted(column.name)} is empty"
            raise grid.refusal(f"{cause}. Fill it in, or choose the columns of labels.", "columns")
        if len(layout.keys) > 1 and column.looks_merged:
            grid.note("if a label stands once for several rows, as in merged cells, fill it down.")
    return entries


def _observed(grid: Grid, header: Header, layout: Layout) -> Entries:
    keys, times = tally(grid, header, [column.index for column in layout.keys])
    counts = times.astype(float)
    for row in closing_rows(grid, header):
        same = [key.among({row.cell(column.index)}) for key, column in zip(keys, layout.keys, strict=True)]
        counts[np.flatnonzero(np.all(same, axis=0) & (counts > 0))[:1]] -= 1
    entries = Entries(keys, counts).where(counts > 0)
    for axis, column in enumerate(layout.keys):
        key = entries.keys[axis]
        if labels := suspects(grid, column, cells_of(key.texts)):
            entries = entries.where(~key.among(evident_among(grid, column, labels)))
            rows = dict(zip(key.texts, entries.sums(axis), strict=True))
            ask_about_rare(grid, header, {label: rows[label] for label in labels}, entries.total)
    return entries


def _listed(grid: Grid, header: Header, layout: Layout, missing: set[str]) -> Entries:
    used = [column.index for column in (*layout.keys, *layout.counts)]
    # Subtotals marked in a column that is summed over would otherwise count twice.
    unused = [column for column in describe_columns(header) if column.index not in used]
    marking = [column for column in unused if any(map(is_total, column.cells))]
    cells, times = tally(grid, header, used + [column.index for column in marking])
    filled = ~np.all([column.among({""}) for column in cells[: len(used)]], axis=0)
    width = len(layout.keys)
    kept, places, found = without_fractional_summaries(grid, layout, cells[:width], cells[width : len(used)])
    filled &= kept
    layout = replace(layout, counts=tuple(layout.counts[place] for place in places))
    cells, times = [column.where(filled) for column in cells], times[filled]
    keys = [_in_file_order(grid, column, key) for column, key in zip(layout.keys, cells, strict=False)]
    markers = [
        _in_file_order(grid, column, key) for column, key in zip(marking, cells[len(used) :], strict=True)
    ]
    if keys:
        _check_repeats(grid, layout, keys, times, unused)
    grid.report(1)
    by_column = read_counts(grid, header, layout, [cells[width + place] for place in places])
    across = []
    if len(used) - width > 1:
        titles = [column.title if header.line else column.name for column in layout.counts]
        if layout.shape == "trials":
            titles[0] = f"no {titles[1]}"
        across = [coded(titles, np.repeat(np.arange(len(titles)), len(times)))]
        if len(across[0].texts) < len(titles):
            grid.note("columns that share a name were added up.")
        keys = [Coded(key.texts, np.tile(key.codes, len(titles))) for key in keys]
        markers = [Coded(marker.texts, np.tile(marker.codes, len(titles))) for marker in markers]
    entries = Entries(keys + across + markers, np.concatenate([column * times for column in by_column]))
    if grid.may_have_totals:
        entries = without_totals(grid, entries, ROUNDING if layout.weights else 0, found)
        entries = without_summaries(grid, header, entries, missing, found)
    entries = Entries(entries.keys[: len(keys + across)], entries.counts)
    if grid.may_have_totals and not layout.weights:
        check_unnamed_totals(grid, header, entries, missing)
    return entries


def _in_file_order(grid: Grid, column: Column, key: Coded) -> Coded:
    """As far as the first and last rows show it. A tally has no order, but a summary's place tells."""
    last = [clean(Row(0, cells).cell(column.index)) for cells in grid.last_rows]
    places = {text: len(column.cells) + 1 + at for at, text in reversed(list(enumerate(last)))}
    places |= {text: at for at, text in reversed(list(enumerate(column.cells)))}
    order = np.argsort([places.get(text, len(column.cells)) for text in key.texts], kind="stable")
    return Coded([key.texts[code] for code in order], np.argsort(order)[key.codes])


def _check_repeats(
    grid: Grid, layout: Layout, keys: list[Coded], times: np.ndarray, unused: list[Column]
) -> None:
    labelled = ~np.any([key.among({""}) for key in keys], axis=0)
    combinations = np.ravel_multi_index([key.codes for key in keys], [len(key.texts) for key in keys])
    lines = int(times[labelled].sum())
    repeated = lines - len(np.unique(combinations[labelled]))
    if layout.unsure and not is_few_repeats(repeated, lines):
        cure = "Choose the count column, or the shape 'rows' for one row per observation."
        message = f"it begins like a list of counts, but its labels repeat. {cure}"
        raise grid.refusal(message, "count_column", "shape")
    if repeated:
        # Lines that differ in a column which the user left out are meant to be added up.
        others = [column for column in unused if not (column.is_id or column.is_share or column.is_remark)]
        is_meant = grid.options.columns and others and not repeats([*layout.keys, *others])
        text = f"added up the lines that repeat a label ({counted(repeated, 'line')})."
        grid.note(text, severity="routine" if is_meant else "warning")
