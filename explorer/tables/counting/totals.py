"""Drop the totals that would count observations twice."""

import numpy as np

from explorer.common.words import listed, quoted
from explorer.tables.counting.closing_rows import closing_rows
from explorer.tables.counting.tally import Entries
from explorer.tables.formats.grid import Grid, Header
from explorer.tables.labels import is_total
from explorer.tables.layout.columns import Layout
from explorer.tables.numbers import is_number

SUBTOTAL_ENDINGS = (" Total", " total", " Ergebnis")
SMALLEST_TELLING_SUM = 20  # smaller counts often add up by chance


def without_closing_rows(grid: Grid, header: Header, layout: Layout, entries: Entries) -> Entries:
    if not (rows := closing_rows(grid, header)):
        return entries
    counts = entries.counts.copy()
    for row in rows:
        same = [key.among({row.cell(c.index)}) for key, c in zip(entries.keys, layout.keys, strict=True)]
        counts[np.flatnonzero(np.all(same, axis=0) & (counts > 0))[:1]] -= 1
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
            is_sum = any(total and abs(total - rest) <= rounding * total for total, rest in sums)
            if is_sum or _sums_some(entries, axis, own, marked[axis]):
                dropped |= own
                grid.note(f"dropped {quoted(label)}, which is the sum of the others.")
            elif label in missing:  # in a column that is summed over, nothing else would leave it out
                dropped |= own
                grid.note(f"dropped {quoted(label)}, which is named as missing.")
            elif label.lower() != "all":
                cause = f"{quoted(label)} is not the sum of the others, so it was kept as a category."
                grid.note(f"{cause} If it is none, name it as missing.", "missing")
    return entries.where(~dropped)


def _sums_some(entries: Entries, axis: int, own: np.ndarray, totals: np.ndarray) -> bool:
    """Whether a total with gaps is the sum wherever it is filled in."""
    if len(entries.keys) != 2:
        return False
    given, summed = (entries.where(kept).sums(1 - axis) for kept in (own, ~totals))
    return bool(given.sum() >= SMALLEST_TELLING_SUM and (given == summed)[given > 0].all())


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
