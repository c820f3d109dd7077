"""Step 3: from a mean and a variance to bounds on the disagreement and on the two errors."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from explorer.common import Floats
from explorer.testers.proof.region import Region
from explorer.testers.thresholds import RandomThreshold, ThresholdLaw

# These only say how tight the bounds are.
DISAGREEMENT_WEIGHTS = np.linspace(-2, 2, 21)  # 4u − 2
MEAN_STEP = 0.2  # in standard deviations
FAR_CHANCE = 5e-4  # of a statistic within the law, beyond the last interval of means
GOLDEN = (np.sqrt(5) - 1) / 2


class Law(NamedTuple):
    """A distribution function that rises linearly through these points. Two equal knots make a jump."""

    knots: Floats
    levels: Floats

    @classmethod
    def of(cls, threshold: ThresholdLaw) -> "Law":
        if isinstance(threshold, RandomThreshold):
            return cls(np.array(threshold.knots), np.array(threshold.levels))
        return cls(threshold.at(np.zeros(2)), np.array([0.0, 1.0]))


def mean_edges(region: Region, law: Law) -> Floats:
    """Cuts all means, up to far beyond the law, into intervals. The null's and the far ones get their own."""
    first, last = law.knots[0], law.knots[-1]
    edges = [region.least_mean]
    while edges[-1] <= region.far_mean or chance_below(region, edges[-1], last) > FAR_CHANCE:
        mean = edges[-1]
        outside = max(first - mean, mean - last, 0)
        deviation = region.deviation(max(mean, 0))
        edges.append(mean + max(MEAN_STEP * deviation, outside / 16, (mean - first) / 500, 1e-9))
    return np.unique([*edges, 0, region.far_mean])


def chance_below(region: Region, mean: float, threshold: float) -> float:
    """Chebyshev's bound on P(Z ≤ threshold), for this mean and for every greater one."""
    if mean <= threshold:
        return 1.0
    intercept, slope = region.line_at(mean)
    apart = mean - threshold
    return min(float(max(intercept + slope * threshold, 0) + slope * apart) / apart**2, 1.0)


def greatest_level(region: Region, law: Law, edges: Floats, weights: Floats) -> Floats:
    """For each interval of means, a bound on ∫weight(u)·G(Q(u))du, with the weights at equal steps of u."""
    ends = np.stack([edges[:-1], edges[1:]])
    middle = ends.mean(axis=0)
    intercept, slope = region.line_at(middle)
    variances = intercept + slope * ends
    deviation = np.sqrt(np.maximum(variances[1], 0) + np.diff(edges) ** 2 / 4)

    def bound(log_steepness: Floats, offset: Floats) -> Floats:
        steepness, centre = np.exp(log_steepness) / deviation**2, middle + deviation * np.sinh(offset)
        spread = (variances + (ends - centre) ** 2).max(axis=0)
        return best_gain(law, weights, steepness, centre) + steepness * spread

    def at_best_offset(log_steepness: Floats) -> Floats:
        return _least(lambda offset: bound(log_steepness, offset), -3, 3, len(middle))

    return _least(at_best_offset, -13, 2, len(middle))


def best_gain(law: Law, weights: Floats, steepness: Floats, centre: Floats) -> Floats:
    """∫ max over z of [weight(u)·G(z) − steepness·(z − centre)²] du, by the trapezoid rule."""
    knots, levels = law
    widths = np.diff(knots)
    density = np.concatenate([[0], np.diff(levels) / np.where(widths > 0, widths, np.inf), [0]])
    density = density[:, None]  # pieces × centres, as NumPy is quickest along the long last axis
    starts, stops = np.append(-np.inf, knots), np.append(knots, np.inf)
    # Each piece of G as a line through a knot. At a jump, the pieces on both sides count.
    at_centre = np.append(0, levels)[:, None] + density * (centre - np.append(knots[0], knots)[:, None])

    nearest, farthest = starts[:, None] - centre, stops[:, None] - centre
    gains = []
    for weight in weights:
        pull = weight * density
        moves = np.minimum(np.maximum(pull / (2 * steepness), nearest), farthest)
        gains.append((weight * at_centre + moves * (pull - steepness * moves)).max(axis=0))
    return gains[0] if len(weights) == 1 else np.trapezoid(gains, dx=1 / (len(weights) - 1), axis=0)


def _least(function: Callable[[Floats], Floats], start: float, stop: float, size: int) -> Floats:
    """The least values that golden-section searches meet, for `size` functions at once."""
    near, far = np.full(size, float(start)), np.full(size, float(stop))
    best_place = near + GOLDEN * (far - near)
    best = function(best_place)
    for _ in range(11):
        place = far + GOLDEN * (near - far)
        value = function(place)
        is_better = value < best
        near, far = np.where(is_better, near, far), np.where(is_better, best_place, place)
        best_place, best = np.where(is_better, place, best_place), np.minimum(value, best)
    return best
