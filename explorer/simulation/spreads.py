"""A threshold law for a statistic that has no worst-case programme, from its runs on every family."""

import math
from collections.abc import Callable
from functools import partial
from itertools import count, pairwise
from typing import NamedTuple

import numpy as np

from explorer.common import Floats
from explorer.simulation.estimates import rates
from explorer.simulation.samplers.plain import OwnSampler
from explorer.simulation.truths import families
from explorer.simulation.truths.paths import TruthPath
from explorer.testers import RandomThreshold, Tester
from explorer.testers.planning.worst_case import LAW_KNOTS, Design, stabilised

SEED = 2507_02814  # any that users are unlikely to simulate with, so that their checks are independent
SHARES = (1 / 32, 1 / 16, 1 / 8, 1 / 4, 1 / 2)  # of ε: the spread can leap while the mean hardly moves
FINE_SHARES = tuple(np.geomspace(1 / 32, 0.85, 18))  # the planner's own families change shape on the way
WIDEST_STEP = 0.2  # of the gap, between the means at neighbouring distances
ROOM = 1.1  # on ρ, for the error in a simulated spread and for peaks between the distances
MOST_DISTANCES = 30  # for each family: enough halvings to find a jump at a billion rows


class Sample(NamedTuple):
    distance: float
    mean: float
    variance: float
    values: Floats


class Calibrated(NamedTuple):
    design: Design
    weakest: str  # the title of the family whose mean at ε is least
    is_blind: bool  # that mean is not clearly above the null's


def paths_of(tester: Tester) -> dict[str, TruthPath]:
    every = families.every_truth(tester.property)
    return {title: families.path(name, tester, marginals) for name, marginals, title in every}


def calibrated(tester: Tester, runs: int) -> Calibrated:
    """For the tester's statistic, rows and ε, which one family at least must reach."""
    paths, streams, epsilon = paths_of(tester), count(), tester.epsilon

    def sample_at(path: TruthPath, distance: float) -> Sample:
        source = OwnSampler(tester, tester.kind.checked_truth(path.at(distance), tester.domain))
        rng = np.random.default_rng([SEED, next(streams)])
        values = np.concatenate([source.block(rng).values[:, 0] for _ in range(-(-runs // source.runs))])
        return Sample(distance, values.mean(), values.var(ddof=1), values)

    at = {title: partial(sample_at, path) for title, path in paths.items()}
    curves = {title: [at[title](0), at[title](min(epsilon, path.reach))] for title, path in paths.items()}
    nulls = [curve[0] for curve in curves.values()]
    far = {title: curve[1] for title, curve in curves.items() if curve[1].distance > epsilon - 1e-9}
    weakest = min(far, key=lambda title: far[title].mean)
    low, high = max(null.mean for null in nulls), far[weakest].mean
    noise = math.sqrt(max(each.variance for each in (*nulls, far[weakest])) / runs)
    if high - low <= (least := max(3 * noise, 1e-9 * abs(low), 1e-100)):
        return Calibrated(Design((RandomThreshold.uniform(low, low + least),), math.inf), weakest, True)

    # Closest at the null's end, where the spread changes fastest.
    knots = low + (high - low) * np.linspace(0, 1, LAW_KNOTS) ** 1.5
    variances = np.full(LAW_KNOTS, (1e-6 * (high - low)) ** 2)
    planned = {each.title for each in families.FAMILIES[tester.property].values() if each.follows_plan}
    for title, curve in curves.items():
        shares = FINE_SHARES if title in planned else SHARES
        curve[1:1] = [at[title](share * curve[1].distance) for share in shares]
        _fill(curve, at[title], low, high)
        means, own = np.transpose(sorted((each.mean, each.variance) for each in curve))
        # As for Tuned: the greatest among the truths whose mean is at most the knot.
        reached = np.where(means <= knots[:, None], own, 0).max(axis=1)
        variances = np.max([variances, np.interp(knots, means, own), reached], axis=0)
    design = stabilised(knots, np.maximum.accumulate(variances))

    # The formula is first-order. Where the runs themselves show more, as long tails can, they count.
    def levels(sample: Sample) -> Floats:
        return design.laws[0].level(sample.values, sample.values)

    seen = [rates(levels(each)[:, None]).disagreement.low for curve in curves.values() for each in curve]
    seen += [levels(each).mean() for each in nulls] + [1 - levels(each).mean() for each in far.values()]
    return Calibrated(Design(design.laws, float(max(ROOM * design.rho, *seen))), weakest, False)


def _fill(curve: list[Sample], at: Callable[[float], Sample], low: float, high: float) -> None:
    """Halves the distances until their means cover the gap. The spread peaks where a mean jumps."""

    def is_wide(near: Sample, far: Sample) -> bool:
        step = abs(min(max(far.mean, low), high) - min(max(near.mean, low), high))
        return step > max(WIDEST_STEP * (high - low), math.sqrt(min(near.variance, far.variance)))

    while len(curve) < MOST_DISTANCES:
        index = next((i for i, pair in enumerate(pairwise(curve), 1) if is_wide(*pair)), None)
        if index is None:
            return
        curve.insert(index, at((curve[index - 1].distance + curve[index].distance) / 2))
