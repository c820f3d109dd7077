import numpy as np
import pytest
import scipy.optimize
from hypothesis import assume, example, given
from hypothesis import strategies as st

import explorer
from explorer.testers.numerics import simplex
from explorer.testers.planning import worst_case
from explorer.testers.properties import closeness, identity, uniformity
from explorer.testers.properties.registry import PROPERTIES
from explorer.testers.statistic import Domain
from tests.benchmarks.settings import TARGETS, Setting
from tests.benchmarks.slopes import REGIMES, slopes


def spread(low, high):
    return st.floats(np.log(low), np.log(high)).map(lambda value: float(np.clip(np.exp(value), low, high)))


def setting(name, n, epsilon, rho):
    return Setting(name, (round(n), 3) if name == "independence" else round(n), epsilon, rho, "uniform")


names, methods = st.sampled_from(list(PROPERTIES)), st.sampled_from(["tuned", "paper"])
sizes, tolerances, promises = spread(2, 500_000), spread(0.01, 0.5), spread(0.01, 0.5)


@pytest.mark.parametrize("each", TARGETS, ids=str)
def test_tuned_plans_little_more_than_the_information_reference(each):
    reference, ceiling = TARGETS[each]
    assert (
        reference
        < each.plan().rows
        <= min(ceiling, reference * (1.15 if each.property == "uniformity" else 1.25))
    )


@given(names, methods, sizes, tolerances, promises)
def test_solving_from_the_planned_rows_gives_back_the_input(name, method, n, epsilon, rho):
    tester = setting(name, n, epsilon, rho).plan(method)
    assume(tester.rows > 200 * tester.search().step)  # below that, one row is more than the 1%
    assert setting(name, n, None, rho).plan(method, rows=tester.rows).epsilon == pytest.approx(
        epsilon, rel=0.01
    )
    assert setting(name, n, epsilon, None).plan(method, rows=tester.rows).rho == pytest.approx(rho, rel=0.01)
    assert 0.99 * rho <= tester.promised_rho <= rho


@given(names, methods, sizes, tolerances, promises, st.floats(1.02, 2))
@example("uniformity", "tuned", 2, 0.1, 0.01, 1.5)
def test_rows_never_fall_as_the_task_gets_harder(name, method, n, epsilon, rho, factor):
    rows = setting(name, n, epsilon, rho).plan(method).rows
    for harder in (
        (n * factor, epsilon, rho),
        (n, max(epsilon / factor, 0.01), rho),
        (n, epsilon, max(rho / factor, 0.01)),
    ):
        assert setting(name, *harder).plan(method).rows >= rows


@pytest.mark.parametrize("regime", REGIMES, ids=lambda regime: f"{regime.setting.property} {regime.term}")
def test_rows_follow_the_theorems_exponents(regime):
    for measured, exponent in zip(slopes(regime.setting), regime.exponents, strict=True):
        assert measured == pytest.approx(exponent, rel=0.1, abs=0.05 * (exponent == 0))


@pytest.mark.parametrize("name", PROPERTIES)
@pytest.mark.parametrize("method", ["tuned", "paper"])
def test_the_corners_can_be_planned(name, method):
    for n in (2, 10**6):
        largest = {"closeness": 1, "independence": 1 - 1 / min(n, 3)}.get(name, 1 - 1 / n)
        for epsilon, rho in ((0.01, 0.01), (largest, 0.01), (largest, 0.5)):
            assert setting(name, n, epsilon, rho).plan(method).promised_rho <= rho


PROGRAMMES = {
    "uniformity": lambda n, m, e, f: uniformity.programme(
        uniformity.ClippedUniformity(Domain((n,)), m), e, f
    ),
    "closeness": lambda n, m, e, f: closeness.programme(
        closeness.NormalisedDifference(Domain((n,)), m), e, f
    ),
    "identity": lambda n, m, e, f: identity.programme(n + 1, m, e, f),
}


@pytest.mark.parametrize("name", PROGRAMMES)
@pytest.mark.parametrize(("n", "epsilon"), [(10, 0.1), (1000, 0.1), (10**6, 0.3), (10**6, 0.9)])
def test_doubling_the_grid_hardly_moves_the_plan(name, n, epsilon):
    rows = Setting(name, n, epsilon, 0.1).plan().rows

    def afforded(fineness):
        worst = PROGRAMMES[name](n, rows, epsilon, fineness)
        return worst_case.stabilised(*worst_case.envelope(worst, worst.least_mean(epsilon))).rho

    assert afforded(2) == pytest.approx(afforded(1), rel=0.007)


def test_the_simplex_agrees_with_scipy(rng):
    for _ in range(20):
        matrix, costs = rng.random((4, 60)), rng.normal(size=60)
        totals = rng.random((3, 60)) @ matrix.T
        expected = [scipy.optimize.linprog(costs, A_eq=matrix, b_eq=total).fun for total in totals]
        assert simplex.minimise(costs, matrix, totals)[0] == pytest.approx(expected)


def test_classical_takes_the_rows_of_tuned_and_like_a_fixed_threshold_promises_nothing():
    tuned, classical, fixed = (
        explorer.plan("closeness", n=30, epsilon=0.2, rho=0.1, **more)
        for more in ({}, {"method": "classical"}, {"threshold": 9})
    )
    assert tuned.rows == classical.rows == fixed.rows
    assert (classical.promised_rho, fixed.promised_rho, fixed.thresholds(3)) == (None, None, (9,))


@pytest.mark.parametrize(
    ("name", "arguments", "cause"),
    [
        ("uniformity", {"n": 1}, "from 2 to 1,000,000"),
        ("uniformity", {"n": 2.5}, "whole number"),
        ("uniformity", {"n": (3, 4)}, "one number"),
        ("uniformity", {"n": 2, "epsilon": 0.6}, "farther than 0.5"),
        ("uniformity", {"n": 9, "epsilon": float("nan")}, "tolerance"),
        ("uniformity", {"n": 9, "rho": 0.6}, "0.01 to 0.5"),
        ("uniformity", {"n": 9, "rho": None}, "two of rows, epsilon and rho"),
        ("uniformity", {"n": 9, "rho": None, "rows": 5}, "afford no promise"),
        ("uniformity", {"n": 2, "epsilon": None, "rows": 50}, "afford no ε"),
        ("uniformity", {"n": 9, "method": "best"}, "tuned, paper, classical"),
        ("uniformity", {"n": 9, "pool": 4}, "Leave it out"),
        ("identity", {"n": 9}, "needs a reference"),
        ("identity", {"reference": [0.5, 0.6]}, "add up to 1"),
        ("independence", {"n": 9}, "two numbers"),
        ("independence", {"n": (9, 2), "epsilon": 0.6}, "farther than 0.5"),
        ("normality", {"n": 9}, "closeness, uniformity"),
    ],
)
def test_bad_plans_name_their_cause(name, arguments, cause):
    with pytest.raises(explorer.InputError, match=cause):
        explorer.plan(name, **{"epsilon": 0.1, "rho": 0.1} | arguments)
