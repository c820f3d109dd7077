"""The data's distance from the null, with a 95% interval for the source's true distance.

Noise inflates the data's own distance, so it serves for the upper end only. For the lower end one half of the
rows picks the cells that are over-represented, and the other half measures their excess. No set of cells has
a true excess above the distance.
"""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy

from explorer.simulation.estimates import Z_95, Estimate
from explorer.testers import Tester
from explorer.testers.properties.observed import Observed
from explorer.testers.properties.sequential.distances import ROUNDING

SPLITS = 16  # their average keeps a sixteenth of the variance that one split adds
MANY_CELLS = 200_000  # with more, half as many splits keep the time to seconds


def distance_estimate(tester: Tester, counts: Sequence[Any]) -> Estimate:
    """The data's own total variation distance from the null, and an interval for the true one.

    Every data set must have at least one row. Among several groups, it holds for all their pairs at once.
    """
    data = tester.observed(counts)
    largest = tester.kind.largest_distance(tester.domain)
    if tester.kind.has_reference and data.counts[0, -1]:
        largest = 1.0  # labels outside the reference can take all the mass
    value = min(float(np.maximum(data.excess(data.counts), 0).sum()), largest)
    below, above = data.standard_errors()
    reach = Z_95 if tester.groups == 2 else -float(scipy.special.ndtri(0.025 / math.comb(tester.groups, 2)))
    low = _held_out_excess(data) - reach * below
    high = value * max(data.unbiasing(data.rows), 1) + reach * above
    return Estimate(value, min(max(low, 0.0), value), min(high, largest))


def _held_out_excess(data: Observed) -> float:
    rng, total = data.coins(), 0.0
    splits = SPLITS if data.counts.size <= MANY_CELLS else SPLITS // 2
    for _ in range(splits):
        first = rng.binomial(data.counts, 0.5)
        halves = first, data.counts - first
        excesses = [data.excess(half) * data.unbiasing(half.sum(axis=1)) for half in halves]
        total += excesses[0][excesses[1] > ROUNDING].sum() + excesses[1][excesses[0] > ROUNDING].sum()
    return float(total / (2 * splits))
