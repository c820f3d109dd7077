"""No bound is ever below the truth: for the region, for step 3 alone, and for the whole proof."""

from dataclasses import dataclass

import numpy as np
import pytest
from scipy import stats

from explorer.testers import Domain, FixedThreshold
from explorer.testers.proof import algorithm_3, closeness, one_sample, proof, rates
from explorer.testers.proof.region import Region
from explorer.testers.properties.algorithm_3 import SplitDifference
from explorer.testers.properties.closeness import NormalisedDifference
from explorer.testers.properties.identity import ClippedIdentity
from explorer.testers.properties.one_sample import CentredSum
from explorer.testers.properties.uniformity import ClippedUniformity, TotalDeviation
from tests import enumeration
from tests.enumeration import Enumerated, RandomPairs, random_law, shares

EPSILON = 0.3


@dataclass(frozen=True)
class RandomCell:
    """Two lines with a parabola between them, which need not even meet."""

    seed: int

    def pieces(self, expected):
        a, b, c, d, e, f, g, clip = np.random.default_rng(self.seed).normal(size=8)
        return ((a, b, 0), (c, d, abs(e)), (f, g, 0)), 0 * expected + 1 + abs(clip)

    def __call__(self, counts, expected):
        pieces, clip = self.pieces(expected)
        d = counts - expected
        below, within, above = (a + b * d + c * d**2 for a, b, c in pieces)
        return np.where(d <= -clip, below, np.where(d <= clip, within, above))


@dataclass(frozen=True)
class RandomSum(CentredSum):
    seed: int

    @property
    def cell(self):
        return RandomCell(self.seed)


ZIPF = Domain((3,), (np.array([6, 3, 2]) / 11).tobytes())
BUILT_IN = [
    *(
        kind(Domain((n,)), rows)
        for kind in (ClippedUniformity, TotalDeviation)
        for n, rows in ((2, 60), (3, 25), (6, 4))
    ),
    *(ClippedIdentity(ZIPF, rows, 0.4) for rows in (2, 20)),
    *(NormalisedDifference(Domain((n,)), rows) for n, rows in ((2, 2), (2, 70), (3, 12), (5, 3))),
    *(SplitDifference(Domain((n,)), rows) for n, rows in ((2, 2), (2, 24), (3, 6))),
]
RANDOM = [RandomSum(Domain((3,)), 12, seed) for seed in range(6)] + [
    RandomPairs(Domain((3,)), 5, seed) for seed in range(4)
]
REGIONS = proof.PROVABLE | {RandomSum: one_sample.region, RandomPairs: closeness.region}


def name(statistic):
    return f"{type(statistic).__name__}-{statistic.domain.shape[0]}-{statistic.rows}"


def truths(statistic, rng, count):
    """Each with its distance. Some lie on the null, and some at exactly ε."""
    for index in range(count):
        if isinstance(statistic, CentredSum):
            null = statistic.domain.padded_reference(max(len(statistic.expected), *statistic.domain.shape))
        else:
            null = shares(rng, *statistic.domain.shape)
        other = shares(rng, len(null))
        distance = np.abs(other - null).sum() / 2
        way = min([0, EPSILON / distance, rng.random(), 1][index % 4], 1)
        truth = null + way * (other - null)
        yield ([truth] if isinstance(statistic, CentredSum) else [truth, null]), way * distance


def enumerated(statistic, rng):
    ((truth, _),) = truths(statistic, rng, 1)
    return Enumerated(statistic, len(statistic.parts(truth)), len(truth[0]))


@pytest.mark.parametrize("statistic", BUILT_IN + RANDOM, ids=name)
def test_no_distribution_leaves_the_region(rng, statistic):
    region, exact = REGIONS[type(statistic)](statistic, EPSILON), enumerated(statistic, rng)
    assert region.slopes.min() >= 0
    for truth, distance in truths(statistic, rng, 80):
        mean, variance = exact.moments(truth)
        assert variance <= region.deviation(mean) ** 2 + 1e-8
        assert mean >= (region.far_mean if distance > EPSILON - 1e-12 else region.least_mean) - 1e-8
        if distance == 0 and statistic in BUILT_IN:
            assert mean <= 1e-8


@pytest.mark.parametrize("statistic", BUILT_IN, ids=name)
def test_no_exact_rate_lies_above_its_bound(rng, statistic):
    exact = enumerated(statistic, rng)
    chances = [(exact.chances(truth), distance) for truth, distance in truths(statistic, rng, 32)]
    for _ in range(4):
        law = random_law(rng, -1, 2 + 1.5 * proof.region_for(statistic, EPSILON).far_mean)
        bounds = proof.prove(statistic, law, EPSILON)
        for each, distance in chances:
            disagreement, rejection = enumeration.rates(exact.values, each, law)
            assert disagreement <= bounds.disagreement + 1e-12
            assert distance > 0 or rejection <= bounds.false_rejection + 1e-12
            assert distance < EPSILON - 1e-12 or 1 - rejection <= bounds.false_acceptance + 1e-12


