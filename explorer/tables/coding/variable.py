"""What all samples of a variable show together: its values, their notation, and what kind they are."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from explorer.common import Array, Floats, Note
from explorer.tables.coding.bins import USUAL_BINS, Bins, equal_bins
from explorer.tables.coding.missing import look_missing
from explorer.tables.layout.columns import ID_NAME
from explorer.tables.notation import (
    LEAST_READABLE,
    Habits,
    best_readings,
    doubt,
    fitting_forms,
    measured,
    spread,
)
from explorer.tables.values import Quantity, values_of

if TYPE_CHECKING:
    import pyarrow as pa

FEWEST_VALUES = 20  # a judgement: fewer can be categories, whatever they look like
MOST_LABEL_VALUES = 50  # shoe sizes and half-star ratings stay below
KEY_NAME = re.compile(r"(.*[\W_])?(key|no|nr|number)", re.I)


class Tally(NamedTuple):
    """One sample's distinct cells, and the rows of each."""

    name: str
    cells: pa.Array
    rows: Array
    habits: Habits
    source: int = 0  # the samples of one file share its notation
    step: int = 1  # where only one row in so many was tallied


class Notation(NamedTuple):
    form: str | None  # None where no cell is a value
    doubt: Note | None = None


class Variable:
    """`is_chosen` says that the user asked for this very column."""

    def __init__(
        self, name: str, tallies: Sequence[Tally], missing: Collection[str], is_chosen: bool = True
    ) -> None:
        self.name, self.tallies, self.is_chosen = name, tallies, is_chosen
        self.filled = [_filled(tally, missing) for tally in tallies]
        self.rows = int(sum(tally.rows.sum() for tally in self.filled))

    @cached_property
    def cells(self) -> pa.Array:
        return _distinct(self.filled)

    @cached_property
    def quantity(self) -> Quantity | None:
        """Beside dates, numbers are a spreadsheet's dates."""
        found = [measured(spread(cells), habits) for cells, habits in self._sources.values()]
        quantities = {measures.quantity for measures in found if measures}
        order: tuple[Quantity, ...] = "date", "time", "number"
        return next((quantity for quantity in order if quantity in quantities), None)

    @cached_property
    def _sources(self) -> dict[int, tuple[pa.Array, Habits]]:
        habits = {tally.source: tally.habits for tally in self.filled}
        return {
            source: (_distinct([tally for tally in self.filled if tally.source == source]), own)
            for source, own in habits.items()
        }

    def notations(self, quantity: Quantity) -> list[Notation]:
        """For each sample."""
        settled = {source: _notation(*own, quantity) for source, own in self._sources.items()}
        return [settled[tally.source] for tally in self.filled]

    @cached_property
    def _readings(self) -> list[Floats]:
        """For each sample, its cells' values. NaN for a stray word."""
        forms = self.notations(self.quantity) if self.quantity else [Notation(None)] * len(self.filled)
        return [
            values_of(tally.cells, self.quantity or "number", form)
            for tally, (form, _) in zip(self.filled, forms, strict=True)
        ]

    @cached_property
    def values(self) -> Floats:
        """The distinct finite ones, rising."""
        every = np.concatenate(self._readings)
        return np.unique(every[np.isfinite(every)])

    @property
    def is_whole(self) -> bool:
        return self.quantity == "number" and not (self.values % 1).any()

    @property
    def is_measured(self) -> bool:
        """Whole numbers could be codes, and a few values are labels, however they are written."""
        are_many = len(self.values) >= FEWEST_VALUES and len(self.values) > min(
            MOST_LABEL_VALUES, self.rows / 2
        )
        return are_many and not self.is_whole

    @property
    def has_many_strays(self) -> bool:
        return any(
            is_too_stray(tally.rows[np.isnan(values)].sum(), tally.rows.sum())
            for tally, values in zip(self.filled, self._readings, strict=True)
        )

    @property
    def is_named_as_id(self) -> bool:
        return bool(ID_NAME.fullmatch(self.name) or KEY_NAME.fullmatch(self.name))

    @property
    def never_repeats(self) -> bool:
        """Draws from a large domain are mostly distinct too, but m of them repeat about m²/2n times."""
        least = 0.9 if self.is_named_as_id else 0.999
        is_large = any(len(tally.cells) >= FEWEST_VALUES for tally in self.filled)
        return is_large and all(len(tally.cells) >= least * tally.rows.sum() for tally in self.filled)

    @property
    def holds_ids(self) -> bool:
        """Whether its numbers name things, so that no bins would mean anything."""
        if not self.is_whole:
            return False
        if self.is_chosen:
            return self.is_named_as_id and self.never_repeats
        count_up = all(
            np.ptp(values[np.isfinite(values)]) < 1.5 * len(values) * tally.step
            for tally, values in zip(self.filled, self._readings, strict=True)
            if np.isfinite(values).any()
        )
        return self.is_named_as_id or (self.never_repeats and count_up)

    def bins(self, count: int | None) -> Bins | None:
        """Of about equal share in all samples together. `count` is the user's; None asks only if needed."""
        if count == 0 or not self.quantity or self.holds_ids:
            return None
        if not (self.is_measured or (count and len(self.values) > count)):
            return None
        rows = np.concatenate([tally.rows * tally.step for tally in self.filled])
        return equal_bins(self.quantity, np.concatenate(self._readings), count or USUAL_BINS, rows)


def is_too_stray(strays: float, rows: float) -> bool:
    """Whether the words among a sample's values are too many to be taken for missing ones."""
    return strays > (1 - LEAST_READABLE) * rows + 1 or strays == rows > 0


def _filled(tally: Tally, missing: Collection[str]) -> Tally:
    kept = ~look_missing(tally.cells, missing)
    return tally._replace(cells=tally.cells.filter(kept), rows=tally.rows[kept])


def _distinct(tallies: Sequence[Tally]) -> pa.Array:
    """Sorted, so that the order of rows and of samples leaves no trace."""
    import pyarrow as pa

    return pa.concat_arrays([tally.cells for tally in tallies]).unique().sort()


def _notation(cells: pa.Array, habits: Habits, quantity: Quantity) -> Notation:
    if not (forms := fitting_forms(cells, quantity, habits)):
        return Notation(None)
    readings = best_readings(cells, quantity, forms)
    return Notation(next(iter(readings)), doubt(cells, quantity, readings))
