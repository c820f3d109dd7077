"""Which statistics have a proof, and the proof for one of them under a threshold law."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

import numpy as np

from explorer.common import Floats, InputError
from explorer.testers.proof import algorithm_3, closeness, one_sample, rates
from explorer.testers.proof.region import Region
from explorer.testers.properties.algorithm_3 import SplitDifference
from explorer.testers.properties.closeness import NormalisedDifference
from explorer.testers.properties.goldreich import Goldreich
from explorer.testers.properties.identity import ClippedIdentity
from explorer.testers.properties.uniformity import ClippedUniformity, TotalDeviation
from explorer.testers.statistic import Statistic
from explorer.testers.thresholds import ThresholdLaw

MOST_ROWS = 10**10  # the tests check the rounding up to here
ROUNDING = 1e-6  # added to every bound

# What finds each statistic's region. By exact type, since a subclass may score differently.
PROVABLE: dict[type[Statistic], Callable[[Any, float], Region]] = {
    ClippedUniformity: one_sample.region,
    TotalDeviation: one_sample.region,
    ClippedIdentity: one_sample.region,
    Goldreich: one_sample.reduced_region,
    NormalisedDifference: closeness.region,
    SplitDifference: algorithm_3.region,
}


@dataclass(frozen=True)
class Bounds:
    """Upper bounds that hold on every distribution, on average over the seeds."""

    disagreement: float
    false_rejection: float
    false_acceptance: float

    @property
    def greatest(self) -> float:
        return max(self.disagreement, self.false_rejection, self.false_acceptance)


@dataclass(frozen=True)
class Proof(Bounds):
    """Upper bounds that hold on every distribution, on average over the seeds. Made by `Tester.proof`.

    Attributes
    ----------
    disagreement : float
        On the chance that two labs with equal rows, the same plan and the same seed reach opposite verdicts.
    false_rejection : float
        On the chance of Reject where the property holds.
    false_acceptance : float
        On the chance of Accept at distance ε or more.

    Examples
    --------
    >>> proof = explorer.plan("uniformity", n=100, epsilon=0.1, rho=0.1).proof()
    >>> proof.disagreement < 0.102, proof.false_rejection < 0.05, proof.false_acceptance < 0.05
    (True, True, True)
    """

    region: Region = field(repr=False, compare=False)
    mean_edges: Floats = field(repr=False, compare=False)
    disagreements: Floats = field(repr=False, compare=False)  # for the means between each two edges

    @property
    def bounds(self) -> Bounds:
        return Bounds(self.disagreement, self.false_rejection, self.false_acceptance)


@lru_cache(maxsize=16)
def region_for(statistic: Statistic, epsilon: float) -> Region:
    if statistic.rows > MOST_ROWS:
        cause = f"Proofs reach up to {MOST_ROWS:,} rows, and this plan has {statistic.rows:,}."
        raise InputError(f"{cause} Raise ε or ρ, or go by the simulation.", "rows")
    return PROVABLE[type(statistic)](statistic, epsilon)


@lru_cache(maxsize=64)
def prove(statistic: Statistic, threshold: ThresholdLaw, epsilon: float) -> Proof:
    region, law = region_for(statistic, epsilon), rates.Law.of(threshold)
    edges = rates.mean_edges(region, law)
    beyond = rates.chance_below(region, edges[-1], law.knots[-1])

    splits = rates.greatest_level(region, law, edges, rates.DISAGREEMENT_WEIGHTS)
    splits = np.clip(splits + ROUNDING, 0, 0.5)
    null_edges = edges[: max(int((edges <= 0).sum()), 2)]
    rejections = rates.greatest_level(region, law, null_edges, np.ones(1))
    acceptances = 1 + rates.greatest_level(region, law, edges[edges >= region.far_mean], -np.ones(1))
    return Proof(
        disagreement=float(max(splits.max(), 2 * beyond)),
        false_rejection=float(np.clip(rejections.max() + ROUNDING, 0, 1)),
        false_acceptance=float(min(acceptances.max(initial=beyond) + ROUNDING, 1)),
        region=region,
        mean_edges=edges,
        disagreements=splits,
    )
