"""Samplers that draw whole data sets, and hand them to the statistic one at a time."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.common import Floats, Ints, Shape
from explorer.simulation.own_statistic import OwnStatistic
from explorer.testers import Scores, Tester
from explorer.testers.numerics.sparse_table import SparseTable
from explorer.testers.properties.independence import TableStatistic

OWN_RUNS, OWN_CELLS = 32, 20_000  # the most in one block, so that a job can soon be interrupted


class Sampler(ABC):
    gains_from_threads = False  # many small steps would only contend for the interpreter

    @abstractmethod
    def block(self, rng: np.random.Generator) -> Scores:
        """The statistic on some fresh data sets."""


def multinomial(rows: Any, shares: Floats, runs: int | Shape, rng: np.random.Generator) -> Ints:
    counts = rng.multinomial(rows, shares, runs)
    if shares[-1] == 0:  # NumPy gives its rounding leftovers to the last category, even an impossible one
        counts[..., shares.argmax()] += counts[..., -1]
        counts[..., -1] = 0
    return counts


def sample(truth: Sequence[Floats], rows: int, rng: np.random.Generator) -> list[Ints]:
    return [multinomial(rows, shares.ravel(), 1, rng).reshape(shares.shape) for shares in truth]


class CountSampler(Sampler):
    """Takes the way of real data, so it serves any statistic, and more rows than are planned."""

    def __init__(self, tester: Tester, truth: Sequence[Floats], rows: int | None = None) -> None:
        self._tester, self._truth, self._rows = tester, truth, rows or tester.rows

    def block(self, rng: np.random.Generator) -> Scores:
        tester = self._tester
        counts = sample(self._truth, self._rows, rng)
        data, _ = tester.kind.checked_counts(counts, tester.domain)
        return tester.statistic.score(data, int(rng.integers(2**62)))


class OwnSampler(Sampler):
    def __init__(self, tester: Tester, truth: Sequence[Floats]) -> None:
        assert isinstance(tester.statistic, OwnStatistic)
        self._statistic, shape = tester.statistic, tester.domain.shape
        # A truth may leave out the last categories, or add one for the labels outside a reference.
        short = np.maximum(np.subtract(shape, truth[0].shape), 0)
        self._truth = [np.pad(p, [(0, size) for size in short]).ravel() for p in truth]
        self.runs = min(max(OWN_CELLS // len(self._truth[0]), 1), OWN_RUNS)

    def block(self, rng: np.random.Generator) -> Scores:
        counts = [multinomial(self._statistic.rows, p, self.runs, rng) for p in self._truth]
        return Scores(self._statistic.values(counts)[:, None], np.zeros(self.runs))


class TableSampler(Sampler):
    def __init__(self, statistic: TableStatistic, joint: Floats) -> None:
        tall, wide = statistic.domain.shape
        self._statistic, self._joint = statistic, np.ascontiguousarray(joint if tall >= wide else joint.T)
        self._ends = np.cumsum(self._joint) if statistic.rows < joint.size else None

    def block(self, rng: np.random.Generator) -> Scores:
        return self._statistic.measure(self.table(rng), rng)

    def table(self, rng: np.random.Generator) -> SparseTable:
        rows = self._statistic.rows
        if self._ends is None:
            return SparseTable.of(multinomial(rows, self._joint.ravel(), 1, rng).reshape(self._joint.shape))
        points = np.sort(rng.random(rows)) * self._ends[-1]
        cells, counts = np.unique(self._ends[:-1].searchsorted(points, "right"), return_counts=True)
        return SparseTable(*np.divmod(cells, self._joint.shape[1]), counts)
