"""Identity: does the data follow a given reference distribution?

One more category than the reference has, of probability 0, takes every label outside it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from explorer.common.arrays import Array, Floats, Ints, Shape
from explorer.testers import randomness
from explorer.testers.numerics.cells import ClippedPearson, Moments
from explorer.testers.planning.worst_case import Design, Programme, envelope, ladder, stabilised
from explorer.testers.properties import uniformity
from explorer.testers.properties.one_sample import CentredSum, PearsonFit
from explorer.testers.statistic import CellStatistic, Domain, Scores

# The cell's free parameters, set near the values that plan the fewest rows.
SMOOTHING = 0.45
DEVIATIONS = 1.75
SHARE_PER_EPSILON = 1.4


class AgainstReference(CellStatistic):
    @cached_property
    def expected(self) -> Floats:
        return self.rows * np.append(self.domain.reference, 0)


class ReferenceFit(AgainstReference, PearsonFit):
    pass


@dataclass(frozen=True)
class ClippedIdentity(AgainstReference, CentredSum):
    name = "Clipped, smoothed Pearson"
    stages = ("clipped Pearson",)

    share: float
    smoothing: float = SMOOTHING
    deviations: float = DEVIATIONS

    @property
    def cell(self) -> ClippedPearson:
        return ClippedPearson(self.smoothing * self.rows / len(self.expected), self.deviations, self.share)


class Goldreich(CellStatistic):
    """Goldreich's reduction to uniformity on four times as many bins, at a third of the distance."""

    name = "Total absolute deviation after Goldreich's reduction"
    stages = uniformity.TotalDeviation.stages

    @cached_property
    def uniform(self) -> uniformity.TotalDeviation:
        return uniformity.TotalDeviation(Domain((_bins(self.domain.shape),)), self.rows)

    @cached_property
    def expected(self) -> Floats:
        return self.uniform.expected

    @cached_property
    def sub_bins(self) -> tuple[Ints, Floats]:
        """Each category's number of sub-bins, and the chance that a row stays in them."""
        reference = np.append(self.domain.reference, 0)
        ideal = 2 * len(reference) * reference + 2
        bins = np.floor(ideal + 1e-9).astype(np.int64)
        return bins, np.where(ideal - bins < 1e-9, 1, bins / ideal)

    def reduce(self, counts: Ints, rng: np.random.Generator, order: Ints) -> Ints:
        """The sub-bins' counts, for the categories taken in this order."""
        bins, stay = (values[order] for values in self.sub_bins)
        mixed = rng.binomial(counts[order], 0.5)
        mixed += rng.multinomial(counts.sum() - mixed.sum(), np.full(len(counts), 1 / len(counts)))
        kept = rng.binomial(mixed, stay)
        total = _bins(self.domain.shape)
        starts = np.concatenate([[0], np.cumsum(bins), [total]])
        groups = np.append(kept, mixed.sum() - kept.sum())[None]
        _, hit, found = randomness.scatter(groups, starts[:-1], starts[1:], np.arange(total + 1.0), rng)
        return np.bincount(hit, found[0], total).astype(np.int64)

    def score(self, data: Sequence[Ints], seed: int) -> Scores:
        (counts,) = data
        order = np.lexsort([counts, np.append(self.domain.reference, 0)])
        return self.uniform.score([self.reduce(counts, randomness.coins(seed, counts[order]), order)], seed)

    def parts(self, truth: Sequence[Floats]) -> Floats:
        bins, stay = self.sub_bins
        mixed = (truth[0] + 1 / len(bins)) / 2
        spare = _bins(self.domain.shape) - bins.sum()
        each = np.append(mixed * stay / bins, (mixed * (1 - stay)).sum() / max(spare, 1))
        return np.repeat(each, np.append(bins, spare))[None]

    def terms(self, counts: Sequence[Array], expected: Floats) -> tuple[Array, ...]:
        return self.uniform.terms(counts, expected)

    def finish(self, sums: Sequence[Floats]) -> Scores:
        return self.uniform.finish(sums)

    def moments(self, rates: Floats, expected: Floats) -> Moments:
        return self.uniform.moments(rates, expected)


def _bins(shape: Shape) -> int:
    return 4 * (shape[0] + 1)


def programme(cells: int, rows: int, epsilon: float, fineness: int = 1) -> Programme:
    """Ranges over the reference as well as the truth, so one plan serves every reference."""
    smoothing = SMOOTHING * rows / cells
    cell = ClippedPearson(smoothing, DEVIATIONS, SHARE_PER_EPSILON * epsilon)
    # The worst cases lie around the size at which the clip changes from deviations to a share.
    turn = np.clip((DEVIATIONS / cell.share) ** 2 * cells / rows, min(4, cells), cells)
    rungs: tuple[Any, ...] = 1 / 16, 1 / 4, 1, min(4, cells), turn, min(30 * turn, cells), cells
    sizes = ladder(*rungs, steps=(1, 3, 4, 10, 4, 2), fineness=fineness)
    rare = ladder(0.2, 0.48, 0.7, 4, steps=(3, 8, 6), fineness=fineness)  # where whole counts matter
    expected = np.concatenate([[0], sizes * rows / cells, np.minimum(rare, rows)])
    weight, clip = cell.scales(expected)
    typical = 2 * epsilon * weight / (1 + SMOOTHING)  # where an unclipped mean is least
    small = np.minimum(typical / 4, np.sqrt(weight) / 2)
    knee = clip + np.sqrt(weight)  # where the variance is greatest for its mean
    rungs = small, typical / 2, typical, np.maximum(typical, knee / 12), knee, 3 * knee, 3 * knee + rows
    shifts = ladder(*rungs, steps=(3, 4, 2, 8, 4, 3), fineness=fineness)
    rates = np.clip(
        expected + np.vstack([0 * expected, -shifts[: -3 * fineness], -expected, shifts]), 0, rows
    )
    mean, variance, _ = cell.moments(rates, expected)
    return Programme(
        cells=cells,
        masses=np.stack(np.broadcast_arrays(rates, expected)).reshape(2, -1) / rows,
        distance=np.abs(rates - expected).ravel() / (2 * rows),
        mean=(mean - mean[0]).ravel(),
        variance=variance.ravel(),
    )


def tuned(shape: Shape, rows: int, epsilon: float) -> Design:
    worst = programme(shape[0] + 1, rows, epsilon)
    return stabilised(*envelope(worst, worst.least_mean(epsilon)), share=SHARE_PER_EPSILON * epsilon)


def paper(shape: Shape, rows: int, epsilon: float) -> Design:
    return uniformity.paper((_bins(shape),), rows, epsilon / 3)
