"""What one category adds to a one-sample statistic, and its exact moments under a Poisson count."""

from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import numpy as np
import scipy

from explorer.common import Array, Floats

Pieces = tuple[tuple[Any, Any, Any], ...]  # below, within and above the clip: coefficients of 1, d and d²


class Moments(NamedTuple):
    mean: Floats
    variance: Floats
    covariance: Floats  # with the cell's own count; fixing the number of rows removes this part


@dataclass(frozen=True)
class ClippedPearson:
    """Pearson's (d² − d)/w with d = count − expected, continued as a straight line beyond a clip.

    Unclipped, one heavy category has so large a variance that it needs about nine times the rows.
    """

    formula: ClassVar[str] = "c(2d − c − 1) / w, where d = x − e, c is d clipped, and w is e plus a little"

    smoothing: float  # w = expected + smoothing, so that no rare category outweighs the rest
    deviations: float  # the clip is the largest of 1, deviations·√w and share·w
    share: float

    def __call__(self, counts: Array, expected: Floats) -> Floats:
        weight, clip = self.scales(expected)
        return _numerator(counts - expected, clip) / weight

    def above_empty(self, counts: Array, expected: Floats) -> Floats:
        """What these counts add to cells that hold none."""
        weight, clip = self.scales(expected)
        return (_numerator(counts - expected, clip) - _numerator(-expected, clip)) / weight

    def pieces(self, expected: Floats) -> tuple[Pieces, Floats]:
        """And the clip, at which they meet."""
        weight, clip = self.scales(expected)
        below = clip * (1 - clip) / weight, -2 * clip / weight, 0
        above = -clip * (1 + clip) / weight, 2 * clip / weight, 0
        return (below, (0, -1 / weight, 1 / weight), above), clip

    def moments(self, rates: Floats, expected: Floats) -> Moments:
        return _piecewise_moments(*self.pieces(expected), rates, expected)

    def scales(self, expected: Floats) -> tuple[Floats, Floats]:
        """The weight w and the clip."""
        weight = expected + self.smoothing
        return weight, np.maximum(np.maximum(1, self.deviations * np.sqrt(weight)), self.share * weight)


@dataclass(frozen=True)
class AbsoluteDeviation:
    def __call__(self, counts: Array, expected: Floats) -> Floats:
        return np.abs(counts - expected)

    def pieces(self, expected: Floats) -> tuple[Pieces, Floats]:
        return ((0, -1, 0), (0, 0, 0), (0, 1, 0)), 0 * expected

    def moments(self, rates: Floats, expected: Floats) -> Moments:
        return _piecewise_moments(*self.pieces(expected), rates, expected)


def pearson(counts: Array, expected: Floats) -> Floats:
    """Each cell's term of χ², or 0 where nothing is expected."""
    return (counts - expected) ** 2 / np.where(expected > 0, expected, np.inf)


def _numerator(deviation: Floats, clip: Floats) -> Floats:
    clipped = np.minimum(np.maximum(deviation, -clip), clip)
    return clipped * (2 * deviation - clipped - 1)


def _piecewise_moments(pieces: Pieces, clip: Floats, rates: Floats, expected: Floats) -> Moments:
    shift = rates - expected
    below, within = (_partial_moments(np.floor(expected + side * clip), rates) for side in (-1, 1))
    everywhere = np.stack([np.ones_like(rates), 0 * rates, rates, rates, rates + 3 * rates**2])
    # Each piece as a polynomial in count − rate, with the partial moments over its range.
    terms = [
        (a + shift * (b + shift * c), b + 2 * shift * c, c, part)
        for (a, b, c), part in zip(pieces, (below, within - below, everywhere - within), strict=True)
    ]
    mean: Any = sum(a * m[0] + b * m[1] + c * m[2] for a, b, c, m in terms)
    terms = [(a - mean, b, c, m) for a, b, c, m in terms]
    variance = sum(
        a * (a * m[0] + 2 * (b * m[1] + c * m[2])) + b * (b * m[2] + 2 * c * m[3]) + c * c * m[4]
        for a, b, c, m in terms
    )
    covariance: Any = sum(a * m[1] + b * m[2] + c * m[3] for a, b, c, m in terms)
    return Moments(mean, np.maximum(variance, 0), covariance)


def _partial_moments(limit: Floats, rates: Floats) -> Floats:
    """E[(K − λ)ʲ; K ≤ limit] for j = 0 to 4, by Stein's identity for the Poisson law."""
    reached, count = limit >= 0, np.maximum(limit, 0)
    edge = reached * poisson_pmf(count, rates)
    overshoot = count + 1 - rates
    m0 = reached * scipy.special.pdtr(count, rates)
    m1 = -rates * edge
    m2 = rates * (m0 - overshoot * edge)
    m3 = rates * (2 * m1 + m0 - overshoot**2 * edge)
    m4 = rates * (3 * m2 + 3 * m1 + m0 - overshoot**3 * edge)
    return np.stack([m0, m1, m2, m3, m4])


def poisson_pmf(counts: Array, rates: Floats) -> Floats:
    # The floor stands in for log 0, so that a rate of 0 puts all its mass on the count 0.
    return np.exp(counts * np.log(np.maximum(rates, 1e-300)) - rates - scipy.special.gammaln(counts + 1))