def test_step_3_holds_for_any_law_with_those_moments(rng):
    for _ in range(60):
        law, size = random_law(rng, -6, 6), rng.choice([2, 3, 40])
        values = rng.uniform(-1, 1) * 6 + rng.exponential(2) * rng.uniform(-1, 1, size)
        chances = rng.dirichlet(np.full(size, 3))
        mean = chances @ values
        variance, slope = chances @ (values - mean) ** 2, rng.exponential(0.3)
        region = Region(np.array([variance - slope * mean]), np.array([slope]), -99, 0)
        edges = mean + rng.exponential(0.3, 2) * rng.permutation([0, 1]) * [-1, 1]
        disagreement, rejection = enumeration.rates(values, chances, law)
        checks = (
            (disagreement, rates.DISAGREEMENT_WEIGHTS),
            (rejection, np.ones(1)),
            (-rejection, -np.ones(1)),
        )
        for truth, weights in checks:
            assert truth <= rates.greatest_level(region, rates.Law.of(law), edges, weights)[0] + 1e-12


def test_step_3_meets_the_known_extremes():
    """An even law is split most by a uniform statistic, and a fixed threshold obeys Cantelli's inequality."""
    region, near_0 = Region(np.ones(1), np.zeros(1), -99, 0), np.array([-1e-6, 0])
    even = rates.Law(np.array([-10.0, 10.0]), np.array([0.0, 1.0]))
    (split,) = rates.greatest_level(region, even, near_0, rates.DISAGREEMENT_WEIGHTS)
    assert 1 <= split / (2 / np.sqrt(3) / 20) < 1.01
    (rejection,) = rates.greatest_level(region, rates.Law.of(FixedThreshold(2.0)), near_0, np.ones(1))
    assert 1 <= rejection / (1 / (1 + 2**2)) < 1.02


def test_the_errors_are_those_of_the_nearest_means(monkeypatch):
    monkeypatch.setattr(proof, "region_for", lambda *_: Region(np.ones(1), np.zeros(1), -9, 5))
    bounds = proof.prove.__wrapped__(None, FixedThreshold(2.0), EPSILON)
    assert 1 / 5 <= bounds.false_rejection < 0.21 and 1 / 10 <= bounds.false_acceptance < 0.11  # Cantelli's


def test_the_bound_beyond_the_intervals_holds_for_every_greater_mean():
    region = Region(np.array([5.0]), np.array([4.0]), -1, 0)
    means = np.geomspace(40, 1e6, 50)
    variances = 5 + 4 * means
    assert (variances / (variances + (means - 10) ** 2)).max() <= rates.chance_below(region, 40, 10) < 0.2


def split_cell(half, p, q):
    """An Algorithm 3 cell's mean and its term of step 1, from the counts' distribution functions."""
    counts, variance = np.arange(half + 1), 0
    for own, other in (p, q), (q, p):
        chances = stats.binom.pmf(counts, half - 1, own)
        across, along = stats.binom.cdf(counts, half, other), stats.binom.cdf(counts, half, own)
        step = 2 * chances @ (across - along)
        squared = 4 * chances @ (across * (1 - along) + along * (1 - across))
        variance += half * own * (squared + step**2)
    return 2 * ((across - along) ** 2).sum(), variance


@pytest.mark.parametrize(("n", "half"), [(2, 3000), (4, 60), (40, 400), (40, 10), (3000, 500)])
def test_algorithm_3s_closed_forms_hold_where_enumeration_cannot_reach(rng, n, half):
    for _ in range(60):
        # Two kinds of cell, of which each data set favours one.
        cells = np.diff([0, rng.choice([n // 2, rng.integers(1, n)]), n])
        first, second = rng.uniform(0.1, 0.9, 2)
        second = np.clip(first + (second - first) * rng.choice([0.1, 1]), 0.1, 0.9)
        p, q = (np.array([each, 1 - each]) / cells for each in (first, second))
        mean, variance = cells @ [split_cell(half, *each) for each in zip(p, q, strict=True)]
        region = algorithm_3.region(SplitDifference(Domain((n,)), 2 * half), abs(first - second))
        assert region.far_mean <= mean and variance <= region.deviation(mean) ** 2
