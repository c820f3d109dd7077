"""Drop the totals that would count observations twice."""

import numpy as np

from explorer.common.labels import clean
from explorer.common.words import listed, quoted
from explorer.tables.counting.tally import Entries
from explorer.tables.formats.grid import Grid, Header, Row
from explorer.tables.labels import is_total
from explorer.tables.layout.columns import Layout
from explorer.tables.numbers import is_number

SUBTOTAL_ENDINGS = (" Total", " total", " Ergebnis")
SMALLEST_TELLING_SUM = 20  # smaller counts often add up by chance


def total_row(grid: Grid, header: Header) -> Row | None:
    """Observations have no sum to check, so only a last row of "Total" and numbers is taken for one."""
    last = Row(0, [clean(cell) for cell in grid.last_cells])
    words = [cell for cell in last.cells if cell and not is_number(cell)]
    if len(header.cells) == 1 or len(words) != 1 or not is_total(word := words[0]):
        return None
    if word.lower() == "all" or any(word in row.cells for row in header.body[:-1]):
        return None
    grid.note(f"the last row, {quoted(word)}, is not an observation and was dropped.")
    return last


def without_total_row(grid: Grid, header: Header, layout: Layout, entries: Entries) -> Entries:
    if not (last := total_row(grid, header)):
        return entries
    same = [key.among({last.cell(c.index)}) for key, c in zip(entries.keys, layout.keys, strict=True)]
    counts = entries.counts.copy()
    counts[np.flatnonzero(np.all(same, axis=0))[:1]] -= 1
    return Entries(entries.keys, counts).where(counts > 0)


def without_totals(grid: Grid, entries: Entries, missing: set[str], rounding: float) -> Entries:
    entries = _without_subtotals(grid, entries)
    candidates = [sorted(filter(is_total, key.present())) for key in entries.keys]
    marked = [key.among(set(labels)) for key, labels in zip(entries.keys, candidates, strict=True)]
    dropped = np.zeros(len(entries.counts), bool)
    for axis, key in enumerate(entries.keys):
        # The corner where two totals meet may be filled or empty.
        inner = ~np.any([np.zeros_like(dropped), *marked[:axis], *marked[axis + 1 :]], axis=0)
        for label in candidates[axis]:
            own = key.among({label})
            sums = [
                (entries.counts[own & within].sum(), entries.counts[~others & within].sum())
                for within in (inner, inner | own, np.ones_like(own))
                for others in (own, marked[axis])
            ]
            if any(total and abs(total - rest) <= rounding * total for total, rest in sums):
                dropped |= own
                grid.note(f"dropped {quoted(label)}, which is the sum of the others.")
            elif label in missing:  # in a column that is summed over, nothing else would leave it out
                dropped |= own
                grid.note(f"dropped {quoted(label)}, which is named as missing.")
            elif label.lower() != "all":
                cause = f"{quoted(label)} is not the sum of the others, so it was kept as a category."
                grid.note(f"{cause} If it is none, name it as missing.", "missing")
    return entries.where(~dropped)


def _without_subtotals(grid: Grid, entries: Entries) -> Entries:
    """A pivot table's "North Total". One alone could be a name, as "Colgate Total" is."""
    for axis in range(len(entries.keys)):
        key = entries.keys[axis]
        named = sorted(t for t in key.texts if t.endswith(SUBTOTAL_ENDINGS) and not is_total(t))
        if len(named) < 2:
            continue
        sums = dict(zip(key.texts, entries.sums(axis), strict=True))
        if all(sums[label] == sums.get(label.rpartition(" ")[0]) for label in named):
            entries = entries.where(~key.among(set(named)))
            grid.note(f"dropped the subtotals {listed(named, 3)}.")
    return entries


def note_possible_totals(grid: Grid, entries: Entries, missing: set[str]) -> None:
    """A total may have any name, but a category may also hold half of the rows, so it is only pointed out."""
    for axis, key in enumerate(entries.keys):
        sums = entries.sums(axis)
        if np.count_nonzero(sums) < 3 or not SMALLEST_TELLING_SUM <= sums.max() == sums.sum() / 2:
            continue
        label = key.texts[sums.argmax()]
        if label and label not in missing and not is_number(label):
            cause = f"{quoted(label)} equals the sum of the others, and was counted as a category."
            grid.note(f"{cause} If it is a total, name it as missing.", "missing")
