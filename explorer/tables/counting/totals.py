"""Drop the totals, means and other summaries among counts, or ask where one could be a category."""

from itertools import dropwhile

import numpy as np

from explorer.common.words import listed, quoted
from explorer.tables.counting.tally import Coded, Entries
from explorer.tables.formats.grid import Grid, Header
from explorer.tables.labels import is_plain_summary, is_total, statistic_named, summary_names
from explorer.tables.layout.columns import Layout
from explorer.tables.layout.doubts import ask_if_data
from explorer.tables.numbers import ROUNDING, is_fractional, is_number

SUBTOTAL_ENDINGS = (" Total", " total", " Ergebnis")
PORTIONS = {"some", "most", "half", "few"}  # beside which "All" may well be an answer
SMALLEST_TELLING_SUM = 20  # smaller counts often add up by chance
LEAST_OF_A_TOTAL = 0.8  # of the others' sum; a judgement, for totals that are stale or leave some out
CHECKED_CELLS = 12  # of a summary, against the counts that it would sum up


def without_fractional_summaries(
    grid: Grid, layout: Layout, keys: list[Coded], counts: list[Coded]
) -> tuple[np.ndarray, list[int], set[str]]:
    """The rows and the count columns to keep, and the labels of the rest. No count is 3.5, but a mean is."""
    named = [set(summary_names(key.texts)) for key in keys]
    titles = [column.title for column in layout.counts]
    is_table = len(counts) > 1 and layout.shape != "trials"
    columns = [at for at, title in enumerate(titles) if is_table and statistic_named(title)]
    kept, found = np.ones(len(counts[0].codes), bool), set[str]()
    if layout.weights or not (columns or any(named)):
        return kept, list(range(len(counts))), found
    fractions = np.array([cells.among(set(filter(is_fractional, cells.texts))) for cells in counts])
    is_named = np.any([~kept, *map(Coded.among, keys, named)], axis=0)
    columns_found = [at for at in columns if fractions[at, ~is_named].any()]
    has_fraction = np.delete(fractions, columns, 0).sum(axis=0) > 0
    for key, labels in zip(keys, named, strict=True):
        own = labels.intersection(key.where(has_fraction).present())
        kept, found = kept & ~key.among(own), found | own
    if found := found | {titles[at] for at in columns_found}:
        grid.note(f"dropped {listed(sorted(found))}, whose fractions are summaries and no counts.")
    return kept, [at for at in range(len(counts)) if at not in columns_found], found


def without_totals(grid: Grid, entries: Entries, rounding: float, found: set[str]) -> Entries:
    """Those that are the sum of the others. Their labels are added to `found`."""
    entries = _without_subtotals(grid, entries)
    named = [set(summary_names(key.present())) for key in entries.keys]
    if not any(named):
        return entries
    marked = list(map(Coded.among, entries.keys, named))
    dropped = np.zeros(len(entries.counts), bool)
    for axis, key in enumerate(entries.keys):
        # The corner where two totals meet may be filled or empty.
        inner = ~np.any([np.zeros_like(dropped), *marked[:axis], *marked[axis + 1 :]], axis=0)
        categories = set(map(str.lower, key.where(~marked[axis]).present()))
        for label in sorted(filter(is_total, named[axis])):
            own = key.among({label})
            sums = [
                (entries.counts[own & within].sum(), entries.counts[~others & within].sum())
                for within in (inner, inner | own, np.ones_like(own))
                # A rating such as "Average" is part of the sum, unlike a mean under the total.
                for others in (own, marked[axis], marked[axis] & (key.codes >= key.texts.index(label)))
            ]
            is_sum = any(total and abs(total - rest) <= rounding * total for total, rest in sums)
            is_telling = is_plain_summary(label) or (len(categories) > 1 and not categories & PORTIONS)
            if is_telling and (is_sum or _sums_some(entries, axis, own, marked[axis])):
                dropped |= own
                found.add(label)
                grid.note(f"dropped {quoted(label)}, which is the sum of the others.")
    return entries.where(~dropped)


