"""Observed counts of two variables, under the null of independence."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from explorer.common import Array, Floats, Ints
from explorer.testers.coins import Coins
from explorer.testers.numerics.sparse_table import SparseTable, first_canonical
from explorer.testers.properties.observed import UNSEEN, Observed, kept_share, noise, weights
from explorer.testers.properties.sequential.distances import WIDEST_TABLE_VARIANCE, FromProduct
from explorer.testers.statistic import Domain

SMALL_TABLE = 2_000  # cells; a larger table is drawn whole only if its rows fill it
LARGEST_DENSE_TABLE = 1_000_000
SCATTERED_ROWS = 500_000  # the most that are drawn one by one from a sparse table's margins


class ObservedTable(Observed):
    """Has the occupied cells only. The variable that may have more labels runs down the rows."""

    def __init__(self, domain: Domain, table: SparseTable) -> None:
        def outline(each: SparseTable, labels: int) -> tuple[int, bytes]:
            by_row = each.margins()[0]
            return labels, np.sort(by_row[by_row > 0]).tobytes()

        # Ordering a table is slow, so it is done both ways round only if nothing else tells them apart.
        ways = table, table.transposed()
        outlines = list(map(outline, ways, domain.shape))
        upright = [each for each, seen in zip(ways, outlines, strict=True) if seen == max(outlines)]
        self.table = first_canonical(upright)
        super().__init__(Domain(tuple(sorted(domain.shape, reverse=True))), self.table.counts[None])
        self.data_sets = [self.table]
        self.by_row, self.by_column = self._margins(self.shares)

    def null(self, shares: Floats) -> Floats:
        by_row, by_column = self._margins(shares)
        return by_row[self.table.row] * by_column[self.table.column]

    def likely_shares(self) -> Floats:
        joint = (1 - self._kept) * np.outer(self.by_row, self.by_column)
        joint[self.table.row, self.table.column] += self._kept * self.shares[0]
        return joint[None] / joint.sum()

    def unbiasing(self, rows: Ints) -> float:
        return float(rows[0] / (rows[0] - 1)) if rows[0] > 1 else 0.0

    def standard_errors(self) -> tuple[float, float]:
        glance = FromProduct(self.domain, 1, 0, 0, 0).glance_at_all(self.data_sets)
        root = math.sqrt(self.rows[0])
        unseen = UNSEEN * glance.jump / root
        below = max(min(glance.spread + unseen, 0.5), glance.excess_spread)
        # A few rows can miss a light diagonal altogether, and that is where the distance varies most.
        above = min(max(glance.spread, glance.excess_spread) + unseen, math.sqrt(WIDEST_TABLE_VARIANCE))
        return float(below / root), float(max(above, unseen) / root)

    def is_sparse(self, rows: Sequence[int]) -> bool:
        return len(self.by_row) * len(self.by_column) > np.clip(rows[0] / 2, SMALL_TABLE, LARGEST_DENSE_TABLE)

    def sparse_resample(self, rows: Sequence[int], rng: Coins) -> list[SparseTable]:
        """Takes some rows from the occupied cells, and the others from the product of the margins."""
        margins, width = (self.by_row, self.by_column), len(self.by_column)
        free = rng.binomial(rows[0], 1 - self._kept)
        if len(self.by_row) * width <= min(free, LARGEST_DENSE_TABLE):
            product = np.outer(*margins).ravel()
            places, added = np.arange(len(product)), rng.multinomial(free, product / product.sum())
        else:
            free = min(free, SCATTERED_ROWS)
            row, column = (np.repeat(np.arange(len(m)), rng.multinomial(free, m)) for m in margins)
            places, added = row * width + rng.permutation(column), np.ones(free, np.int64)
        places = np.append(self.table.row * width + self.table.column, places)
        counts = np.append(rng.multinomial(rows[0] - free, self.shares[0]), added)
        cells, index = np.unique(places[counts > 0], return_inverse=True)
        return [
            SparseTable(*np.divmod(cells, width), np.bincount(index, counts[counts > 0]).astype(np.int64))
        ]

    def as_data_set(self, counts: Ints) -> SparseTable:
        return SparseTable.of(counts)

    def _margins(self, shares: Floats) -> tuple[Array, Array]:
        return np.bincount(self.table.row, shares[0]), np.bincount(self.table.column, shares[0])

    @cached_property
    def _kept(self) -> float:
        (shares,), down, across = self.shares, weights(self.by_row), weights(self.by_column)
        # Every cell is first taken as empty, and the occupied ones are then put right.
        apart = (self.by_row**2 @ down) * (self.by_column**2 @ across)
        cell_weights = down[self.table.row] * across[self.table.column]
        apart += (shares * (shares - 2 * self.null(self.shares))) @ cell_weights
        return kept_share(float(apart), noise(self.by_row) * noise(self.by_column) / self.rows[0])
