"""Step 2: from bounds on single cells to the means and variances that no distribution can leave."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from explorer.common import Array, Floats

# These only say how hard to look for good lines. Every line that is found holds.
LINE_TOLERANCE = 0.002
MOST_LINES = 80
MOST_STEPS = 60


@dataclass(frozen=True, eq=False)
class Region:
    """On every distribution, the variance is at most intercept + slope·mean, for each of these lines."""

    intercepts: Floats
    slopes: Floats  # none is negative
    least_mean: float
    far_mean: float  # the least at distance ε or more. Under the null the mean is at most 0.

    def line_at(self, means: Any) -> tuple[Any, Any]:
        """The intercept and slope of the lowest line."""
        lowest = np.argmin(self.intercepts + np.multiply.outer(means, self.slopes), axis=-1)
        return self.intercepts[lowest], self.slopes[lowest]

    def deviation(self, means: Any) -> Any:
        """The greatest standard deviation."""
        intercept, slope = self.line_at(means)
        return np.sqrt(np.maximum(intercept + slope * means, 0))

    def within(self, others: Sequence["Region"]) -> "Region":
        """With their lines too."""
        intercepts = np.concatenate([each.intercepts for each in (self, *others)])
        slopes = np.concatenate([each.slopes for each in (self, *others)])
        return replace(self, intercepts=intercepts, slopes=slopes)


@dataclass(frozen=True, eq=False)
class Corners:
    """Pessimistic cells, kinds × corners.

    For any real cell, some mixture of its kind's corners has the same mass, no greater a mean, and no less
    variance or distance. So an inequality that holds at the corners holds between them.
    """

    cells: Array  # how many there are of each kind
    mass: Floats  # over all cells it adds up to 1
    mean: Floats
    variance: Floats  # the cell's term in the bound of step 1
    distance: Floats


class _Totals(NamedTuple):
    """Over all cells, with one corner chosen for each kind."""

    mass: float
    mean: float
    height: float


def region_of(corners: Corners, epsilon: float) -> Region:
    variance, distance = _Heights(corners, corners.variance), _Heights(corners, corners.distance)
    least_mean = -variance.greatest(0, 1)[0]
    intercepts, slopes = np.array(variance.lines(lambda left, right: right.mean > 0)).T
    distances = distance.lines(lambda left, right: left.height <= epsilon <= right.height)
    far_means = [(epsilon - intercept) / slope for intercept, slope in distances if slope > 0]
    return Region(intercepts, slopes, least_mean, max([least_mean, *far_means]))


class _Heights:
    """Bounds the sum of the cells' variance terms, or of their distances, by the sum of their means."""

    def __init__(self, corners: Corners, height: Floats) -> None:
        self.corners, self.height = corners, height
        # Totals of under mass 1, and of at least that. Each search begins with the last one's.
        self.light = self._totals(corners.mass.argmin(axis=1))
        self.heavy = self._totals(corners.mass.argmax(axis=1))

    def lines(self, is_wanted: Callable[[_Totals, _Totals], bool]) -> list[tuple[float, float]]:
        """With Σ height ≤ intercept + slope·Σ mean. Each is parallel to a chord of the region."""
        (_, leftmost), (top, highest) = self.greatest(0, 1), self.greatest(1, 0)
        lines, chords = [(top, 0.0)], [(leftmost, highest)]
        while chords and len(lines) < MOST_LINES:
            left, right = chords.pop(0)
            if right.mean <= left.mean or right.height <= left.height or not is_wanted(left, right):
                continue
            slope = (right.height - left.height) / (right.mean - left.mean)
            intercept, touching = self.greatest(1, slope)
            lines.append((intercept, slope))
            above_chord = intercept + slope * left.mean - left.height
            if above_chord > LINE_TOLERANCE * abs(intercept + slope * max(left.mean, 0)):
                chords += [(left, touching), (touching, right)]
        return lines

    def greatest(self, reward: float, penalty: float) -> tuple[float, _Totals]:
        """A bound on Σ(reward·height − penalty·mean), and totals of mass 1 that nearly reach it.

        The masses add up to 1, so at any price β the sum is at most β + Σ max(gain − β·mass).
        """
        gain, bound = reward * self.height - penalty * self.corners.mean, np.inf

        def net(each: _Totals, price: float = 0) -> float:
            return reward * each.height - penalty * each.mean - price * (each.mass - 1)

        for _ in range(MOST_STEPS):
            light, heavy = self.light, self.heavy
            price = (net(heavy) - net(light)) / (heavy.mass - light.mass)
            best = self._totals((gain - price * self.corners.mass).argmax(axis=1))
            bound = min(bound, net(best, price))
            share = (1 - light.mass) / (heavy.mass - light.mass)
            mixed = _Totals(*(a + share * (b - a) for a, b in zip(light, heavy, strict=True)))
            if bound - net(mixed) <= LINE_TOLERANCE / 5 * abs(bound):
                break
            self.light, self.heavy = (best, heavy) if best.mass < 1 else (light, best)
        return bound, mixed

    def _totals(self, chosen: Array) -> _Totals:
        corners, kinds = self.corners, np.arange(len(chosen))
        values = corners.mass, corners.mean, self.height
        return _Totals(*(float(corners.cells @ each[kinds, chosen]) for each in values))
