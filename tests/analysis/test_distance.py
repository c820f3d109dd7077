"""The distance and its interval, against known truths."""

import numpy as np
import pytest
import scipy

import explorer
from explorer.analysis.distance import distance_estimate
from tests.benchmarks import answers

CASES = {(case.property, case.name): case for case in answers.CASES}


def plan(property, **domain):
    return explorer.plan(property, epsilon=0.1, rho=0.1, method="sequential", **domain)


@pytest.mark.parametrize("case", answers.CASES, ids=lambda case: f"{case.property}, {case.name}")
def test_the_value_is_the_datas_own_distance_and_lies_within_the_interval(case):
    tester, rng = case.plan(), np.random.default_rng(0)
    for rows in (1, 2, 40, 10**15):
        counts = answers.draw(case.truth, rows, rng)
        found = distance_estimate(tester, counts)
        own = case._replace(truth=[each / rows for each in counts]).distance()
        assert found.value == pytest.approx(own, abs=1e-12)
        assert 0 <= found.low <= found.value <= found.high <= 1
    assert (found.low, found.high) == pytest.approx((case.distance(),) * 2, abs=1e-5)


@pytest.mark.parametrize(
    ("property", "name", "rows"),
    [
        ("uniformity", "even, sparse", 50),
        ("identity", "less rare than stated", 500),
        ("closeness", "equal coins", (15, 5000)),
        ("independence", "pure diagonal", 10),
        ("independence", "heavy cell, light diagonal", 20),
    ],
)
def test_the_interval_covers_the_truth(property, name, rows):
    assert answers.coverage(CASES[property, name], rows, 150)[0] >= answers.LEAST_COVERAGE


def test_two_rates_get_the_textbook_interval():
    found = distance_estimate(plan("closeness", n=2), [[19_000, 1000], [18_800, 1200]])
    half = 1.96 * np.sqrt((0.05 * 0.95 + 0.06 * 0.94) / 20_000)
    assert (found.low, found.value, found.high) == pytest.approx((0.01 - half, 0.01, 0.01 + half), abs=3e-4)


def test_the_interval_ends_at_the_largest_possible_distance():
    assert distance_estimate(plan("uniformity", n=4), [[9, 0, 0, 0]]).high == 0.75
    assert distance_estimate(plan("independence", n=(2, 2)), [[[5, 0], [0, 5]]]).high == 0.5
    identity = plan("identity", reference=[0.5, 0.5])
    assert distance_estimate(identity, [[9, 0]]).high == 0.5
    assert distance_estimate(identity, [[0, 0, 9]]).value == 1


def test_no_order_matters():
    rng = np.random.default_rng(1)
    first, second, order = rng.poisson(np.arange(1, 13) ** 2), rng.poisson(30, 12), rng.permutation(12)
    reference, closeness = answers.zipf(12), plan("closeness", n=12)
    assert distance_estimate(plan("identity", reference=reference), [first]) == distance_estimate(
        plan("identity", reference=reference[order]), [first[order]]
    )
    assert distance_estimate(closeness, [first, second]) == distance_estimate(
        closeness, [second[order], first[order]]
    )
    for shape in ((3, 4), (4, 4)):
        table = rng.permutation(first).reshape(3, 4)
        turned = scipy.sparse.coo_array(table[::-1, [2, 0, 3, 1]].T)
        found = distance_estimate(plan("independence", n=shape), [table])
        assert found.low > 0
        assert found == distance_estimate(plan("independence", n=shape[::-1]), [turned])


def test_two_columns_of_identifiers_show_no_dependence():
    labels = np.arange(2000) * 400
    table = scipy.sparse.coo_array((np.ones(2000, int), (labels, labels)), (10**6, 10**6))
    tester = explorer.plan("independence", n=table.shape, epsilon=0.5, rho=0.3, method="sequential")
    found = distance_estimate(tester, [table])
    assert (found.low, found.value) == (0, pytest.approx(1 - 1 / 2000))
