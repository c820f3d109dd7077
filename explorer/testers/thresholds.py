"""Threshold laws. A law's `level` is the share of seeds that reject a given statistic."""

from dataclasses import dataclass

import numpy as np
import scipy

from explorer.testers.arrays import Floats


@dataclass(frozen=True)
class RandomThreshold:
    """A threshold whose distribution function rises linearly through the points (knots, levels)."""

    knots: tuple[float, ...]
    levels: tuple[float, ...]

    @classmethod
    def uniform(cls, low: float, high: float) -> "RandomThreshold":
        return cls((low, high), (0.0, 1.0))

    def at(self, quantile: float, freedom: float = 0) -> float:
        return float(np.interp(quantile, self.levels, self.knots))

    def level(self, statistics: Floats, freedom: Floats) -> Floats:
        return np.interp(statistics, self.knots, self.levels)


@dataclass(frozen=True)
class FixedThreshold:
    value: float

    def at(self, quantile: float, freedom: float = 0) -> float:
        return self.value

    def level(self, statistics: Floats, freedom: Floats) -> Floats:
        return (statistics > self.value).astype(float)


@dataclass(frozen=True)
class CriticalValue:
    """The χ² quantile at level α. Its degrees of freedom come with the data."""

    alpha: float

    def at(self, quantile: float, freedom: float = 0) -> float:
        # With one category seen there is no freedom; the statistic is then 0 and any positive value accepts.
        return float(scipy.special.chdtri(max(freedom, 1), self.alpha))

    def level(self, statistics: Floats, freedom: Floats) -> Floats:
        distinct, index = np.unique(np.maximum(freedom, 1), return_inverse=True)
        return (statistics > scipy.special.chdtri(distinct, self.alpha)[index]).astype(float)


ThresholdLaw = RandomThreshold | FixedThreshold | CriticalValue
