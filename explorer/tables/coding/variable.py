"""What all samples of a variable show together: its values, their notation, and what kind they are."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np

from explorer.common import Floats
from explorer.tables.arrow import pa
from explorer.tables.coding.bins import USUAL_BINS, Bins, equal_bins
from explorer.tables.coding.missing import look_missing
from explorer.tables.coding.one_notation import Notation, settle
from explorer.tables.layout.columns import ID_NAME
from explorer.tables.notation import LEAST_READABLE, Tally, quantity_of, with_numbers
from explorer.tables.values import Quantity, as_single

FEWEST_VALUES = 20  # a judgement: fewer can be categories, whatever they look like
MOST_LABEL_VALUES = 50  # shoe sizes and half-star ratings stay below
MOST_UNSHARED = 0.05  # of the rows; chance alone leaves less
CODE_NAME = re.compile(r".*(code|zip|plz|sku).*", re.I)
KEY_NAME = re.compile(r"(.*[\W_])?(key|no|nr|number)", re.I)


class Variable:
    """`is_chosen` says that the user asked for this very column."""

    def __init__(
        self, name: str, tallies: Sequence[Tally], missing: Collection[str], is_chosen: bool = True
    ) -> None:
        self.name, self.tallies, self.is_chosen = name, tallies, is_chosen
        self.filled = [_filled(tally, missing) for tally in tallies]
        self._own_bins: Bins | None = None
        self.rows = int(sum(tally.rows.sum() for tally in self.filled))

    @cached_property
    def cells(self) -> pa.Array:
        """Sorted, so that the order of rows and of samples leaves no trace."""
        return pa.concat_arrays([tally.cells for tally in self.filled]).unique().sort()

    @cached_property
    def _with_numbers(self) -> list[Tally]:
        return [tally._replace(cells=with_numbers(tally.cells, tally.declared)) for tally in self.filled]

    @cached_property
    def quantity(self) -> Quantity | None:
        return quantity_of(self._with_numbers)

    def notation(self, bins: Bins) -> Notation:
        """Edges that came from these samples say nothing more about them."""
        if bins is self._own_bins:
            return self._own_notation
        return settle(bins.quantity, self._with_numbers, bins.edges)

    @cached_property
    def _own_notation(self) -> Notation:
        assert self.quantity
        return settle(self.quantity, self._with_numbers)

    @cached_property
    def _readings(self) -> list[Floats]:
        """For each sample, its cells' values. NaN for a stray word."""
        if not self.quantity:
            return [np.full(len(tally.cells), np.nan) for tally in self.filled]
        values = self._own_notation.values
        return list(map(as_single, values)) if self.quantity == "number" else values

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
        most = max(len(np.unique(values[np.isfinite(values)])) for values in self._readings)  # in one sample
        seldom_repeat = len(self.values) >= FEWEST_VALUES and len(self.values) > self.rows / 2
        are_many = most > MOST_LABEL_VALUES or seldom_repeat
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

    @property
    def could_be_codes(self) -> bool:
        """Of whole numbers. Codes have one width or a telling name, or recur in their own sample alone."""
        widths = np.unique(np.ceil(np.log10(np.abs(self.values) + 1)))
        if len(widths) == 1 or CODE_NAME.fullmatch(self.name) or self.is_named_as_id:
            return True
        both = sorted(zip(self.filled, self._readings, strict=True), key=lambda own: own[0].rows.sum())
        (smallest, values), (_, others) = both[0], both[-1]
        recurring, shared = (
            smallest.rows[kept].sum() for kept in (smallest.rows > 1, np.isin(values, others))
        )
        return bool(recurring - shared > MOST_UNSHARED * smallest.rows.sum())

    def bins(self, count: int | None) -> Bins | None:
        """Of about equal share in all samples together. `count` is the user's; None asks only if needed."""
        if count == 0 or not self.quantity or self.holds_ids:
            return None
        if not (self.is_measured or (count and len(self.values) > count)):
            return None
        rows = np.concatenate([tally.rows * tally.step for tally in self.filled])
        self._own_bins = equal_bins(self.quantity, np.concatenate(self._readings), count or USUAL_BINS, rows)
        return self._own_bins


def is_too_stray(strays: float, rows: float) -> bool:
    """Whether the words among a sample's values are too many to be taken for missing ones."""
    return strays > (1 - LEAST_READABLE) * rows + 1 or strays == rows > 0


def _filled(tally: Tally, missing: Collection[str]) -> Tally:
    kept = ~look_missing(tally.cells, missing)
    return tally._replace(cells=tally.cells.filter(kept), rows=tally.rows[kept])
