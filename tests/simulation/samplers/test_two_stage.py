"""Algorithm 2 in batches, against the tester's own way of one table at a time."""

import math

import numpy as np
import pytest
import scipy.stats

import explorer
from explorer.simulation.samplers import two_stage
from explorer.simulation.samplers.binomials import quick_binomial, rare_successes
from explorer.simulation.samplers.flattenings import ByCounts, BySamples, keeping_law
from explorer.simulation.samplers.markings import quick_marking_mean
from explorer.simulation.samplers.plain import TableSampler
from explorer.testers.properties.algorithm_2.flattening import marking_mean
from tests.laws import assert_same_law


def values(sampler, runs, seed):
    rng, blocks = np.random.default_rng(seed), []
    while sum(map(len, blocks)) < runs:
        blocks.append(sampler.block(rng).values)
    return np.concatenate(blocks)


def setting(shape, rows, repetitions):
    tester = explorer.plan(
        "independence", n=shape, epsilon=0.3, rho=0.1, method="paper", rows=rows, repetitions=repetitions
    )
    joint = np.random.default_rng(1).dirichlet(np.full(math.prod(shape), 0.5)).reshape(shape)
    return tester.statistic, joint


@pytest.mark.parametrize(
    ("shape", "rows", "repetitions"), [((3, 2), 48_000, 1), ((4, 7), 4_800, 3), ((20, 14), 1_920, 2)]
)
def test_both_ways_give_each_stage_its_law(shape, rows, repetitions):
    statistic, joint = setting(shape, rows, repetitions)
    plain = values(TableSampler(statistic, joint), 400, 0)
    for way in ByCounts, BySamples:
        batched = values(two_stage.TwoStageSampler(statistic, way(statistic, joint), 2000), 1500, 1)
        for stage in 0, 1:
            assert_same_law(batched[:, stage], plain[:, stage])


def test_the_stages_are_independent_where_the_first_can_fire():
    statistic, _ = setting((150, 150), 2_400, 1)
    assert statistic.can_first_stage_fire
    first, second = values(two_stage.two_stage_sampler(statistic, np.eye(150) / 150), 800, 0).T
    assert scipy.stats.pearsonr(first, second).pvalue > 0.001


def test_a_pool_that_may_run_out_takes_the_plain_way():
    assert isinstance(two_stage.two_stage_sampler(*setting((9, 9), 240, 1)), TableSampler)


@pytest.mark.parametrize("samples", [1000, 5000])
def test_the_number_kept_is_poisson_within_a_thousandth(samples):
    left, kept = 4 * samples - 50, np.arange(2 * samples)
    ours = scipy.stats.betabinom.pmf(kept, left, *keeping_law(samples, left))
    assert np.abs(ours - scipy.stats.poisson.pmf(kept, samples)).sum() / 2 < 1e-3


def test_the_quick_marking_mean_is_the_exact_one():
    sizes = np.unique(np.geomspace(1, 100_000, 90).astype(int)) - 1
    counts = np.array([(x, max(y, 0)) for x in sizes for y in (*sizes, x - 9, x + 1, x + 40)]).T
    assert quick_marking_mean(counts) == pytest.approx(marking_mean(counts), abs=1e-4)


@pytest.mark.parametrize("chance", [0.002, 0.2571, 0.9993])
@pytest.mark.parametrize("trials", [1, 12, 127, 128])
def test_quick_binomials_are_binomial(trials, chance):
    counts = np.tile([[trials, 3, 3], [5, 0, 500]], 40_000)
    drawn = quick_binomial(counts, np.array([chance, 0.5]), np.random.default_rng(0))[0, ::3]
    law = scipy.stats.binom(trials, chance)
    assert np.cumsum(np.bincount(drawn, minlength=trials + 1)) / len(drawn) == pytest.approx(
        law.cdf(np.arange(trials + 1)), abs=0.009
    )
    assert drawn.mean() == pytest.approx(law.mean(), abs=4 * law.std() / math.sqrt(len(drawn)))


def test_no_trial_succeeds_twice():
    found = rare_successes(np.full((1, 20_000), 2), np.array([0.6]), np.random.default_rng(0))
    seen = np.bincount(np.bincount(found, minlength=20_000))
    assert scipy.stats.chisquare(seen, 20_000 * scipy.stats.binom.pmf([0, 1, 2], 2, 0.6)).pvalue > 0.001
