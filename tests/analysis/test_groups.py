"""Three or more groups get one statistic, one promise, and intervals that hold together."""

import math
from itertools import combinations

import numpy as np
import pytest
import scipy.stats

import explorer
from explorer.testers import plan
from tests.benchmarks import groups as audit

PLAN = {"epsilon": 0.1, "rho": 0.1, "seed": 7}


def rates(*successes, rows=20_000):
    return [{"yes": each, "no": rows - each} for each in successes]


def test_the_statistic_is_the_greatest_distance_and_the_rows_are_the_formulas():
    result = explorer.analyse("closeness", *rates(400, 420, 900, 410, rows=2000), **PLAN)
    assert (result.verdict.reject, result.verdict.statistic) == (True, pytest.approx(0.25))
    assert [pair["reject"] for pair in result.to_dict()["pairs"]].count(True) == 3
    bias = 0.43 * math.sqrt(2) + 0.6 * math.sqrt(0.5) * math.sqrt(2 * math.log(6))
    assert result.protocol.tester.rows == math.ceil(((1.27 * math.sqrt(0.5) / 0.1 + bias) / 0.1) ** 2)
    assert result.to_dict()["promised_rho"] == pytest.approx(0.1, rel=1e-3)
    assert "disagree on the overall verdict at most 10%" in str(result)


@pytest.mark.parametrize("method", ["sequential", "tuned", "paper", "classical"])
def test_a_protocol_repeats_the_verdict_in_any_order(method, tmp_path):
    groups = rates(12_000, 12_060, 14_500, 12_100, rows=60_000)
    result = explorer.analyse("closeness", *groups, method=method, **PLAN)
    result.protocol.save(tmp_path / "p.json")
    assert explorer.load(tmp_path / "p.json").test(*groups[::-1]) == result.verdict


def test_chi_square_takes_all_groups_at_once():
    groups = rates(4000, 4100, 4200)
    result = explorer.analyse("closeness", *groups, method="classical", **PLAN)
    expected = scipy.stats.chi2_contingency([list(group.values()) for group in groups])
    assert result.verdict.statistic == pytest.approx(expected.statistic)
    assert result.verdict.threshold == pytest.approx(scipy.stats.chi2.isf(0.05, 2))


def test_a_small_group_holds_up_an_acceptance_but_no_rejection():
    few = {"yes": 1, "no": 4}
    assert explorer.analyse("closeness", *rates(4000, 4020), few, **PLAN).verdict is None
    assert explorer.analyse("closeness", *rates(4000, 9000), few, **PLAN).verdict.reject


def test_a_plan_for_two_groups_says_what_it_affords_twelve():
    protocol = explorer.Protocol(explorer.plan("closeness", n=2, epsilon=0.1, rho=0.1), 7)
    result = explorer.analyse(*rates(*[4000] * 12), protocol=protocol)
    assert "at most 11.6% of the time" in str(result)


@pytest.mark.parametrize("method", ["sequential", "tuned"])
def test_twelve_groups_keep_the_promise(method, rng):
    tester = plan("closeness", 12, n=2, epsilon=0.2, rho=0.2, method=method).among(12)
    for distance in (0, 0.1):
        for truth in audit.truths(12, 2, distance):
            runs = audit.simulated(tester, truth, 150, rng)
            assert runs.disagreement.low < 0.2
            assert distance or runs.rejection.high < 0.1


def test_the_intervals_of_twelve_like_groups_all_reach_zero(rng):
    missed = 0
    for _ in range(12):
        result = explorer.analyse("closeness", *rates(*rng.binomial(1000, 0.5, 12), rows=1000), **PLAN)
        lows = [pair.distance.low for pair in result.pairs.values()]
        assert (len(lows), result.distance.low) == (len(list(combinations(range(12), 2))), np.max(lows))
        missed += result.distance.low > 0
    assert missed <= 2  # pair by pair it would be 8
