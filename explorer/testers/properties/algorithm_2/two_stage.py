"""Independence by the paper's Algorithm 2: a collision check, then the averaged statistic of Algorithm 1."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from explorer.common import Array, Floats, Ints
from explorer.testers import randomness, trace
from explorer.testers.coins import Chance
from explorer.testers.numerics.cells import Moments
from explorer.testers.numerics.sparse_table import SparseTable
from explorer.testers.properties.algorithm_2 import flattening, moments
from explorer.testers.properties.algorithm_2.flattening import Pools
from explorer.testers.properties.independence import TableStatistic
from explorer.testers.statistic import Scores

POOL = 4  # the paper has 100, which plans 3 to 5 times the rows on tables from 2 × 2 to 20 × 10
CELLS_AT_ONCE = 1 << 18  # bounds the temporary arrays at a few megabytes
SLOW_CELLS = 30_000  # flattened cells in a run that takes some tens of milliseconds


@dataclass(frozen=True)
class TwoStage(TableStatistic):
    name = "Algorithm 2"
    stages = ("non-singleton count N_a", "averaged statistic Z_a")
    sampler = forecast = "two stages"

    pool: int
    repetitions: int

    @property
    def is_predictable(self) -> bool:
        return super().is_predictable and not self.can_first_stage_fire

    @property
    def is_costly(self) -> bool:
        return True

    @property
    def is_slow(self) -> bool:
        return self.repetitions * self.flattened_cells > SLOW_CELLS

    @cached_property
    def can_first_stage_fire(self) -> bool:
        """N is at most the samples that a run keeps: 2m, give or take a Poisson spread."""
        most = 2 * self.samples + 8 * math.sqrt(2 * self.samples) + 20  # passed less than once in 10¹⁴ runs
        return 2 * flattening.collision_scale(self.domain.shape, self.samples) < most

    @cached_property
    def flattened_cells(self) -> int:
        return min(9 * math.prod(self.domain.shape), 2 * self.samples)

    @cached_property
    def samples(self) -> int:
        """The paper's m. Each stage takes pool·m rows for S_p and twice as many for S_q."""
        return self.rows // (6 * self.pool)

    @property
    def part_rows(self) -> int:
        return self.samples

    def moments_given_margins(self, rates: Floats, expected: Floats, row_shares: Floats) -> Moments:
        null, pooled = expected / self.rows, 2 * self.pool * self.samples
        alpha, beta = flattening.flattening_rates(self.domain.shape, self.samples, self.pool)
        cuts = pooled * alpha * row_shares, pooled * beta * null / np.maximum(row_shares, 1e-300)
        return moments.averaged(rates[0], null * self.samples, cuts, self.pool, self.repetitions)

    def measure(self, table: SparseTable, rng: Chance) -> Scores:
        first, second = self.pools(table, rng)
        collisions = self.repeat(first, flattening.non_singletons, self.repetitions, rng)
        values = self.repeat(second, flattening.marking_mean, self.repetitions, rng)
        trace.note(table=table, stage_pools=(first, second), stage_runs=(collisions, values))
        return Scores.single(collisions.mean(), values.mean())

    def pools(self, table: SparseTable, rng: Chance) -> list[Pools]:
        """Deals the rows into S_p and S_q for each stage. No row is used twice."""
        left, hands = table.counts, []
        for _ in range(6):
            hands.append(table._replace(counts=randomness.subset(left, self.pool * self.samples, rng)))
            left = left - hands[-1].counts
        return [
            _merged(joint, _paired(rows.margins()[0], columns.margins()[1], rng))
            for joint, rows, columns in (hands[:3], hands[3:])
        ]

    def repeat(self, pools: Pools, cell: Callable[[Ints], Array], times: int, rng: Chance) -> Floats:
        """Runs Algorithm 1 `times` times on one pair of pools, and sums `cell` over each run's cells."""
        shape = tuple(sorted(self.domain.shape, reverse=True))
        at_once = max(1, CELLS_AT_ONCE // max(len(pools.row), self.flattened_cells))
        sums = []
        for start in range(0, times, at_once):
            count = min(at_once, times - start)
            repetition, counts = flattening.flatten(pools, shape, self.samples, self.pool, count, rng)
            sums.append(np.bincount(repetition, cell(counts), count))
        return np.concatenate(sums)


def _paired(by_row: Ints, by_column: Ints, rng: Chance) -> SparseTable:
    """Pairs one hand's row labels with another's column labels at random: a sample of the product."""
    if by_row.sum() < 8 * len(by_row) * len(by_column):
        rows, columns = (np.repeat(np.arange(len(counts)), counts) for counts in (by_row, by_column))
        return SparseTable(rows, rng.permutation(columns), np.ones_like(rows))
    dense = np.zeros((len(by_row), len(by_column)), np.int64)
    for column in np.flatnonzero(by_column):
        dense[:, column] = randomness.subset(by_row, by_column[column], rng)
        by_row = by_row - dense[:, column]
    return SparseTable.of(dense)


def _merged(joint: SparseTable, product: SparseTable) -> Pools:
    row, column, counts = (np.concatenate(pair) for pair in zip(joint, product, strict=True))
    side = np.arange(len(row)) >= len(joint.row)
    width, occupied = column.max() + 1, counts > 0
    cells, index = np.unique((row * width + column)[occupied], return_inverse=True)
    both = np.bincount(side[occupied] * len(cells) + index, counts[occupied], 2 * len(cells))
    return Pools(cells // width, cells % width, both.reshape(2, -1).astype(np.int64))
