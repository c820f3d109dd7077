"""What a comparison adds to a coding: it skips columns that are no categories, and pools rare labels."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from explorer.tables.coding.bins import USUAL_BINS
from explorer.tables.coding.coding import MISSING, OTHER, Coding
from explorer.tables.coding.fitting import in_order
from explorer.tables.coding.variable import Variable
from explorer.tables.labels import FEWEST_NAMED, MOST_NAMED

USUAL_LABELS = 30  # the commonest keep their own category in any case
LEAST_COMMON = 0.25  # of the rows; if those hold less, no label is common
LEAST_NAMED = 0.9  # if the labels that can be named hold less, the column is too sparse to be steady


def for_comparison(variable: Variable, settled: Coding, bin_count: int | None) -> Coding:
    """Gives it the bins that a single test would, or a reason to skip it."""
    if bins := variable.bins(bin_count):
        return replace(settled, bins=bins, labels=(OTHER,) if variable.has_many_strays else ())
    rows = Counter[str]()
    for tally in variable.filled:
        rows.update(dict(zip(tally.cells.to_pylist(), tally.rows.tolist(), strict=True)))
    named = [rows[label] for label in _nameable(rows)]
    is_sparse = sum(named) < LEAST_NAMED * variable.rows and len(rows) > USUAL_LABELS
    if is_sparse and bin_count is None and (bins := variable.bins(USUAL_BINS)):
        return replace(settled, bins=bins, bins_pool_labels=variable.is_whole and variable.could_be_codes)
    is_none_common = is_sparse and sum(named[:USUAL_LABELS]) < LEAST_COMMON * variable.rows
    if variable.is_chosen or not (is_none_common or variable.never_repeats):
        return settled
    if np.mean([label.count(" ") for label in rows]) >= 3:
        return replace(settled, skipped="free text")
    if variable.never_repeats or variable.holds_ids:
        return replace(settled, skipped="an identifier: few rows share a value")
    return replace(settled, skipped="too many labels, and none is common")


def without_rare_labels(coding: Coding, counts: Sequence[Mapping[str, int]]) -> Coding:
    """Pools those that no protocol may name. `counts` has each sample's rows by label."""
    rows = _together(counts)
    return _keeping(coding, coding.bins.labels if coding.bins else _nameable(rows), rows)


def pooled(coding: Coding, counts: Sequence[Mapping[str, int]], most_pooled: float) -> Coding:
    """Keeps the commonest labels, and then more until the rest hold under that share of each sample."""
    if coding.bins:
        return coding
    rows = _together(counts)
    labels = _nameable(rows)
    limits = most_pooled * np.array([max(coding.tested_rows(own), 1) for own in counts])
    rest = np.array([own.get(OTHER, 0) for own in counts])
    while len(labels) > USUAL_LABELS:
        rest += [own.get(labels[-1], 0) for own in counts]
        if (rest >= limits).any():
            break
        labels.pop()
    return _keeping(coding, labels, rows)


def _together(counts: Sequence[Mapping[str, int]]) -> Counter[str]:
    return sum(map(Counter, counts), Counter[str]())


def _nameable(rows: Mapping[str, int]) -> list[str]:
    """The commonest first."""
    common = [label for label in rows if rows[label] >= FEWEST_NAMED and label not in (OTHER, MISSING)]
    return sorted(common, key=lambda label: (-rows[label], label))[:MOST_NAMED]


def _keeping(coding: Coding, kept: Sequence[str], rows: Counter[str]) -> Coding:
    labels = tuple(kept) if coding.bins else in_order(kept, coding.labels)
    labels += (OTHER,) if rows.keys() - {*kept, MISSING} else ()
    labels += (MISSING,) if coding.count_missing and rows[MISSING] else ()
    return replace(coding, labels=labels)
