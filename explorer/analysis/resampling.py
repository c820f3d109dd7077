"""A tester's statistic on fresh data, from a source like the one observed."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from explorer.common import Array, Floats, Ints
from explorer.testers import CellStatistic, Distance
from explorer.testers.numerics.sparse_table import SparseTable
from explorer.testers.properties.independence import ClippedIndependence, TableStatistic
from explorer.testers.properties.observed import Observed, ObservedTable
from explorer.testers.properties.sequential.distances import FromProduct
from explorer.testers.statistic import Statistic

# These are chosen for time and memory. The manual has the accuracy that they give.
DRAWN_CELLS = 120_000  # in all the runs, which then take some twenty milliseconds
FEWEST_RUNS, MOST_RUNS = 12, 400
SMALL_TABLE = 2_000  # cells; a larger table is drawn whole only if its rows fill it
LARGEST_DENSE_TABLE = 1_000_000
SCATTERED_ROWS = 500_000  # the most that are drawn one by one from a sparse table's margins


class Source(ABC):
    """The observed shares, drawn towards the null until they are no farther from it than the truth is.

    The shares themselves hold one sample's noise, and a resample of them would hold two.
    """

    def __init__(self, data: Observed, statistic: Statistic, cells: int) -> None:
        self.data, self.rng, self.statistic = data, data.coins(), replace(statistic, domain=data.domain)
        self.runs = int(np.clip(DRAWN_CELLS // cells, FEWEST_RUNS, MOST_RUNS))

    @abstractmethod
    def values(self, rows: Sequence[int], runs: int) -> Floats:
        """The statistic of each run, up to a constant. Only χ² and distances take other rows than planned."""


class DenseSource(Source):
    def __init__(self, data: Observed, statistic: Statistic, shares: Floats) -> None:
        super().__init__(data, statistic, shares.size)
        self._shares = shares

    def values(self, rows: Sequence[int], runs: int) -> Floats:
        return self.by_pair(rows, runs).max(axis=0)

    def by_pair(self, rows: Sequence[int], runs: int) -> Floats:
        """Pairs × runs for three or more groups, and otherwise one line of runs."""
        statistic, parts = self.statistic, self._shares
        if isinstance(statistic, CellStatistic) and not statistic.uses_every_row:
            parts = statistic.parts(list(parts))
            rows, runs = (
                [statistic.part_rows] * len(parts),
                runs * 2 // max(parts.size // self._shares.size, 2),
            )
        step, values = max(DRAWN_CELLS // parts.size, 1), []
        for start in range(0, runs, step):
            counts = [
                self.rng.multinomial(size, part.ravel(), min(step, runs - start)).reshape(-1, *part.shape)
                for part, size in zip(parts, rows, strict=True)
            ]
            measured = [
                self._measure([counts[part] for part in own], [rows[part] for part in own])
                for own in self._compared(len(parts))
            ]
            values.append(np.array(measured))
        return np.concatenate(values, axis=1)

    def _compared(self, parts: int) -> list[list[int]]:
        """The parts that each statistic is of."""
        samples = np.arange(parts).reshape(len(self._shares), -1).tolist()
        if len(samples) < 3 or self.statistic.uses_every_row:
            return [list(range(parts))]
        return [first + second for first, second in combinations(samples, 2)]

    def _measure(self, counts: list[Ints], rows: Sequence[int]) -> Floats:
        statistic = self.statistic
        if isinstance(statistic, Distance):
            return statistic.glance(counts, rows).distance
        if isinstance(statistic, CellStatistic) and not statistic.uses_every_row:
            return statistic.terms(counts, statistic.expected)[0].sum(axis=1)
        expected = self._expected(counts, rows)
        if isinstance(statistic, ClippedIndependence):
            # Its mean under the null is slow to find, and hardly changes between well-filled tables.
            return statistic.cell(counts[0], expected[0]).sum(axis=(1, 2))
        return np.sum(list(map(_finite_pearson, counts, expected)), axis=0)

    def _expected(self, counts: list[Ints], rows: Sequence[int]) -> list[Array]:
        if isinstance(self.data, ObservedTable):
            return [counts[0].sum(axis=2, keepdims=True) / rows[0] * counts[0].sum(axis=1, keepdims=True)]
        null = np.sum(counts, axis=0) / sum(rows) if len(rows) > 1 else self.data.null(self._shares)
        return [null * size for size in rows]


class SparseSource(Source):
    """Takes some rows from the occupied cells, and the others from the product of the margins."""

    def __init__(self, data: ObservedTable, statistic: Statistic) -> None:
        super().__init__(data, statistic, 4 * len(data.table.counts))  # sorting makes these cells dearer
        self._table, self._shares = data.table, data.counts[0] / data.rows[0]
        self._margins, self._kept = data.margins(self._shares), _kept_of_table(data)

    def values(self, rows: Sequence[int], runs: int) -> Floats:
        statistic = self.statistic
        if isinstance(statistic, FromProduct):
            return np.array([statistic.sparse_glance(self.table(*rows), *rows).distance for _ in range(runs)])
        return self.stages(rows[0], min(runs, 2 * FEWEST_RUNS))[:, -1]

    def stages(self, rows: int, runs: int) -> Floats:
        """Runs × stages, by the statistic's own code."""
        statistic = self.statistic
        assert isinstance(statistic, TableStatistic)
        return np.array([statistic.measure(self.table(rows), self.rng).values[0] for _ in range(runs)])

    def table(self, rows: int) -> SparseTable:
        rng, width = self.rng, len(self._margins[1])
        free = rng.binomial(rows, 1 - self._kept)
        if len(self._margins[0]) * width <= min(free, LARGEST_DENSE_TABLE):
            product = np.outer(*self._margins).ravel()
            places, added = np.arange(len(product)), rng.multinomial(free, product / product.sum())
        else:
            free = min(free, SCATTERED_ROWS)
            row, column = (np.repeat(np.arange(len(m)), rng.multinomial(free, m)) for m in self._margins)
            places, added = row * width + rng.permutation(column), np.ones(free, np.int64)
        places = np.append(self._table.row * width + self._table.column, places)
        counts = np.append(rng.multinomial(rows - free, self._shares), added)
        cells, index = np.unique(places[counts > 0], return_inverse=True)
        return SparseTable(*np.divmod(cells, width), np.bincount(index, counts[counts > 0]).astype(np.int64))


