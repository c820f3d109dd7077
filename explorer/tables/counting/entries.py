"""Read a source's body under a layout, as labels with counts."""

import numpy as np

from explorer.common.labels import clean
from explorer.common.words import counted, quoted
from explorer.tables import limits
from explorer.tables.counting.count_columns import read_counts
from explorer.tables.counting.tally import Coded, Entries, coded, tally
from explorer.tables.counting.totals import note_possible_totals, without_closing_rows, without_totals
from explorer.tables.formats.grid import Grid, Header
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
    if len(layout.keys) > 1 and any(key.among({""}).any() for key in entries.keys[:-1]):
        grid.note("if a label stands once for several rows, as in merged cells, fill it down.")
    return entries


def _observed(grid: Grid, header: Header, layout: Layout) -> Entries:
    keys, times = tally(grid, header, [column.index for column in layout.keys])
    entries = without_closing_rows(grid, header, layout, Entries(keys, times.astype(float)))
    for key, column in zip(keys, layout.keys, strict=True):
        if column.title and column.title in key.texts and not grid.fixed_header:
            cause = f"the header {quoted(column.title)} recurs below and was counted as a label."
            grid.note(f"{cause} If files were joined, name it as missing.", "missing")
    return entries


def _listed(grid: Grid, header: Header, layout: Layout, missing: set[str]) -> Entries:
    used = [column.index for column in (*layout.keys, *layout.counts)]
    # Subtotals marked in a column that is summed over would otherwise count twice.
    unused = [column for column in describe_columns(header) if column.index not in used]
    marking = [column.index for column in unused if any(map(is_total, column.cells))]
    cells, times = tally(grid, header, used + marking)
    filled = ~np.all([column.among({""}) for column in cells[: len(used)]], axis=0)
    cells, times = [column.where(filled) for column in cells], times[filled]
    keys, markers = cells[: len(layout.keys)], cells[len(used) :]
    if keys:
        _check_repeats(grid, layout, keys, times, unused)
    grid.report(1)
    by_column = read_counts(grid, header, layout, cells[len(keys) : len(used)])
    across = []
    if layout.shape == "trials":
        by_column = _failures_and_successes(grid, layout, keys[0], *by_column)
    if len(by_column) > 1:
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
        entries = without_totals(grid, entries, missing, rounding=ROUNDING if layout.weights else 0)
    entries = Entries(entries.keys[: len(keys + across)], entries.counts)
    if grid.may_have_totals and not layout.weights:
        note_possible_totals(grid, entries, missing)
    return entries


def _failures_and_successes(
    grid: Grid, layout: Layout, labels: Coded, trials: np.ndarray, successes: np.ndarray
) -> list[np.ndarray]:
    for row in np.flatnonzero(successes > trials):
        whole, part = (quoted(column.name) for column in layout.counts)
        cause = (
            f"{quoted(labels.texts[labels.codes[row]])} has more successes in {part} than trials in {whole}"
        )
        raise grid.refusal(
            f"{cause}. Mend the row, or choose the shape or the count column.", "shape", "count_column"
        )
    return [trials - successes, successes]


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
