"""How one column's cells become a few categories, and the counting of them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from explorer.common import Array
from explorer.common.labels import clean, is_typed, standard
from explorer.tables.bins import Bins, equal_bins, measured
from explorer.tables.labels import MISSING_CODE
from explorer.tables.values import best_form, values_of

if TYPE_CHECKING:
    import pyarrow as pa

MISSING, OTHER, UNREADABLE = "(missing)", "(other)", "(unreadable)"
MOST_LABELS = 30  # the commonest keep their own category
LEAST_PINNED = 0.25  # if those hold less of the rows, nearly all would be "other"
MOST_REMEMBERED = 2000  # of a column's other labels, to name the new ones
FEWEST_IDS = 20  # rows that must all differ for a column to be an identifier
ID_NAME = re.compile(r"(^|[\W_])((?i:id|uuid|key|index|no|nr|number))$|[a-z]I[dD]$|^Unnamed: |^column \d")
WHOLE = re.compile(r"^(-?\d+)[.,]0{1,2}$")


@dataclass(frozen=True)
class Coding:
    """Bins or labels, or else the reason why the column is skipped."""

    name: str
    bins: Bins | None = None
    labels: tuple[str, ...] = ()
    skipped: str = ""

    @property
    def categories(self) -> tuple[str, ...]:
        return (*self.bins.labels, UNREADABLE, MISSING) if self.bins else (*self.labels, OTHER, MISSING)


def label_of_cell(cell: str, missing: Collection[str]) -> str:
    """Empty where it is missing."""
    text = clean(cell)
    label = standard(text) if is_typed(text) else WHOLE.sub(r"\1", text)
    return "" if text in missing or label in missing or MISSING_CODE.fullmatch(text) else label


def coding_of(
    name: str, sample: pa.Array, missing: Collection[str], bins: int, decimal: str | None, is_chosen: bool
) -> Coding:
    """A column that the user has chosen is never skipped."""
    import pyarrow.compute as pc

    filled = sample.filter(~_is_missing(sample, missing))
    if found := measured(filled, decimal):
        quantity, values = found
        values = values[np.isfinite(values)]
        distinct = len(np.unique(values))
        is_whole = quantity == "number" and not (values % 1).any()
        if is_whole and distinct >= FEWEST_IDS and not is_chosen:
            runs_on = distinct == len(values) and np.ptp(values) < 1.5 * distinct
            if runs_on or (ID_NAME.search(name) and distinct > max(len(values) / 20, MOST_LABELS)):
                return Coding(name, skipped="an identifier: its numbers name the rows")
        if not (is_whole and distinct <= MOST_LABELS):  # those are codes or scores
            return Coding(name, equal_bins(quantity, values, bins))
    counts = Counter[str]()
    for cell, count in zip(*(each.to_pylist() for each in pc.value_counts(filled).flatten()), strict=True):
        counts[label_of_cell(cell, missing)] += count
    commonest = sorted(counts, key=lambda label: (-counts[label], label))[:MOST_LABELS]
    share = sum(counts[label] for label in commonest) / max(len(filled), 1)
    are_unique = len(counts) >= max(0.9 * len(filled), FEWEST_IDS)
    if counts and (share < LEAST_PINNED or are_unique) and not is_chosen:
        if np.mean([label.count(" ") for label in commonest]) >= 3:
            return Coding(name, skipped="free text")
        return Coding(name, skipped="an identifier: few rows share a value")
    return Coding(
        name, labels=tuple(sorted(commonest, key=lambda label: (label.isdecimal() and len(label), label)))
    )


class ColumnCounts:
    """Of one column of one table, in the coding's categories."""

    def __init__(self, coding: Coding, missing: Collection[str], decimal: str | None) -> None:
        self.coding, self._missing = coding, missing
        self.counts = np.zeros(len(coding.categories), np.int64)
        self.others = Counter[str]()  # the first of the labels or stray words that have no category
        self._places = {label: place for place, label in enumerate(coding.labels)} | {"": -1}
        self._form = decimal if coding.bins and coding.bins.quantity == "number" else None
        self._repeats = True  # so that each distinct cell is worth converting only once

    def add(self, cells: pa.Array) -> None:
        import pyarrow.compute as pc

        times: Array = np.ones(len(cells), np.int64)
        if self._repeats:
            cells, counts = pc.value_counts(cells).flatten()
            self._repeats, times = not self.coding.bins or 5 * len(cells) < len(times), counts.to_numpy()
        if bins := self.coding.bins:
            if not self._form and not (is_missing := _is_missing(cells, self._missing)).all():
                self._form = best_form(cells.filter(~is_missing), bins.quantity)
            values = (
                values_of(cells, bins.quantity, self._form) if self._form else np.full(len(cells), np.nan)
            )
            known = ~np.isnan(values)
            if self._missing:
                known &= ~_is_missing(cells, self._missing)
            self.counts += np.bincount(bins.places(values[known]), times[known], len(self.counts)).astype(
                np.int64
            )
            rest = cells.filter(~known).dictionary_encode()
            cells, times = (
                rest.dictionary,
                np.bincount(rest.indices.to_numpy(), times[~known]).astype(np.int64),
            )
        for cell, count in zip(cells.to_pylist(), times.tolist(), strict=True):
            label = cell if cell in self._places else label_of_cell(cell, self._missing)
            self.counts[self._places.get(label, -2)] += count
            if label not in self._places and (label in self.others or len(self.others) < MOST_REMEMBERED):
                self.others[label] += count

    def seen_labels(self) -> set[str]:
        return {label for label, count in zip(self.coding.labels, self.counts, strict=False) if count} | set(
            self.others
        )


def _is_missing(cells: pa.Array, missing: Collection[str]) -> Array:
    """Words only: a number such as −99 is missing where the user says so."""
    import pyarrow as pa
    import pyarrow.compute as pc

    trimmed = pc.utf8_trim_whitespace(cells)
    words = [
        cell
        for cell in trimmed.filter(pc.invert(pc.match_substring_regex(trimmed, r"^-?\d")))
        .unique()
        .to_pylist()
        if MISSING_CODE.fullmatch(cell)
    ]
    codes = pa.array(["", *words, *missing, *(f"{code}.0" for code in missing)], pa.string())
    return pc.is_in(trimmed, codes).to_numpy(zero_copy_only=False)
