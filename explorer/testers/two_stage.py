"""Independence by the paper's Algorithm 2: a collision check, then the averaged statistic of Algorithm 1."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.testers import chance, closeness, flattening
from explorer.testers.arrays import Array, Floats, Ints, Shape
from explorer.testers.flattening import Pools
from explorer.testers.independence import TableStatistic
from explorer.testers.statistic import Domain, Scores
from explorer.testers.table import Table
from explorer.testers.thresholds import RandomThreshold
from explorer.testers.worst_case import SPREAD, Design

POOL = 4
CELLS_AT_ONCE = 1 << 18

# From `python -m tests.benchmarks.calibration`, each with a margin.
COLLISIONS = 2.5  # C_N of Lemma 2.10
COLLISION_VARIANCE = 0.5  # Var N_a over its model (Lemma 2.11)
VARIANCE = 0.45  # Var Z_a over its model (Lemma 2.9)
SIGNAL = 1.2  # the least mean of Z_a at distance ε over its model


@dataclass(frozen=True)
class TwoStage(TableStatistic):
    name = "Algorithm 2"
    stages = ("non-singleton count N_a", "averaged statistic Z_a")

    pool: int
    repetitions: int

    @property
    def is_predictable(self) -> bool:
        return False

    @cached_property
    def samples(self) -> int:
        """The paper's m. Each stage takes pool·m rows for S_p and twice as many for S_q."""
        return self.rows // (6 * self.pool)

    def measure(self, table: Table, rng: np.random.Generator) -> Scores:
        first, second = self.pools(table, rng)
        collisions = self.repeat(first, flattening.non_singletons, self.repetitions, rng)
        values = self.repeat(second, flattening.marking_mean, self.repetitions, rng)
        return Scores.single(collisions.mean(), values.mean())

    def pools(self, table: Table, rng: np.random.Generator) -> list[Pools]:
        """Deals the rows into S_p and S_q for each stage. No row is used twice."""
        left, hands = table.counts, []
        for _ in range(6):
            hands.append(table._replace(counts=chance.subset(left, self.pool * self.samples, rng)))
            left = left - hands[-1].counts
        return [
            _merged(joint, _paired(rows.margins()[0], columns.margins()[1], rng))
            for joint, rows, columns in (hands[:3], hands[3:])
        ]

    def repeat(
        self, pools: Pools, cell: Callable[[Ints], Array], times: int, rng: np.random.Generator
    ) -> Floats:
        """Runs Algorithm 1 `times` times on one pair of pools, and sums `cell` over each run's cells."""
        shape = tuple(sorted(self.domain.shape, reverse=True))
        size = max(len(pools.row), min(9 * math.prod(shape), 2 * self.samples))
        at_once = max(1, CELLS_AT_ONCE // size)
        sums = []
        for start in range(0, times, at_once):
            count = min(at_once, times - start)
            repetition, counts = flattening.flatten(pools, shape, self.samples, self.pool, count, rng)
            sums.append(np.bincount(repetition, cell(counts), count))
        return np.concatenate(sums)


def _paired(by_row: Ints, by_column: Ints, rng: np.random.Generator) -> Table:
    """Pairs one hand's row labels with another's column labels at random: a sample of the product."""
    if by_row.sum() < 8 * len(by_row) * len(by_column):
        rows, columns = (np.repeat(np.arange(len(counts)), counts) for counts in (by_row, by_column))
        return Table(rows, rng.permutation(columns), np.ones_like(rows))
    dense = np.zeros((len(by_row), len(by_column)), np.int64)
    for column in np.flatnonzero(by_column):
        dense[:, column] = chance.subset(by_row, by_column[column], rng)
        by_row = by_row - dense[:, column]
    return Table.of(dense)


def _merged(joint: Table, product: Table) -> Pools:
    row, column, counts = (np.concatenate(pair) for pair in zip(joint, product, strict=True))
    side = np.arange(len(row)) >= len(joint.row)
    width, occupied = column.max() + 1, counts > 0
    cells, index = np.unique((row * width + column)[occupied], return_inverse=True)
    both = np.bincount(side[occupied] * len(cells) + index, counts[occupied], 2 * len(cells))
    return Pools(cells // width, cells % width, both.reshape(2, -1).astype(np.int64))


def collision_scale(shape: Shape, samples: float) -> float:
    return max(samples**2 / math.prod(shape), samples / min(shape))


def model(shape: Shape, rows: int, epsilon: float, pool: int) -> tuple[float, float, float]:
    """The gap, and the variance of one run on fresh samples: given the flattening, and due to it.

    Given the flattening, a run is Algorithm 3 on the flattened cells, so its worst case applies. The
    flattening varies most where there are few columns to split.
    """
    samples = rows // (6 * pool)
    rates = flattening.flattening_rates(shape, samples, pool)
    cells = math.prod(size + 2 * pool * samples * rate for size, rate in zip(shape, rates, strict=True))
    worst = closeness.programme(closeness.SplitDifference(Domain((round(cells),)), samples), epsilon)
    gap = worst.least_mean(epsilon)
    return gap, worst.greatest_variances(np.array([gap]))[0], gap**2 / (4 * min(shape))


def paper(
    shape: Shape, rows: int, epsilon: float, pool: int = POOL, repetitions: int | None = None
) -> Design:
    gap, variance, flattening_noise = model(shape, rows, epsilon, pool)
    # Unless told otherwise, repeat until the flattening adds only a quarter to the data's variance.
    times = repetitions or max(16, 4 * flattening_noise * pool / variance)
    sigma = math.sqrt(VARIANCE * (variance / pool + (variance + flattening_noise) / times))

    unit = COLLISIONS * collision_scale(shape, rows // (6 * pool))
    most = min(100 * unit, rows / (3 * pool))
    collisions_sigma = math.sqrt(COLLISION_VARIANCE * (most + most**2 / (min(shape) * times)))
    return Design(
        (RandomThreshold.uniform(2 * unit, 100 * unit), RandomThreshold.uniform(0, SIGNAL * gap)),
        float(SPREAD * (collisions_sigma / (98 * unit) + sigma / (SIGNAL * gap))),
        {"pool": pool, "repetitions": math.ceil(times)},
    )
