"""A statistic on fresh data, from a source like the one observed."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np

from explorer.common import Floats, Ints
from explorer.testers import CellStatistic
from explorer.testers.properties.observed import Observed
from explorer.testers.statistic import Statistic

# These are chosen for time and memory. The manual has the accuracy that they give.
DRAWN_CELLS = 120_000  # in all the runs, which then take some twenty milliseconds
FEWEST_RUNS, MOST_RUNS = 12, 400
SPARSE_COST = 4  # of an occupied cell, which has to be sorted


class Resamples:
    """The property draws the data and the statistic measures it, so this serves any of either."""

    def __init__(self, data: Observed, statistic: Statistic, rows: Sequence[int]) -> None:
        """Chooses the faster way for labs with these rows."""
        self.data, self.rng, self.statistic = data, data.coins(), replace(statistic, domain=data.domain)
        self._shares = None if data.is_sparse(rows) else data.likely_shares()
        cells = SPARSE_COST * data.counts.size if self._shares is None else self._shares.size
        self.runs = int(np.clip(DRAWN_CELLS // cells, FEWEST_RUNS, MOST_RUNS))

    def values(self, rows: Sequence[int], runs: int) -> Floats:
        """Runs × stages, up to a constant. Only statistics that take any rows may get others than planned."""
        if self._shares is not None:
            return self.by_pair(rows, runs).max(axis=0)
        # A distance is quick on a sparse table. Other statistics have to allow for its empty cells.
        return self.sparse_values(rows, runs if self.statistic.stops_early else min(runs, 2 * FEWEST_RUNS))

    def sparse_values(self, rows: Sequence[int], runs: int) -> Floats:
        resamples = (self.data.sparse_resample(rows, self.rng) for _ in range(runs))
        return np.array([self.statistic.on_resample(each, self.rng) for each in resamples])

    def by_pair(self, rows: Sequence[int], runs: int) -> Floats:
        """Pairs × runs × stages. Unless three or more groups are compared in pairs, there is one."""
        assert self._shares is not None, "sparse resamples have no pairs"
        statistic, parts = self.statistic, self._shares
        if isinstance(statistic, CellStatistic) and not statistic.uses_every_row:
            parts = statistic.parts(list(parts))
            rows = [statistic.part_rows] * len(parts)
            runs = runs * 2 // max(parts.size // self._shares.size, 2)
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
        samples = np.arange(parts).reshape(len(self.data.rows), -1).tolist()
        if len(samples) < 3 or self.statistic.uses_every_row:
            return [list(range(parts))]
        return [first + second for first, second in combinations(samples, 2)]

    def _measure(self, counts: list[Ints], rows: Sequence[int]) -> Floats:
        values = self.statistic.on_many_resamples(counts, rows)
        if values is None:
            resamples = (list(map(self.data.as_data_set, run)) for run in zip(*counts, strict=True))
            values = np.array([self.statistic.on_resample(each, self.rng) for each in resamples])
        return values.reshape(len(counts[0]), len(self.statistic.stages))
