"""One cell's moments against sums over all its Poisson counts."""

from functools import reduce

import numpy as np
import pytest
import scipy.stats

import explorer


def enumerated(method, rates, most):
    statistic = explorer.plan("closeness", n=2, epsilon=0.3, rho=0.3, method=method).statistic
    rates = statistic.parts(np.array(rates)[:, None])
    counts = np.meshgrid(*[np.arange(most)] * len(rates), indexing="ij", sparse=True)
    chances = reduce(np.multiply, map(scipy.stats.poisson.pmf, counts, rates[:, 0]))
    cell = sum(statistic.terms(counts, None))
    mean = (chances * cell).sum()
    exact = mean, (chances * (cell - mean) ** 2).sum(), (chances * (cell - mean) * sum(counts)).sum()
    return np.ravel(statistic.moments(rates, None)), exact


@pytest.mark.parametrize("rates", [(1e-4, 3e-4), (0.3, 0), (1, 1), (2.5, 0.7), (30, 45), (400, 330)], ids=str)
def test_the_normalised_difference(rates):
    claimed, exact = enumerated("tuned", rates, 600)
    assert claimed == pytest.approx(
        exact, rel=1e-3 if sum(rates) < 1e-3 or sum(rates) > 500 else 1e-9, abs=1e-12
    )


@pytest.mark.parametrize("rates", [(0.01, 0.03), (0.3, 0), (1, 1), (2.5, 0.7), (4, 7)], ids=str)
def test_algorithm_3(rates):
    claimed, exact = enumerated("paper", rates, 36)
    assert claimed[:2] == pytest.approx(exact[:2], rel=1e-9, abs=1e-12)


def test_algorithm_3_is_close_where_it_takes_the_normal_limit():
    claimed, exact = enumerated("paper", (11, 17), 48)
    assert claimed[:2] == pytest.approx(exact[:2], rel=0.02)


def test_chi_squares_mean():
    claimed, exact = enumerated("classical", (2.5, 0.7), 60)
    assert claimed[0] == pytest.approx(exact[0], rel=1e-9)
