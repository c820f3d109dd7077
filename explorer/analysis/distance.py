"""The data's distance from the null, with a 95% interval for the source's true distance.

Noise inflates the data's own distance, so it serves for the upper end only. For the lower end one half of the
rows picks the cells that are over-represented, and the other half measures their excess. No set of cells has
a true excess above the distance.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from explorer.analysis.observed import Observed, observed
from explorer.simulation.estimates import Z_95, Estimate
from explorer.testers import Tester
from explorer.testers.properties.sequential.distances import ROUNDING

SPLITS = 16  # their average keeps a sixteenth of the variance that one split adds
# A count of k stands for a rate of up to (√k + 1.5)². With none seen the interval then reaches
# 1.96 × 1.5 rows, which is the rule of three.
UNSEEN = 1.5


def distance_estimate(tester: Tester, counts: Sequence[Any]) -> Estimate:
    """The data's own total variation distance from the null, and an interval for the true one."""
    data = observed(tester, counts)
    largest = tester.kind.largest_distance(tester.domain)
    if tester.kind.has_reference and data.counts[0, -1]:
        largest = 1.0  # labels outside the reference can take all the mass
    value = min(float(np.maximum(data.excess(data.counts), 0).sum()), largest)
    half = Z_95 * _standard_error(data)
    low, high = _held_out_excess(data) - half, value * max(data.unbiasing(data.rows), 1) + half
    return Estimate(value, min(max(low, 0.0), value), min(high, largest))


def _held_out_excess(data: Observed) -> float:
    rng, total = data.coins(), 0.0
    for _ in range(SPLITS):
        first = rng.binomial(data.counts, 0.5)
        halves = first, data.counts - first
        excesses = [data.excess(half) * data.unbiasing(half.sum(axis=1)) for half in halves]
        total += excesses[0][excesses[1] > ROUNDING].sum() + excesses[1][excesses[0] > ROUNDING].sum()
    return float(total / (2 * SPLITS))


def _standard_error(data: Observed) -> float:
    """Bounds that of any set of cells' excess. As in Wilson's interval, it allows for rows not yet seen."""
    if len(data.domain.shape) == 2:
        glance, root = data.glance(), math.sqrt(data.rows[0])
        spread = min(glance.spread + UNSEEN * glance.jump / root, 0.5)
        return float(max(spread, glance.excess_spread) / root)
    rest = np.minimum((np.sqrt(data.rows - data.counts.max(axis=1)) + UNSEEN) ** 2 / data.rows, 0.5)
    return math.sqrt((rest * (1 - rest) / data.rows).sum())
