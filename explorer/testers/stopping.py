"""From the data so far, an interval for the distance that a lab would see at the most rows."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
import scipy

from explorer.common import Array, Floats, Ints
from explorer.testers.coins import Coins
from explorer.testers.numerics.cells import Moments
from explorer.testers.statistic import Scores, Statistic

# At k of m rows the interval reaches √(c + 2·ln(m/k)) standard deviations. Two labs that watch Brownian
# motion without a break then end 1.68, 1.24 or 1.15 standard deviations apart, for c = 0, 3 or 6. Plans allow
# 1.27 of the usual worst spread, so data with less spread takes a smaller c, and data with more a larger one.
SPREAD_RATIOS = (0.73, 1.0, 1.085)
BOUNDARIES = (0.0, 3.0, 6.0)
LOOK_RATIO = 1.08  # simulated labs look after every 8% more rows
FIRST_LOOK = 8  # rows; no distance is clear much sooner
COSTLY_CELLS, SLOW_CELLS = 1000, 300_000  # in all the looks of a run: a tenth of a millisecond, and some tens


class Glance(NamedTuple):
    """What counts say of their own distance. All but the first are for one row: divide them by √rows."""

    distance: Any
    spread: Any  # its standard deviation, as far as these counts tell
    jump: Any  # the most that one more row could add to it, were that row of a rare kind
    bias: Any
    excess_spread: Any = 0.0  # for the few truths that pass the usual worst spread


class Interval(NamedTuple):
    distance: Any
    low: Any
    high: Any


@dataclass(frozen=True)
class Distance(Statistic):
    """The data's own total variation distance from the null. `rows` is the most that a lab can need."""

    name = "The data's own distance"
    stages = ("distance",)
    sampler = forecast = "looks"
    stops_early = True

    margin: float
    spread: float  # at k rows, its standard deviation is at most spread/√k, but see `excess_spread`
    bias: float  # and it overstates the true distance by at most bias/√k

    @abstractmethod
    def glance(self, counts: Sequence[Array], rows: Sequence[Any]) -> Glance:
        """Of dense counts with any leading axes, and of each data set's rows along those axes."""

    @abstractmethod
    def glance_at_data(self, data: Sequence[Any], seed: int) -> Glance:
        """Of checked data sets. One with surplus rows counts as its mean over subsets of `rows` rows."""

    def glance_at_all(self, data: Sequence[Any]) -> Glance:
        """Of checked data sets, with every row. A table comes sparse, so its distance overrides this."""
        return self.glance(data, [counts.sum() for counts in data])

    def on_resample(self, data: Sequence[Any], rng: Coins) -> Floats:
        return np.array([self.glance_at_all(data).distance])

    def on_many_resamples(self, counts: Sequence[Ints], rows: Sequence[int]) -> Floats:
        return self.glance(counts, rows).distance

    @property
    def is_predictable(self) -> bool:
        return True

    @property
    def is_slow(self) -> bool:
        return len(self.looks) * np.prod(self.domain.shape, dtype=float) > SLOW_CELLS

    @property
    def is_costly(self) -> bool:
        return len(self.looks) * np.prod(self.domain.shape, dtype=float) > COSTLY_CELLS

    @cached_property
    def looks(self) -> Ints:
        """The rows at which a simulated lab looks."""
        steps = np.arange(max(np.log(self.rows / FIRST_LOOK), 0) // np.log(LOOK_RATIO) + 1)
        return np.unique(np.round(self.rows / LOOK_RATIO**steps).astype(np.int64))

    def score(self, data: Sequence[Any], seed: int) -> Scores:
        return Scores.single(self.glance_at_data(data, seed).distance)

    def pooled_rows(self, rows: Sequence[Any]) -> Any:
        """The size of equal data sets that would give the same noise. Surplus rows do not count."""
        return len(rows) / sum(1 / np.minimum(each, self.rows) for each in rows)

    def interval(self, glance: Glance, rows: Sequence[Any], lift: float = 0) -> Interval:
        """`lift` is the further bias of the greatest among several pairs, in standard deviations."""
        k, spread = self.pooled_rows(rows), self._cautious_spread(glance, rows)
        left = np.where(np.min(rows, axis=0) < self.rows, np.maximum(1 - k / self.rows, 0), 0)
        boundary = np.interp(spread / self.spread, SPREAD_RATIOS, BOUNDARIES)
        half = spread * np.sqrt(left / k * (boundary + 2 * np.log(self.rows / k)))
        bias = np.minimum(glance.bias, self.bias) + lift * spread
        shrinkage = bias * (1 - np.sqrt(1 - left)) / np.sqrt(k)
        return Interval(glance.distance, glance.distance - half - shrinkage, glance.distance + half)

    def likely_rows(self, glance: Glance, rows: Sequence[int], threshold: float, lift: float) -> int:
        """The rows per data set by which about half of the labs in this position have their verdict."""
        k = self.pooled_rows(rows)
        noise = min(glance.bias, self.bias) ** 2 * 0.86  # the bias's mean, not its bound, squared
        deviation = self._cautious_spread(glance, rows) / np.sqrt(k)
        ends = np.maximum(glance.distance + np.array([-4, 4]) * deviation, 0) ** 2
        truths = np.linspace(np.sqrt(max(ends[0] - noise / k, 0)), np.sqrt(ends[1]), 60)
        misfits = ((np.sqrt(truths**2 + noise / k) - glance.distance) / deviation) ** 2
        # Few rows allow almost any distance. Small ones are the commoner, and take the longer to settle.
        weights = np.exp((misfits.min() - misfits) / 2) / (truths + abs(threshold) + deviation / 10) ** 2
        later = np.geomspace(min(rows) + 1, self.rows, 200)[:, None]
        sizes = [np.maximum(later, each) for each in rows]
        expected = np.sqrt(truths**2 + noise / self.pooled_rows(sizes))
        _, low, high = self.interval(glance._replace(distance=expected), sizes, lift)
        settled = np.logical_or.accumulate((threshold < low) | (threshold >= high)) @ weights
        return round(later[np.argmax(settled >= weights.sum() / 2), 0])

    def _cautious_spread(self, glance: Glance, rows: Sequence[Any]) -> Any:
        """As in Wilson's interval, that of the farthest truth that the counts allow."""
        reach = BOUNDARIES[1] + 2 * np.log(self.rows / self.pooled_rows(rows))
        doubt = np.sqrt(reach / np.min(rows, axis=0)) / 2
        spread = np.minimum(glance.spread + doubt * np.maximum(glance.jump - glance.spread, 0), self.spread)
        return np.maximum(spread, glance.excess_spread)

    def cell_variances(self, rates: Floats, expected: Floats) -> tuple[Floats, Floats]:
        """Of one cell's difference from the null, in rows squared: at fixed totals, and at Poisson ones."""
        return rates * (1 - rates / self.rows), rates

    def moments(self, rates: Floats, expected: Floats) -> Moments:
        """Each cell's |difference| is taken as a folded normal. Only Poisson cells' variances add up."""
        shift, scale = rates[0] - expected, 2 * self.rows
        fixed, poisson = self.cell_variances(rates[0], expected)
        (mean, _), (poisson_mean, slope) = _folded(shift, fixed), _folded(shift, poisson)
        variance = np.maximum(shift**2 + poisson - poisson_mean**2, 0)
        return Moments(mean / scale, variance / scale**2, slope * np.sqrt(poisson * rates[0]) / scale)


def _folded(shift: Floats, variance: Floats) -> tuple[Floats, Floats]:
    """The mean of a normal variable's absolute value, and its slope in the shift."""
    width = np.sqrt(2 * np.maximum(variance, 1e-12))
    slope = scipy.special.erf(shift / width)
    return shift * slope + width / np.sqrt(np.pi) * np.exp(-((shift / width) ** 2)), slope
