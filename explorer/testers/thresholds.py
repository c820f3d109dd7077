"""Threshold laws. `at` gives the thresholds at seeds' quantiles; `level`, the share of seeds that reject."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy

from explorer.common import Floats


@dataclass(frozen=True)
class RandomThreshold:
    """A threshold whose distribution function rises linearly through the points (knots, levels)."""

    knots: tuple[float, ...]
    levels: tuple[float, ...]

    @classmethod
    def uniform(cls, low: float, high: float) -> "RandomThreshold":
        return cls((low, high), (0.0, 1.0))

    def at(self, quantiles: Any, freedom: Any = 0) -> Any:
        return np.interp(quantiles, self.levels, self.knots)

    def level(self, statistics: Floats, freedom: Floats) -> Floats:
        return np.interp(statistics, self.knots, self.levels)

    def above(self, level: float) -> "RandomThreshold":
        """The law of those thresholds that lie above this level."""
        kept = [level, *(each for each in self.levels if each > level)]
        levels = [(each - level) / (1 - level) for each in kept]
        return RandomThreshold(tuple(self.at(kept).tolist()), tuple(levels))


@dataclass(frozen=True)
class FixedThreshold:
    value: float

    def at(self, quantiles: Any, freedom: Any = 0) -> Any:
        return self.value * np.ones_like(quantiles, float)

    def level(self, statistics: Floats, freedom: Floats) -> Floats:
        return (statistics > self.value).astype(float)


@dataclass(frozen=True)
class CriticalValue:
    """The χ² quantile at level α. Its degrees of freedom come with the data."""

    alpha: float

    def at(self, quantiles: Any, freedom: Any = 0) -> Any:
        # With one category seen there is no freedom; the statistic is then 0 and any positive value accepts.
        return scipy.special.chdtri(np.maximum(freedom, 1), self.alpha)

    def level(self, statistics: Floats, freedom: Floats) -> Floats:
        distinct, index = np.unique(freedom, return_inverse=True)
        return (statistics > self.at(0, distinct)[index]).astype(float)


ThresholdLaw = RandomThreshold | FixedThreshold | CriticalValue
