import numpy as np
import pytest
import scipy.special
import scipy.stats
from scipy.sparse.linalg import eigsh

import explorer
from explorer.lower_bounds import row_estimates
from explorer.testers.properties.registry import PROPERTIES
from tests.benchmarks.settings import TARGETS


def instance(name, n, m, xi=0.2):
    return explorer.hard_instance(name, n=n, m=m, epsilon=0.2, xi=xi)


@pytest.mark.parametrize(
    ("name", "n", "gap", "information"),
    [("uniformity", 1000, 0.701353, 0.223155), ("closeness", 100_000, 0.423074, 0.000764833)],
)
def test_values_match_an_independent_computation(name, n, gap, information):
    hard = instance(name, n, 10_000)
    assert (hard.spectral_gap, hard.information(0.18)) == pytest.approx((gap, information), rel=3e-6)


@pytest.mark.parametrize("ratio", [0.01, 1, 30, 1000])
def test_uniformity_equals_plain_sums_at_every_scale(ratio):
    counts = np.arange(3000)

    def laws(xi):
        return scipy.stats.poisson.pmf(counts, ratio * np.array([[1 + xi], [1 - xi]]))

    (up, down), first, second = laws(0.2), laws(0.2).mean(axis=0), laws(0.18).mean(axis=0)
    information = (
        sum(scipy.special.kl_div(each, (first + second) / 2 + 1e-320).sum() for each in (first, second)) / 2
    )
    hard = instance("uniformity", 1000, round(1000 * ratio))
    assert hard.information(0.18) == pytest.approx(1000 * information, rel=1e-4)
    assert hard.spectral_gap == pytest.approx((up * down / (first + 1e-320)).sum(), rel=1e-6, abs=0)


@pytest.mark.parametrize("m", [10, 300, 990])
def test_the_gap_and_the_mixing_curve_are_those_of_the_whole_matrix(m, rng):
    walk = instance("closeness", 1000, m).walk
    top = 70 if m > 900 else 12
    states = np.stack(np.meshgrid(np.arange(top), np.arange(top))).reshape(2, -1)
    states = states[:, walk.mixture.log_pmf(states) > -32]
    matrix, stationary = walk.matrix(states), np.exp(walk.mixture.log_pmf(states))
    assert matrix.sum(axis=1) == pytest.approx(1)
    second = min(eigsh(np.sqrt(matrix * matrix.T), 2, which="LA", v0=rng.random(len(matrix)))[0])
    assert walk.spectral_gap == pytest.approx(1 - second, abs=1e-7)
    after_three = matrix[2] @ matrix @ matrix
    assert walk.mixing(states[:, 2], np.array([3]))[0] == pytest.approx(
        np.abs(after_three - stationary).sum() / 2, abs=1e-7
    )


def test_a_simulated_walk_forgets_at_the_rate_of_the_gap(rng):
    hard = instance("uniformity", 1000, 30_000)
    belief = hard.mixture.posterior(hard.walk.simulate(20_000, rng).T)[0]
    assert np.corrcoef(belief[:-1], belief[1:])[0, 1] == pytest.approx(1 - hard.spectral_gap, abs=0.02)


def test_extreme_settings_stay_finite():
    for hard in (
        instance("closeness", 10**6, 10**6 - 1),
        instance("closeness", 2, 1, 0.4),
        instance("uniformity", 2, 10**9, 1),
    ):
        assert 0 <= hard.spectral_gap <= 1
        assert 0 <= hard.information(0.18) <= hard.n * np.log(2) * (1 + 1e-9)
        assert hard.information(hard.xi) == 0


def test_an_instance_lies_at_half_its_bias(rng):
    p, q = instance("closeness", 200_000, 10_000).truth(rng)
    assert np.abs(p - q).sum() / 2 == pytest.approx(0.1, rel=0.03)


def test_an_undefined_instance_says_why():
    with pytest.raises(explorer.InputError, match="fewer rows"):
        instance("closeness", 1000, 1000)
    with pytest.raises(explorer.InputError, match="negative"):
        instance("closeness", 1000, 10, xi=0.5)


@pytest.mark.parametrize("setting", TARGETS, ids=str)
def test_the_information_reference_matches_an_independent_computation(setting):
    shape = tuple(np.ravel(setting.n))
    found = row_estimates.information_reference(
        PROPERTIES[setting.property], shape, setting.epsilon, setting.rho
    )
    assert found == pytest.approx(TARGETS[setting][0], rel=0.01)


def test_ordinary_rows_give_a_fixed_threshold_about_the_same_errors():
    rows = row_estimates.ordinary_rows(PROPERTIES["uniformity"], (1000,), 0.1, 0.1)
    tester = explorer.plan("uniformity", n=1000, epsilon=0.1, rho=0.1, rows=rows)
    null, far = (
        explorer.simulate(tester, *explorer.family("hardest", tester, d), runs=4000).statistics
        for d in (0, 0.1)
    )
    assert np.mean(far < np.quantile(null, 0.9)) == pytest.approx(0.1, abs=0.03)
