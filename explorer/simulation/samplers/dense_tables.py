"""Tuned and Classical independence on many small tables at once."""

from functools import cached_property

import numpy as np

from explorer.common import Floats, Ints
from explorer.simulation.samplers.plain import Sampler, TableSampler, multinomial
from explorer.testers import Scores
from explorer.testers.numerics import expectations
from explorer.testers.properties.independence import ClippedIndependence, Contingency, TableStatistic

MOST_CELLS = 20_000
BLOCK_CELLS, MOST_BLOCK_RUNS = 16_000, 512  # a block stays in the processor's cache
# Nodes to a margin's standard deviation, which keep the statistic right to a thousandth of its own. The
# mean of a light cell has a kink at every count, and needs the finer grid.
COARSE, FINE, LIGHT_CELL = 4, 16, 200
REACH = 8  # standard deviations around each margin's mean
MOST_MEANS = 4_000_000  # 32 MB


def table_sampler(statistic: TableStatistic, joint: Floats) -> Sampler:
    if joint.size <= min(MOST_CELLS, statistic.rows):  # a sparser table is quicker as its occupied cells
        if isinstance(statistic, Contingency):
            return DenseTableSampler(statistic.rows, joint, None)
        null = NullMeans(statistic, joint) if isinstance(statistic, ClippedIndependence) else None
        if null and null.size <= MOST_MEANS:
            return DenseTableSampler(statistic.rows, joint, null)
    return TableSampler(statistic, joint)


class DenseTableSampler(Sampler):
    """Without `null`, the statistic is χ²."""

    def __init__(self, rows: int, joint: Floats, null: "NullMeans | None") -> None:
        self._rows, self._joint, self._null = rows, joint, null

    def block(self, rng: np.random.Generator) -> Scores:
        runs, joint = min(max(BLOCK_CELLS // self._joint.size, 1), MOST_BLOCK_RUNS), self._joint
        return self.scores(multinomial(self._rows, joint.ravel(), runs, rng).reshape(runs, *joint.shape))

    def scores(self, tables: Ints) -> Scores:
        by_row, by_column = np.einsum("tij->ti", tables), np.einsum("tij->tj", tables)  # quicker than `sum`
        expected = by_row[:, :, None] / self._rows * by_column[:, None, :]
        if self._null:
            values = self._null.cell(tables, expected).sum(axis=(1, 2)) - self._null.summed(by_row, by_column)
            return Scores(values[:, None], np.zeros(len(tables)))
        terms = (tables - expected) ** 2 / np.maximum(expected, 1e-300)
        freedom = (np.count_nonzero(by_row, axis=1) - 1.0) * (np.count_nonzero(by_column, axis=1) - 1)
        return Scores(terms.sum(axis=(1, 2))[:, None], freedom)


class NullMeans:
    """A cell's mean under fixed margins: exact on a grid that is filled on demand, and linear between."""

    def __init__(self, statistic: ClippedIndependence, joint: Floats) -> None:
        self.cell, self._rows = statistic.cell, statistic.rows
        fineness = COARSE if self._rows > LIGHT_CELL * joint.size else FINE
        self._down, self._across = (_nodes(self._rows, joint.sum(axis), fineness) for axis in (1, 0))
        self.size = len(self._down) * len(self._across)

    @cached_property
    def _means(self) -> Floats:
        return np.full(self.size, np.nan)

    def summed(self, by_row: Ints, by_column: Ints) -> Floats:
        """Over each table's cells."""
        (row, down), (column, across) = _placed(by_row, self._down), _placed(by_column, self._across)
        places = row[:, :, None] * len(self._across) + column[:, None, :]
        sums = (down[:, None, :] @ self._means.take(places) @ across[:, :, None]).ravel()
        if not np.isnan(sums).any():
            return sums
        new = np.unique(places[np.isnan(self._means.take(places))])
        row, column = np.divmod(new, len(self._across))
        marked, drawn = self._down[row], self._across[column]
        laws = expectations.hypergeometric(self._rows, marked, drawn)
        self._means[new] = expectations.means(self.cell, marked / self._rows * drawn, laws)
        return self.summed(by_row, by_column)


def _nodes(rows: int, shares: Floats, fineness: int) -> Floats:
    """Totals around each margin's mean. In arcsin √share, every margin has the same standard deviation."""
    step = 1 / (2 * np.sqrt(rows) * fineness)
    centres = np.unique((np.arcsin(np.sqrt(np.minimum(shares, 1))) / step).round())
    angles = step * np.unique(centres[:, None] + np.arange(-REACH * fineness, REACH * fineness + 1))
    return np.unique(np.append((rows * np.sin(angles) ** 2).round(), [0, rows]))


def _placed(totals: Ints, nodes: Floats) -> tuple[Ints, Floats]:
    """The nodes on both sides of each total, and their weights."""
    below = np.minimum(nodes.searchsorted(totals, "right") - 1, len(nodes) - 2)
    share = (totals - nodes[below]) / (nodes[below + 1] - nodes[below])
    return np.hstack([below, below + 1]), np.hstack([1 - share, share])
