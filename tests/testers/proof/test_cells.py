"""The corners cover every cell between them. The grids here are coarse, so that the gaps matter."""

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import linprog

import explorer
from explorer.testers import Domain
from explorer.testers.numerics.cells import AbsoluteDeviation, ClippedPearson
from explorer.testers.proof import closeness, one_sample
from explorer.testers.proof.grids import Averages, pessimistic
from explorer.testers.properties.closeness import NormalisedDifference
from explorer.testers.properties.identity import ClippedIdentity
from explorer.testers.properties.uniformity import ClippedUniformity, TotalDeviation
from tests.enumeration import RandomPairs


def binomial(trials, rate, rows):
    reach = 12 * np.sqrt(rate) + 40
    counts = np.arange(max(int(rate - reach), 0), min(int(rate + reach), trials) + 1.0)
    return counts, stats.binom.pmf(counts, trials, rate / rows)


def summed(cell, expected, rate, rows, shift):
    """A cell's mean, mean step and mean squared step, count by count."""
    counts, chances = binomial(rows, rate, rows)
    others, their_chances = binomial(rows - 1, rate, rows)
    steps = cell(others + 1, expected) - cell(others, expected) - shift
    return chances @ cell(counts, expected), their_chances @ steps, their_chances @ steps**2


def summed_pair(statistic, first, second):
    """A closeness cell's mean, and its term of the variance."""
    rows, variance = statistic.rows, 0

    def term(x, y):
        return statistic.terms([x[:, None], y], None)[0]

    for own, other in (first, second), (second, first):
        (x, x_chances), (y, y_chances) = binomial(rows - 1, own, rows), binomial(rows, other, rows)
        steps = term(x + 1, y) - term(x, y)
        variance += own * (x_chances @ steps**2 @ y_chances + (x_chances @ steps @ y_chances) ** 2) / 2
    x, x_chances = binomial(rows, second, rows)
    return x_chances @ term(x, y) @ y_chances, variance


def assert_covered(cell, corners):
    """By a mixture with the same mass, no greater a mean, and no less variance or distance."""
    (mass, *rest), (masses, *others) = cell, corners
    scale = np.array([-1, 1, 1]) / (np.abs(rest) + 1e-3)
    room = np.hstack([-scale[:, None] * others, np.ones((3, 1))])
    totals = np.vstack([np.append(np.ones_like(masses), 0), np.append(masses / (mass + 1e-9), 0)])
    limits = [(0, None)] * len(masses) + [(None, None)]
    found = linprog(
        -np.eye(1, len(limits), len(masses))[0],
        room,
        -scale * rest,
        totals,
        [1, mass / (mass + 1e-9)],
        limits,
    )
    assert found.status == 0 and found.x[-1] > -1e-6


@pytest.mark.parametrize("rows", [2, 7, 300, 10**6, 10**10])
def test_the_closed_forms_are_the_sums_over_counts(rng, rows):
    for cell in AbsoluteDeviation(), ClippedPearson(0.1 * rows, 1.5, 0), ClippedPearson(2.0, 1.75, 0.3):
        for _ in range(3):
            expected = rows * rng.random() ** 4
            rate = float(np.clip(expected + 2 * np.sqrt(expected + 1) * rng.normal(), 0, rows))
            found = one_sample.averages(cell, np.array([expected]), np.array([rate]), rows, 0.2)
            assert np.ravel(found) == pytest.approx(summed(cell, expected, rate, rows, 0.2), 1e-7, 1e-8)


@pytest.mark.parametrize("rows", [3, 40, 2000])
@pytest.mark.parametrize(
    "cell", [AbsoluteDeviation(), ClippedPearson(1.0, 1.5, 0), ClippedPearson(0.1, 1, 0.6)]
)
def test_no_mean_sags_further_than_its_bound(rng, cell, rows):
    for expected in rows * rng.random((3, 1, 1)) ** 3:
        near = expected + np.sqrt(expected + 1) * np.linspace(-7, 7, 16)
        rates = np.unique(np.clip([0, *near[0], rows], 0, rows))[None]
        at_ends = one_sample.averages(cell, expected, rates, rows, 0.3)
        halfway = one_sample.averages(cell, expected, (rates[:, 1:] + rates[:, :-1]) / 2, rows, 0.3)
        for ends, middle, sag in zip(
            at_ends, halfway, one_sample.sags(cell, expected, rates, rows, 0.3), strict=True
        ):
            assert (np.abs((ends[:, 1:] + ends[:, :-1]) / 2 - middle) <= sag + 1e-10).all()


