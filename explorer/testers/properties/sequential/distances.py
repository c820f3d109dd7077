"""Each property's distance, with the spread and the bias that its own counts suggest."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.common import Array, Floats, Ints
from explorer.testers import randomness
from explorer.testers.coins import Coins
from explorer.testers.numerics import expectations
from explorer.testers.numerics.cells import AbsoluteDeviation
from explorer.testers.numerics.sparse_table import SparseTable, expected_table, first_canonical
from explorer.testers.properties import closeness
from explorer.testers.statistic import subsets
from explorer.testers.stopping import Distance, Glance

# Half a count's mean absolute deviation is at most this many standard deviations. The Poisson law of
# rate ½ reaches it, and the normal law has 0.40.
FOLDING = 0.43
ROUNDING = 1e-15  # a smaller excess is none
WIDEST_TABLE_VARIANCE = 0.43  # one heavy cell and a light diagonal reach 27/64


def _set_variance(shares: Array) -> Any:
    """The greatest variance of any set of labels' share, which bounds the distance's."""
    heaviest = np.maximum(shares.max(axis=-1), 0.5)
    return heaviest * (1 - heaviest)


def _deviations(shares: Array, rows: Any) -> Any:
    """The sum of the labels' standard deviations. Each label seen gets one more row, for those not seen."""
    padded = shares + _shares(shares > 0, rows)
    return np.sqrt(padded * np.maximum(1 - shares, 0)).sum(axis=-1)


def _shares(counts: Array, rows: Any) -> Floats:
    return counts / np.asarray(rows)[..., None]


class FromReference(Distance):
    """½Σ|count/rows − q|. For identity, the last entry has all the labels outside the reference."""

    formula = "|x − e| / 2k, with k rows so far"

    def contributions(self, counts: Sequence[Array]) -> Floats:
        return np.abs(counts[0] / counts[0].sum() - self.domain.padded_reference(len(counts[0]))) / 2

    def glance(self, counts: Sequence[Array], rows: Sequence[Any]) -> Glance:
        shares, null = _shares(counts[0], rows[0]), self.domain.padded_reference(counts[0].shape[-1])
        bias = FOLDING * math.fsum(np.sqrt(null * (1 - null)))
        return Glance(np.abs(shares - null).sum(axis=-1) / 2, np.sqrt(_set_variance(shares)), 1.0, bias)

    def glance_at_data(self, data: Sequence[Ints], seed: int) -> Glance:
        (counts,) = data
        rows = min(int(counts.sum()), self.rows)
        expected = rows * self.domain.padded_reference(len(counts))
        deviation = expectations.sum_over_subset(AbsoluteDeviation(), counts, expected, rows)
        return self.glance_at_all(data)._replace(distance=deviation / (2 * rows))


class BetweenSamples(Distance):
    """½Σ|x/rows₁ − y/rows₂|."""

    formula = "|x − y| / 2k, with k rows so far in each"

    def contributions(self, counts: Sequence[Array]) -> Floats:
        return np.abs(counts[0] / counts[0].sum() - counts[1] / counts[1].sum()) / 2

    def glance(self, counts: Sequence[Array], rows: Sequence[Any]) -> Glance:
        first, second = map(_shares, counts, rows)
        variance, both = np.maximum(_set_variance(first), _set_variance(second)), rows[0] + rows[1]
        bias = FOLDING * _deviations(_shares(counts[0] + counts[1], both), both)
        distance = np.abs(first - second).sum(axis=-1) / 2
        return Glance(distance, np.sqrt(2 * variance), math.sqrt(2), math.sqrt(2) * bias)

    def glance_at_data(self, data: Sequence[Ints], seed: int) -> Glance:
        pair = closeness.canonical(data)
        totals = pair.sum(axis=1)
        whole, rows = self.glance_at_all(list(pair)), np.minimum(totals, self.rows)
        if totals.max() <= self.rows:
            return whole
        rng = Coins(seed, *pair)
        distances = [
            self.glance_at_all(
                [randomness.subset(*each, rng) for each in zip(pair, rows, strict=True)]
            ).distance
            for _ in range(subsets(totals.max(), self.rows, pair.shape[1]))
        ]
        return whole._replace(distance=np.mean(distances))

    def cell_variances(self, rates: Floats, expected: Floats) -> tuple[Floats, Floats]:
        return rates + expected - (rates**2 + expected**2) / self.rows, rates + expected


