"""A contingency table as its occupied cells, so that its cost follows the rows and not n₁·n₂."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from explorer.common import Array, Floats, Ints
from explorer.testers import randomness
from explorer.testers.coins import Chance

REFINEMENTS = 6  # a chosen depth; it orders the cells, so changing it could change saved protocols' coins


class SparseTable(NamedTuple):
    row: Ints
    column: Ints
    counts: Ints

    @classmethod
    def of(cls, dense: Ints) -> "SparseTable":
        row, column = np.nonzero(dense)
        return cls(row, column, dense[row, column])

    def margins(self) -> tuple[Ints, Ints]:
        by_row, by_column = np.bincount(self.row, self.counts), np.bincount(self.column, self.counts)
        return by_row.astype(np.int64), by_column.astype(np.int64)

    def subset(self, rows: int, rng: Chance) -> "SparseTable":
        counts = randomness.subset(self.counts, rows, rng)
        occupied = np.flatnonzero(counts > 0)
        return SparseTable(self.row.take(occupied), self.column.take(occupied), counts.take(occupied))

    def transposed(self) -> "SparseTable":
        return SparseTable(self.column, self.row, self.counts)

    def canonical(self) -> "SparseTable":
        """Renumbers rows and columns by what they hold, so that the labels' order does not matter.

        This is colour refinement. Rows that it cannot tell apart are nearly always interchangeable.
        """
        row, column = (np.unique(index, return_inverse=True)[1] for index in (self.row, self.column))
        row_colour, column_colour = (np.zeros(index.max() + 1, np.uint64) for index in (row, column))
        for _ in range(REFINEMENTS):
            row_colour = _recoloured(row_colour, row, column_colour[column], self.counts)
            column_colour = _recoloured(column_colour, column, row_colour[row], self.counts)
        # Ties are settled by the neighbours' places, which keeps identical blocks together.
        row_place = np.argsort(np.argsort(row_colour, kind="stable"))
        for _ in range(REFINEMENTS):
            column_place = _placed(column_colour, column, row_place[row], self.counts)
            before, row_place = row_place, _placed(row_colour, row, column_place[column], self.counts)
            if (row_place == before).all():  # later rounds would repeat this one
                break
        order = np.lexsort([column_place[column], row_place[row]])
        return SparseTable(row_place[row[order]], column_place[column[order]], self.counts[order])


def first_canonical(ways: Iterable[SparseTable]) -> SparseTable:
    """Picks among the ways round of one table by what they hold, so that the axes' order does not matter."""
    return min((each.canonical() for each in ways), key=lambda each: np.stack(each).tobytes())


def expected_table(counts: Array) -> Floats:
    """The product of the margins, of dense tables in the last two axes."""
    by_row = counts.sum(axis=-1, keepdims=True)
    return by_row / by_row.sum(axis=-2, keepdims=True) * counts.sum(axis=-2, keepdims=True)


def _mixed(values: Array) -> Array:
    mixed = values.astype(np.uint64) + np.uint64(0x9E3779B97F4A7C15)
    for _ in range(2):
        mixed = (mixed ^ (mixed >> np.uint64(31))) * np.uint64(0xD6E8FEB86659FD93)
    return mixed ^ (mixed >> np.uint64(32))


def _recoloured(colour: Array, owner: Ints, neighbour: Array, counts: Ints) -> Array:
    result = _mixed(colour)
    np.add.at(result, owner, _mixed(_mixed(neighbour) + counts.astype(np.uint64)))
    return result


def _placed(colour: Array, owner: Ints, neighbour_place: Ints, counts: Ints) -> Ints:
    earliest = np.full(len(colour), len(counts))
    np.minimum.at(earliest, owner, neighbour_place)
    return np.argsort(np.lexsort([_recoloured(colour, owner, neighbour_place, counts), earliest, colour]))
