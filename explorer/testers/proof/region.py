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
    least_mean, leftmost = _greatest(corners, corners.variance, 0, 1)
    variances = _lines(corners, corners.variance, leftmost, lambda left, right: right.mean > 0)

    _, leftmost = _greatest(corners, corners.distance, 0, 1)
    distances = _lines(corners, corners.distance, leftmost, lambda a, b: a.height <= epsilon <= b.height)
    far_means = [(epsilon - intercept) / slope for intercept, slope in distances if slope > 0]

    intercepts, slopes = np.array(variances).T
    return Region(intercepts, slopes, -least_mean, max([-least_mean, *far_means]))


def _lines(
    corners: Corners, height: Floats, leftmost: _Totals, is_wanted: Callable[[_Totals, _Totals], bool]
) -> list[tuple[float, float]]:
    """Lines with Σ height ≤ intercept + slope·Σ mean. Each is parallel to a chord of the region."""
    top, highest = _greatest(corners, height, 1, 0)
    lines, chords = [(top, 0.0)], [(leftmost, highest)]
    while chords and len(lines) < MOST_LINES:
        left, right = chords.pop(0)
        if right.mean <= left.mean or right.height <= left.height or not is_wanted(left, right):
            continue
        slope = (right.height - left.height) / (right.mean - left.mean)
        intercept, touching = _greatest(corners, height, 1, slope)
        lines.append((intercept, slope))
        above_chord = intercept + slope * left.mean - left.height
        if above_chord > LINE_TOLERANCE * abs(intercept + slope * max(left.mean, 0)):
            chords += [(left, touching), (touching, right)]
    return lines


def _greatest(corners: Corners, height: Floats, reward: float, penalty: float) -> tuple[float, _Totals]:
    """A bound on Σ(reward·height − penalty·mean), and totals of mass 1 that nearly reach it.

    The masses add up to 1, so at any price β the sum is at most β + Σ max(gain − β·mass).
    """
    gain, kinds = reward * height - penalty * corners.mean, np.arange(len(corners.cells))

    def totals(chosen: Array) -> _Totals:
        return _Totals(
            *(float(corners.cells @ x[kinds, chosen]) for x in (corners.mass, corners.mean, height))
        )

    def net(each: _Totals, price: float = 0) -> float:
        return reward * each.height - penalty * each.mean - price * (each.mass - 1)

    light, heavy = totals(corners.mass.argmin(axis=1)), totals(corners.mass.argmax(axis=1))
    bound = np.inf
    for _ in range(MOST_STEPS):
        price = (net(heavy) - net(light)) / (heavy.mass - light.mass)
        best = totals((gain - price * corners.mass).argmax(axis=1))
        bound = min(bound, net(best, price))
        share = (1 - light.mass) / (heavy.mass - light.mass)
        mixed = _Totals(*(a + share * (b - a) for a, b in zip(light, heavy, strict=True)))
        if bound - net(mixed) <= LINE_TOLERANCE / 20 * abs(bound):
            break
        light, heavy = (best, heavy) if best.mass < 1 else (light, best)
    return bound, mixed