def check_one_sample(rng, statistic, tries):
    corners, (_, middles, radii) = one_sample.corners(statistic, 0.1), one_sample.kinds(statistic)
    cell, rows = statistic.cell, statistic.rows
    null_steps = [summed(cell, each, each, rows, 0)[1] for each in middles[:, 0]]
    shift = corners.cells @ (middles[:, 0] * null_steps) / rows + 0.1
    for expected in rng.choice(statistic.expected, tries):
        kind = np.flatnonzero(np.abs(middles - expected) <= radii + 1e-9)[0]
        rate = np.clip(expected + rng.choice([0.3, 3, 30]) * np.sqrt(expected + 1) * rng.normal(), 0, rows)
        mean, step, squared = summed(cell, expected, rate, rows, shift)
        mean -= summed(cell, expected, expected, rows, 0)[0]
        real = rate / rows, mean, rate * (squared + step**2) / 2, abs(rate - expected) / (2 * rows)
        own = corners.mass, corners.mean, corners.variance, corners.distance
        assert_covered(real, np.array(own)[:, kind])


@pytest.mark.parametrize("kind", [ClippedUniformity, TotalDeviation])
@pytest.mark.parametrize(("n", "rows"), [(2, 9), (7, 500), (1000, 300)])
def test_a_coarse_grid_covers_every_cell_of_uniformity(monkeypatch, rng, kind, n, rows):
    monkeypatch.setattr(one_sample, "ALL_POINTS", 25)
    check_one_sample(rng, kind(Domain((n,)), rows), 40)


@pytest.mark.parametrize(("rows", "share"), [(30, 0.7), (4000, 0.05), (4000, 0.7)])
def test_a_kind_covers_every_cell_that_shares_it(monkeypatch, rng, rows, share):
    monkeypatch.setattr(one_sample, "MOST_KINDS", 25)
    monkeypatch.setattr(one_sample, "ALL_POINTS", 8000)
    statistic = ClippedIdentity(Domain((100,), rng.dirichlet(np.full(100, 3)).tobytes()), rows, share)
    assert one_sample.kinds(statistic)[2].max() > 0
    check_one_sample(rng, statistic, 60)


@pytest.mark.parametrize(
    "statistic",
    [NormalisedDifference(Domain((5,)), rows) for rows in (2, 12, 500)] + [RandomPairs(Domain((5,)), 9, 1)],
)
def test_a_coarse_grid_covers_every_light_cell_of_closeness(monkeypatch, rng, statistic):
    monkeypatch.setattr(closeness, "STEP", 1.5)
    corners, top = closeness.light_corners(statistic, 60), min(statistic.rows, 30)
    for first in top * rng.random(40) ** 2:
        second = np.clip(first + np.sqrt(first + 1) * rng.normal(), 0, top)
        mass, distance = (first + second) / (2 * statistic.rows), abs(first - second) / (2 * statistic.rows)
        assert_covered((mass, *summed_pair(statistic, first, second), distance), corners)


@pytest.mark.parametrize(("rows", "heavy"), [(12, 5), (700, 1000), (10**7, 1000)])
def test_the_inequalities_cover_every_heavy_cell_of_closeness(rng, rows, heavy):
    statistic, corners = NormalisedDifference(Domain((5,)), rows), closeness.heavy_corners(rows, heavy)
    for tilt in 0, 0.01, 0.05, 0.2, 0.5, 1:
        both = min(heavy * rng.uniform(1, 1.4), 2 * rows / (1 + tilt))
        if both >= heavy:
            mean, variance = summed_pair(statistic, both * (1 + tilt) / 2, both * (1 - tilt) / 2)
            is_near = np.abs(corners[3] / corners[0] - tilt) < 0.03 + 2 / heavy  # the rest only cost time
            is_near &= corners[0] <= corners[0][corners[0] >= both / (2 * rows)].min()  # as do heavier ones
            assert_covered((both / (2 * rows), mean, variance, tilt * both / (2 * rows)), corners[:, is_near])


def test_goldreichs_reduction_keeps_a_third_of_the_distance(rng):
    for n in rng.integers(2, 9, 30):
        reference, truth = rng.dirichlet(np.ones(n)), rng.dirichlet(np.ones(n + 1))
        statistic = explorer.plan(
            "identity", reference=reference, epsilon=0.3, rho=0.3, method="paper"
        ).statistic
        null = np.append(reference, 0)
        (uniform,), (reduced,) = statistic.parts([null]), statistic.parts([truth])
        assert uniform == pytest.approx(1 / (4 * n + 4))
        assert np.abs(reduced - uniform).sum() >= np.abs(truth - null).sum() / 3


def test_the_corners_allow_for_the_full_sags_halfway_between_them(rng):
    for _ in range(50):
        rates, exact = np.sort(rng.exponential(size=2)), Averages(*rng.random((3, 2)))
        sags = Averages(*rng.random((3, 1)) * rng.integers(2, size=(3, 1)))
        mean, variance = pessimistic(rates, exact, sags, (-1,))
        cell, step, squared = (each.mean() for each in exact)
        assert mean.mean() <= cell - sags.cell[0] + 1e-12
        worst = rates.mean() * (squared + sags.squared_step[0] + (step + sags.step[0]) ** 2) / 2
        assert variance.mean() >= worst - 1e-12