def source(data: Observed, statistic: Statistic, rows: Sequence[int]) -> Source:
    """The faster kind, for labs with these rows."""
    shares = data.counts / data.rows[:, None]
    if isinstance(data, ObservedTable):
        by_row, by_column = data.margins(shares[0])
        if len(by_row) * len(by_column) > np.clip(rows[0] / 2, SMALL_TABLE, LARGEST_DENSE_TABLE):
            return SparseSource(data, statistic)
        kept = _kept_of_table(data)
        joint = (1 - kept) * np.outer(by_row, by_column)
        joint[data.table.row, data.table.column] += kept * shares[0]
        return DenseSource(data, statistic, joint[None] / joint.sum())
    null = data.counts.sum(axis=0) / data.rows.sum() if len(shares) > 1 else data.null(shares)
    apart = float(data.rows @ (shares - null) ** 2 @ _weights(null))
    kept = _kept(apart, max(len(shares) - 1, 1) * _noise(null))
    shares = np.where(
        null > 0, null + kept * (shares - null), shares
    )  # no noise puts a row where none can be
    return DenseSource(data, statistic, shares / shares.sum(axis=1, keepdims=True))


def _kept(apart: float, noise: float) -> float:
    """The share of the departure from the null to keep, so that its square loses what noise added."""
    return math.sqrt(1 - noise / apart) if apart > noise else 0.0


def _kept_of_table(data: ObservedTable) -> float:
    shares = data.counts[0] / data.rows[0]
    by_row, by_column = data.margins(shares)
    down, across = _weights(by_row), _weights(by_column)
    # Every cell is first taken as empty, and the occupied ones are then put right.
    apart = (by_row**2 @ down) * (by_column**2 @ across)
    apart += (shares * (shares - 2 * data.null(shares[None]))) @ (
        down[data.table.row] * across[data.table.column]
    )
    return _kept(apart, _noise(by_row) * _noise(by_column) / data.rows[0])


def _weights(null: Floats) -> Floats:
    """Pearson's, smoothed so that no rare cell outweighs the rest."""
    return 1 / (null + 1 / len(null))


def _noise(null: Floats) -> float:
    return float((null * (1 - null)) @ _weights(null))


def _finite_pearson(counts: Ints, expected: Array) -> Floats:
    terms = (counts - expected) ** 2 / np.where(expected > 0, expected, np.inf)
    return terms.reshape(len(counts), -1).sum(axis=1)
