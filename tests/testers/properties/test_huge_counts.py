"""At 10¹² rows, integers overflow, rounding shows and whole laws no longer fit in memory."""

import tracemalloc

import numpy as np
import pytest

import explorer

ROWS = 10**12


@pytest.mark.parametrize(("table", "reject"), [([[1, 0], [0, 1]], True), ([[1, 1], [1, 1]], False)])
def test_algorithm_2_judges_a_huge_table(table, reject):
    tester = explorer.plan("independence", n=(2, 2), epsilon=0.1, rho=0.1, rows=ROWS, method="paper")
    verdict = tester.test(np.multiply(table, ROWS // np.sum(table)), seed=7)
    assert (verdict.reject, np.isfinite(verdict.statistic)) == (reject, True)


def test_simulated_rows_never_land_on_an_impossible_label():
    reference = explorer.reference("uniform", 100_000)
    tester = explorer.plan(
        "identity", reference=reference, epsilon=0.1, rho=0.1, rows=ROWS, method="classical"
    )
    runs = explorer.simulate(tester, reference, runs=30)
    assert np.isfinite(runs.statistics).all()
    assert runs.rejection.low < 0.05


def test_closeness_with_a_huge_surplus_fits_in_memory_and_has_its_mean():
    rows = ROWS // 100  # a whole law would take 600 MB
    tester = explorer.plan("closeness", n=2, epsilon=0.1, rho=0.1, rows=rows)
    tracemalloc.start()
    verdict = tester.test([12 * 10**11, 8 * 10**11], [8 * 10**11, 12 * 10**11], seed=7)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert verdict.statistic == pytest.approx(2 * 0.2**2 * rows, rel=1e-6)
    assert peak < 2**27