class FromProduct(Distance):
    """½Σ|cell − product of margins|, times rows/(rows − 1), which makes each difference unbiased."""

    formula = "|x − e| / 2(k − 1), with k rows so far"

    def contributions(self, counts: Sequence[Array]) -> Floats:
        return np.abs(counts[0] - expected_table(counts[0])) / (2 * max(counts[0].sum() - 1, 1))

    def glance(self, counts: Sequence[Array], rows: Sequence[Any]) -> Glance:
        joint = counts[0] / np.asarray(rows[0])[..., None, None]
        by_row, by_column = joint.sum(axis=-1), joint.sum(axis=-2)
        difference = joint - by_row[..., None] * by_column[..., None, :]
        leverage = np.einsum("...ij,...i,...j->...", joint, _leverage(by_row), _leverage(by_column))
        variance = 0.0
        if max(self.domain.shape) > 2:
            over = (difference > ROUNDING).astype(float)
            influence = over - over @ by_column[..., None] - by_row[..., None, :] @ over
            weighted = joint * influence
            variance = (weighted * influence).sum(axis=(-2, -1)) - weighted.sum(axis=(-2, -1)) ** 2
        excess = np.abs(difference).sum(axis=(-2, -1)) / 2
        return self._summary(excess, leverage, variance, (by_row, by_column), rows[0])

    def glance_at_data(self, data: Sequence[SparseTable], seed: int) -> Glance:
        (table,), total = data, int(data[0].counts.sum())
        table = first_canonical([table, table.transposed()])
        whole = self.glance_at_all([table])
        if total <= self.rows:
            return whole
        rng = Coins(seed, *table)
        distances = [
            self.glance_at_all([table.subset(self.rows, rng)]).distance
            for _ in range(subsets(total, self.rows, len(table.counts)))
        ]
        return whole._replace(distance=np.mean(distances))

    def cell_variances(self, rates: Floats, expected: Floats) -> tuple[Floats, Floats]:
        return expected * math.prod(1 - 1 / size for size in self.domain.shape), rates

    def glance_at_all(self, data: Sequence[SparseTable]) -> Glance:
        (table,), rows = data, int(data[0].counts.sum())
        shares, (by_row, by_column) = table.counts / rows, (margin / rows for margin in table.margins())
        row, column = table.row, table.column
        # The excesses alone add up to the distance, and no empty cell has one.
        excess = np.maximum(shares - by_row[row] * by_column[column], 0)
        leverage, over = shares @ (_leverage(by_row)[row] * _leverage(by_column)[column]), excess > ROUNDING
        influence = over - np.bincount(row, over * by_column[column])[row]
        influence -= np.bincount(column, over * by_row[row])[column]
        variance = shares @ (influence - shares @ influence) ** 2
        return self._summary(excess.sum(), leverage, variance, (by_row, by_column), rows)

    def _summary(
        self, excess: Any, leverage: Any, variance: Any, margins: tuple[Array, Array], rows: Any
    ) -> Glance:
        """A 2 × 2 table's distance is 2|covariance|, whose variance is at most 4·E[(X − a)²(Y − b)²].

        A larger table counts as that of each variable's heaviest label against its others. But its dependence
        may lie in light labels, so the `variance` of the over-represented cells' excess counts too. And
        however even its margins, one row that pairs two rare labels adds 2/rows to its distance.
        """
        distance, spread = excess * rows / np.maximum(rows - 1, 1), 2 * np.sqrt(leverage)
        bias = FOLDING * _deviations(margins[0], rows) * _deviations(margins[1], rows)
        if max(self.domain.shape) == 2:
            return Glance(distance, spread, 2 * math.prod(each.max(axis=-1) for each in margins), bias)
        own = np.sqrt(np.clip(variance, 0, WIDEST_TABLE_VARIANCE))
        return Glance(distance, np.maximum(spread, own), 2.0, bias, own)


def _leverage(margin: Array) -> Array:
    """(X − a)² for each label, where X marks a label that has over half of the rows, and a is its share."""
    heaviest = np.maximum(margin.max(axis=-1, keepdims=True), 0.5)
    return np.where(margin == heaviest, 1 - heaviest, heaviest) ** 2