def without_summaries(
    grid: Grid, header: Header, entries: Entries, missing: set[str], found: set[str]
) -> Entries:
    """Judges those that are left by their names, places and values. Those in `found` are gone already."""
    for axis in range(len(entries.keys)):
        evident, doubtful = _summaries(entries, axis, found)
        for label in doubtful:
            if label not in missing:
                ask_if_data(grid, header, label, "could be a category, or a summary of the others")
        # In a column that is summed over, nothing else would leave out what is named as missing.
        named = filter(statistic_named, missing.intersection(entries.keys[axis].present()))
        if dropped := {*evident, *named}:
            entries = entries.where(~entries.keys[axis].among(dropped))
            grid.note(f"dropped the summaries {listed(sorted(dropped))}.")
    return entries


def _summaries(entries: Entries, axis: int, found: set[str]) -> tuple[list[str], list[str]]:
    """The labels that evidently are summaries, and those that may be."""
    key = entries.keys[axis]
    named = summary_names(key.present())
    is_data = ~key.among({"", *named})
    if not named or not is_data.any():
        return [], []
    places = key.codes[is_data]  # a key's texts are in the order of the file
    first, last = key.texts[: places.min()], key.texts[places.max() + 1 :]
    ratios = {label: _ratio(entries, axis, label, is_data) for label in named}
    fitting = [label for label in last if abs(ratios.get(label, 0) - 1) <= ROUNDING]
    are_numbers = all(map(is_number, key.where(is_data).present()))
    starts = found | set(filter(is_plain_summary, fitting))  # all that follows a sure summary is one too
    closing = list(dropwhile(lambda label: label not in starts, last))
    evident = closing + (fitting if are_numbers or len(fitting) > 2 else [])

    def is_doubtful(label: str) -> bool:
        if statistic_named(label) == "sum":
            return label in first + last and ratios[label] >= LEAST_OF_A_TOTAL
        is_count = label.lower() == "count" and label in last  # of the labels, or of the observations
        return label in fitting or is_count or (are_numbers and label in first + last)

    rest = [label for label in named if label not in evident]
    doubtful = [label for label in rest if is_plain_summary(label) or is_doubtful(label)]
    return [label for label in named if label in evident], doubtful


def _ratio(entries: Entries, axis: int, label: str, is_data: np.ndarray) -> float:
    """Of its counts to the statistic that it names. It is 1 where they are that statistic, rounded."""
    statistic, ratios = statistic_named(label) or "other", []
    for entry in np.flatnonzero(entries.keys[axis].among({label}))[:CHECKED_CELLS]:
        others = [key.codes == key.codes[entry] for at, key in enumerate(entries.keys) if at != axis]
        beside = np.all([is_data, *others], axis=0)
        counts, own = entries.counts[beside if beside.any() else is_data], entries.counts[entry]
        if statistic == "other" or len(counts) < 2:
            return 0
        value = getattr(np, statistic)(counts, **{"ddof": 1} if statistic in ("std", "var") else {})
        ratios.append(1 if own == round(value) else own / value if value else 0)
    return float(np.median(ratios))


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


def check_unnamed_totals(grid: Grid, header: Header, entries: Entries, missing: set[str]) -> None:
    """A total may have any name, but a category may also hold half of the rows. A total comes last."""
    for axis, key in enumerate(entries.keys):
        sums = entries.sums(axis)
        if np.count_nonzero(sums) < 3 or not SMALLEST_TELLING_SUM <= sums.max() == sums.sum() / 2:
            continue
        label = key.texts[sums.argmax()]
        if not label or label in missing or is_number(label):
            continue
        if label == key.present()[-1] and not grid.fixed_header:
            ask_if_data(grid, header, label, "equals the sum of the others")
        else:
            cause = f"{quoted(label)} equals the sum of the others, and was counted as a category."
            grid.note(f"{cause} If it is a total, name it as missing.", "missing")
