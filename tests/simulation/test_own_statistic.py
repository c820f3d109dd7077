import math
import sys

import numpy as np
import pytest
import scipy

import explorer
from explorer.analysis import plan_wording
from tests.benchmarks import own_statistics as bench

SMALL = {"n": 4, "epsilon": 0.2, "rho": 0.2}


def spread(counts):
    """The standard deviation. A plan calls this so often that NumPy's `std` would take most of its time."""
    values = counts.tolist()
    return math.dist(values, [sum(values) / len(values)] * len(values)) / math.sqrt(len(values))


@pytest.fixture(scope="module")
def tester():
    return explorer.plan("uniformity", **SMALL, statistic=spread)


@pytest.mark.parametrize("case", list(zip([*bench.DOMAINS, "uniformity"], bench.MEASURES, strict=True)))
def test_the_promise_holds_on_the_families_and_wastes_little(case):
    function, domain = bench.statistic(*case), bench.DOMAINS[case[0]]
    tester = explorer.plan(case[0], **domain, epsilon=0.2, rho=0.1, statistic=function)
    split, *errors = bench.worst(tester, [0, 0.1, 0.2, 0.4, 0.7, 1], runs=640)
    assert 0.06 < split <= 0.1
    assert max(errors) <= 0.05


def test_a_coins_rows_and_exact_disagreement_follow_the_binomial_law():
    tester = explorer.plan("uniformity", n=2, epsilon=0.2, rho=0.1, statistic=max)
    heads = np.arange(tester.rows + 1)
    levels = np.interp(np.maximum(heads, heads[::-1]), tester.laws[0].knots, tester.laws[0].levels)
    laws = scipy.stats.binom.pmf(heads, tester.rows, np.linspace(0.5, 0.8, 31)[:, None])
    assert 0.07 < ((laws @ np.abs(levels - levels[:, None])) * laws).sum(axis=1).max() <= 0.1


def test_a_plan_repeats_and_can_be_solved_for_each_setting(tester):
    assert explorer.plan("uniformity", **SMALL, statistic=spread) == tester
    given = {"n": 4, "rows": tester.rows, "statistic": spread}
    assert explorer.plan("uniformity", **given, epsilon=0.2).rho == tester.promised_rho <= 0.2
    assert explorer.plan("uniformity", **given, rho=0.2).epsilon == pytest.approx(0.2, rel=0.15)
    assert explorer.plan("uniformity", **SMALL, rows=10, statistic=spread).promised_rho is None
    assert explorer.plan("uniformity", **SMALL, threshold=3, statistic=spread).thresholds(1) == (3,)


def test_verdicts_use_the_function_at_the_planned_rows(tester):
    counts = np.array([tester.rows - 30, 10, 10, 10])
    assert tester.test(counts, seed=1).statistic == spread(counts)
    assert tester.test(100 * counts, seed=1).statistic == pytest.approx(counts.std(), rel=0.03)
    assert not tester.test([10_000] * 4, seed=1).reject
    assert tester.look([1, 2, 3, 4], seed=1).verdict is None
    with pytest.raises(explorer.InputError, match="Too few rows"):
        tester.test([1, 2, 3, 4])


def test_the_function_always_gets_the_whole_domain():
    seen = []

    def plan(property, **domain):
        def statistic(*counts):
            seen[:] = [each.tolist() for each in counts]
            return bench.statistic(property, "total variation")(*counts)

        return explorer.plan(property, **domain, rows=200, epsilon=0.3, statistic=statistic)

    plan("closeness", n=3).test([150, 50], [100, 100])
    assert seen == [[150, 50, 0], [100, 100, 0]]
    plan("independence", n=(3, 2)).test(scipy.sparse.coo_array([[20, 0], [80, 100]]))
    assert seen == [[[20, 0], [80, 100], [0, 0]]]
    plan("identity", **bench.DOMAINS["identity"]).test([190, *[0] * 19, 10])
    assert seen == [[190, *[0] * 18, 10]]


def test_it_is_labelled_and_stays_out_of_protocols(tester):
    assert "calibrated on these families" in plan_wording.rows_needed(tester)
    assert plan_wording.plan_settings(tester)["method"] == "spread (calibrated on these families)"
    with pytest.raises(explorer.InputError, match="cannot go into a protocol"):
        explorer.Protocol(tester, 7)


@pytest.mark.parametrize(
    ("statistic", "words"),
    [
        (lambda counts: 1, "does not separate"),
        (lambda counts: -spread(counts), "return its negative"),
        (lambda counts: (counts == 0).sum(), "does not separate the family"),
        (lambda counts: spread(counts) > 0.05 * sum(counts) / len(counts), "varies too much"),
        (lambda counts: np.log(0 * counts[0]), "infinite"),
        (lambda counts: float("nan"), "NaN"),
        (lambda counts: "big", "type str"),
        (lambda counts: counts / 2, "type ndarray"),
        (lambda counts: None, "returned nothing"),
        (lambda counts: counts.sort() or counts[-1], "counts.copy"),
        (lambda counts: np.linalg.inv(counts), r"line \d+ of test_own_statistic.py \(LinAlgError"),
        (lambda counts: sys.exit(), "SystemExit"),
        (lambda first, second: 1, "one array of counts for each data set"),
        ("pearson", "Give a function"),
    ],
)
def test_a_faulty_statistic_is_refused_with_its_cure(statistic, words):
    with pytest.raises(explorer.InputError, match=words) as refusal:
        explorer.plan("uniformity", **SMALL, statistic=statistic)
    assert refusal.value.field == "statistic"


@pytest.mark.parametrize("other", [{"method": "paper"}, {"margin": 0.01}, {"pool": 4}])
def test_it_takes_no_other_methods_settings(other):
    with pytest.raises(explorer.InputError):
        explorer.plan("uniformity", **SMALL, **other, statistic=spread)
