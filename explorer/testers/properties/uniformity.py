"""Uniformity: are all n categories equally likely?"""

from dataclasses import dataclass

import numpy as np

from explorer.common.arrays import Shape
from explorer.testers.numerics.cells import AbsoluteDeviation, ClippedPearson
from explorer.testers.planning.worst_case import Design, Programme, envelope, ladder, middle_half, stabilised
from explorer.testers.properties.one_sample import CentredSum
from explorer.testers.statistic import Domain

AHEAD = 1.8  # see `envelope`; set by exact enumeration at n = 2


class TotalDeviation(CentredSum):
    """Σ|count − m/n|, centred: Liu and Ye's tester, which Theorem 1.3 shows to be near-optimal."""

    name = "Total absolute deviation"
    stages = ("total deviation",)

    @property
    def cell(self) -> AbsoluteDeviation:
        return AbsoluteDeviation()


@dataclass(frozen=True)
class ClippedUniformity(CentredSum):
    name = "Clipped Pearson"
    stages = ("clipped Pearson",)

    smoothing: float = 0.25
    deviations: float = 1.5

    @property
    def cell(self) -> ClippedPearson:
        return ClippedPearson(self.smoothing * self.rows / self.domain.shape[0], self.deviations, 0)


def programme(statistic: CentredSum, distance: float, fineness: int = 1) -> Programme:
    (n,) = statistic.domain.shape
    typical = 2 * distance  # the relative shift of half up, half down
    shifts = ladder(typical / 1000, typical, 4 * typical, 4 * n, steps=(40, 24, 80), fineness=fineness)
    ratios = np.clip(np.concatenate([[1, 0, 1 / (1 - distance)], 1 - shifts[shifts < 1], 1 + shifts]), 0, n)
    rates = ratios * statistic.expected
    mean, variance, covariance = statistic.moments(rates[None], statistic.expected)
    # The rows are fixed, so subtracting a multiple of the count changes nothing but a Poisson artefact.
    slope = covariance[0] / rates[0]
    return Programme(
        cells=n,
        masses=ratios[None] / n,
        distance=np.abs(ratios - 1) / (2 * n),
        mean=mean - slope * (rates - rates[0]),
        variance=variance - 2 * slope * covariance + slope**2 * rates,
    )


def tuned(shape: Shape, rows: int, epsilon: float) -> Design:
    worst = programme(ClippedUniformity(Domain(shape), rows), epsilon)
    return stabilised(*envelope(worst, worst.least_mean(epsilon), AHEAD))


def paper(shape: Shape, rows: int, epsilon: float) -> Design:
    return middle_half(programme(TotalDeviation(Domain(shape), rows), epsilon), epsilon)
