"""How one column's cells become a few categories, and the counting of them."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from explorer.common import Array, Ints, Note
from explorer.common.labels import clean, is_typed, standard
from explorer.tables.coding.bins import Bins, equal_bins
from explorer.tables.coding.spellings import same_values
from explorer.tables.labels import FEWEST_NAMED, MISSING_CODE
from explorer.tables.notation import Habits, best_readings, doubt, fitting_forms, measured, unit_of
from explorer.tables.numbers import is_number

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
    """Empty where the user has named it as missing."""
    text = clean(cell)
    label = standard(text) if is_typed(text) else WHOLE.sub(r"\1", text)
    return "" if text in missing or label in missing else label


def _is_missing_word(label: str) -> bool:
    """A number such as −99 is missing only where the user says so."""
    return bool(MISSING_CODE.fullmatch(label)) and not is_number(label)


def coding_of(
    name: str, sample: pa.Array, missing: Collection[str], bins: int, habits: Habits, is_chosen: bool
) -> Coding:
    """A column that the user has chosen is never skipped."""
    import pyarrow.compute as pc

    filled = sample.filter(~_is_missing(sample, missing))
    if measures := measured(filled, habits):
        quantity, values = measures.quantity, measures.known
        distinct = len(np.unique(values))
        is_whole = quantity == "number" and not measures.has_fractions
        if is_whole and distinct >= FEWEST_IDS and not is_chosen:
            runs_on = distinct == len(values) and np.ptp(values) < 1.5 * distinct
            if runs_on or (ID_NAME.search(name) and distinct > max(len(values) / 20, MOST_LABELS)):
                return Coding(name, skipped="an identifier: its numbers name the rows")
        if not (is_whole and distinct <= MOST_LABELS):  # those are codes or scores
            return Coding(name, equal_bins(quantity, values, bins))
    counts = Counter[str]()
    cells, times = pc.value_counts(filled).flatten()
    for cell, count in zip(cells.to_pylist(), times.to_pylist(), strict=True):
        if label := label_of_cell(cell, missing):
            counts[label] += count
    commonest = sorted(counts, key=lambda label: (-counts[label], label))[:MOST_LABELS]
    share = sum(counts[label] for label in commonest) / max(len(filled), 1)
    are_unique = len(counts) >= max(0.9 * len(filled), FEWEST_IDS)
    if counts and (share < LEAST_PINNED or are_unique) and not is_chosen:
        if np.mean([label.count(" ") for label in commonest]) >= 3:
            return Coding(name, skipped="free text")
        if are_unique:
            return Coding(name, skipped="an identifier: few rows share a value")
        return Coding(name, skipped="too many labels, and none is common")
    named = [label for label in commonest if counts[label] >= FEWEST_NAMED]  # a protocol lists them
    return Coding(
        name, labels=tuple(sorted(named, key=lambda label: (label.isdecimal() and len(label), label)))
    )


class ColumnCounts:
    """Of one column of one table, in the coding's categories."""

    def __init__(self, coding: Coding, missing: Collection[str], habits: Habits) -> None:
        self.coding, self._missing, self._habits = coding, missing, habits
        self.counts = np.zeros(len(coding.categories), np.int64)
        self.others = Counter[str]()  # the first of the labels or stray words that have no category
        self.missing_words: set[str] = set()  # those that the user has not named; "" for empty cells
        self.matches: dict[str, str] = {}  # other spellings of the coding's labels
        self.unit = ""
        self.doubt: Note | None = None  # on how its numbers or dates were read
        self._places = {label: place for place, label in enumerate(coding.labels)} | {"": -1}
        self._binned: dict[str, Ints] = {}  # under each form that has read as much as any other
        self._repeats = True  # so that each distinct cell is worth converting only once

    def add(self, cells: pa.Array) -> None:
        import pyarrow.compute as pc

        times: Array = np.ones(len(cells), np.int64)
        if self._repeats:
            cells, counts = pc.value_counts(cells).flatten()
            self._repeats, times = not self.coding.bins or 5 * len(cells) < len(times), counts.to_numpy()
        if self.coding.bins:
            is_rest = ~self._add_to_bins(self.coding.bins, cells, times)
            rest = cells.filter(is_rest).dictionary_encode()
            cells = rest.dictionary
            times = np.bincount(rest.indices.to_numpy(), times[is_rest]).astype(np.int64)
        for cell, count in zip(cells.to_pylist(), times.tolist(), strict=True):
            label = cell if cell in self._places else label_of_cell(cell, self._missing)
            if not cell.strip() or _is_missing_word(label):
                self.missing_words.add(label)
                label = ""
            self.counts[self._places.get(label, -2)] += count
            if label not in self._places and (label in self.others or len(self.others) < MOST_REMEMBERED):
                self.others[label] += count

    def _add_to_bins(self, bins: Bins, cells: pa.Array, times: Array) -> Array:
        """Tells which cells had a value. In a sorted log, only a late date may show which part is the day."""
        if not self._binned:
            filled = cells.filter(~_is_missing(cells, self._missing))
            forms = fitting_forms(filled, bins.quantity, self._habits)
            self._binned = {form: np.zeros(len(bins.labels), np.int64) for form in forms}
            self.unit = unit_of(filled) if bins.quantity == "number" else ""
            if not forms:
                return np.zeros(len(cells), bool)
        readings = best_readings(cells, bins.quantity, list(self._binned))
        earlier_doubt = self.doubt if len(readings) == len(self._binned) else None
        self.doubt = earlier_doubt or doubt(cells, bins.quantity, readings)
        is_allowed = ~_is_missing(cells, self._missing) if self._missing else True
        self._binned = {form: self._binned[form] for form in readings}
        for form, values in readings.items():
            known = is_allowed & ~np.isnan(values)
            added = np.bincount(bins.places(values[known]), times[known], len(bins.labels))
            self._binned[form] += added.astype(np.int64)
        likeliest = next(iter(readings))
        self.counts[: len(bins.labels)] = self._binned[likeliest]
        return is_allowed & ~np.isnan(readings[likeliest])

    def match_spellings(self) -> None:
        """Once all is counted, moves "$1,000" from the others to the label "1000"."""
        self.matches = same_values(self.seen_labels(), self.coding.labels)
        for other, label in self.matches.items():
            count = self.others.pop(other)
            self.counts[self._places[label]] += count
            self.counts[-2] -= count

    def seen_labels(self) -> set[str]:
        counted = {label for label, count in zip(self.coding.labels, self.counts, strict=False) if count}
        return counted | set(self.others)


def _is_missing(cells: pa.Array, missing: Collection[str]) -> Array:
    import pyarrow as pa
    import pyarrow.compute as pc

    trimmed = pc.utf8_trim_whitespace(cells)
    unlike_numbers = trimmed.filter(pc.invert(pc.match_substring_regex(trimmed, r"^-?\d")))
    words = filter(_is_missing_word, unlike_numbers.unique().to_pylist())
    codes = pa.array(["", *words, *missing, *(f"{code}.0" for code in missing)], pa.string())
    return pc.is_in(trimmed, codes).to_numpy(zero_copy_only=False)
